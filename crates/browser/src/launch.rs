//! Starting a Chromium of our own.

mod os;
mod profile;

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use chromiumoxide_cdp::cdp::browser_protocol::browser::GetVersionParams;
use pagehand_sanitize::{Error, ErrorKind, clip};
use serde::de::IgnoredAny;

pub(crate) use self::os::create_private_dir;
use self::profile::Profile;
use crate::builder::Config;
use crate::cdp::Connection;
use crate::lock;

/// The size of a hidden browser's viewport, in CSS pixels.
pub(crate) const VIEWPORT: (i64, i64) = (1280, 800);
/// A proxy that can never be reached. Behind a fence, every host that is not let through goes to it.
pub(crate) const DEAD_PROXY: &str = "http://fence.invalid:9";
const LAUNCH_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser that was asked to close may take to write its profile.
const EXIT_LIMIT: Duration = Duration::from_secs(5);
/// What Chromium exits with when another has the profile.
const PROFILE_IN_USE: i32 = 21;

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // A page from that cache would come back with no request for the fence to see.
    "--disable-back-forward-cache",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-hang-monitor",
    "--disable-smooth-scrolling",
    "--disable-search-engine-choice-screen",
    "--disable-dev-shm-usage",
    // With paint holding, input is dropped for a moment after each navigation.
    "--disable-features=Translate,MediaRouter,OptimizationHints,PaintHolding,AutofillServerCommunication",
    "--allow-pre-commit-input",
    "--deny-permission-prompts",
    "--hide-crash-restore-bubble",
    "--password-store=basic",
    "--use-mock-keychain",
];

/// Finds Chrome, Chromium or Edge: in `PAGEHAND_CHROME`, then in the usual places of this system.
///
/// # Errors
///
/// `BrowserUnavailable`, with how to install one. Nothing is ever installed.
pub fn find_browser() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("PAGEHAND_CHROME").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen.or_else(|| os::browser_paths().into_iter().find(|path| path.is_file())).ok_or_else(|| {
        unavailable(format!(
            "No Chrome, Chromium or Edge was found. Install one ({}), or set PAGEHAND_CHROME to its path.",
            os::install_hint()
        ))
    })
}

/// Where the profile and the procedures are kept unless the host says otherwise:
/// `PAGEHAND_DATA_DIR`, or `pagehand` in the system's data folder.
///
/// # Errors
///
/// `Storage` if the system has no such folder.
pub fn default_data_dir() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("PAGEHAND_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
    let missing = || Error::new(ErrorKind::Storage, "This system has no data folder. Set PAGEHAND_DATA_DIR.");
    chosen.or_else(|| Some(dirs::data_local_dir()?.join("pagehand"))).ok_or_else(missing)
}

/// A browser that we started. It ends when its pipe closes, and at the latest when this is dropped.
pub(crate) struct Process {
    child: Mutex<Option<Child>>,
    profile: Option<Profile>,
    complaints: Arc<Mutex<VecDeque<String>>>,
    /// Whether a throwaway profile stands in for one that is in use.
    pub(crate) profile_was_busy: bool,
}

pub(crate) async fn launch(config: &Config) -> Result<(Process, Connection), Error> {
    let program = config.chrome.clone().map_or_else(find_browser, Ok)?;
    // A browser whose host has just died holds the profile for a moment longer.
    for attempt in 0.. {
        let persistent = match &config.data_dir {
            _ if config.isolated || attempt == 2 => None,
            Some(dir) => Profile::persistent(dir)?,
            None => Profile::persistent(&default_data_dir()?)?,
        };
        let may_retry = persistent.is_some();
        let (mut process, connection) =
            spawn(&program, persistent.map_or_else(Profile::throwaway, Ok)?, config)?;
        process.profile_was_busy = !config.isolated && !may_retry;
        let greeting = connection.browser().call_as::<IgnoredAny, _>(GetVersionParams {});
        let status = match tokio::time::timeout(LAUNCH_LIMIT, greeting).await {
            Ok(Ok(_)) => return Ok((process, connection)),
            _ => process.exited(Duration::from_millis(500)).await,
        };
        // With a window, it hands over to the running browser and exits as if all were well.
        if !(may_retry && matches!(status.and_then(|status| status.code()), Some(PROFILE_IN_USE | 0))) {
            return Err(process.failure(&program, status));
        }
    }
    unreachable!("the third attempt never asks for another")
}

fn spawn(program: &Path, profile: Profile, config: &Config) -> Result<(Process, Connection), Error> {
    let mut command = Command::new(program);
    command.args(FLAGS).arg(format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1));
    let mut profile_flag = std::ffi::OsString::from("--user-data-dir=");
    profile_flag.push(profile.path());
    command.arg(profile_flag);
    // It keeps session cookies too, and with no start-up window it restores nothing else.
    command.args(profile.is_persistent().then_some("--restore-last-session"));
    command.args((!config.headed).then_some(["--headless", "--mute-audio"]).into_iter().flatten());
    command.args(os::is_root().then_some("--no-sandbox"));
    if let Some(hosts) = config.policy.fence() {
        command
            .arg(format!("--proxy-server={DEAD_PROXY}"))
            .arg(format!("--proxy-bypass-list={}", hosts.proxy_bypass_list()));
        command.args([
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        ]);
    }
    command.args(&config.arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());

    let cannot = |error| {
        unavailable(format!(
            "Cannot start {}: {error}. Give the path of Chrome, Chromium or Edge with --chrome or PAGEHAND_CHROME.",
            program.display()
        ))
    };
    let (mut child, transport) = os::spawn_with_pipe(command).map_err(cannot)?;
    let complaints = Arc::default();
    if let Some(stderr) = child.stderr.take() {
        let complaints = Arc::clone(&complaints);
        std::thread::spawn(move || keep_last_lines(stderr, &complaints));
    }
    let process = Process {
        child: Mutex::new(Some(child)),
        profile: Some(profile),
        complaints,
        profile_was_busy: false,
    };
    Ok((process, Connection::new(transport)))
}

fn keep_last_lines(stream: impl Read, kept: &Mutex<VecDeque<String>>) {
    for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let mut kept = lock(kept);
        kept.extend(
            (!line.trim().is_empty() && !line.contains("dbus")).then(|| clip(line.trim(), 300).into_owned()),
        );
        if kept.len() > 6 {
            kept.pop_front();
        }
    }
}

impl Process {
    /// Waits for the browser to exit by itself.
    pub(crate) async fn exited(&self, limit: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + limit;
        loop {
            let status = lock(&self.child).as_mut()?.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Whether it has a profile to write before it goes.
    pub(crate) fn is_persistent(&self) -> bool {
        self.profile.as_ref().is_some_and(Profile::is_persistent)
    }

    /// Ends it, once it has had time to write its profile, and removes a throwaway one.
    pub(crate) async fn end(mut self) {
        if self.is_persistent() {
            self.exited(EXIT_LIMIT).await;
        }
        let (child, profile) = (lock(&self.child).take(), self.profile.take());
        tokio::task::spawn_blocking(move || reap(child, profile, Duration::ZERO)).await.ok();
    }

    fn failure(&self, program: &Path, status: Option<ExitStatus>) -> Error {
        let how =
            status.map_or_else(|| "did not answer".to_owned(), |status| format!("ended at once ({status})"));
        let said = lock(&self.complaints).iter().map(|line| format!("\n  {line}")).collect::<String>();
        let said = if said.is_empty() { "It gave no reason.".to_owned() } else { format!("It said:{said}") };
        unavailable(format!("{} {how}. {said}", program.display()))
            .then("Check that it is Chrome, Chromium or Edge, and that it starts by hand.")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let persistent = self.is_persistent();
        let (child, profile) = (lock(&self.child).take(), self.profile.take());
        if persistent {
            // Killing it would lose fresh cookies. If we exit first, it still ends with its pipe.
            std::thread::spawn(move || reap(child, profile, EXIT_LIMIT));
        } else {
            reap(child, profile, Duration::ZERO);
        }
    }
}

fn reap(child: Option<Child>, profile: Option<Profile>, patience: Duration) {
    let deadline = Instant::now() + patience;
    if let Some(mut child) = child {
        while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        os::kill_with_helpers(&mut child);
        child.wait().ok();
    }
    drop(profile);
}

fn unavailable(message: String) -> Error {
    Error::new(ErrorKind::BrowserUnavailable, message)
}
