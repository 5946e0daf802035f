//! What a ref means.

use pagehand_dom_reader::Node;
use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::Secrets;

use crate::context::{Context, same_name, ticks, without_count};
use crate::entry::Entry;
use crate::state::EntryState;

/// A control's role, name and link target, and the record around it.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprint {
    role: &'static str,
    pub(crate) name: String,
    /// Whether the name is only what the control shows for now.
    name_is_prompt: bool,
    name_ticks: bool,
    /// Whether its name is its `title`, which a script takes away while it shows a tooltip of its own.
    is_named_by_tooltip: bool,
    /// Whether the page gives it no name, and has no words on it.
    is_nameless: bool,
    /// Whether it only leads or sorts, and so means the same on every route.
    is_navigation: bool,
    row_digest: Option<u32>,
    /// As the browser has it, since cleaning would make two tokens look alike.
    link: Option<String>,
    /// Whether the link stays within the page, whose address a script may change.
    link_is_local: bool,
    pub(crate) context: Context,
    /// That without the text of other fields, if this is a field with a label.
    own_context: Option<Context>,
    pub(crate) heading: String,
    /// The heading of the section that a button with no row is in, which is all that says what it acts on.
    subject: Context,
    document: Option<Key>,
    address: String,
}

impl Fingerprint {
    pub(crate) fn of(node: Node<'_>, entry: &Entry, secrets: &Secrets) -> Self {
        let link = node.attribute("href").filter(|_| matches!(node.tag(), "a" | "area"));
        let address = node.document_url();
        let heading = node
            .heading()
            .map(|heading| pagehand_sanitize::internal::scrub_line(&heading.visible_text(80), 80, secrets));
        let context = Context::of(node, secrets);
        let section =
            node.heading().and_then(|heading| heading.ancestors().find(|around| around.tag() != "header"));
        let is_in_section = section.is_some_and(|section| {
            !matches!(section.tag(), "body" | "main" | "") && node.ancestors().any(|around| around == section)
        });
        let acts_on_it = context.is_empty() && is_in_section && matches!(entry.role, "button" | "clickable");
        Self {
            subject: Context::from_texts(
                heading
                    .as_deref()
                    .filter(|_| acts_on_it)
                    .map(|heading| (without_count(heading).to_owned(), false)),
            ),
            role: entry.role,
            name: entry.name.clone(),
            name_is_prompt: entry.name_is_prompt,
            is_named_by_tooltip: node.attribute("title").is_some_and(|title| title.trim() == entry.name),
            is_nameless: (entry.is(EntryState::Guessed) || entry.name.is_empty())
                && node.name().is_empty()
                && node.visible_text(1).is_empty(),
            name_ticks: entry.name.contains(char::is_numeric) && ticks(node),
            is_navigation: context.is_empty()
                && (matches!(entry.role, "columnheader" | "tab") || is_in_navigation(node)),
            row_digest: node.row_digest(),
            link: link.map(str::to_owned),
            link_is_local: link.is_some_and(|link| {
                link.contains('#') && without_fragment(link) == without_fragment(address)
            }),
            context,
            own_context: Context::apart_from_fields(node, secrets),
            heading: heading.unwrap_or_default(),
            document: node.document().key(),
            address: route_of(address).to_owned(),
        }
    }

    /// Whether the same element, found to be `now`, still means what it did.
    pub(crate) fn still_holds(&self, now: &Self) -> bool {
        // A row is named by what it shows.
        let is_same_row =
            (self.role, now.role) == ("row", "row") && self.context.is_empty() && self.has_same_row_text(now);
        (self.is_same_control(now) || is_same_row)
            && self.context.still_holds(&now.context)
            && (!now.context.is_empty() || self.subject.still_holds(&now.subject))
    }

    /// Whether it has kept its own words, whatever has become of its record.
    pub(crate) fn is_same_control(&self, now: &Self) -> bool {
        let ticks = self.name_ticks || now.name_ticks;
        // What is entered into a field of chips comes between it and the words that it was named by.
        let has_lost_caption = now.name.is_empty() && now.context.texts().next() == Some(&self.name);
        let has_lost_tooltip = self.is_named_by_tooltip && now.is_nameless;
        self.role == now.role
            && (has_lost_tooltip
                || has_lost_caption
                || self.name_is_prompt
                || now.name_is_prompt
                || same_name(&self.name, &now.name, ticks))
            && self.leads_where(now)
    }

    /// Whether its row has the same text, and only shows other parts of it, as one under the pointer does.
    pub(crate) fn has_same_row_text(&self, now: &Self) -> bool {
        self.row_digest.is_some() && self.row_digest == now.row_digest
    }

    /// Whether it is the same field, in a row where only other fields have changed.
    pub(crate) fn holds_apart_from_fields(&self, now: &Self) -> bool {
        let contexts = self.own_context.as_ref().zip(now.own_context.as_ref());
        (self.role, &self.name) == (now.role, &now.name)
            && contexts.is_some_and(|(old, new)| old.still_holds(new))
    }

    /// Whether another element may be this one drawn again. That asks more than `still_holds`.
    pub(crate) fn is_rerendered_as(&self, other: &Self) -> bool {
        let has_same_heading = without_count(&self.heading) == without_count(&other.heading);
        // A query sorts, filters or pages a list, and its records stay the same. For a control in none it may be all
        // that says which record is shown.
        let is_in_same_list = !self.context.is_empty()
            && has_same_heading
            && without_query(&self.address) == without_query(&other.address);
        let is_in_same_place = is_in_same_list
            || (self.address == other.address && (!self.context.is_empty() || has_same_heading));
        self.document == other.document
            && self.name == other.name
            && (is_in_same_place || (self.is_navigation && other.is_navigation))
            && self.context.is_empty() == other.context.is_empty()
            && self.still_holds(other)
    }

    pub(crate) fn leaves_for(&self, other: &Self) -> bool {
        !self.link_is_local
            && self.link == other.link
            && self.link.as_ref().is_some_and(|link| link.starts_with("http") && *link != self.address)
    }

    fn leads_where(&self, other: &Self) -> bool {
        let fragment = |fingerprint: &Self| Some(fingerprint.link.as_ref()?.split_once('#')?.1.to_owned());
        self.link == other.link
            || (self.link_is_local && other.link_is_local && fragment(self) == fragment(other))
    }
}

fn is_in_navigation(node: Node<'_>) -> bool {
    node.ancestors().any(|around| around.tag() == "nav" || around.attribute("role") == Some("navigation"))
        && node.ancestors().all(|around| around.tag() != "main")
}

fn without_query(url: &str) -> &str {
    url.rsplit_once('?').filter(|(_, query)| !query.contains('#')).map_or(url, |(page, _)| page)
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(page, _)| page)
}

/// The address without an anchor. A fragment such as `#/orders/7` is a route, and stays.
fn route_of(url: &str) -> &str {
    match url.split_once('#') {
        Some((page, fragment)) if !fragment.contains('/') => page,
        _ => url,
    }
}
