//! The view's files and its socket, for whoever has the token or a ticket.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::Address;
use crate::driver::MAX_PERSON_WAIT;
use crate::person::Seat;
use crate::task::{lock, unblock};

/// The longest head of a request, in bytes.
const MAX_HEAD: usize = 32 << 10;
/// The longest message on the socket, in bytes. An upload comes in smaller pieces.
const MAX_MESSAGE: usize = 1 << 20;
const DOWNLOAD_CHUNK: u64 = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
const FILES: [(&str, &str, &str); 10] = [
    ("", "text/html", include_str!("view.html")),
    ("view.css", "text/css", include_str!("view.css")),
    ("view.js", "text/javascript", include_str!("view.js")),
    ("dialog.js", "text/javascript", include_str!("dialog.js")),
    ("elements.js", "text/javascript", include_str!("elements.js")),
    ("files.js", "text/javascript", include_str!("files.js")),
    ("input.js", "text/javascript", include_str!("input.js")),
    ("link.js", "text/javascript", include_str!("link.js")),
    ("recorder.js", "text/javascript", include_str!("recorder.js")),
    ("screen.js", "text/javascript", include_str!("screen.js")),
];

enum Route {
    File {
        media_type: &'static str,
        body: &'static str,
    },
    Socket {
        accept: String,
    },
    /// The person's download at this place in their list.
    Download(usize),
    /// A ticket has been used up, and leads to the view.
    Ticket,
}

pub(super) async fn answer(mut stream: TcpStream, address: Arc<Address>, seat: Seat) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let route = tokio::time::timeout(PATIENCE, read_request(&mut stream, &address)).await??;
    let (status, media_type, body) = match route {
        Some(Route::Socket { accept }) => {
            let head = format!(
                "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
                 Sec-WebSocket-Accept: {accept}\r\n\r\n"
            );
            stream.write_all(head.as_bytes()).await?;
            let limits = WebSocketConfig::default()
                .max_message_size(Some(MAX_MESSAGE))
                .max_frame_size(Some(MAX_MESSAGE));
            let _watching = address.watch();
            super::relay::relay(
                WebSocketStream::from_raw_socket(stream, Role::Server, Some(limits)).await,
                seat,
            )
            .await;
            return Ok(());
        }
        Some(Route::Download(place)) => match open_download(&seat, place).await {
            Some((file, size)) => return send_download(stream, file, size, &address).await,
            None => ("404 Not Found", "text/plain", "The file is no longer there.\n"),
        },
        Some(Route::File { media_type, body }) => ("200 OK", media_type, body),
        Some(Route::Ticket) => (&*format!("303 See Other\r\nLocation: {}", address.url()), "text/plain", ""),
        None => ("403 Forbidden", "text/plain", "Forbidden\n"),
    };
    let response =
        response_head(status, &format!("{media_type}; charset=utf-8"), body.len() as u64, &address) + body;
    tokio::time::timeout(PATIENCE, stream.write_all(response.as_bytes())).await?
}

async fn open_download(seat: &Seat, place: usize) -> Option<(File, u64)> {
    let path = seat.handoff.view.transfers.download(place)?;
    unblock(move || File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))))
        .await
        .map(|(size, file)| (file, size))
        .ok()
}

/// A download is a page's own bytes, so it is sent as an attachment that no browser shows in our origin.
async fn send_download(mut stream: TcpStream, file: File, size: u64, address: &Address) -> io::Result<()> {
    let status = "200 OK\r\nContent-Disposition: attachment";
    let (mut chunk, file) =
        (response_head(status, "application/octet-stream", size, address).into_bytes(), Arc::new(file));
    while !chunk.is_empty() {
        tokio::time::timeout(MAX_PERSON_WAIT, stream.write_all(&chunk)).await??;
        let file = Arc::clone(&file);
        chunk.clear();
        chunk = unblock(move || Read::take(&*file, DOWNLOAD_CHUNK).read_to_end(&mut chunk).map(|_| chunk))
            .await?;
    }
    Ok(())
}

fn response_head(status: &str, media_type: &str, length: u64, address: &Address) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n\
         Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
         connect-src ws://{}; frame-ancestors 'none'; base-uri 'none'; form-action 'none'\r\n\
         Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n\
         Referrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n\
         Connection: close\r\n\r\n",
        address.host,
    )
}

async fn read_request(stream: &mut TcpStream, address: &Address) -> io::Result<Option<Route>> {
    let mut head = Vec::with_capacity(2048);
    while head.len() < MAX_HEAD && stream.read_buf(&mut head).await? > 0 {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&head) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete(_)) => return Ok(route(&request, address)),
            Err(_) => break,
        }
    }
    Ok(None)
}

fn route(request: &httparse::Request<'_, '_>, address: &Address) -> Option<Route> {
    let header = |name: &str| {
        request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| header.value)
    };
    let (token, file) = request.path?.strip_prefix('/')?.split_once('/')?;
    // Another name for this address is how a site would make itself our origin.
    let is_for_us = request.method == Some("GET") && header("host") == Some(address.host.as_bytes());
    let is_from_us = header("origin").map(|origin| origin == format!("http://{}", address.host).as_bytes());
    if !is_for_us || is_from_us == Some(false) {
        return None;
    }
    if token == "ticket" {
        let (_, issued) =
            lock(&address.tickets).extract_if(.., |(ticket, _)| is_same_secret(file, ticket)).next()?;
        return (issued.elapsed() < MAX_PERSON_WAIT).then_some(Route::Ticket);
    }
    if !is_same_secret(token, &address.token) {
        return None;
    }
    if file == "socket" {
        return is_from_us
            .and(header("sec-websocket-key"))
            .map(|key| Route::Socket { accept: derive_accept_key(key) });
    }
    if let Some(place) = file.strip_prefix("download/") {
        return place.parse().ok().map(Route::Download);
    }
    FILES
        .into_iter()
        .find(|&(name, ..)| name == file)
        .map(|(_, media_type, body)| Route::File { media_type, body })
}

/// Takes as long wherever the two differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let difference =
        given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| std::hint::black_box(sum | (a ^ b)));
    given.len() == secret.len() && difference == 0
}
