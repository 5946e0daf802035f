//! Events, the trace and its viewer, and the HAR.

use std::path::Path;
use std::time::{Duration, SystemTime};

use futures_util::StreamExt;
use pagehand::person::Input;
use pagehand::{ErrorKind, Target};
use pagehand_testing::{Bench, Response, builder, eventually};
use serde_json::{Value, json};

use crate::{assert_owner_only, json_file, secret};

fn steps(folder: &Path) -> Vec<Value> {
    let text = std::fs::read_to_string(folder.join("steps.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn header_of(message: &Value, name: &str) -> Value {
    let is_it = |header: &&Value| header["name"].as_str().unwrap().eq_ignore_ascii_case(name);
    message["headers"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .map_or(Value::Null, |header| header["value"].clone())
}

/// Whether a point of a picture is the grey of a blank.
fn is_blank_at(folder: &Path, picture: &Value, (x, y): (u32, u32)) -> bool {
    let pixels = image::open(folder.join(picture["file"].as_str().unwrap())).unwrap().into_rgb8();
    pixels.get_pixel(x, y).0.iter().all(|part| (64..230).contains(part))
}

#[tokio::test]
async fn events_are_a_stream_of_json_that_says_when_where_and_who() {
    let (folder, began) = (tempfile::tempdir().unwrap(), SystemTime::now());
    let bench = Bench::with(builder().download_dir(folder.path())).await;
    let (events, id) = (bench.session.events(), bench.session.id());
    let file = bench
        .site
        .respond(Response::of("text/csv", "a").header("Content-Disposition", "attachment; filename=a.csv"));
    bench.show(format!("<a href={file}>Export</a>")).await;
    bench.session.click(Target::text("Export")).await.unwrap();
    bench.session.host().download(Duration::from_secs(60)).await.unwrap();
    bench.session.host().evaluate::<()>("history.pushState(0, '', '#later')").await.unwrap();
    bench.session.seat().take_over().await.unwrap();
    drop(bench);

    let events: Vec<_> = events.collect().await;
    assert!(
        events.iter().all(|event| event.meta().is_some_and(|meta| meta.session == id && meta.time >= began))
    );
    let line = |event: Value| {
        format!("{} {} {} {}", event["kind"], event["call"], event["by"], event["state"]).replace('"', "")
    };
    let lines: Vec<_> = events.iter().map(|event| line(json!(event))).collect();
    for wanted in [
        "action 1 model null",
        "navigation 1 model null",
        "decision 2 host null",
        "download 2 host began",
        "navigation null page null",
        "control null person null",
    ] {
        assert!(lines.contains(&wanted.to_owned()), "{wanted} is not among {lines:#?}");
    }
    let saved = events.iter().map(|event| json!(event)).find(|event| event["state"] == "saved").unwrap();
    assert_eq!(saved["path"], json!(folder.path().join("a.csv")));
    assert!(saved["time"].as_str().unwrap().ends_with('Z'));
}

#[tokio::test]
async fn a_trace_is_whole_after_each_call_and_its_viewer_shows_the_element_and_runs_no_page_text() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace");
    let bench = Bench::with(builder().trace(&trace).viewport(640, 400)).await;
    let attack = "&lt;/script>&lt;img src=x onerror=document.title='owned'>&lt;!--";
    bench
        .show(format!(
            "<input type=password aria-label=Password><p style=height:2000px>{attack}</p>\
             <button style='width:100px;height:40px;border:0;background:#00f;color:#00f' onclick=remove()>Pay</button>"
        ))
        .await;
    bench.ok("click", json!({"text": "Pay"})).await;
    bench.refused("fill", json!({"text": "Password", "value": "hunter22"}), ErrorKind::SensitiveField).await;
    bench.refused("fil", json!({"text": "Password", "value": "hunter22"}), ErrorKind::InvalidInput).await;
    // Nothing has been closed, so these are the files that a killed host would leave.
    let calls = steps(&trace);
    let facts: Vec<_> = calls
        .iter()
        .map(|call| json!([call["version"], call["call"], call["by"], call["name"], call["error"]]))
        .collect();
    let wanted = json!([
        [1, 1, "model", "open", null],
        [1, 2, "model", "click", null],
        [1, 3, "model", "fill", "sensitive_field"],
        [1, 4, "model", "fil", "invalid_input"]
    ]);
    assert_eq!(json!(facts), wanted);
    assert_eq!(
        (&calls[1]["arguments"], &calls[2]["arguments"]["value"]),
        (&json!({"text": "Pay"}), &json!("***"))
    );
    let picture = &calls[1]["actions"][0]["picture"];
    let [x, y] = ["x", "y"].map(|side| picture["element"][side].as_f64().unwrap());
    let file = trace.join(picture["file"].as_str().unwrap());
    let [red, _, blue] = image::open(&file).unwrap().into_rgb8().get_pixel(x as u32 + 50, y as u32 + 20).0;
    assert!(red < 40 && blue > 200, "the picture does not show the button in its box");
    for path in [&trace, &file, &trace.join("index.html"), &trace.join("steps.jsonl")] {
        assert_owner_only(path);
    }

    // The page alone, cut off in the middle of a write.
    let html = std::fs::read_to_string(trace.join("index.html")).unwrap()
        + r#"<script type="application/json" class="step">{"ver"#;
    assert!(!html.contains("hunter22"));
    let viewer = bench.browser.context().viewport(1280, 800).session().await.unwrap();
    viewer.open(bench.site.respond(Response::of("text/html", html))).await.unwrap();
    assert!(viewer.read().selector("#reply").await.unwrap().markdown().contains("</script><img src=x"));
    viewer.press("ArrowDown").await.unwrap();
    let script = "(([mark, all]) => [document.title, caption.textContent, picture.naturalWidth > 0, Math.round((mark.y - all.y) / all.height * 400)])\
        ([mark, picture].map(element => element.getBoundingClientRect()))";
    let (title, caption, is_drawn, top): (String, String, bool, f64) =
        viewer.host().evaluate(script).await.unwrap();
    assert!(
        title == "pagehand trace" && caption.contains("button \"Pay\"") && is_drawn && (top - y).abs() <= 1.0,
        "{title} {caption} {top} {y}"
    );
    assert_eq!(steps(&trace.join(format!("session-{}", viewer.id()))).len(), 3);

    let waiting = bench.session.wait(pagehand::action::Wait::text("Never"));
    tokio::time::timeout(Duration::from_millis(100), waiting).await.unwrap_err();
    assert!(eventually(|| steps(&trace).last().unwrap()["error"] == "cancelled").await);
}

#[tokio::test]
async fn a_har_has_the_real_headers_and_bodies_of_each_hop() {
    let folder = tempfile::tempdir().unwrap();
    let (file, with_cookies) = (folder.path().join("a.har"), folder.path().join("b.har"));
    let bench = Bench::with(builder().har(&file).secrets(secret("password", "tr0ub4dor&3"))).await;
    let home = bench.site.page("<p>Home");
    bench.site.route("/in", move |_| {
        Response::redirect(&home).header("Set-Cookie", "sid=s3ss10n; HttpOnly").header("Set-Cookie", "b=2")
    });
    let form = bench.site.page(
        "<form method=post action=/in><input name=user value=ana><input type=password name=a aria-label=Password>\
         <input type=password name=b value=prefilled></form><button onclick=\"fetch('/api', {method: 'PUT', body: JSON.stringify({note: 'x'.repeat(9000)})})\
         .then(() => document.forms[0].submit())\">Enter</button>",
    );
    let asking = bench.browser.context().har(&with_cookies).har_cookies(true).session().await.unwrap();
    for session in [&bench.session, &asking] {
        session.open(&form).await.unwrap();
        session.fill(Target::text("Password"), "$password").await.unwrap();
        session.click(Target::text("Enter")).await.unwrap();
        session.close().await.unwrap();
    }

    assert_owner_only(&file);
    let har = json_file(&file);
    let entries: Vec<_> = har["log"]["entries"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["_resourceType"] != "other")
        .collect();
    let outline: Vec<_> = entries
        .iter()
        .map(|entry| json!([entry["request"]["method"], entry["response"]["status"]]))
        .collect();
    assert_eq!(
        (&har["log"]["version"], json!(outline)),
        (&json!("1.2"), json!([["GET", 200], ["PUT", 404], ["POST", 302], ["GET", 200]]))
    );
    assert_eq!(entries[1]["request"]["postData"]["text"].as_str().unwrap().len(), 9011);
    let (post, next) = (entries[2], &entries[3]["request"]);
    assert_eq!(post["request"]["postData"]["text"], "user=ana&a=$password&b=***");
    assert_eq!(post["response"]["redirectURL"], next["url"]);
    assert_eq!(
        post["response"]["cookies"],
        json!([{"name": "sid", "value": "***"}, {"name": "b", "value": "***"}])
    );
    let received = bench.site.requests().into_iter().find(|request| request.path == "/in").unwrap();
    for (name, value) in &received.headers {
        assert_eq!(header_of(&post["request"], name), json!(value), "{name}");
    }
    assert_eq!(header_of(next, "cookie"), "sid=***; b=***");
    assert!(
        !har.to_string().contains("s3ss10n")
            && json_file(&with_cookies).to_string().contains("sid=s3ss10n; b=2")
    );
}

#[tokio::test]
async fn what_a_person_typed_is_in_no_record_even_when_the_agent_sends_it_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let bench =
        Bench::with(builder().trace(folder.path()).har(folder.path().join("a.har")).viewport(640, 400)).await;
    let echo = bench.site.route("/echo", |request| Response::page(format!("<p>Thanks for {}", request.body)));
    bench
        .show(format!(
            "<form method=post action={echo}><input name=note aria-label=Note autofocus style='position:fixed;top:0;left:0;width:300px;height:50px' \
             oninput=\"fetch('/suggest/' + value)\"><p style=margin-top:80px><input name=city aria-label=City><button>Send</button></form>"
        ))
        .await;
    bench.session.handoff("Write the note").await.unwrap();
    for text in ["dear", " diary"] {
        bench.session.seat().send(Input::Text { text: text.to_owned() }).await.unwrap();
    }
    assert!(eventually(|| bench.site.requests().iter().any(|request| request.path.contains("diary"))).await);
    assert!(bench.session.resume().await.unwrap().to_string().contains("dear diary"));
    bench.ok("fill", json!({"text": "City", "value": "Oslo"})).await;
    assert!(bench.ok("click", json!({"text": "Send"})).await.contains("dear+diary"));
    bench.session.close().await.unwrap();

    let calls = steps(folder.path());
    assert_eq!(
        [0, 1].map(|call| is_blank_at(folder.path(), &calls[call]["picture"], (250, 25))),
        [false, true]
    );
    let text =
        ["steps.jsonl", "a.har"].map(|file| std::fs::read_to_string(folder.path().join(file)).unwrap());
    assert!(
        text.iter().all(|text| !text.contains("dear") && text.contains("note=***&city=Oslo")),
        "{text:#?}"
    );
}

#[tokio::test]
async fn a_record_that_cannot_be_written_stops_the_first_call_before_it_acts() {
    let bench = Bench::with(builder().har(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml/a.har"))).await;
    let refusal = bench.refused("open", json!({"url": bench.site.page("")}), ErrorKind::Storage).await;
    assert!(refusal.contains("a.har") && bench.site.requests().is_empty(), "{refusal}");
}
