//! Component kits: Shoelace, with its shadow roots and slots, and Radix, with its portals.

use pagehand::ErrorKind::{Covered, NotFound, NotOperable};
use serde_json::json;

use crate::page::Page;

#[tokio::test]
async fn slotted_text_is_read_once_and_names_its_controls() {
    let page = Page::open("shoelace", "Small print").await;
    let text = page.read().await;
    let slotted = [
        "Account",
        "Tell us about yourself.",
        "Saved yesterday",
        "Nickname",
        "Shown to others",
        "Red team",
        "Alerts",
        "Newsletter",
        "General",
        "Billing",
        "Everyday settings",
        "Small print",
        "Leave",
    ];
    for words in slotted {
        assert_eq!(text.matches(words).count(), 1, "{words} in:\n{text}");
    }
    assert!(slotted.map(|words| text.find(words)).is_sorted(), "{text}");
    for hidden in ["Blue team", "Invoices", "No refunds", "drafts"] {
        assert!(!text.contains(hidden), "{hidden} in:\n{text}");
    }

    let list = page.list().await;
    for entry in [
        r#"textbox "Nickname" value="old""#,
        r#"combobox "Team" value="Red team""#,
        r#"switch "Alerts""#,
        r#"checkbox "Newsletter""#,
        r#"tab "General" selected"#,
        r#"tab "Billing""#,
        r#"button "Small print""#,
        r#"button "Leave""#,
    ] {
        assert_eq!(list.matches(entry).count(), 1, "{entry} in:\n{list}");
    }
    assert_eq!(list.matches(r#""Leave""#).count(), 1, "a host is not listed beside its button:\n{list}");
    assert_eq!(list.matches("textbox").count(), 1, "the field behind a select is not listed:\n{list}");
}

#[tokio::test]
async fn shoelace_controls_are_operated() {
    let page = Page::open("shoelace", "Small print").await;
    page.ok("fill", json!({"text": "Nickname", "value": "Zed", "submit": true})).await;
    page.holds("nickname", "Zed").await;

    // A list that was left open would cover the controls that follow it.
    page.select("Team", &["Blue team"]).await;
    page.refused("select", json!({"text": "Team", "option": "Gold team"}), NotOperable).await;
    page.holds("team", "blue").await;
    page.select("Days", &["Monday", "Tuesday", "Wednesday"]).await;
    page.holds("days", ["mon", "tue", "wed"]).await;
    page.fill("Alerts", "true").await;
    page.holds("alerts", true).await;
    page.click("Newsletter").await;
    page.holds("news", true).await;

    assert!(page.click("Billing").await.contains("Invoices go out monthly"));
    page.holds("tab", "billing").await;
    assert!(page.click("Small print").await.contains("No refunds on Sundays"));
    page.holds("details", true).await;

    assert!(page.click("Leave").await.contains("Your drafts will be lost."));
    page.holds("dialog", true).await;
    assert!(page.refused("click", json!({"text": "General"}), Covered).await.contains("Stay here"));
    page.click("Stay here").await;
    page.holds("dialog", false).await;
    page.holds("tab", "billing").await;
}

#[tokio::test]
async fn radix_controls_are_operated() {
    let page = Page::open("radix", "Add dessert").await;
    page.select("Fruit", &["Grape"]).await;
    page.refused("select", json!({"text": "Fruit", "option": "Mango"}), NotOperable).await;
    page.holds("Fruit", "Grape").await;
    page.ok("press", json!({"text": "Ripeness", "key": "ArrowRight", "times": 2})).await;
    page.holds("Ripeness", 30).await;

    page.click("Add dessert").await;
    page.refused("select", json!({"text": "Topping", "option": "Kiwi"}), NotFound).await;
    let list = page.list().await;
    assert!(list.contains(r#"combobox "Topping" value="Choose" collapsed"#), "{list}");
    page.select("Topping", &["Cherry"]).await;
    page.holds("Topping", "Cherry").await;
    page.holds("open", true).await;
}
