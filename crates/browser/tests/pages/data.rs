//! Rows, loops, downloads and responses.

use pagehand::Event;
use pagehand::action::{Click, Open, Read, Responses, Rows};
use pagehand::{Condition, ErrorKind, Step, StepStatus, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

const TICKETS: &str = "<table><tr><th>No<th>Days<th>
    <tr><td>T-1<td>40<td><button onclick=hit('T-1')>Close</button>
    <tr><td>T-11<td>3<td><button onclick=hit('T-11')>Close</button>
    <tr><td>T-12<td>100<td><button disabled>Close</button></table>";

#[tokio::test]
async fn rows_that_meet_a_rule_are_acted_on_and_the_run_tells_of_them() {
    let bench = Bench::new().await;
    bench.show(TICKETS).await;
    let mut events = bench.session.events();
    let close = Target::text("Close").within("<<row.No>>");
    let click = Step::from(Click::new(close.clone())).only_if(Condition::from(close).state("enabled"));
    let late = Rows::new().target(Target::text("T-11")).filter("days", ">30").columns(["No", "Days"]);
    let run = bench.session.batch([Step::each_row("row", late, [click])]).await.unwrap();
    bench.saw(&["T-1"]).await;
    let rows: Vec<(String, u32)> = run.tables()[0].deserialize().unwrap();
    assert_eq!(rows, [("T-1".to_owned(), 40), ("T-12".to_owned(), 100)]);
    assert_eq!(run.steps().last().unwrap().status(), StepStatus::Skipped);

    assert!(matches!(events.next().await, Some(Event::RunStarted { .. })));
    let mut worked = Vec::new();
    while let Some(event) = events.next().await.filter(|event| !matches!(event, Event::RunFinished { .. })) {
        let event = json!(event);
        worked.extend(
            event["question"]["record"]
                .as_str()
                .map(|record| (event["question"]["name"].clone(), record.contains("T-1"))),
        );
    }
    assert_eq!(worked, [(json!("Close"), true)]);
}

#[tokio::test]
async fn a_virtual_list_gives_each_row_once_and_a_model_reads_on_without_scrolling_again() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div id=s style='height:400px;overflow:auto'><div id=r style='height:8000px;position:relative'></div></div><script>
             (s.onscroll=()=>{const a=Math.max(0,(s.scrollTop/20|0)-5);r.innerHTML=[...Array(30).keys()].map(n=>a+n).filter(n=>n<400)
               .map(n=>`<div style='position:absolute;top:${20*n}px;display:flex'><div style=width:90px>n${n>>1}</div><div>${'word '.repeat(8)}</div></div>`).join('')})()
             </script>",
        )
        .await;
    assert!(!bench.session.rows().await.unwrap().gaps().is_empty());
    let rows = bench.session.rows().all(true).columns(["1"]).await.unwrap();
    assert_eq!(rows.rows().concat(), (0..400).map(|n| format!("n{}", n / 2)).collect::<Vec<_>>());
    assert!(rows.gaps().is_empty(), "{rows}");

    let first = bench.ok("rows", json!({"all": true})).await;
    let offset: usize = first.rsplit_once("next_offset=").unwrap().1.trim().parse().unwrap();
    bench.show("<p>Gone</p>").await;
    assert!(bench.ok("rows", json!({"all": true, "offset": offset})).await.contains("n199"));
}

#[tokio::test]
async fn pages_are_joined_and_one_that_fails_is_declared() {
    let bench = Bench::new().await;
    let page = |no: &str, next: &str| {
        format!("<table><tr><th>No<th>Sum<tr><td>{no}<td>1</table><a href={next}>Next</a>")
    };
    let broken = bench.site.respond(Response::of("text/html", "Back soon").status(503));
    let second = bench.site.respond(Response::of("text/html", page("B", &broken)));
    bench.show(page("A", &second)).await;
    let rows = bench.session.rows().next(Target::text("Next")).await.unwrap();
    assert_eq!((rows.rows().concat().concat(), rows.gaps().len()), ("A1B1".to_owned(), 1));

    let error = bench.session.batch([Step::from(Open::new(broken)), Read::new().into()]).await.unwrap_err();
    assert_eq!((error.status(), error.was_input_sent()), (Some(503), false));
    bench.show(page("A", &second)).await;
    let next = Step::from(Click::new(Target::text("Next")));
    assert!(bench.session.batch([next.clone(), next]).await.unwrap_err().was_input_sent());
}

#[tokio::test]
async fn a_download_is_read_and_its_neighbour_is_not() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.txt"), "mine").unwrap();
    let bench = Bench::whole(builder().download_dir(folder.path())).await;
    let file = bench.site.respond(Response::of(
        "text/csv",
        format!("\u{feff}no;town\r\n{}9;Zürich\r\n", "1;Bath\r\n".repeat(9000)),
    ));
    bench.show(format!("<a href={file} download=towns.csv>Export</a>")).await;
    bench.ok("click", json!({"text": "Export"})).await;
    bench.session.host().download(std::time::Duration::from_secs(30)).await.unwrap();
    assert!(
        bench.session.read().file("towns.csv").find("zürich").await.unwrap().markdown().contains("9;Zürich")
    );
    bench.refused("read", json!({"file": "own.txt"}), ErrorKind::NotFound).await;
}

#[tokio::test]
async fn xml_is_read_as_its_source() {
    let bench = Bench::new().await;
    let xml = "<order id=\"7\"><item sku=\"TEA\"/><net>10</net></order>";
    bench.session.open(bench.site.respond(Response::of("application/xml", xml))).await.unwrap();
    assert!(bench.read().await.contains(xml));
}

#[tokio::test]
async fn responses_are_masked_for_the_agent_and_in_the_har_and_only_kept_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let har = folder.path().join("run.har");
    let bench = Bench::with(builder().responses(true).har(&har).har_bodies(true)).await;
    let data =
        bench.site.respond(Response::of("application/json", r#"{"password":"hunter2","sold":[4711]}"#));
    bench
        .show(format!(
            "<p id=p></p><script>fetch('{data}').then(r=>r.json()).then(()=>p.append('Drawn'))</script>"
        ))
        .await;
    bench.ok("wait", json!({"text": "Drawn"})).await;
    let found = bench.ok("responses", json!({"find": "4711"})).await;
    assert!(found.contains("sold") && !found.contains("hunter2"), "{found}");
    assert_eq!(
        bench.session.run(Responses::new().id(1).path("/sold/0")).await.unwrap().lines(),
        ["/sold/0 4711"]
    );
    bench.session.close().await.unwrap();
    let har = std::fs::read_to_string(har).unwrap();
    assert!(har.contains("[4711]") && !har.contains("hunter2"), "{har}");

    Bench::new().await.refused("responses", json!({}), ErrorKind::Denied).await;
}
