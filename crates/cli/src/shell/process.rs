//! Ends a session that does not answer. Its process holds a lock on a file with its id, so no other process that has
//! since been given that id is ever signalled.

use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::folder::Folder;

pub(super) const PID_FILE: &str = "pid";
/// How long a process has to end after each signal.
const GRACE: Duration = Duration::from_secs(8);

/// Marks this process as the session's, for as long as the file is open.
pub(super) fn announce(folder: &Folder) -> io::Result<File> {
    let mut file = File::create(folder.path().join(PID_FILE))?;
    file.lock()?;
    write!(file, "{}", std::process::id())?;
    Ok(file)
}

pub(super) struct Process {
    pid: Pid,
    file: File,
}

impl Process {
    pub(super) fn of(folder: &Folder) -> Option<Self> {
        let file = File::open(folder.path().join(PID_FILE)).ok()?;
        let pid = io::read_to_string(&file).ok()?.parse::<i32>().ok().filter(|&pid| pid > 1)?;
        Some(Self { pid: Pid::from_raw(pid)?, file })
    }

    /// Asks the process to end, which lets it save its logins, and kills it if it does not.
    pub(super) fn end(&self) -> io::Result<()> {
        for signals in [&[Signal::TERM, Signal::CONT][..], &[Signal::KILL]] {
            for &signal in signals.iter().filter(|_| self.is_running()) {
                kill_process(self.pid, signal).ok();
            }
            let until = Instant::now() + GRACE;
            while self.is_running() && Instant::now() < until {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        if self.is_running() { Err(io::Error::other("its process cannot be ended")) } else { Ok(()) }
    }

    fn is_running(&self) -> bool {
        matches!(self.file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock))
    }
}
