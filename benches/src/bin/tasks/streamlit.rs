//! Streamlit, with a small application that logs what it computes and receives.

mod tasks;

use serde_json::Value;

use crate::agent::Agent;
use crate::server::Server;
use crate::{App, Result, install};

pub const APP: App = App { start, sign_in, tasks: tasks::ALL };

fn start() -> Result<Server> {
    let (program, mut server) = (install::python_program("streamlit", "streamlit==1.69.*")?, Server::new()?);
    server.write("nursery.py", include_str!("streamlit/nursery.py"))?;
    let mut command = server.command(&program)?;
    command.args(["run", "nursery.py", "--server.headless=true", "--server.fileWatcherType=none"]);
    command.arg(format!("--server.port={}", server.port));
    // Without an address, Streamlit asks another host for the machine's public one.
    command.args(["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]);
    server.start(&mut command, "/_stcore/health")?;
    Ok(server)
}

/// There is no account, but the first visit makes the server import its modules.
fn sign_in(agent: &mut Agent) -> Result {
    agent.open("/");
    agent.wait_for("without seedlings");
    agent.flush()
}

/// The last record of one of the application's logs.
fn last_record(server: &Server, log: &str) -> Result<Value> {
    let lines = server.read(&format!("{log}.jsonl"))?;
    Ok(serde_json::from_str(lines.lines().last().unwrap_or_default())?)
}
