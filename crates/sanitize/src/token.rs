//! Which URL parameters, and which words of a log, carry a credential.

use crate::rewrite::Rewrite;
use crate::sensitive::wording::{end_in_credential, words};
use crate::url::MASK;
use crate::{Secrets, clean_url};

/// A parameter whose name ends in one of these carries a credential, once its punctuation is gone.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "accesskey", "accesskeyid", "apikey", "assertion", "authcode", "authenticity", "authkey", "authorization",
    "codeverifier", "credential", "credentials", "jwt", "passcode", "passphrase", "passwd", "password",
    "privatekey", "samlrequest", "samlresponse", "secret", "secretkey", "sessid", "sessionid",
    "sessionkey", "signature", "subscriptionkey", "token",
];

/// A parameter carries a credential if the last word of its name is one of these.
const WORDS: &[&str] = &["auth", "bearer", "csrf", "hmac", "otp", "pass", "pw", "pwd", "sid", "sig", "xsrf"];

/// Names with everyday uses too (`code=DE`, `key=name`), so the value decides.
const DOUBTFUL_WORDS: &[&str] = &["code", "key", "nonce", "state", "ticket"];

/// A parameter with one of these words in its name says where a list goes on, though it may be called a token.
const CURSOR_WORDS: &[&str] = &["after", "before", "continuation", "cursor", "marker", "pagination"];
const CURSOR_ENDINGS: &[&str] = &["nexttoken", "pagetoken", "skiptoken"];

/// The value of a parameter whose name ends in one of these, or what follows one in a route, names a record.
#[rustfmt::skip]
const RECORD_WORDS: &[&str] = &[
    "blob", "commit", "commits", "diff", "guid", "id", "ids", "oid", "rev", "revision", "sha", "tree", "uuid",
];

/// In a route, a UUID without its dashes names a record if it follows one of these.
#[rustfmt::skip]
const COLLECTIONS: &[&str] = &[
    "builds", "datasets", "events", "experiments", "issues", "items", "jobs", "messages", "models", "orders", "pages",
    "posts", "products", "projects", "records", "runs", "tasks", "traces", "users",
];

/// With one of these in its name, an id or a cursor opens a door: `reset_id`.
#[rustfmt::skip]
const GRANTS: &[&str] = &[
    "access", "activation", "auth", "confirm", "invit", "key", "login", "reset", "secret", "sess", "verif",
];

/// Whether a decoded parameter should be hidden.
pub fn is_token(key: &str, value: &str) -> bool {
    let spaced = words(key);
    let key = key.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).to_ascii_lowercase();
    let last_word = key.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let letters: String = key.chars().filter(char::is_ascii_alphanumeric).collect();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| letters.ends_with(ending));
    let may_be_public = !is_jwt(value) && !GRANTS.iter().any(|grant| letters.contains(grant));
    let is_cursor = ends_in(CURSOR_ENDINGS) || spaced.split(' ').any(|word| CURSOR_WORDS.contains(&word));
    if may_be_public && is_cursor {
        return false;
    }
    let names_record = may_be_public
        && !letters.contains("token")
        && (is_object_id(value)
            || spaced.rsplit(' ').nth(1).is_some_and(|word| RECORD_WORDS.contains(&word)));
    ends_in(ENDINGS)
        || WORDS.contains(&last_word)
        || end_in_credential(&spaced)
        || (letters.ends_with("session") && !names_period(value))
        || (DOUBTFUL_WORDS.contains(&last_word) && is_long_code(value))
        || (!names_record && looks_random(value))
}

/// Masks the secrets in free text such as a log's, and its tokens: those in addresses, whole or relative, those that
/// follow their name and `=` or `:`, those that follow `Bearer`, and any JWT.
pub fn mask_tokens(text: &str, secrets: &Secrets) -> String {
    let text = secrets.mask(text);
    let is_delimiter = |c: char| c.is_whitespace() || "\"'`\\<>(){},".contains(c);
    let (mut rewrite, mut name, mut start) = (Rewrite::new(&text), None, 0);
    let mut previous = "";
    for piece in text.split_inclusive(is_delimiter) {
        let word = piece.trim_end_matches(is_delimiter);
        let range = start..start + word.len();
        start += piece.len();
        if word.is_empty() {
            continue;
        }
        // In `"token": "…"` the colon is a word of its own, and in `Bearer …` there is none.
        let is_scheme = word.eq_ignore_ascii_case("bearer");
        if word.ends_with([':', '=']) && !word.trim_end_matches([':', '=']).contains(['=', '/']) || is_scheme
        {
            let own = word.trim_end_matches([':', '=']);
            let is_value = name.is_some_and(|name| is_token(name, own)) && word.ends_with('=');
            if !is_value {
                name = Some(if own.is_empty() { previous } else { own });
                continue;
            }
        }
        let is_named = name.take().is_some_and(|name| is_token(name, "") && !is_plain_word(word));
        if is_named && !secrets.is_only_placeholders(word) {
            rewrite.replace(range, MASK);
        } else if word.contains(['=', '?', '#', '@']) || word.contains("eyJ") {
            rewrite.replace(range, &without_tokens_in_word(word, secrets));
        }
        previous = word;
    }
    rewrite.finish().into_owned()
}

/// After `password:` in a sentence, a word of letters alone is more often "required" than a password.
fn is_plain_word(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ';', '!']);
    word.chars().count() < 16 && word.chars().all(char::is_alphabetic)
}

fn without_tokens_in_word(word: &str, secrets: &Secrets) -> String {
    let cleaned = match word.find("http").filter(|_| word.contains("://")) {
        Some(start) => format!("{}{}", &word[..start], clean_url(&word[start..], secrets)),
        None if word.contains(['?', '#']) || word.contains("://") => clean_url(word, secrets),
        None if word.contains('=') => clean_url(&format!("?{word}"), secrets).split_off(1),
        None => word.to_owned(),
    };
    let is_edge = |c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c);
    let pieces = cleaned.split_inclusive(is_edge).flat_map(|piece| {
        let run = piece.trim_end_matches(is_edge);
        [if is_jwt(run) { MASK } else { run }, &piece[run.len()..]]
    });
    pieces.collect()
}

/// Whether a decoded piece of a route or a fragment should be hidden. `previous` is the piece before it.
pub(crate) fn is_token_in_route(previous: &str, piece: &str) -> bool {
    let previous = previous.to_ascii_lowercase();
    let (kind, rest) = piece.split_once('-').unwrap_or_default();
    let names_record = RECORD_WORDS.contains(&previous.as_str())
        || (RECORD_WORDS.contains(&kind) && !rest.is_empty())
        || ((is_object_id(piece) || (COLLECTIONS.contains(&previous.as_str()) && is_bare_uuid(piece)))
            && !previous.contains("token")
            && !GRANTS.iter().any(|grant| previous.contains(grant)));
    looks_random(piece) && (!names_record || is_jwt(piece))
}

/// A session may be a parliament's or a school's: `2023`, `2023-24`, `spring`, `118th`.
fn names_period(value: &str) -> bool {
    let is_plain = |part: &str| {
        let digits = part.bytes().take_while(u8::is_ascii_digit).count();
        let letters = part.bytes().take_while(u8::is_ascii_alphabetic).count();
        let is_word = letters <= 10 && part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        (letters == part.len() && is_word) || (1..=4).contains(&digits) && part.len() <= digits + 2
    };
    value.len() <= 16 && value.split(['-', '/', ' ', '+', '_']).all(is_plain)
}

/// The id of a record in MongoDB, and in the many services that have copied its form.
fn is_object_id(value: &str) -> bool {
    is_hex(value, 24)
}

fn is_bare_uuid(value: &str) -> bool {
    is_hex(value, 32)
}

fn is_hex(value: &str, digits: usize) -> bool {
    value.len() == digits && value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_jwt(value: &str) -> bool {
    value.starts_with("eyJ") && value.matches('.').count() >= 2
}

/// Whether `text` is a JWT, or has the shape of random bytes in hex, base 36 or base64.
///
/// Slugs, dates, numbers, UUIDs and identifiers in code do not.
fn looks_random(text: &str) -> bool {
    const MIN_LENGTH: usize = 20;
    let text = text.trim_end_matches('=');
    let is_token_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.+/~:|$ ".contains(&byte);
    if text.len() < MIN_LENGTH || text.contains("://") || !text.bytes().all(is_token_byte) {
        return false;
    }
    let runs = || text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| run.len() >= 8);
    if runs().any(|run| run.starts_with(b"eyJ") || is_long_hex(run)) {
        return true;
    }
    let sum = |measure: fn(&[u8]) -> usize| runs().map(measure).sum::<usize>();
    let length = sum(<[u8]>::len);
    if length < MIN_LENGTH || runs().all(|run| run.len() < 14) {
        return false;
    }
    let capitals = sum(|run| run.iter().filter(|byte| byte.is_ascii_uppercase()).count());
    // In random text about 45% of neighbours are breaks, and with both cases 15% of letters are in words.
    sum(breaks) * 6 >= length && (capitals == 0 || sum(letters_in_words) * 5 < length * 2)
}

fn is_long_code(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    value.len() >= 10 && has(u8::is_ascii_alphabetic) && has(u8::is_ascii_digit)
}

fn is_long_hex(run: &[u8]) -> bool {
    run.len() >= 32 && run.iter().all(u8::is_ascii_hexdigit)
}

/// How often a letter meets a digit, or a capital follows a small letter.
fn breaks(run: &[u8]) -> usize {
    let is_break = |[a, b]: &&[u8; 2]| {
        a.is_ascii_digit() != b.is_ascii_digit() || (a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    run.array_windows().filter(is_break).count()
}

/// How many letters stand in rows of three or more small ones with a vowel among them.
fn letters_in_words(run: &[u8]) -> usize {
    let is_word = |row: &&[u8]| row.len() >= 3 && row.iter().any(|byte| b"aeiouy".contains(byte));
    run.split(|byte| !byte.is_ascii_lowercase()).filter(is_word).map(<[u8]>::len).sum()
}
