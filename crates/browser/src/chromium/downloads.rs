//! Downloads are cancelled and reported, or saved under safe names.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::browser::{
    BrowserContextId, CancelDownloadParams, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use pagehand_sanitize::{Error, ErrorKind, safe_file_name};
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cdp::{CdpSession, decode};
use crate::launch::create_private_dir;
use crate::lock;
use crate::notice::{Notice, SessionShared};
use crate::tab::Tab;

pub(super) struct Downloads {
    folder: Option<PathBuf>,
    running: Mutex<HashMap<String, Download>>,
}

struct Download {
    name: String,
    tab: Weak<Tab>,
    mailbox: Arc<SessionShared>,
}

impl Downloads {
    pub(super) fn new(folder: Option<&Path>) -> Result<Self, Error> {
        let prepare = |folder: &Path| {
            let made = create_private_dir(folder).and_then(|()| std::path::absolute(folder));
            made.map_err(|error| {
                Error::new(
                    ErrorKind::InvalidInput,
                    format!("Cannot keep downloads in {}: {error}.", folder.display()),
                )
            })
        };
        Ok(Self { folder: folder.map(prepare).transpose()?, running: Mutex::default() })
    }

    /// The browser saves under an id of its own, so the page never chooses a path.
    pub(super) fn behaviour(&self, context: Option<BrowserContextId>) -> SetDownloadBehaviorParams {
        SetDownloadBehaviorParams {
            behavior: if self.folder.is_some() {
                SetDownloadBehaviorBehavior::AllowAndName
            } else {
                SetDownloadBehaviorBehavior::Deny
            },
            browser_context_id: context,
            download_path: self.folder.as_ref().map(|folder| folder.display().to_string()),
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
        let Some(tab) = tabs.iter().find(|tab| tab.has_frame(&frame_id)) else { return };
        let mailbox = Arc::clone(tab.mailbox());
        let name = safe_file_name(&mailbox.scrub(&suggested_filename));
        if self.folder.is_none() {
            mailbox.leave(Notice::DownloadCancelled(name));
            browser.send(CancelDownloadParams::new(guid));
        } else {
            tab.download_changed(&guid, Some(&name));
            lock(&self.running).insert(guid, Download { name, tab: Arc::downgrade(tab), mailbox });
        }
        tab.signal(Signal::DownloadBegan);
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
        let (Some(folder), Some(Download { name, tab, mailbox })) =
            (&self.folder, lock(&self.running).remove(&guid))
        else {
            return;
        };
        let saved = (state == "completed").then(|| keep(&folder.join(safe_file_name(&guid)), folder, &name));
        mailbox.leave(match saved {
            Some(Ok(path)) => Notice::DownloadSaved(path),
            Some(Err(error)) => Notice::Remark(format!("A download could not be saved: {error}.")),
            None => Notice::DownloadCancelled(name),
        });
        tab.upgrade().inspect(|tab| tab.download_changed(&guid, None));
    }
}

/// Gives a file the first free name: `a.csv`, then `a (2).csv`.
fn keep(file: &Path, folder: &Path, name: &str) -> io::Result<PathBuf> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    fs::metadata(file)?;
    for number in 1..10_000 {
        let path =
            folder.join(if number == 1 { name.to_owned() } else { format!("{stem} ({number}){extension}") });
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            claimed => return claimed.map(drop).and_then(|()| fs::rename(file, &path)).map(|()| path),
        }
    }
    Err(io::Error::other("too many files have its name"))
}
