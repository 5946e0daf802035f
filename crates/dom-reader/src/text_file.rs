//! A file of plain text as a page.

use crate::dom::{Display, Dom, Facts, Kind, NodeData, NodeId};

impl Dom {
    /// A page that shows `text` exactly, as code.
    #[doc(hidden)]
    pub fn from_text(text: String, url: &str) -> Self {
        let mut dom = Self::new(url.to_owned());
        dom.add_block(NodeId(0), "pre", text);
        dom
    }

    /// Appends an element that holds `text` with its line breaks.
    pub(crate) fn add_block(&mut self, parent: NodeId, tag: &str, text: String) -> NodeId {
        let block = self
            .append(parent, NodeData { display: Display::Block, text: tag.into(), ..NodeData::default() });
        self.append(
            block,
            NodeData { kind: Kind::Text, facts: Facts::KEEPS_BREAKS, text, ..NodeData::default() },
        );
        block
    }
}
