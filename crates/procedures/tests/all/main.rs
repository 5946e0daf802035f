//! Tests of the public API, in one binary so that they link once.

mod actions;
mod building;
mod demonstration;
mod files;
mod keys;
mod loops;
mod procedures;
mod replay;
#[cfg(feature = "sqlite")]
mod sqlite;
mod storable;
mod stores;
mod tools;

use std::fmt::Debug;

use pagehand_procedures::{Action, Back, Procedure, Step};
use pagehand_sanitize::{Error, ErrorKind};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let error = result.expect_err(words);
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "wanted {kind} with {words:?}, got {error}"
    );
}

#[track_caller]
fn assert_invalid<T: Debug>(result: Result<T, Error>, words: &str) {
    assert_refused(result, ErrorKind::InvalidInput, words);
}

fn batch(steps: Value) -> Result<Vec<Step>, Error> {
    match Action::parse("batch", json!({"steps": steps}))? {
        Action::Batch(batch) => Ok(batch.steps),
        other => panic!("not a batch: {other:?}"),
    }
}

fn named(name: &str) -> Procedure {
    Procedure::builder(name).step(Back::new()).build().unwrap()
}
