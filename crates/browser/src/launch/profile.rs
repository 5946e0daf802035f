//! The folder in which a browser keeps its cookies.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

use super::EXIT_LIMIT;
use super::file_lock::FileLock;
use crate::files::create_private_dir;
use crate::task::unblock;

const THROWAWAY_PREFIX: &str = "pagehand-profile-";
/// Locked for as long as a host wants the profile.
const HOST_LOCK: &str = "pagehand.lock";
/// Locked until the browser has written a saved profile, which it does after its host has let go or died.
const BROWSER_LOCK: &str = "pagehand.browser.lock";
/// What a host has dropped may live for a moment longer, in a task that is being cancelled.
const HOST_PATIENCE: Duration = Duration::from_millis(200);
const BROWSER_PATIENCE: Duration = EXIT_LIMIT.saturating_add(Duration::from_secs(2));

/// Says how we lay out a saved profile. What is inside is Chromium's, and has versions of its own.
const VERSION_FILE: &str = "pagehand.version";
const VERSION: &str = "1";

pub(super) struct Profile {
    path: PathBuf,
    persistent: bool,
    socket: Option<PathBuf>,
    host_lock: Option<FileLock>,
    browser_lock: Option<FileLock>,
}

impl Profile {
    /// The profile in a data folder, or `None` if another host has it. Waits for a browser that is leaving it.
    pub(super) async fn persistent(data_dir: &Path, authorities: Vec<String>) -> Result<Option<Self>, Error> {
        let path = data_dir.join("profile");
        let version = fs::read_to_string(path.join(VERSION_FILE)).unwrap_or_default();
        if !["", VERSION].contains(&version.trim()) {
            let message = format!(
                "The profile in {} is not of version {VERSION}, and was left as it is. Use the newer pagehand \
                 that wrote it, or another data folder.",
                path.display()
            );
            return Err(Error::new(ErrorKind::Storage, message));
        }
        let claim = async {
            create_private_dir(&path)?;
            let path = std::path::absolute(&path)?;
            let host_lock = FileLock::take_within(&path.join(HOST_LOCK), HOST_PATIENCE).await?;
            if host_lock.is_none() {
                return Ok(None);
            }
            // Something that a wrapper script left running may hold this for ever, so Chromium has the last word.
            let browser_lock = FileLock::take_within(&path.join(BROWSER_LOCK), BROWSER_PATIENCE).await?;
            if version.trim().is_empty() {
                fs::write(path.join(VERSION_FILE), VERSION)?;
            }
            let profile = Self { path, persistent: true, socket: None, host_lock, browser_lock };
            unblock(move || profile.prepared(&authorities)).await.map(Some)
        };
        claim.await.map_err(|error| unusable(&path, error))
    }

    /// A new profile that is removed when dropped.
    pub(super) fn throwaway(parent: &Path, authorities: &[String]) -> Result<Self, Error> {
        let create = || {
            let path = parent.join(format!(
                "{THROWAWAY_PREFIX}{:016x}",
                getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?
            ));
            create_private_dir(&path)?;
            // A lock file that others can see is always locked, or they would take the profile for abandoned.
            let unseen = path.join("claim");
            let host_lock = FileLock::take(&unseen)?;
            fs::rename(unseen, path.join(HOST_LOCK))?;
            Self { path, persistent: false, socket: None, host_lock, browser_lock: None }
                .prepared(authorities)
        };
        create().map_err(|error| unusable(parent, error))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_persistent(&self) -> bool {
        self.persistent
    }

    /// Call it once the browser runs. One that is killed while it exits has removed the link, but not the socket.
    pub(super) fn remember_socket(&mut self) {
        self.socket = socket_of(&self.path);
    }

    /// Lets the next launch wait for the profile. Call it as soon as the browser is on its way out.
    pub(super) fn give_up(&mut self) {
        // Without its lock, a throwaway profile would be removed under its browser.
        if self.persistent {
            self.host_lock = None;
        }
    }

    /// A file for the browser to inherit, by which it holds the profile for as long as it runs.
    pub(super) fn lock_for_browser(&self) -> io::Result<Option<File>> {
        self.browser_lock.as_ref().map(FileLock::share).transpose()
    }

    /// `authorities` are the certificates to trust beside the system's, as base64.
    fn prepared(self, authorities: &[String]) -> io::Result<Self> {
        self.set_preferences(authorities)?;
        self.forget_tabs();
        Ok(self)
    }

    /// What keeps session cookies would also open the last run's tabs again, with nobody asking for them.
    fn forget_tabs(&self) {
        let entries = fs::read_dir(self.path.join("Default")).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("Sessions")) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }

    fn set_preferences(&self, authorities: &[String]) -> io::Result<()> {
        let file = self.path.join("Default").join("Preferences");
        let saved = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let mut preferences = saved.filter(Value::is_object).unwrap_or_else(|| json!({}));
        let before = preferences.clone();
        for (group, name, value) in [
            // Prefetches and preconnects would pass a fence.
            ("net", "network_prediction_options", json!(2)),
            // "Continue where you left off". Otherwise session cookies go when the last tab closes.
            ("session", "restore_on_startup", json!(1)),
            // The dialog about a leaked password would drop all input to its tab.
            ("profile", "password_manager_leak_detection", json!(false)),
            // What the `CACertificates` policy sets. It is written at each launch, so no trust outlasts its setting.
            ("certificates", "ca_certificates", json!(authorities)),
        ] {
            if !preferences[group].is_object() {
                preferences[group] = json!({});
            }
            preferences[group][name] = value;
        }
        // A saved password would outlive its use.
        preferences["credentials_enable_service"] = json!(false);
        if preferences == before {
            return Ok(());
        }
        create_private_dir(&self.path.join("Default"))?;
        let draft = file.with_extension("new");
        fs::write(&draft, preferences.to_string())?;
        fs::rename(draft, file)
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if self.persistent {
            if let Some(socket) = &self.socket {
                remove_socket(socket);
            }
            return;
        }
        // A helper of the browser may still be writing its last file.
        for _ in 0..20 {
            if remove(&self.path, self.socket.clone()).is_ok() || !self.path.exists() {
                return;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
    }
}

/// Whether Chromium's own lock is in a profile: a link on Unix, and a file on Windows.
pub(super) fn is_held_by_a_browser(profile: &Path) -> bool {
    ["SingletonLock", "lockfile"].iter().any(|name| profile.join(name).symlink_metadata().is_ok())
}

/// Removes the throwaway profiles of hosts that were killed.
pub(super) fn remove_abandoned(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(THROWAWAY_PREFIX)) {
        if File::open(entry.path().join(HOST_LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            remove(&entry.path(), None).ok();
        }
    }
}

fn remove(profile: &Path, socket: Option<PathBuf>) -> io::Result<()> {
    if let Some(socket) = socket.or_else(|| socket_of(profile)) {
        remove_socket(&socket);
    }
    fs::remove_dir_all(profile)
}

/// Chromium keeps a socket in a temporary folder of its own, and leaves that when it is killed.
fn remove_socket(socket: &Path) {
    if let Some(folder) = socket.parent().filter(|folder| folder.parent() == Some(&std::env::temp_dir())) {
        for name in ["SingletonSocket", "SingletonCookie"] {
            fs::remove_file(folder.join(name)).ok();
        }
        fs::remove_dir(folder).ok();
    }
}

fn socket_of(profile: &Path) -> Option<PathBuf> {
    fs::read_link(profile.join("SingletonSocket")).ok()
}

fn unusable(path: &Path, error: io::Error) -> Error {
    let message = format!(
        "Cannot keep a browser profile in {}: {error}. Choose another data folder, or an isolated profile.",
        path.display()
    );
    Error::new(ErrorKind::BrowserUnavailable, message).caused_by(error)
}
