//! What a person's answers mean for the requests that pages make afterwards.

use std::collections::HashSet;

use url::{Position, Url};

use crate::Policy;
use crate::hosts::is_private;

/// The hosts that one session has been allowed and refused.
#[derive(Debug, Default)]
pub struct Consent {
    /// Each as its host and port.
    approved: HashSet<(String, Option<u16>)>,
    refused_hosts: HashSet<String>,
    /// Without their queries. A refusal on a host that is approved holds for that address alone.
    refused_addresses: HashSet<String>,
}

/// Whether a request that a page has started may go out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    /// It may.
    Free,
    /// The person has refused its host or its address.
    Refused,
    /// A page on a public host leads to a private address, which nobody has approved.
    Private,
}

impl Consent {
    /// Notes that `url` may be opened. That undoes an earlier refusal.
    pub fn approve(&mut self, url: &Url) {
        self.approved.insert(authority(url));
        self.refused_addresses.remove(address(url));
    }

    /// Notes that the person was asked about `url`, and did not allow it.
    pub fn refuse(&mut self, url: &Url) {
        if url.has_host() {
            self.refused_hosts.insert(authority(url).0);
            self.refused_addresses.insert(address(url).to_owned());
        }
    }

    /// Judges a request for `url`. If it loads a page or a frame, `initiators` are the addresses of those that may
    /// have led to it. One that is no web address counts as public.
    pub fn passage(&self, policy: &Policy, url: &str, initiators: &[String]) -> Passage {
        if self.refused_hosts.is_empty() && initiators.is_empty() {
            return Passage::Free;
        }
        let Some(url) = Url::parse(url).ok().filter(|url| !policy.trusts(url)) else { return Passage::Free };
        let authority = authority(&url);
        let is_public = |initiator: &String| !Url::parse(initiator).is_ok_and(|url| is_private(&url));
        if self.refused_addresses.contains(address(&url)) {
            Passage::Refused
        } else if self.approved.contains(&authority) {
            Passage::Free
        } else if self.refused_hosts.contains(&authority.0) {
            Passage::Refused
        } else if is_private(&url) && initiators.iter().any(is_public) {
            Passage::Private
        } else {
            Passage::Free
        }
    }
}

/// The port is left out where it is the scheme's own, so that a site may redirect from http to https.
fn authority(url: &Url) -> (String, Option<u16>) {
    (url.host_str().unwrap_or_default().trim_end_matches('.').to_owned(), url.port())
}

fn address(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPath]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn a_refusal_holds_for_the_whole_host_until_it_is_approved() {
        let (mut consent, policy) = (Consent::default(), Policy::standard());
        consent.refuse(&url("https://a.test/x"));
        for refused in ["https://a.test/y", "http://A.test.:8080/", "https://ana@a.test/x"] {
            assert_eq!(consent.passage(&policy, refused, &[]), Passage::Refused, "{refused}");
        }
        assert_eq!(consent.passage(&policy, "https://b.test/", &[]), Passage::Free);
        consent.approve(&url("https://a.test/y"));
        assert_eq!(consent.passage(&policy, "https://a.test/z", &[]), Passage::Free);
        assert_eq!(consent.passage(&policy, "https://a.test/x?again", &[]), Passage::Refused);
        consent.approve(&url("https://a.test/x"));
        assert_eq!(consent.passage(&policy, "https://a.test/x", &[]), Passage::Free);
    }

    #[test]
    fn only_a_public_page_needs_consent_to_lead_to_a_private_address() {
        let passage =
            |policy: &Policy, to, from: &str| Consent::default().passage(policy, to, &[from.to_owned()]);
        let (standard, public) = (Policy::standard(), "https://news.example");
        for private in [
            "http://127.1/",
            "http://0.0.0.0:80/",
            "http://app.localhost/",
            "http://192.168.0.1/",
            "http://172.20.0.1/",
            "http://169.254.1.1/",
            "http://100.100.1.1/",
            "http://[::1]/",
            "http://[fd00::1]/",
            "http://[::ffff:10.0.0.1]/",
            "http://router/",
            "http://printer.local./",
        ] {
            assert_eq!(passage(&standard, private, public), Passage::Private, "{private}");
            assert_eq!(passage(&Policy::unasked(), private, "null"), Passage::Private, "{private}");
            assert_eq!(passage(&standard, private, "http://localhost:3000"), Passage::Free, "{private}");
            assert_eq!(passage(&Policy::trusted(), private, public), Passage::Free, "{private}");
        }
        assert_eq!(passage(&standard, "http://172.32.0.1/", public), Passage::Free);
        assert_eq!(
            passage(&standard.allow("router".parse().unwrap()), "http://router/", public),
            Passage::Free
        );
    }
}
