//! What a page reports of itself while it is waited for.

use serde::Deserialize;

use super::messages;

/// What the page reports after drawing one frame and running its queued tasks.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct Activity {
    /// Whether its markup or scroll position changed meanwhile, tickers aside, or its tasks never ran out.
    pub(super) moved: bool,
    /// Milliseconds until the transitions that the action started are over.
    pub(super) animating: f64,
    pub(super) timers: Vec<Timer>,
    /// Whether a link with `download` has been followed since the last report.
    pub(super) downloads: bool,
    /// Those over WebSockets and workers since the last report.
    #[serde(default)]
    pub(super) messages: Vec<messages::Report>,
    /// Milliseconds since the page last changed, tickers aside.
    #[serde(default)]
    pub(super) unchanged: Option<f64>,
    #[serde(default)]
    pub(super) sign: WorkSign,
    #[serde(default)]
    pub(super) empty: EmptyPart,
    /// The words of the statuses and alerts that have appeared. They are raw.
    #[serde(default)]
    pub(super) notes: Vec<String>,
}

/// A sign of work that the page has shown since the action began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum WorkSign {
    #[default]
    None,
    /// A word or a class, such as "Running", which may as well be a record's status.
    Hinted,
    /// `aria-busy`, a progress bar or a spinner.
    Shown,
}

/// What the scripts of a page that has just loaded have yet to fill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum EmptyPart {
    #[default]
    None,
    Main,
    Page,
}

/// A timer that was set since the action began, and has not fired.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) struct Timer {
    pub(super) delay: f64,
    pub(super) remaining: f64,
    /// How often one like it has fired since the action began.
    pub(super) rounds: u32,
    /// Whether one like it kept firing before the action.
    pub(super) habitual: bool,
}

impl Activity {
    /// Adds what another frame reports.
    pub fn merge(&mut self, other: Self) {
        self.moved |= other.moved;
        self.downloads |= other.downloads;
        self.animating = self.animating.max(other.animating);
        self.timers.extend(other.timers);
        self.messages.extend(other.messages);
        self.unchanged = [self.unchanged, other.unchanged].into_iter().flatten().reduce(f64::min);
        self.sign = self.sign.max(other.sign);
    }
}
