//! Makes words of the glyphs on one line, which a PDF only places one by one.

use icu_normalizer::ComposingNormalizerBorrowed;
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};

/// The least room between two words, in ems.
const WORD_GAP: f64 = 0.15;
/// A script is at most this share of the size of its line's text, and at least this far off the line, in ems.
const SCRIPT_SIZE: f64 = 0.9;
const SCRIPT_SHIFT: f64 = 0.12;

/// A glyph, or several that stand for one text. It is measured along its direction of writing, and across that.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) text: String,
    /// The direction, in degrees.
    pub(super) angle: i16,
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
}

/// The text of pieces that stand from left to right, in the order in which it is read.
pub(super) fn text_of(pieces: &[Piece]) -> String {
    let (mut parts, mut is_in_script, mut end) = (Vec::new(), false, f64::NEG_INFINITY);
    let mut last: Option<&Piece> = None;
    for piece in pieces {
        if let Some(last) = last.replace(piece) {
            let em = last.size.max(piece.size);
            let (ahead, above) = ((piece.start - end) / em, (piece.baseline - last.baseline) / em);
            let is_shifted = above.abs() > SCRIPT_SHIFT;
            let leaves_script = is_shifted && std::mem::take(&mut is_in_script);
            let is_word = piece.text.starts_with(char::is_alphanumeric);
            if ahead > WORD_GAP || (leaves_script && is_word) {
                parts.push(" ");
            } else if is_shifted && piece.size < SCRIPT_SIZE * last.size && is_word {
                parts.push(if above > 0.0 { "^" } else { "_" });
                is_in_script = true;
            }
        }
        end = end.max(piece.end);
        parts.push(piece.text.as_str());
    }
    let mut text = String::new();
    for letter in in_reading_order(parts).into_iter().flat_map(str::chars) {
        // Ligatures, and the forms that Arabic letters take in a word.
        if matches!(letter, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefe}') {
            text.extend(ComposingNormalizerBorrowed::new_nfkc().normalize_iter(std::iter::once(letter)));
        } else {
            text.push(letter);
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Undoes the bidirectional algorithm, which for a plain line is its own inverse.
fn in_reading_order(parts: Vec<&str>) -> Vec<&str> {
    let firsts: String = parts
        .iter()
        .map(|part| part.chars().next().filter(|c| !c.is_whitespace() && !c.is_control()).unwrap_or(' '))
        .collect();
    let count = |classes: &[BidiClass]| {
        firsts.chars().filter(|&letter| classes.contains(&bidi_class(letter))).count()
    };
    let (from_right, from_left) = (count(&[BidiClass::R, BidiClass::AL]), count(&[BidiClass::L]));
    if from_right == 0 {
        return parts;
    }
    let info =
        BidiInfo::new(&firsts, Some(if from_right >= from_left { Level::rtl() } else { Level::ltr() }));
    let levels: Vec<_> = firsts.char_indices().map(|(at, _)| info.levels[at]).collect();
    BidiInfo::reorder_visual(&levels).into_iter().map(|index| parts[index]).collect()
}
