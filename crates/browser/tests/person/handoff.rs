use std::time::Duration;

use pagehand::person::{Holder, Input};
use pagehand::{ErrorKind, Event};
use pagehand_testing::{Bench, Response, builder, eventually};
use serde_json::json;

use crate::{A, B, BOXES, C, Room, patiently, until};

/// Says when a page has been drawn, and so takes input.
const DRAWN: &str = "<script>requestAnimationFrame(()=>requestAnimationFrame(()=>hit('drawn')))</script>";

#[tokio::test]
async fn a_handoff_pauses_page_tools_and_resumes_where_the_person_went() {
    let room = Room::with(builder()).await;
    let slow = room.site.respond(Response::of("text/javascript", "").after(1000));
    let inbox =
        room.site.page(format!("<title>Inbox</title><p>Mail</p><script src={slow}></script>Three messages"));
    room.show(format!("{BOXES}<a id=a href={inbox}>Sign in</a>")).await;
    assert_eq!(room.seat.send(Input::Reload).await.unwrap_err().kind(), ErrorKind::Denied);

    room.ok("handoff", json!({"reason": "Please sign in"})).await;
    assert_eq!(room.seat.status().reason(), Some("Please sign in"));
    for tool in ["read", "screenshot", "logs", "close", "handoff", "pick"] {
        room.refused(tool, json!({}), ErrorKind::Paused).await;
    }
    room.ok("history", json!({})).await;
    room.click(A, false).await;
    until(&room.seat, |status| status.url() == Some(&inbox)).await;
    assert!(eventually(|| room.site.requests().iter().any(|request| slow.ends_with(&request.path))).await);

    let resumed = room.ok("resume", json!({})).await;
    assert!(resumed.contains(&format!("Inbox | {inbox}")) && resumed.contains("Three messages"), "{resumed}");
}

#[tokio::test]
async fn the_model_cannot_end_a_takeover_that_it_did_not_start() {
    let room = Room::showing("<p>Here</p>").await;
    let waiting = room.refused("wait", json!({"text": "Never", "timeout_ms": 30_000}), ErrorKind::Paused);
    let taking = async {
        until(&room.seat, |status| status.actions().last().is_some_and(|last| last == "wait")).await;
        room.seat.take_over().await.unwrap();
    };
    tokio::join!(waiting, taking);
    room.refused("resume", json!({}), ErrorKind::Paused).await;
    room.seat.hand_back();
    assert!(room.ok("read", json!({})).await.contains("handed it back"));

    room.session.handoff("Check this").await.unwrap();
    room.refused("resume", json!({}), ErrorKind::Paused).await;
    assert_eq!(room.session.resume().await.unwrap().text(), "Here");
}

#[tokio::test]
async fn what_the_person_types_is_not_recorded() {
    let room = Room::with(builder()).await;
    let form = room.site.page(format!(
        "{BOXES}<input id=a type=password aria-label=Word><button id=b onclick=\"a.type='text';\
         console.error(a.value);fetch('/missing?q='+a.value);history.pushState(0,'','?q='+a.value);alert(a.value);\
         hit('answered')\">Show</button><button id=c onclick=confirm(a.value)>Ask</button>{DRAWN}"
    ));
    room.show(format!("{BOXES}<a id=a href={form}>Sign in</a>")).await;
    let mut events = room.session.events();
    room.ok("handoff", json!({})).await;
    room.click(A, false).await;
    until(&room.seat, |status| status.url() == Some(&form)).await;
    room.saw(&["drawn"]).await;

    room.click(A, false).await;
    room.send(Input::Text { text: "swordfish".to_owned() }).await;
    room.click(B, false).await;
    assert_eq!(
        until(&room.seat, |status| status.dialog().is_some()).await.dialog().unwrap().message(),
        "swordfish"
    );
    room.send(Input::Dialog { accept: true, text: None }).await;
    room.saw(&["answered"]).await;
    room.click(C, false).await;
    until(&room.seat, |status| status.dialog().is_some_and(|dialog| dialog.kind() == "confirm")).await;

    // Where the page stands is the one thing that the agent is told.
    let mut told = room.ok("resume", json!({})).await.replace(&format!("{form}?q=swordfish"), "");
    assert!(told.contains(r#"textbox "Word" filled"#), "{told}");
    for tool in ["logs", "history"] {
        told += &room.ok(tool, json!({})).await;
    }
    while let Some(event) =
        events.next().await.filter(|event| !matches!(event, Event::Finished { name: "logs", .. }))
    {
        told += &format!("{event:?}");
    }
    assert!(told.contains("Control { holder: Person") && !told.contains("swordfish"), "{told}");
}

#[tokio::test]
async fn the_person_follows_a_pop_up_and_comes_back() {
    // In a lent page a pop-up loads in place, and has no opener.
    let (bench, data) = (Bench::whole(builder()).await, tempfile::tempdir().unwrap());
    let room = Room { seat: bench.session.seat(), bench, data };
    let provider = room.site.page(format!("{BOXES}<button id=b autofocus onfocus=hit('ready') onclick=\"opener.a.textContent='Welcome';window.close()\">Allow</button>"));
    let home =
        room.site.page(format!("{BOXES}<button id=a onclick=window.open('{provider}')>Sign in</button>"));
    room.session.open(&home).await.unwrap();
    room.ok("handoff", json!({})).await;
    let mut frames = room.seat.frames();
    assert_eq!(patiently(frames.next()).await.unwrap().width(), 1280.0);
    room.click(A, false).await;
    until(&room.seat, |status| status.url() == Some(&provider)).await;
    room.saw(&["ready"]).await;
    patiently(frames.next()).await.unwrap();
    room.press("Enter", 13).await;
    until(&room.seat, |status| status.url() == Some(&home)).await;
    assert!(room.ok("resume", json!({})).await.contains("Welcome"));
}

#[tokio::test]
async fn a_resume_step_waits_for_the_person_and_other_steps_do_not() {
    let room =
        Room::showing("<button id=a onclick=\"textContent='Signed in';hit(1)\">Sign in</button>").await;
    let steps = json!({"steps": [{"action": "handoff"}, {"action": "resume"}, {"action": "read"}]});
    let person = async {
        until(&room.seat, |status| status.actions().last().is_some_and(|last| last == "resume")).await;
        room.refused("read", json!({}), ErrorKind::Paused).await;
        room.click(A, false).await;
        room.saw(&["1"]).await;
        room.seat.hand_back();
    };
    assert!(tokio::join!(room.ok("batch", steps), person).0.contains("Signed in"));

    let steps = json!({"steps": [{"action": "handoff"}, {"action": "reload"}]});
    assert!(room.refused("batch", steps, ErrorKind::Paused).await.contains("step 2"));
    assert!(room.ok("resume", json!({})).await.contains("Signed in"));
}

#[tokio::test]
async fn the_idle_clock_stops_while_the_person_has_the_page() {
    let room = Room::with(builder().idle(Duration::from_secs(1))).await;
    let url = room.site.respond(Response::page("Still here"));
    room.ok("batch", json!({"steps": [{"action": "open", "url": url}, {"action": "handoff"}]})).await;
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(room.seat.status().url(), Some(url.as_str()));
    room.seat.hand_back();
    until(&room.seat, |status| status.url().is_none()).await;
}

#[tokio::test]
async fn a_person_who_cannot_be_reached_is_not_waited_for() {
    // A lent page is in front of its person.
    let bench = Bench::whole(builder()).await;
    bench.show("<p>Here</p>").await;
    for tool in ["handoff", "pick"] {
        bench.refused(tool, json!({}), ErrorKind::Denied).await;
    }
    assert_eq!(bench.session.holder(), Holder::Agent);
}

#[tokio::test]
async fn a_seat_does_not_keep_its_session() {
    let Room { bench, seat, .. } = Room::showing("<p>Here</p>").await;
    let (mut frames, mut events) = (seat.frames(), bench.session.events());
    assert!(patiently(frames.next()).await.unwrap().jpeg().starts_with(&[0xff, 0xd8]));
    drop(bench.session);
    assert!(patiently(frames.next()).await.is_none() && patiently(events.next()).await.is_none());
    assert_eq!(seat.status().url(), None);
}
