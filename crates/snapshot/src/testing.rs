//! What the unit tests share.

use pagehand_dom_reader::Capture;
use pagehand_dom_reader::internal::Facts;
use pagehand_sanitize::Secrets;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::description::Description;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// One control: its key, its tag with `name=value` attributes, its text, and the text of its row, with `|`
/// between items.
pub(crate) type Control<'a> = (u64, &'a str, &'a str, &'a str);

/// What the collector answers for a page of these controls.
pub(crate) fn answer(controls: &[Control<'_>]) -> Value {
    let mut nodes = vec![json!([-1, 17, 0, "https://example.com/list", {"key": 0}])];
    let mut subjects = Vec::new();
    for &(key, tag, text, row_text) in controls {
        let row = nodes.len();
        let mut words = tag.split(' ');
        let tag = words.next();
        let attributes: Vec<_> = words.flat_map(|word| word.splitn(2, '=')).collect();
        let rect = json!({"x": 0, "y": 0, "width": 9, "height": 9});
        let more =
            json!({"key": key, "a": attributes, "rect": rect, "row": (!row_text.is_empty()).then_some(row)});
        let facts = if tag == Some("p") { 0 } else { Facts::CONTROL.bits() };
        nodes.push(json!([0, 5, 0, "li"]));
        for item in row_text.split('|') {
            nodes.extend([json!([row, 0, 0, "span"]), json!([nodes.len(), 16, 0, item])]);
        }
        subjects.push(nodes.len());
        nodes.extend([json!([row, 2, facts, tag, more]), json!([nodes.len(), 16, 0, text])]);
    }
    let last_key = controls.iter().map(|control| control.0).max().unwrap_or(0);
    json!({"title": "", "nodes": nodes, "subjects": subjects, "limits": [], "lastKey": last_key})
}

pub(crate) fn page(controls: &[Control<'_>]) -> Vec<Description> {
    let capture: Capture = serde_json::from_value(answer(controls)).unwrap();
    Description::all(&capture, &Secrets::none())
}
