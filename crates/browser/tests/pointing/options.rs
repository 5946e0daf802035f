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
