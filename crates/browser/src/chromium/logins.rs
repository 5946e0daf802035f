//! Moves cookies and local storage into a context and out of it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::visits::Visits;
use super::{BrowserContext, attach, cookies, create_target, in_time};
use crate::config::ContextConfig;
use crate::failures::WriteFailures;
use crate::fault::{Fault, Result};
use crate::page::StorageTab;
use crate::storage_state::{Contents, MAX_ORIGINS, Origin, StorageState, Unloaded};
use crate::task::{lock, unblock};

/// How often the cookies are looked at, since no event tells of a change in them.
pub(super) const SAVE_INTERVAL: Duration = Duration::from_millis(500);
/// A tab that is silent for this long is replaced, once. Another client of an attached browser sets up each new tab too,
/// and may do so while ours navigates.
const FIRST_READ_LIMIT: Duration = Duration::from_secs(5);

/// What is known of one set of logins. It outlives the contexts that hold them in turn.
pub(crate) struct Logins {
    /// What the next context starts with.
    next: Mutex<Option<StorageState>>,
    /// What the present context could not be given of that.
    unloaded: Mutex<Unloaded>,
    visits: Mutex<Visits>,
    were_lost: AtomicBool,
    file: Option<PathBuf>,
    /// What was last written there. It is locked while the file is made, so that an earlier state cannot replace a
    /// later one.
    saved: tokio::sync::Mutex<Option<Value>>,
    failures: Arc<WriteFailures>,
}

impl Logins {
    pub(crate) fn new(config: &ContextConfig, failures: &Arc<WriteFailures>) -> Arc<Self> {
        Arc::new(Self {
            next: Mutex::new(config.state.clone()),
            unloaded: Mutex::default(),
            visits: Mutex::default(),
            were_lost: AtomicBool::new(false),
            file: config.save_state.clone(),
            saved: tokio::sync::Mutex::default(),
            failures: Arc::clone(failures),
        })
    }

    /// Takes an event of a tab's own CDP session.
    pub(crate) fn cdp_event(&self, method: &str, params: &RawValue) {
        lock(&self.visits).apply(method, params);
    }

    pub(super) fn visited(&self, address: &str) {
        lock(&self.visits).add(address);
    }

    /// Has the next context start from the host's state. If that is the file that is saved to, it has what was saved.
    pub(crate) fn reset(&self, config: &ContextConfig) {
        if !config.saves_to_its_state {
            lock(&self.next).clone_from(&config.state);
        }
        (*lock(&self.visits), *lock(&self.unloaded)) = Default::default();
        self.were_lost.store(false, Ordering::Relaxed);
    }

    /// Notes that a context has ended before its logins could be kept. Those that are saved are kept all the time.
    pub(crate) fn mark_lost(&self) {
        self.were_lost.store(self.file.is_none(), Ordering::Relaxed);
    }

    pub(crate) fn take_were_lost(&self) -> bool {
        self.were_lost.swap(false, Ordering::Relaxed)
    }
}

impl BrowserContext {
    /// The cookies and the local storage of the sites that it has been given or has visited.
    pub(crate) async fn state(&self) -> Result<StorageState> {
        let skipped = self.read_local_storage().await?;
        self.known_state(skipped).await
    }

    /// Has the next context start with this one's logins, if they would end with it.
    pub(crate) async fn keep_logins(&self) -> Result<()> {
        if self.is_throwaway {
            let state = self.state().await?;
            *lock(&self.logins.next) = Some(state);
        }
        Ok(())
    }

    pub(crate) fn saves_logins(&self) -> bool {
        self.logins.file.is_some()
    }

    /// Writes the host's file of logins, if it has asked for one, for a caller who is told of a failure.
    pub(crate) async fn save_logins(&self) -> Result<()> {
        let Some(file) = &self.logins.file else { return Ok(()) };
        let saved = self.write(true).await;
        self.logins.failures.remove(file);
        Ok(saved?)
    }

    /// The same where no call is left to fail. A failure is kept for the browser's close.
    pub(crate) async fn save_logins_or_note(&self) {
        self.write_or_note(true).await;
    }

    /// Writes that file whenever the logins have changed, for as long as the context lasts.
    pub(super) fn save_logins_as_they_change(self: &Arc<Self>) {
        let context = Arc::downgrade(self);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(SAVE_INTERVAL).await;
                match context.upgrade().filter(|context| !context.is_discarded.load(Ordering::Relaxed)) {
                    Some(context) => context.write_or_note(false).await,
                    None => break,
                }
            }
        });
    }

    async fn write_or_note(&self, is_last: bool) {
        let Some(file) = &self.logins.file else { return };
        match self.write(is_last).await {
            Ok(()) => self.logins.failures.remove(file),
            Err(error) => self.logins.failures.add(file, error),
        }
    }

    /// Only the last write reads local storage anew, which opens a tab, and is made though nothing has changed.
    async fn write(&self, is_last: bool) -> Result<(), Error> {
        let Some(file) = self.logins.file.clone() else { return Ok(()) };
        let mut saved = self.logins.saved.lock().await;
        if self.is_discarded.load(Ordering::Relaxed) {
            return Ok(());
        }
        // What takes long comes second, since the process may be about to be killed.
        for reads_storage in [false, true].into_iter().take(1 + usize::from(is_last)) {
            let state = if reads_storage { self.state().await } else { self.known_state(Vec::new()).await };
            let state = match (state, &*saved) {
                (Ok(state), _) => state,
                // The file is as the logins were a moment before the browser ended.
                (Err(Fault::Disconnected), Some(_)) => return Ok(()),
                (Err(fault), _) => {
                    let cause = fault.into_error(&Default::default());
                    let message = format!(
                        "The logins were not saved to {}, since the browser did not give them.",
                        file.display()
                    );
                    return Err(Error::new(ErrorKind::Storage, message).caused_by(cause));
                }
            };
            if self.is_throwaway {
                *lock(&self.logins.next) = Some(state.clone());
            }
            let json = json!(state);
            if reads_storage || saved.as_ref() != Some(&json) {
                let file = file.clone();
                *saved = None;
                unblock(move || state.save(file)).await?;
                *saved = Some(json);
            }
        }
        Ok(())
    }

    /// Its cookies, with the last that is known of its local storage.
    async fn known_state(&self, skipped: Vec<String>) -> Result<StorageState> {
        let mut cookies = cookies::all(self).await?;
        let visits = lock(&self.logins.visits);
        // A saved profile, or the context of an attached browser's owner, has the logins of other sites too.
        cookies.retain(|cookie| self.is_throwaway || visits.has_site_of(cookie));
        cookies.sort_by(|a, b| (&a.domain, &a.path, &a.name).cmp(&(&b.domain, &b.path, &b.name)));
        let unloaded = lock(&self.logins.unloaded).clone();
        Ok(StorageState(Arc::new(Contents {
            cookies,
            origins: visits.storage(),
            skipped,
            unloaded,
            source: None,
        })))
    }

    /// Reads the local storage of each origin anew, and names what could not be read.
    async fn read_local_storage(&self) -> Result<Vec<String>> {
        let (origins, mut skipped) = (lock(&self.logins.visits).origins(), Vec::new());
        if !origins.is_empty() {
            let mut tab = self.open_storage_tab().await?;
            for origin in origins {
                let items = match tokio::time::timeout(FIRST_READ_LIMIT, tab.exchange(&origin, &[])).await {
                    Ok(items) => items?,
                    Err(_) => {
                        tab = self.open_storage_tab().await?;
                        in_time(tab.exchange(&origin, &[])).await?
                    }
                };
                match items {
                    Some(items) => lock(&self.logins.visits).set_storage(&origin, &items),
                    None => skipped.push(format!("the local storage of {origin}, which could not be read")),
                }
            }
        }
        if lock(&self.logins.visits).has_more_origins {
            skipped.push(format!("the local storage of the origins after the first {MAX_ORIGINS}"));
        }
        Ok(skipped)
    }

    pub(super) async fn load_logins(&self) -> Result<()> {
        let Some(state) = lock(&self.logins.next).clone() else { return Ok(()) };
        let (mut not_loaded, mut unloaded) = (state.skipped().to_vec(), state.0.unloaded.clone());
        let [expired, refused] = cookies::set(self, &state.0.cookies).await?;
        not_loaded.extend(expired.iter().map(|cookie| format!("{}, which has expired", cookie.label())));
        not_loaded
            .extend(refused.iter().map(|cookie| format!("{}, which the browser refused", cookie.label())));
        unloaded.cookies.extend(refused.iter().map(|cookie| json!(cookie)));
        if !state.0.origins.is_empty() {
            let tab = self.open_storage_tab().await?;
            for Origin { origin, local_storage } in &state.0.origins {
                lock(&self.logins.visits).set_storage(origin, local_storage);
                if in_time(tab.exchange(origin, local_storage)).await?.is_none() {
                    not_loaded.push(format!(
                        "the local storage of {origin}, which the browser refused in whole or in part"
                    ));
                }
            }
        }
        (*lock(&self.not_loaded), *lock(&self.logins.unloaded)) = (not_loaded, unloaded);
        Ok(())
    }

    async fn open_storage_tab(&self) -> Result<Arc<StorageTab>> {
        let (browser, context) = (self.browser.clone(), self.id());
        // On a task of its own, so that a caller who gives up leaves no tab that nobody owns.
        let opening = tokio::spawn(in_time(async move {
            let target = create_target(&browser, context).await?;
            Ok(StorageTab::new(attach(&browser, &target).await?, &target))
        }));
        opening.await.map_err(|_| Fault::Disconnected)?
    }
}
