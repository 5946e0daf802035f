//! What the program prints: results on standard output, and all else on standard error.
//!
//! With `--json`, each line on standard error is one object, whose one key says what it is.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use pagehand::{Error, ErrorKind, Event, Events, Notice, Output, Question};
use serde_json::{Value, json};

static JSON_MODE: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_json_mode(is_wanted: bool) {
    JSON_MODE.store(is_wanted, Ordering::Relaxed);
}

/// Prints a result, in the form that was asked for.
pub(crate) fn print_either(text: impl Display, json: impl Into<Value>) -> Result<(), Error> {
    if is_json_mode() { print(json.into()) } else { print(text) }
}

pub(crate) fn print_output(output: &Output) -> Result<(), Error> {
    if is_json_mode() { print(output.to_json()) } else { print(output) }
}

pub(crate) fn print(text: impl Display) -> Result<(), Error> {
    print_bytes(format!("{}\n", text.to_string().trim_end_matches('\n')).as_bytes())
}

/// A reader that has gone away, as `head` does, is no failure.
pub(crate) fn print_bytes(bytes: &[u8]) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Storage, format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print_error(error: &Error) {
    let text = error.to_string();
    let coloured = text.split_once(':').map(|(code, rest)| format!("{}:{rest}", styled("1;31", code)));
    log(coloured.as_ref().unwrap_or(&text), json!({"error": {"code": error.kind().code(), "message": text}}));
}

pub(crate) fn warn(message: &str) {
    log(format!("{}: {message}", styled("1;33", "warning")), json!({"warning": {"message": message}}));
}

pub(crate) fn notice(notice: &Notice) {
    log(notice, json!({"notice": notice.to_json()}));
}

pub(crate) fn info(message: impl Display) {
    let message = message.to_string();
    log(&message, json!({"notice": Notice::Remark(message.clone()).to_json()}));
}

pub(crate) fn log(text: impl Display, json: Value) {
    let line = if is_json_mode() { json.to_string() } else { text.to_string() };
    writeln!(io::stderr(), "{line}").ok();
}

/// Whether a person is there to answer.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(crate) async fn confirm(question: Question) -> bool {
    let answer = tokio::task::spawn_blocking(move || {
        write!(io::stderr(), "{} [y/N] ", styled("1", &question.to_string())).ok()?;
        io::stdin().lines().next()?.ok()
    });
    answer
        .await
        .ok()
        .flatten()
        .is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Shows each step of a run as it begins, on a terminal only.
pub(crate) async fn show_progress(mut events: Events) {
    while let Some(event) = events.next().await.filter(|_| io::stderr().is_terminal() && !is_json_mode()) {
        if let Event::Action { name, target, step: Some(step), .. } = event {
            info(styled("2", &format!("{step}: {name} {}", target.unwrap_or_default())));
        }
    }
}

fn is_json_mode() -> bool {
    JSON_MODE.load(Ordering::Relaxed)
}

/// Whether the person has asked for no colour, or their terminal can show none.
pub(crate) fn is_colour_disabled() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn styled(style: &str, text: &str) -> String {
    let is_wanted = io::stderr().is_terminal() && !is_colour_disabled();
    if is_wanted { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
}
