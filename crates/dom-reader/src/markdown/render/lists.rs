//! Lists and their items.

use super::{Exit, Renderer};
use crate::dom::Node;
use crate::markdown::blocks::Break;

pub(super) struct List {
    /// The next item's number and the step from it, if the list is ordered.
    counter: Option<(i64, i64)>,
    /// How many of its items are open.
    pub(super) open_items: usize,
}

impl<'a> Renderer<'a> {
    pub(super) fn enter_list(&mut self, node: Node<'a>) {
        // Editors nest a list directly in another, where a browser indents it all the same.
        let is_loose = self.lists.last().is_some_and(|list| list.open_items == 0);
        if is_loose {
            self.block(node, Break::Line, Exit::Container);
            self.blocks.open_item("  ".into());
        }
        self.block(node, Break::Paragraph, Exit::List);
        let counter = (node.tag() == "ol").then(|| {
            let start = node.integer("start").map(i64::from);
            match node.attribute("reversed") {
                None => (start.unwrap_or(1), 1),
                Some(_) => {
                    let count =
                        || node.laid_out_children().filter(|child| child.tag() == "li").count() as i64;
                    (start.unwrap_or_else(count), -1)
                }
            }
        });
        self.lists.push(List { counter, open_items: 0 });
    }

    pub(super) fn enter_item(&mut self, node: Node<'a>) {
        self.block(node, Break::Line, Exit::Container);
        let mut marker = String::from("- ");
        if let Some(list) = self.lists.last_mut() {
            list.open_items += 1;
            if let Some((next, step)) = &mut list.counter {
                let number = node.integer("value").map_or(*next, i64::from);
                *next = number + *step;
                marker = format!("{number}. ");
            }
        }
        self.exits.push((node, Exit::Item));
        self.blocks.open_item(marker);
    }
}
