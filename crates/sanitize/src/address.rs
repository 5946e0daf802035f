//! From what a model typed to a URL that may load.

use url::{Host, Url};

use crate::Error;
use crate::hosts::is_loopback;

/// The most bytes in an address. It is Chromium's own limit.
const ADDRESS_LIMIT: usize = 2 * 1024 * 1024;

const LOADABLE: [&str; 3] = ["http", "https", "data"];

/// Schemes that are not taken for a host even when digits follow, as in `javascript:1`.
const NEVER_HOSTS: [&str; 9] =
    ["about", "blob", "chrome", "file", "filesystem", "javascript", "sms", "tel", "view-source"];

/// Turns what a model typed into an http, https or data URL.
///
/// Without a scheme, `localhost` and loopback addresses mean http, and any other host means https.
///
/// # Errors
///
/// Other schemes and local paths are denied. What is no address, or passes 2 MiB, is invalid
/// input. Messages do not repeat the address, which may hold a password.
///
/// # Examples
///
/// ```
/// use pagehand_sanitize::{ErrorKind, parse_address};
///
/// assert_eq!(parse_address("example.com/a")?.as_str(), "https://example.com/a");
/// assert_eq!(parse_address("file:///notes.txt").unwrap_err().kind(), ErrorKind::Denied);
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
pub fn parse_address(input: &str) -> Result<Url, Error> {
    if input.len() > ADDRESS_LIMIT {
        return Err(Error::invalid(format!("The URL is longer than the limit of {ADDRESS_LIMIT} bytes.")));
    }
    let input = strip_url_whitespace(input);
    if input.is_empty() {
        return Err(not_an_address("it is empty"));
    }
    if is_local_path(&input) {
        return Err(Error::denied(
            "A path needs an open web page, and local files cannot be opened. Give a full http, https or data URL.",
        ));
    }
    match scheme(&input) {
        Some(scheme) if is_among(scheme, &LOADABLE) => Url::parse(&input).map_err(not_an_address),
        Some(scheme) if is_among(scheme, &NEVER_HOSTS) || !starts_with_port(&input[scheme.len() + 1..]) => {
            Err(Error::denied("That scheme cannot be opened. Only http, https and data URLs load."))
        }
        _ => with_default_scheme(input.strip_prefix("//").unwrap_or(&input)),
    }
}

/// Whether a model typed an address as the list shows one of the page's own site: a path, or a fragment.
pub fn is_relative_address(input: &str) -> bool {
    match strip_url_whitespace(input).as_bytes() {
        [b'/', b'/' | b'\\', ..] => false,
        [first, ..] => matches!(first, b'/' | b'#'),
        [] => false,
    }
}

/// Like [`parse_address`], but a path or a fragment is taken from `page_url`, if that is a web page's.
pub fn resolve_address(input: &str, page_url: &str) -> Result<Url, Error> {
    let page = Url::parse(page_url).ok().filter(|page| matches!(page.scheme(), "http" | "https"));
    match page.filter(|_| is_relative_address(input) && input.len() <= ADDRESS_LIMIT) {
        Some(page) => page.join(&strip_url_whitespace(input)).map_err(not_an_address),
        None => parse_address(input),
    }
}

/// Whether the scheme of `url` is http, https or data. Nothing else is checked.
pub fn may_load(url: &str) -> bool {
    scheme(&strip_url_whitespace(url)).is_some_and(|scheme| is_among(scheme, &LOADABLE))
}

/// The scheme that `url` starts with, in the case in which it is written.
pub(crate) fn scheme(url: &str) -> Option<&str> {
    let end = url.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '-' | '.'))?;
    (url.starts_with(|c: char| c.is_ascii_alphabetic()) && url[end..].starts_with(':')).then(|| &url[..end])
}

pub(crate) fn is_among(scheme: &str, schemes: &[&str]) -> bool {
    schemes.iter().any(|known| known.eq_ignore_ascii_case(scheme))
}

/// Drops what <https://url.spec.whatwg.org/#concept-basic-url-parser> ignores, and other outer white space.
fn strip_url_whitespace(url: &str) -> String {
    url.trim_matches(|c: char| c <= ' ' || c.is_whitespace() || c == '\u{feff}')
        .replace(['\t', '\n', '\r'], "")
}

fn is_local_path(input: &str) -> bool {
    match input.as_bytes() {
        [b'/', b'/', next, ..] => matches!(next, b'/' | b'\\'),
        [b'/' | b'\\' | b'~', ..] | [b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    }
}

fn starts_with_port(text: &str) -> bool {
    let port = text.split(['/', '?', '#']).next().unwrap_or_default();
    !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit())
}

fn with_default_scheme(rest: &str) -> Result<Url, Error> {
    let url = Url::parse(&format!("https://{rest}")).map_err(not_an_address)?;
    match url.host() {
        _ if !url.username().is_empty() => Err(not_an_address("it has a user name but no scheme")),
        Some(Host::Domain(name)) if !is_host_name(name) => Err(not_an_address("invalid host name")),
        // The URL standard reads `42` as 0.0.0.42, which nobody means.
        Some(Host::Ipv4(ip)) if ip.octets()[0] == 0 && !ip.is_unspecified() => {
            Err(not_an_address("invalid host name"))
        }
        // Parsed afresh, because the first parse drops an explicit port 443.
        _ if is_loopback(&url) => Url::parse(&format!("http://{rest}")).map_err(not_an_address),
        _ => Ok(url),
    }
}

/// Whether an ASCII domain has only the characters of real host names. The URL standard allows many more.
pub(crate) fn is_host_name(name: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
    };
    name.strip_suffix('.').unwrap_or(name).split('.').all(is_label)
}

fn not_an_address(reason: impl std::fmt::Display) -> Error {
    Error::invalid(format!("That is not a URL: {reason}. Give one such as https://example.com/page."))
}
