//! Lists whose items are not ARIA options.

use pagehand::ErrorKind;
use pagehand_testing::Bench;
use serde_json::json;

fn dropdown(items: &str, script: &str) -> String {
    format!(
        "<button role=combobox aria-label=Team aria-controls=menu id=team onclick='menu.hidden=!menu.hidden'>Team</button>
         <div role=listbox id=menu hidden>{items}</div><script>{script}</script>"
    )
}

#[tokio::test]
async fn links_and_plain_items_are_options() {
    let bench = Bench::new().await;
    let lists = [
        "<input placeholder=Filter><h4>People</h4><a href=/a>Ida</a> <a href=/b>Joe</a>",
        "<ul><li>Ida<li>Joe</ul>",
        "<div><div>Ida</div><div><b>J</b>oe</div></div>",
        "<a href=/a><div>Ida</div><div>Sales</div></a><a href=/b><div>Joe</div><div>Support</div></a>",
    ];
    let script = "menu.onclick=e=>{e.preventDefault();const name=e.target.closest('a,li,div').innerText.slice(0,3);\
                  hit(name.replace('Sup','Joe'));team.textContent='Joe';menu.hidden=true}";
    for items in lists {
        println!("{items}");
        bench.show(dropdown(items, script)).await;
        let reply = bench.ok("select", json!({"selector": "#team", "option": "Joe"})).await;
        assert!(!reply.contains("could not be checked"), "{reply}");
        bench.saw(&["Joe"]).await;
        let miss =
            bench.refused("select", json!({"selector": "#team", "option": "Kim"}), ErrorKind::NotFound).await;
        assert!(miss.contains("Ida"), "{miss}");
    }
}

#[tokio::test]
async fn a_choice_that_shows_nowhere_is_sent_and_unchecked_and_a_wrong_one_fails() {
    let bench = Bench::new().await;
    let (items, joe) =
        ("<p role=option>Ida<p role=option>Joe", json!({"selector": "#team", "option": "Joe"}));
    bench.show(dropdown(items, "menu.onclick=e=>{hit(e.target.innerText);menu.hidden=true}")).await;
    assert!(bench.ok("select", joe.clone()).await.contains("could not be checked"));
    bench.saw(&["Joe"]).await;
    bench.show(dropdown(items, "menu.onclick=e=>{team.textContent='Ida';menu.hidden=true}")).await;
    bench.refused("select", joe, ErrorKind::NotOperable).await;
}

#[tokio::test]
async fn a_list_that_is_drawn_anew_is_still_checked() {
    let bench = Bench::new().await;
    let page = |kept: &str| {
        format!(
            "<div id=app></div><script>const draw=(name)=>{{app.innerHTML=`<p>Team</p><div class=list>\
             <button onclick='menu.hidden=false'>${{name}}</button>\
             <ul id=menu role=listbox hidden><li role=option>Ida<li role=option>Joe</ul></div>`;\
             menu.onclick=(e)=>draw({kept})}};draw('Ida')</script>"
        )
    };
    let joe = json!({"selector": "button", "option": "Joe"});
    bench.show(page("e.target.innerText")).await;
    let reply = bench.ok("select", joe.clone()).await;
    assert!(reply.contains(r#"button "Joe""#) && !reply.contains("could not be checked"), "{reply}");
    bench.show(page("'Ida'")).await;
    bench.refused("select", joe, ErrorKind::NotOperable).await;
}

#[tokio::test]
async fn an_item_that_is_ticked_is_not_toggled_off() {
    let bench = Bench::new().await;
    let items = "<label><input type=checkbox onchange=hit(checked)>Ida</label><label><input type=checkbox>Joe</label>";
    bench.show(dropdown(items, "")).await;
    for _ in 0..2 {
        bench.ok("select", json!({"selector": "#team", "option": "Ida"})).await;
    }
    bench.saw(&["true"]).await;
}

#[tokio::test]
async fn a_datalist_is_shown_and_chosen_from() {
    let bench = Bench::new().await;
    bench
        .show(
            "<input aria-label=Port list=ports oninput=\"if(value=='Riga')ports.innerHTML+='<option>Riga'\">
             <datalist id=ports><option value=Oslo><option value=GOT label=Gothenburg></datalist>
             <button onclick=\"hit(document.querySelector('input').value)\">Send</button>",
        )
        .await;
    let list = bench.list().await;
    assert!(list.contains(r#"suggests "Oslo", "GOT""#), "{list}");
    for (option, value) in [("Gothenburg", "GOT"), ("oslo", "Oslo"), ("Riga", "Riga")] {
        bench.ok("select", json!({"text": "Port", "option": option})).await;
        crate::click(&bench, "Send").await;
        bench.saw(&[value]).await;
    }
    let miss = bench.refused("select", json!({"text": "Port", "option": "Kiel"}), ErrorKind::NotFound).await;
    assert!(miss.contains("Oslo"), "{miss}");
    crate::click(&bench, "Send").await;
    bench.saw(&["Riga"]).await;
}

/// A combobox of several choices, whose `mark` and `display` are expressions on `name`, `active` and `chosen`.
fn multiselect(chosen: &str, mark: &str, display: &str) -> String {
    format!(
        "<div role=combobox aria-label=Colours aria-controls=menu id=box onclick='menu.hidden=false'></div>
         <div role=listbox aria-multiselectable=true id=menu hidden>
           <div role=option id=red>red</div><div role=option id=blue>blue</div></div>
         <script>
           let active = 'red'; const chosen = new Set([{chosen}]);
           function draw() {{
             for (const {{id: name}} of menu.children) window[name].ariaSelected = {mark};
             box.innerHTML = {display};
           }}
           menu.onclick = ({{target: {{id}}}}) => {{ active = id; chosen.delete(id) || chosen.add(id); draw() }};
           draw();
         </script>"
    )
}

#[tokio::test]
async fn a_highlighted_option_is_not_taken_for_a_chosen_one() {
    let bench = Bench::new().await;
    let (tokens, count) =
        ("'Pick ' + [...chosen].map(it => `<b>${it}</b>`).join(' ')", "`${chosen.size} chosen`");
    for (chosen, mark, display) in [
        ("", "name === active", tokens),
        ("'red'", "name === active", tokens),
        ("'blue'", "name === active", tokens),
        ("'blue'", "name === active && !chosen.has(name)", "[...chosen].join(', ')"),
        ("'red'", "chosen.has(name)", count),
        ("'red'", "chosen.has(name)", "(menu.hidden = true, `${chosen.size} chosen`)"),
    ] {
        bench.show(multiselect(chosen, mark, display)).await;
        bench.ok("select", json!({"selector": "#box", "options": ["red", "blue"]})).await;
        let held: Vec<String> = bench.session.host().evaluate("[...chosen].sort()").await.unwrap();
        assert_eq!(held, ["blue", "red"], "{chosen} {mark}");
    }
}

#[tokio::test]
async fn a_suggestion_in_a_popup_without_roles_is_not_taken_for_a_choice() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div style=position:relative><input aria-label=City oninput='menu.hidden = !value'>
             <div id=menu hidden style=position:absolute><div>Lima</div></div></div>",
        )
        .await;
    bench.refused("select", json!({"text": "City", "option": "Lima"}), ErrorKind::NotFound).await;
}

#[tokio::test]
async fn the_options_inside_an_open_combobox_are_not_its_value() {
    let bench = Bench::new().await;
    let combobox = |attributes| {
        format!(
            "<div role=combobox aria-label=Colour aria-expanded=true {attributes}>red
             <div role=listbox><div role=option>blue</div></div></div>"
        )
    };
    for (attributes, value) in [("", "value=\"red\""), ("aria-controls=elsewhere", "value=\"red blue\"")] {
        bench.show(combobox(attributes)).await;
        let list = bench.list().await;
        assert!(list.contains(value), "{list}");
    }
}

#[tokio::test]
async fn a_widget_takes_the_label_of_the_native_list_that_it_replaces() {
    let bench = Bench::new().await;
    for hiding in [
        "hidden",
        "tabindex=-1 aria-hidden=true style=position:absolute;width:1px;clip:rect(0,0,0,0)",
        "tabindex=-1 style=position:absolute;opacity:0;pointer-events:none",
        "style=position:absolute;width:1px;border:0;padding:0;opacity:0",
    ] {
        bench
            .show(format!(
                "<label for=s>Colour</label><select id=s {hiding}><option>red</select>
                 <span><span role=combobox aria-labelledby=shown onclick=menu.hidden=false><b id=shown>red</b></span></span>
                 <ul id=menu hidden><li role=option onclick='hit(shown.textContent=textContent);menu.hidden=true'>blue</ul>"
            ))
            .await;
        let reference = bench.ref_of("Colour").await;
        assert_eq!(bench.list().await, format!("[{reference}] combobox \"Colour\" value=\"red\" guessed"));
        // A procedure may know the widget by the name that its markup gives.
        let step = json!({"action": "hover", "locator": {"role": "combobox", "name": "red"}});
        bench.ok("batch", json!({"steps": [step]})).await;
        bench.ok("select", json!({"text": "Colour", "option": "blue"})).await;
        bench.saw(&["blue"]).await;
    }
}

#[tokio::test]
async fn options_are_found_without_roles_behind_transparency_and_with_a_hint_on_hover() {
    let bench = Bench::new().await;
    for (list, item, closed) in [
        ("", "", "display:none"),
        ("aria-controls=menu", "role=option", "opacity:0;left:-999px"),
        ("", "role=option class=hinted", "display:none"),
        ("aria-controls=copy", "", "display:none"),
    ] {
        bench
            .show(format!(
                "<style>#menu{{position:absolute;cursor:auto}}#menu>*{{cursor:pointer}}[aria-expanded=false]+#menu{{{closed}}}
                        .hinted:hover::after{{content:' Press to select'}}</style>
                 <div role=combobox id=box aria-label=Colour aria-expanded=false {list} onclick='ariaExpanded=true'>Pick</div>
                 <div id=menu><div {item}>red</div><div {item}>blue</div></div>
                 <div id=copy role=listbox style=width:0;height:0;overflow:hidden><p role=option>red<p role=option>blue</div>
                 <script>for (const item of menu.children)
                   item.onclick = () => {{ hit(box.textContent = item.textContent); box.ariaExpanded = false }}</script>"
            ))
            .await;
        let reply = bench.ok("select", json!({"text": "Colour", "option": "blue"})).await;
        assert!(reply.contains("value=\"blue\" collapsed"), "{reply}");
        bench.saw(&["blue"]).await;
    }
}

#[tokio::test]
async fn a_choice_is_kept_in_a_list_that_does_not_say_that_it_takes_several() {
    let bench = Bench::new().await;
    let tokens = "[...chosen].map(it => `<b>${it}</b>`).join(' ')";
    bench
        .show(multiselect("'red'", "chosen.has(name)", tokens).replace("aria-multiselectable=true", ""))
        .await;
    bench.ok("select", json!({"selector": "#box", "options": ["red", "blue"]})).await;
    let held: Vec<String> = bench.session.host().evaluate("[...chosen]").await.unwrap();
    assert_eq!(held, ["red", "blue"]);
}

#[tokio::test]
async fn a_choice_that_is_marked_up_as_an_option_is_not_on_offer() {
    let bench = Bench::new().await;
    bench
        .show(
            "<div role=combobox aria-label=Colour style=padding:20px onclick='menu.hidden = !menu.hidden'>
               <div role=listbox><div role=option aria-selected=true id=shown>red</div></div>
               <div role=listbox id=menu hidden><div role=option onclick='hit(shown.textContent = textContent)'>blue</div></div></div>",
        )
        .await;
    let reply = bench.ok("select", json!({"text": "Colour", "option": "blue"})).await;
    assert!(!reply.contains("could not be checked"), "{reply}");
    bench.saw(&["blue"]).await;
}

#[tokio::test]
async fn the_same_words_elsewhere_do_not_spare_an_option_its_click() {
    let bench = Bench::new().await;
    let choose = "onclick='hit(textContent)'";
    for html in [
        format!("<ul id=it role=listbox aria-multiselectable=true><li {choose}>Open<li>Done</ul>"),
        format!(
            "<section><input id=it role=combobox aria-controls=m>
             <ul id=m role=listbox aria-multiselectable=true><li role=option {choose}>Open</ul><p>Open</section>"
        ),
        format!(
            "<div role=combobox id=it><input aria-controls=m><div id=m role=listbox>
             <ul role=listbox><li role=option aria-selected=true {choose}>Open</ul></div></div>"
        ),
    ] {
        bench.show(html).await;
        bench.ok("select", json!({"selector": "#it", "option": "Open"})).await;
        bench.saw(&["Open"]).await;
    }
}
