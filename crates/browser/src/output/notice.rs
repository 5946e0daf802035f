//! What a reply mentions whatever it was asked.

use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Mutex;

use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Draft, Untrusted};
use pagehand_snapshot::{Entry, Image};

use super::Picks;
use crate::task::lock;

/// How many notices of one kind a reply mentions.
const MAX_OF_A_KIND: usize = 4;
const MAX_PARTS_SHOWN: usize = 5;
const MAX_REMARKS: usize = 16;
pub(super) const SINCE_LAST_CALL: &str = "Before this call, the page had changed by itself:";
const PICKS_BUDGET: usize = 10_000;

/// Something that happened beside an action. Its strings come from the page, with secrets masked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// An alert with this text was dismissed.
    Alert(String),
    /// A dialog awaits [`Session::dialog`](crate::Session::dialog).
    #[non_exhaustive]
    Dialog {
        /// `confirm`, `prompt` or `beforeunload`.
        kind: String,
        /// What it asks.
        message: String,
    },
    /// A download of a file with this name was cancelled.
    DownloadCancelled(String),
    /// A download of a file with this name has begun, and is not yet complete.
    DownloadRunning(String),
    /// A download was saved here.
    DownloadSaved(PathBuf),
    /// A navigation or a request to this host was stopped: by the fence, or since the person has not approved it. It
    /// has its port if the fence allows another.
    Blocked(String),
    /// A request that the action sent was refused by its server, or did not reach it.
    #[non_exhaustive]
    RequestFailed {
        /// Such as `HTTP 500` or `net::ERR_CONNECTION_REFUSED`.
        reason: String,
        /// Its address, without the query.
        url: String,
    },
    /// The page led to this scheme, such as `mailto:`, which is not the web's.
    NotFollowed(String),
    /// The page asked for a file, and was given none.
    FileChooser,
    /// A recorded target had changed, and this one clear match was taken in its place.
    Healed(Box<Entry>),
    /// The person picked these in the live view, without being asked to.
    Picked(Picks),
    /// This text appeared in the page before a call that only reads, and is not in what that call gave.
    Appeared(String),
    /// Another browser has the saved profile, so this one has a throwaway profile, with no logins.
    ProfileInUse,
    /// These parts of the host's [login state](crate::StorageState) were not loaded, each with the reason.
    StateNotLoaded(Vec<String>),
    /// The owner of an adopted tab answered a dialog.
    #[non_exhaustive]
    DialogAnswered {
        /// What it said.
        message: String,
        /// Whether it was accepted.
        accepted: bool,
    },
    /// Something else, in our own words.
    Remark(String),
}

impl Notice {
    pub(crate) fn of_current_tab(number: u32) -> Self {
        Self::Remark(format!("Tab {number} is the current one."))
    }

    pub(crate) fn images(&self) -> &[Image] {
        if let Self::Picked(picks) = self { picks.images() } else { &[] }
    }

    pub(crate) fn draft(&self) -> Draft {
        let (words, page_text) = match self {
            Self::Alert(text) => ("An alert was dismissed. It said:".to_owned(), text.clone()),
            Self::Dialog { kind, .. } if kind == "beforeunload" => {
                ("The page asks whether to leave it, since changes may be lost. Answer with browser_dialog.".to_owned(), String::new())
            }
            Self::Dialog { kind, message } => (format!("A {kind} dialog is open. Answer it with browser_dialog. It asks:"), message.clone()),
            Self::DownloadCancelled(name) => ("A download was cancelled:".to_owned(), quoted(name)),
            Self::DownloadRunning(name) => ("A download is still running:".to_owned(), quoted(name)),
            Self::DownloadSaved(path) => ("A download was saved as:".to_owned(), path.display().to_string()),
            Self::RequestFailed { reason, url } => ("A request that this sent has failed:".to_owned(), format!("{reason} {url}")),
            Self::NotFollowed(scheme) => ("Not followed, since only web addresses are:".to_owned(), scheme.clone()),
            Self::Blocked(host) => ("Blocked, since this host is outside the allowed ones:".to_owned(), host.clone()),
            Self::FileChooser => ("The page asked for a file and got none. Files are given by browser_upload, where the host allows it.".to_owned(), String::new()),
            Self::Healed(entry) => {
                let mut draft = Draft::new();
                draft.say("The target had changed, and was healed to its one clear match:").quote(entry.line());
                return draft;
            }
            Self::Picked(picks) => return picks.draft(PICKS_BUDGET),
            Self::Appeared(text) => (SINCE_LAST_CALL.to_owned(), text.clone()),
            Self::ProfileInUse => ("The saved profile is in use by another browser, so this one has a throwaway profile, with no logins.".to_owned(), String::new()),
            Self::StateNotLoaded(parts) => {
                let words = match parts.len() {
                    ..=MAX_PARTS_SHOWN => "Of the host's login state, this was not loaded:".to_owned(),
                    count => format!("Of the host's login state, {count} parts were not loaded, among them:"),
                };
                (words, parts[..parts.len().min(MAX_PARTS_SHOWN)].join("\n"))
            }
            Self::DialogAnswered { message, accepted } => {
                let answer = if *accepted { "accepted" } else { "dismissed" };
                (format!("The program that owns this tab {answer} a dialog. It said:"), message.clone())
            }
            Self::Remark(words) => (words.clone(), String::new()),
        };
        let mut draft = Draft::new();
        draft.say(words).quote(Untrusted::assembled(page_text));
        draft
    }
}

impl std::fmt::Display for Notice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.draft().seal())
    }
}

/// The notices that wait for a session's next reply.
#[derive(Debug, Default)]
pub(crate) struct NoticeQueue(Mutex<Vec<Notice>>);

impl NoticeQueue {
    /// Picks are joined, a repeat is dropped, and too many of one kind become one remark.
    pub(crate) fn push(&self, mut notice: Notice) {
        let mut waiting = lock(&self.0);
        for earlier in waiting.iter_mut() {
            if let (Notice::Picked(earlier), Notice::Picked(later)) = (earlier, &notice) {
                return earlier.append(later);
            }
        }
        let alike = waiting.iter().filter(|earlier| discriminant(*earlier) == discriminant(&notice)).count();
        let limit = if matches!(notice, Notice::Remark(_)) { MAX_REMARKS } else { MAX_OF_A_KIND };
        if alike >= limit && !waiting.contains(&notice) {
            notice = Notice::Remark(
                "There were more alerts, downloads, failed requests or blocked hosts than are mentioned here.".to_owned(),
            );
        }
        if !waiting.contains(&notice) {
            waiting.push(notice);
        }
    }

    pub(crate) fn remark(&self, words: impl Into<String>) {
        self.push(Notice::Remark(words.into()));
    }

    pub(crate) fn peek(&self) -> Vec<Notice> {
        lock(&self.0).clone()
    }

    /// How many picked elements wait.
    #[cfg(feature = "live-view")]
    pub(crate) fn count_picks(&self) -> usize {
        let count =
            |notice: &Notice| if let Notice::Picked(picks) = notice { picks.references.len() } else { 0 };
        lock(&self.0).iter().map(count).sum()
    }

    /// Takes out the picked elements that wait.
    #[cfg(feature = "live-view")]
    pub(crate) fn take_picks(&self) -> Option<Picks> {
        let taken = lock(&self.0).extract_if(.., |notice| matches!(notice, Notice::Picked(_))).next();
        if let Some(Notice::Picked(picks)) = taken { Some(picks) } else { None }
    }

    pub(crate) fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut lock(&self.0))
    }
}

pub(crate) fn draft_of(notices: &[Notice]) -> Draft {
    let mut draft = Draft::new();
    for notice in notices {
        draft.append(notice.draft());
    }
    draft
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_one_kind_is_cut_and_declared_and_hides_no_other_kind() {
        let queue = NoticeQueue::default();
        for number in [0, 0, 1, 2, 3, 3, 4, 5] {
            queue.push(Notice::Alert(number.to_string()));
        }
        queue.push(Notice::FileChooser);
        let notices = queue.take();
        assert!(matches!(notices[MAX_OF_A_KIND..], [Notice::Remark(_), Notice::FileChooser]), "{notices:?}");
        assert!(queue.take().is_empty());
    }
}
