//! Whole tasks in Gitea, JupyterLab and Streamlit, done by scripts through pagehand, Playwright MCP and
//! agent-browser, and judged by each application's own records. Linux only.
//!
//! `tasks [--transcript] [NAME…]` prints a Markdown table. A name is a driver's, or the start of a task's,
//! such as `gitea` or `gitea-merge`. `--transcript` prints each call and reply on stderr.
//!
//! `PAGEHAND_BIN` names a pagehand program to use in place of building one. `PAGEHAND_APPS` names the
//! applications' folder, with `gitea/bin` and `py/bin` in it. What is missing there is installed, for which
//! micromamba and Python 3 are needed. Default: `apps` in the target folder.

mod agent;
mod driver;
mod gitea;
mod install;
mod jupyter;
mod reply;
mod server;
mod step;
mod streamlit;
mod table;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pagehand_benches::tool;

use self::agent::Agent;
use self::driver::Driver;
use self::server::Server;
use self::table::{Outcome, Table};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const APPS: [App; 3] = [gitea::APP, jupyter::APP, streamlit::APP];
/// The password of the accounts that the benchmark makes.
const PASSWORD: &str = "only-on-loopback-1";
/// How long an application may take to record what a script did.
const RECORD_TIMEOUT: Duration = Duration::from_secs(5);

struct App {
    /// Starts the application with new seed data.
    start: fn() -> Result<Server>,
    /// Readies a new browser for the tasks. It is not counted.
    sign_in: fn(&mut Agent) -> Result,
    tasks: &'static [Task],
}

struct Task {
    name: &'static str,
    /// The page at which the task starts. Opening it is counted.
    path: &'static str,
    /// What a model would be told, and all that the script knows at first.
    prompt: &'static str,
    /// Does the task, and gives the answer if it is a question.
    script: fn(&mut Agent) -> Result<Option<String>>,
    /// Compares the application's records with the task, or with the answer.
    check: fn(&Server, Option<&str>) -> Result,
}

fn main() -> Result {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word == "--transcript");
    let (mut drivers, mut prefixes) = (Vec::new(), Vec::new());
    let all_tasks = || APPS.iter().flat_map(|app| app.tasks).map(|task| task.name);
    for name in &names {
        if let Some(driver) = Driver::ALL.into_iter().find(|driver| driver.argument() == name) {
            drivers.push(driver);
        } else if all_tasks().any(|task| task.starts_with(name)) {
            prefixes.push(name);
        } else {
            let known: Vec<_> = Driver::ALL.map(Driver::argument).into_iter().chain(all_tasks()).collect();
            eprintln!("usage: tasks [--transcript] [NAME…]\nThe names are: {}", known.join(", "));
            std::process::exit(2);
        }
    }
    if drivers.is_empty() {
        drivers = Driver::ALL.into();
    }

    let (programs, mut table) = (tool::install(), Table::new(&drivers));
    for app in &APPS {
        let is_chosen =
            |task: &&Task| prefixes.is_empty() || prefixes.iter().any(|p| task.name.starts_with(*p));
        let tasks: Vec<_> = app.tasks.iter().filter(is_chosen).collect();
        if !tasks.is_empty() {
            for &driver in &drivers {
                run(app, &tasks, driver, &programs, !flags.is_empty(), &mut table)?;
            }
        }
    }
    print!("{table}");
    Ok(())
}

/// Runs one driver's tasks in a new instance of the application, in one browser.
fn run(
    app: &App,
    tasks: &[&Task],
    driver: Driver,
    programs: &[PathBuf; 3],
    transcript: bool,
    table: &mut Table,
) -> Result {
    let server = (app.start)()?;
    let mut signed_in = None;
    for task in tasks {
        if (task.check)(&server, None).is_ok() {
            return Err(format!("the check of {} passes before the task is done", task.name).into());
        }
        let ready = signed_in.take().map(Ok).unwrap_or_else(|| {
            let mut agent = Agent::start(driver, programs, server.url(""), transcript)?;
            (app.sign_in)(&mut agent).map(|()| agent)
        });
        let outcome = match ready {
            Ok(mut agent) => {
                let outcome = attempt(task, &mut agent, &server);
                // A failure may leave a dialog or unsaved work, so the next task then gets a new browser.
                signed_in = outcome.failure.is_none().then_some(agent);
                outcome
            }
            Err(error) => Outcome { failure: Some(format!("signing in: {error}")), ..Outcome::default() },
        };
        eprintln!("{}, {}: {}", task.name, driver.name(), outcome.failure.as_deref().unwrap_or("done"));
        table.add(task.name, outcome);
    }
    Ok(())
}

fn attempt(task: &Task, agent: &mut Agent, server: &Server) -> Outcome {
    agent.begin(task.prompt);
    let start = Instant::now();
    agent.open(task.path);
    let answer = (task.script)(agent).and_then(|answer| agent.flush().map(|()| answer));
    let (time, (calls, bytes)) = (start.elapsed(), agent.spent());
    let verdict = answer.and_then(|answer| retry(RECORD_TIMEOUT, || (task.check)(server, answer.as_deref())));
    Outcome { calls, bytes, time, failure: verdict.err().map(|error| error.to_string()) }
}

/// Tries until `attempt` succeeds or the time is up, and gives its last result.
fn retry<T>(timeout: Duration, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(_) if start.elapsed() < timeout => std::thread::sleep(Duration::from_millis(100)),
            result => return result,
        }
    }
}

fn expect_equal<T: PartialEq + std::fmt::Debug>(found: T, expected: T) -> Result {
    if found == expected { Ok(()) } else { Err(format!("expected {expected:?}, found {found:?}").into()) }
}
