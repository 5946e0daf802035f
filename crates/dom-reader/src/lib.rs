//! What a page says.

mod dom;
mod edit;
mod field;
mod flat;
mod folded;
mod gap;
mod links;
mod markdown;
mod name;
mod role;
mod scope;
mod visible;
mod wire;

pub use dom::{Dom, Facts, Key, Kind, Node, Rect, Scroll};
pub use gap::Gap;
pub use links::{Link, LinkFilter, links};
pub use markdown::{Chunk, Markdown};
pub use scope::*;
pub use wire::*;
