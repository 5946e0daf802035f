//! Waits on loopback for the extension, which makes one connection for each tab.
//!
//! The port is open only while a tab is wanted. The `Origin` keeps pages out. Any local program could forge that, or
//! take the port and pose as pagehand, so each side also proves that it has the key, without sending it.
//! `extension/link.js` is the other side.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::{ID, Pairing, random_text};
use crate::BoxFuture;
use crate::cdp::{Socket, Transport};
use crate::channel::Dialer;

/// How long the extension may take to come. It looks for us every second.
const ARRIVAL_LIMIT: Duration = Duration::from_secs(20);
/// How long the extension may take to prove that it has the key.
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(15);
const MAX_HANDSHAKES: usize = 16;
/// How often the port is tried while another pagehand waits on it.
const BIND_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Link {
    pub(super) pairing: Pairing,
    /// Whether a new tab is wanted, which closes with the connection. Otherwise one that the person gave will do.
    pub(super) opens_tab: bool,
}

/// A tab's connection, or why the extension gives none.
type Offer = Result<Arc<dyn Transport>, String>;

impl Dialer for Link {
    fn dial(&self) -> BoxFuture<'_, io::Result<Arc<dyn Transport>>> {
        Box::pin(async {
            let mut obstacle = String::new();
            let offer = timeout(ARRIVAL_LIMIT, self.wait_for_extension(&mut obstacle)).await;
            offer.unwrap_or(Err(obstacle)).map_err(io::Error::other)
        })
    }

    fn for_new_views(&self) -> Option<Box<dyn Dialer>> {
        Some(Box::new(Self { pairing: self.pairing.clone(), opens_tab: true }))
    }
}

impl Link {
    /// `obstacle` is kept up to date with what it is waiting for.
    async fn wait_for_extension(&self, obstacle: &mut String) -> Offer {
        let port = self.pairing.port;
        let listener = loop {
            match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                Ok(listener) => break listener,
                Err(error) => *obstacle = format!("the extension's port {port} cannot be opened: {error}"),
            }
            tokio::time::sleep(BIND_INTERVAL).await;
        };
        "the extension did not connect. Ask the person whether Chrome is running, and whether pagehand's extension \
         has the code that `pagehand extension` prints"
            .clone_into(obstacle);
        let mut handshakes = JoinSet::new();
        loop {
            tokio::select! {
                Ok((stream, _)) = listener.accept(), if handshakes.len() < MAX_HANDSHAKES => {
                    handshakes.spawn(timeout(HANDSHAKE_LIMIT, shake_hands(stream, self.pairing.clone(), self.opens_tab)));
                }
                Some(ended) = handshakes.join_next() => if let Ok(Ok(Some(offer))) = ended {
                    return offer;
                },
                else => tokio::time::sleep(BIND_INTERVAL).await,
            }
        }
    }
}

/// `None` for a stranger, and for the request by which the extension looks for us.
async fn shake_hands(mut stream: TcpStream, pairing: Pairing, opens_tab: bool) -> Option<Offer> {
    let mut start = [0; 4096];
    stream.peek(&mut start).await.ok()?;
    if start.starts_with(b"HEAD") {
        _ = stream.read(&mut start).await.ok()?;
        stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").await.ok();
        return None;
    }
    stream.set_nodelay(true).ok()?;
    let socket = Socket::accept(stream, &format!("chrome-extension://{ID}")).await.ok()?;
    let receive = async || serde_json::from_str::<Value>(&socket.receive().await.ok()??).ok();

    let (hello, ours) = (receive().await?, random_text().ok()?);
    let nonces = [hello["nonce"].as_str()?, &ours];
    let proof = BASE64_STANDARD.encode(pairing.mac("pagehand", nonces)?.finalize().into_bytes());
    socket.send(json!({"nonce": ours, "proof": proof, "opensTab": opens_tab}).to_string()).await.ok()?;

    let answer = receive().await?;
    pairing
        .mac("extension", nonces)?
        .verify_slice(&BASE64_STANDARD.decode(answer["proof"].as_str()?).ok()?)
        .ok()?;
    Some(match answer["refusal"].as_str() {
        Some(refusal) => Err(refusal.to_owned()),
        None => Ok(Arc::new(socket)),
    })
}

impl Pairing {
    /// The proof of one side, for one connection.
    fn mac(&self, side: &str, [theirs, ours]: [&str; 2]) -> Option<Hmac<Sha256>> {
        let mac = Hmac::new_from_slice(self.key.as_bytes()).ok()?;
        Some(mac.chain_update(format!("{side} {} {theirs} {ours}", self.port)))
    }
}
