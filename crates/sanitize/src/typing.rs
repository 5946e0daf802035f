//! What may be typed into a field.

use std::fmt;

use crate::card::holds_card_number;
use crate::{Error, ErrorKind, Secrets, Sensitivity};

/// Decides whether `typed` may go into a field, and replaces its placeholders.
///
/// Only placeholders get into a sensitive field, or the empty string, which clears it. Where two
/// names fit the longer wins, and a `$` that starts no known name is ordinary text.
///
/// # Errors
///
/// [`ErrorKind::SensitiveField`] for other text in such a field, and for a card number in any field.
/// [`ErrorKind::Denied`] if `frame_origin` is not among the hosts of a secret that is named. An opaque
/// origin never is. Also on plain http, unless the secret allows that, and for a secret that is [kept to sensitive fields](crate::SecretFields), in any other.
///
/// # Examples
///
/// ```
/// use pagehand_sanitize::{ErrorKind, FieldHints, Secrets, check_typing};
///
/// let mut secrets = Secrets::none();
/// secrets.insert("password", "tr0ub4dor&3", ["example.com"])?;
/// let field = FieldHints::new("password").sensitivity();
///
/// let typed = check_typing("$password", field, "https://example.com", &secrets)?;
/// assert_eq!(typed.expose(), "tr0ub4dor&3");
///
/// let elsewhere = check_typing("$password", field, "https://example.net", &secrets);
/// assert_eq!(elsewhere.unwrap_err().kind(), ErrorKind::Denied);
/// let guessed = check_typing("hunter2", field, "https://example.com", &secrets);
/// assert_eq!(guessed.unwrap_err().kind(), ErrorKind::SensitiveField);
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
pub fn check_typing(
    typed: &str,
    field: Option<Sensitivity>,
    frame_origin: &str,
    secrets: &Secrets,
) -> Result<Typed, Error> {
    let field = Destination { sensitivity: field, asks_for_secret: field.is_some(), origin: frame_origin };
    field.check_typing(typed, secrets)
}

/// All that decides what a field may take.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    /// What it holds that a model may not see.
    pub sensitivity: Option<Sensitivity>,
    /// Whether the page or the host made it sensitive. A field that only has a secret in it does not ask for one.
    pub asks_for_secret: bool,
    /// The origin of its own frame.
    pub origin: &'a str,
}

impl Destination<'_> {
    /// As [`check_typing`].
    pub fn check_typing(&self, typed: &str, secrets: &Secrets) -> Result<Typed, Error> {
        let problem = match self.sensitivity {
            Some(held) if !typed.is_empty() && !secrets.is_only_placeholders(typed) => {
                format!("This field takes {held}, which is never typed from your own text.")
            }
            _ if holds_card_number(typed) => {
                "The text holds a card number, which is never typed into any field.".into()
            }
            _ => return self.expand(typed, secrets),
        };
        let advice = match secrets.usable_at(self.origin).join(", ") {
            usable if usable.is_empty() => "No secret placeholder is set up for this site, so".into(),
            usable => format!("Give browser_fill a secret placeholder alone ({usable}), or"),
        };
        let message = format!("{problem} {advice} call browser_handoff for the person to type it.");
        Err(Error::new(ErrorKind::SensitiveField, message))
    }

    /// Replaces the placeholders in a text that is only chosen from a list, if their secrets may go here.
    pub fn expand(&self, text: &str, secrets: &Secrets) -> Result<Typed, Error> {
        let typed = secrets.expand(text, self.origin)?;
        secrets.check_field(text, self).map(|()| typed)
    }
}

/// Text that was approved for typing into one field, with its placeholders replaced. `Debug` hides it.
#[derive(Clone)]
pub struct Typed {
    text: String,
    has_secret: bool,
}

impl Typed {
    pub(crate) fn new(text: String, has_secret: bool) -> Self {
        Self { text, has_secret }
    }

    /// The text itself, for the browser's input and nothing else.
    pub fn expose(&self) -> &str {
        &self.text
    }

    /// Whether any of it is a secret.
    pub fn has_secret(&self) -> bool {
        self.has_secret
    }
}

impl fmt::Debug for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Typed").field("has_secret", &self.has_secret).finish_non_exhaustive()
    }
}
