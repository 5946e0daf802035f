//! Working beside the real Playwright: its login files both ways, and a tab that it has prepared.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use pagehand::{Browser, ErrorKind, Notice, Policy, StorageState, Target};
use pagehand_testing::{Bench, CONFINEMENT, Npm, builder, chrome, program};
use serde_json::{Value, json};

use crate::{account, json_file};

#[tokio::test(flavor = "multi_thread")]
async fn playwrights_logins_load_ours_load_in_it_and_its_tab_is_adopted_with_its_dialogs_left_to_it() {
    let (source, work) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/host/playwright"),
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("playwright"),
    );
    let _installed = Npm::install(&source, &work).unwrap();
    std::fs::copy(source.join("harness.js"), work.join("harness.js")).unwrap();
    let (bench, folder) = (Bench::with(builder()).await, tempfile::tempdir().unwrap());
    let page = account(&bench.site);
    let task = bench.site.page(
        "<button onclick=\"alert('Careful'); hit(confirm('Sure?') + ' ' + innerWidth)\">Finish</button>",
    );
    let given = json!({"chrome": chrome(), "flags": CONFINEMENT, "folder": folder.path(), "account": page, "task": task});
    let mut node = Command::new(program("node", "nodejs"));
    node.arg(work.join("harness.js")).arg(given.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut harness = node.spawn().unwrap();
    let mut lines = BufReader::new(harness.stdout.take().unwrap()).lines();
    let mut said =
        || serde_json::from_str::<Value>(&lines.next().expect("the harness ended").unwrap()).unwrap();
    let prepared = said();

    let (theirs, ours) = (folder.path().join("theirs.json"), folder.path().join("ours.json"));
    let session =
        bench.browser.context().state(StorageState::load(&theirs).unwrap()).session().await.unwrap();
    let opened = session.open(&page).await.unwrap();
    assert!(
        opened.text().contains("user=ada")
            && opened.text().contains("chip=1")
            && opened.text().ends_with("; ada"),
        "{opened}"
    );
    let skipped = format!("\"indexedDB\" of {}, which is not supported", bench.site.origin());
    assert_eq!(opened.notices(), [Notice::StateNotLoaded(vec![skipped])]);
    let cookies = |state: &Value| {
        let mut cookies = state["cookies"].as_array().unwrap().clone();
        cookies
            .iter_mut()
            .for_each(|cookie| cookie["expires"] = json!(cookie["expires"].as_f64().unwrap().floor()));
        cookies.sort_by_key(|cookie| cookie["name"].to_string());
        cookies
    };
    assert_eq!(cookies(&json!(session.host().state().await.unwrap())), cookies(&json_file(&theirs)));
    session.open(format!("{page}?as=bob")).await.unwrap();
    session.host().state().await.unwrap().save(ours).unwrap();

    let attached = Browser::builder()
        .policy(Policy::trusted())
        .cdp(prepared["socket"].as_str().unwrap())
        .build()
        .unwrap();
    let (session, target) = (attached.session().await.unwrap(), prepared["target"].as_str().unwrap());
    assert_eq!(session.host().adopt("no-such-tab").await.unwrap_err().kind(), ErrorKind::NotFound);
    session.host().adopt(target).await.unwrap();
    assert_eq!(session.host().url().await.unwrap(), task);
    let second = attached.context().cdp_target(target).session().await.unwrap();
    assert!(second.read().await.unwrap_err().message().contains("already"));
    let clicked = session.click(Target::text("Finish")).await.unwrap();
    bench.saw(&["true 700"]).await;
    let answer = |message| json!({"kind": "dialog_answered", "message": message, "accepted": true});
    assert_eq!(
        clicked.notices().iter().map(Notice::to_json).collect::<Vec<_>>(),
        [answer("Careful"), answer("Sure?")]
    );
    assert_eq!(json!(session.host().state().await.unwrap())["origins"][0]["localStorage"][0]["value"], "ada");
    session.close().await.unwrap();
    assert_eq!(session.read().await.unwrap().url(), task);
    attached.close().await.unwrap();

    harness.stdin.take().unwrap().write_all(b"\n").unwrap();
    let last = said();
    assert_eq!((&last["answered"], &last["task"]), (&json!(["Careful", "Sure?"]), &json!("Finish")));
    assert!(
        last["account"].as_str().is_some_and(|text| text.contains("user=bob") && text.ends_with("; bob")),
        "{last}"
    );
    assert!(harness.wait().unwrap().success());
}
