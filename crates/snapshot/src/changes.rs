//! What an action changed, in the list's own syntax.

use std::collections::{HashMap, HashSet};
use std::fmt;

use pagehand_dom_reader::Markdown;
use pagehand_dom_reader::internal::Delta;
use pagehand_sanitize::internal::{clip, scrub_line};
use pagehand_sanitize::{Draft, Secrets, Untrusted};

use crate::description::Description;
use crate::entry::Entry;
use crate::refs::Refs;

const MAX_ADDED: usize = 60;
const MAX_REMOVED: usize = 12;
const MAX_TEXT: usize = 3000;

/// What differs on a page after an action.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    added: Vec<Entry>,
    removed: Vec<Entry>,
    text: String,
    more_added: usize,
    more_removed: usize,
    more_text: bool,
    removed_texts: usize,
    reordered: bool,
    restyled: bool,
    scrolled: bool,
    focused: Option<u32>,
}

impl Changes {
    /// Adds what one document reports, and gives refs to its new controls. `found` describes
    /// `delta.controls`.
    #[doc(hidden)]
    pub fn absorb(&mut self, delta: &Delta, found: &[Description], refs: &mut Refs, secrets: &Secrets) {
        let keys = delta.gone.iter().copied().chain(found.iter().map(Description::key));
        let before: Vec<Entry> = keys.filter_map(|key| refs.entry_of(key).cloned()).collect();
        let entries = refs.issue(found, &delta.gone);
        let standing: HashSet<u32> = entries.iter().map(Entry::reference).collect();
        let shown: HashMap<u32, &Entry> = before.iter().map(|old| (old.reference, old)).collect();
        let is_news = |entry: &Entry| {
            shown
                .get(&entry.reference)
                .is_none_or(|old| !old.reads_the_same(entry) || (old.offscreen && !entry.offscreen))
        };
        self.added.extend(entries.into_iter().filter(is_news));
        self.removed.extend(before.into_iter().filter(|old| !standing.contains(&old.reference)));
        self.more_added +=
            delta.controls.total.saturating_sub(found.len()) + self.added.len().saturating_sub(MAX_ADDED);
        self.more_removed += delta.gone_unlisted + self.removed.len().saturating_sub(MAX_REMOVED);
        self.added.truncate(MAX_ADDED);
        self.removed.truncate(MAX_REMOVED);

        let text = format!("{}\n{}", self.text, Markdown::of(delta.text.dom.root(), secrets).as_str());
        self.text = clip(text.trim(), MAX_TEXT).into_owned();
        self.more_text |= delta.text.more || self.text != text.trim();
        if let Some(field) =
            delta.focused.and_then(|key| refs.entry_of(key)).filter(|_| !delta.complaint.is_empty())
        {
            // The browser's words can quote the value.
            let why =
                if field.is("filled") { String::new() } else { scrub_line(&delta.complaint, 300, secrets) };
            self.text =
                format!("The form rejects {}. {why}\n{}", field.head(), self.text).trim_end().to_owned();
        }
        self.removed_texts += delta.removed_texts;
        self.reordered |= delta.reordered;
        self.restyled |= delta.restyled;
        self.scrolled |= delta.scrolled;
        self.focused =
            self.focused.or(delta.focused.and_then(|key| refs.entry_of(key)).map(Entry::reference));
    }

    /// The entries that are new, or have a new value or state. At most 60.
    pub fn added(&self) -> &[Entry] {
        &self.added
    }

    /// The entries that were shown and are gone, or now mean something else. At most 12.
    pub fn removed(&self) -> &[Entry] {
        &self.removed
    }

    /// The new text as Markdown. At most 3,000 characters.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether no text and no control changed.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty()
            && self.removed.is_empty()
            && self.text.is_empty()
            && self.more_added + self.more_removed + self.removed_texts == 0
    }

    /// Whether the page's own scroller moved.
    pub fn scrolled(&self) -> bool {
        self.scrolled
    }

    /// The `-` and `+` lines, then the new text.
    #[doc(hidden)]
    pub fn lines(&self) -> Untrusted {
        let removed = self.removed.iter().map(|entry| format!("- {}", entry.head()));
        let added = self.added.iter().map(|entry| format!("+ {}", entry.written()));
        // A bullet must not pass for a line that went away.
        let mut in_code = false;
        let text = self.text.lines().map(|line| {
            in_code ^= line.trim_start().starts_with("```");
            line.strip_prefix("- ")
                .filter(|_| !in_code)
                .map_or_else(|| line.to_owned(), |item| format!("* {item}"))
        });
        Untrusted::lines(
            removed.chain(added).chain([text.collect::<Vec<_>>().join("\n")]).map(Untrusted::assembled),
        )
    }

    /// What the lines leave unsaid, in our own words. Empty where they say it all.
    #[doc(hidden)]
    pub fn remarks(&self) -> String {
        let mut remarks = Vec::new();
        let entries = |count: usize| {
            if count == 1 { "1 more entry".to_owned() } else { format!("{count} more entries") }
        };
        if self.is_empty() {
            remarks.push(
                if self.restyled { "No text or control changed." } else { "Nothing changed." }.to_owned(),
            );
        }
        remarks.extend(
            self.focused.filter(|_| self.is_empty()).map(|focused| format!("The focus is on ref {focused}.")),
        );
        remarks.extend(self.reordered.then(|| "The text is in a new order.".to_owned()));
        remarks.extend((self.more_removed > 0).then(|| format!("{} went away.", entries(self.more_removed))));
        remarks.extend(
            (self.removed_texts > 0 && self.text.is_empty()).then(|| "Some text went away.".to_owned()),
        );
        remarks.extend(
            (self.more_added > 0)
                .then(|| format!("{} came or changed: see browser_snapshot.", entries(self.more_added))),
        );
        remarks.extend(self.more_text.then(|| "There is more new text: see browser_read.".to_owned()));
        remarks.join(" ")
    }
}

/// As a model is shown it: the lines inside the untrusted boundary, and then what they leave unsaid.
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Draft::new().quote(self.lines()).say(self.remarks()).seal())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{Control, answer, page};

    fn changes(before: &[Control<'_>], changed: &[Control<'_>], gone: &[u64]) -> Changes {
        let mut refs = Refs::new();
        refs.issue(&page(before), &[]);
        let delta = json!({
            "controls": answer(changed), "text": answer(&[]), "gone": gone, "goneUnlisted": 0, "removedTexts": 0,
            "reordered": false, "restyled": false, "scrolled": false, "focused": null, "anchored": false,
        });
        let mut changes = Changes::default();
        changes.absorb(&serde_json::from_value(delta).unwrap(), &page(changed), &mut refs, &Secrets::none());
        changes
    }

    #[test]
    fn a_relabelled_control_goes_and_comes() {
        let changes = changes(&[(1, "button", "Play", "")], &[(1, "button", "Pause", "")], &[]);
        assert_eq!(
            changes.lines(),
            Untrusted::assembled("- [1] button \"Play\"\n+ [2] button \"Pause\"".to_owned())
        );
    }

    #[test]
    fn a_new_state_keeps_its_ref() {
        let changes =
            changes(&[(1, "button", "Menu", "")], &[(1, "button aria-expanded=true", "Menu", "")], &[]);
        assert_eq!(changes.lines(), Untrusted::assembled("+ [1] button \"Menu\" expanded".to_owned()));
    }

    #[test]
    fn an_identical_re_rendering_is_no_change() {
        let changes = changes(&[(1, "button", "Export", "")], &[(2, "button", "Export", "")], &[1]);
        assert_eq!(changes.to_string(), "Nothing changed.");
    }
}
