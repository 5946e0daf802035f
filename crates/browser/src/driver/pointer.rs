//! Brings the mouse to a point that really hits an element, for every action that clicks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_dom_reader::Rect;
use pagehand_dom_reader::internal::{ControlQuery, Key, Scope};
use pagehand_procedures::{Button, Direction};
use pagehand_sanitize::{Error, ErrorKind};

use super::context::Context;
use super::element::{Element, lines};
use super::frames::to_top_page;
use super::interaction::{Interaction, sent};
use super::refs;
use super::resolve;
use crate::fault::{Fault, Result};
use crate::page::calls::{HitOptions, HitTest, Obstacle};
use crate::page::{Point, Realm};

/// How long an obstacle may take to go away, as a fading overlay or a button being enabled does.
const MAX_OBSTACLE_WAIT: Duration = Duration::from_millis(700);
/// How long a moving element may take to hold still. After that, the guard alone protects the click.
const MAX_MOTION_WAIT: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_millis(40);
/// How often an element may be re-rendered while a point on it is looked for.
const MAX_RERENDERS: usize = 8;
/// The most controls of a covering layer that an error lists.
const MAX_WAYS_OUT: usize = 6;

/// Clicks an element once with the left button, or refuses.
pub(super) async fn click(
    act: &mut Interaction<'_>,
    element: &mut Element,
    options: HitOptions,
) -> Result<()> {
    let point = approach(act, element, options).await?;
    sent(act.input.click(point, (Button::Left, 1, Duration::ZERO), &[]).await)?;
    sent(act.check_delivery(element).await)
}

/// Moves the mouse onto an element that holds still and still means the same, and guards the element.
pub(super) async fn approach(
    act: &mut Interaction<'_>,
    element: &mut Element,
    options: HitOptions,
) -> Result<Point> {
    let (started, mut hovered) = (Instant::now(), None);
    loop {
        let (point, area) = hit_point(act, element, options).await?;
        let rest = act.input.mouse_position();
        act.input.move_mouse(point).await?;
        let area = area.filter(|_| started.elapsed() < MAX_MOTION_WAIT);
        let (key, is_exact) = (element.key(), options.offset.is_some() || options.for_typing);
        let guarded = act.input.guard_pointer(&element.realm, key, area, is_exact);
        // Scrolling and hovering can both recycle a row, so this comes last.
        let verdict = refs::verify(act, hovered.as_mut().unwrap_or(element)).await;
        let is_still = match (verdict, guarded.await) {
            (Err(fault), _) if hovered.is_none() && fault.is(ErrorKind::StaleRef) => {
                hovered = as_only_hovered(act, element, rest, point).await?;
                if hovered.is_none() {
                    resolve::ask_again(act, element, fault).await?;
                }
                false
            }
            (Ok(()), Err(Fault::Gone)) => false,
            (verdict, is_still) => verdict.and(is_still)?,
        };
        if let Some(hovered) = &hovered {
            element.description = hovered.description.clone();
        }
        if is_still && element.key() == key {
            return Ok(point);
        }
        if started.elapsed() > 2 * MAX_MOTION_WAIT {
            let message = "The page keeps drawing this anew, so it was not clicked:";
            return Err(element.error(ErrorKind::NotOperable, message).into());
        }
    }
}

/// An element as it stands under the mouse, if it is the one that was shown again once the mouse is back at `rest`.
/// A figure may be blurred until it is hovered, and "Following" may turn into "Unfollow".
async fn as_only_hovered(
    act: &mut Interaction<'_>,
    element: &Element,
    rest: Point,
    point: Point,
) -> Result<Option<Element>> {
    let hovered = match refs::by_key(act, &element.realm, element.key()).await {
        Err(Fault::Gone) => return Ok(None),
        other => other?,
    };
    act.input.move_mouse(rest).await?;
    element.realm.next_paint().await?;
    let now = act.inspector.describe_one(&element.realm, element.key(), false).await?;
    let holds = now.is_some_and(|now| act.inspector.refs.still_holds(element.reference, &now));
    act.input.move_mouse(point).await?;
    element.realm.next_paint().await?;
    Ok(holds.then_some(hovered))
}

/// Scrolls an element into view. Returns a point of the top page that hits it, and its box in its own realm.
pub(super) async fn hit_point(
    act: &mut Interaction<'_>,
    element: &mut Element,
    options: HitOptions,
) -> Result<(Point, Option<Rect>)> {
    let (started, mut attempts, mut has_hovered) = (Instant::now(), 0, false);
    loop {
        attempts += 1;
        let test = act.input.hit_point(&element.realm, element.key(), element.words.as_deref(), options);
        let mut test = match test.await {
            Err(Fault::Gone) if attempts <= MAX_RERENDERS => {
                resolve::verify_or_ask_again(act, element).await?;
                continue;
            }
            other => other?,
        };
        let area = if let HitTest::Hit { area, .. } = test { area } else { None };
        let mut realm = Arc::clone(&element.realm);
        while let (HitTest::Hit { point, .. }, Some((outer, frame))) = (&test, realm.parent()) {
            // The browser routes input to a frame by the last picture that it has of the page.
            outer.next_paint().await?;
            test = act.input.hit_point_from_frame(outer, frame, *point).await?;
            realm = Arc::clone(outer);
        }
        match test {
            HitTest::Hit { point, .. } => {
                if element.was_found_hidden {
                    *element = refs::by_key(act, &element.realm, element.key()).await?;
                }
                super::traced::trace_element(act, element, true).await;
                return Ok((point, area));
            }
            // A row often shows its controls only while the pointer is over it.
            HitTest::Blocked {
                obstacle: Obstacle::Hidden | Obstacle::Unreachable | Obstacle::NoPointerEvents,
            } if !has_hovered => {
                has_hovered = true;
                hover_around(act, element).await?;
            }
            _ if started.elapsed() < MAX_OBSTACLE_WAIT || attempts == 1 => {
                tokio::time::sleep(RETRY_INTERVAL).await
            }
            HitTest::Covered { cover } => {
                refs::verify(act, element).await?;
                return Err(covered(act, element, &realm, cover).await?.into());
            }
            HitTest::Blocked { obstacle } => {
                refs::verify(act, element).await?;
                return Err(element.obstructed(obstacle));
            }
        }
    }
}

async fn hover_around(act: &Interaction<'_>, element: &Element) -> Result<()> {
    match act.input.hover_point_around(&element.realm, element.key()).await {
        Ok(Some(point)) => act.input.move_mouse(to_top_page(&element.realm, point).await?).await,
        Ok(None) | Err(Fault::Gone) => Ok(()),
        Err(fault) => Err(fault),
    }
}

/// The error for an element that lies under `cover`, with the controls by which that may be closed.
async fn covered(cx: &mut Context<'_>, element: &Element, realm: &Realm, cover: Key) -> Result<Error> {
    let tab = cx.tab()?;
    let mut query = ControlQuery::new(0, MAX_WAYS_OUT);
    query.within = Some(cover);
    let mut ways_out = cx.inspector.describe(realm, &Scope::Controls(query)).await?;
    ways_out.retain(|control| control.key() != cover);
    if ways_out.is_empty() {
        // A backdrop is often the sibling of its dialog.
        ways_out = cx.inspector.describe(realm, &Scope::Controls(ControlQuery::new(0, MAX_WAYS_OUT))).await?;
        ways_out.retain(|control| control.is_in_modal() && control.key() != element.key());
    }
    let cover = refs::by_key(cx, realm, cover).await?.entry;
    let error = element.error(ErrorKind::Covered, "Nothing was done to:");
    let error = match cover.name() {
        "" => error.then("It lies under a layer with no text, such as a backdrop:").quoting(cover.line()),
        _ => error.then("It lies under:").quoting(cover.line()),
    };
    Ok(match cx.inspector.issue_refs(&tab, &ways_out).await?.as_slice() {
        [] => error.then("Close that first (Escape often does), or wait for it to go."),
        entries => error.then("Answer or close that first:").quoting(lines(entries)),
    })
}

/// Moves a scroller, lets the page draw what that calls for, and says whether it moved.
pub(super) async fn scroll_once(
    act: &mut Interaction<'_>,
    realm: &Realm,
    scroller: Key,
    to: Direction,
) -> Result<bool> {
    act.input.restart_settling();
    let moved = act.input.scroll(realm, scroller, to).await?;
    act.settle().await?;
    Ok(moved)
}
