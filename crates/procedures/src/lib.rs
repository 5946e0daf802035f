//! What a browser agent can do, and do again.
//!
//! - [`Action`] is the vocabulary. [`Tool`] describes it to a model, and [`Action::parse`] reads the calls.
//! - A [`Procedure`] is a named list of steps with parameters, and a [`Store`] keeps it. The `sqlite`
//!   feature adds `SqliteStore`.
//! - [`Replay`] runs [`Step`]s as a state machine. It has no browser and no clock: its driver does.
//!
//! So the crate serves a driver of any kind. The `pagehand` crate is the one for Chromium.
//!
//! ```
//! use pagehand_procedures::sanitize::{Secrets, Untrusted};
//! use pagehand_procedures::{Action, Param, Procedure, Replay, StepResult};
//! use serde_json::json;
//!
//! let search = Procedure::builder("search")
//!     .param(Param::required("party"))
//!     .template(json!({"action": "open", "url": "https://example.com/?q=<<party|url>>"}))
//!     .template(json!({"action": "read", "selector": "#results"}))
//!     .build()?;
//!
//! let mut replay = Replay::new(search.bind([("party", "Acme & Sons")])?)?;
//! while let Some(order) = replay.order() {
//!     // A real driver runs the action in a browser.
//!     replay.report(Ok(match order.action() {
//!         Action::Open(open) => {
//!             assert_eq!(open.url, "https://example.com/?q=Acme%20%26%20Sons");
//!             StepResult::done()
//!         }
//!         _ => StepResult::read(Untrusted::text("Acme & Sons v. Smith", &Secrets::none())),
//!     }));
//! }
//!
//! let transcript = replay.finish();
//! assert!(transcript.failure().is_none());
//! assert!(transcript.page(0, 20_000)?.seal().contains("v. Smith"));
//! # Ok::<(), pagehand_procedures::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod action;
mod arguments;
mod demonstration;
mod file;
mod keys;
mod limits;
mod loose;
mod mistake;
mod modifier;
mod procedure;
mod recording;
mod replay;
mod schema;
mod setters;
mod step;
mod store;
mod table;
mod template;
mod tools;
mod variables;

pub use pagehand_sanitize as sanitize;
pub use pagehand_sanitize::{Error, ErrorKind};
pub use pagehand_snapshot::Locator;

pub use self::action::{Action, By, Target};
pub use self::arguments::*;
pub use self::procedure::{Param, Procedure, ProcedureBuilder};
pub use self::replay::{Order, Replay, StepReport, StepResult, StepStatus, Transcript};
pub use self::step::{Condition, Step};
#[cfg(feature = "sqlite")]
pub use self::store::SqliteStore;
pub use self::store::{MemoryStore, Store, Stored};
pub use self::tools::Tool;

/// What the other pagehand crates share. It is no part of the public API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::action::ActionRef;
    pub use crate::keys::{Chord, KeyStroke};
    pub use crate::loose::check_json_size;
    pub use crate::procedure::{check_storable, mask_json};
    pub use crate::recording::Recording;
    pub use crate::replay::PageTurn;
    pub use crate::table::{LINK_COLUMN, column_named, filter_rows};

    /// Turns what a person does into a procedure.
    pub mod demonstration {
        pub use crate::demonstration::*;
    }

    /// The limits on arguments, steps and runs.
    pub mod limits {
        pub use crate::limits::*;
    }
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
