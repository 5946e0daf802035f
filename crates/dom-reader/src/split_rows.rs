//! Makes whole the rows of a grid that draws its pinned columns apart from the others.
//!
//! Such a row is several elements with one `aria-rowindex`. Their cells have `aria-colindex`, or else they stand side by side.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::dom::{Dom, Facts, Node, NodeId};
use crate::markdown::table::Part;
use crate::rows::Placement;

/// The same as in `rows.js`, which sends all parts of a row or one.
const MAX_PARTS: usize = 8;
/// How far around a row its grid is looked for.
const MAX_ANCESTORS: usize = 200;

impl Dom {
    /// Gives each part of a row all of the row's cells, in the order of their columns. The later parts then leave
    /// their parents' children, so that a walk meets each cell once, and hand their `placements` to the first.
    pub(crate) fn join_split_rows(&mut self, placements: &mut HashMap<NodeId, Placement>) {
        let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in self.nodes() {
            if let Some(number) = node.integer("aria-rowindex")
                && let Some(grid) = grid_of(node)
            {
                rows.entry((grid.id, number)).or_default().push(node.id);
            }
        }
        let subjects: HashSet<_> = self.subjects.iter().copied().collect();
        let mut joined = HashSet::new();
        for ((grid, _), parts) in rows {
            let Some(cells) = self.cells_in_order(&parts) else { continue };
            for &part in &parts[1..] {
                // A pane that is a subject may be read alone, and so keeps its rows.
                let mut panes = self.node(part).ancestors().take_while(|around| around.id != grid);
                if !panes.any(|pane| subjects.contains(&pane.id)) {
                    joined.insert(part);
                    Placement::hand_over(placements, part, parts[0]);
                }
            }
            parts.iter().for_each(|&part| self.data_mut(part).children.clone_from(&cells));
        }
        let parents: HashSet<_> = joined.iter().filter_map(|&part| self.node(part).data().parent).collect();
        for parent in parents {
            self.data_mut(parent).children.retain(|child| !joined.contains(child));
        }
    }

    /// The children of all `parts` by column, unless they do not add up to one row.
    fn cells_in_order(&self, parts: &[NodeId]) -> Option<Vec<NodeId>> {
        let (mut cells, mut taken) = (Vec::new(), HashSet::new());
        for &part in parts {
            let children = || self.node(part).rendered_children();
            let by_place = || self.node(part).is(Facts::ROW_PART).then_some(0);
            let mut column = children().find_map(|cell| cell.integer("aria-colindex")).or_else(by_place)?;
            for cell in children() {
                if let Some(own) = cell.integer("aria-colindex") {
                    column = taken.insert(own).then_some(own)?;
                }
                cells.push((column, cell.id));
            }
        }
        cells.sort_by_key(|&(column, _)| column);
        (parts.len() <= MAX_PARTS).then(|| cells.into_iter().map(|(_, cell)| cell).collect())
    }
}

/// The outermost table around a row that shows and has numbered cells, unless the row lies in another row.
fn grid_of(row: Node<'_>) -> Option<Node<'_>> {
    let data = row.data();
    let is_plain = data.inner.is_none() && data.slot.is_none() && !row.is(Facts::HAS_ASSIGNED);
    let has_cells = || row.rendered_children().any(|cell| cell.integer("aria-colindex").is_some());
    if !is_plain || Part::of(row) != Some(Part::Row) || !has_cells() {
        return None;
    }
    let mut grid = None;
    for (level, around) in row.ancestors().enumerate() {
        match Part::of(around) {
            _ if level == MAX_ANCESTORS => return None,
            // `is_shown` would search its children for a summary, for each row anew.
            _ if around.tag() == "details" && around.attribute("open").is_none() => return None,
            Some(Part::Row | Part::Cell) => return None,
            Some(Part::Table) => grid = Some(around),
            Some(Part::RowGroup) | None => {}
        }
    }
    grid.filter(|_| row.is_shown())
}
