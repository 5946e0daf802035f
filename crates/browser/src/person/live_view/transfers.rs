//! Files between the person's machine and the page. They pass through a temporary folder that only its owner can enter,
//! and that ends with the session.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::safe_file_name;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::watch;

use crate::chromium::set_download_folder;
use crate::files::create_private_file;
use crate::page::{FileChooser, Tab};
use crate::person::page_calls::in_time;
use crate::person::{Handoff, Holder};
use crate::task::{lock, unblock};

/// The most that a person can give to one file chooser. It is held in memory until all of it has come.
const MAX_UPLOAD_MIB: usize = 50;
const MAX_UPLOAD_FILES: usize = 100;
/// The most that they can upload in one session. A page reads a file only when it sends it, so none is deleted before.
const MAX_SESSION_UPLOAD_MIB: usize = 1024;
/// The most downloads that are offered. Later ones are not.
const MAX_DOWNLOADS: usize = 1000;

#[derive(Default)]
pub(in crate::person) struct Transfers {
    folder: Mutex<Option<TempDir>>,
    /// The last file chooser that the page has opened. It outlasts a view's connection, which a phone drops while its
    /// owner chooses a file.
    pub(super) upload: Mutex<Option<Upload>>,
    /// How many files, and how many bytes, have been uploaded.
    uploaded: Mutex<(usize, usize)>,
    /// The tab through whose context downloads were last let into the folder.
    downloading_tab: Mutex<Option<Weak<Tab>>>,
    /// The person's downloads that have ended, the oldest first: each one's file, or why there is none.
    pub(super) downloads: watch::Sender<Vec<Result<PathBuf, String>>>,
}

/// A file chooser that the page has opened for the person, and the files that have come for it so far.
pub(super) struct Upload {
    tab: Weak<Tab>,
    document: u64,
    chooser: FileChooser,
    files: Vec<(String, Vec<u8>)>,
    refusal: Option<String>,
}

impl Transfers {
    /// Lets the person download where the host keeps no downloads. It is repeated before each input that may start
    /// one, since another session in the same context may have changed the setting.
    pub(super) async fn allow_downloads(&self, handoff: &Arc<Handoff>) {
        if handoff.config.context.download_dir.is_some() || !handoff.config.browser.is_hidden() {
            return;
        }
        let (Ok(folder), Some(tab)) = (self.folder().await, handoff.tab().filter(|_| handoff.is_private()))
        else {
            return;
        };
        set_download_folder(&tab, Some(&folder));
        *lock(&self.downloading_tab) = Some(Arc::downgrade(&tab));
    }

    /// Undoes [`allow_downloads`](Self::allow_downloads).
    pub(in crate::person) fn deny_downloads(&self, handoff: &Handoff) {
        let last = lock(&self.downloading_tab).take();
        if let Some(tab) = last.and_then(|tab| tab.upgrade().or_else(|| handoff.tab())) {
            set_download_folder(&tab, None);
        }
    }

    /// Where a download that begins now is put, if it is allowed for the person alone.
    pub(in crate::person) fn download_folder(&self) -> Option<PathBuf> {
        let is_allowed = lock(&self.downloading_tab).is_some();
        lock(&self.folder).as_ref().filter(|_| is_allowed).map(|folder| folder.path().to_owned())
    }

    pub(in crate::person) fn offer(&self, download: Result<PathBuf, String>) {
        self.downloads.send_modify(|all| {
            if all.len() < MAX_DOWNLOADS {
                all.push(download);
            }
        });
    }

    /// The downloads as the view lists them. Each is served under its place in the list.
    pub(super) fn listed(downloads: &[Result<PathBuf, String>]) -> Value {
        let item = |download: &Result<PathBuf, String>| match download {
            Ok(file) => json!({"name": file.file_name().map(|name| name.to_string_lossy())}),
            Err(reason) => json!({"failure": reason}),
        };
        downloads.iter().map(item).collect()
    }

    pub(super) fn download(&self, place: usize) -> Option<PathBuf> {
        self.downloads.borrow().get(place)?.clone().ok()
    }

    /// Deletes the folder with all that is in it.
    pub(super) async fn delete(&self) {
        let folder = lock(&self.folder).take();
        unblock(move || drop(folder)).await;
    }

    /// Saves the files, and gives them to the page. An error is in words for the person.
    pub(super) async fn finish(&self, upload: Upload) -> Result<(), String> {
        let Upload { tab, document, chooser, files, refusal } = upload;
        if let Some(refusal) = refusal.or_else(|| files.is_empty().then(|| "No file was chosen.".to_owned()))
        {
            return Err(refusal);
        }
        let tab = tab.upgrade().filter(|tab| tab.document() == document).ok_or("The page has changed.")?;
        let first = self.reserve(files.len(), files.iter().map(|(_, bytes)| bytes.len()).sum())?;
        let cannot_save = |error: io::Error| format!("The files could not be saved: {error}.");
        let folder = self.folder().await.map_err(cannot_save)?;
        let save_all = move || {
            let numbered = (first..).zip(files);
            numbered
                .map(|(number, (name, bytes))| save(&folder, number, &name, &bytes))
                .collect::<io::Result<_>>()
        };
        let paths = unblock(save_all).await.map_err(cannot_save)?;
        // A page may answer by sending its form, or with a dialog.
        let setting = async { Ok(tab.set_chooser_files(&chooser, paths).await) };
        match in_time(&tab, setting).await {
            Some(Err(fault)) if !fault.is_page_moving_on() => {
                Err("The field did not take the files.".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// Counts an upload against the session's limit, and gives the number of its first file.
    fn reserve(&self, files: usize, bytes: usize) -> Result<usize, String> {
        let mut uploaded = lock(&self.uploaded);
        let (first, total) = (uploaded.0, uploaded.1 + bytes);
        if total > MAX_SESSION_UPLOAD_MIB << 20 {
            return Err(format!("A session takes {MAX_SESSION_UPLOAD_MIB} MiB of uploads at most."));
        }
        *uploaded = (first + files, total);
        Ok(first)
    }

    async fn folder(&self) -> io::Result<PathBuf> {
        if let Some(folder) = lock(&self.folder).as_ref() {
            return Ok(folder.path().to_owned());
        }
        let made = unblock(|| {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            builder.prefix("pagehand-view-").tempdir()
        });
        let made = made.await?;
        Ok(lock(&self.folder).get_or_insert(made).path().to_owned())
    }
}

impl Upload {
    /// Waits until the page opens a file chooser for the person. Cancel safe.
    pub(super) async fn next(handoff: &Handoff) -> Self {
        let mut changes = handoff.subscribe();
        loop {
            if let Some(tab) = handoff.tab().filter(|_| handoff.holder() == Holder::Person) {
                if let Some(chooser) = tab.state().update_quietly(|state| state.file_chooser.take()) {
                    let (tab, document) = (Arc::downgrade(&tab), tab.document());
                    return Self { tab, document, chooser, files: Vec::new(), refusal: None };
                }
                // The tab must be free to close meanwhile.
                let state = tab.state().clone();
                drop(tab);
                tokio::select! {
                    () = state.until(|state| state.file_chooser.is_some()) => {}
                    _ = changes.changed() => {}
                }
            } else {
                changes.changed().await.ok();
            }
        }
    }

    /// The message that has the view ask for the files.
    pub(super) fn request(&self) -> Value {
        if self.chooser.backend_node_id.is_none() {
            return json!({"toast": "This page asks for files in a way that the live view cannot serve."});
        }
        json!({"fileChooser": {"maxFiles": self.max_files(), "maxMebibytes": MAX_UPLOAD_MIB}})
    }

    pub(super) fn begin_file(&mut self, name: &str) {
        if self.files.len() < self.max_files() {
            self.files.push((safe_file_name(name), Vec::new()));
        } else {
            self.refusal = Some(format!("Too many files: the field takes {} at most.", self.max_files()));
        }
    }

    /// Adds the next bytes of the last file, which come in Base64.
    pub(super) fn append(&mut self, encoded: &str) {
        let size: usize = self.files.iter().map(|(_, bytes)| bytes.len()).sum();
        match (BASE64_STANDARD.decode(encoded), self.files.last_mut()) {
            (Ok(more), Some((_, bytes))) if size + more.len() <= MAX_UPLOAD_MIB << 20 => bytes.extend(more),
            (Ok(_), Some(_)) => {
                self.refusal = Some(format!("The files are larger than {MAX_UPLOAD_MIB} MiB."))
            }
            _ => self.refusal = Some("A file did not arrive whole.".to_owned()),
        }
    }

    fn max_files(&self) -> usize {
        if self.chooser.multiple { MAX_UPLOAD_FILES } else { 1 }
    }
}

/// Each file has a folder of its own, so that it keeps its name.
fn save(folder: &Path, number: usize, name: &str, bytes: &[u8]) -> io::Result<String> {
    let path = folder.join(".uploads").join(number.to_string()).join(name);
    create_private_file(&path)?.write_all(bytes)?;
    Ok(path.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn refusal_after(send: impl FnOnce(&mut Upload)) -> String {
        let chooser = FileChooser { session: String::new(), backend_node_id: Some(1), multiple: false };
        let mut upload = Upload { tab: Weak::new(), document: 0, chooser, files: Vec::new(), refusal: None };
        send(&mut upload);
        Transfers::default().finish(upload).await.unwrap_err()
    }

    #[tokio::test]
    async fn a_file_is_saved_in_a_private_folder_that_can_be_deleted() {
        let transfers = Transfers::default();
        let folder = transfers.folder().await.unwrap();
        let file = save(&folder, 0, &safe_file_name("../../a.txt"), b"one").unwrap();
        assert!(Path::new(&file).starts_with(&folder) && std::fs::read(&file).unwrap() == b"one");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.metadata().unwrap()) & 0o077, 0);
        transfers.delete().await;
        assert!(!folder.exists());
    }

    #[tokio::test]
    async fn an_upload_past_a_limit_or_out_of_order_is_refused() {
        assert_eq!(refusal_after(|_| {}).await, "No file was chosen.");
        assert!(refusal_after(|upload| upload.append("YQ==")).await.contains("did not arrive whole"));
        let two = |upload: &mut Upload| ["a", "b"].into_iter().for_each(|name| upload.begin_file(name));
        assert!(refusal_after(two).await.contains("takes 1 at most"));
        let large = |upload: &mut Upload| {
            upload.files.push(("a".to_owned(), vec![0; MAX_UPLOAD_MIB << 20]));
            upload.append("YQ==");
        };
        assert!(refusal_after(large).await.contains("larger than 50 MiB"));
        assert!(Transfers::default().reserve(1, (MAX_SESSION_UPLOAD_MIB << 20) + 1).is_err());
    }
}
