//! The downloads that have ended, until the host asks for them.

use std::collections::VecDeque;
use std::path::PathBuf;

use pagehand_sanitize::{Error, ErrorKind, Untrusted};
use tokio::sync::watch;

use crate::event::Download;

/// Past it, the oldest is forgotten.
const MAX_WAITING: usize = 1024;

#[derive(Default)]
pub(crate) struct EndedDownloads(watch::Sender<VecDeque<Result<PathBuf, Error>>>);

impl EndedDownloads {
    pub(super) fn push(&self, download: &Download) {
        let ended = match download {
            Download::Began(_) => return,
            Download::Saved(path) => Ok(path.clone()),
            Download::Cancelled(name) => {
                Err(Error::new(ErrorKind::NavigationFailed, "The download broke off:")
                    .quoting(Untrusted::assembled(name.clone())))
            }
            Download::Failed(reason) => {
                Err(Error::new(ErrorKind::Storage, format!("The download could not be saved: {reason}.")))
            }
        };
        self.0.send_modify(|waiting| {
            waiting.drain(..waiting.len().saturating_sub(MAX_WAITING - 1));
            waiting.push_back(ended);
        });
    }

    /// Takes the oldest, once there is one. Cancel safe.
    pub(crate) async fn next(&self) -> Result<PathBuf, Error> {
        let mut changes = self.0.subscribe();
        loop {
            let mut taken = None;
            self.0.send_if_modified(|waiting| {
                taken = waiting.pop_front();
                false
            });
            match taken {
                Some(ended) => return ended,
                None => _ = changes.changed().await,
            }
        }
    }
}
