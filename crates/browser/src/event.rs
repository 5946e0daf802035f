//! What a host can audit or display.

mod json;
mod stream;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::Holder;
use pagehand_snapshot::internal::Party;
use serde::Serialize;

pub(crate) use self::json::{milliseconds, timestamp};
pub use self::stream::Events;
pub(crate) use self::stream::Publisher;
use crate::approval::Question;

/// Something that happened in a session. No event holds a secret's value, or the password of a URL.
///
/// As JSON it has a `kind`, such as `navigation`, the fields of its [`EventMeta`], and its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An action began, alone or as a step.
    #[non_exhaustive]
    Action {
        /// Its name, such as `click`.
        name: &'static str,
        /// Its target or address, if it has one.
        target: Option<String>,
        /// Its place in a batch or a procedure, such as `step 3`.
        step: Option<String>,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// An action ended.
    #[non_exhaustive]
    Finished {
        /// Its name.
        name: &'static str,
        /// Why it failed, if it did.
        error: Option<ErrorKind>,
        /// How long it took.
        took: Duration,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// A batch or a procedure began.
    #[non_exhaustive]
    RunStarted {
        /// The procedure's name. A batch has none.
        name: Option<String>,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// It ended, unless its call was cancelled.
    #[non_exhaustive]
    RunFinished {
        /// The procedure's name.
        name: Option<String>,
        /// Why it failed, if it did.
        error: Option<ErrorKind>,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// The policy or a person decided whether an action may go on.
    #[non_exhaustive]
    Decision {
        /// What was to be done.
        question: Question,
        /// The decision.
        allowed: bool,
        /// Whether it was put to the approver.
        asked: bool,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// A tab has a new address.
    #[non_exhaustive]
    Navigation {
        /// The address, without credentials or tokens.
        url: String,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// The fence stopped a request.
    #[non_exhaustive]
    Blocked {
        /// The address, without credentials or tokens.
        url: String,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// The page has changed hands.
    #[non_exhaustive]
    Control {
        /// Who has it now.
        holder: Holder,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// A download has begun or ended.
    #[non_exhaustive]
    Download {
        /// How far it has come.
        download: Download,
        /// When, in which session and by whom.
        meta: EventMeta,
    },
    /// The reader fell more than 1,024 events behind, and missed this many.
    Missed(u64),
}

/// What each [`Event`] says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventMeta {
    /// When it happened.
    pub time: SystemTime,
    /// The [id](crate::Session::id) of its session.
    pub session: u64,
    /// The call that was under way, counted from 1 in each session. A trace has the same numbers.
    pub call: Option<u64>,
    /// Who made that call, or who had the page.
    pub by: Actor,
}

/// Who brought an [`Event`] about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Actor {
    /// A call of a [`Toolset`](crate::Toolset).
    Model,
    /// A method of the [`Session`](crate::Session).
    Host,
    /// A person who has the page.
    Person,
    /// The page, between calls.
    Page,
}

/// How far a download has come. Names are safe file names, with secrets masked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Download {
    /// A file with this name has begun to arrive.
    Began(String),
    /// It was saved here.
    Saved(PathBuf),
    /// The file with this name was cancelled, or broke off.
    Cancelled(String),
    /// It could not be saved, for this reason.
    Failed(String),
}

impl Event {
    /// When it happened, in which session and call, and by whom. Only [`Missed`](Self::Missed) has none.
    pub fn meta(&self) -> Option<&EventMeta> {
        match self {
            Self::Action { meta, .. }
            | Self::Finished { meta, .. }
            | Self::RunStarted { meta, .. }
            | Self::RunFinished { meta, .. }
            | Self::Decision { meta, .. }
            | Self::Navigation { meta, .. }
            | Self::Blocked { meta, .. }
            | Self::Control { meta, .. }
            | Self::Download { meta, .. } => Some(meta),
            Self::Missed(_) => None,
        }
    }
}

impl Actor {
    pub(crate) fn of(party: Party) -> Self {
        match party {
            Party::Model => Self::Model,
            Party::Person => Self::Person,
            _ => Self::Host,
        }
    }
}
