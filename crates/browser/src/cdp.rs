//! The Chrome DevTools Protocol: messages in and out, and nothing about what they mean.

mod connection;
mod frame;
#[cfg(any(unix, test))]
mod pipe;
mod raw;
#[cfg(any(feature = "remote", not(unix)))]
mod socket;
mod transport;

pub(crate) use connection::{CdpSession, Connection, Listener, NO_SUCH_SESSION, decode};
#[cfg(feature = "remote")]
pub(crate) use frame::{Incoming, classify};
#[cfg(any(unix, test))]
pub(crate) use pipe::Pipe;
pub(crate) use raw::RawCommand;
#[cfg(any(feature = "remote", not(unix)))]
pub(crate) use socket::Socket;
pub use transport::Transport;
