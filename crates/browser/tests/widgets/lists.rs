//! Searchable selects, a sortable list and a virtualised grid.

use pagehand::ErrorKind::{NotFound, NotOperable, StaleRef};
use serde_json::json;

use crate::page::Page;

#[tokio::test]
async fn searchable_selects_hold_the_choice() {
    let page = Page::open("selects", "Remote").await;
    page.select("Fruit", &["Grape"]).await;
    page.refused("select", json!({"text": "Fruit", "option": "Mango"}), NotOperable).await;
    assert!(
        page.refused("select", json!({"text": "Fruit", "option": "Kiwi"}), NotFound).await.contains("Cherry")
    );
    page.holds("Fruit", ["grape"]).await;

    // What is chosen is no longer offered.
    page.select("Basket", &["Apple", "Cherry"]).await;
    page.select("Basket", &["Apple", "Banana"]).await;
    page.holds("Basket", ["apple", "banana"]).await;
    page.ok("select", json!({"text": "Basket", "option": "Cherry"})).await;
    page.holds("Basket", ["apple", "banana", "cherry"]).await;
    page.click("Remove Cherry").await;
    page.holds("Basket", ["apple", "banana"]).await;

    page.select("Fixed", &["Cherry"]).await;
    page.holds("Fixed", ["cherry"]).await;
    page.select("Remote", &["Banana"]).await;
    page.holds("Remote", ["banana"]).await;

    // Tom Select draws 50 of its 300 options.
    page.select("Town", &["Town 250"]).await;
    page.holds("Town", "t250").await;
    page.select("Town", &["Town 2"]).await;
    page.holds("Town", "t2").await;
    page.select("Stops", &["Town 120", "Town 3"]).await;
    page.holds("Stops", ["t120", "t3"]).await;

    assert!(page.fill("Fruit", "Apr").await.contains(r#"option "Apricot""#));
    page.ok("click", json!({"text": "Apricot", "role": "option"})).await;
    page.holds("Fruit", ["apricot"]).await;
}

/// The library's list of one and its list of several end up holding just what was asked for.
async fn holds_what_was_asked(page: &str, library: &str) {
    let page = Page::open(page, &format!("{library} many")).await;
    let (one, many) = (format!("{library} one"), format!("{library} many"));
    for state in ["West Virginia", "Virginia", "Virginia"] {
        page.select(&one, &[state]).await;
        page.holds(&one, [state]).await;
    }
    page.refused("select", json!({"text": one, "option": "Texas"}), NotFound).await;
    page.select(&many, &["Arkansas", "Kansas"]).await;
    page.holds(&many, ["Arkansas", "Kansas"]).await;
    for _ in 0..2 {
        page.ok("select", json!({"text": many, "option": "Ohio"})).await;
        page.holds(&many, ["Arkansas", "Kansas", "Ohio"]).await;
    }
    page.select(&many, &["Kansas", "Virginia"]).await;
    page.holds(&many, ["Kansas", "Virginia"]).await;
}

macro_rules! libraries {
    ($($test:ident: $page:literal, $library:literal;)*) => {$(
        #[tokio::test]
        async fn $test() {
            holds_what_was_asked($page, $library).await;
        }
    )*};
}

libraries! {
    library_chosen: "plugins", "Chosen";
    library_selectize: "plugins", "Selectize";
    library_fomantic: "plugins", "Fomantic";
    library_slim_select: "plugins", "Slim";
    library_naive_ui: "kits", "Naive";
    library_vuetify: "kits", "Vuetify";
    library_headless_ui: "kits", "Headless";
}

#[tokio::test]
async fn a_dragged_item_takes_the_place_of_its_target() {
    let page = Page::open("sortable", "fallback E").await;
    for list in ["native", "fallback"] {
        for (item, target, order) in [("A", "D", "BCDAE"), ("E", "B", "EBCDA"), ("C", "D", "EBDCA")] {
            page.ok(
                "drag",
                json!({"text": format!("{list} {item}"), "to": {"text": format!("{list} {target}")}}),
            )
            .await;
            page.holds(list, order).await;
        }
    }
}

#[tokio::test]
async fn a_far_row_of_a_grid_is_reached_and_an_old_ref_is_stale() {
    let page = Page::open("grid", "Order 3").await;
    let first = page.ref_of("Open").await;
    let goal = json!({"text": "Order 3", "until": "Order 200"});
    assert!(page.ok("scroll", goal).await.contains("Order 200"));
    page.refused("click", json!({"ref": first}), StaleRef).await;
    page.holds("opened", ()).await;

    page.click("Order 200").await;
    page.holds("selected", ["Order 200"]).await;
    let snapshot = page.session.snapshot().await.unwrap();
    let in_row = |name: &str| {
        let in_place = |context: &str| context.contains("Order 200");
        let found =
            snapshot.entries().iter().find(|own| own.name() == name && own.context().is_some_and(in_place));
        found.unwrap_or_else(|| panic!("no {name} in the row:\n{snapshot}")).reference()
    };
    page.ok("click", json!({"ref": in_row("Open")})).await;
    page.holds("opened", "Order 200").await;

    page.ok("press", json!({"key": "ArrowLeft"})).await;
    page.ok("press", json!({"key": "Enter"})).await;
    page.ok("fill", json!({"text": "Input Editor", "value": "urgent", "submit": true})).await;
    page.holds("edited", json!({"order": "Order 200", "note": "urgent"})).await;

    page.ok("scroll", json!({"to": "right", "until": "Week 18"})).await;
    assert!(page.read().await.contains("Week 18"));
}
