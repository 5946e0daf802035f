//! One page of the numbered list.

use std::fmt;

use pagehand_dom_reader::Gap;
use pagehand_dom_reader::internal::PAGE_SIZE;
use pagehand_sanitize::{Draft, Untrusted};

use crate::entry::Entry;
use crate::runs;

/// How many unread parts a list names. The others are counted.
const MAX_GAPS: usize = 12;

/// What can be operated on a page: an open modal first, then the viewport, then the rest.
///
/// It displays as a model is shown it, inside the untrusted boundary.
///
/// - **What is listed:** native controls, ARIA widgets, editors, scrollers, and plain elements with a click
///   listener, a pointer cursor, `tabindex` or `draggable`. A framework's root, a parent that listens for its
///   children and a mere wrapper are not. A hidden checkbox is listed in the place of its label.
/// - **Roles and names** follow HTML-AAM and accname, with what a custom element sets through `ElementInternals`. A
///   control with no name gets a `guessed` one: the words beside it, its row's and column's headers or its own
///   text, then its tooltip, and last its class or id. A generated id is no name. In a run of up to 16 fields whose
///   labels follow them, each field takes the label after it. A widget that replaces a hidden native field takes
///   that field's label. An editor with no words beside it takes the `aria-labelledby` of the section in which it
///   is the only field. Any name that is shown works as a `text` target.
/// - **`in "…"`** says where an entry is when another in the same reply has its name: by its row, or else its
///   heading or its landmark. A long row is given by its first items that tell it from the others.
/// - **One control is one entry.** A label or a lone icon that listens inside a button, a tab, a tree item or a
///   cell gets none, and nor does a wrapper that a control fills. In a diagram, the shape under a node's words
///   takes that node's clicks.
/// - **Like entries** share a line when there are 8 in a row with guessed names, or 25 with their own. The line
///   ends `(and 359 more like it: refs 26-384)`.
/// - **`find`** keeps the entries whose name, value, link or row has all of the words.
///
/// What lies in a box that is clipped to a pixel and is `aria-hidden` too is neither read nor listed. The options
/// of a list that is clipped to a pixel are not listed.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    entries: Vec<Entry>,
    gaps: Vec<Gap>,
    offset: usize,
    total: usize,
}

impl Listing {
    /// The entries from `offset` on, out of `total`. Those that do not fit in 150 lines and `room` characters
    /// are left for the next page.
    #[doc(hidden)]
    pub fn new(mut entries: Vec<Entry>, gaps: Vec<Gap>, offset: usize, total: usize, room: usize) -> Self {
        let mut listing = Self { entries: Vec::new(), gaps, offset, total };
        let mut used = listing.lines().char_count();
        let fitting = runs::by_line(&entries).take(PAGE_SIZE).take_while(|run| {
            used += runs::line_of(run).chars().count() + 1;
            used <= room
        });
        entries.truncate(fitting.map(<[Entry]>::len).sum::<usize>().max(1));
        listing.entries = entries;
        listing
    }

    /// Leaves out the gaps that a text beside the list already declares.
    #[must_use]
    #[doc(hidden)]
    pub fn without_gaps_in(mut self, text: &str) -> Self {
        self.gaps.retain(|gap| !text.contains(&gap.to_string()));
        self
    }

    /// Whether like entries share lines, and so leave room on this page for more.
    #[doc(hidden)]
    pub fn has_room(&self) -> bool {
        self.next_offset().is_some() && runs::by_line(&self.entries).count() < self.entries.len()
    }

    /// The gaps alone.
    #[doc(hidden)]
    pub fn gap_lines(&self) -> Untrusted {
        Self { gaps: self.gaps.clone(), ..Self::default() }.lines()
    }

    /// The entries on this page of the list.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The parts of the page whose controls could not be listed, such as cross-origin frames.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// How many entries there are on all pages.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Where the next page starts, if there is one.
    pub fn next_offset(&self) -> Option<usize> {
        Some(self.offset + self.entries.len()).filter(|&next| next < self.total)
    }

    /// The entries and the gaps, a line each.
    #[doc(hidden)]
    pub fn lines(&self) -> Untrusted {
        Untrusted::assembled(self.text())
    }

    /// The same lines as page text, which a model must not be given without a boundary.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        let mut gaps: Vec<(&Gap, usize)> = Vec::new();
        for gap in &self.gaps {
            match gaps.iter_mut().find(|(known, _)| *known == gap) {
                Some((_, count)) => *count += 1,
                None => gaps.push((gap, 1)),
            }
        }
        let others: usize = gaps.iter().skip(MAX_GAPS).map(|(_, count)| count).sum();
        let gaps = gaps
            .iter()
            .take(MAX_GAPS)
            .map(|(gap, count)| if *count > 1 { format!("{gap} ×{count}") } else { gap.to_string() });
        let gaps = gaps.chain((others > 0).then(|| format!("[unread: {others} more frames or other parts]")));
        runs::by_line(&self.entries).map(runs::line_of).chain(gaps).collect::<Vec<_>>().join("\n")
    }

    /// The line that says how much of the list this is. None where it is all of it.
    #[doc(hidden)]
    pub fn footer(&self) -> Option<String> {
        let (shown, total) = (self.entries.len(), self.total);
        match self.next_offset() {
            Some(next) => Some(format!("{shown} of {total} shown, total={total} next_offset={next}")),
            None if total == 0 => Some("No entries, total=0".to_owned()),
            None => (self.offset > 0).then(|| format!("The last {shown} shown, total={total}")),
        }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Draft::new().quote(self.lines()).say(self.footer().unwrap_or_default()).seal())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Refs;
    use crate::testing::page;

    #[test]
    fn what_does_not_fit_is_left_for_the_next_page() {
        let entries = Refs::new().issue(&page(&[(1, "button", "One", ""), (2, "button", "Two", "")]), &[]);
        let listing = Listing::new(entries, Vec::new(), 10, 12, 20);
        assert_eq!(listing.footer().unwrap(), "1 of 12 shown, total=12 next_offset=11");
    }
}
