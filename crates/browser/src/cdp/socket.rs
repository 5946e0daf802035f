//! CDP over a WebSocket.

use std::io;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Mutex;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::HeaderMap;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Transport;
use super::frame::{MAX_MESSAGE, text_of};
use crate::BoxFuture;

pub(crate) struct Socket<S> {
    sink: Mutex<SplitSink<WebSocketStream<S>, Message>>,
    source: Mutex<SplitStream<WebSocketStream<S>>>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket<S> {
    /// Shakes hands over an open stream. An error repeats neither the address nor a header.
    pub(crate) async fn open(stream: S, url: &str, headers: HeaderMap) -> io::Result<Self> {
        let mut request = url.into_client_request().map_err(without_details)?;
        request.headers_mut().extend(headers);
        let opened = tokio_tungstenite::client_async_with_config(request, stream, Some(limits())).await;
        Ok(Self::of(opened.map_err(without_details)?.0))
    }

    /// Takes the handshake of a client, if that has this `Origin`.
    #[cfg(feature = "extension")]
    pub(crate) async fn accept(stream: S, origin: &str) -> io::Result<Self> {
        use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
        use tokio_tungstenite::tungstenite::http::StatusCode;

        let check = |request: &Request, response| {
            if request.headers().get("Origin").is_some_and(|given| given == origin) {
                return Ok(response);
            }
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::FORBIDDEN;
            Err(refusal)
        };
        let accepted = tokio_tungstenite::accept_hdr_async_with_config(stream, check, Some(limits())).await;
        accepted.map(Self::of).map_err(without_details)
    }

    fn of(stream: WebSocketStream<S>) -> Self {
        let (sink, source) = stream.split();
        Self { sink: Mutex::new(sink), source: Mutex::new(source) }
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Transport for Socket<S> {
    fn send(&self, message: String) -> BoxFuture<'_, io::Result<()>> {
        Box::pin(
            async move { self.sink.lock().await.send(Message::text(message)).await.map_err(without_details) },
        )
    }

    fn receive(&self) -> BoxFuture<'_, io::Result<Option<String>>> {
        Box::pin(async {
            let mut source = self.source.lock().await;
            loop {
                match source.next().await.transpose().map_err(without_details)? {
                    Some(Message::Text(text)) => return Ok(Some(text.as_str().to_owned())),
                    Some(Message::Binary(bytes)) => return Ok(Some(text_of(bytes.into()))),
                    Some(Message::Close(_)) | None => return Ok(None),
                    Some(_) => {}
                }
            }
        })
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async { drop(self.sink.lock().await.close().await) })
    }
}

fn limits() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE)).max_frame_size(Some(MAX_MESSAGE))
}

fn without_details(error: Error) -> io::Error {
    match error {
        Error::Io(error) => error,
        Error::Http(response) => io::Error::other(format!("it answered {}", response.status())),
        _ => io::Error::other("it does not speak the WebSocket protocol"),
    }
}
