//! From the bytes of a file to its text.
//!
//! A file has lost its HTTP headers, and editors change its encoding without changing its
//! `<meta charset>`. So, unlike a browser, this believes the bytes before the declaration.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use pagehand_sanitize::Error;
use regex::bytes::Regex;

use super::refusal;

/// How many bytes tell what sort of file it is, and how many may come before a declaration.
const SNIFFED: usize = 1_024;
const PRESCANNED: usize = 64 << 10;

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"PK\x03\x04", "a ZIP archive or an Office document"),
    (b"bplist00", "a Safari web archive"),
    (b"{\\rtf", "an RTF document"),
];

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(not_html(what));
    }
    let text = match utf_32(bytes) {
        Some(text) => text.into(),
        None => encoding(bytes).decode_with_bom_removal(bytes).0,
    };
    let head = &text[..text.floor_char_boundary(SNIFFED)];
    if text.trim().is_empty() {
        Err(refusal("The file is empty. Save the page again, or open its URL."))
    } else if is_binary(head) {
        Err(not_html("binary"))
    } else if is_mhtml(head) {
        Err(not_html("an MHTML archive"))
    } else {
        Ok(text)
    }
}

fn not_html(what: &str) -> Error {
    refusal(format!("The file is {what}, not HTML. Give the page as a plain .html file, or open its URL."))
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some(wide) = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or_else(|| bare_utf_16(bytes))
    {
        return wide;
    }
    if bytes.is_ascii() {
        let has_shifts = bytes.windows(3).any(|shift| matches!(shift, b"\x1b$B" | b"\x1b$@"));
        return if has_shifts { ISO_2022_JP } else { UTF_8 };
    }
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    match declared(bytes) {
        // Legacy text is now and then valid UTF-8 by chance, but never for the most part.
        _ if sound > broken * 4 => UTF_8,
        Some(declared) if declared == UTF_8 && sound >= broken => UTF_8,
        Some(declared) if declared == X_USER_DEFINED => WINDOWS_1252,
        Some(declared) if declared != UTF_8 && declared.is_ascii_compatible() => declared,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"(?is-u)<!--.*?-->|<(?:meta|\?xml)\s[^>]*?(?:charset|encoding)\s*=\s*["']?\s*([\w:.-]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let head = &bytes[..bytes.len().min(PRESCANNED)];
    DECLARATION.captures_iter(head).find_map(|found| Encoding::for_label(found.get(1)?.as_bytes()))
}

/// Markup is ASCII, so in UTF-16 many of its bytes are zero, and all on one side.
fn bare_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes[..bytes.len().min(SNIFFED)].as_chunks::<2>().0;
    let has_markup = |read: fn([u8; 2]) -> u16| {
        let count = |wanted: &[u8]| {
            units.iter().filter(|&&unit| wanted.iter().any(|&byte| read(unit) == u16::from(byte))).count()
        };
        let ascii = units.iter().filter(|&&unit| (1..0x80).contains(&read(unit))).count();
        count(b"\0") == 0 && (ascii * 2 > units.len() || (count(b"<") > 0 && count(b">") > 0))
    };
    let order = [(UTF_16LE, u16::from_le_bytes as fn(_) -> _), (UTF_16BE, u16::from_be_bytes)];
    order.into_iter().find(|&(_, read)| has_markup(read)).map(|(encoding, _)| encoding)
}

fn utf_32(bytes: &[u8]) -> Option<String> {
    let (read, rest): (fn([u8; 4]) -> u32, _) = match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => (u32::from_le_bytes, rest),
        [0, 0, 0xfe, 0xff, rest @ ..] => (u32::from_be_bytes, rest),
        _ => return None,
    };
    let chars = rest.as_chunks::<4>().0.iter().map(|&unit| char::from_u32(read(unit)));
    Some(chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// Whether control characters are more than the few strays that an editor leaves.
fn is_binary(head: &str) -> bool {
    let controls = head.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)).count();
    controls > 2 && controls * 50 > head.len() && !head.trim_start().starts_with('<')
}

fn is_mhtml(head: &str) -> bool {
    let head = head.to_ascii_lowercase();
    !head.trim_start().starts_with('<')
        && head.contains("mime-version:")
        && head.contains("multipart/related")
}
