//! What stands within a line: text, links, images, fields and notices.

use super::{Exit, Renderer};
use crate::dom::{Display, Facts, Node};
use crate::gap::Gap;
use crate::markdown::run::Style;
use crate::visible::{Step, Walk};

/// The most nodes in a link that is only a symbol.
const MAX_ANCHOR_NODES: usize = 8;

impl<'a> Renderer<'a> {
    pub(super) fn text(&mut self, node: Node<'a>) {
        if node.is(Facts::GENERATED) {
            return;
        }
        if node.is(Facts::INVISIBLE) {
            return self.run.space();
        }
        if let Some(code) = &mut self.code {
            return code.push(&node.transformed_text());
        }
        let may_keep = !self.is_one_line() && !self.in_row;
        self.run.text(&node.transformed_text(), self.style, |c| {
            may_keep && node.is(if c == '\n' { Facts::KEEPS_BREAKS } else { Facts::KEEPS_SPACES })
        });
    }

    pub(super) fn enter_inline(&mut self, node: Node<'a>) {
        if let Some(gap) = node.gap(self.secrets) {
            return self.notice(gap);
        }
        if self.code.is_some() {
            return self.control(node);
        }
        match node.tag() {
            "a" | "area" => self.enter_link(node),
            "code" | "kbd" | "pre" | "samp" | "tt"
                if node.display() != Display::Block || self.is_one_line() =>
            {
                self.restyle(node, Style { code: true, ..self.style });
            }
            "del" | "s" | "strike" => self.restyle(node, Style { struck: true, ..self.style }),
            "img" => self.picture(node),
            "input" if node.input_type() == "image" => self.picture(node),
            tag if (tag == "svg" || node.explicit_role() == Some("img")) && !node.is_true("aria-hidden") => {
                self.exits.push((node, Exit::Picture(self.run.written())));
            }
            _ => self.control(node),
        }
    }

    pub(super) fn notice(&mut self, gap: Gap) {
        match &mut self.code {
            Some(code) if code.gaps.last() == Some(&gap) => {}
            Some(code) => code.gaps.push(gap),
            None => {
                self.run.token(gap.to_string());
                self.gaps.push(gap);
            }
        }
    }

    /// Leaves a notice if `node` holds text, which `cause` makes transparent or of no size.
    pub(super) fn note_unpainted(&mut self, node: Node<'a>, cause: Node<'a>) {
        let has_text = Walk::new(node).any(|step| {
            matches!(step, Step::Enter(inner) if inner.is_painted_text() && !inner.text().trim().is_empty())
        });
        if !has_text {
            if !node.text().is_empty() || node.separates_words() {
                self.run.space();
            }
            return;
        }
        let gap = Gap::new(if cause.is(Facts::TRANSPARENT) { "transparent text" } else { "zero-size text" });
        let repeats = self.last_faint == Some(self.run.written()) && self.gaps.last() == Some(&gap);
        if repeats && self.code.is_none() && !self.run.awaits_link_content() {
            return;
        }
        let is_block = !matches!(node.display(), Display::Inline | Display::InlineBlock | Display::Contents);
        let set_apart = |this: &mut Self| {
            if is_block && this.code.is_none() {
                this.separate(Default::default());
            }
        };
        set_apart(self);
        self.notice(gap);
        set_apart(self);
        self.last_faint = Some(self.run.written());
    }

    /// Whether `node` is the symbol by which a heading or an example links to itself.
    pub(super) fn is_self_anchor_mark(&self, node: Node<'a>) -> bool {
        let Some(fragment) = self.fragment(node).filter(|_| self.code.is_none()) else { return false };
        let mut text = String::new();
        for (count, inner) in node.descendants(|_| true).enumerate() {
            if count == MAX_ANCHOR_NODES || inner.tag() == "img" {
                return false;
            }
            text.extend(inner.text().trim().chars().take(2));
        }
        match text.as_str() {
            "§" | "¶" | "🔗" => true,
            "" | "#" | "\u{200b}" => self.heading.is_some() || is_own_id(node, fragment),
            _ => false,
        }
    }

    pub(super) fn end_link(&mut self, node: Node<'a>) {
        let Some(url) = self.run.close_link() else { return };
        let name = node.name();
        if !name.is_empty() {
            self.run.open_link(url);
            self.words(&name);
        } else if !url.starts_with('#') {
            self.run.token(format!("[{url}]"));
        }
    }

    pub(super) fn picture(&mut self, node: Node<'a>) {
        let name = node.name();
        if !name.is_empty() {
            self.words(&format!("![{name}]"));
        }
    }

    fn enter_link(&mut self, node: Node<'a>) {
        let Some(href) = node.destination() else { return };
        let url = match self.fragment(node) {
            Some("") => return,
            Some(fragment) if self.heading.is_some() && is_own_id(node, fragment) => return,
            Some(_) => {
                let url = self.urls.get(href);
                url.find('#').map_or(url, |start| &url[start..]).to_owned()
            }
            None => self.urls.get(href).to_owned(),
        };
        self.run.open_link(url);
        self.exits.push((node, Exit::Link));
    }

    /// The fragment that a link leads to, if it stays within its document.
    fn fragment(&self, node: Node<'a>) -> Option<&'a str> {
        let (document, fragment) = node.href()?.split_once('#')?;
        (document.is_empty() || self.documents.last() == Some(&document)).then_some(fragment)
    }

    fn restyle(&mut self, node: Node<'a>, style: Style) {
        self.exits.push((node, Exit::Style(std::mem::replace(&mut self.style, style))));
    }

    /// Writes what a control shows of its state.
    fn control(&mut self, node: Node<'a>) {
        if let Some(text) = node.button_text() {
            return self.words(text);
        }
        if let Some(mark) = check_mark(node) {
            return self.own_word(mark);
        }
        if !(node.is_field() || node.is(Facts::EDITABLE)) {
            return;
        }
        let value = node.value().map(str::trim).filter(|value| !value.is_empty());
        if node.sensitivity().is_some() {
            let has_text = || node.descendants(|_| true).any(|inner| !inner.text().trim().is_empty());
            if node.is(Facts::FILLED) || value.is_some() || (node.is(Facts::EDITABLE) && has_text()) {
                self.own_word("[filled]");
            }
        } else if let Some(value) = value.filter(|_| node.is_field() && !node.is_list_box()) {
            // The brackets are scrubbed with the value, which could otherwise complete a marker.
            self.words(&format!("[{value}]"));
        } else if node.is_field() && node.value().is_none() && node.is(Facts::FILLED) && !node.is_list_box() {
            self.own_word("[filled]");
        }
    }

    /// Writes page text that comes from no text node, apart from its neighbours.
    fn words(&mut self, text: &str) {
        if let Some(code) = &mut self.code {
            return code.push(text);
        }
        let keeps_lines = !self.is_one_line() && !self.in_row;
        self.run.space();
        self.run.text(text, self.style, |c| keeps_lines && c == '\n');
        self.run.space();
    }

    fn own_word(&mut self, word: &str) {
        match &mut self.code {
            Some(code) => code.push(word),
            None => self.run.token(word.into()),
        }
    }
}

fn check_mark(node: Node<'_>) -> Option<&'static str> {
    let (is_checked, is_mixed) = match (node.input_type(), node.explicit_role()) {
        ("checkbox" | "radio", _) => (node.is(Facts::CHECKED), node.is(Facts::MIXED)),
        (_, Some("checkbox" | "menuitemcheckbox" | "menuitemradio" | "radio" | "switch")) => {
            (node.is_true("aria-checked"), node.attribute("aria-checked") == Some("mixed"))
        }
        _ if node.tag() == "option" && node.is(Facts::CHECKED) => (true, false),
        _ => return None,
    };
    Some(match (is_mixed, is_checked) {
        (true, _) => "[-]",
        (_, true) => "[x]",
        _ => "[ ]",
    })
}

/// Whether `fragment` names the link itself, or the heading or section just around it.
fn is_own_id(link: Node<'_>, fragment: &str) -> bool {
    let ancestor = std::iter::once(link).chain(link.ancestors().take(3));
    ancestor.filter_map(|node| node.attribute("id")).any(|id| {
        let decoded = || url::form_urlencoded::parse(fragment.as_bytes()).any(|(name, _)| name == id);
        id.strip_prefix("user-content-").unwrap_or(id) == fragment || decoded()
    })
}
