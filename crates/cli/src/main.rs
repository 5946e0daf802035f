//! The `pagehand` program: an MCP server, and commands for people and scripts.

mod arguments;
mod doctor;
mod mcp;
mod options;
mod pages;
mod person;
mod procedures;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use pagehand::{Error, ErrorKind};

use self::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime
        .map_err(|error| Error::new(ErrorKind::BrowserUnavailable, format!("Cannot start: {error}.")))
        .and_then(|runtime| {
            let result = runtime.block_on(run(command, &options));
            // A read of standard input cannot be cancelled, and must not keep us.
            runtime.shutdown_background();
            result
        });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::print_error(&error, options.json);
            ExitCode::from(if error.kind() == ErrorKind::InvalidInput { 2 } else { 1 })
        }
    }
}

async fn run(command: Command, options: &options::Options) -> Result<(), Error> {
    match command {
        Command::Mcp { browse, watch } => mcp::serve(options, browse, watch).await,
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
            terminal::print(String::from_utf8_lossy(&script))
        }
    }
}
