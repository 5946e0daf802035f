use std::sync::atomic::{AtomicU32, Ordering};

use pagehand_testing::{Bench, Response};
use serde_json::{Value, json};

use crate::recorded;

fn repeat(next: Value) -> Value {
    json!({"action": "repeat", "times": 6, "steps": [{"action": "read", "selector": "#row"}], "next": next})
}

async fn rows_read(bench: &Bench, step: Value) -> String {
    let reply = bench.ok("batch", json!({"steps": [step]})).await;
    reply.lines().filter_map(|line| line.strip_prefix("Row ")).collect()
}

#[tokio::test]
async fn each_page_is_read_once_however_the_pager_ends() {
    let bench = Bench::new().await;
    for (index, last) in [
        "<a class=disabled>Next</a>",
        "<a style=cursor:pointer onclick=''>Next</a>",
        "<span>Next</span>",
        "<a href=#>Next</a>",
        "<a href=?page=2>Next</a>",
        "<a href=?page=1>Next</a>",
        "<a href=/elsewhere>Next steps for your garden</a>",
    ]
    .into_iter()
    .enumerate()
    {
        let loads = AtomicU32::new(0);
        let url = bench.site.route(&format!("/{index}"), move |request| {
            let page = &request.query["page"];
            let next = if page == "1" { "<a href=?page=2>Next</a>" } else { last };
            let took = loads.fetch_add(1, Ordering::Relaxed);
            Response::page(format!(
                "<p id=row>Row {page}<div style=height:1500px></div>{next}<p>Served in {took} ms"
            ))
        });
        bench.session.open(url + "?page=1").await.unwrap();
        assert_eq!(rows_read(&bench, repeat(json!({"text": "Next"}))).await, "12", "{last}");
    }
}

#[tokio::test]
async fn a_scripted_pager_is_followed_and_its_repeat_is_recorded_as_one_step() {
    let bench = Bench::new().await;
    let page =
        "<p id=row>Row 1</p><a onclick=\"if(n<3)row.innerText='Row '+ ++n\">Next</a><script>n=1</script>";
    bench.show(page).await;
    assert_eq!(rows_read(&bench, repeat(json!({"ref": bench.ref_of("Next").await}))).await, "123");
    let steps = recorded(&bench, 9, &[]).await;
    assert_eq!(
        steps.as_array().unwrap()[1..],
        [repeat(json!({"locator": {"role": "clickable", "name": "Next"}}))]
    );
    bench.show(page).await;
    assert_eq!(rows_read(&bench, steps[1].clone()).await, "123");
}
