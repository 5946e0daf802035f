//! `fill`, `select` and `press` on small pages, each of which has one habit of real ones.

use pagehand::ErrorKind::{self, Ambiguous, InvalidInput, NotFound, NotOperable};
use pagehand::Secrets;
use pagehand_testing::Bench;
use serde_json::json;

async fn fill(bench: &Bench, text: &str, value: &str) -> String {
    bench.ok("fill", json!({"text": text, "value": value})).await
}

async fn no_fill(bench: &Bench, text: &str, value: &str, kind: ErrorKind) -> String {
    bench.refused("fill", json!({"text": text, "value": value}), kind).await
}

async fn select(bench: &Bench, text: &str, options: &[&str]) -> String {
    bench.ok("select", json!({"text": text, "options": options})).await
}

async fn no_select(bench: &Bench, text: &str, options: &[&str], kind: ErrorKind) -> String {
    bench.refused("select", json!({"text": text, "options": options}), kind).await
}

/// `hit` blocks the page, so all that an action caused has arrived by its reply.
fn last_hit(bench: &Bench) -> String {
    bench.site.take_hits().pop().expect("the page reported something")
}

#[tokio::test]
async fn text_is_replaced_and_read_back() {
    let bench = Bench::new().await;
    bench
        .show(
            "<form onsubmit=\"event.preventDefault();hit('submitted')\"
                   oninput=\"hit(event.isTrusted ? event.target.value : 'synthetic')\">
             <textarea aria-label=Note>old</textarea> <input aria-label=Line value=old>
             <input aria-label=Short maxlength=3> <input aria-label=Count type=number>
             <input aria-label=Loud oninput=value=value.toUpperCase()> <button>Send</button></form>",
        )
        .await;
    for text in ["Zoë 日本語 👩‍👩‍👧\n\n\tשלום e\u{301} ", "ends in a break\n", "x", ""] {
        fill(&bench, "Note", text).await;
        assert_eq!(last_hit(&bench), text);
    }
    assert!(fill(&bench, "Line", "one\ntwo\n").await.contains(r#"value="one two""#));
    assert_eq!(last_hit(&bench), "one two", "a line break submits nothing");
    assert!(no_fill(&bench, "Short", "abcdef", NotOperable).await.contains(r#""abc""#));
    assert!(fill(&bench, "Loud", "ab12").await.contains("AB12"));
    fill(&bench, "Count", "-1.5").await;
    assert_eq!(last_hit(&bench), "-1.5");
    no_fill(&bench, "Count", "many", NotOperable).await;
    no_fill(&bench, "Send", "text", NotOperable).await;
}

#[tokio::test]
async fn typing_follows_a_redrawn_field_and_no_thief() {
    let bench = Bench::new().await;
    for after in ["", "box.firstChild.focus()"] {
        bench
            .show(format!(
                "<p id=box><input aria-label=Title></p><script>box.oninput = ({{target: {{value}}}}) => {{
                   box.innerHTML = `<input aria-label=Title value='${{value}}'>`; {after}; hit(value) }}</script>"
            ))
            .await;
        fill(&bench, "Title", "Hello").await;
        assert_eq!(last_hit(&bench), "Hello");
    }

    bench.show("<input aria-label=First oninput=thief.focus()><input id=thief oninput=hit(value)>").await;
    assert!(fill(&bench, "First", "Hello").await.contains(r#""First" value="Hello""#));
    bench.show("<input aria-label=First onfocus=thief.focus()><input id=thief oninput=hit(value)>").await;
    no_fill(&bench, "First", "Hello", NotOperable).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_secret_that_was_cut_is_not_shown() {
    let mut secrets = Secrets::none();
    secrets.insert("token", "zebra-quartz-91", ["127.0.0.1"]).unwrap();
    let bench = Bench::with(pagehand_testing::builder().secrets(secrets)).await;
    bench.show("<input aria-label=Short maxlength=5 oninput=hit(value)>").await;
    let shown =
        no_fill(&bench, "Short", "$token", NotOperable).await + &bench.list().await + &bench.read().await;
    assert_eq!(last_hit(&bench), "zebra");
    assert!(!shown.contains("zebra"), "{shown}");
}

#[tokio::test]
async fn editors_get_their_text_in_one_piece() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div contenteditable aria-label=Restless oninput='hit(innerText);getSelection().collapse(this,0)'>old</div>
             <div contenteditable aria-label=Forgetful oninput='textContent=textContent.slice(-3)'>old</div>
             <div contenteditable aria-label=Windowed
                  oninput=\"innerHTML=`<div style=height:900px></div><div>${textContent.slice(-3)}</div>`\">old</div>",
        )
        .await;
    fill(&bench, "Restless", "in order").await;
    assert_eq!(last_hit(&bench), "in order");
    no_fill(&bench, "Forgetful", "start and end", NotOperable).await;
    fill(&bench, "Windowed", "start and end").await;
}

#[tokio::test]
async fn keys_arrive_in_order_and_submit_waits_for_a_debounce() {
    let bench = Bench::new().await;
    bench
        .show(
            "<form onsubmit='event.preventDefault();hit(settled)'><input aria-label=Query
               oninput='clearTimeout(window.timer);timer=setTimeout(()=>settled=value,300)'></form>
             <button onkeydown=\"event.key=='K'&&hit([event.ctrlKey,event.shiftKey,event.altKey,event.isTrusted])\">Keys</button>
             <script>let settled='nothing'</script>",
        )
        .await;
    bench.ok("fill", json!({"text": "Query", "value": "abcdef", "submit": true})).await;
    for (key, times) in [
        ("Backspace", 2),
        ("Shift+ArrowLeft", 2),
        ("z", 3),
        ("Enter", 1),
        ("Control+a", 1),
        ("q", 1),
        ("Enter", 1),
    ] {
        bench.ok("press", json!({"key": key, "times": times})).await;
    }
    bench.ok("press", json!({"text": "Keys", "key": "Control+Shift+K"})).await;
    bench.refused("press", json!({"key": "Hyper+Nothing"}), InvalidInput).await;
    bench.saw(&["abcdef", "abzzz", "q", "true,true,false,true"]).await;
}

#[tokio::test]
async fn a_value_that_cannot_be_typed_fires_one_change() {
    let bench = Bench::new().await;
    let inputs = ["date", "time", "datetime-local", "month", "week", "color", "range min=0 max=10 step=2"]
        .map(|kind| format!("<input aria-label=my-{} type={kind}>", kind.split(' ').next().unwrap()));
    bench.show(format!("<p onchange=hit([event.target.value,event.isTrusted])>{}", inputs.concat())).await;
    // No key changes a colour or clears a whole date, so those events are scripted.
    for (kind, value, trusted) in [
        ("date", "2027-12-31", true),
        ("date", "", false),
        ("time", "12:59", true),
        ("datetime-local", "2027-03-15T09:30", true),
        ("month", "2027-12", true),
        ("week", "2027-W11", true),
        ("range", "10", true),
        ("range", "0", true),
        ("color", "#336699", false),
    ] {
        fill(&bench, &format!("my-{kind}"), value).await;
        bench.saw(&[&format!("{value},{trusted}")]).await;
    }
    no_fill(&bench, "my-date", "15 March", InvalidInput).await;
    no_fill(&bench, "my-color", "teal-ish", InvalidInput).await;
    no_fill(&bench, "my-range", "7", NotOperable).await;
    no_fill(&bench, "my-range", "12", NotOperable).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn native_lists_fire_one_change() {
    let bench = Bench::new().await;
    let options = "<option>Ant<option disabled>Bee<option value=c>Cat<optgroup disabled><option>Dog</optgroup><option>Eel";
    bench
        .show(format!(
            "<p onchange='hit([...event.target.selectedOptions].map(option=>option.value))'>
             <select aria-label=One>{options}</select><select aria-label=Many multiple>{options}</select>"
        ))
        .await;
    for option in ["Eel", "Eel", "c", "ant"] {
        select(&bench, "One", &[option]).await;
    }
    select(&bench, "Many", &["Ant", "Eel"]).await;
    select(&bench, "Many", &["Cat"]).await;
    no_select(&bench, "One", &["Bee"], NotOperable).await;
    no_select(&bench, "Many", &["Ant", "Dog"], NotOperable).await;
    no_select(&bench, "One", &["Cat", "Eel"], InvalidInput).await;
    assert!(no_select(&bench, "One", &["Fox"], NotFound).await.contains("Eel"));
    bench.saw(&["Eel", "c", "Ant", "Ant,Eel", "c"]).await;
}

/// A combobox in a dialog that Escape would close. `choose` is the script that an option's click runs.
fn combobox(input: &str, choose: &str) -> String {
    format!(
        "<dialog id=around onclose=hit('closed') style=height:400px><div style=height:30px onclick=draw(!list.firstChild)>
           <span id=shown>Grapefruit</span>
           <input id=field role=combobox aria-label=Fruit aria-controls=list aria-expanded=false oninput=draw(true) {input}>
         </div><div id=list role=listbox aria-label=Choices onmousedown='return false'></div></dialog><script>
         function draw(open) {{
           const all = ['Grape', 'Grapefruit', 'Lime', 'Twin', 'Twin', 'Sold out', ...(field.value ? ['Rare'] : [])];
           const option = name => `<div role=option aria-disabled=${{name == 'Sold out'}}>${{name}}</div>`;
           list.innerHTML = all.filter(name => open && name.includes(field.value)).map(option).join('');
           field.ariaExpanded = open;
         }}
         list.onclick = ({{target: {{textContent: name}}}}) => {{ hit(name); {choose} }};
         around.showModal()</script>"
    )
}

#[tokio::test]
async fn aria_lists_are_opened_checked_and_left_closed() {
    let bench = Bench::new().await;
    let is_tidy = async || {
        let list = bench.list().await;
        assert!(list.contains(r#"combobox "Fruit" collapsed"#), "{list}");
    };
    let replace = "shown.textContent = name; field.value = ''; draw(false)";
    for input in [
        "readonly",
        "onblur=draw(false)",
        "style=position:absolute;left:-9999px",
        "readonly style=transform:scale(.001)",
    ] {
        bench.show(combobox(input, replace)).await;
        select(&bench, "Fruit", &["Lime"]).await;
        no_select(&bench, "Fruit", &["Sold out"], NotOperable).await;
        is_tidy().await;
        assert!(no_select(&bench, "Fruit", &["Kiwi"], NotFound).await.contains("Grapefruit"));
        is_tidy().await;
        bench.saw(&["Lime"]).await;
    }
    no_select(&bench, "Fruit", &["Grape", "Lime"], NotOperable).await;
    no_select(&bench, "Fruit", &["Twin"], Ambiguous).await;
    bench.saw(&["Grape", "Lime"]).await;

    bench.show(combobox("", "draw(false)")).await;
    no_select(&bench, "Fruit", &["Grape"], NotOperable).await;
    bench.saw(&["Grape"]).await;

    bench
        .show(combobox("", "shown.append(Object.assign(document.createElement('b'), {textContent: name}))"))
        .await;
    select(&bench, "Fruit", &["Rare", "Lime"]).await;
    is_tidy().await;
    bench.saw(&["Rare", "Lime"]).await;
}

#[tokio::test]
async fn a_virtual_list_is_scrolled_to_its_option() {
    let bench = Bench::new().await;
    bench
        .show(
            "<button id=face role=combobox aria-label=Year onclick='list.hidden=false;draw()'>None</button>
             <div id=list role=listbox hidden style=height:200px;overflow:auto onscroll=draw()
                  onclick='hit(face.textContent=event.target.textContent);hidden=true'>
             <div id=rows style=height:2000px;position:relative></div></div><script>
             function draw() {
               const first = list.scrollTop / 20 | 0;
               rows.innerHTML = Array.from({length: Math.min(11, 100 - first)}, (_, row) =>
                 `<div role=option style=position:absolute;top:${(first + row) * 20}px>${1900 + first + row}</div>`).join('');
             }</script>",
        )
        .await;
    select(&bench, "Year", &["1987"]).await;
    select(&bench, "Year", &["1903"]).await;
    bench.saw(&["1987", "1903"]).await;
}

#[tokio::test]
async fn a_checkbox_is_read_only_by_aria_and_not_by_the_attribute_that_browsers_ignore() {
    let bench = Bench::new().await;
    bench
        .show(
            "<label><input type=checkbox readonly onchange=hit(checked)>Free</label>
             <label><input type=checkbox aria-readonly=true>Fixed</label>",
        )
        .await;
    assert_eq!(bench.list().await, "[1] checkbox \"Free\"\n[2] checkbox \"Fixed\" readonly");
    bench.refused("fill", json!({"ref": 2, "value": "true"}), NotOperable).await;
    bench.ok("fill", json!({"ref": 1, "value": "true"})).await;
    bench.saw(&["true"]).await;
}
