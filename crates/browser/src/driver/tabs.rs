//! A session's tabs: opening them, taking in pop-ups, and replacing those that have died.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use pagehand_sanitize::ErrorKind;

use super::deadline::Deadline;
use super::rules::tab_stack::{Numbered, TabStack};
use super::services::Services;
use crate::chromium::{BrowserContext, Chromium, CookieLease};
use crate::fault::{Fault, Result};
use crate::launch::ProfileObstacle;
use crate::output::Notice;
use crate::page::{Tab, TabStatus};

/// The most tabs in one session. Past it, the oldest is closed.
const MAX_TABS: usize = 16;
/// How long a page that is about to be left may take to answer. It is asked twice.
const MAX_SILENCE: Duration = Duration::from_secs(5);
/// How long dropping a blocking session waits for its logins to be saved.
const MAX_SAVING_WAIT: Duration = Duration::from_secs(10);
const LOST_IN_CRASH: &str = "The earlier page was lost in a crash, and its refs are gone.";
const FENCE_IN_A_PAGE: &str = "In a page that is lent, the fence stops the page's own requests. It does not stop \
    what was running before, or what the browser connects to and loads ahead of time.";

pub(super) struct Tabs {
    // In this order the cookies are read, the tabs are closed, then their context, and then the browser.
    cookie_lease: Option<CookieLease>,
    stack: TabStack<Arc<Tab>>,
    context: Option<Arc<BrowserContext>>,
    chromium: Option<Arc<Chromium>>,
    is_private: bool,
    /// Counts the session among those that share their cookies.
    share: Option<Arc<()>>,
    /// The id of the open tab that the host wants the session to work in.
    adopted: Option<String>,
    services: Arc<Services>,
}

impl Tabs {
    pub(super) fn new(services: Arc<Services>, is_private: bool) -> Self {
        let adopted = services.config.context.cdp_target.clone();
        Self {
            cookie_lease: None,
            stack: TabStack::new(),
            context: None,
            chromium: None,
            is_private,
            share: None,
            adopted,
            services,
        }
    }

    pub(super) fn has_browser(&self) -> bool {
        self.chromium.is_some()
    }

    /// The current tab as of the last [`sync`](Self::sync), whatever state it is in.
    pub(super) fn current(&self) -> Result<Arc<Tab>> {
        let no_page = || Fault::new(ErrorKind::InvalidInput, "No page is open. Call browser_open.");
        self.stack.current().map(|current| Arc::clone(&current.tab)).ok_or_else(no_page)
    }

    pub(super) fn current_number(&self) -> Option<u32> {
        self.stack.current().map(|current| current.number)
    }

    pub(super) fn open(&self) -> &[Numbered<Arc<Tab>>] {
        self.stack.open()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Arc<Tab>> {
        self.stack.all().map(|entry| &entry.tab)
    }

    /// Takes in new pop-ups and lets go of closed tabs, with a remark on each. Call it after any wait.
    pub(super) fn sync(&mut self) {
        let (services, mut popups) = (Arc::clone(&self.services), Vec::new());
        let shows_tabs = services.config.context.tabs;
        for opener in self.open() {
            popups.extend(opener.tab.take_popups().into_iter().map(|popup| (popup, opener.number)));
        }
        for (popup, opener) in popups {
            let number = self.rearrange(|stack| stack.push(popup, Some(opener)));
            if shows_tabs {
                services.notices.remark(format!("A new tab {number} opened, and is the current one."));
            }
        }
        while self.open().len() > MAX_TABS {
            services
                .notices
                .remark(format!("The oldest tab was closed, since a session keeps {MAX_TABS} at most."));
            self.close(self.open()[0].number);
        }
        while let Some(closed) = self.open().iter().find(|entry| entry.tab.status() == TabStatus::Closed) {
            let number = closed.number;
            // A tab that only served a download was never seen. That a host took its view away is an error of its own.
            if self.current_number() == Some(number) && closed.tab.url() != "about:blank" && !self.is_page() {
                let words = if shows_tabs {
                    format!("Tab {number} closed.")
                } else {
                    "The page closed itself.".into()
                };
                services.notices.remark(words);
            }
            self.close(number);
        }
    }

    /// Changes the order of the tabs, and tells each whether it is in the background then.
    pub(super) fn rearrange<T>(&mut self, change: impl FnOnce(&mut TabStack<Arc<Tab>>) -> T) -> T {
        let result = change(&mut self.stack);
        let current = self.current_number();
        for entry in self.stack.all() {
            entry.tab.state().update_quietly(|state| state.in_background = Some(entry.number) != current);
        }
        result
    }

    pub(super) fn close(&mut self, number: u32) {
        if let Some(tab) = self.rearrange(|stack| stack.remove(number)) {
            if self.all().next().is_none() {
                self.cookie_lease = None;
            }
            drop(tab.close());
        }
    }

    pub(super) fn close_current(&mut self) {
        if let Some(number) = self.current_number() {
            self.close(number);
        }
    }

    /// Closes every tab, and lets go of the browser.
    pub(super) fn close_all(&mut self) {
        self.cookie_lease = None;
        self.stack = TabStack::new();
        if self.context.take().is_some() && self.has_own_logins() {
            self.services.logins.mark_lost();
        }
        self.chromium = None;
    }

    pub(super) fn remark_on_current(&self) {
        if let Some(number) = self.current_number() {
            self.services.notices.push(Notice::of_current_tab(number));
        }
    }

    /// Makes the current tab one that can load another page. Starting a browser does not count against `deadline`.
    pub(super) async fn prepare_to_navigate(
        &mut self,
        in_new_tab: bool,
        deadline: &Deadline,
    ) -> Result<Arc<Tab>> {
        match self.current().map(|tab| tab.status()) {
            Ok(TabStatus::Open) => {}
            Ok(status) => {
                self.services.notices.remark(LOST_IN_CRASH);
                if status == TabStatus::Crashed {
                    self.close_current()
                } else {
                    self.close_all()
                }
                deadline.suspended(self.add_with_retry()).await?;
            }
            Err(_) => deadline.suspended(self.add_with_retry()).await?,
        }
        if in_new_tab {
            if self.current()?.url() != "about:blank" {
                self.add().await?;
            }
            self.remark_on_current();
        }
        self.replace_if_stuck(deadline).await?;
        self.stack.forget_ahead();
        self.current()
    }

    /// A page that is stuck would never make way for the next, and one may have died unnoticed.
    async fn replace_if_stuck(&mut self, deadline: &Deadline) -> Result<()> {
        let tab = self.current()?;
        let limit = (self.services.config.context.timeout / 6).min(MAX_SILENCE);
        let mut answer = tokio::time::timeout(limit, tab.ready()).await;
        if answer.is_err() {
            // A page is also silent while it waits for a server to send the next.
            tab.stop_loading();
            tab.stop_script_if_adopted();
            answer = tokio::time::timeout(limit, tab.ready()).await;
        }
        match answer {
            Ok(Err(Fault::Disconnected)) => self.close_all(),
            Ok(Err(Fault::Crashed)) | Err(_) => self.close_current(),
            Ok(_) => return tab.state().check(),
        }
        self.services.notices.remark(match answer {
            Ok(_) => LOST_IN_CRASH,
            Err(_) => "The earlier page no longer answered, so it was closed and its refs are gone.",
        });
        deadline.suspended(self.add_with_retry()).await
    }

    /// No page is open in the new tab yet, so trying again runs nothing twice.
    pub(super) async fn add_with_retry(&mut self) -> Result<()> {
        match self.add().await {
            // The browser had ended unnoticed.
            Err(Fault::Disconnected) => self.close_all(),
            // The tab was given a spare renderer that had died unnoticed.
            Err(Fault::Crashed) => {}
            added => return added,
        }
        self.add().await
    }

    async fn add(&mut self) -> Result<()> {
        let context = self.context().await?;
        if context.is_default() && self.cookie_lease.is_none() {
            self.cookie_lease = self.browser().await?.lease_cookies().await;
        }
        let (config, observer) = (Arc::clone(&self.services.config), Arc::clone(&self.services.observer));
        let tab = self.browser().await?.open_tab(&context, config, observer).await?;
        self.rearrange(|stack| stack.push(tab, None));
        Ok(())
    }

    /// Takes up the host's tab or view, if there is one and the session has let go of it.
    pub(super) async fn adopt_if_due(&mut self) -> Result<()> {
        let is_lost =
            self.stack.current().is_none_or(|current| current.tab.status() == TabStatus::Disconnected);
        match self.adopted.clone() {
            Some(target) if is_lost => self.adopt(&target).await,
            None if is_lost && self.is_page() => self.add_with_retry().await,
            _ => Ok(()),
        }
    }

    /// Fails with the host's reason, if it has taken its view away since the call began.
    pub(super) async fn check_view(&mut self) -> Result<()> {
        if !self.is_page() {
            return Ok(());
        }
        self.sync();
        self.adopt_if_due().await
    }

    /// Puts an open tab in the place of all that the session has.
    pub(super) async fn adopt(&mut self, target: &str) -> Result<()> {
        if self.chromium.as_ref().is_some_and(|chromium| !chromium.is_alive()) {
            self.close_all();
        }
        if self.current().is_ok_and(|tab| tab.target() == target) {
            return Ok(());
        }
        let chromium = self.browser().await?;
        let (config, observer) = (Arc::clone(&self.services.config), Arc::clone(&self.services.observer));
        let tab = chromium.adopt_tab(target, config, observer).await?;
        // A tab of the session's own context must not outlive that.
        if !self.context.as_ref().is_some_and(|context| context.holds(&tab)) {
            self.context = Some(chromium.context_of(&tab, Arc::clone(&self.services.logins)).await?);
        }
        (self.stack, self.adopted) = (TabStack::new(), Some(target.to_owned()));
        self.rearrange(|stack| stack.push(tab, None));
        Ok(())
    }

    /// The context of the session's tabs. The browser is started if need be.
    pub(super) async fn context(&mut self) -> Result<Arc<BrowserContext>> {
        let chromium = self.browser().await?;
        chromium.check_liveness().await?;
        if let Some(context) = &self.context {
            return Ok(Arc::clone(context));
        }
        let Services { config, logins, notices, supervisor, .. } = &*self.services;
        let context = if self.is_private {
            chromium.new_context(&config.context, Arc::clone(logins)).await?
        } else {
            self.share = Some(Arc::clone(&supervisor.sharers));
            chromium.shared_context().await?
        };
        if config.context.policy.fence().is_some() && config.context.proxy.is_none() {
            if config.browser.is_page() {
                tracing::warn!(target: "pagehand", "{FENCE_IN_A_PAGE}");
                notices.remark(FENCE_IN_A_PAGE);
            } else if !config.browser.is_launched() {
                tracing::warn!(target: "pagehand", "a fence replaces any proxy of a browser that was not launched here");
                notices.remark("Behind the fence, this browser reaches the allowed hosts directly, and not by any proxy of its own.");
            }
        }
        if logins.take_were_lost() {
            notices.remark("Any sign-in that was made in the earlier pages was lost with them.");
        }
        let not_loaded = context.take_not_loaded();
        if !not_loaded.is_empty() {
            notices.push(Notice::StateNotLoaded(
                not_loaded.iter().map(|part| config.context.secrets.mask(part).into()).collect(),
            ));
        }
        Ok(Arc::clone(self.context.insert(context)))
    }

    pub(super) async fn save_logins(&self) -> Result<()> {
        match &self.context {
            Some(context) => context.save_logins().await,
            None => Ok(()),
        }
    }

    /// Before the session is closed: discards its logins, unless they are a saved profile's or another session's too.
    /// Says whether it did.
    pub(super) async fn sign_out(&mut self) -> bool {
        if self.has_own_logins() {
            self.stack = TabStack::new();
            if let Some(context) = self.context.take() {
                context.discard();
            }
            self.services.logins.reset(&self.services.config.context);
            return true;
        }
        self.share = None;
        let supervisor = &self.services.supervisor;
        let is_last = Arc::strong_count(&supervisor.sharers) == 1;
        is_last && !self.is_private && self.adopted.is_none() && supervisor.discard_shared_logins().await
    }

    /// Before an idle release: keeps a private session's logins for its next context, and says whether it did.
    pub(super) async fn keep_logins(&mut self) -> bool {
        let Some(context) = self.context.clone().filter(|_| self.has_own_logins()) else { return false };
        context.save_logins_or_note().await;
        let is_kept = context.keep_logins().await.is_ok();
        if is_kept {
            (self.stack, self.context) = (TabStack::new(), None);
        }
        is_kept
    }

    /// Whether closing the tabs would break off a download, or lose input that has not been sent.
    pub(super) async fn has_unfinished_work(&self) -> bool {
        if self.chromium.as_ref().is_some_and(|chromium| chromium.is_downloading_for(&self.services.observer))
        {
            return true;
        }
        for tab in self.all() {
            let asking = async {
                tab.enter_main_frame().await?;
                let answers =
                    try_join_all(tab.live_realms().iter().map(|realm| realm.has_unsent_input())).await?;
                Ok(answers.contains(&true))
            };
            // A page that asks something cannot be asked, and may well be asking about unsaved changes.
            if let Ok(Ok(true) | Err(Fault::Dialog)) = tokio::time::timeout(MAX_SILENCE, asking).await {
                return true;
            }
        }
        false
    }

    fn is_page(&self) -> bool {
        self.services.config.browser.is_page()
    }

    /// Whether the session's logins end with its context.
    fn has_own_logins(&self) -> bool {
        self.is_private && self.adopted.is_none()
    }

    async fn browser(&mut self) -> Result<Arc<Chromium>> {
        if let Some(chromium) = &self.chromium {
            return Ok(Arc::clone(chromium));
        }
        let chromium = self.services.supervisor.ensure_running().await?;
        match chromium.profile_obstacle().filter(|_| !self.is_private) {
            Some(ProfileObstacle::InUse) => self.services.notices.push(Notice::ProfileInUse),
            Some(ProfileObstacle::Unwritable(_)) => self.services.notices.remark(
                "The browser cannot write the saved profile (see pagehand doctor), so this one has a throwaway \
                 profile, with no logins.",
            ),
            None => {}
        }
        Ok(Arc::clone(self.chromium.insert(chromium)))
    }
}

impl Drop for Tabs {
    /// A session that is dropped ends too. Its context and its browser live on until its logins are saved.
    fn drop(&mut self) {
        let Some(context) = self.context.clone().filter(|context| context.saves_logins()) else { return };
        let (chromium, (done, saved)) = (self.chromium.clone(), std::sync::mpsc::channel::<()>());
        context.runtime.clone().spawn(async move {
            context.save_logins_or_note().await;
            drop((context, chromium, done));
        });
        // A program that is not async may exit next.
        if tokio::runtime::Handle::try_current().is_err() {
            saved.recv_timeout(MAX_SAVING_WAIT).ok();
        }
    }
}
