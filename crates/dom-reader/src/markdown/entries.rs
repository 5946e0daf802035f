//! What the view needs to know of controls, and the plan by which it says each of their words once.

use std::collections::{HashMap, HashSet};

use pagehand_sanitize::internal::wording;

use super::table::Part;
use crate::appearance::Appearance;
use crate::dom::{Facts, Key, Kind, Node, NodeId};
use crate::structure::Structure;
use crate::visible::{Step, Walk};

/// No entry shows more of a control's text than this.
const MAX_ENTRY_BYTES: usize = 1_000;
/// A control with more items is a record, which reads better as text than as a name.
const MAX_ITEMS_IN_NAME: usize = 2;
/// Shorter words of a record may be in a checkbox's name by chance.
const MIN_REPEATED_BYTES: usize = 10;
/// How far up the cell, the row or the heading around a label is looked for.
const MAX_LEVELS: usize = 8;

/// The entries that stand in a view, by their controls' keys.
pub type InlineEntries<'a> = HashMap<Key, &'a dyn InlineEntry>;

/// A control's entry. Its strings are scrubbed.
pub trait InlineEntry {
    /// Its name.
    fn name(&self) -> &str;
    /// Its value.
    fn value(&self) -> Option<&str>;
    /// Whether it is a link with no state, which its address can stand for.
    fn is_plain_link(&self) -> bool;
    /// Whether it has just come or changed.
    fn is_new(&self) -> bool;
    /// Its ref and role, and the rest of it. `None` if another entry stands for it.
    fn write(&self, parts: EntryParts) -> Option<(String, String)>;
}

/// Which parts of an entry the text around it does not give.
#[derive(Clone, Copy, Debug)]
pub struct EntryParts {
    /// Its name.
    pub name: bool,
    /// Its value.
    pub value: bool,
    /// Where it is.
    pub context: bool,
}

/// How one control is written.
#[derive(Clone, Copy)]
pub(super) struct Placement<'a> {
    pub(super) key: Key,
    pub(super) entry: &'a dyn InlineEntry,
    pub(super) has_name: bool,
    pub(super) has_value: bool,
    /// Whether the entry says all that is in the control.
    pub(super) is_whole: bool,
}

#[derive(Default)]
pub(super) struct Plan<'a> {
    placements: HashMap<NodeId, Placement<'a>>,
    /// The texts that an entry says.
    said: HashSet<NodeId>,
}

/// What is in a control or a label, apart from the controls in it.
#[derive(Default)]
struct Inside {
    texts: Vec<NodeId>,
    words: String,
    holds_entry: bool,
    /// Whether it holds what no name can give: a link, emphasis, a gap, a table or much text.
    holds_more: bool,
}

impl<'a> Plan<'a> {
    pub(super) fn new(root: Node<'a>, entries: &InlineEntries<'a>, structure: &Structure) -> Self {
        let entry_of = |node: Node<'a>| node.key().and_then(|key| Some((node, key, *entries.get(&key)?)));
        let (mut last_text, mut texts_before) = (None, HashMap::new());
        let entered = Walk::new(root).filter_map(|step| {
            let Step::Enter(node) = step else { return None };
            if node.is_painted_text() && !node.text().trim().is_empty() {
                last_text = Some(node);
            }
            let control = entry_of(node)?;
            texts_before.extend(last_text.take().map(|text| (node.id, text)));
            Some(control)
        });
        let controls: Vec<_> = if entries.is_empty() { Vec::new() } else { entered.collect() };
        let mut uses: HashMap<NodeId, usize> = HashMap::new();
        for label in controls.iter().flat_map(|&(control, ..)| labels_of(control)) {
            *uses.entry(label.id).or_default() += 1;
        }
        let mut plan = Self::default();
        for (control, key, entry) in controls {
            let mut placement = plan.place(control, key, entry, entries, structure);
            let labels =
                labels_of(control).into_iter().filter(|label| uses[&label.id] == 1 && !entry.is_plain_link());
            for label in labels {
                placement.has_name &= !plan.is_named_beside(control, label, entry, entries);
            }
            placement.has_name &= !selects_its_record(control, entry, structure);
            // A list of tabs, or a region, is often named after the title above it.
            let title =
                texts_before.get(&control.id).filter(|&&text| !placement.is_whole && !plan.is_said(text));
            placement.has_name &= title.is_none_or(|title| title.text().trim() != entry.name());
            plan.placements.insert(control.id, placement);
        }
        plan
    }

    pub(super) fn placement(&self, node: Node<'_>) -> Option<Placement<'a>> {
        node.key().and_then(|_| self.placements.get(&node.id).copied())
    }

    pub(super) fn is_said(&self, text: Node<'_>) -> bool {
        !self.said.is_empty() && self.said.contains(&text.id)
    }

    fn place(
        &mut self,
        control: Node<'a>,
        key: Key,
        entry: &'a dyn InlineEntry,
        entries: &InlineEntries<'a>,
        structure: &Structure,
    ) -> Placement<'a> {
        let placement = Placement { key, entry, has_name: true, has_value: true, is_whole: true };
        if control.is_field() && !control.is_list_box() {
            // An editor's own lines show what its hidden field holds.
            let is_cut = entry.value().is_some_and(|value| value.ends_with('…'))
                || control.value().is_some_and(|value| value.contains('\n'));
            return Placement {
                has_value: !is_cut && !control.appears(Appearance::PROXY_INPUT),
                ..placement
            };
        }
        let inside = Inside::of(control, entries);
        let (name, words) = (wording(entry.name()), wording(&inside.words));
        let is_editor = control.is(Facts::EDITABLE);
        let items = structure.content(control).items
            - structure.content(control).controls.saturating_sub(1).min(structure.content(control).items);
        let is_record =
            Part::of(control) == Some(Part::Row) || items > if is_editor { 1 } else { MAX_ITEMS_IN_NAME };
        let has_all = name.contains(&words)
            || wording(&format!("{} {}", entry.name(), entry.value().unwrap_or_default())).contains(&words);
        let has_own_name =
            ["aria-label", "aria-labelledby"].iter().any(|name| control.non_blank(name).is_some());
        let is_named_by_content = !name.is_empty()
            && ((entry.name().ends_with('…') && !has_own_name)
                || wording(&control.text_inside(MAX_ENTRY_BYTES / 4)).contains(&name));
        let repeats_entries = inside.holds_entry && is_named_by_content && name != words;
        if has_all && !inside.holds_more && !is_record && !repeats_entries {
            if !entry.is_plain_link() {
                self.said.extend(inside.texts);
            }
            return Placement { is_whole: !inside.holds_entry, ..placement };
        }
        Placement {
            has_name: is_editor || !is_named_by_content,
            has_value: !is_editor,
            is_whole: false,
            ..placement
        }
    }

    /// Leaves a label's words to the entry where it can. Says whether they stay, and stand beside the control.
    fn is_named_beside(
        &mut self,
        control: Node<'a>,
        label: Node<'a>,
        entry: &dyn InlineEntry,
        entries: &InlineEntries<'a>,
    ) -> bool {
        let inside = Inside::of(label, entries);
        let words = wording(&inside.words);
        if words.is_empty()
            || !wording(entry.name()).contains(&words)
            || label.key().is_some_and(|key| entries.contains_key(&key))
        {
            return false;
        }
        let around = |node: Node<'a>, is_wanted: fn(Node<'a>) -> bool| {
            std::iter::once(node).chain(node.ancestors().take(MAX_LEVELS)).find(|&around| is_wanted(around))
        };
        let is_cell = |node: Node<'a>| Part::of(node) == Some(Part::Cell);
        if let Some(cell) = around(label, is_cell).filter(|&cell| Some(cell) != around(control, is_cell)) {
            return around(control, is_cell).and_then(Node::rendered_parent) == cell.rendered_parent();
        }
        if inside.holds_more {
            return label.tag() == "label"
                && control.ancestors().take(MAX_LEVELS).any(|around| around == label);
        }
        if around(label, |node| node.heading_level().is_some()).is_some() {
            return control.caption() == Some(label);
        }
        self.said.extend(inside.texts);
        false
    }
}

impl Inside {
    fn of<'a>(root: Node<'a>, entries: &InlineEntries<'a>) -> Self {
        let (mut inside, mut walk) = (Self::default(), Walk::new(root));
        while let Some(step) = walk.next() {
            let Step::Enter(node) = step else { continue };
            if let Some(entry) = node.key().and_then(|key| entries.get(&key)).filter(|_| node != root) {
                inside.holds_entry = true;
                inside.holds_more |= entry.is_plain_link() && root.tag() == "label";
                walk.skip_inside();
            } else if node.is_unpainted() || node.is_glyph() {
                walk.skip_inside();
            } else if node.kind() == Kind::Text {
                inside.texts.push(node.id);
                if node.is_painted_text() {
                    inside.words.push_str(node.text().trim());
                    inside.words.push(' ');
                }
                inside.holds_more |= node.appears(Appearance::BOLD | Appearance::ITALIC);
            } else if node != root {
                inside.holds_more |=
                    node.destination().is_some() || Part::of(node).is_some() || node.is_frame();
            }
            inside.holds_more |= node.appears(Appearance::CODE) || node.may_be_gap();
            if inside.words.len() > MAX_ENTRY_BYTES {
                return Self { holds_more: true, ..inside };
            }
        }
        inside
    }
}

/// Whether a checkbox is named after words that stand beside it, as `Select "Login fails"` is.
fn selects_its_record(control: Node<'_>, entry: &dyn InlineEntry, structure: &Structure) -> bool {
    if control.input_type() != "checkbox" || control.non_blank("aria-label").is_none() {
        return false;
    }
    let is_record =
        |around: &Node<'_>| Part::of(*around) == Some(Part::Row) || structure.record_at(*around).is_some();
    let name = wording(entry.name());
    let is_in_name = |text: Node<'_>| {
        let words = wording(text.text());
        text.is_painted_text()
            && words.len() >= MIN_REPEATED_BYTES
            && name.contains(&words)
            && control.labels().next().is_none()
    };
    control
        .ancestors()
        .take(MAX_LEVELS)
        .find(is_record)
        .is_some_and(|record| record.descendants(|_| true).any(is_in_name))
}

fn labels_of(control: Node<'_>) -> Vec<Node<'_>> {
    let mut labels: Vec<_> = control.labels().chain(control.labelled_by()).chain(control.caption()).collect();
    labels.sort_by_key(|label| label.id);
    labels.dedup();
    labels.retain(|&label| label != control);
    labels
}
