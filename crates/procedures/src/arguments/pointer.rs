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
}

impl Click {
    /// One left click on `target`.
    pub fn new(target: impl Into<Target>) -> Self {
        Self { target: Some(target.into()), x: None, y: None, ..Self::at(0.0, 0.0) }
    }

    /// One left click on a point of the viewport, in CSS pixels.
    pub fn at(x: f64, y: f64) -> Self {
        Self { target: None, button: Button::Left, count: 1, modifiers: Vec::new(), x: Some(x), y: Some(y) }
    }

    /// Clicks this far from the top left corner of the target, in CSS pixels.
    #[must_use]
    pub fn position(self, x: f64, y: f64) -> Self {
        Self { x: Some(x), y: Some(y), ..self }
    }

    setters! {
        button: Button,
        count: u8,
        modifiers: impl IntoIterator<Item = Modifier> => modifiers.into_iter().collect(),
    }
}

impl Arguments for Click {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::count("count", self.count.into(), limits::CLICKS.into())?;
        match (self.x, self.y) {
            (Some(x), Some(y)) => check::pixels("x and y", [x, y]),
            (None, None) if self.target.is_some() => Ok(()),
            (None, None) => Err(invalid("Say what to click: give ref, selector or text, or both x and y.")),
            (Some(_), None) | (None, Some(_)) => Err(invalid("x and y go together: give both or neither.")),
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Kept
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
    #[serde(flatten)]
    pub target: Target,
}

impl Hover {
    /// Moves the pointer onto `target`.
    pub fn new(target: impl Into<Target>) -> Self {
        Self { target: target.into() }
    }
}

impl Arguments for Hover {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        Ok(())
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Drag {
    /// What to drag.
    #[serde(flatten)]
    pub target: Target,
    /// Where to drop it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Option<Target>,
    /// How far to move it: right and down, in CSS pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<[f64; 2]>,
}

impl Drag {
    /// Drops `target` on `destination`.
    pub fn to(target: impl Into<Target>, destination: impl Into<Target>) -> Self {
        Self { target: target.into(), to: Some(destination.into()), by: None }
    }

    /// Moves `target` right by `dx` and down by `dy` CSS pixels.
    pub fn by(target: impl Into<Target>, dx: f64, dy: f64) -> Self {
        Self { target: target.into(), to: None, by: Some([dx, dy]) }
    }
}

impl Arguments for Drag {
    targets!(target, to);

    fn validate(&self) -> Result<(), Error> {
        match (&self.to, self.by) {
            (Some(_), None) => Ok(()),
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
}

impl Scroll {
    /// Scrolls the page one screen down.
    pub fn new() -> Self {
        Self::default()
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
        check::optional_text("until", &self.until)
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
