//! All that one capture says about an element.

use std::collections::{BTreeMap, HashSet};

use pagehand_dom_reader::internal::{Facts, Key, is_figure};
use pagehand_dom_reader::{Capture, Kind, Node};
use pagehand_sanitize::internal::{as_read, clip, scrub_line, wording};
use pagehand_sanitize::{Secrets, Sensitivity};

use crate::context::is_dialog;
use crate::entry::Entry;
use crate::fingerprint::Fingerprint;
use crate::guess::{name_from_caption, name_from_identifiers};
use crate::state::EntryState;
use crate::words::{Mention, mention};

const MAX_PLACE_CHARS: usize = 50;
const MAX_RECORD_CHARS: usize = 200;
const MAX_SEEN_CHARS: usize = 100;
const MAX_TEXT_CHARS: usize = 500;
/// Plain text is described only where a search found it, which may be deep in a paragraph.
const MAX_PASSAGE_CHARS: usize = 50_000;
const LANDMARKS: &[&str] = &[
    "banner",
    "navigation",
    "main",
    "complementary",
    "contentinfo",
    "search",
    "form",
    "region",
    "dialog",
    "group",
];

/// An element as one capture found it, before it has a ref.
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) key: Key,
    /// The highest key that existed at the time.
    pub(crate) last_key: Key,
    pub(crate) entry: Entry,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) label: String,
    pub(crate) placeholder: String,
    /// What else it goes by: its caption, the words of its identifiers, its name with its icon's ligature, or the name
    /// in its markup where a guess has taken that one's place.
    pub(crate) aliases: Vec<String>,
    pub(crate) has_foreign_heading: bool,
    pub(crate) text: String,
    /// What a sighted person reads on it, or on its label if it holds a value.
    pub(crate) seen_words: String,
    pub(crate) landmark: String,
    pub(crate) attributes: BTreeMap<String, String>,
    pub(crate) path: String,
    /// The other described elements that hold this one.
    pub(crate) inside: Vec<Key>,
    pub(crate) in_dialog_row: bool,
    /// Where it stands in its row, as in `2 of 5`, if it is a grid's cell or one that shows only a figure. In a group of columns its
    /// place among their figures follows, as in `2 of 2, 1 of 3`.
    pub(crate) cell: Option<String>,
    pub(crate) is_control: bool,
    pub(crate) is_shown: bool,
    pub(crate) in_modal: bool,
    pub(crate) in_popup: bool,
    pub(crate) tag: String,
    pub(crate) sensitivity: Option<Sensitivity>,
}

impl Description {
    /// Describes the subjects of a capture, in its order.
    pub fn all(capture: &Capture, secrets: &Secrets) -> Vec<Self> {
        capture.dom.subjects().filter_map(|node| Self::of(node, capture.last_key, secrets)).collect()
    }

    /// Whether it lies in a dialog or a menu.
    pub fn is_in_popup(&self) -> bool {
        self.in_popup
    }

    fn of(node: Node<'_>, last_key: Key, secrets: &Secrets) -> Option<Self> {
        let entry = Entry::of(node, secrets);
        let line = |raw: &str| scrub_line(raw, MAX_TEXT_CHARS, secrets);
        let attributes = ["data-testid", "name", "type", "id"].into_iter().filter_map(|name| {
            // An id with a digit in it is most likely generated.
            let value = node
                .attribute(name)
                .filter(|value| name != "id" || !value.contains(|c: char| c.is_ascii_digit()))?;
            Some((name.to_owned(), scrub_line(value, 100, secrets)))
        });
        let max_chars = if node.is(Facts::CONTROL) && matches!(entry.role, "link" | "button") {
            MAX_TEXT_CHARS
        } else {
            MAX_PASSAGE_CHARS
        };
        let href = entry.link.clone().filter(|link| link != "#").map(|link| ("href".to_owned(), link));
        let identifiers =
            entry.is(EntryState::Guessed).then(|| name_from_identifiers(node, secrets)).flatten();
        let ligature =
            node.descendants(|_| true).take(12).find(|inner| inner.is_glyph() && inner.text().is_ascii());
        let with_ligature = ligature.map(|ligature| format!("{} {}", ligature.text(), entry.name));
        let passed_over = entry.is(EntryState::Guessed).then(|| node.name()).filter(|name| !name.is_empty());
        let aliases =
            [name_from_caption(node), identifiers, with_ligature, passed_over].into_iter().flatten();
        Some(Self {
            aliases: aliases.map(|alias| line(&alias)).collect(),
            has_foreign_heading: node.has_foreign_heading(),
            key: node.key()?,
            last_key,
            fingerprint: Fingerprint::of(node, &entry, secrets),
            label: line(&node.label_text()),
            placeholder: line(node.attribute("placeholder").unwrap_or("")),
            text: scrub_line(&node.visible_text(max_chars), max_chars, secrets),
            seen_words: scrub_line(&node.seen_words(MAX_SEEN_CHARS), MAX_SEEN_CHARS, secrets),
            landmark: landmark_of(node, secrets),
            attributes: attributes.chain(href).collect(),
            path: path_of(node),
            inside: node.ancestors().filter(|around| around.rect().is_some()).filter_map(Node::key).collect(),
            in_popup: node
                .ancestors()
                .any(|around| is_dialog(around) || around.attribute("role") == Some("menu")),
            in_dialog_row: node.row().is_some_and(is_dialog),
            cell: place_of_cell(node, &entry),
            is_control: node.is(Facts::CONTROL),
            is_shown: node.is(Facts::CONTROL) || node.is_shown(),
            in_modal: node.is(Facts::IN_MODAL),
            tag: node.tag().to_owned(),
            sensitivity: node.sensitivity(),
            entry,
        })
    }

    /// The identity of the live element.
    pub fn key(&self) -> Key {
        self.key
    }

    /// The element's entry, with no ref yet.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// The words that a sighted person reads on the element, if its name is not those.
    pub fn words_unlike_name(&self) -> Option<String> {
        let differs = !self.seen_words.is_empty() && wording(&self.seen_words) != wording(&self.entry.name);
        differs.then(|| self.seen_words.clone())
    }

    /// The words of the row or the card that the element is in, or else of its heading.
    pub fn record(&self) -> String {
        let row = self.fingerprint.context.text();
        let heading = if self.has_foreign_heading { "" } else { &self.fingerprint.heading };
        clip(if row.is_empty() { heading } else { &row }, MAX_RECORD_CHARS).into_owned()
    }

    /// The element's tag, in lower case.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The element's `type` attribute, in lower case.
    pub fn input_type(&self) -> String {
        self.attributes.get("type").map(|kind| kind.to_ascii_lowercase()).unwrap_or_default()
    }

    /// The kind of secret that the element is a field for.
    pub fn sensitivity(&self) -> Option<Sensitivity> {
        self.sensitivity
    }

    /// For a field that counted as sensitive only while a secret stood in it.
    pub fn forget_sensitivity(&mut self) {
        self.sensitivity = None;
    }

    /// Whether a person can see the element, or operate it through its label.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Whether the element is in the numbered list.
    pub fn is_control(&self) -> bool {
        self.is_control
    }

    /// Whether the element is inside the open modal dialog.
    pub fn is_in_modal(&self) -> bool {
        self.in_modal
    }

    /// Whether both are links to the same other page.
    pub fn leads_where(&self, other: &Self) -> bool {
        self.fingerprint.leaves_for(&other.fingerprint)
    }

    /// Where the list puts the element: an open modal first, then the viewport, then the rest.
    pub fn rank(&self) -> impl Ord + use<> {
        (!self.in_modal, self.entry.offscreen)
    }

    /// Whether the element's entry or its row holds every word of `words`, in any case.
    pub fn mentions(&self, words: &str) -> bool {
        let Entry { role, name, value, link, .. } = &self.entry;
        let candidates = [
            *role,
            name,
            &self.label,
            &self.placeholder,
            value.as_deref().unwrap_or(""),
            link.as_deref().unwrap_or(""),
        ];
        let (aliases, row) = (self.aliases.join(" "), self.fingerprint.context.text());
        let all = as_read(&format!("{} {aliases} {row}", candidates.join(" ")));
        words.split_whitespace().all(|word| all.contains(&as_read(word)))
    }

    /// How the record that the element is in has some words.
    pub fn mention_in_record(&self, words: &str) -> Option<Mention> {
        mention(&self.fingerprint.context.texts().collect::<Vec<_>>(), words)
    }

    /// How the element's own text has some words.
    pub fn mention_in_text(&self, words: &str) -> Option<Mention> {
        mention(&[&self.text], words)
    }

    /// Whether another element of the same capture holds this one.
    pub fn lies_in(&self, other: &Self) -> bool {
        self.inside.contains(&other.key)
    }

    /// Whether nothing but its place tells another element from this one.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        (self.entry.role, &self.entry.name, &self.entry.link)
            == (other.entry.role, &other.entry.name, &other.entry.link)
            && self.fingerprint.context.texts().eq(other.fingerprint.context.texts())
    }

    /// Moves the element's box, for an element in a frame that was captured by itself.
    pub fn place_in(&mut self, frame: pagehand_dom_reader::Rect, frame_is_offscreen: bool) {
        self.entry.rect.x += frame.x;
        self.entry.rect.y += frame.y;
        self.entry.offscreen |= frame_is_offscreen;
        self.in_modal = false;
    }

    /// Puts `prefix` before its selector.
    pub fn prefix_selector(&mut self, prefix: &str) {
        if let Some(selector) = &mut self.entry.selector {
            selector.insert_str(0, prefix);
        }
    }

    /// The ways to say where it is, the most telling first. Some may be empty.
    ///
    /// A row that is too long to give whole is given by its key: those of its first items that fit, and that are not
    /// all of words that are `common` to its twins. `key_length` says how many tell it from those, if that is known.
    pub(crate) fn places(&self, common: &HashSet<&str>, key_length: Option<usize>) -> [String; 3] {
        let fits = |text: &str| text.chars().count() <= MAX_PLACE_CHARS;
        let mut row = self.fingerprint.context.text();
        let is_telling = |word: &str| !common.contains(word);
        let mut items = self
            .fingerprint
            .context
            .texts()
            .take(key_length.unwrap_or(usize::MAX))
            .filter(|item| item.split(' ').any(is_telling));
        if let Some(first) = items.next().filter(|_| !fits(&row)) {
            let words: Vec<_> =
                first.split(' ').skip_while(|word| !fits(first) && !is_telling(word)).collect();
            row = words.join(" ");
            for item in items {
                let longer = format!("{row} · {item}");
                if !fits(&longer) {
                    break;
                }
                row = longer;
            }
        }
        let heading = if self.has_foreign_heading { "" } else { &self.fingerprint.heading };
        [&row, heading, &self.landmark].map(|place| clip(place, MAX_PLACE_CHARS).into_owned())
    }
}

/// A row's first cell may be its number, and a link's or a button's figure says what it does. Outside a grid, words that
/// can be clicked may be a command.
fn place_of_cell(node: Node<'_>, entry: &Entry) -> Option<String> {
    let shows_value =
        entry.role == "gridcell" || (matches!(entry.role, "cell" | "clickable") && is_figure(&entry.name));
    let row = node.row().filter(|&row| shows_value && !is_dialog(row))?;
    // The cells may lie in wrappers, and a group of columns may be one of them.
    let mut line: Vec<_> =
        std::iter::once(node).chain(node.ancestors()).take_while(|&part| part != row).collect();
    line.push(row);
    line.windows(2).rev().find_map(|pair| {
        let (cell, parent) = (pair[0], pair[1]);
        let cells: Vec<_> =
            parent.rendered_children().filter(|child| child.kind() == Kind::Element).collect();
        let index = cells.iter().position(|&other| other == cell)?;
        cells[..index]
            .iter()
            .find(|cell| cell.visible_text(MAX_PLACE_CHARS).contains(char::is_alphabetic))?;
        let figures: Vec<_> = cell
            .descendants(|_| true)
            .filter(|text| text.is_shown() && is_figure(text.text().trim()))
            .collect();
        let own = figures.iter().position(|figure| figure.ancestors().any(|around| around == node));
        let inner =
            own.filter(|_| figures.len() > 1).map(|own| format!(", {} of {}", own + 1, figures.len()));
        Some(format!("{} of {}{}", index + 1, cells.len(), inner.unwrap_or_default()))
    })
}

fn landmark_of(node: Node<'_>, secrets: &Secrets) -> String {
    let found = node.ancestors().find_map(|around| {
        let role = Some(around.role()).filter(|role| LANDMARKS.contains(role))?;
        let name = scrub_line(&around.name(), MAX_PLACE_CHARS, secrets);
        if name.is_empty() { (role != "group").then(|| role.to_owned()) } else { Some(name) }
    });
    found.unwrap_or_default()
}

/// The tags that carry meaning. Wrappers and positions are left out, since a redesign changes them.
fn path_of(node: Node<'_>) -> String {
    const SEMANTIC_TAGS: &[&str] =
        &["header", "nav", "main", "aside", "footer", "form", "dialog", "table", "thead", "tfoot", "article"];
    let mut tags: Vec<_> =
        node.ancestors().map(Node::tag).filter(|tag| SEMANTIC_TAGS.contains(tag)).take(4).collect();
    tags.reverse();
    tags.join(" > ")
}
