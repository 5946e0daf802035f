//! Waiting for a future, wherever the caller is.

use std::io;
use std::sync::{Mutex, mpsc};

use pagehand_sanitize::{Error, ErrorKind};
use tokio::runtime::{Builder, Handle};
use tracing::Instrument;

use crate::task::lock;

/// Fails only if the system has no thread or descriptor to spare.
pub(crate) fn block_on<F: Future<Output: Send> + Send>(future: F) -> Result<F::Output, Error> {
    let failed = |error| {
        Error::new(ErrorKind::BrowserUnavailable, format!("Cannot start a thread for the call: {error}."))
    };
    let runtime = runtime().map_err(failed)?;
    if Handle::try_current().is_err() {
        return Ok(runtime.block_on(future));
    }
    // Tokio panics if a thread of one runtime blocks on another.
    let future = future.in_current_span();
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().spawn_scoped(scope, || runtime.block_on(future)).map_err(failed)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// It runs between calls too, since pages make requests and sessions go idle.
fn runtime() -> io::Result<Handle> {
    static RUNTIME: Mutex<Option<Handle>> = Mutex::new(None);
    let mut running = lock(&RUNTIME);
    if let Some(handle) = &*running {
        return Ok(handle.clone());
    }
    let (ready, started) = mpsc::channel();
    std::thread::Builder::new().name("pagehand".to_owned()).spawn(
        move || match Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                ready.send(Ok(runtime.handle().clone())).ok();
                runtime.block_on(std::future::pending())
            }
            Err(error) => drop(ready.send(Err(error))),
        },
    )?;
    Ok(running.insert(started.recv().map_err(io::Error::other)??).clone())
}
