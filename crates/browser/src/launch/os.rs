//! All that differs between operating systems.
//!
//! Only Linux has been run. The differences of other systems are known from their sources and bug reports, and
//! tests imitate them:
//!
//! | Difference | What pagehand does | Imitated by |
//! |---|---|---|
//! | A snap cannot write the profile | Moves it | A launcher that exits with 21 outside a snap's folders |
//! | macOS and Windows drop session cookies | Puts them back | A launcher that undoes the preference |
//! | An elevated Chrome, and Edge, start a copy and exit | Passes the flags that stop that | A launcher that exits without them |
//! | An MCP client strips `ProgramFiles(x86)`, where Edge is | Derives the folder | A unit test |
//! | Chrome warns of a leaked password | Turns the check off | Reading the preference back |
//! | On macOS a synthetic key does no editing | Sends the command with the key. The chords of macOS work everywhere, and the usual Control chords on macOS. | Pressing the former, and a unit test |
//! | An everyday Chrome has no `/json/version` | Opens its WebSocket | A relay that answers 404 |

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;

use crate::cdp::Transport;

/// Whether a browser can be handed a pipe here. Elsewhere it listens on a loopback port.
pub(super) const HAS_PIPE: bool = cfg!(unix);

/// Where a browser may be, the preferred first.
pub(super) fn browser_paths() -> Vec<PathBuf> {
    const PROGRAMS: [&str; 7] = [
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "chrome",
        "microsoft-edge",
        "microsoft-edge-stable",
    ];
    let mut search_path: Vec<_> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    // An MCP client may pass no `PATH`, or a short one.
    search_path.extend(cfg!(unix).then(|| PathBuf::from("/usr/bin")));
    let mut paths: Vec<_> =
        PROGRAMS.iter().flat_map(|program| search_path.iter().map(move |dir| dir.join(program))).collect();
    if cfg!(target_os = "macos") {
        let folders =
            [Some(PathBuf::from("/Applications")), dirs::home_dir().map(|home| home.join("Applications"))];
        for app in ["Google Chrome", "Chromium", "Microsoft Edge"] {
            paths.extend(
                folders.iter().flatten().map(|folder| folder.join(format!("{app}.app/Contents/MacOS/{app}"))),
            );
        }
    } else if cfg!(windows) {
        let local_app_data = || dirs::data_local_dir()?.into_os_string().into_string().ok();
        paths.extend(
            windows_paths(|name| std::env::var(name).ok(), local_app_data()).into_iter().map(PathBuf::from),
        );
    } else {
        paths.extend(
            ["/opt/google/chrome/chrome", "/snap/bin/chromium", "/opt/microsoft/msedge/msedge"]
                .map(PathBuf::from),
        );
    }
    paths
}

/// MCP clients pass on few variables. `ProgramFiles(x86)`, under which Edge is, is not among them.
fn windows_paths(variable: impl Fn(&str) -> Option<String>, local_app_data: Option<String>) -> Vec<String> {
    const PROGRAMS: [&str; 3] = [
        r"Google\Chrome\Application\chrome.exe",
        r"Chromium\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ];
    let drive = variable("SystemDrive").unwrap_or_else(|| "C:".to_owned());
    let programs = variable("ProgramFiles").unwrap_or_else(|| format!(r"{drive}\Program Files"));
    let programs_x86 = variable("ProgramFiles(x86)").unwrap_or_else(|| format!("{programs} (x86)"));
    let folders = [Some(programs), Some(programs_x86), variable("LocalAppData").or(local_app_data)];
    let in_each = |program| folders.iter().flatten().map(move |folder| format!(r"{folder}\{program}"));
    PROGRAMS.into_iter().flat_map(in_each).collect()
}

pub(super) fn install_hint() -> &'static str {
    let has = |program: &str| Path::new("/usr/bin").join(program).exists();
    match () {
        () if cfg!(target_os = "macos") => "brew install --cask google-chrome",
        () if cfg!(windows) => "winget install Google.Chrome",
        () if has("dnf") => "sudo dnf install chromium",
        () if has("pacman") => "sudo pacman -S chromium",
        () if has("zypper") => "sudo zypper install chromium",
        () => "sudo apt-get install chromium",
    }
}

#[cfg(unix)]
pub(crate) fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
pub(crate) fn is_root() -> bool {
    false
}

/// Gives a browser a file to hold open. Its standard input would not do, since Chrome's launcher replaces that.
#[cfg(unix)]
fn to_hold(file: File) -> command_fds::FdMapping {
    command_fds::FdMapping { parent_fd: file.into(), child_fd: 5 }
}

/// Starts a browser that reads CDP from descriptor 3 and writes it to 4.
#[cfg(unix)]
pub(super) fn spawn_with_pipe(
    mut command: Command,
    held: Option<File>,
) -> io::Result<(Child, Arc<dyn Transport>)> {
    use std::os::unix::process::CommandExt;

    use command_fds::{CommandFdExt, FdMapping};
    use tokio::net::unix::pipe;

    let ((their_input, writer), (reader, their_output)) = (io::pipe()?, io::pipe()?);
    let ends = [
        FdMapping { parent_fd: their_input.into(), child_fd: 3 },
        FdMapping { parent_fd: their_output.into(), child_fd: 4 },
    ];
    let pipe = crate::cdp::Pipe::new(
        pipe::Receiver::from_owned_fd(reader.into())?,
        pipe::Sender::from_owned_fd(writer.into())?,
    );
    // In a group of its own, Ctrl-C reaches only us, and we close it in good order.
    let child = command
        .arg("--remote-debugging-pipe")
        .process_group(0)
        .fd_mappings(ends.into_iter().chain(held.map(to_hold)).collect())
        .map_err(io::Error::other)?
        .spawn()?;
    Ok((child, Arc::new(pipe)))
}

#[cfg(not(unix))]
pub(super) fn spawn_with_pipe(_: Command, _: Option<File>) -> io::Result<(Child, Arc<dyn Transport>)> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "this system has no debugging pipe"))
}

/// A process that ends a browser once its own input closes, as that does however the host ends.
#[cfg(unix)]
pub(super) struct Watchdog(Child);

/// A job object with the browser in it. Windows kills a job's processes when its last handle closes, as that does
/// however the host ends.
#[cfg(windows)]
pub(super) struct Watchdog {
    _job: win32job::Job,
}

impl Watchdog {
    /// Asks the browser to end in good order, where the system has a signal for that.
    pub(super) fn ask_to_end(&mut self) {
        // Waiting closes its input first.
        #[cfg(unix)]
        self.0.wait().ok();
    }
}

/// Starts a browser that has no pipe by which to notice the end of its host.
#[cfg(unix)]
pub(super) fn spawn_with_watchdog(
    mut command: Command,
    held: Option<File>,
) -> io::Result<(Child, Option<Watchdog>)> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use command_fds::CommandFdExt;

    command.fd_mappings(held.map(to_hold).into_iter().collect()).map_err(io::Error::other)?;
    let child = command.process_group(0).spawn()?;
    let watchdog = Command::new("/bin/sh")
        .args(["-c", r#"read -r _; kill -s TERM -- "-$0""#, &child.id().to_string()])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    Ok((child, watchdog.ok().map(Watchdog)))
}

#[cfg(windows)]
pub(super) fn spawn_with_watchdog(
    mut command: Command,
    _: Option<File>,
) -> io::Result<(Child, Option<Watchdog>)> {
    use std::os::windows::io::AsRawHandle;

    use win32job::{ExtendedLimitInfo, Job};

    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let mut child = command.spawn()?;
    if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
        kill_with_helpers(&mut child);
        return Err(error.into());
    }
    Ok((child, Some(Watchdog { _job: job })))
}

/// Whether only its owner can enter a folder, as far as this system's modes tell.
pub(crate) fn is_private_dir(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o077 == 0;
    #[cfg(not(unix))]
    metadata.is_dir()
}

/// A setting that keeps Chromium from making its sandbox of user namespaces, with the value that lets it.
pub(crate) fn sandbox_obstacle() -> Option<(&'static str, &'static str)> {
    const SETTINGS: [(&str, &str, &str); 3] = [
        ("kernel.unprivileged_userns_clone", "0", "1"),
        ("user.max_user_namespaces", "0", "10000"),
        ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ];
    let value = |name: &str| std::fs::read_to_string(Path::new("/proc/sys").join(name.replace('.', "/")));
    let found =
        SETTINGS.into_iter().find(|(name, bad, _)| value(name).is_ok_and(|value| value.trim() == *bad));
    found.map(|(name, _, good)| (name, good))
}

/// Kills a browser that still runs, and the processes that it started.
pub(super) fn kill_with_helpers(child: &mut Child) {
    // Once it has been waited for, its id may be another's.
    if matches!(child.try_wait(), Ok(None)) {
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(child),
            rustix::process::Signal::KILL,
        )
        .ok();
        child.kill().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_is_looked_for_on_windows_whatever_variables_a_client_strips() {
        for (kept, drive) in [
            (None, "C:"),
            (Some(("SystemDrive", "D:")), "D:"),
            (Some(("ProgramFiles", r"E:\Program Files")), "E:"),
        ] {
            let variable = |name: &str| kept.filter(|kept| kept.0 == name).map(|kept| kept.1.to_owned());
            let edge = format!(r"{drive}\Program Files (x86)\Microsoft\Edge\Application\msedge.exe");
            assert!(windows_paths(variable, None).contains(&edge), "{kept:?}");
        }
    }
}
