//! What a reply shows of a new page: its main content, with the entries of its controls in their places.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use pagehand_dom_reader::Markdown;
use pagehand_dom_reader::internal::{Addresses, Key, OverviewCapture, Start};
use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::host_of;

use crate::entry::Entry;
use crate::runs;
use crate::view::{View, without_blank_lines};

/// How many entries an overview has room for, and about how many characters its main content takes with them.
pub const OVERVIEW_ENTRIES: usize = 30;
/// See [`OVERVIEW_ENTRIES`].
pub const OVERVIEW_CHARACTERS: usize = 1600;
/// The collector stops only between nodes, so one long text is cut here.
const MAX_TEXT_CHARS: usize = 2400;
/// What the main content gets, however long a dialog before it is.
const MIN_PART_CHARS: usize = 600;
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
    /// The same part of the page as plain Markdown.
    pub markdown: String,
    /// Which part of the page's text that is, unless it is all of it.
    pub part: Option<&'static str>,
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
    /// Lays out a capture, whose controls `view` has.
    pub fn of(
        capture: &OverviewCapture,
        mut view: View,
        seen: &mut SeenNavigation,
        secrets: &Secrets,
    ) -> Self {
        view.drop_needless_contexts();
        let (mut lines, mut plain, mut shown) = (Vec::new(), Vec::new(), HashSet::new());
        let (mut room, mut is_cut) = (MAX_TEXT_CHARS, !capture.cut_parts.is_empty());
        for (index, root) in capture.parts.iter().map(|part| part.dom.root()).enumerate() {
            let is_unfinished = capture.cut_parts.contains(&index);
            let (part, has_more) =
                view.render(root, Addresses::Short, secrets).head(room.max(MIN_PART_CHARS), is_unfinished);
            (room, is_cut) = (room.saturating_sub(part.as_str().chars().count()), is_cut || has_more);
            shown.extend(part.controls());
            lines.extend(without_blank_lines(part.as_str()).map(|(line, _)| line.to_owned()));
            let (part, has_more) = Markdown::of(root, secrets).head(2 * MAX_TEXT_CHARS, is_unfinished);
            plain.extend((!part.as_str().is_empty()).then(|| part.to_string()));
            is_cut |= has_more;
        }
        let mut unshown = |keys: &[Key]| -> Vec<Entry> {
            keys.iter()
                .filter(|&&key| shown.insert(key))
                .filter_map(|&key| view.entry(key).cloned())
                .collect()
        };
        let (following, mut around) = (unshown(&capture.following), unshown(&capture.around));
        let given = shown.len() - around.len();
        let is_navigation_seen = seen.remove_seen(&mut around, capture.controls.dom.url());
        around.truncate(OVERVIEW_ENTRIES.saturating_sub(given).max(MIN_AROUND));
        around.sort_by_key(Entry::reference);
        let total = capture.controls.total;
        let others = total.saturating_sub(given + around.len());
        lines.extend(runs::by_line(&[following, around].concat()).map(runs::line_of));

        let part = match capture.start {
            Start::Anchor => Some("from the anchor on"),
            _ if is_cut => Some("only a part"),
            _ => capture.skips_site.then_some("the main content"),
        };
        let rest = if is_cut || capture.start == Start::Anchor { "; browser_read has all" } else { "" };
        let navigation = if is_navigation_seen { ", with navigation seen before" } else { "" };
        let remarks = [
            part.map(|part| format!("The text is {part}{rest}.")),
            (others > 0)
                .then(|| format!("browser_snapshot has {others} more entries{navigation}, total={total}")),
        ];
        let remark = remarks.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self { text: lines.join("\n"), markdown: plain.join("\n\n"), part, remark }
    }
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
            "parts": [text], "controls": answer(controls), "around": around, "start": "top", "cutParts": [],
            "following": controls[..controls.len() - around.len()].iter().map(|control| control.0).collect::<Vec<_>>(),
        });
        let found = page(controls);
        let entries = Refs::new().issue(&found, &[]);
        Overview::of(
            &serde_json::from_value(capture).unwrap(),
            View::new(&found, entries),
            seen,
            &Secrets::none(),
        )
    }

    #[test]
    fn an_entry_stands_in_the_place_of_its_control_and_its_label() {
        let records = json!([
            [0, 1, 0, "p"], [1, 16, 0, "Town:"], [1, 0, 0, "input", {"key": 1, "caption": 2}],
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
        let Overview { text, remark, .. } = overview(records, &controls, 0, &mut SeenNavigation::default());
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
        let Overview { text, remark, .. } = overview(records, &[], 0, &mut SeenNavigation::default());
        assert!(
            text.ends_with('…')
                && text.chars().count() <= MAX_TEXT_CHARS + 1
                && remark.contains("browser_read")
        );
    }
}
