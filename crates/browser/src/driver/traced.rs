//! The pictures of a trace. None may fail a call, or count against its time.

use std::time::Duration;

use pagehand_dom_reader::Rect;
use pagehand_dom_reader::internal::Scope;
use pagehand_snapshot::internal::Picture;
use serde_json::json;

use super::blanks;
use super::context::Context;
use super::element::Element;
use super::frames::in_top_page;
use crate::fault::{Fault, Result};
use crate::page::LayoutRevision;
use crate::record::{Records, Shot};
use crate::task::unblock;

/// A picture that takes longer is left out of the trace.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const JPEG_QUALITY: u8 = 75;
/// The limits of a picture that is encoded again, since something in it had to be blanked.
const MAX_SIDE: u32 = 2000;
const MAX_BYTES: usize = 400_000;

/// Names the element that is about to get input, and shows it if it `is_in_view`.
pub(super) async fn trace_element(cx: &mut Context<'_>, element: &Element, is_in_view: bool) {
    let Some(records) = cx.services.records.as_deref().filter(|records| records.has_trace()) else { return };
    if records.name_element(&element.entry.line().disassembled()) && is_in_view {
        let shot = in_time(cx, records, Some(element)).await;
        if let Some(shot) = shot {
            records.show_element(shot);
        }
    }
}

/// The current page, if the session has a trace and the page can be shown.
pub(super) async fn trace_page(cx: &mut Context<'_>) -> Option<Shot> {
    let records = cx.services.records.as_deref().filter(|records| records.has_trace())?;
    in_time(cx, records, None).await
}

async fn in_time(cx: &mut Context<'_>, records: &Records, element: Option<&Element>) -> Option<Shot> {
    let (deadline, person) = (cx.deadline.clone(), &cx.services.person);
    let taking = async {
        tokio::select! {
            biased;
            _ = person.takes_page() => None,
            shot = tokio::time::timeout(TIME_LIMIT, Box::pin(take(cx, records, element))) => shot.ok()?.ok(),
        }
    };
    deadline.suspended(taking).await
}

async fn take(cx: &mut Context<'_>, records: &Records, element: Option<&Element>) -> Result<Shot> {
    let tab = cx.tab()?;
    let nothing = Scope::Elements { keys: Vec::new(), fresh: false };
    let scroll =
        tab.enter_main_frame().await?.capture(&nothing, &LayoutRevision::default(), false).await?.scroll;
    let Rect { x, y, width, height } = scroll.ok_or(Fault::Gone)?.shown;
    let (area, masks) = (Rect { x: 0.0, y: 0.0, width, height }, records.masks());
    let mut marked = None;
    if let Some(element) = element {
        let now =
            cx.inspector.describe_one(&element.realm, element.key(), false).await?.ok_or(Fault::Gone)?;
        marked = Some(in_top_page(&element.realm, now.entry().rect()).await?);
    }

    // Both before and after, in case the page moves meanwhile.
    let mut blanks = blanks::find_with(cx, &tab, area, &masks).await?.areas;
    let scale = 1.0 / cx.config().device.scale.unwrap_or(1.0).max(1.0);
    let clip = json!({"x": x, "y": y, "width": width, "height": height, "scale": scale});
    let mut bytes = tab
        .file("Page.captureScreenshot", json!({"format": "jpeg", "quality": JPEG_QUALITY, "clip": clip}))
        .await?;
    blanks.extend(blanks::find_with(cx, &tab, area, &masks).await?.areas);
    if !blanks.is_empty() {
        let blanked = unblock(move || {
            let mut picture = Picture::decode(&bytes, area)?;
            blanks.into_iter().for_each(|rect| picture.blank(rect));
            picture.encode(MAX_SIDE, MAX_SIDE, MAX_BYTES)
        });
        bytes = blanked.await?.bytes().to_vec();
    }
    Ok(Shot { bytes, size: (width, height), element: marked })
}
