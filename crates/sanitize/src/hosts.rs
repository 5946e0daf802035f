//! Sets of hosts, as people write them in flags and files.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use url::{Host, Url};

use crate::Error;
use crate::address::{is_among, is_host_name};
use crate::text::excerpt;

const NETWORK_SCHEMES: [&str; 4] = ["http", "https", "ws", "wss"];
/// Top-level domains that name no host of the internet.
const PRIVATE_DOMAINS: [&str; 8] =
    ["arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain"];

/// A set of host patterns. It displays as a comma-separated list that parses to the same set.
///
/// ```
/// use pagehand_sanitize::Hosts;
///
/// let hosts: Hosts = "*.example.com, localhost:8080".parse()?;
/// assert!(hosts.matches("https://docs.example.com/start"));
/// assert!(!hosts.matches("https://example.com.other.test/"));
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hosts(Vec<Pattern>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Pattern {
    /// As a URL serialises it, without a trailing dot.
    host: String,
    is_domain: bool,
    subdomains: bool,
    port: Option<u16>,
}

impl Hosts {
    /// Parses patterns, each of which may be a comma-separated list.
    ///
    /// `example.com` matches that host on any port, `example.com:8443` on one, and `*.example.com` its
    /// subdomains but not itself. Case, a trailing dot, Unicode and the spelling of an IP address make no
    /// difference. A pasted `https://example.com/` stands for its host, under any scheme.
    ///
    /// # Errors
    ///
    /// Other wildcards, paths and user names are invalid input, since they would not mean what they say.
    pub fn parse(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut hosts = Self::default();
        for list in patterns {
            for text in list.as_ref().split(',').map(str::trim).filter(|text| !text.is_empty()) {
                hosts.0.push(Pattern::parse(text).ok_or_else(|| not_a_pattern(text))?);
            }
        }
        Ok(hosts)
    }

    /// Whether there are no patterns, so that nothing matches.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `url` is an http, https, ws or wss URL or origin on one of these hosts.
    pub fn matches(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.contains(&url))
    }

    /// The same set as a value for Chromium's `--proxy-bypass-list`.
    ///
    /// It starts with `<-loopback>`, which withdraws Chromium's own exemption of loopback and link-local
    /// hosts. Later rules override earlier ones, so those hosts still pass if they are in the set.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn proxy_bypass_list(&self) -> String {
        let mut rules = vec!["<-loopback>".to_owned()];
        for pattern in &self.0 {
            rules.push(pattern.to_string());
            // Chromium compares names literally.
            if pattern.is_domain {
                rules.push(Pattern { host: format!("{}.", pattern.host), ..*pattern }.to_string());
            }
        }
        rules.join(";")
    }

    /// The same set as sources of a content security policy. That has no way to name an IPv6 address.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn policy_sources(&self) -> String {
        let sources = |pattern: &Pattern| {
            let port = if pattern.port.is_some() { "" } else { ":*" };
            format!("http://{pattern}{port} ws://{pattern}{port}")
        };
        self.0.iter().map(sources).collect::<Vec<_>>().join(" ")
    }

    /// Those of the set that no proxy is used for: loopback, and what a `no_proxy` variable lists.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn exempt_from_proxy(&self, no_proxy: &str) -> Self {
        let listed: Vec<_> = no_proxy.split(',').map(|entry| entry.trim().to_ascii_lowercase()).collect();
        let is_exempt = |pattern: &&Pattern| {
            let is_under = |domain: &str| format!(".{}", pattern.host).ends_with(&format!(".{domain}"));
            Url::parse(&format!("http://{}", pattern.host)).is_ok_and(|url| is_loopback(&url))
                || listed.iter().any(|entry| entry == "*" || is_under(entry.trim_start_matches(['*', '.'])))
        };
        Self(self.0.iter().filter(is_exempt).cloned().collect())
    }

    /// Whether the set has the host of `url` on some port.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn has_host_of(&self, url: &str) -> bool {
        let on_any_port = |pattern: &Pattern| Pattern { port: None, ..pattern.clone() };
        Self(self.0.iter().map(on_any_port).collect()).matches(url)
    }

    pub(crate) fn contains(&self, url: &Url) -> bool {
        NETWORK_SCHEMES.contains(&url.scheme()) && self.0.iter().any(|pattern| pattern.matches(url))
    }

    pub(crate) fn extend(&mut self, other: Hosts) {
        self.0.extend(other.0);
    }
}

impl FromStr for Hosts {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self, Error> {
        Self::parse([list])
    }
}

impl fmt::Display for Hosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Pattern::to_string).collect::<Vec<_>>().join(", "))
    }
}

impl Pattern {
    fn parse(text: &str) -> Option<Self> {
        let text = match text.split_once("://") {
            Some((scheme, rest)) => is_among(scheme, &NETWORK_SCHEMES).then_some(rest)?,
            None => text,
        };
        let text = text.strip_suffix('/').unwrap_or(text);
        let (text, subdomains) = text.strip_prefix("*.").map_or((text, false), |parent| (parent, true));
        let (host, port) = match (text.parse::<Ipv6Addr>(), text.rsplit_once(':')) {
            (Ok(address), _) => (Host::Ipv6(address), None),
            (_, Some((host, port))) if !text.ends_with(']') => {
                (Host::parse(host).ok()?, Some(port.parse().ok()?))
            }
            _ => (Host::parse(text).ok()?, None),
        };
        let (host, is_domain) = match host {
            Host::Domain(name) => (is_host_name(&name).then(|| name.trim_end_matches('.').to_owned())?, true),
            address => (address.to_string(), false),
        };
        (is_domain || !subdomains).then_some(Self { host, is_domain, subdomains, port })
    }

    fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let prefix = host.strip_suffix('.').unwrap_or(host).strip_suffix(&self.host);
        let is_host = |prefix: &str| if self.subdomains { prefix.ends_with('.') } else { prefix.is_empty() };
        prefix.is_some_and(is_host) && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.subdomains { "*." } else { "" }, self.host)?;
        if let Some(port) = self.port {
            write!(f, ":{port}")?;
        }
        Ok(())
    }
}

/// Whether a URL's host is this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        None => false,
    }
}

/// Whether a URL's host, as it is written, is this machine or one on a private network.
pub(crate) fn is_private(url: &Url) -> bool {
    // 100.64.0.0/10 is shared address space (RFC 6598), which VPNs use.
    let is_private_v4 = |ip: Ipv4Addr| {
        let [first, second, ..] = ip.octets();
        ip.is_private() || ip.is_link_local() || first == 0 || (first == 100 && second & 0xc0 == 64)
    };
    is_loopback(url)
        || match url.host() {
            Some(Host::Domain(name)) => match name.trim_end_matches('.').rsplit_once('.') {
                Some((_, last_label)) => PRIVATE_DOMAINS.contains(&last_label),
                None => true,
            },
            Some(Host::Ipv4(ip)) => is_private_v4(ip),
            Some(Host::Ipv6(ip)) => {
                ip.is_unique_local()
                    || ip.is_unicast_link_local()
                    || ip.to_ipv4_mapped().is_some_and(is_private_v4)
            }
            None => false,
        }
}

fn not_a_pattern(text: &str) -> Error {
    let without_credentials = text.rfind('@').map_or(text, |at| &text[at..]);
    Error::invalid(format!(
        "{} is not a host. Write example.com, example.com:8443 or *.example.com, with no path or other wildcard.",
        excerpt(without_credentials)
    ))
}
