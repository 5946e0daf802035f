//! What the program prints: results on standard output, and all else on standard error.
//!
//! With `--json`, each line on standard error is one object, whose one key says what it is.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use pagehand::{Error, ErrorKind, Event, Events, Notice, Output, Question};
use serde_json::{Value, json};

use crate::options::Options;

// Parameters of ANSI's Select Graphic Rendition.
const BOLD: &str = "1";
const DIM: &str = "2";
const BOLD_RED: &str = "1;31";
const BOLD_YELLOW: &str = "1;33";

/// Prints results and messages in the format that the user chose.
#[derive(Clone, Copy)]
pub(crate) enum Terminal {
    Text,
    Json,
}

impl Terminal {
    pub(crate) fn new(options: &Options) -> Self {
        if options.json { Self::Json } else { Self::Text }
    }

    /// Prints one of the two forms of a result on standard output.
    pub(crate) fn print_either(self, text: impl Display, json: Value) -> Result<(), Error> {
        match self {
            Self::Text => print(text),
            Self::Json => print(json),
        }
    }

    pub(crate) fn print_output(self, output: &Output) -> Result<(), Error> {
        match self {
            Self::Text => print(output),
            Self::Json => print(output.to_json()),
        }
    }

    pub(crate) fn print_error(self, error: &Error) {
        let text = error.to_string();
        let mut json = json!({"code": error.kind().code(), "message": text});
        if !error.readings().is_empty() {
            json["readings"] = error.readings().into();
        }
        self.log_failure(&text, &json);
    }

    /// The same for an error that is known only by its code and its text.
    #[cfg(unix)]
    pub(crate) fn print_failure(self, code: &str, text: &str) {
        self.log_failure(text, &json!({"code": code, "message": text}));
    }

    fn log_failure(self, text: &str, error: &serde_json::Value) {
        let coloured = text.split_once(':').map(|(code, rest)| format!("{}:{rest}", styled(BOLD_RED, code)));
        self.log(coloured.as_deref().unwrap_or(text), json!({"error": error}));
    }

    pub(crate) fn warn(self, message: &str) {
        let text = format!("{}: {message}", styled(BOLD_YELLOW, "warning"));
        self.log(text, json!({"warning": {"message": message}}));
    }

    pub(crate) fn notices(self, notices: &[Notice]) {
        for notice in notices {
            self.log(notice, json!({"notice": notice.to_json()}));
        }
    }

    pub(crate) fn info(self, message: impl Display) {
        let message = message.to_string();
        self.log(&message, json!({"notice": Notice::Remark(message.clone()).to_json()}));
    }

    /// Prints one of the two forms of a message on standard error. A failure to write is ignored.
    pub(crate) fn log(self, text: impl Display, json: Value) {
        let line = match self {
            Self::Text => text.to_string(),
            Self::Json => json.to_string(),
        };
        writeln!(io::stderr(), "{line}").ok();
    }

    /// Shows each step of a run as it begins, unless standard error is redirected or holds JSON.
    pub(crate) async fn show_progress(self, mut events: Events) {
        if matches!(self, Self::Json) || !io::stderr().is_terminal() {
            return;
        }
        while let Some(event) = events.next().await {
            if let Event::Action { name, target, step: Some(step), .. } = event {
                self.info(styled(DIM, &format!("{step}: {name} {}", target.unwrap_or_default())));
            }
        }
    }
}

/// Prints text on standard output, ending in exactly one newline.
pub(crate) fn print(text: impl Display) -> Result<(), Error> {
    print_bytes(format!("{}\n", text.to_string().trim_end_matches('\n')).as_bytes())
}

/// Writes to standard output. A broken pipe is not an error, so that `pagehand read … | head` succeeds.
pub(crate) fn print_bytes(bytes: &[u8]) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Storage, format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}

/// Whether standard input and standard error are terminals, so that a person can answer a prompt.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Prompts for approval, without blocking the runtime.
pub(crate) async fn confirm(question: Question) -> bool {
    tokio::task::spawn_blocking(move || ask(&question.to_string())).await.unwrap_or(false)
}

/// Puts a question to the person at the terminal. Anything but `y` or `yes` is a refusal.
pub(crate) fn ask(question: &str) -> bool {
    let answer = write!(io::stderr(), "{} [y/N] ", styled(BOLD, question))
        .ok()
        .and_then(|()| io::stdin().lines().next()?.ok());
    answer.is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Whether `NO_COLOR` is set, or the terminal cannot show colour.
pub(crate) fn is_colour_disabled() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn styled(style: &str, text: &str) -> String {
    let has_colour = io::stderr().is_terminal() && !is_colour_disabled();
    if has_colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
}
