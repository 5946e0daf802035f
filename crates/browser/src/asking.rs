//! Work that stops to ask, and goes on in a later request. The JSON bridge and the MCP server are built on it.

use std::any::Any;

use pagehand_sanitize::{Error, ErrorKind};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tracing::Instrument;

use crate::Question;

tokio::task_local! {
    /// An approver belongs to a browser, but is called inside the task of the work that asks. This is the
    /// sender of that work's questions.
    static ASKER: Box<dyn Any + Send>;
}

/// Work in a task of its own, so that its limits hold while nobody awaits it. Dropping it cancels it.
#[derive(Debug)]
pub struct Running<T, Q = Asked> {
    task: JoinSet<T>,
    questions: mpsc::Receiver<Q>,
}

/// How far the work has come.
#[derive(Debug)]
pub enum Turn<T, Q = Asked> {
    /// It waits for an answer.
    Asks(Q),
    /// It has ended.
    Done(T),
}

/// A question on which work waits. To drop it is to say no.
#[derive(Debug)]
pub struct Asked {
    /// What is asked.
    pub question: Question,
    /// It closes if the work stops waiting.
    pub answer: oneshot::Sender<bool>,
}

/// The approver that hands each question to whoever drives the [`Running`] work that asks it.
pub async fn ask(question: Question) -> bool {
    let (answer, answered) = oneshot::channel();
    raise(Asked { question, answer }).await;
    answered.await.unwrap_or(false)
}

/// Hands a question of any type to whoever drives the [`Running`] work. If there is none that takes this type, the
/// question is dropped.
pub async fn raise<Q: Send + 'static>(question: Q) {
    if let Ok(Some(asker)) = ASKER.try_with(|asker| asker.downcast_ref::<mpsc::Sender<Q>>().cloned()) {
        asker.send(question).await.ok();
    }
}

impl<T: Send + 'static, Q: Send + 'static> Running<T, Q> {
    /// Begins at once.
    pub fn start(work: impl Future<Output = T> + Send + 'static) -> Self {
        let ((asker, questions), mut task) = (mpsc::channel::<Q>(1), JoinSet::new());
        task.spawn(ASKER.scope(Box::new(asker), work.in_current_span()));
        Self { task, questions }
    }

    /// Waits for its next question or its end. Cancel safe.
    pub async fn advance(&mut self) -> Result<Turn<T, Q>, Error> {
        let stopped = || Error::new(ErrorKind::Crashed, "The call was stopped before its end.");
        tokio::select! {
            biased;
            done = self.task.join_next() => done.and_then(Result::ok).map(Turn::Done).ok_or_else(stopped),
            Some(asked) = self.questions.recv() => Ok(Turn::Asks(asked)),
        }
    }
}
