//! An address with its credentials, and the requests that go to it.
//!
//! A server in a container often names a socket that only it can reach, so the named path is first tried at the
//! address that the host gave. Errors show only the scheme, the host and the port.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;
use tokio::net::TcpStream;
use ureq::http::header::{AUTHORIZATION, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, StatusCode};
use url::{Host, Position, Url};

use crate::cdp::{Socket, Transport};
use crate::config::Remote;

/// How long one request or one handshake may take. A hosted service starts a browser meanwhile.
pub(super) const CONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long a person may take to allow the connection to their everyday Chrome.
const CONSENT_LIMIT: Duration = Duration::from_secs(120);
const EVERYDAY_ADVICE: &str = "For your everyday Chrome (144 or later), switch debugging on at \
    chrome://inspect/#remote-debugging, and press Allow when it asks. It ignores --remote-debugging-port.";
/// The largest HTTP answer that is read, in bytes.
const MAX_ANSWER: u64 = 1 << 20;

/// It displays as its scheme, host and port alone, since a key may stand in any other part.
#[derive(Clone)]
pub(super) struct Endpoint {
    /// Without a user or a password.
    url: Url,
    headers: HeaderMap,
    /// What must not be repeated from an answer.
    credentials: Vec<String>,
}

impl Endpoint {
    pub(super) fn new(remote: &Remote, headers: &[(String, String)]) -> Result<Self, Error> {
        let invalid = |message: &str| Error::new(ErrorKind::InvalidInput, message);
        let (schemes, advice): (&[_], _) = if remote.is_grid {
            (
                &["http", "https"],
                "The grid's address must be an http or https URL, such as http://127.0.0.1:4444.",
            )
        } else {
            (
                &["http", "https", "ws", "wss"],
                "The CDP address must be an http, https, ws or wss URL, such as http://127.0.0.1:9222.",
            )
        };
        let url = Url::parse(&remote.url).ok().filter(|url| schemes.contains(&url.scheme()));
        let mut endpoint = Self::at(url.ok_or_else(|| invalid(advice))?);
        if endpoint.is_secure() && !cfg!(feature = "tls") {
            return Err(invalid("An https or wss address needs pagehand's tls feature."));
        }
        let mut given = HeaderMap::new();
        for (number, (name, value)) in (1..).zip(headers) {
            let (Ok(name), Ok(header)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
                return Err(invalid(&format!(
                    "The name or the value of header {number} is not valid in HTTP."
                )));
            };
            given.append(name, header);
            endpoint.credentials.extend(value.split_whitespace().map(str::to_owned));
        }
        endpoint.headers.extend(given);
        endpoint.headers.values_mut().for_each(|value| value.set_sensitive(true));
        Ok(endpoint)
    }

    fn at(mut url: Url) -> Self {
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
        let mut credentials: Vec<_> = url.query_pairs().map(|(_, value)| value.into_owned()).collect();
        credentials.extend([url.query(), url.password()].into_iter().flatten().map(str::to_owned));
        credentials.extend(url.path().split('/').filter(|part| part.len() >= 8).map(str::to_owned));
        let mut headers = HeaderMap::new();
        if !user.is_empty() || !password.is_empty() {
            let pair = BASE64_STANDARD.encode(format!("{user}:{password}"));
            headers
                .extend(HeaderValue::try_from(format!("Basic {pair}")).map(|value| (AUTHORIZATION, value)));
            credentials.extend([user, password, pair]);
        }
        url.set_username("").and(url.set_password(None)).ok();
        url.set_fragment(None);
        Self { url, headers, credentials }
    }

    pub(super) fn is_local(&self) -> bool {
        match self.url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
            None => false,
        }
    }

    fn is_secure(&self) -> bool {
        matches!(self.url.scheme(), "https" | "wss")
    }

    pub(super) fn join(&self, segments: &[&str]) -> Self {
        let mut joined = self.clone();
        if let Ok(mut path) = joined.url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        joined
    }

    /// The plain HTTP server at `host:port`, as this endpoint's machine names it.
    pub(super) fn neighbour(&self, address: &str) -> Option<Self> {
        let mut neighbour = Self::at(Url::parse(&format!("http://{address}")).ok()?);
        if neighbour.is_local() && !self.is_local() {
            neighbour.url.set_host(self.url.host_str()).ok()?;
        }
        Some(neighbour)
    }

    /// Blocks. No redirect is followed, since it would carry the headers elsewhere.
    pub(super) fn request(
        &self,
        method: Method,
        body: Option<&Value>,
        limit: Duration,
    ) -> Result<(StatusCode, Value), Error> {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_connect(Some(CONNECT_LIMIT))
            .timeout_global(Some(limit));
        #[cfg(feature = "tls")]
        let config = if self.is_secure() { config.tls_config(super::tls::for_requests()) } else { config };
        let agent = config.build().new_agent();
        let send = || {
            let mut request = Request::builder().method(method).uri(self.url.as_str()).body(())?;
            *request.headers_mut() = self.headers.clone();
            let mut response = match body {
                Some(body) => {
                    let json = HeaderValue::from_static("application/json; charset=utf-8");
                    request.headers_mut().insert(CONTENT_TYPE, json);
                    agent.run(request.map(|()| body.to_string()))?
                }
                None => agent.run(request)?,
            };
            let bytes = response.body_mut().with_config().limit(MAX_ANSWER).read_to_vec()?;
            Ok((response.status(), serde_json::from_slice(&bytes).unwrap_or_default()))
        };
        send().map_err(|error| match error {
            ureq::Error::Io(error) => self.unreachable(error),
            ureq::Error::Timeout(_) => self.unreachable(silence(limit)),
            ureq::Error::HostNotFound => self.unreachable("its name is unknown"),
            #[cfg(feature = "tls")]
            ureq::Error::Rustls(error) => self.unreachable(error),
            _ => self.unreachable("it gave no usable HTTP answer"),
        })
    }

    /// Opens the browser's WebSocket, after asking where it is if this is an HTTP address.
    pub(super) async fn connect(&self) -> Result<Arc<dyn Transport>, Error> {
        if self.url.scheme().starts_with("ws") {
            let is_everyday = self.is_local() && self.url.path().starts_with("/devtools/browser");
            return self.open_socket(if is_everyday { CONSENT_LIMIT } else { CONNECT_LIMIT }).await;
        }
        let is_whole = self.url.path().trim_end_matches('/').ends_with("/json/version");
        let version = if is_whole { self.clone() } else { self.join(&["json", "version"]) };
        let advise = |error: Error| if self.is_local() { error.then(EVERYDAY_ADVICE) } else { error };
        let (status, answer) = version.request(Method::GET, None, CONNECT_LIMIT).map_err(advise)?;
        match answer["webSocketDebuggerUrl"].as_str() {
            Some(named) => self.connect_to(named).await,
            None if status.is_success() => Err(self.unreachable("its /json/version names no WebSocket")),
            None if status == StatusCode::NOT_FOUND && self.url.path() == "/" => {
                self.connect_to_everyday_chrome().await.map_err(advise)
            }
            None => Err(self.unreachable(format!("it answered {status}"))),
        }
    }

    /// A Chrome whose debugging was switched on in its settings serves only its WebSocket. It holds the handshake until
    /// the person has answered a dialog.
    async fn connect_to_everyday_chrome(&self) -> Result<Arc<dyn Transport>, Error> {
        let mut socket = self.join(&["devtools", "browser"]);
        socket.url.set_scheme(if self.is_secure() { "wss" } else { "ws" }).ok();
        socket.open_socket(CONSENT_LIMIT).await.map_err(|error| error.context("/json/version answered 404. "))
    }

    /// Opens a WebSocket that this endpoint has named.
    pub(super) async fn connect_to(&self, named: &str) -> Result<Arc<dyn Transport>, Error> {
        let mut first_error = None;
        for route in self.routes_to(named) {
            match route.open_socket(CONNECT_LIMIT).await {
                Ok(transport) => return Ok(transport),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or_else(|| self.unreachable("what it names is no WebSocket")))
    }

    /// Behind a proxy or in a container, a server names an address that only it can reach. So its path
    /// is tried here first. The address as named gets none of our credentials, and is never this
    /// machine unless the server is too, nor plain unless the server is too.
    fn routes_to(&self, named: &str) -> Vec<Self> {
        let Some(named) = Url::parse(named).ok().filter(|url| matches!(url.scheme(), "ws" | "wss")) else {
            return Vec::new();
        };
        let (named, mut here) = (Self::at(named), self.clone());
        here.url.set_scheme(if self.is_secure() { "wss" } else { "ws" }).ok();
        here.url.set_path(named.url.path());
        here.url.set_query(named.url.query().or(self.url.query()));
        let is_elsewhere = named.url.origin() != here.url.origin();
        let is_safe = (self.is_local() || !named.is_local()) && (named.is_secure() || !self.is_secure());
        std::iter::once(here).chain((is_elsewhere && is_safe).then_some(named)).collect()
    }

    async fn open_socket(&self, limit: Duration) -> Result<Arc<dyn Transport>, Error> {
        let open = async {
            let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
            let stream = TcpStream::connect((host, self.url.port_or_known_default().unwrap_or(80))).await?;
            stream.set_nodelay(true)?;
            let (url, headers) = (self.url.as_str(), self.headers.clone());
            io::Result::<Arc<dyn Transport>>::Ok(match self.is_secure() {
                #[cfg(feature = "tls")]
                true => Arc::new(Socket::open(super::tls::secure(stream, host).await?, url, headers).await?),
                #[cfg(not(feature = "tls"))]
                true => return Err(io::Error::other("wss needs pagehand's tls feature")),
                false => Arc::new(Socket::open(stream, url, headers).await?),
            })
        };
        let opened = tokio::time::timeout(limit, open).await;
        opened.map_err(|_| self.unreachable(silence(limit)))?.map_err(|error| self.unreachable(error))
    }

    pub(super) fn unreachable(&self, reason: impl Display) -> Error {
        Error::new(ErrorKind::BrowserUnavailable, format!("Cannot get a browser from {self}: {reason}."))
            .then("Check that it runs there, and that the address and any headers are right.")
    }

    /// A server's own words, without any credential that it repeats.
    pub(super) fn redact(&self, words: &str) -> String {
        let mut credentials: Vec<_> = self.credentials.iter().filter(|text| text.len() > 2).collect();
        credentials.sort_by_key(|text| std::cmp::Reverse(text.len()));
        credentials.into_iter().fold(words.to_owned(), |words, text| words.replace(text, "***"))
    }
}

impl Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url[..Position::AfterPort])
    }
}

fn silence(limit: Duration) -> String {
    format!("it did not answer within {} s", limit.as_secs())
}

fn decoded(part: &str) -> String {
    let as_form = format!("={}", part.replace('+', "%2B").replace('&', "%26"));
    url::form_urlencoded::parse(as_form.as_bytes()).map(|(_, value)| value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each route, and whether it carries the credentials.
    fn routes(from: &str, named: &str) -> Vec<(String, bool)> {
        let routes = Endpoint::at(Url::parse(from).unwrap()).routes_to(named);
        routes.into_iter().map(|route| (route.url.into(), !route.headers.is_empty())).collect()
    }

    #[test]
    fn a_named_socket_is_tried_here_first_and_credentials_go_nowhere_else() {
        assert_eq!(
            routes("http://u:p@a.test:81/?key=1", "ws://b.test/x"),
            [("ws://a.test:81/x?key=1".to_owned(), true), ("ws://b.test/x".to_owned(), false)]
        );
    }

    #[test]
    fn a_distant_server_cannot_point_at_this_machine_or_drop_encryption() {
        assert_eq!(routes("http://a.test", "ws://127.0.0.1:9/x"), [("ws://a.test/x".to_owned(), false)]);
        assert_eq!(routes("https://a.test", "ws://b.test/x"), [("wss://a.test/x".to_owned(), false)]);
        let grid = Endpoint::at(Url::parse("http://a.test:4444").unwrap());
        assert_eq!(grid.neighbour("localhost:9").unwrap().to_string(), "http://a.test:9");
    }

    #[test]
    fn a_password_is_decoded_before_it_is_sent() {
        let endpoint = Endpoint::at(Url::parse("http://ana:a+b%40&@a.test").unwrap());
        assert_eq!(endpoint.headers[AUTHORIZATION], format!("Basic {}", BASE64_STANDARD.encode("ana:a+b@&")));
    }
}
