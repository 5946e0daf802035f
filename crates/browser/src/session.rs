//! The typed API.

mod person;
mod requests;

use std::fmt;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use pagehand_procedures::{self as action, Action, Direction, Step, Target};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Party;
use tokio::sync::{Mutex, MutexGuard};
use tokio::task::AbortHandle;

pub use self::requests::{ReadRequest, SnapshotRequest};
use crate::browser::Browser;
use crate::builder::Config;
use crate::driver::Driver;
use crate::event::Events;
use crate::lock;
use crate::notice::{Mailbox, Notice};
use crate::output::{Links, Outcome, Output, Report, Run, Screenshot, Snapshot, Typed};
use crate::toolset::Toolset;

/// One agent's page, with its refs and its history.
///
/// Clones share it, and their calls take turns. Its tabs close when the last clone is dropped.
///
/// Every call ends within the browser's [timeout](crate::Builder::timeout), and may be cancelled at
/// any point: the session stays usable and no key or button stays down, though input that was
/// already sent has its effect. No action is ever sent twice.
///
/// # Errors
///
/// Each call fails with an [`Error`] whose [kind](Error::kind) is one of the contract's codes, and
/// whose text says what to do next.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    driver: Mutex<Driver>,
    config: Arc<Config>,
    mailbox: Arc<Mailbox>,
    last_used: std::sync::Mutex<Instant>,
    idler: OnceLock<AbortHandle>,
}

impl Session {
    /// Does any action. The other methods are short for this one.
    pub async fn run(&self, action: impl Into<Action>) -> Result<Output, Error> {
        let action = action.into();
        if matches!(action, Action::Resume) {
            self.0.mailbox.desk.hand_back(Party::Model)?;
        }
        let mut driver = if needs_page(&action) { self.turn().await? } else { self.0.driver.lock().await };
        let _in_use = InUse(&self.0);
        self.0.idler.get_or_init(|| tokio::spawn(release_when_idle(Arc::downgrade(&self.0))).abort_handle());
        Box::pin(driver.run(action)).await
    }

    /// Loads an http, https or data URL. `example.com` means https.
    pub async fn open(&self, url: impl Into<String>) -> Result<Outcome, Error> {
        self.typed(action::Open::new(url)).await
    }

    /// The rendered page as Markdown. Narrow the request, then await it.
    pub fn read(&self) -> ReadRequest<'_> {
        ReadRequest::new(self)
    }

    /// The numbered list of what can be operated. Narrow the request, then await it.
    pub fn snapshot(&self) -> SnapshotRequest<'_> {
        SnapshotRequest::new(self)
    }

    /// The first links whose URL or text holds `filter`, in any case. An empty one passes all.
    pub async fn links(&self, filter: impl Into<String>) -> Result<Links, Error> {
        let mut links = action::Links::default();
        links.filter = Some(filter.into()).filter(|filter| !filter.is_empty());
        self.typed(links).await
    }

    /// The first controls of forms, each with a selector that finds it alone.
    pub async fn forms(&self) -> Result<Snapshot, Error> {
        self.typed(action::Forms::default()).await
    }

    /// A picture of the viewport, with sensitive fields blanked.
    pub async fn screenshot(&self) -> Result<Screenshot, Error> {
        self.typed(action::Screenshot::default()).await
    }

    /// Recent console errors and failed requests.
    pub async fn logs(&self) -> Result<Report, Error> {
        self.typed(Action::Logs).await
    }

    /// Clicks with the left button.
    pub async fn click(&self, target: impl Into<Target>) -> Result<Outcome, Error> {
        self.typed(action::Click::new(target)).await
    }

    /// Replaces what a field holds, and reads it back. `$name` stands for a secret.
    pub async fn fill(&self, target: impl Into<Target>, value: impl Into<String>) -> Result<Outcome, Error> {
        self.typed(action::Fill::new(target, value)).await
    }

    /// Chooses an option by its label, or else by its value.
    pub async fn select(
        &self,
        target: impl Into<Target>,
        option: impl Into<String>,
    ) -> Result<Outcome, Error> {
        self.typed(action::Select::new(target, [option])).await
    }

    /// Presses a key or a chord, such as `Enter` or `Control+a`.
    pub async fn press(&self, key: impl Into<String>) -> Result<Outcome, Error> {
        self.typed(action::Press::new(key)).await
    }

    /// Moves the mouse onto an element.
    pub async fn hover(&self, target: impl Into<Target>) -> Result<Outcome, Error> {
        self.typed(action::Hover::new(target)).await
    }

    /// Drags one element onto another.
    pub async fn drag(&self, target: impl Into<Target>, to: impl Into<Target>) -> Result<Outcome, Error> {
        self.typed(action::Drag::to(target, to)).await
    }

    /// Scrolls the page, or its largest scroller if the page itself has no room.
    pub async fn scroll(&self, to: Direction) -> Result<Outcome, Error> {
        let mut scroll = action::Scroll::default();
        scroll.to = Some(to);
        self.typed(scroll).await
    }

    /// Waits for a selector, a text or a time.
    pub async fn wait(&self, wait: action::Wait) -> Result<Outcome, Error> {
        self.typed(wait).await
    }

    /// Goes to the page before.
    pub async fn back(&self) -> Result<Outcome, Error> {
        self.typed(Action::Back).await
    }

    /// Goes to the page after.
    pub async fn forward(&self) -> Result<Outcome, Error> {
        self.typed(Action::Forward).await
    }

    /// Loads the page again.
    pub async fn reload(&self) -> Result<Outcome, Error> {
        self.typed(Action::Reload).await
    }

    /// Answers the open confirm, prompt or leave-page dialog.
    pub async fn dialog(&self, accept: bool) -> Result<Outcome, Error> {
        self.typed(action::Dialog::new(accept)).await
    }

    /// Gives files from inside the upload root to a file input, or to a button that asks for them.
    pub async fn upload(
        &self,
        target: impl Into<Target>,
        paths: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Outcome, Error> {
        self.typed(action::Upload::new(target, paths)).await
    }

    /// Runs steps, each waiting for its target.
    pub async fn batch(&self, steps: impl IntoIterator<Item = impl Into<Step>>) -> Result<Run, Error> {
        self.typed(action::Batch::new(steps)).await
    }

    /// Runs a procedure from the browser's [store](Browser::store).
    pub async fn run_procedure(
        &self,
        name: impl Into<String>,
        params: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Run, Error> {
        let mut run = action::RunProcedure::new(name);
        run.params = params.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        self.typed(run).await
    }

    /// The first steps that succeeded, a JSON object a line, with locators in place of refs.
    pub async fn history(&self) -> Result<Report, Error> {
        self.typed(action::History::default()).await
    }

    /// Closes its pages and forgets its history. The next [`open`](Self::open) starts anew.
    pub async fn close(&self) -> Result<(), Error> {
        self.run(Action::Close).await.map(drop)
    }

    /// The same session as JSON tools for a model.
    pub fn toolset(&self) -> Toolset {
        Toolset::new(self.clone())
    }

    /// Its actions, decisions, navigations and blocks from now on.
    pub fn events(&self) -> Events {
        self.0.mailbox.events.subscribe()
    }

    /// Takes the notices that no [`Outcome`] has carried yet.
    pub fn notices(&self) -> Vec<Notice> {
        self.0.mailbox.take()
    }

    pub(crate) fn new(browser: Browser, is_private: bool) -> Self {
        let config = Arc::clone(browser.config());
        let mailbox = Mailbox::new(config.secrets.clone());
        let driver = Mutex::new(Driver::new(browser, Arc::clone(&mailbox), is_private));
        Self(Arc::new(Shared {
            driver,
            config,
            mailbox,
            last_used: Instant::now().into(),
            idler: OnceLock::new(),
        }))
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    /// Waits for the driver, but fails at once if a person has the page or takes it meanwhile.
    async fn turn(&self) -> Result<MutexGuard<'_, Driver>, Error> {
        tokio::select! {
            biased;
            paused = self.0.mailbox.desk.taken() => Err(paused),
            driver = self.0.driver.lock() => Ok(driver),
        }
    }

    async fn typed<T: Typed>(&self, action: impl Into<Action>) -> Result<T, Error> {
        let other = || {
            Error::new(ErrorKind::InvalidInput, "The action gave another kind of output. Use Session::run.")
        };
        T::of(self.run(action).await?).ok_or_else(other)
    }
}

fn needs_page(action: &Action) -> bool {
    match action {
        Action::History(_) | Action::StoreProcedure(_) | Action::EditProcedure(_) => false,
        Action::RunProcedure(run) => run.name.is_some(),
        _ => true,
    }
}

/// Restarts the idle clock when a call ends, however it does.
struct InUse<'a>(&'a Shared);

impl Drop for InUse<'_> {
    fn drop(&mut self) {
        *lock(&self.0.last_used) = Instant::now();
    }
}

async fn release_when_idle(session: Weak<Shared>) {
    while let Some(shared) = session.upgrade() {
        // A call that is under way has the driver, so this waits for its end.
        let mut driver = shared.driver.lock().await;
        let last_used = *lock(&shared.last_used);
        let mut due =
            shared.mailbox.desk.last_attended().unwrap_or(last_used).max(last_used) + shared.config.idle;
        if due <= Instant::now() {
            driver.release().await;
            due = Instant::now() + shared.config.idle;
        }
        drop(driver);
        drop(shared);
        tokio::time::sleep_until(due.into()).await;
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.idler.get().inspect(|idler| idler.abort());
        self.mailbox.desk.close();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
