//! The pure crates at one size and at ten times that. Throughput that stays level is linear growth.

use std::collections::BTreeMap;
use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use pagehand::dom_reader::{Capture, Delta, Facts, Markdown};
use pagehand::procedures::Param;
use pagehand::snapshot::{Description, Refs};
use pagehand::{Changes, Procedure, Secrets};
use serde_json::{Value, json};

/// What the collector answers for a list of records, each with a link and a button.
fn capture(rows: usize, first_key: usize) -> Value {
    let mut nodes = vec![json!([-1, 17, 0, "https://example.com/", {"key": 0}]), json!([0, 1, 0, "ul"])];
    let mut subjects = Vec::new();
    for number in 0..rows {
        let row = nodes.len();
        let about = json!({"key": first_key + number, "row": row, "rect": {"x": 0, "y": number, "width": 9, "height": 9}});
        nodes.extend([json!([1, 5, 0, "li"]), json!([row, 16, 0, format!("INV-{number} for ")])]);
        nodes.extend([
            json!([row, 0, 0, "a", {"a": ["href", format!("https://example.com/c?id={number}")]}]),
            json!([row + 2, 16, 0, "Acme Ltd"]),
        ]);
        nodes.extend([
            json!([row, 2, Facts::CONTROL.bits(), "button", about]),
            json!([row + 4, 16, 0, "Delete"]),
        ]);
        subjects.push(row + 4);
    }
    json!({"title": "", "nodes": nodes, "subjects": subjects, "limits": [], "lastKey": first_key + rows})
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let (none, mut secrets) = (Secrets::none(), Secrets::none());
    secrets.insert("password", "tr0ub4dor &3", ["example.com"]).unwrap();
    for rows in [300, 3000] {
        let mut time = |name: &str, work: &dyn Fn() -> usize| {
            assert!(work() >= rows / 10, "{name} did too little");
            let mut group = criterion.benchmark_group(name);
            group.throughput(Throughput::Elements(rows as u64));
            group.bench_function(BenchmarkId::from_parameter(rows), |bencher| {
                bencher.iter(|| black_box(work()))
            });
        };
        let answer = json!({"ok": capture(rows, 1)}).to_string();
        let page = Capture::decode(&answer).unwrap();
        time("decode", &|| Capture::decode(&answer).unwrap().total);
        time("walk", &|| page.dom.root().descendants(|_| true).count());
        time("markdown", &|| Markdown::of(page.dom.root(), &none).as_str().len());
        time("list", &|| Refs::new().issue(&Description::all(&page, &none), &[]).len());

        // The whole list is drawn again, with a tenth of it new.
        let delta = json!({
            "controls": capture(rows + rows / 10, rows + 2), "text": capture(rows / 10, 1), "gone": (1..=rows).collect::<Vec<_>>(), "goneUnlisted": 0,
            "removedTexts": 0, "reordered": false, "restyled": true, "scrolled": false, "focused": null, "anchored": false,
        });
        let delta: Delta = serde_json::from_value(delta).unwrap();
        let (before, after) = (Description::all(&page, &none), Description::all(&delta.controls, &none));
        time("diff", &|| {
            let (mut refs, mut changes) = (Refs::new(), Changes::default());
            refs.issue(&before, &[]);
            changes.absorb(&delta, &after, &mut refs, &none);
            changes.lines().char_count()
        });

        let text = "Wrong password tr0ub4dor%20%263 for this account, so try again. ".repeat(rows);
        time("masking", &|| secrets.mask(&text).len());
        let step = json!({"action": "fill", "text": "Note", "value": "Dear <<name|url>>, ".repeat(rows)});
        let procedure =
            Procedure::builder("note").param(Param::required("name")).template(step).build().unwrap();
        let values = BTreeMap::from([("name".to_owned(), "Ana & Ben".to_owned())]);
        time("templates", &|| procedure.bind(&values).unwrap().len() * rows);
    }
    criterion.final_summary();
}
