//! Sessions with cookies and settings of their own, in a browser that they share.

use std::sync::Arc;

use pagehand_sanitize::{Error, Policy};

use super::Builder;
use crate::approval::Approver;
use crate::browser::Browser;
use crate::config::{Config, needs_whole_browser};
use crate::session::Session;
use crate::task::unblock;

/// Sets up a session that shares no cookies, storage or network route with any other.
///
/// Each method is that of [`Builder`]. What is not set comes from the browser.
///
/// ```no_run
/// use pagehand::{Browser, Secrets};
///
/// # async fn for_ada(browser: Browser, secrets: Secrets) -> Result<(), pagehand::Error> {
/// let session = browser.context().locale("de-DE").secrets(secrets).save_state("ada.json").session().await?;
/// session.open("https://example.com/").await?;
/// session.close().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ContextBuilder {
    browser: Browser,
    pub(crate) settings: Builder,
}

impl Browser {
    /// Begins to set up an isolated session, with settings of its own.
    pub fn context(&self) -> ContextBuilder {
        let mut settings = Builder::default();
        (settings.config, settings.hooks) = (Config::clone(&self.supervisor().config), self.hooks().clone());
        settings.config.context.cdp_target = None;
        ContextBuilder { browser: self.clone(), settings }
    }
}

impl ContextBuilder {
    /// See [`Builder::policy`]. A policy with no fence keeps the browser's, and one with a fence replaces it.
    pub fn policy(self, policy: Policy) -> Self {
        let fence = policy.fence().or(self.browser.supervisor().config.context.policy.fence()).cloned();
        Self { settings: self.settings.policy(policy.amended(None, None, fence)), ..self }
    }

    /// See [`Builder::approver`].
    pub fn approver(self, approver: impl Approver) -> Self {
        Self { settings: self.settings.approver(approver), ..self }
    }

    /// See [`Builder::secret_source`].
    pub fn secret_source<F>(self, source: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Option<String>> + Send + 'static,
    {
        Self { settings: self.settings.secret_source(source), ..self }
    }

    /// See [`Builder::live_view`].
    #[cfg(feature = "live-view")]
    pub fn live_view(self, invite: impl Fn(crate::person::Invitation) + Send + Sync + 'static) -> Self {
        Self { settings: self.settings.live_view(invite), ..self }
    }

    /// Makes the session. Its context is created when it first needs a page. Cancel safe.
    ///
    /// # Errors
    ///
    /// As for [`Builder::build`], or `BrowserUnavailable` if the browser has been closed.
    pub async fn session(self) -> Result<Session, Error> {
        let (supervisor, mut settings) = (self.browser.supervisor(), self.settings);
        supervisor.check_open()?;
        if supervisor.config.browser.is_page() {
            return Err(needs_whole_browser("A context"));
        }
        let Builder { mut config, hooks, .. } = unblock(move || settings.check().map(|()| settings)).await?;
        let launched = &supervisor.config;
        let has_webrtc_flags = launched.browser.is_exclusive() && launched.context.restricts_network();
        config.context.removes_webrtc = config.context.restricts_network() && !has_webrtc_flags;
        Ok(Session::new(Arc::clone(supervisor), config, hooks, true))
    }
}
