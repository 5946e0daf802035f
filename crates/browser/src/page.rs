//! One tab: its state, its documents and the input that it takes.
//!
//! This layer knows nothing of sessions, people or replies. What it sees, it reports to an [`Observer`].

mod adoption;
mod blocklist;
pub(crate) mod calls;
mod cdp_facts;
mod challenge;
mod credentials;
pub(crate) mod emulation;
mod input;
mod listener;
mod owner;
mod pdf;
mod realm;
mod responses;
mod revision;
mod screencast;
mod scripting;
mod shared_state;
mod state;
mod storage_tab;
mod tab;

use std::sync::Arc;

use chromiumoxide_cdp::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use pagehand_sanitize::internal::Passage;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub(crate) use self::blocklist::Blocklist;
pub(crate) use self::input::{Input, InputPermit, Navigated, editing_command};
pub(crate) use self::pdf::PdfFile;
pub(crate) use self::realm::Realm;
pub(crate) use self::revision::LayoutRevision;
pub(crate) use self::screencast::ScreencastReceiver;
pub(crate) use self::state::{Detour, FileChooser, Observation, Prompt, State, TabStatus};
pub(crate) use self::storage_tab::StorageTab;
pub(crate) use self::tab::{Tab, TabSetup};

/// Whoever a tab belongs to. Its methods may run on the task that reads CDP, so they must not wait.
pub(crate) trait Observer: Send + Sync {
    /// Called once for each tab, pop-ups included.
    fn tab_opened(&self, tab: &Arc<Tab>);

    fn observe(&self, observation: Observation);

    /// Whether the page is operated by hand now. Nothing about it is then logged, and its dialogs are
    /// left open.
    fn is_private(&self) -> bool;

    /// Where a person's download goes if the host keeps none, while they may download.
    fn private_download_dir(&self) -> Option<std::path::PathBuf>;

    /// What the person's answers mean for a request to `url`. `initiators` have led to it, if it loads a document.
    fn passage(&self, url: &str, initiators: &[String]) -> Passage;

    /// Sees each CDP event before the tab does. `is_main_session` is false for an out-of-process frame's.
    fn cdp_event(&self, method: &str, params: &RawValue, is_main_session: bool);

    /// Takes a report of `entered-values.js`, which runs only in a recorded session.
    fn value_entered(&self, report: &str);

    /// The host's scripts, which run before the page's in each new document.
    fn init_scripts(&self) -> Vec<String>;
}

/// A point of a viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// Attaches to each new target of these types, or with none of any, and pauses it until it has been set up.
pub(crate) fn auto_attach(kinds: &[&str]) -> SetAutoAttachParams {
    let entries = kinds.iter().map(|&kind| FilterEntry { exclude: None, r#type: Some(kind.to_owned()) });
    let filter = (!kinds.is_empty()).then(|| TargetFilter::new(entries.collect::<Vec<_>>()));
    SetAutoAttachParams { flatten: Some(true), filter, ..SetAutoAttachParams::new(true, true) }
}
