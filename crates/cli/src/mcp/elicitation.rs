//! Puts prompts to the user through MCP elicitation: an approval as a form, and the live view as a URL.
//!
//! Up to the protocol's version 2025-11-25, a server sends a request of its own. From 2026-07-28 it
//! answers the call with `input_required`, and the client repeats the call with the person's answer.
//!
//! Some clients decline every form unseen. So a refusal says that the person said no only for `false`, or for a
//! `decline` that took longer than `MIN_READING_TIME`.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pagehand::{Error, ErrorKind};
use rmcp::model::{
    CancelledNotificationParam, ElicitRequest, InputRequest, InputRequiredResult, InputResponses,
    ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer};
use serde_json::{Value, json};

use super::convert;
use crate::prompts::{Answer, Asked, Call, Prompt};

/// The form's one field. Some clients accept a form with no fields without showing it.
const FIELD: &str = "allow";

/// No person reads a question and declines it in less time than this.
const MIN_READING_TIME: Duration = Duration::from_millis(500);

/// The name of our one question among a result's `inputRequests`.
const INPUT_REQUEST_KEY: &str = "approval";

/// How often a new call checks whether the pending call has timed out.
const EXPIRY_INTERVAL: Duration = Duration::from_millis(250);

/// Whether the client's version of the protocol lets a server send requests.
pub(super) fn supports_server_requests(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_none_or(|version| version.has_initialize())
}

/// The modes of elicitation that a client has declared.
#[derive(Clone, Copy)]
pub(super) struct Modes {
    pub(super) form: bool,
    url: bool,
}

impl Modes {
    pub(super) fn of(context: &RequestContext<RoleServer>) -> Self {
        let declared = context.client_capabilities().and_then(|client| client.elicitation);
        let url = declared.as_ref().is_some_and(|modes| modes.url.is_some());
        // Before there were modes, an empty object stood for forms.
        Self { form: declared.is_some_and(|modes| modes.form.is_some() || !url), url }
    }

    pub(super) fn can_show(self, prompt: &Prompt) -> bool {
        match prompt {
            Prompt::Approve(_) => self.form,
            Prompt::Visit { .. } => self.url,
        }
    }
}

/// Sends an `elicitation/create` request, and cancels it if the tool call ends before the answer comes.
pub(super) async fn elicit(peer: &Peer<RoleServer>, asked: Asked) -> Result<(), ErrorData> {
    let Asked { prompt, mut answer } = asked;
    let (request, peer) = (ServerRequest::ElicitRequest(request(&prompt, true)?), peer.clone());
    // The task outlives a cancelled tool call, so that it can still send the cancellation.
    tokio::spawn(async move {
        let sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
        let cancellation = CancelledNotificationParam::new(Some(sent.id.clone()), None);
        let since = Instant::now();
        tokio::select! {
            result = sent.await_response() => {
                let response = result.map(|result| json!(result)).unwrap_or_default();
                answer.send(interpret(&prompt, &response, since.elapsed())).ok()
            }
            () = answer.closed() => peer.notify_cancelled(cancellation).await.ok(),
        }
    });
    Ok(())
}

/// Holds the call that was answered with `input_required`, until the client repeats it. A pending call keeps the
/// session busy, so there is at most one.
pub(super) struct PendingSlot {
    call: Mutex<Option<PendingCall>>,
    next_id: AtomicU64,
    timeout: Duration,
}

struct PendingCall {
    request_state: String,
    since: Instant,
    call: Call,
    asked: Asked,
}

impl PendingSlot {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { call: Mutex::default(), next_id: AtomicU64::new(1), timeout }
    }

    /// Stores a call, and returns the result that asks its question.
    pub(super) fn suspend(&self, call: Call, asked: Asked) -> Result<InputRequiredResult, ErrorData> {
        let requests =
            [(INPUT_REQUEST_KEY.to_owned(), InputRequest::Elicitation(request(&asked.prompt, false)?))]
                .into();
        let request_state =
            format!("{}-{}", std::process::id(), self.next_id.fetch_add(1, Ordering::Relaxed));
        *self.lock() =
            Some(PendingCall { request_state: request_state.clone(), since: Instant::now(), call, asked });
        Ok(InputRequiredResult::new(Some(requests), Some(request_state)))
    }

    /// Gives the pending call the user's answer. It continues from its question, so no step of a batch runs twice.
    pub(super) fn resume(
        &self,
        request_state: &str,
        responses: Option<InputResponses>,
    ) -> Result<Call, Error> {
        let PendingCall { call, asked, since, .. } = self.lock().take_if(|pending| pending.request_state == request_state).ok_or_else(|| {
            Error::new(
                ErrorKind::Timeout,
                "The person had not answered when another call came, so this one stopped at its question. \
                 Look at the page, and call again if it is still wanted.",
            )
        })?;
        let response = responses.and_then(|mut responses| responses.remove(INPUT_REQUEST_KEY));
        asked.answer.send(interpret(&asked.prompt, &response.unwrap_or_default(), since.elapsed())).ok();
        Ok(call)
    }

    /// While this future is polled, it cancels a call that has been pending for longer than the timeout. A client
    /// does not say when it abandons a call, which would otherwise block the session.
    pub(super) async fn expire(&self) -> Infallible {
        loop {
            self.lock().take_if(|pending| pending.since.elapsed() >= self.timeout);
            tokio::time::sleep(EXPIRY_INTERVAL).await;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<PendingCall>> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Only the versions of the protocol that have server requests give a URL elicitation an id.
fn request(prompt: &Prompt, has_id: bool) -> Result<ElicitRequest, ErrorData> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let params = match prompt {
        Prompt::Approve(question) => {
            let field =
                json!({"type": "boolean", "title": "Allow", "description": "Let the agent do this once."});
            let schema = json!({"type": "object", "properties": {FIELD: field}, "required": [FIELD]});
            json!({"mode": "form", "message": question.to_string(), "requestedSchema": schema})
        }
        Prompt::Visit { message, url } => {
            let id = has_id.then(|| format!("live-view-{}", NEXT_ID.fetch_add(1, Ordering::Relaxed)));
            json!({"mode": "url", "message": message, "url": url, "elicitationId": id.unwrap_or_default()})
        }
    };
    convert(params).map(ElicitRequest::new)
}

/// Whose answer a client's response is, given how long it `took`.
fn interpret(prompt: &Prompt, response: &Value, took: Duration) -> Answer {
    let why = match (response["action"].as_str(), prompt, response["content"][FIELD].as_bool()) {
        (Some("accept"), Prompt::Visit { .. }, _) | (Some("accept"), _, Some(true)) => return Answer::Yes,
        (Some("accept"), _, Some(false)) => return Answer::No,
        (Some("accept"), _, None) => "The client accepted the form without filling it in.",
        (Some("decline" | "cancel"), ..) if took < MIN_READING_TIME => {
            "The client declined by itself, too soon for anyone to have read the question."
        }
        (Some("decline"), ..) => return Answer::No,
        (Some("cancel"), ..) => "The question was dismissed.",
        _ => "The client failed to ask.",
    };
    Answer::Unanswered(why.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_the_person_s_only_if_they_had_time_to_read() {
        let visit = Prompt::Visit { message: String::new(), url: String::new() };
        let answer =
            |action, millis| interpret(&visit, &json!({"action": action}), Duration::from_millis(millis));
        assert_eq!([answer("accept", 5), answer("decline", 3000)], [Answer::Yes, Answer::No]);
        for unanswered in [answer("decline", 5), answer("cancel", 3000), answer("other", 3000)] {
            assert!(matches!(unanswered, Answer::Unanswered(_)));
        }
    }
}
