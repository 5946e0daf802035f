//! Starting a Chromium of our own.
//!
//! | The host ends by | The browser's processes | A throwaway profile |
//! |---|---|---|
//! | `Browser::close`, `Drop`, a panic that unwinds | End | Is removed |
//! | SIGTERM, SIGINT, SIGHUP or the end of stdin, in the `pagehand` program | End | Is removed |
//! | SIGKILL, an abort, or a signal that an embedding program does not handle | End when the pipe closes. With the port, a small `sh` process that waits on the host ends them. | Is removed by the next launch |
//!
//! A launch waits for an earlier browser whose host has closed it, dropped it or died, until that has written the
//! saved profile. So a restart keeps its logins.

mod file_lock;
mod os;
mod port;
mod profile;
#[cfg(target_os = "linux")]
mod scheme_handler;
mod snap;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pagehand_sanitize::internal::clip;
use pagehand_sanitize::{Error, ErrorKind};

pub(crate) use self::os::{is_private_dir, is_root, sandbox_obstacle};
use self::profile::Profile;
use crate::cdp::{Connection, Transport};
use crate::config::{Config, VIEWPORT};
pub(crate) use crate::files::create_private_dir;
use crate::task::{drop_unblocked, lock, unblock};

/// How long a browser may take to start.
const LAUNCH_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser that was asked to close may take to write its profile.
const EXIT_LIMIT: Duration = Duration::from_secs(5);
/// What Chromium exits with when another has the profile, and also when it cannot write the profile.
const PROFILE_IN_USE: i32 = 21;

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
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
    // With paint holding, input is dropped for a moment after each navigation. The WebUI features draw
    // parts of each window with a renderer of their own, which takes a second of work even where it is hidden.
    // With `AutoDeElevate`, a Chrome that runs as an administrator on Windows starts a copy of itself and exits.
    // With `HttpsFirstBalancedModeAutoEnable`, Chrome 154 and later ask before they load plain http.
    "--disable-features=HttpsFirstBalancedModeAutoEnable,AutoDeElevate,Translate,MediaRouter,OptimizationHints,PaintHolding,AutofillServerCommunication,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
    // Pages see a mouse, whether or not the machine has one. Otherwise `@media (hover: hover)` styles are dead.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Without this, Edge may do the same.
    "--edge-skip-compat-layer-relaunch",
    "--allow-pre-commit-input",
    "--deny-permission-prompts",
    "--hide-crash-restore-bubble",
    "--password-store=basic",
    "--use-mock-keychain",
];

const NO_DIRECT_WEBRTC: [&str; 2] = [
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/// Finds Chrome, Chromium or Edge: in `PAGEHAND_CHROME`, then in the usual places of this system.
///
/// # Errors
///
/// `BrowserUnavailable`, with how to install one. Nothing is ever installed.
pub fn find_browser() -> Result<PathBuf, Error> {
    let chosen = path_in("PAGEHAND_CHROME")?;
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
    let chosen = path_in("PAGEHAND_DATA_DIR")?;
    let missing = || Error::new(ErrorKind::Storage, "This system has no data folder. Set PAGEHAND_DATA_DIR.");
    chosen.or_else(|| Some(dirs::data_local_dir()?.join("pagehand"))).ok_or_else(missing)
}

/// Replaces a leading `~` by the home folder, as a shell would have.
///
/// # Errors
///
/// `InvalidInput` if the home folder is unknown.
pub fn expand_home(path: &Path) -> Result<PathBuf, Error> {
    let Ok(rest) = path.strip_prefix("~") else { return Ok(path.to_owned()) };
    let unknown =
        || Error::new(ErrorKind::InvalidInput, "The home folder is unknown. Write the path without ~.");
    Ok(dirs::home_dir().ok_or_else(unknown)?.join(rest))
}

fn path_in(variable: &str) -> Result<Option<PathBuf>, Error> {
    std::env::var_os(variable)
        .filter(|path| !path.is_empty())
        .map(|path| expand_home(path.as_ref()))
        .transpose()
}

/// Why a throwaway profile stands in for the saved one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ProfileObstacle {
    InUse,
    /// The browser cannot write in this folder, though we can.
    Unwritable(PathBuf),
}

/// A browser that we started. It ends when its pipe closes, and at the latest when this is dropped.
pub(crate) struct Process {
    child: Mutex<Option<Child>>,
    /// Stands in for the pipe, where there is none.
    watchdog: Option<os::Watchdog>,
    profile: Option<Profile>,
    stderr_tail: Arc<Mutex<VecDeque<String>>>,
    pub(crate) profile_obstacle: Option<ProfileObstacle>,
}

pub(crate) async fn launch(config: &Config) -> Result<(Process, Connection), Error> {
    let program = config.browser.chrome.clone().map_or_else(find_browser, Ok)?;
    let snap = snap::Snap::of(&program);
    let temp_dir = snap.as_ref().map_or_else(std::env::temp_dir, snap::Snap::temp_dir);
    let swept = temp_dir.clone();
    unblock(move || profile::remove_abandoned(&swept)).await;
    let authorities = || config.browser.trusted.authorities.clone();
    let (mut has_pipe, mut refusals, mut obstacle) = (os::HAS_PIPE, 0, ProfileObstacle::InUse);
    loop {
        // A browser that did not get our lock may hold the profile for a moment longer, so ask twice.
        let persistent = if config.browser.isolated || refusals == 2 {
            None
        } else {
            let data_dir = config.browser.data_dir.clone().map_or_else(default_data_dir, Ok)?;
            let data_dir = snap.as_ref().map_or(data_dir.clone(), |snap| snap.writable(&data_dir));
            Profile::persistent(&data_dir, authorities()).await?
        };
        let is_persistent = persistent.is_some();
        let profile = match persistent {
            Some(profile) => profile,
            None if config.browser.requires_profile && !config.browser.isolated => {
                let problem = match obstacle {
                    ProfileObstacle::InUse => {
                        "The saved profile is in use by another browser. Close that one, or choose"
                    }
                    ProfileObstacle::Unwritable(_) => "The browser cannot write the saved profile. Choose",
                };
                return Err(unavailable(format!("{problem} another data folder.")));
            }
            None => {
                let (parent, authorities) = (temp_dir.clone(), authorities());
                unblock(move || Profile::throwaway(&parent, &authorities)).await?
            }
        };
        let folder = profile.path().to_owned();
        let (mut process, pipe) = spawn(&program, profile, config, has_pipe)?;
        process.profile_obstacle = (!config.browser.isolated && !is_persistent).then(|| obstacle.clone());
        let greeting = async {
            let transport = match pipe {
                Some(pipe) => pipe,
                None => tokio::select! {
                    socket = port::connect(&folder) => socket.inspect_err(|error| process.note(error)).ok()?,
                    _ = process.exited(LAUNCH_LIMIT) => return None,
                },
            };
            let connection = Connection::new(transport);
            connection.answers_within(LAUNCH_LIMIT).await.then_some(connection)
        };
        if let Ok(Some(connection)) = tokio::time::timeout(LAUNCH_LIMIT, greeting).await {
            if let Some(profile) = &mut process.profile {
                profile.remember_socket();
            }
            return Ok((process, connection));
        }
        let status = process.wait_for_stderr().await;
        match status.and_then(|status| status.code()) {
            // A wrapper or a sandbox has closed the descriptors on their way.
            _ if has_pipe && process.stderr_mentions("debugging pipe") => has_pipe = false,
            // With a window, it hands over to the running browser and exits as if all were well.
            Some(code @ (PROFILE_IN_USE | 0)) if is_persistent => {
                refusals += 1;
                if refusals == 2 && code == PROFILE_IN_USE && !profile::is_held_by_a_browser(&folder) {
                    obstacle = ProfileObstacle::Unwritable(folder);
                }
            }
            _ => return Err(process.failure(&program, status)),
        }
    }
}

/// The flags for a browser of ours, on whichever machine it runs. The host's come last, so that they can undo ours.
pub(crate) fn common_flags(config: &Config) -> Vec<OsString> {
    let hidden: &[_] = if config.browser.headed { &[] } else { &["--headless", "--mute-audio"] };
    let fenced: &[_] = if config.context.restricts_network() { &NO_DIRECT_WEBRTC } else { &[] };
    let size = format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1);
    let screen = (!hidden.is_empty()).then(|| format!("--screen-info={{{}x{}}}", VIEWPORT.0, VIEWPORT.1));
    let flags = [FLAGS, hidden, fenced].concat().into_iter().map(str::to_owned);
    // No command changes `navigator.userAgent` in a shared or a service worker.
    let user_agent = config.context.device.user_agent.as_ref().map(|text| format!("--user-agent={text}"));
    let own = flags.chain([size]).chain(screen).chain(user_agent).chain(config.browser.trusted.flag());
    let own = own.map(OsString::from);
    join_lists(own.chain(config.browser.arguments.iter().cloned()))
}

/// Makes one flag of all that give the same list, since Chromium heeds only the last.
fn join_lists(flags: impl Iterator<Item = OsString>) -> Vec<OsString> {
    const LISTS: [&str; 3] = ["--disable-features=", "--enable-features=", "--blink-settings="];
    let mut joined: Vec<OsString> = Vec::new();
    for flag in flags {
        let text = flag.to_string_lossy();
        let list = LISTS.into_iter().find(|list| text.starts_with(list));
        let is_same_list =
            |earlier: &&mut OsString| list.is_some_and(|list| earlier.to_string_lossy().starts_with(list));
        match (joined.iter_mut().find(is_same_list), text.split_once('=')) {
            (Some(earlier), Some((_, items))) => earlier.push(format!(",{items}")),
            _ => joined.push(flag),
        }
    }
    joined
}

fn spawn(
    program: &Path,
    profile: Profile,
    config: &Config,
    has_pipe: bool,
) -> Result<(Process, Option<Arc<dyn Transport>>), Error> {
    let mut command = Command::new(program);
    command.arg("--no-startup-window");
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile.path());
    command.arg(profile_flag);
    // It keeps session cookies. The profile has no list of tabs left for it to restore.
    command.args(profile.is_persistent().then_some("--restore-last-session"));
    command.args(os::is_root().then_some("--no-sandbox"));
    // The page scripts cancel nearly every such navigation, so the browser may start without this.
    #[cfg(target_os = "linux")]
    if let Ok(path) = scheme_handler::install(profile.path()) {
        command.env("PATH", path);
    }
    command.args(common_flags(config)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());

    let cannot = |error: std::io::Error| {
        unavailable(format!(
            "Cannot start {}: {error}. Give the path of Chrome, Chromium or Edge, or set PAGEHAND_CHROME to it.",
            program.display()
        ))
        .caused_by(error)
    };
    let held = profile.lock_for_browser().map_err(cannot)?;
    let (mut child, pipe, watchdog) = if has_pipe {
        let (child, pipe) = os::spawn_with_pipe(command, held).map_err(cannot)?;
        (child, Some(pipe), None)
    } else {
        port::forget(profile.path());
        command.arg(port::FLAG);
        let (child, watchdog) = os::spawn_with_watchdog(command, held).map_err(cannot)?;
        (child, None, watchdog)
    };
    let stderr_tail = Arc::default();
    if let Some(stderr) = child.stderr.take() {
        let stderr_tail = Arc::clone(&stderr_tail);
        std::thread::spawn(move || keep_last_lines(stderr, &stderr_tail));
    }
    let process = Process {
        child: Mutex::new(Some(child)),
        watchdog,
        profile: Some(profile),
        stderr_tail,
        profile_obstacle: None,
    };
    Ok((process, pipe))
}

fn keep_last_lines(stream: impl Read, kept: &Mutex<VecDeque<String>>) {
    for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let line = line.trim();
        // The stack and the registers that follow a fatal error would push out its reason.
        let is_dump = line.starts_with('#') || line.matches(": 0").count() > 2;
        let mut kept = lock(kept);
        kept.extend(
            (!line.is_empty() && !is_dump && !line.contains("dbus")).then(|| clip(line, 600).into_owned()),
        );
        if kept.len() > 8 {
            kept.pop_front();
        }
    }
}

impl Process {
    /// The folder of its profile, if that is a saved one.
    pub(crate) fn saved_profile(&self) -> Option<&Path> {
        self.profile.as_ref().filter(|profile| profile.is_persistent()).map(Profile::path)
    }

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

    /// Has the next launch wait for the saved profile, where it would have taken a throwaway one.
    pub(crate) fn give_up_profile(&mut self) {
        if let Some(profile) = &mut self.profile {
            profile.give_up();
        }
    }

    /// Ends the browser, once it has had time to write its profile, and removes a throwaway one.
    pub(crate) async fn end(mut self) {
        // The browser has been asked to close, and the watchdog's signal would cut that short.
        if self.saved_profile().is_some() {
            self.exited(EXIT_LIMIT).await;
        }
        let remains = self.take_remains();
        unblock(move || drop(remains)).await;
    }

    fn take_remains(&mut self) -> Remains {
        self.give_up_profile();
        Remains {
            watchdog: self.watchdog.take(),
            child: lock(&self.child).take(),
            profile: self.profile.take(),
        }
    }

    /// Gives a browser that has failed the time to exit, and us the time to read why.
    async fn wait_for_stderr(&self) -> Option<ExitStatus> {
        let status = self.exited(EXIT_LIMIT).await;
        let deadline = Instant::now() + Duration::from_secs(1);
        // The reading thread has the other handle.
        while Arc::strong_count(&self.stderr_tail) > 1 && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        status
    }

    fn stderr_mentions(&self, words: &str) -> bool {
        lock(&self.stderr_tail).iter().any(|line| line.contains(words))
    }

    fn note(&self, error: &std::io::Error) {
        lock(&self.stderr_tail).push_back(format!("(on its debugging port: {error})"));
    }

    fn failure(&self, program: &Path, status: Option<ExitStatus>) -> Error {
        let how =
            status.map_or_else(|| "did not answer".to_owned(), |status| format!("ended at once ({status})"));
        let said = lock(&self.stderr_tail).iter().map(|line| format!("\n  {line}")).collect::<String>();
        let said = if said.is_empty() { "It gave no reason.".to_owned() } else { format!("It said:{said}") };
        unavailable(format!("{} {how}. {said}", program.display()))
            .then("Check that it is Chrome, Chromium or Edge, and that it starts by hand.")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let remains = self.take_remains();
        if remains.has_profile_to_write() {
            // A runtime would wait for this as it ends. If the host exits first, the browser still ends with its pipe.
            std::thread::spawn(move || drop(remains));
        } else if remains.child.is_some() {
            drop_unblocked(remains);
        }
    }
}

/// What is left of a browser that is on its way out. Dropping it blocks until all of that is gone.
struct Remains {
    watchdog: Option<os::Watchdog>,
    child: Option<Child>,
    profile: Option<Profile>,
}

impl Remains {
    fn has_profile_to_write(&self) -> bool {
        self.profile.as_ref().is_some_and(Profile::is_persistent)
    }
}

impl Drop for Remains {
    fn drop(&mut self) {
        // Killing a browser that has a saved profile would lose its fresh cookies.
        let deadline = Instant::now() + if self.has_profile_to_write() { EXIT_LIMIT } else { Duration::ZERO };
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.ask_to_end();
        }
        if let Some(child) = &mut self.child {
            while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(10));
            }
            os::kill_with_helpers(child);
            child.wait().ok();
        }
    }
}

fn unavailable(message: String) -> Error {
    Error::new(ErrorKind::BrowserUnavailable, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_lists_add_to_ours() {
        let mut config = Config::default();
        config.browser.arguments =
            ["--disable-features=A", "--lang=de", "--disable-features=B"].map(Into::into).into();
        let flags = common_flags(&config);
        let lists: Vec<_> =
            flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix("--disable-features=")).collect();
        assert!(
            matches!(lists[..], [list] if list.contains("HttpsFirstBalancedModeAutoEnable,") && list.ends_with(",A,B"))
        );
        assert_eq!(flags.last().unwrap(), "--lang=de");
    }
}
