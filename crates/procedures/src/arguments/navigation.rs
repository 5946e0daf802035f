//! The arguments of the actions that load a page, change tabs or wait.

use std::fmt;

use pagehand_sanitize::{Error, Secrets, clean_url};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, check, targets};
use crate::action::is_default;
use crate::mistake::invalid;
use crate::recording::{mask, storable_url};
use crate::setters::setters;
use crate::{Target, limits};

/// Loads a URL. `Debug` does not show its credentials or tokens.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Open {
    /// An http, https or data URL. `example.com` means https, and `/path` the site of the current page.
    pub url: String,
}

impl Open {
    /// Loads `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into() }
    }
}

impl fmt::Debug for Open {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Open").field("url", &clean_url(&self.url, &Secrets::none())).finish()
    }
}

impl Arguments for Open {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::url(&self.url)
    }

    fn address(&self) -> Option<&str> {
        Some(&self.url)
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        self.url = storable_url(&self.url, secrets);
        InHistory::Kept
    }
}

/// Lists, opens, switches or closes tabs. `Debug` does not show the credentials or tokens of the URL.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tabs {
    /// What to do.
    pub op: TabOp,
    /// The tab to switch to or close. Closing defaults to the current one.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = u32::MAX)))]
    pub tab: Option<u32>,
    /// What a new tab loads. Without it, the tab is blank.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
}

impl Tabs {
    /// Does `op`, with no tab or URL named.
    pub fn new(op: TabOp) -> Self {
        Self { op, tab: None, url: None }
    }

    setters! {
        tab: u32 => Some(tab),
        url: impl Into<String> => Some(url.into()),
    }
}

impl fmt::Debug for Tabs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.as_ref().map(|url| clean_url(url, &Secrets::none()));
        f.debug_struct("Tabs").field("op", &self.op).field("tab", &self.tab).field("url", &url).finish()
    }
}

impl Arguments for Tabs {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        if self.op == TabOp::Switch && self.tab.is_none() {
            return Err(invalid("tab is missing. List the tabs to see their numbers."));
        }
        match &self.url {
            Some(address) => check::url(address),
            None => Ok(()),
        }
    }

    fn address(&self) -> Option<&str> {
        if self.op == TabOp::Open { self.url.as_deref() } else { None }
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        if let Some(url) = &mut self.url {
            *url = storable_url(url, secrets);
        }
        InHistory::Kept
    }
}

/// What to do with tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TabOp {
    /// List them.
    List,
    /// Open another.
    Open,
    /// Make one the current tab.
    Switch,
    /// Close one.
    Close,
}

/// Waits for exactly one of a selector, a text and a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Wait {
    /// Wait until this CSS selector matches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub selector: Option<String>,
    /// Wait until this text is shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// Wait for this many milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = crate::limits::WAIT_MS)))]
    pub ms: Option<u64>,
    /// Wait for the selector or text to go away instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
    /// Wait until the selector's text differs from before the last action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub changed: bool,
    /// Give up after this many milliseconds. Default: the limit for one action.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = crate::limits::WAIT_MS)))]
    pub timeout_ms: Option<u64>,
}

impl Wait {
    const NOTHING: Self =
        Self { selector: None, text: None, ms: None, gone: false, changed: false, timeout_ms: None };

    /// Waits until `selector` matches.
    pub fn selector(selector: impl Into<String>) -> Self {
        Self { selector: Some(selector.into()), ..Self::NOTHING }
    }

    /// Waits until `text` is shown.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::NOTHING }
    }

    /// Waits for `ms` milliseconds.
    pub fn ms(ms: u64) -> Self {
        Self { ms: Some(ms), ..Self::NOTHING }
    }

    setters! {
        gone: bool,
        changed: bool,
        timeout_ms: u64 => Some(timeout_ms),
    }
}

impl Arguments for Wait {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        match (&self.selector, &self.text, self.ms) {
            (Some(selector), None, None) => check::required_text("selector", selector)?,
            (None, Some(text), None) => check::required_text("text", text)?,
            (None, None, Some(_)) => {}
            _ => {
                return Err(invalid(
                    "Give exactly one of selector, text and ms. timeout_ms limits the first two.",
                ));
            }
        }
        if self.changed && (self.selector.is_none() || self.gone) {
            return Err(invalid("changed goes with selector, and not with gone."));
        }
        if self.ms.max(self.timeout_ms) > Some(limits::WAIT_MS) {
            return Err(invalid(format!("A wait lasts {} ms at most.", limits::WAIT_MS)));
        }
        Ok(())
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for text in [&mut self.selector, &mut self.text].into_iter().flatten() {
            mask(text, secrets);
        }
        InHistory::Kept
    }

    fn detail(&self) -> Option<String> {
        match (&self.selector, &self.text) {
            (Some(selector), _) => Some(Target::selector(selector).to_string()),
            (None, Some(text)) => Some(Target::text(text).to_string()),
            (None, None) => self.ms.map(|ms| format!("{ms} ms")),
        }
    }
}
