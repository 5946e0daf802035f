//! Fields that a model may neither read nor fill from its own text.

use std::fmt;

use self::wording::{is_postal_pin, named_in_identifier, named_in_prose};

pub(crate) mod languages;
mod phrases;
pub(crate) mod wording;

/// What a page says about a field, from which its [`Sensitivity`] is judged.
///
/// ```
/// use pagehand_sanitize::{FieldHints, Sensitivity};
///
/// assert_eq!(FieldHints::new("text").label("Card number").sensitivity(), Some(Sensitivity::Card));
/// assert_eq!(FieldHints::new("text").label("City").sensitivity(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldHints<'a> {
    kind: &'a str,
    autocomplete: &'a str,
    name: &'a str,
    id: &'a str,
    label: &'a str,
    placeholder: &'a str,
    neighbours: &'a str,
    box_captions: Option<&'a str>,
}

impl<'a> FieldHints<'a> {
    /// A field of this kind: the `type` of an `input`, or else the tag name.
    pub fn new(kind: &'a str) -> Self {
        Self {
            kind,
            autocomplete: "",
            name: "",
            id: "",
            label: "",
            placeholder: "",
            neighbours: "",
            box_captions: None,
        }
    }

    /// The field's `autocomplete` attribute. Default: none.
    #[must_use]
    pub fn autocomplete(self, autocomplete: &'a str) -> Self {
        Self { autocomplete, ..self }
    }

    /// The field's `name` attribute. Default: none.
    #[must_use]
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// The field's `id` attribute. Default: none.
    #[must_use]
    pub fn id(self, id: &'a str) -> Self {
        Self { id, ..self }
    }

    /// The field's label, or accessible name. Default: none.
    #[must_use]
    pub fn label(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    /// The field's `placeholder` attribute. Default: none.
    #[must_use]
    pub fn placeholder(self, placeholder: &'a str) -> Self {
        Self { placeholder, ..self }
    }

    /// The labels and names of the fields around it, a line each.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn neighbours(self, neighbours: &'a str) -> Self {
        Self { neighbours, ..self }
    }

    /// If the field is one of a row of small boxes that take one value together: what the page says of the
    /// row, a line for each text.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn box_captions(self, box_captions: Option<&'a str>) -> Self {
        Self { box_captions, ..self }
    }

    /// Judges a field by its type, its `autocomplete`, and the words of its label, placeholder, name and ID.
    ///
    /// Controls that take no text are never sensitive. The caller remembers a field that once was, since a
    /// "show password" button changes the type.
    pub fn sensitivity(&self) -> Option<Sensitivity> {
        let kind = self.kind.trim().to_ascii_lowercase();
        if phrases::KINDS_WITHOUT_TEXT.contains(&kind.as_str()) {
            return None;
        }
        let autocomplete = self.autocomplete.to_ascii_lowercase();
        let declared = autocomplete.split_whitespace().find_map(|token| match token {
            "current-password" | "new-password" => Some(Sensitivity::Password),
            "one-time-code" => Some(Sensitivity::OneTimeCode),
            "cc-number" | "cc-csc" => Some(Sensitivity::Card),
            _ => None,
        });
        if kind == "password" || declared.is_some() {
            return declared.or(Some(Sensitivity::Password));
        }
        let has_other_purpose =
            autocomplete.split_whitespace().any(|token| phrases::OTHER_PURPOSES.contains(&token));
        if has_other_purpose || matches!(kind.as_str(), "email" | "search" | "url") {
            return None;
        }
        let named = self.named().or_else(|| self.named_as_boxes());
        let own = [self.label, self.placeholder, self.name, self.id];
        named.filter(|_| !is_postal_pin(&own, self.neighbours))
    }

    fn named(&self) -> Option<Sensitivity> {
        // Names and IDs often repeat the form's own (`password_reset_contact`), so a plain label outranks them.
        if wording::is_about_something_else(self.label) {
            return named_in_prose(self.label);
        }
        let in_prose = [self.label, self.placeholder].into_iter().find_map(named_in_prose);
        in_prose.or_else(|| [self.name, self.id].into_iter().find_map(named_in_identifier))
    }

    /// In a row of boxes, a bare "code" is enough.
    fn named_as_boxes(&self) -> Option<Sensitivity> {
        let texts = || {
            self.box_captions.into_iter().flat_map(|captions| {
                captions.lines().chain([self.label, self.placeholder, self.name, self.id])
            })
        };
        texts().find_map(named_in_prose).or_else(|| {
            let is_code = texts().any(wording::mentions_code) && !texts().any(wording::names_public_code);
            is_code.then_some(Sensitivity::OneTimeCode)
        })
    }
}

/// What a sensitive field holds. It displays as a noun phrase, such as "a password".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sensitivity {
    /// A password, passphrase or PIN.
    Password,
    /// A one-time, backup or recovery code.
    OneTimeCode,
    /// A card's number or security code.
    Card,
}

impl fmt::Display for Sensitivity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Password => "a password",
            Self::OneTimeCode => "a one-time code",
            Self::Card => "a card number or security code",
        })
    }
}
