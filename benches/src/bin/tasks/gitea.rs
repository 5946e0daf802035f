//! Gitea, with one repository that has labels, two pages of issues and a pull request.

mod tasks;

use std::process::Command;

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::install::{self, run};
use crate::server::Server;
use crate::{App, PASSWORD, Result};

pub const APP: App = App { start, sign_in, tasks: tasks::ALL };

const OWNER: &str = "mira";
const REPOSITORY: &str = "/api/v1/repos/mira/greenhouse";

const LABELS: [&str; 3] = ["hardware", "firmware", "urgent"];
const PARTS: [&str; 6] = ["Pump", "Vent", "Heater", "Lamp", "Valve", "Fan"];
const FAULTS: [&str; 6] =
    ["starts late", "rattles", "reports no status", "ignores its schedule", "overheats", "stops at night"];

fn start() -> Result<Server> {
    let (program, mut server) = (install::gitea()?, Server::new()?);
    let user = run(Command::new("id").arg("-un"))?;
    let settings = include_str!("gitea/app.ini").replace("$PORT", &server.port.to_string());
    server.write("custom/conf/app.ini", &settings.replace("$USER", user.trim()))?;
    let gitea = |arguments: &str| -> Result<Command> {
        let mut command = server.command(&program)?;
        command.env("GITEA_WORK_DIR", server.path("")).env("USER", user.trim());
        // A container often has no user but root.
        command.env("GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT", "true").args(arguments.split(' '));
        Ok(command)
    };
    run(&mut gitea("migrate")?)?;
    let account = format!("--username {OWNER} --password {PASSWORD} --email {OWNER}@example.test");
    let created = run(&mut gitea(&format!("admin user create --admin --access-token {account}"))?)?;
    let token = created.split_whitespace().find(|word| word.len() == 40).ok_or("Gitea printed no token")?;
    let mut web = gitea("web")?;
    server.authorization = Some(format!("token {token}"));
    server.start(&mut web, "/api/v1/version")?;
    seed(&server)?;
    Ok(server)
}

fn seed(server: &Server) -> Result {
    let post = |path: &str, body: Value| server.request("POST", path, &body.to_string());
    let add = |path: &str, body: Value| post(&format!("{REPOSITORY}/{path}"), body);
    post("/api/v1/user/repos", json!({"name": "greenhouse", "auto_init": true, "default_branch": "main"}))?;
    for name in LABELS {
        add("labels", json!({"name": name, "color": "#2a7f62"}))?;
    }
    for n in 0..PARTS.len() * FAULTS.len() {
        let title = format!("{} {}", PARTS[n % PARTS.len()], FAULTS[n / PARTS.len()]);
        // Labels are numbered from 1, in the order of their creation.
        let labels = if n % 7 == 3 { vec![n % 2 + 1, 3] } else { vec![n % 2 + 1] };
        add("issues", json!({"title": title, "body": "Seen in the east house.", "labels": labels}))?;
    }
    // The content is "06:00\n", in Base64.
    add("contents/watering.txt", json!({"content": "MDY6MDAK", "new_branch": "dawn"}))?;
    add("pulls", json!({"title": "Water at dawn", "head": "dawn", "base": "main"}))?;
    Ok(())
}

fn sign_in(agent: &mut Agent) -> Result {
    agent.open("/user/login");
    let [user, password] = agent.find([("textbox", "Username"), ("textbox", "Password")])?;
    agent.fill(&user, OWNER);
    agent.submit(&password, agent.password());
    agent.wait_for("Repositories");
    agent.flush()
}

/// A record of the repository, from Gitea's API.
fn record(server: &Server, path: &str) -> Result<Value> {
    Ok(serde_json::from_str(&server.request("GET", &format!("{REPOSITORY}/{path}"), "")?)?)
}
