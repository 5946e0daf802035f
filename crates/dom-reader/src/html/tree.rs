//! The tree that html5ever builds, within a budget.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::{Attribute, ExpandedName, ParseOpts, QualName, local_name, ns, parse_document};

/// Past this depth, or `MAX_NODES`, the rest of the file is declared as unread.
const MAX_DEPTH: usize = 6_000;
const MAX_NODES: usize = 2_000_000;

/// The parser searches its open elements for most tags, which is quadratic in deep markup. Each
/// look at an element is one unit of work, and so is each byte.
const MAX_WORK: usize = 300_000_000;

/// The budget is checked after this many bytes.
const PIECE: usize = 1_024;

/// A parsed document. The first node is its root, and a template's content is its children.
pub(super) struct Tree {
    pub(super) nodes: Vec<Parsed>,
}

pub(super) struct Parsed {
    pub(super) content: Content,
    pub(super) children: Vec<usize>,
    parent: Option<usize>,
    depth: usize,
}

pub(super) enum Content {
    Document,
    Element(Element),
    Text(String),
    Comment(String),
}

pub(super) struct Element {
    /// In lower case, in SVG too.
    pub(super) tag: String,
    pub(super) is_svg: bool,
    pub(super) attributes: Vec<Attribute>,
}

/// What all the documents of one file have used.
#[derive(Default)]
pub(super) struct Budget {
    work: Cell<usize>,
    nodes: Cell<usize>,
    depth: Cell<usize>,
}

impl Budget {
    /// The limit that was passed, if one was.
    fn overrun(&self) -> Option<&'static str> {
        if self.depth.get() > MAX_DEPTH {
            Some("the rest of the file, which is nested over 6,000 levels deep")
        } else if self.nodes.get() > MAX_NODES {
            Some("the rest of the file, which has over 2,000,000 nodes")
        } else if self.work.get() > MAX_WORK {
            Some("the rest of the file, whose markup takes too long to repair")
        } else {
            None
        }
    }
}

impl Tree {
    /// Parses as much as the budget allows, and says why if that is not all.
    pub(super) fn parse(html: &str, budget: &Budget) -> (Self, Option<&'static str>) {
        let sink = Sink { nodes: RefCell::default(), budget };
        sink.create(Content::Document);
        let mut parser = parse_document(sink, ParseOpts::default());
        let mut rest = html;
        while !rest.is_empty() && budget.overrun().is_none() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(PIECE));
            budget.work.update(|work| work + piece.len());
            parser.process(piece.into());
            rest = after;
        }
        (parser.finish(), budget.overrun().filter(|_| !rest.is_empty()))
    }

    pub(super) fn element(&self, index: usize) -> Option<&Element> {
        match &self.nodes[index].content {
            Content::Element(element) => Some(element),
            _ => None,
        }
    }

    /// The nodes inside one, in order, leaving out what templates hold.
    pub(super) fn inside(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut stack: Vec<_> = self.nodes[index].children.iter().rev().copied().collect();
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            if self.element(next).is_none_or(|element| element.tag != "template") {
                stack.extend(self.nodes[next].children.iter().rev());
            }
            Some(next)
        })
    }

    /// The elements of one tag inside a node, in order.
    pub(super) fn all(&self, index: usize, tag: &str) -> impl Iterator<Item = (usize, &Element)> {
        let elements = self.inside(index).filter_map(|inner| Some((inner, self.element(inner)?)));
        elements.filter(move |(_, element)| element.tag == tag && !element.is_svg)
    }

    pub(super) fn text_inside(&self, index: usize) -> String {
        let texts = self.inside(index).filter_map(|inner| match &self.nodes[inner].content {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }
}

impl Element {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|candidate| &*candidate.name.local == name)
            .map(|candidate| &*candidate.value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// Whether an attribute is this keyword, in any case.
    pub(super) fn has_keyword(&self, name: &str, keyword: &str) -> bool {
        self.attribute(name).is_some_and(|value| value.trim().eq_ignore_ascii_case(keyword))
    }
}

struct Sink<'a> {
    nodes: RefCell<Vec<Parsed>>,
    budget: &'a Budget,
}

/// A node's index, and the name that the parser asks for while the tree may be changing.
#[derive(Clone)]
struct Handle {
    index: usize,
    name: Option<Rc<QualName>>,
    integrates_html: bool,
}

impl Sink<'_> {
    fn create(&self, content: Content) -> Handle {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Parsed { content, children: Vec::new(), parent: None, depth: 0 });
        self.budget.nodes.update(|count| count + 1);
        Handle { index: nodes.len() - 1, name: None, integrates_html: false }
    }

    /// Puts `child` in `parent`, before `sibling` or else last.
    fn insert(&self, parent: usize, sibling: Option<usize>, child: NodeOrText<Handle>) {
        if let NodeOrText::AppendNode(node) = &child {
            self.remove_from_parent(node);
        }
        let mut nodes = self.nodes.borrow_mut();
        let children = &nodes[parent].children;
        let at = sibling.and_then(|sibling| children.iter().rposition(|&candidate| candidate == sibling));
        let at = at.unwrap_or(children.len());
        let previous = at.checked_sub(1).map(|before| children[before]);
        let index = match (child, previous.map(|previous| &mut nodes[previous].content)) {
            (NodeOrText::AppendText(more), Some(Content::Text(text))) => return text.push_str(&more),
            (NodeOrText::AppendText(text), _) => {
                drop(nodes);
                let index = self.create(Content::Text(text.into())).index;
                nodes = self.nodes.borrow_mut();
                index
            }
            (NodeOrText::AppendNode(node), _) => node.index,
        };
        nodes[parent].children.insert(at, index);
        nodes[index].parent = Some(parent);
        nodes[index].depth = nodes[parent].depth + 1;
        self.budget.depth.update(|depth| depth.max(nodes[index].depth));
    }
}

impl TreeSink for Sink<'_> {
    type Handle = Handle;
    type Output = Tree;
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn finish(self) -> Tree {
        Tree { nodes: self.nodes.into_inner() }
    }

    fn get_document(&self) -> Handle {
        Handle { index: 0, name: None, integrates_html: false }
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        static NAMELESS: QualName = QualName { prefix: None, ns: ns!(), local: local_name!("") };
        self.budget.work.update(|work| work + 1);
        target.name.as_deref().unwrap_or(&NAMELESS).expanded()
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, flags: ElementFlags) -> Handle {
        let tag = str::to_ascii_lowercase(&name.local);
        let handle = self.create(Content::Element(Element { tag, is_svg: name.ns == ns!(svg), attributes }));
        let integrates_html = flags.mathml_annotation_xml_integration_point;
        Handle { name: Some(Rc::new(name)), integrates_html, ..handle }
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        self.create(Content::Comment(text.into()))
    }

    fn create_pi(&self, _target: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(parent.index, None, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let parent = self.nodes.borrow()[sibling.index].parent;
        if let Some(parent) = parent {
            self.insert(parent, Some(sibling.index), child);
        }
    }

    fn append_based_on_parent_node(&self, element: &Handle, previous: &Handle, child: NodeOrText<Handle>) {
        let has_parent = self.nodes.borrow()[element.index].parent.is_some();
        if has_parent { self.append_before_sibling(element, child) } else { self.append(previous, child) }
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.clone()
    }

    fn same_node(&self, x: &Handle, y: &Handle) -> bool {
        self.budget.work.update(|work| work + 1);
        x.index == y.index
    }

    fn add_attrs_if_missing(&self, target: &Handle, attributes: Vec<Attribute>) {
        if let Content::Element(element) = &mut self.nodes.borrow_mut()[target.index].content {
            self.budget.work.update(|work| work + attributes.len() * element.attributes.len());
            for attribute in attributes {
                if !element.has(&attribute.name.local) {
                    element.attributes.push(attribute);
                }
            }
        }
    }

    fn remove_from_parent(&self, target: &Handle) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[target.index].parent.take()
            && let Some(at) = nodes[parent].children.iter().rposition(|&child| child == target.index)
        {
            nodes[parent].children.remove(at);
        }
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut nodes = self.nodes.borrow_mut();
        let children = std::mem::take(&mut nodes[node.index].children);
        for &child in &children {
            nodes[child].parent = Some(new_parent.index);
        }
        nodes[new_parent.index].children.extend(children);
    }

    fn is_mathml_annotation_xml_integration_point(&self, handle: &Handle) -> bool {
        handle.integrates_html
    }

    /// The templates stay in the tree, and become shadow roots when it is converted.
    fn allow_declarative_shadow_roots(&self, _parent: &Handle) -> bool {
        false
    }

    fn parse_error(&self, _message: Cow<'static, str>) {}

    fn append_doctype_to_document(&self, _name: StrTendril, _public: StrTendril, _system: StrTendril) {}

    fn set_quirks_mode(&self, _mode: QuirksMode) {}
}
