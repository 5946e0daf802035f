//! Text between the person's machine and the page, and what the records keep of it.

use pagehand_testing::{Response, builder};
use serde_json::json;

use super::View;
use crate::{A, B, BOXES, C, Room};

impl View {
    /// Presses a letter with Control, and the editing command that the system would add.
    fn chord(&mut self, key: &str, command: &str) {
        let code = key.to_uppercase().as_bytes()[0];
        for (kind, commands) in [("rawKeyDown", vec![command]), ("keyUp", vec![])] {
            let event = json!({
                "type": kind, "key": key, "code": key, "windowsVirtualKeyCode": code, "modifiers": 2, "commands": commands,
            });
            self.0.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Keeps in `copies` each text that the view has written to the clipboard.
    fn watch_clipboard(&mut self) {
        self.get(
            "copies = [], navigator.clipboard.writeText = new Proxy(navigator.clipboard.writeText, \
             { apply: (write, own, [text]) => write.call(own, text).then(() => copies.push(text)) }), 0",
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn what_is_cut_reaches_the_person_s_clipboard_and_is_pasted_as_a_paste() {
    let room = Room::with(builder()).await;
    let boxes = room.site.page(
        "<input style='position:fixed;inset:0;width:100%;height:100%' oninput=hit('inserted') onfocus=hit('focus') \
         onpaste=\"event.preventDefault(); hit('taken ' + event.clipboardData.getData('text'))\">",
    );
    room.show(format!(
        "{BOXES}<input id=a value=481516><input id=b oninput=hit(value)><iframe id=c src={}></iframe>",
        room.site.cross_site(&boxes)
    ))
    .await;
    let mut view = View::of(&room).await;
    view.watch_clipboard();
    view.push("#take");
    view.sees("You have the page");
    view.click_page(A);
    view.chord("a", "selectAll");
    view.chord("x", "cut");
    view.until("copies.join() == '481516'");

    view.click_page(B);
    view.chord("v", "paste");
    room.saw(&["481516"]).await;
    view.click_page(C);
    room.saw(&["focus"]).await;
    view.chord("v", "paste");
    room.saw(&["taken 481516"]).await;

    view.push("#give");
    view.sees("The agent has the page");
    room.ok("click", json!({"selector": "#b"})).await;
    assert!(room.ok("press", json!({"key": "Control+v"})).await.contains("clipboard is empty"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn text_is_shown_while_an_input_method_composes_it() {
    let room = Room::showing("<input id=a autofocus oninput=hit(value)>").await;
    let mut view = View::of(&room).await;
    view.push("#take");
    view.sees("You have the page");
    view.0.call(
        "Input.imeSetComposition",
        json!({"text": "とうきょう", "selectionStart": 5, "selectionEnd": 5}),
    );
    let is_shown = "$('#keys').checkVisibility({ opacityProperty: true }) && $('#keys').clientWidth > 100";
    view.until(&format!("{is_shown} && $('#keys').value == 'とうきょう'"));
    view.photograph("composing.png");
    view.type_text("東京");
    room.saw(&["東京"]).await;
    view.until(&format!("!({is_shown})"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_choice_a_date_and_a_paste_are_in_no_record() {
    let folder = tempfile::tempdir().unwrap();
    let room = Room::with(builder().trace(folder.path())).await;
    let echo = room.site.route("/echo", |request| Response::page(format!("<p>Thanks for {}", request.body)));
    room.show(format!(
        "{BOXES}<form method=post action={echo}><button>Send</button><input type=hidden name=code>\
         <select id=a name=ward onchange=hit('ward')><option>None<option value=onc-7>Oncology</select>\
         <input id=b type=date name=born onclick=showPicker() onchange=hit('born')>\
         <input id=c onpaste=\"event.preventDefault(); form.code.value = event.clipboardData.getData('text'); hit('code')\">"
    ))
    .await;
    let mut view = View::of(&room).await;
    view.push("#take");
    view.sees("You have the page");
    view.click_page(A);
    view.push("#fields option[value='1']");
    room.saw(&["ward"]).await;
    view.click_page(B);
    view.middle_of("#fields input[type=date]");
    view.get("$('#fields input').value = '1984-05-17'");
    view.push("#accept");
    room.saw(&["born"]).await;
    room.click(C, false).await;
    room.send(pagehand::person::Input::Paste { text: "zq-481516".to_owned() }).await;
    room.saw(&["code"]).await;
    view.push("#give");
    view.sees("The agent has the page");

    let replies = room.list().await + &room.ok("click", json!({"text": "Send"})).await;
    room.session.close().await.unwrap();
    let trace = std::fs::read_to_string(folder.path().join("steps.jsonl")).unwrap();
    for value in ["Oncology", "onc-7", "1984-05-17", "zq-481516"] {
        assert!(replies.contains(value) && !trace.contains(value), "{value}\n{replies}\n{trace}");
    }
}
