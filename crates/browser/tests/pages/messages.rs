//! Settling follows WebSockets, workers, and a page's own signs of work.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use pagehand::Target;
use pagehand_testing::{Bench, Response};
use serde_json::json;
use tokio::net::TcpListener;
use tokio_tungstenite::tungstenite::Message;

/// A WebSocket server that takes a message such as `50:ok,900:Done`, and sends each word after its pause.
async fn socket_url() -> String {
    slow_socket_url(Duration::ZERO).await
}

/// The same server, which takes this long over each handshake.
async fn slow_socket_url(handshake: Duration) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(async move {
                tokio::time::sleep(handshake).await;
                let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
                while let Some(Ok(Message::Text(plan))) = socket.next().await {
                    for (pause, word) in plan.split(',').filter_map(|part| part.split_once(':')) {
                        tokio::time::sleep(Duration::from_millis(pause.parse().unwrap())).await;
                        socket.send(word.into()).await.ok();
                    }
                }
            });
        }
    });
    url
}

/// Shows a page whose button sends `plan`, and which runs `handle` with each `word` that comes back.
async fn show_socket(bench: &Bench, plan: &str, handle: &str, more: &str) {
    let url = socket_url().await;
    bench
        .show(format!(
            "<style>@keyframes go{{to{{transform:rotate(1turn)}}}}</style><button onclick=\"s.send('{plan}')\">Ask</button>
             <button>Other</button><p id=out></p>
             <script>const s=new WebSocket('{url}');s.onopen=()=>hit('open');s.onmessage=({{data:word}})=>{{{handle}}};{more}</script>"
        ))
        .await;
    bench.saw(&["open"]).await;
}

#[tokio::test]
async fn the_reply_holds_the_result_that_comes_over_a_socket() {
    let bench = Bench::new().await;
    let until_done = |sign: &str| format!("out.innerHTML=word=='ok'?`{sign}`:word");
    for (plan, handle) in [
        ("250:Done", "out.append(word)".to_owned()),
        ("0:ok,1500:Done", "if(word!='ok')out.append(word)".to_owned()),
        ("0:D,150:o,150:n,150:e", "out.append(word)".to_owned()),
        ("0:ok,1500:Done", until_done("<div style='width:9px;height:9px;animation:go 1s infinite'></div>")),
        ("0:ok,1500:Done", until_done("Kernel: busy")),
    ] {
        show_socket(&bench, plan, &handle, "").await;
        let outcome = bench.session.click(Target::text("Ask")).await.unwrap();
        assert!(outcome.text() == "Done" && outcome.is_settled(), "{plan} {handle}: {outcome}");
    }
}

#[tokio::test]
async fn a_message_with_no_answer_is_named_by_the_reply_and_by_a_reading() {
    let bench = Bench::new().await;
    show_socket(&bench, "nothing", "", "").await;
    let steps = json!({"steps": [{"action": "click", "text": "Ask"}, {"action": "read"}]});
    let reply = bench.ok("batch", steps).await;
    assert!(reply.contains("has not settled: a message that it sent over a WebSocket"), "{reply}");
    assert!(reply.contains("had not settled when it was read"), "{reply}");
}

#[tokio::test]
async fn a_heartbeat_that_is_never_answered_is_not_the_actions() {
    let bench = Bench::new().await;
    let beat = "var n=0,report;setInterval(()=>{if(s.readyState==1){s.send('beat '+ ++n);if(n==report)hit('beating')}},100)";
    show_socket(&bench, "", "", &format!("{beat};onclick=()=>setTimeout(()=>out.append('Done'),400)")).await;
    bench.session.host().evaluate::<u32>("report=n+4").await.unwrap();
    bench.saw(&["beating"]).await;
    let outcome = bench.session.click(Target::text("Other")).await.unwrap();
    assert!(outcome.text() == "Done" && outcome.is_settled(), "{outcome}");
}

#[tokio::test]
async fn a_workers_answer_and_a_pages_own_signs_are_waited_for() {
    let bench = Bench::new().await;
    let answer = "e=>setTimeout(()=>e.target.postMessage('Done'),1100)";
    let worker = bench.site.respond(Response::of(
        "text/javascript",
        format!("onmessage={answer};onconnect=e=>e.ports[0].onmessage={answer}"),
    ));
    let later = "setTimeout(()=>{out.ariaBusy=null;out.textContent='Done'},1200)";
    for script in [
        format!(
            "const w=new Worker('{worker}');w.onmessage=e=>out.append(e.data);w.postMessage({{type:'sum'}})"
        ),
        format!(
            "const w=new SharedWorker('{worker}').port;w.onmessage=e=>out.append(e.data);w.postMessage(1)"
        ),
        format!("out.ariaBusy=true;{later}"),
        format!("out.innerHTML='<progress></progress>';{later}"),
        format!("out.innerHTML='<div role=progressbar style=height:4px></div>';{later}"),
        format!("out.textContent='Saving…';{later}"),
    ] {
        bench.show(format!("<button onclick=\"{script}\">Go</button><p id=out></p>")).await;
        let outcome = bench.session.click(Target::text("Go")).await.unwrap();
        assert!(outcome.text() == "Done" && outcome.is_settled(), "{script}: {outcome}");
    }
}

#[tokio::test]
async fn old_signs_and_amounts_are_no_work_and_a_spinner_that_stays_is_named() {
    let bench = Bench::new().await;
    bench
        .show(
            "<button onclick=\"out.innerHTML='<progress value=2 max=5></progress> Running'\">Step</button>
             <button onclick=\"out.innerHTML='<progress></progress>'\">Hang</button><button>Other</button><p id=out></p>",
        )
        .await;
    assert!(bench.session.click(Target::text("Step")).await.unwrap().is_settled());
    let hung = bench.session.click(Target::text("Hang")).await.unwrap();
    assert!(hung.to_string().contains("not settled: it shows a spinner"), "{hung}");
    assert!(bench.ok("wait", json!({"ms": 1})).await.contains("not settled"));
    assert!(bench.ok("snapshot", json!({})).await.contains("not settled"));
    assert!(bench.session.click(Target::text("Other")).await.unwrap().is_settled());
    assert!(!bench.ok("read", json!({})).await.contains("not settled"));
}

#[tokio::test]
async fn a_class_on_a_still_icon_or_on_a_record_is_no_sign_of_work() {
    let bench = Bench::new().await;
    for html in ["<i class=loading-icon><svg width=9 height=9></svg></i>", "<li class=is-running>Job 7"] {
        let script = format!("out.innerHTML='{html}';(function poll(){{setTimeout(poll,3000)}})()");
        bench.show(format!("<button onclick=\"{script}\">Go</button><p id=out></p>")).await;
        assert!(bench.session.click(Target::text("Go")).await.unwrap().is_settled(), "{html}");
    }
}

#[tokio::test]
async fn an_empty_shell_is_not_a_loaded_page() {
    let bench = Bench::new().await;
    let url = socket_url().await;
    let by_socket = format!(
        "const s=new WebSocket('{url}');s.onopen=()=>s.send('800:Ready');s.onmessage=e=>app.textContent=e.data"
    );
    let by_timer = "setTimeout(()=>app.textContent='Ready',1500)";
    for (shell, script) in [
        ("<div id=app></div>", by_socket.as_str()),
        ("<nav>Home</nav><main id=app>Loading…</main>", by_timer),
    ] {
        let outcome =
            bench.session.open(bench.site.page(format!("{shell}<script>{script}</script>"))).await.unwrap();
        assert!(outcome.text().contains("Ready") && outcome.is_settled(), "{shell}: {outcome}");
    }
    let empty = bench.session.open(bench.site.page("<div id=app></div><script>0</script>")).await.unwrap();
    assert!(empty.to_string().contains("not settled: its content is still empty"), "{empty}");
}

#[tokio::test]
async fn a_socket_that_is_still_connecting_holds_the_reply_and_one_that_fails_does_not() {
    let bench = Bench::new().await;
    let connect = |url: &str| {
        format!(
            "const s=new WebSocket('{url}');s.onopen=()=>s.send('0:Ready');s.onmessage=e=>app.textContent=e.data;
             s.onerror=()=>app.textContent='Refused'"
        )
    };
    let slow = slow_socket_url(Duration::from_millis(1200)).await;
    let no_socket = bench.site.page("").replacen("http", "ws", 1);
    for (script, result) in [(connect(&slow), "Ready"), (connect(&no_socket), "Refused")] {
        let shell = bench.site.page(format!("<div id=app></div><script>{script}</script>"));
        let opened = bench.session.open(shell).await.unwrap();
        assert!(opened.text().contains(result) && opened.is_settled(), "{opened}");

        bench.show(format!("<button onclick=\"{script}\">Connect</button><p id=app></p>")).await;
        let clicked = bench.session.click(Target::text("Connect")).await.unwrap();
        assert!(clicked.text() == result && clicked.is_settled(), "{clicked}");
    }
}

#[tokio::test]
async fn a_shell_that_asked_before_it_was_parsed_is_waited_for() {
    let bench = Bench::new().await;
    let url = socket_url().await;
    let slow_script = bench.site.respond(Response::of("text/javascript", "0").after(500));
    let shell = format!(
        "<div id=app></div>
         <script>const s=new WebSocket('{url}');s.onopen=()=>s.send('2000:Ready');s.onmessage=e=>app.textContent=e.data</script>
         <script src='{slow_script}'></script>"
    );
    let outcome = bench.session.open(bench.site.page(shell)).await.unwrap();
    assert!(outcome.text().contains("Ready") && outcome.is_settled(), "{outcome}");
}

#[tokio::test]
async fn a_wait_follows_a_slow_start_past_the_first_words() {
    let bench = Bench::new().await;
    let page = bench.site.page("<progress id=bar></progress><p id=out></p>");
    assert!(!bench.session.open(page).await.unwrap().is_settled());
    let rest = "out.append('Sales'); setTimeout(() => bar.replaceWith('Chart'), 1500)";
    bench.session.host().evaluate::<u32>(rest).await.unwrap();
    let reply = bench.ok("wait", json!({"text": "Sales"})).await;
    assert!(!reply.contains("not settled"), "{reply}");
    assert!(bench.ok("read", json!({})).await.contains("Chart"));
}

#[tokio::test]
async fn sockets_and_workers_are_still_what_a_page_expects() {
    let bench = Bench::new().await;
    let url = socket_url().await;
    bench
        .show(format!(
            "<p id=out></p><script>class Mine extends WebSocket{{}};const mine=new Mine('{url}'),plain=new WebSocket('{url}');
             out.append([mine instanceof Mine,plain instanceof WebSocket,plain.constructor===WebSocket,WebSocket.OPEN,Worker.name])</script>"
        ))
        .await;
    assert_eq!(bench.session.read().await.unwrap().markdown().trim(), "true,true,true,1,Worker");
}
