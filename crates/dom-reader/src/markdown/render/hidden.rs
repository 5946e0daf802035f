//! Text that is rendered, but that nobody sees.

use super::Renderer;
use crate::dom::{Display, Facts, Node};
use crate::gap::Gap;
use crate::visible::{Step, Walk};

/// Hidden text of up to this many characters is a label, as those for screen readers are, and is read with a mark.
const MAX_LABEL_CHARS: usize = 60;
/// How deep a formula lies in the box that hides it from the eye.
const MAX_FORMULA_NODES: usize = 4;

/// Whether a node hides its text. A formula that is hidden behind its own drawing is what the eye sees.
pub(super) fn is_concealed(node: Node<'_>) -> bool {
    node.is(Facts::CONCEALED)
        && !node.descendants(|_| true).take(MAX_FORMULA_NODES).any(|inner| inner.tag() == "math")
}

impl<'a> Renderer<'a> {
    /// Leaves a notice for a concealed node if it holds more than a label. Says whether it did.
    ///
    /// Labels that follow each other in a block count as one, so that splitting a text does not get it read.
    pub(super) fn withhold(&mut self, node: Node<'a>) -> bool {
        let chars = node.text_inside(MAX_LABEL_CHARS).chars().count();
        if chars == 0 {
            return false;
        }
        self.hidden_chars = chars + if self.run.is_empty() || is_block(node) { 0 } else { self.hidden_chars };
        let controls =
            node.descendants(|_| true).filter(|inner| inner.href().is_some() || inner.tag() == "button");
        let is_label = self.hidden_chars <= MAX_LABEL_CHARS && controls.take(2).count() < 2;
        // Code has no place for a mark.
        let withholds = !is_label || self.code.is_some();
        if withholds {
            self.note_unseen(node, Gap::new("hidden text"));
        }
        withholds
    }

    /// Leaves a notice if `node` holds text, which `cause` makes transparent or of no size.
    pub(super) fn note_unpainted(&mut self, node: Node<'a>, cause: Node<'a>) {
        let has_text = Walk::new(node).any(|step| {
            matches!(step, Step::Enter(inner) if inner.is_painted_text() && !inner.text().trim().is_empty())
        });
        if has_text {
            let reason = if cause.is(Facts::TRANSPARENT) { "transparent text" } else { "zero-size text" };
            self.note_unseen(node, Gap::new(reason));
        } else if !node.text().is_empty() || node.separates_words() {
            self.run.space();
        }
    }

    /// Writes `gap` in the place of `node`, unless it was the last thing written.
    fn note_unseen(&mut self, node: Node<'a>, gap: Gap) {
        let repeats = self.last_faint == Some(self.run.written()) && self.gaps.last() == Some(&gap);
        if repeats && self.code.is_none() && !self.run.awaits_link_content() {
            return;
        }
        let set_apart = |this: &mut Self| {
            if is_block(node) && this.code.is_none() {
                this.separate(Default::default());
            }
        };
        set_apart(self);
        self.notice(gap);
        set_apart(self);
        self.last_faint = Some(self.run.written());
    }
}

fn is_block(node: Node<'_>) -> bool {
    !matches!(node.display(), Display::Inline | Display::InlineBlock | Display::Contents)
}
