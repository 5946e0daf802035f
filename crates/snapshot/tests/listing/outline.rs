//! Captures, written as outlines.
//!
//! A line is a node, indented by two spaces for each level. It has cells between ` | `. The first is a
//! tag, followed by `*` for a control or `?` for another subject. The others are `"text"`, an
//! `attribute=value`, a `FACT`, or a JSON object with more for the wire.

use pagehand_dom_reader::Capture;
use pagehand_dom_reader::internal::Facts;
use pagehand_snapshot::internal::Description;
use serde_json::{Value, json};

use crate::secrets;

pub const ADDRESS: &str = "https://example.com/list?page=2";

/// What the collector answers for this page. Its subjects have the keys 1, 2 and so on.
pub fn answer(outline: &str) -> Value {
    let mut nodes = vec![json!([-1, 17, 0, ADDRESS, {"key": 0}])];
    let (mut subjects, mut heading) = (Vec::new(), None);
    // The open elements, each with the row that it is or lies in.
    let mut open = vec![(0, None)];
    for line in outline.lines() {
        open.truncate((line.len() - line.trim_start().len()) / 2 + 1);
        let (index, (parent, row)) = (nodes.len(), open[open.len() - 1]);
        let mut cells = line.trim().split(" | ");
        let first = cells.next().unwrap();
        let tag = first.trim_end_matches(['*', '?']);
        let mut facts = if first.ends_with('*') { Facts::CONTROL } else { Facts::empty() };
        let (mut more, mut attributes, mut texts) = (json!({}), Vec::new(), Vec::new());
        if tag != first {
            subjects.push(index);
            let rect = json!({"x": 10, "y": 20, "width": 30, "height": 40});
            more = json!({"key": subjects.len(), "rect": rect, "row": row, "heading": heading});
        }
        for cell in cells {
            match (serde_json::from_str(cell), cell.split_once('=')) {
                (Ok(Value::String(text)), _) => texts.push(json!([index, 16, 0, text])),
                (Ok(Value::Object(fields)), _) => more.as_object_mut().unwrap().extend(fields),
                (_, Some((name, value))) => attributes.extend([name, value]),
                _ => facts |= Facts::from_name(cell).expect(cell),
            }
        }
        more["a"] = json!(attributes);
        let is_block = !matches!(tag, "a" | "b" | "i" | "span");
        nodes.push(json!([parent, u8::from(is_block), facts.bits(), tag, more]));
        nodes.extend(texts);
        open.push((index, if tag == "li" { Some(index) } else { row }));
        heading = if tag == "h2" { Some(index) } else { heading };
    }
    json!({"title": "Invoices", "nodes": nodes, "subjects": subjects, "limits": [], "lastKey": subjects.len()})
}

pub fn capture(outline: &str) -> Capture {
    serde_json::from_value(answer(outline)).unwrap()
}

pub fn described(outline: &str) -> Vec<Description> {
    Description::all(&capture(outline), &secrets())
}
