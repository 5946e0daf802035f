//! Where a saved page came from, and so where its links lead.

use url::Url;

use super::tree::{Content, Tree};

/// Stands in for the unknown origin of a `<base>` that is only a path. It is never shown.
const UNKNOWN_ORIGIN: &str = "https://unknown.invalid";

/// What relative URLs are resolved against, if anything.
#[derive(Clone, Default)]
pub(super) struct Base(Option<Url>);

impl Base {
    pub(super) fn new(address: Option<Url>) -> Self {
        Self(address)
    }

    /// Applies the document's `<base>`.
    pub(super) fn of(self, tree: &Tree) -> Self {
        let Some(href) = tree.all(0, "base").find_map(|(_, base)| base.attribute("href")) else {
            return self;
        };
        let base = match &self.0 {
            Some(address) => address.join(href).ok(),
            None if href.starts_with('/') => Url::parse(UNKNOWN_ORIGIN).and_then(|root| root.join(href)).ok(),
            None => Url::parse(href).ok(),
        };
        Self(base.filter(is_on_the_web).or(self.0))
    }

    pub(super) fn resolve(&self, href: &str) -> String {
        match Url::options().base_url(self.0.as_ref()).parse(href) {
            Ok(url) => match url.as_str().strip_prefix(UNKNOWN_ORIGIN) {
                Some(path) if path.starts_with('/') => path.into(),
                _ => url.into(),
            },
            Err(_) => href.trim().into(),
        }
    }
}

/// The page's address: the one given, or else the one that a browser or SingleFile left in a comment.
pub(super) fn address(given: Option<&str>, tree: &Tree) -> Option<Url> {
    let parse = |text: &str| Url::parse(text).ok().filter(is_on_the_web);
    let noted = |index: usize| {
        let Content::Comment(comment) = &tree.nodes[index].content else { return None };
        let after = match comment.split_once("saved from url=(") {
            Some((_, after)) => after.split_once(')')?.1,
            None => comment.split_once("Page saved with SingleFile")?.1.split_once("url:")?.1,
        };
        parse(after.split_whitespace().next()?)
    };
    given.and_then(parse).or_else(|| tree.inside(0).take(16).find_map(noted))
}

fn is_on_the_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
