//! How an action names its element.

use std::fmt;

use pagehand_sanitize::{Error, Secrets};
use pagehand_snapshot::Locator;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::arguments::check;
use crate::limits;
use crate::mistake::{check_length, excerpt, invalid};
use crate::recording::mask;

/// The element that an action works on.
///
/// In JSON it is one of `ref`, `selector`, `text` and `locator`, with `role`, `in`, `column` and `nth` to
/// narrow it, written among the action's other arguments. `in` with `column` and nothing else is a cell.
///
/// ```
/// use pagehand_procedures::Target;
/// use serde_json::json;
///
/// assert_eq!(json!(Target::text("Next").role("link")), json!({"text": "Next", "role": "link"}));
/// assert_eq!(Target::from(12), Target::by_ref(12));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "Fields"))]
pub struct Target {
    by: By,
    role: Option<String>,
    within: Option<String>,
    column: Option<String>,
    nth: Option<i32>,
    /// Whether a run's parameter stands in its text.
    pub(crate) has_parameter: bool,
}

/// The ways to find an element.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum By {
    /// The element's number in the list.
    Ref(u32),
    /// A CSS selector.
    Selector(String),
    /// The element's visible text, name or label.
    Text(String),
    /// What the element meant when it was recorded.
    Locator(Box<Locator>),
    /// The cell at which the target's record and column meet.
    Cell,
    /// No element, but the viewport, of which a hover or a drag names a point.
    Viewport,
}

impl Target {
    fn new(by: By) -> Self {
        Self { by, role: None, within: None, column: None, nth: None, has_parameter: false }
    }

    /// The element with this number in the list. A ref lasts for one session, and cannot be stored.
    pub fn by_ref(number: u32) -> Self {
        Self::new(By::Ref(number))
    }

    /// The element that a CSS selector matches, in any open shadow root or readable frame.
    pub fn selector(selector: impl Into<String>) -> Self {
        Self::new(By::Selector(selector.into()))
    }

    /// The element with this visible text, name or label.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(By::Text(text.into()))
    }

    /// The element that a recorded locator describes.
    pub fn locator(locator: Locator) -> Self {
        Self::new(By::Locator(Box::new(locator)))
    }

    /// The cell in the record that has the words `record`, under the header `column`.
    pub fn cell(record: impl Into<String>, column: impl Into<String>) -> Self {
        Self::new(By::Cell).within(record).column(column)
    }

    /// The viewport, for a hover or a drag that is given a position in it.
    pub fn viewport() -> Self {
        Self::new(By::Viewport)
    }

    pub(crate) fn is_element(&self) -> bool {
        self.by != By::Viewport
    }

    /// Accepts only elements in the smallest record, dialog or section that has this run of whole words. A bare number
    /// must be a whole item of it. In JSON this is `in`.
    #[must_use]
    pub fn within(self, words: impl Into<String>) -> Self {
        Self { within: Some(words.into()), ..self }
    }

    /// Accepts only elements under the header that has these words.
    #[must_use]
    pub fn column(self, header: impl Into<String>) -> Self {
        Self { column: Some(header.into()), ..self }
    }

    /// Takes one of several matches: 1 is the first in the page, and -1 the last.
    #[must_use]
    pub fn nth(self, position: i32) -> Self {
        Self { nth: Some(position), ..self }
    }

    /// Accepts only elements with this role.
    #[must_use]
    pub fn role(mut self, role: impl Into<String>) -> Self {
        self.role = Some(role.into());
        self
    }

    /// How to find the element.
    pub fn by(&self) -> &By {
        &self.by
    }

    /// The role that the element must have.
    pub fn wanted_role(&self) -> Option<&str> {
        self.role.as_deref()
    }

    /// The words that the element's record must have.
    pub fn wanted_record(&self) -> Option<&str> {
        self.within.as_deref()
    }

    /// The header that the element must be under.
    pub fn wanted_column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// Which of several matches is meant.
    pub fn wanted_position(&self) -> Option<i32> {
        self.nth
    }

    /// The words that narrow it, each with its key.
    fn narrowing_words(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [("role", &self.role), ("in", &self.within), ("column", &self.column)];
        all.into_iter().filter_map(|(key, words)| Some((key, words.as_deref()?)))
    }

    /// Whether a run's parameter stands in its text, which then matches no part of a word.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn has_parameter(&self) -> bool {
        self.has_parameter
    }

    pub(crate) fn by_mut(&mut self) -> &mut By {
        &mut self.by
    }

    /// Replaces each secret by its placeholder.
    pub(crate) fn mask(&mut self, secrets: &Secrets) {
        match &mut self.by {
            By::Ref(_) | By::Cell | By::Viewport => {}
            By::Selector(text) | By::Text(text) => mask(text, secrets),
            By::Locator(locator) => **locator = locator.for_history(secrets),
        }
        for words in [&mut self.role, &mut self.within, &mut self.column].into_iter().flatten() {
            mask(words, secrets);
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.narrowing_words().try_for_each(|(key, words)| check::required_text(key, words))?;
        if self.nth == Some(0) {
            return Err(invalid("nth counts from 1, or from -1 for the last."));
        }
        match self.by() {
            By::Ref(_) | By::Cell | By::Viewport => Ok(()),
            By::Selector(selector) => check::required_text("selector", selector),
            By::Text(text) => check::required_text("text", text),
            By::Locator(locator) if **locator == Locator::default() => Err(invalid("locator is empty.")),
            By::Locator(locator) if locator.attributes.len() > limits::LIST_ITEMS => {
                Err(invalid(format!("locator has more than {} attributes.", limits::LIST_ITEMS)))
            }
            By::Locator(locator) => {
                [&locator.role, &locator.name, &locator.label, &locator.context, &locator.path]
                    .into_iter()
                    .chain(locator.attributes.iter().flat_map(|(name, value)| [name, value]))
                    .try_for_each(|text| check_length("A string in locator", text, limits::STRING_CHARS))
            }
        }
    }
}

impl From<u32> for Target {
    fn from(number: u32) -> Self {
        Self::by_ref(number)
    }
}

/// `ref 12`, `selector "#old"`, `text "Next"` or `button "Find"`, with long strings shortened.
///
/// A locator's words came from a page, so they belong inside the untrusted boundary.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.by {
            By::Ref(number) => write!(f, "ref {number}")?,
            By::Selector(selector) => write!(f, "selector {}", excerpt(selector))?,
            By::Text(text) => write!(f, "text {}", excerpt(text))?,
            By::Locator(locator) => describe(locator, f)?,
            By::Cell => f.write_str("the cell")?,
            By::Viewport => f.write_str("a point")?,
        }
        for (key, words) in self.narrowing_words() {
            write!(f, " {}{key} {}", if key == "role" { "with " } else { "" }, excerpt(words))?;
        }
        self.nth.map_or(Ok(()), |nth| write!(f, " nth {nth}"))
    }
}

fn describe(locator: &Locator, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let plain_role = (1..=40).contains(&locator.role.len()) && !locator.role.contains(char::is_control);
    f.write_str(if plain_role { &locator.role } else { "element" })?;
    let mut names = [&locator.name, &locator.label].into_iter().chain(locator.attributes.values());
    match names.find(|name| !name.is_empty()) {
        Some(name) => write!(f, " {}", excerpt(name))?,
        None if !locator.path.is_empty() => write!(f, " at {}", excerpt(&locator.path))?,
        None => {}
    }
    if !locator.context.is_empty() {
        write!(f, " in {}", excerpt(&locator.context))?;
    }
    Ok(())
}

/// An element: one of `ref`, `selector`, `text` and `locator`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Fields {
    /// The element's number in the list.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(range(max = u32::MAX)))]
    number: Option<u32>,
    /// A CSS selector.
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    /// The element's visible text, name or label.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// What the element meant when it was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<crate::schema::derive::Locator>"))]
    locator: Option<Locator>,
    /// Accept only elements with this role.
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    /// Accept only elements in the smallest record, dialog or section that has these words.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    within: Option<String>,
    /// Accept only elements under this header. With `in` and nothing else, the target is that cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<String>,
    /// Which of several matches, from 1. The last is -1.
    #[serde(skip_serializing_if = "Option::is_none")]
    nth: Option<i32>,
}

/// Reads a flattened target that may be left out. Serde's own `Option` would hide a wrong one.
pub(crate) fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Target>, D::Error> {
    let Fields { number, selector, text, locator, role, within, column, nth } =
        Fields::deserialize(deserializer)?;
    let locator = locator.map(|locator| By::Locator(Box::new(locator)));
    let mut ways =
        [number.map(By::Ref), selector.map(By::Selector), text.map(By::Text), locator].into_iter().flatten();
    let cell = (within.is_some() && column.is_some()).then_some(By::Cell);
    match (ways.next().or(cell), ways.next()) {
        (Some(by), None) => Ok(Some(Target { role, within, column, nth, ..Target::new(by) })),
        (Some(_), Some(_)) => Err(D::Error::custom("A target is only one of ref, selector and text")),
        (None, _) if role.is_some() => {
            Err(D::Error::custom("role only narrows a target: add text or selector"))
        }
        (None, _) if within.is_some() || column.is_some() || nth.is_some() => Err(D::Error::custom(
            "in, column and nth only narrow a target: add text or selector, or give both in and column for a cell",
        )),
        (None, _) => Ok(None),
    }
}

/// Reads a flattened target that is the viewport if it is left out.
pub(crate) fn or_viewport<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Target, D::Error> {
    Ok(optional(deserializer)?.unwrap_or_else(Target::viewport))
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        optional(deserializer)?
            .ok_or_else(|| D::Error::custom("A target is needed: give ref, selector or text"))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { by, role, within, column, nth, .. } = self.clone();
        let mut fields = Fields { role, within, column, nth, ..Fields::default() };
        match by {
            By::Cell | By::Viewport => {}
            By::Ref(number) => fields.number = Some(number),
            By::Selector(selector) => fields.selector = Some(selector),
            By::Text(text) => fields.text = Some(text),
            By::Locator(locator) => fields.locator = Some(*locator),
        }
        fields.serialize(serializer)
    }
}
