//! The arguments of the actions that concern the session, the person or procedures.

use std::collections::BTreeMap;
use std::fmt;

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Arguments, InHistory, check, targets};
use crate::action::is_default;
use crate::loose::typed;
use crate::mistake::{check_length, excerpt, invalid};
use crate::recording::mask;
use crate::setters::setters;
use crate::{Param, Procedure, Step, limits, step};

/// Runs several steps, or pages through the output of the last run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Batch {
    /// The steps. Their strings are literal, and they may use refs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// Without steps: where to go on in the output of the last run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Option<usize>,
}

impl Batch {
    /// Runs `steps` in order.
    pub fn new(steps: impl IntoIterator<Item = impl Into<Step>>) -> Self {
        Self { steps: steps.into_iter().map(Into::into).collect(), offset: None }
    }

    /// Runs nothing, and goes on from `offset` in the output of the last run.
    pub fn read_on(offset: usize) -> Self {
        Self { steps: Vec::new(), offset: Some(offset) }
    }
}

impl Arguments for Batch {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        match (self.steps.is_empty(), self.offset) {
            (true, Some(_)) => Ok(()),
            (false, Some(1..)) => {
                Err(invalid("To read on, give offset without steps, or they would run again."))
            }
            _ => step::validate_list(&self.steps),
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }

    /// Reads the steps one by one, so that an error names its step.
    fn from_conformed(mut arguments: Map<String, Value>) -> Result<Self, Error> {
        let steps = arguments.shift_remove("steps").map_or(Ok(Vec::new()), typed)?;
        Ok(Self { steps: step::parse_list(steps)?, ..typed(arguments)? })
    }
}

/// Lists the steps that succeeded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct History {
    /// How many steps to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
    /// Only this many of the newest steps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last: Option<usize>,
}

impl History {
    /// Lists the first steps.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        offset: usize,
        last: usize => Some(last),
    }
}

impl Arguments for History {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}

/// Gives the page to the person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Handoff {
    /// What the person is asked to do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
}

impl Handoff {
    /// Gives the page away, with no reason stated.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        reason: impl Into<String> => Some(reason.into()),
    }
}

impl Arguments for Handoff {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::optional_text("reason", &self.reason)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        if let Some(reason) = &mut self.reason {
            mask(reason, secrets);
        }
        InHistory::Omitted
    }
}

/// Asks the person to point at elements.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pick {
    /// What the person is asked to point at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<String>,
}

impl Pick {
    /// Asks, with no prompt.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        prompt: impl Into<String> => Some(prompt.into()),
    }
}

impl Arguments for Pick {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::optional_text("prompt", &self.prompt)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}

/// Runs a procedure, or without a name lists them. `Debug` does not show the values.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RunProcedure {
    /// The procedure to run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The values of its parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: BTreeMap<String, String>,
    /// Without a name: where to go on in the last run's output, or in the list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Option<usize>,
}

impl RunProcedure {
    /// Runs `name` with its defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Gives one parameter its value.
    #[must_use]
    pub fn param(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.params.insert(name.into(), value.into());
        self
    }
}

impl fmt::Debug for RunProcedure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunProcedure")
            .field("name", &self.name)
            .field("params", &self.params.keys())
            .field("offset", &self.offset)
            .finish()
    }
}

impl Arguments for RunProcedure {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::optional_text("name", &self.name)?;
        match (&self.name, self.offset) {
            (Some(_), Some(1..)) => {
                Err(invalid("To read on, give offset without name, or it would run again."))
            }
            (None, _) if !self.params.is_empty() => {
                Err(invalid("name is missing. Say which procedure to run."))
            }
            _ => self
                .params
                .iter()
                .try_for_each(|(name, value)| check_length(&excerpt(name), value, limits::VALUE_CHARS)),
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}

/// Changes, renames or deletes a procedure. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EditProcedure {
    /// The procedure to change.
    pub name: String,
    /// Its new description.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// All of its new parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Option<Vec<Param>>,
    /// All of its new steps, as templates.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(with = "Option<Vec<Step>>", length(min = 1)))]
    pub steps: Option<Vec<Value>>,
    /// Its new name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rename: Option<String>,
    /// Delete it instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delete: bool,
}

impl EditProcedure {
    /// An edit of `name` that changes nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), description: None, params: None, steps: None, rename: None, delete: false }
    }

    setters! {
        description: impl Into<String> => Some(description.into()),
        params: impl IntoIterator<Item = Param> => Some(params.into_iter().collect()),
        steps: impl IntoIterator<Item = Value> => Some(steps.into_iter().collect()),
        rename: impl Into<String> => Some(rename.into()),
        delete: bool,
    }
}

impl Arguments for EditProcedure {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::required_text("name", &self.name)?;
        let changes = self.description.is_some()
            || self.params.is_some()
            || self.steps.is_some()
            || self.rename.is_some();
        match (changes, self.delete) {
            (true, true) => Err(invalid("Give delete alone, or the changes alone.")),
            (false, false) => {
                Err(invalid("Nothing to change. Give description, params, steps, rename or delete."))
            }
            _ => Ok(()),
        }
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}

impl Arguments for Procedure {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        // A procedure is checked when it is built, and cannot be changed afterwards.
        Ok(())
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }

    fn from_conformed(arguments: Map<String, Value>) -> Result<Self, Error> {
        Self::checked(typed(arguments)?)
    }
}
