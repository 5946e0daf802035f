//! The parameters of a procedure.

use std::collections::BTreeMap;

use pagehand_sanitize::Error;
use serde::{Deserialize, Serialize};

use super::check_name;
use crate::action::is_default;
use crate::limits;
use crate::mistake::{check_length, excerpt, invalid};
use crate::setters::setters;

/// A value that changes between runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Param {
    /// Letters, digits, `_` and `-`.
    pub name: String,
    /// What to give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Whether a run with no value and no default is refused. Otherwise the value is empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// The value when none is given.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(length(min = 0)))]
    pub default: Option<String>,
}

impl Param {
    /// A parameter that every run must give.
    pub fn required(name: impl Into<String>) -> Self {
        Self { name: name.into(), description: String::new(), required: true, default: None }
    }

    /// A parameter that is `default` unless a run gives it.
    pub fn with_default(name: impl Into<String>, default: impl Into<String>) -> Self {
        Self { required: false, default: Some(default.into()), ..Self::required(name) }
    }

    /// A parameter that is empty unless a run gives it.
    pub fn optional(name: impl Into<String>) -> Self {
        Self { required: false, ..Self::required(name) }
    }

    setters! {
        description: impl Into<String> => description.into(),
    }

    pub(super) fn value<'a>(&'a self, given: &BTreeMap<&str, &'a str>) -> Result<&'a str, Error> {
        match given.get(self.name.as_str()).copied().or(self.default.as_deref()) {
            Some(value) => Ok(value),
            None if self.required => {
                Err(invalid(format!("Parameter {} is required. Give it in params.", excerpt(&self.name))))
            }
            None => Ok(""),
        }
    }
}

pub(super) fn check_params(params: &[Param]) -> Result<(), Error> {
    if params.len() > limits::PARAMS {
        return Err(invalid(format!("A procedure has {} parameters at most.", limits::PARAMS)));
    }
    for (index, param) in params.iter().enumerate() {
        check_name("A parameter's name", &param.name, "_-")?;
        check_length("A parameter's description", &param.description, limits::DESCRIPTION_CHARS)?;
        check_length("A parameter's default", param.default.as_deref().unwrap_or(""), limits::STRING_CHARS)?;
        if params[..index].iter().any(|earlier| earlier.name == param.name) {
            return Err(invalid(format!("Parameter {} is declared twice.", excerpt(&param.name))));
        }
    }
    Ok(())
}
