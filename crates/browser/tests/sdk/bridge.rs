use pagehand::json::Bridge;
use pagehand_testing::{CONFINEMENT, Site, chrome};
use serde_json::{Value, json};

fn send(bridge: &Bridge, request: Value) -> Value {
    serde_json::from_str(&bridge.call_blocking(&request.to_string())).unwrap()
}

fn launch(bridge: &Bridge, mut options: Value) -> Value {
    (options["chrome"], options["chrome_args"], options["isolated"]) =
        (json!(chrome()), json!(CONFINEMENT), json!(true));
    send(bridge, json!({"op": "launch", "options": options}))["ok"]["browser"].take()
}

#[test]
fn a_binding_gets_data_replies_and_shapes() {
    let (bridge, site, folder) = (Bridge::new(), Site::start(), tempfile::tempdir().unwrap());
    let (secrets, store) =
        (json!({"pin": {"value": 90210445, "hosts": "127.0.0.1"}}), folder.path().join("p.sqlite"));
    let browser = launch(
        &bridge,
        json!({"policy": "trusted", "secrets": secrets, "store": store, "timeout": 29.5, "idle": null}),
    );
    let opened =
        send(&bridge, json!({"op": "session", "browser": browser, "without": ["click"], "browse": true}));
    let ask = |mut request: Value| {
        request["session"] = opened["ok"]["session"].clone();
        send(&bridge, request)
    };
    let run = |step| ask(json!({"op": "run", "step": step}));

    let page = site.page("<title>Bank</title><input type=password aria-label=PIN oninput=hit(value)><script>alert('Hi')</script>");
    let outcome = &run(json!({"action": "open", "url": page}))["ok"];
    assert_eq!((&outcome["title"], &outcome["entries"][0]["name"]), (&json!("Bank"), &json!("PIN")));
    assert_eq!(outcome["notices"], json!([{"kind": "alert", "message": "Hi"}]));
    run(json!({"action": "fill", "text": "PIN", "value": "$pin"}));
    assert_eq!(site.take_hits().last().unwrap(), "90210445");
    assert!(run(json!({"action": "screenshot"}))["ok"]["images"][0]["data"].as_str().unwrap().len() > 100);
    assert_eq!(run(json!({"action": "click", "text": "Nothing"}))["error"]["code"], "not_found");
    run(
        json!({"action": "store_procedure", "name": "p", "description": "Reads.", "steps": [{"action": "read"}]}),
    );
    assert!(store.is_file());

    assert_eq!(ask(json!({"op": "tools", "shape": "openai_responses"}))["ok"][0]["name"], "browse");
    assert_eq!(
        ask(json!({"op": "call", "name": "browser_click", "arguments": {"ref": 1}}))["ok"]["error"],
        "denied"
    );
    let said = json!([{"type": "tool_use", "id": "t", "name": "browse", "input": {"action": "snapshot"}}]);
    let result = &ask(json!({"op": "answer", "shape": "anthropic", "said": said}))["ok"][0]["content"][0];
    assert!(result["content"][0]["text"].as_str().unwrap().contains(r#"textbox "PIN" filled"#));
    assert!(ask(json!({"op": "live_view"}))["ok"]["url"].as_str().unwrap().starts_with("http://127.0.0.1:"));

    assert_eq!(send(&bridge, json!({"op": "close", "browser": browser})), json!({"ok": null}));
    assert_eq!(run(json!({"action": "read"}))["error"]["code"], "invalid_input");
}

#[test]
fn one_thread_can_answer_questions() {
    let (bridge, site) = (Bridge::new(), Site::start());
    let browser = launch(&bridge, json!({"policy": "strict"}));
    let session = || send(&bridge, json!({"op": "session", "browser": browser}))["ok"]["session"].take();
    let (own, other) = (session(), session());
    let run = |session: &Value, step| send(&bridge, json!({"op": "run", "session": session, "step": step}));
    let decide = |asked: &Value, allow| {
        send(&bridge, json!({"op": "decide", "question": asked["question"]["id"], "allow": allow}))
    };
    let url = site.page("<button onclick=hit('sent')>Send</button>");
    let (open, click) = (json!({"action": "open", "url": url}), json!({"action": "click", "text": "Send"}));

    let first = run(&own, json!({"action": "batch", "steps": [open, click, click]}));
    assert_eq!((&first["question"]["kind"], &first["question"]["url"]), (&json!("open"), &json!(url)));
    assert_eq!(run(&own, json!({"action": "read"}))["error"]["code"], "paused");
    let abandoned = run(&other, open.clone());
    assert!(site.requests().is_empty());

    let second = decide(&first, true);
    assert!(second["question"]["message"].as_str().unwrap().contains(r#"click button "Send""#));
    assert_eq!(decide(&first, true)["error"]["code"], "invalid_input");
    assert_eq!(decide(&decide(&second, true), false)["error"]["code"], "denied");
    assert_eq!(site.take_hits(), ["sent"]);
    assert_eq!(run(&own, json!({"action": "read"}))["ok"]["kind"], "reading");

    send(&bridge, json!({"op": "close", "session": other}));
    assert_eq!(decide(&abandoned, true)["error"]["code"], "invalid_input");
}

#[tokio::test]
async fn a_wrong_request_is_named_and_no_value_is_repeated() {
    let options = |options: &str| format!(r#"{{"op": "launch", "options": {options}}}"#);
    let deep =
        format!(r#"{{"op": "run", "session": 1, "step": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for (request, words) in [
        (String::new(), "line 1"),
        (r#""hunter2""#.into(), "A JSON object is needed"),
        ("{}".into(), "op is missing"),
        (r#"{"op": "hunter2"}"#.into(), "op must be"),
        (r#"{"op": "launch", "option": {}}"#.into(), r#"Unknown key "option""#),
        (r#"{"op": "session", "browser": -1}"#.into(), "browser must be a whole number"),
        (r#"{"op": "session", "browser": 7}"#.into(), "no browser 7"),
        (r#"{"op": "tools", "session": 1, "shape": "soap"}"#.into(), "anthropic"),
        (r#"{"op": "close"}"#.into(), "either session or browser"),
        (deep, "128 levels"),
        (options(r#"{"headless": true}"#), "headed"),
        (options(r#"{"secrets": {"pin": "hunter2"}}"#), "hosts"),
        (options(r#"{"cdp_headers": "hunter2"}"#), "object of strings"),
        (options(r#"{"cdp_headers": {"a": "hunter2"}}"#), "goes with cdp"),
        (options(r#"{"timeout": -1}"#), "above zero"),
        (options(r#"{"idle": 0}"#), "above zero"),
        (options(r#"{"only": ["a b"]}"#), "only: "),
        (options(r#"{"reach": "far"}"#), "page or all"),
    ] {
        let response: Value = serde_json::from_str(&Bridge::new().call(&request).await).unwrap();
        let message = response["error"]["message"].as_str().unwrap_or_default();
        assert_eq!(response["error"]["code"], "invalid_input", "{words}");
        assert!(message.contains(words) && !message.contains("hunter2"), "{message}");
    }
}
