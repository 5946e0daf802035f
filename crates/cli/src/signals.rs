//! Ends a command on SIGINT, SIGTERM or SIGHUP.

use std::sync::atomic::{AtomicBool, Ordering};

use pagehand::{Error, ErrorKind};

static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether a signal has cancelled an [`until_interrupted`]. The exit status depends on it.
pub(crate) fn was_interrupted() -> bool {
    WAS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Runs `work`, and cancels it with an error if a signal comes first.
pub(crate) async fn until_interrupted<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    tokio::select! {
        result = work => Ok(result),
        () = interrupted() => {
            WAS_INTERRUPTED.store(true, Ordering::Relaxed);
            Err(Error::new(ErrorKind::Timeout, "Interrupted."))
        }
    }
}

/// Completes at the next signal. Where no handler can be installed, it never does.
pub(crate) async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let [Ok(mut interrupt), Ok(mut terminate), Ok(mut hangup)] =
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
        {
            return tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
