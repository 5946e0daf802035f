//! Moves cookies and local storage into a context and out of it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::{BrowserContext, attach, cookies, create_target, in_time};
use crate::config::ContextConfig;
use crate::fault::{Fault, Result};
use crate::page::StorageTab;
use crate::storage_state::{Contents, MAX_ORIGINS, Origin, StorageState, web_origin};
use crate::task::{lock, unblock};

/// What is known of one set of logins. It outlives the contexts that hold them in turn.
pub(crate) struct Logins {
    /// What the next context starts with.
    next: Mutex<Option<StorageState>>,
    /// The origins that may have local storage. No command lists those.
    origins: Mutex<BTreeSet<String>>,
    has_more_origins: AtomicBool,
    were_lost: AtomicBool,
    file: Option<PathBuf>,
    /// Held while the file is made, so that an earlier state cannot replace a later one.
    saving: tokio::sync::Mutex<()>,
}

impl Logins {
    pub(crate) fn new(config: &ContextConfig) -> Arc<Self> {
        Arc::new(Self {
            next: Mutex::new(config.state.clone()),
            origins: Mutex::default(),
            has_more_origins: AtomicBool::new(false),
            were_lost: AtomicBool::new(false),
            file: config.save_state.clone(),
            saving: tokio::sync::Mutex::default(),
        })
    }

    pub(crate) fn visited(&self, address: &str) {
        let Some(origin) = web_origin(address) else { return };
        let mut origins = lock(&self.origins);
        if origins.len() < MAX_ORIGINS {
            origins.insert(origin);
        } else if !origins.contains(&origin) {
            self.has_more_origins.store(true, Ordering::Relaxed);
        }
    }

    /// Has the next context start as the first did.
    pub(crate) fn reset(&self, config: &ContextConfig) {
        lock(&self.next).clone_from(&config.state);
        lock(&self.origins).clear();
        self.were_lost.store(false, Ordering::Relaxed);
        self.has_more_origins.store(false, Ordering::Relaxed);
    }

    /// Notes that a context has ended before its logins could be kept.
    pub(crate) fn mark_lost(&self) {
        self.were_lost.store(true, Ordering::Relaxed);
    }

    pub(crate) fn take_were_lost(&self) -> bool {
        self.were_lost.swap(false, Ordering::Relaxed)
    }
}

impl BrowserContext {
    /// Its cookies, and the local storage of the origins that it has been given or has visited.
    pub(crate) async fn state(&self) -> Result<StorageState> {
        let mut contents = Contents { cookies: cookies::all(self).await?, ..Contents::default() };
        let origins = lock(&self.logins.origins).clone();
        if !origins.is_empty() {
            let tab = self.open_storage_tab().await?;
            for origin in origins {
                match in_time(tab.exchange(&origin, &[])).await? {
                    Some(items) if items.is_empty() => {}
                    Some(local_storage) => contents.origins.push(Origin { origin, local_storage }),
                    None => contents
                        .skipped
                        .push(format!("the local storage of {origin}, which could not be read")),
                }
            }
        }
        if self.logins.has_more_origins.load(Ordering::Relaxed) {
            contents.skipped.push(format!("the local storage of the origins after the first {MAX_ORIGINS}"));
        }
        Ok(StorageState(Arc::new(contents)))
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

    /// Writes the host's file of logins, if it has asked for one.
    pub(crate) async fn save_logins(&self) -> Result<()> {
        let Some(file) = self.logins.file.clone() else { return Ok(()) };
        let _saving = self.logins.saving.lock().await;
        let state = self.state().await?;
        Ok(unblock(move || state.save(file)).await?)
    }

    /// The same where no call is left to fail.
    pub(crate) async fn save_logins_or_warn(&self) {
        if let Err(fault) = self.save_logins().await {
            let error = fault.into_error(&Default::default());
            tracing::warn!(target: "pagehand", error = error.kind().code(), "the login state was not saved");
        }
    }

    pub(super) async fn load_logins(&self) -> Result<()> {
        let Some(state) = lock(&self.logins.next).clone() else { return Ok(()) };
        let mut not_loaded = state.skipped().to_vec();
        not_loaded.extend(cookies::set(self, &state.0.cookies).await?);
        if !state.0.origins.is_empty() {
            let tab = self.open_storage_tab().await?;
            for Origin { origin, local_storage } in &state.0.origins {
                self.logins.visited(origin);
                if in_time(tab.exchange(origin, local_storage)).await?.is_none() {
                    not_loaded.push(format!(
                        "the local storage of {origin}, which the browser refused in whole or in part"
                    ));
                }
            }
        }
        *lock(&self.not_loaded) = not_loaded;
        // A saved profile now has them, and will have fresher ones when it is next opened.
        lock(&self.logins.next).take_if(|_| !self.is_throwaway);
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
