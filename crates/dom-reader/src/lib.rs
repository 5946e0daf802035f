//! What a page says.

mod dom;
mod flat;

pub use dom::{Dom, Facts, Key, Kind, Node, Rect, Scroll};
