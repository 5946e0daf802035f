//! An action answers when its own work is over, and with what that changed.

use pagehand::procedures::Wait;
use pagehand::{ErrorKind, Target};
use pagehand_testing::{Bench, Response};
use serde_json::json;

#[tokio::test]
async fn the_reply_holds_the_result_of_the_work_that_a_click_started() {
    let bench = Bench::new().await;
    let slow = bench.site.respond(Response::of("text/plain", "Done").after(600));
    let frame = bench.site.respond(Response::page("Done").after(400));
    let load = format!("fetch('{slow}').then(r=>r.text()).then(t=>out.textContent=t)");
    for script in [
        load.clone(),
        format!("setTimeout(()=>{load},400)"),
        format!("fetch('{slow}').then(()=>setTimeout(()=>{load},100))"),
        "requestAnimationFrame(()=>requestAnimationFrame(()=>out.textContent='Done'))".to_owned(),
        // No frame is drawn while a view transition waits for its update.
        "document.startViewTransition(()=>scheduler.postTask(()=>{},{delay:500}));\
         setTimeout(()=>requestAnimationFrame(()=>out.textContent='Done'),100)"
            .to_owned(),
        "out.ontransitionend=()=>out.textContent='Done';out.style.marginLeft='90px'".to_owned(),
        "out.style.transitionDuration='1.3s';out.ontransitionend=()=>out.textContent='Done';out.style.marginLeft='90px'"
            .to_owned(),
        format!("out.innerHTML='<iframe src={frame}></iframe>'"),
        format!("setTimeout(()=>location='{frame}',200)"),
    ] {
        bench
            .show(format!(
                "<button onclick=\"{script}\">Go</button><p id=out style='transition:margin .4s'></p>"
            ))
            .await;
        let outcome = bench.session.click(Target::text("Go")).await.unwrap();
        assert!(outcome.text() == "Done" && outcome.is_settled(), "{script}: {outcome}");
    }
}

#[tokio::test]
async fn a_new_page_whose_first_frame_is_late_is_waited_for() {
    let bench = Bench::new().await;
    let slow_script = bench.site.respond(Response::of("text/javascript", "0").after(200));
    // No frame is drawn while a view transition waits for its update.
    let page = bench.site.page(format!(
        "<p>Title<p id=out></p>
         <script>document.startViewTransition(()=>scheduler.postTask(()=>{{}},{{delay:700}}))</script>
         <script src='{slow_script}'></script><script>requestAnimationFrame(()=>out.textContent='Drawn')</script>"
    ));
    let outcome = bench.session.open(page).await.unwrap();
    assert!(outcome.text().contains("Drawn"), "{outcome}");
}

#[tokio::test]
async fn a_sign_of_work_that_shows_just_after_the_page_was_found_quiet_holds_it() {
    let bench = Bench::new().await;
    // The last thing that a probe does is to ask the page's world for its messages, in the detail of an event.
    let script = "const { get } = Object.getOwnPropertyDescriptor(CustomEvent.prototype, 'detail');
        Object.defineProperty(CustomEvent.prototype, 'detail', { get() {
          if (window.isArmed && get.call(this) === 'messages') {
            isArmed = false;
            Object.assign(out, { ariaBusy: true, textContent: 'Old figure' });
            setTimeout(() => Object.assign(out, { ariaBusy: false, textContent: 'Done' }), 1200);
          }
          return get.call(this);
        } })";
    bench
        .show(format!("<button onclick=isArmed=true>Go</button><p id=out></p><script>{script}</script>"))
        .await;
    let outcome = bench.session.click(Target::text("Go")).await.unwrap();
    assert!(outcome.text() == "Done" && outcome.is_settled(), "{outcome}");
}

#[tokio::test]
async fn a_sign_of_work_holds_it_also_inside_an_element_that_changes_by_itself() {
    let bench = Bench::new().await;
    let page = "<button id=go>Go</button><div id=bar></div><p id=out></p><script>
        let ticks = 0;
        setInterval(() => { bar.dataset.tick = ++ticks; if (ticks === 8) hit('ticking') }, 100);
        go.onclick = () => {
          bar.insertAdjacentHTML('beforeend', '<div><span>Running...</span></div>');
          setTimeout(() => { bar.replaceChildren(); out.textContent = 'Done' }, 1500);
        }</script>";
    bench.show(page).await;
    bench.saw(&["ticking"]).await;
    let outcome = bench.session.click(Target::text("Go")).await.unwrap();
    assert!(outcome.text() == "Done" && outcome.is_settled(), "{outcome}");
}

#[tokio::test]
async fn streams_polling_and_tickers_do_not_hold_it_but_a_slow_request_is_named() {
    let bench = Bench::new().await;
    let stream = bench.site.respond(Response::of("text/event-stream", ": open\n\n").endless());
    let never = bench.site.respond(Response::of("text/plain", "").after(600_000));
    let poll = bench.site.respond(Response::of("text/plain", "").after(50));
    bench
        .show(format!(
            "<button onclick=\"new EventSource('{stream}')\">Watch</button><button onclick=\"fetch('{never}?own')\">Ask</button><p id=t></p>
             <script>setInterval(()=>t.textContent=Date.now(),30);(function again(){{fetch('{poll}').then(()=>setTimeout(again,50))}})()</script>"
        ))
        .await;
    let polls = || bench.site.requests().iter().filter(|request| poll.ends_with(&request.path)).count();
    let before = polls();
    assert!(pagehand_testing::eventually(|| polls() > before + 5).await);
    let watched = bench.session.click(Target::text("Watch")).await.unwrap();
    assert!(watched.is_settled(), "{watched}");
    let asked = bench.session.click(Target::text("Ask")).await.unwrap();
    assert!(!asked.is_settled() && asked.to_string().contains("1 request"), "{asked}");
}

#[tokio::test]
async fn the_reply_gives_only_what_changed() {
    let bench = Bench::new().await;
    bench
        .show(
            "<style>#peek,#c:not(:checked)~#more{display:none}#h:hover #peek{display:block}</style><p>Old text</p>
             <button id=n>Nothing</button><button onclick=\"textContent='Pause'\">Play</button>
             <button onclick=\"l.append(l.firstChild)\">Sort</button><button onclick=\"l.innerHTML=l.innerHTML\">Redraw</button>
             <input type=checkbox id=c aria-label=Show><p id=more>More <input aria-label=Extra></p>
             <div id=h><button>Menu</button><p id=peek>Peek</p></div><ul id=l><li>Ana<li>Ben <button>Edit</button></ul>",
        )
        .await;
    let mut replies = Vec::new();
    for (tool, text) in [
        ("click", "Nothing"),
        ("click", "Play"),
        ("click", "Redraw"),
        ("click", "Sort"),
        ("click", "Show"),
        ("hover", "Menu"),
        ("click", "Show"),
    ] {
        let reply = bench.ok(tool, json!({"text": text})).await;
        replies.push(format!("> {tool} {text}"));
        replies.extend(reply.lines().filter(|line| !line.contains("untrusted-page")).map(str::to_owned));
    }
    insta::assert_snapshot!(replies.join("\n"));
}

#[tokio::test]
async fn routes_anchors_and_history_show_where_they_lead() {
    let bench = Bench::new().await;
    let second = bench.site.page("<title>Second</title><p>Welcome</p><button>Leave</button>");
    bench
        .show(format!(
            "<a href=#far>Jump</a><a href={second}>Onward</a><p>{}</p><h2 id=far>Far</h2><p>away",
            "filler ".repeat(900)
        ))
        .await;
    assert_eq!(bench.session.click(Target::text("Jump")).await.unwrap().text(), "## Far\n\naway");
    let arrived = bench.session.click(Target::text("Onward")).await.unwrap();
    assert_eq!(
        (arrived.url(), arrived.title(), arrived.entries()[0].name()),
        (second.as_str(), "Second", "Leave")
    );
    assert!(bench.session.back().await.unwrap().url().ends_with("#far"));
    assert_eq!(bench.session.forward().await.unwrap().title(), "Second");
    assert!(bench.session.reload().await.unwrap().navigated());
    assert_eq!(
        bench.site.requests().iter().filter(|request| second.ends_with(&request.path)).count().min(2),
        2
    );
}

#[tokio::test]
async fn a_wait_sees_things_come_and_go() {
    let bench = Bench::new().await;
    bench.show("<div id=h></div><p id=s>Loading</p><script>const root=h.attachShadow({mode:'open'});setTimeout(()=>{root.innerHTML='<p id=r>Ready <b>now</b>';s.hidden=true},1200)</script>").await;
    bench.ok("wait", json!({"text": "Loading", "gone": true})).await;
    bench.session.wait(Wait::text("ready now")).await.unwrap();
    bench.session.wait(Wait::selector("#r")).await.unwrap();
    bench.refused("wait", json!({"selector": "#s", "timeout_ms": 100}), ErrorKind::Timeout).await;
}

#[tokio::test]
async fn what_changed_between_two_actions_is_not_put_down_to_the_second() {
    let bench = Bench::new().await;
    for quiet_change in
        ["document.styleSheets[0].deleteRule(0)", "f.value='new'", "p.hidden=true", "s.scrollTop=50"]
    {
        let gate = std::sync::Arc::new(std::sync::Barrier::new(2));
        let waiting = std::sync::Arc::clone(&gate);
        let signal = bench.site.route("/go", move |_| {
            waiting.wait();
            Response::of("text/plain", "")
        });
        bench
            .show(format!(
                "<style>#late{{display:none}}</style><button>Idle</button><p id=late>Late</p><p id=p>Old</p><input id=f aria-label=F>
                 <div id=s style=height:30px;overflow:auto><p style=height:200px></div>
                 <script>const go=new Image;go.onerror=()=>{{{quiet_change};hit('changed')}};go.src='{signal}'</script>"
            ))
            .await;
        bench.session.click(Target::text("Idle")).await.unwrap();
        tokio::task::spawn_blocking(move || gate.wait()).await.unwrap();
        bench.saw(&["changed"]).await;
        let outcome = bench.session.click(Target::text("Idle")).await.unwrap();
        assert!(outcome.changes().is_empty(), "{quiet_change}: {outcome}");
    }
}

#[tokio::test]
async fn a_form_that_refuses_to_be_sent_says_why() {
    let bench = Bench::new().await;
    bench.show("<form><input aria-label=Town id=t><button>Send</button></form><script>t.setCustomValidity('Name a town')</script>").await;
    for (tool, arguments) in [("click", json!({"text": "Send"})), ("press", json!({"key": "Enter"}))] {
        let reply = bench.ok(tool, arguments).await;
        assert!(reply.contains("[1] textbox \"Town\". Name a town"), "{reply}");
    }
}

#[tokio::test]
async fn a_timer_holds_the_reply_after_the_document_was_opened_anew() {
    let bench = Bench::new().await;
    bench.show("<button onclick=\"document.open(); setTimeout(() => document.write('Written late'), 500)\">Go</button>").await;
    let reply = bench.ok("click", json!({"text": "Go"})).await;
    assert!(reply.contains("Written late"), "{reply}");
}
