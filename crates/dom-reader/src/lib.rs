//! What a web page says, as it is rendered.
//!
//! A [`Dom`] holds a page: a [`Capture`] of a live one, or a saved one, read by `Dom::from_html` with
//! the `html` feature, or a PDF, read by `Dom::from_pdf` with the `pdf` feature. All go through the same rules:
//!
//! - [`Node::rendered_children`] follows shadow roots, slots and frames, and [`Node::is_shown`] says
//!   what a person can see.
//! - [`Node::role`] and [`Node::name`] follow HTML-AAM and accname.
//! - [`Markdown`] is the text, to read whole, by search or in chunks, and [`links()`] lists the links.
//! - Whatever could not be read is declared as a [`Gap`].
//!
//! No rule recurses, so a page of any depth is safe to read. Markdown, links and gaps are scrubbed of
//! secrets and of imitations of our markers. What a [`Node`] gives is raw.
//!
//! ```
//! use pagehand_dom_reader::{Dom, Markdown};
//! use pagehand_sanitize::Secrets;
//!
//! let html = "<h1>Terms</h1><p>Pay within a month.</p>
//!     <refund-policy>
//!       <template shadowrootmode=open><h2>Refunds</h2><slot></slot></template>
//!       <p>Within ninety days.</p>
//!     </refund-policy>
//!     <canvas></canvas>";
//! let page = Dom::from_html(html.as_bytes(), None)?;
//! let found = Markdown::of(page.root(), &Secrets::none()).find("ninety");
//! assert_eq!(found.as_str(), "# Terms\n\n## Refunds\n\nWithin ninety days.\n\n[unread: canvas]");
//! # Ok::<(), pagehand_sanitize::Error>(())
//! ```

mod appearance;
mod collection;
mod data;
mod dom;
mod edit;
mod field;
mod flat;
mod folded;
mod gap;
#[cfg(feature = "html")]
mod html;
mod icon;
mod links;
mod listeners;
mod markdown;
mod math;
mod name;
#[cfg(feature = "pdf")]
mod pdf;
mod redactions;
mod role;
mod rows;
mod scope;
mod split_rows;
mod structure;
mod text_file;
mod visible;
mod wire;

pub use dom::{Dom, Kind, Node, Rect};
pub use gap::Gap;
pub use links::{Link, links};
pub use markdown::{Chunk, Markdown};
pub use wire::{Capture, CollectorError};

/// What the other pagehand crates share. It is no part of the public API, nor is any other hidden item, and
/// may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::collection::{Collection, Overlap, Record};
    pub use crate::data::{Grid, datum, gaps_of, raw_links, tables_in};
    pub use crate::dom::{Facts, Key, Scroll};
    pub use crate::gap::MAX_PDF_BYTES;
    pub use crate::icon::{class_name, icon_name, icon_title, words_in};
    pub use crate::links::LinkFilter;
    pub use crate::listeners::clickable;
    pub use crate::markdown::{Addresses, EntryParts, InlineEntries, InlineEntry};
    pub use crate::redactions::{FieldValue, Redactions};
    pub use crate::scope::{ControlQuery, PAGE_SIZE, Scope, collector_script};
    pub use crate::structure::is_figure;
    pub use crate::wire::{
        Delta, IconChange, LookChange, OverviewCapture, Start, open_envelope, repair_surrogates,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
