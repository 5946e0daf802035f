//! Everything an agent can ask for, as one enum. `action/table.rs` declares the actions.

mod declare;
mod parse;
mod table;
pub(crate) mod target;

use pagehand_sanitize::Error;

pub(crate) use self::declare::{Declaration, Effect, Usage};
pub(crate) use self::parse::{conform_arguments, spellings, take_action_name};
pub(crate) use self::table::DECLARATIONS;
pub use self::table::{Action, ActionRef};
pub use self::target::{By, Target};

impl Action {
    /// The element that the action works on. For a drag, the one that is dragged.
    pub fn target(&self) -> Option<&Target> {
        self.arguments().targets().first().copied()
    }

    /// All of the action's targets, so that a recorder can make them durable. A drag gives its destination second.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn targets_mut(&mut self) -> Vec<&mut Target> {
        self.arguments_mut().targets_mut()
    }

    /// Whether the action only looks at the page: read, snapshot, links, forms, screenshot and logs.
    pub fn is_reading(&self) -> bool {
        usage_of(self.name()) == Some(Usage::Reading)
    }

    /// Checks ranges, shapes, key names, regular expressions and the limits on sizes.
    ///
    /// Whether a selector is valid CSS, and whether a URL may be opened, is decided when it runs.
    ///
    /// # Errors
    ///
    /// `InvalidInput`, naming the argument.
    pub fn validate(&self) -> Result<(), Error> {
        let mut targets = self.arguments().targets().into_iter();
        if let Some(first) = targets.next() {
            first.validate()?;
        }
        // Whether a further target may be given at all is the more useful error, so it comes before the target's own.
        self.arguments().validate()?;
        targets.try_for_each(Target::validate)
    }
}

/// How the action called `name` takes part in a run, if there is such an action.
pub(crate) fn usage_of(name: &str) -> Option<Usage> {
    DECLARATIONS.iter().find(|declaration| declaration.name == name).map(|declaration| declaration.usage)
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one<T: From<u8>>() -> T {
    T::from(1)
}

pub(crate) fn is_one<T: From<u8> + PartialEq>(value: &T) -> bool {
    *value == one()
}
