//! Decisions that need no browser, as pure functions.

pub(super) mod blanks;
pub(super) mod caret;
pub(super) mod choices;
pub(super) mod formats;
pub(super) mod json_lines;
pub(super) mod keys;
pub(super) mod locators;
pub(super) mod options;
pub(super) mod paging;
pub(super) mod questions;
pub(super) mod read_back;
pub(super) mod slider;
pub(super) mod tab_stack;
pub(super) mod typing;
pub(super) mod wheel;
