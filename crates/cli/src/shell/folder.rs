//! Where sessions are found: `sessions/NAME/` in the data folder holds the socket, pictures and flags of each.
//!
//! A folder is made and removed only under a lock on the data folder itself, so commands that race start one
//! session, and no lock file is left.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use pagehand::{Error, ErrorKind};

use super::pictures::is_picture;
use super::process::PID_FILE;
use crate::options::Options;
use crate::setup;

const SOCKET: &str = "socket";
/// A socket's address holds 103 bytes on macOS, and 107 on Linux.
const MAX_ADDRESS_BYTES: usize = 103;

/// The folder of one session.
pub(super) struct Folder {
    pub(super) data_dir: PathBuf,
    pub(super) name: String,
}

/// The right to make and remove the folders of sessions.
pub(super) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

impl Folder {
    pub(super) fn new(name: &str, options: &Options) -> Result<Self, Error> {
        let data_dir = setup::data_dir(options)?;
        Ok(Self { data_dir: std::path::absolute(&data_dir).unwrap_or(data_dir), name: name.to_owned() })
    }

    /// The folders that are there, by name. Some may have been left by sessions that were killed.
    pub(super) fn all(options: &Options) -> Result<Vec<Self>, Error> {
        let entries = fs::read_dir(Self::new("", options)?.parent()).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names.iter().map(|name| Self::new(name, options)).collect()
    }

    pub(super) fn path(&self) -> PathBuf {
        self.parent().join(&self.name)
    }

    /// Connects to the session, if it runs.
    pub(super) fn connect(&self) -> io::Result<Option<UnixStream>> {
        use io::ErrorKind::{ConnectionRefused, NotADirectory, NotFound};
        match self.check_private().and_then(|()| self.at_socket(|path| UnixStream::connect(path))) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | ConnectionRefused) => Ok(None),
            connected => connected.map(Some),
        }
    }

    pub(super) fn lock(&self) -> io::Result<Lock> {
        create_private(&self.data_dir)?;
        let folder = File::open(&self.data_dir)?;
        folder.lock().map(|()| Lock(folder))
    }

    /// Makes the folder anew, with a socket in it.
    pub(super) fn listen(&self, lock: &Lock) -> io::Result<UnixListener> {
        self.remove(lock);
        self.create(lock)?;
        self.at_socket(|path| UnixListener::bind(path))
    }

    pub(super) fn create(&self, _: &Lock) -> io::Result<()> {
        create_private(&self.path())
    }

    /// Removes the files of the session's process, and the folder if nothing else is in it.
    pub(super) fn remove(&self, lock: &Lock) {
        for entry in fs::read_dir(self.path()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name == SOCKET || name == PID_FILE || is_picture(&name) {
                fs::remove_file(entry.path()).ok();
            }
        }
        self.remove_if_empty(lock);
    }

    /// `sessions` goes too, if this was its last folder.
    pub(super) fn remove_if_empty(&self, _: &Lock) {
        fs::remove_dir(self.path()).and_then(|()| fs::remove_dir(self.parent())).ok();
    }

    /// Removes what a session that was killed has left.
    pub(super) fn remove_if_dead(&self) -> io::Result<()> {
        let lock = self.lock()?;
        if self.connect()?.is_none() {
            self.remove(&lock);
        }
        Ok(())
    }

    /// Tells the socket that is there now from any other that takes its place.
    pub(super) fn socket_id(&self) -> Option<u64> {
        fs::metadata(self.path().join(SOCKET)).ok().map(|socket| socket.ino())
    }

    pub(super) fn unusable(&self, error: &io::Error) -> Error {
        let message = format!("Cannot use the session in {}: {error}.", self.path().display());
        let unusable = Error::new(ErrorKind::Storage, message);
        // A sandbox refuses the call itself, where a file's permissions would give EACCES.
        if error.raw_os_error() != Some(rustix::io::Errno::PERM.raw_os_error()) {
            return unusable;
        }
        unusable.then(
            "A sandbox seems to deny Unix sockets, by which pagehand do reaches its session. Run the command outside \
             the sandbox, allow it that folder's sockets, or use pagehand mcp.",
        )
    }

    fn parent(&self) -> PathBuf {
        self.data_dir.join("sessions")
    }

    /// Whoever can enter the folder can drive the browser, or pose as the session.
    fn check_private(&self) -> io::Result<()> {
        let folder = fs::metadata(self.parent())?;
        if folder.uid() == rustix::process::geteuid().as_raw() && folder.mode() & 0o077 == 0 {
            return Ok(());
        }
        Err(io::Error::other("the folder above it must belong to you, with mode 700"))
    }

    /// Gives `act` an address of the socket. Where the path is too long for one, it is relative, and the working
    /// folder is changed meanwhile. Only a command calls this, and a command has one thread.
    fn at_socket<T>(&self, act: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
        let socket = self.path().join(SOCKET);
        if socket.as_os_str().len() <= MAX_ADDRESS_BYTES {
            return act(&socket);
        }
        let working_folder = std::env::current_dir()?;
        std::env::set_current_dir(self.path())?;
        let result = act(Path::new(SOCKET));
        std::env::set_current_dir(working_folder).and(result)
    }
}

fn create_private(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
