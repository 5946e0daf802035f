//! Starts a browser when one is needed, and again after it has crashed or been released.

use std::sync::Arc;
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};
use tokio::sync::{Mutex, watch};

use super::{Chromium, Logins};
use crate::cdp::Transport;
use crate::channel::PageChannel;
use crate::config::Config;
use crate::failures::WriteFailures;
use crate::page::Blocklist;

/// How long closing waits for a remote browser to be given back, and for the live views to end.
const RETURN_LIMIT: Duration = Duration::from_secs(10);

/// The host's own way to a browser, or to a page.
#[derive(Clone)]
pub(crate) enum Lent {
    Browser(Arc<dyn Transport>),
    Page(Arc<dyn PageChannel>),
}

pub(crate) struct Supervisor {
    pub(crate) config: Arc<Config>,
    pub(crate) blocklist: Blocklist,
    /// True once the host closes the browser. Each live view holds a receiver until it has said so to its person.
    pub(crate) farewell: watch::Sender<bool>,
    pub(crate) failures: Arc<WriteFailures>,
    /// Of the sessions that share their cookies.
    pub(crate) logins: Arc<Logins>,
    /// Each of those sessions holds a clone, from its first page until it is closed.
    pub(crate) sharers: Arc<()>,
    pub(super) lent: Option<Lent>,
    /// It has a receiver for each remote browser that is yet to be given back.
    pub(super) borrowed: watch::Sender<()>,
    running: Mutex<Option<Arc<Chromium>>>,
    /// Kept apart from `running`, which stays locked for as long as a start takes.
    is_closed: watch::Sender<bool>,
}

impl Supervisor {
    pub(crate) fn new(config: Config, lent: Option<Lent>, failures: Arc<WriteFailures>) -> Arc<Self> {
        Arc::new(Self {
            logins: Logins::new(&config.context, &failures),
            sharers: Arc::default(),
            config: Arc::new(config),
            blocklist: Blocklist::default(),
            farewell: watch::Sender::new(false),
            lent,
            failures,
            borrowed: watch::Sender::new(()),
            running: Mutex::default(),
            is_closed: watch::Sender::new(false),
        })
    }

    /// The running browser, started if there is none.
    pub(crate) async fn ensure_running(&self) -> Result<Arc<Chromium>, Error> {
        let starting = async {
            let mut running = self.running.lock().await;
            match &*running {
                Some(chromium) if chromium.is_alive() => return Ok(Arc::clone(chromium)),
                Some(dead) => dead.close().await,
                None => {}
            }
            *running = None;
            Ok(Arc::clone(running.insert(Chromium::start(self).await?)))
        };
        let mut is_closed = self.is_closed.subscribe();
        tokio::select! {
            biased;
            _ = is_closed.wait_for(|&is_closed| is_closed) => Err(closed()),
            chromium = starting => chromium,
        }
    }

    /// Ends the running browser if no session has a page in it, and another can be had later.
    pub(crate) async fn release_if_unused(&self) {
        let mut running = self.running.lock().await;
        if let Some(chromium) = &*running
            && Arc::strong_count(chromium) == 1
            && self.config.browser.is_replaceable()
        {
            chromium.keep_shared_logins().await;
            chromium.close().await;
            *running = None;
        }
    }

    /// Discards the logins of the sessions that share their cookies, unless they are a saved profile's or those of an
    /// attached browser's owner. Says whether it did.
    pub(crate) async fn discard_shared_logins(&self) -> bool {
        let is_discarded = match &*self.running.lock().await {
            Some(chromium) => chromium.discard_shared_context().await,
            None => None,
        };
        self.logins.reset(&self.config.context);
        is_discarded.unwrap_or(self.config.browser.isolated)
    }

    pub(crate) fn check_open(&self) -> Result<(), Error> {
        if *self.is_closed.borrow() { Err(closed()) } else { Ok(()) }
    }

    /// Ends the browser for good, even if this is cancelled.
    pub(crate) async fn close(self: Arc<Self>) {
        self.is_closed.send_replace(true);
        self.farewell.send_replace(true);
        let closing = tokio::spawn(async move {
            if let Some(chromium) = self.running.lock().await.take() {
                chromium.close().await;
            }
            let returned = async { tokio::join!(self.borrowed.closed(), self.farewell.closed()) };
            tokio::time::timeout(RETURN_LIMIT, returned).await.ok();
        });
        closing.await.ok();
    }
}

fn closed() -> Error {
    Error::new(ErrorKind::BrowserUnavailable, "The host has closed the browser.")
}
