//! What the crate makes of a captured page. The pages are written as [outlines](outline).

mod actions;
mod entries;
mod outline;
mod pictures;
mod references;
mod settling;
mod targets;

use pagehand_sanitize::{Draft, Secrets, Untrusted};

/// Knows `$password`.
fn secrets() -> Secrets {
    let mut secrets = Secrets::none();
    secrets.insert("password", "swordfish", ["example.com"]).unwrap();
    secrets
}

/// What a model would find between the markers.
fn shown(text: Untrusted) -> String {
    let sealed = Draft::new().quote(text).seal();
    sealed.lines().filter(|line| !line.contains("untrusted-page")).collect::<Vec<_>>().join("\n")
}
