//! `pagehand mcp`, given lines that no well-made client sends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::home::Home;

#[test]
fn each_line_gets_an_answer_and_the_server_goes_on() {
    let home = Home::new();
    let mut server = home.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut exchange = |line: &str| -> Value {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    let request = |id: u32, method: &str, params: Value| {
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
    };
    assert_eq!(exchange("hello")["error"]["code"], -32700);
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let greeting = exchange(&request(1, "initialize", client));
    assert!(greeting["result"]["instructions"].as_str().unwrap().contains("untrusted-page"), "{greeting}");

    let store = |description: &str, steps: Value| {
        let arguments = json!({"name": "p", "description": description, "steps": steps});
        request(2, "tools/call", json!({"name": "store_procedure", "arguments": arguments}))
    };
    let halved = store("Thanks HALF", json!([{"action": "wait", "ms": 1}])).replace("HALF", r"\ud83d");
    assert_eq!(exchange(&halved)["result"]["isError"], false);
    assert!(home.ok(&["procedures", "list"]).contains("Thanks \u{fffd}"));
    let flood = exchange(&store("Many", json!(vec![1; 300_000])));
    assert!(flood["result"]["content"][0]["text"].as_str().unwrap().contains("200 steps"), "{flood}");

    for line in [
        request(3, "tools/call", json!({"name": 5})),
        request(3, "ping", json!(7)),
        request(3, "fly", json!({})),
    ] {
        let answer = exchange(&line);
        assert!(answer["id"] == 3 && answer["error"].is_object(), "{line}: {answer}");
    }
    assert_eq!(exchange(&request(4, "ping", json!({})))["result"], json!({}));
    drop(input);
    assert!(server.wait().unwrap().success());
}
