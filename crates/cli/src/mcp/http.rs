//! MCP's streamable HTTP transport, for requests that bear the token.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE};
use hyper::http::request::Parts;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use pagehand::{Error, ErrorKind};
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::Server;
use super::clients::Clients;
use super::elicitation::supports_server_requests;
use crate::options::Options;
use crate::terminal::Terminal;

const PATH: &str = "/mcp";
const MIN_TOKEN_CHARS: usize = 16;
/// A larger request gets the status 413.
const MAX_REQUEST_BYTES: usize = 4 << 20;
const MAX_NAME_BYTES: usize = 200;
/// Further connections wait until one has ended. One that sends no request is closed after 30 seconds.
const MAX_CONNECTIONS: usize = 512;
/// The pause after a connection could not be accepted, as when the process has no file to spare.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

type Service = StreamableHttpService<Server, LocalSessionManager>;

/// Runs until it is dropped.
pub(super) async fn serve(address: &str, clients: &Arc<Clients>, options: &Options) -> Result<(), Error> {
    let token: Arc<str> = token()?.into();
    let cannot =
        |error| invalid(format!("--http: Cannot listen: {error}. Give an address such as 127.0.0.1:8931."));
    let listener = TcpListener::bind(address).await.map_err(cannot)?;
    let address = listener.local_addr().map_err(cannot)?;

    let mut config = StreamableHttpServerConfig::default()
        .enforce_origin_validation()
        .with_max_request_body_bytes(MAX_REQUEST_BYTES);
    // The token and the check of the origin keep pages out, and a proxy may name this server as it likes.
    config.allowed_hosts.clear();
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(options.settings.seconds("idle"));
    let clients = Arc::clone(clients);
    let service = Service::new(move || Ok(Server::new(&clients)), Arc::new(sessions), config);

    let (terminal, url) = (Terminal::new(options), format!("http://{address}{PATH}"));
    terminal.log(format!("Serving MCP at {url}"), json!({"mcp": {"url": url}}));
    if !address.ip().is_loopback() {
        terminal.warn("the token and the pages cross the network unencrypted. Put a TLS proxy in front.");
    }
    let mut connections = JoinSet::new();
    loop {
        while connections.try_join_next().is_some() {}
        if connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let (service, token) = (service.clone(), Arc::clone(&token));
        let respond =
            hyper::service::service_fn(move |request| respond(service.clone(), Arc::clone(&token), request));
        let connection = hyper::server::conn::http1::Builder::new()
            .timer(TokioTimer::new())
            .serve_connection(TokioIo::new(stream), respond);
        connections.spawn(connection);
    }
}

/// The name that a client has given itself in its address, as `?client=NAME`.
///
/// From version 2026-07-28 the protocol has no sessions, and nothing else tells one client from another.
pub(super) fn client_name(context: &RequestContext<RoleServer>) -> Result<Option<String>, Error> {
    let Some(request) = context.extensions.get::<Parts>() else { return Ok(None) };
    let name =
        request.uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("client="));
    match name {
        Some(name) if (1..=MAX_NAME_BYTES).contains(&name.len()) => Ok(Some(name.to_owned())),
        None if supports_server_requests(context) => Ok(None),
        _ => Err(invalid(format!(
            "This client cannot be told from others. Ask the person to add ?client=NAME to the server's address, with \
             a name of its own of up to {MAX_NAME_BYTES} characters."
        ))),
    }
}

async fn respond(
    service: Service,
    token: Arc<str>,
    request: Request<Incoming>,
) -> Result<Response<BoxBody<Bytes, Infallible>>, Infallible> {
    let refusal = |status, words: &'static str| {
        let mut response = Response::new(Full::from(words).boxed());
        *response.status_mut() = status;
        response
    };
    let credentials =
        request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let bears_token = credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("Bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
    });
    if !bears_token {
        let mut response =
            refusal(StatusCode::UNAUTHORIZED, "Send the server's PAGEHAND_TOKEN as a bearer token.\n");
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        return Ok(response);
    }
    if request.uri().path().trim_end_matches('/') != PATH {
        return Ok(refusal(StatusCode::NOT_FOUND, "MCP is served at /mcp.\n"));
    }
    Ok(service.handle(request).await)
}

fn token() -> Result<String, Error> {
    let token = std::env::var("PAGEHAND_TOKEN").unwrap_or_default().trim().to_owned();
    if token.len() < MIN_TOKEN_CHARS || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(invalid(format!(
            "--http needs PAGEHAND_TOKEN: at least {MIN_TOKEN_CHARS} random ASCII characters, as from `openssl rand -hex 16`."
        )));
    }
    Ok(token)
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}
