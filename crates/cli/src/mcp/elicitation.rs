//! Asks the user for approval through MCP elicitation.
//!
//! Up to the protocol's version 2025-11-25, a server sends a request of its own. From 2026-07-28 it
//! answers the call with `input_required`, and the client repeats the call with the person's answer.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pagehand::internal::{Asked, Running};
use pagehand::{Error, ErrorKind, Question, Reply};
use rmcp::model::{
    CancelledNotificationParam, ClientResult, ElicitRequest, ElicitResult, ElicitationAction, InputRequest,
    InputRequiredResult, InputResponses, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer};
use serde_json::json;

use super::convert;

type Call = Running<Reply>;

/// The name of our one question among a result's `inputRequests`.
const INPUT_REQUEST_KEY: &str = "approval";

/// How often a new call checks whether the pending call has timed out.
const EXPIRY_INTERVAL: Duration = Duration::from_millis(250);

/// Whether the client's version of the protocol lets a server send requests.
pub(super) fn supports_server_requests(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_none_or(|version| version.has_initialize())
}

/// Sends an `elicitation/create` request, and cancels it if the tool call ends before the answer comes.
pub(super) async fn elicit(peer: &Peer<RoleServer>, asked: Asked) -> Result<(), ErrorData> {
    let Asked { question, mut answer } = asked;
    let (request, peer) = (ServerRequest::ElicitRequest(form(&question)?), peer.clone());
    // The task outlives a cancelled tool call, so that it can still send the cancellation.
    tokio::spawn(async move {
        let sent = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
        let cancellation = CancelledNotificationParam::new(Some(sent.id.clone()), None);
        tokio::select! {
            result = sent.await_response() => answer.send(matches!(
                result,
                Ok(ClientResult::ElicitResult(ElicitResult { action: ElicitationAction::Accept, .. }))
            )).ok(),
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
            [(INPUT_REQUEST_KEY.to_owned(), InputRequest::Elicitation(form(&asked.question)?))].into();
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
        let PendingCall { call, asked, .. } = self.lock().take_if(|pending| pending.request_state == request_state).ok_or_else(|| {
            Error::new(
                ErrorKind::Timeout,
                "The person had not answered when another call came, so this one stopped at its question. \
                 Look at the page, and call again if it is still wanted.",
            )
        })?;
        let response = responses.and_then(|mut responses| responses.remove(INPUT_REQUEST_KEY));
        asked.answer.send(response.is_some_and(|response| response["action"] == "accept")).ok();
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

/// The elicitation form for a question. It has no fields: accepting it approves.
fn form(question: &Question) -> Result<ElicitRequest, ErrorData> {
    let schema = json!({"type": "object", "properties": {}});
    convert(json!({"mode": "form", "message": question.to_string(), "requestedSchema": schema}))
        .map(ElicitRequest::new)
}
