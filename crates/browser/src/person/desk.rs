//! What the agent, the host and the person all see of a session, without waiting for its driver.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use pagehand_sanitize::internal::bare_url;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Holder;
use pagehand_snapshot::internal::{Control, Party};
use serde::de::IgnoredAny;
use tokio::sync::watch;

use crate::builder::Config;
use crate::event::{Event, Publisher};
use crate::lock;
use crate::notice::SessionShared;
use crate::tab::{Tab, TabStatus};

/// How long a call waits for a person.
pub(crate) const MAX_WAIT: Duration = Duration::from_secs(600);
const MAX_ACTIONS: usize = 12;

#[derive(Debug)]
pub(crate) struct Handoff {
    board: watch::Sender<HandoffState>,
    /// The oldest first.
    tabs: Mutex<Vec<Weak<Tab>>>,
    events: Arc<Publisher>,
    #[cfg(feature = "live-view")]
    pub(crate) live_view: tokio::sync::OnceCell<Arc<super::Address>>,
}

#[derive(Debug, Default)]
pub(crate) struct HandoffState {
    pub(super) control: Control,
    pub(super) reason: Option<String>,
    pub(super) prompt: Option<String>,
    pub(super) actions: VecDeque<String>,
    /// Whether the host has a [`Seat`](super::Seat) to show the page in.
    pub(super) is_seated: bool,
    pub(super) is_closed: bool,
    /// The current tab, its document, and its address without a query or a fragment.
    page: Option<(String, u64, String)>,
    returned: Option<Instant>,
}

impl Handoff {
    pub(crate) fn new(events: Arc<Publisher>) -> Self {
        Self {
            board: watch::Sender::default(),
            tabs: Mutex::default(),
            events,
            #[cfg(feature = "live-view")]
            live_view: tokio::sync::OnceCell::new(),
        }
    }

    pub(crate) fn holder(&self) -> Holder {
        self.read(|board| board.control.holder())
    }

    /// Whether a person operates the page, so that nothing about it may be recorded.
    pub(crate) fn is_private(&self) -> bool {
        self.holder() == Holder::Person
    }

    /// Since when the agent has had the page, if a person ever had it. While one has it, now.
    pub(crate) fn last_attended(&self) -> Option<Instant> {
        if self.holder() == Holder::Agent { self.read(|board| board.returned) } else { Some(Instant::now()) }
    }

    /// Fails with `paused` unless the agent has the page.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let words = self.read(|board| match board.control.holder() {
            Holder::Agent => None,
            Holder::Picker => Some("The person is picking elements. Try again when they have finished."),
            _ if board.control.may_hand_back(Party::Model) => {
                Some("The person has the page. Call browser_resume when they say that they are done.")
            }
            _ => Some("The person has taken the page, and only they can hand it back. Ask them to."),
        });
        words.map_or(Ok(()), |words| Err(Error::new(ErrorKind::Paused, words)))
    }

    /// Resolves, with `paused`, as soon as the agent does not have the page.
    pub(crate) async fn taken(&self) -> Error {
        let mut changes = self.subscribe();
        loop {
            match self.check() {
                Ok(()) => _ = changes.changed().await,
                Err(error) => return error,
            }
        }
    }

    /// Resolves once the agent has the page.
    pub(crate) async fn returned(&self) {
        self.until(|board| board.control.holder() == Holder::Agent).await;
    }

    /// The session has been dropped.
    pub(crate) fn close(&self) {
        self.change(|board| board.is_closed = board.control.hand_back(Party::Host));
        self.events.close();
    }

    /// Adds a line to the agent's last actions.
    pub(crate) fn note(&self, action: String) {
        self.change(|board| {
            board.actions.push_back(action);
            board.actions.drain(..board.actions.len().saturating_sub(MAX_ACTIONS));
        });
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

    /// To be called when a tab has opened, closed, navigated, or become the current one.
    pub(crate) fn follow_page(&self) {
        let page = self.tab().map(|tab| (tab.target().to_owned(), tab.document(), bare_url(&tab.url())));
        self.change(|board| {
            if board.page != page {
                board.page = page;
                board.control.page_changed();
            }
        });
    }

    /// Gives the page to the agent, unless `by` may not.
    pub(crate) fn hand_back(&self, by: Party) -> Result<(), Error> {
        self.change(|board| board.control.hand_back(by));
        self.check()
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&HandoffState) -> T) -> T {
        look(&self.board.borrow())
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<HandoffState> {
        self.board.subscribe()
    }

    pub(super) async fn until(&self, holds: impl FnMut(&HandoffState) -> bool) {
        self.subscribe().wait_for(holds).await.ok();
    }

    /// Changes the board, and tells the tabs and the host if the page has changed hands.
    pub(super) fn change<T: Default>(&self, change: impl FnOnce(&mut HandoffState) -> T) -> T {
        let (mut result, mut holder) = (T::default(), None);
        self.board.send_modify(|board| {
            let before = board.control.holder();
            result = change(board);
            holder = Some(board.control.holder()).filter(|&now| now != before);
            if holder == Some(Holder::Agent) {
                (board.reason, board.returned) = (None, Some(Instant::now()));
            }
        });
        if let Some(holder) = holder {
            self.open_tabs().iter().for_each(|tab| tab.change_hands(holder));
            self.events.publish(|| Event::Control { holder });
        }
        result
    }

    /// Fails if the model asks for a person who has no means to come.
    pub(super) fn check_reachable(&self, by: Party, config: &Config) -> Result<Arc<Tab>, Error> {
        if by == Party::Model && !config.can_show_page() && !self.read(|board| board.is_seated) {
            return Err(Error::new(
                ErrorKind::Denied,
                "The browser is hidden, and the host has no way to show it to a person. Ask them in words.",
            ));
        }
        self.tab().ok_or_else(|| Error::new(ErrorKind::InvalidInput, "No page is open. Call browser_open."))
    }

    fn open_tabs(&self) -> Vec<Arc<Tab>> {
        // Dropping a tab calls on the desk, so none may be dropped under the lock.
        let all: Vec<_> = lock(&self.tabs).iter().filter_map(Weak::upgrade).collect();
        all.into_iter().filter(|tab| tab.state().read(|state| state.status == TabStatus::Open)).collect()
    }
}

impl SessionShared {
    /// Gives the page to the person, and brings it before them.
    pub(crate) async fn hand_over(
        self: &Arc<Self>,
        config: &Arc<Config>,
        by: Party,
        reason: Option<&str>,
    ) -> Result<(), Error> {
        let tab = self.desk.check_reachable(by, config)?;
        let reason = reason.map(|reason| self.scrub(reason));
        let is_taken = self.desk.change(|board| {
            let is_taken = board.control.take_over(by);
            board.reason = reason.filter(|_| is_taken).or(board.reason.take());
            is_taken
        });
        if !is_taken {
            return self.desk.check();
        }
        tokio::spawn(attend(Arc::clone(self)));
        if by != Party::Person {
            tab.raise();
            super::invite(self, config).await.inspect_err(|_| _ = self.desk.hand_back(by))?;
        }
        Ok(())
    }
}

/// Puts our scripts into each page that the person comes to, so that a field which is a password
/// field at first stays sensitive.
async fn attend(mailbox: Arc<SessionShared>) {
    let desk = &mailbox.desk;
    let each_page = async {
        loop {
            let page = desk.read(|board| board.page.clone());
            if let Some(tab) = desk.tab()
                && let Ok(realm) = tab.top().await
            {
                drop(realm.call::<IgnoredAny, _>("attend", ()));
            }
            desk.until(|board| board.page != page).await;
        }
    };
    tokio::select! {
        () = desk.returned() => {}
        () = each_page => {}
    }
}
