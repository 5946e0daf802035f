//! How a reply words the changes of an action.

use std::fmt;

use pagehand_dom_reader::internal::{IconChange, LookChange};
use pagehand_sanitize::internal::{ENTRY_ROLES, quoted, scrub_line};
use pagehand_sanitize::{Draft, Secrets, Untrusted};

use super::{Changes, MAX_ADDED};
use crate::entry::Entry;
use crate::runs;
use crate::view::without_blank_lines;

/// If more entries than this went away, a reply only counts them.
const MAX_LISTED_AS_REMOVED: usize = 4;
/// The most entries that follow the records, if those had no more room.
const MAX_AFTER_CUT: usize = 8;

/// What a reply says while a modal dialog is open.
pub const MODAL_REMARK: &str = "A modal dialog is open.";

impl Changes {
    /// Whether there is more to tell than that some text went away.
    #[doc(hidden)]
    pub fn has_news(&self) -> bool {
        !self.lines().is_empty() || !self.renumbered.is_empty() || !self.removed.is_empty()
    }

    fn is_minor(&self, entry: &Entry) -> bool {
        entry.is_window_part() || self.minor.contains(&entry.reference)
    }

    pub(super) fn listed_as_added(&self) -> impl Iterator<Item = &Entry> {
        let is_renumbered = |entry: &Entry| self.renumbered.iter().any(|&(_, new)| new == entry.reference);
        self.added.iter().filter(move |entry| !is_renumbered(entry) && !self.is_minor(entry))
    }

    /// Those that no record or passage gives. After a cut, fields and the focus are what is most needed.
    fn listed_apart(&self) -> Vec<Entry> {
        let apart = self.listed_as_added().filter(|entry| !self.in_view.contains(&entry.reference));
        let is_needed = |entry: &&Entry| {
            !self.is_view_cut || entry.takes_value() || self.focused == Some(entry.reference)
        };
        apart
            .filter(is_needed)
            .take(if self.is_view_cut { MAX_AFTER_CUT } else { usize::MAX })
            .cloned()
            .collect()
    }

    /// The removed entries but for those that only have a new ref.
    fn gone(&self) -> impl Iterator<Item = &Entry> {
        self.removed.iter().filter(|entry| self.renumbered.iter().all(|&(old, _)| old != entry.reference))
    }

    /// An entry whose like is added in another row is not listed too, and nor are many.
    fn listed_as_removed(&self) -> Vec<&Entry> {
        let comes_again = |old: &Entry| {
            self.listed_as_added()
                .any(|new| (new.role, &new.name, &new.link) == (old.role, &old.name, &old.link))
        };
        let listed: Vec<_> = self.gone().filter(|old| !comes_again(old) && !old.is_window_part()).collect();
        if listed.len() > MAX_LISTED_AS_REMOVED { Vec::new() } else { listed }
    }

    /// The `-` lines, then what is new or changed.
    #[doc(hidden)]
    pub fn lines(&self) -> Untrusted {
        let removed = self.listed_as_removed().into_iter().map(|entry| format!("- {}", entry.head()));
        let added = self.listed_apart();
        let added = runs::by_line(&added).map(|run| match &self.look {
            Some((reference, look)) if *reference == run[0].reference => {
                format!("+ {} ({look})", runs::line_of(run))
            }
            _ => format!("+ {}", runs::line_of(run)),
        });
        let passing = self.passing_text.lines().map(|line| format!("(shown for a moment) {line}"));
        let look = self
            .look_at_point
            .iter()
            .filter(|_| self.is_empty())
            .map(|look| format!("(what was clicked {look})"));
        let text = without_blank_lines(self.view.as_ref().unwrap_or(&self.text)).map(|(line, is_code)| {
            match line.strip_prefix("- ") {
                _ if is_code => line.to_owned(),
                // A bullet must not pass for a line that went away.
                Some(item) => format!("* {item}"),
                None if begins_with_ref(line) => format!("+ {line}"),
                None => line.to_owned(),
            }
        });
        Untrusted::lines(
            removed
                .chain([text.collect::<Vec<_>>().join("\n")])
                .chain(added)
                .chain(passing)
                .chain(look)
                .map(Untrusted::assembled),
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
        remarks.extend(self.redrawn.then(|| "A canvas was redrawn: see browser_screenshot.".to_owned()));
        match (self.had_modal, self.has_modal) {
            (_, true) => remarks.push(MODAL_REMARK.to_owned()),
            (true, false) => remarks.push("The modal dialog has closed.".to_owned()),
            (false, false) => {}
        }
        let focused = self.focused.filter(|_| self.is_empty() || !self.is_focus_on_target);
        remarks.extend(focused.map(|focused| format!("The focus is on ref {focused}.")));
        remarks.extend(self.reordered.then(|| "The text is in a new order.".to_owned()));
        let unshown = self.renumbered.iter().filter(|(_, new)| !self.in_view.contains(new));
        let renumbered: Vec<_> = unshown.take(MAX_ADDED).map(|(old, new)| format!("{old}→{new}")).collect();
        if !renumbered.is_empty() {
            remarks.push(format!(
                "The text around these changed, so they have new refs: {}.",
                renumbered.join(" ")
            ));
        }
        let listed = self.listed_as_removed().len();
        let removed = self.more_removed + self.gone().count() - listed;
        let gone = if listed > 0 { entries(removed) } else { entries(removed).replace("more ", "") };
        remarks.extend((removed > 0).then(|| format!("{gone} went away.")));
        let unshown = self.listed_as_added().filter(|entry| !self.in_view.contains(&entry.reference)).count();
        let minor = self.added.iter().filter(|entry| self.is_minor(entry)).count();
        let more_added = self.more_added + minor + unshown - self.listed_apart().len();
        remarks.extend(
            (self.removed_texts > 0 && self.text.is_empty()).then(|| "Some text went away.".to_owned()),
        );
        remarks.extend(
            (more_added > 0)
                .then(|| format!("{} came or changed: see browser_snapshot.", entries(more_added))),
        );
        remarks.extend(self.more_text.then(|| "There is more new text: see browser_read.".to_owned()));
        remarks.join(" ")
    }
}

/// No page text does: scrubbing rounds the brackets of a number before a role.
fn begins_with_ref(line: &str) -> bool {
    let parts = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    parts.is_some_and(|(number, rest)| {
        number.parse::<u32>().is_ok() && ENTRY_ROLES.iter().any(|role| rest.starts_with(role))
    })
}

pub(super) fn describe_look(LookChange { gained, lost, icon, .. }: &LookChange, secrets: &Secrets) -> String {
    let classes = |verb: &str, names: &[String]| {
        (!names.is_empty())
            .then(|| format!("{verb} class {}", quoted(&scrub_line(&names.join(" "), 60, secrets))))
    };
    let icon = icon.map(|icon| match icon {
        IconChange::Came => "an icon appeared".to_owned(),
        IconChange::Went => "an icon went away".to_owned(),
        IconChange::Changed => "its icon changed".to_owned(),
    });
    [classes("gained", gained), classes("lost", lost), icon]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("; ")
}

/// As a model is shown it: the lines inside the untrusted boundary, and then what they leave unsaid.
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Draft::new().quote(self.lines()).say(self.remarks()).seal())
    }
}
