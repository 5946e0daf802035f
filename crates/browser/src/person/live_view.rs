//! A web page on loopback in which a person watches a hidden browser, and takes it over.

mod approval;
mod gestures;
mod http;
mod recorder;
mod relay;
mod transfers;
mod watched_field;

use std::fmt;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pagehand_procedures::Store;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Holder;
use tokio::net::TcpListener;
use tokio::sync::{OnceCell, watch};
use tokio::task::JoinSet;

pub use self::approval::ask_in_live_view;
use self::recorder::Recorder;
pub use self::recorder::record_in_live_view;
use self::transfers::Transfers;
use super::{Handoff, Seat};
use crate::BoxFuture;
use crate::driver::MAX_PERSON_WAIT;
use crate::page::Blocklist;
use crate::task::lock;

/// Further connections wait until one has ended.
const MAX_CONNECTIONS: usize = 64;
/// How long the open views have to learn that the session has ended.
const MAX_FAREWELL: Duration = Duration::from_secs(2);

/// A request for a person, with the address at which they find the page.
#[derive(Clone)]
pub struct Invitation {
    url: String,
    address: Arc<Address>,
    reason: Option<String>,
    holder: Holder,
    is_headed: bool,
}

/// What all open views of one session share.
pub(super) struct LiveView {
    /// It is set when the server starts.
    address: OnceCell<Arc<Address>>,
    /// Bars the agent's tabs from that address.
    blocklist: Blocklist,
    recorder: Recorder,
    transfers: Transfers,
}

/// Where a session's live view is.
pub(crate) struct Address {
    host: String,
    token: String,
    /// Those that have not been used, each with when it was issued.
    tickets: Mutex<Vec<(String, Instant)>>,
    /// How many sockets are open.
    watchers: watch::Sender<usize>,
}

/// Counts one open socket.
struct Watching<'a>(&'a Address);

impl LiveView {
    pub(super) fn new(blocklist: Blocklist, store: Arc<dyn Store>) -> Self {
        Self {
            address: OnceCell::new(),
            blocklist,
            recorder: Recorder::new(store),
            transfers: Transfers::default(),
        }
    }
}

impl Handoff {
    /// Where a download that begins now goes, if it is for the person alone.
    pub(crate) fn private_download_dir(&self) -> Option<PathBuf> {
        self.view.transfers.download_folder().filter(|_| self.is_private())
    }

    /// Lists a download of the person's in the view.
    pub(crate) fn offer_download(&self, download: Result<PathBuf, String>) {
        self.view.transfers.offer(download);
    }

    pub(super) fn deny_private_downloads(&self) {
        self.view.transfers.deny_downloads(self);
    }

    /// Resolves once the session has been dropped, or the host closes the browser.
    async fn ends(&self) {
        let mut farewell = self.farewell.subscribe();
        tokio::select! {
            () = self.until(|state| state.is_closed) => {}
            _ = farewell.wait_for(|&is_closing| is_closing) => {}
        }
    }
}

impl Invitation {
    async fn to(seat: &Seat) -> Result<Self, Error> {
        let (address, status) = (address(seat).await?, seat.status());
        Ok(Self {
            url: address.url(),
            reason: status.reason().map(str::to_owned),
            holder: status.holder(),
            address: Arc::clone(address),
            is_headed: seat.handoff.config.browser.headed,
        })
    }

    /// The live view. Whoever has it can operate the browser, so never show it to the model.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A new address that leads to the live view once, within 10 minutes. It is for a way to the person that may keep
    /// what it carries, such as a chat or an MCP client.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the system has no random numbers.
    pub fn ticket_url(&self) -> Result<String, Error> {
        let ticket = random_token()?;
        let mut tickets = lock(&self.address.tickets);
        tickets.retain(|(_, issued)| issued.elapsed() < MAX_PERSON_WAIT);
        tickets.push((ticket.clone(), Instant::now()));
        Ok(format!("{}ticket/{ticket}", self.address.root()))
    }

    /// Why they are wanted, in the words of the model or the host.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Whether they are to pick, or to take over.
    pub fn holder(&self) -> Holder {
        self.holder
    }

    /// Whether the live view is on somebody's screen already.
    pub fn is_watched(&self) -> bool {
        *self.address.watchers.borrow() > 0
    }

    /// Waits, with no limit, until the live view is on somebody's screen. Cancel safe.
    pub async fn watched(&self) {
        self.address.watchers.subscribe().wait_for(|&count| count > 0).await.ok();
    }

    /// Whether the browser was launched with a window, which has come to the front.
    pub fn is_headed(&self) -> bool {
        self.is_headed
    }
}

/// The host's callback for when a person is wanted, if it has set one.
#[derive(Clone, Default)]
pub(crate) struct Inviter(Option<Arc<Invite>>);

type Invite = dyn Fn(Invitation) -> BoxFuture<'static, Result<(), Error>> + Send + Sync;

impl Inviter {
    pub(crate) fn new<F>(invite: impl Fn(Invitation) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<(), Error>> + Send + 'static,
    {
        Self(Some(Arc::new(move |invitation| Box::pin(invite(invitation)))))
    }

    pub(super) fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// Starts the live view, and gives the host its address.
    pub(super) async fn invite(&self, handoff: &Arc<Handoff>) -> Result<(), Error> {
        let Some(invite) = &self.0 else { return Ok(()) };
        let inviting = invite(Invitation::to(&Seat::new(handoff)).await?);
        tokio::time::timeout(MAX_PERSON_WAIT, inviting).await.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Denied,
                "The person did not come within 10 minutes. Ask them in words.",
            ))
        })
    }
}

pub(crate) async fn live_view_url(seat: &Seat) -> Result<String, Error> {
    address(seat).await.map(|address| address.url())
}

fn failed(error: &dyn fmt::Display) -> Error {
    Error::new(ErrorKind::BrowserUnavailable, format!("The live view cannot be started: {error}."))
}

fn random_token() -> Result<String, Error> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| failed(&error))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}

async fn address(seat: &Seat) -> Result<&Arc<Address>, Error> {
    let start = async || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(|error| failed(&error))?;
        let host = listener.local_addr().map_err(|error| failed(&error))?.to_string();
        let address = Address {
            host,
            token: random_token()?,
            tickets: Mutex::default(),
            watchers: watch::Sender::new(0),
        };
        seat.handoff.view.blocklist.add(&address.root());
        let address = Arc::new(address);
        start_serving(listener, Arc::clone(&address), seat.clone());
        Ok(address)
    };
    seat.handoff.view.address.get_or_try_init(start).await
}

/// Not inlined: serving can lead back to `address`, and the compiler cannot prove such a cycle `Send`.
fn start_serving(listener: TcpListener, address: Arc<Address>, seat: Seat) {
    // Closing the browser waits for this receiver, so that a program does not exit before its views are told.
    let farewell = seat.handoff.farewell.subscribe();
    tokio::spawn(async move {
        serve(listener, address, seat).await;
        drop(farewell);
    });
}

async fn serve(listener: TcpListener, address: Arc<Address>, seat: Seat) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = seat.handoff.ends() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => match accepted {
                Ok((stream, _)) => _ = connections.spawn(http::answer(stream, Arc::clone(&address), seat.clone())),
                // Such as having no file descriptor left, which a tight loop would not cure.
                Err(_) => tokio::time::sleep(Duration::from_millis(200)).await,
            },
        }
    }
    drop(listener);
    tokio::time::timeout(MAX_FAREWELL, connections.join_all()).await.ok();
    seat.handoff.view.blocklist.remove(&address.root());
    seat.handoff.view.transfers.delete().await;
}

impl Address {
    fn root(&self) -> String {
        format!("http://{}/", self.host)
    }

    fn url(&self) -> String {
        format!("{}{}/", self.root(), self.token)
    }

    fn watch(&self) -> Watching<'_> {
        self.watchers.send_modify(|count| *count += 1);
        Watching(self)
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        self.0.watchers.send_modify(|count| *count -= 1);
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Address").finish_non_exhaustive()
    }
}

impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Invitation")
            .field("reason", &self.reason)
            .field("holder", &self.holder)
            .finish_non_exhaustive()
    }
}
