//! Decisions that need no browser, as pure functions.

pub(super) mod formats;
pub(super) mod keys;
pub(super) mod options;
pub(super) mod read_back;
pub(super) mod tab_stack;
pub(super) mod wheel;
