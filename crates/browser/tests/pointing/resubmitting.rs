//! A form is posted again only once the agent has agreed.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response};
use serde_json::json;

use crate::{WITNESS, click, takes_input};

fn posts(bench: &Bench) -> usize {
    bench
        .site
        .requests()
        .iter()
        .filter(|request| request.method == "POST" && request.path == "/order")
        .count()
}

async fn ordered(answer: fn() -> Response) -> Bench {
    let bench = Bench::new().await;
    bench.site.route("/order", move |_| answer());
    bench
        .show(
            "<form method=post action=/order><input type=hidden name=n value=1><button>Order</button></form>",
        )
        .await;
    click(&bench, "Order").await;
    bench
}

#[tokio::test]
async fn a_reload_asks_first_whoever_starts_it() {
    let bench =
        ordered(|| Response::page(format!("<button onclick=location.reload()>Refresh</button>{WITNESS}")))
            .await;
    for (tool, arguments) in [("reload", json!({})), ("click", json!({"text": "Refresh"}))] {
        let before = posts(&bench);
        let asked = bench.ok(tool, arguments.clone()).await;
        assert!(asked.contains("browser_dialog") && asked.contains("again"), "{asked}");
        bench.refused("click", json!({"text": "Witness"}), ErrorKind::DialogOpen).await;
        bench.ok("dialog", json!({"accept": false})).await;
        takes_input(&bench).await;
        assert_eq!(posts(&bench), before);

        bench.ok(tool, arguments).await;
        assert!(bench.ok("dialog", json!({"accept": true})).await.contains("Refresh"));
        assert_eq!(posts(&bench), before + 1);
        takes_input(&bench).await;
    }
}

#[tokio::test]
async fn a_page_that_a_post_redirected_to_reloads_without_a_question() {
    let bench = ordered(|| Response::redirect("/thanks")).await;
    assert!(!bench.ok("reload", json!({})).await.contains("browser_dialog"));
    assert_eq!(posts(&bench), 1);
}
