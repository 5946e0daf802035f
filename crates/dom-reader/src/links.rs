//! The links of a page.

use std::collections::{HashMap, HashSet};

use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, ErrorKind, Secrets, clean_url};
use regex::{Regex, RegexBuilder};

use crate::dom::Node;

/// A link's text is cut to this length.
const MAX_TEXT_CHARS: usize = 200;
/// The largest compiled regex. Matching takes linear time.
const MAX_REGEX_BYTES: usize = 1 << 20;

/// The links that are shown in `root`, in rendered order, without exact duplicates.
pub fn links(root: Node<'_>, secrets: &Secrets) -> Vec<Link> {
    let (mut seen, mut urls) = (HashSet::new(), CleanUrls::new(secrets));
    let all = root.shown_descendants().filter_map(|node| Link::of(node, &mut urls, secrets));
    all.filter(|link| seen.insert(link.clone())).collect()
}

/// A link, fit to be shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    url: String,
    text: String,
}

impl Link {
    /// Where the link leads, without credentials or tokens. It is absolute, unless the page was saved
    /// without its address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The link's visible text, or else its name: scrubbed, and 200 characters at most.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn of<'a>(node: Node<'a>, urls: &mut CleanUrls<'a>, secrets: &Secrets) -> Option<Self> {
        let url = urls.get(node.destination()?).to_owned();
        let text = Some(node.text_inside(MAX_TEXT_CHARS)).filter(|text| !text.is_empty());
        Some(Self { url, text: scrub_line(&text.unwrap_or_else(|| node.name()), MAX_TEXT_CHARS, secrets) })
    }
}

/// Which links to keep. The default keeps them all.
#[derive(Clone, Debug, Default)]
pub struct LinkFilter {
    substring: Option<String>,
    regex: Option<Regex>,
}

impl LinkFilter {
    /// Keeps the links that pass both tests. Each test looks at the URL and at the text, and the
    /// substring matches in any case.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the regex is malformed or too large.
    pub fn new(substring: Option<&str>, regex: Option<&str>) -> Result<Self, Error> {
        Ok(Self { substring: substring.map(str::to_lowercase), regex: regex.map(compile).transpose()? })
    }

    /// Whether to keep `link`.
    pub fn matches(&self, link: &Link) -> bool {
        let parts = [link.url(), link.text()];
        self.substring
            .as_ref()
            .is_none_or(|wanted| parts.iter().any(|part| part.to_lowercase().contains(wanted)))
            && self.regex.as_ref().is_none_or(|regex| parts.iter().any(|part| regex.is_match(part)))
    }
}

fn compile(pattern: &str) -> Result<Regex, Error> {
    RegexBuilder::new(pattern).size_limit(MAX_REGEX_BYTES).build().map_err(|error| {
        let error = error.to_string();
        let cause =
            error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
        let message =
            format!("The regex is not valid: {cause}. Correct it, or give a plain substring as `filter`.");
        Error::new(ErrorKind::InvalidInput, message)
    })
}

impl<'a> Node<'a> {
    /// Where a link leads. A `javascript:` link leads nowhere.
    pub(crate) fn destination(self) -> Option<&'a str> {
        let href = self.href()?.trim();
        let is_script = href.get(..11).is_some_and(|scheme| scheme.eq_ignore_ascii_case("javascript:"));
        (!is_script && !href.is_empty()).then_some(href)
    }
}

/// Cleans each URL once, since documentation links to the same few pages thousands of times.
pub(crate) struct CleanUrls<'a> {
    secrets: &'a Secrets,
    cleaned: HashMap<&'a str, String>,
}

impl<'a> CleanUrls<'a> {
    pub(crate) fn new(secrets: &'a Secrets) -> Self {
        Self { secrets, cleaned: HashMap::new() }
    }

    pub(crate) fn get(&mut self, raw: &'a str) -> &str {
        self.cleaned.entry(raw).or_insert_with(|| bracketable(raw, self.secrets))
    }
}

/// A cleaned URL that can stand between square brackets without passing for anything else.
pub(crate) fn bracketable(raw: &str, secrets: &Secrets) -> String {
    let mut url = clean_url(raw, secrets);
    // The brackets of an IPv6 host are the only ones that a URL needs.
    let host_end = url.find("//[").and_then(|start| Some(start + url[start..].find(']')? + 1));
    let kept = host_end
        .filter(|_| url::Url::parse(&url).is_ok_and(|url| matches!(url.host(), Some(url::Host::Ipv6(_)))));
    let (head, tail) = url.split_at(kept.unwrap_or(0));
    if tail.contains(['[', ']']) {
        url = format!("{head}{}", tail.replace('[', "%5B").replace(']', "%5D"));
    }
    let is_number = !url.is_empty() && url.bytes().all(|byte| byte.is_ascii_digit());
    if is_number || url.get(..7).is_some_and(|scheme| scheme.eq_ignore_ascii_case("unread:")) {
        url.insert_str(0, "./");
    }
    url
}
