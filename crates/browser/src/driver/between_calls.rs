//! What the page did between two calls, which the next reply tells of briefly.

use pagehand_snapshot::Changes;
use pagehand_snapshot::internal::Description;

use super::context::Context;
use super::frames::unless_frame_lost;
use super::settle;
use crate::fault::Result;
use crate::output::{Notice, Output};
use crate::page::Realm;
use crate::page::calls::{Appearances, BetweenCalls, LateControls};

/// Keeps what a realm reports at the start of an action, for the next outcome.
pub(super) async fn keep(cx: &mut Context<'_>, realm: &Realm, late: BetweenCalls) -> Result<()> {
    let (BetweenCalls { appearances, controls }, secrets) = (late, cx.secrets());
    cx.carried.unreported.absorb_late_text(&appearances.passages, appearances.more, "", secrets);
    if let Some(LateControls { mut controls, gone }) = controls {
        cx.inspector.add_values(realm, &mut controls).await?;
        let found = Description::all(&controls, secrets);
        cx.carried.unreported.absorb_late(&found, controls.total, &gone, &mut cx.inspector.refs);
    }
    Ok(())
}

/// Adds to a reading what it cannot show: text that has appeared elsewhere, and work that is still going on.
pub(super) async fn beside_reading(cx: &mut Context<'_>, reading: impl Into<Output>) -> Result<Output> {
    let (reading, tab) = (reading.into(), cx.tab()?);
    let mut changes = Changes::default();
    for realm in tab.live_realms() {
        let Appearances { passages, more } =
            unless_frame_lost(realm.take_appearances().await)?.unwrap_or_default();
        if !passages.is_empty() {
            changes.absorb_late_text(&passages, more, &reading.parts().0, cx.secrets());
        }
    }
    if !changes.is_empty() {
        cx.services.notices.push(Notice::Appeared(changes.text().to_owned()));
    }
    if let Some(busy) = settle::leftover(&tab).await? {
        cx.services.notices.remark(format!("The page had not settled when it was read: {busy}."));
    }
    Ok(reading)
}
