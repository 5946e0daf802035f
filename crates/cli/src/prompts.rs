//! What a tool call may stop to ask of a person, and what the model is told of their answer.
//!
//! A call runs as a [`Call`]. Whoever drives it puts each [`Prompt`] to the person, in the way that its client has.

use pagehand::internal::{Running, raise};
use pagehand::{Approver, BoxFuture, Error, ErrorKind, Question, Reply};
use tokio::sync::oneshot;

pub(crate) type Call = Running<Reply, Asked>;

pub(crate) enum Prompt {
    Approve(Question),
    /// To open the live view. The address is for the person alone.
    Visit {
        message: String,
        url: String,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    /// No person has answered. The sentence says why.
    Unanswered(String),
}

/// A prompt on which a call waits.
pub(crate) struct Asked {
    pub(crate) prompt: Prompt,
    /// It closes if the call stops waiting.
    pub(crate) answer: oneshot::Sender<Answer>,
}

/// Puts a prompt to whoever drives the current [`Call`].
pub(crate) async fn ask(prompt: Prompt) -> Answer {
    let (answer, answered) = oneshot::channel();
    raise(Asked { prompt, answer }).await;
    answered.await.unwrap_or_else(|_| Answer::Unanswered("The question was withdrawn.".to_owned()))
}

/// The approver that [asks](ask).
pub(crate) struct Prompter;

impl Approver for Prompter {
    fn approve(&self, question: Question) -> BoxFuture<'_, bool> {
        Box::pin(async { self.decide(question).await.is_ok() })
    }

    fn decide(&self, question: Question) -> BoxFuture<'_, Result<(), Error>> {
        const FLAGS: &str = "they can start pagehand with --allow HOST, or with --policy trusted.";
        Box::pin(async {
            let message = match ask(Prompt::Approve(question)).await {
                Answer::Yes => return Ok(()),
                Answer::No => format!(
                    "The person said no. Do not try again unless they ask you to. To be asked less, {FLAGS}"
                ),
                Answer::Unanswered(why) => format!(
                    "This needs a person's approval, and no person has answered. {why} Tell the person that {FLAGS}"
                ),
            };
            Err(Error::new(ErrorKind::Denied, message))
        })
    }
}
