//! Notices of what was not read.

use std::fmt;

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{bare_url, clip, scrub_line};

use crate::dom::{Dom, Facts, Node};

const MAX_URL_CHARS: usize = 200;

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
    /// Why the node's content cannot be read: it is a frame of another origin, the host of a closed shadow
    /// root, a canvas, a video or embedded content. A closed host's light children are still read.
    pub fn gap(self, secrets: &Secrets) -> Option<Gap> {
        if self.data().inner.is_some() && !self.is(Facts::CLOSED_HOST) {
            return None;
        }
        Some(Gap::new(match self.tag() {
            _ if self.is(Facts::FOREIGN_FRAME) => return Some(self.frame_gap(secrets)),
            _ if self.is(Facts::CLOSED_HOST) => "closed shadow root",
            "canvas" => "canvas",
            "video" => "video",
            "embed" | "object" => "embedded content",
            _ => return None,
        }))
    }

    fn frame_gap(self, secrets: &Secrets) -> Gap {
        let Some(src) = self.non_blank("src") else { return Gap::new("cross-origin frame") };
        let url = crate::links::bracketable(&bare_url(&secrets.mask(src)), secrets);
        Gap::new(format!("cross-origin frame {}", clip(&url, MAX_URL_CHARS)).trim_end())
    }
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
