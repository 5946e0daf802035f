//! A fence in front of a proxy. The browser takes the relay for its proxy, and the relay passes on only what is
//! for a host inside the fence, WebSockets and workers' requests included.
//!
//! It knows no password. The proxy's challenge goes through to the browser, so another program on this machine
//! gains nothing by connecting.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind, Hosts};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::config::Proxy;

/// Chromium's own limit on a request's headers.
const MAX_HEAD: u64 = 256 << 10;
/// How long the browser may take to say where it wants to go, and the proxy to take the connection.
const OPENING_LIMIT: Duration = Duration::from_secs(30);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// SOCKS 5 (RFC 1928): an offer of no authentication, its acceptance, and "not allowed by ruleset".
const SOCKS_GREETING: [u8; 3] = [5, 1, 0];
const SOCKS_ACCEPTED: [u8; 2] = [5, 0];
const SOCKS_FORBIDDEN: [u8; 10] = [5, 2, 0, 1, 0, 0, 0, 0, 0, 0];

/// Dropping it ends its connections.
pub(super) struct Relay {
    address: SocketAddr,
    _serving: JoinSet<()>,
}

struct Gate {
    proxy: String,
    is_socks: bool,
    fence: Hosts,
}

/// The head of a request to an HTTP proxy.
#[derive(Debug, PartialEq)]
struct Head {
    /// Where it wants to go, as a URL.
    destination: String,
    /// What to send on.
    text: Vec<u8>,
    /// `None` for a tunnel.
    body_length: Option<u64>,
}

impl Relay {
    pub(super) async fn start(proxy: &Proxy, fence: Hosts) -> Result<Self, Error> {
        let failed = |error: io::Error| {
            let message =
                format!("Cannot open a port on loopback for the fence in front of the proxy: {error}.");
            Error::new(ErrorKind::BrowserUnavailable, message).caused_by(error)
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let gate =
            Arc::new(Gate { proxy: proxy.authority.clone(), is_socks: proxy.scheme == "socks5", fence });
        let mut serving = JoinSet::new();
        serving.spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                match listener.accept().await {
                    Ok((browser, _)) => _ = connections.spawn(Arc::clone(&gate).serve(browser)),
                    Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
                }
                while connections.try_join_next().is_some() {}
            }
        });
        Ok(Self { address, _serving: serving })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Gate {
    async fn serve(self: Arc<Self>, browser: TcpStream) -> io::Result<()> {
        browser.set_nodelay(true)?;
        let browser = BufReader::new(browser);
        if self.is_socks { self.serve_socks(browser).await } else { self.serve_http(browser).await }
    }

    async fn serve_http(&self, mut browser: BufReader<TcpStream>) -> io::Result<()> {
        let head = Head::parse(&timeout(OPENING_LIMIT, read_head(&mut browser)).await??);
        let Some(head) = head.filter(|head| self.fence.matches(&head.destination)) else {
            return browser.write_all(&refusal("403 Forbidden", "The host is outside the fence.")).await;
        };
        let Ok(mut proxy) = self.connect().await else {
            return browser.write_all(&refusal("502 Bad Gateway", "The proxy cannot be reached.")).await;
        };
        proxy.write_all(&head.text).await?;
        let Some(length) = head.body_length else {
            return copy_bidirectional(&mut browser, &mut proxy).await.map(drop);
        };
        let ((mut from_browser, mut to_browser), (mut from_proxy, mut to_proxy)) =
            (tokio::io::split(browser), proxy.split());
        let request = async {
            // A proxy may answer, and stop reading, before the body's end.
            if copy(&mut (&mut from_browser).take(length), &mut to_proxy).await.is_err() {
                std::future::pending::<()>().await;
            }
            // Anything more would be a request that has not been judged. The browser sends it again, anew.
            from_browser.read_u8().await.map(drop)
        };
        tokio::select! {
            ended = request => ended,
            copied = copy(&mut from_proxy, &mut to_browser) => copied.map(drop),
        }
    }

    async fn serve_socks(&self, mut browser: BufReader<TcpStream>) -> io::Result<()> {
        let (request, destination) = timeout(OPENING_LIMIT, read_socks_request(&mut browser)).await??;
        if !self.fence.matches(&destination) {
            return browser.write_all(&SOCKS_FORBIDDEN).await;
        }
        let (mut proxy, mut answer) = (self.connect().await?, [0; 2]);
        proxy.write_all(&SOCKS_GREETING).await?;
        timeout(OPENING_LIMIT, proxy.read_exact(&mut answer)).await??;
        if answer != SOCKS_ACCEPTED {
            return browser.write_all(&SOCKS_FORBIDDEN).await;
        }
        proxy.write_all(&request).await?;
        copy_bidirectional(&mut browser, &mut proxy).await.map(drop)
    }

    async fn connect(&self) -> io::Result<TcpStream> {
        let proxy = timeout(OPENING_LIMIT, TcpStream::connect(&self.proxy)).await??;
        proxy.set_nodelay(true).map(|()| proxy)
    }
}

impl Head {
    /// A plain request is made to close its connection, so that each is judged.
    fn parse(head: &[u8]) -> Option<Self> {
        let mut headers = vec![httparse::EMPTY_HEADER; head.iter().filter(|&&byte| byte == b'\n').count()];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).ok().filter(httparse::Status::is_complete)?;
        let (method, target) = (request.method?, request.path?);
        if method == "CONNECT" {
            return Some(Self { destination: url_of(target)?, text: head.to_vec(), body_length: None });
        }
        let (mut text, mut length) =
            (format!("{method} {target} HTTP/1.{}\r\n", request.version?).into_bytes(), 0);
        for header in &*request.headers {
            match header.name.to_ascii_lowercase().as_str() {
                "connection" | "proxy-connection" => continue,
                "content-length" => length = str::from_utf8(header.value).ok()?.parse().ok()?,
                // Chromium sends no body of unknown length over HTTP/1.1.
                "transfer-encoding" => return None,
                _ => {}
            }
            text.extend([header.name.as_bytes(), b": ", header.value, b"\r\n"].concat());
        }
        text.extend(b"Connection: close\r\nProxy-Connection: close\r\n\r\n");
        Some(Self { destination: target.to_owned(), text, body_length: Some(length) })
    }
}

/// `host:port` as a URL, unless it holds anything that would make the URL name another host.
fn url_of(authority: &str) -> Option<String> {
    let is_plain = authority.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:[]".contains(&byte));
    is_plain.then(|| format!("http://{authority}/"))
}

async fn read_head(browser: &mut BufReader<TcpStream>) -> io::Result<Vec<u8>> {
    let (mut head, mut reader) = (Vec::new(), browser.take(MAX_HEAD));
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

/// Answers the greeting, and gives the request with its destination as a URL.
async fn read_socks_request(browser: &mut BufReader<TcpStream>) -> io::Result<(Vec<u8>, String)> {
    let mut greeting = [0; 3];
    browser.read_exact(&mut greeting).await?;
    browser.write_all(&SOCKS_ACCEPTED).await?;
    let mut request = vec![0; 5];
    browser.read_exact(&mut request).await?;
    // Chromium asks only to connect, and gives every host as a name, an IP address too.
    let (SOCKS_GREETING, &[5, 1, 0, 3, length]) = (greeting, request.as_slice()) else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let mut name = vec![0; length.into()];
    browser.read_exact(&mut name).await?;
    let (host, port) = (String::from_utf8_lossy(&name), browser.read_u16().await?);
    let authority =
        if host.parse::<Ipv6Addr>().is_ok() { format!("[{host}]:{port}") } else { format!("{host}:{port}") };
    request.extend(name.iter().chain(&port.to_be_bytes()));
    Ok((request, url_of(&authority).unwrap_or_default()))
}

fn refusal(status: &str, text: &str) -> Vec<u8> {
    let length = text.len();
    format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{text}")
        .into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_request_is_made_the_last_of_its_connection() {
        let head =
            b"POST http://a.test/x HTTP/1.1\r\nProxy-Connection: keep-alive\r\nContent-Length: 7\r\n\r\n";
        let text = b"POST http://a.test/x HTTP/1.1\r\nContent-Length: 7\r\nConnection: close\r\nProxy-Connection: close\r\n\r\n";
        let wanted =
            Head { destination: "http://a.test/x".into(), text: text.to_vec(), body_length: Some(7) };
        assert_eq!(Head::parse(head), Some(wanted));
    }

    #[test]
    fn a_tunnel_names_a_host_and_a_port_and_nothing_else() {
        let destination = |target: &str| {
            Some(Head::parse(format!("CONNECT {target} HTTP/1.1\r\n\r\n").as_bytes())?.destination)
        };
        assert_eq!(destination("a.test:443").as_deref(), Some("http://a.test:443/"));
        assert_eq!(destination("a.test/@b.test:443"), None);
        assert_eq!(Head::parse(b"\r\n\r\n"), None);
    }
}
