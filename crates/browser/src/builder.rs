//! The host's choices.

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

/// No limit is longer, so that a deadline can always be computed.
const MAX_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// How far into a page the agent can see and act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reach {
    /// Cross-origin frames and closed shadow roots are declared unread.
    #[default]
    Page,
    /// They are read and operated too.
    All,
}

/// Where the browser comes from.
#[derive(Clone)]
pub(crate) enum Source {
    Launch,
    Transport(Arc<dyn Transport>),
    #[cfg(feature = "remote")]
    Remote(crate::remote::Remote),
}

#[derive(Clone)]
pub(crate) struct Config {
    pub(crate) source: Source,
    #[cfg(feature = "remote")]
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) chrome: Option<PathBuf>,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) data_dir: Option<PathBuf>,
    pub(crate) isolated: bool,
    pub(crate) headed: bool,
    pub(crate) policy: Policy,
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) secrets: Secrets,
    pub(crate) reach: Reach,
    pub(crate) tabs: bool,
    pub(crate) upload_root: Option<PathBuf>,
    pub(crate) download_dir: Option<PathBuf>,
    pub(crate) timeout: Duration,
    pub(crate) idle: Duration,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) person: crate::person::Options,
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
pub struct Builder(pub(crate) Config);

impl Builder {
    pub(crate) fn new() -> Self {
        Self(Config {
            source: Source::Launch,
            #[cfg(feature = "remote")]
            headers: Vec::new(),
            chrome: None,
            arguments: Vec::new(),
            data_dir: None,
            isolated: false,
            headed: false,
            policy: Policy::standard(),
            approver: None,
            secrets: Secrets::none(),
            reach: Reach::Page,
            tabs: false,
            upload_root: None,
            download_dir: None,
            timeout: Duration::from_secs(30),
            idle: Duration::from_secs(600),
            store: Arc::new(MemoryStore::new()),
            person: crate::person::Options::default(),
        })
    }

    /// The browser to launch.
    ///
    /// Default: what [`find_browser`](crate::find_browser) finds.
    pub fn chrome(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.chrome = Some(path.into());
        self
    }

    /// Adds a flag to the command line of the browser. It comes after ours, so it can undo them.
    pub fn chrome_arg(mut self, argument: impl Into<OsString>) -> Self {
        self.0.arguments.push(argument.into());
        self
    }

    /// Uses a browser that the host already owns, and launches none. Only tabs that pagehand opens
    /// are touched. Once the transport ends, every call fails.
    pub fn transport(mut self, transport: impl Transport) -> Self {
        self.0.source = Source::Transport(Arc::new(transport));
        self
    }

    /// Where the profile and the pictures of picks are kept. The folder is created for its owner only.
    ///
    /// Default: [`default_data_dir`](crate::default_data_dir).
    pub fn data_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.data_dir = Some(path.into());
        self
    }

    /// Uses a throwaway profile. One is also used, and the first reply says so, when the persistent
    /// profile is in use.
    ///
    /// Default: a persistent profile, so that logins survive.
    pub fn isolated(mut self, isolated: bool) -> Self {
        self.0.isolated = isolated;
        self
    }

    /// Shows the browser's window.
    ///
    /// Default: hidden.
    pub fn headed(mut self, headed: bool) -> Self {
        self.0.headed = headed;
        self
    }

    /// What needs a person's approval, and which hosts may be reached.
    ///
    /// Default: [`Policy::standard`], under which nothing opens without an [approver](Self::approver).
    pub fn policy(mut self, policy: Policy) -> Self {
        self.0.policy = policy;
        self
    }

    /// Who is asked, where the policy says to ask.
    ///
    /// Default: nobody, and so the answer is no.
    pub fn approver(mut self, approver: impl Approver) -> Self {
        self.0.approver = Some(Arc::new(approver));
        self
    }

    /// Values that are typed by their `$name` and masked wherever a page repeats them.
    ///
    /// Default: none, and so no password can be typed.
    pub fn secrets(mut self, secrets: Secrets) -> Self {
        self.0.secrets = secrets;
        self
    }

    /// Whether cross-origin frames and closed shadow roots are entered.
    ///
    /// Default: [`Reach::Page`].
    pub fn reach(mut self, reach: Reach) -> Self {
        self.0.reach = reach;
        self
    }

    /// Makes pop-ups tabs of their own, and offers `browser_tabs`.
    ///
    /// Default: a pop-up takes the page's place, and going back returns to its opener.
    pub fn tabs(mut self, tabs: bool) -> Self {
        self.0.tabs = tabs;
        self
    }

    /// Offers `browser_upload`, for the files inside this folder.
    ///
    /// Default: no uploads.
    pub fn upload_root(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.upload_root = Some(path.into());
        self
    }

    /// Saves downloads in this folder, under safe names and never over another file.
    ///
    /// Default: downloads are cancelled.
    pub fn download_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.download_dir = Some(path.into());
        self
    }

    /// The limit for one action. Launching and waiting for a person do not count.
    ///
    /// Default: 30 seconds.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.0.timeout = limit.min(MAX_LIMIT);
        self
    }

    /// How long a session may go unused before its pages are closed, and with the last of them the
    /// browser. The next call starts again, and says so.
    ///
    /// Default: 10 minutes.
    pub fn idle(mut self, limit: Duration) -> Self {
        self.0.idle = limit.min(MAX_LIMIT);
        self
    }

    /// Where procedures are kept.
    ///
    /// Default: in memory.
    pub fn store(mut self, store: impl Store + 'static) -> Self {
        self.0.store = Arc::new(store);
        self
    }

    /// Makes a browser that starts when a session first needs it.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a limit is zero, the upload root is no folder, an address or a header is
    /// malformed, or a browser on another machine is to upload or download.
    pub fn build(self) -> Result<Browser, Error> {
        let invalid = |message: String| Err(Error::new(ErrorKind::InvalidInput, message));
        #[cfg(feature = "remote")]
        if let Source::Remote(remote) = &self.0.source {
            remote.check(&self.0)?;
        }
        match &self.0 {
            config if config.timeout.is_zero() || config.idle.is_zero() => {
                invalid("The timeout and the idle limit must be above zero.".to_owned())
            }
            Config { upload_root: Some(root), .. } if !root.is_dir() => {
                invalid(format!("The upload root {} is not a folder.", root.display()))
            }
            _ => Ok(Browser::new(self.0)),
        }
    }

    /// Makes a browser and starts it now. Cancel safe: a browser that was half started is ended.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), `BrowserUnavailable` with the browser's own reason, or `Storage` if a
    /// later release wrote the profile.
    pub async fn launch(self) -> Result<Browser, Error> {
        let browser = self.build()?;
        browser.chromium().await?;
        Ok(browser)
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Config { chrome, isolated, headed, policy, secrets, .. } = &self.0;
        let mut fields = f.debug_struct("Builder");
        fields.field("chrome", chrome).field("isolated", isolated).field("headed", headed);
        fields.field("policy", policy).field("secrets", secrets).finish_non_exhaustive()
    }
}
