//! Which listeners make an element clickable.

use std::collections::{BTreeMap, BTreeSet, HashSet};

const CLICK_EVENTS: [&str; 7] =
    ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
/// An element that listens for more kinds of event than this is a framework's root.
const MAX_EVENT_KINDS: usize = 24;

/// The nodes that listen for clicks on their own behalf, given each listener's node and event.
pub fn clickable<'a, N: Ord>(listeners: impl IntoIterator<Item = (N, &'a str)>) -> BTreeSet<N> {
    let mut events: BTreeMap<N, HashSet<&str>> = BTreeMap::new();
    for (node, event) in listeners {
        events.entry(node).or_default().insert(event);
    }
    events.retain(|_, kinds| {
        kinds.len() <= MAX_EVENT_KINDS && CLICK_EVENTS.iter().any(|event| kinds.contains(event))
    });
    events.into_keys().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_root_that_listens_for_everything_is_not_clickable() {
        let kinds: Vec<_> = (0..30).map(|kind| format!("kind{kind}")).collect();
        let root = kinds.iter().map(String::as_str).chain(["click"]).map(|event| (1, event));
        assert_eq!(super::clickable(root.chain([(2, "pointerdown"), (3, "mouseover")])), [2].into());
    }
}
