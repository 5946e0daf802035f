//! Waiting for a selector or a text to come or go, or for a time.

use std::time::{Duration, Instant};

use pagehand_procedures::{By, Wait};
use pagehand_sanitize::{Draft, ErrorKind};
use pagehand_snapshot::internal::{Purpose, best_matches};

use crate::driver::context::Context;
use crate::driver::{baseline, outcome, resolve};
use crate::fault::{Fault, Result};
use crate::output::Outcome;

/// The default limit, unless the action's own timeout is shorter.
const DEFAULT_LIMIT: Duration = Duration::from_secs(10);

pub(super) async fn wait(cx: &mut Context<'_>, wait: &Wait) -> Result<Outcome> {
    let by = wait.selector.clone().map(By::Selector).or_else(|| wait.text.clone().map(By::Text));
    let pause = Duration::from_millis(wait.ms.unwrap_or(0));
    if by.is_none() && cx.tabs.current().is_err() {
        tokio::time::sleep(pause).await;
        return Ok(Outcome::saying("No page is open. Call browser_open."));
    }
    let until = match wait.timeout_ms {
        Some(ms) => Instant::now() + Duration::from_millis(ms),
        None => (Instant::now() + DEFAULT_LIMIT).min(cx.deadline.wait_until()),
    };
    match baseline::take(cx).await {
        Ok(_) => {}
        Err(Fault::Navigated) => baseline::take_for_new_page(cx, &cx.tab()?),
        Err(fault) => return Err(fault),
    }
    tokio::time::sleep(pause).await;
    let mut remarks = Draft::new();
    if let Some(by @ (By::Selector(words) | By::Text(words))) = &by {
        let name = cx.quote(words);
        let [awaited, other] = if wait.gone { ["gone", "still there"] } else { ["there", "not there"] };
        if !poll(cx, by, wait.gone, until).await? {
            let message =
                format!("{name} is {other}, and the wait is over. Call browser_read to see the page.");
            return Err(Fault::new(ErrorKind::Timeout, message));
        }
        remarks.say(format!("{name} is {awaited}."));
    }
    let outcome = match outcome::now(cx, None).await {
        Err(fault) if fault.is_page_moving_on() => outcome::when_settled(cx).await?,
        outcome => outcome?,
    };
    Ok(outcome.with_remarks(remarks))
}

/// Says whether what `by` finds has come, or with `gone` has gone, by `until`.
async fn poll(cx: &mut Context<'_>, by: &By, gone: bool, until: Instant) -> Result<bool> {
    let text = if let By::Text(text) = by { Some(text.as_str()) } else { None };
    loop {
        let (tab, looked) = (cx.tab()?, Instant::now());
        match resolve::search(cx, &tab, by).await {
            // What a page has yet to load is not gone.
            Ok(_) if gone && tab.is_loading() => {}
            Ok(result) => {
                let is_there = best_matches(&result.found, text, None, Purpose::Any)
                    .iter()
                    .any(|found| found.is_shown());
                if is_there != gone {
                    return Ok(true);
                }
            }
            Err(Fault::Navigated | Fault::Gone | Fault::TabClosed) => {}
            Err(fault) => return Err(fault),
        }
        if looked >= until {
            return Ok(false);
        }
        resolve::pause_after_look(cx, looked, until).await;
    }
}
