//! Notices of what was not read.

use std::fmt;

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{bare_url, clip, scrub_line};

use crate::appearance::Appearance;
use crate::dom::{Dom, Facts, Node};

const MAX_URL_CHARS: usize = 200;
/// The largest PDF that is fetched from a viewer, or read.
pub const MAX_PDF_BYTES: usize = 50 << 20;
const UNDRAWN: &str = "not drawn until scrolled to";

/// A part of a page that was not read. It displays as `[unread: reason]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    reason: String,
}

impl Gap {
    /// What was not read, such as `canvas` or `cross-origin frame https://pay.example.net/card`.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whether the gap stands for lines or rows that the page draws only when they are scrolled to.
    #[doc(hidden)]
    pub fn is_undrawn(&self) -> bool {
        self.reason.starts_with("about ") && self.reason.ends_with(UNDRAWN)
    }

    pub(crate) fn undrawn(count: u64, noun: &str) -> Self {
        Self::new(format!("about {count} {noun}, {UNDRAWN}"))
    }

    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into() }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[unread: {}]", self.reason)
    }
}

impl Node<'_> {
    /// Whether the node is of a kind that has a [gap](Self::gap).
    pub(crate) fn may_be_gap(self) -> bool {
        self.rare().is_some_and(|rare| rare.gap.is_some())
            || self.is(Facts::FOREIGN_FRAME | Facts::CLOSED_HOST)
            || matches!(self.tag(), "canvas" | "video" | "embed" | "object")
    }

    /// Why the node's content cannot be read: it is a frame of another origin, the host of a closed shadow
    /// root, a canvas, a video, a PDF or other embedded content, or it stands for rows that are not drawn. A closed
    /// host's light children and a canvas's fallback content are still read.
    pub fn gap(self, secrets: &Secrets) -> Option<Gap> {
        if let Some(gap) = self.rare().and_then(|rare| rare.gap.clone()) {
            return Some(gap);
        }
        if self.data().inner.is_some() && !self.is(Facts::CLOSED_HOST) {
            return None;
        }
        Some(Gap::new(match self.tag() {
            _ if self.appears(Appearance::FILE) && self == self.dom.root() => "PDF",
            _ if self.appears(Appearance::FILE) => {
                return Some(gap_at("PDF", Some(self.document_url()), secrets));
            }
            _ if self.is(Facts::FOREIGN_FRAME) => {
                return Some(gap_at("cross-origin frame", self.non_blank("src"), secrets));
            }
            _ if self.is(Facts::CLOSED_HOST) => "closed shadow root",
            "canvas" => "canvas",
            "video" => "video",
            "embed" | "object" => {
                let source = self.non_blank("src").or(self.non_blank("data"));
                let is_pdf = self
                    .attribute("type")
                    .is_some_and(|kind| kind.eq_ignore_ascii_case("application/pdf"))
                    || source.is_some_and(|source| bare_url(source).to_ascii_lowercase().ends_with(".pdf"));
                if is_pdf {
                    return Some(gap_at("PDF", source, secrets));
                }
                "embedded content"
            }
            _ => return None,
        }))
    }
}

/// The gap for `what`, with its address if it has one.
fn gap_at(what: &str, address: Option<&str>, secrets: &Secrets) -> Gap {
    let Some(address) = address else { return Gap::new(what) };
    let url = crate::links::bracketable(&bare_url(&secrets.mask(address)), secrets);
    Gap::new(format!("{what} {}", clip(&url, MAX_URL_CHARS)).trim_end())
}

impl Dom {
    /// The [gaps](Node::gap) of all shown nodes in rendered order, and then the limits that were reached.
    pub fn gaps(&self, secrets: &Secrets) -> Vec<Gap> {
        let of_nodes = self.root().shown_descendants().filter_map(|node| node.gap(secrets));
        of_nodes.chain(self.limit_gaps(secrets)).collect()
    }

    pub(crate) fn limit_gaps(&self, secrets: &Secrets) -> impl Iterator<Item = Gap> {
        self.limits().iter().map(|limit| Gap::new(scrub_line(limit, 300, secrets)))
    }
}
