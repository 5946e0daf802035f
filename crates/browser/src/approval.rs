//! Asking a person whether the agent may go on.

use std::fmt;

use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Error, ErrorKind};
use serde::Serialize;

use crate::BoxFuture;

/// Answers what a [`Policy`](crate::Policy) says must be asked. Without one, the answer is no.
///
/// A closure from a [`Question`] to a future of `bool` is an approver.
///
/// ```
/// use pagehand::{Browser, Question};
///
/// let builder = Browser::builder().approver(|question| async move {
///     matches!(question, Question::Open { url, .. } if url.starts_with("https://example.com/"))
/// });
/// ```
pub trait Approver: Send + Sync + 'static {
    /// Whether the person allows what the question describes. Answer `false` for an error, too. The wait does not count
    /// towards the action's timeout, and after ten minutes the answer is no. The future is dropped
    /// then, or when the call is cancelled.
    fn approve(&self, question: Question) -> BoxFuture<'_, bool>;

    /// The same, with the refusal that the model is to read. It is no part of the public API.
    #[doc(hidden)]
    fn decide(&self, question: Question) -> BoxFuture<'_, Result<(), Error>> {
        let words = "The person did not allow it. Do not try again unless they ask you to.";
        Box::pin(async move {
            self.approve(question).await.then_some(()).ok_or(Error::new(ErrorKind::Denied, words))
        })
    }
}

impl<F, A> Approver for F
where
    F: Fn(Question) -> A + Send + Sync + 'static,
    A: Future<Output = bool> + Send + 'static,
{
    fn approve(&self, question: Question) -> BoxFuture<'_, bool> {
        Box::pin(self(question))
    }
}

/// What the agent wants to do. `Display` words it for a person, and as JSON it has a `kind`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// Open an address.
    #[non_exhaustive]
    Open {
        /// The full URL, with only secrets and its password masked, since its query is how data would leave.
        url: String,
        /// Whether it is a private address to which a page on a public host leads, and not the agent's own choice.
        by_page: bool,
        /// The [id](crate::Session::id) of the session that asks.
        session: u64,
    },
    /// Act in the page.
    #[non_exhaustive]
    Act {
        /// The name of the action that was called, as [`Action::name`](crate::Action::name) gives it, such as
        /// `click` or `upload`.
        action: &'static str,
        /// The action in words for a person, such as `upload to` or `accept a dialog`. It may be reworded.
        phrase: &'static str,
        /// The element's role. Empty where the action has no element.
        role: String,
        /// The element's name. The page chose it.
        name: String,
        /// The words that a person sees on the element, if they are not its name. Otherwise it is empty.
        shown: String,
        /// The words of the row or the card that the element is in, or else of its heading. It may be empty.
        record: String,
        /// What is to be typed, pressed, chosen or uploaded, with placeholders for secrets.
        input: String,
        /// What else will happen, in words for a person, such as `2 times`. It may be empty, and may be reworded.
        detail: String,
        /// The page's address.
        url: String,
        /// The [id](crate::Session::id) of the session that asks.
        session: u64,
    },
    /// Go on, though the model's vendor has flagged what the model is about to do. It is asked under every policy, and
    /// only with the feature `vendors`.
    #[non_exhaustive]
    Safety {
        /// The vendor's reason, on one line. A page may have influenced it.
        concern: String,
        /// What would be done, in words for a person. It may be reworded.
        actions: String,
        /// The page's address. Empty if no page is open.
        url: String,
        /// The [id](crate::Session::id) of the session that asks.
        session: u64,
    },
}

impl Question {
    /// The [id](crate::Session::id) of the session that asks.
    pub fn session(&self) -> u64 {
        match self {
            Self::Open { session, .. } | Self::Act { session, .. } | Self::Safety { session, .. } => *session,
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open { url, by_page: false, .. } => write!(f, "Let the agent open {url} ?"),
            Self::Open { url, .. } => {
                write!(f, "Let a public page lead the agent to the private address {url} ?")
            }
            Self::Act { phrase, role, name, shown, record, input, detail, url, .. } => {
                let mut element = match (role.as_str(), shown.as_str()) {
                    ("", _) => String::new(),
                    (_, "") => format!(" {role} {}", quoted(name)),
                    _ => format!(" {role} {}, which the page names {},", quoted(shown), quoted(name)),
                };
                if !record.is_empty() {
                    element += &format!(" in {}", quoted(record));
                }
                let input = if input.is_empty() { String::new() } else { format!(" with {}", quoted(input)) };
                let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
                write!(f, "Let the agent {phrase}{element}{input}{detail} on {url} ?")
            }
            Self::Safety { concern, actions, url, .. } => {
                let place = if url.is_empty() { String::new() } else { format!(" on {url} ") };
                let concern = quoted(concern);
                write!(f, "The model's vendor warns: {concern} Let the agent go on ({actions}){place}?")
            }
        }
    }
}
