//! What every command does alike: help, completions, `--json` and a closed pipe.

use std::io::Write;
use std::process::Stdio;

use pagehand_testing::Site;
use serde_json::json;

use crate::home::{Home, json_lines};

/// Each command that ends by itself, in an order in which they all succeed.
fn every_command<'a>(home: &Home, url: &'a str) -> Vec<Vec<&'a str>> {
    let steps = json!([{"action": "open", "url": url}, {"action": "read"}]);
    home.write("p.json", json!({"name": "p", "description": "Reads.", "steps": steps}).to_string());
    home.write("saved.html", "<p>Saved");
    vec![
        vec!["read", url],
        vec!["read", "saved.html", "--raw"],
        vec!["snapshot", url],
        vec!["screenshot", url],
        vec!["run", "p.json"],
        vec!["procedures", "import", "p.json"],
        vec!["procedures", "list"],
        vec!["procedures", "show", "p"],
        vec!["procedures", "export"],
        vec!["procedures", "export", "-o", "all.json"],
        vec!["procedures", "delete", "p"],
        vec!["doctor"],
        vec!["completions", "zsh"],
    ]
}

#[test]
fn every_command_speaks_json() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("<p>Hello<script>alert('Mind the gap')</script>");
    for arguments in every_command(&home, &url) {
        let (result, said) = home.json(&arguments);
        assert!(result.is_object() || result.is_array(), "{arguments:?}: {result}");
        if arguments.contains(&url.as_str()) || arguments[0] == "run" {
            assert!(
                json!([result, said]).to_string().contains("Mind the gap"),
                "{arguments:?} lost the alert"
            );
        }
    }
}

#[test]
fn every_failure_is_json_too() {
    let home = Home::new();
    for (line, status, code) in [
        ("", 2, "invalid_input"),
        ("fly", 2, "invalid_input"),
        ("read", 2, "invalid_input"),
        ("read missing.html", 2, "invalid_input"),
        ("snapshot data:, --timeout never", 2, "invalid_input"),
        ("screenshot data:, -o -", 2, "invalid_input"),
        ("pick data:, --chrome absent", 1, "browser_unavailable"),
        ("run absent", 1, "not_found"),
        ("procedures show absent", 1, "not_found"),
        ("doctor --secrets absent", 2, "invalid_input"),
        ("mcp --allow http://", 2, "invalid_input"),
        ("mcp --tools open,fly", 2, "invalid_input"),
        ("completions sh", 2, "invalid_input"),
    ] {
        let arguments: Vec<_> = line.split_whitespace().chain(["--json"]).collect();
        let error = json_lines(&home.fails(&arguments, status)).pop().unwrap()["error"].take();
        assert!(error["code"] == code && error["message"].is_string(), "{line}: {error}");
    }
}

#[test]
fn every_command_stops_quietly_on_a_closed_pipe() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page("<p>Hello");
    let mut commands = every_command(&home, &url);
    commands.extend([vec!["screenshot", &url, "-o", "-"], vec!["mcp"], vec!["read", "--help"]]);
    for arguments in commands {
        let (input, mut client) = std::io::pipe().unwrap();
        writeln!(client, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "ping"})).unwrap();
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = home.command(&arguments);
        let output = command.args(["--policy", "trusted"]).stdin(input).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}: {output:?}");
    }
}

#[test]
fn a_closed_standard_error_changes_no_status() {
    let (_, closed) = std::io::pipe().unwrap();
    let status =
        Home::new().command(&["run", "absent"]).stdout(Stdio::null()).stderr(closed).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn the_manual_names_every_command_and_flag_of_the_help() {
    let (home, manual) = (Home::new(), include_str!("../../../../docs/tools.md"));
    assert!(home.fails(&[], 2).contains("Examples:"));
    let mut commands = vec![Vec::<String>::new()];
    let mut flags = Vec::new();
    while let Some(command) = commands.pop() {
        let help = home.ok(&command.iter().map(String::as_str).chain(["-h"]).collect::<Vec<_>>());
        assert!(manual.contains(&format!("`pagehand {}", command.join(" "))), "{command:?}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        flags.extend(
            help.split([' ', ',', '.', '\n']).filter(|word| word.starts_with("--")).map(str::to_owned),
        );
    }
    assert!(flags.iter().any(|flag| flag == "--replace"));
    flags.retain(|flag| !manual.contains(&format!("`{flag}")));
    assert_eq!(flags, [""; 0]);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let home = Home::new();
    home.write("completions", home.ok(&["completions", "bash"]));
    for (line, completion) in [
        ("pagehand sn", "snapshot"),
        ("pagehand read --sel", "--selector"),
        ("pagehand mcp --policy stri", "strict"),
    ] {
        let script = r#". ./completions; COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _pagehand pagehand "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"; echo "${COMPREPLY[@]}""#;
        let output = home.other("bash").args(["-c", script, line]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), completion, "{output:?}");
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(home.ok(&["completions", shell]).contains("full-page"), "{shell}");
    }
}
