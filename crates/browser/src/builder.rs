//! Collects the host's settings and callbacks, and makes a [`Browser`] of them.

pub(crate) mod named;
mod settings;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pagehand_procedures::{MemoryStore, Store};
use pagehand_sanitize::{Error, ErrorKind, Policy, Secrets};

use crate::approval::Approver;
use crate::browser::Browser;
use crate::cdp::Transport;
use crate::chromium::Supervisor;
use crate::config::{BrowserConfig, Config, ContextConfig, Reach, Source, Trusted};
use crate::session::Hooks;
use crate::task::boxed;

/// No limit is longer, so that a deadline can always be computed.
const MAX_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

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
    transport: Option<Arc<dyn Transport>>,
    pub(crate) hooks: Hooks,
}

impl Browser {
    /// A builder with the default settings.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// The browser to launch.
    ///
    /// Default: what [`find_browser`](crate::find_browser) finds.
    pub fn chrome(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.browser.chrome = Some(path.into());
        self
    }

    /// Adds a flag to the command line of the browser. It comes after ours, so it can undo them, but
    /// `--disable-features` and `--blink-settings` add to ours.
    pub fn chrome_arg(mut self, argument: impl Into<OsString>) -> Self {
        self.config.browser.arguments.push(argument.into());
        self
    }

    /// Uses a browser that the host already owns, and launches none. Only tabs that pagehand opens
    /// are touched. Once the transport ends, every call fails.
    pub fn transport(mut self, transport: impl Transport) -> Self {
        self.config.browser.source = Source::Transport;
        self.transport = Some(Arc::new(transport));
        self
    }

    /// Where the profile and the pictures of picks are kept. The folder is created for its owner only.
    ///
    /// Default: [`default_data_dir`](crate::default_data_dir).
    pub fn data_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.browser.data_dir = Some(path.into());
        self
    }

    /// Uses a throwaway profile. One is also used, and the first reply says so, when the persistent
    /// profile is in use.
    ///
    /// Default: a persistent profile, so that logins survive.
    pub fn isolated(mut self, isolated: bool) -> Self {
        self.config.browser.isolated = isolated;
        self
    }

    /// Shows the browser's window.
    ///
    /// Default: hidden.
    pub fn headed(mut self, headed: bool) -> Self {
        self.config.browser.headed = headed;
        self
    }

    /// What needs a person's approval, and which hosts may be reached.
    ///
    /// Default: [`Policy::standard`], under which nothing opens without an [approver](Self::approver).
    pub fn policy(mut self, policy: Policy) -> Self {
        self.config.context.policy = policy;
        self
    }

    /// Who is asked, where the policy says to ask.
    ///
    /// Default: nobody, and so the answer is no.
    pub fn approver(mut self, approver: impl Approver) -> Self {
        self.hooks.approver = Some(Arc::new(approver));
        self
    }

    /// Values that are typed by their `$name` and masked wherever a page repeats them.
    ///
    /// Default: none, and so no password can be typed.
    pub fn secrets(mut self, secrets: Secrets) -> Self {
        self.config.context.secrets = secrets.into();
        self
    }

    /// Declares the fields that a CSS selector matches sensitive, on every site: only a secret's placeholder
    /// gets into one, and its value is never shown. Each call adds a selector.
    ///
    /// Default: none, so fields are judged by their type and their words. While a selector is not valid CSS, each
    /// call that meets a field fails.
    pub fn sensitive_fields(mut self, selector: impl Into<String>) -> Self {
        self.config.context.sensitive_fields.push(selector.into());
        self
    }

    /// Declares the fields that a CSS selector matches ordinary, whatever their words say. A password field, and
    /// one that is [declared sensitive](Self::sensitive_fields), stays sensitive. Each call adds a selector.
    ///
    /// Default: none.
    pub fn ordinary_fields(mut self, selector: impl Into<String>) -> Self {
        self.config.context.ordinary_fields.push(selector.into());
        self
    }

    /// Whether cross-origin frames and closed shadow roots are entered.
    ///
    /// Default: [`Reach::Page`].
    pub fn reach(mut self, reach: Reach) -> Self {
        self.config.context.reach = reach;
        self
    }

    /// Makes pop-ups tabs of their own, and offers `browser_tabs`.
    ///
    /// Default: a pop-up takes the page's place, and going back returns to its opener.
    pub fn tabs(mut self, tabs: bool) -> Self {
        self.config.context.tabs = tabs;
        self
    }

    /// Keeps the data that pages fetch, and offers `browser_responses`. It may hold more than a page shows.
    ///
    /// Default: off.
    pub fn responses(mut self, responses: bool) -> Self {
        self.config.context.responses = responses;
        self
    }

    /// Offers `browser_upload`, for the files inside this folder.
    ///
    /// Default: no uploads.
    pub fn upload_root(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.context.upload_root = Some(path.into());
        self
    }

    /// Saves downloads in this folder, under safe names and never over another file.
    ///
    /// Default: downloads are cancelled.
    pub fn download_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.config.context.download_dir = Some(path.into());
        self
    }

    /// The limit for one action. Launching and waiting for a person do not count.
    ///
    /// Default: 30 seconds.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.config.context.timeout = limit.min(MAX_LIMIT);
        self
    }

    /// How long a session may go unused before its pages are closed, and with the last of them the
    /// browser. The next call starts again, and says so. A running download, or input that has not been sent, puts
    /// that off for up to a day.
    ///
    /// Default: 10 minutes.
    pub fn idle(mut self, limit: Duration) -> Self {
        self.config.context.idle = limit.min(MAX_LIMIT);
        self
    }

    /// Where procedures are kept.
    ///
    /// Default: in memory.
    pub fn store(mut self, store: impl Store + 'static) -> Self {
        self.hooks.store = Arc::new(store);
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
        Ok(Browser::new(Supervisor::new(self.config, self.transport, failures), self.hooks))
    }

    /// Checks the settings that a context may have too, and makes their paths absolute. It looks at the disk.
    pub(crate) fn check(&mut self) -> Result<(), Error> {
        #[cfg(feature = "remote")]
        if let Source::Remote(remote) = &self.config.browser.source {
            crate::remote::check(remote, &self.config)?;
        }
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

#[cfg(feature = "remote")]
impl Builder {
    /// Attaches to a running browser, and launches none. Only tabs that pagehand opens are touched,
    /// and the browser is left running. After a dropped connection, the next `open` connects again.
    ///
    /// `url` is the browser's WebSocket (`ws`, `wss`), or an address that serves `/json/version`
    /// (`http`, `https`). A user and password in it are sent as basic authentication. `https` and
    /// `wss` need the `tls` feature, and trust the system's certificates.
    ///
    /// Sessions have the owner's logins, unless the browser is [isolated](Self::isolated), fenced or
    /// [saves downloads](Self::download_dir): those need a context of their own.
    pub fn cdp(mut self, url: impl Into<String>) -> Self {
        self.config.browser.source =
            Source::Remote(crate::config::Remote { url: url.into(), is_grid: false });
        self
    }

    /// Adds a header to each request to the [`cdp`](Self::cdp) or [`grid`](Self::grid) address. No
    /// other host or port is sent it, and no error shows it.
    pub fn cdp_header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.config.browser.headers.push((name.into(), value.into()));
        self
    }

    /// Takes the browser from a Selenium Grid, or from any WebDriver endpoint that offers CDP. It waits
    /// in the grid's queue, and deletes its session when the browser is closed, dropped or idle.
    pub fn grid(mut self, url: impl Into<String>) -> Self {
        self.config.browser.source = Source::Remote(crate::config::Remote { url: url.into(), is_grid: true });
        self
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
            store: Arc::new(MemoryStore::new()),
            inviter: Default::default(),
            archive: Arc::default(),
        };
        Self { config: Config::default(), transport: None, hooks }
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
