//! The Record mode: a task is done once in the view, and replayed with other values.

use pagehand::Secrets;
use pagehand_testing::{Response, builder};
use serde_json::{Value, json};

use super::View;
use crate::{A, B, BOXES, C, Point, Room};

const NOWHERE: Point = (900.0, 700.0);

impl View {
    fn type_keys(&mut self, text: &str) {
        for key in text.chars() {
            self.press(&key.to_string(), key.to_ascii_uppercase() as u8);
        }
    }

    pub(super) fn start_recording(&mut self) {
        self.push("#record");
        self.middle_of("#stop");
    }

    pub(super) fn stop_recording(&mut self) -> Value {
        self.push("#stop");
        self.middle_of("#name");
        self.get("[...document.querySelectorAll('#steps span')].slice(1).map((step) => step.innerText)")
    }

    fn store_as(&mut self, name: &str) {
        self.get("$('#name').focus(), $('#name').select()");
        self.type_text(name);
        self.press("Enter", 13);
    }
}

/// An element's style that puts its middle at `(650, y)`.
fn at(y: u32) -> String {
    format!("style='position:fixed;left:550px;top:{}px;width:200px;height:40px;margin:0'", y - 20)
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_task_is_recorded_without_its_slips_and_replayed_with_other_values() {
    let mut secrets = Secrets::none();
    secrets.insert("password", "another-horse", ["127.0.0.1"]).unwrap();
    let room = Room::with(builder().secrets(secrets)).await;
    let form = format!(
        "{BOXES}<h1>New ticket</h1><form onsubmit=\"event.preventDefault(); \
         if (confirm('File it?')) hit([...new FormData(this).values()].join())\">\
         <input id=a name=title aria-label=Title><select id=b name=team aria-label=Team><option>None<option>Sales<option>Legal</select>\
         <textarea id=c name=text aria-label=Details></textarea><label {}><input type=checkbox name=urgent>Urgent</label>\
         <button type=button {} onclick=hit('help')>Help</button><button {}>File</button></form><script>hit('form')</script>",
        at(100),
        at(200),
        at(300)
    );
    let form = room.site.route("/new", move |_| Response::page(&form));
    room.show(format!(
        "{BOXES}<form method=post action={form}><input id=a name=user aria-label=User>\
         <input id=b type=password name=key aria-label=Key oninput=\"type = 'text'\"><button id=c>Sign in</button></form>"
    ))
    .await;
    let mut view = View::of(&room).await;
    view.start_recording();
    view.click_page(NOWHERE);
    view.click_page(A);
    view.type_keys("adx");
    view.press("Tab", 9);
    view.type_keys("first-horse");
    view.click_page(A);
    view.press("Backspace", 8);
    view.type_keys("a");
    view.press("Enter", 13);
    room.saw(&["form"]).await;

    view.click_page(A);
    view.type_keys("jam");
    view.click_page(B);
    view.push("#fields option[value='1']");
    view.click_page(C);
    view.type_text("Tray two");
    view.click_page((700.0, 100.0));
    view.click_page((650.0, 200.0));
    view.click_page((650.0, 300.0));
    view.sees("File it?");
    view.press("Enter", 13);
    room.saw(&["help", "jam,Sales,Tray two,on"]).await;
    view.sees("Accept the dialog");
    view.photograph_at_three_sizes("recording");
    let steps = view.stop_recording();
    let expected = [
        r#"Fill textbox "User" with <<user>>"#,
        r#"Fill textbox "Key" with $password"#,
        r#"Press Enter in textbox "User""#,
        r#"Fill textbox "Title" with <<title>>"#,
        r#"Choose <<team>> ("Sales") in combobox "Team""#,
        r#"Fill textbox "Details" with <<details>>"#,
        r#"Check checkbox "Urgent""#,
        r#"Click button "Help""#,
        r#"Click button "File""#,
        "Accept the dialog",
    ];
    assert_eq!(steps, json!(expected));
    view.photograph_at_three_sizes("review");
    view.push("[aria-label='Remove step 9']");
    view.until("$('#steps').children.length == 10");
    view.store_as("ticket");
    view.push("#give");
    view.sees("The agent has the page");
    let stored = json!(room.browser.store().get("ticket").unwrap()).to_string();
    assert!(["horse", "ada", "jam", "Tray"].iter().all(|typed| !stored.contains(typed)), "{stored}");

    let params = json!({"user": "ben", "title": "Toner", "team": "Legal", "details": "Cyan"});
    let reply = room.ok("run_procedure", json!({"name": "ticket", "params": params})).await;
    assert!(reply.contains("The person has recorded the procedure \"ticket\""), "{reply}");
    room.saw(&["form", "Toner,Legal,Cyan,on"]).await;
    let posts = room.site.requests().into_iter().filter(|request| request.path == "/new");
    let bodies: Vec<_> = posts.map(|request| request.body).collect();
    assert_eq!(bodies, ["user=ada&key=first-horse", "user=ben&key=another-horse"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_click_in_a_row_is_replayed_in_the_row_that_was_searched_for() {
    let room = Room::with(builder()).await;
    let row = |id: &str, name: &str| {
        format!(
            "<tr><td>{id}<td>{name}<td><button onclick=hit('{id}') style='width:200px;height:40px'>Pay</button>"
        )
    };
    let rows = [row("INV-204", "Acme"), row("INV-7", "Globex"), row("INV-31", "Initech")].concat();
    let table = room.site.page(format!(
        "<style>td{{padding:0;width:100px;height:40px}}</style><table style='position:fixed;left:0;top:0;border-spacing:0'>{rows}</table>"
    ));
    room.show(format!(
        "{BOXES}<input id=a aria-label=Invoice><iframe src={table} style='position:fixed;left:500px;top:100px;width:500px;border:0'></iframe>"
    ))
    .await;
    let mut view = View::of(&room).await;
    view.start_recording();
    view.click_page(A);
    view.type_text("INV-204");
    view.click_page((800.0, 120.0));
    room.saw(&["INV-204"]).await;
    assert_eq!(view.stop_recording()[1], r#"Click button "Pay" in <<invoice>>"#);
    view.store_as("pay");
    view.push("#give");
    view.sees("The agent has the page");
    room.ok("run_procedure", json!({"name": "pay", "params": {"invoice": "INV-31"}})).await;
    room.saw(&["INV-31"]).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn only_the_person_starts_a_recording_and_it_ends_when_the_agent_has_the_page() {
    let room = Room::with(builder()).await;
    let frame =
        room.site.page("<button style='position:fixed;inset:0;width:100%' onclick=hit('frame')>In</button>");
    room.show(format!(
        "{BOXES}<button id=a onclick=hit('a')>Alpha</button><button id=b onclick=hit('b')>Beta</button><iframe id=c src={}></iframe>",
        room.site.cross_site(&frame)
    ))
    .await;
    let mut view = View::of(&room).await;
    room.ok("handoff", json!({})).await;
    view.sees("You have the page");
    view.click_page(B);
    room.saw(&["b"]).await;

    view.start_recording();
    room.refused("resume", json!({}), pagehand::ErrorKind::Paused).await;
    view.click_page(A);
    view.type_keys("hunter2");
    view.click_page(C);
    room.saw(&["a", "frame"]).await;
    view.sees("another site");
    room.session.resume().await.unwrap();
    room.ok("handoff", json!({})).await;
    view.until("document.body.dataset.holder == 'person' && !$('#review').hidden");
    view.click_page(B);
    room.saw(&["b"]).await;

    // The steps outlast a reload, and gaps keep them from being stored.
    view.resize(1280, 800, false);
    view.until("$('#steps').children.length == 4 && document.querySelectorAll('#steps .gap').length == 2");
    view.store_as("alpha");
    view.sees("Step 3 cannot be replayed");
    for left in [3, 2] {
        view.push("#steps .gap button");
        view.until(&format!("$('#steps').children.length == {left}"));
    }
    view.store_as("a/b");
    view.sees("name cannot be");
    view.store_as("alpha");
    view.sees("The procedure is stored");
    let stored = json!(room.browser.store().get("alpha").unwrap().procedure().steps());
    assert_eq!((stored.as_array().unwrap().len(), &stored[1]["locator"]["name"]), (2, &json!("Alpha")));

    view.start_recording();
    view.stop_recording();
    view.push("#discard");
    view.sees("You have the page");
    assert_eq!(room.browser.store().list().unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_code_in_boxes_a_message_that_enter_sends_and_a_menu_are_steps_and_a_drag_is_a_gap() {
    let room = Room::with(builder()).await;
    let chat = room.site.page(format!(
        "{BOXES}<div style='position:fixed;inset:0'><p>Chat</p></div><textarea id=a aria-label=Message onkeydown=\"if (event.key == 'Enter') {{ event.preventDefault(); hit(value); value = '' }}\"></textarea>\
         <input id=b readonly aria-label=Mood onclick='c.hidden = false'><button id=c hidden onclick=hit('glad')>Glad</button><style>#c[hidden]{{display:none}}</style>\
         <script>onclick = (event) => c.hidden ||= !event.target.id; hit('chat')</script>"
    ));
    let boxes = "<input size=1 autofocus autocomplete=one-time-code aria-label=Code maxlength=1>".repeat(4);
    room.show(format!(
        "<div oninput=\"event.target.nextSibling ? event.target.nextSibling.focus() : location = '{chat}'\">{boxes}</div>"
    ))
    .await;
    let mut view = View::of(&room).await;
    view.start_recording();
    view.type_keys("4815");
    room.saw(&["chat"]).await;
    view.click_page(A);
    view.type_keys("hi");
    view.press("Enter", 13);
    view.click_page(B);
    view.click_page(C);
    view.click_page(NOWHERE);
    for (kind, point) in [("mousePressed", NOWHERE), ("mouseReleased", (700.0, 700.0))] {
        let (x, y) = view.shown(point);
        view.0.call(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
        );
    }
    room.saw(&["hi", "glad"]).await;
    let steps = view.stop_recording();
    let (code, rest) = steps.as_array().unwrap().split_first().unwrap();
    assert!(code.as_str().unwrap().ends_with("with $code"), "{steps:#}");
    let expected = [
        r#"Fill textbox "Message" with <<message>>"#,
        r#"Press Enter in textbox "Message""#,
        r#"Click textbox "Mood""#,
        r#"Click button "Glad""#,
        "Press Escape",
        "Dragging is not recorded.",
    ];
    assert_eq!(rest, expected);
}
