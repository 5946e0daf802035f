//! What a person can see of the flattened tree.

use std::borrow::Cow;

use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Kind, Node};
use crate::folded::CollapsedText;

/// How far [`Node::visible_text`] reads past its limit, in characters.
const OVERSHOOT: usize = 1_000;

/// The facts of a node that is laid out but paints nothing.
const UNPAINTED: Facts = Facts::TRANSPARENT.union(Facts::ZERO_SIZE);

impl<'a> Node<'a> {
    /// Whether a person can see the node, scrolling if need be.
    ///
    /// It must be in the flattened tree, and neither it nor anything around it may be hidden by
    /// `display`, a closed `<details>`, `content-visibility`, transparency or having no size.
    /// `aria-hidden` hides nothing from the eye. What is inside a sensitive editor is never shown.
    pub fn is_shown(self) -> bool {
        !self.is(Facts::INVISIBLE) && self.is_exposed()
    }

    /// The plain text that a person sees in the node, with white space folded and a space between blocks.
    /// Fields' values are no part of it. It is raw: scrub it before showing it.
    ///
    /// Long text stops 1,000 characters past `max_chars`, so that a secret that straddles the limit
    /// can be masked before the text is cut.
    pub fn visible_text(self, max_chars: usize) -> String {
        self.visible_text_without(None, max_chars)
    }

    /// The same without the text of one `part`.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn visible_text_without(self, part: Option<Node<'a>>, max_chars: usize) -> String {
        if self.is_exposed() { self.text_around(|node| Some(node) == part, max_chars) } else { String::new() }
    }

    /// The words that a sighted person reads on a control, or on its labels if it holds a value.
    #[doc(hidden)]
    pub fn seen_words(self, max_chars: usize) -> String {
        let words_on = |node: Node<'a>| node.text_around(|inner| inner.is(Facts::CONCEALED), max_chars);
        let is_labelled = self.is_field() || matches!(self.input_type(), "checkbox" | "radio");
        if is_labelled {
            self.labels().filter(|label| label.is_shown()).map(words_on).collect::<Vec<_>>().join(" ")
        } else if self.is_exposed() && !self.is(Facts::EDITABLE) {
            words_on(self)
        } else {
            String::new()
        }
    }

    /// [`Node::visible_text`], for a node that nothing around it hides.
    pub(crate) fn text_inside(self, max_chars: usize) -> String {
        self.text_around(|_| false, max_chars)
    }

    fn text_around(self, is_left_out: impl Fn(Node<'a>) -> bool, max_chars: usize) -> String {
        let mut text = CollapsedText::new(max_chars.saturating_add(OVERSHOOT));
        let mut walk = Walk::new(self);
        while !text.is_full()
            && let Some(step) = walk.next()
        {
            match step {
                Step::Enter(node) if node.is_unpainted() || is_left_out(node) => walk.skip_inside(),
                Step::Enter(node) if node.appears(Appearance::LIGATURE) => text.space(),
                Step::Enter(node) if node.tag() == "canvas" => {
                    text.space();
                    walk.skip_inside();
                }
                Step::Enter(node) if node.is_painted_text() => text.push(&node.transformed_text()),
                Step::Enter(node) | Step::Leave(node) if node.separates_words() => {
                    text.space();
                    if matches!(step, Step::Enter(_)) && !node.is(Facts::INVISIBLE) {
                        text.push(node.button_text().unwrap_or_default());
                    }
                }
                Step::Enter(_) | Step::Leave(_) => {}
            }
        }
        text.into_string()
    }

    /// This node and its descendants that are shown, in rendered order.
    pub(crate) fn shown_descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut walk = self.is_exposed().then(|| Walk::new(self));
        std::iter::from_fn(move || {
            let walk = walk.as_mut()?;
            loop {
                match walk.next()? {
                    Step::Enter(node) if node.is_unpainted() => walk.skip_inside(),
                    Step::Enter(node) if !node.is(Facts::INVISIBLE) => return Some(node),
                    Step::Enter(_) | Step::Leave(_) => {}
                }
            }
        })
    }

    /// Whether nothing hides the node's whole subtree.
    fn is_exposed(self) -> bool {
        self.is_laid_out() && self.unpainted_ancestor().is_none()
    }

    /// Whether the node is laid out, even if it paints nothing.
    pub(crate) fn is_laid_out(self) -> bool {
        let mut child = self;
        for parent in self.ancestors() {
            if !(parent.renders(child) && parent.layout().admits(child)) {
                return false;
            }
            child = parent;
        }
        child.display() != Display::None
    }

    /// The rendered children that have a place on the page.
    pub(crate) fn laid_out_children(self) -> impl DoubleEndedIterator<Item = Node<'a>> {
        let layout = self.layout();
        self.rendered_children().filter(move |&child| layout.admits(child))
    }

    pub(crate) fn is_unpainted(self) -> bool {
        self.is(UNPAINTED)
    }

    /// The nearest of this node and its ancestors that is transparent or has no size.
    pub(crate) fn unpainted_ancestor(self) -> Option<Node<'a>> {
        std::iter::once(self).chain(self.ancestors()).find(|node| node.is_unpainted())
    }

    /// Whether the node is the page's own text, and `visibility` does not hide it.
    pub(crate) fn is_painted_text(self) -> bool {
        self.kind() == Kind::Text && !self.is(Facts::INVISIBLE | Facts::GENERATED)
    }

    /// A text's data after `text-transform`.
    pub(crate) fn transformed_text(self) -> Cow<'a, str> {
        match self.text() {
            text if self.is(Facts::UPPERCASE) => text.to_uppercase().into(),
            text if self.is(Facts::LOWERCASE) => text.to_lowercase().into(),
            text => text.into(),
        }
    }

    /// Whether the text on either side of its edges belongs to different words.
    pub(crate) fn separates_words(self) -> bool {
        self.kind() != Kind::Text
            && (!matches!(self.display(), Display::Inline | Display::Contents)
                || self.is_replaced()
                || self.is_frame()
                || matches!(self.tag(), "br" | "rt" | "svg" | "text"))
    }

    /// Whether the browser draws something else in place of its children.
    fn is_replaced(self) -> bool {
        match self.tag() {
            "audio" | "canvas" | "embed" | "img" | "input" | "meter" | "progress" | "textarea" | "video" => {
                true
            }
            "object" => self.data().inner.is_none(),
            "select" => !self.is_list_box(),
            _ => false,
        }
    }

    /// Whether `child`, whose rendered parent this is, is among its rendered children.
    fn renders(self, child: Node<'a>) -> bool {
        match self.data().inner {
            Some(inner) => inner == child.id,
            None => child.data().slot.is_some() || !(self.is(Facts::HAS_ASSIGNED) || self.is_frame()),
        }
    }

    fn layout(self) -> Layout<'a> {
        let redacts_content =
            (self.is(Facts::EDITABLE) || self.tag() == "select") && self.sensitivity().is_some();
        if redacts_content { Layout::Only(None) } else { self.css_layout() }
    }

    /// Which children the browser lays out, sensitive or not.
    pub(crate) fn css_layout(self) -> Layout<'a> {
        let is_replaced =
            self.appears(Appearance::FILE) || (self.is_replaced() && !self.has_fallback_content());
        if self.is(Facts::SKIPS_CONTENT) || is_replaced {
            Layout::Only(None)
        } else if self.tag() == "details" && self.attribute("open").is_none() {
            Layout::Only(self.child_with_tag("summary"))
        } else {
            Layout::All
        }
    }

    pub(crate) fn child_with_tag(self, tag: &str) -> Option<Node<'a>> {
        self.list(&self.data().children).find(|child| child.tag() == tag)
    }
}

/// Which of its children an element lays out.
#[derive(Clone, Copy)]
pub(crate) enum Layout<'a> {
    All,
    Only(Option<Node<'a>>),
}

impl<'a> Layout<'a> {
    pub(crate) fn admits(self, child: Node<'a>) -> bool {
        let is_allowed = match self {
            Self::All => true,
            Self::Only(only) => only == Some(child),
        };
        // The title of an SVG shape is a tooltip, whatever its `display` computes to.
        is_allowed && child.display() != Display::None && child.tag() != "title"
    }
}

/// One step of a [`Walk`].
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Enter(Node<'a>),
    /// Texts and skipped nodes are entered, and not left.
    Leave(Node<'a>),
}

/// A walk over the nodes that are laid out, in rendered order.
pub(crate) struct Walk<'a> {
    stack: Vec<Step<'a>>,
    entered: Option<Node<'a>>,
}

impl<'a> Walk<'a> {
    /// Walks `root`, whatever is around it.
    pub(crate) fn new(root: Node<'a>) -> Self {
        Self { stack: vec![Step::Enter(root)], entered: None }
    }

    /// Passes over the inside of the node that was just entered.
    pub(crate) fn skip_inside(&mut self) {
        self.entered = None;
    }

    /// Walks `nodes` in the place of the children of the node that was just entered.
    pub(crate) fn walk_inside(&mut self, nodes: impl DoubleEndedIterator<Item = Node<'a>>) {
        if let Some(node) = self.entered.take() {
            self.stack.push(Step::Leave(node));
            self.stack.extend(nodes.rev().map(Step::Enter));
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Step<'a>;

    fn next(&mut self) -> Option<Step<'a>> {
        if let Some(node) = self.entered {
            self.walk_inside(node.laid_out_children());
        }
        let step = self.stack.pop()?;
        if let Step::Enter(node) = step {
            self.entered = (node.kind() != Kind::Text).then_some(node);
        }
        Some(step)
    }
}
