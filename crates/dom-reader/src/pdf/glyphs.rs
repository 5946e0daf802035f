//! A device that draws nothing, and notes where a page's letters and pictures land.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::hayro_syntax::{Pdf, page::Page};
use hayro_interpret::kurbo::{BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, InterpreterWarning, RenderContent, SoftMask, TransformExt, interpret_page,
};
use lopdf::{Object, decode_text_string};

use super::DAMAGED;
use super::layout::{Block, lay_out};
use super::words::Piece;

/// Glyphs are measured in thousandths of their size.
const EM: f64 = 1000.0;
/// The rest of a page with more text is declared as unread.
const MAX_PAGE_TEXT_BYTES: usize = 1 << 20;
/// Pictures that cover less of a page than this share are taken for logos and icons.
const MIN_PICTURE_SHARE: f64 = 0.04;

#[derive(Default)]
struct Recorder {
    pieces: Vec<Piece>,
    bytes: usize,
    picture_area: f64,
    /// How many marked sequences are open.
    depth: usize,
    /// The outermost of those that says what its glyphs stand for: its depth, its first piece and that text.
    actual_text: Option<(usize, usize, String)>,
}

/// The text of a page, and then what could not be read of it.
pub(super) fn read<'a>(page: &Page<'a>, pdf: &'a Pdf, cache: &InterpreterCache<'a>) -> Vec<Block> {
    let lacks_font = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&lacks_font);
    let settings = InterpreterSettings {
        warning_sink: Arc::new(move |warning| {
            flag.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
        }),
        render_content: RenderContent::PAGE,
        ..InterpreterSettings::default()
    };
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut context =
        Context::new(page.initial_transform(false).to_kurbo(), area, cache, pdf.xref(), settings);
    let mut recorder = Recorder::default();
    interpret_page(page, &mut context, &mut recorder);

    let Recorder { mut pieces, bytes, picture_area, .. } = recorder;
    let unmapped = pieces.iter().filter(|piece| piece.text.contains(char::REPLACEMENT_CHARACTER)).count();
    if unmapped == pieces.len() {
        pieces.clear();
    }
    let share = picture_area / area.area();
    let unread = [
        (
            unmapped > 0 || lacks_font.load(Ordering::Relaxed),
            "text in a font that does not say which letters it draws",
        ),
        (share >= 0.5, "a picture that fills this page, such as a scan"),
        ((MIN_PICTURE_SHARE..0.5).contains(&share), "the pictures on this page"),
        (bytes > MAX_PAGE_TEXT_BYTES, DAMAGED),
    ];
    let mut blocks = lay_out(pieces);
    blocks.extend(unread.into_iter().filter(|(holds, _)| *holds).map(|(_, reason)| Block::Unread(reason)));
    blocks
}

impl<'a> Device<'a> for Recorder {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) if !is_no_letter(letter) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                _ => char::REPLACEMENT_CHARACTER.to_string(),
            };
            self.bytes += text.len() + 1;
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (ahead, advance) = match run.writing_mode() {
                WritingMode::Vertical => (Vec2::new(0.0, -1.0), EM),
                WritingMode::Horizontal => (Vec2::new(1.0, 0.0), width.map_or(EM / 2.0, f64::from)),
            };
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let direction = transform * ahead.to_point() - origin;
            let size = (transform * Point::new(0.0, EM) - origin).length();
            let angle = direction.atan2().to_degrees().round();
            let along = Vec2::from_angle(angle.to_radians());
            let (start, baseline) = (along.dot(origin.to_vec2()), along.cross(origin.to_vec2()));
            let end = start + advance * direction.length();
            if self.bytes <= MAX_PAGE_TEXT_BYTES && size > 0.0 && (end + baseline + size).is_finite() {
                self.pieces.push(Piece { text, angle: angle as i16, start, end, baseline, size });
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.picture_area +=
            props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.depth += 1;
        if self.actual_text.is_none()
            && let Some(text) =
                properties.and_then(|properties| properties.get::<object::String<'_>>(b"ActualText"))
            && self.bytes <= MAX_PAGE_TEXT_BYTES
            && let Ok(text) = decode_text_string(&Object::string_literal(text.as_bytes()))
        {
            self.bytes += text.len();
            self.actual_text = Some((self.depth, self.pieces.len(), text));
        }
    }

    fn end_marked_content(&mut self) {
        if let Some((_, first, text)) = self.actual_text.take_if(|(depth, ..)| *depth == self.depth) {
            let joined = self.pieces.drain(first..).reduce(|whole, piece| {
                let is_beside = (piece.baseline - whole.baseline).abs() < whole.size;
                if is_beside {
                    Piece { start: whole.start.min(piece.start), end: whole.end.max(piece.end), ..whole }
                } else {
                    whole
                }
            });
            self.pieces.extend(joined.filter(|_| !text.is_empty()).map(|piece| Piece { text, ..piece }));
        }
        self.depth = self.depth.saturating_sub(1);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}

/// A control character, or one for private use.
fn is_no_letter(letter: char) -> bool {
    (letter.is_control() && !letter.is_whitespace()) || ('\u{e000}'..='\u{f8ff}').contains(&letter)
}
