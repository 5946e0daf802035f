//! Pages and servers that misbehave, and pages that are merely huge.

use pagehand::ErrorKind;
use pagehand_testing::{Bench, Response, builder};
use rustix::process::Signal;
use serde_json::json;

use crate::processes::Launches;
use crate::relay::{Relay, certificate};
use crate::{SHORT, still_works};

#[tokio::test]
async fn a_spinning_page_is_closed_and_its_click_is_not_repeated() {
    let bench = Bench::with(builder().timeout(SHORT)).await;
    bench.show("<button onclick='hit(1);for(;;);'>Spin</button>").await;
    let error = bench.refused("click", json!({"text": "Spin"}), ErrorKind::Timeout).await;
    assert!(error.contains("refs are gone"), "{error}");
    bench.saw(&["1"]).await;
    still_works(&bench).await;
}

#[tokio::test]
async fn a_page_that_begins_to_spin_between_calls_can_be_left() {
    let bench = Bench::with(builder().timeout(SHORT)).await;
    let go = bench.site.route("/go", |_| Response::page("").status(404));
    bench
        .show(format!(
            "<script>setInterval(()=>fetch('{go}').then(r=>{{if(r.ok){{hit(1);for(;;);}}}}),200)</script>"
        ))
        .await;
    bench.site.route("/go", |_| Response::page(""));
    bench.saw(&["1"]).await;
    assert!(still_works(&bench).await.contains("no longer answered"));
}

#[tokio::test]
async fn endless_alerts_can_be_left() {
    let bench = Bench::with(builder().timeout(SHORT)).await;
    let url = bench.site.page("<script>for(;;)alert('again')</script>");
    let reply = bench.call("open", json!({"url": url})).await;
    assert!(reply.text().contains("again"), "{reply}");
    still_works(&bench).await;
}

#[tokio::test]
async fn a_silent_server_a_redirect_loop_and_a_bad_certificate_each_fail_alone() {
    let bench = Bench::with(builder().timeout(SHORT)).await;
    let untrusted = Relay::to("", Some(certificate().1));
    for (url, kind, words) in [
        (bench.site.respond(Response::page("").after(600_000)), ErrorKind::Timeout, "did not finish"),
        (
            bench.site.route("/loop", |_| Response::redirect("/loop")),
            ErrorKind::NavigationFailed,
            "REDIRECTS",
        ),
        (format!("https://{}/", untrusted.address), ErrorKind::NavigationFailed, "ERR_CERT"),
    ] {
        let error = bench.refused("open", json!({"url": url}), kind).await;
        assert!(error.contains(words), "{error}");
        still_works(&bench).await;
    }
    assert_eq!(untrusted.count("GET /"), 0);
}

#[tokio::test]
async fn a_crash_during_a_call_fails_it_and_says_what_was_lost() {
    for victim in ["--type=renderer", ""] {
        let launches = Launches::new();
        let bench = Bench::with(launches.builder().isolated(true)).await;
        bench.show("<button onclick='hit(1);for(;;);'>Pay</button>").await;
        let old = bench.ref_of("Pay").await;
        let (error, ()) =
            tokio::join!(bench.refused("click", json!({"ref": old}), ErrorKind::Crashed), async {
                bench.saw(&["1"]).await;
                launches.signal(victim, Signal::KILL);
            });
        assert!(error.contains("refs are lost"), "{error}");
        still_works(&bench).await;
        bench.refused("click", json!({"ref": old}), ErrorKind::StaleRef).await;
    }
}

#[tokio::test]
async fn a_browser_that_was_killed_between_calls_is_replaced_and_the_reply_says_so() {
    let launches = Launches::new();
    let bench = Bench::with(launches.builder()).await;
    still_works(&bench).await;
    launches.signal("", Signal::KILL);
    // Without yielding, so that the end has not been noticed when the next call begins.
    while !launches.living().is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let reply = still_works(&bench).await;
    assert!(reply.contains("lost") && !reply.contains("throwaway"), "{reply}");
}

#[tokio::test]
async fn a_frozen_browser_is_replaced() {
    let launches = Launches::new();
    let bench = Bench::with(launches.builder().isolated(true).timeout(SHORT)).await;
    still_works(&bench).await;
    launches.signal("", Signal::STOP);
    bench.refused("snapshot", json!({}), ErrorKind::Timeout).await;
    still_works(&bench).await;
    assert_eq!(launches.browsers().len(), 2);
    bench.browser.close().await.unwrap();
    launches.all_end().await;
}

#[tokio::test]
async fn a_tree_two_thousand_deep_is_read_and_operated() {
    let bench = Bench::new().await;
    bench
        .show(
            "<body><script>let e=document.body;for(let i=0;i<2000;i++)e=e.appendChild(document.createElement('div'));\
             e.innerHTML='<p>deep words</p><button onclick=hit(1)>Bottom</button>'</script>",
        )
        .await;
    assert!(bench.read().await.contains("deep words"));
    bench.ok("click", json!({"ref": bench.ref_of("Bottom").await})).await;
    bench.saw(&["1"]).await;
}

#[tokio::test]
async fn a_page_that_embeds_itself_is_read() {
    let bench = Bench::new().await;
    let url = bench.site.route("/self", |request| {
        let level: u32 = request.query.get("n").map_or(0, |level| level.parse().unwrap());
        let done = if level == 20 { "<script>hit('deep')</script>" } else { "" };
        Response::page(format!(
            "<p>level {level}.</p>{done}<iframe style='width:99%;height:99vh' src=?n={}></iframe>",
            (level + 1).min(21)
        ))
    });
    bench.ok("open", json!({"url": url})).await;
    bench.saw(&["deep"]).await;
    let text = bench.read().await;
    assert!(text.contains("level 0.") && text.contains("level 19."), "{text}");
    still_works(&bench).await;
}

#[tokio::test]
async fn one_huge_text_node_gives_short_replies_that_say_what_was_left_out() {
    let bench = Bench::with(builder().timeout(SHORT * 30)).await;
    let opened = bench
        .show("<pre id=p></pre><script>p.textContent=('x'.repeat(999)+'\\n').repeat(21000)</script>")
        .await;
    let read = bench.ok("read", json!({})).await;
    assert!(opened.len() <= 20_000 && read.len() <= 20_000 && read.contains("next_offset="));
    let gaps = format!("{:?}", bench.session.read().offset(7_999_000).await.unwrap().to_string());
    assert!(gaps.contains("past the limit of 8000000 characters"), "{gaps}");
}
