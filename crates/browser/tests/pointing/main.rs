//! Pointing, scrolling and choosing on awkward pages, and the browser's own prompts. The pages say what arrived.

mod dragging;
mod hitting;
mod options;
mod prompts;
mod resubmitting;
#[cfg(target_os = "linux")]
mod schemes;
mod wheel;

use pagehand_testing::Bench;
use serde_json::json;

/// A button by which [`takes_input`] shows that no prompt blocks the page.
const WITNESS: &str = "<button onclick=\"hit('alive')\">Witness</button>";

async fn click(bench: &Bench, text: &str) -> String {
    bench.ok("click", json!({"text": text})).await
}

async fn takes_input(bench: &Bench) {
    click(bench, "Witness").await;
    bench.saw(&["alive"]).await;
}

/// Reads the page until this reply or a later one holds `words`, since a notice comes with the next reply.
async fn is_told(bench: &Bench, mut reply: String, words: &str) {
    for _ in 0..200 {
        if reply.contains(words) {
            return;
        }
        reply += &bench.ok("wait", json!({"ms": 50})).await;
    }
    panic!("no reply says {words:?}: {reply}");
}
