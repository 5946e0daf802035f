//! The life of a command's browser.

use std::sync::atomic::{AtomicBool, Ordering};

use pagehand::{Builder, Error, ErrorKind, Session};

use crate::terminal::{confirm, is_interactive, notice};

/// Whether a signal has ended the command.
pub(crate) static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs `work` in a session, and closes the browser however that ends.
pub(crate) async fn in_session<T>(
    builder: Builder,
    work: impl AsyncFnOnce(&Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let builder = builder.live_view(crate::person::invite);
    let browser = if is_interactive() { builder.approver(confirm) } else { builder }.build()?;
    let session = browser.session().await?;
    let result = until_interrupted(work(&session)).await.flatten();
    session.take_notices().iter().for_each(notice);
    browser.close().await;
    result
}

pub(crate) async fn until_interrupted<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    tokio::select! {
        result = work => Ok(result),
        () = interrupted() => {
            WAS_INTERRUPTED.store(true, Ordering::Relaxed);
            Err(Error::new(ErrorKind::Timeout, "Interrupted."))
        }
    }
}

pub(crate) async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let [Ok(mut a), Ok(mut b), Ok(mut c)] =
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
        {
            return tokio::select! { _ = a.recv() => {}, _ = b.recv() => {}, _ = c.recv() => {} };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
