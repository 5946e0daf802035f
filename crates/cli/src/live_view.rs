//! Shows the live view to the user: prints its URL, and opens it in their own browser.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use pagehand::person::{Holder, Invitation};
use serde_json::json;

use crate::terminal::Terminal;

/// Says what the user is asked to do, and opens the live view unless they can already see the page.
pub(crate) fn invite(terminal: Terminal, invitation: Invitation) {
    let task = if invitation.holder() == Holder::Picker { "pick elements" } else { "take the page" };
    let reason = invitation.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
    terminal.info(format!("You are asked to {task}{reason}"));
    show(terminal, invitation.url(), !invitation.is_watched() && !invitation.is_headed());
}

/// Prints the live view's URL and, if `should_open`, opens it in the user's browser.
pub(crate) fn show(terminal: Terminal, url: &str, should_open: bool) {
    terminal.log(format!("Live view: {url}"), json!({"live_view": {"url": url}}));
    if should_open && !openers().iter().any(|opener| open_with(opener, url)) {
        terminal.warn("no browser could be opened. Open the live view yourself, or set BROWSER.");
    }
}

/// The commands that may open a URL: those in `BROWSER`, separated as in `PATH`, or else the system's default.
fn openers() -> Vec<OsString> {
    match std::env::var_os("BROWSER").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).map(Into::into).collect(),
        None if cfg!(target_os = "macos") => vec!["open".into()],
        None if cfg!(windows) => vec!["rundll32 url.dll,FileProtocolHandler".into()],
        None => vec!["xdg-open".into(), "wslview".into()],
    }
}

/// Starts an opener without a shell, and says whether it started. An opener is the path of a program, or a
/// command line in which `%s` stands for the URL. Without `%s`, the URL is the last argument.
fn open_with(opener: &OsString, url: &str) -> bool {
    let line = opener.to_string_lossy();
    let mut args: Vec<OsString> = match std::path::Path::new(opener).is_file() {
        true => vec![opener.clone()],
        false => line.split_whitespace().map(|arg| arg.replace("%s", url).into()).collect(),
    };
    if !line.contains("%s") {
        args.push(url.into());
    }
    let mut command = Command::new(&args[0]);
    // Our standard input and output may be an MCP connection.
    command.args(&args[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a process group of its own, the user's browser does not get a Ctrl-C from our terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map(|mut child| std::thread::spawn(move || child.wait())).is_ok()
}
