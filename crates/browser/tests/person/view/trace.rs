//! The trace's viewer.

use pagehand::ErrorKind;
use pagehand_testing::{Raw, Response, builder};
use serde_json::json;

use super::View;
use crate::{BOXES, Room};

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_failed_batch_opens_on_its_failure_and_a_click_by_coordinates_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let room = Room::with(builder().trace(folder.path())).await;
    room.show(format!("{BOXES}<h1>Orders</h1><button id=a>Pay</button><button id=b>Ship</button>")).await;
    let click = |text| json!({"action": "click", "text": text});
    room.refused(
        "batch",
        json!({"steps": [click("Pay"), click("Refund"), click("Ship")]}),
        ErrorKind::NotFound,
    )
    .await;
    let bad_condition = json!({"action": "click", "text": "Ship", "if": {"selector": "a["}});
    room.refused(
        "batch",
        json!({"steps": [click("Pay"), click("Ship"), bad_condition]}),
        ErrorKind::InvalidInput,
    )
    .await;
    room.ok("click", json!({"x": 128, "y": 320})).await;
    room.session.close().await.unwrap();

    let html = std::fs::read_to_string(folder.path().join("index.html")).unwrap();
    let mut view = View(Raw::launch());
    view.0.open(&room.site.respond(Response::of("text/html", html)), "calls.children.length");
    let chosen = "[$('#views [aria-pressed=true]').innerText, $('#caption').innerText, $('#frame').hidden]";
    view.press("ArrowDown", 40);
    assert_eq!(view.get(chosen), json!(["step 2", "click failed: not_found", false]));
    view.photograph_at_three_sizes("trace-failure");
    view.press("ArrowDown", 40);
    assert_eq!(view.get(chosen), json!(["step 3", "if failed: invalid_input", false]));

    view.press("ArrowDown", 40);
    let marks = "['#point', '#mark'].map($).map(({ hidden, style }) => [hidden, style.left, style.top])";
    assert_eq!(view.get(marks), json!([[false, "10%", "40%"], [false, "7.8125%", "31.25%"]]));
    view.photograph_at_three_sizes("trace-point");
}
