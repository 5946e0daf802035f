//! A target finds what it meant or nothing, in any language.

use pagehand::{ErrorKind, Target};
use pagehand_testing::Bench;
use serde_json::json;

fn card(drug: &str, button: &str) -> String {
    format!("<div><div>Refill request</div><div>{drug}</div><div>{button}</div></div>")
}

#[tokio::test]
async fn a_target_is_narrowed_to_its_own_record_and_never_to_a_neighbour() {
    let bench = Bench::new().await;
    let approve = |drug: &str| card(drug, &format!("<button onclick=\"hit('{drug}')\">Approve</button>"));
    bench
        .show([approve("Aspirin 75mg"), card("Codeine", "Approved"), approve("Aspirin 300mg")].concat())
        .await;
    let within = |words| json!({"text": "Approve", "role": "button", "in": words});
    bench.refused("click", within("Aspirin"), ErrorKind::Ambiguous).await;
    bench.refused("click", within("Aspirin 30"), ErrorKind::NotFound).await;
    bench.refused("click", within("Codeine"), ErrorKind::NotFound).await;
    bench.refused("click", json!({"text": "Approve", "nth": 3}), ErrorKind::NotFound).await;
    bench.ok("click", within("aspirin 75mg")).await;
    bench.session.click(Target::text("Approve").nth(-1)).await.unwrap();
    bench.saw(&["Aspirin 75mg", "Aspirin 300mg"]).await;

    bench.show([card("Codeine", "Sent"), approve("Insulin")].concat()).await;
    bench.refused("click", within("Codeine"), ErrorKind::NotFound).await;
    bench.ok("click", within("Insulin")).await;
    let history = bench.ok("history", json!({"last": 1})).await;
    assert!(history.contains(r#""in":"Insulin""#), "{history}");
}

#[tokio::test]
async fn a_section_is_named_by_its_heading_or_its_legend() {
    let bench = Bench::new().await;
    let town = |id| format!("<label>Town <input onchange=hit('{id}')></label>");
    let (billing, shipping, home) = (town("billing"), town("shipping"), town("home"));
    bench
        .show(format!(
            "<h2>Billing</h2>{billing}<h2>Shipping</h2>{shipping}<h2>Other</h2><fieldset><legend>Home</legend>{home}</fieldset>"
        ))
        .await;
    for words in ["Shipping", "Home", "Billing"] {
        bench.ok("fill", json!({"text": "Town", "in": words, "value": "Leeds", "submit": true})).await;
    }
    bench.saw(&["shipping", "home", "billing"]).await;
}

#[tokio::test]
async fn a_panel_is_named_by_the_heading_in_its_title_bar() {
    let bench = Bench::new().await;
    let panel = |title: &str, foot: &str| {
        format!(
            "<div><div class=top><h3>{title}</h3><button>×</button></div><p>Sure?</p><div class=foot>{foot}</div></div>"
        )
    };
    let delete = |id| format!("<button onclick=hit('{id}')>Delete</button>");
    bench
        .show(
            [panel("Template", &delete("template")), panel("Draft", &delete("draft")), panel("Note", "")]
                .concat(),
        )
        .await;
    bench.ok("click", json!({"text": "Delete", "in": "Draft"})).await;
    bench.refused("click", json!({"text": "Delete", "in": "Note"}), ErrorKind::NotFound).await;
    bench.show(delete("page") + &panel("Template", &delete("template"))).await;
    bench.ok("click", json!({"text": "Delete", "in": "Template"})).await;
    bench.saw(&["draft", "template"]).await;
}

#[tokio::test]
async fn a_label_and_its_control_count_as_one_match() {
    let bench = Bench::new().await;
    let toggle = |id| format!("<label class=toggle><input type=checkbox onchange=hit('{id}')>{id}</label>");
    bench.show([toggle("a"), toggle("b")].concat()).await;
    bench.ok("click", json!({"selector": ".toggle, input", "nth": -1})).await;
    bench.saw(&["b"]).await;
}

#[tokio::test]
async fn an_application_is_no_record_beside_a_pop_up_with_a_like_control() {
    let bench = Bench::new().await;
    let form = format!(
        "<label><input type=checkbox>Numbers</label><button>Share</button>{}",
        "<i>x</i>".repeat(200)
    );
    bench
        .show(format!(
            "<div class=app onclick=\"innerHTML+='';popups.innerHTML='<label><input type=checkbox>Copy</label>'\">\
             {form}</div><div id=popups></div>"
        ))
        .await;
    let numbers = bench.ref_of("Numbers").await;
    bench.ok("click", json!({"text": "Share", "role": "button"})).await;
    assert_eq!(bench.ref_of("Numbers").await, numbers);
}

#[tokio::test]
async fn a_cell_is_found_by_its_row_and_column_in_either_direction() {
    for (root, [item, may, june, food, rent]) in [
        ("lang=de", ["Posten", "Mai", "Juni", "Essen", "Miete"]),
        ("lang=ja", ["項目", "五月", "六月", "食費", "家賃"]),
        ("lang=ar dir=rtl", ["البند", "مايو", "يونيو", "طعام", "إيجار"]),
    ] {
        let bench = Bench::new().await;
        let row = |name, id| {
            let cell = |month| format!("<td><input size=4 oninput=hit('{id}{month}')>");
            format!("<tr><td>{name}{}{}", cell(5), cell(6))
        };
        let header = format!("<tr><th>{item}<th>{may}<th>{june}");
        bench.show(format!("<html {root}><table>{header}{}{}</table>", row(food, "f"), row(rent, "r"))).await;
        bench.session.fill(Target::cell(rent, june), "9").await.unwrap();
        let field = Target::selector("input").within(food).column(may);
        bench.session.fill(field, "9").await.unwrap();
        bench.saw(&["r6", "f5"]).await;
    }
}

#[tokio::test]
async fn a_ref_outlives_a_time_and_no_other_number_in_any_language() {
    for (language, time, amount) in
        [("de", "vor # Minuten", "# Säcke"), ("ja", "#分前", "#袋"), ("ar", "قبل # دقائق", "# أكياس")]
    {
        for (text, holds) in [(time, true), (amount, false)] {
            let bench = Bench::new().await;
            let (old, new) = (text.replace('#', "5"), text.replace('#', "6"));
            bench
                .show(format!(
                    "<html lang={language}><table><tr><td>Ana<td id=c>{old}<td><button>OK</button></table>"
                ))
                .await;
            bench.session.host().evaluate::<String>(format!("c.textContent = '{new}'")).await.unwrap();
            let refusal = bench.session.click(1).await.err().map(|error| error.kind());
            assert_eq!(refusal, (!holds).then_some(ErrorKind::StaleRef), "{new}");
        }
    }
}

#[tokio::test]
async fn a_row_that_shows_other_words_under_the_pointer_keeps_its_refs() {
    let bench = Bench::new().await;
    let row =
        |n| format!("<tr><td>Ana<td><i>May {n}</i><b>{n} kB</b><td><button onclick=hit({n})>Open</button>");
    let style = "<style>b, tr:hover i { display: none } tr:hover b { display: inline }</style>";
    bench.show(format!("{style}<table>{}{}</table>", row(1), row(2))).await;
    bench.ok("click", json!({"ref": 2})).await;
    bench.saw(&["2"]).await;
}

#[tokio::test]
async fn words_that_last_only_as_long_as_the_pointer_are_no_change() {
    let bench = Bench::new().await;
    let style = "<style>b, div:hover > i { display: none } div:hover > b { display: inline }</style>";
    for control in [
        format!("{style}<p>Ana<div role=button onclick=hit(1)><i>Following</i><b>Unfollow</b></div>"),
        "<p>Ana<p><button onmouseenter=\"textContent='Unfollow'\" onmouseleave=\"textContent='Following'\"
          onclick=hit(1)>Following</button>"
            .to_owned(),
    ] {
        bench.show(format!("<h1>People</h1>{control}")).await;
        bench.ok("hover", json!({"text": "People"})).await;
        bench.ok("click", json!({"text": "Following"})).await;
        bench.saw(&["1"]).await;
    }
}

#[tokio::test]
async fn words_that_differ_at_each_hover_are_a_change() {
    let bench = Bench::new().await;
    let sell = "<button onmouseenter=\"textContent=`Sell ${++shares}`\" onmouseleave=\"textContent='Sell 1'\"
        onclick=hit(1)>Sell 1</button>";
    bench.show(format!("<h1>Shares</h1>{sell}<script>let shares = 1</script>")).await;
    bench.refused("click", json!({"ref": 1}), ErrorKind::StaleRef).await;
    bench.saw(&[]).await;
}

#[tokio::test]
async fn a_menu_that_comes_back_is_told_again() {
    let bench = Bench::new().await;
    let toggle = "m.isConnected ? m.remove() : document.body.append(m)";
    let menu =
        "<script>const m = Object.assign(document.createElement('button'), {textContent: 'Rename'})</script>";
    bench.show(format!("<button onclick='{toggle}'>File</button>{menu}")).await;
    for sign in ["+", "-", "+"] {
        let reply = bench.ok("click", json!({"text": "File"})).await;
        assert!(reply.contains(&format!("{sign} [2] button \"Rename\"")), "{reply}");
    }
}

#[tokio::test]
async fn a_figure_in_a_wrapped_group_of_columns_is_replayed_whatever_it_holds() {
    let bench = Bench::new().await;
    let page = |figures: [[u32; 2]; 2]| {
        let rows = ["Food", "Rent"].into_iter().zip(figures).map(|(name, [plan, spent])| {
            let cell = |column, figure| format!("<div style=cursor:pointer;width:80px onclick=hit('{name}-{column}')>{figure}.00</div>");
            let cells = cell("plan", plan) + &cell("spent", spent);
            format!("<div><div style=display:flex><div style=width:80px>{name}</div><div style=display:flex>{cells}</div></div></div>")
        });
        rows.map(|row| format!("<div role=listitem>{row}</div>")).collect::<String>()
    };
    bench.show(page([[400, 12], [300, 7]])).await;
    bench.session.click(bench.ref_of("400.00").await).await.unwrap();
    let step = bench.session.history().await.unwrap().lines().last().unwrap().clone();
    bench.show(page([[450, 400], [400, 12]])).await;
    bench.ok("batch", json!({"steps": [serde_json::from_str::<serde_json::Value>(&step).unwrap()]})).await;
    bench.saw(&["Food-plan", "Food-plan"]).await;
}
