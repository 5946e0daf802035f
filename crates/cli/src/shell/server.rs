//! The session's side: a background process that holds the browser, until it is closed or idle.
//!
//! A session ends at once if its flags are wrong, or if it had none and its first call fails, so that the next call
//! is a first one. A call after its process has ended starts another with the first call's flags and working
//! folder, and warns if the last could not write its logins or records.

mod connection;

use std::os::fd::AsFd;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use clap::ArgMatches;
use pagehand::person::{Holder, Invitation};
use pagehand::{Browser, Error, ErrorKind, Session, Toolset};
use tokio::net::UnixListener;
use tokio::task::JoinSet;
use tokio::time::Instant;

use self::connection::Ending;
use super::folder::Folder;
use super::kept::{self, Start};
use super::pictures::Pictures;
use super::{call, process, protocol};
use crate::arguments::Do;
use crate::options::Options;
use crate::prompts::{Answer, Prompt, Prompter, ask};
use crate::setup::Asking;
use crate::signals::interrupted;
use crate::{live_view, setup};

/// What stands in the place of the tool on the session's own command line.
pub(super) const TOOL: &str = "(session)";
/// How often the session checks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// How much longer an idle session stays while a person has the page. They may never hand it back.
const MAX_PERSON_WAIT: Duration = Duration::from_secs(3600);

/// What the connections of a session share.
struct Shared {
    folder: Folder,
    version: String,
    flags: Vec<String>,
    /// If the flags were wrong, the error that each call gets.
    started: Result<(Browser, Session), Error>,
    /// All commands are of one conversation.
    toolset: OnceLock<Toolset>,
    pictures: Mutex<Pictures>,
    has_succeeded: AtomicBool,
}

pub(crate) fn is_server(arguments: &Do) -> bool {
    arguments.tool == TOOL
}

pub(crate) async fn serve(arguments: Do, matches: &ArgMatches, options: &Options) -> Result<(), Error> {
    let listener = inherited_listener().map_err(|_| {
        Error::new(ErrorKind::InvalidInput, format!("There is no tool {TOOL}. See pagehand skill."))
    })?;
    // Whoever ends the first command's process group, or closes its terminal, must not end the session.
    rustix::process::setsid().ok();
    let folder = Folder::new(&arguments.session, options)?;
    let socket = folder.socket_id();
    let _announced = process::announce(&folder);
    let flags = call::flags(matches)?;
    let started = start(&arguments, options).await.and_then(|started| {
        Start::save(&folder, &flags).map(|()| started).map_err(|error| folder.unusable(&error))
    });
    let shared = Arc::new(Shared {
        folder,
        version: protocol::version(),
        flags,
        started,
        toolset: OnceLock::new(),
        pictures: Mutex::default(),
        has_succeeded: AtomicBool::new(false),
    });
    let mut connections = JoinSet::new();
    let ending = tokio::select! {
        () = interrupted() => None,
        ending = accept(&listener, &shared, &mut connections, options.settings.seconds("idle"), socket) => ending,
    };
    // New commands start another session from here on. Those in the socket's queue do once this process has ended.
    if let Ok(lock) = shared.folder.lock()
        && shared.folder.socket_id() == socket
    {
        shared.folder.remove(&lock);
        if ending.as_ref().is_some_and(Ending::is_close) {
            kept::forget_flags(&shared.folder, &lock);
        }
    }
    connections.shutdown().await;
    let closed = match &shared.started {
        Ok((browser, _)) => browser.close().await,
        Err(_) => Ok(()),
    };
    match (ending, closed) {
        (Some(ending), Err(error)) if ending.is_close() => ending.fail(&error).await,
        (ending, closed) => {
            if let Err(error) = closed {
                kept::leave_failure(&shared.folder, error.message()).ok();
            }
            if let Some(ending) = ending {
                ending.finish().await;
            }
        }
    }
    Ok(())
}

fn inherited_listener() -> std::io::Result<UnixListener> {
    let listener = std::os::unix::net::UnixListener::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    listener.local_addr()?;
    listener.set_nonblocking(true)?;
    UnixListener::from_std(listener)
}

async fn start(arguments: &Do, options: &Options) -> Result<(Browser, Session), Error> {
    let browser =
        setup::builder(options, Asking::Possible)?.approver(Prompter).try_live_view(invite).build()?;
    let session = browser.session().await?;
    if arguments.watch && !live_view::open(&session.live_view().await?).await {
        return Err(Error::new(ErrorKind::BrowserUnavailable, "--watch could open no browser. Set BROWSER."));
    }
    Ok((browser, session))
}

/// The agent reads all that a command prints, so the live view's address goes to a terminal only, and only if no
/// browser can be opened.
async fn invite(invitation: Invitation) -> Result<(), Error> {
    if live_view::can_see_page(&invitation) {
        return Ok(());
    }
    let Err(why) = live_view::bring_person(&invitation).await else { return Ok(()) };
    let visit = Prompt::Visit { message: live_view::request(&invitation), url: invitation.url().to_owned() };
    if ask(visit).await == Answer::Yes { Ok(()) } else { Err(live_view::unreached(why)) }
}

/// Takes connections until one ends the session, the session is idle, or its socket has been deleted.
async fn accept(
    listener: &UnixListener,
    shared: &Arc<Shared>,
    connections: &mut JoinSet<connection::Served>,
    idle: Duration,
    socket: Option<u64>,
) -> Option<Ending> {
    let (mut last_call, mut last_held) = (Instant::now(), Instant::now());
    let mut checks = tokio::time::interval(CHECK_INTERVAL);
    loop {
        tokio::select! {
            biased;
            Some(served) = connections.join_next() => match served {
                Ok(connection::Served::Call) => last_call = Instant::now(),
                Ok(connection::Served::Last(ending)) if ending.is_close() || connections.is_empty() => {
                    return Some(ending);
                }
                Ok(connection::Served::Last(ending)) => ending.finish().await,
                Ok(connection::Served::Nothing) | Err(_) => {}
            },
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => _ = connections.spawn(connection::serve(stream, Arc::clone(shared))),
                // Such as having no file descriptor left, which a tight loop would not cure.
                Err(_) => tokio::time::sleep(CHECK_INTERVAL).await,
            },
            _ = checks.tick() => {
                let is_held = shared.started.as_ref().is_ok_and(|(_, session)| session.holder() != Holder::Agent);
                if is_held && last_call.elapsed() < MAX_PERSON_WAIT {
                    last_held = Instant::now();
                }
                let is_idle = connections.is_empty() && last_call.max(last_held).elapsed() >= idle;
                if shared.folder.socket_id() != socket {
                    return None;
                }
                match &shared.started {
                    Ok((_, session)) if is_idle && session.would_lose_work().await => last_held = Instant::now(),
                    _ if is_idle => return None,
                    _ => {}
                }
            }
        }
    }
}
