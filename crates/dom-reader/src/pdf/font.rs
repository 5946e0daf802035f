//! What the character codes of a PDF's font stand for, and how wide their glyphs are.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Encoding, Object};

/// The most that a font's character map may unpack to.
pub(super) const MAX_CMAP_BYTES: usize = 1 << 20;
/// The most entries of a font's table of widths that are looked at.
const MAX_WIDTHS: usize = 70_000;
/// The width of a glyph where the font gives none, as the 14 standard fonts need not, in ems.
const USUAL_WIDTH: f32 = 0.5;

pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    /// The number of bytes in a character code.
    pub(super) code_length: usize,
    /// By the first code of a range: its last code, and the width of its glyphs in ems.
    widths: BTreeMap<u32, (u32, f32)>,
    default_width: Option<f32>,
}

impl<'a> Font<'a> {
    pub(super) fn new(document: &'a Document, font: &'a Dictionary) -> Self {
        let is_composite = font.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Type0");
        // The fallback to a one-byte encoding would turn a composite font's glyph numbers into nonsense.
        let encoding = font
            .get_font_encoding_with_limit(document, MAX_CMAP_BYTES)
            .ok()
            .filter(|encoding| !(is_composite && matches!(encoding, Encoding::OneByteEncoding(_))));
        let code_length = if is_composite { 2 } else { 1 };
        let mut this = Self { encoding, code_length, widths: BTreeMap::new(), default_width: None };
        if is_composite {
            this.read_composite_widths(document, font);
        } else {
            this.read_simple_widths(document, font);
        }
        this
    }

    /// The text of a character code, unless the font does not say.
    pub(super) fn text_of(&self, code: &[u8]) -> Option<String> {
        self.encoding.as_ref()?.bytes_to_string(code).ok().filter(|text| text != "\u{fffd}")
    }

    /// A glyph's width in ems.
    pub(super) fn width_of(&self, code: &[u8]) -> f32 {
        let code = code.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let range = self.widths.range(..=code).next_back().filter(|(_, (last, _))| code <= *last);
        range.map(|(_, &(_, width))| width).or(self.default_width).unwrap_or(USUAL_WIDTH)
    }

    pub(super) fn has_widths(&self) -> bool {
        !self.widths.is_empty() || self.default_width.is_some()
    }

    /// How much was read of the table of widths.
    pub(super) fn width_count(&self) -> usize {
        self.widths.len()
    }

    fn read_simple_widths(&mut self, document: &Document, font: &Dictionary) {
        let first = font.get_deref(b"FirstChar", document).ok().and_then(code_in).unwrap_or(0);
        let scale = array(document, font, b"FontMatrix").first().and_then(|scale| scale.as_float().ok());
        self.add_widths(document, first, array(document, font, b"Widths"), scale.unwrap_or(0.001));
    }

    /// The table has entries of two forms: `first [width …]` and `first last width`.
    fn read_composite_widths(&mut self, document: &Document, font: &Dictionary) {
        let descendant = array(document, font, b"DescendantFonts").first();
        let Some(Ok(font)) = descendant.map(|font| resolved(document, font).as_dict()) else { return };
        self.default_width =
            Some(font.get_deref(b"DW", document).and_then(Object::as_float).unwrap_or(1000.0) / 1000.0);
        let mut entries = array(document, font, b"W").iter().map(|entry| resolved(document, entry));
        let mut room = MAX_WIDTHS;
        while let (Some(first), Some(next)) = (entries.next().and_then(code_in), entries.next()) {
            let Some(left) = room.checked_sub(next.as_array().map_or(1, |widths| widths.len().max(1))) else {
                return;
            };
            room = left;
            match (next, code_in(next)) {
                (Object::Array(widths), _) => self.add_widths(document, first, widths, 0.001),
                (_, Some(last)) => {
                    let width = entries.next().and_then(|width| width.as_float().ok()).unwrap_or(0.0);
                    self.widths.insert(first, (last, width / 1000.0));
                }
                _ => return,
            }
        }
    }

    fn add_widths(&mut self, document: &Document, first: u32, widths: &[Object], scale: f32) {
        for (code, width) in (first..=u32::from(u16::MAX)).zip(widths) {
            self.widths.insert(code, (code, resolved(document, width).as_float().unwrap_or(0.0) * scale));
        }
    }
}

fn code_in(object: &Object) -> Option<u32> {
    object.as_i64().ok()?.try_into().ok()
}

fn resolved<'a>(document: &'a Document, object: &'a Object) -> &'a Object {
    document.dereference(object).map_or(object, |(_, target)| target)
}

/// An entry that is an array, or else an empty one.
pub(super) fn array<'a>(document: &'a Document, dictionary: &'a Dictionary, key: &[u8]) -> &'a [Object] {
    dictionary.get_deref(key, document).and_then(Object::as_array).map_or(&[], Vec::as_slice)
}
