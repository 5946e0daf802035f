//! Clicking, hovering and dragging, at a point that really hits the target.

use std::time::{Duration, Instant};

use pagehand_dom_reader::Rect;
use pagehand_dom_reader::internal::{Key, Scope, Window};
use pagehand_procedures::{Button, Click, Drag, Modifier, Target};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::{Description, Purpose};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::effects::sent;
use super::resolve::{Element, lines};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::tab::{Point, Realm, Tab};

/// How long an obstacle may take to go away, as a fading veil or a button being enabled does.
const OBSTACLE_PATIENCE: Duration = Duration::from_millis(700);
/// How long a moving element may take to hold still. After that, the guard alone protects the click.
const MOTION_PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(40);
const DRAG_STEPS: u32 = 10;

/// What a point is wanted for.
#[derive(Clone, Copy, Default)]
pub(super) struct Intent {
    pub(super) offset: Option<Point>,
    /// Whether a disabled element is to be refused.
    pub(super) operates: bool,
    /// Whether the field's own decoration may lie over it.
    pub(super) typing: bool,
}

impl Intent {
    pub(super) const OPERATE: Self = Self { offset: None, operates: true, typing: false };
    pub(super) const TYPE: Self = Self { typing: true, ..Self::OPERATE };
}

#[derive(Deserialize)]
struct Aimed {
    point: Option<Point>,
    area: Option<Rect>,
    obstacle: Option<String>,
    cover: Option<Key>,
}

impl Driver {
    pub(super) async fn click(&mut self, click: &Click) -> Result<Outcome> {
        let offset = click.x.zip(click.y).map(|(x, y)| Point { x, y });
        match &click.target {
            Some(target) => {
                let mut found = self.resolve(target, Purpose::Click).await?;
                if found.description.tag() == "select" && found.entry.role() == "combobox" {
                    return Err(self.not_for_clicking(&found).await);
                }
                self.permit_act("click", Some(&found), "").await?;
                self.begin().await?;
                self.press_on(
                    &mut found,
                    Intent { offset, ..Intent::OPERATE },
                    click.button,
                    click.count,
                    &click.modifiers,
                )
                .await?;
            }
            None => {
                let (tab, point) = (self.tab()?, offset.unwrap_or(Point { x: 0.0, y: 0.0 }));
                let realm = tab.top().await?;
                self.begin().await?;
                let outside = || {
                    Fault::new(
                        ErrorKind::InvalidInput,
                        "That point is outside the viewport. Scroll first, or give a target.",
                    )
                };
                let key = realm.call::<Option<Key>, _>("at", point).await?.ok_or_else(outside)?;
                let found = self.by_key(&realm, key).await?;
                if found.description.tag() == "select" && found.entry.role() == "combobox" {
                    return Err(self.not_for_clicking(&found).await);
                }
                self.permit_act("click", Some(&found), "").await?;
                if realm.call::<Option<Key>, _>("at", point).await?
                    != Some(self.by_ref(found.reference).await?.key())
                {
                    return Err(Fault::Gone);
                }
                tab.move_mouse(point).await?;
                sent(tab.click(point, click.button, click.count, &click.modifiers).await)?;
            }
        }
        self.conclude().await
    }

    pub(super) async fn hover(&mut self, target: &Target) -> Result<Outcome> {
        let mut found = self.resolve(target, Purpose::Click).await?;
        self.permit_act("hover over", Some(&found), "").await?;
        let tab = self.begin().await?;
        let (point, _) = self.aim(&mut found, Intent::default()).await?;
        sent(tab.move_mouse(point).await)?;
        self.conclude().await
    }

    pub(super) async fn drag(&mut self, drag: &Drag) -> Result<Outcome> {
        let mut source = self.resolve(&drag.target, Purpose::Any).await?;
        let mut destination = match &drag.to {
            Some(target) => Some(self.resolve(target, Purpose::Any).await?),
            None => None,
        };
        let onto = destination.as_ref().map_or("", |found| found.entry.name()).to_owned();
        self.permit_act("drag", Some(&source), &onto).await?;
        let tab = self.begin().await?;
        if let Some(destination) = &mut destination {
            self.aim(destination, Intent::default()).await?;
        }
        let start = self.approach(&tab, &mut source, Intent::OPERATE).await?;
        let before: Point = source.realm.call("unscrolled", source.key()).await?;
        let dragged = async {
            let mut grip = tab.grip(start).await?;
            self.check_delivery(&source).await?;
            let [dx, dy] = drag.by.unwrap_or([0.0, 8.0]);
            // A drag begins only after a few pixels, and may then move what it is to be dropped on.
            let first = (8.0 / dx.hypot(dy)).min(0.5);
            let mut from = start;
            if destination.is_some() || dx.hypot(dy) > 0.0 {
                from = Point { x: start.x + dx * first, y: start.y + dy * first };
                grip.move_to(from).await?;
            }
            let end = match &destination {
                Some(found) => {
                    lift_blindly(&found.realm, found.realm.call("centre", found.key()).await?).await?
                }
                None => Point { x: start.x + dx, y: start.y + dy },
            };
            for step in (1..=DRAG_STEPS).map(|step| f64::from(step) / f64::from(DRAG_STEPS)) {
                grip.move_to(Point {
                    x: from.x + (end.x - from.x) * step,
                    y: from.y + (end.y - from.y) * step,
                })
                .await?;
                source.realm.call::<IgnoredAny, _>("frame", 0).await?;
            }
            // A sortable list makes room once the pointer has passed the middle of an item.
            let past = if destination.is_some() {
                2.0 / (end.x - start.x).hypot(end.y - start.y).max(2.0)
            } else {
                0.0
            };
            grip.move_to(Point { x: end.x + (end.x - start.x) * past, y: end.y + (end.y - start.y) * past })
                .await?;
            self.settle().await?;
            grip.release().await
        };
        sent(dragged.await)?;
        let mut outcome = self.conclude().await?;
        // Moving an element changes no text and no entry, so the reply would claim that nothing happened.
        let effects = &mut outcome.0;
        if effects.new_page.is_none()
            && effects.changes.is_empty()
            && let Ok(after) = source.realm.call::<Point, _>("unscrolled", source.key()).await
        {
            let (dx, dy) = ((after.x - before.x).round() as i64, (after.y - before.y).round() as i64);
            effects.remarks.say(match (dx, dy) {
                (0, 0) => "The dragged element is where it was.".to_owned(),
                _ => format!("The dragged element moved by [{dx}, {dy}] px."),
            });
        }
        Ok(outcome)
    }

    /// Clicks an element once, with real input, or refuses.
    pub(super) async fn press_on(
        &mut self,
        found: &mut Element,
        intent: Intent,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> Result<()> {
        let tab = self.tab()?;
        let point = self.approach(&tab, found, intent).await?;
        sent(tab.click(point, button, count, modifiers).await)?;
        sent(self.check_delivery(found).await)
    }

    pub(super) async fn tap(&mut self, found: &mut Element, intent: Intent) -> Result<()> {
        self.press_on(found, intent, Button::Left, 1, &[]).await
    }

    /// Moves the mouse onto an element that holds still and still means the same, and guards it.
    async fn approach(&mut self, tab: &Tab, found: &mut Element, intent: Intent) -> Result<Point> {
        let started = Instant::now();
        loop {
            let (point, area) = self.aim(found, intent).await?;
            tab.move_mouse(point).await?;
            let area = Some(area).filter(|_| started.elapsed() < MOTION_PATIENCE);
            let guard =
                json!({"key": found.key(), "area": area, "exact": intent.offset.is_some() || intent.typing});
            let is_still = match found.realm.call("guardPointer", guard).await {
                Err(Fault::Gone) => false,
                other => other?,
            };
            // Scrolling and hovering can both recycle a row, so this comes last.
            let now = self.by_ref(found.reference).await?;
            let is_same = now.key() == found.key();
            *found = now;
            if is_still && is_same {
                return Ok(point);
            }
            if started.elapsed() > 2 * MOTION_PATIENCE {
                return Err(found
                    .refusal(
                        ErrorKind::NotOperable,
                        "The page keeps drawing this anew, so it was not clicked:",
                    )
                    .into());
            }
        }
    }

    pub(super) async fn check_delivery(&self, found: &Element) -> Result<()> {
        match found.realm.call::<String, _>("unguard", 0).await?.as_str() {
            "stopped" => {
                let error = found.refusal(
                    ErrorKind::Covered,
                    "The page changed just as the input came, so the input was stopped. It was meant for:",
                );
                Err(error.then("Call browser_snapshot, and try again.").into())
            }
            "unseen" => {
                self.mailbox.remark(
                    "The page took the input before it was seen to reach the element. Check its effect.",
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Scrolls an element into view, and finds a point of the top page that hits it.
    pub(super) async fn aim(&mut self, found: &mut Element, intent: Intent) -> Result<(Point, Rect)> {
        let started = Instant::now();
        for attempt in 0.. {
            let input = json!({"key": found.key(), "offset": intent.offset, "operates": intent.operates, "typing": intent.typing});
            let mut aimed: Aimed = match found.realm.call("aim", input).await {
                Err(Fault::Gone) if attempt < 8 => {
                    *found = self.by_ref(found.reference).await?;
                    continue;
                }
                other => other?,
            };
            let area = aimed.area.unwrap_or_default();
            let mut realm = &found.realm;
            while let (Some(point), Some((outer, frame))) = (aimed.point, realm.parent()) {
                // The browser routes input to a frame by the last picture that it has of the page.
                outer.call::<IgnoredAny, _>("frames", 0).await?;
                aimed = outer.call("lift", json!({"key": frame, "point": point})).await?;
                realm = outer;
            }
            if let Some(point) = aimed.point {
                return Ok((point, area));
            }
            if started.elapsed() >= OBSTACLE_PATIENCE && attempt > 0 {
                let realm = std::sync::Arc::clone(realm);
                self.by_ref(found.reference).await?;
                return Err(match aimed.cover {
                    Some(cover) => self.covered(found, &realm, cover).await?,
                    None => obstructed(found, aimed.obstacle.as_deref().unwrap_or_default()),
                }
                .into());
            }
            tokio::time::sleep(RETRY).await;
        }
        Err(Fault::Gone)
    }

    async fn covered(&mut self, found: &Element, realm: &Realm, cover: Key) -> Result<Error> {
        let tab = self.tab()?;
        let mut window = Window::new(0, 6);
        window.within = Some(cover);
        let mut ways =
            Description::all(&self.capture(realm, &Scope::Controls(window)).await?, self.secrets());
        ways.retain(|own| own.key() != cover);
        if ways.is_empty() {
            // A backdrop is often the sibling of its dialog.
            ways = Description::all(
                &self.capture(realm, &Scope::Controls(Window::new(0, 6))).await?,
                self.secrets(),
            );
            ways.retain(|own| own.is_in_modal() && own.key() != found.key());
        }
        let cover = self.by_key(realm, cover).await?.entry;
        let error = found.refusal(ErrorKind::Covered, "Nothing was done to:");
        let error = match cover.name() {
            "" => error.then(format!(
                "It lies under a layer with no text, such as a backdrop (ref {}).",
                cover.reference()
            )),
            _ => error.then("It lies under:").quoting(cover.line()),
        };
        Ok(match self.issue(&tab, &ways).await?.as_slice() {
            [] => error.then("Close that first (Escape often does), or wait for it to go."),
            ways => error.then("Answer or close that first:").quoting(lines(ways)),
        })
    }
}

/// The error for one of the scripts' obstacles.
pub(super) fn obstructed(found: &Element, obstacle: &str) -> Error {
    let (why, advice) = match obstacle {
        "disabled" => ("is disabled", "Something else on the page may enable it."),
        "readonly" => ("is read-only", "If a picker or a list sets it, click it or use browser_select."),
        "inert" => ("is inert", "A dialog or a menu may have to be closed first."),
        "hidden" => ("is hidden", "Open what holds it first."),
        "passive" => ("takes no pointer input", "It may be disabled. Call browser_snapshot."),
        "unfocusable" => {
            ("did not keep the focus", "Click it, or call browser_snapshot to see what took its place.")
        }
        _ => ("cannot be brought into view", "Open what holds it, or scroll to it."),
    };
    found.refusal(ErrorKind::NotOperable, format!("This {why}, so nothing was done:")).then(advice)
}

/// Carries a point into the top page, whatever lies over it.
pub(super) async fn lift_blindly(realm: &Realm, mut point: Point) -> Result<Point> {
    let mut realm = realm;
    while let Some((outer, frame)) = realm.parent() {
        point = outer.call("outward", json!({"key": frame, "point": point})).await?;
        realm = outer;
    }
    Ok(point)
}
