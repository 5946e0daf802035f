//! One tab: its state, its documents and the input that it takes.
//!
//! This layer knows nothing of sessions, people or replies. What it sees, it reports to an [`Observer`].

mod blocklist;
pub(crate) mod calls;
mod cdp_facts;
mod challenge;
mod foreign_sheets;
mod input;
mod listener;
mod pdf;
mod realm;
mod revision;
mod screencast;
mod shared_state;
mod state;
mod tab;

use std::sync::Arc;

use chromiumoxide_cdp::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use serde::{Deserialize, Serialize};

pub(crate) use self::blocklist::Blocklist;
pub(crate) use self::input::{Input, InputPermit, editing_command};
pub(crate) use self::pdf::PdfFile;
pub(crate) use self::realm::Realm;
pub(crate) use self::revision::LayoutRevision;
pub(crate) use self::screencast::ScreencastReceiver;
pub(crate) use self::state::{FileChooser, Observation, Prompt, State, TabStatus};
pub(crate) use self::tab::{Tab, TabSetup};

/// Whoever a tab belongs to. Its methods may run on the task that reads CDP, so they must not wait.
pub(crate) trait Observer: Send + Sync {
    /// Called once for each tab, pop-ups included.
    fn tab_opened(&self, tab: &Arc<Tab>);

    fn observe(&self, observation: Observation);

    /// Whether the page is operated by hand now. Nothing about it is then logged, and its dialogs and
    /// file choosers are left open.
    fn is_private(&self) -> bool;
}

/// A point of a viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// Attaches to each new target of one type, and pauses it until it has been set up.
pub(crate) fn auto_attach(kind: &str) -> SetAutoAttachParams {
    let filter = TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some(kind.to_owned()) }]);
    SetAutoAttachParams { flatten: Some(true), filter: Some(filter), ..SetAutoAttachParams::new(true, true) }
}
