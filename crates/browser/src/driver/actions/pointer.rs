//! Clicking, hovering and dragging.

use pagehand_procedures::{Button, Click, Drag, Hover};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::interaction::{Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::resolve::{self, Element};
use crate::driver::rules::{options, questions};
use crate::driver::{baseline, pointer};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::Point;
use crate::page::calls::{HitOptions, ListStage};

/// How many moves a drag is made of.
const DRAG_STEPS: u32 = 10;
/// How far the mouse moves before a drag begins, in CSS pixels.
const DRAG_THRESHOLD: f64 = 8.0;

pub(super) async fn click(cx: &mut Context<'_>, click: &Click) -> Result<Outcome> {
    let offset = click.x.zip(click.y).map(|(x, y)| Point { x, y });
    let Some(target) = &click.target else { return click_at(cx, offset.unwrap_or_default(), click).await };
    let element = resolve::target(cx, target, Purpose::Click).await?;
    click_element(cx, element, click).await
}

pub(super) async fn click_element(
    cx: &mut Context<'_>,
    mut element: Element,
    click: &Click,
) -> Result<Outcome> {
    let offset = click.x.zip(click.y).map(|(x, y)| Point { x, y });
    refuse_native_list(cx, &element).await?;
    let mut act =
        Interaction::begin(cx, Request::new("click", &element).detail(questions::of_click(click))).await?;
    let point = pointer::approach(&mut act, &mut element, HitOptions { offset, ..HitOptions::CLICK }).await?;
    send_click(act, &element, point, click).await
}

async fn click_at(cx: &mut Context<'_>, point: Point, click: &Click) -> Result<Outcome> {
    // Taking the baseline surveys the page, which tells what control lies at the point.
    let realm = baseline::take(cx).await?.enter_main_frame().await?;
    let outside = || {
        Fault::new(
            ErrorKind::InvalidInput,
            "That point is outside the viewport. Scroll first, or give a target.",
        )
    };
    let key = realm.element_at(point).await?.ok_or_else(outside)?;
    let mut element = resolve::by_key(cx, &realm, key).await?;
    refuse_native_list(cx, &element).await?;
    let request = Request::new("click", &element).detail(questions::of_click(click));
    let mut act = Interaction::begin_keeping_baseline(cx, request).await?;
    resolve::verify(&mut act, &mut element).await?;
    if realm.element_at(point).await? != Some(element.key()) {
        return Err(Fault::Gone);
    }
    act.input.move_mouse(point).await?;
    act.input.watch_input(&realm, Some(element.key())).await?;
    send_click(act, &element, point, click).await
}

async fn send_click(act: Interaction<'_>, element: &Element, point: Point, click: &Click) -> Result<Outcome> {
    // On Linux the middle button pastes what was last selected, in any context or by the person.
    if click.button == Button::Middle {
        act.input.own_clipboard(&element.realm, &Default::default()).await?;
    }
    sent(act.input.click(point, click.button, click.count, &click.modifiers).await)?;
    act.finish_guarded(element).await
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
    let mut element = resolve::target(cx, &hover.target, Purpose::Click).await?;
    let mut act = Interaction::begin(cx, Request::new("hover over", &element)).await?;
    let (point, _) = pointer::hit_point(&mut act, &mut element, HitOptions::default()).await?;
    sent(act.input.move_mouse(point).await)?;
    act.finish().await
}

pub(super) async fn drag(cx: &mut Context<'_>, drag: &Drag) -> Result<Outcome> {
    let mut source = resolve::target(cx, &drag.target, Purpose::Any).await?;
    let mut destination = resolve::optional(cx, drag.to.as_ref()).await?;
    let onto = destination.as_ref().map(|element| &element.entry);
    let request = Request::new("drag", &source).with(onto.map_or("", |entry| entry.name()));
    let mut act = Interaction::begin(cx, request.detail(questions::of_drag(onto, drag.by))).await?;
    if let Some(destination) = &mut destination {
        pointer::hit_point(&mut act, destination, HitOptions::default()).await?;
    }
    let start = pointer::approach(&mut act, &mut source, HitOptions::CLICK).await?;
    let before = source.realm.document_position(source.key()).await?;
    let by = drag.by.unwrap_or([0.0, DRAG_THRESHOLD]);
    sent(drag_from(&mut act, &source, start, destination.as_ref(), by).await)?;
    let outcome = act.finish().await?;
    // Moving an element changes no text and no entry, so the reply would claim that nothing happened.
    if !outcome.navigated()
        && outcome.changes().is_empty()
        && let Ok(after) = source.realm.document_position(source.key()).await
    {
        let words = match ((after.x - before.x).round() as i64, (after.y - before.y).round() as i64) {
            (0, 0) => "The dragged element is where it was.".to_owned(),
            (dx, dy) => format!("The dragged element moved by [{dx}, {dy}] px."),
        };
        return Ok(outcome.with_remarks(remark(words)));
    }
    Ok(outcome)
}

/// Drags onto `destination`. With none it drags by `[dx, dy]`, which otherwise only says how the drag sets off.
async fn drag_from(
    act: &mut Interaction<'_>,
    source: &Element,
    start: Point,
    destination: Option<&Element>,
    [dx, dy]: [f64; 2],
) -> Result<()> {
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
    let mut overshoot = 0.0;
    if let Some(destination) = destination {
        let center = act.input.visible_center(&destination.realm, destination.key()).await?;
        end = pointer::to_top_page(&destination.realm, center).await?;
        // A sortable list makes room once the pointer has passed the middle of an item.
        overshoot = 2.0 / (end.x - start.x).hypot(end.y - start.y).max(2.0);
    }
    for step in 1..=DRAG_STEPS {
        button.move_to(between(from, end, f64::from(step) / f64::from(DRAG_STEPS))).await?;
        source.realm.next_frame().await?;
    }
    button.move_to(between(start, end, 1.0 + overshoot)).await?;
    act.settle().await?;
    button.release().await
}
