//! Shows the live view to the user: prints its URL, and opens it in their own browser.

use std::ffi::{OsStr, OsString};
use std::process::Stdio;
use std::time::Duration;

use pagehand::person::{Holder, Invitation};
use pagehand::{Error, ErrorKind};
use serde_json::json;
use tokio::process::Command;
use tokio::time::timeout;

use crate::terminal::Terminal;

/// An opener that still runs after this long is taken to be the browser itself.
const OPENER_WAIT: Duration = Duration::from_secs(3);
/// How long the user's browser may take to show the live view.
pub(crate) const ARRIVAL_WAIT: Duration = Duration::from_secs(20);

/// Invites the user who runs a command. They get the URL on standard error, so this cannot fail.
pub(crate) fn invite(terminal: Terminal, invitation: Invitation) {
    terminal.info(request(&invitation));
    show(terminal, invitation.url(), !can_see_page(&invitation));
}

/// What the user is asked to do.
pub(crate) fn request(invitation: &Invitation) -> String {
    let task = if invitation.holder() == Holder::Picker { "pick elements" } else { "take the page" };
    let reason = invitation.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("You are asked to {task}{reason}")
}

pub(crate) fn can_see_page(invitation: &Invitation) -> bool {
    invitation.is_watched() || invitation.is_headed()
}

/// Prints the live view's URL and, if `should_open`, begins to open it in the user's browser.
pub(crate) fn show(terminal: Terminal, url: &str, should_open: bool) {
    terminal.log(format!("Live view: {url}"), json!({"live_view": {"url": url}}));
    if should_open {
        let url = url.to_owned();
        tokio::spawn(async move {
            if !open(&url).await {
                terminal.warn("no browser could be opened. Open the live view yourself, or set BROWSER.");
            }
        });
    }
}

/// Opens the live view in the user's browser, or says why that failed, without the URL.
///
/// The system's opener succeeds in many cases where nothing appears, so the view must then connect. A command in
/// `BROWSER` is believed, since it may send the URL to a person who comes later.
pub(crate) async fn bring_person(invitation: &Invitation) -> Result<(), &'static str> {
    if !open(invitation.url()).await {
        return Err("No browser could be opened to show it to them.");
    }
    if chosen_openers().is_none() && timeout(ARRIVAL_WAIT, invitation.watched()).await.is_err() {
        return Err("Their browser was asked to show it, and did not.");
    }
    Ok(())
}

/// The error of a handoff or a pick that has reached nobody.
pub(crate) fn unreached(why: &str) -> Error {
    let message = format!(
        "The person could not be given the page, so you still have it. {why} Ask them in words to set BROWSER or \
         DISPLAY in pagehand's environment, or to start it with --headed."
    );
    Error::new(ErrorKind::Denied, message)
}

/// Tries each opener in turn, and says whether one has succeeded.
pub(crate) async fn open(url: &str) -> bool {
    for opener in chosen_openers().unwrap_or_else(system_openers) {
        if open_with(&opener, url).await {
            return true;
        }
    }
    false
}

/// The commands in `BROWSER`, separated as in `PATH`.
fn chosen_openers() -> Option<Vec<OsString>> {
    let list = std::env::var_os("BROWSER").filter(|list| !list.is_empty())?;
    Some(std::env::split_paths(&list).map(Into::into).collect())
}

fn system_openers() -> Vec<OsString> {
    match () {
        () if cfg!(target_os = "macos") => vec!["open".into()],
        () if cfg!(windows) => vec!["rundll32 url.dll,FileProtocolHandler".into()],
        () => vec!["xdg-open".into(), "wslview".into()],
    }
}

/// Runs an opener without a shell. An opener is the path of a program, or a command line in which `%s` stands for the
/// URL. Without `%s`, the URL is the last argument.
async fn open_with(opener: &OsStr, url: &str) -> bool {
    let line = opener.to_string_lossy();
    let words: Vec<OsString> = match std::path::Path::new(opener).is_file() {
        true => vec![opener.to_owned()],
        false => line.split_whitespace().map(|arg| arg.replace("%s", url).into()).collect(),
    };
    let Some((program, args)) = words.split_first() else { return false };
    let mut command = Command::new(program);
    command.args(args).args((!line.contains("%s")).then_some(url));
    // Our standard input and output may be an MCP connection.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a process group of its own, the user's browser does not get a Ctrl-C from our terminal.
    #[cfg(unix)]
    command.process_group(0);
    let Ok(mut child) = command.spawn() else { return false };
    timeout(OPENER_WAIT, child.wait())
        .await
        .map_or(true, |status| status.is_ok_and(|status| status.success()))
}
