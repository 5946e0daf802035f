//! Colour, progress and questions, which only a terminal gets.

use std::io::Write;
use std::process::Stdio;

use pagehand_testing::{Site, program};
use serde_json::json;

use crate::home::{Home, PROGRAM};

const ESCAPE: char = '\x1b';

/// What a terminal shows of a shell's command line, when the person types `keys`.
pub fn on_terminal(home: &Home, line: &str, keys: &str) -> String {
    let mut script = home.other(program("script", "bsdutils"));
    script.args(["--quiet", "--command", line, "/dev/null"]).env("PROGRAM", PROGRAM).env("SHELL", "/bin/sh");
    let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = script.stdin.take().unwrap();
    keyboard.write_all(keys.as_bytes()).unwrap();
    String::from_utf8(script.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn only_a_terminal_that_wants_colour_gets_it() {
    let home = Home::new();
    for arguments in ["read missing.html", "read --no-such-flag"] {
        assert!(on_terminal(&home, &format!(r#""$PROGRAM" {arguments}"#), "").contains(ESCAPE));
        for setting in ["NO_COLOR=1", "TERM=dumb", "TERM=dumb CI=true", "TERM=dumb CLICOLOR=1"] {
            let shown = on_terminal(&home, &format!(r#"{setting} "$PROGRAM" {arguments}"#), "");
            assert!(shown.starts_with("error") && !shown.contains(ESCAPE), "{setting}: {shown:?}");
        }
        let shown = on_terminal(&home, &format!(r#""$PROGRAM" {arguments} --json"#), "");
        assert!(shown.starts_with('{') && !shown.contains(ESCAPE) && !shown.contains("u001b"), "{shown:?}");
        assert!(!home.fails(&arguments.split(' ').collect::<Vec<_>>(), 2).contains(ESCAPE));
    }
}

#[test]
fn only_a_terminal_sees_a_run_s_progress_and_is_asked() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("<p>Hello");
    let steps = json!([{"action": "open", "url": url}, {"action": "read"}]);
    home.write("p.json", json!({"name": "p", "description": "Reads.", "steps": steps}).to_string());

    let shown = on_terminal(&home, r#""$PROGRAM" run p.json"#, "n\n");
    assert!(shown.contains("[y/N]") && shown.contains("error[denied]") && site.connections() == 0, "{shown}");
    let shown = on_terminal(&home, r#""$PROGRAM" run p.json > result"#, "y\n");
    assert!(shown.contains("step 1: open"), "{shown}");
    let result = std::fs::read_to_string(home.path("result")).unwrap();
    assert!(result.contains("Hello") && !result.contains(ESCAPE), "{result}");

    let piped = home.command(&["run", "p.json", "--policy", "trusted"]).output().unwrap();
    assert!(piped.status.success() && piped.stderr.is_empty(), "{piped:?}");
}

#[test]
fn the_server_tells_a_person_that_it_waits_for_a_client() {
    let end_of_input = "\x04";
    assert!(
        on_terminal(&Home::new(), r#""$PROGRAM" mcp"#, end_of_input).contains("Waiting for an MCP client")
    );
}
