//! Dialogs, pop-ups, downloads, uploads, screenshots and logs.

use pagehand::{ErrorKind, Notice, Reach, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

#[tokio::test]
async fn dialogs_are_reported_and_answered() {
    let bench = Bench::new().await;
    let session = &bench.session;
    bench
        .show(
            "<button onclick=\"alert('Saved');out.textContent='after'\">Alert</button><button onclick=\"out.textContent=prompt('Name?','Ana')\">Prompt</button>
             <button onmousedown=\"hit(confirm('Sure?'))\">Confirm</button><p id=out></p><script>onbeforeunload=e=>e.preventDefault()</script>",
        )
        .await;
    let alerted = session.click(Target::text("Alert")).await.unwrap();
    assert_eq!((alerted.notices(), alerted.text()), (&[Notice::Alert("Saved".into())][..], "after"));

    assert!(bench.ok("click", json!({"text": "Prompt"})).await.contains("Name?"));
    assert!(bench.refused("read", json!({}), ErrorKind::DialogOpen).await.contains("Name?"));
    assert!(bench.ok("dialog", json!({"accept": true, "text": "Ben"})).await.contains("Ben"));
    bench.refused("dialog", json!({"accept": true}), ErrorKind::NotFound).await;

    session.click(Target::text("Confirm")).await.unwrap();
    session.dialog(false).await.unwrap();
    bench.saw(&["false"]).await;

    let elsewhere = bench.site.page("<p>elsewhere");
    for (accept, expected) in [(false, "Ben"), (true, "elsewhere")] {
        assert!(matches!(session.open(&elsewhere).await.unwrap().notices(), [Notice::Dialog { .. }]));
        session.dialog(accept).await.unwrap();
        assert!(bench.read().await.ends_with(expected));
    }
}

#[tokio::test]
async fn a_pop_up_takes_the_place_of_its_opener_and_is_requested_once() {
    let bench = Bench::new().await;
    let echo = bench.site.route("/echo", |request| Response::page(format!("<p>Opened {}", request.body)));
    bench
        .show(format!(
            "<a href={echo} target=_blank>Link</a><a href={echo}>Plain</a><form method=post action={echo} target=_blank><button name=a value=1>Form</button></form>
             <button onclick=\"const w=window.open();setTimeout(()=>w.location='{echo}',50)\">Script</button>"
        ))
        .await;
    for (arguments, expected) in [
        (json!({"text": "Link"}), "Opened"),
        (json!({"text": "Form"}), "Opened a=1"),
        (json!({"text": "Script"}), "Opened"),
        (json!({"text": "Plain", "button": "middle"}), "Opened"),
    ] {
        let reply = bench.ok("click", arguments.clone()).await;
        assert!(reply.contains(expected), "{arguments}: {reply}");
        assert!(bench.session.back().await.unwrap().text().contains("Link"));
    }
    assert_eq!(bench.session.forward().await.unwrap().text(), "Opened");
    assert_eq!(bench.site.requests().iter().filter(|request| request.path == "/echo").count(), 4);
    bench.refused("tabs", json!({"op": "list"}), ErrorKind::Denied).await;
}

#[tokio::test]
async fn with_tabs_a_pop_up_keeps_its_opener() {
    let bench = Bench::whole(builder().tabs(true)).await;
    let popup = bench.site.page("<title>Sign-in</title><button onclick=\"opener.out.textContent='Signed in';window.close()\">Allow</button>");
    bench.show(format!("<button onclick=\"window.open('{popup}')\">Start</button><p id=out></p>")).await;
    let start = bench.ref_of("Start").await;
    bench.session.click(start).await.unwrap();
    assert!(
        bench.ok("tabs", json!({"op": "list"})).await.contains(&format!("tab 2 \"Sign-in\" {popup} current"))
    );
    bench.refused("click", json!({"ref": start}), ErrorKind::StaleRef).await;
    assert!(bench.session.click(Target::text("Allow")).await.unwrap().text().contains("Signed in"));

    bench.ok("tabs", json!({"op": "open", "url": bench.site.page("third")})).await;
    assert!(bench.ok("tabs", json!({"op": "switch", "tab": 1})).await.contains("Signed in"));
    assert!(bench.ok("tabs", json!({"op": "close"})).await.contains("third"));
    bench.refused("tabs", json!({"op": "switch", "tab": 1}), ErrorKind::NotFound).await;
}

#[tokio::test]
async fn a_switch_waits_for_a_tab_that_began_to_load_in_the_background() {
    let bench = Bench::with(builder().tabs(true)).await;
    let slow = bench.site.respond(Response::of("text/javascript", "").after(2000));
    let late =
        bench.site.page(format!("<p>Head</p><script>hit('head')</script><script src={slow}></script>Tail"));
    bench
        .show(format!("<script>(c=new BroadcastChannel('go')).onmessage=()=>location='{late}'</script>"))
        .await;
    let second = bench.site.page("<button onclick=\"new BroadcastChannel('go').postMessage(1)\">Go</button>");
    bench.ok("tabs", json!({"op": "open", "url": second})).await;
    bench.ok("click", json!({"text": "Go"})).await;
    bench.saw(&["head"]).await;
    bench.ok("hover", json!({"text": "Go"})).await;
    let shown = bench.ok("tabs", json!({"op": "switch", "tab": 1})).await;
    assert!(shown.contains("Tail"), "{shown}");
}

fn attachment(name: &str) -> Response {
    Response::of("text/csv", "a,b").header("Content-Disposition", &format!("attachment; filename=\"{name}\""))
}

#[tokio::test]
async fn downloads_are_cancelled_and_reported() {
    let bench = Bench::whole(builder()).await;
    let file = bench.site.respond(attachment("ledger.csv"));
    bench.show(format!("<a href={file}>Same</a> <a href={file} target=_blank>New</a> <a download=ledger.csv href=data:,x>Made</a>
                        <a href={file} target=f>Framed</a> <iframe name=f hidden></iframe>")).await;
    let cancelled = [Notice::DownloadCancelled("ledger.csv".into())];
    for name in ["Same", "New", "Made", "Framed"] {
        assert_eq!(bench.session.click(Target::text(name)).await.unwrap().notices(), cancelled, "{name}");
    }
    assert_eq!(bench.session.open(file).await.unwrap().notices(), cancelled);
    assert!(bench.read().await.contains("Same"));
}

#[tokio::test]
async fn a_download_that_is_slow_to_begin_is_in_the_reply_of_its_click() {
    let bench = Bench::whole(builder()).await;
    let file = bench.site.respond(attachment("ledger.csv").after(400));
    let script = format!("Object.assign(document.createElement('a'),{{download:'',href:'{file}'}}).click()");
    bench
        .show(format!("<a download href={file}>Link</a> <button onclick=\"{script}\">Script</button>"))
        .await;
    for name in ["Link", "Script"] {
        let outcome = bench.session.click(Target::text(name)).await.unwrap();
        assert_eq!(outcome.notices(), [Notice::DownloadCancelled("ledger.csv".into())], "{name}");
    }
}

#[tokio::test]
async fn downloads_are_saved_under_safe_and_free_names() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench::whole(builder().download_dir(folder.path())).await;
    bench.show(format!("<a href={}>Get</a>", bench.site.respond(attachment("ledger.csv")))).await;
    for name in ["ledger.csv", "ledger (2).csv"] {
        let path = folder.path().join(name);
        assert_eq!(
            bench.session.click(Target::text("Get")).await.unwrap().notices(),
            [Notice::DownloadSaved(path.clone())]
        );
        assert_eq!(std::fs::read_to_string(path).unwrap(), "a,b");
    }
    let outcome = bench.session.open(bench.site.respond(attachment("../../.profile"))).await.unwrap();
    assert!(
        matches!(outcome.notices(), [Notice::DownloadSaved(path)] if path.parent() == Some(folder.path())),
        "{outcome}"
    );
}

#[tokio::test]
async fn uploads_reach_inputs_and_styled_buttons() {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("cv.txt"), "my work").unwrap();
    let bench = Bench::with(builder().upload_root(root.path())).await;
    bench
        .show(
            "<input id=f type=file hidden onchange=\"files[0].text().then(hit);value=''\"><button onclick=f.click()>Attach</button>
             <button onclick=\"const i=document.createElement('input');i.type='file';i.onchange=()=>i.files[0].text().then(hit);i.click()\">Detached</button>
             <button>Idle</button>",
        )
        .await;
    for target in [Target::text("Attach"), Target::text("Detached"), Target::selector("#f")] {
        bench.session.upload(target, ["cv.txt"]).await.unwrap();
        bench.saw(&["my work"]).await;
    }
    bench.refused("upload", json!({"text": "Idle", "paths": ["cv.txt"]}), ErrorKind::NotOperable).await;
    bench
        .refused("upload", json!({"selector": "#f", "paths": ["cv.txt", "cv.txt"]}), ErrorKind::InvalidInput)
        .await;
    assert_eq!(bench.session.click(Target::text("Attach")).await.unwrap().notices(), [Notice::FileChooser]);
}

#[tokio::test]
async fn full_reach_operates_nested_foreign_frames_and_closed_roots() {
    let bench = Bench::with(builder().reach(Reach::All)).await;
    let inner = bench.site.page("<button onclick=\"hit('inner');textContent='Done'\">Inner</button>");
    let outer = bench
        .site
        .cross_site(&bench.site.page(format!("<div style=height:400px></div><iframe src={inner}></iframe>")));
    let closed =
        crate::shadow("closed", "<button onclick=hit('root')><slot></slot></button>", "<b>Sealed</b>");
    bench.show(format!("<div style=height:1500px></div><iframe style=margin-left:200px height=300 width=400 src={outer}></iframe>{closed}")).await;
    assert_eq!(bench.session.click(Target::text("Inner")).await.unwrap().entries()[0].name(), "Done");
    bench.session.click(Target::text("Sealed")).await.unwrap();
    bench.saw(&["inner", "root"]).await;
}

#[tokio::test]
async fn a_screenshot_blanks_sensitive_fields_and_logs_show_failures() {
    let bench = Bench::new().await;
    let red = "style='position:absolute;left:0;top:0;width:100px;height:40px;background:red;border:0'";
    let card = format!("<input {red} autocomplete=cc-number value=4242><script>hit('framed')</script>");
    let frame = bench.site.cross_site(&bench.site.page(card));
    bench
        .show(format!(
            "<input {red} type=password value=x><div style=position:relative;top:100px;height:3000px><input {red} aria-label=Town value=x></div>
             <iframe src={frame} style='position:absolute;left:300px;top:0;border:0'></iframe>
             <script>console.error('chart', 'failed');fetch('/gone');throw new Error('boom')</script>"
        ))
        .await;
    bench.saw(&["framed"]).await;
    let pixels = image::load_from_memory(bench.session.screenshot().await.unwrap().image().bytes())
        .unwrap()
        .into_rgb8();
    assert_eq!(
        [(80, 20), (80, 130), (380, 20)].map(|(x, y)| pixels.get_pixel(x, y).0),
        [[128; 3], [255, 0, 0], [128; 3]]
    );
    let marked = bench.call("screenshot", json!({"marks": true, "full_page": true})).await;
    let height: u32 = marked.images().iter().map(|part| part.height()).sum();
    assert!(height > 3000 && marked.text().contains("textbox \"Town\""), "{marked}");
    assert!(bench.call("screenshot", json!({"text": "Town"})).await.images()[0].width() < 110);

    let logs = bench.ok("logs", json!({})).await;
    assert!(["chart failed", "404", "/gone", "boom"].iter().all(|words| logs.contains(words)), "{logs}");
}
