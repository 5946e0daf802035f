//! One small interface over the three MCP servers.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use regex::Regex;
use serde_json::{Value, json};

use crate::{npm_install, target_folder};

/// Which server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `pagehand mcp`.
    Pagehand,
    /// Playwright MCP.
    Playwright,
    /// `agent-browser mcp`.
    AgentBrowser,
}

impl Kind {
    /// In the order of the tables' columns, and of [`install`].
    pub const ALL: [Self; 3] = [Self::Pagehand, Self::Playwright, Self::AgentBrowser];

    /// The name, with a peer's version.
    pub fn name(self) -> &'static str {
        ["pagehand", "Playwright MCP 0.0.86", "agent-browser 0.41.2"][self as usize]
    }
}

/// Builds our program, unless `PAGEHAND_BIN` names one, and installs the peers. Gives what starts each.
pub fn install() -> [PathBuf; 3] {
    let modules = npm_install("npm-peers", &["@playwright/mcp@0.0.86", "agent-browser@0.41.2"]);
    let native = modules.join(format!(
        "agent-browser/bin/agent-browser-linux-{}",
        if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" }
    ));
    assert!(Command::new("chmod").arg("+x").arg(&native).status().is_ok_and(|status| status.success()));
    let ours = std::env::var_os("PAGEHAND_BIN")
        .map_or_else(build, |path| std::fs::canonicalize(path).expect("PAGEHAND_BIN names a program"));
    [ours, modules.join("@playwright/mcp/cli.js"), native]
}

fn build() -> PathBuf {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet", "--workspace", "--bin", "pagehand"])
        .status();
    assert!(built.is_ok_and(|status| status.success()), "pagehand did not build");
    target_folder().join("release/pagehand")
}

/// A running server, with its browser.
#[derive(Debug)]
pub struct Tool {
    /// Which server this is.
    pub kind: Kind,
    /// Calls made, and bytes of text received.
    pub spent: (usize, usize),
    server: Child,
    answers: Lines<BufReader<ChildStdout>>,
    /// The last reply, in which a model would look for a ref before it asked again.
    last: String,
    home: tempfile::TempDir,
}

impl Tool {
    /// Each is headless, with a new profile, and has the same browser. `flags` follow the usual ones.
    pub fn start(kind: Kind, programs: &[PathBuf; 3], flags: &[OsString]) -> Self {
        let (home, program) = (tempfile::tempdir().unwrap(), &programs[kind as usize]);
        let browser = pagehand_testing::launcher(home.path());
        let mut command =
            Command::new(if kind == Kind::Playwright { "node".as_ref() } else { program.as_path() });
        match kind {
            Kind::Pagehand => {
                command.args(["mcp", "--isolated", "--policy", "trusted", "--chrome"]).arg(browser)
            }
            Kind::Playwright => command
                .arg(program)
                .args(["--headless", "--isolated", "--no-sandbox", "--executable-path"])
                .arg(browser),
            Kind::AgentBrowser => command
                .args(["mcp", "--tools", "all"])
                .env("AGENT_BROWSER_EXECUTABLE_PATH", browser)
                .env("AGENT_BROWSER_SOCKET_DIR", home.path()),
        };
        command
            .args(flags)
            .current_dir(home.path())
            .env("HOME", home.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut tool = Self { kind, spent: (0, 0), server, answers, last: String::new(), home };
        tool.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}));
        writeln!(
            tool.server.stdin.as_ref().unwrap(),
            r#"{{"jsonrpc":"2.0","method":"notifications/initialized"}}"#
        )
        .unwrap();
        tool
    }

    /// The text of a call that must succeed. The name lacks the server's prefix.
    pub fn call(&mut self, name: &str, arguments: Value) -> String {
        self.try_call(name, arguments).unwrap_or_else(|error| panic!("{:?} {name}: {error:.500}", self.kind))
    }

    /// The text of a reply, or of an error. Both count as spent.
    pub fn try_call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let prefix = if self.kind == Kind::AgentBrowser { "agent_browser_" } else { "browser_" };
        let result =
            self.request("tools/call", json!({"name": format!("{prefix}{name}"), "arguments": arguments}));
        self.last = result["content"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|block| block["text"].as_str())
            .collect();
        self.spent = (self.spent.0 + 1, self.spent.1 + self.last.len());
        match result {
            Value::Null => Err("the server gave no result".to_owned()),
            _ if result["isError"] == true => Err(self.last.clone()),
            _ => Ok(self.last.clone()),
        }
    }

    /// Loads a page.
    pub fn open(&mut self, url: &str) {
        self.call(if self.kind == Kind::Playwright { "navigate" } else { "open" }, json!({"url": url}));
    }

    /// The list of what can be operated.
    pub fn list(&mut self) -> String {
        self.call("snapshot", json!({}))
    }

    /// The whole text. Playwright MCP has it only in its snapshot.
    pub fn read(&mut self) -> String {
        match self.kind {
            Kind::Pagehand => self.call("read", json!({"limit": 10_000_000})),
            Kind::Playwright => self.list(),
            Kind::AgentBrowser => self.call("read", json!({})),
        }
    }

    /// The ref of the first element with this role whose line has these words.
    pub fn find(&mut self, role: &str, words: &str) -> String {
        let reference = Regex::new(r"^(?:\+ )?\[(\d+)\]|ref=(\w+)").unwrap();
        let look = |text: &str| {
            let line = text.lines().find(|line| {
                line.contains(&format!("{role} ")) && line.contains(words) && reference.is_match(line)
            })?;
            Some(reference.captures(line)?.iter().skip(1).flatten().next()?.as_str().to_owned())
        };
        let bare = words.trim_matches('"');
        look(&self.last)
            .or_else(|| match self.kind {
                Kind::Pagehand => look(&self.call("snapshot", json!({"find": bare}))),
                Kind::Playwright => look(&self.call("find", json!({"text": words}))),
                Kind::AgentBrowser => look(&self.list()),
            })
            .unwrap_or_else(|| panic!("{:?} has no {role} {words}: {:.2000}", self.kind, self.last))
    }

    /// Clicks a ref.
    pub fn click(&mut self, reference: &str) -> String {
        self.call("click", self.target(reference))
    }

    /// Replaces the text of a ref.
    pub fn fill(&mut self, reference: &str, text: &str) {
        let mut arguments = self.target(reference);
        arguments[if self.kind == Kind::Pagehand { "value" } else { "text" }] = json!(text);
        self.call(if self.kind == Kind::Playwright { "type" } else { "fill" }, arguments);
    }

    /// Waits for a text, unless the last reply has it.
    pub fn wait_for(&mut self, text: &str) {
        if !self.last.contains(text) {
            self.call(
                ["wait", "wait_for", "wait_for_text"][self.kind as usize],
                json!({"text": text.trim_end_matches([',', ' '])}),
            );
        }
    }

    /// The peak resident memory of the tool's own processes, without the browser's.
    pub fn peak_megabytes(&self) -> f64 {
        let peak = |pid: &str| {
            let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
            status
                .split("VmHWM:")
                .nth(1)
                .and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok())
                .unwrap()
        };
        self.daemons().iter().chain([&self.server.id().to_string()]).map(|pid| peak(pid)).sum::<f64>()
            / 1024.0
    }

    /// agent-browser's work is done by a daemon, which leaves its id beside its socket.
    fn daemons(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.home.path()).unwrap().flatten().map(|entry| entry.path());
        let ids = files.filter(|path| path.extension().is_some_and(|extension| extension == "pid"));
        ids.filter_map(|path| Some(std::fs::read_to_string(path).ok()?.trim().to_owned())).collect()
    }

    fn target(&self, reference: &str) -> Value {
        match self.kind {
            Kind::Pagehand => json!({"ref": reference}),
            Kind::Playwright => json!({"target": reference}),
            Kind::AgentBrowser => json!({"selector": format!("@{reference}")}),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": format!("r{}", self.spent.0 + usize::from(method != "initialize")), "method": method, "params": params});
        writeln!(self.server.stdin.as_ref().unwrap(), "{request}").ok();
        let mut messages = self
            .answers
            .by_ref()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        messages
            .find(|message| message["id"] == request["id"])
            .map_or(Value::Null, |mut message| message["result"].take())
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        if self.kind == Kind::AgentBrowser {
            self.request("tools/call", json!({"name": "agent_browser_close", "arguments": {}}));
        }
        self.server.wait().ok();
    }
}
