//! Futures that are dropped before they end.

use std::task::Poll;

use pagehand_testing::Bench;
use serde_json::{Value, json};

use crate::processes::Launches;
use crate::still_works;

/// Keeps the set of keys and buttons that are down, and reports it when F8 is pressed.
const KEEPER: &str = "<input aria-label=Name><button>Go</button><div id=from style='width:80px;height:80px'>from</div>\
    <div id=to style='width:80px;height:80px'>to</div><style>div{user-select:none}</style><script>\
    const held=new Set;\
    addEventListener('keydown',e=>e.key=='F8'?hit('held:'+[...held]):held.add(e.code),true);\
    addEventListener('keyup',e=>held.delete(e.code),true);\
    addEventListener('mousedown',e=>held.add(e.button),true);\
    addEventListener('mouseup',e=>held.delete(e.button),true)</script>";

/// Drops a future once it has had to wait `waits` times. Says whether it ended before that.
async fn ends_within(mut waits: usize, future: impl Future) -> bool {
    let mut future = std::pin::pin!(future);
    std::future::poll_fn(|context| match future.as_mut().poll(context) {
        Poll::Ready(_) => Poll::Ready(true),
        Poll::Pending if waits == 0 => Poll::Ready(false),
        Poll::Pending => {
            waits -= 1;
            Poll::Pending
        }
    })
    .await
}

#[tokio::test]
async fn input_cancelled_at_each_await_leaves_nothing_held() {
    let bench = Bench::new().await;
    bench.show(KEEPER).await;
    let calls: [(&str, Value); 4] = [
        ("click", json!({"text": "Go", "count": 2, "modifiers": ["Shift", "Alt"]})),
        ("press", json!({"text": "Name", "key": "Control+Shift+ArrowLeft", "times": 3})),
        ("fill", json!({"text": "Name", "value": "Ana B"})),
        ("drag", json!({"selector": "#from", "to": {"selector": "#to"}})),
    ];
    for (tool, arguments) in calls {
        for waits in 0.. {
            let has_ended = ends_within(waits, bench.ok(tool, arguments.clone())).await;
            bench.ok("press", json!({"key": "F8"})).await;
            bench.saw(&["held:"]).await;
            if has_ended {
                assert!(waits > 2, "{tool} was hardly ever cancelled");
                break;
            }
        }
    }
}

#[tokio::test]
async fn opening_cancelled_at_each_await_leaves_the_session_usable_and_no_browser_behind() {
    let launches = Launches::new();
    let bench = Bench::with(launches.builder().isolated(true)).await;
    let url = bench.site.page("<p>first</p>");
    // The first rounds cancel the launch itself.
    for waits in 0.. {
        if ends_within(waits, bench.ok("open", json!({"url": url}))).await {
            break;
        }
    }
    for waits in 0.. {
        bench.ok("close", json!({})).await;
        let has_ended = ends_within(waits, bench.ok("open", json!({"url": url}))).await;
        let next = bench.show(format!("<p>round {waits}.</p>")).await;
        assert!(next.contains(&format!("round {waits}.")), "{next}");
        if has_ended {
            break;
        }
    }
    still_works(&bench).await;
    bench.browser.close().await.unwrap();
    launches.all_end().await;
}
