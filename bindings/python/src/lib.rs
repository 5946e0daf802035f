//! The native module of the Python package: [`pagehand::json::Bridge`], and nothing else.
//!
//! No Rust thread ever calls Python. A request is started, and Python then waits for its response with the GIL
//! released. So the interpreter can end at any moment without waiting for a callback.

#![cfg(feature = "extension")]

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use tokio::runtime::{Builder, Runtime};

/// How long a Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// How long closing waits for work that cannot be cancelled, such as removing a profile.
const MAX_SHUTDOWN: Duration = Duration::from_secs(10);

/// A JSON bridge, with a runtime of its own.
#[pyclass(frozen, module = "pagehand._native")]
struct Bridge {
    open: Mutex<Option<Open>>,
    /// A fork has a copy of the runtime, but none of its threads.
    process: u32,
}

struct Open {
    bridge: pagehand::json::Bridge,
    runtime: Runtime,
}

/// A request that is under way.
#[pyclass(frozen, module = "pagehand._native")]
struct Pending(Mutex<Receiver<String>>);

#[pymethods]
impl Bridge {
    #[new]
    fn new() -> PyResult<Self> {
        // The work is the browser's. A second thread keeps one session's long page from holding up the others.
        let runtime =
            Builder::new_multi_thread().worker_threads(2).thread_name("pagehand").enable_all().build()?;
        let open = Open { bridge: pagehand::json::Bridge::new(), runtime };
        Ok(Self { open: Mutex::new(Some(open)), process: std::process::id() })
    }

    /// Starts a request. It gives `None` once the bridge is closed, and in a fork.
    fn start(&self, py: Python<'_>, request: String) -> Option<Pending> {
        if self.is_in_fork() {
            return None;
        }
        py.detach(|| {
            let open = lock(&self.open);
            let Open { bridge, runtime } = open.as_ref()?;
            let (respond, response) = channel();
            bridge.start(runtime.handle(), request, move |text| drop(respond.send(text)));
            Some(Pending(Mutex::new(response)))
        })
    }

    /// Ends the requests under way, the browsers and the runtime.
    fn close(&self, py: Python<'_>) {
        if self.is_in_fork() {
            return;
        }
        py.detach(|| {
            let open = lock(&self.open).take();
            if let Some(Open { bridge, runtime }) = open {
                runtime.block_on(async { drop(bridge) });
                runtime.shutdown_timeout(MAX_SHUTDOWN);
            }
        });
    }
}

impl Bridge {
    fn is_in_fork(&self) -> bool {
        self.process != std::process::id()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        // Dropping the copy would end the parent's browser, and wait for threads that are not there.
        if self.is_in_fork() {
            std::mem::forget(self.open.get_mut().unwrap_or_else(PoisonError::into_inner).take());
        }
    }
}

#[pymethods]
impl Pending {
    /// The response, or `None` if the bridge was closed first. It raises what a signal's handler raises.
    fn wait(&self, py: Python<'_>) -> PyResult<Option<String>> {
        loop {
            match py.detach(|| lock(&self.0).recv_timeout(SIGNAL_INTERVAL)) {
                Ok(response) => return Ok(Some(response)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Bridge>()?;
    module.add_class::<Pending>()
}
