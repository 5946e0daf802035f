//! What a model may do without asking, after asking, or not at all.

use std::str::FromStr;

use url::Url;

use crate::address::may_load;
use crate::text::{clip, excerpt};
use crate::{Error, Hosts};

/// The host application's rules. It only decides: asking and blocking are the caller's work.
///
/// Default: [`Policy::standard`]. It parses from `trusted`, `standard`, `strict` or `unattended`.
///
/// ```
/// use pagehand_sanitize::{Decision, Hosts, Policy, parse_address};
///
/// let policy = Policy::standard()
///     .allow(Hosts::parse(["docs.example.com"])?)
///     .only(Hosts::parse(["*.example.com"])?);
/// assert!(matches!(policy.open(&parse_address("docs.example.com")?), Decision::Allow));
/// assert!(matches!(policy.open(&parse_address("shop.example.com")?), Decision::Ask));
/// assert!(matches!(policy.open(&parse_address("example.net")?), Decision::Deny(_)));
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    level: Level,
    allowed: Hosts,
    fence: Option<Hosts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Level {
    Trusted,
    /// Trusted only for want of anybody to ask.
    Unasked,
    #[default]
    Standard,
    Strict,
    Unattended,
}

/// A [`Policy`]'s answer.
///
/// These three are all there will be, so that no caller has to guess whether an unknown answer is a yes.
#[derive(Clone, Debug)]
#[must_use]
pub enum Decision {
    /// Go ahead.
    Allow,
    /// Go ahead only if a person says yes.
    Ask,
    /// Refuse with this error, and ask nobody.
    Deny(Error),
}

impl Policy {
    /// A policy that allows everything without asking.
    pub fn trusted() -> Self {
        Self { level: Level::Trusted, ..Self::default() }
    }

    /// As [`trusted`](Self::trusted), for a program whose user chose no policy and cannot be asked. A page on a
    /// public host still does not lead the tab to a private address.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn unasked() -> Self {
        Self { level: Level::Unasked, ..Self::default() }
    }

    /// Asks before each URL that the model opens, and before a page on a public host leads the tab to a private
    /// address.
    pub fn standard() -> Self {
        Self::default()
    }

    /// Asks before each URL that the model opens, and before each action in a page.
    pub fn strict() -> Self {
        Self { level: Level::Strict, ..Self::default() }
    }

    /// Denies everything: an agent that nobody watches gets no browser tools.
    pub fn unattended() -> Self {
        Self { level: Level::Unattended, ..Self::default() }
    }

    /// Adds hosts that open without asking. Actions in their pages still ask, and a fence still holds.
    ///
    /// Default: none.
    #[must_use]
    pub fn allow(mut self, hosts: Hosts) -> Self {
        self.allowed.extend(hosts);
        self
    }

    /// Sets up a fence, or widens it: no request reaches any other host. An empty set lets nothing through.
    ///
    /// Default: no fence.
    #[must_use]
    pub fn only(mut self, hosts: Hosts) -> Self {
        self.fence.get_or_insert_default().extend(hosts);
        self
    }

    /// Replaces those parts that are given: when to ask (as `level` does), the allowed hosts and the fence.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn amended(self, level: Option<Self>, allowed: Option<Hosts>, fence: Option<Hosts>) -> Self {
        Self {
            level: level.map_or(self.level, |policy| policy.level),
            allowed: allowed.unwrap_or(self.allowed),
            fence: fence.or(self.fence),
        }
    }

    /// The hosts inside the fence, if there is one.
    pub fn fence(&self) -> Option<&Hosts> {
        self.fence.as_ref()
    }

    /// Whether browser tools are offered at all.
    pub fn offers_browser(&self) -> bool {
        self.level != Level::Unattended
    }

    /// Decides on opening `url`. A `data:` URL has no host: it is never pre-approved, and a fence refuses it.
    pub fn open(&self, url: &Url) -> Decision {
        match (self.level, &self.fence) {
            (Level::Unattended, _) => no_browser(),
            _ if !may_load(url.as_str()) => {
                Decision::Deny(Error::denied("Only http, https and data URLs load."))
            }
            (_, Some(fence)) if !fence.contains(url) => Decision::Deny(outside(fence, url)),
            (Level::Trusted | Level::Unasked, _) => Decision::Allow,
            _ if self.allowed.contains(url) => Decision::Allow,
            (Level::Standard | Level::Strict, _) => Decision::Ask,
        }
    }

    /// Decides on a private address to which a page on a public host leads.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn detour(&self, url: &Url) -> Decision {
        match self.open(url) {
            Decision::Allow if !self.trusts(url) => Decision::Deny(Error::denied(
                "A page on a public host leads to a private address, and there is nobody to approve that. The host can \
                 allow that address, or choose the trusted policy.",
            )),
            decision => decision,
        }
    }

    /// Decides on an action in a page, such as a click.
    pub fn act(&self) -> Decision {
        match self.level {
            Level::Trusted | Level::Unasked | Level::Standard => Decision::Allow,
            Level::Strict => Decision::Ask,
            Level::Unattended => no_browser(),
        }
    }

    /// Decides on reading a page, which never asks.
    pub fn read(&self) -> Decision {
        if self.offers_browser() { Decision::Allow } else { no_browser() }
    }

    /// Whether a page may lead to `url` with nobody's consent.
    pub(crate) fn trusts(&self, url: &Url) -> bool {
        self.level == Level::Trusted || self.allowed.contains(url)
    }

    /// Whether the fence lets a request through. `data:`, `blob:` and `about:` reach no host, and pass.
    pub fn lets_through(&self, request_url: &str) -> bool {
        self.fence.as_ref().is_none_or(|fence| {
            Url::parse(request_url)
                .is_ok_and(|url| matches!(url.scheme(), "data" | "blob" | "about") || fence.contains(&url))
        })
    }
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_ascii_lowercase().as_str() {
            "trusted" => Ok(Self::trusted()),
            "standard" => Ok(Self::standard()),
            "strict" => Ok(Self::strict()),
            "unattended" => Ok(Self::unattended()),
            _ => Err(Error::invalid(format!(
                "{} is not a policy. Choose trusted, standard, strict or unattended.",
                excerpt(name)
            ))),
        }
    }
}

fn no_browser() -> Decision {
    Decision::Deny(Error::denied("The browser is not available to an unattended agent. Go on without it."))
}

fn outside(fence: &Hosts, url: &Url) -> Error {
    let host = url.host_str().unwrap_or("A data URL");
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let inside = if fence.is_empty() { "no host".into() } else { format!("only {fence}") };
    Error::denied(format!("{}{port} is outside the fence. This browser may reach {inside}.", clip(host, 253)))
}
