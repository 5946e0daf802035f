//! Collects the host's settings and callbacks, and makes a [`Browser`] of them.

mod agent;
mod context;
mod pages;
mod setting;
mod source;

use std::fmt;
use std::sync::Arc;

use pagehand_procedures::MemoryStore;
use pagehand_sanitize::{Error, ErrorKind};

pub use self::agent::read_secrets;
pub use self::context::ContextBuilder;
pub use self::setting::{Json, Setting, Takes};
use crate::approval::Approver;
use crate::browser::Browser;
use crate::cdp::Transport;
use crate::channel::PageChannel;
use crate::chromium::{Lent, Supervisor};
use crate::config::{BrowserConfig, Config, ContextConfig, Source, Trusted};
use crate::session::Hooks;
use crate::task::boxed;

/// Every option that has a name, under its heading, in the order in which they are applied.
pub fn settings() -> impl Iterator<Item = (&'static str, &'static Setting)> {
    let groups = [
        ("The browser", source::SETTINGS),
        ("What the agent may do", agent::SETTINGS),
        ("What pages see, logins and records", pages::SETTINGS),
    ];
    groups.into_iter().flat_map(|(heading, group)| group.iter().map(move |setting| (heading, setting)))
}

/// Sets up a [`Browser`].
///
/// ```
/// use std::time::Duration;
///
/// use pagehand::{Browser, Hosts, Policy, Secrets};
///
/// let mut secrets = Secrets::none();
/// secrets.insert("password", "tr0ub4dor&3", ["example.com"])?;
/// let fenced = Policy::trusted().only(Hosts::parse(["example.com", "*.example.com"])?);
/// let builder = Browser::builder().policy(fenced).secrets(secrets).timeout(Duration::from_secs(10));
/// assert!(!format!("{builder:?}").contains("tr0ub4dor"));
/// let browser = builder.build()?;
/// # Ok::<(), pagehand::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Builder {
    pub(crate) config: Config,
    lent: Option<Lent>,
    pub(crate) hooks: Hooks,
}

impl Browser {
    /// A builder with the default settings.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// Uses a browser that the host already owns, and launches none. Only tabs that pagehand opens
    /// are touched. Once the transport ends, every call fails.
    pub fn transport(mut self, transport: impl Transport) -> Self {
        self.config.browser.source = Source::Transport;
        self.lent = Some(Lent::Browser(Arc::new(transport)));
        self
    }

    /// Works in a web view that the host owns, through that page's own [channel](crate::channel). A session finds the
    /// view as it is, and leaves it open. A pop-up loads in its place.
    ///
    /// The logins, the network and the downloads stay the host's. So [`build`](Self::build) refuses `isolated`, `state`,
    /// `save_state`, `proxy` and `download_dir`, and there are no private sessions.
    pub fn page(mut self, channel: impl PageChannel) -> Self {
        self.config.browser.source = Source::Page;
        self.lent = Some(Lent::Page(Arc::new(channel)));
        self
    }

    /// Who is asked, where the policy says to ask.
    ///
    /// Default: nobody, and so the answer is no.
    pub fn approver(mut self, approver: impl Approver) -> Self {
        self.hooks.approver = Some(Arc::new(approver));
        self
    }

    /// Where the values of [deferred secrets](crate::Secrets::insert_deferred) come from, such as a password manager.
    /// `source` gets a secret's name each time that an action names it, before the field and the policy are checked.
    /// The wait does not count towards the timeout. With `None`, or after ten minutes, the action is `Denied`.
    ///
    /// Default: none.
    ///
    /// ```
    /// use pagehand::{Browser, Secrets};
    ///
    /// let mut secrets = Secrets::none();
    /// secrets.insert_deferred("password", ["example.com"])?;
    /// let builder = Browser::builder()
    ///     .secrets(secrets)
    ///     .secret_source(|name| async move { std::env::var(format!("VAULT_{name}")).ok() });
    /// # Ok::<(), pagehand::Error>(())
    /// ```
    pub fn secret_source<F>(mut self, source: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Option<String>> + Send + 'static,
    {
        self.hooks.secret_source = Some(Arc::new(move |name| Box::pin(source(name))));
        self
    }

    /// Makes a browser that starts when a session first needs it.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a limit is zero, the upload root is no folder, an address, a header or another
    /// setting is malformed, or a browser on another machine is to upload or download. `Storage` if the
    /// login state could not be saved.
    pub fn build(mut self) -> Result<Browser, Error> {
        self.check()?;
        let browser = &mut self.config.browser;
        browser.isolated |= self.config.context.state.is_some();
        browser.trusted = Trusted::read(&browser.certificate_files)?;
        if !browser.certificate_files.is_empty() && !browser.is_exclusive() {
            let message =
                "A browser that runs already trusts what its owner has set. Leave out the certificate.";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        if self.config.context.cdp_target.is_some() && browser.is_exclusive() {
            let message = "Only a browser that runs already has a tab to adopt. Give its CDP address too.";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        // A clone of this builder makes a browser with records of its own.
        self.hooks.archive = Arc::default();
        let failures = Arc::clone(&self.hooks.archive.failures);
        Ok(Browser::new(Supervisor::new(self.config, self.lent, failures), self.hooks))
    }

    /// Checks the settings that a context may have too, and makes their paths absolute. It looks at the disk.
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        #[cfg(feature = "remote")]
        if let Source::Remote(remote) | Source::PageSocket(remote) = &self.config.browser.source {
            crate::remote::check(remote, &self.config)?;
        }
        self.config.check_page()?;
        self.config.check_route()?;
        let ContextConfig { download_dir, save_state, trace, har, .. } = &mut self.config.context;
        for path in [download_dir, save_state, trace, har].into_iter().flatten() {
            *path = std::path::absolute(&path).map_err(|error| {
                Error::new(ErrorKind::InvalidInput, format!("A path to write to is unusable: {error}."))
                    .caused_by(error)
            })?;
        }
        let context = &mut self.config.context;
        let source = context.state.as_ref().and_then(|state| state.0.source.as_ref());
        let saved = context.save_state.as_ref().and_then(|file| file.canonicalize().ok());
        context.saves_to_its_state |= source.is_some() && source == saved.as_ref();
        self.config.context.reserve_secrets();
        self.config.context.check()
    }

    /// Makes a browser and starts it now. Cancel safe: a browser that was half started is ended.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), `BrowserUnavailable` with the browser's own reason, or `Storage` if a
    /// later release wrote the profile.
    pub async fn launch(self) -> Result<Browser, Error> {
        let browser = self.build()?;
        boxed(browser.supervisor().ensure_running()).await?;
        Ok(browser)
    }
}

#[cfg(feature = "live-view")]
impl Builder {
    /// Calls `invite` when the model or the host asks for a person, with the address of a live view
    /// that is started then. It must return at once.
    ///
    /// Default: none, so a hidden browser can be shown only through a [`Seat`](crate::person::Seat) or
    /// [`Session::live_view`](crate::Session::live_view).
    pub fn live_view(self, invite: impl Fn(crate::person::Invitation) + Send + Sync + 'static) -> Self {
        self.try_live_view(move |invitation| {
            invite(invitation);
            std::future::ready(Ok(()))
        })
    }

    /// The same, for a host that can tell whether it has reached the person. The handoff or the pick waits for
    /// `invite`, for 10 minutes at most. If that fails, so does the call, and the agent keeps the page.
    ///
    /// The model reads the error, so keep the live view's address out of it.
    pub fn try_live_view<F>(
        mut self,
        invite: impl Fn(crate::person::Invitation) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), Error>> + Send + 'static,
    {
        self.hooks.inviter = crate::person::Inviter::new(invite);
        self
    }
}

impl Default for Builder {
    fn default() -> Self {
        let hooks = Hooks {
            approver: None,
            secret_source: None,
            store: Arc::new(MemoryStore::new()),
            inviter: Default::default(),
            archive: Arc::default(),
        };
        Self { config: Config::default(), lent: None, hooks }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BrowserConfig { chrome, isolated, headed, .. } = &self.config.browser;
        let ContextConfig { policy, secrets, .. } = &self.config.context;
        let mut fields = f.debug_struct("Builder");
        fields.field("chrome", chrome).field("isolated", isolated).field("headed", headed);
        fields.field("policy", policy).field("secrets", &**secrets).finish_non_exhaustive()
    }
}
