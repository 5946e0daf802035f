//! One command's connection to its session.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use pagehand::internal::Turn;
use pagehand::person::{Invitation, ask_in_live_view};
use pagehand::{Error, ErrorKind, Question, Reply, Session, Toolset};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::time::timeout;

use super::Shared;
use crate::live_view::{self, ARRIVAL_WAIT};
use crate::prompts::{Answer, Asked, Call, Prompt};
use crate::shell::call::check_flags;
use crate::shell::client::PATIENCE;
use crate::shell::protocol::{self, Greeting, Request, Response, ToolCall};

/// More than any system lets a command line hold.
const MAX_LINE_BYTES: u64 = 16 << 20;

/// What a connection turned out to be for.
pub(super) enum Served {
    /// It only looked, as `sessions list` does.
    Nothing,
    Call,
    Last(Ending),
}

/// A command that is answered only once the session has ended, so that the next one starts another.
pub(super) struct Ending {
    peer: Peer,
    /// None for a request to close.
    response: Option<Response>,
}

impl Ending {
    pub(super) fn is_close(&self) -> bool {
        self.response.is_none()
    }

    pub(super) async fn fail(mut self, error: &Error) {
        self.response =
            Some(Response::Failed { code: error.kind().code().to_owned(), text: error.message().to_owned() });
        self.finish().await;
    }

    pub(super) async fn finish(mut self) {
        if let Some(response) = &self.response {
            self.peer.send(response).await;
        }
    }
}

struct Peer(BufReader<UnixStream>);

impl Peer {
    async fn send(&mut self, message: &impl Serialize) -> Option<()> {
        timeout(PATIENCE, self.0.write_all(&protocol::line(message))).await.ok()?.ok()
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = Vec::new();
        (&mut self.0).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await.ok()?;
        serde_json::from_slice(&line).ok()
    }

    /// Runs `work`, unless the command ends first. A command says nothing unasked.
    async fn attending<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            result = work => Some(result),
            _ = self.0.fill_buf() => None,
        }
    }
}

pub(super) async fn serve(stream: UnixStream, shared: Arc<Shared>) -> Served {
    let mut peer = Peer(BufReader::new(stream));
    let status = shared.started.as_ref().ok().map(|(_, session)| session.seat().status());
    let url = status.and_then(|status| status.url().map(str::to_owned));
    peer.send(&Greeting { version: shared.version.clone(), pid: std::process::id(), url }).await;
    let call = match timeout(PATIENCE, peer.receive()).await {
        Ok(Some(Request::Call(call))) => call,
        Ok(Some(Request::Close)) => return Served::Last(Ending { peer, response: None }),
        Ok(None) | Err(_) => return Served::Nothing,
    };
    let reply = match (&shared.started, check_flags(&call.flags, &shared.flags, &shared.folder.name)) {
        (Ok((_, session)), Ok(())) => {
            run(&mut peer, session, shared.toolset.get_or_init(|| session.toolset()).clone(), call).await
        }
        (Err(error), _) => Some(error.clone().into()),
        (_, Err(error)) => Some(error.into()),
    };
    let Some(response) = reply.map(|reply| response_to(&reply, &shared)) else { return Served::Call };
    let has_succeeded = matches!(response, Response::Done { .. });
    let has_succeeded = shared.has_succeeded.fetch_or(has_succeeded, Ordering::Relaxed) || has_succeeded;
    // A stray call must not leave a session behind that refuses the flags of the call that was meant to be first.
    let is_stray = !has_succeeded && shared.flags.is_empty();
    if is_stray || shared.started.is_err() {
        return Served::Last(Ending { peer, response: Some(response) });
    }
    peer.send(&response).await;
    Served::Call
}

/// `None` if the command has ended, which cancels its call.
async fn run(peer: &mut Peer, session: &Session, toolset: Toolset, call: ToolCall) -> Option<Reply> {
    let ToolCall { tool, arguments, has_terminal, .. } = call;
    let mut call = Call::start(async move { toolset.call(&tool, arguments.into()).await });
    loop {
        let Asked { prompt, mut answer } = match peer.attending(call.advance()).await? {
            Ok(Turn::Asks(asked)) => asked,
            Ok(Turn::Done(reply)) => return Some(reply),
            Err(error) => return Some(error.into()),
        };
        tokio::select! {
            given = put(peer, session, prompt, has_terminal) => drop(answer.send(given?)),
            () = answer.closed() => {}
        }
    }
}

/// Without a terminal, nothing is put to the command: its input and output are the agent's.
async fn put(peer: &mut Peer, session: &Session, prompt: Prompt, has_terminal: bool) -> Option<Answer> {
    match (prompt, has_terminal) {
        (Prompt::Approve(question), true) => {
            peer.send(&Response::Confirm(question.to_string())).await?;
            Some(if peer.receive().await? { Answer::Yes } else { Answer::No })
        }
        (Prompt::Approve(question), false) => peer.attending(approve_in_live_view(session, &question)).await,
        (Prompt::Visit { message, url }, true) => {
            peer.send(&Response::Tell(format!("{message}\nLive view: {url}"))).await.map(|()| Answer::Yes)
        }
        (Prompt::Visit { .. }, false) => Some(Answer::Unanswered("There is no terminal.".to_owned())),
    }
}

async fn approve_in_live_view(session: &Session, question: &Question) -> Answer {
    let invite = async |invitation: Invitation| {
        let is_coming = invitation.is_watched() || live_view::open(invitation.url()).await;
        if is_coming && timeout(ARRIVAL_WAIT, invitation.watched()).await.is_ok() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Denied, "There is no terminal, and no browser came to show the question."))
    };
    match ask_in_live_view(&session.seat(), question, invite).await {
        Ok(true) => Answer::Yes,
        Ok(false) => Answer::No,
        Err(error) => Answer::Unanswered(error.message().to_owned()),
    }
}

fn response_to(reply: &Reply, shared: &Shared) -> Response {
    let text = reply.text().to_owned();
    if let Some(kind) = reply.error() {
        return Response::Failed { code: kind.code().to_owned(), text };
    }
    let (mut pictures, folder) =
        (shared.pictures.lock().unwrap_or_else(PoisonError::into_inner), shared.folder.path());
    match reply.images().iter().map(|image| pictures.save(&folder, image)).collect() {
        Ok(images) => Response::Done { text, images },
        // The call itself has succeeded, and must not be made again.
        Err(error) => Response::Done {
            text: format!("{text}\nIts pictures are lost. {}", error.message()),
            images: Vec::new(),
        },
    }
}
