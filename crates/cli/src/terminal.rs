//! Talking to the person who ran a command.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use pagehand::{Browser, Builder, Error, ErrorKind, Event, Events, Question, Session};
use serde_json::json;

/// Prints a result. A reader that has gone away, as `head` does, is no failure.
pub(crate) fn print(text: impl Display) -> Result<(), Error> {
    print_bytes(format!("{}\n", text.to_string().trim_end_matches('\n')).as_bytes())
}

pub(crate) fn print_bytes(bytes: &[u8]) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Storage, format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print_error(error: &Error, as_json: bool) {
    let text = error.to_string();
    match text.split_once(':') {
        _ if as_json => tell(json!({"error": error.kind().code(), "message": text})),
        Some((code, rest)) => tell(format!("{}:{rest}", paint("1;31", code))),
        None => tell(text),
    }
}

pub(crate) fn warn(words: &str) {
    tell(format!("{}: {words}", paint("1;33", "warning")));
}

pub(crate) fn tell(words: impl Display) {
    writeln!(io::stderr(), "{words}").ok();
}

/// Whether a person is there to answer.
pub(crate) fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Runs `work` in a session, and closes the browser however that ends.
pub(crate) async fn in_session<T>(
    builder: Builder,
    work: impl AsyncFnOnce(&Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let builder = builder.live_view(crate::person::invite);
    let browser = if is_attended() { builder.approver(ask) } else { builder }.build()?;
    let session = browser.session().await?;
    until_interrupted(&browser, work(&session))
        .await
        .unwrap_or_else(|| Err(Error::new(ErrorKind::Timeout, "Interrupted.")))
}

/// Runs `work` until it ends or the program is told to, and then closes the browser.
pub(crate) async fn until_interrupted<T>(browser: &Browser, work: impl Future<Output = T>) -> Option<T> {
    let result = tokio::select! {
        result = work => Some(result),
        () = interrupted() => None,
    };
    browser.close().await;
    result
}

pub(crate) async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let [Ok(mut a), Ok(mut b), Ok(mut c)] =
            [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal)
        {
            return tokio::select! { _ = a.recv() => {}, _ = b.recv() => {}, _ = c.recv() => {} };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// Shows each step of a run as it begins, on a terminal only.
pub(crate) async fn show_progress(mut events: Events) {
    while let Some(event) = events.next().await.filter(|_| io::stderr().is_terminal()) {
        if let Event::Action { name, target, step: Some(step), .. } = event {
            tell(paint("2", &format!("{step}: {name} {}", target.unwrap_or_default())));
        }
    }
}

async fn ask(question: Question) -> bool {
    let answer = tokio::task::spawn_blocking(move || {
        write!(io::stderr(), "{} [y/N] ", paint("1", &question.to_string())).ok()?;
        io::stdin().lines().next()?.ok()
    });
    answer
        .await
        .ok()
        .flatten()
        .is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn paint(style: &str, text: &str) -> String {
    let is_wanted =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if is_wanted { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
}
