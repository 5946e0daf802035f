//! The arguments of each [`Action`](crate::Action), and the enums among them.

mod bare;
pub(crate) mod check;
mod data;
mod fields;
mod managing;
mod navigation;
mod pointer;
mod reading;

use pagehand_sanitize::{Error, Secrets};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::bare::*;
pub use self::data::*;
pub use self::fields::*;
pub use self::managing::*;
pub use self::navigation::*;
pub use self::pointer::*;
pub use self::reading::*;
use crate::Target;
pub use crate::modifier::Modifier;

/// The rules for the arguments of one action.
///
/// A method whose omission would skip a check or leak a secret has no default, so the compiler asks for it.
pub(crate) trait Arguments {
    /// Checks ranges, shapes and sizes. The caller checks the [targets](Self::targets).
    fn validate(&self) -> Result<(), Error>;

    /// The elements that the action names, the one that it works on first. [`targets!`] writes this method.
    fn targets(&self) -> Vec<&Target>;

    /// The same elements as [`targets`](Self::targets). [`targets!`] writes this method too.
    fn targets_mut(&mut self) -> Vec<&mut Target>;

    /// The URL that the action loads, which is checked before a run starts.
    fn address(&self) -> Option<&str>;

    /// Replaces the secrets in the arguments by their placeholders, and says whether the history keeps the action.
    /// The caller masks the targets.
    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory;

    /// What a run's transcript says of the action beside its name, host and targets. It never holds a value.
    fn detail(&self) -> Option<String> {
        None
    }

    /// Reads arguments that already have the shape of their schema.
    fn from_conformed(arguments: Map<String, Value>) -> Result<Self, Error>
    where
        Self: DeserializeOwned,
    {
        crate::loose::typed(arguments)
    }
}

/// Whether an action that succeeded becomes a step of the session's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(crate) enum InHistory {
    Kept,
    /// Replaying the action would serve nothing, or it cannot be a step.
    Omitted,
}

/// Writes [`Arguments::targets`] and [`Arguments::targets_mut`] from the fields that hold a `Target` or an
/// `Option<Target>`.
macro_rules! targets {
    ($($field:ident),*) => {
        fn targets(&self) -> Vec<&crate::Target> {
            let fields: Vec<Option<&crate::Target>> = vec![$((&self.$field).into()),*];
            fields.into_iter().flatten().collect()
        }

        fn targets_mut(&mut self) -> Vec<&mut crate::Target> {
            let fields: Vec<Option<&mut crate::Target>> = vec![$((&mut self.$field).into()),*];
            fields.into_iter().flatten().collect()
        }
    };
}

pub(crate) use targets;
