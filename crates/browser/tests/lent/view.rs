//! A view of an application.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pagehand::channel::{CdpCommand, CdpEvents, PageChannel};
use pagehand::{BoxFuture, Builder, ErrorKind, Hosts, Notice, Policy};
use pagehand_testing::{Bench, Lender, Response, Site, WebView, eventually};
use serde_json::json;

use crate::trusted;

/// The two ways to a view: the host's own channel, and the page's socket.
const WAYS: [fn(Builder, &Lender) -> Builder; 2] =
    [|builder, lender| builder.page(lender.view()), |builder, lender| builder.cdp(lender.view().socket())];

#[tokio::test]
async fn a_view_is_taken_as_it_is_and_left_in_working_order() {
    for way in WAYS {
        let application = Lender::application();
        let bench = Bench::whole(way(trusted(), &application)).await;
        let page = bench
            .site
            .page("<input aria-label=Name><button onclick=hit(previousSibling.value)>Send</button>");
        application.raw().open(&page, "document.querySelector('button')");
        let tabs = application.tabs();
        bench.ok("fill", json!({"text": "Name", "value": "Ana"})).await;
        bench.ok("click", json!({"text": "Send"})).await;
        bench.saw(&["Ana"]).await;
        bench.browser.close().await.unwrap();
        assert_eq!(application.tabs(), tabs);

        // Its requests wait for nobody, and its pop-ups are its own again.
        let script = json!({"expression": "hit(window.open('about:blank') !== window)", "userGesture": true});
        application.raw().call("Runtime.evaluate", script);
        bench.saw(&["true"]).await;
    }
}

#[tokio::test]
async fn every_kind_of_pop_up_loads_in_place() {
    let application = Lender::application();
    let bench = Bench::whole(trusted().page(application.view())).await;
    let terms =
        bench.site.route("/terms", |request| Response::page(format!("<h1>Terms by {}</h1>", request.method)));
    let count = application.tabs().len();
    let detached = "Object.assign(document.createElement('a'), {href: '/terms', target: '_blank'}).click()";
    for (way, method, modifiers) in [
        ("<a href=/terms target=_blank>Go</a>".to_owned(), "GET", json!([])),
        ("<a href=/terms target=help onclick=event.stopPropagation()>Go</a>".to_owned(), "GET", json!([])),
        ("<base target=_blank><a href=/terms>Go</a>".to_owned(), "GET", json!([])),
        ("<a href=/terms>Go</a>".to_owned(), "GET", json!(["Control"])),
        ("<iframe srcdoc='<a href=/terms target=_blank>Go</a>'></iframe>".to_owned(), "GET", json!([])),
        ("<button onclick=\"window.open('/terms', 'w', 'width=300')\">Go</button>".to_owned(), "GET", json!([])),
        ("<button onclick=\"window.open().location = '/terms'\">Go</button>".to_owned(), "GET", json!([])),
        (format!("<button onclick=\"{detached}\">Go</button>"), "GET", json!([])),
        ("<form method=post action=/terms target=_blank><button>Go</button></form>".to_owned(), "POST", json!([])),
        ("<form id=f method=post action=/terms target=_blank></form><button onclick=f.submit()>Go</button>".to_owned(), "POST", json!([])),
    ] {
        bench.show(&way).await;
        let reply = bench.ok("click", json!({"text": "Go", "modifiers": modifiers})).await;
        assert!(reply.contains(&format!("Terms by {method}")), "{way}: {reply}");
        assert_eq!((bench.session.host().url().await.unwrap(), application.tabs().len()), (terms.clone(), count), "{way}");
    }

    let page = bench.site.page(
        "<a href=/terms target=side>Go</a><iframe name=side></iframe><script>hit(open('/terms'))</script>",
    );
    // Another site, so that the last click's gesture does not carry over.
    let page = bench.site.cross_site(&page);
    bench.ok("open", json!({"url": page})).await;
    bench.saw(&["null"]).await;
    bench.ok("click", json!({"text": "Go"})).await;
    assert_eq!(bench.session.host().url().await.unwrap(), page, "a link to a frame has left the page");
}

#[tokio::test]
async fn a_view_that_is_taken_away_is_told_by_the_next_call() {
    let application = Lender::application();
    let view = application.view();
    let target = view.target().to_owned();
    let bench = Bench::whole(trusted().page(view)).await;
    bench.show("<p>Here").await;
    application.raw().call_browser("Target.closeTarget", json!({"targetId": target}));
    // A call that is under way at that moment may fail in its own way.
    for _ in 0..100 {
        let reply = bench.call("read", json!({})).await;
        if reply.text().contains("taken away (the window was closed)") {
            return assert_eq!(reply.error(), Some(ErrorKind::BrowserUnavailable));
        }
    }
    panic!("no call has said that the view was taken away");
}

/// A view whose host can detach at any moment.
struct Revocable(WebView, Arc<OnceLock<CdpEvents>>);

impl PageChannel for Revocable {
    fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>> {
        self.1.get_or_init(|| events.clone());
        self.0.attach(events)
    }

    fn send(&self, command: CdpCommand) {
        self.0.send(command);
    }

    fn detach(&self) {
        self.0.detach();
    }
}

#[tokio::test]
async fn a_view_that_is_taken_away_during_a_call_is_told_by_that_call() {
    let (application, events) = (Lender::application(), Arc::default());
    let bench = Bench::whole(trusted().page(Revocable(application.view(), Arc::clone(&events)))).await;
    bench.show("<button onclick=hit('pressed')>Go</button>").await;
    let steps = json!([{"action": "click", "text": "Go"}, {"action": "wait", "text": "Never"}]);
    let detach = async {
        bench.saw(&["pressed"]).await;
        events.get().unwrap().detached("the person has left");
    };
    let (reply, ()) =
        tokio::join!(bench.refused("batch", json!({"steps": steps}), ErrorKind::BrowserUnavailable), detach);
    assert!(reply.contains("taken away (the person has left)"), "{reply}");
    assert!(bench.ok("read", json!({})).await.contains("Go"));
}

#[tokio::test]
async fn an_idle_session_lets_go_and_finds_the_view_again() {
    let application = Lender::application();
    let view = application.view();
    let target = view.target().to_owned();
    let bench = Bench::whole(trusted().page(view).idle(Duration::from_millis(300))).await;
    bench.show("<p>Still here").await;
    let is_let_go = |notice: &Notice| matches!(notice, Notice::Remark(words) if words.contains("was let go"));
    assert!(eventually(|| bench.session.take_notices().iter().any(is_let_go)).await);
    assert!(bench.ok("read", json!({})).await.contains("Still here"));
    let shown = bench.session.host().cdp("Target.getTargetInfo", json!({})).await.unwrap();
    assert_eq!(shown["targetInfo"]["targetId"], target);
}

#[tokio::test]
async fn a_second_session_gets_another_view_if_the_host_can_open_one() {
    for (way, can_open) in WAYS.into_iter().zip([true, false]) {
        let application = Lender::application();
        let bench = Bench::whole(way(trusted(), &application)).await;
        bench.show("<p>First").await;
        let (tabs, second) = (application.tabs(), bench.browser.session().await.unwrap());
        match second.open(bench.site.page("<p>Second")).await {
            Ok(opened) => assert!(can_open && opened.text().contains("Second")),
            Err(error) => assert!(!can_open && error.message().contains("in use"), "{error}"),
        }
        assert_eq!(bench.read().await, "First");
        drop(second);
        assert!(eventually(|| application.tabs() == tabs).await);
    }
}

#[tokio::test]
async fn a_view_that_crashes_or_spins_can_be_used_again() {
    let application = Lender::application();
    let bench = Bench::whole(trusted().page(application.view()).timeout(Duration::from_secs(10))).await;
    bench.show("<button onclick='for(;;);'>Spin</button>").await;
    bench.refused("click", json!({"text": "Spin"}), ErrorKind::Timeout).await;
    assert!(bench.show("<p>After the spin").await.contains("After the spin"));
    bench.session.host().cdp("Page.crash", json!({})).await.unwrap_err();
    assert!(bench.show("<p>After the crash").await.contains("After the crash"));
}

#[tokio::test]
async fn the_fence_stops_sockets_and_workers_and_says_what_it_cannot() {
    let (application, outside) = (Lender::application(), Site::start());
    let bench = Bench::whole(
        trusted()
            .policy(Policy::trusted().only(Hosts::parse(["127.0.0.1"]).unwrap()))
            .page(application.view()),
    )
    .await;
    let away = outside.cross_site(&outside.origin());
    let calls = format!(
        "try {{ new WebSocket('{}') }} catch {{}} fetch('{away}').catch(() => {{}})",
        away.replace("http", "ws")
    );
    let worker = bench
        .site
        .respond(Response::of("text/javascript", format!("{calls}.then(() => self.postMessage?.(1))")));
    let inside = bench.site.origin().replace("http", "ws");
    let reply = bench
        .show(format!(
            "<img src={away}><iframe src={away}></iframe><link rel=prefetch href={away}><script>{calls}</script>
            <script>new SharedWorker('{worker}')</script><script>navigator.serviceWorker.register('{worker}')</script>
            <script>new WebSocket('{inside}/inside').onclose = () => new Worker('{worker}').onmessage = () => hit('tried')</script>"
        ))
        .await;
    assert!(reply.contains("It does not stop"), "{reply}");
    bench.saw(&["tried"]).await;
    bench.show(format!("<button onclick=\"fetch('{away}')\">Send</button>")).await;
    let reply = bench.ok("click", json!({"text": "Send"})).await;
    assert!(reply.contains("Blocked") && reply.contains("localhost"), "{reply}");
    assert!(bench.site.requests().iter().any(|request| request.path == "/inside"));
    assert!(outside.requests().is_empty(), "{:?}", outside.requests());
}

#[tokio::test]
async fn what_needs_a_whole_browser_is_refused_or_declared() {
    let (application, folder) = (Lender::application(), tempfile::tempdir().unwrap());
    let lent = trusted().page(application.view());
    for (name, builder) in [
        ("isolated", lent.clone().isolated(true)),
        ("proxy", lent.clone().proxy("http://127.0.0.1:9")),
        ("download_dir", lent.clone().download_dir(folder.path())),
        ("save_state", lent.clone().save_state(folder.path().join("state.json"))),
    ] {
        let error = builder.build().unwrap_err();
        assert!(error.message().contains(&format!("{name} needs a whole browser")), "{error}");
    }
    let checks = lent.clone().data_dir(folder.path()).diagnose().await;
    assert_eq!(checks.last().unwrap().health(), pagehand::doctor::Health::Ok, "{checks:?}");
    let bench = Bench::whole(lent).await;
    assert_eq!(bench.browser.private_session().await.unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(bench.browser.context().session().await.unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(bench.session.host().state().await.unwrap_err().kind(), ErrorKind::InvalidInput);
    let refusal = bench.session.host().cdp("Target.getBrowserContexts", json!({})).await.unwrap_err();
    assert!(refusal.to_string().contains("Target.getBrowserContexts: "), "{refusal}");

    let behaviour = json!({"behavior": "allow", "downloadPath": folder.path()});
    application.raw().call_browser("Browser.setDownloadBehavior", behaviour);
    let file = Response::of("text/csv", "a,b").header("Content-Disposition", "attachment; filename=t.csv");
    bench.show(format!("<a href={}>Get</a>", bench.site.respond(file))).await;
    assert!(bench.ok("click", json!({"text": "Get"})).await.contains("A download began"));
    assert!(eventually(|| folder.path().join("t.csv").exists()).await);
}
