//! The way back from a URL that was shown masked to the real one.

use std::collections::HashMap;
use std::fmt;

use url::Url;

use crate::url::{MASK, URL_CHARS};
use crate::{Error, ErrorKind, Secrets, clean_url, parse_address};

/// Past this many, further masked URLs are refused. None is forgotten, or a later twin would pass for it.
const MAX_URLS: usize = 10_000;
/// A capture cuts an attribute here, so a longer address may not be whole.
const MAX_URL_BYTES: usize = 4095;
/// A token that is known only by its shape is at least this long.
const MIN_TOKEN_BYTES: usize = 20;

/// The real addresses behind the masked ones that a session has seen.
#[derive(Default)]
pub struct MaskedUrls(HashMap<String, Meaning>);

#[derive(PartialEq)]
enum Meaning {
    One(Url),
    Several,
    /// The address holds a secret's value, which is never put into a URL.
    Secret,
}

impl MaskedUrls {
    /// Notes an absolute address, if [`clean_url`] masks any of it.
    pub fn remember(&mut self, raw: &str, secrets: &Secrets) {
        let parameters = raw.find(['?', '#', ';']).map_or("", |start| &raw[start..]);
        let may_have_token = parameters.len() >= MIN_TOKEN_BYTES || parameters.contains(['=', '*']);
        if !raw.starts_with("http") || raw.len() > MAX_URL_BYTES || (!may_have_token && secrets.is_empty()) {
            return;
        }
        let shown = clean_url(raw, secrets);
        let has_secret = secrets.mentions(&shown) && !secrets.mentions(raw);
        if !has_secret && !is_masked_url(&shown) {
            return;
        }
        let (Ok(shown), Ok(real)) = (Url::parse(&shown), Url::parse(raw)) else { return };
        let meaning = if has_secret { Meaning::Secret } else { Meaning::One(real) };
        let has_room = self.0.len() < MAX_URLS;
        match self.0.get_mut(&key_of(&shown)) {
            Some(known) if *known != meaning => *known = Meaning::Several,
            None if has_room => _ = self.0.insert(key_of(&shown), meaning),
            Some(_) | None => {}
        }
    }

    /// The address that `url` stands for. One that is not masked stands for itself.
    ///
    /// # Errors
    ///
    /// A masked one that was never seen, that stands for several or that holds a secret is refused.
    pub fn restore(&self, url: Url) -> Result<Url, Error> {
        let (kind, problem) = match self.0.get(&key_of(&url)) {
            Some(Meaning::One(real)) => return Ok(real.clone()),
            None if !is_masked_url(url.as_str()) => return Ok(url),
            Some(Meaning::Several) => (ErrorKind::Ambiguous, "it stands for several addresses"),
            Some(Meaning::Secret) => (ErrorKind::Denied, "a secret is never put into a URL"),
            None => (ErrorKind::InvalidInput, "this session has not seen the address that it stands for"),
        };
        let message = format!(
            "Part of this URL is masked, and {problem}, so it was not opened. Open the page that links to it, and \
             click the link. If you mean three stars, write %2A%2A%2A."
        );
        Err(Error::new(kind, message))
    }
}

impl fmt::Debug for MaskedUrls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// Whether [`clean_url`] has put its mask into an address, or has cut it.
pub fn is_masked_url(address: &str) -> bool {
    let is_cut = address.len() >= URL_CHARS && (address.ends_with('…') || address.ends_with("%E2%80%A6"));
    let parameters = address.find(['?', '#', ';']).map_or("", |start| &address[start..]);
    let has_mask = parameters.match_indices(MASK).any(|(at, _)| {
        let (before, after) = (&parameters[..at], &parameters[at + MASK.len()..]);
        // In a nested URL, the delimiters are percent-encoded once or more.
        let follows_escape = ["3D", "2F", "3F", "23", "26"].into_iter().any(|code| {
            before.strip_suffix(code).is_some_and(|rest| rest.trim_end_matches("25").ends_with('%'))
        });
        (before.ends_with(['=', '/', '?', '#', '&']) || follows_escape)
            && (after.is_empty() || after.starts_with(['&', '#', '/', ';', '?', '=', '%']))
    });
    (is_cut || has_mask) && !parse_address(address).is_ok_and(|url| url.scheme() == "data")
}

/// Markdown shows an address with its brackets encoded.
fn key_of(url: &Url) -> String {
    url.as_str().replace('[', "%5B").replace(']', "%5D")
}
