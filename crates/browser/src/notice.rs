//! What a reply mentions whatever it was asked.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pagehand_sanitize::internal::{quoted, scrub_line};
use pagehand_sanitize::{Draft, Secrets, Untrusted};
use pagehand_snapshot::{Entry, Image};

use crate::event::Publisher;
use crate::lock;
use crate::person::{Handoff, Picks};

/// How many notices of one kind a reply mentions.
const MAX_OF_A_KIND: usize = 4;
const MAX_TEXT: usize = 300;
const ROOM_FOR_PICKS: usize = 10_000;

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
    /// The fence stopped a navigation or a request to this host.
    Blocked(String),
    /// The page led to this scheme, such as `mailto:`, which is not the web's.
    NotFollowed(String),
    /// The page asked for a file, and was given none.
    FileChooser,
    /// A recorded target had changed, and this one clear match was taken in its place.
    Healed(Box<Entry>),
    /// The person picked these in the live view, without being asked to.
    Picked(Picks),
    /// Something else, in our own words.
    Remark(String),
}

impl Notice {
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
            Self::NotFollowed(scheme) => ("Not followed, since only web addresses are:".to_owned(), scheme.clone()),
            Self::Blocked(host) => ("Blocked, since this host is outside the allowed ones:".to_owned(), host.clone()),
            Self::FileChooser => ("The page asked for a file and got none. Files are given by browser_upload, where the host allows it.".to_owned(), String::new()),
            Self::Healed(entry) => {
                let mut draft = Draft::new();
                draft.say("The target had changed, and was healed to its one clear match:").quote(entry.line());
                return draft;
            }
            Self::Picked(picks) => return picks.draft(ROOM_FOR_PICKS),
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

/// Where a session's tabs leave word for its next reply and for its host.
#[derive(Debug)]
pub(crate) struct SessionShared {
    notices: Mutex<Vec<Notice>>,
    pub(crate) events: Arc<Publisher>,
    pub(crate) desk: Handoff,
    pub(crate) secrets: Secrets,
}

impl SessionShared {
    pub(crate) fn new(secrets: Secrets) -> Arc<Self> {
        let events = Arc::default();
        Arc::new(Self { notices: Mutex::default(), desk: Handoff::new(Arc::clone(&events)), events, secrets })
    }

    /// Page text, fit for a notice.
    pub(crate) fn scrub(&self, raw: &str) -> String {
        scrub_line(raw, MAX_TEXT, &self.secrets)
    }

    pub(crate) fn leave(&self, notice: Notice) {
        let mut notices = lock(&self.notices);
        let waiting =
            notices.iter_mut().find_map(|own| if let Notice::Picked(own) = own { Some(own) } else { None });
        if let (Some(earlier), Notice::Picked(later)) = (waiting, &notice) {
            return earlier.append(later);
        }
        let alike = notices
            .iter()
            .filter(|own| std::mem::discriminant(*own) == std::mem::discriminant(&notice))
            .count();
        let is_ours = matches!(notice, Notice::Remark(_)) && alike < 4 * MAX_OF_A_KIND;
        let notice = match notice {
            notice if is_ours || alike < MAX_OF_A_KIND || notices.contains(&notice) => notice,
            _ => Notice::Remark(
                "There were more alerts, downloads or blocked hosts than are mentioned here.".to_owned(),
            ),
        };
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub(crate) fn remark(&self, words: impl Into<String>) {
        self.leave(Notice::Remark(words.into()));
    }

    pub(crate) fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut lock(&self.notices))
    }
}

pub(crate) fn draft_of(notices: &[Notice]) -> Draft {
    let mut draft = Draft::new();
    for notice in notices {
        draft.append(notice.draft());
    }
    draft
}
