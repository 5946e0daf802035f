//! The numbers that a model acts on.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use pagehand_dom_reader::Capture;
use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::internal::fold;
use pagehand_sanitize::{REPLY_LIMIT, Secrets};

use crate::description::Description;
use crate::entry::Entry;
use crate::fingerprint::Fingerprint;
use crate::listing::Listing;
use crate::locator::Locator;
use crate::name_index::NameIndex;
use crate::state::EntryState;
use crate::words::is_bare_number;

/// Past this many, the oldest refs go stale.
const MAX_REFS: usize = 50_000;
/// How many replies' new text is remembered.
const MAX_TOLD: usize = 4;
/// The most digits in the number of a line, which an editor draws beside what is typed.
const MAX_LINE_NUMBER_DIGITS: usize = 3;

/// The refs of one session. A ref stays with its element while that means the same, passes to the
/// element's one identical re-rendering, and is never given to anything else.
///
/// | What the page did | The ref |
/// |---|---|
/// | Inserted, removed or reordered other things | Holds |
/// | Drew the element again, once and identically, at the same address | Passes to the new element |
/// | Added or removed a remark in the row | Holds |
/// | Changed a clock, a relative time in the page's language, or a live figure after the row's key | Holds |
/// | Showed other parts of a table's row or a list's item, as under the pointer | Holds |
/// | Showed other words for as long as the pointer was over it, as "Following" becomes "Unfollow" | Holds |
/// | Echoed in the row what was typed into one of its fields | Holds |
/// | Changed text after the row's key, and a reply has shown that | Holds |
/// | Drew the site's navigation, a tab or a column's header again for another route | Passes to the new element |
/// | Changed a field beside a control that has a label of its own | Holds |
/// | Changed the name, a number in it too, or the link target | `stale_ref` |
/// | Replaced other text in the row, such as an id, a name, an amount or a status | `stale_ref` |
/// | Navigated, in the page or in the element's frame | `stale_ref` |
///
/// - A row's key is its first item or, among namesakes, all up to the first words that tell it from theirs.
/// - A figure is live if its element is marked as a timer or a counter, or if it was seen to change twice with no
///   action behind it. Only a control that ticks so may change a number in its name. In doubt, the ref goes stale.
/// - A row is a table row, a list item, an element whose sibling holds a twin of the control, or a small element
///   that is marked as a card. A dialog is known by its first three runs of text. A button in none of these goes by
///   the heading of its section, if it has one. Any other control is known by its role, name and link alone.
/// - A control whose row is the same after the change keeps its ref, as a day of a calendar does in a month with
///   the same layout, unless its name or its dialog gives the month.
/// - Twins that nothing tells apart keep their refs while they stand, and lose them when they are drawn again.
#[derive(Debug, Default)]
pub struct Refs {
    last: u32,
    records: BTreeMap<u32, Record>,
    /// An element has one ref for each meaning that it has had, the latest last.
    by_key: HashMap<Key, Vec<u32>>,
    /// The new text of the last replies.
    told: VecDeque<String>,
}

#[derive(Debug)]
struct Record {
    /// Its fingerprint is the first that was shown, so that small changes cannot add up.
    shown: Description,
    /// Whether another element had the same name.
    shares_name: bool,
    /// Whether one of those had the same role too.
    has_twin: bool,
    /// Whether another element could not be told from it at all.
    has_double: bool,
    /// How many items of its record tell that from the records of its namesakes, if it was seen among them.
    key_length: Option<usize>,
    /// What was last typed into a field of its record.
    typed: Option<String>,
    /// Whether its element was last seen to go. If it comes back, as a menu does, it has its ref and is news.
    is_away: bool,
}

impl Refs {
    /// A set with no refs.
    pub fn new() -> Self {
        Self::default()
    }

    /// The numbered list of a capture of controls. An element that still means the same has the ref that it
    /// had in an earlier list.
    pub fn list(&mut self, capture: &Capture, secrets: &Secrets) -> Listing {
        let entries = self.issue(&Description::all(capture, secrets), &[]);
        Listing::new(entries, capture.dom().gaps(secrets), capture.offset, capture.total, REPLY_LIMIT - 1500)
    }

    /// The elements that some of `found` may be a re-rendering of. Tell [`issue`](Self::issue) which
    /// of them are gone.
    #[doc(hidden)]
    pub fn predecessors(&self, found: &[Description]) -> Vec<Key> {
        let present: HashSet<Key> = found.iter().map(|element| element.key).collect();
        let new = NameIndex::among(found.iter().filter(|element| !self.by_key.contains_key(&element.key)));
        let absent = self.records.values().filter(|record| !present.contains(&record.shown.key));
        absent
            .filter(|record| record.successors(&new).next().is_some())
            .map(|record| record.shown.key)
            .collect()
    }

    /// Gives each element its ref, and says where those that share a name are.
    #[doc(hidden)]
    pub fn issue(&mut self, found: &[Description], gone: &[Key]) -> Vec<Entry> {
        self.pass_on(found, gone);
        for reference in gone.iter().filter_map(|key| self.by_key.get(key)).flatten() {
            self.records.entry(*reference).and_modify(|record| record.is_away = true);
        }
        let index = NameIndex::among(found);
        let key_lengths: HashMap<_, _> = index.groups().flat_map(key_lengths).collect();
        let mut places: HashMap<_, _> =
            index.groups().flat_map(|group| distinguishing_places(group, &key_lengths)).collect();
        let mut twins: HashMap<_, usize> = HashMap::new();
        for Description { entry, .. } in found {
            *twins.entry((entry.role, &entry.name)).or_default() += 1;
        }
        let entries = found.iter().map(|element| {
            let record = self.record_for(element);
            record.key_length = record.key_length.max(key_lengths.get(&element.key).copied());
            record.shares_name |= index.named(&element.entry.name).len() > 1;
            record.has_twin |= twins[&(element.entry.role, &element.entry.name)] > 1;
            record.has_double |= index.candidates_for(element).iter().take(200).any(|other| {
                other.key != element.key && element.fingerprint.is_rerendered_as(&other.fingerprint)
            });
            if record.shares_name || element.entry.name.is_empty() || element.entry.is(EntryState::Guessed) {
                // Where its role or its name tells an entry from the others, only its row is worth giving.
                let needs_place = record.has_twin || element.entry.name.is_empty();
                let depth = if needs_place { 3 } else { 1 };
                let places = (places.remove(&element.key).filter(|_| needs_place))
                    .unwrap_or_else(|| element.places(&HashSet::new(), record.key_length));
                record.shown.entry.context = places.into_iter().take(depth).find(|place| !place.is_empty());
            }
            record.shown.entry.clone()
        });
        let entries = entries.collect();
        while self.records.len() > MAX_REFS {
            if let Some((oldest, record)) = self.records.pop_first() {
                self.unbind(record.shown.key, oldest);
            }
        }
        entries
    }

    /// Gives each element its ref, and says where it is even if no other shares its name.
    #[doc(hidden)]
    pub fn issue_placed(&mut self, found: &[Description]) -> Vec<Entry> {
        let mut entries = self.issue(found, &[]);
        for (entry, element) in entries.iter_mut().zip(found) {
            let [row, ..] = element.places(&HashSet::new(), None);
            entry.context = Some(row).filter(|row| !row.is_empty()).or(entry.context.take());
        }
        entries
    }

    /// Whether this number was ever a ref.
    #[doc(hidden)]
    pub fn was_issued(&self, reference: u32) -> bool {
        (1..=self.last).contains(&reference)
    }

    /// The element of a ref and its entry as last shown, unless its page has been left.
    #[doc(hidden)]
    pub fn get(&self, reference: u32) -> Option<(Key, &Entry)> {
        self.records.get(&reference).map(|record| (record.shown.key, &record.shown.entry))
    }

    /// The entry that was last shown for an element.
    #[doc(hidden)]
    pub fn entry_of(&self, key: Key) -> Option<&Entry> {
        Some(self.get(*self.by_key.get(&key)?.last()?)?.1)
    }

    /// The same, unless the element has gone since.
    pub(crate) fn standing_entry_of(&self, key: Key) -> Option<&Entry> {
        let record = self.records.get(self.by_key.get(&key)?.last()?)?;
        (!record.is_away).then_some(&record.shown.entry)
    }

    /// Whether a ref's own element, found to be `now`, still means what the model was shown.
    #[doc(hidden)]
    pub fn still_holds(&self, reference: u32, now: &Description) -> bool {
        let holds = |record: &Record| {
            let (old, new) = (&record.shown.fingerprint, &now.fingerprint);
            let has_key = old.context.keeps_key_in(&new.context, record.key_length.unwrap_or(0));
            (old.still_holds(new) && (has_key || old.context.new_in(&new.context).next().is_none()))
                || (!record.shares_name && old.holds_apart_from_fields(new))
                || ((has_key || old.has_same_row_text(new))
                    && old.is_same_control(new)
                    && self.knows_cause(record, new))
        };
        self.records.get(&reference).is_some_and(|record| record.shown.key == now.key && holds(record))
    }

    /// Whether what has changed in a record is our own pointer's or typing's doing, or was shown in a reply.
    fn knows_cause(&self, record: &Record, now: &Fingerprint) -> bool {
        let old = &record.shown.fingerprint;
        let explains = |is_cause: &dyn Fn(&str) -> bool| old.context.new_in(&now.context).all(is_cause);
        let is_line_number = |item: &str| item.len() <= MAX_LINE_NUMBER_DIGITS && is_bare_number(item);
        let echoes = |typed: &String| {
            explains(&|item| typed.contains(item.trim_end_matches('…')) || is_line_number(item))
        };
        let was_told = || explains(&|item| self.told.iter().any(|text| text.contains(item)));
        !old.context.is_empty()
            && old.context.has_key_of(&now.context, 1)
            && (old.has_same_row_text(now)
                || record.typed.as_ref().is_some_and(echoes)
                || (record.key_length.is_some() && was_told()))
    }

    /// Notes what is about to be typed into a field, since its record may show that too.
    #[doc(hidden)]
    pub fn note_typing(&mut self, field: &Description, text: &str) {
        let row = &field.fingerprint.context;
        let is_beside = |record: &&mut Record| record.shown.fingerprint.context.texts().eq(row.texts());
        for record in self.records.values_mut().filter(|_| !row.is_empty()).filter(is_beside) {
            record.typed = Some(fold(text));
        }
    }

    /// Notes the new text that a reply shows.
    pub(crate) fn note_told(&mut self, text: &str) {
        self.told.push_front(text.to_owned());
        self.told.truncate(MAX_TOLD);
    }

    /// Passes the ref of an element that is gone to its re-rendering, if exactly one of `found` is that.
    #[doc(hidden)]
    pub fn follow<'a>(&mut self, reference: u32, found: &'a [Description]) -> Option<&'a Description> {
        let record = self.records.get(&reference)?;
        let successor = only(found.iter().filter(|element| record.may_become(element)))?;
        self.rebind(reference, successor);
        Some(successor)
    }

    /// How to find a ref's element on another day.
    pub fn locator(&self, reference: u32) -> Option<Locator> {
        let Record { shown, shares_name, key_length, .. } = self.records.get(&reference)?;
        let locator = Locator::of(shown, *shares_name);
        Some(if *key_length == Some(1) { locator.by_first_item(shown) } else { locator })
    }

    /// Forgets the elements of pages that have been left. Their refs stay used.
    #[doc(hidden)]
    pub fn retain(&mut self, is_alive: impl Fn(Key) -> bool) {
        self.records.retain(|_, record| is_alive(record.shown.key));
        self.by_key.retain(|&key, _| is_alive(key));
    }

    fn pass_on(&mut self, found: &[Description], gone: &[Key]) {
        let orphans: Vec<u32> = gone.iter().filter_map(|key| self.by_key.get(key)?.last().copied()).collect();
        if orphans.is_empty() {
            return;
        }
        let new = NameIndex::among(found.iter().filter(|element| !self.by_key.contains_key(&element.key)));
        for reference in orphans {
            let Some(record) = self.records.get(&reference) else { continue };
            if let Some(successor) =
                only(record.successors(&new).filter(|element| !self.by_key.contains_key(&element.key)))
            {
                self.rebind(reference, successor);
            }
        }
    }

    fn rebind(&mut self, reference: u32, successor: &Description) {
        let Some(record) = self.records.get_mut(&reference) else { return };
        let old = std::mem::replace(&mut record.shown.key, successor.key);
        record.shown.last_key = successor.last_key;
        self.unbind(old, reference);
        self.by_key.entry(successor.key).or_default().insert(0, reference);
    }

    fn record_for(&mut self, element: &Description) -> &mut Record {
        let earlier = self
            .by_key
            .get(&element.key)
            .and_then(|refs| refs.iter().rev().copied().find(|&old| self.still_holds(old, element)));
        let reference = earlier.unwrap_or_else(|| {
            self.last += 1;
            self.last
        });
        let refs = self.by_key.entry(element.key).or_default();
        refs.retain(|&other| other != reference);
        refs.push(reference);
        let record = self.records.entry(reference).or_insert_with(|| Record {
            shown: Description { text: String::new(), ..element.clone() },
            shares_name: false,
            has_twin: false,
            has_double: false,
            key_length: None,
            typed: None,
            is_away: false,
        });
        if record.shown.fingerprint.context.is_empty() {
            record.shown.fingerprint.context = element.fingerprint.context.clone();
        }
        record.shown.entry = Entry { reference, ..element.entry.clone() };
        (record.shown.last_key, record.is_away) = (element.last_key, false);
        record
    }

    fn unbind(&mut self, key: Key, reference: u32) {
        if let Some(refs) = self.by_key.get_mut(&key) {
            refs.retain(|&other| other != reference);
            if refs.is_empty() {
                self.by_key.remove(&key);
            }
        }
    }
}

impl Record {
    fn successors<'a>(&self, among: &NameIndex<'a>) -> impl Iterator<Item = &'a Description> {
        let candidates = if self.has_double { &[] } else { among.candidates_for(&self.shown) };
        candidates.iter().copied().filter(|element| self.may_become(element))
    }

    /// An element that already stood beside it is a twin, not a re-rendering.
    fn may_become(&self, other: &Description) -> bool {
        !self.has_double
            && other.key > self.shown.last_key
            && self.shown.fingerprint.is_rerendered_as(&other.fingerprint)
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// How many items make the key of each of some namesakes' records.
fn key_lengths(group: &[&Description]) -> Vec<(Key, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let items = group.iter().flat_map(|element| element.fingerprint.context.texts().collect::<HashSet<_>>());
    for item in items.filter(|_| group.len() > 1) {
        *counts.entry(item).or_default() += 1;
    }
    group
        .iter()
        .filter_map(|element| Some((element.key, element.fingerprint.context.key_length(&counts)?)))
        .collect()
}

/// The ways to say where each of some namesakes is, starting with the way that tells most of them apart.
fn distinguishing_places(
    group: &[&Description],
    key_lengths: &HashMap<Key, usize>,
) -> Vec<(Key, [String; 3])> {
    if group.len() < 2 {
        return Vec::new();
    }
    let rows: Vec<_> = group.iter().map(|element| element.fingerprint.context.text()).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in rows.iter().flat_map(|row| row.split(' ').collect::<HashSet<_>>()) {
        *counts.entry(word).or_default() += 1;
    }
    let common =
        counts.into_iter().filter(|&(_, count)| count * 2 > group.len()).map(|(word, _)| word).collect();
    let mut all: Vec<_> = group
        .iter()
        .map(|element| (element.key, element.places(&common, key_lengths.get(&element.key).copied())))
        .collect();
    let distinct = |level: usize| {
        let chosen = all.iter().map(|(_, places)| places[level..].iter().find(|place| !place.is_empty()));
        chosen.collect::<HashSet<_>>().len()
    };
    let level = (0..3).rev().max_by_key(|&level| distinct(level)).unwrap_or(0);
    all.iter_mut().for_each(|(_, places)| places.rotate_left(level));
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::locator::Located;
    use crate::testing::{page, seeded};

    fn lines(entries: &[Entry]) -> Vec<String> {
        entries.iter().map(Entry::written).collect()
    }

    #[test]
    fn a_change_after_the_key_is_excused_only_by_its_cause() {
        let stop = |key, row| (key, "button", "Stop", row);
        let mut refs = Refs::new();
        refs.issue(&page(&[stop(1, "Job|sorting|12ms"), stop(2, "Job|fetching|12ms")]), &[]);
        let holds = |refs: &Refs, row| refs.still_holds(1, &page(&[stop(1, row)])[0]);
        assert!(!holds(&refs, "Job|sorting|47ms"));
        refs.note_told("Job · mailing · 47ms");
        assert!(holds(&refs, "Job|sorting|47ms") && !holds(&refs, "Job|mailing|47ms"));

        assert!(!holds(&refs, "Job|sorting|by town"));
        refs.note_typing(&page(&[(3, "input", "", "Job|fetching|12ms")])[0], "sum by town");
        assert!(!holds(&refs, "Job|sorting|by town"));
        refs.note_typing(&page(&[(3, "input", "", "Job|sorting|12ms")])[0], "sum by town");
        assert!(holds(&refs, "Job|sorting|by town") && !holds(&refs, "Job|by town|12ms"));
    }

    #[test]
    fn a_recorded_cell_is_found_whatever_it_holds() {
        let cell = |key, figure, row| (key, "div", figure, row);
        let mut refs = Refs::new();
        refs.issue(&page(&[cell(1, "40.00", "Ana"), cell(2, "25.00", "Ana Maria")]), &[]);
        let later = page(&[cell(3, "40.00", "Ana Maria"), cell(4, "55.00", "Ana")]);
        let locator = refs.locator(1).unwrap();
        assert!(matches!(locator.locate(&later), Located::Found(found) if found.key == later[1].key));
        assert!(matches!(locator.locate(&later[..1]), Located::Missing(_)));
    }

    #[test]
    fn twins_say_where_they_are() {
        let found = page(&[
            (1, "button", "Delete", "Ana"),
            (2, "button", "Delete", "Ben"),
            (3, "a href=https://example.com/x", "Help", "Cy"),
        ]);
        assert_eq!(
            lines(&Refs::new().issue(&found, &[])),
            [
                r#"[1] button "Delete" in "Ana""#,
                r#"[2] button "Delete" in "Ben""#,
                r#"[3] link "Help" -> /x"#
            ]
        );
    }

    #[test]
    fn long_rows_keep_the_words_that_differ() {
        let rows = ["March", "April"]
            .map(|month| format!("Acme Holdings International, monthly service invoice for {month}"));
        let entries =
            Refs::new().issue(&page(&[(1, "button", "Pay", &rows[0]), (2, "button", "Pay", &rows[1])]), &[]);
        assert_eq!(lines(&entries), [r#"[1] button "Pay" in "March""#, r#"[2] button "Pay" in "April""#]);
    }

    #[test]
    fn a_long_row_is_told_by_no_more_than_its_key() {
        let rows = [("March", "Feb"), ("April", "Mar")].map(|(month, last)| {
            format!("{month}|280.01|Available funds|Overspent in {last}|For next month")
        });
        let entries = Refs::new()
            .issue(&page(&[(1, "button", "Menu", &rows[0]), (2, "button", "Menu", &rows[1])]), &[]);
        assert_eq!(lines(&entries), [r#"[1] button "Menu" in "March""#, r#"[2] button "Menu" in "April""#]);
    }

    #[test]
    fn a_new_meaning_gets_a_new_ref() {
        let mut refs = Refs::new();
        refs.issue(&page(&[(1, "button", "Save", "")]), &[]);
        let relabelled = page(&[(1, "button", "Erase", "")]);
        assert!(!refs.still_holds(1, &relabelled[0]));
        assert_eq!(refs.issue(&relabelled, &[])[0].reference, 2);
    }

    #[test]
    fn a_ref_passes_to_one_re_rendering_only() {
        let start = || {
            let mut refs = Refs::new();
            refs.issue(&page(&[(1, "button", "Export", "")]), &[]);
            refs
        };
        let redrawn = page(&[(2, "button", "Wipe", ""), (3, "button", "Export", "")]);
        assert_eq!(start().predecessors(&redrawn), [Key(1)]);
        assert_eq!(start().issue(&redrawn, &[Key(1)])[1].reference, 1);
        assert!(
            start().follow(1, &page(&[(2, "button", "Export", ""), (3, "button", "Export", "")])).is_none()
        );
    }

    #[test]
    fn a_surviving_double_is_no_re_rendering() {
        let mut refs = Refs::new();
        refs.issue(&page(&[(1, "button", "Go", ""), (2, "button", "Go", "")]), &[]);
        assert!(refs.follow(1, &page(&[(2, "button", "Go", "")])).is_none());
        assert!(refs.follow(1, &page(&[(3, "button", "Go", "")])).is_none());
    }

    proptest! {
        #![proptest_config(seeded(64))]

        /// Rows are recycled, redrawn, added and removed at random.
        #[test]
        fn a_ref_never_names_two_records(moments in prop::collection::vec(prop::collection::btree_map(1..12u64, 0..4usize, 0..6), 1..8)) {
            const NAMES: [&str; 4] = ["Ana", "Ben", "Cy", "Di"];
            let mut refs = Refs::new();
            let mut meanings = HashMap::new();
            for moment in moments {
                let controls: Vec<_> = moment.iter().map(|(&key, &who)| (key, "button", "Delete", NAMES[who])).collect();
                let gone: Vec<_> = (1..12).filter(|key| !moment.contains_key(key)).map(Key).collect();
                let entries = refs.issue(&page(&controls), &gone);
                prop_assert_eq!(entries.iter().map(|entry| entry.reference).collect::<HashSet<_>>().len(), controls.len());
                for (entry, control) in entries.iter().zip(&controls) {
                    prop_assert_eq!(*meanings.entry(entry.reference).or_insert(control.3), control.3);
                }
            }
        }
    }
}
