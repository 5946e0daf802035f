//! Clicking, hovering and dragging.

mod aim;

use std::time::Duration;

use pagehand_procedures::{Button, Click, Drag, Hover, Scroll, Target};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::Purpose;

use self::aim::Aim;
use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::rules::{options, questions};
use crate::driver::typing;
use crate::fault::Result;
use crate::output::Outcome;
use crate::page::Point;
use crate::page::calls::{HitOptions, ListStage};

/// How many moves a drag is made of.
const DRAG_STEPS: u32 = 10;
/// How far the mouse moves before a drag begins, in CSS pixels.
const DRAG_THRESHOLD: f64 = 8.0;

pub(super) async fn click(cx: &mut Context<'_>, click: &Click) -> Result<Outcome> {
    let target = click.target.clone().unwrap_or_else(Target::viewport);
    let aim = Aim::of(cx, &target, [click.x, click.y], Purpose::Click).await?;
    click_aim(cx, aim, click).await
}

pub(super) async fn click_element(cx: &mut Context<'_>, element: Element, click: &Click) -> Result<Outcome> {
    click_aim(cx, Aim { element, offset: None, is_in_viewport: false }, click).await
}

async fn click_aim(cx: &mut Context<'_>, mut aim: Aim, click: &Click) -> Result<Outcome> {
    refuse_native_list(cx, &aim.element).await?;
    let mut act =
        aim.begin(cx, Request::new("click", &aim.element).detail(questions::of_click(click))).await?;
    let is_plain = aim.offset.is_none() && (click.button, click.count) == (Button::Left, 1);
    let point = match aim.approach(&mut act).await {
        Err(fault) if is_plain && (fault.is(ErrorKind::NotOperable) || fault.is(ErrorKind::Covered)) => {
            let element = &mut aim.element;
            let Some(key) = element.realm.screen_reader_key(element.key()).await? else { return Err(fault) };
            typing::focus(&mut act, element, false).await?;
            sent(typing::press_in(&act, element, &key).await)?;
            return act.finish().await;
        }
        point => point?,
    };
    // On Linux the middle button pastes what was last selected, in any context or by the person.
    if click.button == Button::Middle {
        act.input.own_clipboard(&aim.element.realm, &Default::default()).await?;
    }
    let presses = (click.button, click.count, Duration::from_millis(click.hold_ms));
    sent(act.input.click(point, presses, &click.modifiers).await)?;
    act.finish_guarded(&aim.element).await
}

/// A native list's popup is no part of the page, and would swallow the keys that follow.
async fn refuse_native_list(cx: &Context<'_>, element: &Element) -> Result<()> {
    if element.description.tag() != "select" || element.entry.role() != "combobox" {
        return Ok(());
    }
    let error =
        element.error(ErrorKind::NotOperable, "This is a native list. Choose in it with browser_select:");
    let listed = element.realm.options(element.key(), ListStage::Closed).await?;
    Err(options::with_options(error, &listed, cx.secrets()).into())
}

pub(super) async fn hover(cx: &mut Context<'_>, hover: &Hover) -> Result<Outcome> {
    let mut aim = Aim::of(cx, &hover.target, [hover.x, hover.y], Purpose::Click).await?;
    let mut act = aim.begin(cx, Request::new("hover over", &aim.element)).await?;
    let point = aim.hit_point(&mut act, HitOptions::default()).await?;
    sent(act.input.move_mouse(point).await)?;
    act.finish().await
}

/// Turns the wheel once. What scrolls, if anything, is the page's choice.
pub(super) async fn wheel(cx: &mut Context<'_>, scroll: &Scroll, [dx, dy]: [f64; 2]) -> Result<Outcome> {
    let target = scroll.target.clone().unwrap_or_else(Target::viewport);
    let mut aim = Aim::of(cx, &target, [scroll.x, scroll.y], Purpose::Any).await?;
    let request = Request::new("turn the wheel over", &aim.element);
    let mut act = aim.begin(cx, request.detail(questions::of_drag(None, scroll.by))).await?;
    if let Some(baseline) = act.baseline.as_mut() {
        baseline.includes_viewport = true;
    }
    let point = aim.hit_point(&mut act, HitOptions::default()).await?;
    let turn = async {
        act.input.move_mouse(point).await?;
        act.input.restart_settling();
        act.input.wheel(point, dx, dy).await?;
        // The compositor scrolls first, and the page learns of it with its next frame.
        aim.element.realm.next_paint().await.map(drop)
    };
    sent(turn.await)?;
    act.finish().await
}

/// What lies at a point of the viewport.
#[cfg(feature = "vendors")]
pub(in crate::driver) async fn entry_at(cx: &mut Context<'_>, point: [f64; 2]) -> Result<crate::Entry> {
    Ok(Aim::of(cx, &Target::viewport(), point.map(Some), Purpose::Any).await?.element.entry)
}

pub(super) async fn drag(cx: &mut Context<'_>, drag: &Drag) -> Result<Outcome> {
    let mut from = Aim::of(cx, &drag.target, drag.position, Purpose::Any).await?;
    let mut destination = match &drag.to {
        Some(to) => Some(Aim::of(cx, to, drag.to_position, Purpose::Any).await?),
        None => None,
    };
    let onto = destination.as_ref().map(|aim| &aim.element.entry);
    let request = Request::new("drag", &from.element).with(onto.map_or("", |entry| entry.name()));
    let detail = questions::with_way(questions::of_drag(onto, drag.by), &drag.via);
    let mut act = from.begin(cx, request.detail(detail)).await?;
    if let Some(destination) = &mut destination {
        destination.hit_point(&mut act, HitOptions { for_drop: true, ..HitOptions::default() }).await?;
    }
    let (start, source) = (from.approach(&mut act).await?, from.element);
    let before = source.realm.document_position(source.key()).await?;
    let to_first_point = drag.via.first().map(|[x, y]| [x - start.x, y - start.y]);
    let by = drag.by.or(to_first_point).unwrap_or([0.0, DRAG_THRESHOLD]);
    let is_taken = match drag_from(&mut act, &source, start, destination.as_ref(), by, &drag.via).await {
        Err(fault) if fault.is_page_moving_on() => None,
        is_taken => is_taken?,
    };
    // A list may have sorted itself on the way, with no need of a drop.
    act.failure_if_unchanged = (is_taken == Some(false)).then(|| {
        let error =
            source.error(ErrorKind::NotOperable, "The page takes no drop there, so this is where it was:");
        error.then("Drop it somewhere else.")
    });
    let outcome = act.finish().await?;
    // Moving an element changes no text and no entry, so the reply would claim that nothing happened.
    if !outcome.navigated()
        && outcome.changes().is_empty()
        && let Ok(after) = source.realm.document_position(source.key()).await
    {
        let words = match ((after.x - before.x).round() as i64, (after.y - before.y).round() as i64) {
            (0, 0) if is_taken == Some(true) => "The page took the drop.".to_owned(),
            (0, 0) => "The dragged element is where it was.".to_owned(),
            (dx, dy) => format!("The dragged element moved by [{dx}, {dy}] px."),
        };
        return Ok(outcome.with_remarks(remark(words)));
    }
    Ok(outcome)
}

/// Drags onto `destination`. With none it drags by `[dx, dy]`, which otherwise only says how the drag sets off.
///
/// Says whether the page accepted the drop, if it is one that a page has to accept.
async fn drag_from(
    act: &mut Interaction<'_>,
    source: &Element,
    start: Point,
    destination: Option<&Aim>,
    [dx, dy]: [f64; 2],
    via: &[[f64; 2]],
) -> Result<Option<bool>> {
    let between = |from: Point, to: Point, share: f64| Point {
        x: from.x + (to.x - from.x) * share,
        y: from.y + (to.y - from.y) * share,
    };
    let mut button = act.input.hold_button(start).await?;
    act.check_delivery(source).await?;
    let (mut from, mut end) = (start, Point { x: start.x + dx, y: start.y + dy });
    // A drag begins only after a few pixels, and may then move what it is to be dropped on.
    if dx.hypot(dy) > 0.0 {
        from = between(start, end, (DRAG_THRESHOLD / dx.hypot(dy)).min(0.5));
        button.move_to(from).await?;
    }
    for &[x, y] in via {
        from = Point { x, y };
        button.move_to(from).await?;
        source.realm.next_frame().await?;
    }
    let (mut overshoot, receiver) = (0.0, destination.map_or(source, |aim| &aim.element));
    act.input.watch_drop(&receiver.realm, receiver.key()).await?;
    if let Some(destination) = destination {
        end = destination.visible_point(act).await?;
        // A sortable list makes room once the pointer has passed the middle of an item.
        if destination.offset.is_none() {
            overshoot = 2.0 / (end.x - start.x).hypot(end.y - start.y).max(2.0);
        }
    }
    for step in 1..=DRAG_STEPS {
        button.move_to(between(from, end, f64::from(step) / f64::from(DRAG_STEPS))).await?;
        source.realm.next_frame().await?;
    }
    button.move_to(between(start, end, 1.0 + overshoot)).await?;
    act.settle().await?;
    let mut is_taken = None;
    if button.is_drag_and_drop() {
        // An element that the drag has only just entered has had no `dragover` yet.
        button.move_to(between(start, end, 1.0 + overshoot)).await?;
        is_taken = Some(receiver.realm.accepts_drop().await?);
    }
    button.release().await.map(|()| is_taken)
}
