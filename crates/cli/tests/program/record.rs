//! `pagehand record`, with a second browser as the person's.

use std::process::Stdio;

use pagehand_testing::{Bench, Response, eventually};
use serde_json::{Value, json};

use crate::home::Home;

#[tokio::test]
async fn a_task_is_recorded_the_view_is_told_of_the_end_and_the_procedure_runs() {
    let (person, home) = (Bench::new().await, Home::new());
    let form = person.site.page(
        "<form onsubmit='event.preventDefault(); hit(q.value); if (q.value != \"bad\") this.remove()'>\
         <input name=q aria-label=Search style='position:fixed;inset:0;width:100%;height:100%'></form>",
    );
    let page = person.site.route("/start", move |_| Response::redirect(&form));
    let mut command = home.command(&["record", &page, "--json", "--isolated"]);
    let recording = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let output = tokio::task::spawn_blocking(|| recording.wait_with_output().unwrap());

    while !eventually(|| home.opened().is_some()).await {
        assert!(!output.is_finished(), "{:?}", output.await);
    }
    person.ok("open", json!({"url": home.opened().unwrap()})).await;
    person.ok("wait", json!({"text": "Stop recording"})).await;
    person.ok("click", json!({"selector": "#screen"})).await;
    for key in ["o", "k", "Enter"] {
        person.ok("press", json!({"key": key})).await;
    }
    person.saw(&["ok"]).await;
    person.ok("click", json!({"selector": "#stop"})).await;
    person.ok("wait", json!({"text": "Check the steps"})).await;
    person.ok("fill", json!({"selector": "#name", "value": "search"})).await;
    person.ok("click", json!({"selector": "#store"})).await;

    let output = output.await.unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!((&printed["name"], &printed["params"][0]["name"]), (&json!("search"), &json!("search")));
    person.ok("wait", json!({"text": "The session has ended"})).await;

    assert_eq!(printed["steps"][0]["url"], page, "the address is the one before the redirect");

    let refused = tokio::task::spawn_blocking(move || {
        home.ok(&["run", "search", "-p", "search=toner", "--isolated"]);
        home.command(&["run", "search", "-p", "search=bad", "--isolated"]).output().unwrap()
    });
    let refused = refused.await.unwrap();
    assert!(
        !refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("still there"),
        "{refused:?}"
    );
    person.saw(&["toner", "bad"]).await;
}
