//! The Chrome DevTools Protocol: messages in and out, and nothing about what they mean.

mod connection;
mod transport;

pub(crate) use connection::{Connection, Line, Listener, decode};
pub(crate) use transport::Pipe;
pub use transport::Transport;
