//! Where procedures are kept.

mod memory;
#[cfg(feature = "sqlite")]
mod sqlite;

use std::collections::BTreeSet;
use std::sync::Arc;

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

pub use self::memory::MemoryStore;
#[cfg(feature = "sqlite")]
pub use self::sqlite::SqliteStore;
use crate::mistake::{excerpt, invalid, suggestion};
use crate::{EditProcedure, Procedure};

/// Procedures by name.
///
/// Each method is atomic, and may block. Any may fail with `Storage`.
///
/// A store of your own implements the five required methods. [`Stored`] serialises as JSON, and
/// [`Stored::edited`] applies an edit. Methods that later releases add will have a default.
///
/// ```
/// use pagehand_procedures::{Back, EditProcedure, MemoryStore, Procedure, Store};
///
/// let store = MemoryStore::new();
/// store.insert(&Procedure::builder("back").step(Back::new()).build()?)?;
/// store.record_run("back", false)?;
/// store.edit(&EditProcedure::new("back").rename("retreat"))?;
/// assert_eq!(store.get("retreat")?.runs(), 1);
/// store.delete("retreat")?;
/// assert!(store.list()?.is_empty());
/// # Ok::<(), pagehand_procedures::Error>(())
/// ```
pub trait Store: Send + Sync {
    /// Adds all of `procedures` with their run counts, or none.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if two of them share a name or, unless `replace` is set, a name is taken.
    fn import(&self, procedures: &[Stored], replace: bool) -> Result<(), Error>;

    /// The procedure of this name.
    ///
    /// # Errors
    ///
    /// `NotFound`. The stores of this crate suggest the nearest name.
    fn get(&self, name: &str) -> Result<Stored, Error>;

    /// Every procedure, in the order of their names.
    ///
    /// # Errors
    ///
    /// Only `Storage`.
    fn list(&self) -> Result<Vec<Stored>, Error>;

    /// Applies [`Stored::edited`], and gives the result unless it was deleted.
    ///
    /// # Errors
    ///
    /// Those of [`Stored::edited`], `NotFound`, and `InvalidInput` if the new name is taken.
    fn edit(&self, edit: &EditProcedure) -> Result<Option<Stored>, Error>;

    /// Counts a run.
    ///
    /// # Errors
    ///
    /// Only `Storage`: a procedure that was deleted or renamed while it ran is no error.
    fn record_run(&self, name: &str, failed: bool) -> Result<(), Error>;

    /// Adds a procedure that has never run.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if its name is taken.
    fn insert(&self, procedure: &Procedure) -> Result<(), Error> {
        self.import(&[procedure.clone().into()], false)
    }

    /// Deletes a procedure, with its record of runs.
    ///
    /// # Errors
    ///
    /// `NotFound`.
    fn delete(&self, name: &str) -> Result<(), Error> {
        self.edit(&EditProcedure::new(name).delete(true)).map(drop)
    }
}

/// Lets a store be chosen at run time, or shared between browsers.
macro_rules! store_behind {
    ($($pointer:ident),*) => {$(
        impl<S: Store + ?Sized> Store for $pointer<S> {
            fn import(&self, procedures: &[Stored], replace: bool) -> Result<(), Error> {
                S::import(self, procedures, replace)
            }

            fn get(&self, name: &str) -> Result<Stored, Error> {
                S::get(self, name)
            }

            fn list(&self) -> Result<Vec<Stored>, Error> {
                S::list(self)
            }

            fn edit(&self, edit: &EditProcedure) -> Result<Option<Stored>, Error> {
                S::edit(self, edit)
            }

            fn record_run(&self, name: &str, failed: bool) -> Result<(), Error> {
                S::record_run(self, name, failed)
            }

            fn insert(&self, procedure: &Procedure) -> Result<(), Error> {
                S::insert(self, procedure)
            }

            fn delete(&self, name: &str) -> Result<(), Error> {
                S::delete(self, name)
            }
        }
    )*};
}

store_behind!(Arc, Box);

/// A procedure with its record of runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    procedure: Procedure,
    runs: u64,
    last_run_failed: bool,
}

impl Stored {
    /// The highest run count, which is the largest integer that a database is sure to hold.
    const MAX_RUNS: u64 = i64::MAX as u64;

    /// Puts a procedure and its record together, for a [`Store`] of your own.
    pub fn new(procedure: Procedure, runs: u64, last_run_failed: bool) -> Self {
        Self { procedure, runs: runs.min(Self::MAX_RUNS), last_run_failed }
    }

    /// The stored procedure.
    pub fn procedure(&self) -> &Procedure {
        &self.procedure
    }

    /// The procedure, without its record.
    pub fn into_procedure(self) -> Procedure {
        self.procedure
    }

    /// How often the procedure has run, failed runs included.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Whether the procedure's last run failed.
    pub fn last_run_failed(&self) -> bool {
        self.last_run_failed
    }

    /// The procedure's entry in a listing: `name`, `description`, `site`, `params`, `runs` and `last_run_failed`.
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

    /// The procedure after `edit`, with its record kept, or `None` when it is to be deleted.
    ///
    /// # Errors
    ///
    /// `InvalidInput` for an edit that changes nothing, or both changes and deletes. Otherwise as
    /// [`ProcedureBuilder::build`](crate::ProcedureBuilder::build), since the result is checked as a whole.
    pub fn edited(&self, edit: &EditProcedure) -> Result<Option<Self>, Error> {
        Ok(self.procedure.edited(edit)?.map(|procedure| Self { procedure, ..*self }))
    }

    fn name(&self) -> &str {
        self.procedure.name()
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
        Some(twin) => Err(invalid(format!("Two procedures are named {}. Rename one.", excerpt(twin.name())))),
        None => Ok(()),
    }
}

fn taken(name: &str) -> Error {
    invalid(format!(
        "A procedure named {} exists already. Choose another name, or edit that one.",
        excerpt(name)
    ))
}

fn not_found<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::new(
        ErrorKind::NotFound,
        format!("No procedure is named {}. {}", excerpt(name), suggestion(name, known)),
    )
}
