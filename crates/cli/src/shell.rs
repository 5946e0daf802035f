//! `pagehand do` and `pagehand sessions`: tool calls from a shell.
//!
//! Each session is a background process, the `server`, which holds a browser and listens on a socket in its
//! `folder`. A command is a `client` that sends one request and prints the answer. It starts no async runtime.

mod call;
mod client;
mod folder;
mod kept;
mod pictures;
mod process;
mod protocol;
mod server;
mod sessions;

pub(crate) use self::client::call;
pub(crate) use self::server::{is_server, serve};
pub(crate) use self::sessions::manage;
