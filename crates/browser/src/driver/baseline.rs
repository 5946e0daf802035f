//! How the page stood just before an action, so that the reply can say what changed.

use std::sync::Arc;
use std::time::Instant;

use pagehand_snapshot::internal::Settle;

use super::context::Context;
use super::frames::unless_lost;
use super::state::Baseline;
use super::{between_calls, recorder};
use crate::config::Reach;
use crate::fault::Result;
use crate::page::Tab;

/// Has the scripts remember the current page, and returns its tab.
pub(super) async fn take(cx: &mut Context<'_>) -> Result<Arc<Tab>> {
    remember(cx, false).await
}

/// The same for a wait, which goes on watching the work of the action before it.
pub(super) async fn take_for_wait(cx: &mut Context<'_>) -> Result<Arc<Tab>> {
    remember(cx, true).await
}

async fn remember(cx: &mut Context<'_>, is_wait: bool) -> Result<Arc<Tab>> {
    let tab = cx.tab()?;
    let main = tab.enter_main_frame().await?;
    let realms = if cx.config().reach == Reach::Page && main.has_cdp_facts() {
        // A listener or a closed root that has come since the last look is news, and shows as a change.
        vec![(main.layout_revision().await?, main)]
    } else {
        cx.inspector.frames(&tab).await?.into_iter().map(|frame| (frame.layout, frame.realm)).collect()
    };
    for (index, (layout, realm)) in realms.iter().enumerate() {
        let begun = realm.begin_action(layout, is_wait);
        if index == 0 {
            recorder::check_pending(cx, layout).await?;
        }
        if let Some(late) = unless_lost(index, begun.await)? {
            unless_lost(index, between_calls::keep(cx, realm, late).await)?;
        }
    }
    start(cx, &tab, if is_wait { Settle::begin_wait } else { Settle::begin }, true);
    Ok(tab)
}

/// For an action whose reply will show a whole page.
pub(super) fn take_for_new_page(cx: &mut Context<'_>, tab: &Arc<Tab>) {
    start(cx, tab, Settle::begin, false);
}

/// For an action that sends no input and shows a whole page, which may be loading already.
pub(super) fn take_for_loading_page(cx: &mut Context<'_>, tab: &Arc<Tab>) {
    start(cx, tab, Settle::join, false);
}

fn start(
    cx: &mut Context<'_>,
    tab: &Arc<Tab>,
    start_settling: fn(&mut Settle, Instant),
    is_remembered: bool,
) {
    for each in cx.tabs.all() {
        // Any other tab may be shown next, and is then waited for if it is still loading.
        let start_settling = if Arc::ptr_eq(each, tab) { start_settling } else { Settle::join };
        each.state().update_quietly(|state| {
            start_settling(&mut state.settle, Instant::now());
            (state.file_chooser, state.load.blocked) = (None, None);
        });
    }
    *cx.baseline = Some(Baseline {
        tab: Arc::clone(tab),
        document: tab.document(),
        url: tab.url(),
        is_remembered,
        includes_viewport: false,
        is_download: false,
    });
}

/// Drops the baseline, unless a dialog has only interrupted its action.
pub(super) fn end(cx: &mut Context<'_>) {
    if cx.baseline.take_if(|baseline| baseline.tab.state().read(|state| state.dialog.is_none())).is_some() {
        for tab in cx.tabs.all() {
            tab.state().update_quietly(|state| state.settle.end(Instant::now()));
            for realm in tab.live_realms() {
                drop(realm.end_action());
            }
        }
    }
}
