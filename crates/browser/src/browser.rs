//! The handle that a host keeps.

use std::fmt;
use std::sync::Arc;

use pagehand_procedures::Store;
use pagehand_sanitize::{Error, ErrorKind};
use tokio::sync::Mutex;

use crate::builder::{Builder, Config};
use crate::chromium::Chromium;
use crate::session::Session;

/// A Chromium that is started when needed, and again after it has crashed or been idle.
///
/// Clones share it. It ends with [`close`](Self::close), or when the last clone and the last
/// session are dropped.
#[derive(Clone)]
pub struct Browser(Arc<Shared>);

struct Shared {
    config: Arc<Config>,
    state: Mutex<State>,
}

enum State {
    Stopped,
    Running(Arc<Chromium>),
    Closed,
}

impl Browser {
    /// Starts from the defaults.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// A new session, with its own page and refs. It shares cookies with the browser's other sessions.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed.
    pub async fn session(&self) -> Result<Session, Error> {
        self.new_session(false).await
    }

    /// A new session that shares no cookies or storage with any other, and keeps none.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed.
    pub async fn private_session(&self) -> Result<Session, Error> {
        self.new_session(true).await
    }

    /// Where its procedures are kept.
    pub fn store(&self) -> &dyn Store {
        &*self.0.config.store
    }

    /// Ends the browser once it has written its cookies, or leaves one that was not launched here.
    /// Calls that are under way fail. If cancelled, the browser still ends.
    pub async fn close(&self) {
        let state = std::mem::replace(&mut *self.0.state.lock().await, State::Closed);
        if let State::Running(chromium) = state {
            chromium.close().await;
        }
    }

    pub(crate) fn new(config: Config) -> Self {
        Self(Arc::new(Shared { config: Arc::new(config), state: Mutex::new(State::Stopped) }))
    }

    pub(crate) fn config(&self) -> &Arc<Config> {
        &self.0.config
    }

    /// The running browser, started if there is none.
    pub(crate) async fn chromium(&self) -> Result<Arc<Chromium>, Error> {
        let mut state = self.0.state.lock().await;
        match &*state {
            State::Closed => return Err(closed()),
            State::Running(chromium) if chromium.is_alive() => return Ok(Arc::clone(chromium)),
            State::Running(dead) => dead.close().await,
            State::Stopped => {}
        }
        let chromium = Chromium::start(Arc::clone(&self.0.config)).await?;
        *state = State::Running(Arc::clone(&chromium));
        Ok(chromium)
    }

    /// Ends the running browser if no session has a page in it, and another can be had later.
    pub(crate) async fn release_if_unused(&self) {
        let mut state = self.0.state.lock().await;
        if let State::Running(chromium) = &*state
            && Arc::strong_count(chromium) == 1
            && chromium.is_replaceable()
        {
            chromium.close().await;
            *state = State::Stopped;
        }
    }

    async fn new_session(&self, private: bool) -> Result<Session, Error> {
        match *self.0.state.lock().await {
            State::Closed => Err(closed()),
            _ => Ok(Session::new(self.clone(), private)),
        }
    }
}

fn closed() -> Error {
    Error::new(ErrorKind::BrowserUnavailable, "The host has closed the browser.")
}

impl fmt::Debug for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Browser").finish_non_exhaustive()
    }
}
