//! The places of controls in an [`outline`](crate::markdown::outline).

use pagehand_sanitize::internal::wording;

use super::Renderer;
use crate::dom::Node;
use crate::markdown::PassageKind;
use crate::markdown::blocks::Break;
use crate::markdown::line::Line;
use crate::markdown::outline::{CONTROL_MARK, key_in_letters};

/// No entry shows more of a control's text than this.
const MAX_ENTRY_CHARS: usize = 400;

impl<'a> Renderer<'a> {
    /// Gives a control its line, if it has an entry. Says whether that entry leaves nothing in it to be read.
    pub(super) fn place_entry(&mut self, node: Node<'a>) -> bool {
        let Some((key, shown)) = node.key().and_then(|key| Some((key, self.options.entries?.get(&key)?)))
        else {
            return false;
        };
        if self.table.is_some() || self.code.is_some() {
            return false;
        }
        self.separate(Break::Line);
        let text = format!("{CONTROL_MARK}{}", key_in_letters(key));
        self.blocks.write(PassageKind::Prose, &Line { text, markup: Vec::new() });
        self.given_addresses.extend(node.destination());
        let is_said = || wording(shown).contains(&wording(&node.visible_text(MAX_ENTRY_CHARS)));
        let holds_more = node.descendants(|_| true).skip(1).any(|inner| inner.key().is_some())
            || node.descendants(|_| true).any(|inner| inner.gap(self.secrets).is_some());
        node.is_field() || (!holds_more && is_said())
    }
}
