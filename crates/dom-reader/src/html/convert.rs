//! From a parsed tree to the [`Dom`] that a browser would give.

use std::collections::{HashMap, HashSet, VecDeque};

use pagehand_sanitize::internal::fold;

use super::address::{Base, address};
use super::fields;
use super::style::Style;
use super::tree::{Budget, Content, Element, Tree};
use crate::appearance::Appearance;
use crate::dom::{Display, Dom, Facts, Kind, NodeData, NodeId};

const NO_STYLE_SHEETS: &str = "style sheets were not applied, so text that they hide is included";
const NO_SCRIPTS: &str = "scripts were not run, so content that they add is missing";

/// The attributes that a capture holds, beside `aria-*`, `href`, `src` and `value`.
#[rustfmt::skip]
const KEPT_ATTRIBUTES: &[&str] = &[
    "alt", "autocomplete", "class", "colspan", "contenteditable", "data-icon", "data-testid", "datetime",
    "draggable", "for", "id", "label", "lang", "linethickness", "list", "max", "min", "multiple", "name", "open", "placeholder",
    "readonly", "required", "reversed", "role", "rowspan", "scope", "size", "start", "tabindex", "title", "type",
];

pub(super) fn convert(html: &str, url: Option<&str>) -> Dom {
    let budget = Budget::default();
    let (tree, overrun) = Tree::parse(html, &budget);
    let address = address(url, &tree);
    let mut dom = Dom::new(address.as_ref().map(ToString::to_string).unwrap_or_default());
    dom.title =
        tree.all(0, "title").next().map(|(title, _)| fold(&tree.text_inside(title))).unwrap_or_default();
    if let Some(limit) = overrun {
        dom.declare(limit);
    }

    let mut frames = VecDeque::new();
    let base = Base::new(address).of(&tree);
    Converter::new(&mut dom, &tree, base, &mut frames).run(NodeId(0), Facts::empty());
    while let Some(Frame { node, html, base }) = frames.pop_front() {
        let (tree, overrun) = Tree::parse(&html, &budget);
        if let Some(limit) = overrun {
            dom.declare(limit);
        }
        let text = "about:srcdoc".into();
        let document =
            NodeData { kind: Kind::Document, display: Display::Block, text, ..NodeData::default() };
        let document = dom.append(node, document);
        let inherited = dom.node(node).data().facts & Facts::INVISIBLE;
        Converter::new(&mut dom, &tree, base.of(&tree), &mut frames).run(document, inherited);
    }
    dom.join_split_rows(&mut HashMap::new());
    dom
}

/// A `srcdoc` that is yet to be parsed.
struct Frame {
    node: NodeId,
    html: String,
    base: Base,
}

/// Converts one document.
struct Converter<'a> {
    dom: &'a mut Dom,
    tree: &'a Tree,
    base: Base,
    frames: &'a mut VecDeque<Frame>,
    pending: Vec<(usize, Context)>,
    /// The document's tree, and then its shadow trees.
    scopes: Vec<TreeScope<'a>>,
    /// Elements that can be completed only when all the others exist, with their sources and scopes.
    unresolved: Vec<(NodeId, usize, usize)>,
    /// The first control inside each label.
    wrapped: HashMap<NodeId, NodeId>,
}

#[derive(Default)]
struct TreeScope<'a> {
    ids: HashMap<&'a str, NodeId>,
    slots: HashMap<&'a str, (NodeId, Style)>,
}

/// What a node takes from those around it.
#[derive(Clone, Copy)]
struct Context {
    parent: NodeId,
    style: Style,
    scope: usize,
    /// The scope of the parent's open shadow root, whose slots take its children.
    shadow: Option<usize>,
    label: Option<NodeId>,
    in_disabled_fieldset: bool,
    in_editor: bool,
}

impl<'a> Converter<'a> {
    fn new(dom: &'a mut Dom, tree: &'a Tree, base: Base, frames: &'a mut VecDeque<Frame>) -> Self {
        let (pending, unresolved, wrapped) = Default::default();
        Self { dom, tree, base, frames, pending, scopes: vec![TreeScope::default()], unresolved, wrapped }
    }

    fn run(mut self, document: NodeId, inherited: Facts) {
        let style = Style { text: inherited, ..Style::default() };
        let context = Context {
            parent: document,
            style,
            scope: 0,
            shadow: None,
            label: None,
            in_disabled_fieldset: false,
            in_editor: false,
        };
        self.queue_children(0, context, |_| true);
        while let Some((index, mut context)) = self.pending.pop() {
            let name = slot_name(self.tree, index);
            let slot = context.shadow.and_then(|scope| self.scopes[scope].slots.get(name).copied());
            context.style = slot.map_or(context.style, |(_, style)| style);
            let node = match &self.tree.nodes[index].content {
                Content::Element(element) => self.element(index, element, context),
                Content::Text(text) => {
                    let appearance = context.style.appearance_of_text(text, context.in_editor);
                    let (text, facts) = (text.clone(), context.style.text);
                    self.dom.append(
                        context.parent,
                        NodeData { kind: Kind::Text, text, facts, appearance, ..NodeData::default() },
                    )
                }
                Content::Comment(_) | Content::Document => continue,
            };
            if let Some((slot, _)) = slot {
                self.dom.assign(node, slot);
            }
        }
        self.resolve_references();
        self.fill_fields();
    }

    fn queue_children(&mut self, index: usize, context: Context, keep: impl Fn(usize) -> bool) {
        let children = self.tree.nodes[index].children.iter().rev();
        self.pending.extend(children.filter(|&&child| keep(child)).map(|&child| (child, context)));
    }

    fn element(&mut self, index: usize, element: &'a Element, outer: Context) -> NodeId {
        let style = Style::of(element, outer.style);
        // With no layout, an icon is known by its markup alone.
        let is_empty_box =
            element.tag == "i" && element.has("class") && self.tree.nodes[index].children.is_empty();
        let mut appearance = style.appearance;
        appearance.set(Appearance::ICON, element.tag == "svg" || is_empty_box);
        let data = NodeData {
            appearance,
            display: style.display,
            facts: style.element_facts | fields::facts(element, outer.in_disabled_fieldset),
            text: element.tag.clone(),
            attributes: self.attributes(element),
            ..NodeData::default()
        };
        let node = self.dom.append(outer.parent, data);
        let mut inner = Context { parent: node, style, shadow: None, ..outer };
        inner.in_editor |= self.dom.node(node).is(Facts::EDITABLE);
        if let Some(id) = element.attribute("id") {
            self.scopes[outer.scope].ids.entry(id).or_insert(node);
        }
        if let Some(label) = outer.label.filter(|_| fields::is_labelable(self.dom.node(node))) {
            self.wrapped.entry(label).or_insert(node);
        }
        if element.tag == "label" || element.has("aria-labelledby") || self.dom.node(node).is_field() {
            self.unresolved.push((node, index, outer.scope));
        }
        self.declare_unknowns(element);
        match element.tag.as_str() {
            "label" => inner.label = Some(node),
            "fieldset" => inner.in_disabled_fieldset |= element.has("disabled"),
            "slot" => {
                let name = element.attribute("name").unwrap_or_default();
                self.scopes[outer.scope].slots.entry(name).or_insert((node, style));
            }
            "frame" | "iframe" => {
                self.frame(node, element);
                return node;
            }
            "noscript" | "script" | "style" | "template" | "textarea" => return node,
            "select" if !self.dom.node(node).is_list_box() => return node,
            _ => {}
        }
        self.children(index, element, inner);
        node
    }

    fn children(&mut self, index: usize, element: &Element, context: Context) {
        let tree = self.tree;
        let shadow =
            || tree.nodes[index].children.iter().find_map(|&child| Some((child, is_open(tree, child)?)));
        match can_host(&element.tag).then(shadow).flatten() {
            None => self.queue_children(index, context, |_| true),
            Some((template, false)) => {
                self.dom.data_mut(context.parent).facts |= Facts::CLOSED_HOST;
                let slots: HashSet<_> = tree
                    .all(template, "slot")
                    .map(|(_, slot)| slot.attribute("name").unwrap_or_default())
                    .collect();
                self.queue_children(index, context, |child| slots.contains(slot_name(tree, child)));
            }
            Some((template, true)) => {
                let scope = self.scopes.len();
                self.scopes.push(TreeScope::default());
                let root =
                    NodeData { kind: Kind::ShadowRoot, display: Display::Contents, ..NodeData::default() };
                let parent = self.dom.append(context.parent, root);
                // The shadow tree is converted first, so that its slots are there for the light children.
                self.queue_children(index, Context { shadow: Some(scope), ..context }, |child| {
                    child != template
                });
                self.queue_children(template, Context { parent, scope, label: None, ..context }, |_| true);
            }
        }
    }

    fn frame(&mut self, node: NodeId, element: &Element) {
        let src = element.attribute("src").unwrap_or_default().trim();
        if let Some(html) = element.attribute("srcdoc") {
            self.frames.push_back(Frame { node, html: html.into(), base: self.base.clone() });
        } else if !matches!(src, "" | "about:blank") {
            let is_flat = element.has_keyword("width", "0") || element.has_keyword("height", "0");
            let facts = &mut self.dom.data_mut(node).facts;
            *facts |= if is_flat { Facts::FOREIGN_FRAME | Facts::ZERO_SIZE } else { Facts::FOREIGN_FRAME };
        }
    }

    fn declare_unknowns(&mut self, element: &Element) {
        let relations = element.attribute("rel").unwrap_or_default();
        let kind = element.attribute("type").unwrap_or_default().trim();
        match element.tag.as_str() {
            "style" => self.dom.declare(NO_STYLE_SHEETS),
            "link" if relations.split_whitespace().any(|rel| rel.eq_ignore_ascii_case("stylesheet")) => {
                self.dom.declare(NO_STYLE_SHEETS);
            }
            "script" if matches!(kind, "" | "module") || kind.to_ascii_lowercase().contains("script") => {
                self.dom.declare(NO_SCRIPTS);
            }
            _ => {}
        }
    }

    fn attributes(&self, element: &Element) -> Vec<(String, String)> {
        let is_button =
            ["button", "image", "reset", "submit"].iter().any(|kind| element.has_keyword("type", kind));
        let kept = element.attributes.iter().filter_map(|attribute| {
            let (name, value): (&str, &str) = (&attribute.name.local, &attribute.value);
            let value = match (name, element.tag.as_str()) {
                ("href", "a" | "area") | ("src", "embed" | "frame" | "iframe") | ("data", "object") => {
                    self.base.resolve(value)
                }
                ("href", "use") | ("src", "img") if !value.starts_with("data:") => {
                    value.split('?').next()?.rsplit('/').next()?.into()
                }
                ("value", "button" | "li" | "meter" | "progress") => value.into(),
                ("value", "input") if is_button => value.into(),
                _ if name.starts_with("aria-") || KEPT_ATTRIBUTES.contains(&name) => value.into(),
                _ => return None,
            };
            Some((name.to_owned(), value))
        });
        kept.collect()
    }

    fn resolve_references(&mut self) {
        for &(node, index, scope) in &self.unresolved {
            let (Some(element), ids) = (self.tree.element(index), &self.scopes[scope].ids) else { continue };
            if let Some(list) = element.attribute("aria-labelledby") {
                let targets = list.split_ascii_whitespace().filter_map(|id| ids.get(id).copied());
                self.dom.data_mut(node).rare_mut().labelled_by = targets.collect();
            }
            let control = match element.attribute("for") {
                _ if element.tag != "label" => None,
                Some(id) => ids.get(id).filter(|&&target| fields::is_labelable(self.dom.node(target))),
                None => self.wrapped.get(&node),
            };
            if let Some(&control) = control {
                self.dom.data_mut(control).rare_mut().labels.push(node);
            }
        }
    }

    /// Gives each field its value, unless it is sensitive.
    fn fill_fields(&mut self) {
        for &(id, index, _) in &self.unresolved {
            let field = self.dom.node(id);
            if field.is_field() {
                let (value, is_cleared) =
                    (fields::value(field, self.tree, index), field.sensitivity().is_none());
                let data = self.dom.data_mut(id);
                data.facts.set(Facts::FILLED, !value.is_empty());
                data.rare_mut().value = is_cleared.then_some(value);
            }
        }
    }
}

fn slot_name(tree: &Tree, index: usize) -> &str {
    tree.element(index).and_then(|element| element.attribute("slot")).unwrap_or_default()
}

/// Whether the shadow root that a template declares is open, if it declares one.
fn is_open(tree: &Tree, index: usize) -> Option<bool> {
    let template = tree.element(index).filter(|element| element.tag == "template")?;
    let has_keyword =
        |mode| template.has_keyword("shadowrootmode", mode) || template.has_keyword("shadowroot", mode);
    (has_keyword("open") || has_keyword("closed")).then(|| has_keyword("open"))
}

/// <https://dom.spec.whatwg.org/#valid-shadow-host-name>
#[rustfmt::skip]
fn can_host(tag: &str) -> bool {
    tag.contains('-') || matches!(
        tag,
        "article" | "aside" | "blockquote" | "body" | "div" | "footer" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
            | "header" | "main" | "nav" | "p" | "section" | "span"
    )
}
