//! A session's tabs.
//!
//! A pop-up always gets a real tab, so that it keeps its opener and its form data and is requested
//! only once. Without tabs turned on that is not shown: the pop-up takes the page's place, and going
//! back from its first page returns to the opener.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::page::{
    BringToFrontParams, GetNavigationHistoryParams, StopLoadingParams,
};
use pagehand_procedures::{TabOp, Tabs};
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{ErrorKind, clean_url};

use super::Driver;
use crate::chromium::{Chromium, Context};
use crate::fault::{Fault, Result};
use crate::output::{Outcome, Output, TabInfo};
use crate::tab::{Tab, TabStatus};

/// The most tabs in one session. Past it, the oldest is closed.
const MAX_TABS: usize = 16;
/// The longest wait for a page that is about to be left. It is given this twice.
const MAX_SILENCE: Duration = Duration::from_secs(5);
const LOST: &str = "The earlier page was lost in a crash, and its refs are gone.";

pub(super) struct Windows {
    /// The current one last.
    open: Vec<Window>,
    /// The pop-up that going back has left, for going forward.
    ahead: Option<Window>,
    last_number: u32,
    context: Option<Context>,
    chromium: Arc<Chromium>,
}

struct Window {
    number: u32,
    tab: Arc<Tab>,
    opener: Option<u32>,
}

impl Windows {
    pub(super) fn current(&self) -> Option<Arc<Tab>> {
        self.open.last().map(|window| Arc::clone(&window.tab))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Arc<Tab>> {
        self.open.iter().chain(&self.ahead).map(|window| &window.tab)
    }

    /// Leaves a pop-up for its opener, and says whether there was one.
    pub(super) fn step_back(&mut self) -> bool {
        let opener = self.open.last().and_then(|window| self.position(window.opener?));
        let Some(opener) = opener else { return false };
        self.ahead = self.open.pop();
        self.make_current(opener);
        true
    }

    pub(super) fn step_forward(&mut self) -> bool {
        let ahead =
            self.ahead.take().filter(|ahead| ahead.opener == self.open.last().map(|window| window.number));
        let Some(ahead) = ahead else { return false };
        self.open.push(ahead);
        self.make_current(self.open.len() - 1);
        true
    }

    pub(super) fn forget_ahead(&mut self) {
        self.ahead = None;
    }

    fn position(&self, number: u32) -> Option<usize> {
        self.open.iter().position(|window| window.number == number)
    }

    fn add(&mut self, tab: Arc<Tab>, opener: Option<u32>) -> u32 {
        self.last_number += 1;
        self.open.push(Window { number: self.last_number, tab, opener });
        self.ahead = None;
        self.make_current(self.open.len() - 1);
        self.last_number
    }

    fn make_current(&mut self, position: usize) {
        self.open[position..].rotate_left(1);
        let current = self.open.last().map(|window| window.number);
        for window in self.open.iter().chain(&self.ahead) {
            window.tab.state().quietly(|state| state.in_background = Some(window.number) != current);
        }
    }

    fn remove(&mut self, position: usize) {
        let closed = self.open.remove(position);
        drop(closed.tab.close());
        let opener =
            closed.opener.filter(|_| position == self.open.len()).and_then(|opener| self.position(opener));
        if let Some(next) = opener.or(self.open.len().checked_sub(1)) {
            self.make_current(next);
        }
    }
}

impl Driver {
    /// Starts the browser and opens a tab, unless there is one that works.
    pub(super) async fn ensure_page(&mut self) -> Result<()> {
        match self.any_tab().map(|tab| tab.state().read(|state| state.status)) {
            Ok(TabStatus::Open) => return Ok(()),
            Ok(status) => {
                self.mailbox.remark(LOST);
                if status == TabStatus::Crashed { self.close_current() } else { self.discard_pages() }
            }
            Err(_) => {}
        }
        self.add_tab_anywhere().await
    }

    /// Adds a tab, in a new browser if this one turns out to be gone.
    async fn add_tab_anywhere(&mut self) -> Result<()> {
        match self.add_tab().await {
            // Its end had not yet been noticed. No page was open, so nothing runs twice.
            Err(Fault::Disconnected) => {
                self.discard_pages();
                self.add_tab().await
            }
            // It was given a spare renderer, whose death had not yet been noticed either.
            Err(Fault::Crashed) => self.add_tab().await,
            added => added,
        }
    }

    /// The current tab, or a new one if its page is stuck and would never make way, or has just died.
    pub(super) async fn tab_to_navigate(&mut self) -> Result<Arc<Tab>> {
        let tab = self.any_tab()?;
        let patience = (self.config.timeout / 6).min(MAX_SILENCE);
        let mut answer = tokio::time::timeout(patience, tab.ready()).await;
        if answer.is_err() {
            // A page is also silent while it waits for a server to send the next.
            tab.cdp().send(StopLoadingParams {});
            answer = tokio::time::timeout(patience, tab.ready()).await;
        }
        match answer {
            Ok(Err(Fault::Disconnected)) => self.discard_pages(),
            Ok(Err(Fault::Crashed)) | Err(_) => self.close_current(),
            Ok(_) => return tab.state().read(|state| state.interruption()).map_or(Ok(tab), Err),
        }
        self.mailbox.remark(match answer {
            Ok(_) => LOST,
            Err(_) => "The earlier page no longer answered, so it was closed and its refs are gone.",
        });
        // As with any launch, the time does not count.
        self.deadline.clone().suspended(self.add_tab_anywhere()).await?;
        self.any_tab()
    }

    async fn add_tab(&mut self) -> Result<()> {
        let windows = match &mut self.windows {
            Some(windows) => windows,
            None => {
                let chromium = self.browser.chromium().await?;
                if chromium.profile_was_busy() && !self.is_private {
                    self.mailbox.remark("The saved profile is in use by another browser, so this one has a throwaway profile, with no logins.");
                }
                self.windows.insert(Windows {
                    open: Vec::new(),
                    ahead: None,
                    last_number: 0,
                    context: None,
                    chromium,
                })
            }
        };
        windows.chromium.check_liveness().await?;
        if self.is_private && windows.context.is_none() {
            windows.context = Some(windows.chromium.private_context().await?);
        }
        let tab = windows.chromium.open_tab(windows.context.as_ref(), &self.mailbox).await?;
        windows.add(tab, None);
        Ok(())
    }

    /// The current tab, once pop-ups have been taken up and closed tabs let go.
    pub(super) fn any_tab(&mut self) -> Result<Arc<Tab>> {
        let no_page = || Fault::new(ErrorKind::InvalidInput, "No page is open. Call browser_open.");
        let windows = self.windows.as_mut().ok_or_else(no_page)?;
        let popups: Vec<_> = windows
            .open
            .iter()
            .flat_map(|own| own.tab.take_popups().into_iter().map(|popup| (popup, own.number)))
            .collect();
        for (popup, opener) in popups {
            let number = windows.add(popup, Some(opener));
            if self.config.tabs {
                self.mailbox.remark(format!("A new tab {number} opened, and is the current one."));
            }
        }
        while windows.open.len() > MAX_TABS {
            self.mailbox
                .remark(format!("The oldest tab was closed, since a session keeps {MAX_TABS} at most."));
            windows.remove(0);
        }
        while let Some(closed) = windows
            .open
            .iter()
            .position(|own| own.tab.state().read(|state| state.status == TabStatus::Closed))
        {
            let window = &windows.open[closed];
            // One that only served a download was never seen.
            if closed + 1 == windows.open.len() && window.tab.url() != "about:blank" {
                self.mailbox.remark(if self.config.tabs {
                    format!("Tab {} closed.", window.number)
                } else {
                    "The page closed itself.".to_owned()
                });
            }
            windows.remove(closed);
        }
        windows.current().ok_or_else(no_page)
    }

    pub(super) fn close_current(&mut self) {
        if let Some(windows) = &mut self.windows
            && let Some(last) = windows.open.len().checked_sub(1)
        {
            windows.remove(last);
        }
        self.forget_left_pages();
    }

    pub(super) async fn tabs(&mut self, tabs: &Tabs) -> Result<Output> {
        let current = self.any_tab()?;
        if tabs.op == TabOp::Open {
            if current.url() != "about:blank" {
                self.add_tab().await?;
            }
            self.remark_on_current();
            return self.open(tabs.url.as_deref().unwrap_or_default()).await.map(Output::Outcome);
        }
        if tabs.op == TabOp::List {
            return self.list_tabs().await;
        }
        let windows = self.windows.as_mut().ok_or(Fault::TabClosed)?;
        let position = tabs.tab.map_or(windows.open.len().checked_sub(1), |number| windows.position(number));
        let position = position.ok_or_else(|| {
            Fault::new(ErrorKind::NotFound, "There is no such tab. Call browser_tabs with op list.")
        })?;
        if tabs.op == TabOp::Switch {
            windows.make_current(position);
        } else {
            self.permit_act("close a tab", None, "").await?;
            self.windows
                .as_mut()
                .filter(|windows| position < windows.open.len())
                .into_iter()
                .for_each(|windows| windows.remove(position));
        }
        let Ok(tab) = self.any_tab() else {
            return Ok(Outcome::saying("The last tab is closed. Call browser_open.").into());
        };
        tab.cdp().send(BringToFrontParams {});
        self.remark_on_current();
        self.present().await.map(Output::Outcome)
    }

    fn remark_on_current(&self) {
        let current = self.windows.as_ref().and_then(|windows| windows.open.last());
        current.inspect(|window| self.mailbox.remark(format!("Tab {} is the current one.", window.number)));
    }

    async fn list_tabs(&self) -> Result<Output> {
        let open = self.windows.as_ref().map_or(&[][..], |windows| &windows.open);
        let mut listed = Vec::new();
        for (position, Window { number, tab, .. }) in open.iter().enumerate() {
            // The browser knows the title, even of a page that does not answer.
            let history = tab.cdp().call(GetNavigationHistoryParams {}).await.ok();
            let title = history
                .as_ref()
                .and_then(|history| history.entries.get(history.current_index as usize))
                .map_or("", |entry| &entry.title);
            // With no title of its own, a tab is called by its raw address.
            let title = if tab.url().contains(title) || title.contains(['?', '#']) && !title.contains(' ') {
                ""
            } else {
                title
            };
            listed.push(TabInfo {
                number: *number,
                title: scrub_line(title, 100, self.secrets()),
                url: clean_url(&tab.url(), self.secrets()),
                is_current: position + 1 == open.len(),
            });
        }
        Ok(Output::Tabs(crate::output::Tabs::new(listed)))
    }
}
