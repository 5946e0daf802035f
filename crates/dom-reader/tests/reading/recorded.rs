//! The view of pages that were recorded in a browser. `docs/contributing.md` says how to record them.

use std::collections::HashMap;
use std::path::PathBuf;

use pagehand_dom_reader::internal::Facts;
use pagehand_dom_reader::{Capture, Kind, Markdown, Node};
use pagehand_sanitize::Secrets;
use pagehand_snapshot::Refs;
use pagehand_snapshot::internal::{Description, View};
use serde_json::Value;

const RECORDS: &str = include_str!("../recorded/records.json");
const CONTROLS: &str = include_str!("../recorded/controls.json");

fn view_of(recording: &str) -> Markdown {
    let (capture, secrets) = (Capture::decode(recording).unwrap(), Secrets::none());
    let found = Description::all(capture.controls.as_ref().unwrap(), &secrets);
    View::new(&found, Refs::new().issue(&found, &[])).read(capture.dom.root(), false, &secrets)
}

/// A recording whose text nodes have been through `edit`.
fn with_texts(recording: &str, edit: impl Fn(&mut Vec<Value>)) -> String {
    let mut answer: Value = serde_json::from_str(recording).unwrap();
    for nodes in ["/ok/nodes", "/ok/controls/nodes"] {
        let records = answer.pointer_mut(nodes).unwrap().as_array_mut().unwrap();
        records
            .iter_mut()
            .filter(|record| record[1] == 16)
            .for_each(|text| edit(text.as_array_mut().unwrap()));
    }
    answer.to_string()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

#[test]
fn recorded_pages_are_told_by_record() {
    insta::with_settings!(
        { snapshot_path => "../recorded", prepend_module_to_snapshot => false, omit_expression => true },
        {
            insta::assert_snapshot!("records", view_of(RECORDS).to_string());
            insta::assert_snapshot!("controls", view_of(CONTROLS).to_string());
        }
    );
}

#[test]
fn a_search_gives_whole_records_and_no_others() {
    let found = view_of(RECORDS).find("insulin").to_string();
    assert!(found.contains("Qty: 90") && found.contains("\"Deny\"") && !found.contains("Aspirin"), "{found}");
    let found = view_of(RECORDS).find("insurer").to_string();
    assert!(found.contains("| Payment | Deposit |") && !found.contains("Landlord"), "{found}");
}

#[test]
fn the_start_of_a_view_never_ends_inside_a_record() {
    let view = view_of(RECORDS);
    let lines: Vec<_> = view.as_str().lines().collect();
    for length in 30..view.as_str().chars().count() {
        let (head, is_cut) = view.head(length, false);
        assert!(is_cut && head.as_str().lines().all(|line| lines.contains(&line)), "{length}: {head}");
    }
}

#[test]
fn a_new_word_brings_its_record_and_its_header() {
    let news = |word: &str| {
        let recording = with_texts(RECORDS, |text| {
            if text[3] == word {
                text[2] = (text[2].as_u64().unwrap() | u64::from(Facts::NEW.bits())).into();
            }
        });
        let capture = Capture::decode(&recording).unwrap();
        Markdown::news(capture.dom.root(), Some(&HashMap::new()), &Secrets::none()).to_string()
    };
    assert_eq!(news("86"), "Orders: 86 · Returns: 4");
    assert_eq!(news("20.00"), "Tax: 20.00");
    assert_eq!(news("40"), "| Drug | Shelf | Packs |\n|---|---|---|\n| Saline | Lower | 40 |");
}

/// Over the committed recordings, or those in the folder that `CAPTURES` names.
#[test]
fn properties() {
    let own = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/recorded");
    let folder = std::env::var_os("CAPTURES").map_or_else(own, PathBuf::from);
    let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|kind| kind == "json")).collect();
    assert!(!paths.is_empty(), "{} has no recordings", folder.display());
    let mut faults = Vec::new();
    for path in paths {
        let recording = std::fs::read_to_string(&path).unwrap();
        let found =
            [missing_words(&recording), repeated_refs(&recording), lines_unlike_in_cyrillic(&recording)];
        faults.extend(found.concat().iter().map(|fault| format!("{}: {fault}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Every word that a person sees is in the view.
fn missing_words(recording: &str) -> Vec<String> {
    let (capture, view) = (Capture::decode(recording).unwrap(), view_of(recording));
    let given: String = words(view.as_str()).collect();
    let is_unseen = |node: Node<'_>| node.is(Facts::CONCEALED) || node.is(Facts::GENERATED);
    let is_seen = |text: &Node<'_>| text.is_shown() && !is_unseen(*text) && !text.ancestors().any(is_unseen);
    let texts = capture.dom.nodes().filter(|node| node.kind() == Kind::Text).filter(is_seen);
    let missing = texts.flat_map(|text| words(text.text())).filter(|word| !given.contains(word));
    missing.map(|word| format!("lacks {word}")).collect()
}

/// No control is given twice.
fn repeated_refs(recording: &str) -> Vec<String> {
    let mut keys: Vec<_> = view_of(recording).controls().collect();
    keys.sort();
    keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| format!("repeats {:?}", pair[0])).collect()
}

/// Putting the page's words into another script changes no structure.
fn lines_unlike_in_cyrillic(recording: &str) -> Vec<String> {
    let shift = |c: char| match c {
        'a'..='z' => char::from_u32(c as u32 - 'a' as u32 + 'а' as u32).unwrap(),
        'A'..='Z' => char::from_u32(c as u32 - 'A' as u32 + 'А' as u32).unwrap(),
        _ => c,
    };
    let shifted = with_texts(recording, |text| {
        text[3] = text[3].as_str().unwrap().chars().map(shift).collect::<String>().into();
    });
    let lines = |recording: &str| -> Vec<String> {
        let (capture, entries) = (Capture::decode(recording).unwrap(), HashMap::new());
        let addresses = pagehand_dom_reader::internal::Addresses::None;
        let view = Markdown::view(capture.dom.root(), &entries, addresses, &Secrets::none());
        // Only Latin text can pass for a mark of ours, and has its brackets changed.
        let plain = |line: &str| line.replace(['\\', '[', ']', '(', ')'], "").chars().map(shift).collect();
        view.as_str().lines().map(plain).collect()
    };
    let pairs = lines(recording).into_iter().zip(lines(&shifted));
    pairs
        .filter(|(latin, cyrillic)| latin != cyrillic)
        .take(1)
        .map(|pair| format!("differs: {pair:?}"))
        .collect()
}
