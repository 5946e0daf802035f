//! What can be pointed at on a web page, and when.
//!
//! [`Refs`] turns a [`Capture`](pagehand_dom_reader::Capture) into a numbered [`Listing`] whose refs keep their
//! meaning, and gives a [`Locator`] that finds an element on another day. The crate also has the values that a
//! browser session returns: the [`Changes`] of an action, an [`Image`], and the [`BrowserElementReference`] that a
//! person's pick leaves behind. It has no browser and no clock.
//!
//! ```
//! use pagehand_dom_reader::Capture;
//! use pagehand_sanitize::Secrets;
//! use pagehand_snapshot::Refs;
//!
//! # fn evaluate(_: &str) -> &str {
//! #     r#"{"ok": {"title": "", "subjects": [1], "limits": [], "lastKey": 1, "nodes": [
//! #         [-1, 17, 0, "https://example.com/"], [0, 2, 0, "button", {"key": 1}], [1, 16, 0, "Save"]]}}"#
//! # }
//! // `evaluate` runs JavaScript in your web view, here on a page with one button.
//! let capture = Capture::decode(&evaluate(&Capture::controls_script(0)))?;
//! let mut refs = Refs::new();
//! let list = refs.list(&capture, &Secrets::none());
//! assert!(list.to_string().contains(r#"[1] button "Save""#));
//! assert_eq!(refs.locator(list.entries()[0].reference()).unwrap().name, "Save");
//! # Ok::<(), pagehand_dom_reader::CollectorError>(())
//! ```

mod changes;
mod context;
mod control;
mod description;
mod entry;
mod fingerprint;
mod guess;
mod listing;
mod locator;
mod matching;
mod name_index;
mod number;
mod overview;
mod picture;
#[cfg(test)]
mod properties;
mod read_back;
mod reference;
mod refs;
mod runs;
mod settle;
mod state;
#[cfg(test)]
mod testing;
mod view;
mod words;

pub use changes::Changes;
pub use control::Holder;
pub use entry::Entry;
pub use listing::Listing;
pub use locator::Locator;
pub use picture::Image;
pub use reference::BrowserElementReference;
pub use refs::Refs;
pub use state::EntryState;

/// What the other pagehand crates share. It is no part of the public API, nor is any other hidden item, and
/// may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::changes::MODAL_REMARK;
    pub use crate::control::{Control, Party, Ticket};
    pub use crate::description::Description;
    pub use crate::entry::describe_scroll;
    pub use crate::locator::{Located, NearMiss, Parameters};
    pub use crate::matching::{
        Purpose, best_matches, best_mentioning, best_option, is_called, shows_whole_words,
    };
    pub use crate::number::{Amount, Decimal};
    pub use crate::overview::{OVERVIEW_CHARACTERS, OVERVIEW_ENTRIES, Overview, SeenNavigation};
    pub use crate::picture::Picture;
    pub use crate::read_back::is_reformatting;
    pub use crate::settle::{Activity, Busy, Settle, Signal, Verdict};
    pub use crate::view::View;
    pub use crate::words::{Mention, find_words};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
