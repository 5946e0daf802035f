//! Steps with a name and parameters.

mod expand;
mod param;
mod storable;

use std::collections::BTreeMap;

use pagehand_sanitize::internal::host_of;
use pagehand_sanitize::{Error, parse_address};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use self::expand::{expand_steps, mark_parameters};
pub use self::param::Param;
use self::param::check_params;
use self::storable::check_urls_are_whole;
pub use self::storable::{check_storable, mask_json};
use crate::arguments::Arguments;
use crate::loose::Strings;
use crate::mistake::{check_length, excerpt, invalid, unknown};
use crate::step::{self, StepPath};
use crate::template::{Bindings, Syntax};
use crate::{EditProcedure, Step, Stored, limits};

/// Steps that run again with other values. One that exists has passed every check that needs no values.
///
/// ```
/// use pagehand_procedures::{Param, Procedure, Read, Target};
/// use serde_json::json;
///
/// let search = Procedure::builder("search")
///     .param(Param::required("party").description("A person or a company."))
///     .template(json!({"action": "open", "url": "https://example.com/?q=<<party|url>>"}))
///     .step(Read::new().target(Target::selector("#results")))
///     .build()?;
/// assert_eq!(search.site().as_deref(), Some("example.com"));
///
/// let steps = search.bind([("party", "A & B")])?;
/// assert_eq!(json!(steps[0])["url"], "https://example.com/?q=A%20%26%20B");
/// # Ok::<(), pagehand_procedures::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Procedure(Definition);

/// A named list of browser steps, with parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Definition {
    /// Letters, digits, spaces, `_`, `-` and `.`.
    name: String,
    /// What it does, and what it returns.
    #[serde(default)]
    description: String,
    /// The values that change between runs.
    #[serde(default)]
    params: Vec<Param>,
    /// The steps. `<<name>>` or `{{name}}` in a string stands for a parameter; `|url` encodes it.
    #[cfg_attr(test, schemars(with = "Vec<Step>"))]
    steps: Vec<Value>,
}

/// Collects the parts of a [`Procedure`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ProcedureBuilder(Definition);

impl ProcedureBuilder {
    /// Sets the description of what the procedure does. Default: nothing.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.0.description = description.into();
        self
    }

    /// Adds a parameter.
    pub fn param(mut self, param: Param) -> Self {
        self.0.params.push(param);
        self
    }

    /// Adds a step whose strings are literal.
    pub fn step(self, step: impl Into<Step>) -> Self {
        let variables = names_given_in(&self.0.steps);
        self.template(step.into().to_template(&variables))
    }

    /// Adds a step as JSON, whose strings may hold placeholders.
    pub fn template(mut self, step: Value) -> Self {
        self.0.steps.push(step);
        self
    }

    /// Validates the name, the parameters and the steps, and returns the procedure.
    ///
    /// # Errors
    ///
    /// `InvalidInput` with the step's number, or `Denied` for a step that opens a forbidden scheme.
    pub fn build(self) -> Result<Procedure, Error> {
        Procedure::checked(self.0)
    }
}

impl Procedure {
    /// Starts a procedure called `name`.
    pub fn builder(name: impl Into<String>) -> ProcedureBuilder {
        ProcedureBuilder(Definition { name: name.into(), ..Definition::default() })
    }

    /// The procedure's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What the procedure does.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// The procedure's parameters.
    pub fn params(&self) -> &[Param] {
        &self.0.params
    }

    /// The procedure's steps, as templates.
    pub fn steps(&self) -> &[Value] {
        &self.0.steps
    }

    /// The host of the first URL that the procedure opens, unless a parameter decides that.
    pub fn site(&self) -> Option<String> {
        let url = first_url(self.steps())?;
        let host_with = |value| {
            let url = self.bindings(value).expand(url, Syntax::Plain).ok()?;
            host_of(parse_address(&url).ok()?.as_str())
        };
        host_with("1").filter(|host| Some(host) == host_with("2").as_ref())
    }

    /// Puts values in the placeholders, giving steps for a [`Replay`](crate::Replay).
    ///
    /// `values` are pairs of a parameter's name and its value. Of two with one name, the later counts.
    ///
    /// # Errors
    ///
    /// `InvalidInput` for an unknown or missing parameter, a value that does not fit its place, or
    /// a step whose URL has a masked token.
    /// `Denied` if a step would open a forbidden scheme.
    pub fn bind<N: AsRef<str>, V: AsRef<str>>(
        &self,
        values: impl IntoIterator<Item = (N, V)>,
    ) -> Result<Vec<Step>, Error> {
        check_urls_are_whole(self.steps(), &StepPath::default())?;
        let given: Vec<_> = values.into_iter().collect();
        let given: BTreeMap<_, _> =
            given.iter().map(|(name, value)| (name.as_ref(), value.as_ref())).collect();
        let names = || self.params().iter().map(|param| param.name.as_str());
        if let Some(stranger) = given.keys().find(|name| !names().any(|known| known == **name)) {
            return Err(unknown("parameter", stranger, names()));
        }
        let values = self.params().iter().map(|param| Ok((param.name.as_str(), param.value(&given)?)));
        let mut bindings = Bindings::new(values.collect::<Result<_, Error>>()?, names_given_in(self.steps()));
        let mut steps = self.0.steps.clone();
        expand_steps(&mut steps, &mut bindings, &StepPath::default())?;
        let mut steps = step::parse_list(steps)?;
        step::validate_list(&steps)?;
        mark_parameters(&mut steps, self.steps(), &bindings);
        Ok(steps)
    }

    /// The procedure after `edit`: another procedure, or `None` when it is to be deleted.
    pub(crate) fn edited(&self, edit: &EditProcedure) -> Result<Option<Self>, Error> {
        edit.validate()?;
        if edit.delete {
            return Ok(None);
        }
        let Definition { name, description, params, steps } = &self.0;
        let definition = Definition {
            name: edit.rename.as_ref().unwrap_or(name).clone(),
            description: edit.description.as_ref().unwrap_or(description).clone(),
            params: edit.params.as_ref().unwrap_or(params).clone(),
            steps: edit.steps.as_ref().unwrap_or(steps).clone(),
        };
        Self::checked(definition).map(Some)
    }

    pub(crate) fn checked(mut definition: Definition) -> Result<Self, Error> {
        check_name("A procedure's name", &definition.name, "_-. ")?;
        check_length("description", &definition.description, limits::DESCRIPTION_CHARS)?;
        check_params(&definition.params)?;
        definition.steps = step::shape_list(definition.steps, Strings::Templates)?;
        let variables = names_given_in(&definition.steps);
        if let Some(param) = definition.params.iter().find(|param| variables.contains(&param.name)) {
            return Err(invalid(format!(
                "{} is both a parameter and a name that as gives.",
                excerpt(&param.name)
            )));
        }
        let procedure = Self(definition);
        expand_steps(&mut procedure.0.steps.clone(), &mut procedure.bindings("1"), &StepPath::default())?;
        let samples = step::shape_list(procedure.0.steps.clone(), Strings::Samples)?;
        step::validate_list(&step::parse_list(samples)?)?;
        Ok(procedure)
    }

    /// Gives every parameter the same value.
    fn bindings<'a>(&'a self, value: &'a str) -> Bindings<'a> {
        Bindings::new(
            self.params().iter().map(|param| (param.name.as_str(), value)).collect(),
            names_given_in(self.steps()),
        )
    }
}

impl<'de> Deserialize<'de> for Procedure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer).map(Stored::into_procedure)
    }
}

pub(crate) fn check_name(what: &str, name: &str, marks: &str) -> Result<(), Error> {
    let is_allowed = |character: char| character.is_alphanumeric() || marks.contains(character);
    if name.trim() == name
        && (1..=limits::NAME_CHARS).contains(&name.chars().count())
        && name.chars().all(is_allowed)
    {
        return Ok(());
    }
    let (name, most) = (excerpt(name), limits::NAME_CHARS);
    Err(invalid(format!("{what} cannot be {name}. Use 1 to {most} letters, digits and underscores.")))
}

/// The `as` of these steps, and of those inside them.
fn names_given_in(steps: &[Value]) -> Vec<String> {
    let of_step = |step: &Value| {
        let inner = step["steps"].as_array().map(|steps| names_given_in(steps)).unwrap_or_default();
        step["as"].as_str().map(str::to_owned).into_iter().chain(inner)
    };
    steps.iter().flat_map(of_step).collect()
}

fn first_url(steps: &[Value]) -> Option<&str> {
    steps.iter().find_map(|step| step["url"].as_str().or_else(|| first_url(step["steps"].as_array()?)))
}
