//! The typed API.

mod actions;
mod downloads;
mod observer;
mod person;
mod recording;
mod requests;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use pagehand_procedures::{Action, Store};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::Party;
use tokio::sync::{Mutex, MutexGuard};
use tokio::task::AbortHandle;
use tracing::Instrument;

use self::observer::SessionObserver;
use self::recording::Recording;
pub use self::requests::Request;
use crate::action::Runnable;
use crate::approval::Approver;
use crate::chromium::{Logins, Supervisor};
use crate::config::{Config, ContextConfig};
use crate::driver::{ActionFilter, Conversation, Driver, Person, SecretSource, Services};
use crate::event::{Actor, Events};
use crate::output::{Notice, Output, Typed};
use crate::person::{Handoff, Inviter};
use crate::record::Archive;
use crate::task::{boxed, lock};
use crate::{BoxFuture, trace};

/// How long a download, or input that has not been sent, keeps an unused session's pages open.
const MAX_UNFINISHED_WORK: Duration = Duration::from_secs(24 * 3600);

/// One agent's page, with its refs and its history.
///
/// Clones share it, and their calls take turns. Its tabs close when the last clone is dropped.
///
/// Every action ends within the browser's [timeout](crate::Builder::timeout). Every call may be cancelled
/// at any point: the session stays usable and no key or button stays down, though input that was
/// already sent has its effect. No action is ever sent twice.
///
/// ```no_run
/// use pagehand::{ErrorKind, Target};
///
/// # async fn pay(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// session.open("https://example.com/invoices").await?.error_for_status()?;
/// match session.click(Target::text("Pay").role("button")).await {
///     Ok(outcome) => println!("The page now says: {}", outcome.text()),
///     Err(error) if error.kind() == ErrorKind::NotFound => println!("Nothing is due."),
///     Err(error) => return Err(error),
/// }
/// # Ok(())
/// # }
/// ```
///
/// # Errors
///
/// Each call fails with an [`Error`] whose [kind](Error::kind) a program can act on, and whose text
/// says what to do next.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    id: u64,
    driver: Mutex<Driver>,
    handoff: Arc<Handoff>,
    observer: Arc<SessionObserver>,
    host_conversation: Conversation,
    /// Those of the toolsets that exist, or else of the last.
    conversations: std::sync::Mutex<Vec<Arc<Conversation>>>,
    calls: AtomicU64,
    last_used: std::sync::Mutex<Instant>,
    idle_task: OnceLock<AbortHandle>,
}

/// The host's callbacks and its store. A context may have an approver, a source of secrets and a store of its own.
#[derive(Clone)]
pub(crate) struct Hooks {
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) secret_source: Option<SecretSource>,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) inviter: Inviter,
    pub(crate) archive: Arc<Archive>,
}

impl Session {
    /// Does any action, with any of its [arguments](crate::action), and gives its own type of result. The
    /// other methods are short for this one.
    pub async fn run<A: Runnable>(&self, action: A) -> Result<A::Output, Error> {
        self.typed(action.into()).await
    }

    /// The session's actions, decisions, navigations and blocks from now on.
    pub fn events(&self) -> Events {
        self.0.handoff.events.subscribe()
    }

    /// Takes the notices that no [`Outcome`](crate::Outcome), [`Run`](crate::Run) or
    /// [`Reply`](crate::Reply) has carried yet.
    pub fn take_notices(&self) -> Vec<Notice> {
        self.0.handoff.notices.take()
    }

    /// A number that no other session in this process has. It is the `session` of its `tracing` spans.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// Whether ending the session now, for being idle, would break off a download or lose input that has not been sent.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn would_lose_work(&self) -> BoxFuture<'_, bool> {
        let unused_for = lock(&self.0.last_used).elapsed();
        boxed(async move { would_lose_work(&*self.driver().await, unused_for).await })
    }

    pub(crate) fn new(
        supervisor: Arc<Supervisor>,
        mut config: Config,
        hooks: Hooks,
        is_private: bool,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        // The browser's file is for the logins that its sessions share.
        if is_private && config.context.save_state == supervisor.config.context.save_state {
            config.context.save_state =
                config.context.save_state.map(|file| crate::files::numbered(&file, id));
            config.context.saves_to_its_state = false;
        }
        let logins = if is_private {
            Logins::new(&config.context, &supervisor.failures)
        } else {
            Arc::clone(&supervisor.logins)
        };
        let config = Arc::new(config);
        let handoff =
            Handoff::new(id, Arc::clone(&config), &supervisor, hooks.inviter, Arc::clone(&hooks.store));
        let records = hooks.archive.records_for(id, &config, &handoff.notices);
        let observer = Arc::new(SessionObserver {
            handoff: Arc::clone(&handoff),
            downloads: Default::default(),
            saved: Arc::default(),
            init_scripts: Default::default(),
            logins: Arc::clone(&logins),
            consent: Arc::default(),
            clipboard: Arc::default(),
            records: records.clone(),
        });
        let services = Services {
            config,
            supervisor,
            approver: hooks.approver,
            secret_source: hooks.secret_source,
            store: hooks.store,
            notices: Arc::clone(&handoff.notices),
            events: Arc::clone(&handoff.events),
            observer: observer.clone(),
            person: handoff.clone(),
            logins,
            consent: Arc::clone(&observer.consent),
            clipboard: Arc::clone(&observer.clipboard),
            records,
            downloads: Arc::clone(&observer.saved),
        };
        Self(Arc::new(Shared {
            id,
            driver: Mutex::new(Driver::new(services, is_private)),
            handoff,
            observer,
            host_conversation: Conversation::default(),
            conversations: Default::default(),
            calls: AtomicU64::new(0),
            last_used: Instant::now().into(),
            idle_task: OnceLock::new(),
        }))
    }

    pub(crate) fn config(&self) -> &ContextConfig {
        &self.0.handoff.config.context
    }

    pub(crate) fn observer(&self) -> &SessionObserver {
        &self.0.observer
    }

    /// Waits for the driver, whoever has the page.
    pub(crate) async fn driver(&self) -> MutexGuard<'_, Driver> {
        self.0.driver.lock().await
    }

    /// Restarts the idle clock, now and when the guard is dropped.
    pub(crate) fn in_use(&self) -> InUse<'_> {
        *lock(&self.0.last_used) = Instant::now();
        self.0
            .idle_task
            .get_or_init(|| tokio::spawn(release_when_idle(Arc::downgrade(&self.0))).abort_handle());
        InUse(&self.0)
    }

    pub(crate) async fn perform(
        &self,
        action: Action,
        filter: &ActionFilter,
        model: Option<&Conversation>,
    ) -> Result<Output, Error> {
        let by = if model.is_some() { Actor::Model } else { Actor::Host };
        let (span, call) = (trace::call(self.id(), &action), self.0.next_call());
        let performing = async {
            // Declared first, so that a cancelled call is recorded before the next gets its turn.
            let mut driver = None;
            let mut recording = Recording::begin(&self.0, call, by, &action).await?;
            let is_close = matches!(action, Action::Close(_));
            let result = async {
                filter.check(&action)?;
                if matches!(action, Action::Resume(_)) {
                    self.0.handoff.hand_back(Party::Model)?;
                }
                let driver =
                    driver.insert(if needs_page(&action) { self.turn().await? } else { self.driver().await });
                if let Some(recording) = &mut recording {
                    recording.has_driver = true;
                }
                let _guards = (self.in_use(), self.0.handoff.events.during_call(call, by));
                let notices = &self.0.handoff.notices;
                if let Some(conversation) = model {
                    conversation.check_refs(&action, &self.0.host_conversation)?;
                    conversation.missed.take().into_iter().for_each(|notice| notices.push(notice));
                    return Box::pin(driver.run(action, filter, conversation)).await;
                }
                let waiting = notices.peek();
                let result = Box::pin(driver.run(action, filter, &self.0.host_conversation)).await;
                self.keep_for_models(waiting, &result);
                self.0
                    .host_conversation
                    .note_reply(&result.as_ref().map_or_else(Error::to_string, Output::to_string));
                result
            }
            .await;
            if let Some(recording) = recording {
                recording.end(&self.0, &result, driver.as_deref_mut()).await;
            }
            if is_close && result.is_ok() {
                self.finish_records().await?;
            }
            result
        };
        let result = boxed(performing.instrument(span.clone())).await;
        trace::finish(&span, &result);
        result
    }

    /// Queues a notice for the next reply.
    #[cfg(feature = "vendors")]
    pub(crate) fn notify(&self, notice: Notice) {
        self.0.handoff.notices.push(notice);
    }

    /// Puts a vendor's safety check on some actions to the approver. It fails unless they may run.
    #[cfg(feature = "vendors")]
    pub(crate) async fn check_safety(&self, concern: &str, actions: &[Action]) -> Result<(), Error> {
        let mut driver = self.turn().await?;
        let _in_use = self.in_use();
        boxed(driver.check_safety(concern, actions)).await
    }

    /// The conversation for a new toolset. If no other toolset exists, it goes on with that of the last.
    pub(crate) fn conversation(&self) -> Arc<Conversation> {
        let mut all = lock(&self.0.conversations);
        let ended = all.extract_if(.., |conversation| Arc::strong_count(conversation) == 1).last();
        let conversation = ended.filter(|_| all.is_empty()).unwrap_or_default();
        all.push(Arc::clone(&conversation));
        conversation
    }

    /// Forgets what a model has been shown, by its tools or by the host.
    pub(crate) fn forget(&self, conversation: &Conversation) {
        conversation.forget();
        self.0.host_conversation.forget();
    }

    /// Keeps for each model the news that a call of the host's has taken. `news` was waiting before that call.
    fn keep_for_models(&self, mut news: Vec<Notice>, result: &Result<Output, Error>) {
        let still_waiting = self.0.handoff.notices.peek();
        news.retain(|notice| !still_waiting.contains(notice));
        if let Ok(Output::Outcome(outcome)) = result
            && !outcome.earlier_changes().text().is_empty()
        {
            news.push(Notice::Appeared(outcome.earlier_changes().text().to_owned()));
        }
        for conversation in lock(&self.0.conversations).iter() {
            news.iter().for_each(|notice| conversation.missed.push(notice.clone()));
        }
    }

    /// Writes what is left of the trace and the HAR, and fails if any of them could not be written.
    pub(crate) async fn finish_records(&self) -> Result<(), Error> {
        match &self.0.observer.records {
            Some(records) => records.finish().await,
            None => Ok(()),
        }
    }

    /// Waits for the driver, but fails at once if a person has the page or takes it meanwhile.
    async fn turn(&self) -> Result<MutexGuard<'_, Driver>, Error> {
        tokio::select! {
            biased;
            paused = self.0.handoff.takes_page() => Err(paused),
            driver = self.0.driver.lock() => Ok(driver),
        }
    }

    pub(crate) async fn typed<T: Typed>(&self, action: Action) -> Result<T, Error> {
        let other = || {
            Error::new(
                ErrorKind::InvalidInput,
                "The action gave another kind of output. Run it as an Action.",
            )
        };
        let output = self.perform(action, &ActionFilter::default(), None).await;
        T::of(output.map_err(Error::naming_methods)?).ok_or_else(other)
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
pub(crate) struct InUse<'a>(&'a Shared);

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
        let (since, idle) = (
            shared.handoff.last_attended().unwrap_or(last_used).max(last_used),
            shared.handoff.config.context.idle,
        );
        let mut due = since + idle;
        if due <= Instant::now() {
            if !would_lose_work(&driver, since.elapsed()).await {
                driver.release(since.elapsed()).await;
            }
            due = Instant::now() + idle;
        }
        drop(driver);
        drop(shared);
        tokio::time::sleep_until(due.into()).await;
    }
}

async fn would_lose_work(driver: &Driver, unused_for: Duration) -> bool {
    unused_for < MAX_UNFINISHED_WORK && driver.has_unfinished_work().await
}

impl Shared {
    fn next_call(&self) -> u64 {
        self.calls.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if let Some(idle_task) = self.idle_task.get() {
            idle_task.abort();
        }
        self.handoff.close();
        if let Some(records) = &self.observer.records {
            records.write_soon(None, true);
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("id", &self.id()).finish_non_exhaustive()
    }
}
