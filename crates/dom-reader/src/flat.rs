//! The [flattened tree](https://drafts.csswg.org/css-scoping/#flat-tree): a page as it is rendered.

use crate::dom::{Facts, Kind, Node};

impl<'a> Node<'a> {
    /// The children that are rendered in the node's place, by three rules: a host renders its shadow
    /// tree, a slot its assigned nodes (or else its fallback), and a frame its document.
    ///
    /// The shadow root and the frame's document are themselves the one child.
    pub fn rendered_children(self) -> impl DoubleEndedIterator<Item = Node<'a>> {
        let data = self.data();
        self.list(match &data.inner {
            Some(inner) => std::slice::from_ref(inner),
            None if self.is(Facts::HAS_ASSIGNED) => self.rare().map_or(&[], |rare| &rare.assigned),
            None if self.is_frame() => &[],
            None => &data.children,
        })
    }

    /// The nodes around it in the flattened tree, nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.rendered_parent(), |node| node.rendered_parent())
    }

    /// This node and its descendants in the flattened tree, in order. `enter` says whether to look
    /// inside a node.
    pub fn descendants(self, mut enter: impl FnMut(Node<'a>) -> bool) -> impl Iterator<Item = Node<'a>> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            if enter(node) {
                stack.extend(node.rendered_children().rev());
            }
            Some(node)
        })
    }

    pub(crate) fn rendered_parent(self) -> Option<Node<'a>> {
        let data = self.data();
        data.slot.or(data.parent).map(|id| self.dom.node(id))
    }

    pub(crate) fn is_frame(self) -> bool {
        self.kind() == Kind::Element && matches!(self.tag(), "iframe" | "frame")
    }
}
