//! Accessible names, by [accname](https://www.w3.org/TR/accname-1.2/#computation-steps) and
//! [HTML-AAM](https://www.w3.org/TR/html-aam-1.0/#accname-computation). Where they leave a choice,
//! it is Chromium's.

use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Kind, Node};
use crate::folded::CollapsedText;

/// A name ends after this many characters.
const MAX_CHARS: usize = 2_000;

/// Any number of elements may be labelled by one huge subtree, so the work on each name is bounded.
const MAX_VISITS: usize = 2_000;

impl<'a> Node<'a> {
    /// The node's accessible name, with white space folded, or nothing. It is raw: scrub it before showing it.
    ///
    /// A name stops at 2,000 characters or nodes. It differs from Chromium's where that would serve a
    /// model badly:
    ///
    /// - `<wbr>`, slots and `display: contents` do not split a word.
    /// - The ligature of an icon font is no word.
    /// - A name that an icon and a text, or two labels, both give is said once.
    /// - A hidden `<label>` still names its control.
    /// - A control that nothing else names takes the text of an `<article>`, a `<figure>` or the like
    ///   inside it, or the `title` of an icon.
    pub fn name(self) -> String {
        if self.kind() != Kind::Element {
            return String::new();
        }
        let mut naming = NameComputation::new(self, Editors::Read);
        naming.run([Task::Try(self, Traversal::default(), Source::LabelledBy)]);
        if naming.text.len() == 0 && naming.passed_over_text {
            naming.run([Task::Try(
                self,
                Traversal { is_last_resort: true, ..Traversal::default() },
                Source::Content,
            )]);
        }
        naming.finish()
    }

    /// The text of the node's `<label>` elements, with white space folded. It is raw: scrub it before showing it.
    #[doc(hidden)]
    pub fn label_text(self) -> String {
        self.text_of(self.labels(), Editors::Read)
    }

    /// The text of all that labels the node, without anything that a person has entered.
    pub(crate) fn authored_label(self) -> String {
        self.text_of(self.labelled_by().chain(self.labels()), Editors::Skip)
    }

    /// What an `<input>` that is a button has written on it.
    pub(crate) fn button_text(self) -> Option<&'a str> {
        match self.input_type() {
            "button" => self.attribute("value"),
            "reset" => self.attribute("value").or(Some("Reset")),
            "submit" => self.attribute("value").or(Some("Submit")),
            _ => None,
        }
    }

    fn text_of(self, labels: impl Iterator<Item = Node<'a>>, editors: Editors) -> String {
        let mut naming = NameComputation::new(self, editors);
        naming.follow(labels, Traversal::default());
        naming.run([]);
        naming.text.into_string()
    }
}

/// One computation. The algorithm is recursive, and `tasks` is its stack.
struct NameComputation<'a> {
    root: Node<'a>,
    editors: Editors,
    text: CollapsedText,
    tasks: Vec<Task<'a>>,
    /// What was reached by reference, and so is not read again as content.
    followed: Vec<Node<'a>>,
    visits: usize,
    passed_over_text: bool,
    /// Where in the text each node's words begin.
    starts: Vec<usize>,
}

/// Whether to read fields and editing hosts. Judging whether one is sensitive takes its label, so
/// that label is read without them.
#[derive(Clone, Copy, PartialEq)]
enum Editors {
    Read,
    Skip,
}

/// How the computation came to a node.
#[derive(Clone, Copy, Default)]
struct Traversal {
    /// The node contributes to another's name.
    is_part: bool,
    /// A reference points at this very node.
    is_target: bool,
    in_labelled_by: bool,
    /// A reference pointed at something hidden, so being hidden excludes nothing.
    in_hidden: bool,
    /// Nothing else named the root, so what Chromium passes over counts too.
    is_last_resort: bool,
}

impl Traversal {
    /// Whether the node is mere content of what is being named, to which Chromium's omissions apply.
    fn is_inner(self) -> bool {
        self.is_part && !(self.is_target || self.in_labelled_by || self.is_last_resort)
    }
}

enum Task<'a> {
    Visit(Node<'a>, Traversal),
    Try(Node<'a>, Traversal, Source),
    /// Tries a source if the text is still of this length.
    Otherwise(usize, Node<'a>, Traversal, Source),
    Space,
}

/// Where a name may come from, best first.
#[derive(Clone, Copy)]
enum Source {
    LabelledBy,
    Value,
    AriaLabel,
    Labels,
    Native,
    Content,
    Tooltip,
}

impl<'a> NameComputation<'a> {
    fn new(root: Node<'a>, editors: Editors) -> Self {
        let text = CollapsedText::new(MAX_CHARS);
        Self {
            root,
            editors,
            text,
            tasks: Vec::new(),
            followed: Vec::new(),
            visits: 0,
            passed_over_text: false,
            starts: Vec::new(),
        }
    }

    /// The name, without its second half if other nodes only repeat the first in it.
    fn finish(self) -> String {
        let mut name = self.text.into_string();
        let half = name.len() / 2;
        let halves = name.split_at_checked(half).filter(|_| self.starts.contains(&half));
        if let Some((first, second)) = halves
            && first.contains(char::is_alphabetic)
            && second.strip_prefix(' ').is_some_and(|second| second.to_lowercase() == first.to_lowercase())
        {
            name.truncate(half);
        }
        name
    }

    fn run(&mut self, tasks: impl IntoIterator<Item = Task<'a>>) {
        self.tasks.extend(tasks);
        while !self.text.is_full()
            && self.visits < MAX_VISITS
            && let Some(task) = self.tasks.pop()
        {
            match task {
                Task::Visit(node, route) => self.visit(node, route),
                Task::Try(node, route, source) => self.try_source(node, route, source),
                Task::Otherwise(length, node, route, source) if length == self.text.len() => {
                    self.try_source(node, route, source);
                }
                Task::Otherwise(..) => {}
                Task::Space => self.text.space(),
            }
        }
    }

    fn visit(&mut self, node: Node<'a>, route: Traversal) {
        self.visits += 1;
        let is_invisible = node.is(Facts::INVISIBLE) && !route.in_hidden;
        if node.kind() == Kind::Text {
            if node.appears(Appearance::LIGATURE) {
                self.text.space();
            } else if !is_invisible {
                self.starts.push(self.text.len());
                self.text.push(&node.transformed_text());
            }
            return;
        }
        let is_excluded = !route.is_target
            && ((node.is_true("aria-hidden") && !route.in_hidden)
                || (!route.in_labelled_by && (node == self.root || self.followed.contains(&node))));
        let is_excluded = is_excluded || node.tag() == "rt" || (node.tag() == "img" && node.role() == "none");
        if node.separates_words() && !(is_excluded && node.display() == Display::Inline) {
            self.text.space();
            self.tasks.push(Task::Space);
        }
        let is_editor = node.is_field() || node.is(Facts::EDITABLE);
        if is_excluded || (is_editor && self.editors == Editors::Skip) {
            return;
        }
        if is_invisible || node.kind() != Kind::Element {
            self.descend(node, route);
        } else {
            self.try_source(node, route, Source::LabelledBy);
        }
    }

    fn try_source(&mut self, node: Node<'a>, route: Traversal, source: Source) {
        let length = self.text.len();
        let mut otherwise = |next| self.tasks.push(Task::Otherwise(length, node, route, next));
        match source {
            Source::LabelledBy => {
                otherwise(Source::Value);
                if !route.in_labelled_by {
                    self.follow(node.labelled_by(), Traversal { in_labelled_by: true, ..route });
                }
            }
            Source::Value => {
                otherwise(Source::AriaLabel);
                if node != self.root {
                    self.embedded_value(node, route);
                }
            }
            Source::AriaLabel => {
                otherwise(Source::Labels);
                self.say(node.attribute("aria-label"));
            }
            Source::Labels => {
                otherwise(Source::Native);
                if !route.is_part || (route.is_target && node.tag() != "label") {
                    self.follow(node.labels(), route);
                }
            }
            Source::Native => {
                otherwise(Source::Content);
                self.native(node, route);
            }
            Source::Content => {
                otherwise(Source::Tooltip);
                self.content(node, route);
            }
            Source::Tooltip => match tooltip(node) {
                Some(_) if route.is_inner() && node.role() == "generic" => self.passed_over_text = true,
                tooltip => self.say(tooltip),
            },
        }
    }

    /// Reads the nodes that a reference points at, hidden or not.
    fn follow(&mut self, targets: impl Iterator<Item = Node<'a>>, route: Traversal) {
        let first = self.tasks.len();
        for target in targets {
            let (mut is_hidden, mut is_redacted) = (target.is(Facts::INVISIBLE), false);
            let mut child = target;
            for parent in target.ancestors() {
                is_hidden |= child.is_true("aria-hidden") || !parent.css_layout().admits(child);
                is_redacted |= self.redacts_content(parent);
                child = parent;
                self.visits += usize::from(self.followed.len() > 8);
            }
            if self.visits >= MAX_VISITS {
                break;
            }
            if !is_redacted {
                let route = Traversal { is_part: true, is_target: true, in_hidden: is_hidden, ..route };
                self.tasks.extend([Task::Space, Task::Visit(target, route), Task::Space]);
                self.followed.push(target);
            }
        }
        self.tasks[first..].reverse();
    }

    /// <https://www.w3.org/TR/accname-1.2/#comp_embedded_control>
    fn embedded_value(&mut self, node: Node<'a>, route: Traversal) {
        match node.role() {
            _ if node.is_field() && node.sensitivity().is_some() => {}
            "meter" | "progressbar" | "scrollbar" | "slider" | "spinbutton" => {
                let non_blank = node.non_blank("aria-valuetext").or(node.non_blank("aria-valuenow"));
                self.say(non_blank.or(node.value()).or(node.attribute("value")));
            }
            _ if node.is_field() => self.say(node.value()),
            "combobox" | "searchbox" | "textbox" => self.descend(node, route),
            "listbox" => {
                let chosen = node.laid_out_children().filter(|option| option.is_true("aria-selected"));
                let route = Traversal { is_target: false, ..route };
                self.tasks.extend(chosen.rev().flat_map(|option| [Task::Space, Task::Visit(option, route)]));
            }
            _ => {}
        }
    }

    /// What HTML and SVG give each element for a name, apart from labels.
    fn native(&mut self, node: Node<'a>, route: Traversal) {
        if node.is_presentational() {
            return;
        }
        let caption = match node.tag() {
            "area" | "img" => return self.say(node.attribute("alt")),
            "input" if node.input_type() == "image" => {
                let non_blank = ["alt", "value", "title"].into_iter().find_map(|name| node.non_blank(name));
                return self.say(non_blank.or(Some("Submit")));
            }
            "input" => return self.say(node.button_text()),
            "optgroup" | "option" => return self.say(node.attribute("label")),
            "fieldset" => node.child_with_tag("legend"),
            "table" => node.child_with_tag("caption"),
            "a" | "g" | "svg" | "use" => node.child_with_tag("title"),
            _ if node.is_shape() => node.child_with_tag("title"),
            _ => None,
        };
        if let Some(caption) = caption.filter(|_| !self.is_redacted_root(node, route)) {
            let route = Traversal { in_hidden: route.in_hidden || caption.tag() == "title", ..route };
            self.text.space();
            self.tasks.push(Task::Space);
            self.descend(caption, route);
        }
    }

    /// <https://www.w3.org/TR/accname-1.2/#comp_name_from_content>
    fn content(&mut self, node: Node<'a>, route: Traversal) {
        let role = node.role();
        if node.is_field() || node.is_frame() {
            return;
        }
        if !route.is_part {
            if takes_name_from_content(role) && !self.is_redacted_root(node, route) {
                self.descend(node, route);
            }
        } else if route.is_inner() && is_container(node, role) {
            self.passed_over_text = true;
        } else {
            self.descend(node, route);
        }
    }

    fn descend(&mut self, node: Node<'a>, route: Traversal) {
        if self.redacts_content(node) {
            return;
        }
        let layout = node.css_layout();
        let children = node.rendered_children().take(MAX_VISITS).filter(|&child| {
            layout.admits(child)
                || (route.in_hidden && !matches!(child.tag(), "noscript" | "script" | "style" | "template"))
        });
        let (first, route) = (self.tasks.len(), Traversal { is_part: true, is_target: false, ..route });
        self.tasks.extend(children.map(|child| Task::Visit(child, route)));
        self.tasks[first..].reverse();
    }

    /// Whether what is inside `node` must stay out of the name.
    fn redacts_content(&self, node: Node<'a>) -> bool {
        (node.is(Facts::EDITABLE) || node.is_field())
            && (self.editors == Editors::Skip || node.sensitivity().is_some())
    }

    fn is_redacted_root(&self, node: Node<'a>, route: Traversal) -> bool {
        !route.is_part && node.ancestors().any(|ancestor| self.redacts_content(ancestor))
    }

    /// Adds text that comes from an attribute, and so is a word apart.
    fn say(&mut self, text: Option<&str>) {
        if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
            self.starts.push(self.text.len());
            self.text.space();
            self.text.push(text);
            self.text.space();
        }
    }
}

fn tooltip(node: Node<'_>) -> Option<&str> {
    let title = node.non_blank("title").filter(|_| !node.is_presentational());
    let placeholder = node.non_blank("placeholder").filter(|_| node.is_field());
    let default = (node.input_type() == "file").then_some("Choose File");
    title.or(placeholder).or(node.non_blank("aria-placeholder")).or(default)
}

/// <https://www.w3.org/TR/wai-aria-1.2/#namefromcontent>
#[rustfmt::skip]
fn takes_name_from_content(role: &str) -> bool {
    matches!(
        role,
        "button" | "cell" | "checkbox" | "columnheader" | "gridcell" | "heading" | "link" | "menuitem"
            | "menuitemcheckbox" | "menuitemradio" | "option" | "radio" | "row" | "rowheader" | "switch"
            | "tab" | "term" | "tooltip" | "treeitem"
    )
}

/// Whether Chromium keeps an element's content out of the name of what is around it.
#[rustfmt::skip]
fn is_container(node: Node<'_>, role: &str) -> bool {
    match role {
        "group" => !matches!(node.tag(), "address" | "details"),
        "contentinfo" | "img" | "table" => node.explicit_role().is_some(),
        "alert" | "alertdialog" | "application" | "article" | "banner" | "blockquote" | "combobox"
            | "complementary" | "dialog" | "document" | "feed" | "figure" | "form" | "grid"
            | "listbox" | "log" | "main" | "marquee" | "menu" | "menubar" | "meter" | "navigation" | "note"
            | "progressbar" | "radiogroup" | "scrollbar" | "search" | "separator" | "slider" | "spinbutton"
            | "status" | "tablist" | "tabpanel" | "timer" | "toolbar" | "tree" | "treegrid" => true,
        _ => false,
    }
}
