//! The same browser for programs that are not async. It needs the `blocking` feature.
//!
//! One background thread, started at the first call, serves every browser made here. Calls work on any
//! thread. Inside an async runtime they work too, and hold up that thread as any blocking call does.
//!
//! ```no_run
//! use pagehand::{Builder, Policy, Target};
//!
//! let browser = pagehand::blocking::Browser::launch(Builder::default().policy(Policy::trusted()))?;
//! let session = browser.session()?;
//! session.open("https://example.com/dockets")?;
//! session.fill(Target::text("Party"), "Acme Holdings")?;
//! session.click(Target::text("Search"))?;
//! println!("{}", session.read().selector("#results").run()?.markdown());
//! browser.close()?;
//! # Ok::<(), pagehand::Error>(())
//! ```

mod host;
mod runtime;
mod session;

use std::sync::Arc;

use pagehand_procedures::{Store, Tool};
use pagehand_sanitize::Error;
use serde_json::Value;

pub use self::host::Host;
pub(crate) use self::runtime::block_on;
pub use self::session::Session;
use crate::{Builder, ContextBuilder, Event, Question, Reply, Shape};

/// The blocking form of [`pagehand::Browser`](crate::Browser). Clones share it.
#[derive(Clone, Debug)]
pub struct Browser(crate::Browser);

/// The blocking form of [`pagehand::Toolset`](crate::Toolset).
#[derive(Clone, Debug)]
pub struct Toolset(crate::Toolset);

/// The blocking form of [`pagehand::Events`](crate::Events). It ends once the session has been dropped.
#[derive(Debug)]
pub struct Events(crate::Events);

impl Builder {
    /// Sets an [approver](Self::approver) that may block, as one that reads a terminal does. It is called
    /// on a thread of its own, while the session that asks waits for it. A panic counts as no.
    pub fn blocking_approver(self, approve: impl Fn(Question) -> bool + Send + Sync + 'static) -> Self {
        let approve = Arc::new(approve);
        self.approver(move |question| {
            let approve = Arc::clone(&approve);
            async move { tokio::task::spawn_blocking(move || approve(question)).await.unwrap_or(false) }
        })
    }
}

impl ContextBuilder {
    /// See [`Builder::blocking_approver`].
    pub fn blocking_approver(mut self, approve: impl Fn(Question) -> bool + Send + Sync + 'static) -> Self {
        self.settings = self.settings.blocking_approver(approve);
        self
    }

    /// The blocking form of [`session`](Self::session), for a context of a [blocking browser](Browser::context).
    pub fn blocking_session(self) -> Result<Session, Error> {
        block_on(self.session())?.map(Session)
    }
}

impl Browser {
    /// Makes a browser that starts when a session first needs it.
    ///
    /// # Errors
    ///
    /// As for [`Builder::build`].
    pub fn build(builder: Builder) -> Result<Self, Error> {
        builder.build().map(Self)
    }

    /// Makes a browser and starts it now.
    ///
    /// # Errors
    ///
    /// As for [`Builder::launch`].
    pub fn launch(builder: Builder) -> Result<Self, Error> {
        block_on(builder.launch())?.map(Self)
    }

    /// A new session, which shares cookies with the browser's others.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed.
    pub fn session(&self) -> Result<Session, Error> {
        block_on(self.0.session())?.map(Session)
    }

    /// A new session that shares no cookies or storage with any other, and keeps none.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if the browser has been closed.
    pub fn private_session(&self) -> Result<Session, Error> {
        block_on(self.0.private_session())?.map(Session)
    }

    /// Begins to set up an isolated session. End with [`ContextBuilder::blocking_session`].
    pub fn context(&self) -> ContextBuilder {
        self.0.context()
    }

    /// Where its procedures are kept.
    pub fn store(&self) -> &dyn Store {
        self.0.store()
    }

    /// Ends the browser once it has written its cookies. Calls that are under way on other threads fail.
    ///
    /// # Errors
    ///
    /// As for [`pagehand::Browser::close`](crate::Browser::close).
    pub fn close(&self) -> Result<(), Error> {
        block_on(self.0.close())?
    }
}

impl Toolset {
    /// See [`pagehand::Toolset::only`](crate::Toolset::only).
    pub fn only(self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        self.0.only(tools).map(Self)
    }

    /// See [`pagehand::Toolset::without`](crate::Toolset::without).
    pub fn without(self, tools: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        self.0.without(tools).map(Self)
    }

    /// See [`pagehand::Toolset::browse`](crate::Toolset::browse).
    #[must_use]
    pub fn browse(self, browse: bool) -> Self {
        Self(self.0.browse(browse))
    }

    /// See [`pagehand::Toolset::forget`](crate::Toolset::forget).
    pub fn forget(&self) {
        self.0.forget();
    }

    /// See [`pagehand::Toolset::tools`](crate::Toolset::tools).
    pub fn tools(&self) -> Vec<Tool> {
        self.0.tools()
    }

    /// See [`pagehand::Toolset::definitions`](crate::Toolset::definitions).
    pub fn definitions(&self, shape: Shape) -> Vec<Value> {
        self.0.definitions(shape)
    }

    /// See [`pagehand::Toolset::call`](crate::Toolset::call).
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        block_on(self.0.call(tool, arguments)).unwrap_or_else(Reply::from)
    }

    /// See [`pagehand::Toolset::answer`](crate::Toolset::answer).
    pub fn answer(&self, shape: Shape, said: &Value) -> Result<Vec<Value>, Error> {
        block_on(self.0.answer(shape, said))?
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        block_on(self.0.next()).ok().flatten()
    }
}
