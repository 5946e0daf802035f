use std::collections::HashSet;

use pagehand::action::Direction;
use pagehand::{EntryState, Reach, Target};
use pagehand_testing::{Bench, builder};
use serde_json::json;

use crate::shadow;

#[tokio::test]
async fn all_that_can_be_operated_is_listed() {
    let bench = Bench::new().await;
    bench.show(include_str!("controls.html")).await;
    insta::assert_snapshot!(bench.list().await);
}

#[tokio::test]
async fn the_list_pages_through_every_entry_with_the_modal_and_the_viewport_first() {
    let bench = Bench::new().await;
    let buttons: String =
        (0..400).map(|n| format!("<p><button onclick=d.showModal()>B{n}</button>")).collect();
    bench.show(format!("{buttons}<dialog id=d><button>Agree</button></dialog>")).await;
    let (mut refs, mut offset) = (HashSet::new(), Some(0));
    while let Some(next) = offset {
        let page = bench.session.snapshot().offset(next).await.unwrap();
        assert!(page.entries().len() <= 150 && page.total() == 400);
        refs.extend(page.entries().iter().map(|entry| entry.reference()));
        offset = page.next_offset();
    }
    assert_eq!(refs.len(), 400);

    bench.session.scroll(Direction::Bottom).await.unwrap();
    let page = bench.session.snapshot().await.unwrap();
    assert!(
        page.entries().iter().take_while(|entry| !entry.is_offscreen()).any(|entry| entry.name() == "B399"),
        "{page}"
    );
    assert!(page.entries().iter().all(|entry| refs.contains(&entry.reference())), "refs are stable");
    assert_eq!(bench.session.snapshot().find("b39").await.unwrap().total(), 11);

    bench.session.click(Target::text("B399")).await.unwrap();
    let page = bench.session.snapshot().await.unwrap();
    assert!(page.entries()[0].name() == "Agree" && page.entries()[1].is(EntryState::Inert), "{page}");
}

#[tokio::test]
async fn each_selector_of_a_form_finds_its_field_alone() {
    let bench = Bench::with(builder().reach(Reach::All)).await;
    let field = |name: &str| format!("<label>{name} <input id=f oninput=hit('{name}')></label>");
    let foreign = bench.site.cross_site(&bench.site.page(field("F")));
    let parts = [
        field("A"),
        shadow("open", &(field("B") + &shadow("open", &field("C"), "")), ""),
        shadow("closed", &field("D"), ""),
        format!("<iframe src={}></iframe><iframe src={foreign}></iframe>", bench.site.page(field("E"))),
    ];
    bench.show(parts.concat()).await;
    let forms = bench.session.forms().await.unwrap();
    assert_eq!(forms.total(), 6, "{forms}");
    for entry in forms.entries() {
        bench.ok("fill", json!({"selector": entry.selector(), "value": "x"})).await;
        bench.saw(&[entry.name()]).await;
    }
}

#[tokio::test]
async fn find_reaches_the_last_of_thousands_of_fields() {
    let bench = Bench::new().await;
    let field = |n| format!("<p><label>Price {n} <input value=sum{n}></label></p>");
    bench.show((1..=3200).map(field).collect::<String>()).await;
    for words in ["price 3200", "sum3200", "text 3200"] {
        let list = bench.ok("snapshot", json!({"find": words})).await;
        assert!(list.contains("\"Price 3200\"") && !list.contains("[unread"), "{words}: {list}");
    }
}

#[tokio::test]
async fn a_long_answer_stays_under_the_cap_and_says_where_to_go_on() {
    let bench = Bench::new().await;
    let link = |n| format!("<a href=/{n}{}>{}{n}</a> ", "/path".repeat(60), "word ".repeat(60));
    bench.show((0..200).map(link).collect::<String>()).await;
    for tool in ["snapshot", "links", "read"] {
        let text = bench.ok(tool, json!({})).await;
        assert!(
            text.chars().count() <= 20_000 && text.lines().last().unwrap().contains("next_offset="),
            "{tool}"
        );
        assert!(!text.contains("reply limit"), "{tool}");
    }
}
