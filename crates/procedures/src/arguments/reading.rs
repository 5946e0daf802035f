//! The arguments of the actions that only look.

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, check, targets};
use crate::Target;
use crate::action::{is_default, target};
use crate::mistake::{excerpt, invalid};
use crate::recording::mask;
use crate::setters::setters;

/// Reads the rendered page as Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// Whether links have their addresses. Default: true.
    #[serde(default, skip_serializing_if = "is_default")]
    pub links: Option<bool>,
    /// Leave out the site around the main content. A target overrules it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub main: bool,
    /// Whether fields and buttons have their refs. Default: true for a model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controls: Option<bool>,
    /// Read this download of the session, by its name, and not the page.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: Option<String>,
}

impl Read {
    /// Reads the first chunk of the whole page.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        find: impl Into<String> => Some(find.into()),
        offset: usize,
        limit: usize => Some(limit),
        links: bool => Some(links),
        main: bool,
        controls: bool => Some(controls),
        file: impl Into<String> => Some(file.into()),
    }
}

impl Arguments for Read {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        if self.limit == Some(0) {
            return Err(invalid("limit must be at least 1."));
        }
        if self.file.is_some() && self.target.is_some() {
            return Err(invalid("Give a file or a target, not both."));
        }
        check::optional_text("file", &self.file)?;
        check::optional_text("find", &self.find)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for words in [&mut self.find, &mut self.file].into_iter().flatten() {
            mask(words, secrets);
        }
        // A step reads all of the chunks at once, so only the first is kept.
        if self.offset > 0 { InHistory::Omitted } else { InHistory::Kept }
    }
}

/// Lists what can be operated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

impl Snapshot {
    /// Lists the first entries of the whole page.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        find: impl Into<String> => Some(find.into()),
        offset: usize,
    }
}

impl Arguments for Snapshot {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        check::optional_text("find", &self.find)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        if let Some(find) = &mut self.find {
            mask(find, secrets);
        }
        InHistory::Omitted
    }
}

/// Lists links.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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

impl Links {
    /// Lists the first links, unfiltered.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        filter: impl Into<String> => Some(filter.into()),
        regex: impl Into<String> => Some(regex.into()),
        offset: usize,
    }
}

impl Arguments for Links {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        check::optional_text("filter", &self.filter)?;
        check::optional_text("regex", &self.regex)?;
        let Some(pattern) = &self.regex else { return Ok(()) };
        regex::Regex::new(pattern).map(drop).map_err(|error| {
            // A syntax error draws the pattern first, and gives the reason on its last line.
            let text = error.to_string();
            let reason =
                text.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
            invalid(format!("regex {} is not valid: {reason}.", excerpt(pattern)))
        })
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for pattern in [&mut self.filter, &mut self.regex].into_iter().flatten() {
            mask(pattern, secrets);
        }
        // A step reads all of the chunks at once, so only the first is kept.
        if self.offset > 0 { InHistory::Omitted } else { InHistory::Kept }
    }
}

/// Lists form controls, each with a selector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Forms {
    /// How many controls to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

impl Forms {
    /// Lists the first controls.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        offset: usize,
    }
}

impl Arguments for Forms {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}

/// Takes a picture, by default of the viewport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// Show only this part of the viewport, enlarged up to four times: left, top, right and bottom, in CSS pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub zoom: Option<[f64; 4]>,
}

impl Screenshot {
    /// Takes a picture of the viewport, without marks.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        full_page: bool,
        marks: bool,
        zoom: [f64; 4] => Some(zoom),
    }
}

impl Arguments for Screenshot {
    targets!(target);

    fn validate(&self) -> Result<(), Error> {
        let Some([left, top, right, bottom]) = self.zoom else { return Ok(()) };
        if self.target.is_some() || self.full_page {
            return Err(invalid("zoom goes with neither a target nor full_page."));
        }
        [[left, top], [right, bottom]].into_iter().try_for_each(|corner| check::pixels("zoom", corner))?;
        if right - left < 1.0 || bottom - top < 1.0 {
            return Err(invalid(
                "A region to zoom into is [left, top, right, bottom], and at least a pixel each way.",
            ));
        }
        Ok(())
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, _: &Secrets) -> InHistory {
        InHistory::Omitted
    }
}
