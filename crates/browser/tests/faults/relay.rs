//! A server in front of a real browser. It stands in for a hosted service, which wants a key, and for a
//! Selenium Grid, which names a WebSocket in `se:cdp`.

use std::error::Error;
use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::{Notify, Semaphore};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

pub const KEY: &str = "k3y-0f-the-service";
/// Where the server believes that it is, as one in a container does.
const INNER: &str = "ws://127.0.0.1";

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;
type Rewrite = Box<dyn FnMut(String) -> Vec<String> + Send>;

pub struct Relay {
    /// It has its own, since dropping a browser blocks the test's.
    runtime: Option<Runtime>,
    pub shared: Arc<Shared>,
    pub address: String,
}

pub struct Shared {
    browser: String,
    /// The method and the path of each request.
    requests: Mutex<Vec<String>>,
    /// All that has been sent to the browser.
    pub sent: Mutex<String>,
    /// What each message from the browser is turned into.
    pub rewrite: Mutex<Rewrite>,
    /// What a new session is answered with, if not with `se:cdp`.
    pub grid_answer: Mutex<Option<(u16, Value)>>,
    /// A new session waits for one.
    pub slots: Semaphore,
    /// Ends each WebSocket without a word.
    pub cut: Notify,
}

/// A certificate for `localhost` that no system trusts, as PEM, and a server that shows it.
pub fn certificate() -> (String, TlsAcceptor) {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    #[allow(deprecated, reason = "ring is the provider that the library is built with")]
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap();
    (made.cert.pem(), TlsAcceptor::from(Arc::new(config)))
}

impl Relay {
    pub fn to(browser: &str, tls: Option<TlsAcceptor>) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = format!("localhost:{}", listener.local_addr().unwrap().port());
        let shared = Arc::new(Shared {
            browser: browser.to_owned(),
            requests: Mutex::default(),
            sent: Mutex::default(),
            rewrite: Mutex::new(Box::new(|message| vec![message])),
            grid_answer: Mutex::default(),
            slots: Semaphore::new(0),
            cut: Notify::new(),
        });
        let own = Arc::clone(&shared);
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                let (own, tls) = (Arc::clone(&own), tls.clone());
                tokio::spawn(async move {
                    stream.set_nodelay(true)?;
                    match tls {
                        Some(tls) => own.answer(tls.accept(stream).await?).await,
                        None => own.answer(stream).await,
                    }
                });
            }
        });
        Self { runtime: Some(runtime), shared, address }
    }

    pub fn count(&self, request: &str) -> usize {
        self.shared.requests.lock().unwrap().iter().filter(|seen| *seen == request).count()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

impl Shared {
    async fn answer(&self, stream: impl AsyncRead + AsyncWrite + Unpin) -> Outcome {
        let (mut stream, mut head) = (BufReader::new(stream), String::new());
        while stream.read_line(&mut head).await? > 2 {}
        let header = |name: &str| {
            let mut headers = head.lines().filter_map(|line| line.split_once(": "));
            headers.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        stream.read_exact(&mut vec![0; header("content-length").unwrap_or("0").parse()?]).await?;
        let request = head.split(" HTTP/").next().unwrap_or_default();
        let request = request.split('?').next().unwrap_or_default();
        self.requests.lock().unwrap().push(request.to_owned());
        let inner = format!("{INNER}:{}", self.browser.split([':', '/']).nth(4).unwrap_or("0"));
        let (status, body) = match (request, header("sec-websocket-key")) {
            _ if !head.contains(KEY) => (401, json!({"value": {"message": format!("No entry for {head}")}})),
            ("GET /cdp" | "GET /session/s1/se/cdp" | "GET /devtools/browser", Some(key)) => {
                let accept = derive_accept_key(key.as_bytes());
                let head = format!(
                    "HTTP/1.1 101 X\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
                );
                stream.write_all(head.as_bytes()).await?;
                return self.carry(WebSocketStream::from_raw_socket(stream, Role::Server, None).await).await;
            }
            ("GET /json/version", _) if header("x-everyday").is_none() => {
                (200, json!({"webSocketDebuggerUrl": format!("{inner}/cdp")}))
            }
            ("POST /session", _) => {
                self.slots.acquire().await?.forget();
                let capabilities =
                    json!({"browserName": "chrome", "se:cdp": format!("{inner}/session/s1/se/cdp")});
                let usual = (200, json!({"value": {"sessionId": "s1", "capabilities": capabilities}}));
                self.grid_answer.lock().unwrap().clone().unwrap_or(usual)
            }
            ("DELETE /session/s1", _) => {
                self.slots.add_permits(1);
                (200, json!({"value": null}))
            }
            _ => (404, Value::Null),
        };
        let body = body.to_string();
        let answer = format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(answer.as_bytes()).await?;
        Ok(stream.shutdown().await?)
    }

    /// The browser's messages go on as binary frames, as some services send them.
    async fn carry(&self, mut client: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>) -> Outcome {
        let stream = TcpStream::connect(self.browser.split('/').nth(2).unwrap_or_default()).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().max_frame_size(None);
        let (mut browser, _) =
            tokio_tungstenite::client_async_with_config(&self.browser, stream, Some(config)).await?;
        let mut cut = std::pin::pin!(self.cut.notified());
        loop {
            tokio::select! {
                biased;
                () = &mut cut => return Ok(()),
                message = client.next() => {
                    let message = message.ok_or("the client left")??;
                    self.sent.lock().unwrap().push_str(message.to_text().unwrap_or_default());
                    browser.send(message).await?;
                }
                message = browser.next() => {
                    let text = message.ok_or("the browser left")??.to_text()?.to_owned();
                    let messages = (self.rewrite.lock().unwrap())(text);
                    for message in messages {
                        client.send(Message::binary(message)).await?;
                    }
                }
            }
        }
    }
}
