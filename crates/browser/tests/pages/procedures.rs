//! Recording, replaying and healing.

use std::sync::{Arc, Mutex};

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response};
use serde_json::{Value, json};

/// Records filling "Lot" and clicking Ana's "Find" as the procedure `lot`. Gives the page's markup, to redesign.
async fn record(bench: &Bench) -> Arc<Mutex<String>> {
    let layout = Arc::new(Mutex::new(page(
        "<input id=a name=q aria-label=Lot>",
        "<button id=b onclick=found(this)>Find</button>",
        ["Ana", "Ben"],
    )));
    let served = Arc::clone(&layout);
    let url = bench.site.route("/", move |_| Response::page(&*served.lock().unwrap()));
    bench.ok("open", json!({"url": url})).await;
    bench.session.fill(bench.ref_of("Lot").await, "17").await.unwrap();
    bench.refused("click", json!({"text": "No such thing"}), ErrorKind::NotFound).await;
    bench.session.click(bench.ref_of("Find").await).await.unwrap();
    bench.saw(&["Ana 17"]).await;
    let history = bench.session.history().await.unwrap();
    let steps: Vec<Value> = history
        .lines()
        .iter()
        .map(|line| serde_json::from_str(&line.replace("\"17\"", "\"<<lot>>\"")).unwrap())
        .collect();
    assert!(steps.len() == 3 && steps.iter().all(|step| step.get("ref").is_none()), "{history}");
    bench.ok("store_procedure", json!({"name": "lot", "description": "Finds a lot.", "params": [{"name": "lot", "required": true}], "steps": steps})).await;
    layout
}

fn page(field: &str, button: &str, people: [&str; 2]) -> String {
    let rows: String = people.iter().map(|who| format!("<li><b>{who}</b> {button}")).collect();
    format!(
        "{field}<ul>{rows}</ul><script>found=e=>hit(e.closest('li').firstChild.textContent+' '+document.querySelector('input').value)</script>"
    )
}

#[tokio::test]
async fn a_recording_survives_a_redesign_or_stops() {
    let bench = Bench::new().await;
    let layout = record(&bench).await;
    let run = json!({"name": "lot", "params": {"lot": "<<lot>> 42"}});
    let redesign = |html: String| *layout.lock().unwrap() = html;

    let late = "<script>setTimeout(()=>m.innerHTML='<div><input id=x9 aria-label=Lot></div>',700)</script>";
    redesign(page(
        &format!("<button id=b onclick=hit(0)>Delete all</button><main id=m></main>{late}"),
        "<span><button class=new onclick=found(this)>Find</button></span>",
        ["Ben", "Ana"],
    ));
    assert!(!bench.ok("run_procedure", run.clone()).await.contains("healed"));
    bench.saw(&["Ana <<lot>> 42"]).await;

    redesign(page(
        "<input name=q aria-label=Parcel>",
        "<a href=# onclick=found(this)>Find ›</a>",
        ["Ana", "Ben"],
    ));
    assert_eq!(bench.ok("run_procedure", run.clone()).await.matches("healed").count(), 2);
    bench.saw(&["Ana <<lot>> 42"]).await;

    redesign(page("<input aria-label=Lot>", "<button id=b onclick=found(this)>Find</button>", ["Ben", "Cy"]));
    let failure = bench.refused("run_procedure", run, ErrorKind::NotFound).await;
    assert!(
        failure.contains("step 3")
            && failure.contains("button \"Find\" in \"Ben\"")
            && failure.contains("edit_procedure"),
        "{failure}"
    );
    bench.saw(&[]).await;
    assert!(bench.ok("run_procedure", json!({})).await.contains(r#""runs":3,"last_run_failed":true"#));
}

#[tokio::test]
async fn ten_pages_run_in_one_call_and_nothing_past_the_cap_is_lost() {
    let bench = Bench::new().await;
    let url = bench.site.route("/", |request| {
        let page: u32 = request.query.get("page").map_or(1, |page| page.parse().unwrap());
        let pager = if page < 10 {
            format!("<a href=?page={}>Next</a>", page + 1)
        } else {
            "<button disabled>Next</button>".to_owned()
        };
        let rows: String = (0..100).map(|row| format!("<p>row-{page}-{row} {}", "x".repeat(30))).collect();
        Response::page(format!(
            "<p>Banner</p>{pager}<div id=rows>{rows}</div>{}",
            if page < 10 { &pager } else { "" }
        ))
    });
    let steps = json!([
        {"action": "open", "url": url},
        {"action": "click", "text": "Accept cookies", "optional": true},
        {"action": "repeat", "times": 50, "steps": [{"action": "extract", "selector": "#rows"}], "next": {"text": "Next"}},
    ]);
    let mut reply = bench.ok("batch", json!({"steps": steps})).await;
    let mut rows = Vec::new();
    loop {
        assert!(reply.chars().count() <= 20_000 && !reply.contains("Banner"));
        rows.extend(reply.split_whitespace().filter(|word| word.starts_with("row-")).map(str::to_owned));
        let Some((_, offset)) = reply.lines().last().unwrap().split_once("next_offset=") else { break };
        reply = bench.ok("batch", json!({"offset": offset})).await;
    }
    assert_eq!(
        rows,
        (1..=10).flat_map(|page| (0..100).map(move |row| format!("row-{page}-{row}"))).collect::<Vec<_>>()
    );
}
