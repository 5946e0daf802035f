//! Opens a PDF within limits, and writes it anew with nothing left to unpack, since the interpreter has no limits.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use lopdf::content::Content;
use lopdf::{Dictionary, Document, LoadOptions, Object, ObjectId, dictionary};
use pagehand_sanitize::Error;

use super::refusal;

/// The most that one stream may unpack to.
const MAX_STREAM_BYTES: usize = 32 << 20;
/// The most that all of a file's packed objects may unpack to, which happens before any page is read.
const MAX_OBJECT_BYTES: usize = 64 << 20;
/// The most that all other streams may unpack to, and the most drawing instructions that are followed. A form counts
/// each time that it is drawn.
pub(super) const MAX_CONTENT_BYTES: usize = 256 << 20;
/// What starting on a form counts as, so that empty ones cannot be drawn without end.
const FORM_COST: usize = 256;
const MAX_DEPTH: usize = 32;

thread_local! {
    /// What is left of [`MAX_OBJECT_BYTES`]. `lopdf` takes a plain function as its filter, which can hold no state.
    static OBJECT_ROOM: Cell<Option<usize>> = const { Cell::new(None) };
}

pub(super) fn load(bytes: &[u8]) -> Result<Document, Error> {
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

/// Unpacks every stream, and empties those of pictures. Returns the streams that were emptied for being damaged or
/// too large.
pub(super) fn unpack(document: &mut Document) -> HashSet<ObjectId> {
    let (mut room, mut lost) = (MAX_CONTENT_BYTES, HashSet::new());
    for (&id, object) in &mut document.objects {
        let Object::Stream(stream) = object else { continue };
        // Viewers draw a form that lacks its box, and the interpreter would pass over it.
        if is_of_subtype(&stream.dict, b"Form") && !stream.dict.has(b"BBox") {
            stream.dict.set("BBox", [-32767, -32767, 32767, 32767].map(Object::from).to_vec());
        }
        let is_unused = is_of_subtype(&stream.dict, b"Image") || stream.dict.has_type(b"EmbeddedFile");
        let plain = if is_unused {
            Ok(Vec::new())
        } else {
            stream.get_plain_content_with_limit(room.min(MAX_STREAM_BYTES))
        };
        let spent = match &plain {
            Ok(plain) => plain.len(),
            Err(lopdf::Error::Decompress(lopdf::DecompressError::MemoryLimitExceeded { .. })) => {
                MAX_STREAM_BYTES
            }
            Err(_) => stream.content.len(),
        };
        room = room.saturating_sub(spent);
        lost.extend(plain.is_err().then_some(id));
        stream.set_plain_content(plain.unwrap_or_default());
    }
    lost
}

/// The file with just these pages, each of which has the entries that it inherited.
pub(super) fn rewritten(document: &mut Document, pages: &[ObjectId]) -> Result<Vec<u8>, Error> {
    for &page in pages {
        for key in ["Resources", "MediaBox", "CropBox", "Rotate"] {
            let parent = |node: &&Dictionary| {
                document.get_dictionary(node.get(b"Parent").ok()?.as_reference().ok()?).ok()
            };
            let value = std::iter::successors(document.get_dictionary(page).ok(), parent)
                .take(MAX_DEPTH)
                .find_map(|node| node.get(key.as_bytes()).ok())
                .cloned();
            if let (Some(value), Ok(page)) = (value, document.get_dictionary_mut(page)) {
                page.set(key, value);
            }
        }
    }
    let kids: Vec<Object> = pages.iter().map(|&page| page.into()).collect();
    let tree =
        document.add_object(dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids });
    let (catalog, mut bytes) = (document.trailer.get(b"Root").cloned(), Vec::new());
    let mut save = || {
        document.catalog_mut().ok()?.set("Pages", tree);
        document.trailer = dictionary! { "Root" => catalog.as_ref().ok()?.clone() };
        document.save_to(&mut bytes).ok()
    };
    save().ok_or_else(|| refusal("is damaged"))?;
    Ok(bytes)
}

/// Says how many bytes of instructions a page takes to draw.
pub(super) struct Costs<'a> {
    pub(super) document: &'a Document,
    /// By the form, and by the address of the resources with which it is drawn.
    pub(super) forms: HashMap<(ObjectId, *const Dictionary), usize>,
}

impl<'a> Costs<'a> {
    pub(super) fn of_page(&mut self, page: ObjectId) -> usize {
        let resources =
            self.document.get_dictionary(page).ok().and_then(|page| self.entry(page, b"Resources"));
        match self.document.get_page_content_with_limit(page, MAX_CONTENT_BYTES) {
            Ok(content) => self.of_content(&content, resources, 0),
            Err(_) => usize::MAX,
        }
    }

    fn of_content(&mut self, content: &[u8], resources: Option<&'a Dictionary>, depth: usize) -> usize {
        let mut cost = content.len() + FORM_COST;
        let Some(resources) = resources.filter(|_| content.windows(2).any(|pair| pair == b"Do")) else {
            return cost;
        };
        let Some(objects) = self.entry(resources, b"XObject") else { return cost };
        for operation in Content::decode_iter(content) {
            let Ok(operation) = operation else {
                // What cannot be parsed here may still be followed, so each `Do` counts as the dearest form.
                let dearest = objects.iter().map(|(_, form)| self.of_form(form, resources, depth)).max();
                let count = content.windows(2).filter(|pair| pair == b"Do").count();
                return cost.saturating_add(dearest.unwrap_or(0).saturating_mul(count));
            };
            let name = operation
                .operands
                .last()
                .and_then(|name| name.as_name().ok())
                .filter(|_| operation.operator == "Do");
            if let Some(form) = name.and_then(|name| objects.get(name).ok()) {
                cost = cost.saturating_add(self.of_form(form, resources, depth));
            }
        }
        cost
    }

    fn of_form(&mut self, reference: &'a Object, outer: &'a Dictionary, depth: usize) -> usize {
        let Ok((Some(id), Object::Stream(form))) = self.document.dereference(reference) else { return 0 };
        let resources = self.entry(&form.dict, b"Resources").unwrap_or(outer);
        let key = (id, std::ptr::from_ref(resources));
        if let Some(&known) = self.forms.get(&key) {
            return known;
        }
        // A form that draws itself meets this.
        self.forms.insert(key, usize::MAX);
        let cost = if depth < MAX_DEPTH {
            self.of_content(&form.content, Some(resources), depth + 1)
        } else {
            usize::MAX
        };
        self.forms.insert(key, cost);
        cost
    }

    fn entry(&self, dictionary: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        dictionary.get_deref(key, self.document).and_then(Object::as_dict).ok()
    }
}

fn is_of_subtype(dictionary: &Dictionary, subtype: &[u8]) -> bool {
    dictionary.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == subtype)
}
