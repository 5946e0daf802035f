//! Browsers that run elsewhere.
//!
//! Each connection has a thread of its own. A host that drops its browser, or whose runtime is
//! already gone, can then still close its tabs and give back its WebDriver session.

mod endpoint;
mod grid;
#[cfg(feature = "tls")]
mod tls;

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::ThreadId;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::browser::GetVersionParams;
use pagehand_sanitize::{Error, ErrorKind};
use tokio::sync::{oneshot, watch};

use self::endpoint::Endpoint;
use self::grid::Lease;
use crate::BoxFuture;
use crate::cdp::{Connection, Transport};
use crate::channel::{Dialer, PageChannel, SocketChannel};
use crate::config::{Config, Remote};
use crate::task::{drop_unblocked, lock, unblock};

/// How often a quiet connection shows that it is in use, so that no proxy or grid ends it.
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// How long the browser may take to confirm that it has had our last commands.
const FLUSH_LIMIT: Duration = Duration::from_secs(2);
/// How long dropping a browser waits for its tabs to close and its session to be deleted.
const DROP_LIMIT: Duration = Duration::from_secs(5);

/// Finds what is wrong with the options, without a connection.
pub(crate) fn check(remote: &Remote, config: &Config) -> Result<(), Error> {
    let endpoint = Endpoint::new(remote, &config.browser.headers)?;
    if !endpoint.is_local() && config.context.proxy.is_some() && config.context.policy.fence().is_some() {
        let message = format!(
            "The browser at {endpoint} is on another machine, and a proxy holds together with a fence only on \
             this one. Leave out one of the two."
        );
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    if endpoint.is_local() || (config.context.upload_root.is_none() && config.context.download_dir.is_none())
    {
        return Ok(());
    }
    let message = format!(
        "The browser at {endpoint} is on another machine, which has none of this one's files, so it can \
             neither upload nor download. Leave out the upload root and the download folder."
    );
    Err(Error::new(ErrorKind::InvalidInput, message))
}

/// The channel of the one page whose socket `remote` is.
pub(crate) fn page_channel(remote: &Remote, config: &Config) -> Result<Arc<dyn PageChannel>, Error> {
    Ok(Arc::new(SocketChannel::new(Box::new(Endpoint::new(remote, &config.browser.headers)?))))
}

impl Dialer for Endpoint {
    fn dial(&self) -> BoxFuture<'_, io::Result<Arc<dyn Transport>>> {
        Box::pin(async { self.connect().await.map_err(|error| io::Error::other(error.message())) })
    }
}

/// Connects. `busy` is held until all that was taken has been given back, even if this is cancelled.
pub(crate) async fn attach(
    remote: &Remote,
    config: &Config,
    busy: watch::Receiver<()>,
) -> Result<(Link, Arc<Connection>), Error> {
    let endpoint = Endpoint::new(remote, &config.browser.headers)?;
    let capabilities = remote.is_grid.then(|| grid::capabilities(config, endpoint.is_local()));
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
    let no_thread = || Error::new(ErrorKind::BrowserUnavailable, "Cannot run a thread for the connection.");
    let thread = thread.map_err(|_| no_thread())?.thread().id();
    let connection = connected.await.map_err(|_| no_thread())??;
    Ok((Link(Some(Stopper { stop: Some(stop), finished: Mutex::new(finished), thread })), connection))
}

/// Keeps a connection. When it goes, what is still queued is sent, and a grid's session is deleted.
pub(crate) struct Link(Option<Stopper>);

impl Link {
    pub(crate) async fn close(mut self) {
        let stopper = self.0.take();
        unblock(move || drop(stopper)).await;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Some(stopper) = self.0.take() {
            drop_unblocked(stopper);
        }
    }
}

/// Dropping it stops the connection's thread, and blocks until that has ended.
struct Stopper {
    stop: Option<oneshot::Sender<()>>,
    finished: Mutex<mpsc::Receiver<()>>,
    thread: ThreadId,
}

impl Drop for Stopper {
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
                if let Some(lease) = &lease {
                    lease.renew();
                }
            }
        }
    }
    connection.answers_within(FLUSH_LIMIT).await;
    connection.close().await;
}
