//! The entries that stand in a view of the page.

use std::collections::{HashMap, HashSet};

use pagehand_dom_reader::internal::{Addresses, EntryParts, InlineEntries, InlineEntry, Key};
use pagehand_dom_reader::{Markdown, Node};
use pagehand_sanitize::Secrets;

use crate::description::Description;
use crate::entry::Entry;
use crate::runs;
use crate::state::EntryState;

/// A link that stands in the text does without a longer address, since its ref serves.
const MAX_LINK_BYTES: usize = 70;

/// The controls of a view, with their refs.
#[derive(Debug)]
pub struct View {
    controls: HashMap<Key, Control>,
}

#[derive(Debug)]
struct Control {
    entry: Entry,
    is_new: bool,
    /// What its line says beside the entry. `None` if another's line stands for it.
    remark: Option<String>,
}

impl View {
    /// `entries` are those of `found`.
    pub fn new(found: &[Description], entries: impl IntoIterator<Item = Entry>) -> Self {
        Self::of_entries(found.iter().map(Description::key).zip(entries))
    }

    pub(crate) fn of_entries(entries: impl IntoIterator<Item = (Key, Entry)>) -> Self {
        let (keys, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|(key, entry)| (key, in_place(entry))).unzip();
        let remarks = runs::by_line(&entries).flat_map(|run| {
            // A control with a name of its own may have text beside it that tells it from its like.
            let folds = run[0].is(EntryState::Guessed) || run[0].name.is_empty();
            (0..run.len()).map(move |index| match index {
                0 if folds => Some(runs::remark_on(run)),
                _ => (!folds && !run[0].is_window_part()).then(String::new),
            })
        });
        let remarks: Vec<_> = remarks.collect();
        let controls = entries.into_iter().zip(remarks).map(|(entry, remark)| Control {
            remark: remark.filter(|_| !entry.is_window_part()),
            entry,
            is_new: false,
        });
        Self { controls: keys.into_iter().zip(controls).collect() }
    }

    /// A reading of `root`. The text around each control says where it is.
    pub fn read(mut self, root: Node<'_>, has_links: bool, secrets: &Secrets) -> Markdown {
        for Control { entry, .. } in self.controls.values_mut() {
            entry.context = None;
            // A reading stays the same while the page only scrolls, so that its chunks join.
            entry.scroll.iter_mut().for_each(String::clear);
        }
        self.render(root, if has_links { Addresses::Whole } else { Addresses::None }, secrets)
    }

    pub(crate) fn render(&self, root: Node<'_>, addresses: Addresses, secrets: &Secrets) -> Markdown {
        Markdown::view(root, &self.inline(), addresses, secrets)
    }

    /// The records and passages of `root` with new text, or with a control that is [marked](Self::mark_new).
    pub(crate) fn news(&self, root: Node<'_>, secrets: &Secrets) -> Markdown {
        Markdown::news(root, Some(&self.inline()), secrets)
    }

    pub(crate) fn mark_new(&mut self, key: Key, remark: &str) {
        if let Some(control) = self.controls.get_mut(&key) {
            control.is_new = true;
            control.remark.iter_mut().for_each(|own| own.push_str(remark));
        }
    }

    /// An entry needs no context where no other has its role and name. Returns the contexts that it takes away.
    pub(crate) fn drop_needless_contexts(&mut self) -> Vec<(Key, String)> {
        let mut seen = HashSet::new();
        let identity = |entry: &Entry| (entry.role, entry.name.clone());
        let all = self.controls.values().map(|control| identity(&control.entry));
        let shared: HashSet<_> = all.filter(|identity| !seen.insert(identity.clone())).collect();
        let alone = self.controls.iter_mut().filter(|(_, Control { entry, .. })| {
            !entry.name.is_empty() && !shared.contains(&identity(entry))
        });
        alone.filter_map(|(&key, control)| Some((key, control.entry.context.take()?))).collect()
    }

    /// The same for news, which is only a part of the page: a context stays unless the news has all of its words.
    pub(crate) fn drop_contexts_told_in<'a>(
        &mut self,
        roots: impl Iterator<Item = Node<'a>>,
        secrets: &Secrets,
    ) {
        let dropped = self.drop_needless_contexts();
        if dropped.is_empty() {
            return;
        }
        let news: Vec<_> = roots.map(|root| self.news(root, secrets)).collect();
        let told: HashSet<_> = news.iter().flat_map(|news| words_of(news.as_str())).collect();
        for (key, context) in dropped {
            if !words_of(&context).all(|word| told.contains(word)) {
                self.controls.entry(key).and_modify(|control| control.entry.context = Some(context));
            }
        }
    }

    /// The entry of a control that the text does not give.
    pub(crate) fn entry(&self, key: Key) -> Option<&Entry> {
        self.controls.get(&key).map(|control| &control.entry).filter(|entry| !entry.is_window_part())
    }

    fn inline(&self) -> InlineEntries<'_> {
        self.controls.iter().map(|(&key, control)| (key, control as &dyn InlineEntry)).collect()
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a control is in view does not matter to an action, which scrolls to it. A link's address tells it from its
/// namesakes.
fn in_place(mut entry: Entry) -> Entry {
    entry.offscreen = false;
    if entry.link.as_ref().is_some_and(|link| link != "#") {
        entry.context = None;
    }
    entry
}

impl InlineEntry for Control {
    fn name(&self) -> &str {
        &self.entry.name
    }

    fn value(&self) -> Option<&str> {
        self.entry.value()
    }

    fn is_plain_link(&self) -> bool {
        let Entry { role, link, states, .. } = &self.entry;
        let leads_away = link.as_ref().is_some_and(|link| !matches!(link.as_str(), "" | "#"));
        let has_no_state =
            states.iter().all(|&state| matches!(state, EntryState::Inert | EntryState::Draggable));
        *role == "link" && leads_away && has_no_state && self.remark.as_deref() == Some("")
    }

    fn is_new(&self) -> bool {
        self.is_new
    }

    fn write(&self, parts: EntryParts) -> Option<(String, String)> {
        let (remark, mut entry) = (self.remark.as_ref()?, self.entry.clone());
        entry.link.take_if(|link| link.len() > MAX_LINK_BYTES && !entry.name.is_empty());
        entry.value.take_if(|_| !parts.value);
        entry.context.take_if(|_| !parts.context);
        entry.states.retain(|&state| state != EntryState::Guessed || parts.name);
        Some((entry.ref_and_role(), entry.details(parts.name) + remark))
    }
}

/// The lines of a text, each with whether it is code. Only code keeps its blank ones.
pub(crate) fn without_blank_lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut is_in_code = false;
    text.lines().filter_map(move |line| {
        is_in_code ^= line.trim_start().starts_with("```");
        (is_in_code || !line.trim().is_empty()).then_some((line, is_in_code))
    })
}
