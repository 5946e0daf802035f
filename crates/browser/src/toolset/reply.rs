//! The answer to one tool call.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::Image;
use serde_json::{Value, json};

use crate::config::Budget;
use crate::output::{Notice, Output, draft_of};

/// What a model is shown. Page text stands inside the untrusted boundary.
///
/// [`Shape::results`](crate::Shape::results) puts replies in the shape of an API.
#[derive(Clone, Debug)]
pub struct Reply {
    pub(crate) text: String,
    pub(crate) images: Vec<Image>,
    pub(crate) error: Option<ErrorKind>,
}

impl Reply {
    /// The successful reply of one of the host's own tools, to be sent with those of pagehand. The text is
    /// taken as it is.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), images: Vec::new(), error: None }
    }

    /// The text. That of a failure starts `error[code]: `.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The screenshots that go with it, each at most 2,000 pixels a side. A failure has none.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// Why the call failed, if it did.
    pub fn error(&self) -> Option<ErrorKind> {
        self.error
    }

    /// The result of MCP's `tools/call`.
    pub fn to_mcp(&self) -> Value {
        let text = json!({"type": "text", "text": self.text});
        let images = self
            .images
            .iter()
            .map(|image| json!({"type": "image", "data": base64(image), "mimeType": image.media_type()}));
        json!({"content": std::iter::once(text).chain(images).collect::<Value>(), "isError": self.error.is_some()})
    }

    /// `notices` are those that the result does not carry itself.
    pub(crate) fn of(result: Result<Output, Error>, notices: &[Notice], budget: Budget) -> Self {
        match result {
            Ok(output) => {
                let picked = output.notices().iter().chain(notices).flat_map(Notice::images);
                let images = output.images().iter().chain(picked).flat_map(Image::parts).cloned().collect();
                Self { text: output.seal(notices, budget), images, error: None }
            }
            Err(error) => Self::failure(error.with(draft_of(notices)), budget),
        }
    }

    fn failure(error: Error, budget: Budget) -> Self {
        Self { text: error.draft().seal_within(budget.0), images: Vec::new(), error: Some(error.kind()) }
    }
}

pub(crate) fn base64(image: &Image) -> String {
    BASE64_STANDARD.encode(image.bytes())
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        Self::failure(error, Budget::default())
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
