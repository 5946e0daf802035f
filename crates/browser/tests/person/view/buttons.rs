use pagehand::ErrorKind;
use pagehand::person::{Ending, Holder};
use serde_json::json;

use super::View;
use crate::{A, B, C, Room, patiently};

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_double_click_presses_one_button_and_the_keys_stay_with_the_page() {
    let room = Room::showing("<script>hit('first'); onkeydown = (event) => hit(event.key)</script>").await;
    room.saw(&["first"]).await;
    room.show("<script>hit('second'); onkeydown = (event) => hit(event.key)</script>").await;
    room.saw(&["second"]).await;
    let mut view = View::of(&room).await;
    view.push("#take");
    for (button, page) in [("#reload", "second"), ("#back", "first")] {
        view.push(button);
        room.saw(&[page]).await;
        view.press("Enter", 13);
        room.saw(&["Enter"]).await;
    }

    let button = view.middle_of("#give");
    view.click_at(button, 1, 0);
    view.sees("The agent has the page");
    view.get("sent = [], WebSocket.prototype.send = (request) => sent.push(request)");
    view.click_at(button, 2, 0);
    assert_eq!(view.get("sent.filter((request) => !request.includes('drawn'))"), json!([]));
    assert_eq!(room.session.holder(), Holder::Agent);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_pick_can_be_undone_cancelled_and_withdrawn() {
    let room = Room::showing("<p id=a>Apples</p><p id=b>Beans</p><p id=c>Corn</p>").await;
    let mut view = View::of(&room).await;
    let shift_click = |view: &mut View, point| {
        let point = view.shown(point);
        view.click_at(point, 1, 8);
    };
    let pick = || {
        let session = room.session.clone();
        tokio::spawn(async move { session.pick("Which?").await.unwrap() })
    };
    let files = || std::fs::read_dir(room.data.path().join("references")).into_iter().flatten().count();

    let picking = pick();
    room.sees_hint().await;
    view.sees("You are picking");
    for point in [A, B, C] {
        shift_click(&mut view, point);
    }
    view.press("Backspace", 8);
    view.push("#undo");
    view.click_page(C);
    let picks = patiently(picking).await.unwrap();
    assert_eq!(
        picks.references().iter().map(|reference| reference.text()).collect::<Vec<_>>(),
        ["Apples", "Corn"]
    );
    assert_eq!((picks.images().len(), files()), (2, 2));

    view.sees("The agent has the page");
    let picking = pick();
    room.sees_hint().await;
    view.sees("You are picking");
    shift_click(&mut view, B);
    assert!(pagehand_testing::eventually(|| files() == 3).await);
    view.push("#cancel");
    let picks = patiently(picking).await.unwrap();
    assert!(picks.references().is_empty() && picks.ending() == Ending::Interrupted, "{picks}");

    view.push("#pick");
    room.sees_hint().await;
    view.sees("You are picking");
    view.click_page(B);
    view.sees("1 picked");
    view.resize(1280, 800, false);
    view.sees("1 picked");
    view.push("#withdraw");
    view.sees("Withdrawn");
    assert!(!room.ok("snapshot", json!({})).await.contains("picked"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_failed_action_says_so_and_a_closed_page_is_not_shown() {
    let room = Room::showing("<body style=background:lime><button>Pay</button>").await;
    let mut view = View::of(&room).await;
    room.ok("click", json!({"text": "Pay"})).await;
    room.refused("click", json!({"text": "Refund"}), ErrorKind::NotFound).await;
    view.sees("Failed: not found");
    assert_eq!(
        view.get("[...$('#actions').children].map((item) => item.className)"),
        json!(["failed", "done", "done"])
    );
    assert_eq!([1, 2].map(|action| room.seat.status().error_of(action)), [None, Some(ErrorKind::NotFound)]);

    view.sees_colour(B, "green > 200 && red < 60");
    room.ok("close", json!({})).await;
    view.sees("No page is open");
    view.sees_colour(B, "alpha == 0");
    room.show("<body style=background:red>").await;
    view.sees_colour(B, "red > 200 && green < 60");

    drop(room);
    view.sees("The session has ended");
    view.sees_colour(B, "alpha == 0");
    assert_eq!(view.get("[...$('#buttons').children].some((button) => !button.hidden)"), false);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn several_elements_are_picked_by_touch() {
    let room = Room::showing("<p id=a>Apples</p><p id=b>Beans</p>").await;
    let mut view = View::of(&room).await;
    view.resize(390, 780, true);
    let session = room.session.clone();
    let picking = tokio::spawn(async move { session.pick("Which?").await.unwrap() });
    room.sees_hint().await;
    view.sees("Tap the elements");
    for point in [A, B] {
        let point = view.shown(point);
        super::layout::touch(&mut view, &[&[point]]);
    }
    view.push("#finish");
    let picks = patiently(picking).await.unwrap();
    let texts: Vec<_> = picks.references().iter().map(|reference| reference.text()).collect();
    assert_eq!(texts, ["Apples", "Beans"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn one_who_watches_is_told_of_a_dialog_that_blocks_the_page() {
    let room = Room::showing("<button onclick=\"confirm('Delete all?')\">Delete</button>").await;
    let mut view = View::of(&room).await;
    room.call("click", json!({"text": "Delete"})).await;
    view.sees("The page waits for an answer: Delete all?");
    room.ok("dialog", json!({"accept": false})).await;
    view.until("$('#curtain').textContent == ''");
}
