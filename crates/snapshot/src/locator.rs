//! A description of an element that outlives the page it was taken from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an element meant when it was recorded, from the most durable fact to the least.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Locator {
    /// Its ARIA role, as the numbered list shows it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// Its accessible name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The text of its label, where that differs from the name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The row, card, dialog or heading that tells it from others of the same name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// Attributes that tend to survive a redesign, such as `name` and `data-testid`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// The tags around it, outermost first.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
}
