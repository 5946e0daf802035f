//! Completing a capture with what is learnt after it.

use std::collections::HashMap;

use crate::dom::{Dom, Facts, Key, Node, NodeData, NodeId};

impl Dom {
    /// The node that has this key, if the capture holds it.
    pub(crate) fn find(&self, key: Key) -> Option<Node<'_>> {
        self.nodes().find(|node| node.key() == Some(key))
    }

    /// Gives fields their values. Unknown keys are ignored, and so are fields that are
    /// [sensitive](Node::sensitivity).
    pub(crate) fn set_values(&mut self, values: impl IntoIterator<Item = (Key, String)>) {
        let mut values: HashMap<_, _> = values.into_iter().collect();
        let found = self.nodes().filter_map(|node| Some((node, values.remove(&node.key()?)?)));
        let cleared: Vec<_> = found
            .filter(|(node, _)| node.sensitivity().is_none())
            .map(|(node, value)| (node.id, value))
            .collect();
        for (id, value) in cleared {
            self.data_mut(id).rare_mut().value = Some(value);
        }
    }

    /// Makes fields sensitive whatever they look like now, and forgets their values.
    pub(crate) fn mark_sensitive(&mut self, is_sensitive: impl Fn(Key) -> bool) {
        for data in self.nodes.iter_mut().filter(|data| data.key.is_some_and(&is_sensitive)) {
            data.facts |= Facts::WAS_PASSWORD;
            if let Some(value) = data.rare.as_mut().and_then(|rare| rare.value.take())
                && !value.is_empty()
            {
                data.facts |= Facts::FILLED;
            }
        }
    }

    /// Puts another capture in as the document of `frame`. Its subjects come after this capture's,
    /// and its limits are declared. Its keys and boxes are taken as they are.
    ///
    /// Nothing happens if this capture does not hold the frame, or already holds its document.
    #[doc(hidden)]
    pub fn graft(&mut self, frame: Key, inner: Dom) {
        if let Some(frame) = self.find(frame).filter(|frame| frame.data().inner.is_none()) {
            self.graft_at(frame.id, inner);
        }
    }

    /// Adds to the [limits](Dom::limits), unless it is among them already.
    #[doc(hidden)]
    pub fn declare(&mut self, limit: impl Into<String>) {
        let limit = limit.into();
        if !self.limits.contains(&limit) {
            self.limits.push(limit);
        }
    }

    fn graft_at(&mut self, frame: NodeId, inner: Dom) {
        let base = self.nodes.len() as u32;
        self.nodes.extend(inner.nodes.into_iter().map(|data| shifted(data, base)));
        self.data_mut(NodeId(base)).parent = Some(frame);
        self.data_mut(frame).inner = Some(NodeId(base));
        self.subjects.extend(inner.subjects.iter().map(|id| NodeId(id.0 + base)));
        for limit in inner.limits {
            self.declare(limit);
        }
    }
}

fn shifted(mut data: NodeData, by: u32) -> NodeData {
    let links = data.children.iter_mut().chain(&mut data.parent).chain(&mut data.inner).chain(&mut data.slot);
    let rare = data.rare.iter_mut().flat_map(|rare| {
        let lists = rare.assigned.iter_mut().chain(&mut rare.labels).chain(&mut rare.labelled_by);
        lists.chain(&mut rare.row).chain(&mut rare.heading).chain(&mut rare.caption)
    });
    links.chain(rare).for_each(|id| id.0 += by);
    data
}

#[cfg(all(test, feature = "html"))]
mod tests {
    use pagehand_sanitize::Secrets;

    use super::*;
    use crate::Markdown;

    /// A page whose elements have their IDs for keys.
    fn page(html: &str) -> Dom {
        let mut dom = Dom::from_html(html.as_bytes(), None).unwrap();
        for data in &mut dom.nodes {
            let id = data.attributes.iter().find(|(name, _)| name == "id");
            data.key = id.map(|(_, id)| Key(id.parse().unwrap()));
        }
        dom
    }

    fn text(dom: &Dom) -> String {
        Markdown::of(dom.root(), &Secrets::none()).to_string()
    }

    #[test]
    fn a_sensitive_field_takes_no_value_and_forgets_the_one_it_had() {
        let mut dom = page("<input id=1><input id=2><input id=3 type=password>");
        dom.set_values((1..5).map(|key| (Key(key), format!("v{key}"))));
        dom.mark_sensitive(|key| key == Key(2));
        assert_eq!(text(&dom), "[v1] [filled]");
        assert_eq!(dom.nodes().filter_map(Node::value).collect::<Vec<_>>(), ["v1"]);
    }

    #[test]
    fn a_grafted_capture_is_read_in_place_of_the_gap() {
        let mut dom = page("a<iframe id=1 src=https://example.net/></iframe>d");
        let mut inner = page(
            "<p><template shadowrootmode=open>b <slot></slot></template><label>c<input id=2></label></p>",
        );
        inner.declare("a limit");
        dom.graft(Key(1), inner);
        assert_eq!(text(&dom), "a\n\nb c\n\nd\n\n[unread: a limit]");
        let field = dom.find(Key(2)).unwrap();
        assert!(field.is_shown());
        assert_eq!(field.name(), "c");
    }
}
