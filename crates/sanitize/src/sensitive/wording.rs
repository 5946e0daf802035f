//! Whether a text asks for a secret, only mentions one, or names something else.

use std::ops::Range;

use super::languages::Term;
use super::{Sensitivity, phrases};
use crate::text::{first_chars, is_invisible, is_joiner};
use crate::unicode::without_accents;

const MAX_HINT_CHARS: usize = 200;

/// The lengths of a UUID's groups of digits.
const UUID_GROUPS: [usize; 5] = [8, 4, 4, 4, 12];
const MIN_HASH_DIGITS: usize = 8;

/// What a label or a placeholder asks for, if it is sensitive. Each clause is judged by itself.
pub(super) fn named_in_prose(text: &str) -> Option<Sensitivity> {
    let clauses =
        first_chars(text, MAX_HINT_CHARS).split(['(', ')', '?', '!', ';', ',', '—', '、', '，', '،']);
    let clauses: Vec<_> =
        clauses.flat_map(|clause| clause.split(". ")).map(words).filter(|clause| clause != "^ $").collect();
    let (mut mentioned, mut says_more, mut has_stand_in) = (None, false, false);
    for clause in clauses.iter().filter(|clause| !is_card_as_example(clause, &clauses, text)) {
        let Some((phrase, sensitivity)) = asking_phrase(clause) else {
            says_more = true;
            has_stand_in |= holds(phrases::STAND_INS, clause);
            continue;
        };
        let Some(lead) = text_before_mention(clause, &phrase) else { return Some(sensitivity) };
        mentioned = Some(sensitivity);
        // "Do not share your password" says nothing else of its field, and "Tell us more but do not…" does.
        says_more |= lead.split_whitespace().count() > 3 || holds(phrases::CONTACT, clause);
        has_stand_in |= holds(phrases::STAND_INS, lead);
    }
    mentioned.filter(|_| has_stand_in || !says_more)
}

/// Whether a clause names a card only as a value that the field may be given: after "such as", or in a list.
fn is_card_as_example(clause: &str, clauses: &[String], text: &str) -> bool {
    let Some((phrase, Sensitivity::Card)) = sensitive_phrase(clause) else { return false };
    // "Card number, e.g. 4242" asks for the card all the same.
    let whole = words(text);
    let lead = whole.split(clause[phrase.clone()].trim_matches([' ', '^', '$'])).next().unwrap_or_default();
    let is_card_itself = clause[phrase].ends_with("card $");
    (is_card_itself && clauses.len() >= 3) || holds(Term::Example.phrases(), lead)
}

/// What a field's name or ID asks for, if it is sensitive.
pub(super) fn named_in_identifier(identifier: &str) -> Option<Sensitivity> {
    named_by(&words(identifier))
}

/// A hint's runs of letters and digits, less any UUID or hash, whose random digits now and then spell `2fa`.
fn without_generated_ids(hint: &str) -> String {
    let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_uuid = |groups: &[&str]| {
        groups.iter().zip(UUID_GROUPS).all(|(group, length)| group.len() == length && is_hex(group))
    };
    let mut parts: Vec<_> = hint.split(|c: char| !c.is_alphanumeric()).collect();
    while let Some(start) = parts.windows(UUID_GROUPS.len()).position(is_uuid) {
        parts.drain(start..start + UUID_GROUPS.len());
    }
    parts.retain(|part| part.len() < MIN_HASH_DIGITS || !is_hex(part));
    parts.join(" ")
}

/// What `words` ask for, if it is sensitive.
fn named_by(words: &str) -> Option<Sensitivity> {
    asking_phrase(words).map(|(_, sensitivity)| sensitivity)
}

/// Whether a label names a purpose that is no secret, whatever the field's name and ID say.
pub(super) fn is_about_something_else(label: &str) -> bool {
    let words = words(label);
    let asks_for_contact = first_of(phrases::CONTACT, &words).is_some_and(|contact| {
        contact.start == 1
            || words[..contact.start].ends_with(" your") && !holds(phrases::PREPOSITIONS, &words)
    });
    let is_qualified = sensitive_phrase(&words).is_some() && asking_phrase(&words).is_none();
    (asks_for_contact && !holds(phrases::STAND_INS, &words))
        || is_qualified
        || holds(Term::TopicBefore.phrases(), &words)
        || holds(phrases::PUBLIC_CODES, &words)
        || holds(phrases::CARD_DETAILS, &words)
}

pub(super) fn mentions_code(text: &str) -> bool {
    holds(Term::BareCode.phrases(), &words(text))
}

pub(super) fn names_public_code(text: &str) -> bool {
    holds(phrases::PUBLIC_CODES, &words(text))
}

/// Whether a field's `own` hints name nothing sensitive but a "PIN code", and it is part of an address.
pub(super) fn is_postal_pin(own: &[&str], neighbours: &str) -> bool {
    let own: Vec<_> = own.iter().map(|hint| words(hint)).collect();
    let is_pin = |hint: &str| hint.contains(" pin code ") || hint == "^ pin $";
    let names_other = |hint: &str| {
        hint != "^ pin $" && named_by(&hint.replace(" pin code ", " ")).is_some()
            || holds(&[" card ", " security ", " login "], hint)
    };
    let is_address = |hint: &str| holds(phrases::ADDRESS, hint);
    own.iter().any(|hint| is_pin(hint))
        && !own.iter().any(|hint| names_other(hint))
        && (own.iter().any(|hint| is_address(hint))
            || neighbours.lines().any(|line| is_address(&words(line))))
}

/// Whether the name of a secret says that it is a password, a code or a card's.
pub(crate) fn names_credential(name: &str) -> bool {
    let words = words(name);
    let is_public = holds(phrases::PUBLIC_CODES, &words) || holds(phrases::CARD_DETAILS, &words);
    let is_named = holds(phrases::SECRET_NAMES, &words)
        || holds(Term::BareCode.phrases(), &words.replace(" token ", " "));
    (is_named && !is_public) || sensitive_phrase(&words).is_some()
}

/// Whether the [`words`] of a parameter's name end in a password, a code or a token, in any language.
pub(crate) fn end_in_credential(words: &str) -> bool {
    let text = words.trim_end_matches([' ', '$']);
    let mut phrases = [Term::Password, Term::OneTimeCode, Term::Token].into_iter().flat_map(Term::phrases);
    phrases.any(|phrase| text.ends_with(phrase.trim_end_matches([' ', '$'])))
}

/// The words of a hint in lower case between `^` and `$`, less a closing number: `userPIN2` is `^ user pin $`.
pub(crate) fn words(hint: &str) -> String {
    let mut words = String::from("^ ");
    let mut last = ' ';
    let hint = first_chars(hint, MAX_HINT_CHARS).replace(|c| is_invisible(c) || is_joiner(c), "");
    let hint = without_generated_ids(&without_accents(&hint));
    let mut chars = hint.chars().peekable();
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

fn sensitive_phrase(words: &str) -> Option<(Range<usize>, Sensitivity)> {
    let tables = [
        (Term::Card, Sensitivity::Card),
        (Term::OneTimeCode, Sensitivity::OneTimeCode),
        (Term::Password, Sensitivity::Password),
    ];
    tables.into_iter().find_map(|(term, kind)| Some((first_of(term.phrases(), words)?, kind)))
}

/// The sensitive phrase in `words`, unless the words around it make it name something else.
fn asking_phrase(words: &str) -> Option<(Range<usize>, Sensitivity)> {
    let (phrase, sensitivity) = sensitive_phrase(words)?;
    let (head, tail) = (&words[..phrase.end], &words[phrase.start..]);
    let is_other_kind = match sensitivity {
        Sensitivity::Card => {
            // Some languages put the kind of card after its number.
            holds(Term::OtherCard.phrases(), head) || is_followed_by(Term::OtherCard, words, &phrase)
        }
        Sensitivity::OneTimeCode => {
            words[phrase.clone()] == *" digit code " && holds(phrases::PUBLIC_CODES, words)
        }
        Sensitivity::Password => false,
    };
    // "Email to reset your password", but "Email account password" and "Check your email for the code".
    let serves_contact = first_of(phrases::CONTACT, head).is_some_and(|contact| {
        let lead = &head[..=contact.start];
        holds(&[" to ", " for "], &head[contact.end - 1..])
            && !holds(phrases::PREPOSITIONS, lead)
            && !lead.contains(" check ")
            && !holds(phrases::STAND_INS, &words[..phrase.start.max(contact.end)])
    });
    let ends_in_contact = holds(phrases::CONTACT_ENDINGS, tail) && !holds(phrases::PREPOSITIONS, tail);
    let is_other = is_other_kind
        || serves_contact
        || ends_in_contact
        || holds(Term::TopicBefore.phrases(), head)
        || is_followed_by(Term::TopicAfter, words, &phrase);
    (!is_other).then_some((phrase, sensitivity))
}

/// If a clause only mentions its sensitive phrase, the words before those that say so.
fn text_before_mention<'a>(clause: &'a str, phrase: &Range<usize>) -> Option<&'a str> {
    match first_of(Term::Mention.phrases(), &clause[..phrase.end]) {
        Some(cue) => Some(&clause[..cue.start + usize::from(clause[cue.start..].starts_with(' '))]),
        None => is_followed_by(Term::MentionAfter, clause, phrase).then_some(""),
    }
}

/// Whether the next word after a phrase is one of a term's.
fn is_followed_by(term: Term, words: &str, phrase: &Range<usize>) -> bool {
    let rest = words[phrase.end..].trim_start();
    term.phrases().iter().any(|next| rest.starts_with(next.trim_start()))
}

fn holds(phrases: &[impl AsRef<str>], words: &str) -> bool {
    first_of(phrases, words).is_some()
}

fn first_of(phrases: &[impl AsRef<str>], words: &str) -> Option<Range<usize>> {
    // `contains` is much faster than `find`, and most phrases are absent.
    let found = phrases
        .iter()
        .map(AsRef::as_ref)
        .filter(|phrase| phrase.len() <= words.len() && words.contains(phrase));
    found.filter_map(|phrase| words.find(phrase).map(|at| at..at + phrase.len())).min_by_key(|at| at.start)
}
