//! The one judge of what is told as a whole: a row, a card, a list item, or a label with its value.

use std::collections::{HashMap, HashSet};

use super::{Content, Record, Structure, is_figure};
use crate::dom::{Facts, Kind, Node, NodeId};
use crate::markdown::table::Part;
use crate::visible::{Step, Walk};

/// The most that one of several like elements, or one line of boxes, holds as a record.
const MAX_CHARS: usize = 500;
const MAX_ITEMS: usize = 16;
const MAX_CONTROLS: usize = 12;
/// The most that an element holds that is a record only for being small.
const MAX_LONE_CHARS: usize = 160;
const MAX_LONE_ITEMS: usize = 3;
const MAX_LABEL_CHARS: usize = 40;

/// What an element is, judged from the inside out.
#[derive(Clone, Copy, Default)]
struct Verdict {
    is_record: bool,
    is_pair: bool,
    /// Whether it is or holds one of several records with more than a label and a value. Nothing around such a list is
    /// a record.
    is_in_list: bool,
    /// Whether it is or holds two pairs or more. Only a card has several.
    pairs: usize,
}

impl Structure {
    pub(super) fn find_records(&mut self, root: Node<'_>) {
        let loose: HashSet<NodeId> = self.records.keys().copied().collect();
        let mut verdicts: HashMap<NodeId, Verdict> = HashMap::new();
        let mut repeated = HashSet::new();
        let mut walk = Walk::new(root);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) if loose.contains(&node.id) || self.cell(node).is_some() => {
                    verdicts.insert(node.id, Verdict { is_in_list: true, ..Verdict::default() });
                    walk.skip_inside();
                }
                Step::Enter(node) if self.content(node).items < 2 && !is_list(node) => walk.skip_inside(),
                Step::Enter(node) => repeated.extend(self.like_children(node)),
                Step::Leave(node) => {
                    let inner = node.laid_out_children().filter_map(|child| verdicts.get(&child.id));
                    let inner = inner.fold(Verdict::default(), |sum, part| Verdict {
                        is_in_list: sum.is_in_list || part.is_in_list,
                        pairs: sum.pairs + part.pairs,
                        ..sum
                    });
                    verdicts.insert(node.id, self.judge(node, repeated.contains(&node.id), inner));
                }
            }
        }
        self.keep_outermost(root, &verdicts);
    }

    fn judge(&self, element: Node<'_>, is_repeated: bool, inner: Verdict) -> Verdict {
        let Content { chars, own_chars, items, controls, has_heading, is_complex, .. } =
            self.content(element);
        let fits = chars <= MAX_CHARS && items <= MAX_ITEMS && controls <= MAX_CONTROLS;
        if element.kind() != Kind::Element || !fits || is_complex || inner.is_in_list || own_chars == 0 {
            return inner;
        }
        let parts: Vec<_> =
            element.laid_out_children().filter(|&child| self.content(child).items > 0).collect();
        let is_list = is_list(element);
        let is_item = matches!(element.tag(), "li" | "article")
            || matches!(element.explicit_role(), Some("listitem" | "article"));
        let is_lone = chars <= MAX_LONE_CHARS
            && items <= MAX_LONE_ITEMS
            && !has_heading
            && self.like_children(element).len() < 3;
        let is_card = is_item || (is_repeated && !self.is_list_of_one_line_each(&parts));
        // A record's line must not begin in the middle of a word.
        let is_record = !is_list
            && element.separates_words()
            && (is_card || (inner.pairs < 2 && parts.len() > 1 && (is_lone || self.is_line(element))));
        // Two words that are built alike may be the ends of a scale, or the titles of two columns.
        let has_value = |value: Node<'_>| {
            is_repeated
                || self.like_children(element).is_empty()
                || value.text_inside(MAX_LABEL_CHARS).contains(char::is_numeric)
        };
        let is_pair = is_record
            && items == 2
            && controls == 0
            && matches!(parts[..], [label, value] if self.is_label(label) && has_value(value))
            && parts.iter().all(|part| !part.is(Facts::CONCEALED));
        let is_nested = element.rendered_parent().is_some_and(|parent| parent.tag() == "li");
        let is_more_than_pair = items > 2 || controls > 0;
        Verdict {
            is_record,
            is_pair,
            is_in_list: (is_record && is_repeated && is_more_than_pair)
                || (is_list && (controls > 0 || is_nested) && !self.is_line(element)),
            pairs: if is_pair { 1 } else { inner.pairs },
        }
    }

    /// Whether many controls of one kind stand under each other, as in a menu or under a column's title.
    fn is_list_of_one_line_each(&self, parts: &[Node<'_>]) -> bool {
        parts.iter().filter(|&&part| self.content(part).own_chars == 0 && part.is_block()).count()
            > MAX_LONE_ITEMS + 2
    }

    /// Whether a node has a few words and no control, so that what follows may be its value.
    pub(super) fn is_label(&self, node: Node<'_>) -> bool {
        let Content { chars, own_chars, controls, has_heading, .. } = self.content(node);
        chars <= MAX_LABEL_CHARS
            && own_chars > 0
            && controls == 0
            && !has_heading
            && !is_figure(&node.text_inside(MAX_LABEL_CHARS))
    }

    /// The children that have a sibling of their own shape.
    pub(crate) fn like_children(&self, parent: Node<'_>) -> Vec<NodeId> {
        let mut by_shape: HashMap<_, Vec<NodeId>> = HashMap::new();
        for child in parent
            .laid_out_children()
            .filter(|&child| child.kind() == Kind::Element && self.content(child).items > 0)
        {
            // Later classes give a state, such as `active`.
            let class = child.attribute("class").and_then(|classes| classes.split_ascii_whitespace().next());
            let first = child.laid_out_children().find(|&inner| self.content(inner).items > 0).map(Node::tag);
            by_shape
                .entry((child.tag(), class, first.filter(|_| class.is_none())))
                .or_default()
                .push(child.id);
        }
        by_shape.into_values().filter(|like| like.len() > 1).flatten().collect()
    }

    /// A table's cell is on one line anyway.
    fn keep_outermost(&mut self, root: Node<'_>, verdicts: &HashMap<NodeId, Verdict>) {
        let mut outer = None;
        let mut walk = Walk::new(root);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) => match verdicts.get(&node.id) {
                    None => walk.skip_inside(),
                    Some(&Verdict { is_record: true, is_pair, .. })
                        if (outer.is_none() || is_pair) && Part::of(node).is_none() =>
                    {
                        self.records.insert(node.id, Record { last: node.id, is_pair });
                        outer.get_or_insert(node);
                    }
                    Some(_) => {}
                },
                Step::Leave(node) => outer = outer.filter(|&outer| outer != node),
            }
        }
    }
}

pub(crate) fn is_list(element: Node<'_>) -> bool {
    matches!(element.tag(), "ul" | "ol") || element.explicit_role() == Some("list")
}
