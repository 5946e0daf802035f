use serde_json::json;

use super::View;
use crate::{B, Room};

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_dropped_connection_is_made_again_and_shows_the_page_as_it_is_now() {
    let room = Room::showing(
        "<body style=background:red><button onclick=document.body.style.background='lime'>Pay</button>",
    )
    .await;
    let mut view = View::of(&room).await;
    // Each socket is kept within reach, and leads nowhere while `isDown`.
    let spy = "WebSocket = new Proxy(WebSocket, { construct: (Real, [url]) => \
               (window.socket = new Real(window.isDown ? url + '-down' : url), window.tries++, socket) })";
    view.0.call("Page.enable", json!({}));
    view.0.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": spy}));
    view.resize(1280, 800, false);
    view.sees_colour(B, "red > 200 && green < 60");

    view.get("window.isDown = true, window.tries = 0, socket.close()");
    view.sees("Not connected");
    room.ok("click", json!({"text": "Pay"})).await;
    view.until("tries > 1");
    view.get("isDown = false");
    view.sees("The agent has the page");
    view.sees_colour(B, "green > 200 && red < 60");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_crash_and_a_clean_stop_are_each_shown_as_such() {
    let room = Room::showing("<p>Orders").await;
    let mut view = View::of(&room).await;
    room.session.host().cdp("Page.crash", json!({})).await.unwrap_err();
    view.sees("The page has crashed");
    room.call("snapshot", json!({})).await;
    assert!(room.seat.status().has_crashed());
    view.photograph("crash.png");
    room.show("<body style=background:red>").await;
    view.sees("The agent has the page");

    room.browser.close().await.unwrap();
    view.sees("The session has ended");
    assert!(!room.seat.status().has_crashed());
}
