//! The actions that take no arguments. Each has a type all the same, so that it can gain some.

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, targets};

/// Declares each `Type: InHistory`.
macro_rules! bare {
    ($($(#[$doc:meta])* $name:ident: $in_history:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub struct $name {}

        impl $name {
            /// The action, which has nothing to set.
            pub fn new() -> Self {
                Self {}
            }
        }

        impl Arguments for $name {
            targets!();

            fn validate(&self) -> Result<(), Error> {
                // A type that gains a field stops compiling here, and needs rules of its own.
                let Self {} = self;
                Ok(())
            }

            fn address(&self) -> Option<&str> {
                None
            }

            fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
                InHistory::$in_history
            }
        }
    )*};
}

bare! {
    /// Lists recent console errors and failed requests.
    Logs: Omitted,
    /// Goes back one page.
    Back: Kept,
    /// Goes forward one page.
    Forward: Kept,
    /// Loads the page again.
    Reload: Kept,
    /// Takes the page back from the person.
    Resume: Omitted,
    /// Discards the session.
    Close: Omitted,
}
