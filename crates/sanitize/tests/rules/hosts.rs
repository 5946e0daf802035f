use pagehand_sanitize::{Decision, ErrorKind, Hosts, Policy, Url};
use proptest::prelude::*;

use crate::{kind, mixture, seeded};

fn hosts(list: &str) -> Hosts {
    Hosts::parse([list]).unwrap()
}

fn verdict(decision: Decision) -> &'static str {
    match decision {
        Decision::Allow => "allow",
        Decision::Ask => "ask",
        Decision::Deny(error) => error.kind().code(),
    }
}

fn open(policy: &Policy, url: &str) -> &'static str {
    verdict(policy.open(&Url::parse(url).unwrap()))
}

#[test]
fn spelling_makes_no_difference() {
    for (pattern, inside, outside) in [
        ("Example.COM.", "wss://example.com:8443/", "https://www.example.com"),
        ("example.com", "http://EXAMPLE.com./", "https://example.com@a.test"),
        ("example.com:443", "https://example.com", "http://example.com"),
        ("https://example.com/", "http://example.com", "ftp://example.com"),
        ("*.example.com", "https://a.b.example.com", "https://example.com"),
        ("bücher.test", "https://xn--bcher-kva.test", "https://bucher.test"),
        ("0x7f.1", "http://2130706433", "http://localhost"),
        ("::1", "http://[0:0::1]:80", "http://127.0.0.1"),
        ("[::1]:3000", "http://[::1]:3000", "http://[::1]"),
        ("a.test, b.test,", "https://b.test", "https://c.test"),
    ] {
        assert!(hosts(pattern).matches(inside) && !hosts(pattern).matches(outside), "{pattern}");
    }
}

#[test]
fn patterns_that_would_mislead_are_errors() {
    for pattern in [
        "*",
        "*.",
        "*a.test",
        "a.*.test",
        "*.127.0.0.1",
        ".a.test",
        "a.test/x",
        "a;b",
        "a b",
        "a:x",
        "u@a",
        "file://a",
    ] {
        assert_eq!(kind(Hosts::parse([pattern])), Some(ErrorKind::InvalidInput), "{pattern}");
    }
}

#[test]
fn the_bypass_list_withdraws_loopback_first() {
    assert_eq!(
        hosts("127.0.0.1, *.a.test:8443, ::1").proxy_bypass_list(),
        "<-loopback>;127.0.0.1;*.a.test:8443;*.a.test.:8443;[::1]"
    );
}

#[test]
fn each_policy_asks_when_it_should() {
    for (name, expected) in [
        ("trusted", ["allow", "allow", "allow", "denied", "allow", "allow"]),
        ("standard", ["allow", "ask", "ask", "denied", "allow", "allow"]),
        ("strict", ["allow", "ask", "ask", "denied", "ask", "allow"]),
        ("unattended", ["denied"; 6]),
    ] {
        let policy = name.parse::<Policy>().unwrap().allow(hosts("a.test"));
        let opens =
            ["https://a.test", "https://b.test", "data:,a.test", "file:///a"].map(|url| open(&policy, url));
        assert_eq!(
            [&opens[..], &[verdict(policy.act()), verdict(policy.read())]].concat(),
            expected,
            "{name}"
        );
        assert_eq!(policy.offers_browser(), name != "unattended");
    }
    assert_eq!(kind("lax".parse::<Policy>()), Some(ErrorKind::InvalidInput));
}

#[test]
fn the_fence_outranks_approval() {
    let policy = Policy::standard().allow(hosts("b.test")).only(hosts("a.test"));
    assert_eq!(
        ["https://a.test", "https://b.test", "data:,a"].map(|url| open(&policy, url)),
        ["ask", "denied", "denied"]
    );
    assert!(
        ["wss://a.test", "data:,a", "blob:https://a.test/1", "about:blank"]
            .iter()
            .all(|url| policy.lets_through(url))
    );
    assert!(!["ws://b.test", "file:///a", "garbage"].iter().any(|url| policy.lets_through(url)));
    assert!(!Policy::trusted().only(Hosts::default()).lets_through("https://a.test"));
    assert!(Policy::default().lets_through("https://b.test"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_wildcard_matches_whole_labels_only(label in "[a-w]{1,8}", domain in "[a-w]{1,8}\\.test") {
        let set = hosts(&format!("*.{domain}"));
        let matches = |host: String| set.matches(&format!("https://{host}/"));
        let others = [format!("{label}{domain}"), format!("a.{domain}.{label}.example"), format!("a.example/.{domain}")];
        let subdomain = format!("{label}.{domain}");
        prop_assert!(matches(subdomain) && !others.into_iter().any(matches));
    }

    #[test]
    fn a_set_survives_being_written_out(list in mixture(&["a", "test", "ü", "1", ".", "*.", ":80", ",", ",", "::1"])) {
        for set in list.split(',').filter_map(|pattern| Hosts::parse([pattern]).ok()) {
            prop_assert_eq!(hosts(&set.to_string()), set);
        }
    }
}

#[test]
fn a_content_security_policy_gets_each_host_on_its_own_port_or_on_any() {
    assert_eq!(
        hosts("*.a.test,b.test:8443").policy_sources(),
        "http://*.a.test:* ws://*.a.test:* http://b.test:8443 ws://b.test:8443"
    );
    assert_eq!(Hosts::default().policy_sources(), "");
}

#[test]
fn only_loopback_and_what_no_proxy_lists_are_exempt_from_a_proxy() {
    let all = hosts("localhost,127.0.0.1,wiki.corp.test,notcorp.test");
    let exempt = |no_proxy| {
        let urls = ["localhost", "127.0.0.1", "wiki.corp.test", "notcorp.test"];
        urls.map(|host| all.exempt_from_proxy(no_proxy).matches(&format!("http://{host}/")))
    };
    assert_eq!(exempt(""), [true, true, false, false]);
    assert_eq!(exempt("other.test, .Corp.test"), [true, true, true, false]);
    assert_eq!(exempt("*"), [true; 4]);
}
