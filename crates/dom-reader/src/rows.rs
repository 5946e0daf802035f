//! The rows of editors and virtual lists: their order on screen, and the gaps where others are not drawn.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;

use crate::dom::{Display, Dom, NodeData, NodeId};
use crate::gap::Gap;

/// Where a row stands among its siblings on screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// Its place from the top, where that need not be its place in the DOM.
    pub(crate) rank: Option<u32>,
    pub(crate) undrawn: Option<Undrawn>,
}

impl Placement {
    /// Moves the gaps beside one part of a row to another part.
    pub(crate) fn hand_over(placements: &mut HashMap<NodeId, Self>, from: NodeId, to: NodeId) {
        let Some(Undrawn { before, after, unit }) = placements.remove(&from).and_then(|old| old.undrawn)
        else {
            return;
        };
        let placement = placements.entry(to).or_insert(Self { rank: None, undrawn: None });
        let own = placement.undrawn.get_or_insert(Undrawn { before, after, unit });
        (own.before, own.after) = (own.before.max(before), own.after.max(after));
    }
}

/// How many rows are not drawn just before a row, and just after it.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Undrawn {
    before: u64,
    after: u64,
    unit: Unit,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Unit {
    Lines,
    Rows,
}

impl Dom {
    /// Puts rows in their order on screen, with a gap in each stretch that is not drawn.
    pub(crate) fn arrange_rows(&mut self, rows: &HashMap<NodeId, Placement>) {
        let containers: BTreeSet<_> =
            rows.keys().filter_map(|&row| Some(self.node(row).rendered_parent()?.id)).collect();
        for container in containers {
            let mut siblings: Vec<_> = self.node(container).rendered_children().map(|row| row.id).collect();
            siblings.sort_by_key(|row| rows.get(row).and_then(|placement| placement.rank));
            let mut arranged = Vec::with_capacity(siblings.len());
            for row in siblings {
                match rows.get(&row).and_then(|placement| placement.undrawn) {
                    Some(Undrawn { before, after, unit }) => {
                        arranged.extend(self.gap_beside(row, before, unit));
                        arranged.push(row);
                        arranged.extend(self.gap_beside(row, after, unit));
                    }
                    None => arranged.push(row),
                }
            }
            let data = self.data_mut(container);
            match &mut data.rare {
                _ if data.inner.is_some() => {}
                Some(rare) if !rare.assigned.is_empty() => rare.assigned = arranged,
                _ => data.children = arranged,
            }
        }
    }

    /// Makes the node for `count` missing rows, unless there are none. It is not yet among its parent's children.
    fn gap_beside(&mut self, row: NodeId, count: u64, unit: Unit) -> Option<NodeId> {
        let noun = match (unit, count) {
            (_, 0) => return None,
            (Unit::Lines, 1) => "line",
            (Unit::Lines, _) => "lines",
            (Unit::Rows, 1) => "row",
            (Unit::Rows, _) => "rows",
        };
        let &NodeData { parent, slot, .. } = self.node(row).data();
        self.nodes.push(NodeData { parent, slot, ..NodeData::unread(Gap::undrawn(count, noun)) });
        Some(NodeId(self.nodes.len() as u32 - 1))
    }
}

impl NodeData {
    /// A block that stands for something that was not read.
    pub(crate) fn unread(gap: Gap) -> Self {
        let mut data = Self { display: Display::Block, text: "div".into(), ..Self::default() };
        data.rare_mut().gap = Some(gap);
        data
    }
}
