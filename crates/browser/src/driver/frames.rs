//! The frames of a page that the host's reach lets a call enter, and where each lies.

use crate::config::Reach;
use crate::fault::{Fault, Result};
use crate::page::{LayoutRevision, Point, Realm, Tab};
use pagehand_dom_reader::internal::{ControlQuery, Facts, Key, Scope};
use pagehand_dom_reader::{Dom, Rect};
use std::sync::Arc;

/// The most cross-origin frames that one call enters.
pub(super) const MAX_FRAMES: usize = 32;

/// A realm, and where it lies in the top page's viewport.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) realm: Arc<Realm>,
    pub(super) layout: LayoutRevision,
    pub(super) rect: Rect,
}

/// A cross-origin frame may go, or fail, at any time. It then stays declared as unread.
pub(super) fn unless_frame_lost<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Fault::Navigated | Fault::Gone | Fault::TabClosed | Fault::Refused(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// The same for the frame at `index` of a list of frames, whose first must not be lost.
pub(super) fn unless_lost<T>(index: usize, result: Result<T>) -> Result<Option<T>> {
    if index == 0 { result.map(Some) } else { unless_frame_lost(result) }
}

/// `first`, and under [`Reach::All`] the cross-origin frames in it, or in its element `within`. Each is told
/// the facts that only CDP has.
pub(super) async fn frames_in(
    tab: &Tab,
    first: Arc<Realm>,
    within: Option<Key>,
    reach: Reach,
) -> Result<Vec<Frame>> {
    let mut frames = vec![refreshed(first, Rect::default()).await?];
    let mut next = 0;
    while reach == Reach::All
        && let Some(outer) = frames.get(next).cloned()
    {
        let mut query = ControlQuery::new(0, 0);
        query.within = within.filter(|_| next == 0);
        next += 1;
        let capture = outer.realm.capture(&Scope::Controls(query), &outer.layout, false).await;
        let Some(capture) = unless_frame_lost(capture)? else { continue };
        let inner: Vec<_> =
            foreign_frames(&capture.dom).take(MAX_FRAMES.saturating_sub(frames.len())).collect();
        for (key, rect) in inner {
            let rect = Rect { x: outer.rect.x + rect.x, y: outer.rect.y + rect.y, ..rect };
            let entered = async { refreshed(tab.enter_frame(&outer.realm, key).await?, rect).await };
            frames.extend(unless_frame_lost(entered.await)?);
        }
    }
    Ok(frames)
}

async fn refreshed(realm: Arc<Realm>, rect: Rect) -> Result<Frame> {
    let (layout, ()) = tokio::try_join!(realm.layout_revision(), realm.refresh_cdp_facts())?;
    Ok(Frame { realm, layout, rect })
}

pub(super) fn foreign_frames(dom: &Dom) -> impl Iterator<Item = (Key, Rect)> {
    let frames = dom.nodes().filter(|node| node.is(Facts::FOREIGN_FRAME) && node.is_shown());
    frames.filter_map(|frame| frame.key().zip(frame.rect()))
}

/// Carries a point from a realm's viewport into the top page's, whatever lies over it.
pub(super) async fn to_top_page(mut realm: &Realm, mut point: Point) -> Result<Point> {
    while let Some((outer, frame)) = realm.parent() {
        point = outer.point_from_frame(frame, point).await?;
        realm = outer;
    }
    Ok(point)
}

/// The same for a box.
pub(super) async fn in_top_page(realm: &Realm, Rect { x, y, width, height }: Rect) -> Result<Rect> {
    let start = to_top_page(realm, Point { x, y }).await?;
    let end = to_top_page(realm, Point { x: x + width, y: y + height }).await?;
    Ok(Rect { x: start.x, y: start.y, width: end.x - start.x, height: end.y - start.y })
}
