//! The program, as people, scripts and MCP clients use it.
#![cfg(unix)]

mod client;
mod commands;
mod conventions;
mod files;
mod home;
// Processes are watched through `/proc`.
#[cfg(target_os = "linux")]
mod http;
mod life;
mod mcp;
mod pick;
mod reaching;
mod record;
#[cfg(target_os = "linux")]
mod shell;
mod wire;
// A terminal is made by util-linux's `script`.
#[cfg(target_os = "linux")]
mod terminal;
