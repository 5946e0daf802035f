//! Files and folders that only their owner can read. All of it blocks.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use pagehand_sanitize::{Error, ErrorKind};

/// Creates a folder, and any above it, that only its owner can enter.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Creates a new file, and its folder. It fails if anything has that name.
pub(crate) fn create_private_file(path: &Path) -> io::Result<File> {
    create_private_dir(path.parent().unwrap_or(Path::new("")))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create_new(true).open(path)
}

/// Replaces a file at one stroke, so that a reader finds either the old one or the new. A link stays, and the file
/// that it leads to is replaced.
pub(crate) fn replace_private_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let target = behind_links(path);
    let draft = draft_beside(&target);
    let replace = || {
        check_replaceable(&target)?;
        create_private_file(&draft)?.write_all(bytes)?;
        fs::rename(&draft, &target)
    };
    replace().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(|error| cannot_write(path, error))
}

/// Fails now if [`replace_private_file`] would fail later.
pub(crate) fn check_writable(path: &Path) -> Result<(), Error> {
    let target = behind_links(path);
    let probe = draft_beside(&target);
    let checked = check_replaceable(&target).and_then(|()| create_private_file(&probe).map(drop));
    checked.and_then(|()| fs::remove_file(probe)).map_err(|error| cannot_write(path, error))
}

/// Where a path leads, if it is a symbolic link. There need be no file there yet.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

fn draft_beside(path: &Path) -> PathBuf {
    path.with_added_extension(format!("{:016x}.new", getrandom::u64().unwrap_or_default()))
}

/// A rename would put a file in the place of a device, too.
fn check_replaceable(path: &Path) -> io::Result<()> {
    if path.file_name().is_none() || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    Ok(())
}

/// Reads a file of `mebibytes` at most.
pub(crate) fn read_file(path: &Path, mebibytes: u64) -> Result<Vec<u8>, Error> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take((mebibytes << 20) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > mebibytes << 20 {
            return Err(io::Error::other(format!("it is larger than {mebibytes} MiB")));
        }
        Ok(bytes)
    };
    read().map_err(|error| {
        Error::new(ErrorKind::InvalidInput, format!("Cannot read {}: {error}.", path.display()))
            .caused_by(error)
    })
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::Storage, format!("Cannot write {}: {error}.", path.display())).caused_by(error)
}

/// `run.har` as `run-7.har`.
pub(crate) fn numbered(path: &Path, number: impl std::fmt::Display) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}
