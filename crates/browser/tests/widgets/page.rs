//! A fixture page, and what its widgets have reported.

use std::cell::RefCell;
use std::ops::Deref;

use pagehand::Builder;
use pagehand_testing::{Bench, builder, eventually};
use serde_json::{Map, Value, json};

pub struct Page {
    bench: Bench,
    reported: RefCell<Map<String, Value>>,
}

impl Page {
    /// Opens `pages/{name}.js`, and waits until it has drawn `text`.
    pub async fn open(name: &str, text: &str) -> Self {
        Self::open_with(builder(), name, text).await
    }

    /// As [`open`](Self::open), in a browser of the caller's choosing.
    pub async fn open_with(builder: Builder, name: &str, text: &str) -> Self {
        let folder = crate::bundle::folder();
        let bench = Bench::with(builder).await;
        let base = bench.site.folder("/dist/", folder);
        bench
            .show(format!(
                "<link rel=stylesheet href={base}{name}.css><body><script src={base}{name}.js></script>"
            ))
            .await;
        bench.ok("wait", json!({"text": text, "timeout_ms": 20_000})).await;
        Self { bench, reported: RefCell::default() }
    }

    pub async fn click(&self, text: &str) -> String {
        self.ok("click", json!({"text": text})).await
    }

    pub async fn fill(&self, text: &str, value: &str) -> String {
        self.ok("fill", json!({"text": text, "value": value})).await
    }

    pub async fn select(&self, text: &str, options: &[&str]) -> String {
        self.ok("select", json!({"text": text, "options": options})).await
    }

    /// Asserts what the page reported last under this name.
    pub async fn holds(&self, name: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        eventually(|| self.last(name) == expected).await;
        assert_eq!(self.last(name), expected, "the state of {name}");
    }

    /// As [`holds`](Self::holds), for a long document: a failure shows only the first line that differs.
    pub async fn holds_document(&self, name: &str, expected: &str) {
        eventually(|| self.last(name) == expected).await;
        let last = self.last(name);
        let held = last.as_str().unwrap_or_else(|| panic!("{name} has reported no text"));
        for (index, (held, expected)) in held.split('\n').zip(expected.split('\n')).enumerate() {
            assert_eq!(held, expected, "line {} of {name}", index + 1);
        }
        assert_eq!(held.split('\n').count(), expected.split('\n').count(), "the number of lines in {name}");
    }

    fn last(&self, name: &str) -> Value {
        let mut reported = self.reported.borrow_mut();
        for hit in self.site.take_hits() {
            reported.append(&mut serde_json::from_str(&hit).expect("a report is a JSON object"));
        }
        reported.get(name).cloned().unwrap_or_default()
    }
}

impl Deref for Page {
    type Target = Bench;

    fn deref(&self) -> &Bench {
        &self.bench
    }
}
