//! A session as JSON tools, for a model.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_procedures::{Action, Tool};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Image;
use serde_json::{Value, json};

use crate::notice::{Notice, draft_of};
use crate::output::Output;
use crate::session::Session;

/// The tools of one [`Session`]. A failed call is a [`Reply`] too, since the model is to read it.
#[derive(Clone, Debug)]
pub struct Toolset {
    session: Session,
}

/// What a model is shown. Page text stands inside the untrusted boundary.
#[derive(Clone, Debug)]
pub struct Reply {
    text: String,
    images: Vec<Image>,
    error: Option<ErrorKind>,
}

impl Toolset {
    pub(crate) fn new(session: Session) -> Self {
        Self { session }
    }

    /// The tools that the host has enabled.
    pub fn tools(&self) -> Vec<Tool> {
        let config = self.session.config();
        let is_enabled = |tool: &Tool| match tool.name() {
            "browser_upload" => config.upload_root.is_some(),
            "browser_tabs" => config.tabs,
            _ => true,
        };
        Tool::all().into_iter().filter(|tool| config.policy.offers_browser() && is_enabled(tool)).collect()
    }

    /// Runs one tool call. It may be cancelled, as any call of a [`Session`] may.
    pub async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let result = match Action::parse(tool, arguments) {
            Ok(action) => self.session.run(action).await,
            Err(error) => Err(error),
        };
        // What the person picks while they have the page waits for a reply that the model can act on.
        let is_paused = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Paused);
        let notices = if is_paused { Vec::new() } else { self.session.notices() };
        match result {
            Ok(output) => {
                let carried = if let Output::Outcome(outcome) = &output { outcome.notices() } else { &[] };
                let picked = carried.iter().chain(&notices).flat_map(|notice| match notice {
                    Notice::Picked(picks) => picks.images(),
                    _ => &[],
                });
                let images = output.images().iter().chain(picked).cloned().collect();
                Reply { text: output.seal(&notices), images, error: None }
            }
            Err(error) => Reply::from(error.with(draft_of(&notices))),
        }
    }
}

impl Reply {
    /// The text. That of a failure starts `error[code]: `.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The screenshots that go with it.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// Why the call failed, if it did.
    pub fn error(&self) -> Option<ErrorKind> {
        self.error
    }

    /// The result of MCP's `tools/call`.
    pub fn to_mcp(&self) -> Value {
        let images = self
            .encoded()
            .map(|(media_type, data)| json!({"type": "image", "data": data, "mimeType": media_type}));
        json!({"content": self.blocks(images), "isError": self.error.is_some()})
    }

    fn encoded(&self) -> impl Iterator<Item = (&str, String)> {
        self.images.iter().map(|image| (image.media_type(), BASE64_STANDARD.encode(image.bytes())))
    }

    fn blocks(&self, images: impl Iterator<Item = Value>) -> Value {
        std::iter::once(json!({"type": "text", "text": self.text})).chain(images).collect()
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self { text: error.to_string(), images: Vec::new(), error: Some(error.kind()) }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
