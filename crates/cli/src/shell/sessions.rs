//! `pagehand sessions`.

use std::io;

use pagehand::{Error, ErrorKind};
use serde_json::{Value, json};

use super::client::Connection;
use super::folder::Folder;
use super::protocol::Request;
use crate::arguments::Sessions;
use crate::options::Options;
use crate::terminal::Terminal;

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
            Ok(None) => {}
            Err(error) => terminal.warn(folder.unusable(&error).message()),
        }
    }
    let text = if sessions.is_empty() { "No session is running.".to_owned() } else { lines.join("\n") };
    terminal.print_either(text, Value::Array(sessions))
}

/// Waits until the session and its browser have ended, and says whether there was one.
fn close(folder: &Folder) -> Result<bool, Error> {
    let closing = || {
        let Some(mut session) = find(folder)? else { return Ok(false) };
        // A session that is ending by itself takes no more requests.
        session.send(&Request::Close).ok();
        session.receive().map(|_| true)
    };
    closing().map_err(|error| folder.unusable(&error))
}

fn find(folder: &Folder) -> io::Result<Option<Connection>> {
    match folder.connect()? {
        Some(stream) => Connection::greet(stream),
        None if folder.path().exists() => folder.remove_if_dead().map(|()| None),
        None => Ok(None),
    }
}
