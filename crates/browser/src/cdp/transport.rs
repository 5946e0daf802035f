use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;

use crate::BoxFuture;

/// The longest message that is taken from a browser, in bytes.
pub(crate) const LONGEST_MESSAGE: usize = 128 << 20;

/// Carries CDP messages to and from a browser's own endpoint, for a host that already owns a
/// Chromium. Give one to [`Builder::transport`](crate::Builder::transport).
///
/// Each message is one JSON text. One task sends and another receives, at the same time.
pub trait Transport: Send + Sync + 'static {
    /// Sends a message. An error ends the connection.
    fn send(&self, message: String) -> BoxFuture<'_, io::Result<()>>;

    /// Waits for the next message. `None` or an error ends the connection.
    fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>>;

    /// Gives back whatever the connection holds, once pagehand has done with the browser.
    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }
}

/// The framing of `--remote-debugging-pipe`: each message ends with a zero byte.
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
        Box::pin(async {
            let mut reader = self.reader.lock().await;
            let mut message = Vec::new();
            (&mut *reader).take(LONGEST_MESSAGE as u64).read_until(0, &mut message).await?;
            if message.pop_if(|last| *last == 0).is_some() {
                return Ok(Some(
                    String::from_utf8(message)
                        .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()),
                ));
            }
            if message.len() < LONGEST_MESSAGE {
                return Ok(None);
            }
            // Its start still names its call, which then fails alone.
            let start = String::from_utf8_lossy(&message[..64]).into_owned();
            while message.last().is_some_and(|&last| last != 0) {
                message.clear();
                (&mut *reader).take(1 << 20).read_until(0, &mut message).await?;
            }
            Ok(Some(start))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn messages_end_at_a_zero_byte() {
        let pipe = Pipe::new(&b"{}\0\xff\0half"[..], tokio::io::sink());
        assert_eq!(pipe.receive().await.unwrap().as_deref(), Some("{}"));
        assert_eq!(pipe.receive().await.unwrap().as_deref(), Some("\u{fffd}"));
        assert_eq!(pipe.receive().await.unwrap(), None);
    }
}
