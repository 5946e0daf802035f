//! The command's side: finds or starts a session, sends one call, and prints the answer.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use clap::ArgMatches;
use pagehand::{Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::call::{arguments_of, flags};
use super::folder::Folder;
use super::kept::{self, Start};
use super::protocol::{self, Greeting, Request, Response, ToolCall};
use super::server;
use crate::arguments::Do;
use crate::options::Options;
use crate::terminal::{self, Terminal};

/// How long a session may take to greet, or to close.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);
/// How often a command tries again after it has met a session that was just ending.
const MAX_ATTEMPTS: usize = 3;

/// A connection to a session that has greeted.
pub(super) struct Connection {
    stream: BufReader<UnixStream>,
    pub(super) greeting: Greeting,
}

impl Connection {
    /// `None` if the session has ended before it greeted. It has then been sent nothing.
    pub(super) fn greet(stream: UnixStream, patience: Duration) -> io::Result<Option<Self>> {
        // macOS refuses this once the other end has closed, and the read then ends at once.
        stream.set_read_timeout(Some(patience)).ok();
        let mut stream = BufReader::new(stream);
        let greeting = receive(&mut stream)?;
        stream.get_ref().set_read_timeout(Some(PATIENCE)).ok();
        Ok(greeting.map(|greeting| Self { stream, greeting }))
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.stream.get_mut().write_all(&protocol::line(message))
    }

    pub(super) fn receive(&mut self) -> io::Result<Option<Response>> {
        receive(&mut self.stream)
    }
}

/// `None` once the other end has closed.
fn receive<T: DeserializeOwned>(stream: &mut BufReader<UnixStream>) -> io::Result<Option<T>> {
    let mut line = String::new();
    match stream.read_line(&mut line) {
        Ok(_) if line.ends_with('\n') => Ok(Some(serde_json::from_str(&line)?)),
        Ok(_) => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::ConnectionReset => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(io::Error::new(
            io::ErrorKind::TimedOut,
            "it does not answer. pagehand sessions close ends it",
        )),
        Err(error) => Err(error),
    }
}

/// `pagehand do`. Ending this process cancels the call.
pub(crate) fn call(arguments: &Do, matches: &ArgMatches, options: &Options) -> Result<ExitCode, Error> {
    let (terminal, folder) = (Terminal::new(options), Folder::new(&arguments.session, options)?);
    let call = ToolCall {
        tool: arguments.tool.clone(),
        arguments: arguments_of(&arguments.arguments)?,
        flags: flags(matches)?,
        has_terminal: terminal::is_interactive(),
    };
    let mut session = find_or_start(&folder, &call.flags).map_err(|error| folder.unusable(&error))?;
    if let Some(failure) = kept::take_failure(&folder) {
        terminal.warn(&failure);
    }
    check_version(&session.greeting, &folder.name)?;
    // The session limits each action, and a call may wait minutes for a person.
    session.stream.get_ref().set_read_timeout(None).ok();
    let lost = || {
        let message = "The session ended during the call, which may have had its effect. Open the page again, and look.";
        Error::new(ErrorKind::Crashed, message)
    };
    session.send(&Request::Call(call)).map_err(|_| lost())?;
    loop {
        match session.receive().ok().flatten().ok_or_else(lost)? {
            Response::Confirm(question) => session.send(&terminal::ask(&question)).map_err(|_| lost())?,
            Response::Tell(line) => terminal.info(line),
            Response::Done { text, images } => {
                let paths: String = images.iter().map(|path| format!("\n{}", path.display())).collect();
                terminal.print_either(format!("{text}{paths}"), json!({"text": text, "images": images}))?;
                return Ok(ExitCode::SUCCESS);
            }
            Response::Failed { code, text } => {
                terminal.print_failure(&code, &text);
                return Ok(ExitCode::from(if code == ErrorKind::InvalidInput.code() { 2 } else { 1 }));
            }
        }
    }
}

fn check_version(greeting: &Greeting, name: &str) -> Result<(), Error> {
    let (theirs, ours) = (&greeting.version, protocol::version());
    if *theirs == ours {
        return Ok(());
    }
    let message = format!(
        "The session {name} runs pagehand {theirs}, and this is {ours}. Nothing was done. To start it anew, run: \
         pagehand sessions close {name}"
    );
    Err(Error::new(ErrorKind::BrowserUnavailable, message))
}

fn find_or_start(folder: &Folder, flags: &[String]) -> io::Result<Connection> {
    for _ in 0..MAX_ATTEMPTS {
        let stream = folder.connect()?.map_or_else(|| start(folder, flags), |stream| Ok(Some(stream)))?;
        if let Some(connection) =
            stream.map(|stream| Connection::greet(stream, PATIENCE)).transpose()?.flatten()
        {
            return Ok(connection);
        }
    }
    folder.remove_if_dead()?;
    Err(io::Error::other("its process ends as soon as it is started"))
}

/// The session gets its socket ready made, as its standard input. So commands can connect at once, and wait in the
/// socket's queue until it runs.
fn start(folder: &Folder, flags: &[String]) -> io::Result<Option<UnixStream>> {
    let lock = folder.lock()?;
    // Another command may have won the race for the lock.
    if let Some(stream) = folder.connect()? {
        return Ok(Some(stream));
    }
    // The session then refuses any flag of this command that is not among those that it kept.
    let kept = Start::load(folder)?;
    let flags = kept.as_ref().map_or(flags, |kept| &kept.flags);
    let listener = folder.listen(&lock)?;
    let stream = folder.connect()?;
    // A descriptor that our caller has left open, such as a lock or a pipe, must not live on in the session.
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"exec "$0" "$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-"#])
        .arg(std::env::current_exe()?);
    command
        .args(["do", "--session", &folder.name, "--data-dir"])
        .arg(&folder.data_dir)
        .args(flags)
        .arg(server::TOOL);
    // With our standard output, it would keep whoever reads that waiting.
    command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(Stdio::null());
    if let Some(Start { working_folder, .. }) = &kept {
        if !working_folder.is_dir() {
            folder.remove(&lock);
            let (gone, name) = (working_folder.display(), &folder.name);
            return Err(io::Error::other(format!(
                "it was started in {gone}, which is gone. Run: pagehand sessions close {name}"
            )));
        }
        command.current_dir(working_folder);
    }
    command.spawn().inspect_err(|_| folder.remove(&lock))?;
    Ok(stream)
}
