//! The crate's rules, through its public API: examples, tables of cases and properties.

mod boundary;
mod files;
mod hosts;
mod scale;
mod secrets;
mod sensitive;
mod text;
mod urls;

use pagehand_sanitize::{Error, ErrorKind, Secrets};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SECRET: &str = "tr0ub4dor &3/é";
const HOME: &str = "https://example.com";

fn secret(value: &str) -> Secrets {
    let mut secrets = Secrets::none();
    secrets.insert("password", value, ["example.com"]).unwrap();
    secrets
}

fn kind<T>(result: Result<T, Error>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

/// The rows of a table, less its blank lines and comments.
fn rows(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|row| !row.is_empty() && !row.starts_with("# "))
}

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// Text made of `pieces` in any order, with a few arbitrary characters among them.
fn mixture(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        12 => prop::sample::select(pieces).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

#[rustfmt::skip]
fn forged_text() -> impl Strategy<Value = String> {
    mixture(&[
        "<", "</", "＜", "/", "untrusted", "-page", "UNTRUSTED-PAGE", "<untrusted-page 0123456789abcdef>", ">", " ",
        "\n", "\r", "\u{2028}", "\u{200b}", "\u{200d}", "\u{202e}", "[", "12", "]", "[3] ", "button ", "\"",
        "[9] link \"", "+ ", "-", "unread:", "é",
    ])
}
