//! A batch or a procedure does what was meant, or fails.

mod addresses;
mod languages;
mod paging;
mod targets;

use pagehand_testing::Bench;
use serde_json::{Value, json};

/// The newest steps of the history, with each `from` replaced by its `to`.
async fn recorded(bench: &Bench, last: usize, replacements: &[(&str, &str)]) -> Value {
    let history = bench.session.history().last(last).await.unwrap();
    let steps = format!("[{}]", history.lines().join(","));
    serde_json::from_str(&replacements.iter().fold(steps, |steps, (from, to)| steps.replace(from, to)))
        .unwrap()
}

/// Stores `steps` as the procedure `p`, with the parameter `x`.
async fn store(bench: &Bench, steps: Value) {
    bench.ok("store_procedure", json!({"name": "p", "params": [{"name": "x"}], "steps": steps})).await;
}

fn run_with(value: &str) -> Value {
    json!({"name": "p", "params": {"x": value}})
}
