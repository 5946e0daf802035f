//! The text of a PDF. `lopdf` parses the file and its fonts' character maps; `content` follows where each page
//! draws its glyphs, and `layout` makes words and lines of them.

mod content;
mod font;
mod layout;

use std::cell::Cell;
use std::panic::catch_unwind;

use lopdf::{Dictionary, Document, LoadOptions, Object, ObjectId, decode_text_string};
use pagehand_sanitize::internal::fold;
use pagehand_sanitize::{Error, ErrorKind};

use self::content::Interpreter;
use crate::dom::{Display, Dom, Facts, Kind, NodeData, NodeId};
use crate::gap::{Gap, MAX_PDF_BYTES};

const MAX_PAGES: usize = 2_000;
/// The most that one stream may unpack to.
const MAX_STREAM_BYTES: usize = 32 << 20;
/// The most that all of a file's packed objects may unpack to, which happens before any page is read.
const MAX_OBJECT_BYTES: usize = 64 << 20;
const MAX_FIELDS_ON_PAGE: usize = 1_000;
const MAX_FIELD_CHARS: usize = 2_000;
/// The bit of a field's flags that marks a password.
const PASSWORD_FLAG: i64 = 1 << 13;

thread_local! {
    /// What is left of [`MAX_OBJECT_BYTES`]. `lopdf` takes a plain function as its filter, which can hold no state.
    static OBJECT_ROOM: Cell<Option<usize>> = const { Cell::new(None) };
}

impl Dom {
    /// Reads the text of a PDF, with a heading for each page. Needs the `pdf` feature.
    ///
    /// Text comes in the order in which the file draws it, followed by the values of the page's form fields. A page
    /// with no text, such as a scan, is a [gap](crate::Node::gap). Reading stops, and says so, after 2,000 pages,
    /// 8,000,000 characters or 256 MiB of drawing instructions.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the file is damaged, needs a password, or is over 50 MiB.
    pub fn from_pdf(bytes: &[u8], url: Option<&str>) -> Result<Dom, Error> {
        if bytes.len() > MAX_PDF_BYTES {
            return Err(refusal("is over 50 MiB"));
        }
        // No file may bring the host down, even through a bug in the parser.
        catch_unwind(|| convert(&load(bytes)?, url)).unwrap_or_else(|_| Err(refusal("is damaged")))
    }
}

fn refusal(reason: &str) -> Error {
    Error::new(
        ErrorKind::InvalidInput,
        format!("The PDF {reason}, so its text cannot be read. Look for another copy."),
    )
}

fn load(bytes: &[u8]) -> Result<Document, Error> {
    OBJECT_ROOM.set(Some(MAX_OBJECT_BYTES));
    let options = LoadOptions {
        filter: Some(keep_within_room),
        ..LoadOptions::with_max_decompressed_size(MAX_STREAM_BYTES)
    };
    match Document::load_mem_with_options(bytes, options) {
        _ if OBJECT_ROOM.get().is_none() => Err(refusal("unpacks to too much data")),
        Err(lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. })) => {
            Err(refusal("unpacks to too much data"))
        }
        Err(lopdf::Error::InvalidPassword) => Err(refusal("needs a password")),
        Ok(document) if document.is_encrypted() => Err(refusal("needs a password")),
        Ok(document) => Ok(document),
        Err(_) => Err(refusal("is damaged")),
    }
}

/// Drops each stream of packed objects once they have unpacked to too much.
fn keep_within_room(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    let Object::Stream(stream) = object else { return Some((id, object.clone())) };
    if stream.dict.has_type(b"ObjStm") {
        let room = OBJECT_ROOM.get()?;
        let size = stream.get_plain_content_with_limit(room.min(MAX_STREAM_BYTES)).map(|plain| plain.len());
        // Another error may also have come after much work.
        OBJECT_ROOM.set(room.checked_sub(size.unwrap_or(MAX_STREAM_BYTES)));
    }
    // A stream is never packed itself, and for such objects `lopdf` keeps the original.
    Some((id, Object::Null))
}

fn convert(document: &Document, url: Option<&str>) -> Result<Dom, Error> {
    let pages: Vec<_> = document.page_iter().take(MAX_PAGES + 1).collect();
    if pages.is_empty() {
        return Err(refusal("is damaged"));
    }
    let mut dom = Dom::new(url.unwrap_or_default().to_owned());
    let info = document.trailer.get_deref(b"Info", document).and_then(Object::as_dict).ok();
    dom.title = info.and_then(|info| text_entry(document, info, b"Title")).unwrap_or_default();
    let count =
        if pages.len() > MAX_PAGES { format!("more than {MAX_PAGES}") } else { pages.len().to_string() };
    let mut interpreter = Interpreter::new(document);
    for (index, &page) in pages.iter().enumerate() {
        if index == MAX_PAGES || interpreter.is_exhausted() {
            break;
        }
        add_block(&mut dom, "h2", format!("PDF page {} of {count}", index + 1));
        let text = interpreter.read_page(page);
        let missing =
            text.missing.or(text.paragraphs.is_empty().then_some("a page with no text, such as a scan"));
        for paragraph in text.paragraphs.into_iter().chain(field_values(document, page, &mut interpreter)) {
            add_block(&mut dom, "p", paragraph);
        }
        if let Some(reason) = missing.filter(|_| !interpreter.is_exhausted()) {
            dom.append(NodeId(0), NodeData::unread(Gap::new(reason)));
        }
    }
    if pages.len() > MAX_PAGES || interpreter.is_exhausted() {
        dom.declare("the rest of the PDF, past the limit on its size");
    }
    Ok(dom)
}

fn add_block(dom: &mut Dom, tag: &str, text: String) {
    let block =
        dom.append(NodeId(0), NodeData { display: Display::Block, text: tag.into(), ..NodeData::default() });
    dom.append(block, NodeData { kind: Kind::Text, facts: Facts::KEEPS_BREAKS, text, ..NodeData::default() });
}

/// What has been entered in a page's form, as `name: [value]`. The page's content does not draw it.
fn field_values(document: &Document, page: ObjectId, interpreter: &mut Interpreter<'_>) -> Vec<String> {
    let widgets = document.get_page_annotations(page).unwrap_or_default();
    let lines = widgets.into_iter().take(MAX_FIELDS_ON_PAGE).filter_map(|widget| {
        let parent = widget.get_deref(b"Parent", document).and_then(Object::as_dict).ok();
        let field = if widget.has(b"T") { widget } else { parent? };
        let flags = field.get(b"Ff").and_then(Object::as_i64).unwrap_or(0);
        let value =
            text_entry(document, field, b"V").filter(|value| value != "Off" && flags & PASSWORD_FLAG == 0)?;
        let name = text_entry(document, field, b"TU").or_else(|| text_entry(document, field, b"T"))?;
        Some(format!("{name}: [{value}]"))
    });
    lines.take_while(|line| interpreter.spend_characters(line.len())).collect()
}

fn text_entry(document: &Document, dictionary: &Dictionary, key: &[u8]) -> Option<String> {
    let text = match dictionary.get_deref(key, document).ok()? {
        Object::Name(name) if name.len() <= MAX_FIELD_CHARS => String::from_utf8_lossy(name).into_owned(),
        Object::String(bytes, format) => decode_text_string(&Object::String(
            bytes.iter().copied().take(2 * MAX_FIELD_CHARS).collect(),
            *format,
        ))
        .ok()?,
        _ => return None,
    };
    Some(fold(&text)).filter(|text| !text.is_empty())
}
