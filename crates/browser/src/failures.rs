//! The logins and records that could not be written, until the host has been told.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pagehand_sanitize::Error;

use crate::task::lock;

/// By the path that the host gave. Any that nobody has taken are printed on standard error at the end.
#[derive(Default)]
pub(crate) struct WriteFailures(Mutex<BTreeMap<PathBuf, Error>>);

impl WriteFailures {
    /// Keeps the first failure to write `path`.
    pub(crate) fn add(&self, path: &Path, error: Error) {
        lock(&self.0).entry(path.to_owned()).or_insert_with(|| {
            tracing::error!(target: "pagehand", path = %path.display(), "a file was not written");
            error
        });
    }

    /// Forgets a failure that has been reported, or that a later write has made up for.
    pub(crate) fn remove(&self, path: &Path) {
        lock(&self.0).remove(path);
    }

    /// Fails with all of them in one error.
    pub(crate) fn take(&self) -> Result<(), Error> {
        let all = std::mem::take(&mut *lock(&self.0)).into_values();
        all.reduce(|first, next| first.then(next.message())).map_or(Ok(()), Err)
    }
}

impl Drop for WriteFailures {
    fn drop(&mut self) {
        if let Err(error) = self.take() {
            writeln!(std::io::stderr(), "pagehand: {error}").ok();
        }
    }
}
