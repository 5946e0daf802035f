//! Fields that a model may neither read nor fill from its own text.

use std::fmt;

use crate::text::first_chars;
use crate::{Error, ErrorKind, Secrets, Typed, holds_card_number};

mod phrases;

/// What a page says about a field. A hint that the page does not give is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldHints<'a> {
    /// The `type` of an `input`, or else the tag name.
    pub kind: &'a str,
    /// The `autocomplete` attribute.
    pub autocomplete: &'a str,
    /// The `name` attribute.
    pub name: &'a str,
    /// The `id` attribute.
    pub id: &'a str,
    /// The label, or accessible name.
    pub label: &'a str,
    /// The `placeholder` attribute.
    pub placeholder: &'a str,
}

/// What a sensitive field holds. It displays as a noun phrase, such as "a password".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// Judges a field by its type, its `autocomplete`, and the words of its label, placeholder, name and ID.
///
/// Controls that take no text are never sensitive. The caller remembers a field that once was, since a
/// "show password" button changes the type.
pub fn sensitivity(field: &FieldHints<'_>) -> Option<Sensitivity> {
    let kind = field.kind.trim().to_ascii_lowercase();
    if phrases::KINDS_WITHOUT_TEXT.contains(&kind.as_str()) {
        return None;
    }
    let autocomplete = field.autocomplete.to_ascii_lowercase();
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
    let [label, placeholder, name, id] = [field.label, field.placeholder, field.name, field.id].map(words);
    // Names and IDs often repeat the form's own (`password_reset_contact`), so a plain label outranks them.
    if phrases::is_about_something_else(&label) {
        return phrases::named_by(&label);
    }
    [label, placeholder, name, id].iter().find_map(|words| phrases::named_by(words))
}

/// Decides whether `typed` may go into a field, and replaces its placeholders.
///
/// Only placeholders get into a sensitive field, or the empty string, which clears it.
///
/// # Errors
///
/// [`ErrorKind::SensitiveField`] for other text in such a field, and for a card number in any field.
/// Otherwise as for [`Secrets::expand`].
pub fn check_typing(
    typed: &str,
    field: Option<Sensitivity>,
    frame_origin: &str,
    secrets: &Secrets,
) -> Result<Typed, Error> {
    let problem = match field {
        Some(held) if !typed.is_empty() && !secrets.is_only_placeholders(typed) => {
            format!("This field takes {held}, which is never typed from your own text.")
        }
        _ if holds_card_number(typed) => {
            "The text holds a card number, which is never typed into any field.".into()
        }
        _ => return secrets.expand(typed, frame_origin),
    };
    let advice = match secrets.usable_at(frame_origin).join(", ") {
        usable if usable.is_empty() => "No secret placeholder is set up for this site, so".into(),
        usable => format!("Give browser_fill a secret placeholder alone ({usable}), or"),
    };
    let message = format!("{problem} {advice} call browser_handoff for the person to type it.");
    Err(Error::new(ErrorKind::SensitiveField, message))
}

/// The words of a hint in lower case between `^` and `$`, less a closing number: `userPIN2` is `^ user pin $`.
fn words(hint: &str) -> String {
    const LONGEST_HINT: usize = 200;
    let mut words = String::from("^ ");
    let mut last = ' ';
    let mut chars = first_chars(hint, LONGEST_HINT).chars().peekable();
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
