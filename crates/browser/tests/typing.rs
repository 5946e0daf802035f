//! `write`, typing key by key, `submit`, and what is said of input that did or did not arrive.

use pagehand::ErrorKind::{Ambiguous, InvalidInput, NotFound, NotOperable, SensitiveField};
use pagehand::action::Write;
use pagehand::{Secrets, Target};
use pagehand_testing::{Bench, builder};
use serde_json::{Value, json};

async fn with_secret(value: &str) -> Bench {
    let mut secrets = Secrets::none();
    secrets.insert("key", value, ["127.0.0.1"]).unwrap();
    Bench::with(builder().secrets(secrets)).await
}

/// `hit` blocks the page, so all that an action caused has arrived by its reply.
fn last_hit(bench: &Bench) -> String {
    bench.site.take_hits().pop().expect("the page reported something")
}

fn fill(text: &str, value: &str) -> Value {
    json!({"text": text, "value": value})
}

#[tokio::test]
async fn write_keeps_the_rest_of_every_kind_of_field_and_shows_the_caret() {
    let bench = Bench::new().await;
    for field in [
        "<input aria-label=Note value='tea 👋 and cake' oninput=hit(value)>",
        "<input type=email aria-label=Note value='tea 👋 and cake' oninput=hit(value)>",
        "<textarea aria-label=Note oninput=hit(value)>tea 👋 and cake</textarea>",
        "<div contenteditable aria-label=Note style=white-space:pre oninput=hit(innerText)>tea 👋 <b>an</b>d cake</div>",
    ] {
        bench.show(field).await;
        let reply =
            bench.session.run(Write::new("s").target(Target::text("Note"))).await.unwrap().to_string();
        assert!(last_hit(&bench) == "tea 👋 and cakes" && reply.contains("cakes‸"), "{field}: {reply}");
        bench.session.run(Write::new("or").over("and")).await.unwrap();
        bench.session.write(" two").await.unwrap();
        assert_eq!(last_hit(&bench), "tea 👋 or two cakes", "{field}");
        bench.ok("batch", json!({"steps": [{"action": "write", "over": " two"}, {"action": "press", "key": "Backspace"}]})).await;
        assert_eq!(last_hit(&bench), "tea 👋 or cakes", "{field}");
        bench.refused("write", json!({"over": "a", "value": "x"}), Ambiguous).await;
        bench.refused("write", json!({"over": "milk", "value": "x"}), NotFound).await;
        bench.saw(&[]).await;
    }
    bench.refused("write", json!({"text": "Note"}), InvalidInput).await;
}

#[tokio::test]
async fn write_follows_enter_into_the_next_block_and_finds_a_block_by_its_words() {
    let bench = Bench::new().await;
    bench
        .show(
            "<main id=m><p contenteditable role=textbox aria-label=Block>Intro</p></main><script>
             m.onkeydown = (event) => { if (event.key != 'Enter') return; event.preventDefault();
               const next = event.target.cloneNode(); event.target.after(next); setTimeout(() => next.focus()) };
             m.oninput = () => hit([...m.children].map((block) => block.textContent).join('|'))</script>",
        )
        .await;
    bench.ok("write", fill("Block", "\nOne\nTwo")).await;
    assert_eq!(last_hit(&bench), "Intro|One|Two");
    bench.ok("write", fill("One", "!")).await;
    assert_eq!(last_hit(&bench), "Intro|One!|Two");
}

#[tokio::test]
async fn write_keeps_secrets_out_and_cannot_probe_one() {
    let bench = with_secret("zebra-quartz-91").await;
    bench
        .show("<textarea aria-label=Note oninput=hit(value)>Key: </textarea><input aria-label=Amount value='4111 1111 1111'><input type=password aria-label=Word>")
        .await;
    let mut shown = bench.ok("write", fill("Note", "$key")).await;
    assert_eq!(last_hit(&bench), "Key: zebra-quartz-91");
    let [right, wrong] = ["zeb", "zib"].map(|guess| json!({"text": "Note", "over": guess}));
    assert_eq!(bench.call("write", right).await.error(), bench.call("write", wrong).await.error());
    shown += &bench.ok("write", fill("Note", "x")).await;
    shown += &(bench.list().await + &bench.ok("history", json!({})).await);
    bench.ok("press", json!({"key": "Backspace", "times": 2})).await;
    shown += &bench.ok("write", fill("Note", "y")).await;
    assert!(!shown.contains("quartz"), "{shown}");
    bench.refused("write", fill("Word", "guess"), SensitiveField).await;
    bench.refused("write", fill("Amount", " 1111"), SensitiveField).await;
}

#[tokio::test]
async fn write_says_when_a_field_took_less_or_lost_the_focus() {
    let bench = Bench::new().await;
    bench
        .show(
            "<input aria-label=Short maxlength=8 value=abcde><p>
             <input aria-label=Long oninput='if (value.length == 2) thief.focus()'><p><input id=thief oninput=hit(value)>",
        )
        .await;
    assert!(bench.refused("write", fill("Short", "fghij"), NotOperable).await.contains("abcdefgh‸"));
    assert!(bench.refused("write", fill("Long", "hello"), NotOperable).await.contains("first 2 of 5"));
    bench.saw(&[]).await;
}

#[tokio::test]
async fn write_says_when_the_page_moved_on_before_the_end() {
    let bench = Bench::new().await;
    bench.show("<input aria-label=Chat onkeydown='if (event.key == `Enter`) confirm(`Send?`)'>").await;
    assert!(bench.ok("write", fill("Chat", "one\ntwo")).await.contains("the end of the text was not typed"));
}

#[tokio::test]
async fn fill_on_the_only_paragraph_of_an_editor_keeps_its_pictures() {
    let bench = Bench::new().await;
    bench.show("<div contenteditable oninput=hit(1)><p>Caption</p><img width=40 height=40></div>").await;
    bench.refused("fill", json!({"selector": "p", "value": "New"}), NotOperable).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_short_value_is_keys_and_a_long_one_is_not() {
    let bench = Bench::new().await;
    bench.show("<input aria-label=Scan onkeypress=hit(event.key)>").await;
    bench.ok("fill", fill("Scan", "A7é")).await;
    bench.saw(&["A", "7", "é"]).await;
    bench.ok("fill", fill("Scan", &format!("{}z", "a".repeat(5000)))).await;
    bench.saw(&["z"]).await;
}

#[tokio::test]
async fn a_mask_that_moves_its_caret_late_is_typed_into_slowly() {
    let bench = Bench::new().await;
    bench
        .show(
            "<input aria-label=Code oninput='setSelectionRange(0, 0); requestAnimationFrame(() => setSelectionRange(99, 99))'>",
        )
        .await;
    bench.ok("fill", fill("Code", "1234567890")).await;
    assert!(bench.list().await.contains(r#"value="1234567890""#));
}

#[tokio::test]
async fn typing_follows_the_focus_through_boxes_but_never_into_a_password() {
    let bench = Bench::new().await;
    let boxes = |last: &str| {
        format!(
            "<p id=p><input aria-label=Area maxlength=3 size=3><input maxlength=4 size=4 {last}></p><script>p.oninput = ({{target}}) => {{
               if (target.value.length == target.maxLength) target.nextSibling?.focus();
               hit([...p.children].map((box) => box.value).join('-')) }}</script>"
        )
    };
    bench.show(boxes("")).await;
    bench.ok("fill", fill("Area", "5550199")).await;
    assert_eq!(last_hit(&bench), "555-0199");
    bench.show(boxes("type=password")).await;
    bench.refused("fill", fill("Area", "5550199"), NotOperable).await;
    assert_eq!(last_hit(&bench), "555-");
}

#[tokio::test]
async fn a_secret_that_is_regrouped_has_stuck_and_is_not_shown() {
    let bench = with_secret("AB12CD34EF56").await;
    bench
        .show(r"<input aria-label=Licence oninput='value = value.replace(/-/g, ``).replace(/(.{4})(?=.)/g, `$1-`); hit(value)'>")
        .await;
    let shown = bench.ok("fill", fill("Licence", "$key")).await + &bench.list().await;
    assert_eq!(last_hit(&bench), "AB12-CD34-EF56");
    assert!(!shown.contains("CD34"), "{shown}");
}

#[tokio::test]
async fn an_aria_slider_is_moved_by_keys_and_ends_with_a_release() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div role=slider tabindex=0 aria-label=Heat aria-valuemin=0 aria-valuemax=400 aria-valuenow=20 style=height:20px
               onkeydown='ariaValueNow = +ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)' onkeyup=hit(ariaValueNow)></div>",
        )
        .await;
    for heat in ["185", "0"] {
        bench.ok("fill", fill("Heat", heat)).await;
        assert_eq!(last_hit(&bench), heat);
    }
    assert!(bench.refused("fill", fill("Heat", "12"), NotOperable).await.contains("no nearer than 10"));
    bench.site.take_hits();
    bench.refused("fill", fill("Heat", "500"), NotOperable).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn submit_sends_the_form_once_from_every_kind_of_field() {
    let bench = Bench::new().await;
    for (field, value, sent) in [
        ("<input name=v aria-label=It>", "a", "a"),
        ("<textarea name=v aria-label=It></textarea>", "a", "a"),
        ("<select name=v aria-label=It><option>a<option>b</select>", "b", "b"),
        ("<input name=v aria-label=It type=checkbox>", "true", "on"),
        ("<input name=v aria-label=It type=color>", "#336699", "#336699"),
        ("<input name=v aria-label=It type=date>", "2027-03-15", "2027-03-15"),
        ("<input name=v aria-label=It type=range>", "7", "7"),
        (
            "<button type=button role=switch aria-label=It onclick='v.value = ariaChecked = ariaChecked != `true`'>x</button><input type=hidden name=v>",
            "on",
            "true",
        ),
    ] {
        bench.show(format!("<form onsubmit='hit(new FormData(this).get(`v`)); return false'>{field}<button>Go</button></form>")).await;
        bench.ok("fill", json!({"text": "It", "value": value, "submit": true})).await;
        assert_eq!(bench.site.take_hits(), [sent], "{field}");
    }
}

#[tokio::test]
async fn a_picker_that_was_left_open_does_not_take_the_next_input() {
    let bench = Bench::new().await;
    bench
        .show(
            "<input aria-label=Due onfocus='picker.hidden = false' onkeydown='if (event.key == `Escape`) picker.hidden = true'>
             <div id=picker hidden style='position:absolute;width:300px;height:200px;background:#fff'>March</div>
             <p><button onclick=hit('save')>Save</button>
             <p><input type=date id=day aria-label=Day><button onclick='day.focus(); day.showPicker()'>Calendar</button>
             <input aria-label=Town oninput=hit(value)>
             <p><span style=position:absolute><button onclick=hit('placed')>Placed</button></span>",
        )
        .await;
    bench.ok("fill", fill("Due", "15 March")).await;
    bench.ok("click", json!({"text": "Save"})).await;
    bench.saw(&["save"]).await;
    bench.ok("click", json!({"text": "Calendar"})).await;
    bench.ok("fill", fill("Town", "H")).await;
    bench.saw(&["H"]).await;
    bench.ok("fill", fill("Due", "16 March")).await;
    bench.ok("click", json!({"text": "Placed"})).await;
    bench.saw(&["placed"]).await;
}

#[tokio::test]
async fn input_that_a_page_hides_from_the_guard_is_not_reported_as_lost() {
    let bench = Bench::new().await;
    let frame = bench.site.page("<button onclick=hit('inner')>Inner</button>");
    bench
        .show(format!(
            "<button>Outer</button><iframe src='{frame}'></iframe><script>for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
               addEventListener(type, (event) => {{ event.stopImmediatePropagation(); if (type == 'click') hit('outer') }}, true)</script>"
        ))
        .await;
    assert!(bench.ok("click", json!({"text": "Outer"})).await.contains("could not be seen"));
    bench.ok("click", json!({"text": "Inner"})).await;
    bench.saw(&["outer", "inner"]).await;
}
