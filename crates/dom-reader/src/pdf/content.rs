//! Follows the text operators of a page's content stream (ISO 32000-1, 9.3 and 9.4), and ignores all others.

use std::collections::HashMap;
use std::rc::Rc;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::MAX_STREAM_BYTES;
use super::font::{Font, MAX_CMAP_BYTES, array};
use super::layout::{Glyph, Layout};

const MAX_CHARACTERS: usize = 8_000_000;
/// The most bytes of content that one file has read. A form counts each time that it is drawn.
const MAX_CONTENT_BYTES: usize = 256 << 20;
/// What starting on a form counts as, so that empty ones cannot be drawn without end.
const FORM_COST: usize = 256;
const MAX_FORM_DEPTH: usize = 8;
const MAX_SAVED_STATES: usize = 256;
const MAX_PAGE_TREE_DEPTH: usize = 32;

const DAMAGED: &str = "a part of this page, which is damaged or too large";
const UNMAPPED: &str = "text in a font that does not say which letters it draws";

/// `[a b c d e f]`, as a PDF writes it.
type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

pub(super) struct PageText {
    pub(super) paragraphs: Vec<String>,
    /// What could not be read of the page.
    pub(super) missing: Option<&'static str>,
}

/// Reads the pages of one file, within one budget.
pub(super) struct Interpreter<'a> {
    document: &'a Document,
    /// By the address of the font's dictionary.
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    characters_left: usize,
    bytes_left: usize,
    layout: Layout,
    missing: Option<&'static str>,
    /// Whether the last string had several glyphs of unknown width, so that where it ended is unknown.
    end_is_unknown: bool,
}

/// The part of the graphics state that places text.
#[derive(Clone)]
struct State<'a> {
    transform: Matrix,
    line: Matrix,
    text: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    leading: f32,
    character_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    rise: f32,
    /// Whether the text has been placed anew since the last glyph.
    has_moved: bool,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self {
            document,
            fonts: HashMap::new(),
            characters_left: MAX_CHARACTERS,
            bytes_left: MAX_CONTENT_BYTES,
            layout: Layout::default(),
            missing: None,
            end_is_unknown: false,
        }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.characters_left == 0 || self.bytes_left == 0
    }

    /// Counts text against the budget, and says whether there is room for more.
    pub(super) fn spend_characters(&mut self, count: usize) -> bool {
        self.characters_left = self.characters_left.saturating_sub(count);
        !self.is_exhausted()
    }

    pub(super) fn read_page(&mut self, page: ObjectId) -> PageText {
        let document = self.document;
        let parent =
            |node: &&'a Dictionary| node.get_deref(b"Parent", document).and_then(Object::as_dict).ok();
        let resources = std::iter::successors(document.get_dictionary(page).ok(), parent)
            .take(MAX_PAGE_TREE_DEPTH)
            .find_map(|node| self.dictionary(node, b"Resources"));
        let content = document.get_page_content_with_limit(page, MAX_STREAM_BYTES);
        self.run(content, resources, State::new(), 0);
        PageText { paragraphs: std::mem::take(&mut self.layout).finish(), missing: self.missing.take() }
    }

    fn run(
        &mut self,
        content: lopdf::Result<Vec<u8>>,
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        depth: usize,
    ) {
        self.spend_bytes(content.as_ref().map_or(MAX_STREAM_BYTES, Vec::len) + FORM_COST);
        let Ok(content) = content else { return self.missing = Some(DAMAGED) };
        let mut saved = Vec::new();
        for operation in Content::decode_iter(&content) {
            if self.is_exhausted() {
                return;
            }
            let Ok(Operation { operator, operands }) = operation else { return self.missing = Some(DAMAGED) };
            match (operator.as_str(), operands.as_slice()) {
                ("q", _) if saved.len() < MAX_SAVED_STATES => saved.push(state.clone()),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("Tf", [name, size]) => {
                    state.font = self.font(resources, name);
                    state.size = size.as_float().unwrap_or(0.0);
                }
                ("Tj", strings) => self.show(&mut state, strings),
                ("TJ", [Object::Array(strings)]) => self.show(&mut state, strings),
                ("'" | "\"", [spacing @ .., string]) => {
                    if let Some([words, characters]) = numbers(spacing) {
                        (state.word_spacing, state.character_spacing) = (words, characters);
                    }
                    state.next_line(0.0, -state.leading);
                    self.show(&mut state, std::slice::from_ref(string));
                }
                ("Do", [name]) if depth < MAX_FORM_DEPTH => self.draw_form(resources, name, &state, depth),
                (operator, operands) => state.apply(operator, operands),
            }
        }
    }

    fn draw_form(
        &mut self,
        resources: Option<&'a Dictionary>,
        name: &Object,
        state: &State<'a>,
        depth: usize,
    ) {
        let Some(Object::Stream(form)) = self.resource(resources, b"XObject", name) else { return };
        if form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form") {
            let matrix = numbers(array(self.document, &form.dict, b"Matrix")).unwrap_or(IDENTITY);
            let inner = State { transform: multiply(matrix, state.transform), ..state.clone() };
            let resources = self.dictionary(&form.dict, b"Resources").or(resources);
            self.run(form.get_plain_content_with_limit(MAX_STREAM_BYTES), resources, inner, depth + 1);
        }
    }

    /// Shows strings, and moves back by the numbers between them, which are thousandths of an em.
    fn show(&mut self, state: &mut State<'a>, parts: &[Object]) {
        let Some(font) = state.font.clone() else { return self.missing = Some(UNMAPPED) };
        let mut count = 0;
        for part in parts {
            let Object::String(codes, _) = part else {
                state.advance(-part.as_float().unwrap_or(0.0) / 1000.0 * state.size);
                continue;
            };
            for code in codes.chunks(font.code_length) {
                let text = font.text_of(code).unwrap_or_else(|| {
                    self.missing = Some(UNMAPPED);
                    String::new()
                });
                if !self.spend_characters(text.chars().count().max(1)) {
                    return;
                }
                let spacing = state.character_spacing + if code == b" " { state.word_spacing } else { 0.0 };
                let glyph = state.place(font.width_of(code) * state.size, spacing);
                let starts_word = std::mem::take(&mut state.has_moved) && self.end_is_unknown;
                self.layout.push(&text, glyph, starts_word);
                count += 1;
            }
        }
        self.end_is_unknown = count > 1 && !font.has_widths();
    }

    fn font(&mut self, resources: Option<&'a Dictionary>, name: &Object) -> Option<Rc<Font<'a>>> {
        let dictionary = self.resource(resources, b"Font", name)?.as_dict().ok()?;
        if let Some(known) = self.fonts.get(&std::ptr::from_ref(dictionary)) {
            return Some(Rc::clone(known));
        }
        let font = Rc::new(Font::new(self.document, dictionary));
        let map = dictionary.get_deref(b"ToUnicode", self.document).and_then(Object::as_stream).ok();
        let map_size = |map: &lopdf::Stream| {
            map.get_plain_content_with_limit(MAX_CMAP_BYTES).map_or(MAX_CMAP_BYTES, |map| map.len())
        };
        // Fonts are kept, so each counts as about the memory that it takes.
        self.spend_bytes(16 * (FORM_COST + font.width_count() + map.map_or(0, map_size)));
        self.fonts.insert(dictionary, Rc::clone(&font));
        Some(font)
    }

    fn resource(&self, resources: Option<&'a Dictionary>, kind: &[u8], name: &Object) -> Option<&'a Object> {
        self.dictionary(resources?, kind)?.get_deref(name.as_name().ok()?, self.document).ok()
    }

    fn dictionary(&self, parent: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        parent.get_deref(key, self.document).and_then(Object::as_dict).ok()
    }

    fn spend_bytes(&mut self, count: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(count);
    }
}

impl State<'_> {
    fn new() -> Self {
        Self {
            transform: IDENTITY,
            line: IDENTITY,
            text: IDENTITY,
            font: None,
            size: 0.0,
            leading: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            rise: 0.0,
            has_moved: false,
        }
    }

    /// Carries out an operator that only sets numbers.
    fn apply(&mut self, operator: &str, operands: &[Object]) {
        let number = numbers(operands).map(|[number]| number);
        match (operator, number, numbers::<2>(operands), numbers::<6>(operands)) {
            ("BT", ..) => self.start_line(IDENTITY),
            ("Tm", .., Some(matrix)) => self.start_line(matrix),
            ("cm", .., Some(matrix)) => self.transform = multiply(matrix, self.transform),
            ("Td", _, Some([x, y]), _) => self.next_line(x, y),
            ("TD", _, Some([x, y]), _) => {
                self.leading = -y;
                self.next_line(x, y);
            }
            ("T*", ..) => self.next_line(0.0, -self.leading),
            ("TL", Some(leading), ..) => self.leading = leading,
            ("Tc", Some(spacing), ..) => self.character_spacing = spacing,
            ("Tw", Some(spacing), ..) => self.word_spacing = spacing,
            ("Tz", Some(percent), ..) => self.stretch = percent / 100.0,
            ("Ts", Some(rise), ..) => self.rise = rise,
            _ => {}
        }
    }

    fn start_line(&mut self, matrix: Matrix) {
        (self.line, self.text, self.has_moved) = (matrix, matrix, true);
    }

    fn next_line(&mut self, x: f32, y: f32) {
        self.start_line(multiply([1.0, 0.0, 0.0, 1.0, x, y], self.line));
    }

    fn advance(&mut self, distance: f32) {
        self.text = multiply([1.0, 0.0, 0.0, 1.0, distance * self.stretch, 0.0], self.text);
    }

    /// Where the next glyph stands. The text moves on past it, and past the `spacing` after it.
    fn place(&mut self, width: f32, spacing: f32) -> Glyph {
        let [a, b, c, d, x, y] = multiply(self.text, self.transform);
        let start = (x + c * self.rise, y + d * self.rise);
        // Letters that are spaced out a little are still one word, and a wide spacing stands for a space.
        let reach = (width + spacing.min(0.1 * self.size.abs())) * self.stretch;
        self.advance(width + spacing);
        Glyph {
            start,
            end: (start.0 + a * reach, start.1 + b * reach),
            direction: (a / a.hypot(b), b / a.hypot(b)),
            size: (self.size * c.hypot(d)).abs(),
        }
    }
}

fn numbers<const N: usize>(operands: &[Object]) -> Option<[f32; N]> {
    let operands: &[Object; N] = operands.try_into().ok()?;
    Some(operands.each_ref().map(|operand| operand.as_float().unwrap_or(0.0)))
}

/// The transform that applies `first` and then `second`.
fn multiply(first: Matrix, second: Matrix) -> Matrix {
    let ([a, b, c, d, e, f], [g, h, i, j, k, l]) = (first, second);
    [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l]
}
