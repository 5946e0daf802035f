//! Which URL parameters carry a credential.

/// A parameter whose name ends in one of these carries a credential, once its punctuation is gone.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "accesskey", "accesskeyid", "apikey", "assertion", "authcode", "authenticity", "authkey", "authorization",
    "codeverifier", "credential", "credentials", "jwt", "passcode", "passphrase", "passwd", "password",
    "privatekey", "samlrequest", "samlresponse", "secret", "secretkey", "sessid", "session", "sessionid",
    "sessionkey", "signature", "subscriptionkey", "token",
];

/// A parameter carries a credential if the last word of its name is one of these.
const WORDS: &[&str] = &["auth", "bearer", "csrf", "hmac", "otp", "pass", "pw", "pwd", "sid", "sig", "xsrf"];

/// Names with everyday uses too (`code=DE`, `key=name`), so the value decides.
const DOUBTFUL_WORDS: &[&str] = &["code", "key", "nonce", "state", "ticket"];

/// Whether a decoded parameter should be hidden.
pub(crate) fn is_token(key: &str, value: &str) -> bool {
    let key = key.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).to_ascii_lowercase();
    let last_word = key.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let letters: String = key.chars().filter(char::is_ascii_alphanumeric).collect();
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || WORDS.contains(&last_word)
        || (DOUBTFUL_WORDS.contains(&last_word) && is_long_code(value))
        || looks_random(value)
}

/// Whether `text` is a JWT, or has the shape of random bytes in hex, base 36 or base64.
///
/// Slugs, dates, numbers, UUIDs and identifiers in code do not.
pub(crate) fn looks_random(text: &str) -> bool {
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
