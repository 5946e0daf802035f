//! `pagehand mcp --http`, with the official client.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use pagehand_testing::{Response, Site};
use serde_json::{Value, json};

use crate::client::{Client, HANDSHAKE, STATELESS};
use crate::home::{Home, PROGRAM};

const TOKEN: &str = "0123456789abcdef";

struct Server {
    home: Home,
    process: Child,
    url: String,
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        let home = Home::new();
        let mut command = home.other(PROGRAM);
        command.args(["mcp", "--http", "127.0.0.1:0"]).args(flags).env("PAGEHAND_TOKEN", TOKEN);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap().strip_prefix("Serving MCP at ").unwrap().to_owned();
        std::thread::spawn(|| lines.count());
        Self { home, process, url }
    }

    fn client(&self, version: &str, query: &str, capabilities: Value) -> Client {
        let settings =
            json!({"url": format!("{}{query}", self.url), "token": TOKEN, "capabilities": capabilities});
        Client::connect(&self.home, version, settings)
    }

    /// The status of the answer to a POST.
    fn status(&self, headers: &str, body: &str) -> String {
        let address = self.url.trim_start_matches("http://").trim_end_matches("/mcp");
        let mut stream = TcpStream::connect(address).unwrap();
        let kinds = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
        let length = body.len();
        // A server that refuses need not read to the end.
        write!(stream, "POST /mcp HTTP/1.1\r\nHost: {address}\r\n{kinds}\r\nContent-Length: {length}\r\n{headers}\r\n{body}").ok();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn open(client: &Client, url: &str) -> String {
    client.begin("browser_open", json!({"url": url}));
    client.expect("result").to_string()
}

#[test]
fn sixteen_clients_of_both_versions_each_have_their_own_page_and_cookies() {
    let (server, site) = (Server::start(&["--timeout", "120"]), Site::start());
    let sign_in = site.route("/in", |request| {
        Response::page("<a href=/me>Account</a>")
            .header("Set-Cookie", &format!("user={}.", request.query["user"]))
    });
    site.route("/me", |request| Response::page(&request.headers["cookie"]));
    let clients: Vec<_> = (0..16)
        .map(|number| match number % 2 {
            0 => server.client(HANDSHAKE, "", json!({})),
            _ => server.client(STATELESS, &format!("?client=c{number}"), json!({})),
        })
        .collect();
    for (number, client) in clients.iter().enumerate() {
        client.begin("browser_open", json!({"url": format!("{sign_in}?user={number}")}));
    }
    for client in &clients {
        assert!(client.expect("result").to_string().contains("Account"));
        client.begin("browser_click", json!({"text": "Account"}));
    }
    for (number, client) in clients.iter().enumerate() {
        let reply = client.expect("result").to_string();
        assert!(reply.contains(&format!("user={number}.")), "{number}: {reply}");
    }
}

#[test]
fn a_client_that_can_ask_is_asked_in_both_versions() {
    let (server, site) = (Server::start(&[]), Site::start());
    for version in [HANDSHAKE, STATELESS] {
        let client =
            server.client(version, &format!("?client={version}"), json!({"elicitation": {"form": {}}}));
        client.begin("browser_open", json!({"url": site.page("<p>Allowed")}));
        client.expect("question");
        client.order(json!({"answer": "accept"}));
        assert!(client.expect("result").to_string().contains("Allowed"));
    }
}

#[test]
fn clients_past_the_limit_and_those_with_no_name_are_refused() {
    let (server, site) = (Server::start(&["--max-clients", "1"]), Site::start());
    let page = site.page("<p>Served");
    assert!(open(&server.client(STATELESS, "", json!({})), &page).contains("?client=NAME"));
    let [first, second] = [(); 2].map(|()| server.client(HANDSHAKE, "", json!({})));
    assert!(open(&first, &page).contains("Served"));
    assert!(open(&second, &page).contains("--max-clients"));
    drop(first);
    assert!(
        (0..1000).any(|_| open(&second, &page).contains("Served")),
        "a client that left has kept its place"
    );
}

#[test]
fn a_request_needs_the_token_no_origin_and_a_modest_size() {
    let server = Server::start(&[]);
    let client = json!({"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}).to_string();
    let bearer = format!("Authorization: Bearer {TOKEN}\r\n");
    assert_eq!(server.status(&bearer, &hello), "200");
    assert_eq!(server.status("", &hello), "401");
    assert_eq!(server.status(&bearer.replace('f', "g"), &hello), "401");
    assert_eq!(server.status(&format!("{bearer}Origin: http://127.0.0.1\r\n"), &hello), "403");
    assert_eq!(server.status(&bearer, &" ".repeat((4 << 20) + 1)), "413");

    let refused = server
        .home
        .other(PROGRAM)
        .args(["mcp", "--http", "127.0.0.1:0"])
        .env("PAGEHAND_TOKEN", "short")
        .output();
    assert!(String::from_utf8_lossy(&refused.unwrap().stderr).contains("needs PAGEHAND_TOKEN"));
}
