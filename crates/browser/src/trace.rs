//! The `tracing` spans. Their fields are numbers and words of our own: never an address, a target's
//! words, a value or page text, any of which may be private.

use pagehand_procedures::{Action, By, Order};
use pagehand_sanitize::Error;
use tracing::Span;
use tracing::field::Empty;

use crate::output::Output;

/// Around one call of a session, with its wait for its turn.
pub(crate) fn call(session: u64, action: &Action) -> Span {
    tracing::info_span!(target: "pagehand", "call", session, name = action.name(), error = Empty)
}

/// Around one action in the browser, alone or as a step.
pub(crate) fn action(action: &Action, order: Option<&Order>) -> Span {
    let by = action.target().map(|target| match target.by() {
        By::Ref(_) => "ref",
        By::Selector(_) => "selector",
        By::Text(_) => "text",
        By::Cell => "cell",
        _ => "locator",
    });
    tracing::info_span!(
        target: "pagehand",
        "action",
        name = action.name(),
        step = order.map(Order::label),
        by,
        error = Empty,
        navigated = Empty,
        status = Empty,
        settled = Empty,
    )
}

/// Records how it ended, in those of these fields that the span has.
pub(crate) fn finish(span: &Span, result: &Result<Output, Error>) {
    match result {
        Ok(Output::Outcome(outcome)) => {
            span.record("navigated", outcome.navigated());
            span.record("status", outcome.status()).record("settled", outcome.is_settled());
        }
        Ok(_) => {}
        Err(error) => _ = span.record("error", error.kind().code()),
    }
}
