//! The arena that holds a captured page.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::appearance::Appearance;
use crate::gap::Gap;

/// A page, or the part of one that a capture asked for.
///
/// It holds the tree as authored, with shadow roots, slot assignments and frame documents beside
/// it. [`Node::rendered_children`] gives the tree as rendered.
///
/// ```
/// # use pagehand_dom_reader::Dom;
/// let page = Dom::from_html(b"<title>Invoices</title><iframe src=https://example.net/></iframe>", None)?;
/// assert_eq!(page.title(), "Invoices");
/// let gaps = page.gaps(&pagehand_sanitize::Secrets::none());
/// assert_eq!(gaps[0].reason(), "cross-origin frame https://example.net/");
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dom {
    /// Never empty: the first node is the document. A parent comes before its children.
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) subjects: Vec<NodeId>,
    pub(crate) limits: Vec<String>,
}

/// The place of a node in its [`Dom`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The identity of a live node. It is the same in every capture, and never given to another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u64);

/// A node, with the [`Dom`] that it belongs to.
///
/// ```
/// # use pagehand_dom_reader::Dom;
/// let page = Dom::from_html(b"<label>Party <input></label><button hidden>Go</button>", None)?;
/// let shown = page.root().descendants(|_| true).filter(|node| node.is_field() && node.is_shown());
/// assert_eq!(shown.map(|field| (field.role(), field.name())).collect::<Vec<_>>(), [("textbox", "Party".into())]);
/// # Ok::<(), pagehand_sanitize::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) dom: &'a Dom,
    pub(crate) id: NodeId,
}

/// The type of a [`Node`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An element.
    #[default]
    Element,
    /// A run of text.
    Text,
    /// The page's document, or a frame's.
    Document,
    /// The root of a host's shadow tree.
    ShadowRoot,
}

/// The computed `display`, as far as reading cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Display {
    #[default]
    Inline,
    /// Also flex and grid containers, whose items compute to blocks too.
    Block,
    /// Any atomic inline: `inline-block`, `inline-flex` and so on.
    InlineBlock,
    None,
    Contents,
    ListItem,
    Table,
    TableRowGroup,
    TableRow,
    TableCell,
}

bitflags! {
    /// Facts about one node. `collector/facts.js` has the same numbers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Facts: u32 {
        /// `visibility` hides this node. Its children say so for themselves.
        const INVISIBLE = 1;
        /// An element has no opacity, which hides its subtree; or text has a transparent fill.
        const TRANSPARENT = 1 << 1;
        /// An element clips or scales its subtree to nothing; or text has no font size.
        const ZERO_SIZE = 1 << 2;
        /// Text keeps its spaces.
        const KEEPS_SPACES = 1 << 3;
        /// Text keeps its line breaks.
        const KEEPS_BREAKS = 1 << 4;
        /// Text is drawn in upper case.
        const UPPERCASE = 1 << 5;
        /// Text is drawn in lower case.
        const LOWERCASE = 1 << 6;
        /// Text comes from `::before` or `::after`.
        const GENERATED = 1 << 7;
        /// An element has a box, but `content-visibility: hidden` skips its content.
        const SKIPS_CONTENT = 1 << 8;
        /// An element has a closed shadow root that was not entered.
        const CLOSED_HOST = 1 << 9;
        /// A frame's document has another origin.
        const FOREIGN_FRAME = 1 << 10;
        /// A slot has assigned nodes, whether or not the capture holds them.
        const HAS_ASSIGNED = 1 << 11;
        /// A checkbox or radio button is checked, or an option is selected.
        const CHECKED = 1 << 12;
        /// A checkbox is indeterminate.
        const MIXED = 1 << 13;
        /// The node matches `:disabled`.
        const DISABLED = 1 << 14;
        /// A field holds a value.
        const FILLED = 1 << 15;
        /// A field was of type `password`, or drew its text as dots, at some time.
        const WAS_PASSWORD = 1 << 16;
        /// The node is an editing host.
        const EDITABLE = 1 << 17;
        /// The node has the keyboard focus.
        const FOCUSED = 1 << 18;
        /// A person can operate it. Known for subjects, and in a view.
        const CONTROL = 1 << 19;
        /// The node lies outside the viewport. Known for subjects only.
        const OFFSCREEN = 1 << 20;
        /// The node is inert, or behind a modal dialog. Known for subjects only.
        const INERT = 1 << 21;
        /// The node is inside the open modal dialog. Known for subjects only.
        const IN_MODAL = 1 << 22;
        /// An element's content keeps changing with no action behind it.
        const TICKING = 1 << 23;
        /// Text, or all that is in an element, is rendered where or so that nobody sees it.
        const CONCEALED = 1 << 24;
        /// Text has just appeared, or all that is in an element is to be told as if it had.
        const NEW = 1 << 25;
        /// A grid draws the other columns of this row beside it, in other elements.
        const ROW_PART = 1 << 26;
    }
}

/// A box in the top page's viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The box's width.
    pub width: f64,
    /// The box's height.
    pub height: f64,
}

/// Where a box lies in its own document's viewport, in whole CSS pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(from = "(i32, i32, i32, i32)")]
pub(crate) struct Bounds {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) width: i32,
    pub(crate) height: i32,
}

impl From<(i32, i32, i32, i32)> for Bounds {
    fn from((x, y, width, height): (i32, i32, i32, i32)) -> Self {
        Self { x, y, width, height }
    }
}

impl Bounds {
    pub(crate) fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    pub(crate) fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }
}

/// How much of a scroller is shown, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Scroll {
    /// The part of the content that is shown.
    pub shown: Rect,
    /// The width of the content.
    pub width: f64,
    /// The height of the content.
    pub height: f64,
    /// The first and last row shown and the number of rows, where the page numbers them.
    #[serde(default)]
    pub rows: Option<(u64, u64, u64)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeData {
    pub(crate) kind: Kind,
    pub(crate) display: Display,
    pub(crate) facts: Facts,
    pub(crate) appearance: Appearance,
    /// An element's lower-case tag, the data of a text, or a document's URL.
    pub(crate) text: String,
    /// The parent as authored. A shadow root's is its host, and a frame document's is its frame.
    pub(crate) parent: Option<NodeId>,
    /// The children as authored, without the shadow root or the frame document.
    pub(crate) children: Vec<NodeId>,
    /// A host's shadow root, or a frame's document.
    pub(crate) inner: Option<NodeId>,
    /// The slot that this node is assigned to.
    pub(crate) slot: Option<NodeId>,
    pub(crate) key: Option<Key>,
    /// The box of an element that is not inline, in a live page's text.
    pub(crate) bounds: Option<Bounds>,
    /// Allow-listed attributes. `href` and a frame's `src` are absolute. Only buttons, list items,
    /// meters and progress bars have `value`.
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) rare: Option<Box<RareData>>,
}

/// The data that few nodes have, boxed to keep `NodeData` small.
#[derive(Clone, Debug, Default)]
pub(crate) struct RareData {
    /// A slot's assigned nodes.
    pub(crate) assigned: Vec<NodeId>,
    /// A control's `<label>` elements.
    pub(crate) labels: Vec<NodeId>,
    /// What `aria-labelledby` points at, hidden or not.
    pub(crate) labelled_by: Vec<NodeId>,
    pub(crate) row: Option<NodeId>,
    pub(crate) heading: Option<NodeId>,
    /// Whether that heading is a neighbouring section's.
    pub(crate) heading_is_foreign: bool,
    pub(crate) caption: Option<NodeId>,
    pub(crate) row_digest: Option<u32>,
    /// A hash of an icon's markup.
    pub(crate) drawing: Option<String>,
    /// What the node stands for, if we put it in the place of something that was not read.
    pub(crate) gap: Option<Gap>,
    pub(crate) rect: Option<Rect>,
    pub(crate) scroll: Option<Scroll>,
    pub(crate) selector: Option<String>,
    pub(crate) suggestions: Vec<String>,
    /// The value of a field that was judged not sensitive. A `<select>` has the labels of its
    /// chosen options; its options are not in the capture unless it is a list box.
    pub(crate) value: Option<String>,
}

impl NodeData {
    pub(crate) fn rare_mut(&mut self) -> &mut RareData {
        self.rare.get_or_insert_default()
    }
}

impl Dom {
    /// The document.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    /// The page's address, as the browser has it: clean it before showing it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The page's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The nodes that the capture's scope asked for, in the scope's order.
    #[doc(hidden)]
    pub fn subjects(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        self.subjects.iter().map(|&id| self.node(id))
    }

    /// What the source of this page could not read or check, such as a limit that was reached.
    #[doc(hidden)]
    pub fn limits(&self) -> &[String] {
        &self.limits
    }

    /// Whether the page is the browser's view of a PDF or an XML file, and so lacks the file's text.
    #[doc(hidden)]
    pub fn is_file_viewer(&self) -> bool {
        self.root().appears(Appearance::FILE)
    }

    /// Every node, rendered or not.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| self.node(NodeId(index)))
    }

    pub(crate) fn new(url: String) -> Self {
        let document = NodeData {
            kind: Kind::Document,
            display: Display::Block,
            text: url.clone(),
            ..NodeData::default()
        };
        Self { nodes: vec![document], url, title: String::new(), subjects: Vec::new(), limits: Vec::new() }
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        Node { dom: self, id }
    }

    pub(crate) fn data_mut(&mut self, id: NodeId) -> &mut NodeData {
        &mut self.nodes[id.0 as usize]
    }

    /// Adds the last child of `parent`, or its shadow root or frame document.
    pub(crate) fn append(&mut self, parent: NodeId, mut data: NodeData) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        data.parent = Some(parent);
        match data.kind {
            Kind::Document | Kind::ShadowRoot => self.data_mut(parent).inner = Some(id),
            Kind::Element | Kind::Text => self.data_mut(parent).children.push(id),
        }
        self.nodes.push(data);
        id
    }

    /// Makes `node` the last assigned node of `slot`.
    pub(crate) fn assign(&mut self, node: NodeId, slot: NodeId) {
        self.data_mut(node).slot = Some(slot);
        let slot = self.data_mut(slot);
        slot.facts |= Facts::HAS_ASSIGNED;
        slot.rare_mut().assigned.push(node);
    }
}

impl<'a> Node<'a> {
    /// The page that the node belongs to.
    #[doc(hidden)]
    pub fn dom(self) -> &'a Dom {
        self.dom
    }

    /// The node's type.
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// An element's tag in lower case. Empty for other nodes.
    pub fn tag(self) -> &'a str {
        if self.kind() == Kind::Element { &self.data().text } else { "" }
    }

    /// The data of a text node. Empty for other nodes.
    pub fn text(self) -> &'a str {
        if self.kind() == Kind::Text { &self.data().text } else { "" }
    }

    /// An attribute, if it is one of those that a capture holds.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let found = self.data().attributes.iter().find(|(candidate, _)| candidate == name);
        found.map(|(_, value)| value.as_str())
    }

    /// Whether any of `facts` holds.
    #[doc(hidden)]
    pub fn is(self, facts: Facts) -> bool {
        self.data().facts.intersects(facts)
    }

    /// The identity of the live node. Subjects, fields, frames and documents have one.
    #[doc(hidden)]
    pub fn key(self) -> Option<Key> {
        self.data().key
    }

    /// A field's value, if the field was judged not sensitive.
    #[doc(hidden)]
    pub fn value(self) -> Option<&'a str> {
        self.rare()?.value.as_deref()
    }

    /// A subject's box.
    #[doc(hidden)]
    pub fn rect(self) -> Option<Rect> {
        self.rare()?.rect
    }

    /// How much of the node is shown, if it is a subject that scrolls.
    #[doc(hidden)]
    pub fn scroll(self) -> Option<Scroll> {
        self.rare()?.scroll
    }

    /// A selector that finds this element alone, if the scope asked for selectors.
    #[doc(hidden)]
    pub fn selector(self) -> Option<&'a str> {
        self.rare()?.selector.as_deref()
    }

    /// The first values that a subject's `datalist` suggests.
    #[doc(hidden)]
    pub fn suggestions(self) -> &'a [String] {
        self.rare().map_or(&[], |rare| &rare.suggestions)
    }

    /// The row, card or dialog around a subject.
    #[doc(hidden)]
    pub fn row(self) -> Option<Node<'a>> {
        Some(self.dom.node(self.rare()?.row?))
    }

    /// The last heading before a subject.
    #[doc(hidden)]
    pub fn heading(self) -> Option<Node<'a>> {
        Some(self.dom.node(self.rare()?.heading?))
    }

    /// Whether a subject's [heading](Self::heading) is that of a neighbouring section, and says nothing about it.
    #[doc(hidden)]
    pub fn has_foreign_heading(self) -> bool {
        self.rare().is_some_and(|rare| rare.heading_is_foreign)
    }

    /// The text or element that labels a subject to the eye, though no markup says so.
    #[doc(hidden)]
    pub fn caption(self) -> Option<Node<'a>> {
        Some(self.dom.node(self.rare()?.caption?))
    }

    /// The node's `<label>` elements.
    #[doc(hidden)]
    pub fn labels(self) -> impl Iterator<Item = Node<'a>> {
        self.list(self.rare().map_or(&[], |rare| &rare.labels))
    }

    /// The document that the node is in.
    #[doc(hidden)]
    pub fn document(self) -> Node<'a> {
        let mut ancestor = std::iter::once(self).chain(self.ancestors());
        ancestor.find(|node| node.kind() == Kind::Document).unwrap_or(self.dom.root())
    }

    /// The address of the document that the node is in.
    #[doc(hidden)]
    pub fn document_url(self) -> &'a str {
        &self.document().data().text
    }

    pub(crate) fn labelled_by(self) -> impl Iterator<Item = Node<'a>> {
        self.list(self.rare().map_or(&[], |rare| &rare.labelled_by))
    }

    pub(crate) fn display(self) -> Display {
        self.data().display
    }

    pub(crate) fn data(self) -> &'a NodeData {
        &self.dom.nodes[self.id.0 as usize]
    }

    pub(crate) fn rare(self) -> Option<&'a RareData> {
        self.data().rare.as_deref()
    }

    pub(crate) fn list(self, ids: &'a [NodeId]) -> impl DoubleEndedIterator<Item = Node<'a>> {
        ids.iter().map(move |&id| self.dom.node(id))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.dom, other.dom)
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} {} <{}>", self.kind(), self.id.0, self.tag())
    }
}
