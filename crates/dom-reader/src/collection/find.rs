//! Which table or list in a part of a page is its main one.
//!
//! In a target it is the list inside, or else the nearest around it. On a whole page it is the list with the most
//! text, where a table counts double and a site's navigation not at all. The parts of a card that vary in number,
//! such as tags, share a cell.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use pagehand_sanitize::{Error, Secrets};

use super::{Collection, Record};
use crate::data::{Grid, column_names, datum, first_link, gaps_of};
use crate::dom::{Kind, Node};
use crate::markdown::table::{Part, Table};
use crate::structure::{Structure, is_list};
use crate::visible::{Step, Walk};

/// The further parts of a card share one column.
pub(super) const MAX_CARD_COLUMNS: usize = 40;
/// More text in one record does not make its list more of a list.
const MAX_COUNTED_CHARS: usize = 400;
/// In a target, so many like elements are a list even if each has only one part. On a whole page they may be a menu.
const MIN_PLAIN_ITEMS: usize = 5;
const MAX_TRIED_LISTS: usize = 20;

/// Elements that are reached by the same path of tags and classes.
#[derive(Default)]
struct Cousins<'a> {
    shape: u64,
    members: Vec<Node<'a>>,
    /// Whether some of them are alike siblings, or a list's items.
    are_repeated: bool,
    are_listed: bool,
    are_around_content: bool,
}

#[derive(Default)]
struct Survey<'a> {
    declared: Vec<Node<'a>>,
    /// For each table that only its layout makes one, its rows. The first is the header.
    drawn: Vec<Vec<Vec<Node<'a>>>>,
    cousins: Vec<Cousins<'a>>,
}

impl Collection {
    /// The collection with the most text in `root`, where tables count for more than cards and a site's navigation
    /// for nothing. One that is built as `like` is comes first.
    ///
    /// # Errors
    ///
    /// As [`Grid::of`].
    pub fn main(root: Node<'_>, like: Option<&Self>) -> Result<Option<Self>, Error> {
        // Rows have their header only in their table.
        if matches!(Part::of(root), Some(Part::Row | Part::RowGroup)) || !root.is_shown() {
            return Ok(None);
        }
        let structure = Structure::of(root);
        let survey = Survey::of(root, &structure);
        let mut tables: Vec<Self> = Vec::new();
        for &table in &survey.declared {
            let mut grid = Grid::of(table)?;
            // A header that stays in view is often a table of its own.
            let is_untitled = grid.headers == column_names(&[], grid.headers.len());
            if let Some(above) = tables.pop_if(|above| {
                is_untitled && above.records.is_empty() && above.headers.len() == grid.headers.len()
            }) {
                grid.headers = above.headers;
            }
            tables.push(Self { gaps: gaps_of(table), ..Self::of_grid(grid) });
        }
        tables.extend(survey.drawn.iter().map(|rows| Self::of_drawn(rows, &structure)));

        let weigh = |shape: u64, weight: usize| (like.is_some_and(|like| like.shape == shape), weight);
        let other_tables = tables.len();
        let table =
            tables.into_iter().rev().map(|table| (weigh(table.shape, 1 + 4 * table.counted_chars()), table));
        let table = table.max_by_key(|(weight, _)| *weight);
        let mut lists: Vec<_> = survey
            .cousins
            .iter()
            .map(|cousins| (weigh(cousins.shape, cousins.weight(&structure)), cousins))
            .collect();
        lists.sort_by_key(|(weight, _)| Reverse(*weight));
        let mut lists =
            lists.into_iter().take(MAX_TRIED_LISTS).take_while(|(weight, _)| *weight > (false, 0));
        let cards = lists.find(|((is_like, _), cousins)| *is_like || cousins.are_built_alike(&structure));
        Ok(match (table, cards) {
            (table, Some((weight, cards))) if table.as_ref().is_none_or(|(other, _)| weight > *other) => {
                Some(Self { other_tables, ..Self::of_cards(cards, &structure) })
            }
            (table, _) => table.map(|(_, table)| Self { other_tables: other_tables - 1, ..table }),
        })
    }

    fn counted_chars(&self) -> usize {
        let chars =
            |record: &Record| record.cells.iter().map(|(_, text)| text.chars().count()).sum::<usize>();
        self.records.iter().map(|record| chars(record).min(MAX_COUNTED_CHARS)).sum()
    }

    fn of_grid(Grid { headers, rows, footer, links }: Grid) -> Self {
        let keys: Vec<Arc<str>> = headers.iter().map(|header| header.as_str().into()).collect();
        let record = |(cells, link): (Vec<String>, _)| Record {
            cells: keys.iter().cloned().zip(cells).collect(),
            link,
        };
        let records = rows.into_iter().zip(links).map(record).collect();
        Self { records, shape: hash_of(&headers), headers, footer, ..Self::default() }
    }

    /// Where each row has an element, its siblings are rows too, even if their boxes do not line up.
    fn of_drawn(rows: &[Vec<Node<'_>>], structure: &Structure) -> Self {
        let (header, mut body) = (&rows[0], rows[1..].to_vec());
        let boxes = |row| -> Vec<_> {
            Node::laid_out_children(row).filter(|cell| cell.kind() == Kind::Element).collect()
        };
        let first =
            body.first().and_then(|cells| cells[0].rendered_parent().filter(|&row| boxes(row) == *cells));
        let mut holder = header[0].rendered_parent();
        if let Some((first, list)) = first.zip(first.and_then(Node::rendered_parent)) {
            let siblings = list.laid_out_children().skip_while(|&row| row != first);
            let siblings =
                siblings.filter(|&row| row.tag() == first.tag() && structure.content(row).items > 0);
            let all: Vec<_> = siblings
                .map(|row| Some(boxes(row)).filter(|cells| cells.len() == header.len()).unwrap_or(vec![row]))
                .collect();
            body = if all.len() > body.len() { all } else { body };
            holder = Some(list);
        }
        let texts = |cells: &Vec<Node<'_>>| cells.iter().map(|&cell| datum(cell)).collect::<Vec<_>>();
        let grid = Grid {
            headers: column_names(&[texts(header)], header.len()),
            rows: body.iter().map(texts).collect(),
            links: body.iter().map(|cells| first_link(cells)).collect(),
            footer: Vec::new(),
        };
        Self { gaps: holder.map(gaps_of).unwrap_or_default(), ..Self::of_grid(grid) }
    }

    fn of_cards(cards: &Cousins<'_>, structure: &Structure) -> Self {
        let mut lists: Vec<_> = cards.members.iter().filter_map(|card| card.rendered_parent()).collect();
        lists.dedup();
        let secrets = Secrets::none();
        let inside =
            lists.iter().flat_map(|list| list.shown_descendants()).filter_map(|node| node.gap(&secrets));
        let mut seen = HashSet::new();
        let gaps = inside.chain(cards.members[0].dom().limit_gaps(&secrets));
        let gaps = gaps.filter(|gap| seen.insert(gap.reason().to_owned())).collect();
        let record = |&card| Record { cells: parts_of(card, structure), link: first_link(&[card]) };
        Self {
            records: cards.members.iter().map(record).collect(),
            gaps,
            shape: cards.shape,
            ..Self::default()
        }
    }
}

impl<'a> Survey<'a> {
    fn of(root: Node<'a>, structure: &Structure) -> Self {
        let (mut survey, mut walk) = (Self::default(), Walk::new(root));
        // The path to each element, and whether that lies in the site around the content.
        let mut paths = HashMap::new();
        let mut places = HashMap::new();
        while let Some(step) = walk.next() {
            let Step::Enter(node) = step else { continue };
            if let Some(cell) = structure.cell(node) {
                survey.drawn.extend((cell.is_header && cell.column == 0).then(Vec::new));
                if let Some(rows) = survey.drawn.last_mut() {
                    rows.extend((cell.column == 0).then(Vec::new));
                    rows.last_mut().into_iter().for_each(|row| row.push(node));
                }
                walk.skip_inside();
                continue;
            }
            if Part::of(node) == Some(Part::Table) && node.is_shown() && Table::survey(node).is_some() {
                survey.declared.push(node);
                walk.skip_inside();
                continue;
            }
            if node.is_unpainted() || node.kind() == Kind::Text {
                walk.skip_inside();
                continue;
            }
            let (above, is_around) =
                node.ancestors().find_map(|above| paths.get(&above.id)).copied().unwrap_or((0, false));
            let is_around = is_around
                || (node != root
                    && matches!(node.role(), "navigation" | "banner" | "contentinfo" | "menu" | "menubar"));
            let path = if node == root { 0 } else { hash_of(&(above, step_of(node))) };
            paths.insert(node.id, (path, is_around));

            let like: HashSet<_> = structure.like_children(node).into_iter().collect();
            let mut by_tag: HashMap<&str, Vec<Node<'a>>> = HashMap::new();
            let mut tags = Vec::new();
            for child in node.laid_out_children() {
                if child.kind() == Kind::Element
                    && structure.content(child).items > 0
                    && Part::of(child) != Some(Part::Cell)
                {
                    by_tag
                        .entry(child.tag())
                        .or_insert_with(|| {
                            tags.push(child.tag());
                            Vec::new()
                        })
                        .push(child);
                }
            }
            for tag in tags {
                let (children, shape) = (&by_tag[tag], hash_of(&(path, tag)));
                let place = *places.entry(shape).or_insert(survey.cousins.len());
                if place == survey.cousins.len() {
                    survey.cousins.push(Cousins {
                        shape,
                        are_around_content: is_around,
                        ..Cousins::default()
                    });
                }
                let cousins = &mut survey.cousins[place];
                let alike = children.iter().filter(|child| like.contains(&child.id)).count();
                cousins.are_repeated |= is_list(node) || 3 * alike >= 2 * children.len();
                cousins.are_listed |=
                    is_list(node) || (alike >= MIN_PLAIN_ITEMS && root != root.dom().root());
                cousins.members.extend(children);
            }
            if let Some(order) = structure.reading_order(node) {
                walk.walk_inside(order.iter().map(|&id| node.dom().node(id)));
            }
        }
        survey
    }
}

impl Cousins<'_> {
    /// The sections of a page are often like boxes, with nothing alike inside.
    fn are_built_alike(&self, structure: &Structure) -> bool {
        let paths =
            |&card| parts_of(card, structure).into_iter().map(|(path, _)| path).collect::<HashSet<_>>();
        let sample: Vec<_> = self.members.iter().take(2 * MIN_PLAIN_ITEMS).map(paths).collect();
        let has_twin =
            |paths: &&HashSet<_>| sample.iter().filter(|other| !other.is_disjoint(paths)).count() > 1;
        sample.len() == 1 || 2 * sample.iter().filter(has_twin).count() > sample.len()
    }

    fn weight(&self, structure: &Structure) -> usize {
        let contents = || self.members.iter().map(|&member| structure.content(member));
        let have_parts = 2 * contents().filter(|content| content.items > 1).count() >= self.members.len();
        if !self.are_repeated || self.are_around_content || !(have_parts || self.are_listed) {
            return 0;
        }
        let chars: usize = contents()
            .filter(|content| !content.is_complex)
            .map(|content| content.chars.min(MAX_COUNTED_CHARS))
            .sum();
        if have_parts { 2 * chars } else { chars }
    }
}

/// Each line or control of a card, under the path that leads to its words.
fn parts_of(card: Node<'_>, structure: &Structure) -> Vec<(Arc<str>, String)> {
    let (mut parts, mut waiting) = (Vec::new(), vec![(card, 0)]);
    while let Some((node, path)) = waiting.pop() {
        let content = structure.content(node);
        let inner: Vec<_> =
            node.laid_out_children().filter(|&child| structure.content(child).items > 0).collect();
        let has_own_words = inner.iter().any(|child| child.kind() == Kind::Text);
        let is_one_line = has_own_words
            && !inner.iter().any(|child| {
                child.kind() == Kind::Element && child.is_block() && !structure.is_in_sentence(*child)
            });
        if inner.is_empty() || is_one_line || (content.items == 1 && inner.len() > 1) {
            let text = if node.kind() == Kind::Text { node.text().trim().to_owned() } else { datum(node) };
            parts.extend((!text.is_empty()).then(|| (format!("{path:x}").into(), text)));
        } else {
            // Bare words are known by what they follow.
            let step = |at: usize| {
                let before = inner[..at].last().filter(|_| inner[at].kind() == Kind::Text);
                (step_of(inner[at]), before.map(|&before| step_of(before)))
            };
            waiting.extend((0..inner.len()).rev().map(|at| (inner[at], hash_of(&(path, step(at))))));
        }
    }
    parts
}

/// An element's tag and its first class. Later classes give a state.
fn step_of(node: Node<'_>) -> (&str, Option<&str>) {
    (node.tag(), node.attribute("class").and_then(|classes| classes.split_ascii_whitespace().next()))
}

fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
