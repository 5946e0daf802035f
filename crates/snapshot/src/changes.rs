//! What an action changed, in the list's own syntax.

mod wording;

use std::collections::{BTreeSet, HashMap, HashSet};

use pagehand_dom_reader::internal::{Delta, Key};
use pagehand_dom_reader::{Capture, Markdown};
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{clip, scrub_line};

pub use self::wording::MODAL_REMARK;
use self::wording::describe_look;
use crate::description::Description;
use crate::entry::Entry;
use crate::refs::Refs;
use crate::state::EntryState;
use crate::view::View;

/// The most entries that one action tells of as added. The reply says that there are more.
const MAX_ADDED: usize = 60;
const MAX_REMOVED: usize = 12;
/// The most entries that are told of as added, and as removed, between two actions.
const MAX_LATE: usize = 5;
/// The most characters of new text.
const MAX_TEXT: usize = 3000;
/// The most characters of new records with their entries.
const MAX_VIEW: usize = 3600;
/// The most characters of text that came and went, or that came between two calls.
const MAX_PASSING_TEXT: usize = 400;

/// What differs on a page after an action.
///
/// A reply shows them by these rules:
///
/// - A `+` line with a known ref is a new value or state. The list before, with `Outcome::changes` applied, is the
///   list after.
/// - Over four removed entries are only counted, as are a page's own scroll bars and splitters, and icons among
///   many new entries.
/// - A control that only has a new ref, because its row changed, is given as `12→31`.
/// - A class or an icon that changed counts in the element that was acted on, and in no other. If that is all that a
///   click did, a class counts in the few elements around the pointer too, as when a row is selected.
/// - A figure comes with its label, and a cell with its row and the table's header.
/// - A list that was filtered or reordered is given as it now stands, and so is the section under a heading that
///   was replaced.
/// - A control that only scrolled has not changed. Hidden text counts only in a live region.
/// - The reply says when a canvas in view was redrawn.
/// - Text that went away is mentioned, not quoted. Text that came and went is quoted.
/// - The reply says when a modal is open, which a dialog is if it says so or makes most of the page inert. It says
///   where the focus is unless it is on the target.
/// - A request of the action that failed is reported with its status.
/// - A form that the browser refuses to send is reported with the field and the reason.
/// - What the page changed by itself since the last call is told briefly, a status or an alert first. That is not
///   noted while a person has the page. Controls are compared only once there has been an action in that page.
/// - Text that changed twice between two calls is taken for a clock, and left out until an action changes it.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    added: Vec<Entry>,
    removed: Vec<Entry>,
    /// Controls that read as they did, but have new refs because their rows changed: the old ref and the new.
    renumbered: Vec<(u32, u32)>,
    text: String,
    /// The records and passages that are new or changed, as a reply shows them. `None` between two calls.
    view: Option<String>,
    /// The refs that those give, as entries or as links.
    in_view: HashSet<u32>,
    /// Whether there was no room for all of them.
    is_view_cut: bool,
    redrawn: bool,
    /// The refs of those in `added` that a reply only counts.
    minor: HashSet<u32>,
    more_added: usize,
    more_removed: usize,
    more_text: bool,
    removed_texts: usize,
    reordered: bool,
    restyled: bool,
    scrolled: bool,
    focused: Option<u32>,
    /// Whether the focus is on the control that got the input, as is to be expected.
    is_focus_on_target: bool,
    /// An entry of `added` whose only change is in its look, and that change in words.
    look: Option<(u32, String)>,
    /// How the look has changed around the point of the press, in words.
    look_at_point: Option<String>,
    /// Text that appeared and is gone again.
    passing_text: String,
    had_modal: bool,
    has_modal: bool,
}

impl Changes {
    /// Adds what one document reports, and gives refs to its new controls. `found` describes
    /// `delta.controls`. With `is_scroll`, a control that has come into view counts as changed.
    #[doc(hidden)]
    pub fn absorb(
        &mut self,
        delta: &Delta,
        found: &[Description],
        is_scroll: bool,
        refs: &mut Refs,
        secrets: &Secrets,
    ) {
        for root in delta.texts.iter().map(|text| text.dom.root()) {
            let (news, is_cut) = append_news(&mut self.text, &Markdown::news(root, None, secrets), MAX_TEXT);
            refs.note_told(news.as_str());
            self.more_text |= is_cut;
        }
        // A suspect that the model was never shown has nothing to differ from.
        let is_unseen = |key| delta.suspects.contains(&key) && refs.entry_of(key).is_none();
        let compared: Vec<_> = found.iter().filter(|element| !is_unseen(element.key)).cloned().collect();
        let has_any_modal = delta.had_modal || delta.has_modal;
        let unchanged = self.compare(&compared, &delta.gone, refs, |key, old, new| {
            let has_come_into_view =
                is_scroll && old.offscreen && !new.offscreen && !delta.suspects.contains(&key);
            // That a modal makes the rest inert is said once.
            has_come_into_view
                || !old.reads_the_same(new)
                || (!has_any_modal && old.is(EntryState::Inert) != new.is(EntryState::Inert))
        });
        let pressed = delta.pressed.and_then(|key| refs.entry_of(key)).map(Entry::reference);
        if let Some(look) = &delta.look
            && let Some(entry) = unchanged.into_iter().find(|entry| Some(entry.reference) == pressed)
        {
            self.look = Some((entry.reference, describe_look(look, secrets)));
            self.added.insert(0, entry);
        }
        if let Some(look) = &delta.look_at_point {
            self.look_at_point = Some(describe_look(look, secrets));
        }
        self.minor.extend(delta.minor.iter().filter_map(|&key| refs.entry_of(key)).map(Entry::reference));
        self.more_added += delta.controls.total.saturating_sub(found.len());
        self.more_removed += delta.gone_unlisted;
        self.absorb_view(delta, found, refs, secrets);
        self.truncate(MAX_ADDED, MAX_REMOVED);
        if let Some(field) =
            delta.focused.and_then(|key| refs.entry_of(key)).filter(|_| !delta.complaint.is_empty())
        {
            // The browser's words can quote the value.
            let why = if field.is(EntryState::Filled) {
                String::new()
            } else {
                scrub_line(&delta.complaint, 300, secrets)
            };
            for text in [&mut self.text, self.view.get_or_insert_default()] {
                *text = format!("The form rejects {}. {why}\n{text}", field.head()).trim_end().to_owned();
            }
        }
        self.removed_texts += delta.removed_texts;
        self.reordered |= delta.reordered;
        self.restyled |= delta.restyled;
        self.redrawn |= delta.redrawn;
        self.scrolled |= delta.scrolled;
        self.had_modal |= delta.had_modal;
        self.has_modal |= delta.has_modal;
        if let Some(focused) = delta.focused.and_then(|key| refs.entry_of(key)) {
            (self.focused, self.is_focus_on_target) =
                (Some(focused.reference), delta.focused == delta.pressed);
        }
    }

    /// Adds the records and passages that hold new text, or an entry of `added`.
    fn absorb_view(&mut self, delta: &Delta, found: &[Description], refs: &mut Refs, secrets: &Secrets) {
        let mut beside = Description::all(&delta.beside, secrets);
        beside.extend(found.iter().filter(|element| refs.entry_of(element.key).is_none()).cloned());
        refs.issue(&beside, &[]);
        let keys = found.iter().chain(&beside).map(Description::key).collect::<BTreeSet<_>>();
        let mut view =
            View::of_entries(keys.into_iter().filter_map(|key| Some((key, refs.entry_of(key)?.clone()))));
        for entry in self.listed_as_added() {
            let look = self.look.as_ref().filter(|(reference, _)| *reference == entry.reference);
            if let Some((key, _)) = refs.get(entry.reference) {
                view.mark_new(key, &look.map(|(_, look)| format!(" ({look})")).unwrap_or_default());
            }
        }
        view.drop_contexts_told_in(delta.texts.iter().map(|text| text.dom.root()), secrets);
        let shown = self.view.get_or_insert_default();
        for root in delta.texts.iter().map(|text| text.dom.root()) {
            let (news, is_cut) = append_news(shown, &view.news(root, secrets), MAX_VIEW);
            self.in_view.extend(news.controls().filter_map(|key| refs.entry_of(key)).map(Entry::reference));
            self.is_view_cut |= is_cut;
        }
        self.is_view_cut |= delta.has_more;
        self.more_text |= self.is_view_cut;
    }

    /// Adds the controls that changed between two actions. `found` describes the first of `total`.
    #[doc(hidden)]
    pub fn absorb_late(&mut self, found: &[Description], total: usize, gone: &[Key], refs: &mut Refs) {
        self.compare(found, gone, refs, |_, old, new| !old.reads_the_same(new));
        self.more_added += total.saturating_sub(found.len());
        self.truncate(MAX_LATE, MAX_LATE);
    }

    /// Adds text that came between two calls, unless it is `known`.
    #[doc(hidden)]
    pub fn absorb_late_text(&mut self, passages: &[Capture], has_more: bool, known: &str, secrets: &Secrets) {
        let is_cut = add_passages(&mut self.text, passages, known, secrets);
        self.more_text |= is_cut || (has_more && !self.text.is_empty());
    }

    /// Adds text that came and went during the action.
    #[doc(hidden)]
    pub fn absorb_passing_text(&mut self, passages: &[Capture], secrets: &Secrets) {
        add_passages(&mut self.passing_text, passages, &self.text, secrets);
    }

    /// Adds the words of the statuses and alerts that the last page showed as it was left, unless they are `known`.
    #[doc(hidden)]
    pub fn absorb_parting_words(&mut self, words: &[String], known: &str, secrets: &Secrets) {
        let lines = words.iter().map(|words| scrub_line(words, MAX_PASSING_TEXT, secrets));
        let lines: Vec<_> = lines.filter(|line| !known.contains(line)).collect();
        self.passing_text = clip(&secrets.mask(&lines.join("\n")), MAX_PASSING_TEXT).into_owned();
    }

    /// Gives controls their refs, and notes which are new, changed or gone. Returns the others.
    fn compare(
        &mut self,
        found: &[Description],
        gone: &[Key],
        refs: &mut Refs,
        differs: impl Fn(Key, &Entry, &Entry) -> bool,
    ) -> Vec<Entry> {
        let keys = gone.iter().copied().chain(found.iter().map(Description::key));
        let before: Vec<Entry> = keys.filter_map(|key| refs.standing_entry_of(key).cloned()).collect();
        let old_refs: Vec<_> =
            found.iter().map(|element| refs.entry_of(element.key).map(Entry::reference)).collect();
        let entries = refs.issue(found, gone);
        let standing: HashSet<u32> = entries.iter().map(Entry::reference).collect();
        let shown: HashMap<u32, &Entry> = before.iter().map(|old| (old.reference, old)).collect();
        let mut unchanged = Vec::new();
        for ((entry, element), old_ref) in entries.into_iter().zip(found).zip(old_refs) {
            let old = old_ref.filter(|old| !standing.contains(old)).and_then(|old| shown.get(&old));
            self.renumbered
                .extend(old.filter(|old| old.is_like(&entry)).map(|old| (old.reference, entry.reference)));
            let is_news = shown.get(&entry.reference).is_none_or(|old| differs(element.key, old, &entry));
            if is_news { &mut self.added } else { &mut unchanged }.push(entry);
        }
        self.removed.extend(before.into_iter().filter(|old| !standing.contains(&old.reference)));
        unchanged
    }

    fn truncate(&mut self, max_added: usize, max_removed: usize) {
        self.more_added += self
            .added
            .iter()
            .skip(max_added)
            .filter(|entry| !self.in_view.contains(&entry.reference))
            .count();
        self.more_removed += self.removed.len().saturating_sub(max_removed);
        self.added.truncate(max_added);
        self.removed.truncate(max_removed);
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

    /// Text that appeared during the action and is gone again, such as a toast. At most 400 characters.
    pub fn passing_text(&self) -> &str {
        &self.passing_text
    }

    /// Whether no text and no control changed.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty()
            && self.removed.is_empty()
            && self.text.is_empty()
            && self.passing_text.is_empty()
            && !self.redrawn
            && self.more_added + self.more_removed + self.removed_texts == 0
    }

    /// Whether the page's own scroller moved.
    pub fn scrolled(&self) -> bool {
        self.scrolled
    }
}

/// Appends as many whole records of `news` as keep `text` within `max_chars`. Gives those, and says whether there were more.
fn append_news(text: &mut String, news: &Markdown, max_chars: usize) -> (Markdown, bool) {
    let room = max_chars.saturating_sub(text.chars().count() + 2);
    let (head, is_cut) =
        if room > 0 { news.head(room, false) } else { (Markdown::default(), !news.as_str().is_empty()) };
    *text = format!("{text}\n{head}").trim_matches('\n').to_owned();
    (head, is_cut)
}

/// Appends the lines of passages that neither `text` nor `known` holds. Says whether the result had to be cut.
fn add_passages(text: &mut String, passages: &[Capture], known: &str, secrets: &Secrets) -> bool {
    let mut all = text.clone();
    for passage in passages {
        let markdown = Markdown::news(passage.dom.root(), None, secrets);
        let is_text = |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with("[unread:");
        let lines: Vec<_> = markdown.as_str().lines().filter(is_text).collect();
        if !lines.iter().all(|line| known.contains(line) || all.contains(line)) {
            all = format!("{all}\n{}", lines.join("\n"));
        }
    }
    // A secret may be spread over several passages.
    let all = secrets.mask(all.trim());
    *text = clip(&all, MAX_PASSING_TEXT).into_owned();
    *text != all
}

#[cfg(test)]
mod tests {
    use pagehand_sanitize::Untrusted;
    use serde_json::json;

    use super::*;
    use crate::testing::{Control, answer, page};

    fn changes(before: &[Control<'_>], changed: &[Control<'_>], gone: &[u64]) -> Changes {
        let mut refs = Refs::new();
        refs.issue(&page(before), &[]);
        let delta = json!({
            "controls": answer(changed), "texts": [], "beside": answer(&[]), "gone": gone, "goneUnlisted": 0, "removedTexts": 0,
            "reordered": false, "restyled": false, "scrolled": false, "focused": null, "anchored": false,
        });
        let mut changes = Changes::default();
        changes.absorb(
            &serde_json::from_value(delta).unwrap(),
            &page(changed),
            false,
            &mut refs,
            &Secrets::none(),
        );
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
    fn a_control_whose_row_changed_is_not_removed_and_added() {
        let changes =
            changes(&[(1, "button", "Pay", "INV-7 Due")], &[(1, "button", "Pay", "INV-7 Late")], &[]);
        assert_eq!(changes.to_string(), "The text around these changed, so they have new refs: 1→2.");
        assert_eq!((changes.removed().len(), changes.added().len()), (1, 1));
    }

    #[test]
    fn many_removed_entries_are_counted() {
        let before =
            [(1, "A"), (2, "B"), (3, "C"), (4, "D"), (5, "E")].map(|(key, name)| (key, "button", name, ""));
        assert_eq!(changes(&before, &[], &[1, 2, 3, 4, 5]).to_string(), "5 entries went away.");
        assert!(changes(&before, &[], &[1, 2]).to_string().contains("- [2] button"));
    }

    #[test]
    fn an_identical_re_rendering_is_no_change() {
        let changes = changes(&[(1, "button", "Export", "")], &[(2, "button", "Export", "")], &[1]);
        assert_eq!(changes.to_string(), "Nothing changed.");
    }
}
