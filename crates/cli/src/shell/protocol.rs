//! What a command and a session say to each other: one JSON value a line.
//!
//! The session begins with a [`Greeting`], and the command then sends one [`Request`]. The greeting and `"close"` must
//! stay as they are in every version, so that any version can list and close the sessions of any other.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Serialize, Deserialize)]
pub(super) struct Greeting {
    pub(super) version: String,
    pub(super) pid: u32,
    /// The address of the current page, without credentials or tokens.
    pub(super) url: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request {
    Call(ToolCall),
    /// The connection ends once the browser has.
    Close,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ToolCall {
    pub(super) tool: String,
    pub(super) arguments: Map<String, Value>,
    pub(super) flags: Vec<String>,
    /// Whether the command can put a question to a person.
    pub(super) has_terminal: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Response {
    /// A question for the terminal, which the command answers with `true` or `false`.
    Confirm(String),
    /// A line for the terminal.
    Tell(String),
    Done {
        text: String,
        images: Vec<PathBuf>,
    },
    Failed {
        code: String,
        text: String,
    },
}

/// Builds from a repository share a version number, so the size of the program is part of its version.
pub(super) fn version() -> String {
    let size = std::env::current_exe().and_then(std::fs::metadata).map_or(0, |program| program.len());
    format!("{}+{size}", env!("CARGO_PKG_VERSION"))
}

pub(super) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}
