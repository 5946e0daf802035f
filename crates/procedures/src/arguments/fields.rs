//! The arguments of the actions that enter something: text, a choice, a key, an answer or files.

use std::fmt;

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, check, targets};
use crate::action::{is_default, is_one, one, target};
use crate::keys::Chord;
use crate::mistake::{check_length, excerpt, invalid};
use crate::recording::mask;
use crate::setters::setters;
use crate::{Target, limits};

/// Replaces the content of a field. `Debug` does not show the value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fill {
    /// The field, or its label.
    #[serde(flatten)]
    pub target: Target,
    /// The new content; `true` or `false` for a checkbox; `$name` for a secret.
    pub value: String,
    /// Press Enter afterwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submit: bool,
}

impl Fill {
    /// Puts `value` in `target`, without submitting.
    pub fn new(target: impl Into<Target>, value: impl Into<String>) -> Self {
        Self { target: target.into(), value: value.into(), submit: false }
    }

    setters! {
        submit: bool,
    }
}

impl fmt::Debug for Fill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fill")
            .field("target", &self.target)
            .field("submit", &self.submit)
            .finish_non_exhaustive()
    }
}

impl Arguments for Fill {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check_length("value", &self.value, limits::VALUE_CHARS)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        mask(&mut self.value, secrets);
        InHistory::Kept
    }
}

/// Types at the caret, or over given words, and keeps the rest. `Debug` does not show the value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Write {
    /// The field or the editor. Unless it has the focus, the caret goes to its end. Default: what has the focus.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// What to type. A line break is Enter, and `$name` is a secret. An empty one types nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Words to select first, which must stand in the field exactly once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub over: Option<String>,
    /// Press Enter afterwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submit: bool,
}

impl Write {
    /// Types `value` at the caret, wherever the focus is.
    pub fn new(value: impl Into<String>) -> Self {
        Self { target: None, value: Some(value.into()), over: None, submit: false }
    }

    /// Only selects `words`, wherever the focus is.
    pub fn select(words: impl Into<String>) -> Self {
        Self { target: None, value: None, over: Some(words.into()), submit: false }
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        over: impl Into<String> => Some(over.into()),
        submit: bool,
    }
}

impl fmt::Debug for Write {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Write")
            .field("target", &self.target)
            .field("submit", &self.submit)
            .finish_non_exhaustive()
    }
}

impl Arguments for Write {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        match (&self.value, self.over.as_deref()) {
            (None, None) => Err(invalid("Give value to type, over to select, or both.")),
            (_, Some("")) => Err(invalid("over is empty.")),
            (value, over) => {
                check_length("value", value.as_deref().unwrap_or(""), limits::VALUE_CHARS)?;
                check_length("over", over.unwrap_or(""), limits::STRING_CHARS)
            }
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for text in [&mut self.value, &mut self.over].into_iter().flatten() {
            mask(text, secrets);
        }
        InHistory::Kept
    }
}

/// Chooses options in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "WrittenSelect"))]
#[serde(try_from = "WrittenSelect", into = "WrittenSelect")]
#[non_exhaustive]
pub struct Select {
    /// The list, or its label.
    pub target: Target,
    /// The labels or values to choose.
    pub options: Vec<String>,
    /// Whether a list of several keeps its other choices. In JSON, that is `option` in place of `options`.
    pub keeps_others: bool,
}

/// Chooses options in a list.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct WrittenSelect {
    /// The list, or its label.
    #[serde(flatten)]
    target: Target,
    /// The labels or values that are to be chosen, and no others.
    #[serde(default, skip_serializing_if = "is_default")]
    options: Vec<String>,
    /// The one label or value to choose. A list of several keeps its other choices.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(length(min = 0)))]
    option: Option<String>,
}

impl TryFrom<WrittenSelect> for Select {
    type Error = &'static str;

    /// An empty `option` is a value to choose, unless `options` has some.
    fn try_from(WrittenSelect { target, options, option }: WrittenSelect) -> Result<Self, Self::Error> {
        match option {
            Some(option) if options.is_empty() => Ok(Self::add(target, option)),
            Some(option) if !option.is_empty() => Err("Give option or options, not both"),
            _ => Ok(Self::new(target, options)),
        }
    }
}

impl From<Select> for WrittenSelect {
    fn from(Select { target, mut options, keeps_others }: Select) -> Self {
        let option = options.pop_if(|_| keeps_others);
        Self { target, options, option }
    }
}

impl Select {
    /// Leaves exactly `options` chosen in `target`.
    pub fn new(target: impl Into<Target>, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            target: target.into(),
            options: options.into_iter().map(Into::into).collect(),
            keeps_others: false,
        }
    }

    /// Chooses `option` in `target`. A list of several keeps its other choices.
    pub fn add(target: impl Into<Target>, option: impl Into<String>) -> Self {
        Self { keeps_others: true, ..Self::new(target, [option]) }
    }
}

impl Arguments for Select {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::list("options", &self.options)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for option in &mut self.options {
            mask(option, secrets);
        }
        InHistory::Kept
    }
}

/// Presses a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Press {
    /// A key or a chord, such as `Enter` or `Control+a`.
    pub key: String,
    /// What to focus first.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// How often to press it. Default: 1.
    #[serde(default = "one::<u32>", skip_serializing_if = "is_one")]
    #[cfg_attr(test, schemars(range(min = 1, max = crate::limits::PRESSES)))]
    pub times: u32,
    /// How long the key is held down, in milliseconds. It does not repeat meanwhile.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = crate::limits::HOLD_MS)))]
    pub hold_ms: u64,
}

impl Press {
    /// Presses `key` once, wherever the focus is.
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into(), target: None, times: 1, hold_ms: 0 }
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        times: u32,
        hold_ms: u64,
    }
}

impl Arguments for Press {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::count("times", self.times, limits::PRESSES)?;
        check::hold(self.hold_ms)?;
        if self.hold_ms > 0 && self.times > 1 {
            return Err(invalid("Give times or hold_ms, not both."));
        }
        Chord::parse(&self.key).map(drop)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        mask(&mut self.key, secrets);
        InHistory::Kept
    }

    fn detail(&self) -> Option<String> {
        Some(excerpt(&self.key))
    }
}

/// Answers the open confirm or prompt. `Debug` does not show the text.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Dialog {
    /// OK, or else Cancel.
    pub accept: bool,
    /// The answer to a prompt, which may be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(length(min = 0)))]
    pub text: Option<String>,
}

impl Dialog {
    /// Answers OK or Cancel.
    pub fn new(accept: bool) -> Self {
        Self { accept, text: None }
    }

    setters! {
        text: impl Into<String> => Some(text.into()),
    }
}

impl fmt::Debug for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialog").field("accept", &self.accept).finish_non_exhaustive()
    }
}

impl Arguments for Dialog {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check_length("text", self.text.as_deref().unwrap_or(""), limits::VALUE_CHARS)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        if let Some(text) = &mut self.text {
            mask(text, secrets);
        }
        InHistory::Kept
    }
}

/// Gives files to a file input, or to a button that opens a file chooser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Upload {
    /// The input or the button.
    #[serde(flatten)]
    pub target: Target,
    /// Files inside the upload root, where relative paths start.
    pub paths: Vec<String>,
}

impl Upload {
    /// Gives `paths` to `target`.
    pub fn new(target: impl Into<Target>, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { target: target.into(), paths: paths.into_iter().map(Into::into).collect() }
    }
}

impl Arguments for Upload {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::list("paths", &self.paths)?;
        self.paths.iter().try_for_each(|path| check::required_text("A path", path))
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for path in &mut self.paths {
            mask(path, secrets);
        }
        InHistory::Kept
    }
}
