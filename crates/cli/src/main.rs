//! The `pagehand` program: an MCP server, and commands for people and scripts.

mod arguments;
mod doctor;
mod extension;
mod files;
mod help;
mod live_view;
mod mcp;
mod options;
mod pages;
mod procedures;
mod prompts;
mod session;
mod settings;
mod setup;
#[cfg_attr(not(unix), path = "no_shell.rs")]
mod shell;
mod signals;
mod skill;
mod terminal;

use std::process::ExitCode;

use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches};
use pagehand::{Error, ErrorKind};
use serde_json::json;

use self::arguments::{Arguments, Command};
use self::options::Options;
use self::terminal::Terminal;

fn main() -> ExitCode {
    let (Arguments { command, options }, matches) = match parse() {
        Ok(parsed) => parsed,
        Err(error) => return report_usage(&error),
    };
    if let Command::Do(call) = &command
        && !shell::is_server(call)
    {
        return shell::call(call, &matches, &options)
            .unwrap_or_else(|error| fail(Terminal::new(&options), &error));
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let result = runtime
        .map_err(|error| Error::new(ErrorKind::BrowserUnavailable, format!("Cannot start: {error}.")))
        .and_then(|runtime| {
            let result = runtime.block_on(run(command, &matches, &options));
            // A blocking read of standard input cannot be cancelled, and a normal shutdown would wait for it.
            runtime.shutdown_background();
            result
        });
    result.map_or_else(|error| fail(Terminal::new(&options), &error), |()| ExitCode::SUCCESS)
}

fn parse() -> Result<(Arguments, ArgMatches), clap::Error> {
    // Left to itself, clap colours even a dumb terminal when `CI` or `CLICOLOR` is set.
    let colour = if terminal::is_colour_disabled() { ColorChoice::Never } else { ColorChoice::Auto };
    let matches = files::expanding_home(Arguments::command()).color(colour).try_get_matches()?;
    Ok((Arguments::from_arg_matches(&matches)?, matches))
}

async fn run(command: Command, matches: &ArgMatches, options: &Options) -> Result<(), Error> {
    match command {
        Command::Mcp(mcp) => mcp::serve(mcp, options).await,
        Command::Do(session) => shell::serve(session, matches, options).await,
        Command::Sessions(command) => shell::manage(command, options),
        Command::Skill => skill::print(options),
        Command::Read(read) => pages::read(read, options).await,
        Command::Snapshot(snapshot) => pages::snapshot(snapshot, options).await,
        Command::Screenshot(screenshot) => pages::screenshot(screenshot, options).await,
        Command::Pick(pick) => pages::pick(pick, options).await,
        Command::Record(record) => procedures::record(record, options).await,
        Command::Run(run) => procedures::run(run, options).await,
        Command::Procedures(command) => procedures::manage(command, options),
        Command::Extension => extension::install(options),
        Command::Doctor => doctor::run(options).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pagehand", &mut script);
            let script = String::from_utf8_lossy(&script);
            Terminal::new(options)
                .print_either(&script, json!({"shell": shell.to_string(), "script": script}))
        }
    }
}

/// Handles clap's errors: a wrong command line, `--help` and `--version`.
fn report_usage(error: &clap::Error) -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).take_while(|arg| arg != "--").collect();
    if error.use_stderr() && args.iter().any(|arg| arg == "--json") {
        let text = error.to_string();
        return fail(
            Terminal::Json,
            &Error::new(ErrorKind::InvalidInput, text.trim_start_matches("error: ").trim_end()),
        );
    }
    // A bare `pagehand` shows the help. Clap would print an error instead if the environment sets a flag.
    if args.is_empty() {
        Terminal::Text.info(Arguments::command().render_help());
        return ExitCode::from(2);
    }
    error.exit()
}

/// Prints an error, and chooses the exit status.
fn fail(terminal: Terminal, error: &Error) -> ExitCode {
    terminal.print_error(error);
    ExitCode::from(match error.kind() {
        _ if signals::was_interrupted() => 130,
        ErrorKind::InvalidInput => 2,
        _ => 1,
    })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::Arguments;

    /// Splits an example as a shell would, without its comment or redirection.
    fn words(line: &str) -> Vec<&str> {
        let command = line.split(['#', '>']).next().unwrap();
        command
            .split('\'')
            .enumerate()
            .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split(' ').collect() })
            .filter(|word| !word.is_empty())
            .collect()
    }

    #[test]
    fn each_command_has_examples_and_each_example_parses() {
        let program = Arguments::command();
        for command in program.get_subcommands().chain([&program]) {
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  pagehand ")).collect();
            assert!(!examples.is_empty(), "{command} has no example");
            for example in examples {
                let error = Arguments::try_parse_from(words(example)).err().filter(clap::Error::use_stderr);
                assert!(error.is_none(), "{example}: {error:?}");
            }
        }
    }
}
