//! Chainable setters for the public fields of arguments.

/// Writes one method for each `field: Argument`. After `=>` stands the value, where it is not the argument itself.
macro_rules! setters {
    ($($field:ident: $argument:ty $(=> $value:expr)?),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $argument) -> Self {
            $(let $field = $value;)?
            self.$field = $field;
            self
        }
    )*};
}

pub(crate) use setters;
