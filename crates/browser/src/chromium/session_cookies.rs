//! Carries session cookies over the closing of the last tab, and over a restart.
//!
//! Chromium keeps them only under "Continue where you left off". On macOS and Windows that preference is protected
//! against other programs, so ours is undone. The cookies are therefore read just before the last tab closes, and
//! those that are missing are put back before the next one opens. A copy is used once, so that none can bring back a
//! login that has ended since.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use chromiumoxide_cdp::cdp::browser_protocol::network::CookieParam;
use chromiumoxide_cdp::cdp::browser_protocol::storage::{GetCookiesParams, SetCookiesParams};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::in_time;
use crate::cdp::CdpSession;
use crate::task::{lock, unblock};

/// In a saved profile, between two runs.
const FILE: &str = "pagehand.cookies.json";
const VERSION: u32 = 1;

/// For the default context of a browser that we launched.
pub(super) struct SessionCookies {
    browser: CdpSession,
    file: Option<PathBuf>,
    state: Mutex<State>,
    /// Held while the cookies are put back, so that no second session opens a page before that.
    restoring: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    leases: usize,
    copy: Option<JoinHandle<Vec<Value>>>,
}

/// Held by a session while it has tabs in the default context. Drop it before the last of them is closed.
pub(crate) struct CookieLease(Arc<SessionCookies>);

/// The answer to `Storage.getCookies`, and with a version the content of the file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Jar {
    version: u32,
    cookies: Vec<Value>,
}

impl SessionCookies {
    pub(super) fn new(browser: CdpSession, saved_profile: Option<&Path>) -> Arc<Self> {
        let file = saved_profile.map(|profile| profile.join(FILE));
        Arc::new(Self { browser, file, state: Mutex::default(), restoring: tokio::sync::Mutex::default() })
    }

    pub(super) async fn lease(self: &Arc<Self>) -> CookieLease {
        let _restoring = self.restoring.lock().await;
        if lock(&self.state).leases == 0 {
            let copy = lock(&self.state).copy.take();
            let copied = match copy {
                Some(copy) => copy.await.unwrap_or_default(),
                None => Vec::new(),
            };
            let file = self.file.clone();
            let saved = unblock(move || take_saved(&file?)).await;
            self.restore(saved.unwrap_or(copied)).await;
        }
        lock(&self.state).leases += 1;
        CookieLease(Arc::clone(self))
    }

    /// Call it before the browser is asked to close.
    pub(super) async fn save(&self) {
        let copy = {
            let mut state = lock(&self.state);
            if state.leases > 0 && self.file.is_some() { self.copy() } else { state.copy.take() }
        };
        if let Some(copy) = copy {
            tokio::time::timeout(super::CLOSE_TABS_LIMIT, copy).await.ok();
        }
    }

    /// Asks for the cookies at once, ahead of any later command, and writes them to a saved profile.
    fn copy(&self) -> Option<JoinHandle<Vec<Value>>> {
        let (jar, file) = (self.browser.call_as::<Jar, _>(GetCookiesParams::default()), self.file.clone());
        let copying = async move {
            let mut cookies = in_time(jar).await.unwrap_or_default().cookies;
            cookies.retain(|cookie| cookie["session"] == true);
            if let Some(file) = file.filter(|_| !cookies.is_empty()) {
                let jar = Jar { version: VERSION, cookies: cookies.clone() };
                unblock(move || write_private(&file, &jar)).await.ok();
            }
            cookies
        };
        Some(Handle::try_current().ok()?.spawn(copying))
    }

    async fn restore(&self, cookies: Vec<Value>) {
        if cookies.is_empty() {
            return;
        }
        let Ok(present) = in_time(self.browser.call_as::<Jar, _>(GetCookiesParams::default())).await else {
            return;
        };
        // One at a time, since Chromium refuses a whole list for one cookie that it no longer takes.
        let calls = missing(cookies, &present.cookies)
            .map(|cookie| self.browser.call(SetCookiesParams::new(vec![cookie])));
        let calls = futures_util::future::join_all(calls);
        in_time(async { Ok(calls.await) }).await.ok();
    }
}

impl Drop for CookieLease {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.leases -= 1;
        if state.leases == 0 {
            state.copy = self.0.copy();
        }
    }
}

/// The cookies of a copy that the browser does not have, ready to be set.
fn missing(copy: Vec<Value>, present: &[Value]) -> impl Iterator<Item = CookieParam> + use<> {
    let identity =
        |cookie: &Value| ["name", "domain", "path", "partitionKey"].map(|field| cookie[field].to_string());
    let present: std::collections::HashSet<_> = present.iter().map(identity).collect();
    let missing = copy.into_iter().filter(move |cookie| !present.contains(&identity(cookie)));
    missing.filter_map(|cookie| Some(CookieParam { expires: None, ..serde_json::from_value(cookie).ok()? }))
}

/// Reads the file and deletes it. One of a later version is left as it is.
fn take_saved(file: &Path) -> Option<Vec<Value>> {
    let jar: Jar = serde_json::from_slice(&std::fs::read(file).ok()?).unwrap_or_default();
    (jar.version <= VERSION && std::fs::remove_file(file).is_ok()).then_some(jar.cookies)
}

fn write_private(file: &Path, jar: &Jar) -> std::io::Result<()> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(file)?.write_all(&serde_json::to_vec(jar)?)
}
