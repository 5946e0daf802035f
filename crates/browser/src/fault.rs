//! What can go wrong on the way to a reply. Most faults are handled on the way; the rest become errors.

use pagehand_dom_reader::CollectorError;
use pagehand_sanitize::{Error, ErrorKind, Secrets, Untrusted};

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// Ready to be reported.
    Error(Error),
    /// The document went away during the call.
    Navigated,
    /// The element that the call named has left the page.
    Gone,
    /// The page has changed again since it was found quiet.
    StillChanging,
    /// A dialog blocks the page.
    Dialog,
    TabClosed,
    Crashed,
    Disconnected,
    /// Chromium or our script refused. The text may hold words of the page.
    Refused(String),
}

impl Fault {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::Error(Error::new(kind, message))
    }

    pub(crate) fn is(&self, kind: ErrorKind) -> bool {
        matches!(self, Self::Error(error) if error.kind() == kind)
    }

    /// Whether the page answered the input by leaving or by asking something, so that the call that
    /// sent it never got an answer of its own.
    pub(crate) fn is_page_moving_on(&self) -> bool {
        matches!(self, Self::Navigated | Self::Dialog | Self::TabClosed)
    }

    pub(crate) fn into_error(self, secrets: &Secrets) -> Error {
        const REOPEN: &str =
            "The page and its refs are lost, and the action may or may not have happened. Call browser_open.";
        match self {
            Self::Error(error) => error,
            Self::Navigated => {
                Error::new(ErrorKind::StaleRef, "The page navigated during the call. Call browser_snapshot.")
            }
            Self::Gone => Error::new(
                ErrorKind::StaleRef,
                "The element left the page during the call. Call browser_snapshot.",
            ),
            Self::StillChanging => {
                Error::new(ErrorKind::StaleRef, "The page changed during the call. Call browser_snapshot.")
            }
            Self::Dialog => {
                Error::new(ErrorKind::DialogOpen, "A dialog is open. Answer it with browser_dialog.")
            }
            Self::TabClosed => Error::new(
                ErrorKind::NotFound,
                "The tab closed during the call. Call browser_snapshot or browser_open.",
            ),
            Self::Crashed => Error::new(ErrorKind::Crashed, format!("The page crashed. {REOPEN}")),
            Self::Disconnected => Error::new(ErrorKind::Crashed, format!("The browser has gone. {REOPEN}")),
            Self::Refused(reason) => {
                Error::new(ErrorKind::BrowserUnavailable, "The browser could not do that:")
                    .quoting(Untrusted::line(&reason, 400, secrets))
                    .then("Call browser_snapshot to see how the page stands.")
            }
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<CollectorError> for Fault {
    fn from(error: CollectorError) -> Self {
        match error {
            CollectorError::Gone => Self::Gone,
            CollectorError::Selector => Self::new(
                ErrorKind::InvalidInput,
                "The selector is not valid CSS. Mend it, or use text or a ref.",
            ),
            CollectorError::FieldSelector(_) => Self::new(
                ErrorKind::InvalidInput,
                format!("No field can be judged: {error}. Only the host can mend that."),
            ),
            other => Self::Refused(other.to_string()),
        }
    }
}
