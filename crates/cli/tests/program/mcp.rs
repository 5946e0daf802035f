//! `pagehand mcp`, through the official client, in both generations of the protocol.

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_testing::{Bench, Site, eventually};
use serde_json::{Value, json};

use crate::client::{Client, HANDSHAKE, STATELESS};
use crate::home::Home;

const VERSIONS: [&str; 2] = [HANDSHAKE, STATELESS];
const TRUSTED: &[&str] = &["--policy", "trusted"];

fn names(tools: &[Value]) -> Vec<&str> {
    tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

#[test]
fn each_tool_is_listed_with_its_hints() {
    for version in VERSIONS {
        let tools = Client::start(&Home::new(), version, &[]).tools();
        assert!(json!(tools).to_string().len() <= 15_000 && !names(&tools).contains(&"browser_upload"));
        let hints = |name: &str| {
            let hints = &tools.iter().find(|tool| tool["name"] == name).unwrap()["annotations"];
            (hints["readOnlyHint"].as_bool(), hints["destructiveHint"].as_bool())
        };
        assert_eq!(hints("browser_read").0, Some(true));
        assert_eq!(hints("browser_scroll"), (Some(false), Some(false)));
        assert_eq!(hints("browser_click"), (Some(false), Some(true)));
        for name in names(&tools) {
            assert!(matches!(hints(name), (Some(true), _) | (Some(false), Some(_))), "{name}");
        }
    }
}

#[test]
fn calls_give_text_images_and_tool_errors() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let client = Client::start(&home, version, TRUSTED);
        let url = site.page("<button onclick=\"hit('go');this.after('Gone')\">Go</button>");
        assert!(client.call("browser_open", json!({"url": url})).contains("[1] button \"Go\""));
        assert!(client.call("browser_click", json!({"ref": 1})).contains("Gone"));
        assert_eq!(site.take_hits(), ["go"]);

        assert!(client.call("browser_click", json!({"text": "Stop"})).starts_with("error[not_found]: "));
        assert!(client.call("browser_open", json!({})).starts_with("error[invalid_input]: "));
        assert!(client.call("browser_fly", json!({})).starts_with("error[invalid_input]: "));

        client.begin("browser_screenshot", json!({}));
        let image = &client.expect("result")["content"][1];
        assert_eq!((&image["type"], &image["mimeType"]), (&json!("image"), &json!("image/png")));
        assert!(BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_page_opens_only_if_the_person_accepts() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let (client, url) = (Client::start(&home, version, &[]), site.page("<p>Hello"));
        for refusal in ["decline", "cancel"] {
            client.begin("browser_open", json!({"url": url}));
            client.answer(&url, refusal);
            assert!(client.reply().starts_with("error[denied]: "));
        }
        assert_eq!(site.connections(), 0);
        client.begin("browser_open", json!({"url": url}));
        client.answer(&url, "accept");
        assert!(client.reply().contains("Hello"));
    }
}

#[test]
fn a_batch_goes_on_from_each_question_and_repeats_no_step() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let client = Client::start(&home, version, &["--policy", "strict", "--allow", "127.0.0.1"]);
        let buttons = ["Add", "Save", "Pay"];
        let url =
            site.page(buttons.map(|name| format!("<button onclick=hit('{name}')>{name}</button>")).concat());
        let mut steps = vec![json!({"action": "open", "url": url})];
        steps.extend(buttons.map(|name| json!({"action": "click", "text": name})));
        client.begin("browser_batch", json!({"steps": steps}));
        for (name, action) in buttons.into_iter().zip(["accept", "accept", "decline"]) {
            client.answer(&format!("button \"{name}\""), action);
        }
        assert!(client.reply().starts_with("error[denied]: step 4"));
        assert_eq!(site.take_hits(), ["Add", "Save"]);
    }
}

#[test]
fn a_long_call_reports_progress_and_can_be_cancelled() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let client = Client::start(&home, version, &["--policy", "trusted", "--timeout", "600"]);
        let url = site.page("<button onclick=hit('late')>Late</button>");
        let steps = json!([
            {"action": "open", "url": url},
            {"action": "wait", "ms": 300_000},
            {"action": "click", "text": "Late"},
        ]);
        client.order(
            json!({"call": {"name": "browser_batch", "arguments": {"steps": steps}}, "progress": true}),
        );
        // The first report of the wait says that it began, and the second that it goes on.
        let mut reports: Vec<Value> = Vec::new();
        while reports.iter().filter(|report| report["message"] == "step 2: wait").count() < 2 {
            reports.push(client.expect("progress"));
        }
        assert!(reports.iter().any(|report| report["message"] == "step 1: open"), "{reports:?}");
        assert!(reports.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()), "{reports:?}");

        client.order(json!({"cancel": true}));
        while client.next().get("failure").is_none() {}
        // Calls take turns, so this one is answered only if the wait has ended.
        assert!(client.call("browser_snapshot", json!({})).contains("button \"Late\""));
        assert_eq!(site.take_hits(), [""; 0]);
    }
}

#[test]
fn a_call_that_is_cancelled_at_its_question_frees_the_session() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let client = Client::start(&home, version, &["--timeout", "1"]);
        client.begin("browser_open", json!({"url": site.page("<p>Hello")}));
        client.expect("question");
        client.order(json!({"cancel": true}));
        let events = json!([client.next(), client.next()]).to_string();
        assert!(events.contains("{\"failure\":") && events.contains("{\"withdrawn\":"), "{events}");
        assert!(!client.call("browser_history", json!({})).starts_with("error["));
        assert_eq!(site.connections(), 0);
    }
}

#[test]
fn an_answer_that_comes_after_its_call_gave_way_allows_nothing() {
    let (home, site) = (Home::new(), Site::start());
    let client = Client::start(&home, STATELESS, &["--timeout", "1"]);
    client.begin("browser_open", json!({"url": site.page("<p>Hello")}));
    client.expect("question");
    assert!(!client.call("browser_history", json!({})).starts_with("error["));
    client.order(json!({"answer": "accept"}));
    assert!(client.reply().starts_with("error[timeout]: "));
    assert_eq!(site.connections(), 0);
}

#[test]
fn with_nobody_to_ask_only_the_default_is_trusted() {
    for version in VERSIONS {
        let (home, site) = (Home::new(), Site::start());
        let url = site.page("<p>Hello");
        let open =
            |flags| Client::with(&home, version, flags, json!({})).call("browser_open", json!({"url": url}));
        assert!(open(&["--policy", "standard"]).starts_with("error[denied]: "));
        assert!(open(&[]).contains("Hello"));
    }
}

#[test]
fn one_browse_tool_can_stand_for_the_browser_s() {
    let (home, site) = (Home::new(), Site::start());
    let client = Client::start(&home, HANDSHAKE, &["--browse", "--policy", "trusted"]);
    assert_eq!(names(&client.tools()), ["browse", "store_procedure", "run_procedure", "edit_procedure"]);
    assert!(client.call("browse", json!({"action": "open", "url": site.page("<p>Hello")})).contains("Hello"));
}

#[test]
fn a_tool_that_is_left_out_is_neither_listed_nor_run() {
    let (home, site) = (Home::new(), Site::start());
    let flags = ["--tools", "open,browser_batch", "--tools", "click", "--without-tools", "click"];
    let client = Client::start(&home, HANDSHAKE, &[&flags, TRUSTED].concat());
    assert_eq!(names(&client.tools()), ["browser_open", "browser_batch"]);
    let url = site.page("<button onclick=hit('go')>Go</button>");
    assert!(client.call("browser_open", json!({"url": url})).contains("button \"Go\""));
    assert!(client.call("browser_click", json!({"text": "Go"})).starts_with("error[denied]: "));
    let steps = json!([{"action": "click", "text": "Go"}]);
    assert!(client.call("browser_batch", json!({"steps": steps})).starts_with("error[denied]: "));
    assert_eq!(site.take_hits(), [""; 0]);
}

#[tokio::test]
async fn a_person_can_watch_and_take_over() {
    let (person, home) = (Bench::new().await, Home::new());
    let client = Client::start(&home, HANDSHAKE, &["--watch", "--policy", "trusted"]);
    let page = person.site.page("<p>Hello");
    assert!(client.call("browser_open", json!({"url": page})).contains("Hello"));
    assert!(eventually(|| home.opened().is_some()).await);

    person.ok("open", json!({"url": home.opened()})).await;
    person.ok("wait", json!({"text": page})).await;
    person.ok("click", json!({"text": "Take over"})).await;
    assert!(eventually(|| client.call("browser_read", json!({})).starts_with("error[paused]: ")).await);
}
