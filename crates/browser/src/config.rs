//! The host's settings, as plain data. Callbacks and stores are not settings, and are kept by their users.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use pagehand_sanitize::{Policy, Secrets};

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
}

/// What a session may do, and for how long.
#[derive(Clone)]
pub(crate) struct ContextConfig {
    pub(crate) policy: Policy,
    pub(crate) secrets: Secrets,
    /// CSS selectors of the fields that the host has declared to be so.
    pub(crate) sensitive_fields: Vec<String>,
    pub(crate) ordinary_fields: Vec<String>,
    pub(crate) reach: Reach,
    pub(crate) tabs: bool,
    pub(crate) upload_root: Option<PathBuf>,
    pub(crate) download_dir: Option<PathBuf>,
    pub(crate) timeout: Duration,
    pub(crate) idle: Duration,
}

#[derive(Clone, Default)]
pub(crate) enum Source {
    #[default]
    Launch,
    /// The host's own [`Transport`](crate::Transport).
    Transport,
    #[cfg(feature = "remote")]
    Remote(Remote),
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
        match &self.source {
            Source::Launch => true,
            Source::Transport => false,
            #[cfg(feature = "remote")]
            Source::Remote(remote) => remote.is_grid,
        }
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

impl Default for ContextConfig {
    fn default() -> Self {
        Self {
            policy: Policy::standard(),
            secrets: Secrets::none(),
            sensitive_fields: Vec::new(),
            ordinary_fields: Vec::new(),
            reach: Reach::Page,
            tabs: false,
            upload_root: None,
            download_dir: None,
            timeout: Duration::from_secs(30),
            idle: Duration::from_secs(600),
        }
    }
}
