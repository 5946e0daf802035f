//! A page channel over a connection that carries one page's CDP messages. To close the connection is to detach.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use pagehand_dom_reader::internal::repair_surrogates;
use serde_json::Value;
use tokio::sync::mpsc;

use super::{CdpCommand, CdpEvents, PageChannel};
use crate::BoxFuture;
use crate::cdp::{Incoming, Transport, classify};
use crate::task::lock;

/// Opens the connection to a page.
pub(crate) trait Dialer: Send + Sync + 'static {
    fn dial(&self) -> BoxFuture<'_, io::Result<Arc<dyn Transport>>>;

    /// One that opens a new page with each connection, if there is such.
    fn for_new_views(&self) -> Option<Box<dyn Dialer>> {
        None
    }
}

pub(crate) struct SocketChannel {
    dialer: Box<dyn Dialer>,
    commands: Mutex<Option<mpsc::UnboundedSender<CdpCommand>>>,
}

impl SocketChannel {
    pub(crate) fn new(dialer: Box<dyn Dialer>) -> Self {
        Self { dialer, commands: Mutex::default() }
    }
}

impl PageChannel for SocketChannel {
    fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>> {
        Box::pin(async {
            let (transport, (commands, queue)) = (self.dialer.dial().await?, mpsc::unbounded_channel());
            *lock(&self.commands) = Some(commands);
            tokio::spawn(carry(transport, queue, events));
            Ok(())
        })
    }

    fn send(&self, command: CdpCommand) {
        if let Some(commands) = &*lock(&self.commands) {
            commands.send(command).ok();
        }
    }

    fn detach(&self) {
        lock(&self.commands).take();
    }

    fn open_view(&self) -> BoxFuture<'_, io::Result<Box<dyn PageChannel>>> {
        let dialer = self.dialer.for_new_views();
        let dialer =
            dialer.ok_or_else(|| io::Error::other("the socket leads to one page, and that is in use"));
        Box::pin(async { Ok(Box::new(Self::new(dialer?)) as _) })
    }
}

/// Runs until either side ends the connection.
async fn carry(
    transport: Arc<dyn Transport>,
    mut queue: mpsc::UnboundedReceiver<CdpCommand>,
    events: CdpEvents,
) {
    let waiting = Mutex::new(HashMap::new());
    let writing = async {
        let mut id = 0;
        while let Some(command) = queue.recv().await {
            // Chromium takes ids of 31 bits.
            id = id % (i32::MAX as u32) + 1;
            let session = command.session_id().map(|id| format!(r#","sessionId":{}"#, Value::from(id)));
            let (method, params, session) =
                (Value::from(command.method()), command.params(), session.unwrap_or_default());
            let message = format!(r#"{{"id":{id},"method":{method},"params":{params}{session}}}"#);
            lock(&waiting).insert(id, command);
            // If the connection has ended, the reading side learns why.
            transport.send(message).await.ok();
        }
    };
    let reading = async {
        let mut reason = "its connection has ended".to_owned();
        while let Ok(Some(message)) = transport.receive().await {
            let message = repair_surrogates(&message);
            let answer = |id, answer: Result<&str, &str>| {
                if let Some(command) = lock(&waiting).remove(&id) {
                    command.answer(answer);
                }
            };
            match classify(&message) {
                Incoming::Answer { id, result } => answer(id, Ok(result.get())),
                Incoming::Refusal { id, reason } => answer(id, Err(&reason)),
                Incoming::Malformed { id } => answer(id, Err("its answer is malformed")),
                Incoming::Event { session: "", method: "Inspector.detached", params } => {
                    let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
                    params["reason"].as_str().unwrap_or_default().clone_into(&mut reason);
                }
                Incoming::Event { session, method, params } => {
                    events.emit(method, params.get(), Some(session))
                }
                Incoming::Unknown => {}
            }
        }
        events.detached(&reason);
    };
    tokio::select! {
        () = writing => transport.close().await,
        () = reading => {}
    }
}
