//! Page text stays data, secrets stay out of the transcript, and the host's policy holds.

mod approval;
mod boundary;
mod consent;
mod fence;
mod fields;
mod screenshots;
mod secrets;

use pagehand_testing::Bench;
use serde_json::json;

/// The replies of all the tools that show something.
async fn everything_shown(bench: &Bench) -> Vec<String> {
    let mut replies = Vec::new();
    for tool in ["read", "snapshot", "forms", "links", "history", "logs"] {
        replies.push(bench.ok(tool, json!({})).await);
    }
    replies
}
