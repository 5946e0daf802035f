//! The states that an entry shows after its name and value.

use std::fmt;

use pagehand_dom_reader::Node;
use pagehand_dom_reader::internal::{Appearance, Facts};
use serde::{Serialize, Serializer};

/// A state of an [`Entry`](crate::Entry). It displays and serialises as its word in the entry's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryState {
    /// A checkbox, a radio button or a switch is on.
    Checked,
    /// A checkbox is neither on nor off.
    Mixed,
    /// An option, a tab or a row is selected.
    Selected,
    /// A toggle button is down.
    Pressed,
    /// What the control opens is open.
    Expanded,
    /// What the control opens is closed.
    Collapsed,
    /// It stands for the current page or step.
    Current,
    /// The field takes several choices or files.
    Multiple,
    /// The form needs a value in the field.
    Required,
    /// The page marks the field's value as wrong.
    Invalid,
    /// The field's value cannot be edited.
    ReadOnly,
    /// The control takes no input.
    Disabled,
    /// The page marks the element as one that can be dragged.
    Draggable,
    /// The element is inert, or behind a modal dialog.
    Inert,
    /// A sensitive field holds a value, which is not shown.
    Filled,
    /// `on?`: it is drawn as a switch that is on, and its markup does not say.
    LooksOn,
    /// `off?`: it is drawn as a switch that is off, and its markup does not say.
    LooksOff,
    /// `chosen?`: it is drawn unlike the others of its group, and its markup does not say why.
    LooksChosen,
    /// The markup gives no name, so the entry's name is a guess.
    Guessed,
}

impl EntryState {
    /// The state's word in an entry's line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Checked => "checked",
            Self::Mixed => "mixed",
            Self::Selected => "selected",
            Self::Pressed => "pressed",
            Self::Expanded => "expanded",
            Self::Collapsed => "collapsed",
            Self::Current => "current",
            Self::Multiple => "multiple",
            Self::Required => "required",
            Self::Invalid => "invalid",
            Self::ReadOnly => "readonly",
            Self::Disabled => "disabled",
            Self::Draggable => "draggable",
            Self::Inert => "inert",
            Self::Filled => "filled",
            Self::LooksOn => "on?",
            Self::LooksOff => "off?",
            Self::LooksChosen => "chosen?",
            Self::Guessed => "guessed",
        }
    }

    /// The states that the browser or the markup gives an element.
    pub(crate) fn declared(node: Node<'_>) -> Vec<Self> {
        let aria = |name, value| node.attribute(name) == Some(value);
        let native =
            |name| node.attribute(name).is_some() && matches!(node.tag(), "input" | "textarea" | "select");
        let details =
            node.ancestors().next().filter(|parent| node.tag() == "summary" && parent.tag() == "details");
        let is_open = details.map(|details| details.attribute("open").is_some());
        let is_option = node.tag() == "option";
        // A browser ignores `readonly` on these, and React has authors set it on any that has no handler of its own.
        let is_toggle = matches!(node.role(), "checkbox" | "radio" | "switch");
        let barred = |node: Node<'_>| node.attribute("aria-disabled") == Some("true");
        [
            (Self::Checked, (node.is(Facts::CHECKED) && !is_option) || aria("aria-checked", "true")),
            (Self::Mixed, node.is(Facts::MIXED) || aria("aria-checked", "mixed")),
            (Self::Selected, (node.is(Facts::CHECKED) && is_option) || aria("aria-selected", "true")),
            (Self::Pressed, aria("aria-pressed", "true")),
            (Self::Expanded, is_open == Some(true) || aria("aria-expanded", "true")),
            (Self::Collapsed, is_open == Some(false) || aria("aria-expanded", "false")),
            (
                Self::Current,
                node.attribute("aria-current").is_some_and(|value| !matches!(value, "false" | "")),
            ),
            (Self::Multiple, native("multiple")),
            (Self::Required, native("required") || aria("aria-required", "true")),
            (Self::Invalid, aria("aria-invalid", "true")),
            (Self::ReadOnly, (native("readonly") && !is_toggle) || aria("aria-readonly", "true")),
            (Self::Disabled, node.is(Facts::DISABLED) || barred(node) || node.ancestors().any(barred)),
            (Self::Draggable, aria("draggable", "true")),
            (Self::Inert, node.is(Facts::INERT)),
        ]
        .into_iter()
        .filter_map(|(state, holds)| holds.then_some(state))
        .collect()
    }

    /// The state that only an element's look shows.
    pub(crate) fn apparent(node: Node<'_>) -> Option<Self> {
        let looks = [
            (Appearance::KNOB_AT_END, Self::LooksOn),
            (Appearance::KNOB_AT_START, Self::LooksOff),
            (Appearance::ODD_ONE, Self::LooksChosen),
        ];
        looks.into_iter().find(|&(look, _)| node.appears(look)).map(|(_, state)| state)
    }
}

impl fmt::Display for EntryState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for EntryState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
