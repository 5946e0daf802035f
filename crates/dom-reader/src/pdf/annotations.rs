//! What has been added to a page and is no part of its content: the values of fields, notes, stamps and marks.

use lopdf::{Dictionary, Document, Object, ObjectId, decode_text_string};
use pagehand_sanitize::internal::fold;

use super::layout::Block;

const MAX_ON_PAGE: usize = 1_000;
const MAX_FIELD_CHARS: usize = 2_000;
/// The bit of a field's flags that marks a password, and those of an annotation's that hide it.
const PASSWORD_FLAG: i64 = 1 << 13;
const HIDDEN_FLAGS: i64 = (1 << 1) | (1 << 5);

pub(super) fn of_page(document: &Document, page: ObjectId) -> Vec<Block> {
    let all = document.get_page_annotations(page).unwrap_or_default();
    let mut blocks: Vec<_> =
        all.iter().take(MAX_ON_PAGE).flat_map(|annotation| blocks_of(document, annotation)).collect();
    blocks.extend(
        (all.len() > MAX_ON_PAGE).then_some(Block::Unread("the fields and notes of this page past 1,000")),
    );
    blocks.dedup();
    blocks
}

fn blocks_of(document: &Document, annotation: &Dictionary) -> Vec<Block> {
    let kind = text_entry(document, annotation, b"Subtype").unwrap_or_else(|| "Widget".to_owned());
    let words = text_entry(document, annotation, b"Contents");
    let unread = match kind.as_str() {
        _ if annotation.get(b"F").and_then(Object::as_i64).unwrap_or(0) & HIDDEN_FLAGS != 0 => {
            return Vec::new();
        }
        "Link" | "Popup" => return Vec::new(),
        "Widget" => return field_value(document, annotation).map(Block::Paragraph).into_iter().collect(),
        "StrikeOut" => Some("which words on this page are struck out"),
        "FileAttachment" => Some("an attached file"),
        "FreeText" | "Stamp" | "Ink" | "Watermark" if words.is_none() => {
            Some("a stamp or a drawing that was added to this page")
        }
        _ => None,
    };
    words
        .map(|words| Block::Paragraph(format!("Note: {words}")))
        .into_iter()
        .chain(unread.map(Block::Unread))
        .collect()
}

/// What has been entered in a field, as `name: [value]`.
fn field_value(document: &Document, widget: &Dictionary) -> Option<String> {
    let parent = widget.get_deref(b"Parent", document).and_then(Object::as_dict).ok();
    let field = if widget.has(b"T") { widget } else { parent? };
    let flags = field.get(b"Ff").and_then(Object::as_i64).unwrap_or(0);
    let value =
        text_entry(document, field, b"V").filter(|value| value != "Off" && flags & PASSWORD_FLAG == 0)?;
    let name = text_entry(document, field, b"TU").or_else(|| text_entry(document, field, b"T"))?;
    Some(format!("{name}: [{value}]"))
}

pub(super) fn text_entry(document: &Document, dictionary: &Dictionary, key: &[u8]) -> Option<String> {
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
