//! Carries session cookies over the closing of the last tab, and over a restart.
//!
//! Chromium keeps them only under "Continue where you left off". On macOS and Windows that preference is protected
//! against other programs, so ours is undone. The cookies are therefore read just before the last tab closes, and
//! those that are missing are put back before the next one opens. A copy is replaced as soon as it has been used, so
//! that none can bring back a login that has ended since.
//!
//! Chromium writes its other cookies to a saved profile only every 30 seconds. So while tabs are open, the copy there is
//! kept up to date and has the cookies that have changed too, in case the browser is killed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::network::CookieParam;
use chromiumoxide_cdp::cdp::browser_protocol::storage::{GetCookiesParams, SetCookiesParams};
use pagehand_sanitize::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::in_time;
use super::logins::SAVE_INTERVAL;
use crate::cdp::CdpSession;
use crate::failures::WriteFailures;
use crate::files::{cannot_write, replace_private_file};
use crate::task::{lock, unblock};

/// In a saved profile, between two runs.
const FILE: &str = "pagehand.cookies.json";
const VERSION: u32 = 1;
/// The key that marks a cookie of a copy which was made while tabs were open. What the profile has may be older.
const IS_FRESH: &str = "isFresh";

/// For the default context of a browser that we launched.
pub(super) struct SessionCookies {
    browser: CdpSession,
    file: Option<PathBuf>,
    state: Mutex<State>,
    /// Held while the cookies are put back, so that no second session opens a page before that.
    restoring: tokio::sync::Mutex<()>,
    /// Held while the file is made. It says whether the browser is closing, and has had its last copy written.
    writing: tokio::sync::Mutex<bool>,
    runtime: Handle,
    failures: Arc<WriteFailures>,
}

#[derive(Default)]
struct State {
    leases: usize,
    is_watched: bool,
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
    pub(super) fn new(
        browser: CdpSession,
        saved_profile: Option<&Path>,
        failures: &Arc<WriteFailures>,
    ) -> Arc<Self> {
        Arc::new(Self {
            browser,
            file: saved_profile.map(|profile| profile.join(FILE)),
            state: Mutex::default(),
            restoring: tokio::sync::Mutex::default(),
            writing: tokio::sync::Mutex::default(),
            runtime: Handle::current(),
            failures: Arc::clone(failures),
        })
    }

    /// On a task of its own, so that a caller who gives up cannot lose a copy that has been taken and not put back.
    pub(super) async fn lease(self: &Arc<Self>) -> Option<CookieLease> {
        let this = Arc::clone(self);
        let leasing = tokio::spawn(async move {
            let _restoring = this.restoring.lock().await;
            if lock(&this.state).leases == 0 {
                let copy = lock(&this.state).copy.take();
                let copied = match copy {
                    Some(copy) => copy.await.unwrap_or_default(),
                    None => Vec::new(),
                };
                let file = this.file.clone();
                let saved = unblock(move || read_saved(&file?)).await;
                this.restore(saved.unwrap_or(copied)).await;
            }
            let mut state = lock(&this.state);
            state.leases += 1;
            if this.file.is_some() && !std::mem::replace(&mut state.is_watched, true) {
                tokio::spawn(keep_copy_fresh(Arc::downgrade(&this)));
            }
            CookieLease(Arc::clone(&this))
        });
        leasing.await.ok()
    }

    /// Call it before the browser is asked to close.
    pub(super) async fn save(self: &Arc<Self>) {
        // A call that was cancelled may have left cookies half put back.
        let saving = async {
            let _restoring = self.restoring.lock().await;
            let copy = {
                let mut state = lock(&self.state);
                if state.leases > 0 && self.file.is_some() { Some(self.copy()) } else { state.copy.take() }
            };
            if let Some(copy) = copy {
                copy.await.ok();
            }
            *self.writing.lock().await = true;
        };
        tokio::time::timeout(super::CLOSE_TABS_LIMIT, saving).await.ok();
    }

    /// Asks for the cookies at once, ahead of any later command, and writes those of the session to a saved profile.
    fn copy(self: &Arc<Self>) -> JoinHandle<Vec<Value>> {
        let (jar, this) = (self.browser.call_as::<Jar, _>(GetCookiesParams::default()), Arc::clone(self));
        let copying = async move {
            let Ok(Jar { mut cookies, .. }) = in_time(jar).await else { return Vec::new() };
            cookies.retain(|cookie| cookie["session"] == true);
            this.write(cookies.clone(), *this.writing.lock().await).await;
            cookies
        };
        self.runtime.spawn(copying)
    }

    async fn write(&self, cookies: Vec<Value>, is_closing: bool) {
        let Some(file) = self.file.clone().filter(|_| !is_closing) else { return };
        let target = file.clone();
        match unblock(move || write_saved(&target, cookies)).await {
            Ok(()) => self.failures.remove(&file),
            Err(error) => self.failures.add(&file, error),
        }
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
            state.copy = Some(self.0.copy());
        }
    }
}

/// Keeps a saved profile's copy as the cookies are while tabs are open, until the browser has gone.
async fn keep_copy_fresh(cookies: Weak<SessionCookies>) {
    let (mut at_start, mut written) = (None::<HashSet<String>>, None);
    while let Some(this) = cookies.upgrade() {
        let is_closing = this.writing.lock().await;
        if lock(&this.state).leases > 0 {
            let jar = in_time(this.browser.call_as::<Jar, _>(GetCookiesParams::default())).await;
            let Ok(Jar { cookies: mut copy, .. }) = jar else { return };
            let at_start = at_start.get_or_insert_with(|| copy.iter().map(Value::to_string).collect());
            copy.retain(|cookie| cookie["session"] == true || !at_start.contains(&cookie.to_string()));
            copy.iter_mut().for_each(|cookie| cookie[IS_FRESH] = true.into());
            if lock(&this.state).leases > 0 && written.as_ref() != Some(&copy) {
                this.write(written.insert(copy).clone(), *is_closing).await;
            }
        } else {
            written = None;
        }
        drop(is_closing);
        drop(this);
        tokio::time::sleep(SAVE_INTERVAL).await;
    }
}

/// The cookies of a copy that the browser does not have, or has in an older form, ready to be set.
fn missing(copy: Vec<Value>, present: &[Value]) -> impl Iterator<Item = CookieParam> + use<> {
    let identity =
        |cookie: &Value| ["name", "domain", "path", "partitionKey"].map(|field| cookie[field].to_string());
    let present: HashSet<_> = present.iter().map(identity).collect();
    let missing = copy
        .into_iter()
        .filter(move |cookie| cookie[IS_FRESH] == true || !present.contains(&identity(cookie)));
    missing.filter_map(|cookie| {
        let lasts = cookie["session"] == false;
        let cookie: CookieParam = serde_json::from_value(cookie).ok()?;
        Some(CookieParam { expires: cookie.expires.clone().filter(|_| lasts), ..cookie })
    })
}

/// `None` if there is no file, or it is of a later version.
fn read_saved(file: &Path) -> Option<Vec<Value>> {
    let jar: Jar = serde_json::from_slice(&std::fs::read(file).ok()?).unwrap_or_default();
    (jar.version <= VERSION).then_some(jar.cookies)
}

/// With no cookies there is no file. One of a later version is left as it is.
fn write_saved(file: &Path, cookies: Vec<Value>) -> Result<(), Error> {
    match (file.exists(), cookies.is_empty()) {
        (true, _) if read_saved(file).is_none() => Ok(()),
        (true, true) => std::fs::remove_file(file).map_err(|error| cannot_write(file, error)),
        (false, true) => Ok(()),
        (_, false) => replace_private_file(
            file,
            serde_json::json!(Jar { version: VERSION, cookies }).to_string().as_bytes(),
        ),
    }
}
