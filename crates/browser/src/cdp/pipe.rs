//! The framing of `--remote-debugging-pipe`: each message ends with a zero byte.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;

use super::Transport;
use super::frame::{MAX_MESSAGE, read_message};
use crate::BoxFuture;

pub(crate) struct Pipe<R, W> {
    reader: Mutex<BufReader<R>>,
    writer: Mutex<W>,
}

impl<R: AsyncRead, W> Pipe<R, W> {
    pub(crate) fn new(reader: R, writer: W) -> Self {
        Self { reader: Mutex::new(BufReader::with_capacity(1 << 16, reader)), writer: Mutex::new(writer) }
    }
}

impl<R, W> Transport for Pipe<R, W>
where
    R: AsyncRead + Unpin + Send + 'static,
    W: AsyncWrite + Unpin + Send + 'static,
{
    fn send(&self, mut message: String) -> BoxFuture<'_, io::Result<()>> {
        message.push('\0');
        Box::pin(async move { self.writer.lock().await.write_all(message.as_bytes()).await })
    }

    fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>> {
        Box::pin(async { read_message(&mut *self.reader.lock().await, MAX_MESSAGE).await })
    }
}
