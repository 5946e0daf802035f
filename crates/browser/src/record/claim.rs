//! Finds the place for a new record, and replaces nothing: an earlier run's record moves aside, one that is still being
//! written keeps its place, and any other file is an error. All of it blocks.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::files::create_private_file;

/// How many names are tried for a record that has to move, or to stand beside another.
const MAX_NAMES: u64 = 100_000;

/// What stands at a path.
#[derive(Debug, PartialEq)]
pub(super) enum Occupant {
    None,
    EarlierRecord,
    RunningRecord,
}

/// A record of ours is known by the `marks` in its first bytes. An empty file, as `mktemp` makes, is removed.
///
/// # Errors
///
/// If the file is anything else.
pub(super) fn occupant(path: &Path, marks: &[&str]) -> io::Result<Occupant> {
    let foreign = || {
        let name = path.file_name().unwrap_or_default().display();
        io::Error::new(
            io::ErrorKind::AlreadyExists,
            format!(
                "{name} is there already and is no record of pagehand's. Move it, or choose another place"
            ),
        )
    };
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Occupant::None),
        Ok(found) if !found.is_file() => return Err(foreign()),
        found => found?,
    };
    let Some(file) = open_unless_held(path)? else { return Ok(Occupant::RunningRecord) };
    let mut head = Vec::new();
    file.take(4096).read_to_end(&mut head)?;
    let head = String::from_utf8_lossy(&head);
    match head.is_empty() {
        true => fs::remove_file(path).map(|()| Occupant::None),
        false if marks.iter().all(|mark| head.contains(mark)) => Ok(Occupant::EarlierRecord),
        false => Err(foreign()),
    }
}

/// Creates a record's file, which counts as running for as long as it is open.
pub(super) fn create_held(path: &Path) -> io::Result<File> {
    let file = create_private_file(path)?;
    // On Windows a lock would keep readers out. A file system with no locks leaves the record unguarded.
    #[cfg(unix)]
    file.lock().ok();
    Ok(file)
}

#[cfg(unix)]
fn open_unless_held(path: &Path) -> io::Result<Option<File>> {
    let file = File::open(path)?;
    Ok((!matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock))).then_some(file))
}

#[cfg(windows)]
fn open_unless_held(path: &Path) -> io::Result<Option<File>> {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const FILE_SHARE_READ: u32 = 1;
    match std::os::windows::fs::OpenOptionsExt::share_mode(File::options().read(true), FILE_SHARE_READ)
        .open(path)
    {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// The first of the numbered `names`, from `first` on, at which nothing stands.
pub(super) fn first_free(first: u64, name: impl Fn(u64) -> PathBuf) -> io::Result<PathBuf> {
    let free = (first..MAX_NAMES).map(name).find(|path| fs::symlink_metadata(path).is_err());
    free.ok_or_else(|| io::Error::other("too many records have its name"))
}
