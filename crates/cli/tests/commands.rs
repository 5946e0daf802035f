//! The program, as people, scripts and MCP clients use it.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use pagehand_testing::{Response, Site, launcher};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        launcher(folder.path());
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pagehand"));
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env("PAGEHAND_CHROME", self.0.path().join("chromium"))
            .env("PAGEHAND_DATA_DIR", self.0.path().join("data"));
        command
    }

    fn ok(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fails(&self, arguments: &[&str], code: i32) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(status.code() == Some(code) && stdout.is_empty(), "{arguments:?}: {status}: {stderr}");
        stderr
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_saved_page_is_read_with_no_browser() {
    let home = Home::new();
    home.write("a page.HTM", utf16("<H1>Größe</H1>\n<P hidden>no<P>yes<script>1</script>"));
    let text = home.ok(&["read", "a page.HTM", "--raw", "--chrome", "absent"]);
    assert!(text.starts_with("# Größe\n\nyes\n\n[unread: "), "{text}");
    assert!(home.fails(&["read", "missing.html"], 2).contains("missing.html"));
}

#[test]
fn a_page_is_read_listed_and_pictured() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.page(format!("<h1>Long</h1><button>Go</button><p>{}<p>end", "word ".repeat(9000)));
    assert!(home.ok(&["read", &url]).contains("\nend\n</untrusted-page "));
    let listed: Value = serde_json::from_str(&home.ok(&["snapshot", &url, "--json"])).unwrap();
    assert_eq!((&listed["entries"][0]["name"], &listed["total"]), (&json!("Go"), &json!(1)));
    assert!(home.ok(&["screenshot", &url, "--marks"]).ends_with("screenshot-1.png\n"));
    assert!(std::fs::read(home.0.path().join("screenshot-1.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(home.fails(&["read", &site.respond(Response::page("Gone").status(404))], 1).contains("404"));
    assert!(
        home.fails(&["read", &url, "--policy", "standard", "--json"], 1).starts_with(r#"{"error":"denied""#)
    );
}

#[test]
fn procedures_are_run_imported_exported_and_deleted() {
    let (home, site) = (Home::new(), Site::start());
    let url = site.route("/", |request| Response::page(format!("<p id=r>Found {}", request.query["q"])));
    let steps = json!([{"url": format!("{url}?q=<<q|url>>"), "action": "open"}, {"action": "read", "selector": "#r"}]);
    home.write("p.json", utf16(&format!("{:#}", json!({"steps": steps, "params": [{"name": "q", "default": 7}], "name": "find", "description": "Finds."}))));
    assert!(home.ok(&["run", "p.json", "--param", "q=a=b&c"]).contains("Found a=b&c"));
    assert!(home.fails(&["run", "p.json", "--param", "p=1"], 2).contains("\"p\""));

    home.ok(&["procedures", "import", "p.json"]);
    assert_eq!(home.ok(&["run", "find", "--json"]), "{\"readings\":[\"Found 7\"]}\n");
    let exported = home.ok(&["procedures", "export"]);
    home.write("all.json", &exported);
    home.ok(&["procedures", "delete", "find"]);
    home.fails(&["procedures", "show", "find"], 1);
    home.ok(&["procedures", "import", "all.json"]);
    assert_eq!(home.ok(&["procedures", "export"]), exported);
    let listed = home.ok(&["procedures", "list"]);
    assert_eq!(
        listed.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["find", "127.0.0.1", "q", "1", "ok", "Finds."]
    );
    home.write("shown.json", home.ok(&["procedures", "show", "find"]));
    home.ok(&["procedures", "import", "shown.json", "--replace"]);

    home.write("broken.json", "{\n  \"name\": \"x\",\n  oops\n}");
    assert!(home.fails(&["run", "broken.json"], 2).contains("line 3"));
}

#[test]
fn a_broken_secrets_file_never_shows_a_value() {
    let home = Home::new();
    for broken in [
        r#"{"password": "hunter2"}"#,
        r#"{"password": {"value": hunter2}}"#,
        r#"{"password": {"value": "x", "hosts": "hunter2 !"}}"#,
    ] {
        home.write("secrets.json", utf16(broken));
        let said = home.fails(&["mcp", "--secrets", "secrets.json"], 2);
        assert!(said.contains("secrets.json") && !said.contains("hunter2"), "{said}");
    }
}

struct Client {
    server: Child,
    answers: std::io::Lines<BufReader<std::process::ChildStdout>>,
    questions: Vec<String>,
}

impl Client {
    fn start(home: &Home, flags: &[&str], capabilities: Value) -> Self {
        let mut server = home
            .command(&[&["mcp", "--isolated"], flags].concat())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut client = Self {
            answers: BufReader::new(server.stdout.take().unwrap()).lines(),
            server,
            questions: Vec::new(),
        };
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}}));
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    /// Says no to any question about `/no`.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": "own", "method": method, "params": params}));
        loop {
            let mut message: Value = serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap();
            if let Some(question) =
                message["params"]["message"].as_str().filter(|_| message["method"] == "elicitation/create")
            {
                self.questions.push(question.to_owned());
                self.send(json!({"id": message["id"], "result": {"action": if question.contains("/no") { "decline" } else { "accept" }}}));
            } else if message["id"] == "own" {
                return message["result"].take();
            }
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.server.wait().ok();
    }
}

#[test]
fn the_server_lists_asks_answers_and_can_be_cancelled() {
    let (home, site) = (Home::new(), Site::start());
    let mut client = Client::start(&home, &[], json!({"elicitation": {}}));
    let tools = client.request("tools/list", json!({}))["tools"].to_string();
    assert!(
        tools.len() <= 14_000 && tools.contains("browser_click") && !tools.contains("\"browser_upload\"")
    );

    let url = site.page("<p>Hello");
    assert!(
        client.call("browser_open", json!({"url": url}))["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains("Hello")
    );
    let refused = client.call("browser_open", json!({"url": site.origin() + "/no"}));
    assert!(
        refused["isError"] == true
            && refused["content"][0]["text"].as_str().unwrap().starts_with("error[denied]: ")
    );
    assert!(client.questions.len() == 2 && client.questions[0].contains(&url));

    client.send(json!({"id": 1, "method": "tools/call", "params": {"name": "browser_wait", "arguments": {"ms": 300_000}}}));
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 1}}));
    assert_eq!(client.call("browser_screenshot", json!({}))["content"][1]["mimeType"], "image/png");
}

#[test]
fn with_nobody_to_ask_only_the_default_is_trusted() {
    let (home, site) = (Home::new(), Site::start());
    let open = json!({"action": "open", "url": site.page("<p>Hello")});
    assert_eq!(
        Client::start(&home, &["--browse", "--policy", "standard"], json!({})).call("browse", open.clone())["isError"],
        true
    );
    assert_eq!(Client::start(&home, &["--browse"], json!({})).call("browse", open)["isError"], false);
}
