//! How much each element holds, and of what kind.

use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Kind, Node};
use crate::markdown::table::Part;
use crate::visible::{Step, Walk};

const MAX_FIGURE_CHARS: usize = 30;
/// A figure's unit has fewer letters than this.
const MIN_WORD_LETTERS: usize = 4;

/// What shows in a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Content {
    pub(crate) chars: usize,
    /// Those of them that are no link's or button's.
    pub(crate) own_chars: usize,
    /// How many runs of text and controls its blocks part it into.
    pub(crate) items: usize,
    pub(crate) controls: usize,
    /// Whether its own lines, and not only the blocks in it, have words outside links and buttons.
    pub(crate) has_running_text: bool,
    pub(crate) has_heading: bool,
    /// Whether it holds what no line can: a table, code, a frame, an editor, a quotation or a dialog.
    pub(crate) is_complex: bool,
    holds_blocks: bool,
    /// How many characters come before it in reading order.
    pub(super) offset: usize,
}

pub(super) struct Contents(Vec<Content>);

impl Contents {
    pub(super) fn of(root: Node<'_>) -> Self {
        let mut contents = Self(vec![Content::default(); root.dom().nodes.len()]);
        let (mut walk, mut offset) = (Walk::new(root), 0);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) if node.is_unpainted() => {
                    let controls = usize::from(node.is_control());
                    contents.0[node.id.index()] =
                        Content { controls, items: controls, offset, ..Content::default() };
                    walk.skip_inside();
                }
                Step::Enter(node) => {
                    let content = Content { offset, ..of_text(node) };
                    offset += content.chars;
                    contents.0[node.id.index()] = content;
                }
                Step::Leave(node) => contents.0[node.id.index()] = contents.of_element(node),
            }
        }
        contents
    }

    pub(super) fn get(&self, node: Node<'_>) -> Content {
        self.0[node.id.index()]
    }

    /// Its children have been measured.
    fn of_element(&self, element: Node<'_>) -> Content {
        let (mut sum, mut is_in_run) = (self.get(element), false);
        for child in element.laid_out_children() {
            let part = self.get(child);
            sum.chars += part.chars;
            sum.own_chars += part.own_chars;
            sum.controls += part.controls;
            sum.has_heading |= part.has_heading;
            sum.is_complex |= part.is_complex;
            if child.is_block() || part.holds_blocks || child.tag() == "br" {
                (sum.items, sum.holds_blocks, is_in_run) = (sum.items + part.items, true, false);
            } else if part.items > 0 {
                sum.items += usize::from(!std::mem::replace(&mut is_in_run, true));
                sum.has_running_text |= part.has_running_text;
            }
        }
        sum.has_heading |= element.heading_level().is_some();
        sum.is_complex |= is_complex(element);
        if element.is_control() {
            (sum.controls, sum.items) = (sum.controls + 1, sum.items.max(1));
            if sum.items == 1 && sum.controls == 1 && element.tag() != "label" {
                (sum.own_chars, sum.has_running_text, sum.holds_blocks) = (0, false, false);
            }
        }
        if element.tag() == "img" && element.non_blank("alt").is_some() {
            sum.items = 1;
        }
        sum
    }
}

fn of_text(node: Node<'_>) -> Content {
    if node.kind() != Kind::Text || node.is(Facts::INVISIBLE) || node.is_glyph() || node.is_ornament() {
        return Content::default();
    }
    let chars = node.text().split_whitespace().map(|word| word.chars().count() + 1).sum();
    let has_running_text = node.text().contains(char::is_alphanumeric);
    let own_chars = if has_running_text { chars } else { 0 };
    Content { chars, own_chars, items: usize::from(chars > 0), has_running_text, ..Content::default() }
}

fn is_complex(element: Node<'_>) -> bool {
    matches!(element.tag(), "pre" | "blockquote" | "dl" | "hr" | "dialog" | "main" | "nav" | "body")
        || matches!(
            element.explicit_role(),
            Some("dialog" | "alertdialog" | "listbox" | "menu" | "tree" | "main")
        )
        || Part::of(element).is_some()
        || element.is_frame()
        || element.is(Facts::EDITABLE)
        || element.appears(Appearance::CODE)
}

/// Whether a text is a number with at most a short unit, and so means nothing without its label.
pub fn is_figure(text: &str) -> bool {
    text.chars().nth(MAX_FIGURE_CHARS).is_none()
        && text.contains(char::is_numeric)
        && text.split(|c: char| !c.is_alphabetic()).all(|word| word.chars().count() < MIN_WORD_LETTERS)
}

impl Node<'_> {
    /// Whether a person can operate the element, going by its tag where the capture does not say.
    pub(crate) fn is_control(self) -> bool {
        self.is(Facts::CONTROL)
            || matches!(self.tag(), "button" | "input" | "select" | "textarea")
            || self.href().is_some()
    }

    /// Whether the node begins a line of its own, or is an item of a flex or grid container.
    pub(crate) fn is_block(self) -> bool {
        !matches!(self.display(), Display::Inline | Display::InlineBlock | Display::Contents)
    }
}
