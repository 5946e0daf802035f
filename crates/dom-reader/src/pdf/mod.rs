//! The text of a PDF. `file` opens it within limits, `glyphs` has `hayro` draw each page and notes where the letters
//! land, `layout` makes lines and tables of those, and `annotations` adds what lies over the page.

mod annotations;
mod file;
mod glyphs;
mod layout;
mod words;

use std::collections::HashMap;
use std::panic::catch_unwind;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::Pdf;
use lopdf::{Document, Object};
use pagehand_sanitize::{Error, ErrorKind};

use self::file::{Costs, MAX_CONTENT_BYTES};
use self::layout::Block;
use crate::dom::{Display, Dom, NodeData, NodeId};
use crate::gap::{Gap, MAX_PDF_BYTES};

/// Past this many pages, or `MAX_TEXT_BYTES`, the rest is declared as unread.
const MAX_PAGES: usize = 2_000;
const MAX_TEXT_BYTES: usize = 8_000_000;
const DAMAGED: &str = "a part of this page, which is damaged or too large";

impl Dom {
    /// Reads the text of a PDF, with a heading for each page. Needs the `pdf` feature.
    ///
    /// Lines come in the order in which the file draws them, with their words as they stand, and columns as tables.
    /// The page's fields and notes follow. A picture, or a glyph that names no letter, is a [gap](crate::Node::gap).
    /// Reading stops, and says so, after 2,000 pages,
    /// 8 MB of text or 256 MiB of drawing instructions.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if the file is damaged, needs a password, or is over 50 MiB.
    pub fn from_pdf(bytes: &[u8], url: Option<&str>) -> Result<Dom, Error> {
        if bytes.len() > MAX_PDF_BYTES {
            return Err(refusal("is over 50 MiB"));
        }
        // No file may bring the host down, even through a bug in the parser.
        catch_unwind(|| convert(file::load(bytes)?, url)).unwrap_or_else(|_| Err(refusal("is damaged")))
    }
}

fn refusal(reason: &str) -> Error {
    Error::new(
        ErrorKind::InvalidInput,
        format!("The PDF {reason}, so its text cannot be read. Look for another copy."),
    )
}

fn convert(mut document: Document, url: Option<&str>) -> Result<Dom, Error> {
    let pages: Vec<_> = document.page_iter().take(MAX_PAGES + 1).collect();
    if pages.is_empty() {
        return Err(refusal("is damaged"));
    }
    let mut dom = Dom::new(url.unwrap_or_default().to_owned());
    let info = document.trailer.get_deref(b"Info", &document).and_then(Object::as_dict).ok();
    dom.title = info.and_then(|info| annotations::text_entry(&document, info, b"Title")).unwrap_or_default();
    let count =
        if pages.len() > MAX_PAGES { format!("more than {MAX_PAGES}") } else { pages.len().to_string() };

    let lost = file::unpack(&mut document);
    let pdf = Pdf::new(file::rewritten(&mut document, &pages)?).map_err(|_| refusal("is damaged"))?;
    let (cache, mut costs) = (InterpreterCache::new(), Costs { document: &document, forms: HashMap::new() });
    let (mut content_bytes, mut text_bytes) = (0_usize, 0);
    for (index, &page) in pages.iter().enumerate() {
        content_bytes = content_bytes.saturating_add(costs.of_page(page));
        if index == MAX_PAGES || content_bytes > MAX_CONTENT_BYTES || text_bytes > MAX_TEXT_BYTES {
            dom.declare("the rest of the PDF, past the limit on its size");
            break;
        }
        dom.add_block(NodeId(0), "h2", format!("PDF page {} of {count}", index + 1));
        let drawn = pdf.pages().get(index).filter(|_| pdf.pages().len() == pages.len());
        let mut blocks =
            drawn.map_or_else(|| vec![Block::Unread(DAMAGED)], |page| glyphs::read(page, &pdf, &cache));
        if document.get_page_contents(page).iter().any(|stream| lost.contains(stream)) {
            blocks.push(Block::Unread(DAMAGED));
        }
        blocks.extend(blocks.is_empty().then_some(Block::Unread("a page with no text, such as a scan")));
        for block in blocks.into_iter().chain(annotations::of_page(&document, page)) {
            text_bytes += add(&mut dom, block);
        }
    }
    Ok(dom)
}

/// Returns how many bytes of text it has added.
fn add(dom: &mut Dom, block: Block) -> usize {
    let element = |tag: &str| NodeData { display: Display::Block, text: tag.into(), ..NodeData::default() };
    let mut bytes = 0;
    match block {
        Block::Unread(reason) => _ = dom.append(NodeId(0), NodeData::unread(Gap::new(reason))),
        Block::Paragraph(text) => {
            bytes = text.len();
            dom.add_block(NodeId(0), "p", text);
        }
        Block::Table(rows) => {
            let table = dom.append(NodeId(0), element("table"));
            for cells in rows {
                let row = dom.append(table, element("tr"));
                for text in cells {
                    bytes += text.len() + 1;
                    dom.add_block(row, "td", text);
                }
            }
        }
    }
    bytes
}
