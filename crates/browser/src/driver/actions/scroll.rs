//! Scrolling the page or a scroller, a step at a time or until some text is rendered.

use std::sync::Arc;
use std::time::Instant;

use pagehand_dom_reader::internal::{Key, Scope};
use pagehand_procedures::{Direction, Scroll};
use pagehand_sanitize::{Draft, Error, ErrorKind};
use pagehand_snapshot::internal::{Description, Purpose, best_matches, describe_scroll};

use crate::driver::context::Context;
use crate::driver::interaction::{Checked, Interaction, remark};
use crate::driver::pointer::{scroll_once, to_top_page};
use crate::driver::policy::Request;
use crate::driver::resolve::{self, Element};
use crate::fault::Result;
use crate::output::Outcome;
use crate::page::Realm;

/// How far one turn of the wheel goes, in CSS pixels.
const WHEEL_STEP: f64 = 400.0;

pub(super) async fn scroll(cx: &mut Context<'_>, scroll: &Scroll) -> Result<Outcome> {
    let target = resolve::optional(cx, scroll.target.as_ref()).await?;
    let mut act = Interaction::begin(cx, Request::new("scroll", target.as_ref())).await?;
    if let Some(baseline) = act.baseline.as_mut() {
        baseline.includes_viewport = true;
    }
    let realm = match &target {
        Some(element) => Arc::clone(&element.realm),
        None => act.input.tab().enter_main_frame().await?,
    };
    let (key, to) = (target.as_ref().map(Element::key), scroll.to.unwrap_or(Direction::Down));
    let scroller = realm.find_scroller(key, is_horizontal(to)).await?;
    let checked = match (&scroll.until, key) {
        (Some(text), _) => scroll_until(&mut act, &realm, scroller.key, scroll.to, text).await?,
        (None, Some(key)) if scroll.to.is_none() && !scroller.within => {
            realm.scroll_into_view(key).await.map(|_| Ok(Draft::new()))?
        }
        (None, _) => Ok(scroll_or_turn_wheel(&mut act, &realm, scroller.key, key, to).await?),
    };
    act.settle().await?;
    let mut position = Draft::new();
    if act.is_same_page()
        && let Ok(now) = realm.scroll_position(scroller.key).await
    {
        let what = if scroller.is_page { "page" } else { "scroller" };
        position.say(format!("The {what} shows {}.", describe_scroll(now)));
    }
    match checked {
        Ok(remarks) => Ok(act.finish().await?.with_remarks(remarks).with_remarks(position)),
        Err(error) => Err(error.with(position).into()),
    }
}

async fn scroll_or_turn_wheel(
    act: &mut Interaction<'_>,
    realm: &Realm,
    scroller: Key,
    target: Option<Key>,
    to: Direction,
) -> Result<Draft> {
    if scroll_once(act, realm, scroller, to).await? {
        return Ok(Draft::new());
    }
    let position = realm.scroll_position(scroller).await?;
    if position.height > position.shown.height + 1.0 || position.width > position.shown.width + 1.0 {
        return Ok(remark("It scrolls no further that way."));
    }
    // A map or a canvas grid has no scroller, and listens for the wheel.
    let point =
        to_top_page(realm, act.input.visible_center(realm, target.unwrap_or(scroller)).await?).await?;
    let step =
        if matches!(to, Direction::Up | Direction::Top | Direction::Left) { -WHEEL_STEP } else { WHEEL_STEP };
    let (dx, dy) = if is_horizontal(to) { (step, 0.0) } else { (0.0, step) };
    act.input.wheel(point, dx, dy).await?;
    Ok(remark("Nothing there has a scroll bar, so the wheel was turned."))
}

async fn scroll_until(
    act: &mut Interaction<'_>,
    realm: &Realm,
    scroller: Key,
    to: Option<Direction>,
    text: &str,
) -> Result<Checked> {
    let name = act.quote(text);
    let step = match to {
        Some(Direction::Top) => Direction::Up,
        Some(Direction::Bottom) | None => Direction::Down,
        Some(other) => other,
    };
    // With no direction given, what lies above is searched last.
    let mut may_wrap = to.is_none() && realm.scroll_position(scroller).await?.shown.y > 0.0;
    loop {
        let mut found = act.inspector.describe(realm, &Scope::Text { text: text.to_owned() }).await?;
        let inside =
            realm.contained(scroller, &found.iter().map(Description::key).collect::<Vec<_>>()).await?;
        found.retain(|description| inside.contains(&description.key()));
        if let Some(goal) = best_matches(&found, Some(text), None, Purpose::Any).first() {
            realm.scroll_into_view(goal.key()).await?;
            return Ok(Ok(remark(format!("{name} is in view."))));
        }
        if Instant::now() >= act.deadline.wait_until() {
            let message = format!("{name} was not reached in time. Call again to go on from here.");
            return Ok(Err(Error::new(ErrorKind::Timeout, message)));
        }
        if !scroll_once(act, realm, scroller, step).await? {
            if !std::mem::take(&mut may_wrap) {
                return Ok(Err(Error::new(
                    ErrorKind::NotFound,
                    format!("{name} did not appear before the end."),
                )));
            }
            scroll_once(act, realm, scroller, Direction::Top).await?;
        }
    }
}

fn is_horizontal(direction: Direction) -> bool {
    matches!(direction, Direction::Left | Direction::Right)
}
