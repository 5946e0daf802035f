//! Downloads are cancelled and reported, or saved under safe names.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::browser::{
    BrowserContextId, CancelDownloadParams, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use pagehand_sanitize::internal::download_name;
use pagehand_sanitize::{Error, ErrorKind, safe_file_name};
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cdp::{CdpSession, decode};
use crate::config::ContextConfig;
use crate::files::create_private_dir;
use crate::page::{Observation, Observer, Tab};
use crate::task::{lock, unblock};

#[derive(Default)]
pub(super) struct Downloads {
    running: Mutex<HashMap<String, Download>>,
}

struct Download {
    name: String,
    folder: PathBuf,
    tab: Weak<Tab>,
    observer: Arc<dyn Observer>,
    /// Whether it began while a person had the page.
    is_by_person: bool,
    /// Whether the host keeps no downloads, so that only that person learns of it.
    is_private: bool,
}

/// Saves the downloads of a tab's context in a folder from now on, or with none denies them.
#[cfg(feature = "live-view")]
pub(crate) fn set_download_folder(tab: &Tab, folder: Option<&Path>) {
    let context = tab.setup().browser_context.clone().map(BrowserContextId::new);
    tab.cdp().sibling("").send(Downloads::behaviour(context, folder));
}

/// Creates a context's download folder, if it has one.
pub(super) async fn prepare_folder(context: &ContextConfig) -> Result<(), Error> {
    let Some(folder) = context.download_dir.clone() else { return Ok(()) };
    unblock(move || {
        create_private_dir(&folder).map_err(|error| {
            let message = format!("Cannot keep downloads in {}: {error}.", folder.display());
            Error::new(ErrorKind::InvalidInput, message).caused_by(error)
        })
    })
    .await
}

impl Downloads {
    /// The browser saves under an id of its own, so the page never chooses a path.
    pub(super) fn behaviour(
        context: Option<BrowserContextId>,
        folder: Option<&Path>,
    ) -> SetDownloadBehaviorParams {
        SetDownloadBehaviorParams {
            behavior: if folder.is_some() {
                SetDownloadBehaviorBehavior::AllowAndName
            } else {
                SetDownloadBehaviorBehavior::Deny
            },
            browser_context_id: context,
            download_path: folder.map(|folder| folder.display().to_string()),
            events_enabled: Some(true),
        }
    }

    /// For a context that is its owner's: we hear of downloads, and cancel only ours.
    pub(super) fn watching() -> SetDownloadBehaviorParams {
        SetDownloadBehaviorParams {
            events_enabled: Some(true),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Default)
        }
    }

    pub(super) fn began(&self, browser: &CdpSession, params: &RawValue, tabs: &[Arc<Tab>]) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Began {
            frame_id: String,
            guid: String,
            suggested_filename: String,
        }

        let Some(Began { frame_id, guid, suggested_filename }) = decode(params) else { return };
        let Some(tab) = tabs.iter().find(|tab| tab.state().read(|state| state.has_frame(&frame_id))) else {
            return;
        };
        let observer = Arc::clone(&tab.setup().observer);
        let name = download_name(&suggested_filename, &tab.setup().config.context.secrets);
        let kept_in = tab.setup().config.context.download_dir.clone();
        let (is_by_person, is_private) = (observer.is_private(), kept_in.is_none());
        if let Some(folder) = kept_in.or_else(|| observer.private_download_dir()) {
            if !is_private {
                observer.observe(Observation::DownloadBegan(name.clone()));
            }
            tab.state().update(|state| state.download_began(&guid, &name, Instant::now()));
            let tab = Arc::downgrade(tab);
            lock(&self.running)
                .insert(guid, Download { name, folder, tab, observer, is_by_person, is_private });
        } else if tab.setup().has_owner || tab.setup().config.browser.is_page() {
            observer.observe(Observation::DownloadLeftToOwner);
        } else {
            observer.observe(Observation::DownloadCancelled(name));
            browser.send(CancelDownloadParams::new(guid));
        }
        tab.state().signal(Signal::DownloadBegan);
    }

    /// Whether one is running for the session that has this observer.
    pub(super) fn is_running_for(&self, observer: &Arc<dyn Observer>) -> bool {
        lock(&self.running).values().any(|download| Arc::ptr_eq(&download.observer, observer))
    }

    pub(super) fn progressed(&self, params: &RawValue) {
        #[derive(Deserialize)]
        struct Progress {
            guid: String,
            state: String,
        }

        let Some(Progress { guid, state }) =
            decode(params).filter(|progress: &Progress| progress.state != "inProgress")
        else {
            return;
        };
        let Some(download) = lock(&self.running).remove(&guid) else { return };
        // This runs on the task that reads CDP, which must not wait for the disk.
        tokio::task::spawn_blocking(move || {
            let Download { name, folder, tab, observer, is_by_person, is_private } = download;
            let saved = (state == "completed")
                .then(|| rename_to_free_name(&folder.join(safe_file_name(&guid)), &folder, &name));
            if is_by_person {
                observer.observe(Observation::DownloadedByPerson(match &saved {
                    Some(Ok(path)) => Ok(path.clone()),
                    Some(Err(error)) => Err(format!("{name}: {error}")),
                    None => Err(format!("{name} broke off")),
                }));
            }
            if !is_private {
                observer.observe(match saved {
                    Some(Ok(path)) => Observation::DownloadSaved(path),
                    Some(Err(error)) => Observation::DownloadFailed(error.to_string()),
                    None => Observation::DownloadCancelled(name),
                });
            }
            if let Some(tab) = tab.upgrade() {
                tab.state().update(|state| state.download_ended(&guid, Instant::now()));
            }
        });
    }
}

fn rename_to_free_name(file: &Path, folder: &Path, name: &str) -> io::Result<PathBuf> {
    fs::metadata(file)?;
    let path = claim_free_name(folder, name)?;
    fs::rename(file, &path).map(|()| path)
}

/// Saves a file that the browser shows and does not download. It blocks.
pub(crate) fn save_under_free_name(bytes: &[u8], folder: &Path, name: &str) -> io::Result<PathBuf> {
    let path = claim_free_name(&std::path::absolute(folder)?, name)?;
    fs::write(&path, bytes).map(|()| path)
}

/// Makes an empty file with the first free name: `a.csv`, then `a (2).csv`.
fn claim_free_name(folder: &Path, name: &str) -> io::Result<PathBuf> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    for number in 1..10_000 {
        let path =
            folder.join(if number == 1 { name.to_owned() } else { format!("{stem} ({number}){extension}") });
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            claimed => return claimed.map(|_| path),
        }
    }
    Err(io::Error::other("too many files have its name"))
}
