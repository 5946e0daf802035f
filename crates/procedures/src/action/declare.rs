//! What a row of the table of actions says, and the code that is generated from the rows.

/// One row of the table, apart from its types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    /// The action's name in a step.
    pub(crate) name: &'static str,
    pub(crate) effect: Effect,
    pub(crate) usage: Usage,
    /// The tool's description for a model.
    pub(crate) description: &'static str,
}

/// The most that a tool may change, from the least up. It gives the tool's MCP annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// Leaves everything as it was.
    ReadOnly,
    /// Changes what the browser shows, or only adds something.
    NonDestructive,
    /// May change or lose something for good.
    Destructive,
}

/// How an action takes part in a batch or a procedure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// A step that reads the page, and whose output the run keeps.
    Reading,
    /// Any other step.
    Acting,
    /// Never a step, because it runs, lists or stores steps, or waits for a person's pick.
    Standalone,
}

/// Generates `Action`, `ActionRef`, `DECLARATIONS` and every `match` over all actions.
macro_rules! actions {
    ($(
        $(#[$doc:meta])*
        $variant:ident($arguments:ty) = $name:literal, $effect:ident, $usage:ident, $description:literal;
    )*) => {
        /// One call of one tool.
        ///
        /// It serialises as a step, `{"action": "click", "ref": 12}`, without defaults or nulls, and
        /// deserialises as loosely as [`Action::parse`].
        ///
        /// Each variant's arguments have a constructor for what is required, a setter for the rest, and public
        /// fields. They convert into an `Action`, and into a [`Step`](crate::Step).
        ///
        /// ```
        /// use pagehand_procedures::{Action, Button, Click, Target};
        /// use serde_json::json;
        ///
        /// let built = Action::from(Click::new(Target::text("Save")).button(Button::Right));
        /// let called = Action::parse("browser_click", json!({"text": "Save", "button": "right"}))?;
        /// assert_eq!(built, called);
        /// # Ok::<(), pagehand_procedures::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(tag = "action")]
        #[non_exhaustive]
        pub enum Action {
            $($(#[$doc])* #[serde(rename = $name)] $variant($arguments),)*
        }

        /// A borrowed [`Action`] that another crate can match with no `_` arm.
        #[derive(Clone, Copy, Debug)]
        pub enum ActionRef<'a> {
            $($(#[$doc])* $variant(&'a $arguments),)*
        }

        /// Every action, in the order of the table.
        pub(crate) const DECLARATIONS: &[super::Declaration] = &[$(super::Declaration {
            name: $name,
            effect: super::Effect::$effect,
            usage: super::Usage::$usage,
            description: $description,
        }),*];

        impl Action {
            /// The action's name in a step, which is the tool's name without `browser_`.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }

            /// Borrows the action as an exhaustive enum.
            ///
            /// No part of the public API.
            #[doc(hidden)]
            pub fn view(&self) -> ActionRef<'_> {
                match self {
                    $(Self::$variant(arguments) => ActionRef::$variant(arguments),)*
                }
            }

            pub(crate) fn arguments(&self) -> &dyn crate::arguments::Arguments {
                match self {
                    $(Self::$variant(arguments) => arguments,)*
                }
            }

            pub(crate) fn arguments_mut(&mut self) -> &mut dyn crate::arguments::Arguments {
                match self {
                    $(Self::$variant(arguments) => arguments,)*
                }
            }

            /// Builds the action called `name` from arguments that already have the shape of its schema.
            pub(crate) fn from_conformed(
                name: &str,
                arguments: serde_json::Map<String, serde_json::Value>,
            ) -> Result<Self, crate::Error> {
                match name {
                    $($name => crate::arguments::Arguments::from_conformed(arguments).map(Self::$variant),)*
                    unknown => Err(crate::mistake::unknown("tool", unknown, [$($name),*].into_iter())),
                }
            }
        }

        $(impl From<$arguments> for Action {
            fn from(arguments: $arguments) -> Self {
                Self::$variant(arguments)
            }
        })*
    };
}

pub(super) use actions;
