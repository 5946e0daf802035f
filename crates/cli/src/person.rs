//! Bringing a person to the page, and the command that asks one to pick.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use pagehand::person::{Holder, Invitation};
use pagehand::{Error, Output};
use serde_json::json;

use crate::arguments::Pick;
use crate::options::Options;
use crate::pages::open;
use crate::session::in_session;
use crate::terminal::{info, log, print_output, warn};

pub(crate) async fn pick(arguments: Pick, options: &Options) -> Result<(), Error> {
    let picks = in_session(options.builder(false)?, async |session| {
        open(session, &arguments.url).await?;
        session.pick(arguments.prompt.unwrap_or_default()).await
    });
    print_output(&Output::Picks(picks.await?))
}

/// Names the live view on standard error, and opens it unless the person has the page before them.
pub(crate) fn invite(invitation: Invitation) {
    let task = if invitation.holder() == Holder::Picker { "pick elements" } else { "take the page" };
    let reason = invitation.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
    info(format!("You are asked to {task}{reason}"));
    show_live_view(invitation.url(), !invitation.is_watched() && !invitation.is_headed());
}

pub(crate) fn show_live_view(url: &str, opens: bool) {
    log(format!("Live view: {url}"), json!({"live_view": {"url": url}}));
    if opens && !openers().iter().any(|opener| open_with(opener, url)) {
        warn("no browser could be opened. Open the live view yourself, or set BROWSER.");
    }
}

/// The commands in `BROWSER`, which is a list as `PATH` is, or else the system's own.
fn openers() -> Vec<OsString> {
    match std::env::var_os("BROWSER").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).map(Into::into).collect(),
        None if cfg!(target_os = "macos") => vec!["open".into()],
        None if cfg!(windows) => vec!["rundll32 url.dll,FileProtocolHandler".into()],
        None => vec!["xdg-open".into(), "wslview".into()],
    }
}

/// An opener is a program, or a command line in which `%s` may stand for the address. No shell reads it.
fn open_with(opener: &OsString, url: &str) -> bool {
    let line = opener.to_string_lossy();
    let mut args: Vec<OsString> = match std::path::Path::new(opener).is_file() {
        true => vec![opener.clone()],
        false => line.split_whitespace().map(|arg| arg.replace("%s", url).into()).collect(),
    };
    args.extend((!line.contains("%s")).then(|| url.into()));
    let mut command = Command::new(&args[0]);
    // Our standard input and output may be an MCP connection.
    command.args(&args[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // So that Ctrl-C in our terminal does not close the person's browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map(|mut child| std::thread::spawn(move || child.wait())).is_ok()
}
