//! Browsers from a WebDriver endpoint: real ChromeDriver, and a stand-in for Selenium Grid.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use pagehand::{Browser, Builder, ErrorKind, Policy};
use pagehand_testing::{Bench, eventually, program};
use serde_json::json;

use crate::processes::{Group, Launches, Owner, get};
use crate::relay::{KEY, Relay};
use crate::{ALL_DENIED, PERMISSIONS, still_works};

const TAKE: &str = "POST /session";
const DELETE: &str = "DELETE /session/s1";

fn grid(relay: &Relay) -> Builder {
    Browser::builder()
        .policy(Policy::trusted())
        .grid(format!("http://{}", relay.address))
        .cdp_header("X-Key", KEY)
}

#[tokio::test]
async fn chromedriver_lends_a_browser_and_gets_it_back() {
    let launches = Launches::new();
    let mut command = Command::new(program("chromedriver", "chromium-driver"));
    let mut driver =
        Group::spawn(command.arg("--port=0").env("TMPDIR", launches.folder.path()).stdout(Stdio::piped()));
    let mut lines = BufReader::new(driver.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
    let url = format!("http://127.0.0.1:{}", port.expect("ChromeDriver names its port"));
    let sessions = || get(&format!("{url}/sessions"))["value"].as_array().unwrap().len();

    for closes in [true, false] {
        let bench = Bench::with(launches.builder().grid(&url)).await;
        still_works(&bench).await;
        bench.show(format!("{PERMISSIONS}<button onclick=\"hit(confirm('Sure?'))\">Ask</button>")).await;
        bench.saw(&[ALL_DENIED]).await;
        bench.ok("click", json!({"text": "Ask"})).await;
        bench.ok("dialog", json!({"accept": true})).await;
        bench.saw(&["true"]).await;
        assert_eq!(sessions(), 1);
        if closes {
            bench.browser.close().await.unwrap();
        } else {
            drop(bench);
        }
        assert!(eventually(|| sessions() == 0).await);
    }
    assert_eq!(launches.browsers().len(), 2);
}

#[tokio::test]
async fn a_second_host_waits_in_the_queue_until_the_first_has_done() {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    relay.shared.slots.add_permits(1);
    let (first, second) = (Bench::with(grid(&relay)).await, Bench::with(grid(&relay)).await);
    still_works(&first).await;
    tokio::join!(still_works(&second), async {
        assert!(eventually(|| relay.count(TAKE) == 2).await);
        assert_eq!(relay.count("GET /session/s1/se/cdp"), 1);
        first.browser.close().await.unwrap();
    });
    drop(second);
    assert!(eventually(|| relay.count(DELETE) == 2).await);
}

#[tokio::test]
async fn a_session_is_deleted_when_idle_and_when_its_connection_drops() {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    relay.shared.slots.add_permits(1);
    let bench = Bench::with(grid(&relay).idle(Duration::from_millis(200))).await;
    bench.show("<p>brief</p>").await;
    assert!(eventually(|| relay.count(DELETE) == 1).await);

    let bench = Bench::with(grid(&relay)).await;
    still_works(&bench).await;
    relay.shared.cut.notify_waiters();
    assert!(eventually(|| relay.count(DELETE) == 2).await);
    assert!(still_works(&bench).await.contains("lost"));
}

#[tokio::test]
async fn a_session_that_comes_after_the_host_gave_up_is_deleted() {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    tokio::select! {
        launched = grid(&relay).launch() => panic!("there was no slot: {launched:?}"),
        is_queued = eventually(|| relay.count(TAKE) == 1) => assert!(is_queued),
    }
    relay.shared.slots.add_permits(1);
    assert!(eventually(|| relay.count(DELETE) == 1).await);
}

#[tokio::test]
async fn closing_ends_a_wait_in_the_queue() {
    let relay = Relay::to("", None);
    let bench = Bench::with(grid(&relay)).await;
    let url = bench.site.page("");
    let (refusal, ()) =
        tokio::join!(bench.refused("open", json!({"url": url}), ErrorKind::BrowserUnavailable), async {
            assert!(eventually(|| relay.count(TAKE) == 1).await);
            bench.browser.close().await.unwrap();
        });
    assert!(refusal.contains("closed"), "{refusal}");
}

#[tokio::test]
async fn a_session_without_cdp_is_deleted_and_a_refusal_is_quoted() {
    let relay = Relay::to("", None);
    relay.shared.slots.add_permits(1);
    for (answer, words) in [
        ((200, json!({"value": {"sessionId": "s1", "capabilities": {}}})), "neither se:cdp"),
        ((500, json!({"value": {"error": "session not created", "message": "No nodes"}})), "No nodes"),
    ] {
        *relay.shared.grid_answer.lock().unwrap() = Some(answer);
        let error = grid(&relay).launch().await.unwrap_err();
        assert!(error.kind() == ErrorKind::BrowserUnavailable && error.message().contains(words), "{error}");
        assert_eq!(relay.count(DELETE), 1);
    }
}
