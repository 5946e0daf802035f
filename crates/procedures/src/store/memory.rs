//! A store that ends with the process.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pagehand_sanitize::Error;

use super::{Store, Stored, check_distinct, not_found, taken};
use crate::EditProcedure;

type Procedures = BTreeMap<String, Stored>;

/// A [`Store`] in memory.
#[derive(Debug, Default)]
pub struct MemoryStore(Mutex<Procedures>);

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    fn lock(&self) -> MutexGuard<'_, Procedures> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn import(&self, procedures: &[Stored], replace: bool) -> Result<(), Error> {
        check_distinct(procedures)?;
        let mut all = self.lock();
        if let Some(clash) = procedures.iter().find(|stored| !replace && all.contains_key(stored.name())) {
            return Err(taken(clash.name()));
        }
        all.extend(procedures.iter().map(|stored| (stored.name().to_owned(), stored.clone())));
        Ok(())
    }

    fn get(&self, name: &str) -> Result<Stored, Error> {
        find(&self.lock(), name).cloned()
    }

    fn list(&self) -> Result<Vec<Stored>, Error> {
        Ok(self.lock().values().cloned().collect())
    }

    fn edit(&self, edit: &EditProcedure) -> Result<Option<Stored>, Error> {
        let mut all = self.lock();
        let edited = find(&all, &edit.name)?.edited(edit)?;
        if let Some(name) = edited.as_ref().map(Stored::name)
            && name != edit.name
            && all.contains_key(name)
        {
            return Err(taken(name));
        }
        all.remove(&edit.name);
        all.extend(edited.clone().map(|stored| (stored.name().to_owned(), stored)));
        Ok(edited)
    }

    fn record_run(&self, name: &str, failed: bool) -> Result<(), Error> {
        if let Some(stored) = self.lock().get_mut(name) {
            stored.runs = (stored.runs + 1).min(Stored::MAX_RUNS);
            stored.last_run_failed = failed;
        }
        Ok(())
    }
}

fn find<'a>(all: &'a Procedures, name: &str) -> Result<&'a Stored, Error> {
    all.get(name).ok_or_else(|| not_found(name, all.keys().map(String::as_str)))
}
