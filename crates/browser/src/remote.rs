//! Browsers that run elsewhere.
//!
//! Each connection has a thread of its own. A host that drops its browser, or whose runtime is
//! already gone, can then still close its tabs and give back its WebDriver session.

mod endpoint;
mod grid;
#[cfg(feature = "tls")]
mod tls;

use std::sync::{Arc, Mutex, mpsc};
use std::thread::ThreadId;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::browser::GetVersionParams;
use pagehand_sanitize::{Error, ErrorKind};
use tokio::sync::{oneshot, watch};

use self::endpoint::Endpoint;
use self::grid::Lease;
use crate::builder::{Builder, Config, Source};
use crate::cdp::Connection;
use crate::lock;

/// How often a quiet connection shows that it is in use, so that no proxy or grid ends it.
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// How long the browser may take to confirm that it has had our last commands.
const FLUSH_LIMIT: Duration = Duration::from_secs(2);
/// How long dropping a browser waits for its tabs to close and its session to be deleted.
const DROP_LIMIT: Duration = Duration::from_secs(5);

/// An address as the host gave it. It may hold credentials, so it has no `Debug`.
#[derive(Clone)]
pub(crate) struct Remote {
    url: String,
    pub(crate) is_grid: bool,
}

impl Builder {
    /// Attaches to a running browser, and launches none. Only tabs that pagehand opens are touched,
    /// and the browser is left running. After a dropped connection, the next `open` connects again.
    ///
    /// `url` is the browser's WebSocket (`ws`, `wss`), or an address that serves `/json/version`
    /// (`http`, `https`). A user and password in it are sent as basic authentication. `https` and
    /// `wss` need the `tls` feature, and trust the system's certificates.
    ///
    /// Sessions have the owner's logins, unless the browser is [isolated](Self::isolated), fenced or
    /// [saves downloads](Self::download_dir): those need a context of their own.
    pub fn cdp(mut self, url: impl Into<String>) -> Self {
        self.0.source = Source::Remote(Remote { url: url.into(), is_grid: false });
        self
    }

    /// Adds a header to each request to the [`cdp`](Self::cdp) or [`grid`](Self::grid) address. No
    /// other host or port is sent it, and no error shows it.
    pub fn cdp_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.0.headers.push((name.into(), value.into()));
        self
    }

    /// Takes the browser from a Selenium Grid, or from any WebDriver endpoint that offers CDP. It waits
    /// in the grid's queue, and deletes its session when the browser is closed, dropped or idle.
    pub fn grid(mut self, url: impl Into<String>) -> Self {
        self.0.source = Source::Remote(Remote { url: url.into(), is_grid: true });
        self
    }
}

impl Remote {
    /// Finds what is wrong with the options, without a connection.
    pub(crate) fn check(&self, config: &Config) -> Result<(), Error> {
        let endpoint = Endpoint::new(self, &config.headers)?;
        if endpoint.is_local() || (config.upload_root.is_none() && config.download_dir.is_none()) {
            return Ok(());
        }
        let message = format!(
            "The browser at {endpoint} is on another machine, which has none of this one's files, so it can \
             neither upload nor download. Leave out --upload-root and --download-dir."
        );
        Err(Error::new(ErrorKind::InvalidInput, message))
    }

    /// Connects. `busy` is held until all that was taken has been given back, even if this is cancelled.
    pub(crate) async fn attach(
        &self,
        config: &Config,
        busy: watch::Receiver<()>,
    ) -> Result<(Link, Arc<Connection>), Error> {
        let endpoint = Endpoint::new(self, &config.headers)?;
        let capabilities = self.is_grid.then(|| grid::capabilities(config, endpoint.is_local()));
        let ((ready, connected), (stop, stopped)) = (oneshot::channel(), oneshot::channel());
        let (running, finished) = mpsc::channel();
        let thread = std::thread::Builder::new().name("pagehand-remote".to_owned()).spawn(move || {
            match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => {
                    runtime.block_on(serve(endpoint, capabilities, ready, stopped));
                    runtime.shutdown_background();
                }
                Err(error) => drop(ready.send(Err(endpoint.unreachable(error)))),
            }
            drop((running, busy));
        });
        let no_thread =
            || Error::new(ErrorKind::BrowserUnavailable, "Cannot run a thread for the connection.");
        let thread = thread.map_err(|_| no_thread())?.thread().id();
        let connection = connected.await.map_err(|_| no_thread())??;
        Ok((Link { stop: Some(stop), finished: Mutex::new(finished), thread }, connection))
    }
}

/// Keeps a connection. Dropping it sends what is still queued, hangs up, and deletes a grid's session.
pub(crate) struct Link {
    stop: Option<oneshot::Sender<()>>,
    finished: Mutex<mpsc::Receiver<()>>,
    thread: ThreadId,
}

impl Drop for Link {
    fn drop(&mut self) {
        drop(self.stop.take());
        if std::thread::current().id() != self.thread {
            lock(&self.finished).recv_timeout(DROP_LIMIT).ok();
        }
    }
}

async fn serve(
    endpoint: Endpoint,
    capabilities: Option<serde_json::Value>,
    ready: oneshot::Sender<Result<Arc<Connection>, Error>>,
    mut stopped: oneshot::Receiver<()>,
) {
    let connect = async {
        let lease = capabilities.map(|capabilities| Lease::take(&endpoint, &capabilities)).transpose()?;
        let transport = match &lease {
            Some(lease) => lease.connect().await?,
            None => endpoint.connect().await?,
        };
        Ok((lease, Arc::new(Connection::new(transport))))
    };
    let (lease, connection) = match connect.await {
        Ok(connected) => connected,
        Err(error) => return drop(ready.send(Err(error))),
    };
    ready.send(Ok(Arc::clone(&connection))).ok();
    loop {
        tokio::select! {
            _ = &mut stopped => break,
            () = connection.ended() => break,
            () = tokio::time::sleep(KEEP_ALIVE) => {
                connection.browser().send(GetVersionParams {});
                lease.iter().for_each(Lease::renew);
            }
        }
    }
    connection.answers_within(FLUSH_LIMIT).await;
    connection.close().await;
}
