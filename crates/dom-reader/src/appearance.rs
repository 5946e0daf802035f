//! What a node's style adds to the meaning of its words.

use bitflags::bitflags;

use crate::dom::{Facts, Kind, Node};

/// The longest fallback content that can be a note about the browser, in bytes.
const MAX_APOLOGY_BYTES: usize = 160;

bitflags! {
    /// How one node is drawn. `collector/appearance.js` has the same numbers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Appearance: u32 {
        /// An element draws a line through its text.
        const STRUCK = 1;
        /// An element raises its text.
        const SUPERSCRIPT = 1 << 1;
        /// An element lowers its text.
        const SUBSCRIPT = 1 << 2;
        /// Text in an editor is bold.
        const BOLD = 1 << 3;
        /// Text in an editor is italic.
        const ITALIC = 1 << 4;
        /// Text is a word that an icon font draws as a picture.
        const LIGATURE = 1 << 5;
        /// An element is a small picture, or an empty box that a class paints.
        const ICON = 1 << 6;
        /// An element's children are the lines of a code editor or a terminal.
        const CODE = 1 << 7;
        /// An element is an empty one of those lines.
        const BLANK_LINE = 1 << 8;
        /// An element is the column of numbers beside those lines.
        const GUTTER = 1 << 9;
        /// A field takes the input for such lines, which show its value.
        const PROXY_INPUT = 1 << 10;
        /// A document is the browser's view of a PDF or of an XML file.
        const FILE = 1 << 11;
        /// A control looks like a switch whose knob is at its start.
        const KNOB_AT_START = 1 << 12;
        /// The same with the knob at its end.
        const KNOB_AT_END = 1 << 13;
        /// A control is the one of a row of like ones that is painted otherwise.
        const ODD_ONE = 1 << 14;
        /// An element is concealed for lying in a part of a fixed panel that is outside the window.
        const IN_CLOSED_DRAWER = 1 << 15;
        /// Text says how long ago or how soon, in the page's language, and nothing else.
        const RELATIVE_TIME = 1 << 16;
    }
}

impl Node<'_> {
    /// Whether any of `appearance` holds.
    #[doc(hidden)]
    pub fn appears(self, appearance: Appearance) -> bool {
        self.data().appearance.intersects(appearance)
    }

    /// Whether a text is a time such as "vor 5 Minuten". English ones are not marked.
    #[doc(hidden)]
    pub fn is_relative_time(self) -> bool {
        self.appears(Appearance::RELATIVE_TIME)
    }

    /// A hash of all the text in a described element's row, shown or not, if that is a table's row or a list's item.
    #[doc(hidden)]
    pub fn row_digest(self) -> Option<u32> {
        self.rare()?.row_digest
    }

    /// Whether the node is text that an icon font draws as a picture: a ligature, or private-use characters.
    #[doc(hidden)]
    pub fn is_glyph(self) -> bool {
        let is_private_use = |c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
        let text = self.text().trim();
        self.appears(Appearance::LIGATURE) || (!text.is_empty() && text.chars().all(is_private_use))
    }

    /// Whether the node is generated text that only parts or adorns the words around it, as a bullet does.
    pub(crate) fn is_ornament(self) -> bool {
        let adorns = |c: char| c.is_whitespace() || "`|#>§¶•·◦‣›‹»«❯❮▸▹▾▴►▶◀⌄\u{200b}\u{feff}".contains(c);
        self.is(Facts::GENERATED) && self.text().chars().all(adorns)
    }

    /// Whether the node is one of SVG's basic shapes, or a path.
    pub(crate) fn is_shape(self) -> bool {
        matches!(self.tag(), "circle" | "ellipse" | "line" | "path" | "polygon" | "polyline" | "rect")
    }

    /// Whether the node is a canvas with fallback content that says more than that the browser is too old.
    pub(crate) fn has_fallback_content(self) -> bool {
        if self.tag() != "canvas" || self.data().children.is_empty() {
            return false;
        }
        let inside = self.descendants(|_| true).take(20).filter(|node| node.kind() == Kind::Text);
        let text = inside.map(Node::text).collect::<String>().to_lowercase();
        let is_apology = text.contains("browser") && (text.contains("support") || text.contains("upgrade"));
        !(is_apology && text.trim().len() <= MAX_APOLOGY_BYTES)
    }
}
