//! Who has the page, and what a person is shown of a session. None of it waits for the driver.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use pagehand_procedures::Store;
use pagehand_procedures::internal::limits::STRING_CHARS;
use pagehand_sanitize::internal::{bare_url, scrub_line};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Holder;
use pagehand_snapshot::internal::{Control, Party, Ticket};
use serde::Serialize;
use tokio::sync::{broadcast, watch};

use super::{Inviter, LiveView, chooser};
use crate::BoxFuture;
use crate::chromium::Supervisor;
use crate::config::Config;
use crate::driver::Person;
use crate::event::{Actor, Event, Publisher};
use crate::output::{NoticeQueue, Picks};
use crate::page::{Tab, TabStatus};
use crate::task::lock;

/// How many of the agent's last actions a person is shown.
const MAX_ACTIONS: usize = 12;
/// The longest text of a notice, in characters.
const MAX_TEXT: usize = 300;

pub(crate) struct Handoff {
    pub(crate) config: Arc<Config>,
    pub(crate) notices: Arc<NoticeQueue>,
    pub(crate) events: Arc<Publisher>,
    /// What the page copies while a person has it, as `clipboard.js` reports it. Only an open live view receives it.
    pub(crate) copies: broadcast::Sender<String>,
    pub(super) inviter: Inviter,
    #[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "it is empty without the feature"))]
    pub(super) view: LiveView,
    /// As [`Supervisor::farewell`].
    pub(super) farewell: watch::Sender<bool>,
    state: watch::Sender<HandoffState>,
    /// The oldest first.
    tabs: Mutex<Vec<Weak<Tab>>>,
    /// Held while what a person has left open is closed.
    tidying: tokio::sync::Mutex<()>,
}

#[derive(Debug, Default)]
pub(crate) struct HandoffState {
    pub(super) control: Control,
    pub(super) reason: Option<String>,
    pub(super) prompt: Option<String>,
    /// The last pick to begin.
    pub(super) pick: Option<Ticket>,
    /// The last pick that the person has cancelled.
    pub(super) cancelled_pick: Option<Ticket>,
    /// Each with how it went.
    pub(super) actions: VecDeque<(String, Progress)>,
    pub(super) question: Option<PendingQuestion>,
    /// Whether a person has had the page since it was last tidied.
    needs_tidying: bool,
    /// Whether the host has a [`Seat`](super::Seat) to show the page in.
    pub(super) is_seated: bool,
    pub(super) is_closed: bool,
    /// The current tab, its document, and its address without a query or a fragment.
    page: Option<(String, u64, String)>,
    /// When the agent last got the page back.
    pub(super) returned: Option<Instant>,
    /// Whether the last page was lost in a crash, of its own or of the browser, and no other has opened since.
    pub(super) has_crashed: bool,
}

/// How far one of the agent's actions has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Running,
    Done,
    Failed(ErrorKind),
    /// Its call was dropped before it ended.
    Cancelled,
}

impl Serialize for Progress {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed(kind) => kind.code(),
            Self::Cancelled => "cancelled",
        })
    }
}

/// A request for approval that the live view shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct PendingQuestion {
    pub(super) id: u64,
    pub(super) text: String,
    #[serde(skip)]
    pub(super) answer: Option<bool>,
}

impl Handoff {
    pub(crate) fn new(
        session: u64,
        config: Arc<Config>,
        supervisor: &Supervisor,
        inviter: Inviter,
        store: Arc<dyn Store>,
    ) -> Arc<Self> {
        Arc::new(Self {
            config,
            notices: Arc::default(),
            events: Arc::new(Publisher::new(session)),
            copies: broadcast::Sender::new(1),
            inviter,
            view: LiveView::new(supervisor.blocklist.clone(), store),
            farewell: supervisor.farewell.clone(),
            state: watch::Sender::default(),
            tabs: Mutex::default(),
            tidying: tokio::sync::Mutex::default(),
        })
    }

    /// Words of the page or the model as one short line, with secrets masked.
    pub(crate) fn scrub(&self, raw: &str) -> String {
        scrub_line(raw, MAX_TEXT, &self.config.context.secrets)
    }

    /// The same for what a person is asked, which is as long as a tool's argument may be.
    pub(super) fn scrub_reason(&self, raw: &str) -> String {
        scrub_line(raw, STRING_CHARS, &self.config.context.secrets)
    }

    pub(crate) fn holder(&self) -> Holder {
        self.read(|state| state.control.holder())
    }

    /// Whether a person operates the page, so that nothing about it may be recorded.
    pub(crate) fn is_private(&self) -> bool {
        self.holder() == Holder::Person
    }

    /// Since when the agent has had the page, if a person ever had it. While one has it, now.
    pub(crate) fn last_attended(&self) -> Option<Instant> {
        if self.holder() == Holder::Agent { self.read(|state| state.returned) } else { Some(Instant::now()) }
    }

    /// The session has been dropped.
    pub(crate) fn close(&self) {
        self.change_by(Party::Host, |state| state.is_closed = state.control.hand_back(Party::Host));
        self.events.close();
    }

    pub(crate) fn add_tab(&self, tab: &Arc<Tab>) {
        let mut tabs = lock(&self.tabs);
        tabs.retain(|tab| tab.strong_count() > 0);
        tabs.push(Arc::downgrade(tab));
        drop(tabs);
        self.follow_page();
    }

    /// The tab that a person is shown. It follows pop-ups before the driver has taken them up.
    pub(crate) fn tab(&self) -> Option<Arc<Tab>> {
        let open = self.open_tabs();
        open.iter().rfind(|tab| !tab.state().read(|state| state.in_background)).or(open.last()).cloned()
    }

    /// Gives the page to the agent, unless `by` may not.
    pub(crate) fn hand_back(&self, by: Party) -> Result<(), Error> {
        self.change_by(by, |state| state.control.hand_back(by));
        self.check_agent_has_page()
    }

    /// Ends the pick that is under way, with nothing picked.
    #[cfg(feature = "live-view")]
    pub(super) fn cancel_pick(&self) {
        self.change(|state| {
            if state.pick.is_some_and(|ticket| state.control.end_pick(ticket)) {
                state.cancelled_pick = state.pick;
            }
        });
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&HandoffState) -> T) -> T {
        look(&self.state.borrow())
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<HandoffState> {
        self.state.subscribe()
    }

    pub(super) async fn until(&self, holds: impl FnMut(&HandoffState) -> bool) {
        self.subscribe().wait_for(holds).await.ok();
    }

    /// Changes the state, and tells the tabs and the host if the page has changed hands.
    pub(super) fn change<T: Default>(&self, change: impl FnOnce(&mut HandoffState) -> T) -> T {
        self.change_by(None, change)
    }

    /// The same, where it is known who asks for the change.
    pub(super) fn change_by<T: Default>(
        &self,
        by: impl Into<Option<Party>>,
        change: impl FnOnce(&mut HandoffState) -> T,
    ) -> T {
        let (mut result, mut holder) = (T::default(), None);
        self.state.send_modify(|state| {
            let before = state.control.holder();
            result = change(state);
            holder = Some(state.control.holder()).filter(|&now| now != before);
            if holder == Some(Holder::Agent) {
                (state.reason, state.returned) = (None, Some(Instant::now()));
            }
        });
        if let Some(holder) = holder {
            if holder != Holder::Person {
                self.deny_private_downloads();
            }
            self.open_tabs().iter().for_each(|tab| tab.privacy_changed(holder == Holder::Agent));
            self.events.publish_by(by.into().map(Actor::of), |meta| Event::Control { holder, meta });
        }
        result
    }

    /// Fails if the model asks for a person who has no means to come.
    pub(super) fn check_reachable(&self, by: Party) -> Result<Arc<Tab>, Error> {
        if by == Party::Model
            && self.config.browser.is_hidden()
            && !self.inviter.is_set()
            && !self.read(|state| state.is_seated)
        {
            return Err(Error::new(
                ErrorKind::Denied,
                "The browser is hidden, and the host has no way to show it to a person. Ask them in words.",
            ));
        }
        self.tab().ok_or_else(|| Error::new(ErrorKind::InvalidInput, "No page is open. Call browser_open."))
    }

    pub(crate) fn open_tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs_with(&[TabStatus::Open])
    }

    fn tabs_with(&self, statuses: &[TabStatus]) -> Vec<Arc<Tab>> {
        // Dropping a tab calls on the handoff, so none may be dropped under the lock.
        let all: Vec<_> = lock(&self.tabs).iter().filter_map(Weak::upgrade).collect();
        all.into_iter().filter(|tab| statuses.contains(&tab.status())).collect()
    }

    /// Gives the page to the person, and brings it before them.
    pub(crate) async fn hand_over(self: &Arc<Self>, by: Party, reason: Option<&str>) -> Result<(), Error> {
        let tab = self.check_reachable(by)?;
        let reason = reason.map(|reason| self.scrub_reason(reason));
        let is_taken = self.change_by(by, |state| {
            let is_taken = state.control.take_over(by);
            state.reason = reason.filter(|_| is_taken).or(state.reason.take());
            state.needs_tidying |= is_taken;
            is_taken
        });
        if !is_taken {
            return self.check_agent_has_page();
        }
        tokio::spawn(accompany_person(Arc::clone(self)));
        if by != Party::Person {
            tab.raise_window();
            let mut unconfirmed = Unconfirmed(Some((self, by)));
            self.inviter.invite(self).await?;
            unconfirmed.0 = None;
        }
        Ok(())
    }
}

/// Takes the page back from a person whom the invitation has not reached, also if the call is cancelled.
struct Unconfirmed<'a>(Option<(&'a Handoff, Party)>);

impl Drop for Unconfirmed<'_> {
    fn drop(&mut self) {
        if let Some((handoff, by)) = self.0 {
            handoff.hand_back(by).ok();
        }
    }
}

impl Person for Handoff {
    fn check_agent_has_page(&self) -> Result<(), Error> {
        let words = self.read(|state| match state.control.holder() {
            Holder::Agent => None,
            Holder::Picker => Some("The person is picking elements. Try again when they have finished."),
            _ if state.control.may_hand_back(Party::Model) => {
                Some("The person has the page. Call browser_resume when they say that they are done.")
            }
            _ => Some("The person has taken the page, and only they can hand it back. Ask them to."),
        });
        words.map_or(Ok(()), |words| Err(Error::new(ErrorKind::Paused, words)))
    }

    fn takes_page(&self) -> BoxFuture<'_, Error> {
        Box::pin(async {
            let mut changes = self.subscribe();
            loop {
                match self.check_agent_has_page() {
                    Ok(()) => _ = changes.changed().await,
                    Err(error) => return error,
                }
            }
        })
    }

    fn hands_back(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.until(|state| state.control.holder() == Holder::Agent))
    }

    fn show_action(&self, action: String) {
        self.change(|state| {
            if let Some((_, progress @ Progress::Running)) = state.actions.back_mut() {
                *progress = Progress::Cancelled;
            }
            state.actions.push_back((action, Progress::Running));
            state.actions.drain(..state.actions.len().saturating_sub(MAX_ACTIONS));
        });
    }

    fn show_result(&self, error: Option<ErrorKind>) {
        self.change(|state| {
            if let Some((_, progress)) = state.actions.back_mut() {
                *progress = error.map_or(Progress::Done, Progress::Failed);
            }
        });
    }

    fn tidy(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {
            let _tidying = self.tidying.lock().await;
            if self.read(|state| state.needs_tidying && state.control.holder() == Holder::Agent) {
                if let Some(tab) = self.tab() {
                    chooser::close_native(&tab, None).await;
                }
                self.change(|state| state.needs_tidying = state.control.holder() != Holder::Agent);
            }
        })
    }

    fn follow_page(&self) {
        let page = self.tab().map(|tab| (tab.target().to_owned(), tab.document(), bare_url(&tab.url())));
        let is_lost = !self.tabs_with(&[TabStatus::Crashed, TabStatus::Disconnected]).is_empty();
        let has_crashed = is_lost && !*self.farewell.borrow();
        self.change(|state| {
            state.has_crashed = page.is_none() && (state.has_crashed || has_crashed);
            if state.page != page {
                state.page = page;
                state.control.page_changed();
            }
        });
    }

    fn ask_to_take_over<'a>(self: Arc<Self>, reason: Option<&'a str>) -> BoxFuture<'a, Result<(), Error>> {
        Box::pin(async move { self.hand_over(Party::Model, reason).await })
    }

    fn ask_to_pick<'a>(self: Arc<Self>, prompt: Option<&'a str>) -> BoxFuture<'a, Result<Picks, Error>> {
        Box::pin(async move { super::pick(&self, Party::Model, prompt).await })
    }
}

/// Puts our scripts into each page that the person comes to, so that a field which is a password
/// field at first stays sensitive. Tidies the page once they have handed it back.
async fn accompany_person(handoff: Arc<Handoff>) {
    let each_page = async {
        loop {
            let page = handoff.read(|state| state.page.clone());
            if let Some(tab) = handoff.tab() {
                // A Control-click opens its tab behind the others, where no native list or picker opens.
                if handoff.config.browser.is_hidden() {
                    tab.bring_to_front();
                }
                if let Ok(realm) = tab.enter_main_frame().await {
                    drop(realm.begin_handoff());
                }
            }
            handoff.until(|state| state.page != page).await;
        }
    };
    tokio::select! {
        () = handoff.hands_back() => {}
        () = each_page => {}
    }
    handoff.tidy().await;
}
