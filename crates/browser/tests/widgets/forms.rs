//! Controlled inputs in React and Vue, masks, rich editors and a date picker.

use pagehand::ErrorKind::NotOperable;
use serde_json::json;

use crate::page::Page;

#[tokio::test]
async fn react_takes_what_is_filled_in() {
    controlled_inputs(Page::open("react", "Search").await).await;
}

#[tokio::test]
async fn vue_takes_what_is_filled_in() {
    controlled_inputs(Page::open("vue", "Search").await).await;
}

async fn controlled_inputs(page: Page) {
    assert!(page.fill("Name", "Zoë 👋").await.contains(r#"textbox "Name" value="Zoë 👋""#));
    page.holds("name", "Zoë 👋").await;
    page.fill("Name", "").await;
    page.holds("name", "").await;
    assert!(page.fill("Phone", "5551234567").await.contains("(555) 123-4567"));
    page.holds("phone", "(555) 123-4567").await;
    page.refused("fill", json!({"text": "Quantity", "value": "many"}), NotOperable).await;
    page.holds("quantity", "1").await;

    // In Vue this field is lazy, and takes its value as the focus leaves.
    page.fill("Notes", "one\ntwo").await;
    page.fill("Gift", "true").await;
    page.holds("notes", "one\ntwo").await;
    page.holds("gift", true).await;
    page.refused("fill", json!({"text": "Terms", "value": "true"}), NotOperable).await;
    page.holds("terms", false).await;

    page.select("Size", &["Large"]).await;
    page.holds("size", "l").await;
    page.refused("select", json!({"text": "Plan", "option": "Pro"}), NotOperable).await;
    page.holds("plan", "free").await;
    page.fill("Day", "2027-03-15").await;
    page.holds("day", "2027-03-15").await;
    page.fill("Volume", "7").await;
    page.holds("volume", "7").await;

    let reply = page.ok("fill", json!({"text": "Search", "value": "gra", "submit": true})).await;
    assert!(reply.contains("Grapefruit"), "{reply}");
    page.holds("submitted", ["Grape", "Grapefruit"]).await;
}

#[tokio::test]
async fn masks_keep_every_digit() {
    let page = Page::open("masks", "Born").await;
    for (name, value, unmasked) in [
        ("Phone", "5551234567", "15551234567"),
        ("Phone", "(212) 555-0000", "12125550000"),
        ("Phone", "", "1"),
        ("Amount", "1200.5", "1200.5"),
        ("Born", "03/15/1990", "03151990"),
        ("Born", "12251980", "12251980"),
    ] {
        page.fill(name, value).await;
        page.holds(name, unmasked).await;
    }
    page.refused("fill", json!({"text": "Born", "value": "yesterday"}), NotOperable).await;
}

#[tokio::test]
async fn editors_hold_exactly_the_text() {
    let page = Page::open("editors", "codemirror").await;
    for editor in ["quill", "prosemirror", "codemirror", "lexical"] {
        for text in ["New text", "Zoë 日本語 👩‍👩‍👧\n\n  line two (", "", "x"] {
            page.fill(editor, text).await;
            page.holds(editor, text).await;
        }
    }

    page.ok("press", json!({"text": "quill", "key": "Control+a"})).await;
    page.ok("click", json!({"text": "bold", "role": "button"})).await;
    page.holds("formats", json!({"bold": true})).await;

    // Of so many lines, only those in view are drawn.
    let long = (0..200).map(|line| format!("line {line}")).collect::<Vec<_>>().join("\n");
    page.fill("codemirror", &long).await;
    page.holds("codemirror", long).await;
}

#[tokio::test]
async fn flatpickr_takes_a_date_by_click_or_by_typing() {
    let page = Page::open("flatpickr", "Arrival").await;
    page.refused("fill", json!({"text": "Arrival", "value": "2027-04-15"}), NotOperable).await;
    assert!(page.click("Arrival").await.contains(r#""March 15, 2027""#));
    page.select("Month", &["April"]).await;
    assert!(!page.list().await.contains("April 20, 2027"), "a disabled day is no control");
    assert!(page.click("April 15, 2027").await.contains(r#"value="2027-04-15""#));
    page.holds("arrival", ["2027-04-15"]).await;

    page.ok("fill", json!({"text": "Departure", "value": "2027-07-05", "submit": true})).await;
    page.holds("departure", ["2027-07-05"]).await;
}
