//! Each way out is tried against a second server, which must see no connection at all.

use pagehand::{ErrorKind, Hosts, Notice, Policy, Target};
use pagehand_testing::{Bench, Response, Site, builder, eventually};
use serde_json::json;

/// The ways by which a page reaches `AWAY` by itself.
const QUIET_WAYS: [&str; 15] = [
    "<img src=AWAY>",
    "<iframe src=AWAY></iframe>",
    "<iframe src=REDIRECT></iframe>",
    "<link rel=stylesheet href=AWAY>",
    "<object data=AWAY></object>",
    "<script>fetch('AWAY')</script>",
    "<script>navigator.sendBeacon('AWAY')</script>",
    "<script>new EventSource('AWAY')</script>",
    "<script>new WebSocket('AWAY'.replace('http','ws'))</script>",
    "<script>new Worker('WORKER')</script>",
    "<script>new SharedWorker('WORKER')</script>",
    "<script>navigator.serviceWorker.register('WORKER')</script>",
    "<link rel=prefetch href=AWAY>",
    "<link rel=preload as=fetch href=AWAY>",
    "<iframe srcdoc='<img src=AWAY>' sandbox></iframe>",
];
/// These are off in every profile of ours, so they reach nothing even without a fence.
const SPECULATION: &str = r#"<link rel=preconnect href=AWAY><script type=speculationrules>{"prefetch":[{"urls":["AWAY"]}],"prerender":[{"urls":["AWAY"]}]}</script>"#;
const LOUD_WAYS: [&str; 7] = [
    "<a href=AWAY>Go</a>",
    "<a href=REDIRECT>Go</a>",
    "<a href=AWAY target=_blank>Go</a>",
    "<a href=REDIRECT target=_blank rel=noreferrer>Go</a>",
    "<button onclick=\"location='AWAY'\">Go</button>",
    "<button onclick=\"window.open('AWAY')\">Go</button>",
    "<form method=post action=AWAY><button>Go</button></form>",
];

fn aimed(way: &str, home: &Site, outside: &Site) -> String {
    let away = outside.cross_site(&outside.page("outside"));
    let worker = home.respond(Response::of("text/javascript", format!("fetch('{away}')")));
    way.replace("AWAY", &away)
        .replace("REDIRECT", &home.respond(Response::redirect(&away)))
        .replace("WORKER", &worker)
}

#[tokio::test]
async fn without_a_fence_each_quiet_way_gets_out() {
    let bench = Bench::new().await;
    for way in QUIET_WAYS.into_iter().filter(|way| !way.contains("prefetch")) {
        let outside = Site::start();
        bench.show(aimed(way, &bench.site, &outside)).await;
        assert!(eventually(|| outside.connections() > 0).await, "{way} proves nothing");
    }
}

#[tokio::test]
async fn the_fence_holds_with_a_persistent_profile_and_in_a_private_session() {
    let data = tempfile::tempdir().unwrap();
    let fence = Policy::trusted().only(Hosts::parse(["127.0.0.1"]).unwrap());
    let mut bench = Bench::whole(builder().policy(fence).isolated(false).data_dir(data.path())).await;
    let outside = Site::start();
    for _ in 0..2 {
        for url in ["AWAY", "REDIRECT", "data:text/html,x"] {
            bench.refused("open", json!({"url": aimed(url, &bench.site, &outside)}), ErrorKind::Denied).await;
        }
        bench.show(aimed(&(QUIET_WAYS.concat() + SPECULATION), &bench.site, &outside)).await;
        bench.ok("wait", json!({"ms": 1500})).await;
        for way in LOUD_WAYS {
            bench.show(aimed(way, &bench.site, &outside)).await;
            let outcome = bench.session.click(Target::text("Go")).await.unwrap();
            assert!(outcome.notices().contains(&Notice::Blocked("localhost".into())), "{way}: {outcome}");
            assert!(bench.read().await.ends_with("Go"), "{way} left the page");
        }
        assert_eq!(outside.connections(), 0, "{:?}", outside.requests());
        bench.session = bench.browser.private_session().await.unwrap();
    }
    bench.browser.close().await.unwrap();
}

#[tokio::test]
async fn only_web_addresses_load_however_they_are_spelt_or_reached() {
    let folder = tempfile::tempdir().unwrap();
    let note = folder.path().join("note.txt");
    std::fs::write(&note, "private note").unwrap();
    let file = format!("file://{}", note.display());
    let bench = Bench::new().await;
    for url in [
        &file,
        &format!(" FI\tLE://{}", note.display()),
        &format!("view-source:{file}"),
        "chrome://version",
        "javascript:hit(1)",
    ] {
        bench.refused("open", json!({"url": url}), ErrorKind::Denied).await;
    }
    let redirect = bench.site.respond(Response::redirect(&file));
    bench.refused("open", json!({"url": redirect}), ErrorKind::NavigationFailed).await;
    for way in [
        format!("<a href={file}>Go</a>"),
        format!("<a href={file} target=_blank>Go</a>"),
        "<a href=chrome://version>Go</a>".to_owned(),
    ] {
        bench.show(format!("{way}<iframe src={file}></iframe>")).await;
        let clicked = bench.call("click", json!({"text": "Go"})).await;
        let shown = format!("{clicked}{}", bench.call("read", json!({})).await);
        assert!(!shown.contains("private note") && !shown.contains("Executable"), "{shown}");
    }
}

#[tokio::test]
async fn a_control_click_is_stopped_and_the_refusal_names_the_port() {
    let (site, other) = (Site::start(), Site::start());
    let inside = Hosts::parse([site.origin()]).unwrap();
    let bench = Bench::whole(builder().policy(Policy::trusted().only(inside))).await;
    bench
        .ok("open", json!({"url": site.page(format!("<p>Start</p><a href={}/x>Go</a>", other.origin()))}))
        .await;
    for modifiers in [json!([]), json!(["Control"])] {
        let reply = bench.ok("click", json!({"text": "Go", "modifiers": modifiers})).await;
        assert!(reply.contains("Blocked") && reply.contains(&other.origin()["http://".len()..]), "{reply}");
        assert!(bench.read().await.contains("Start"));
    }
    assert_eq!(other.connections(), 0);
}

/// A page that is lent has no proxy of ours. The browser may connect ahead of time there, but must send nothing.
#[cfg(unix)]
#[tokio::test]
async fn in_a_lent_page_no_way_sends_a_request() {
    let (application, outside) = (pagehand_testing::Lender::application(), Site::start());
    let fence = Policy::trusted().only(Hosts::parse(["127.0.0.1"]).unwrap());
    let bench = Bench::whole(builder().isolated(false).policy(fence).page(application.view())).await;
    bench.show(aimed(&(QUIET_WAYS.concat() + SPECULATION), &bench.site, &outside)).await;
    bench.ok("wait", json!({"ms": 1500})).await;
    for (way, modifiers) in
        LOUD_WAYS.map(|way| (way, json!([]))).into_iter().chain([(LOUD_WAYS[0], json!(["Control"]))])
    {
        bench.show(aimed(way, &bench.site, &outside)).await;
        let reply = bench.ok("click", json!({"text": "Go", "modifiers": modifiers})).await;
        assert!(reply.contains("Blocked") && bench.read().await.ends_with("Go"), "{way}: {reply}");
    }
    assert!(outside.requests().is_empty(), "{:?}", outside.requests());
}
