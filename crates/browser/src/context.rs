//! Sessions with cookies and settings of their own, in a browser that they share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pagehand_procedures::Store;
use pagehand_sanitize::{Error, Policy, Secrets};

use crate::approval::Approver;
use crate::browser::Browser;
use crate::builder::Builder;
use crate::config::{ColorScheme, Config, Reach};
use crate::session::Session;
use crate::storage_state::StorageState;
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

macro_rules! settings {
    ($($name:ident($($argument:ident: $kind:ty),*);)*) => {$(
        #[doc = concat!("See [`Builder::", stringify!($name), "`].")]
        pub fn $name(self, $($argument: $kind),*) -> Self {
            Self { settings: self.settings.$name($($argument),*), ..self }
        }
    )*};
}

impl ContextBuilder {
    /// See [`Builder::policy`]. A policy with no fence keeps the browser's, and one with a fence replaces it.
    pub fn policy(self, policy: Policy) -> Self {
        let fence = policy.fence().or(self.browser.supervisor().config.context.policy.fence()).cloned();
        Self { settings: self.settings.policy(policy.amended(None, None, fence)), ..self }
    }

    settings! {
        approver(approver: impl Approver);
        secrets(secrets: Secrets);
        sensitive_fields(selector: impl Into<String>);
        ordinary_fields(selector: impl Into<String>);
        reach(reach: Reach);
        tabs(tabs: bool);
        responses(responses: bool);
        upload_root(path: impl Into<PathBuf>);
        download_dir(path: impl Into<PathBuf>);
        timeout(limit: Duration);
        idle(limit: Duration);
        store(store: impl Store + 'static);
        viewport(width: u32, height: u32);
        scale(scale: f64);
        mobile(mobile: bool);
        touch(touch: bool);
        locale(tag: impl Into<String>);
        timezone(name: impl Into<String>);
        user_agent(text: impl Into<String>);
        color_scheme(scheme: ColorScheme);
        state(state: StorageState);
        save_state(path: impl Into<PathBuf>);
        proxy(url: impl Into<String>);
        http_auth(user: impl Into<String>, password: impl Into<String>);
        header(name: impl Into<String>, value: impl Into<String>);
        trace(folder: impl Into<PathBuf>);
        har(path: impl Into<PathBuf>);
        har_cookies(keep: bool);
        har_bodies(keep: bool);
        cdp_target(id: impl Into<String>);
    }

    #[cfg(feature = "live-view")]
    settings! {
        live_view(invite: impl Fn(crate::person::Invitation) + Send + Sync + 'static);
    }

    /// Makes the session. Its context is created when it first needs a page. Cancel safe.
    ///
    /// # Errors
    ///
    /// As for [`Builder::build`], or `BrowserUnavailable` if the browser has been closed.
    pub async fn session(self) -> Result<Session, Error> {
        let (supervisor, mut settings) = (self.browser.supervisor(), self.settings);
        supervisor.check_open()?;
        let Builder { mut config, hooks, .. } = unblock(move || settings.check().map(|()| settings)).await?;
        let launched = &supervisor.config;
        let has_webrtc_flags = launched.browser.is_exclusive() && launched.context.restricts_network();
        config.context.removes_webrtc = config.context.restricts_network() && !has_webrtc_flags;
        Ok(Session::new(Arc::clone(supervisor), config, hooks, true))
    }
}
