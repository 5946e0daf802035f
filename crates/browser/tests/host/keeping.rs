//! Nothing that a user has stored or entered is lost by default.

use std::time::Duration;

use pagehand::{ErrorKind, Target};
use pagehand_testing::{Bench, Response, builder, eventually};
use serde_json::{Value, json};

#[tokio::test]
async fn a_login_is_saved_soon_and_a_failure_to_save_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, file) = (folder.path().join("out"), folder.path().join("out/state.json"));
    std::fs::create_dir(&inner).unwrap();
    let bench = Bench::with(builder().save_state(&file)).await;
    bench.show("<script>document.cookie='user=ada'</script>").await;
    assert!(eventually(|| std::fs::read_to_string(&file).is_ok_and(|state| state.contains("ada"))).await);

    std::fs::remove_dir_all(&inner).unwrap();
    std::fs::write(&inner, "").unwrap();
    bench.show("<script>document.cookie='user=grace'</script>").await;
    assert_eq!(bench.browser.close().await.unwrap_err().kind(), ErrorKind::Storage);
}

#[tokio::test]
async fn closing_an_isolated_session_signs_it_out() {
    let bench = Bench::new().await;
    bench.show("<script>document.cookie='user=ada';localStorage.user='ada'</script>").await;
    bench.session.close().await.unwrap();
    bench.show("<script>document.write(`[${document.cookie}${localStorage.length}]`)</script>").await;
    assert_eq!(bench.read().await, "[0]");
}

#[tokio::test]
async fn a_record_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let har = folder.path().join("net.har");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let run = async |mark: &str| {
        let bench = Bench::with(builder().har(&har)).await;
        bench.session.open(format!("{}?{mark}", bench.site.page("<p>Hello"))).await.map(|_| bench)
    };
    // Only on Unix can a file that is still open be given up.
    let first = run("first").await.unwrap();
    first.browser.close().await.unwrap();
    let _still_open = cfg!(unix).then_some(first);
    let running = run("second").await.unwrap();
    run("third").await.unwrap().browser.close().await.unwrap();
    running.browser.close().await.unwrap();
    drop(running);
    for (name, mark) in [("net-earlier-1.har", "?first"), ("net.har", "?second"), ("net-2.har", "?third")] {
        assert!(read(name).contains(mark), "{name}");
    }

    std::fs::write(&har, "my notes").unwrap();
    assert_eq!(run("fourth").await.err().unwrap().kind(), ErrorKind::Storage);
    assert_eq!(read("net.har"), "my notes");
}

#[tokio::test]
async fn unsent_input_outlasts_the_idle_limit_until_it_is_sent() {
    let bench = Bench::with(builder().idle(Duration::from_millis(300))).await;
    bench
        .show("<form onsubmit=event.preventDefault()><textarea></textarea><button>Send</button></form>")
        .await;
    bench.session.fill(Target::selector("textarea"), "Dear all").await.unwrap();
    tokio::time::sleep(Duration::from_millis(1500)).await;
    assert!(bench.read().await.contains("Dear all"));
    bench.session.click(Target::text("Send")).await.unwrap();
    assert!(eventually(|| bench.session.seat().status().url().is_none()).await);
}

#[tokio::test]
async fn a_device_holds_for_client_hints_and_every_kind_of_worker() {
    let bench = Bench::with(builder().mobile(true).user_agent("Pocket/1.0").locale("de-DE")).await;
    let facts = "[navigator.userAgent,navigator.language,navigator.userAgentData.mobile]";
    let script = |source: String| bench.site.respond(Response::of("text/javascript", source));
    let dedicated = script(format!("postMessage({facts})"));
    let shared = script(format!("onconnect=e=>e.ports[0].postMessage({facts})"));
    let service = script(format!("onmessage=e=>e.source.postMessage({facts})"));
    bench.show("<p>Workers").await;
    let asking = format!(
        "async () => {{
            const heard = port => new Promise(done => port.onmessage = e => done(e.data));
            const registration = await navigator.serviceWorker.register('{service}');
            (registration.installing ?? registration.waiting ?? registration.active).postMessage(0);
            return Promise.all([{facts}, heard(new Worker('{dedicated}')), heard(new SharedWorker('{shared}').port), heard(navigator.serviceWorker)]);
        }}"
    );
    let seen: Vec<Value> = bench.session.host().evaluate(asking).await.unwrap();
    assert_eq!(seen, vec![json!(["Pocket/1.0", "de-DE", true]); 4]);
    assert_eq!(bench.site.requests()[0].headers["sec-ch-ua-mobile"], "?1");
}
