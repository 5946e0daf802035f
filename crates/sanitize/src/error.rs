//! The one error type of pagehand.

use std::fmt;
use std::sync::Arc;

use crate::{Draft, Untrusted};

/// A failure, worded for the model that has to recover from it.
///
/// It displays as `error[code]: message`, followed by any page text inside the untrusted boundary.
/// The [kind](Error::kind) is for programs. The words may change from release to release.
///
/// ```
/// use pagehand_sanitize::{Error, ErrorKind};
///
/// let error = Error::new(ErrorKind::Storage, "The database is down.").then("Try again later.");
/// assert_eq!(error.kind(), ErrorKind::Storage);
/// assert_eq!(error.to_string(), "error[storage]: The database is down.\nTry again later.");
/// ```
#[derive(Clone)]
pub struct Error(Box<Inner>);

#[derive(Clone)]
struct Inner {
    kind: ErrorKind,
    message: String,
    details: Draft,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    readings: Vec<String>,
    status: Option<u16>,
    was_input_sent: bool,
}

impl Error {
    /// Creates an error. `message` is our own words: page text goes through [`Error::quoting`].
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            kind,
            message: message.into(),
            details: Draft::new(),
            source: None,
            readings: Vec::new(),
            status: None,
            was_input_sent: false,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn denied(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Denied, message)
    }

    /// Appends page text, which is shown inside the boundary.
    #[must_use]
    pub fn quoting(mut self, text: Untrusted) -> Self {
        self.0.details.quote(text);
        self
    }

    /// Appends a line of our own words, usually the next step.
    #[must_use]
    pub fn then(mut self, advice: impl Into<String>) -> Self {
        self.0.details.say(advice);
        self
    }

    /// Puts our own words directly before the message. `prefix` brings its own separator: `"step 2: "`.
    #[must_use]
    pub fn context(mut self, prefix: impl Into<String>) -> Self {
        self.0.message.insert_str(0, &prefix.into());
        self
    }

    /// Appends a whole draft.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn with(mut self, draft: Draft) -> Self {
        self.0.details.append(draft);
        self
    }

    /// The same for a host, whose methods have the tools' names without their prefix.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn naming_methods(mut self) -> Self {
        self.0.message = without_tool_prefix(&self.0.message);
        self.0.details.reword(without_tool_prefix);
        self
    }

    /// Sets the lower-level error that [`source`](std::error::Error::source) gives. It is not displayed.
    #[must_use]
    pub fn caused_by(mut self, source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        self.0.source = Some(source.into().into());
        self
    }

    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_readings(mut self, readings: Vec<String>) -> Self {
        self.0.readings = readings;
        self
    }

    /// The whole of what each reading step gave before a batch or a procedure failed. It is page text, with
    /// no boundary. Any other error has none.
    pub fn readings(&self) -> &[String] {
        &self.0.readings
    }

    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_status(mut self, status: u16) -> Self {
        self.0.status = Some(status);
        self
    }

    /// The HTTP status of the page, if the error is that its server answered with one of 400 or more.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn after_input(mut self, was_input_sent: bool) -> Self {
        self.0.was_input_sent = was_input_sent;
        self
    }

    /// Whether the call may have clicked, typed, or answered a dialog before it failed. If not, nothing is done twice
    /// by trying again. Opening an address is no input.
    pub fn was_input_sent(&self) -> bool {
        self.0.was_input_sent
    }

    /// All that follows the message.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn details(&self) -> Draft {
        self.0.details.clone()
    }

    /// The same with all its words inside the boundary, under a new `message`, since they may repeat a page's.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn quoted_under(mut self, message: impl Into<String>) -> Self {
        let mut words = Draft::new();
        words.say(std::mem::replace(&mut self.0.message, message.into())).append(self.details());
        self.0.details = words.all_quoted();
        self
    }

    /// What went wrong, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message and its context, without the code, page text or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The whole error as a reply that starts `error[code]: `.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn draft(&self) -> Draft {
        let mut draft = Draft::new();
        draft.say(format!("error[{}]: {}", self.0.kind, self.0.message)).append(self.0.details.clone());
        draft
    }
}

/// Turns `browser_open.` into `` `open`. ``. A caller's own words are in quotation marks, and so stay.
fn without_tool_prefix(words: &str) -> String {
    let rename = |word: &str| match word.strip_prefix("browser_") {
        Some(rest) => {
            let after = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
            format!("`{}`{after}", &rest[..rest.len() - after.len()])
        }
        None => word.to_owned(),
    };
    words.split_inclusive(char::is_whitespace).map(rename).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draft().seal())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&**self.0.source.as_ref()?)
    }
}

/// Formats as `Display` does, since this is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The kinds of [`Error`]. Each displays as its [code](ErrorKind::code).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is wrong, or passes a limit.
    InvalidInput,
    /// No element, option, file or procedure matches.
    NotFound,
    /// Several elements or options match equally well.
    Ambiguous,
    /// The element is gone, or no longer means what the model was shown.
    StaleRef,
    /// Something lies over the element.
    Covered,
    /// The element is disabled, read-only, inert or hidden, or did not take the value.
    NotOperable,
    /// The person or the policy said no.
    Denied,
    /// A password, one-time code or card number was to be typed without a placeholder.
    SensitiveField,
    /// The person has the page.
    Paused,
    /// A confirm or prompt awaits an answer.
    DialogOpen,
    /// The page did not load.
    NavigationFailed,
    /// The time limit passed.
    Timeout,
    /// The page or the browser died.
    Crashed,
    /// No browser could be launched or reached.
    BrowserUnavailable,
    /// The procedure store, or a file that the host asked for, cannot be read or written.
    Storage,
    /// The host cancelled its request to the JSON bridge. No tool gives this.
    Cancelled,
}

impl ErrorKind {
    /// The stable name that stands in `error[code]`.
    pub fn code(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid_input",
            Self::NotFound => "not_found",
            Self::Ambiguous => "ambiguous",
            Self::StaleRef => "stale_ref",
            Self::Covered => "covered",
            Self::NotOperable => "not_operable",
            Self::Denied => "denied",
            Self::SensitiveField => "sensitive_field",
            Self::Paused => "paused",
            Self::DialogOpen => "dialog_open",
            Self::NavigationFailed => "navigation_failed",
            Self::Timeout => "timeout",
            Self::Crashed => "crashed",
            Self::BrowserUnavailable => "browser_unavailable",
            Self::Storage => "storage",
            Self::Cancelled => "cancelled",
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}
