//! URLs as they are shown.
//!
//! These functions edit the text and do not parse it, so that what a parser would reject is cleaned too,
//! and what needs no cleaning keeps its spelling.

use std::borrow::Cow;

use url::Url;

use crate::Secrets;
use crate::address::{is_among, parse_address, scheme};
use crate::forgery::{escape_entries, escape_markers};
use crate::percent::{percent_decode, percent_encode};
use crate::rewrite::Rewrite;
use crate::text::{clip, strip_invisible};
use crate::token::{is_token, is_token_in_route};

pub(crate) const MASK: &str = "***";
/// A longer URL is cut when it is shown.
pub(crate) const URL_CHARS: usize = 2_000;
/// A longer `data:` URL is cut when it is shown.
const INLINE_URL_CHARS: usize = 60;
/// How deep URLs may lie in one another's parameters. Anything deeper is masked whole.
const NESTING: usize = 4;

/// Makes a URL fit to show: no user name, password, secret or white space, and tokens as `***`.
///
/// Tokens are known by their parameter's name or by their shape, in the query, the fragment, `;name=`
/// path parameters and URLs nested in those. The path itself stays, and so do ids of records and cursors.
/// `data:` and `javascript:` URLs are
/// cut to 60 characters, and others to 2,000. A second pass changes nothing.
pub fn clean_url(raw: &str, secrets: &Secrets) -> String {
    let compact = without_white_space(raw);
    let masked = secrets.mask(&compact);
    let is_inline = scheme(&masked).is_some_and(|scheme| is_among(scheme, &["data", "javascript"]));
    let limit = if is_inline { INLINE_URL_CHARS } else { URL_CHARS };
    let pass = |url: &str| {
        clip(&without_tokens(&escape_entries(&escape_markers(url)), secrets, NESTING), limit).into_owned()
    };
    let mut url = pass(&masked);
    // An edit can change how its surroundings read, as when a cut falls inside a parameter.
    let mut changed = url != masked;
    for _ in 0..NESTING {
        if !changed {
            break;
        }
        let again = pass(&secrets.mask(&url));
        changed = again != url;
        url = again;
    }
    url
}

/// Like [`clean_url`], for an address as somebody wrote it. That may lack its scheme, and still hold a password.
pub fn clean_address(written: &str, secrets: &Secrets) -> String {
    match written.rsplit_once('@').filter(|_| !written.starts_with('/')) {
        Some((_, host)) => clean_url(parse_address(written).as_ref().map_or(host, Url::as_str), secrets),
        None => clean_url(written, secrets),
    }
}

/// Like [`clean_url`], but relative to the page: a link to the same origin shows only its path, query and
/// fragment, and a link within the page only its fragment. Both URLs are as a browser serialises them.
pub fn short_url(raw: &str, page_url: &str, secrets: &Secrets) -> String {
    let (url, page) = (without_credentials(raw), without_credentials(page_url));
    let document = before(&url, &['#']);
    if document.len() < url.len() && document == before(&page, &['#']) {
        return clean_url(&url[document.len()..], secrets);
    }
    let path = origin(&page).and_then(|origin| url.strip_prefix(origin));
    // On its own, a path that starts with two slashes would read as another host.
    clean_url(path.filter(|path| path.starts_with('/') && !path.starts_with("//")).unwrap_or(raw), secrets)
}

/// Like [`clean_url`], but with no query or fragment at all. It knows no secrets: mask those first.
pub fn bare_url(raw: &str) -> String {
    clean_url(before(&without_credentials(&without_white_space(raw)), &['?', '#']), &Secrets::none())
}

/// The host of a URL, in lower case and ASCII, without the port.
pub fn host_of(raw: &str) -> Option<String> {
    Url::parse(raw).ok()?.host_str().map(str::to_owned)
}

/// The same with the port, unless that is the scheme's own.
pub fn host_and_port_of(raw: &str) -> Option<String> {
    let url = Url::parse(raw).ok()?;
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}{port}", url.host_str()?))
}

fn before<'a>(text: &'a str, delimiters: &[char]) -> &'a str {
    text.find(delimiters).map_or(text, |end| &text[..end])
}

fn origin(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    Some(&url[..url.len() - rest.len() + before(rest, &['/', '?', '#']).len()])
}

fn without_white_space(raw: &str) -> Cow<'_, str> {
    if raw.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Cow::Borrowed(raw);
    }
    let joined = strip_invisible(raw).replace(['\t', '\n'], "");
    Cow::Owned(percent_encode(strip_invisible(&joined).trim(), char::is_whitespace))
}

/// Removes the user information from each authority before the query: `blob:` and archive URLs have two.
pub fn without_credentials(url: &str) -> Cow<'_, str> {
    let mut rewrite = Rewrite::new(url);
    let Some(last_at) = url.rfind('@') else { return rewrite.finish() };
    let is_slash = |c| matches!(c, '/' | '\\');
    // After these schemes a browser takes any number of slashes, even none.
    let special = scheme(url).filter(|scheme| is_among(scheme, &["http", "https", "ws", "wss", "ftp"]));
    let first = special.map(|scheme| scheme.len() + 1).or(url.starts_with("//").then_some(0));
    let later = before(url, &['?', '#']).match_indices("://").map(|(at, _)| at + 1);
    for slashes in first.into_iter().chain(later) {
        let rest = url[slashes..].trim_start_matches(is_slash);
        let start = url.len() - rest.len();
        if start < rewrite.position() || start > last_at {
            continue;
        }
        let authority = before(rest, &['/', '\\', '?', '#']);
        let host_start = authority.rfind('@').map_or(0, |at| at + 1);
        if has_broken_port(&authority[host_start..]) {
            // A password with a bare `/`, `?` or `#` in it ends the authority early.
            rewrite.replace(start..last_at + 1, "");
        } else if host_start > 0 {
            rewrite.replace(start..start + host_start, "");
        }
    }
    rewrite.finish()
}

fn has_broken_port(host: &str) -> bool {
    let is_port = |port: &str| port.starts_with('$') || port.bytes().all(|byte| byte.is_ascii_digit());
    !host.starts_with('[') && host.split_once(':').is_some_and(|(_, port)| !is_port(port))
}

fn without_tokens(url: &str, secrets: &Secrets, depth: usize) -> String {
    let url = without_credentials(url);
    let (path, parameters) = url.split_at(before(&url, &['?', '#']).len());
    let mut cleaned = String::with_capacity(url.len());
    for (index, piece) in path.split(';').enumerate() {
        cleaned.push_str(if index > 0 { ";" } else { "" });
        let (parameter, rest) = piece.split_at(before(piece, &['/']).len());
        match parameter.split_once('=') {
            Some((key, value)) if is_masked(key, value, secrets) => cleaned.extend([key, "=", MASK, rest]),
            _ => cleaned.push_str(piece),
        }
    }
    for piece in parameters.split_inclusive(['&', '#']) {
        let (mark, piece) = piece.split_at(usize::from(piece.starts_with('?')));
        cleaned.push_str(mark);
        let parameter = piece.trim_end_matches(['&', '#']);
        push_parameter(&mut cleaned, parameter, secrets, depth);
        cleaned.push_str(&piece[parameter.len()..]);
    }
    cleaned
}

fn push_parameter(cleaned: &mut String, parameter: &str, secrets: &Secrets, depth: usize) {
    let (key, value) = parameter.split_at(before(parameter, &['=']).len());
    // A key can be a token itself, a URL, or a route that holds one: `#/reset/…`.
    let (route, mut previous) = (without_nested_tokens(key, secrets, depth), "");
    for piece in route.split_inclusive(['/', '?']) {
        let word = piece.trim_end_matches(['/', '?']);
        let is_hidden = is_token_in_route(previous, &percent_decode(word));
        cleaned.extend([if is_hidden { MASK } else { word }, &piece[word.len()..]]);
        previous = word;
    }
    if let Some(value) = value.strip_prefix('=') {
        cleaned.push('=');
        match is_masked(key, value, secrets) {
            true => cleaned.push_str(MASK),
            false => cleaned.push_str(&without_nested_tokens(value, secrets, depth)),
        }
    }
}

fn is_masked(key: &str, value: &str, secrets: &Secrets) -> bool {
    let is_hidden = value.trim_matches(['*', '…']).is_empty() || secrets.is_only_placeholders(value);
    !is_hidden && is_token(&percent_decode(key), &percent_decode(value))
}

fn without_nested_tokens<'a>(value: &'a str, secrets: &Secrets, depth: usize) -> Cow<'a, str> {
    let decoded = percent_decode(value);
    let is_encoded_again = decoded != value && decoded.contains('%');
    if !is_encoded_again && !decoded.contains(['@', '=', '?', '#']) {
        return Cow::Borrowed(value);
    }
    let Some(depth) = depth.checked_sub(1) else { return Cow::Borrowed(MASK) };
    let cleaned = match decoded.contains(['@', '=', '?', '#']) {
        true => Cow::Owned(without_tokens(&decoded, secrets, depth)),
        false => without_nested_tokens(&decoded, secrets, depth),
    };
    if cleaned == decoded {
        Cow::Borrowed(value)
    } else if decoded == value {
        Cow::Owned(cleaned.into_owned())
    } else {
        Cow::Owned(percent_encode(&cleaned, |c| !c.is_ascii_alphanumeric() && !"-._~*$+".contains(c)))
    }
}
