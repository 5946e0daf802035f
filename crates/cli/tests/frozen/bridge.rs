//! The JSON bridge has no schema, so its keys are listed from a conversation that uses every op and gets
//! every kind of result.

use std::time::Duration;

use pagehand::json::Bridge;
use pagehand::person::{Holder, Input, Phase};
use pagehand::{ErrorKind, Notice, Output};
use pagehand_testing::{Bench, CONFINEMENT, Response, Site, builder, chrome};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::listing::Listing;

const PAGE: &str = "<title>Form</title><p>Text <a href=/next>Next</a></p><canvas></canvas>\
    <input aria-label=Name value=Acme><ul><li>One <button>Edit</button><li>Two <button>Edit</button></ul>\
    <div aria-label=List style='height:40px;overflow:auto'><p style=height:400px>Long</div>\
    <button onclick=\"this.outerHTML='<p>Swapped</p><button>New</button>'\">Swap</button>\
    <button onclick=\"confirm('Sure?')\">Ask</button><script>alert('Hi')</script>";

#[tokio::test]
async fn the_bridge_only_gains() {
    let (mut client, site, folder) = (Client::default(), Site::start(), TempDir::new().unwrap());
    let browser = launch(&mut client, &site, &folder).await;
    let session = client.ok(json!({"op": "session", "browser": browser})).await["session"].take();
    run_actions(&mut client, &session, &site).await;
    call_tools(&mut client, &session).await;
    client.ok(json!({"op": "live_view", "session": session})).await;
    client.ok(json!({"op": "close", "session": session})).await;
    host(&mut client, &browser, &site).await;
    let narrow = json!({
        "op": "session", "browser": browser, "private": true, "only": ["open"], "without": ["click"], "browse": true,
    });
    client.ok(narrow).await;
    client.ok(json!({"op": "close", "browser": browser})).await;

    for op in client.choices(&json!({"op": "unknown"}), "op must be ").await {
        client.listing.offers("request", format!("op {op}"));
    }
    list_picks_and_notices(&mut client.listing, &folder).await;
    list_error_codes(&mut client.listing);
    client.listing.assert_keeps("bridge.txt");
}

/// Uses every option, and returns a browser with the strict policy.
async fn launch(client: &mut Client, site: &Site, folder: &TempDir) -> Value {
    // These options are valid, so the launch gets as far as finding that there is no browser.
    let (absent, endpoint) = (folder.path().join("absent"), site.respond(Response::page("").status(404)));
    for options in [
        json!({"chrome": absent, "isolated": true, "headed": true, "policy": "trusted", "reach": "all"}),
        json!({"cdp": endpoint, "cdp_headers": {"X-Key": "1"}, "policy": "standard"}),
        json!({"grid": endpoint}),
    ] {
        let response = client.send(json!({"op": "launch", "options": options})).await;
        assert_eq!(response["error"]["code"], "browser_unavailable", "{options}: {response}");
    }
    let options = json!({
        "chrome": chrome(), "chrome_args": CONFINEMENT, "data_dir": folder.path(), "isolated": true,
        "policy": "strict", "allow": ["localhost"], "only": ["127.0.0.1", "localhost"], "reach": "page", "tabs": true,
        "secrets": {"pin": {"value": "90210445", "hosts": ["127.0.0.1"]}}, "upload_root": folder.path(),
        "download_dir": folder.path(), "timeout": 120.5, "idle": 600, "store": folder.path().join("p.sqlite"),
    });
    for key in client.choices(&json!({"op": "launch", "options": {"unknown": 1}}), "Use: ").await {
        client.listing.offers("request launch.options", format!("takes {key}"));
    }
    client.ok(json!({"op": "launch", "options": options})).await["browser"].take()
}

async fn run_actions(client: &mut Client, session: &Value, site: &Site) {
    let open = json!({"action": "open", "url": site.page(PAGE)});
    for step in [
        open.clone(),
        json!({"action": "read", "limit": 20}),
        json!({"action": "snapshot"}),
        json!({"action": "forms"}),
        json!({"action": "links"}),
        json!({"action": "screenshot", "marks": true}),
        json!({"action": "click", "text": "Swap"}),
        json!({"action": "click", "text": "Ask"}),
        json!({"action": "dialog", "accept": true}),
        json!({"action": "batch", "steps": [open, {"action": "read"}, {"action": "screenshot"}]}),
        json!({"action": "tabs", "op": "list"}),
        json!({"action": "history"}),
    ] {
        client.ok(json!({"op": "run", "session": session, "step": step})).await;
    }
}

/// The host's handle, events and cancelling, in a context.
async fn host(client: &mut Client, browser: &Value, site: &Site) {
    let unknown = json!({"op": "session", "browser": browser, "options": {"unknown": 1}});
    for key in client.choices(&unknown, "Use: ").await {
        client.listing.offers("request session.options", format!("takes {key}"));
    }
    let options = json!({
        "ask": true, "viewport": "800x600@1", "scale": 1, "mobile": false, "touch": false, "color_scheme": "dark",
        "state": {"cookies": [], "origins": []}, "http_auth": ["ana:$pin"], "header": ["X-Pin: $pin"],
    });
    let session =
        client.ok(json!({"op": "session", "browser": browser, "options": options})).await["session"].take();
    let run = |step| json!({"op": "run", "session": session, "step": step});
    let page = "<table><tr><th>Fruit<tr><td>Plum<tfoot><tr><td>All</table><a download=a.txt href=data:,a>Save</a>\
        <img src=http://fenced.invalid/a.png>";
    client.ok(run(json!({"action": "open", "url": site.page(page)}))).await;
    client.ok(run(json!({"action": "click", "text": "Save"}))).await;

    let request = |method: &str| json!({"op": "host", "session": session, "method": method});
    for method in client.choices(&request("unknown"), "method must be ").await {
        client.listing.offers("request host", format!("method {method}"));
    }
    for (method, mut keys) in [
        ("evaluate", json!({"script": "n => n", "argument": 1})),
        ("add_init_script", json!({"script": "1"})),
        ("cdp", json!({"command": "Page.enable", "params": {}})),
        ("url", json!({})),
        ("screenshot", json!({"full_page": false})),
        ("pdf", json!({})),
        ("add_secret", json!({"name": "code", "value": "48151623", "hosts": ["127.0.0.1"]})),
        ("state", json!({})),
        ("table", json!({"selector": "table"})),
        ("matches", json!({"selector": "a", "attributes": []})),
        ("download", json!({"timeout": 90})),
    ] {
        keys.as_object_mut().unwrap().append(request(method).as_object_mut().unwrap());
        client.ok(keys).await;
    }
    client.send(json!({"op": "host", "session": session, "method": "adopt", "target": "absent"})).await;

    let steps = json!([{"action": "read"}, {"action": "click", "selector": "table, a"}]);
    let mut failing = run(json!({"action": "batch", "steps": steps}));
    assert!(client.send(failing.clone()).await["error"]["readings"].is_array());
    (failing["id"], failing["step"]) = ("asks".into(), json!({"action": "click", "text": "Save"}));
    assert!(client.send(failing).await["question"].is_object());
    assert_eq!(client.ok(json!({"op": "cancel", "request": "asks"})).await["cancelled"], 1);
    client.ok(json!({"op": "live_view", "session": session})).await;
    client.ok(run(json!({"action": "handoff"}))).await;
    client.ok(json!({"op": "events", "session": session, "wait": 1})).await;
}

async fn call_tools(client: &mut Client, session: &Value) {
    let failed = client.ok(json!({"op": "call", "session": session, "name": "browser_open"})).await;
    assert_eq!(failed["error"], "invalid_input");
    client.ok(json!({"op": "call", "session": session, "name": "browser_screenshot", "arguments": {}})).await;
    let function = json!({"name": "browser_read", "arguments": "{}"});
    for (shape, said) in [
        ("mcp", json!({"name": "browser_read", "arguments": {}})),
        ("anthropic", json!([{"type": "tool_use", "id": "1", "name": "browser_read", "input": {}}])),
        (
            "openai",
            json!({"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]}),
        ),
        (
            "openai_responses",
            json!([{"type": "function_call", "call_id": "1", "name": "browser_read", "arguments": "{}"}]),
        ),
    ] {
        client.ok(json!({"op": "tools", "session": session, "shape": shape})).await;
        client.ok(json!({"op": "answer", "session": session, "shape": shape, "said": said})).await;
    }
}

/// A pick needs a person's input, which only the Rust API can send. The bridge gives the same `to_json`.
async fn list_picks_and_notices(listing: &mut Listing, folder: &TempDir) {
    let bench = Bench::with(builder().data_dir(folder.path())).await;
    bench.show("<button style='position:fixed;inset:0'>Pay</button>").await;
    let entry = bench.session.snapshot().await.unwrap().entries()[0].clone();
    let seat = bench.session.seat();
    let keep_clicking = async {
        loop {
            // The pause is longer than a double click, for whose end the picker waits.
            tokio::time::sleep(Duration::from_secs(1)).await;
            if bench.session.holder() != Holder::Picker {
                continue;
            }
            for (phase, buttons) in [(Phase::Move, 0), (Phase::Down, 1), (Phase::Up, 0)] {
                let (x, y, modifiers) = (9.0, 9.0, Default::default());
                seat.send(Input::Mouse { phase, x, y, button: 0, buttons, clicks: 1, modifiers }).await.ok();
            }
        }
    };
    let picks = tokio::select! {
        picks = bench.session.pick("Which?") => picks.unwrap(),
        () = tokio::time::sleep(Duration::from_secs(90)) => panic!("the pick never ended"),
        never = keep_clicking => never,
    };
    list_value(listing, "result", &Output::Picks(picks.clone()).to_json());
    for notice in [
        Notice::DownloadCancelled("a.pdf".into()),
        Notice::DownloadRunning("a.pdf".into()),
        Notice::DownloadSaved("a.pdf".into()),
        Notice::Blocked("example.com".into()),
        Notice::NotFollowed("mailto:".into()),
        Notice::FileChooser,
        Notice::Healed(Box::new(entry)),
        Notice::Picked(picks),
        Notice::Appeared("Saved".into()),
        Notice::ProfileInUse,
        Notice::StateNotLoaded(vec!["indexedDB".into()]),
        Notice::Remark("Words.".into()),
    ] {
        list_value(listing, "notice", &notice.to_json());
    }
}

fn list_error_codes(listing: &mut Listing) {
    use ErrorKind::*;
    for kind in [
        InvalidInput,
        NotFound,
        Ambiguous,
        StaleRef,
        Covered,
        NotOperable,
        Denied,
        SensitiveField,
        Paused,
        DialogOpen,
        NavigationFailed,
        Timeout,
        Crashed,
        BrowserUnavailable,
        Storage,
        Cancelled,
    ] {
        listing.offers("error.code", format!("{} for {kind:?}", kind.code()));
    }
}

/// Lists the keys of all that it sends and receives.
#[derive(Default)]
struct Client {
    bridge: Bridge,
    listing: Listing,
}

impl Client {
    /// The result of a request that must succeed, after allowing all that it asks.
    async fn ok(&mut self, request: Value) -> Value {
        let mut response = self.send(request.clone()).await;
        while let Some(question) = response.get("question") {
            response = self.send(json!({"op": "decide", "question": question["id"], "allow": true})).await;
        }
        let result = response.get("ok").unwrap_or_else(|| panic!("{request}: {response}"));
        match (request["op"].as_str().unwrap(), request["shape"].as_str().or(request["method"].as_str())) {
            ("run", _) => list_value(&mut self.listing, "result", result),
            ("events", _) => {
                for event in result.as_array().unwrap() {
                    list_value(&mut self.listing, "event", event);
                }
            }
            (op, Some(variant)) => list_value(&mut self.listing, &format!("ok of {op} {variant}"), result),
            (op, None) => list_value(&mut self.listing, &format!("ok of {op}"), result),
        }
        result.clone()
    }

    async fn send(&mut self, request: Value) -> Value {
        let mut wrong = request.clone();
        wrong["unknown"] = 1.into();
        let names = [&request["op"], &request["method"]].map(|name| name.as_str().unwrap_or_default());
        let subject = format!("request {}", names.join(" ").trim_end());
        for key in self.choices(&wrong, "Use: ").await {
            self.listing.offers(&subject, format!("takes {key}"));
        }
        let response = self.call(&request).await;
        for key in ["error", "question"] {
            if let Some(value) = response.get(key) {
                list_value(&mut self.listing, key, value);
            }
        }
        response
    }

    /// The valid choices, which the bridge names after `lead` when it refuses a request.
    async fn choices(&self, request: &Value, lead: &str) -> Vec<String> {
        let response = self.call(request).await;
        let message = response["error"]["message"].as_str().unwrap_or_default();
        let (_, list) = message.split_once(lead).unwrap_or_else(|| panic!("{request}: {response}"));
        list.split([' ', ',', '.']).filter(|word| !["", "or"].contains(word)).map(str::to_owned).collect()
    }

    async fn call(&self, request: &Value) -> Value {
        serde_json::from_str(&self.bridge.call(&request.to_string()).await).unwrap()
    }
}

/// Lists each key with the type of its value. An object with a `kind` is listed under that kind.
fn list_value(listing: &mut Listing, subject: &str, value: &Value) {
    match value {
        Value::Null => {}
        Value::Bool(_) => listing.offers(subject, "boolean"),
        Value::Number(_) => listing.offers(subject, "number"),
        Value::String(_) => listing.offers(subject, "string"),
        Value::Array(items) => {
            listing.offers(subject, "list");
            let subject =
                if subject.ends_with(".notices") { "notice".into() } else { format!("{subject}[]") };
            for item in items {
                list_value(listing, &subject, item);
            }
        }
        Value::Object(object) => {
            let subject = match value["kind"].as_str() {
                Some(kind) => format!("{subject} {kind}"),
                None => subject.to_owned(),
            };
            for (key, inner) in object {
                listing.offers(&subject, format!("has {key}"));
                // The tools' schemas have a listing of their own, and the keys of a table's rows are the page's.
                if !["inputSchema", "input_schema", "parameters", "rows", "footer"].contains(&key.as_str()) {
                    list_value(listing, &format!("{subject}.{key}"), inner);
                }
            }
        }
    }
}
