//! What outlives a session's process in its folder: its flags, and a failure that no command has been told of.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{Folder, Lock};

const FLAGS: &str = "flags.json";
const FLAGS_DRAFT: &str = "flags.json.new";
const FAILURE: &str = "failure.txt";
const VERSION: u32 = 1;

/// How a session was started. Its next process is started the same way.
#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    version: u32,
    pub(super) flags: Vec<String>,
    /// Relative paths in the flags start here.
    pub(super) working_folder: PathBuf,
}

impl Start {
    pub(super) fn load(folder: &Folder) -> io::Result<Option<Self>> {
        let bytes = match fs::read(folder.path().join(FLAGS)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read?,
        };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(start) if start.version == VERSION => Ok(Some(start)),
            _ => Err(io::Error::other(format!(
                "its {FLAGS} is damaged, or from a later pagehand. To drop it, run: pagehand sessions close {}",
                folder.name
            ))),
        }
    }

    /// Keeps the flags of this process, if it has any.
    pub(super) fn save(folder: &Folder, flags: &[String]) -> io::Result<()> {
        if flags.is_empty() || has_flags(folder) {
            return Ok(());
        }
        let start =
            Self { version: VERSION, flags: flags.to_vec(), working_folder: std::env::current_dir()? };
        let draft = folder.path().join(FLAGS_DRAFT);
        write_private(&draft, &serde_json::to_vec(&start)?)?;
        fs::rename(draft, folder.path().join(FLAGS))
    }
}

pub(super) fn has_flags(folder: &Folder) -> bool {
    folder.path().join(FLAGS).exists()
}

/// Drops the flags, so that the next call is a first one.
pub(super) fn forget_flags(folder: &Folder, lock: &Lock) {
    for name in [FLAGS, FLAGS_DRAFT] {
        fs::remove_file(folder.path().join(name)).ok();
    }
    folder.remove_if_empty(lock);
}

/// Leaves word of a failure at the end of a process that no command was waiting for.
pub(super) fn leave_failure(folder: &Folder, message: &str) -> io::Result<()> {
    let lock = folder.lock()?;
    folder.create(&lock)?;
    write_private(&folder.path().join(FAILURE), message.as_bytes())
}

pub(super) fn take_failure(folder: &Folder) -> Option<String> {
    let path = folder.path().join(FAILURE);
    let message = fs::read_to_string(&path).ok()?;
    fs::remove_file(path).ok();
    Some(message)
}

fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?.write_all(bytes)
}
