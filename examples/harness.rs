//! A benchmark harness. Each task gets a fresh context, the agent gets only tools, and the host scores it from
//! the page and the HAR. `cargo run --example harness FOLDER` keeps the traces: open `FOLDER/Sencha/index.html`.

use std::path::{Path, PathBuf};

use pagehand::serde_json::{self, Value, json};
use pagehand::{Browser, Secrets, Toolset};
use pagehand_examples::{Failure, shop};
use pagehand_testing::Site;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let (site, scratch) = (Site::start(), tempfile::tempdir()?);
    let (url, out) =
        (shop::serve(&site), std::env::args_os().nth(1).map_or(scratch.path().to_owned(), PathBuf::from));
    let mut secrets = Secrets::none();
    secrets.insert("password", "ada-loves-tea", ["127.0.0.1"])?;
    let browser =
        pagehand_testing::builder().secrets(secrets).viewport(900, 560).timezone("UTC").launch().await?;

    // The agent never turns the page, so it fails the second task.
    for (tea, should_pass) in [("Sencha", true), ("Assam", false)] {
        let has_passed = episode(&browser, &url, tea, &out.join(tea)).await?;
        println!("Order {tea}: {}", if has_passed { "passed" } else { "failed" });
        assert_eq!(has_passed, should_pass);
    }
    browser.close().await?;
    Ok(())
}

async fn episode(browser: &Browser, url: &str, tea: &str, folder: &Path) -> Result<bool, Failure> {
    let har = folder.join("network.har");
    let session = browser.context().trace(folder).har(&har).session().await?;
    let host = session.host();
    host.add_init_script("Math.random = () => 0.5");
    session.open(url).await?;

    agent(session.toolset(), tea).await;

    let shown: Option<String> = host.evaluate("document.querySelector('#order')?.textContent").await?;
    let ended_at = host.url().await?;
    session.close().await?;
    let har: Value = serde_json::from_slice(&std::fs::read(har)?)?;
    let order = format!("tea={tea}");
    let mut requests = har["log"]["entries"].as_array().into_iter().flatten().map(|entry| &entry["request"]);
    let was_sent =
        requests.any(|request| request["method"] == "POST" && request["postData"]["text"] == order);
    Ok(was_sent && ended_at.ends_with("/order") && shown == Some(order))
}

/// Stands in for a model. The `agent` example has a whole loop.
async fn agent(tools: Toolset, tea: &str) {
    for (tool, arguments) in [
        ("browser_fill", json!({"text": "User", "value": "ada"})),
        ("browser_fill", json!({"text": "Password", "value": "$password"})),
        ("browser_click", json!({"text": "Sign in", "role": "button"})),
        ("browser_click", json!({"text": "Add to basket"})),
        ("browser_snapshot", json!({"find": tea})),
        ("browser_click", json!({"text": format!("Order {tea}")})),
    ] {
        tools.call(tool, arguments).await;
    }
}
