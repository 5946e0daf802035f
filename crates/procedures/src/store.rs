//! Where procedures are kept.

mod memory;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeSet;

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

pub use self::memory::MemoryStore;
#[cfg(feature = "sqlite")]
pub use self::sqlite::SqliteStore;
use crate::mistake::{invalid, quoted, suggestion};
use crate::{EditProcedure, Procedure};

/// Procedures by name.
///
/// Each method is atomic, and may block. Any may fail with `Storage`.
pub trait Store: Send + Sync {
    /// Adds a procedure that has never run. A name that is taken is `InvalidInput`.
    fn insert(&self, procedure: &Procedure) -> Result<(), Error> {
        self.import(&[procedure.clone().into()], false)
    }

    /// Adds all of `procedures` with their run counts, or none. Unless `replace` is set, a name that is
    /// taken is `InvalidInput`.
    fn import(&self, procedures: &[Stored], replace: bool) -> Result<(), Error>;

    /// The procedure of this name, or `NotFound` with the nearest name.
    fn get(&self, name: &str) -> Result<Stored, Error>;

    /// Every procedure, in the order of their names.
    fn list(&self) -> Result<Vec<Stored>, Error>;

    /// Applies [`Procedure::edited`], keeping the run count, and gives the result unless it was deleted.
    fn edit(&self, edit: &EditProcedure) -> Result<Option<Stored>, Error>;

    /// Counts a run. A procedure that was deleted or renamed while it ran is no error.
    fn record_run(&self, name: &str, failed: bool) -> Result<(), Error>;
}

/// A procedure with its record of runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    procedure: Procedure,
    runs: u64,
    last_run_failed: bool,
}

impl Stored {
    /// The highest run count, which is the largest integer that a database is sure to hold.
    const MOST_RUNS: u64 = i64::MAX as u64;

    /// Puts a procedure and its record together, for a [`Store`] of your own.
    pub fn new(procedure: Procedure, runs: u64, last_run_failed: bool) -> Self {
        Self { procedure, runs: runs.min(Self::MOST_RUNS), last_run_failed }
    }

    /// The procedure.
    pub fn procedure(&self) -> &Procedure {
        &self.procedure
    }

    /// The procedure, without its record.
    pub fn into_procedure(self) -> Procedure {
        self.procedure
    }

    /// How often it has run, failed runs included.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Whether its last run failed.
    pub fn last_run_failed(&self) -> bool {
        self.last_run_failed
    }

    /// Its entry in a listing: `name`, `description`, `site`, `params`, `runs` and `last_run_failed`.
    pub fn summary(&self) -> Value {
        json!({
            "name": self.procedure.name(),
            "description": self.procedure.description(),
            "site": self.procedure.site(),
            "params": self.procedure.params(),
            "runs": self.runs,
            "last_run_failed": self.last_run_failed,
        })
    }

    fn name(&self) -> &str {
        self.procedure.name()
    }

    fn edited(&self, edit: &EditProcedure) -> Result<Option<Self>, Error> {
        Ok(self.procedure.edited(edit)?.map(|procedure| Self { procedure, ..*self }))
    }
}

impl From<Procedure> for Stored {
    fn from(procedure: Procedure) -> Self {
        Self::new(procedure, 0, false)
    }
}

pub(crate) fn check_distinct(procedures: &[Stored]) -> Result<(), Error> {
    let mut names = BTreeSet::new();
    match procedures.iter().find(|stored| !names.insert(stored.name())) {
        Some(twin) => Err(invalid(format!("Two procedures are named {}. Rename one.", quoted(twin.name())))),
        None => Ok(()),
    }
}

fn taken(name: &str) -> Error {
    invalid(format!(
        "A procedure named {} exists already. Choose another name, or edit that one.",
        quoted(name)
    ))
}

fn not_found<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::new(
        ErrorKind::NotFound,
        format!("No procedure is named {}. {}", quoted(name), suggestion(name, known)),
    )
}
