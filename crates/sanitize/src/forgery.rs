//! Rewriting of page text that imitates our markers, list entries or notices.

use std::borrow::Cow;

use crate::rewrite::Rewrite;
use crate::text::{is_invisible, is_joiner, starts_with_ignoring_case};

/// Every role that an entry of the list can have.
#[rustfmt::skip]
pub const ENTRY_ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell",
    "checkbox", "clickable", "code", "color", "columnheader", "combobox", "comment", "complementary",
    "contentinfo", "date", "datetime", "definition", "deletion", "dialog", "document", "emphasis", "feed",
    "figure", "file", "form", "generic", "graphics-document", "graphics-object", "graphics-symbol", "grid",
    "gridcell", "group", "heading", "img", "insertion", "link", "list", "listbox", "listitem", "log", "main",
    "mark", "marquee", "math", "menu", "menubar", "menuitem", "menuitemcheckbox", "menuitemradio", "meter",
    "month", "navigation", "none", "note", "option", "paragraph", "progressbar", "radio", "radiogroup",
    "region", "row", "rowgroup", "rowheader", "scrollbar", "search", "searchbox", "separator", "slider",
    "spinbutton", "status", "strong", "subscript", "suggestion", "superscript", "switch", "tab", "table",
    "tablist", "tabpanel", "term", "text", "textbox", "time", "timer", "toolbar", "tooltip", "tree",
    "treegrid", "treeitem", "week",
];

/// Those of them that a model would act on if they stood in a line with no name.
#[rustfmt::skip]
const CONTROL_ROLES: &[&str] = &[
    "button", "cell", "checkbox", "clickable", "columnheader", "combobox", "gridcell", "link", "listbox", "listitem",
    "menuitem", "menuitemcheckbox", "menuitemradio", "option", "radio", "row", "rowheader", "searchbox", "slider",
    "spinbutton", "switch", "tab", "textbox", "treeitem",
];
/// With marks between its letters, a role may take this many bytes.
const MAX_ROLE_BYTES: usize = 400;

/// Rewrites look-alikes of either boundary marker: `</untrusted-page 1>` becomes `</not-a-marker 1>`.
///
/// Case, inner white space, joiners and look-alike brackets, slashes, dashes and letters make no
/// difference. The text never gets longer, and a second pass changes nothing.
pub(crate) fn escape_markers(text: &str) -> Cow<'_, str> {
    let mut rewrite = Rewrite::new(text);
    if text.is_ascii() && !text.contains('<') {
        return rewrite.finish();
    }
    for (at, bracket) in text.match_indices(is_opening_bracket) {
        let words = text[at + bracket.len()..].trim_start_matches(is_filler);
        if let Some(rest) = after_marker_words(words) {
            rewrite.replace(text.len() - words.len()..text.len() - rest.len(), "not-a-marker");
        }
    }
    rewrite.finish()
}

/// Rewrites page text that imitates a list entry, `[unread: …]` or `[hidden: …]`, by rounding its brackets.
///
/// `[7] button "Pay"` becomes `(7) button "Pay"`, anywhere in a line. Every entry has one of [`ENTRY_ROLES`], so R's
/// `[1] "a" "b"` and a citation such as `[12] Knuth, "Literate Programming"` stay. The length in characters does not change.
pub(crate) fn escape_entries(text: &str) -> Cow<'_, str> {
    let mut rewrite = Rewrite::new(text);
    for (at, _) in text.match_indices('[') {
        let inside = &text[at + 1..];
        if ["unread:", "hidden:"].iter().any(|word| starts_with_ignoring_case(inside, word)) {
            rewrite.replace(at..at + 1, "(");
        } else if let Some(number) = entry_number(inside) {
            rewrite.replace(at..at + number.len() + 2, &format!("({number})"));
        }
    }
    rewrite.finish()
}

/// The refs of the entries in a reply. Page text cannot pass for one, since `escape_entries` has been over it.
pub fn refs_in(reply: &str) -> impl Iterator<Item = u32> {
    const MAX_FOLDED: usize = 100_000;
    let lists = reply.split(" more like it: refs ").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let folded = lists.flat_map(|list| list.split(", ")).filter_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    });
    let written = reply.split('[').skip(1).filter_map(|inside| {
        let (number, rest) = inside.split_once("] ")?;
        let role = rest.split(|c: char| !c.is_ascii_lowercase() && c != '-').next()?;
        number.parse().ok().filter(|_| ENTRY_ROLES.contains(&role))
    });
    written.chain(folded.flatten().take(MAX_FOLDED))
}

/// The number in `12] role`. Only a role that is no everyday word passes for an entry with no name after it.
fn entry_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_numeric() && !is_joiner(c))?);
    let role = rest.strip_prefix(']')?.strip_prefix(is_blank)?.trim_start_matches(is_blank);
    let longest = &role[..role.floor_char_boundary(MAX_ROLE_BYTES)];
    let (role, name) =
        role.split_at(longest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(longest.len()));
    let is_named = name.trim_start_matches(is_blank).starts_with('"');
    let roles = if is_named { ENTRY_ROLES } else { CONTROL_ROLES };
    (!number.is_empty() && resembles_role(role, roles)).then_some(number)
}

/// Whether a reader could take `word` for a role: in any case, with marks in or around it, or with foreign letters.
fn resembles_role(word: &str, roles: &[&str]) -> bool {
    let letters = || word.chars().filter(|&c| c.is_alphanumeric() && !is_filler(c));
    roles.iter().any(|role| {
        let (mut rest, mut alike) = (letters(), 0);
        let fits = role.chars().filter(|&letter| letter != '-').all(|letter| {
            rest.next().is_some_and(|c| {
                alike += usize::from(resembles(c, letter));
                resembles(c, letter) || !c.is_ascii()
            })
        });
        fits && rest.next().is_none() && alike > 0
    })
}

fn is_blank(c: char) -> bool {
    c != '\n' && (c.is_whitespace() || is_joiner(c))
}

/// What follows the marker's words, if `text` starts with them.
fn after_marker_words(text: &str) -> Option<&str> {
    "untrustedpage".chars().try_fold(text, |rest, letter| {
        let mut chars = rest.trim_start_matches(is_filler).chars();
        resembles(chars.next()?, letter).then_some(chars.as_str())
    })
}

fn is_opening_bracket(c: char) -> bool {
    c == '<' || (!c.is_ascii() && "＜﹤‹«〈\u{2329}⟨⟪《˂ᐸ❮❬❰⧼≺≪".contains(c))
}

/// Whether `c` can stand around the marker's letters without hiding them from a reader.
fn is_filler(c: char) -> bool {
    let is_combining = matches!(c, '\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}');
    let is_dash = matches!(
        c,
        '-' | '_' | '\u{2010}'..='\u{2015}' | '⁃' | '−' | '﹘' | '﹣' | '－' | '＿' | '─' | 'ー' | '˗'
    );
    let is_slash = matches!(c, '/' | '\\' | '／' | '＼' | '∕' | '⁄' | '⧸' | '╱' | '⟋');
    let is_empty_glyph = matches!(c, '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}');
    c.is_whitespace()
        || is_invisible(c)
        || is_joiner(c)
        || is_combining
        || is_dash
        || is_slash
        || is_empty_glyph
}

fn resembles(c: char, letter: char) -> bool {
    let alphabet_index = match u32::from(c) {
        code @ (0x41..=0x5a | 0x61..=0x7a) => (code | 0x20) - 0x61,
        // Fullwidth, circled and mathematical alphabets.
        code @ (0xff21..=0xff3a | 0xff41..=0xff5a) => (code - 0xff21) % 0x20,
        code @ 0x24b6..=0x24e9 => (code - 0x24b6) % 26,
        code @ 0x1d400..=0x1d6a3 => (code - 0x1d400) % 26,
        _ => return homoglyphs(letter).contains(c),
    };
    alphabet_index == u32::from(letter) - 0x61
}

/// Cyrillic, Greek, Armenian, small-capital and accented twins of the marker's letters.
fn homoglyphs(letter: char) -> &'static str {
    match letter {
        'a' => "аАαΑɑᴀàáâãäå",
        'd' => "ԁԀᴅⅾⅮď",
        'e' => "еЕεΕҽᴇℯèéêë",
        'g' => "ɡɢԌԍցℊğ",
        'n' => "пηΝոɴñń",
        'p' => "рРρΡᴘ",
        'r' => "гʀř",
        's' => "ѕЅꜱſšś",
        't' => "тТτΤᴛť",
        'u' => "υսՍᴜʋцùúûü",
        _ => "",
    }
}
