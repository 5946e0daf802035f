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
