//! The handle that a host keeps.

use std::fmt;
use std::sync::Arc;

use pagehand_procedures::Store;
use pagehand_sanitize::Error;

use crate::chromium::Supervisor;
use crate::config::{Config, needs_whole_browser};
use crate::session::{Hooks, Session};
use crate::task::boxed;

/// A Chromium that is started when needed, and again after it has crashed or been idle.
///
/// Clones share it. It ends with [`close`](Self::close), or when the last clone and the last
/// session are dropped. It needs a Tokio runtime with I/O and time enabled, of either flavour.
///
/// ```no_run
/// use pagehand::{Browser, Policy};
///
/// # async fn two_users() -> Result<(), pagehand::Error> {
/// let browser = Browser::builder().policy(Policy::trusted()).launch().await?;
/// let (ada, bob) = (browser.private_session().await?, browser.private_session().await?);
/// tokio::try_join!(ada.open("https://example.com/a"), bob.open("https://example.com/b"))?;
/// browser.close().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Browser {
    supervisor: Arc<Supervisor>,
    hooks: Hooks,
}

impl Browser {
    /// A new session, with its own page and refs. It shares cookies with the browser's other sessions.
    /// Cancel safe.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed.
    pub async fn session(&self) -> Result<Session, Error> {
        self.new_session(false)
    }

    /// A new session that shares no cookies or storage with any other, and keeps none. Cancel safe.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed, and `InvalidInput` if it is only a [page](crate::channel).
    pub async fn private_session(&self) -> Result<Session, Error> {
        self.new_session(true)
    }

    /// The store in which this browser's sessions keep their procedures.
    pub fn store(&self) -> &dyn Store {
        &*self.hooks.store
    }

    /// Ends the browser once it has written its cookies, or leaves one that was not launched here.
    /// Login states and records that the host asked for are written. Calls that are under way fail. If cancelled, the
    /// browser still ends.
    ///
    /// # Errors
    ///
    /// `Storage` if logins or records could not be written, now or earlier, and no [`Session::close`] has said so. If
    /// a browser is dropped with no call of this, such a failure is printed on standard error.
    pub async fn close(&self) -> Result<(), Error> {
        boxed(Arc::clone(&self.supervisor).close()).await;
        self.hooks.archive.finish().await;
        self.supervisor.failures.take()
    }

    pub(crate) fn new(supervisor: Arc<Supervisor>, hooks: Hooks) -> Self {
        Self { supervisor, hooks }
    }

    pub(crate) fn hooks(&self) -> &Hooks {
        &self.hooks
    }

    pub(crate) fn supervisor(&self) -> &Arc<Supervisor> {
        &self.supervisor
    }

    fn new_session(&self, is_private: bool) -> Result<Session, Error> {
        self.supervisor.check_open()?;
        let mut config = Config::clone(&self.supervisor.config);
        if is_private && config.browser.is_page() {
            return Err(needs_whole_browser("A private session"));
        }
        config.context.cdp_target.take_if(|_| is_private);
        Ok(Session::new(Arc::clone(&self.supervisor), config, self.hooks.clone(), is_private))
    }
}

impl fmt::Debug for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Browser").finish_non_exhaustive()
    }
}
