//! What a ref means.

use pagehand_dom_reader::Node;
use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::Secrets;

use crate::context::{Context, same_name};
use crate::entry::Entry;

/// A control's role, name and link target, and the record around it.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprint {
    role: &'static str,
    pub(crate) name: String,
    /// Whether the name is only what the control shows for now.
    name_is_prompt: bool,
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
            // A plain number in a heading is more often a count than an id.
            subject: Context::from_texts(
                heading.clone().filter(|_| acts_on_it).map(|heading| (heading, true)),
            ),
            role: entry.role,
            name: entry.name.clone(),
            name_is_prompt: entry.name_is_prompt,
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
        self.role == now.role
            && (self.name_is_prompt || now.name_is_prompt || same_name(&self.name, &now.name))
            && self.leads_where(now)
            && self.context.still_holds(&now.context)
            && (!now.context.is_empty() || self.subject.still_holds(&now.subject))
    }

    /// Whether it is the same field, in a row where only other fields have changed.
    pub(crate) fn holds_apart_from_fields(&self, now: &Self) -> bool {
        let contexts = self.own_context.as_ref().zip(now.own_context.as_ref());
        (self.role, &self.name) == (now.role, &now.name)
            && contexts.is_some_and(|(old, new)| old.still_holds(new))
    }

    /// Whether another element may be this one drawn again. That asks more than `still_holds`.
    pub(crate) fn is_rerendered_as(&self, other: &Self) -> bool {
        self.document == other.document
            && self.name == other.name
            && self.address == other.address
            && self.context.is_empty() == other.context.is_empty()
            && (!self.context.is_empty() || same_name(&self.heading, &other.heading))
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
