//! The `pagehand` program: an MCP server, and commands for people and scripts.

mod arguments;
mod doctor;
mod files;
mod help;
mod mcp;
mod options;
mod pages;
mod person;
mod procedures;
mod session;
mod terminal;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::{ColorChoice, CommandFactory, FromArgMatches};
use pagehand::{Error, ErrorKind};
use serde_json::json;

use self::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let Arguments { command, options } = match parse() {
        Ok(arguments) => arguments,
        Err(error) => return report_usage(&error),
    };
    terminal::set_json_mode(options.json);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime
        .map_err(|error| Error::new(ErrorKind::BrowserUnavailable, format!("Cannot start: {error}.")))
        .and_then(|runtime| {
            let result = runtime.block_on(run(command, &options));
            // A read of standard input cannot be cancelled, and must not keep us.
            runtime.shutdown_background();
            result
        });
    result.map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS)
}

fn parse() -> Result<Arguments, clap::Error> {
    // Left to itself, clap colours even a dumb terminal when `CI` or `CLICOLOR` is set.
    let colour = if terminal::is_colour_disabled() { ColorChoice::Never } else { ColorChoice::Auto };
    Arguments::from_arg_matches(&Arguments::command().color(colour).try_get_matches()?)
}

async fn run(command: Command, options: &options::Options) -> Result<(), Error> {
    match command {
        Command::Mcp(mcp) => mcp::serve(mcp, options).await,
        Command::Read(read) => pages::read(read, options).await,
        Command::Snapshot(snapshot) => pages::snapshot(snapshot, options).await,
        Command::Screenshot(screenshot) => pages::screenshot(screenshot, options).await,
        Command::Pick(pick) => person::pick(pick, options).await,
        Command::Run(run) => procedures::run(run, options).await,
        Command::Procedures(command) => procedures::manage(command, options),
        Command::Doctor => doctor::run(options).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pagehand", &mut script);
            let script = String::from_utf8_lossy(&script);
            terminal::print_either(&script, json!({"shell": shell.to_string(), "script": script}))
        }
    }
}

/// Answers a command line that runs nothing: a mistaken one, or a request for help or the version.
fn report_usage(error: &clap::Error) -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).take_while(|arg| arg != "--").collect();
    if error.use_stderr() && args.iter().any(|arg| arg == "--json") {
        terminal::set_json_mode(true);
        let text = error.to_string();
        return fail(&Error::new(ErrorKind::InvalidInput, text.trim_start_matches("error: ").trim_end()));
    }
    // To clap, a flag from the environment makes a bare `pagehand` a mistake, and no request for help.
    if args.is_empty() {
        terminal::info(Arguments::command().render_help());
        return ExitCode::from(2);
    }
    error.exit()
}

fn fail(error: &Error) -> ExitCode {
    terminal::print_error(error);
    ExitCode::from(match error.kind() {
        _ if session::WAS_INTERRUPTED.load(Ordering::Relaxed) => 130,
        ErrorKind::InvalidInput => 2,
        _ => 1,
    })
}
