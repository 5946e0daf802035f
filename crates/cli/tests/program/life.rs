//! However the program ends, it leaves no browser and no throwaway profile. And `pagehand doctor`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use pagehand_testing::eventually;
use serde_json::{Value, json};

use crate::home::Home;

impl Home {
    /// A server that has opened a page.
    fn serve(&self) -> Child {
        let mut command = self.command(&["mcp", "--isolated", "--policy", "trusted"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.as_mut().unwrap(), server.stdout.as_mut().unwrap());
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}});
        let open = json!({"name": "browser_open", "arguments": {"url": "data:text/html,alive"}});
        for mut message in [
            json!({"id": 1, "method": "initialize", "params": client}),
            json!({"method": "notifications/initialized"}),
            json!({"id": 2, "method": "tools/call", "params": open}),
        ] {
            message["jsonrpc"] = json!("2.0");
            writeln!(input, "{message}").unwrap();
        }
        let opened = BufReader::new(output).lines().nth(1).unwrap().unwrap();
        assert!(opened.contains("alive") && opened.contains(r#""isError":false"#), "{opened}");
        assert!(self.processes() > 0 && !self.leftovers().is_empty());
        server
    }

    /// How many processes name the temporary folder, as each of a browser's does.
    fn processes(&self) -> usize {
        let folder = self.path("tmp").display().to_string();
        let commands = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| fs::read_to_string(entry.path().join("cmdline")));
        commands.flatten().filter(|command| command.contains(&folder)).count()
    }

    fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().flatten().map(|entry| entry.path()).collect()
    }

    async fn end(&self, mut server: Child, signal: Option<&str>) {
        match signal {
            Some(signal) => {
                let kill = format!("kill -s {signal} {}", server.id());
                assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            }
            None => drop(server.stdin.take()),
        }
        assert!(eventually(|| server.try_wait().unwrap().is_some()).await, "the program outlives {signal:?}");
        assert!(eventually(|| self.processes() == 0).await, "the browser outlives {signal:?}");
    }

    fn doctor(&self, arguments: &[&str]) -> (bool, Value) {
        let output = self.command(&["doctor", "--json"]).args(arguments).output().unwrap();
        (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
    }
}

#[tokio::test]
async fn a_signal_or_the_end_of_input_leaves_nothing() {
    let home = Home::new();
    for signal in [Some("TERM"), Some("INT"), Some("HUP"), None] {
        home.end(home.serve(), signal).await;
        assert_eq!(home.leftovers(), [] as [PathBuf; 0], "after {signal:?}");
    }
}

#[tokio::test]
async fn a_client_that_stops_reading_ends_the_server() {
    let home = Home::new();
    let mut server = home.serve();
    drop(server.stdout.take());
    // A child that another test is starting may hold the pipe open for a moment, so one request may not do.
    let mut id = 2;
    let has_ended = eventually(|| {
        id += 1;
        writeln!(server.stdin.as_ref().unwrap(), "{}", json!({"jsonrpc": "2.0", "id": id, "method": "ping"}))
            .ok();
        server.try_wait().unwrap().is_some()
    });
    assert!(has_ended.await, "the program outlives its reader");
    assert!(server.wait().unwrap().success() && eventually(|| home.processes() == 0).await);
}

#[tokio::test]
async fn a_kill_leaves_no_process_and_the_next_start_clears_the_rest() {
    for has_pipe in [true, false] {
        let home = Home::new();
        if !has_pipe {
            let edit =
                Command::new("sed").args(["-i", "1a exec 3<&- 4>&-"]).arg(home.path("chromium")).status();
            assert!(edit.unwrap().success());
        }
        home.end(home.serve(), Some("KILL")).await;
        assert!(!home.leftovers().is_empty());
        // This start has the saved profile, and so makes no throwaway one itself.
        assert!(home.command(&["read", "data:text/html,next"]).output().unwrap().status.success());
        assert_eq!(home.leftovers(), [] as [PathBuf; 0]);
    }
}

#[test]
fn the_doctor_passes_a_sound_set_up_and_warns_of_an_open_data_folder() {
    let home = Home::new();
    let (is_well, report) = home.doctor(&[]);
    assert!(is_well && report["ok"] == true, "{report}");
    let names: Vec<_> = report["checks"].as_array().unwrap().iter().map(|check| &check["name"]).collect();
    assert_eq!(names, ["browser", "sandbox", "data folder", "launch"]);
    assert!(home.path("data/profile/Local State").exists() && home.leftovers().is_empty());

    fs::set_permissions(home.path("data"), fs::Permissions::from_mode(0o755)).unwrap();
    let output = home.command(&["doctor"]).output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("chmod 700"),
        "{output:?}"
    );
}

#[test]
fn the_doctor_says_how_to_mend_each_failure() {
    let home = Home::new();
    fs::write(home.path("data"), "a file").unwrap();
    let (is_well, report) = home.doctor(&["--chrome", home.path("missing").to_str().unwrap()]);
    assert!(!is_well && report["ok"] == false, "{report}");
    for (index, words) in [(0, "--chrome"), (2, "--data-dir"), (3, "by hand")] {
        let check = &report["checks"][index];
        assert!(check["health"] == "failed" && check["remedy"].as_str().unwrap().contains(words), "{check}");
    }
}

#[test]
fn a_malformed_header_is_refused_and_not_repeated() {
    let (home, site) = (Home::new(), pagehand_testing::Site::start());
    let arguments = ["read", "data:,", "--cdp", &site.origin(), "--cdp-header", "Bearer hush"];
    let output = home.command(&arguments).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("NAME:VALUE") && !said.contains("hush") && !output.status.success(), "{said}");
}

#[tokio::test]
async fn an_interrupted_command_has_a_status_of_its_own() {
    let (home, site) = (Home::new(), pagehand_testing::Site::start());
    let slow = site.respond(pagehand_testing::Response::page("late").after(25_000));
    let mut command = home.command(&["read", &slow, "--isolated"]).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| !site.requests().is_empty()).await);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -s INT {}", command.id())]).status().unwrap().success()
    );
    assert_eq!(command.wait().unwrap().code(), Some(130));
}
