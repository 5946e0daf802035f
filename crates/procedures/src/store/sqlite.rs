//! A store in one SQLite file.
//!
//! It keeps SQLite's rollback journal. Writes are rare, and in that mode looking at a file never
//! changes it, the one file is the whole store, and network folders work.
//!
//! A write is synced to disk before it is acknowledged. A process that is killed during one leaves a journal, which
//! the next use rolls back.

use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, TransactionBehavior, params};
use serde_json::json;

use super::{Store, Stored, check_distinct, not_found, taken};
use crate::EditProcedure;
use crate::arguments::Arguments;
use crate::mistake::excerpt;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"PgHd");
const VERSION: i32 = 1;
/// How long a call waits for another process's write.
const LOCK_WAIT: Duration = Duration::from_secs(20);
const TABLES: &str = "CREATE TABLE procedures (
    name TEXT PRIMARY KEY NOT NULL,
    definition TEXT NOT NULL,
    runs INTEGER NOT NULL,
    last_run_failed INTEGER NOT NULL
) STRICT";
const SELECT: &str = "SELECT name, definition, runs, last_run_failed FROM procedures";

/// Held while a file is made. On Unix, closing any handle of a file drops every lock that the process
/// has on it, so no connection may be opened before the handle that made the file is closed.
static CREATING: Mutex<()> = Mutex::new(());

/// A [`Store`] in one SQLite file, which several processes may share.
///
/// A write is on disk when it returns. A call waits up to 20 seconds for another process's write.
///
/// ```
/// use pagehand_procedures::{Back, Procedure, SqliteStore, Store};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("procedures.sqlite");
/// SqliteStore::open(&path)?.insert(&Procedure::builder("back").step(Back::new()).build()?)?;
/// assert_eq!(SqliteStore::open(&path)?.list()?.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SqliteStore {
    path: PathBuf,
    connection: Mutex<Option<Connection>>,
}

impl SqliteStore {
    /// Opens the store at `path`. A missing file or folder is made, on Unix for its owner only.
    ///
    /// # Errors
    ///
    /// `Storage` if the file is damaged, newer than this release or another program's. It is left as it was.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let store = Self::lazy(path);
        store.transact(TransactionBehavior::Deferred, |_| Ok(()))?;
        Ok(store)
    }

    /// As [`SqliteStore::open`], but nothing is touched until the first use. Each use tries again until
    /// the file has opened.
    pub fn lazy(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        // Also keeps SQLite from taking a name such as `:memory:` or `file:a` for something else.
        Self { path: std::path::absolute(&path).unwrap_or(path), connection: Mutex::new(None) }
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Takes the write lock at the start: SQLite does not wait when a reader turns into a writer.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, Error> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let mut slot = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || -> Result<T, Fault> {
            let connection = match &mut *slot {
                Some(connection) => connection,
                empty => empty.insert(connect(&self.path)?),
            };
            let transaction = connection.transaction_with_behavior(behavior)?;
            // A newer release may have upgraded the file since it was opened.
            is_set_up(&transaction)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        attempt().map_err(|fault| fault.explain(&self.path))
    }
}

impl Store for SqliteStore {
    fn import(&self, procedures: &[Stored], replace: bool) -> Result<(), Error> {
        check_distinct(procedures)?;
        self.write(|database| {
            for stored in procedures {
                if replace {
                    delete(database, stored.name())?;
                }
                add(database, stored)?;
            }
            Ok(())
        })
    }

    fn get(&self, name: &str) -> Result<Stored, Error> {
        self.read(|database| find(database, name))
    }

    fn list(&self) -> Result<Vec<Stored>, Error> {
        self.read(|database| {
            let mut statement = database.prepare(&format!("{SELECT} ORDER BY name"))?;
            statement.query_and_then([], decode)?.collect()
        })
    }

    fn edit(&self, edit: &EditProcedure) -> Result<Option<Stored>, Error> {
        edit.validate()?;
        self.write(|database| {
            // Deleting does not read the procedure, so one that is damaged can go too.
            if edit.delete && delete(database, &edit.name)? {
                return Ok(None);
            }
            let edited = find(database, &edit.name)?.edited(edit)?;
            delete(database, &edit.name)?;
            edited.iter().try_for_each(|stored| add(database, stored))?;
            Ok(edited)
        })
    }

    fn record_run(&self, name: &str, failed: bool) -> Result<(), Error> {
        self.write(|database| {
            let update =
                "UPDATE procedures SET runs = min(runs, ?3) + 1, last_run_failed = ?2 WHERE name = ?1";
            database.execute(update, params![name, failed, i64::MAX - 1])?;
            Ok(())
        })
    }
}

fn add(database: &Connection, stored: &Stored) -> Result<(), Fault> {
    let (definition, runs) = (json!(stored.procedure).to_string(), stored.runs.cast_signed());
    let insert = "INSERT INTO procedures VALUES (?1, ?2, ?3, ?4) ON CONFLICT (name) DO NOTHING";
    match database.execute(insert, params![stored.name(), definition, runs, stored.last_run_failed])? {
        0 => Err(taken(stored.name()).into()),
        _ => Ok(()),
    }
}

fn delete(database: &Connection, name: &str) -> Result<bool, Fault> {
    Ok(database.execute("DELETE FROM procedures WHERE name = ?1", [name])? > 0)
}

fn find(database: &Connection, name: &str) -> Result<Stored, Fault> {
    if let Some(found) =
        database.query_row(&format!("{SELECT} WHERE name = ?1"), [name], |row| Ok(decode(row))).optional()?
    {
        return found;
    }
    let mut statement = database.prepare("SELECT name FROM procedures ORDER BY name")?;
    let names = statement.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    Err(not_found(name, names.iter().map(String::as_str)).into())
}

fn decode(row: &Row<'_>) -> Result<Stored, Fault> {
    let (name, definition): (String, String) = (row.get(0)?, row.get(1)?);
    let stored = serde_json::from_str::<Stored>(&definition).ok().filter(|stored| stored.name() == name);
    let procedure = stored.ok_or(Fault::DamagedProcedure(name))?.procedure;
    Ok(Stored::new(procedure, row.get::<_, i64>(2)?.max(0).cast_unsigned(), row.get(3)?))
}

fn connect(path: &Path) -> Result<Connection, Fault> {
    create_private(path).map_err(Fault::Io)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(LOCK_WAIT)?;
    // A file that is refused may have a write-ahead log, which closing would merge into it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection
        .execute_batch("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    if is_set_up(&connection)? {
        if connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
            return Err(Fault::Damaged);
        }
        return Ok(connection);
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have won the race for the lock.
    if !is_set_up(&transaction)? {
        // SQLite takes a file of one byte for an empty one.
        if path.metadata().map_err(Fault::Io)?.len() == 1 {
            return Err(Fault::Damaged);
        }
        let marks = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}");
        transaction.execute_batch(&format!("{TABLES}; {marks}"))?;
    }
    transaction.commit()?;
    Ok(connection)
}

/// Whether the database is a store of this version. It is blank if not, and anything else is a fault.
fn is_set_up(database: &Connection) -> Result<bool, Fault> {
    let count = "SELECT count(*) FROM sqlite_schema";
    let marks = format!(
        "SELECT application_id, user_version, ({count}) FROM pragma_application_id, pragma_user_version"
    );
    match database.query_row(&marks, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (APPLICATION_ID, VERSION, _) => Ok(true),
        (0, 0, 0) => Ok(false),
        (APPLICATION_ID, version, _) if version > VERSION => Err(Fault::Newer(version)),
        (APPLICATION_ID, ..) => Err(Fault::Damaged),
        _ => Err(Fault::Foreign),
    }
}

/// Makes the folder and an empty file, where they are missing. SQLite gives its journal the file's mode.
fn create_private(path: &Path) -> io::Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    let _creating = CREATING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(parent) = path.parent() {
        folder.recursive(true).create(parent)?;
    }
    match file.write(true).create_new(true).open(path).map(drop) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        made => made,
    }
}

enum Fault {
    /// The request was wrong, and the store is fine.
    Refused(Error),
    Newer(i32),
    Foreign,
    Damaged,
    DamagedProcedure(String),
    Sqlite(rusqlite::Error),
    Io(io::Error),
}

impl Fault {
    fn explain(self, path: &Path) -> Error {
        const MOVE_IT: &str =
            "It was left as it is. Restore it from a backup, or move it away to start afresh.";
        let trouble = match &self {
            Self::Refused(error) => return error.clone(),
            Self::Newer(version) => format!(
                "has version {version}, which is newer than this pagehand reads ({VERSION}). \
                 It was left as it is. Upgrade pagehand."
            ),
            Self::Foreign => "is another program's database. It was left as it is. Use another path.".into(),
            Self::Damaged => format!("is damaged, or is not a database. {MOVE_IT}"),
            Self::DamagedProcedure(name) => {
                format!("holds a damaged procedure, {}. Delete that one.", excerpt(name))
            }
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                    return Self::Damaged.explain(path);
                }
                Some(ErrorCode::DatabaseBusy) => "is locked by another process. Try again.".into(),
                _ => format!("cannot be used: {error}."),
            },
            Self::Io(error) => format!("cannot be opened: {error}."),
        };
        let error =
            Error::new(ErrorKind::Storage, format!("The procedure store {} {trouble}", path.display()));
        match self {
            Self::Sqlite(source) => error.caused_by(source),
            Self::Io(source) => error.caused_by(source),
            Self::Refused(_) | Self::Newer(_) | Self::Foreign | Self::Damaged | Self::DamagedProcedure(_) => {
                error
            }
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}
