use pagehand::ErrorKind::{Ambiguous, InvalidInput};
use pagehand_testing::{Bench, Response};
use serde_json::json;

use crate::{recorded, run_with, store};

#[tokio::test]
async fn a_masked_url_opens_the_real_one_or_nothing() {
    let bench = Bench::new().await;
    let file = bench
        .site
        .route("/file", |request| Response::page(format!("<p>Got {}", request.query["token"].len())));
    bench.show("<a href=/file?n=1&token=abcde>One</a><a href=/file?token=a>Two</a><a href=/file?token=b>Three</a>").await;
    let masked = format!("{file}?n=1&token=***");
    assert!(bench.ok("links", json!({})).await.contains(&masked));
    bench.show("<p>Another page").await;
    let opened = bench.ok("open", json!({"url": masked})).await;
    assert!(opened.contains("Got 5") && !opened.contains("abcde"), "{opened}");
    bench.refused("open", json!({"url": format!("{file}?token=***")}), Ambiguous).await;
    bench.refused("open", json!({"url": format!("{file}?n=2&token=***")}), InvalidInput).await;

    bench.session.open(format!("{file}?n=3&token=abcdefg")).await.unwrap();
    let steps = recorded(&bench, 1, &[]).await;
    assert!(bench.ok("batch", json!({"steps": steps})).await.contains("Got 7"));
    let refusal = bench.refused("store_procedure", json!({"name": "p", "steps": steps}), InvalidInput).await;
    assert!(refusal.contains("step 1") && refusal.contains("parameter"), "{refusal}");
    store(&bench, recorded(&bench, 1, &[("***", "<<x>>")]).await).await;
    assert!(bench.ok("run_procedure", run_with("abcd")).await.contains("Got 4"));
    bench.refused("edit_procedure", json!({"name": "p", "steps": steps}), InvalidInput).await;
    assert!(!format!("{:?}", bench.site.requests()).contains("***"));
}
