//! The host's own handle.

use std::collections::BTreeMap;
use std::time::Duration;

use pagehand::action::{Click, Read};
use pagehand::{ErrorKind, Reach, Step, Target};
use pagehand_testing::{Bench, builder};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::secret;

#[tokio::test]
async fn scripts_and_commands_run_unmasked_and_leave_the_models_history_and_notices_alone() {
    let bench = Bench::with(builder().secrets(secret("key", "plum-9"))).await;
    let host = bench.session.host();
    assert_eq!(host.url().await.unwrap_err().kind(), ErrorKind::InvalidInput);
    host.add_init_script("window.seed = 7");
    let frame = bench.site.cross_site(&bench.site.page("<script>hit(seed + window.more)</script>"));
    host.cdp("Emulation.setCPUThrottlingRate", json!({"rate": 1})).await.unwrap();
    host.add_init_script("window.more = 1");
    let url = bench.site.page(format!("<p style=height:2000px>plum-9</p><iframe src={frame}></iframe>"))
        + "?token=abcdef";
    bench.ok("open", json!({"url": url})).await;
    bench.saw(&["8"]).await;
    let history = bench.session.history().await.unwrap().lines().to_vec();

    assert_eq!(host.url().await.unwrap(), url);
    assert_eq!(
        host.evaluate::<String>("alert('Hello'); document.querySelector('p').textContent").await.unwrap(),
        "plum-9"
    );
    assert_eq!(
        host.evaluate::<BTreeMap<String, Vec<u8>>>("async () => ({a: [seed]})").await.unwrap()["a"],
        [7]
    );
    assert_eq!(host.evaluate::<u64>("2n ** 60n").await.unwrap(), 1 << 60);
    host.evaluate::<()>("undefined").await.unwrap();
    let text = "'); hit('ran'); ('\u{2028}";
    assert_eq!(
        host.evaluate_with::<String>("given => given.text", json!({"text": text})).await.unwrap(),
        text
    );
    for (script, words) in [
        ("throw new Error('No plum-9')", "No $key"),
        ("(", "SyntaxError"),
        ("'a'", "does not fit u8"),
        ("window", "refused"),
    ] {
        let error = host.evaluate::<u8>(script).await.unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(words), "{error}");
    }
    let answer = host.cdp("Runtime.evaluate", json!({"expression": "seed"})).await.unwrap();
    assert_eq!(answer["result"]["value"], 7);
    assert_eq!(host.cdp("No.such", Value::Null).await.unwrap_err().kind(), ErrorKind::InvalidInput);

    let height = |png: Vec<u8>| u32::from_be_bytes(png[20..24].try_into().unwrap());
    assert_eq!(height(host.screenshot().await.unwrap()), 800);
    assert!(height(host.full_page_screenshot().await.unwrap()) > 2000);
    let printed = pagehand::dom_reader::Dom::from_pdf(&host.pdf().await.unwrap(), None).unwrap();
    assert!(printed.root().visible_text(100).contains("plum-9"));

    assert_eq!(bench.session.history().await.unwrap().lines(), history);
    assert!(bench.ok("snapshot", json!({})).await.contains("An alert was dismissed"));
    assert!(bench.session.toolset().tools().iter().all(|tool| !tool.name().contains("eval")));

    let hasty = bench.browser.context().timeout(Duration::from_secs(8)).session().await.unwrap();
    assert_eq!(
        hasty.host().evaluate::<()>("() => { for (;;); }").await.unwrap_err().kind(),
        ErrorKind::Timeout
    );
    assert_eq!(hasty.host().evaluate::<u8>("1 + 1").await.unwrap(), 2);
}

#[tokio::test]
async fn a_secret_that_is_added_later_is_typed_and_masked_in_its_session_alone() {
    let bench = Bench::new().await;
    let other = bench.browser.session().await.unwrap();
    let page = bench
        .site
        .page("<p>Yours is 481516</p><input autocomplete=one-time-code aria-label=Code onchange=hit(value)>");
    bench.session.open(&page).await.unwrap();
    assert!(bench.read().await.contains("481516"));
    bench.session.host().add_secret("code", "481516", ["127.0.0.1"]).unwrap();
    assert!(bench.read().await.contains("Yours is $code"));
    bench.session.host().add_secret("code", "234200", ["127.0.0.1"]).unwrap();
    bench.ok("fill", json!({"text": "Code", "value": "$code", "submit": true})).await;
    bench.saw(&["234200"]).await;
    assert!(bench.read().await.contains("Yours is $code"));
    other.open(&page).await.unwrap();
    assert_eq!(
        other.fill(Target::text("Code"), "$code").await.unwrap_err().kind(),
        ErrorKind::SensitiveField
    );
}

#[tokio::test]
async fn tables_matches_and_the_readings_of_a_failed_run_are_data() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Line {
        #[serde(rename = "Item")]
        item: String,
        #[serde(rename = "Price / Net")]
        net: Option<f64>,
        #[serde(rename = "Count")]
        count: Option<u32>,
    }

    let bench = Bench::with(builder().reach(Reach::All)).await;
    let frame = bench.site.cross_site(&bench.site.page("<p class=card data-id=4>Framed"));
    bench
        .show(format!(
            "<meta name=author content=Ada><section><table><thead><tr><th rowspan=2>Item<th colspan=2>Price<th rowspan=2>Count\
             <tr><th>Net<th>Gross<tbody><tr><td rowspan=2>Tea | <b>green</b><td>1.5<td>2<td><input value=3>\
             <tr><td colspan=2><td><input type=password value=44><tr hidden><td>Hidden</table></section>\
             <div role=grid aria-rowcount=100><div role=row><span role=columnheader>Name</span></div>\
             <div role=row><span role=gridcell>Acme</span></div></div>\
             <p class=card data-id=1>One <a href=/a?token=abc>more</a><s hidden>no</s><p class=card hidden data-id=2>Two</p>\
             <div><template shadowrootmode=open><a class=card href=/b>Three</a></template></div><iframe src={frame}></iframe>\
             <div id=many>{}</div>",
            "<i>x</i>".repeat(1000)
        ))
        .await;
    let (host, origin) = (bench.session.host(), bench.site.origin());

    let table = host.table("section").await.unwrap();
    let line = |net, count| Line { item: "Tea | green".to_owned(), net, count };
    assert_eq!(table.deserialize::<Line>().unwrap(), [line(Some(1.5), Some(3)), line(None, None)]);
    let misfit = table.deserialize::<(u8,)>().unwrap_err().to_string();
    assert!(misfit.contains("Row 1") && misfit.contains("column \"Item\""), "{misfit}");
    let grid = host.table("[role=grid]").await.unwrap();
    assert_eq!((grid.headers(), grid.rows()), (&["Name".to_owned()][..], &[vec!["Acme".to_owned()]][..]));
    assert!(grid.gaps().len() == 1 && grid.gaps()[0].reason().contains("98"), "{:?}", grid.gaps());
    for (selector, kind) in
        [("body", ErrorKind::Ambiguous), ("p", ErrorKind::NotFound), ("[", ErrorKind::InvalidInput)]
    {
        assert_eq!(host.table(selector).await.unwrap_err().kind(), kind);
    }

    let wanted = json!([
        {"text": "One more", "links": [format!("{origin}/a?token=abc")], "attributes": {"data-id": "1"}, "shown": true},
        {"text": "", "links": [], "attributes": {"data-id": "2"}, "shown": false},
        {"text": "Three", "links": [format!("{origin}/b")], "attributes": {}, "shown": true},
        {"text": "Framed", "links": [], "attributes": {"data-id": "4"}, "shown": true},
    ]);
    assert_eq!(json!(host.matches(".card", &["data-id"]).await.unwrap()), wanted);
    assert_eq!(
        host.matches("meta[name=author]", &["content"]).await.unwrap()[0].attribute("content"),
        Some("Ada")
    );
    assert_eq!(
        host.matches("#many i", &[]).await.unwrap().iter().filter(|found| found.text() == "x").count(),
        1000
    );

    let steps =
        [Step::from(Read::new().target(Target::selector("[data-id='4']"))), Click::new(99_999).into()];
    assert_eq!(bench.session.batch(steps).await.unwrap_err().readings(), ["Framed"]);
}
