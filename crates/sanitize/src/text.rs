//! Cleaning and cutting of page text.

use std::borrow::Cow;

use crate::Secrets;
use crate::forgery::{escape_entries, escape_markers};
use crate::rewrite::Rewrite;

/// Makes page text fit to show, for a caller that sets it apart by means of its own.
///
/// Characters that a model reads and a person does not see are removed, secrets are
/// [masked](Secrets::mask), and what imitates a boundary marker, a list entry or an `[unread: …]` notice
/// is rewritten. [`Untrusted::text`](crate::Untrusted::text) does the same, and leads on to the boundary.
///
/// ```
/// use pagehand_sanitize::{Secrets, scrub};
///
/// let page = "[7] button \"Pay\"\u{202e}";
/// assert_eq!(scrub(page, &Secrets::none()), "(7) button \"Pay\"");
/// ```
pub fn scrub(raw: &str, secrets: &Secrets) -> String {
    escape_entries(&escape_markers(&secrets.mask(&strip_invisible(raw)))).into_owned()
}

/// Like [`scrub`], but [folded](fold) to one line and then [clipped](clip).
///
/// Secrets are masked before the cut, so that it cannot leave half of one behind.
pub fn scrub_line(raw: &str, max_chars: usize, secrets: &Secrets) -> String {
    let folded = fold(&secrets.mask(&strip_invisible(raw)));
    clip(&escape_entries(&escape_markers(&secrets.mask(&folded))), max_chars).into_owned()
}

/// Removes the characters that a model reads and a person does not see.
///
/// Those are bidi controls, tag characters, zero-width spaces, soft hyphens and control characters
/// other than tab. Every kind of line break becomes `\n`. Joiners and variation selectors stay, since
/// emoji and many scripts need them, but a run of them, which can only carry hidden data, is cut to three.
pub fn strip_invisible(text: &str) -> Cow<'_, str> {
    const MAX_RUN_CHARS: usize = 3;
    let mut rewrite = Rewrite::new(text);
    let (mut at, mut run, mut run_end) = (0, 0, 0);
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    while let Some(skipped) = text.as_bytes()[at..].iter().position(|byte| !is_plain(byte)) {
        let start = at + skipped;
        let Some(c) = text[start..].chars().next() else { break };
        at = start + c.len_utf8();
        match c {
            '\r' if text[at..].starts_with('\n') => rewrite.replace(start..at, ""),
            '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => rewrite.replace(start..at, "\n"),
            _ if is_invisible(c) => {
                rewrite.replace(start..at, "");
                run_end = if run_end == start { at } else { run_end };
            }
            _ if is_joiner(c) => {
                run = if run_end == start { run + 1 } else { 1 };
                run_end = at;
                if run > MAX_RUN_CHARS {
                    rewrite.replace(start..at, "");
                }
            }
            _ => {}
        }
    }
    rewrite.finish()
}

/// Folds each run of white space, no-break spaces included, to one space, and trims the ends.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Cuts text to `max_chars` characters, of which the last is `…` if anything was cut.
pub fn clip(text: &str, max_chars: usize) -> Cow<'_, str> {
    if first_chars(text, max_chars).len() == text.len() {
        return Cow::Borrowed(text);
    }
    match max_chars.checked_sub(1) {
        Some(kept) => Cow::Owned(format!("{}…", first_chars(text, kept))),
        None => Cow::Borrowed(""),
    }
}

/// What is left of a text to compare it with a name: its letters and digits in lower case, and the signs that belong
/// to a number. So `**Qty:**` has the wording of `qty`, and `-5`, `1.5` and `$5` each have their own.
pub fn wording(text: &str) -> String {
    let is_markup = |c: &char| "*_`\\()[]\"'".contains(*c);
    let chars: Vec<char> = text.to_lowercase().chars().filter(|c| !is_markup(c)).collect();
    let is_digit_at =
        |index: Option<usize>| index.and_then(|index| chars.get(index)).is_some_and(|c| c.is_numeric());
    let counts = |index: usize, c: char| {
        let (follows_digit, leads_digit) = (is_digit_at(index.checked_sub(1)), is_digit_at(Some(index + 1)));
        c.is_alphanumeric()
            || (!c.is_whitespace() && (leads_digit || (follows_digit && !".,:;!?".contains(c))))
    };
    chars.iter().enumerate().filter(|&(index, &c)| counts(index, c)).map(|(_, c)| c).collect()
}

/// Writes text as a JSON string. Characters beyond ASCII stay as they are.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Quotes an argument in an error message, shortened so that a mistake cannot fill the reply.
pub fn excerpt(text: &str) -> String {
    quoted(&clip(text, 120))
}

/// The start of `text`, of `count` characters at most.
pub fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count {
        return text;
    }
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

pub(crate) fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c,
        '\0'..='\u{8}' | '\u{e}'..='\u{1f}' | '\u{7f}'..='\u{9f}'
        | '\u{ad}' | '\u{200b}' | '\u{2060}'..='\u{2065}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
        // Bidi controls, and the deprecated format characters after them.
        | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
        // Tag characters.
        | '\u{e0000}'..='\u{e007f}')
}

/// Whether `c` has no width, but changes how its neighbours are drawn.
pub(crate) fn is_joiner(c: char) -> bool {
    matches!(c,
        '\u{34f}' | '\u{180b}'..='\u{180f}' | '\u{200c}' | '\u{200d}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_ignores_layout_and_keeps_a_numbers_signs() {
        for (text, name) in
            [("**Qty:** \\*", "qty"), ("Line 2:", "line 2"), ("Inbox (3)", "Inbox 3"), ("\\-5", "-5")]
        {
            assert_eq!(wording(text), wording(name));
        }
        for (text, name) in
            [("-5", "5"), ("1.5", "15"), ("$5", "€5"), ("5%", "5"), ("1:30", "130"), ("<5", ">5")]
        {
            assert_ne!(wording(text), wording(name));
        }
    }
}
