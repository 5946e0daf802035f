//! What carries the messages.

use std::io;

use crate::BoxFuture;

/// Carries CDP messages to and from a browser's own endpoint, for a host that already owns a
/// Chromium. Give one to [`Builder::transport`](crate::Builder::transport). A host that has only one page's channel
/// implements [`PageChannel`](crate::channel::PageChannel).
///
/// Each message is one JSON text. One task sends and another receives, at the same time. Either future
/// is dropped unfinished only when the connection ends.
///
/// ```
/// use std::io;
///
/// use pagehand::{BoxFuture, Transport};
/// use tokio::sync::{Mutex, mpsc};
///
/// /// The host passes these channels on to its own Chromium.
/// struct Channels(mpsc::Sender<String>, Mutex<mpsc::Receiver<String>>);
///
/// impl Transport for Channels {
///     fn send(&self, message: String) -> BoxFuture<'_, io::Result<()>> {
///         Box::pin(async { self.0.send(message).await.map_err(|_| io::ErrorKind::BrokenPipe.into()) })
///     }
///
///     fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>> {
///         Box::pin(async { Ok(self.1.lock().await.recv().await) })
///     }
/// }
/// ```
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
