//! What a reply shows of a new page: its main content, with the entries of its controls in their places.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use pagehand_dom_reader::Node;
use pagehand_dom_reader::internal::{Key, OutlineLine, OverviewCapture, Start, outline};
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{clip, host_of, wording};

use crate::description::Description;
use crate::entry::Entry;
use crate::runs;

/// How many entries an overview has room for, and about how many characters its main content takes with them.
pub const OVERVIEW_ENTRIES: usize = 30;
/// See [`OVERVIEW_ENTRIES`].
pub const OVERVIEW_CHARACTERS: usize = 1600;
/// The collector stops only between nodes, so one long text is cut here.
const MAX_TEXT_CHARS: usize = 2200;
/// A link that stands in the text does without a longer address, since its ref serves.
const MAX_LINK_BYTES: usize = 70;
/// How many entries from around the main content are shown, however many it has itself.
const MIN_AROUND: usize = 6;
/// Fewer entries than this are shown again, since saying that they are left out would take as much room.
const MIN_FOLDED: usize = 3;
/// Past this many remembered entries, all are forgotten.
const MAX_SEEN: usize = 10_000;

/// The start of a page, as lines of page text and a remark of our own on what they leave out.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// The lines.
    pub text: String,
    /// The remark. It is empty where the lines are the whole page.
    pub remark: String,
}

/// The navigation that a session's overviews have told of.
#[derive(Debug, Default)]
pub struct SeenNavigation {
    hasher: RandomState,
    entries: HashSet<u64>,
}

impl SeenNavigation {
    /// Notes the entries around a page's main content, and removes those that an earlier page had. A field stays,
    /// since it may hold another value. Says whether any were removed.
    fn remove_seen(&mut self, around: &mut Vec<Entry>, page_url: &str) -> bool {
        let host = host_of(page_url);
        let hash = |entry: &Entry| self.hasher.hash_one((&host, entry.role, &entry.name, &entry.link));
        let is_seen = |entry: &Entry| !entry.takes_value() && self.entries.contains(&hash(entry));
        let hashes: Vec<_> = around.iter().map(hash).collect();
        let folds = around.iter().filter(|entry| is_seen(entry)).count() >= MIN_FOLDED;
        around.retain(|entry| !(folds && is_seen(entry)));
        if self.entries.len() > MAX_SEEN {
            self.entries.clear();
        }
        self.entries.extend(hashes);
        folds
    }
}

impl Overview {
    /// Lays out a capture. `entries` are those of `found`, which describes its controls.
    pub fn of(
        capture: &OverviewCapture,
        found: &[Description],
        entries: Vec<Entry>,
        seen: &mut SeenNavigation,
        secrets: &Secrets,
    ) -> Self {
        let keys = || found.iter().map(Description::key);
        let mut waiting: HashMap<Key, Entry> = keys().zip(entries).collect();
        let mut around: Vec<_> = capture.around.iter().filter_map(|key| waiting.remove(key)).collect();
        let roots = capture.parts.iter().map(|part| part.dom.root());
        let mut lines = lines_of(roots, &mut waiting, true, secrets);
        drop_blank_lines(&mut lines, false);
        let is_cut = cut_text(&mut lines);
        lines.extend(keys().filter_map(|key| waiting.remove(&key)).map(Line::entry));
        let count = |lines: &[Line]| lines.iter().filter(|line| matches!(line, Line::Entry(_))).count();
        let is_navigation_seen = seen.remove_seen(&mut around, capture.controls.dom.url());
        around.truncate(OVERVIEW_ENTRIES.saturating_sub(count(&lines)).max(MIN_AROUND));
        around.sort_by_key(Entry::reference);
        lines.extend(around.into_iter().map(Line::entry));
        lines.retain(|line| !matches!(line, Line::Entry(entry) if entry.is_window_part()));
        drop_needless_contexts(&mut lines);

        let total = capture.controls.total;
        let others = total.saturating_sub(count(&lines) + capture.links_in_text);
        let text = match capture.start {
            Start::Anchor => Some("The text is from the anchor on; browser_read has all."),
            _ if capture.is_partial || is_cut => Some("The text is only a part; browser_read has all."),
            _ => capture.skips_site.then_some("The text is the main content."),
        };
        let navigation = if is_navigation_seen { ", with navigation seen before" } else { "" };
        let remarks = [
            text.map(str::to_owned),
            (others > 0)
                .then(|| format!("browser_snapshot has {others} more entries{navigation}, total={total}")),
        ];
        Self { text: written(lines), remark: remarks.into_iter().flatten().collect::<Vec<_>>().join(" ") }
    }
}

#[derive(Debug)]
enum Line {
    Text(String),
    Entry(Box<Entry>),
}

impl Line {
    /// Whether a control is in view does not matter to an action, which scrolls to it.
    fn entry(mut entry: Entry) -> Self {
        entry.offscreen = false;
        Self::Entry(Box::new(entry))
    }

    /// The text around it tells a link from its namesakes, as its address does. A button keeps its context, since it
    /// may belong to the text before it or to that after it.
    fn in_place(mut entry: Entry) -> Self {
        if entry.link.as_ref().is_some_and(|link| link != "#") {
            entry.context = None;
        }
        entry.link.take_if(|link| link.len() > MAX_LINK_BYTES && !entry.name.is_empty());
        Self::entry(entry)
    }
}

/// What some text says beside the entries of its controls, which are shown elsewhere. So are its links' addresses.
pub(crate) fn text_beside(root: Node<'_>, mut entries: HashMap<Key, Entry>, secrets: &Secrets) -> String {
    let mut lines = lines_of([root], &mut entries, false, secrets);
    lines.retain(|line| matches!(line, Line::Text(_)));
    drop_blank_lines(&mut lines, true);
    written(lines)
}

/// Text with entries in their places. Those are taken out of `entries`.
fn lines_of<'a>(
    roots: impl IntoIterator<Item = Node<'a>>,
    entries: &mut HashMap<Key, Entry>,
    has_addresses: bool,
    secrets: &Secrets,
) -> Vec<Line> {
    let words = |entry: &Entry| format!("{} {}", entry.name, entry.value().unwrap_or_default());
    let words = entries.iter().map(|(&key, entry)| (key, words(entry))).collect();
    let lines = roots.into_iter().flat_map(|root| outline(root, &words, has_addresses, secrets));
    let lines = lines.filter_map(|line| match line {
        OutlineLine::Text(text) => Some(Line::Text(text)),
        OutlineLine::Control(key) => entries.remove(&key).map(Line::in_place),
    });
    without_labels(lines.collect())
}

/// Drops each line that only repeats the name of a field beside it, and each picture that the next line names.
fn without_labels(lines: Vec<Line>) -> Vec<Line> {
    let is_repeated = |index: usize| {
        let Line::Text(text) = &lines[index] else { return false };
        if let Some(words) = text.strip_prefix("![").and_then(|rest| rest.strip_suffix(']')) {
            return matches!(lines.get(index + 1), Some(Line::Text(next)) if next.contains(words) && next != text);
        }
        let is_named_so = |entry: &Entry| entry.takes_value() && wording(&entry.name) == wording(text);
        let mut neighbours = lines[index.saturating_sub(2)..lines.len().min(index + 3)].iter();
        !text.starts_with(['#', '|'])
            && !wording(text).is_empty()
            && neighbours.any(|line| matches!(line, Line::Entry(entry) if is_named_so(entry)))
    };
    let repeated: Vec<_> = (0..lines.len()).map(is_repeated).collect();
    lines.into_iter().zip(repeated).filter(|(_, is_repeated)| !is_repeated).map(|(line, _)| line).collect()
}

/// Outside code, drops the blank lines that follow another, or with `keeps_one` false all of them.
fn drop_blank_lines(lines: &mut Vec<Line>, keeps_one: bool) {
    let (mut in_code, mut was_blank) = (false, true);
    lines.retain(|line| {
        let Line::Text(text) = line else { return true };
        in_code ^= text.trim_start().starts_with("```");
        let is_blank = text.trim().is_empty();
        let follows_blank = std::mem::replace(&mut was_blank, is_blank);
        in_code || !is_blank || (keeps_one && !follows_blank)
    });
}

/// An entry needs no context where no other line has its role and name.
fn drop_needless_contexts(lines: &mut [Line]) {
    let mut counts: HashMap<(&str, String), usize> = HashMap::new();
    for line in &*lines {
        if let Line::Entry(entry) = line {
            *counts.entry((entry.role, entry.name.clone())).or_default() += 1;
        }
    }
    for line in lines {
        if let Line::Entry(entry) = line
            && !entry.name.is_empty()
            && counts[&(entry.role, entry.name.clone())] == 1
        {
            entry.context = None;
        }
    }
}

/// Cuts the text at [`MAX_TEXT_CHARS`], and says whether there was more.
fn cut_text(lines: &mut Vec<Line>) -> bool {
    let (mut room, mut is_cut) = (MAX_TEXT_CHARS, false);
    lines.retain_mut(|line| {
        let Line::Text(text) = line else { return true };
        let (length, has_room) = (text.chars().count(), room > 0);
        if length > room {
            *text = clip(text, room.max(1)).into_owned();
            is_cut = true;
        }
        room = room.saturating_sub(length);
        has_room
    });
    is_cut
}

fn written(lines: Vec<Line>) -> String {
    let (mut text, mut run) = (Vec::new(), Vec::new());
    for line in lines {
        match line {
            Line::Entry(entry) => run.push(*entry),
            Line::Text(line) => {
                text.extend(runs::by_line(&std::mem::take(&mut run)).map(runs::line_of).chain([line]))
            }
        }
    }
    text.extend(runs::by_line(&run).map(runs::line_of));
    text.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Refs;
    use crate::testing::{Control, answer, page};

    /// The overview of a page whose text has these records under its document, and whose last `around` controls lie
    /// around its main content.
    fn overview(
        records: Value,
        controls: &[Control<'_>],
        around: usize,
        seen: &mut SeenNavigation,
    ) -> Overview {
        let mut text = answer(&[]);
        text["nodes"] = [json!([-1, 17, 0, "https://example.com/"])]
            .into_iter()
            .chain(records.as_array().unwrap().iter().cloned())
            .collect();
        let around: Vec<_> = controls[controls.len() - around..].iter().map(|control| control.0).collect();
        let capture = json!({
            "parts": [text], "controls": answer(controls), "around": around, "linksInText": 0, "start": "top",
            "isPartial": false,
        });
        let found = page(controls);
        let entries = Refs::new().issue(&found, &[]);
        Overview::of(&serde_json::from_value(capture).unwrap(), &found, entries, seen, &Secrets::none())
    }

    #[test]
    fn an_entry_stands_in_the_place_of_its_control_and_its_label() {
        let records = json!([
            [0, 1, 0, "p"], [1, 16, 0, "Town:"], [1, 0, 0, "input", {"key": 1}],
            [0, 1, 0, "p"], [4, 16, 0, "See "], [4, 0, 0, "a", {"a": ["href", "https://example.com/care"]}], [6, 16, 0, "this"],
            [4, 16, 0, " and "], [4, 0, 0, "a", {"a": ["href", "https://example.com/care"]}], [9, 16, 0, "that"],
            [0, 1, 0, "button", {"key": 2}], [11, 16, 0, "Send"],
            [0, 1, 0, "button", {"key": 3}], [13, 16, 0, "3 unread"],
        ]);
        let controls = [
            (1, "input aria-label=Town", "", ""),
            (2, "button", "Send", ""),
            (3, "button aria-label=Inbox", "", ""),
            (4, "button", "Later", ""),
        ];
        let Overview { text, remark } = overview(records, &controls, 0, &mut SeenNavigation::default());
        let expected = "[1] textbox \"Town\"\nSee [/care] this and that\n[2] button \"Send\"\n\
                        [3] button \"Inbox\"\n3 unread\n[4] button \"Later\"";
        assert_eq!((text.as_str(), remark.as_str()), (expected, ""));
    }

    #[test]
    fn navigation_is_shown_once_and_then_counted() {
        let mut seen = SeenNavigation::default();
        let mut around = vec![(1, "input aria-label=Search", "", "")];
        around.extend([(2, "Home"), (3, "Shop"), (4, "Help")].map(|(key, name)| (key, "button", name, "")));
        assert_eq!(overview(json!([]), &around, 4, &mut seen).text.lines().count(), 4);
        around.push((5, "button", "Basket", ""));
        let second = overview(json!([]), &around, 5, &mut seen);
        assert_eq!(second.text, "[1] textbox \"Search\"\n[5] button \"Basket\"");
        assert!(
            second.remark.ends_with("3 more entries, with navigation seen before, total=5"),
            "{}",
            second.remark
        );
    }

    #[test]
    fn one_long_text_is_cut_and_declared() {
        let records =
            json!([[0, 1, 0, "p"], [1, 16, 0, "word ".repeat(1000)], [0, 1, 0, "p"], [3, 16, 0, "end"]]);
        let Overview { text, remark } = overview(records, &[], 0, &mut SeenNavigation::default());
        assert!(
            text.ends_with('…') && text.chars().count() <= MAX_TEXT_CHARS && remark.contains("browser_read")
        );
    }
}
