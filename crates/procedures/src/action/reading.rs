//! The arguments of the actions that only look.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Target, is_default, target};

/// Reads the rendered page as Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Read {
    /// Read only this element.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// Return only the passages that hold this text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub find: Option<String>,
    /// Where to go on from: the `next_offset` of the last reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
    /// The size of one chunk, in characters. Default: 12,000.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limit: Option<usize>,
}

/// Lists what can be operated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Snapshot {
    /// List only this element and its inside.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// List only the entries that hold this text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub find: Option<String>,
    /// How many entries to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

/// Lists links.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Links {
    /// A substring of the URL or the text, in any case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filter: Option<String>,
    /// A regular expression that the URL or the text must match.
    #[serde(default, skip_serializing_if = "is_default")]
    pub regex: Option<String>,
    /// How many links to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

/// Lists form controls, each with a selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Forms {
    /// How many controls to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

/// Takes a picture, by default of the viewport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Screenshot {
    /// Show only this element.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// Show the whole page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub full_page: bool,
    /// Draw the refs on the picture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub marks: bool,
}
