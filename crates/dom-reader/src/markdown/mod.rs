//! A page as Markdown: plain, or as the view, in which each control has its entry and each record one line.
//!
//! `render` walks the tree and says what each node is. `run` gathers one block's inline text and
//! scrubs it, `table` gathers rows, and `blocks` lays the finished lines out. Searching and chunking
//! see only scrubbed text.
//!
//! In the view, nothing is said twice. A label gives way to its field's entry, an entry has no name where the words
//! beside it are its name, and a control that holds a whole record leads it: `[6] row: Invoice 17 · Overdue`. A
//! column of labels beside a column of values is read across.
//!
//! Text under `aria-hidden` is read if it is visible, and so is text that is off screen under
//! `content-visibility: auto`. Text that CSS generates is read unless it only adorns, as a bullet does. Unnamed
//! icons that are drawn alike share a code, as in `[icon: unknown 3f1c]`. An ARIA grid is one table, also where it
//! is made of several of one width or draws its pinned columns apart.

mod blocks;
mod chunk;
mod entries;
mod find;
mod line;
mod render;
mod run;
mod selection;
mod style;
pub(crate) mod table;

use std::fmt;
use std::ops::Range;

use pagehand_sanitize::Secrets;

pub use self::chunk::Chunk;
pub use self::entries::{EntryParts, InlineEntries, InlineEntry};
pub use self::render::Addresses;
use self::render::Options;
use crate::dom::{Key, Node};
use crate::gap::Gap;

/// What a person sees of a page, as Markdown with secrets masked and imitations of our markers
/// rewritten.
///
/// | On the page | In the text |
/// |---|---|
/// | Headings, lists, quotes, rules | `## Fees`, `- one`, `3. three`, `> said`, `---` |
/// | Terms and definitions | The term, then `: definition` |
/// | Tables of data, and boxes that line up under a header | Pipe tables. Tables that only lay a page out are plain blocks. |
/// | Code | Fenced and exact, or between backticks |
/// | Links | `[https://example.com/terms] the terms`, or `[#fees] Fees` within the page |
/// | Images, the marks of a chart, icons | `![A red kite]`, `![Bolt: 5591]`, `[icon: check?]` |
/// | Struck text, scripts, formulas | `~~$40~~`, `10^4`, `H_(2)O`, `(a + b)/2` |
/// | Emphasis, inside an editor | `**bold**`, `*italic*` |
/// | Fields | `[x]`, `[ ]`, `[its value]`, or `[filled]` if it is sensitive |
/// | What cannot be read | `[unread: reason]` |
///
/// ```
/// # use pagehand_dom_reader::{Dom, Markdown};
/// let page = Dom::from_html(b"<h1>Terms</h1><p>Pay within a month.</p>", None)?;
/// let text = Markdown::of(page.root(), &pagehand_sanitize::Secrets::none());
/// let first = text.chunk(0, 12)?;
/// let rest = text.chunk(first.next_offset().unwrap(), 100)?;
/// assert_eq!([first.text(), rest.text()].concat(), "# Terms\n\nPay within a month.");
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Markdown {
    text: String,
    passages: Vec<Passage>,
    /// The bytes of `text` that are markup within a passage, in order. A search passes over them.
    markup: Vec<Range<usize>>,
    gaps: Vec<Gap>,
    hits: usize,
}

/// Whole lines that a search returns together.
#[derive(Clone, Debug)]
struct Passage {
    bytes: Range<usize>,
    kind: PassageKind,
    /// The number of the record that it is a part of.
    record: Option<usize>,
    controls: Vec<Key>,
    is_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum PassageKind {
    Heading(u8),
    Prose,
    Code,
    /// A table's first row, with the rule under it.
    HeaderRow,
    Row,
}

impl Markdown {
    /// Reads `node` and all inside it. A node inside something hidden gives no text.
    ///
    /// The page's [limits](crate::Dom::limits) come last, a line each.
    pub fn of(node: Node<'_>, secrets: &Secrets) -> Self {
        Self::with(node, Addresses::Whole, secrets)
    }

    /// The same with each link as its words alone.
    pub fn without_links(node: Node<'_>, secrets: &Secrets) -> Self {
        Self::with(node, Addresses::None, secrets)
    }

    /// The view of `node`, with these entries in the places of their controls.
    #[doc(hidden)]
    pub fn view(
        node: Node<'_>,
        entries: &InlineEntries<'_>,
        addresses: Addresses,
        secrets: &Secrets,
    ) -> Self {
        Self::rendered(node, Options { addresses, entries: Some(entries), is_for_news: false }, secrets)
    }

    /// Each record or passage of `node` in which something is new, whole. With `entries` it is a part of the view.
    #[doc(hidden)]
    pub fn news(node: Node<'_>, entries: Option<&InlineEntries<'_>>, secrets: &Secrets) -> Self {
        let addresses = if entries.is_some() { Addresses::Relative } else { Addresses::Whole };
        Self::rendered(node, Options { addresses, entries, is_for_news: true }, secrets).new_passages()
    }

    fn with(node: Node<'_>, addresses: Addresses, secrets: &Secrets) -> Self {
        Self::rendered(node, Options { addresses, entries: None, is_for_news: false }, secrets)
    }

    fn rendered<'a>(node: Node<'a>, options: Options<'a>, secrets: &'a Secrets) -> Self {
        let mut markdown = render::render(node, options, secrets);
        secrets.blank_across_lines(&mut markdown.text);
        markdown
    }

    /// The controls that the text gives, as entries or as links.
    #[doc(hidden)]
    pub fn controls(&self) -> impl Iterator<Item = Key> {
        self.passages.iter().flat_map(|passage| passage.controls.iter().copied())
    }

    /// The text, with no line break at its end.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The notices in the text, in order.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// How many passages matched, if this came from [`Markdown::find`]. Otherwise 0.
    pub fn hits(&self) -> usize {
        self.hits
    }

    /// The markup that lies within `bytes`.
    fn markup_in(&self, bytes: &Range<usize>) -> &[Range<usize>] {
        let rest = &self.markup[self.markup.partition_point(|mark| mark.start < bytes.start)..];
        &rest[..rest.partition_point(|mark| mark.end <= bytes.end)]
    }
}

impl fmt::Display for Markdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
