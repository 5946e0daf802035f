//! What stands in for the world around the examples: a site, a model and an HTTP client.

pub mod dockets;
pub mod http;
pub mod model;
pub mod shop;

/// Any failure of an example.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
