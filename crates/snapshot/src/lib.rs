//! What can be pointed at, and when.

mod locator;

pub use locator::Locator;
