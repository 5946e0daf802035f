//! All of it through the JSON bridge, and the blocking calls.

use pagehand::json::Bridge;
use pagehand_testing::{CONFINEMENT, Site, builder, chrome};
use serde_json::{Value, json};

use crate::{account, json_file};

async fn send(bridge: &Bridge, request: Value) -> Value {
    serde_json::from_str(&bridge.call(&request.to_string()).await).unwrap()
}

#[tokio::test]
async fn a_binding_gets_contexts_the_host_handle_events_cancellation_and_records() {
    let (bridge, site, folder) = (Bridge::new(), Site::start(), tempfile::tempdir().unwrap());
    let options = json!({"chrome": chrome(), "chrome_args": CONFINEMENT, "isolated": true, "only": ["127.0.0.1"], "locale": "fr-FR"});
    let browser = send(&bridge, json!({"op": "launch", "options": options})).await["ok"]["browser"].take();
    let open =
        async |options| send(&bridge, json!({"op": "session", "browser": browser, "options": options})).await;
    for (options, words) in [
        (json!({"viewport": "big"}), "viewport: "),
        (json!({"headed": true}), "Unknown key"),
        (json!({"mobile": 1}), "mobile"),
    ] {
        assert!(open(options).await["error"]["message"].as_str().unwrap().contains(words));
    }
    let state = json!({"cookies": [{"name": "user", "value": "ada", "url": site.origin()}]});
    let saved = folder.path().join("state.json");
    let options = json!({"viewport": "400x300", "scale": 2, "allow": ["127.0.0.1"], "policy": "strict", "state": state, "save_state": saved, "trace": folder.path()});
    let session = open(options).await["ok"]["session"].take();
    let ask = async |mut request: Value| {
        request["session"] = session.clone();
        send(&bridge, request).await
    };
    let run = async |step| ask(json!({"op": "run", "id": "r", "step": step})).await;
    let host = async |mut request: Value| {
        request["op"] = "host".into();
        let mut response = ask(request).await;
        assert_eq!(response["error"], Value::Null);
        response["ok"].take()
    };

    host(json!({"method": "add_init_script", "script": "seed = 7"})).await;
    host(json!({"method": "add_secret", "name": "code", "value": "481516", "hosts": ["127.0.0.1"]})).await;
    assert_eq!(
        run(json!({"action": "open", "url": account(&site)})).await["ok"]["text"],
        "user=ada; undefined"
    );
    assert_eq!(
        run(json!({"action": "open", "url": site.cross_site(&site.origin())})).await["error"]["code"],
        "denied"
    );
    let page = site.page("<table><tr><th>A<tr><td>481516</table><button onclick=hit(1)>Go</button>");
    assert!(
        run(json!({"action": "open", "url": page})).await["ok"]["text"].as_str().unwrap().contains("$code")
    );
    let script = "more => [seed + more, innerWidth, devicePixelRatio, navigator.language]";
    assert_eq!(
        host(json!({"method": "evaluate", "script": script, "argument": 1})).await,
        json!([8, 400, 2, "fr-FR"])
    );
    assert_eq!(host(json!({"method": "url"})).await, page);
    assert_eq!(host(json!({"method": "table", "selector": "table"})).await["rows"], json!([{"A": "481516"}]));
    assert_eq!(
        host(json!({"method": "matches", "selector": "button", "attributes": ["onclick"]})).await[0]["attributes"]
            ["onclick"],
        "hit(1)"
    );
    assert!(
        host(json!({"method": "cdp", "command": "Page.getNavigationHistory"})).await["entries"].is_array()
    );
    assert!(host(json!({"method": "screenshot"})).await["data"].as_str().unwrap().starts_with("iVBOR"));
    assert!(host(json!({"method": "pdf"})).await["data"].as_str().unwrap().starts_with("JVBER"));
    assert_eq!(host(json!({"method": "state"})).await["state"]["cookies"][0]["value"], "ada");
    assert_eq!(
        ask(json!({"op": "host", "method": "download", "timeout": 1})).await["error"]["code"],
        "denied"
    );
    let steps = json!([{"action": "read", "selector": "th"}, {"action": "read", "ref": 999}]);
    assert_eq!(run(json!({"action": "batch", "steps": steps})).await["error"]["readings"], json!(["A"]));

    let events = ask(json!({"op": "events"})).await["ok"].take();
    assert_eq!(
        json!([events[0]["kind"], events[0]["session"], events[0]["call"], events[0]["by"]]),
        json!(["action", session, 1, "host"])
    );
    assert_eq!(ask(json!({"op": "events", "wait": 0.01})).await["ok"], json!([]));

    let cancel =
        async || send(&bridge, json!({"op": "cancel", "request": "r"})).await["ok"]["cancelled"].take();
    let cancelling = async {
        ask(json!({"op": "events", "wait": 60})).await;
        cancel().await
    };
    let (waited, cancelled) =
        tokio::join!(run(json!({"action": "wait", "text": "Never", "timeout_ms": 60_000})), cancelling);
    assert_eq!((&waited["error"]["code"], cancelled), (&json!("cancelled"), json!(1)));
    let question = run(json!({"action": "click", "text": "Go"})).await["question"].take();
    assert_eq!(question["session"], session);
    assert_eq!(host(json!({"method": "url"})).await, page);
    assert_eq!([cancel().await, cancel().await], [1, 0]);
    assert_eq!(
        send(&bridge, json!({"op": "decide", "question": question["id"], "allow": true})).await["error"]["code"],
        "cancelled"
    );

    assert_eq!(ask(json!({"op": "close"})).await, json!({"ok": null}));
    assert!(site.take_hits().is_empty() && folder.path().join("index.html").is_file());
    assert_eq!(json_file(&saved)["cookies"][0]["name"], "user");
}

#[test]
fn a_context_and_the_host_handle_have_blocking_forms() {
    let browser = pagehand::blocking::Browser::build(builder()).unwrap();
    let session = browser.context().locale("nb-NO").blocking_session().unwrap();
    assert_eq!(session.host().evaluate::<String>("navigator.language").unwrap(), "nb-NO");
    browser.close().unwrap();
}
