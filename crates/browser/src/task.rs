//! Keeps blocking work off the async threads, and the futures of the public API shallow.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::runtime::Handle;

use crate::BoxFuture;

/// Runs blocking work on Tokio's blocking pool. The work goes on if the future is dropped.
pub(crate) async fn unblock<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop the calling task too.
        Err(Err(_)) => std::future::pending().await,
    }
}

/// Drops a value whose `Drop` blocks: on the blocking pool inside a runtime, and here otherwise.
///
/// A runtime waits for its blocking pool when it ends, so the value is dropped before `main` returns.
pub(crate) fn drop_unblocked(value: impl Send + 'static) {
    match Handle::try_current() {
        Ok(runtime) => drop(runtime.spawn_blocking(move || drop(value))),
        Err(_) => drop(value),
    }
}

/// Hides the type of a deeply nested future. To prove a caller's future `Send`, the compiler would otherwise walk all
/// of it, and give up at its recursion limit.
pub(crate) fn boxed<'a, T>(future: impl Future<Output = T> + Send + 'a) -> BoxFuture<'a, T> {
    Box::pin(future)
}

/// Locks a mutex whose data stays sound whatever a panicking holder was doing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread::{self, ThreadId};

    use super::*;

    struct TellsThread(mpsc::Sender<ThreadId>);

    impl Drop for TellsThread {
        fn drop(&mut self) {
            self.0.send(thread::current().id()).unwrap();
        }
    }

    #[test]
    fn a_blocking_drop_leaves_the_async_thread_and_is_over_when_the_runtime_is() {
        let (sender, dropped_on) = mpsc::channel();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(async { drop_unblocked(TellsThread(sender.clone())) });
        assert_ne!(dropped_on.recv().unwrap(), thread::current().id());
        runtime.block_on(async { drop_unblocked(TellsThread(sender)) });
        drop(runtime);
        assert!(dropped_on.try_recv().is_ok());
    }
}
