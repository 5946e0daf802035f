use pagehand::person::Holder;
use pagehand_testing::{Response, builder};
use serde_json::json;

use super::View;
use crate::{A, B, BOXES, C, Room, until};

const COUNTRIES: &str = "aria-label=Country onchange=hit(value)><option value=''>Choose<optgroup label=Europe>\
                         <option value=fr>France<option value=de>Germany<option disabled>Italy</optgroup></select>";

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_native_list_or_date_picker_is_offered_in_the_view() {
    let room = Room::with(builder()).await;
    let frame =
        room.site.page(format!("<select style='position:fixed;inset:0;width:100%;height:100%' {COUNTRIES}"));
    room.show(format!(
        "{BOXES}<dialog id=d onclose=hit('closed')><select id=a {COUNTRIES}\
         <input id=b type=date aria-label=Arrival min=2031-01-01 onclick=showPicker() onchange=hit(value)>\
         <iframe id=c src={}></iframe></dialog>\
         <script>d.showModal(); addEventListener('keydown', (event) => event.key == 'F2' && hit('F2'))</script>",
        room.site.cross_site(&frame)
    ))
    .await;
    let mut view = View::of(&room).await;
    view.push("#take");
    view.sees("You have the page");

    view.click_page(A);
    view.middle_of("#fields select");
    view.photograph("list.png");
    let options =
        "[...$('#fields select').options].map((option) => option.label + (option.disabled ? '!' : ''))";
    assert_eq!(view.get(options), json!(["Choose", "France", "Germany", "Italy!"]));
    view.push("#fields option[value='2']");
    room.saw(&["de"]).await;

    // By the keyboard, Escape chooses nothing and Enter chooses.
    for (last, key_code) in [("Escape", 27), ("Enter", 13)] {
        view.press(" ", 32);
        view.middle_of("#fields select");
        view.press("ArrowUp", 38);
        view.press(last, key_code);
        view.until("$('#dialog').hidden");
    }
    room.saw(&["fr"]).await;

    view.click_page(B);
    view.middle_of("#fields input[type=date][min='2031-01-01']");
    view.get("$('#fields input').value = '2031-05-17'");
    view.push("#accept");
    room.saw(&["2031-05-17"]).await;

    view.click_page(C);
    view.push("#fields option[value='1']");
    room.saw(&["fr"]).await;

    view.click_page(A);
    view.middle_of("#fields select");
    view.push("#give");
    view.until("$('#dialog').hidden");
    assert!(room.list().await.contains("France"));
    // An open list would take this key for itself.
    room.ok("press", json!({"key": "F2"})).await;
    room.saw(&["F2"]).await;
}

#[tokio::test]
async fn a_list_that_a_person_leaves_open_is_closed_and_holds_what_it_shows() {
    let room = Room::showing(&format!(
        "<select id=a {COUNTRIES}<script>onkeydown = (event) => hit(event.key)</script>"
    ))
    .await;
    room.seat.take_over().await.unwrap();
    room.click(A, false).await;
    room.seat.hand_back();
    // An open list would take this key for itself.
    room.ok("press", json!({"key": "F2"})).await;
    room.saw(&["F2"]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_held_enter_answers_nothing_escape_cancels_and_a_prompt_keeps_its_default() {
    let room = Room::showing(
        "<button id=a autofocus onclick=\"hit(confirm('Delete all?'))\">Delete</button>\
         <button id=b onclick=\"hit(prompt('Name?', 'Report 7'))\">Rename</button>",
    )
    .await;
    let mut view = View::of(&room).await;
    view.push("#take");
    view.sees("You have the page");
    view.key_down("Enter", 13, false);
    view.sees("Delete all?");
    for _ in 0..3 {
        view.key_down("Enter", 13, true);
    }
    view.press("Escape", 27);
    room.saw(&["false"]).await;

    view.until("$('#dialog').hidden");
    view.click_page(B);
    view.sees("Name?");
    assert_eq!(room.seat.status().dialog().unwrap().default_text(), "Report 7");
    view.press("Enter", 13);
    room.saw(&["Report 7"]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_person_signs_in_where_a_server_asks_the_browser_for_a_password() {
    let room = Room::with(builder()).await;
    let guarded = room.site.route("/guarded", |request| {
        match request.headers.get("authorization").map(String::as_str) {
            Some("Basic YWRhOmhvcnNl") => Response::page("<h1>Welcome, Ada</h1><script>hit('in')</script>"),
            _ => Response::page("").status(401).header("WWW-Authenticate", "Basic realm=\"Staff\""),
        }
    });
    assert!(room.ok("open", json!({"url": guarded})).await.contains("browser_handoff"));

    // A challenge that the person leaves unanswered does not hold up the agent.
    room.ok("handoff", json!({})).await;
    until(&room.seat, |status| status.dialog().is_some_and(|dialog| dialog.kind() == "sign_in")).await;
    assert!(!room.ok("resume", json!({})).await.contains("Welcome"));

    let mut view = View::of(&room).await;
    room.ok("handoff", json!({})).await;
    for password in ["wrong", "horse"] {
        view.sees(&format!("{} asks for a user name", room.site.origin()));
        view.until("$('#fields input').value == ''");
        view.type_text("ada");
        view.press("Tab", 9);
        view.type_text(password);
        view.photograph("sign-in.png");
        view.press("Enter", 13);
    }
    room.saw(&["in"]).await;
    view.push("#give");
    until(&room.seat, |status| status.holder() == Holder::Agent).await;
    let reply = room.ok("resume", json!({})).await;
    assert!(reply.contains("Welcome, Ada") && !reply.contains("horse"), "{reply}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_tab_from_a_control_click_has_its_address_its_whole_height_and_its_lists() {
    let folder = tempfile::tempdir().unwrap();
    let room = Room::with(builder().trace(folder.path())).await;
    let second = room.site.page(format!(
        "{BOXES}<select id=a {COUNTRIES}<p style='position:fixed;inset:auto 0 0;height:20px;margin:0;background:lime'>"
    ));
    room.show(format!("{BOXES}<a id=b href={second}>Next</a>")).await;
    let mut view = View::of(&room).await;
    view.push("#take");
    view.sees("You have the page");
    let link = view.shown(B);
    view.click_at(link, 1, if cfg!(target_os = "macos") { 4 } else { 2 });
    view.sees_colour((640.0, 790.0), "green > 200 && red < 60");
    view.sees(&second);
    view.click_page(A);
    view.push("#fields option[value='2']");
    room.saw(&["de"]).await;

    // The tab has the scripts that keep a person's entries out of the records, although it loaded before them.
    view.push("#give");
    view.sees("The agent has the page");
    assert!(room.list().await.contains("Germany"));
    room.session.close().await.unwrap();
    assert!(!std::fs::read_to_string(folder.path().join("steps.jsonl")).unwrap().contains("Germany"));
}
