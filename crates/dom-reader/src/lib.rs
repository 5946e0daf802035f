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

#![cfg_attr(docsrs, feature(doc_cfg))]

// # How a page is captured
//
// collector → Dom → Structure (records, tables) → View → a reading · a search · a new page · changes
//
// | Question | Its judge |
// |---|---|
// | What the view tells as one record | `dom-reader/src/structure/records.rs` |
// | Which boxes make a table | `dom-reader/src/structure/rows.rs` |
// | Which table or list is the main one, and how its views join | `dom-reader/src/collection.rs` |
// | Which words an entry says in the text's place | `dom-reader/src/markdown/entries.rs` |
// | What is visible | `dom-reader/src/visible.rs`, from the collector's facts |
// | The row that a ref stands for, and a field's caption | `rows.js` and `captions.js`, in the collector |
//
// For a search or a change, the collector sends what lies around each node, and errs towards more. Rust chooses
// the records.
//
// - **A capture has a scope**, and costs what its answer needs: the page, its start, its main content, a subtree,
//   a window of controls, or what changed. Every scope decodes to the same `Dom`.
// - **Values come second.** A capture says only that a field is filled. Rust decides whether it is sensitive, and
//   then asks for the values of the others.
// - **Every call answers in an envelope**, so `false` is an answer, and nothing is run twice.
//
// Every element's style is asked for, with no help from the style sheets, in a shadow tree or an SVG, on a page
// with more rules than elements or with a sheet that cannot be had, and in a browser that pagehand did not launch,
// where an extension may inject a sheet that no document lists.
//
// The scripts that act (`crates/browser/script`) share the collector's scope. The `import` lines in both folders
// are for the linter and the type checker, and are dropped when the modules are joined.
//
// Whatever needs live layout, or would mean sending the whole page, is judged by the scripts:
//
// | About | Judgements |
// |---|---|
// | The list | Which elements are controls, their order, each one's row and heading, the modal, what is inert, and unique selectors |
// | Text | What is visible, what is an icon, which rows are not drawn, what the main content is, where a search may match, a state that is only a look, and the lines that an editor draws |
// | Changes | Which controls and texts changed, what ticks by itself, which timers and animations belong to an action, and the signs of work |
// | Pointing | The hit point, what covers or disables an element, which scroller is meant, what the wheel did, and the guard's verdict |
// | Targets | Which section or column an element lies in, where its own row does not say |
// | Fields | A field's kind and group, whether it holds a value, a list's options and choice, and whether a pop-up is open |
// | Picks | Which element a click means, and what is private in its text or its picture |
//
// Their pure parts are tested by `node --test`, in `testing/scripts`. Tests that need no browser also hold the two
// sides to the same call names, verdicts, roles and bits. The rest is tested in Chromium.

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
    pub use crate::appearance::Appearance;
    pub use crate::collection::{Collection, Overlap, Record};
    pub use crate::data::{Grid, datum, gaps_of, raw_links, tables_in};
    pub use crate::dom::{Facts, Key, Scroll};
    pub use crate::gap::MAX_PDF_BYTES;
    pub use crate::icon::{class_name, icon_name, icon_title, words_in};
    pub use crate::links::LinkFilter;
    pub use crate::listeners::clickable;
    pub use crate::markdown::{Addresses, EntryParts, InlineEntries, InlineEntry};
    pub use crate::redactions::{FieldValue, Redactions};
    pub use crate::scope::{COLLECTOR, ControlQuery, PAGE_SIZE, Scope};
    pub use crate::structure::is_figure;
    pub use crate::wire::{
        Delta, IconChange, LookChange, OverviewCapture, Start, open_envelope, repair_surrogates,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
