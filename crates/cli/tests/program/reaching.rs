//! How `pagehand mcp` reaches a person, through clients that can do more or less.

use pagehand_testing::Site;
use serde_json::json;

use crate::client::{Client, HANDSHAKE, STATELESS};
use crate::home::Home;

#[test]
fn a_refusal_says_whether_a_person_gave_it_and_names_the_flags() {
    for version in [HANDSHAKE, STATELESS] {
        let (home, site) = (Home::new(), Site::start());
        let client = Client::start(&home, version, &[]);
        for (answer, words) in [
            (json!({"action": "accept", "content": {"allow": false}}), "The person said no"),
            (json!({"action": "accept", "content": {}}), "no person has answered"),
            (json!({"action": "cancel"}), "no person has answered"),
        ] {
            client.begin("browser_open", json!({"url": site.page("<p>Hello")}));
            let form = &client.next()["form"];
            assert!(
                form["required"] == json!(["allow"]) && form["properties"]["allow"]["type"] == "boolean",
                "{form}"
            );
            client.order(json!({"answer": answer}));
            let reply = client.reply();
            assert!(
                [words, "error[denied]", "--allow", "--policy"].iter().all(|words| reply.contains(words)),
                "{reply}"
            );
        }
        assert_eq!(site.connections(), 0);
    }
}

#[test]
fn a_client_that_takes_only_urls_gets_no_form_and_shows_the_live_view() {
    for version in [HANDSHAKE, STATELESS] {
        let (home, site) = (Home::new(), Site::start());
        let flags = ["--policy", "standard", "--allow", "127.0.0.1"];
        let client = Client::with(&home, version, &flags, json!({"elicitation": {"url": {}}}));
        let page = site.page("<p>Hello");
        assert!(
            client.call("browser_open", json!({"url": site.cross_site(&page)})).contains("no way to ask")
        );
        client.call("browser_open", json!({"url": page}));

        client.begin("browser_handoff", json!({"reason": "Please sign in"}));
        let asked = client.next();
        let url = asked["url"].as_str().unwrap_or_else(|| panic!("{asked}"));
        assert!(
            asked["question"].as_str().unwrap().contains("Please sign in")
                && url.starts_with("http://127.0.0.1:")
        );
        client.order(json!({"answer": "accept"}));
        let reply = client.reply();
        assert!(reply.contains("The person has the page") && !reply.contains(url), "{reply}");
        assert_eq!(home.opened(), None);
    }
}

#[test]
fn a_handoff_or_a_pick_that_reaches_nobody_fails_and_the_agent_keeps_the_page() {
    let (home, site) = (Home::new(), Site::start());
    home.write("open.sh", "exit 3");
    let client = Client::start(&home, HANDSHAKE, &["--policy", "trusted"]);
    client.call("browser_open", json!({"url": site.page("<button onclick=hit('go')>Go</button>")}));
    for tool in ["browser_handoff", "browser_pick"] {
        let reply = client.call(tool, json!({}));
        assert!(
            reply.starts_with("error[denied]") && reply.contains("BROWSER") && !reply.contains("http"),
            "{reply}"
        );
        client.call("browser_click", json!({"text": "Go"}));
        assert_eq!(site.take_hits(), ["go"]);
    }
}
