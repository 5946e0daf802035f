//! Sends commands, and routes answers and events to their CDP sessions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide_cdp::cdp::browser_protocol::target::DetachFromTargetParams;
use chromiumoxide_cdp::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use chromiumoxide_types::{Command, MethodId};
use pagehand_dom_reader::internal::repair_surrogates;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::AbortHandle;

use super::Transport;
use super::frame::{Incoming, classify};
use crate::fault::{Fault, Result};
use crate::task::lock;

/// How long a transport may take to close.
const CLOSE_LIMIT: Duration = Duration::from_secs(2);

/// Chromium's words for a command to a session that has ended.
pub(crate) const NO_SUCH_SESSION: &str = "Session with given id not found";

/// Takes the events of one CDP session. It runs on the reading task, before any later answer is
/// delivered, so it must not wait.
pub(crate) trait Listener: Send + Sync {
    fn event(&self, cdp: &CdpSession, method: &str, params: &RawValue);
    fn disconnected(&self) {}
}

/// Decodes an event that we need. One that no longer fits its type is dropped, and harms nothing else.
pub(crate) fn decode<T: DeserializeOwned>(params: &RawValue) -> Option<T> {
    serde_json::from_str(params.get())
        .inspect_err(|error| tracing::debug!(category = ?error.classify(), "undecodable event"))
        .ok()
}

type Answer = Result<Box<RawValue>>;

/// One connection to a browser. Dropping it closes the transport.
pub(crate) struct Connection {
    shared: Arc<Shared>,
    transport: Arc<dyn Transport>,
    tasks: [AbortHandle; 2],
}

struct Shared {
    outbox: mpsc::UnboundedSender<String>,
    routes: Mutex<Routes>,
    has_ended: watch::Sender<bool>,
}

#[derive(Default)]
struct Routes {
    last_id: u32,
    closed: bool,
    waiting: HashMap<u32, Call>,
    listeners: HashMap<Arc<str>, Weak<dyn Listener>>,
}

/// A command that awaits its answer.
struct Call {
    session: Arc<str>,
    method: MethodId,
    caller: oneshot::Sender<Answer>,
}

/// One CDP session of a connection. The browser's own has an empty id.
#[derive(Clone)]
pub(crate) struct CdpSession {
    shared: Arc<Shared>,
    session: Arc<str>,
}

impl Connection {
    pub(crate) fn new(transport: Arc<dyn Transport>) -> Self {
        let (outbox, mut queue) = mpsc::unbounded_channel();
        let shared =
            Arc::new(Shared { outbox, routes: Mutex::default(), has_ended: watch::Sender::new(false) });
        let (sender, routing) = (Arc::clone(&transport), Arc::clone(&shared));
        let writing = tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                if sender.send(message).await.is_err() {
                    break;
                }
            }
            routing.close();
        });
        let (receiver, routing) = (Arc::clone(&transport), Arc::clone(&shared));
        let reading = tokio::spawn(async move {
            while let Ok(Some(message)) = receiver.receive().await {
                routing.dispatch(&message);
            }
            routing.close();
        });
        Self { shared, transport, tasks: [writing.abort_handle(), reading.abort_handle()] }
    }

    pub(crate) fn browser(&self) -> CdpSession {
        CdpSession { shared: Arc::clone(&self.shared), session: Arc::from("") }
    }

    pub(crate) fn is_open(&self) -> bool {
        !lock(&self.shared.routes).closed
    }

    #[cfg(feature = "remote")]
    pub(crate) async fn ended(&self) {
        self.shared.has_ended.subscribe().wait_for(|&has_ended| has_ended).await.ok();
    }

    /// Whether the browser answers. If it does, it has also had all that was sent before.
    pub(crate) async fn answers_within(&self, limit: Duration) -> bool {
        let answer = self.browser().call_as::<IgnoredAny, _>(GetVersionParams {});
        !matches!(tokio::time::timeout(limit, answer).await, Err(_) | Ok(Err(Fault::Disconnected)))
    }

    /// Fails every call, now and later.
    pub(crate) fn disconnect(&self) {
        self.shared.close();
    }

    pub(crate) async fn close(&self) {
        self.disconnect();
        tokio::time::timeout(CLOSE_LIMIT, self.transport.close()).await.ok();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.tasks.iter().for_each(AbortHandle::abort);
        self.shared.close();
    }
}

impl Shared {
    fn dispatch(self: &Arc<Self>, message: &str) {
        let message = repair_surrogates(message);
        let (id, answer) = match classify(&message) {
            Incoming::Answer { id, result } => (id, Ok(result.to_owned())),
            Incoming::Refusal { id, reason } => (id, Err(reason)),
            Incoming::Malformed { id } => (id, Err("its answer is malformed or too long".to_owned())),
            Incoming::Event { session, method, params } => {
                let cdp = CdpSession { shared: Arc::clone(self), session: Arc::from(session) };
                let listener = lock(&self.routes).listeners.get(&cdp.session).and_then(Weak::upgrade);
                if let Some(listener) = listener {
                    listener.event(&cdp, method, params);
                }
                return;
            }
            Incoming::Unknown => return,
        };
        if let Some(Call { method, caller, .. }) = lock(&self.routes).waiting.remove(&id) {
            caller.send(answer.map_err(|reason| refusal(&method, &reason))).ok();
        }
    }

    fn close(&self) {
        let routes =
            std::mem::replace(&mut *lock(&self.routes), Routes { closed: true, ..Routes::default() });
        routes.listeners.values().filter_map(Weak::upgrade).for_each(|listener| listener.disconnected());
        self.has_ended.send_replace(true);
    }
}

/// CDP tells these apart by their words alone, so this is the one place that reads them.
fn refusal(method: &str, message: &str) -> Fault {
    const LOST_CONTEXT: [&str; 6] = [
        "Cannot find context",
        "Execution context was destroyed",
        "target navigated or closed",
        "Could not find object",
        "No frame for given id",
        "Not attached to an active page",
    ];
    if LOST_CONTEXT.iter().any(|words| message.contains(words)) || message.contains("Promise was collected") {
        Fault::Navigated
    } else if message.contains(NO_SUCH_SESSION) {
        Fault::TabClosed
    } else if message.contains("Target crashed") {
        Fault::Crashed
    } else {
        Fault::Refused(format!("{method}: {message}"))
    }
}

impl CdpSession {
    /// Another session of the same connection.
    pub(crate) fn sibling(&self, session: &str) -> Self {
        Self { shared: Arc::clone(&self.shared), session: Arc::from(session) }
    }

    pub(crate) fn id(&self) -> &str {
        &self.session
    }

    pub(crate) fn listen(&self, listener: Weak<dyn Listener>) {
        lock(&self.shared.routes).listeners.insert(Arc::clone(&self.session), listener);
    }

    /// Stops listening to a session that has ended, and fails the calls that wait on it.
    pub(crate) fn detach(&self, fault: &Fault) {
        let mut routes = lock(&self.shared.routes);
        routes.listeners.remove(&self.session);
        for (_, call) in routes.waiting.extract_if(|_, call| call.session == self.session) {
            call.caller.send(Err(fault.clone())).ok();
        }
    }

    /// Lets a paused target that was attached through this session run, and detaches from it.
    pub(crate) fn resume_and_detach(&self, child: String) {
        let (resumed, parent) = (self.sibling(&child).call(RunIfWaitingForDebuggerParams {}), self.clone());
        tokio::spawn(async move {
            resumed.await.ok();
            parent.send(DetachFromTargetParams { session_id: Some(child.into()) });
        });
    }

    /// Sends a command now, and does not ask how it went.
    pub(crate) fn send(&self, command: impl Command) {
        self.enqueue(&command, None);
    }

    /// Sends a command now, so that several can be under way at once, and waits for its answer.
    pub(crate) fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response>> + use<C> {
        self.call_as(command)
    }

    /// The same, with only those fields of the answer that `T` has.
    pub(crate) fn call_as<T: DeserializeOwned, C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<T>> + use<T, C> {
        let ((caller, answer), method) = (oneshot::channel(), command.identifier());
        self.enqueue(&command, Some(caller));
        async move {
            let answer = answer.await.map_err(|_| Fault::Disconnected)??;
            serde_json::from_str(answer.get())
                .map_err(|error| Fault::Refused(format!("{method}: its answer is malformed: {error}")))
        }
    }

    fn enqueue(&self, command: &impl Command, caller: Option<oneshot::Sender<Answer>>) {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Outgoing<'a, C> {
            id: u32,
            method: &'a str,
            #[serde(skip_serializing_if = "str::is_empty")]
            session_id: &'a str,
            params: &'a C,
        }

        let mut routes = lock(&self.shared.routes);
        // Chromium takes ids of 31 bits.
        routes.last_id = routes.last_id % (i32::MAX as u32) + 1;
        let (id, method) = (routes.last_id, command.identifier());
        let Ok(message) = serde_json::to_string(&Outgoing {
            id,
            method: &method,
            session_id: &self.session,
            params: command,
        }) else {
            return;
        };
        if !routes.closed && self.shared.outbox.send(message).is_ok() {
            let session = Arc::clone(&self.session);
            routes.waiting.extend(caller.map(|caller| (id, Call { session, method, caller })));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;
    use tokio::io::AsyncWriteExt;

    use super::*;
    use crate::cdp::Pipe;

    #[tokio::test]
    async fn a_bad_message_fails_its_own_call_and_nothing_else() {
        let (ours, mut theirs) = tokio::io::duplex(4096);
        let (reader, writer) = tokio::io::split(ours);
        let connection = Connection::new(Arc::new(Pipe::new(reader, writer)));
        let [broken, halved, unanswered] =
            [(); 3].map(|()| connection.browser().call_as::<Value, _>(GetVersionParams {}));
        let answers = [
            "nonsense",
            r#"{"method":"New.thing","params":{}}"#,
            r#"{"id":1,"result":{"#,
            r#"{"id":2,"result":"a\ud800"}"#,
            "",
        ];
        theirs.write_all(answers.join("\0").as_bytes()).await.unwrap();
        assert!(
            matches!(broken.await, Err(Fault::Refused(reason)) if reason.starts_with("Browser.getVersion: "))
        );
        assert_eq!(halved.await.unwrap(), "a\u{fffd}");
        drop(theirs);
        assert!(matches!(unanswered.await, Err(Fault::Disconnected)));
    }
}
