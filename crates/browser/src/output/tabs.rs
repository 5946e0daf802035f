//! The list of a session's tabs.

use pagehand_sanitize::internal::{clip, quoted};

/// The open tabs, in the order of their numbers.
#[derive(Clone, Debug)]
pub struct Tabs(Vec<TabInfo>);

/// One tab, as it was when it was listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabInfo {
    pub(crate) number: u32,
    pub(crate) title: String,
    pub(crate) url: String,
    pub(crate) is_current: bool,
}

impl Tabs {
    /// Each open tab, in the order of their numbers.
    pub fn tabs(&self) -> &[TabInfo] {
        &self.0
    }

    pub(crate) fn new(mut tabs: Vec<TabInfo>) -> Self {
        tabs.sort_by_key(TabInfo::number);
        Self(tabs)
    }

    pub(super) fn text(&self) -> String {
        let cdp = |tab: &TabInfo| {
            let mark = if tab.is_current { " current" } else { "" };
            format!("tab {} {} {}{mark}", tab.number, quoted(&tab.title), clip(&tab.url, 300))
        };
        self.0.iter().map(cdp).collect::<Vec<_>>().join("\n")
    }
}

impl TabInfo {
    /// The number by which calls name it.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The page's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The page's address, without credentials or tokens.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether calls go to this tab.
    pub fn is_current(&self) -> bool {
        self.is_current
    }
}
