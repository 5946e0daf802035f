//! MCP's transport on standard input and output: one message a line, and an answer to each line that needs one.

use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Notify, mpsc, oneshot};

use super::line::{Line, Verdict};

/// A line to write, and who waits until it has been written.
type Outgoing = (String, oneshot::Sender<()>);

pub(super) struct Stdio {
    incoming: mpsc::Receiver<Box<ClientJsonRpcMessage>>,
    outgoing: mpsc::UnboundedSender<Outgoing>,
}

/// Each fires when the client has closed its end of a stream.
#[derive(Default)]
pub(super) struct Ended {
    pub(super) input: Notify,
    pub(super) output: Notify,
}

pub(super) fn open() -> (Stdio, Arc<Ended>) {
    let ((received, incoming), (outgoing, to_write)) = (mpsc::channel(1), mpsc::unbounded_channel());
    let ended = Arc::<Ended>::default();
    tokio::spawn(read(received, outgoing.clone(), Arc::clone(&ended)));
    tokio::spawn(write(to_write, Arc::clone(&ended)));
    (Stdio { incoming, outgoing }, ended)
}

async fn read(
    received: mpsc::Sender<Box<ClientJsonRpcMessage>>,
    outgoing: mpsc::UnboundedSender<Outgoing>,
    ended: Arc<Ended>,
) {
    let (mut input, mut line) = (BufReader::with_capacity(64 << 10, tokio::io::stdin()), Line::default());
    loop {
        let bytes = input.fill_buf().await.unwrap_or_default();
        let (has_ended, newline) = (bytes.is_empty(), bytes.iter().position(|&byte| byte == b'\n'));
        let length = newline.map_or(bytes.len(), |newline| newline + 1);
        line.push(&bytes[..length]);
        input.consume(length);
        if has_ended || newline.is_some() {
            match std::mem::take(&mut line).judge() {
                Verdict::Message(message) => drop(received.send(message).await),
                Verdict::Answer(answer) => drop(send(&outgoing, answer.to_string()).await),
                Verdict::Ignore => {}
            }
        }
        if has_ended {
            return ended.input.notify_one();
        }
    }
}

async fn write(mut lines: mpsc::UnboundedReceiver<Outgoing>, ended: Arc<Ended>) {
    let mut output = tokio::io::stdout();
    while let Some((line, written)) = lines.recv().await {
        if output.write_all(line.as_bytes()).await.is_err() || output.flush().await.is_err() {
            return ended.output.notify_one();
        }
        written.send(()).ok();
    }
}

/// Queues a line at once, so that it is written whole even if the future is dropped.
fn send(
    outgoing: &mpsc::UnboundedSender<Outgoing>,
    json: String,
) -> impl Future<Output = io::Result<()>> + use<> {
    let (written, confirmation) = oneshot::channel();
    outgoing.send((json + "\n", written)).ok();
    async { confirmation.await.map_err(|_| io::ErrorKind::BrokenPipe.into()) }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let sent = serde_json::to_string(&message).map(|json| send(&self.outgoing, json));
        async { sent?.await }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await.map(|message| *message)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
