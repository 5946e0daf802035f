//! The host's settings, as plain data. Callbacks and stores are not settings, and are kept by their users.

mod budget;
mod certificates;
mod credentials;
mod device;
mod proxy;
mod secrets;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind, Policy, Secrets};

pub(crate) use self::budget::Budget;
pub(crate) use self::certificates::Trusted;
pub(crate) use self::credentials::Credentials;
pub use self::device::ColorScheme;
pub(crate) use self::device::Device;
pub(crate) use self::proxy::Proxy;
pub(crate) use self::secrets::SessionSecrets;
use crate::storage_state::StorageState;

/// The size of a hidden browser's viewport, in CSS pixels.
pub(crate) const VIEWPORT: (i64, i64) = (1280, 800);

/// How far into a page the agent can see and act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reach {
    /// Cross-origin frames and closed shadow roots are declared unread.
    #[default]
    Page,
    /// Cross-origin frames and closed shadow roots are read and operated too.
    All,
}

#[derive(Clone, Default)]
pub(crate) struct Config {
    pub(crate) browser: BrowserConfig,
    pub(crate) context: ContextConfig,
}

impl Config {
    /// Refuses the settings that need a whole browser, if we have only page channels.
    pub(crate) fn check_page(&self) -> Result<(), Error> {
        let (browser, context) = (&self.browser, &self.context);
        let given = [
            (context.state.is_some(), "state"),
            (browser.isolated, "isolated"),
            (context.save_state.is_some(), "save_state"),
            (context.proxy.is_some(), "proxy"),
            (context.download_dir.is_some(), "download_dir"),
            (context.cdp_target.is_some(), "cdp_target"),
        ];
        match given.into_iter().find(|&(is_given, _)| is_given && browser.is_page()) {
            Some((_, name)) => Err(needs_whole_browser(&format!("The option {name}"))),
            None => Ok(()),
        }
    }

    /// Refuses an argument for the browser that would send requests round a fence or a proxy.
    pub(crate) fn check_route(&self) -> Result<(), Error> {
        const ROUTING: [&str; 5] = [
            "--proxy-server",
            "--proxy-pac-url",
            "--proxy-auto-detect",
            "--proxy-bypass-list",
            "--no-proxy-server",
        ];
        let is_given = |flag: &&str| {
            self.browser.arguments.iter().any(|given| given.as_encoded_bytes().starts_with(flag.as_bytes()))
        };
        match ROUTING.into_iter().find(is_given).filter(|_| self.context.restricts_network()) {
            Some(flag) => Err(invalid(format!(
                "The browser's argument {flag} would undo the fence or the proxy. Give --proxy or Builder::proxy in its place."
            ))),
            None => Ok(()),
        }
    }
}

/// Where the browser comes from, and how it is run. It may hold credentials, so it has no `Debug`.
#[derive(Clone, Default)]
pub(crate) struct BrowserConfig {
    pub(crate) source: Source,
    /// Sent with each request to a [`Source::Remote`].
    #[cfg(feature = "remote")]
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) chrome: Option<PathBuf>,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) data_dir: Option<PathBuf>,
    pub(crate) isolated: bool,
    pub(crate) headed: bool,
    pub(crate) requires_profile: bool,
    /// The PEM files that the host named, and what was read from them when the browser was built.
    pub(crate) certificate_files: Vec<PathBuf>,
    pub(crate) trusted: Trusted,
}

/// What a session may do, and for how long.
#[derive(Clone)]
pub(crate) struct ContextConfig {
    pub(crate) policy: Policy,
    pub(crate) secrets: SessionSecrets,
    /// CSS selectors of the fields that the host has declared to be so.
    pub(crate) sensitive_fields: Vec<String>,
    pub(crate) ordinary_fields: Vec<String>,
    pub(crate) reach: Reach,
    pub(crate) tabs: bool,
    pub(crate) responses: bool,
    pub(crate) upload_root: Option<PathBuf>,
    pub(crate) download_dir: Option<PathBuf>,
    pub(crate) timeout: Duration,
    pub(crate) idle: Duration,
    pub(crate) budget: Budget,
    pub(crate) device: Device,
    /// As the host gave it, with any password.
    pub(crate) proxy: Option<String>,
    pub(crate) credentials: Credentials,
    pub(crate) state: Option<StorageState>,
    pub(crate) save_state: Option<PathBuf>,
    /// Whether `state` was read from that file.
    pub(crate) saves_to_its_state: bool,
    pub(crate) trace: Option<PathBuf>,
    pub(crate) har: Option<PathBuf>,
    pub(crate) har_cookies: bool,
    pub(crate) har_bodies: bool,
    /// The id of an open tab to work in.
    pub(crate) cdp_target: Option<String>,
    /// Set for a context that restricts the network in a browser that was launched without that in mind.
    pub(crate) removes_webrtc: bool,
}

#[derive(Clone, Default)]
pub(crate) enum Source {
    #[default]
    Launch,
    /// The host's own [`Transport`](crate::Transport).
    Transport,
    /// The host's own [`PageChannel`](crate::channel::PageChannel).
    Page,
    #[cfg(feature = "remote")]
    Remote(Remote),
    /// The address of one page's socket.
    #[cfg(feature = "remote")]
    PageSocket(Remote),
    #[cfg(feature = "extension")]
    Extension,
}

/// A CDP or WebDriver address, as the host gave it.
#[cfg(feature = "remote")]
#[derive(Clone)]
pub(crate) struct Remote {
    pub(crate) url: String,
    pub(crate) is_grid: bool,
}

impl BrowserConfig {
    pub(crate) fn is_launched(&self) -> bool {
        matches!(self.source, Source::Launch)
    }

    /// Whether nobody else uses the browser.
    pub(crate) fn is_exclusive(&self) -> bool {
        #[cfg(feature = "remote")]
        if let Source::Remote(remote) = &self.source {
            return remote.is_grid;
        }
        self.is_launched()
    }

    /// Whether we have only page channels, and no browser's.
    pub(crate) fn is_page(&self) -> bool {
        match self.source {
            Source::Launch | Source::Transport => false,
            Source::Page => true,
            #[cfg(feature = "remote")]
            Source::Remote(_) => false,
            #[cfg(feature = "remote")]
            Source::PageSocket(_) => true,
            #[cfg(feature = "extension")]
            Source::Extension => true,
        }
    }

    pub(crate) fn is_extension(&self) -> bool {
        #[cfg(feature = "extension")]
        if matches!(self.source, Source::Extension) {
            return true;
        }
        false
    }

    /// Whether another browser can be had once this one is closed.
    pub(crate) fn is_replaceable(&self) -> bool {
        !matches!(self.source, Source::Transport)
    }

    /// Whether the browser is known to have no window.
    pub(crate) fn is_hidden(&self) -> bool {
        self.is_launched() && !self.headed
    }
}

impl ContextConfig {
    /// Finds what is wrong with the settings, without a browser. It looks at the disk.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.timeout.is_zero() || self.idle.is_zero() {
            return Err(invalid("The timeout and the idle limit must be above zero."));
        }
        if !budget::LIMITS.contains(&self.budget.0) {
            let (least, most) = budget::LIMITS.into_inner();
            return Err(invalid(format!("The reply limit must be from {least} to {most} characters.")));
        }
        if let Some(root) = self.upload_root.as_ref().filter(|root| !root.is_dir()) {
            return Err(invalid(format!("The upload root {} is not a folder.", root.display())));
        }
        self.device.check()?;
        self.credentials.check(&self.secrets)?;
        if let Some(proxy) = self.proxy()? {
            proxy.check(self.policy.fence().is_some(), &self.secrets)?;
        }
        if self.cdp_target.is_some() {
            self.check_adoptable()?;
        }
        self.save_state.as_deref().map_or(Ok(()), crate::files::check_writable)
    }

    /// Keeps the secrets that serve a header, a proxy or HTTP sign-in from being typed.
    pub(crate) fn reserve_secrets(&mut self) {
        let mut secrets = Secrets::clone(&self.secrets);
        let login = self.proxy().ok().flatten().and_then(|proxy| proxy.login);
        for text in self.credentials.texts().chain(login.iter().flat_map(|(user, password)| [user, password]))
        {
            secrets.reserve_for_requests(text);
        }
        self.secrets = secrets.into();
    }

    /// Fails for the settings that hold only in a context of our own.
    pub(crate) fn check_adoptable(&self) -> Result<(), Error> {
        if self.restricts_network()
            || self.download_dir.is_some()
            || self.state.is_some()
            || self.save_state.is_some()
        {
            return Err(invalid(
                "An adopted tab stays in its owner's context, so it can have no fence, proxy, download folder \
                 or login state. Leave those out.",
            ));
        }
        Ok(())
    }

    pub(crate) fn proxy(&self) -> Result<Option<Proxy>, Error> {
        self.proxy.as_deref().map(Proxy::parse).transpose()
    }

    /// Whether nothing may leave by the machine's own route.
    pub(crate) fn restricts_network(&self) -> bool {
        self.proxy.is_some() || self.policy.fence().is_some()
    }

    pub(crate) fn is_recorded(&self) -> bool {
        self.trace.is_some() || self.har.is_some()
    }
}

pub(crate) fn needs_whole_browser(what: &str) -> Error {
    invalid(format!(
        "{what} needs a whole browser. In a page that is lent, the logins, the network and the downloads stay its owner's."
    ))
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

impl Default for ContextConfig {
    fn default() -> Self {
        Self {
            policy: Policy::standard(),
            secrets: SessionSecrets::default(),
            sensitive_fields: Vec::new(),
            ordinary_fields: Vec::new(),
            reach: Reach::Page,
            tabs: false,
            responses: false,
            upload_root: None,
            download_dir: None,
            timeout: Duration::from_secs(30),
            idle: Duration::from_secs(600),
            budget: Budget::default(),
            device: Device::default(),
            proxy: None,
            credentials: Credentials::default(),
            state: None,
            save_state: None,
            saves_to_its_state: false,
            trace: None,
            har: None,
            har_cookies: false,
            har_bodies: false,
            cdp_target: None,
            removes_webrtc: false,
        }
    }
}
