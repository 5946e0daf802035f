//! Procedure files: one procedure, a list of them, or an export.

mod schema;

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::decode_text;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::action::is_default;
use crate::loose::{self, Strings, typed};
use crate::mistake::{excerpt, invalid};
use crate::procedure::Definition;
use crate::{Procedure, Stored};

const VERSION: u64 = 1;

/// A procedure, with its record of runs.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Entry<P> {
    #[serde(flatten)]
    procedure: P,
    /// How often it has run, failed runs included.
    #[serde(default, skip_serializing_if = "is_default")]
    runs: u64,
    /// Whether its last run failed.
    #[serde(default, skip_serializing_if = "is_default")]
    last_run_failed: bool,
}

impl Stored {
    /// Reads the content of a file that holds one procedure, a list of them, or an export.
    ///
    /// It may be UTF-8 or UTF-16, with or without a byte order mark. Values are read as loosely as
    /// tool arguments are.
    ///
    /// # Errors
    ///
    /// `InvalidInput` for broken JSON (with its line and column), a newer `version`, two procedures of
    /// one name, or a mistake in a procedure (with its name and the step's number).
    pub fn from_file(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        let file = serde_json::from_str(&decode_text(bytes)?)
            .map_err(|error| invalid(format!("The file is not valid JSON: {error}.")).caused_by(error))?;
        let mut all: Vec<Self> = Vec::new();
        for (index, entry) in entries(file)?.into_iter().enumerate() {
            let name = entry["name"].as_str().map_or_else(|| (index + 1).to_string(), excerpt);
            all.push(Self::from_entry(entry).map_err(|error| error.context(format!("procedure {name}: ")))?);
        }
        crate::store::check_distinct(&all)?;
        Ok(all)
    }

    /// The text of an export, from which [`Stored::from_file`] gives the same procedures and run counts back.
    pub fn to_file(procedures: &[Self]) -> String {
        format!("{:#}\n", json!({"version": VERSION, "procedures": procedures}))
    }

    pub(crate) fn from_entry(entry: Value) -> Result<Self, Error> {
        let mut entry = loose::object("A procedure", entry)?;
        take_header(&mut entry)?;
        let entry: Entry<Definition> =
            typed(loose::conform_object(entry, crate::schema::of_entry(), Strings::Literal)?)?;
        Ok(Self::new(Procedure::checked(entry.procedure)?, entry.runs, entry.last_run_failed))
    }
}

impl Serialize for Stored {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Entry { procedure: self.procedure(), runs: self.runs(), last_run_failed: self.last_run_failed() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_entry(Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl Procedure {
    /// Reads the content of a procedure file, without the run counts.
    ///
    /// # Errors
    ///
    /// As [`Stored::from_file`].
    pub fn from_file(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        Ok(Stored::from_file(bytes)?.into_iter().map(Stored::into_procedure).collect())
    }
}

fn entries(file: Value) -> Result<Vec<Value>, Error> {
    let mut file = match file {
        Value::Array(entries) => return Ok(entries),
        Value::Object(file) => file,
        _ => return Err(invalid("The file must hold a procedure, as a JSON object, or a list of them.")),
    };
    take_header(&mut file)?;
    match (file.shift_remove("procedures"), file.keys().next()) {
        (None, _) => Ok(vec![file.into()]),
        (Some(Value::Array(entries)), None) => Ok(entries),
        (Some(_), None) => Err(invalid("procedures must be a list.")),
        (Some(_), Some(key)) => Err(invalid(format!("Unknown key {} beside procedures.", excerpt(key)))),
    }
}

/// Removes `$schema` and `version`. It comes before any other check, as a newer file may fail them all.
fn take_header(file: &mut Map<String, Value>) -> Result<(), Error> {
    file.shift_remove("$schema");
    let Some(version) = file.shift_remove("version").filter(|version| !version.is_null()) else {
        return Ok(());
    };
    let version =
        loose::conform("version", version, &json!({"type": "integer", "minimum": 1}), Strings::Literal)?;
    if version != VERSION {
        return Err(invalid(format!(
            "The file has version {version}, which is newer than this pagehand reads ({VERSION}). Upgrade pagehand."
        )));
    }
    Ok(())
}
