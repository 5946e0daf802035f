//! A person in the loop.

/// The host's choices about the person.
#[derive(Clone, Default)]
pub(crate) struct Options {}
