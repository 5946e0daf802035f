//! Text that is rendered, but that nobody sees.

use super::Renderer;
use crate::appearance::Appearance;
use crate::dom::{Facts, Node};
use crate::gap::Gap;
use crate::visible::{Step, Walk};

/// Hidden text of up to this many characters is a label, as those for screen readers are, and is read with a mark.
const MAX_LABEL_CHARS: usize = 60;
/// How deep a formula lies in the box that hides it from the eye.
const MAX_FORMULA_NODES: usize = 4;
/// How far up a live region is looked for.
const MAX_LIVE_LEVELS: usize = 4;

/// Whether a node hides its text. A formula that is hidden behind its own drawing is what the eye sees.
pub(super) fn is_concealed(node: Node<'_>) -> bool {
    node.is(Facts::CONCEALED)
        && !node.descendants(|_| true).take(MAX_FORMULA_NODES).any(|inner| inner.tag() == "math")
}

/// Whether a node is in a live region.
pub(super) fn is_announced(node: Node<'_>) -> bool {
    node.ancestors().take(MAX_LIVE_LEVELS).any(|around| {
        around.attribute("aria-live").is_some()
            || matches!(around.explicit_role(), Some("alert" | "log" | "status"))
    })
}

impl<'a> Renderer<'a> {
    /// Leaves a notice for a concealed node if it holds more than a label. Says whether it did.
    ///
    /// Labels that follow each other in a block count as one, so that splitting a text does not get it read.
    pub(super) fn withhold(&mut self, node: Node<'a>) -> bool {
        let chars = node.text_inside(MAX_LABEL_CHARS).chars().count();
        let plan = &self.plan;
        let is_in_drawer = node.appears(Appearance::IN_CLOSED_DRAWER);
        let is_said = |inner: Node<'a>| inner.text().trim().is_empty() || plan.is_said(inner);
        if chars == 0
            || (!is_in_drawer && chars <= MAX_LABEL_CHARS && node.descendants(|_| true).all(is_said))
        {
            return false;
        }
        self.hidden_chars =
            chars + if self.run.is_empty() || node.is_block() { 0 } else { self.hidden_chars };
        let controls =
            node.descendants(|_| true).filter(|inner| inner.href().is_some() || inner.tag() == "button");
        let is_label = !is_in_drawer && self.hidden_chars <= MAX_LABEL_CHARS && controls.take(2).count() < 2;
        // Code has no place for a mark.
        let withholds = !is_label || self.code.is_some();
        if withholds {
            for placement in node.descendants(|_| true).filter_map(|inner| self.plan.placement(inner)) {
                self.run.note_control(placement.key, false);
            }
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
            if node.is_block() && this.code.is_none() {
                this.separate(Default::default());
            }
        };
        set_apart(self);
        let is_new = std::mem::take(&mut self.run.is_writing_news);
        self.notice(gap);
        self.run.is_writing_news = is_new;
        set_apart(self);
        self.last_faint = Some(self.run.written());
    }
}
