//! `pagehand sessions`.

use std::io;
use std::time::Duration;

use pagehand::{Error, ErrorKind};
use serde_json::{Value, json};

use super::client::Connection;
use super::folder::Folder;
use super::kept;
use super::process::Process;
use super::protocol::{Request, Response};
use crate::arguments::Sessions;
use crate::options::Options;
use crate::terminal::Terminal;

/// A session that has not greeted by then is taken to hang.
const GREETING_WAIT: Duration = Duration::from_secs(5);

pub(crate) fn manage(command: Sessions, options: &Options) -> Result<(), Error> {
    let terminal = Terminal::new(options);
    let closed = match command {
        Sessions::List => return list(terminal, &Folder::all(options)?),
        Sessions::Close { name: Some(name), .. } => {
            if !close(&Folder::new(&name, options)?)? {
                let message = format!("No session {name} is running. See pagehand sessions list.");
                return Err(Error::new(ErrorKind::NotFound, message));
            }
            vec![name]
        }
        Sessions::Close { name: None, .. } => {
            // One that fails must not keep the others open.
            let tried: Vec<_> = Folder::all(options)?
                .into_iter()
                .map(|folder| Ok(close(&folder)?.then_some(folder.name)))
                .collect();
            tried.into_iter().filter_map(Result::transpose).collect::<Result<_, Error>>()?
        }
    };
    let text = if closed.is_empty() {
        "No session is running.".to_owned()
    } else {
        format!("closed: {}", closed.join(", "))
    };
    terminal.print_either(text, json!({"closed": closed}))
}

fn list(terminal: Terminal, folders: &[Folder]) -> Result<(), Error> {
    let width = folders.iter().map(|folder| folder.name.len()).fold(4, usize::max);
    let (mut lines, mut sessions) = (vec![format!("{:width$}  {:8}  PAGE", "NAME", "PID")], Vec::new());
    for folder in folders {
        match find(folder) {
            Ok(Some(Connection { greeting, .. })) => {
                let url = greeting.url.as_deref().unwrap_or("-");
                lines.push(format!("{:width$}  {:<8}  {url}", folder.name, greeting.pid));
                let (name, pid, version) = (&folder.name, greeting.pid, &greeting.version);
                sessions.push(json!({"name": name, "pid": pid, "version": version, "url": greeting.url}));
            }
            Ok(None) if kept::has_flags(folder) => terminal
                .info(format!("{} is not running, and keeps its flags until it is closed.", folder.name)),
            Ok(None) => {}
            Err(error) => terminal.warn(folder.unusable(&error).message()),
        }
    }
    let text = if sessions.is_empty() { "No session is running.".to_owned() } else { lines.join("\n") };
    terminal.print_either(text, Value::Array(sessions))
}

/// Waits until the session and its browser have ended, and says whether there was one.
fn close(folder: &Folder) -> Result<bool, Error> {
    let (process, had_flags) = (Process::of(folder), kept::has_flags(folder));
    let answer = match (ask_to_close(folder), process) {
        (Err(error), Some(process)) if error.kind() == io::ErrorKind::TimedOut => {
            process.end().map(|()| Some(None))
        }
        (answer, _) => answer,
    };
    let answer = answer.map_err(|error| folder.unusable(&error))?;
    let failure = match &answer {
        Some(Some(Response::Failed { text, .. })) => Some(text.clone()),
        _ => kept::take_failure(folder),
    };
    forget_if_dead(folder).map_err(|error| folder.unusable(&error))?;
    match failure {
        Some(failure) => {
            Err(Error::new(ErrorKind::Storage, format!("The session {} has ended. {failure}", folder.name)))
        }
        None => Ok(answer.is_some() || had_flags),
    }
}

/// The last words of the session, if it ran.
fn ask_to_close(folder: &Folder) -> io::Result<Option<Option<Response>>> {
    let Some(mut session) = find(folder)? else { return Ok(None) };
    // A session that is ending by itself takes no more requests.
    session.send(&Request::Close).ok();
    session.receive().map(Some)
}

fn forget_if_dead(folder: &Folder) -> io::Result<()> {
    if folder.path().exists() {
        let lock = folder.lock()?;
        if folder.connect()?.is_none() {
            folder.remove(&lock);
            kept::forget_flags(folder, &lock);
        }
    }
    Ok(())
}

fn find(folder: &Folder) -> io::Result<Option<Connection>> {
    match folder.connect()? {
        Some(stream) => Connection::greet(stream, GREETING_WAIT),
        None if folder.path().exists() => folder.remove_if_dead().map(|()| None),
        None => Ok(None),
    }
}
