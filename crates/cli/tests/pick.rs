//! `pagehand pick`, with a second browser as the person's.
#![cfg(unix)]

use std::process::{Command, Stdio};

use pagehand_testing::{Bench, eventually, launcher};
use serde_json::{Value, json};

#[tokio::test]
async fn the_person_s_browser_is_opened_and_their_pick_is_printed() {
    let (person, folder) = (Bench::new().await, tempfile::tempdir().unwrap());
    let (opener, opened) = (folder.path().join("open.sh"), folder.path().join("opened"));
    std::fs::write(&opener, "cd \"$(dirname \"$0\")\"; printf %s \"$1\" > url; mv url opened").unwrap();
    let page = person.site.page("<p role=alert style='position:fixed;inset:0'>Card declined</p>");
    let mut command = Command::new(env!("CARGO_BIN_EXE_pagehand"));
    command.args(["pick", &page, "--json", "--isolated", "--prompt", "Which error?"]);
    command.env("PAGEHAND_CHROME", launcher(folder.path())).env("PAGEHAND_DATA_DIR", folder.path());
    command.env("BROWSER", format!("no-such-browser:sh {} %s", opener.display()));
    let picking = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let output = tokio::task::spawn_blocking(|| picking.wait_with_output().unwrap());

    while !eventually(|| opened.exists()).await {
        assert!(!output.is_finished(), "{:?}", output.await);
    }
    let url = std::fs::read_to_string(&opened).unwrap();
    person.ok("open", json!({"url": url})).await;
    person.ok("wait", json!({"text": "Which error?"})).await;
    person.ok("click", json!({"selector": "#screen"})).await;

    let output = output.await.unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(printed["references"][0]["text"], "Card declined", "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains(&url) && !printed.to_string().contains(&url));
}
