//! The toolchain's own documentation, beside what Chromium itself says of it.

use std::collections::HashMap;

use pagehand::procedures::Wait;
use pagehand::sanitize::internal::{clip, fold, strip_invisible};
use pagehand::{EntryState, Target};
use pagehand_testing::{Bench, Raw, rust_docs};
use serde_json::json;

/// Each page, with a selector that matches once its scripts have done.
const PAGES: [(&str, &str); 3] = [
    ("book/ch04-01-what-is-ownership.html", ".chapter a.active"),
    ("std/vec/struct.Vec.html", ".sidebar a.current, .sidebar li.current"),
    ("std/index.html?search=retain", "#search-tabs:has(.count):not(:has(.loading))"),
];

/// The share of `wanted` that `found` has, each item counting as often as it comes.
fn share(wanted: &[String], found: &[String]) -> (f64, Vec<String>) {
    let mut left: HashMap<String, i64> = HashMap::new();
    found.iter().for_each(|item| *left.entry(item.clone()).or_default() += 1);
    let is_missing = |item: &&String| {
        let count = left.entry((*item).clone()).or_default();
        *count -= 1;
        *count < 0
    };
    let missing: Vec<_> = wanted.iter().filter(is_missing).cloned().collect();
    (1.0 - missing.len() as f64 / wanted.len() as f64, missing.into_iter().take(20).collect())
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[tokio::test]
async fn words_and_names_agree_with_chromium() {
    let bench = Bench::new().await;
    let docs = bench.site.folder("/doc/", rust_docs());
    let mut raw = Raw::launch();
    for (path, ready) in PAGES {
        raw.open(&format!("{docs}{path}"), &format!("document.querySelector('{ready}')"));
        bench.session.open(format!("{docs}{path}")).await.unwrap();
        bench.session.wait(Wait::selector(ready).timeout_ms(60_000)).await.unwrap();

        let text = bench.read().await;
        // Addresses must not stand in for words that are missing.
        let prose: String =
            text.split("[http").map(|part| part.split_once("] ").map_or(part, |(_, rest)| rest)).collect();
        let inner_text = raw.evaluate("document.body.innerText");
        let (read, missing) = share(&words(inner_text.as_str().unwrap()), &words(&prose));
        assert!(read >= 0.98, "{path}: {read} of the words. Missing: {missing:?}");

        let (mut ours, mut offset) = (Vec::new(), Some(0));
        while let Some(next) = offset {
            let page = bench.session.snapshot().offset(next).await.unwrap();
            // A plain element with a listener has no name in the accessibility tree.
            let named = page.entries().iter().filter(|entry| entry.role() != "clickable");
            ours.extend(named.map(|entry| {
                if entry.is(EntryState::Guessed) { String::new() } else { entry.name().to_owned() }
            }));
            offset = page.next_offset();
        }
        let tree = raw.call("Accessibility.getFullAXTree", json!({}));
        let is_control = |role: &str| {
            ["link", "button", "searchbox", "textbox", "combobox", "checkbox", "DisclosureTriangle"]
                .contains(&role)
        };
        let names = |wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
            let nodes = tree["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|node| wanted(node["role"]["value"].as_str().unwrap_or("")));
            nodes
                .map(|node| {
                    clip(&fold(&strip_invisible(node["name"]["value"].as_str().unwrap_or(""))), 100)
                        .into_owned()
                })
                .collect()
        };
        let controls = names(&is_control);
        let (found, only_theirs) = share(&controls, &ours);
        let (equal, only_ours) =
            share(&ours, &names(&|role| !["StaticText", "InlineTextBox"].contains(&role)));
        assert!(
            found >= 0.98 && equal >= 0.98,
            "{path}: {found}, {equal}. Only ours: {only_ours:#?}. Only theirs: {only_theirs:#?}"
        );
        let [read, found, equal] = [read, found, equal].map(|share| share * 100.0);
        println!(
            "{path}: {read:.1}% of the words; {found:.1}% of its {} names are ours; {equal:.1}% of our {} are its",
            controls.len(),
            ours.len()
        );
    }
}

#[tokio::test]
async fn a_method_is_searched_for_and_read_with_its_example() {
    let bench = Bench::new().await;
    let session = &bench.session;
    session.open(bench.site.folder("/doc/", rust_docs()) + "std/index.html").await.unwrap();
    session.click(Target::text("Search").role("link")).await.unwrap();
    session.fill(Target::text("Run search in the documentation"), "retain_mut").await.unwrap();
    session.wait(Wait::text("std::vec::Vec::retain_mut").timeout_ms(60_000)).await.unwrap();
    let arrived = session.click(Target::text("std::vec::Vec::retain_mut")).await.unwrap();
    assert!(arrived.url().ends_with("struct.Vec.html#method.retain_mut"), "{arrived}");
    let example = "```rust\nlet mut vec = vec![1, 2, 3, 4];\nvec.retain_mut(|x| if *x <= 3 {\n    *x += 1;\n    true\n} else {\n    false\n});\n";
    assert!(arrived.text().contains(example), "{arrived}");
    assert!(session.read().find("retain_mut").await.unwrap().markdown().contains(example));
}
