//! Waiting for a selector or a text to come or go, for a text to change, or for a time.

use std::time::{Duration, Instant};

use pagehand_procedures::{By, Wait};
use pagehand_sanitize::{Draft, ErrorKind};
use pagehand_snapshot::internal::{Purpose, best_matches};

use crate::driver::context::Context;
use crate::driver::frames::unless_lost;
use crate::driver::{baseline, outcome, policy, resolve, settle};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::Tab;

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
    match baseline::take_for_wait(cx).await {
        Ok(_) => {}
        Err(Fault::Navigated) => baseline::take_for_new_page(cx, &cx.tab()?),
        Err(fault) => return Err(fault),
    }
    tokio::time::sleep(pause).await;
    let mut remarks = Draft::new();
    if let Some(by @ (By::Selector(words) | By::Text(words))) = &by {
        let name = cx.quote(words);
        let [awaited, other] = match wait {
            Wait { changed: true, .. } => {
                ["changed", "missing or unchanged since before the last action on this page"]
            }
            Wait { gone: true, .. } => ["gone", "still there"],
            _ => ["there", "not there"],
        };
        if !poll(cx, by, wait, until).await? {
            let message =
                format!("{name} is {other}, and the wait is over. Call browser_read to see the page.");
            return Err(Fault::new(ErrorKind::Timeout, message));
        }
        remarks.say(format!("{name} is {awaited}."));
    }
    let tab = cx.tabs.current().ok().filter(|tab| tab.state().check().is_ok());
    let mut busy = if let Some(tab) = &tab { settle::leftover(tab).await? } else { None };
    // The first words of an application that is slow to start come before the rest of it.
    if let (Some(_), Some(tab), Some(leftover)) = (&by, tab, busy)
        && tab.state().update_quietly(|state| state.settle.resume_load(leftover, Instant::now()))
    {
        busy = settle::wait(cx).await?;
    }
    let outcome = match outcome::now(cx, busy).await {
        Err(fault) if fault.is_page_moving_on() => outcome::when_settled(cx).await?,
        outcome => outcome?,
    };
    Ok(outcome.with_remarks(remarks))
}

/// Says whether what is waited for has happened by `until`.
async fn poll(cx: &mut Context<'_>, by: &By, wait: &Wait, until: Instant) -> Result<bool> {
    loop {
        let (tab, looked) = (cx.tab()?, Instant::now());
        let has_happened = match by {
            By::Selector(selector) if wait.changed => has_text_changed(cx, &tab, selector).await,
            // What a page has yet to load is not gone.
            _ => is_there(cx, &tab, by)
                .await
                .map(|there| if wait.gone { !there && !tab.is_loading() } else { there }),
        };
        match has_happened {
            Ok(true) => return Ok(true),
            Ok(false) | Err(Fault::Navigated | Fault::Gone | Fault::TabClosed) => {}
            Err(fault) => return Err(fault),
        }
        if looked >= until {
            return Ok(false);
        }
        resolve::pause_after_look(cx, looked, until).await;
    }
}

async fn is_there(cx: &mut Context<'_>, tab: &Tab, by: &By) -> Result<bool> {
    let text = if let By::Text(text) = by { Some(text.as_str()) } else { None };
    let found = resolve::search(cx, tab, by).await?.found;
    Ok(best_matches(&found, text, None, Purpose::Any).iter().any(|found| found.is_shown()))
}

async fn has_text_changed(cx: &mut Context<'_>, tab: &Tab, selector: &str) -> Result<bool> {
    policy::check_selector(selector, cx.secrets())?;
    let frames = cx.inspector.frames(tab).await?;
    let (frames, selector) = resolve::frames_of_selector(&frames, selector);
    for (index, frame) in frames.iter().enumerate() {
        if unless_lost(index, frame.realm.has_text_changed(selector, &frame.layout).await)? == Some(true) {
            return Ok(true);
        }
    }
    Ok(false)
}
