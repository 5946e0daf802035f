//! Fields that a model may neither read nor fill from its own text.

use std::fmt;

use crate::text::first_chars;

mod phrases;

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
}

impl<'a> FieldHints<'a> {
    /// A field of this kind: the `type` of an `input`, or else the tag name.
    pub fn new(kind: &'a str) -> Self {
        Self { kind, autocomplete: "", name: "", id: "", label: "", placeholder: "" }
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
        let [label, placeholder, name, id] = [self.label, self.placeholder, self.name, self.id].map(words);
        // Names and IDs often repeat the form's own (`password_reset_contact`), so a plain label outranks them.
        if phrases::is_about_something_else(&label) {
            return phrases::named_by(&label);
        }
        [label, placeholder, name, id].iter().find_map(|words| phrases::named_by(words))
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

/// The words of a hint in lower case between `^` and `$`, less a closing number: `userPIN2` is `^ user pin $`.
fn words(hint: &str) -> String {
    const MAX_HINT_CHARS: usize = 200;
    let mut words = String::from("^ ");
    let mut last = ' ';
    let mut chars = first_chars(hint, MAX_HINT_CHARS).chars().peekable();
    while let Some(c) = chars.next() {
        let ends_acronym = last.is_uppercase() && chars.peek().is_some_and(|next| next.is_lowercase());
        let starts_word = (c.is_uppercase() && (last.is_lowercase() || ends_acronym))
            || c.is_numeric() != last.is_numeric()
            || (c >= phrases::FIRST_UNSPACED) != (last >= phrases::FIRST_UNSPACED);
        if (starts_word || !c.is_alphanumeric()) && !words.ends_with(' ') {
            words.push(' ');
        }
        if c.is_alphanumeric() {
            words.extend(c.to_lowercase());
        }
        last = c;
    }
    format!("{} $", words.trim_end_matches(|c: char| c == ' ' || c.is_numeric()))
}
