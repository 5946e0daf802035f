//! A browser that is somebody else's.

use pagehand::{Browser, Builder, ErrorKind, Hosts, Policy, Secrets};
use pagehand_testing::{Bench, Response, Site, eventually};
use serde_json::json;

use crate::processes::Owner;
use crate::relay::{KEY, Relay, certificate};
use crate::{ALL_DENIED, PERMISSIONS, run_again, still_works};

fn attach(url: impl Into<String>) -> Builder {
    Browser::builder().policy(Policy::trusted()).cdp(url)
}

async fn relayed() -> (Bench, Relay, Owner) {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    let builder = attach(format!("http://{}", relay.address)).cdp_header("X-Key", KEY);
    (Bench::with(builder).await, relay, owner)
}

#[tokio::test]
async fn only_our_tabs_close_whether_the_browser_is_closed_or_dropped() {
    let owner = Owner::start().await;
    for (url, closes) in [(&owner.http, true), (&owner.socket, false)] {
        let bench = Bench::with(attach(url)).await;
        let popup = bench.site.page("<p>pop-up</p>");
        bench.show(format!("<a href={popup} target=_blank>More</a>")).await;
        assert!(bench.ok("click", json!({"text": "More"})).await.contains("pop-up"));
        if closes {
            bench.browser.close().await.unwrap();
        } else {
            drop(bench);
        }
        owner.has_tabs(&["about:blank"]).await;
    }
}

#[tokio::test]
async fn an_adopted_tab_that_is_still_loading_is_waited_for_or_declared() {
    let owner = Owner::start().await;
    let (harness, agent) = (Bench::with(attach(&owner.http)).await, attach(&owner.http).build().unwrap());
    harness.show("<p>Harness").await;
    let task = || Response::page("<p>Task</p><script>hit('began')</script>");
    for (response, is_endless) in [(task().endless(), true), (task().after(500), false)] {
        let url = harness.site.respond(response);
        let tab = harness.session.host().cdp("Target.createTarget", json!({"url": url})).await.unwrap();
        if is_endless {
            harness.saw(&["began"]).await;
        }
        let session = agent.context().cdp_target(tab["targetId"].as_str().unwrap()).session().await.unwrap();
        let text = session.read().await.unwrap().to_string();
        assert!(text.contains("Task") && text.contains("still loading") == is_endless, "{text}");
    }
}

#[tokio::test]
async fn a_new_tab_whose_renderer_is_dead_is_replaced_once() {
    for (deaths, opens) in [(1, true), (2, false)] {
        let (bench, relay, owner) = relayed().await;
        let mut left = deaths;
        // A new tab is asked to evaluate 0, as a sign of life.
        *relay.shared.rewrite.lock().unwrap() = Box::new(move |message| {
            let answer: serde_json::Value = serde_json::from_str(&message).unwrap_or_default();
            if left == 0 || answer["result"]["result"]["value"] != 0 {
                return vec![message];
            }
            left -= 1;
            vec![
                json!({"id": answer["id"], "error": {"code": -32000, "message": "Target crashed"}})
                    .to_string(),
            ]
        });
        let page = bench.site.page("<p>Hello");
        if !opens {
            bench.refused("open", json!({"url": page}), ErrorKind::Crashed).await;
        }
        assert!(bench.ok("open", json!({"url": page})).await.contains("Hello"));
        owner.has_tabs(&["about:blank", &page]).await;
    }
}

#[tokio::test]
async fn a_host_whose_runtime_has_gone_still_closes_its_tabs() {
    let owner = Owner::start().await;
    let builder = attach(&owner.http);
    let host = std::thread::spawn(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let bench = runtime.block_on(Bench::with(builder));
        runtime.block_on(still_works(&bench));
        drop(runtime);
    });
    host.join().unwrap();
    owner.has_tabs(&["about:blank"]).await;
}

#[tokio::test]
async fn our_fence_and_our_denials_leave_the_owner_s_tabs_free() {
    let owner = Owner::start().await;
    let fence = Policy::trusted().only(Hosts::parse(["127.0.0.1"]).unwrap());
    let bench = Bench::with(attach(&owner.http).policy(fence)).await;
    let page = bench.site.page(PERMISSIONS);
    let outside = bench.site.cross_site(&page);
    bench.ok("open", json!({"url": page})).await;
    bench.saw(&[ALL_DENIED]).await;
    let redirect = bench.site.respond(Response::redirect(&outside));
    bench.refused("open", json!({"url": redirect}), ErrorKind::Denied).await;

    owner.open(&outside);
    bench.saw(&["prompt,prompt,prompt,prompt,prompt"]).await;
    bench.browser.close().await.unwrap();
    owner.has_tabs(&["about:blank", &outside]).await;
}

#[tokio::test]
async fn a_dropped_connection_is_reported_and_the_next_open_connects_again() {
    let (bench, relay, _owner) = relayed().await;
    bench.show("<button onclick=\"hit('paid');fetch('/slow')\">Pay</button>").await;
    bench.site.route("/slow", |_| Response::page("").after(60_000));
    let shared = relay.shared.clone();
    *relay.shared.rewrite.lock().unwrap() = Box::new(move |message| {
        if message.contains("Network.requestWillBeSent") && message.contains("/slow") {
            shared.cut.notify_waiters();
        }
        vec![message]
    });
    let lost = bench.refused("click", json!({"text": "Pay"}), ErrorKind::Crashed).await;
    assert!(lost.contains("may or may not have happened"), "{lost}");
    bench.saw(&["paid"]).await;
    still_works(&bench).await;
    assert_eq!(relay.count("GET /cdp"), 2);
}

#[tokio::test]
async fn tabs_in_a_context_of_our_own_close_when_the_connection_drops() {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    let bench = Bench::with(attach(format!("ws://{}/cdp?{KEY}", relay.address)).isolated(true)).await;
    still_works(&bench).await;
    relay.shared.cut.notify_waiters();
    owner.has_tabs(&["about:blank"]).await;
}

#[tokio::test]
async fn unknown_undecodable_and_large_messages_harm_no_other_call() {
    const NOISE: [&str; 5] = [
        "nonsense",
        r#"{"method":"Future.thing","params":{}}"#,
        r#"{"method":"Target.attachedToTarget","params":{"sessionId":7}}"#,
        r#"{"id":2000000000,"result":{}}"#,
        "[]",
    ];
    let (bench, relay, _owner) = relayed().await;
    let mut large = Some(format!(r#"{{"method":"Future.thing","params":"{}"}}"#, "x".repeat(70 << 20)));
    *relay.shared.rewrite.lock().unwrap() = Box::new(move |mut message| {
        if message.starts_with(r#"{"id""#) && message.contains("garble") {
            message.truncate(20);
        }
        NOISE.map(str::to_owned).into_iter().chain(large.take()).chain([message]).collect()
    });
    // The reply to opening it ends long before the word that spoils a message.
    bench
        .show(format!("<p id=a>sound</p>{}<p id=b>garble</p>", "<p>Some more words.</p>".repeat(2000)))
        .await;
    let failed = bench.refused("read", json!({"selector": "#b"}), ErrorKind::BrowserUnavailable).await;
    assert!(failed.contains("malformed"), "{failed}");
    assert!(bench.ok("read", json!({"selector": "#a"})).await.contains("sound"));
    assert_eq!(relay.count("GET /cdp"), 1);
}

#[tokio::test]
async fn https_and_wss_work_with_a_trusted_certificate_only() {
    if let Ok(address) = std::env::var("RELAY") {
        for url in [format!("https://{address}?key={KEY}"), format!("wss://{address}/cdp?key={KEY}")] {
            still_works(&Bench::with(attach(url)).await).await;
        }
        return;
    }
    let (owner, (pem, tls)) = (Owner::start().await, certificate());
    let relay = Relay::to(&owner.socket, Some(tls));
    for scheme in ["https", "wss"] {
        let error = attach(format!("{scheme}://{}/cdp?key={KEY}", relay.address)).launch().await.unwrap_err();
        assert!(error.message().contains("certificate"), "{error}");
    }
    let roots = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&roots, pem).unwrap();
    let trusting = run_again(&[("RELAY", relay.address.as_ref()), ("SSL_CERT_FILE", roots.path().as_ref())]);
    assert!(trusting.status.success(), "{trusting:?}");
    assert_eq!(relay.count("GET /cdp"), 2);
}

#[tokio::test]
async fn no_error_shows_a_credential() {
    let (relay, site) = (Relay::to("", None), Site::start());
    let plain = site.origin().replace("http://", "");
    for host in [&relay.address, &plain] {
        for scheme in ["http", "ws", "ftp"] {
            let url = format!("{scheme}://hush-user:hush-word@{host}/hush-path?key=hush-key");
            for builder in [attach(&url), Browser::builder().grid(&url)] {
                let builder = builder.cdp_header("Authorization", "Bearer hush-token");
                let shown = format!("{builder:?}");
                let error = builder.launch().await.unwrap_err();
                let shown = format!("{shown} {error} {error:?}");
                assert!(!shown.contains("hush"), "{shown}");
            }
        }
    }
    let error = attach(site.origin()).cdp_header("X-Key", "hush\n").build().unwrap_err();
    assert!(error.kind() == ErrorKind::InvalidInput && !format!("{error:?}").contains("hush"));
    let unauthorised = attach(format!("ws://{}/cdp", relay.address)).launch().await.unwrap_err();
    assert!(unauthorised.message().contains("401"), "{unauthorised}");
}

#[tokio::test]
async fn a_redirect_does_not_carry_the_headers_elsewhere() {
    let (site, other) = (Site::start(), Site::start());
    let redirect = Response::redirect(&other.origin());
    site.route("/json/version", move |_| redirect.clone());
    let error = attach(site.origin()).cdp_header("X-Key", KEY).launch().await.unwrap_err();
    assert!(error.message().contains("302"), "{error}");
    assert_eq!(other.connections(), 0);
}

#[test]
fn files_are_refused_for_a_browser_on_another_machine_before_any_connection() {
    let folder = tempfile::tempdir().unwrap();
    for distant in [attach("wss://browsers.invalid"), Browser::builder().grid("http://grid.invalid:4444")] {
        for builder in [distant.clone().upload_root(folder.path()), distant.download_dir(folder.path())] {
            assert!(builder.build().unwrap_err().message().contains("another machine"));
        }
    }
}

#[tokio::test]
async fn files_go_both_ways_with_a_browser_on_this_machine() {
    let (owner, folder) = (Owner::start().await, tempfile::tempdir().unwrap());
    let bench = Bench::with(attach(&owner.http).upload_root(folder.path()).download_dir(folder.path())).await;
    let file = Response::of("text/csv", "a,b").header("Content-Disposition", "attachment; filename=t.csv");
    let file = bench.site.respond(file);
    bench.show(format!("<a href={file}>Get</a><input type=file onchange=files[0].text().then(hit)>")).await;
    bench.ok("click", json!({"text": "Get"})).await;
    assert!(
        eventually(|| std::fs::read(folder.path().join("t.csv")).is_ok_and(|bytes| bytes == b"a,b")).await
    );
    bench.ok("upload", json!({"selector": "input", "paths": ["t.csv"]})).await;
    bench.saw(&["a,b"]).await;
}

/// The browser drops all input behind a prompt of its own. Another CDP client can make it do the same.
#[tokio::test]
async fn input_that_never_reaches_the_page_is_an_error() {
    use futures_util::{SinkExt, StreamExt};

    let owner = Owner::start().await;
    let bench = Bench::with(pagehand_testing::builder().cdp(&owner.http)).await;
    bench
        .show("<button onclick=hit(1) onkeydown=hit(2)>Go</button><input aria-label=Town oninput=hit(3)>")
        .await;
    let targets = crate::processes::get(&format!("{}/json/list", owner.http));
    let ours =
        targets.as_array().unwrap().iter().find(|tab| tab["url"].as_str().unwrap().starts_with("http"));
    let address = ours.unwrap()["webSocketDebuggerUrl"].as_str().unwrap();
    let stream = tokio::net::TcpStream::connect(owner.http.trim_start_matches("http://")).await.unwrap();
    let (mut client, _) = tokio_tungstenite::client_async(address, stream).await.unwrap();
    let ignore = json!({"id": 1, "method": "Input.setIgnoreInputEvents", "params": {"ignore": true}});
    client.send(ignore.to_string().into()).await.unwrap();
    client.next().await.unwrap().unwrap();
    for (tool, arguments) in [
        ("click", json!({"text": "Go"})),
        ("click", json!({"x": 15, "y": 15})),
        ("press", json!({"text": "Go", "key": "Enter"})),
        ("fill", json!({"text": "Town", "value": "Hull"})),
        ("write", json!({"text": "Town", "value": "Hull"})),
    ] {
        let reply = bench.refused(tool, arguments, ErrorKind::NotOperable).await;
        assert!(reply.contains("never reached the page"), "{reply}");
    }
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_secret_that_is_not_typed_never_reaches_the_browser() {
    let owner = Owner::start().await;
    let (relay, mut secrets) = (Relay::to(&owner.socket, None), Secrets::none());
    secrets.insert("account", "tr0ub4dor", ["127.0.0.1"]).unwrap();
    let bench = Bench::with(attach(format!("ws://{}/cdp?{KEY}", relay.address)).secrets(secrets)).await;
    let frame = bench.site.cross_site(&bench.site.page("<p>Advert"));
    bench
        .show(format!(
            "<div role=listbox aria-label=Account><p role=option>Bern</div><iframe src={frame}></iframe>"
        ))
        .await;
    for tool in ["screenshot", "read", "snapshot"] {
        bench.ok(tool, json!({})).await;
    }
    bench.refused("select", json!({"text": "Account", "option": "$account"}), ErrorKind::NotFound).await;
    let sent = relay.shared.sent.lock().unwrap();
    assert!(sent.contains("captureScreenshot") && !sent.contains("tr0ub4dor"));
}
