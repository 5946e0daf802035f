//! The collector script, and what it can be asked for.

use serde::Serialize;

use crate::dom::Key;

/// The most entries on one page of the list.
pub const PAGE_SIZE: usize = 150;

/// The collector, as a JavaScript function expression. It needs nothing but `eval`, changes nothing
/// in the page and makes no request.
///
/// Call it once for each document with `{firstKey: 0, entersClosedRoots: false}`. It returns a
/// function; call that with `"capture"` and a [`Scope`] as JSON, and give the string that comes back
/// to [`Capture::decode`](crate::Capture::decode).
pub const COLLECTOR: &str = include_str!("../generated/collector.js");

/// An expression that installs the collector unless it is there, and takes one capture.
pub(crate) fn expression(scope: &Scope) -> String {
    // Each document takes its keys from a range of its own, so that none is mistaken for an earlier page's.
    let options = "{firstKey: Math.floor(Math.random() * 2 ** 27) * 2 ** 26, entersClosedRoots: false}";
    let collector = format!("globalThis[Symbol.for('pagehand')] ??= ({COLLECTOR})({options})");
    format!("({collector})('capture', {})", serde_json::json!(scope))
}

/// The part of a page that a capture holds. Each costs what its answer needs, and each decodes to
/// the same [`Dom`](crate::Dom) and goes through the same rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Scope {
    /// All that is rendered.
    Page,
    /// The same, but a long page ends soon after some of its text. [`Capture::share`](crate::Capture) says if it did.
    Head {
        /// At least how much text.
        characters: usize,
    },
    /// The main content, without the site's navigation, header, footer and side bars.
    Main,
    /// All that is rendered inside one element, which is the one subject.
    Subtree {
        /// The element.
        key: Key,
    },
    /// The first text: from the address's anchor, or from the main content if much precedes it.
    Lead {
        /// About how much text.
        characters: usize,
    },
    /// Controls in the order of the list, each with the labels and the row that name it.
    Controls(ControlQuery),
    /// These elements, each described as a control is. Those that are gone are left out.
    Elements {
        /// The elements.
        keys: Vec<Key>,
        /// Whether to find out anew which are controls, and not go by the last capture that did.
        fresh: bool,
    },
    /// The elements that a CSS selector finds in any root. Rendered ones, if there are any.
    Selector {
        /// The selector. `a >>> b` steps into the shadow root or the frame of `a`.
        selector: String,
    },
    /// The controls that may have the name and the role of one control. It costs less than [`Scope::Text`].
    ///
    /// A control that has no namesake is counted, but not described.
    Namesakes {
        /// The control.
        key: Key,
        /// Its name.
        name: String,
    },
    /// The controls and passages that may have some text as their name or content.
    Text {
        /// The text.
        text: String,
    },
}

/// Which controls a [`Scope::Controls`] holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ControlQuery {
    /// Only this element and those inside it.
    pub within: Option<Key>,
    /// How many to pass over.
    pub offset: usize,
    /// How many to describe.
    pub limit: usize,
    /// All that may mention these words, whatever `offset` and `limit` say.
    pub find: Option<String>,
    /// Only the controls of forms, each with a selector.
    pub forms: bool,
    /// Whether each selector must start from the document, and not only be unique within it.
    pub anchored: bool,
}

impl ControlQuery {
    /// `limit` controls from `offset` on.
    pub fn new(offset: usize, limit: usize) -> Self {
        Self { offset, limit, ..Self::default() }
    }
}
