//! Drags end, and files go in by a drop where there is no chooser.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, builder, eventually};
use serde_json::json;

use crate::{WITNESS, takes_input};

const BOARD: &str = "<p id=from draggable=true ondragend=\"hit('end')\">Note</p>
    <p id=to style='margin-top:150px;height:60px' ondragover=event.preventDefault() ondrop=\"hit('drop')\">Bin</p>";

#[tokio::test]
async fn a_drag_with_no_data_drops_and_ends() {
    let bench = Bench::new().await;
    bench.show(format!("{BOARD}{WITNESS}")).await;
    bench.ok("drag", json!({"selector": "#from", "to": {"selector": "#to"}})).await;
    let mut hits = Vec::new();
    eventually(|| {
        hits.extend(bench.site.take_hits());
        hits.len() == 2
    })
    .await;
    hits.sort();
    assert_eq!(hits, ["drop", "end"]);
    takes_input(&bench).await;
}

#[tokio::test]
async fn a_drag_that_is_cancelled_ends_without_a_drop() {
    let bench = Bench::new().await;
    for event in ["dragstart", "dragenter"] {
        // The page stands still in this event until the call has been dropped.
        let gate = format!("/{event}");
        let (open, opened) = std::sync::mpsc::channel::<()>();
        let opened = std::sync::Mutex::new(opened);
        let (arrive, mut arrived) = tokio::sync::mpsc::unbounded_channel();
        bench.site.route(&gate, move |_| {
            arrive.send(()).ok();
            opened.lock().unwrap().recv().ok();
            pagehand_testing::Response::page("")
        });
        let wait = format!("x=new XMLHttpRequest;x.open('GET','{gate}',false);x.send()");
        bench
            .show(format!(
                "{BOARD}{WITNESS}<script>addEventListener('{event}',()=>{{{wait}}},{{once:true}})</script>"
            ))
            .await;
        tokio::select! {
            reply = bench.call("drag", json!({"selector": "#from", "to": {"selector": "#to"}})) => panic!("{reply:?}"),
            _ = arrived.recv() => drop(open),
        }
        bench.saw(&["end"]).await;
        takes_input(&bench).await;
    }
}

#[tokio::test]
async fn with_no_chooser_to_serve_files_are_dropped_or_refused() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("plan.txt"), "the plan").unwrap();
    let bench = Bench::with(builder().upload_root(folder.path())).await;
    let upload = json!({"text": "Add", "paths": ["plan.txt"]});
    let picker = "onclick='showOpenFilePicker().catch(()=>{})'";
    let zone = "ondragover=event.preventDefault() ondrop=event.dataTransfer.files[0].text().then(hit)";
    for attributes in [zone.to_owned(), format!("{picker} {zone}")] {
        bench.show(format!("<div {attributes}>Add</div>{WITNESS}")).await;
        assert!(bench.ok("upload", upload.clone()).await.contains("dropped"));
        bench.saw(&["the plan"]).await;
        takes_input(&bench).await;
    }
    bench.show(format!("<button {picker}>Add</button>{WITNESS}")).await;
    let refusal = bench.refused("upload", upload, ErrorKind::NotOperable).await;
    assert!(refusal.contains("showOpenFilePicker"), "{refusal}");
    takes_input(&bench).await;
}
