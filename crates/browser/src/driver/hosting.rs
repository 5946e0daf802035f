//! What the driver does for the host beside actions. None of it is in the history, or takes a notice.

use std::sync::Arc;
use std::time::Duration;

use super::Driver;
use super::context::CallOptions;
use super::traced;
use crate::config::needs_whole_browser;
use crate::fault::Result;
use crate::page::Tab;
use crate::record::Shot;
use crate::storage_state::StorageState;

impl Driver {
    /// The current tab. If there is none, it is the one to adopt, or with `may_open` a blank one.
    pub(crate) async fn tab_for_host(&mut self, may_open: bool) -> Result<Option<Arc<Tab>>> {
        self.tabs.sync();
        self.tabs.adopt_if_due().await?;
        if may_open && self.tabs.current().is_err() {
            self.tabs.add_with_retry().await?;
        }
        Ok(self.tabs.current().ok())
    }

    /// Lets go of the session's tabs, and works in an open one from now on.
    pub(crate) async fn adopt(&mut self, target: &str) -> Result<()> {
        self.check_whole_browser("Adopting a tab")?;
        self.services.config.context.check_adoptable()?;
        self.tabs.adopt(target).await?;
        self.context("adopt", CallOptions::DIRECT, Duration::ZERO).forget_left_pages();
        self.baseline = None;
        self.services.person.follow_page();
        Ok(())
    }

    pub(crate) async fn storage_state(&mut self) -> Result<StorageState> {
        self.check_whole_browser("Taking the login state")?;
        self.tabs.adopt_if_due().await?;
        self.tabs.context().await?.state().await
    }

    fn check_whole_browser(&self, what: &str) -> Result<()> {
        if self.services.config.browser.is_page() { Err(needs_whole_browser(what).into()) } else { Ok(()) }
    }

    /// Writes the host's file of logins, if it has asked for one and a page has been open.
    pub(crate) async fn save_logins(&self) -> Result<()> {
        self.tabs.save_logins().await
    }

    /// Where the page is and how it looks, for a trace.
    pub(crate) async fn trace_page(&mut self) -> (Option<String>, Option<Shot>) {
        let mut cx = self.context("trace", CallOptions::DIRECT, Duration::ZERO);
        let is_shown = cx.services.person.check_agent_has_page().is_ok();
        let url = cx.tabs.current().ok().filter(|_| is_shown).map(|tab| tab.url());
        (url, traced::trace_page(&mut cx).await)
    }
}
