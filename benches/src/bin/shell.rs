//! What `pagehand do` adds to a call: the same calls as commands, and over MCP on a connection that stays open.
//!
//! It runs the `pagehand` that was built beside it.

#[cfg(unix)]
fn main() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    use std::time::Instant;

    use pagehand_benches::{median, milliseconds};
    use pagehand_testing::{Site, launcher};
    use serde_json::{Value, json};

    const ROUNDS: usize = 101;
    const FLAGS: [&str; 2] = ["--isolated", "--policy=trusted"];

    let (folder, site) = (tempfile::tempdir().unwrap(), Site::start());
    let (path, browser) =
        (std::env::current_exe().unwrap().with_file_name("pagehand"), launcher(folder.path()));
    assert!(path.is_file(), "Build {} first.", path.display());
    let program = || {
        let mut command = Command::new(&path);
        command.env("PAGEHAND_CHROME", &browser).env("PAGEHAND_DATA_DIR", folder.path());
        command
    };
    let by_command = |tool: &str, arguments: &Value| {
        let pairs = arguments.as_object().unwrap().iter();
        let pairs = pairs.map(|(key, value)| format!("{key}={}", value.as_str().unwrap()));
        let output = program().arg("do").args(FLAGS).arg(tool).args(pairs).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    let mut server =
        program().arg("mcp").args(FLAGS).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut by_mcp = |method: &str, params: Value| {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        input.write_all(format!("{request}\n").as_bytes()).unwrap();
        let answer: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        assert!(answer["result"].is_object() && answer["result"]["isError"] != true, "{answer}");
    };
    let client = json!({"name": "bench", "version": "1"});
    by_mcp("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));

    let page = site.page("<h1>Count</h1><button onclick=o.textContent++>Add</button><p id=o>0</p>");
    println!("| Call | Over MCP | As a command | Added |\n|---|---:|---:|---:|");
    let open = json!({"url": page});
    by_command("open", &open);
    by_mcp("tools/call", json!({"name": "open", "arguments": open}));
    for (tool, arguments) in [("logs", json!({})), ("read", json!({})), ("click", json!({"text": "Add"}))] {
        let (mut direct, mut commands) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let start = Instant::now();
            by_mcp("tools/call", json!({"name": tool, "arguments": arguments}));
            direct.push(milliseconds(start));
            let start = Instant::now();
            by_command(tool, &arguments);
            commands.push(milliseconds(start));
        }
        let (direct, command) = (median(&direct), median(&commands));
        println!("| `{tool}` | {direct:.1} ms | {command:.1} ms | {:.1} ms |", command - direct);
    }
    drop(input);
    server.wait().unwrap();
    program().args(["sessions", "close", "--all"]).output().unwrap();
}

#[cfg(not(unix))]
fn main() {
    eprintln!("Shell sessions need Linux or macOS.");
}
