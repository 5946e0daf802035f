//! Waits until the work that an action started is over. `pagehand_snapshot`'s `Settle` has the rules.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::{Activity, Busy, Verdict};

use super::context::Context;
use super::detour;
use super::frames::unless_frame_lost;
use crate::fault::{Fault, Result};
use crate::page::{Navigated, State, Tab};

/// Follows pop-ups as they open and close. Returns what the page is still doing, if the wait was given up.
pub(super) async fn wait(cx: &mut Context<'_>) -> Result<Option<Busy>> {
    let mut opener = cx.baseline.as_ref().map(|baseline| Arc::clone(&baseline.tab));
    loop {
        cx.tabs.sync();
        let Ok(tab) = cx.tabs.current() else { return Ok(None) };
        match wait_for_tab(cx, &tab).await {
            // A refusal is in the notices.
            Ok(_) if is_led_on(detour::follow(cx, &tab).await)? => {}
            Err(Fault::TabClosed) => tokio::time::sleep(Duration::from_millis(5)).await,
            Err(Fault::Dialog) => return Ok(None),
            Err(fault) => return Err(fault),
            Ok(_) if tab.state().read(|state| state.has_popups) => {}
            Ok(_) if is_empty_popup(cx, &tab) => cx.close_current_tab(),
            Ok(busy) => {
                // A script often opens a blank window, and gives it an address once it has one.
                let is_blank_popup =
                    |opener: &mut Arc<Tab>| !Arc::ptr_eq(opener, &tab) && tab.url() == "about:blank";
                if let Some(opener) = opener.take_if(is_blank_popup) {
                    wait_for_tab(cx, &opener).await.ok();
                    tab.state().update_quietly(|state| state.settle.probe_again());
                    continue;
                }
                tab.state().update_quietly(|state| state.settle.set_overdue(busy.is_some()));
                return Ok(busy);
            }
        }
    }
}

fn is_led_on(followed: Result<Option<Navigated>>) -> Result<bool> {
    match followed {
        Err(fault) if fault.is(ErrorKind::Denied) => Ok(false),
        followed => followed.map(|navigated| navigated.is_some()),
    }
}

/// Takes the first look at the page, if one is due, so that it can go out together with another call.
pub(super) async fn look_early(tab: &Tab) {
    let is_due =
        |state: &mut State| !state.has_popups && state.settle.verdict(Instant::now()) == Verdict::Probe;
    if tab.state().update_quietly(is_due) {
        // `wait` looks again, and deals with the cause.
        probe(tab).await.ok();
    }
}

/// What the page is still doing of the work that an earlier reply gave up waiting for.
pub(super) async fn leftover(tab: &Tab) -> Result<Option<Busy>> {
    if !tab.state().read(|state| state.settle.is_overdue()) {
        return Ok(None);
    }
    let activity = unless_frame_lost(activity(tab).await)?.unwrap_or_default();
    Ok(tab.state().update_quietly(|state| state.settle.leftover(&activity, Instant::now())))
}

/// Whether the page has no work, timer or connection by which it could change of itself.
pub(super) async fn is_at_rest(tab: &Tab) -> bool {
    let is_at_rest = async {
        tab.enter_main_frame().await?;
        for realm in tab.live_realms() {
            if !realm.is_at_rest().await? {
                return Ok(false);
            }
        }
        Ok::<_, Fault>(!tab.is_loading() && !tab.state().read(State::awaits_network))
    };
    !tab.state().read(State::awaits_network) && is_at_rest.await.unwrap_or(false)
}

/// A pop-up that was blocked, or only began a download, has nothing to show.
fn is_empty_popup(cx: &Context<'_>, tab: &Arc<Tab>) -> bool {
    cx.baseline.as_ref().is_some_and(|baseline| !Arc::ptr_eq(&baseline.tab, tab))
        && tab.state().read(|state| {
            state.url == "about:blank" && (state.load.failure.is_some() || state.load.blocked.is_some())
        })
}

async fn wait_for_tab(cx: &Context<'_>, tab: &Tab) -> Result<Option<Busy>> {
    loop {
        let mut changes = tab.state().subscribe();
        tab.state().check()?;
        if tab.state().read(|state| state.has_popups) {
            return Ok(None);
        }
        let (now, wait_until) = (Instant::now(), cx.deadline.wait_until());
        let until = match tab.state().update_quietly(|state| state.settle.verdict(now)) {
            Verdict::Quiet => return Ok(None),
            Verdict::Busy(busy) => return Ok(Some(busy)),
            Verdict::Navigating => now + cx.config().timeout,
            Verdict::Wait(_) | Verdict::Probe if now >= wait_until => {
                return Ok(Some(tab.state().read(|state| state.settle.pending())));
            }
            Verdict::Wait(until) => until.min(wait_until),
            Verdict::Probe => match probe(tab).await {
                Ok(()) => continue,
                // The events of that navigation are on their way.
                Err(Fault::Navigated) => now + Duration::from_millis(20),
                Err(fault) => return Err(fault),
            },
        };
        tokio::time::timeout_at(until.into(), changes.changed()).await.ok();
    }
}

async fn probe(tab: &Tab) -> Result<()> {
    let activity = activity(tab).await?;
    tab.state().update_quietly(|state| state.settle.observe(&activity, Instant::now()));
    Ok(())
}

/// What the main frame, and the cross-origin frames that we have entered, are still doing.
async fn activity(tab: &Tab) -> Result<Activity> {
    let main = tab.enter_main_frame().await?;
    let realms = tab.live_realms();
    let frames: Vec<_> =
        realms.iter().filter(|realm| realm.parent().is_some()).map(|realm| realm.activity(false)).collect();
    let mut activity = main.activity(tab.state().read(|state| state.settle.has_just_loaded())).await?;
    for frame in frames {
        activity.merge(unless_frame_lost(frame.await)?.unwrap_or_default());
    }
    Ok(activity)
}
