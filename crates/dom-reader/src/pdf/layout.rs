//! Makes words, lines and paragraphs of glyphs, which a PDF only places one by one.

/// The least room between two words, in ems.
const WORD_GAP: f32 = 0.15;
/// A glyph that is this far above or below the last is on another line, and this far in another paragraph.
const LINE_GAP: f32 = 0.6;
const PARAGRAPH_GAP: f32 = 1.7;
/// A script is at most this share of the size of its line's text, and at least this far off the line, in ems.
const SCRIPT_SIZE: f32 = 0.9;
const SCRIPT_SHIFT: f32 = 0.12;

/// Where a glyph stands on its page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub(super) start: (f32, f32),
    pub(super) end: (f32, f32),
    /// The direction of writing, with a length of 1.
    pub(super) direction: (f32, f32),
    pub(super) size: f32,
}

#[derive(Default)]
pub(super) struct Layout {
    paragraphs: Vec<String>,
    text: String,
    last: Option<Glyph>,
    is_in_script: bool,
}

impl Layout {
    /// Adds a glyph's text. `starts_word` forces a space, where the width of the last glyph was only a guess.
    pub(super) fn push(&mut self, text: &str, glyph: Glyph, starts_word: bool) {
        if let Some(last) = self.last.replace(glyph) {
            let (x, y) = (glyph.start.0 - last.end.0, glyph.start.1 - last.end.1);
            let em = last.size.max(glyph.size);
            let ahead = (x * last.direction.0 + y * last.direction.1) / em;
            let above = (y * last.direction.0 - x * last.direction.1) / em;
            let is_shifted = above.abs() > SCRIPT_SHIFT;
            let leaves_script = is_shifted && std::mem::take(&mut self.is_in_script);
            if above.abs() > PARAGRAPH_GAP {
                self.end_paragraph();
            } else if above.abs() > LINE_GAP {
                self.text.push('\n');
            } else if starts_word || !(-1.0..=WORD_GAP).contains(&ahead) {
                self.text.push(' ');
            } else if is_shifted
                && glyph.size < SCRIPT_SIZE * last.size
                && text.starts_with(char::is_alphanumeric)
            {
                self.text.push(if above > 0.0 { '^' } else { '_' });
                self.is_in_script = true;
            } else if leaves_script && text.starts_with(char::is_alphanumeric) {
                self.text.push(' ');
            }
        }
        self.text.push_str(match text {
            "ﬀ" => "ff",
            "ﬁ" => "fi",
            "ﬂ" => "fl",
            "ﬃ" => "ffi",
            "ﬄ" => "ffl",
            other => other,
        });
    }

    pub(super) fn finish(mut self) -> Vec<String> {
        self.end_paragraph();
        self.paragraphs
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.paragraphs.push(text);
        }
    }
}
