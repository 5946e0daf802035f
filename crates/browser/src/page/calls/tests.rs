//! Rust and the scripts agree on the names of calls and on the words of verdicts.

use std::collections::BTreeSet;
use std::fs;

use serde::de::DeserializeOwned;

use super::*;

/// The source of the collector and of the scripts that act, with their comments.
fn sources() -> String {
    let folders =
        ["/script", "/../dom-reader/collector"].map(|folder| env!("CARGO_MANIFEST_DIR").to_owned() + folder);
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect()
}

fn leading_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

#[test]
fn each_call_has_one_method_and_each_method_a_call() {
    let script = scripts::REALM.as_str();
    let defined: BTreeSet<_> = script
        .lines()
        .filter_map(|line| line.strip_prefix("calls."))
        .filter(|rest| rest[leading_word(rest).len()..].starts_with(" = "))
        .map(leading_word)
        .collect();
    let called = [NAMES, fields::NAMES].concat();
    assert_eq!(defined, called.iter().copied().collect());
    assert_eq!(defined.len(), called.len(), "two methods make the same call");
}

fn assert_same_words<T: DeserializeOwned + std::fmt::Debug>() {
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap();
    let quoted = |text: &str, mark: char| -> BTreeSet<String> {
        text.split(mark).skip(1).step_by(2).map(str::to_owned).collect()
    };
    let sources = sources();
    let (before, _) =
        sources.split_once(&format!("\"}} {name}")).unwrap_or_else(|| panic!("no typedef {name}"));
    let typedef = before.rsplit_once("@typedef").unwrap().1;
    // Serde lists the variants when it refuses another.
    let refusal = serde_json::from_value::<T>(json!("?")).unwrap_err().to_string();
    assert_eq!(quoted(typedef, '"'), quoted(refusal.split_once("expected").unwrap().1, '`'), "{name}");
}

#[test]
fn each_enum_has_the_words_of_its_typedef() {
    assert_same_words::<Obstacle>();
    assert_same_words::<Delivery>();
    assert_same_words::<FieldKind>();
    assert_same_words::<ListStage>();
    assert_same_words::<Mark>();
    assert_same_words::<OpenPopup>();
    assert_same_words::<PdfVerdict>();
    assert_same_words::<Direction>();
}
