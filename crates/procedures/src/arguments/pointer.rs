//! The arguments of the actions that use the mouse.

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, check, targets};
use crate::action::{is_default, is_one, one, target};
use crate::mistake::invalid;
use crate::recording::mask;
use crate::setters::setters;
use crate::{Modifier, Target, limits};

/// Clicks an element or a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Click {
    /// What to click. Without it, `x` and `y` are needed.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// The mouse button. Default: left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub button: Button,
    /// 2 for a double click, 3 for a triple one. Default: 1.
    #[serde(default = "one::<u8>", skip_serializing_if = "is_one")]
    #[cfg_attr(test, schemars(range(min = 1, max = crate::limits::CLICKS)))]
    pub count: u8,
    /// Keys held during the click.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<Modifier>,
    /// CSS pixels from the left of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub x: Option<f64>,
    /// CSS pixels from the top of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub y: Option<f64>,
    /// How long the button is held down, in milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = crate::limits::HOLD_MS)))]
    pub hold_ms: u64,
}

impl Click {
    /// One left click on `target`.
    pub fn new(target: impl Into<Target>) -> Self {
        Self { target: Some(target.into()), x: None, y: None, ..Self::at(0.0, 0.0) }
    }

    /// One left click on a point of the viewport, in CSS pixels.
    pub fn at(x: f64, y: f64) -> Self {
        Self {
            target: None,
            button: Button::Left,
            count: 1,
            modifiers: Vec::new(),
            x: Some(x),
            y: Some(y),
            hold_ms: 0,
        }
    }

    /// Clicks this far from the top left corner of the target, in CSS pixels.
    #[must_use]
    pub fn position(self, x: f64, y: f64) -> Self {
        Self { x: Some(x), y: Some(y), ..self }
    }

    setters! {
        button: Button,
        count: u8,
        hold_ms: u64,
        modifiers: impl IntoIterator<Item = Modifier> => modifiers.into_iter().collect(),
    }
}

impl Arguments for Click {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::count("count", self.count.into(), limits::CLICKS.into())?;
        check::hold(self.hold_ms)?;
        check_point("what to click", self.target.is_some(), self.x, self.y)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Kept
    }
}

fn check_point(what: &str, has_target: bool, x: Option<f64>, y: Option<f64>) -> Result<(), Error> {
    match (x, y) {
        (Some(x), Some(y)) => check::pixels("x and y", [x, y]),
        (None, None) if has_target => Ok(()),
        (None, None) => Err(invalid(format!("Say {what}: give ref, selector or text, or both x and y."))),
        (Some(_), None) | (None, Some(_)) => Err(invalid("x and y go together: give both or neither.")),
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Button {
    /// The main button.
    #[default]
    Left,
    /// The wheel.
    Middle,
    /// The button that opens a context menu.
    Right,
}

/// Moves the pointer onto an element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hover {
    /// Where to move it.
    #[serde(flatten, deserialize_with = "target::or_viewport")]
    pub target: Target,
    /// CSS pixels from the left of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub x: Option<f64>,
    /// CSS pixels from the top of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub y: Option<f64>,
}

impl Hover {
    /// Moves the pointer onto `target`.
    pub fn new(target: impl Into<Target>) -> Self {
        Self { target: target.into(), x: None, y: None }
    }

    /// Moves the pointer to a point of the viewport, in CSS pixels.
    pub fn at(x: f64, y: f64) -> Self {
        Self::new(Target::viewport()).position(x, y)
    }

    /// Moves it this far from the top left corner of the target, in CSS pixels.
    #[must_use]
    pub fn position(self, x: f64, y: f64) -> Self {
        Self { x: Some(x), y: Some(y), ..self }
    }
}

impl Arguments for Hover {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check_point("where to hover", self.target.is_element(), self.x, self.y)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Kept
    }
}

/// Drags an element, either onto another or by a distance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "WrittenDrag"))]
#[serde(from = "WrittenDrag", into = "WrittenDrag")]
#[non_exhaustive]
pub struct Drag {
    /// What to drag.
    pub target: Target,
    /// Where to drop it.
    pub to: Option<Target>,
    /// How far to move it: right and down, in CSS pixels.
    pub by: Option<[f64; 2]>,
    /// The `x` and `y` at which the target is taken hold of.
    pub position: [Option<f64>; 2],
    /// The `x` and `y` of `to` at which it is let go.
    pub to_position: [Option<f64>; 2],
    /// Points of the viewport that it passes on its way to `to`, in CSS pixels.
    pub via: Vec<[f64; 2]>,
}

/// Drags an element, either onto another or by a distance.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct WrittenDrag {
    #[serde(flatten)]
    from: Hover,
    /// Where to drop it.
    #[serde(default, skip_serializing_if = "is_default")]
    to: Option<Hover>,
    /// How far to move it: right and down, in CSS pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    by: Option<[f64; 2]>,
    /// Points of the viewport that it passes on its way to `to`, in CSS pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    via: Vec<[f64; 2]>,
}

impl From<WrittenDrag> for Drag {
    fn from(WrittenDrag { from, to, by, via }: WrittenDrag) -> Self {
        let (to, to_position) = to.map(|to| (to.target, [to.x, to.y])).unzip();
        Self {
            target: from.target,
            to,
            by,
            position: [from.x, from.y],
            to_position: to_position.unwrap_or_default(),
            via,
        }
    }
}

impl From<Drag> for WrittenDrag {
    fn from(Drag { target, to, by, position, to_position, via }: Drag) -> Self {
        let point = |target, [x, y]: [Option<f64>; 2]| Hover { target, x, y };
        Self { from: point(target, position), to: to.map(|to| point(to, to_position)), by, via }
    }
}

impl Drag {
    /// Drops `target` on `destination`.
    pub fn to(target: impl Into<Target>, destination: impl Into<Target>) -> Self {
        WrittenDrag { from: Hover::new(target), to: Some(Hover::new(destination)), by: None, via: Vec::new() }
            .into()
    }

    /// Moves `target` right by `dx` and down by `dy` CSS pixels.
    pub fn by(target: impl Into<Target>, dx: f64, dy: f64) -> Self {
        WrittenDrag { from: Hover::new(target), to: None, by: Some([dx, dy]), via: Vec::new() }.into()
    }

    /// Takes hold of the target this far from its top left corner, in CSS pixels.
    #[must_use]
    pub fn position(self, x: f64, y: f64) -> Self {
        Self { position: [Some(x), Some(y)], ..self }
    }

    /// Lets go this far from the top left corner of the destination, in CSS pixels.
    #[must_use]
    pub fn to_position(self, x: f64, y: f64) -> Self {
        Self { to_position: [Some(x), Some(y)], ..self }
    }

    setters! {
        via: impl IntoIterator<Item = [f64; 2]> => via.into_iter().collect(),
    }
}

impl Arguments for Drag {
    targets!(target, to);

    fn validate(&self) -> Result<(), Error> {
        let ([x, y], [to_x, to_y]) = (self.position, self.to_position);
        check_point("what to drag", self.target.is_element(), x, y)?;
        if self.via.len() > limits::LIST_ITEMS || (!self.via.is_empty() && self.to.is_none()) {
            return Err(invalid(format!("via goes with to, and has {} points at most.", limits::LIST_ITEMS)));
        }
        self.via.iter().try_for_each(|&point| check::pixels("via", point))?;
        match (&self.to, self.by) {
            (Some(to), None) => check_point("where to drop it", to.is_element(), to_x, to_y),
            (None, Some(by)) => check::pixels("by", by),
            (Some(_), Some(_)) | (None, None) => {
                Err(invalid(r#"Give exactly one of to, such as {"ref": 12}, and by, such as [40, 0]."#))
            }
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Kept
    }
}

/// Scrolls the page or a part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scroll {
    /// Which way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Direction>,
    /// Scroll the scroller in or around this element.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// Go on until this text is rendered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<String>,
    /// Turn the wheel this far instead: right and down, in CSS pixels. It needs a target, or `x` and `y`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<[f64; 2]>,
    /// Where the wheel is turned: CSS pixels from the left of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub x: Option<f64>,
    /// Where the wheel is turned: CSS pixels from the top of the target, or of the viewport without one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub y: Option<f64>,
}

impl Scroll {
    /// Scrolls the page one screen down.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns the wheel over a point of the viewport, by a distance right and down. Both are in CSS pixels.
    pub fn wheel([x, y]: [f64; 2], by: [f64; 2]) -> Self {
        Self { by: Some(by), x: Some(x), y: Some(y), ..Self::default() }
    }

    setters! {
        to: Direction => Some(to),
        target: impl Into<Target> => Some(target.into()),
        until: impl Into<String> => Some(until.into()),
    }
}

impl Arguments for Scroll {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        match self.by {
            Some(_) if self.to.is_some() || self.until.is_some() => {
                Err(invalid("by goes with neither to nor until."))
            }
            Some(by) => {
                check::pixels("by", by)?;
                check_point("where to turn the wheel", self.target.is_some(), self.x, self.y)
            }
            None if self.x.or(self.y).is_some() => Err(invalid("x and y go with by, such as [0, 300].")),
            None => check::optional_text("until", &self.until),
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        if let Some(until) = &mut self.until {
            mask(until, secrets);
        }
        InHistory::Kept
    }
}

/// Where to scroll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// To the start.
    Top,
    /// To the end.
    Bottom,
    /// One screen up.
    Up,
    /// One screen down.
    Down,
    /// One screen left.
    Left,
    /// One screen right.
    Right,
}
