//! The pure crates at one size and at ten times that. Throughput that stays level is linear growth.
//!
//! Each answer is checked before its work is timed, and making the input is never timed.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use pagehand::dom_reader::internal::{Delta, Facts};
use pagehand::dom_reader::{Capture, Markdown};
use pagehand::procedures::Param;
use pagehand::snapshot::Refs;
use pagehand::snapshot::internal::Description;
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

/// Times one piece of work at one size.
struct Bench<'a> {
    criterion: &'a mut Criterion,
    rows: usize,
}

impl Bench<'_> {
    fn time<T>(&mut self, name: &str, work: impl Fn() -> T, is_right: impl FnOnce(T) -> bool) {
        self.time_on(name, || (), |()| work(), is_right);
    }

    /// For work that changes its input, so that each round needs a fresh one.
    fn time_on<I, T>(
        &mut self,
        name: &str,
        input: impl Fn() -> I,
        work: impl Fn(&mut I) -> T,
        is_right: impl FnOnce(T) -> bool,
    ) {
        assert!(is_right(work(&mut input())), "{name} gave a wrong answer for {} rows", self.rows);
        let mut group = self.criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(self.rows as u64));
        group.bench_function(BenchmarkId::from_parameter(self.rows), |bencher| {
            bencher.iter_batched_ref(&input, &work, BatchSize::PerIteration);
        });
    }
}

fn reading(bench: &mut Bench<'_>) {
    let (rows, none) = (bench.rows, Secrets::none());
    let answer = json!({"ok": capture(rows, 1)}).to_string();
    let page = Capture::decode(&answer).unwrap();
    let root = || black_box(&page).dom.root();
    bench.time("decode", || Capture::decode(black_box(&answer)).unwrap(), |page| page.total == rows);
    bench.time("walk", || root().descendants(|_| true).count(), |nodes| nodes > 6 * rows);
    bench.time(
        "markdown",
        || Markdown::of(root(), &none),
        |text| text.as_str().matches("Acme Ltd").count() == rows,
    );
    bench.time(
        "list",
        || Refs::new().issue(&Description::all(black_box(&page), &none), &[]),
        |entries| entries.iter().filter(|entry| entry.context().is_some()).count() == rows,
    );
}

/// The whole list is drawn again, with a tenth more rows at its end.
fn diff(bench: &mut Bench<'_>) {
    let (rows, none) = (bench.rows, Secrets::none());
    let page: Capture = serde_json::from_value(capture(rows, 1)).unwrap();
    let delta = json!({
        "controls": capture(rows + rows / 10, rows + 2), "texts": [capture(rows / 10, 1)], "beside": capture(0, 1),
        "gone": (1..=rows).collect::<Vec<_>>(), "goneUnlisted": 0, "removedTexts": 0,
        "reordered": false, "restyled": true, "scrolled": false, "focused": null, "anchored": false,
    });
    let delta: Delta = serde_json::from_value(delta).unwrap();
    let (before, after) = (Description::all(&page, &none), Description::all(&delta.controls, &none));
    let shown = || {
        let mut refs = Refs::new();
        refs.issue(&before, &[]);
        refs
    };
    let absorb = |refs: &mut Refs| {
        let mut changes = Changes::default();
        changes.absorb(&delta, &after, false, refs, &none);
        changes
    };
    // Each old row keeps its ref, so the first news is the first new row.
    bench.time_on("diff", shown, absorb, |changes| {
        changes.removed().is_empty() && changes.added()[0].reference() as usize == rows + 1
    });
}

fn masking(bench: &mut Bench<'_>) {
    let (rows, mut secrets) = (bench.rows, Secrets::none());
    secrets.insert("password", "tr0ub4dor &3", ["example.com"]).unwrap();
    let text = "Wrong password tr0ub4dor%20%263 for this account, so try again. ".repeat(rows);
    bench.time(
        "masking",
        || secrets.mask(black_box(&text)),
        |masked| masked.matches("$password").count() == rows,
    );
}

fn templates(bench: &mut Bench<'_>) {
    let rows = bench.rows;
    let step = json!({"action": "fill", "text": "Note", "value": "Dear <<name|url>>, ".repeat(rows)});
    let procedure = Procedure::builder("note").param(Param::required("name")).template(step).build().unwrap();
    bench.time(
        "templates",
        || procedure.bind(black_box([("name", "Ana & Ben")])).unwrap(),
        |steps| json!(steps[0])["value"] == "Dear Ana%20%26%20Ben, ".repeat(rows),
    );
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    for work in [reading, diff, masking, templates] {
        for rows in [300, 3000] {
            work(&mut Bench { criterion: &mut criterion, rows });
        }
    }
    criterion.final_summary();
}
