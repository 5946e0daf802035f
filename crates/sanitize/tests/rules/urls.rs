use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use pagehand_sanitize::internal::{
    MaskedUrls, bare_url, host_of, is_masked_url, may_load, resolve_address, short_url,
};
use pagehand_sanitize::{ErrorKind, Secrets, clean_url, parse_address};
use proptest::prelude::*;

use crate::{SECRET, kind, mixture, rows, secret, seeded};

fn clean(url: &str) -> String {
    clean_url(url, &Secrets::none())
}

#[rustfmt::skip]
fn url_text() -> impl Strategy<Value = String> {
    mixture(&[
        "https://", "data:", "//", "/", "\\", "a.test", ":", "@", "?", "#", "&", ";", "=", "%", "%3D", "%3F", "%25",
        "%26", "token", "x", "Zk3Jq8Vw2LmN7pRt5YbC0dHs", " ", "\n", "*", "…", "$password", "hunter2", "[unread:",
    ])
}

#[test]
fn urls_are_cleaned_as_the_table_says() {
    for row in rows(include_str!("cases/urls.txt")) {
        let (url, expected) = row.split_once(' ').unwrap_or((row, row));
        assert_eq!(clean(url), expected);
    }
}

#[test]
fn nearly_every_random_token_is_known_by_its_shape() {
    let mut state = 1_u64;
    let mut byte = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state.to_be_bytes()[0]
    };
    let tokens = (0..1000).map(|_| URL_SAFE_NO_PAD.encode([(); 32].map(|()| byte())));
    let missed = tokens.filter(|token| clean(&format!("/?x={token}")) != "/?x=***").count();
    assert!(missed <= 50, "{missed} of 1000");
}

#[test]
fn a_secret_in_a_url_shows_as_its_placeholder() {
    let url = "https://a.test/?password=tr0ub4dor+%263%2F%C3%A9&raw=tr0ub4dor &3/é";
    assert_eq!(clean_url(url, &secret(SECRET)), "https://a.test/?password=$password&raw=$password");
}

#[test]
fn a_token_that_holds_a_secret_is_masked_whole() {
    let url = format!("/?t=eyJhbGciOiJIUzI1NiJ9.{}.c2ln", URL_SAFE_NO_PAD.encode(r#"{"sub":"hunter2"}"#));
    assert_eq!(clean_url(&url, &secret("hunter2")), "/?t=***");
}

#[test]
fn long_urls_are_cut() {
    assert_eq!(clean(&format!("data:text/html,{}", "a ".repeat(99))).chars().count(), 60);
    for padding in 1_985..2_000 {
        let once = clean(&format!("/{}?token=abc&b=1", "a".repeat(padding)));
        assert!(once.chars().count() <= 2_000);
        assert_eq!(clean(&once), once);
    }
}

#[test]
fn links_are_shortened_against_their_page() {
    let short = |url| short_url(url, "https://bob:pw@a.test/list?page=1#top", &Secrets::none());
    assert_eq!(short("https://a.test/list?page=1#row"), "#row");
    assert_eq!(short("https://a.test/list?page=2&token=x"), "/list?page=2&token=***");
    for other in
        ["https://a.test.evil.test/", "https://a.test:8443/", "http://a.test/", "https://a.test//b.test/"]
    {
        assert_eq!(short(other), other);
    }
    assert_eq!(bare_url("https://bob:pw@a.test/x?y=1#z"), "https://a.test/x");
    assert_eq!(host_of("https://bob@A.test:1/").as_deref(), Some("a.test"));
    assert_eq!(host_of("data:,a"), None);
}

#[test]
fn addresses_get_the_scheme_that_was_meant() {
    for (typed, url) in [
        (" example.com ", "https://example.com/"),
        ("example.com:8443/x", "https://example.com:8443/x"),
        ("//example.com", "https://example.com/"),
        ("example.com/?to=http://a.test", "https://example.com/?to=http://a.test"),
        ("localhost:3000", "http://localhost:3000/"),
        ("127.0.0.1:443", "http://127.0.0.1:443/"),
        ("[::1]:3000/a", "http://[::1]:3000/a"),
        ("HT\tTP://Example.com", "http://example.com/"),
        ("data:text/html,<p>a b", "data:text/html,<p>a b"),
    ] {
        assert_eq!(parse_address(typed).unwrap().as_str(), url);
    }
}

#[test]
fn a_path_or_a_fragment_stays_on_the_site_of_the_page() {
    let page = "https://a.test/x/y?q=1";
    for (typed, url) in [
        (" /z?n=2", "https://a.test/z?n=2"),
        ("#end", "https://a.test/x/y?q=1#end"),
        ("//b.test/z", "https://b.test/z"),
        ("b.test/z", "https://b.test/z"),
    ] {
        assert_eq!(resolve_address(typed, page).unwrap().as_str(), url);
    }
    for (typed, page) in [("/\\b.test", page), ("/\t\\b.test", page), ("/z", "data:,a"), ("/z", "")] {
        assert_eq!(kind(resolve_address(typed, page)), Some(ErrorKind::Denied), "{typed}");
    }
}

#[test]
fn other_schemes_and_local_paths_are_denied() {
    #[rustfmt::skip]
    let denied = [
        " FILE:///a.txt", "fi\nle:a", "\u{1}javascript:f()", "javascript:1", "view-source:https://a.test",
        "blob:https://a.test/1", "filesystem:https://a.test/t/a", "about:blank", "chrome://version", "ftp://a.test",
        "/a/b", r"C:\a", "c:/a", "./a.html", "../a", "~/a", r"\\server\a", "///a",
    ];
    for address in denied {
        assert_eq!(kind(parse_address(address)), Some(ErrorKind::Denied), "{address}");
        assert!(!may_load(address));
    }
    for garbage in
        ["", " ", "two words", "https://", "42", "a,b", "bob@a.test", &"a".repeat(2 * 1024 * 1024 + 1)]
    {
        assert_eq!(kind(parse_address(garbage)), Some(ErrorKind::InvalidInput), "{garbage:.20}");
    }
}

#[test]
fn every_mask_is_known_again() {
    for row in rows(include_str!("cases/urls.txt")) {
        let shown = row.rsplit(' ').next().unwrap();
        assert_eq!(is_masked_url(shown), shown.contains("***"), "{shown}");
    }
    assert!(is_masked_url(&clean(&format!("https://a.test/{}", "a".repeat(3000)))));
    for plain in
        ["https://a.test/***", "https://a.test/?q=a***b", "https://a.test/?q=%2A%2A%2A", "data:,?a=***"]
    {
        assert!(!is_masked_url(plain), "{plain}");
    }
}

#[test]
fn a_masked_url_is_restored_or_refused() {
    let (secrets, mut seen) = (secret("hunter2"), MaskedUrls::default());
    for path in ["one?a[]=1&token=x", "one?a[]=1&token=x", "two?token=x", "two?token=y", "users/hunter2"] {
        seen.remember(&format!("https://a.test/{path}"), &secrets);
    }
    let restore =
        |url| seen.restore(parse_address(url).unwrap()).map(String::from).map_err(|error| error.kind());
    assert_eq!(restore("a.test/one?a%5B%5D=1&token=***").as_deref(), Ok("https://a.test/one?a[]=1&token=x"));
    assert_eq!(restore("a.test/one?token=z").as_deref(), Ok("https://a.test/one?token=z"));
    assert_eq!(restore("b.test/one?a[]=1&token=***"), Err(ErrorKind::InvalidInput));
    assert_eq!(restore("a.test/two?token=***"), Err(ErrorKind::Ambiguous));
    assert_eq!(restore("a.test/users/$password"), Err(ErrorKind::Denied));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn cleaning_is_idempotent_and_leaves_no_space_or_secret(url in url_text()) {
        let secrets = secret("hunter2");
        let once = clean_url(&url, &secrets);
        prop_assert!(!once.contains(char::is_whitespace) && !once.contains("hunter2"), "{once}");
        prop_assert_eq!(&clean_url(&once, &secrets), &once);
    }

    #[test]
    fn cleaning_leaves_no_credential(password in "[a-z:@%&=;!]{0,6}", rest in url_text(), nested in any::<bool>()) {
        let mut url = format!("https://USER:{password}PASS@a.test/?token=TOKEN&{rest}");
        if nested {
            url = format!("https://b.test/?to={}", url::form_urlencoded::byte_serialize(url.as_bytes()).collect::<String>());
        }
        for shown in [clean(&url), bare_url(&url), short_url(&url, "https://a.test/", &Secrets::none())] {
            prop_assert!(!["USER", "PASS", "TOKEN"].iter().any(|part| shown.contains(part)), "{shown}");
        }
    }

    #[test]
    fn whatever_parses_may_load(address in url_text()) {
        if let Ok(url) = parse_address(&address) {
            prop_assert!(may_load(url.as_str()));
        }
    }
}
