//! The official MCP client from npm, connected to `pagehand mcp`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use pagehand_testing::{Npm, program};
use serde_json::{Value, json};

use crate::home::{Home, PROGRAM};

/// The last version with `initialize` and requests from the server.
pub const HANDSHAKE: &str = "2025-11-25";
/// The first in which each request stands alone.
pub const STATELESS: &str = "2026-07-28";

/// So that a test fails, and does not hang, when an event never comes.
const PATIENCE: Duration = Duration::from_secs(150);

pub struct Client {
    node: Child,
    events: mpsc::Receiver<String>,
}

impl Client {
    /// A client that can ask its person.
    pub fn start(home: &Home, version: &str, flags: &[&str]) -> Self {
        Self::with(home, version, flags, json!({"elicitation": {"form": {}}}))
    }

    pub fn with(home: &Home, version: &str, flags: &[&str], capabilities: Value) -> Self {
        let args = [&["mcp", "--isolated"], flags].concat();
        Self::connect(home, version, json!({"command": PROGRAM, "args": args, "capabilities": capabilities}))
    }

    /// `settings` are those of `client/client.js`.
    pub fn connect(home: &Home, version: &str, mut settings: Value) -> Self {
        settings["mode"] = if version == HANDSHAKE { json!("legacy") } else { json!({"pin": version}) };
        let mut command = home.other(program("node", "nodejs"));
        command.arg(script()).arg(settings.to_string());
        let mut node = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, events)) =
            (BufReader::new(node.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let client = Self { node, events };
        assert_eq!(client.expect("connected"), version);
        client
    }

    pub fn order(&self, order: Value) {
        writeln!(self.node.stdin.as_ref().unwrap(), "{order}").unwrap();
    }

    pub fn next(&self) -> Value {
        serde_json::from_str(&self.events.recv_timeout(PATIENCE).expect("the client says no more")).unwrap()
    }

    /// The next event, which must be of this kind.
    #[track_caller]
    pub fn expect(&self, kind: &str) -> Value {
        let event = self.next();
        assert!(event.get(kind).is_some(), "expected {kind}: {event}");
        event[kind].clone()
    }

    pub fn tools(&self) -> Vec<Value> {
        self.order(json!({"list": true}));
        self.expect("result")["tools"].as_array().unwrap().clone()
    }

    pub fn begin(&self, tool: &str, arguments: Value) {
        self.order(json!({"call": {"name": tool, "arguments": arguments}}));
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.begin(tool, arguments);
        self.reply()
    }

    /// The text of the next result.
    #[track_caller]
    pub fn reply(&self) -> String {
        let result = self.expect("result");
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(result["isError"], text.starts_with("error["), "{result}");
        text.to_owned()
    }

    /// Answers the next event, which must be a question that holds these words.
    #[track_caller]
    pub fn answer(&self, words: &str, action: &str) {
        let question = self.expect("question");
        assert!(question.as_str().unwrap().contains(words), "{question}");
        self.order(json!({"answer": action}));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.node.wait().ok();
    }
}

fn script() -> &'static Path {
    static INSTALLED: OnceLock<io::Result<PathBuf>> = OnceLock::new();
    let install = || {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/client");
        let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mcp-client");
        let mut check = Command::new(program("node", "nodejs"));
        check.args(["--check", "client.js"]);
        Npm::install(&source, &work)?.run_if_changed("check", &mut check, &["client.js".into()])?;
        Ok(work.join("client.js"))
    };
    INSTALLED
        .get_or_init(install)
        .as_ref()
        .unwrap_or_else(|error| panic!("The client was not installed: {error}"))
}
