//! What stands within a line: text, links, images, fields and notices.

use pagehand_sanitize::internal::short_url;

use super::{Addresses, Exit, Renderer, hidden, pictures};
use crate::appearance::Appearance;
use crate::dom::{Display, Facts, Node};
use crate::gap::Gap;
use crate::icon::icon_name;
use crate::links::bracketable;
use crate::markdown::blocks::Break;
use crate::markdown::style::{Span, Style};
use crate::math::linearize;

/// The most nodes in a link that is only a symbol.
const MAX_ANCHOR_NODES: usize = 8;
/// A longer address is left out where addresses are short.
const MAX_SHORT_ADDRESS_BYTES: usize = 100;

impl<'a> Renderer<'a> {
    pub(super) fn text(&mut self, node: Node<'a>) {
        if node.is(Facts::INVISIBLE) {
            return self.run.space();
        }
        if let Some(code) = &mut self.code {
            code.is_writing_news = self.run.is_writing_news;
            // What a style sheet adds to code is a prompt or a line's number, and no part of it.
            if !node.is(Facts::GENERATED) {
                code.push_text(node);
            }
            return;
        }
        if node.is_glyph() {
            self.run.separate_words();
            return self.icon(node);
        }
        if node.is_ornament() {
            if !node.text().contains('`') {
                self.run.separate_words();
            }
            return;
        }
        let may_keep = !self.is_one_line() && !self.in_row && !self.is_in_record();
        let mut text = node.transformed_text();
        let indentation = text.chars().take_while(|c| matches!(c, '\u{a0}' | ' ')).count();
        if may_keep && indentation > 1 && text.starts_with('\u{a0}') && !node.is(Facts::KEEPS_SPACES) {
            self.run.indent(indentation);
        }
        let mut style = if node.is(Facts::CONCEALED) { self.style.as_hidden() } else { self.style };
        if style.hidden {
            // A bracket would end the mark early.
            text = text.replace('[', "(").replace(']', ")").into();
        } else if !text.trim().is_empty() {
            self.hidden_chars = 0;
        }
        if node.appears(Appearance::BOLD) && self.heading.is_none() {
            style = style.with(Span::Bold);
        }
        if node.appears(Appearance::ITALIC) {
            style = style.with(Span::Italic);
        }
        // What only a screen reader is told is news where it is announced.
        let is_silent = style.hidden && !hidden::is_announced(node);
        let is_new = self.run.is_writing_news;
        self.run.is_writing_news &= !is_silent;
        self.run.text(&text, style, |c| {
            may_keep && node.is(if c == '\n' { Facts::KEEPS_BREAKS } else { Facts::KEEPS_SPACES })
        });
        self.run.is_writing_news = is_new;
    }

    pub(super) fn formula(&mut self, node: Node<'a>) {
        let text = linearize(node);
        if let Some(code) = &mut self.code {
            return code.push(&text);
        }
        let set_apart = |this: &mut Self| match node.display() {
            Display::Block => this.separate(Break::Paragraph),
            _ => this.run.separate_words(),
        };
        set_apart(self);
        self.run.text(&text, styled(node, self.style), |_| false);
        set_apart(self);
    }

    pub(super) fn enter_inline(&mut self, node: Node<'a>) {
        if let Some(gap) = node.gap(self.secrets) {
            if node.tag() == "canvas" && self.code.is_none() && !node.is_true("aria-hidden") {
                self.picture(node);
            }
            return self.notice(gap);
        }
        if self.code.is_some() {
            return self.control(node);
        }
        let style = styled(node, self.style);
        if style != self.style {
            self.restyle(node, style);
        }
        match node.tag() {
            "a" | "area" => self.enter_link(node),
            "code" | "kbd" | "pre" | "samp" | "tt"
                if node.display() != Display::Block || self.is_one_line() =>
            {
                self.restyle(node, self.style.as_code());
            }
            "img" => self.picture(node),
            "input" if node.input_type() == "image" => self.picture(node),
            _ if pictures::is_chart_mark(node) => {
                self.exits.push((node, Exit::ChartMark(self.run.written())))
            }
            tag if (tag == "svg" || matches!(node.explicit_role(), Some("img" | "graphics-document")))
                && !node.is_true("aria-hidden") =>
            {
                self.exits.push((node, Exit::Picture(self.run.written())));
            }
            _ => self.control(node),
        }
    }

    pub(super) fn notice(&mut self, gap: Gap) {
        match &mut self.code {
            Some(_) if gap.is_undrawn() => self.interrupt_code(gap),
            Some(code) if code.gaps.last() == Some(&gap) => {}
            Some(code) => code.gaps.push(gap),
            None => {
                self.run.token(gap.to_string());
                self.gaps.push(gap);
            }
        }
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
        let mut name = node.name();
        if !name.contains(char::is_alphanumeric)
            && node.descendants(|_| true).take(MAX_ANCHOR_NODES).any(Node::is_glyph)
        {
            name = icon_name(node).map(|icon| format!("[icon: {icon}?]")).unwrap_or_default();
        }
        if !name.is_empty() {
            self.run.open_link(url);
            self.words(&name);
        } else if !url.is_empty() && !url.starts_with('#') {
            self.run.token(format!("[{url}]"));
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
            None if matches!(self.options.addresses, Addresses::Relative | Addresses::Short) => {
                bracketable(&short_url(href, node.dom().url(), self.secrets), self.secrets)
            }
            None => self.urls.get(href).to_owned(),
        };
        let is_given = match self.options.addresses {
            Addresses::Whole => true,
            Addresses::Relative => url.len() <= MAX_SHORT_ADDRESS_BYTES,
            Addresses::Short => url.len() <= MAX_SHORT_ADDRESS_BYTES && self.given_addresses.insert(href),
            Addresses::None => false,
        };
        self.run.open_link(if is_given { url } else { String::new() });
        self.exits.push((node, Exit::Link));
    }

    /// The fragment that a link leads to, if it stays within its document.
    fn fragment(&self, node: Node<'a>) -> Option<&'a str> {
        let (document, fragment) = node.href()?.split_once('#')?;
        (document.is_empty() || self.documents.last() == Some(&document)).then_some(fragment)
    }

    pub(super) fn restyle(&mut self, node: Node<'a>, style: Style) {
        self.exits.push((node, Exit::Style(std::mem::replace(&mut self.style, style))));
    }

    /// Writes what a control shows of its state.
    pub(super) fn control(&mut self, node: Node<'a>) {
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
        } else if node.appears(Appearance::PROXY_INPUT) {
            // The editor's own lines show the value.
        } else if let Some(value) = value.filter(|_| node.is_field() && !node.is_list_box()) {
            // The brackets are scrubbed with the value, which could otherwise complete a marker.
            self.words(&format!("[{value}]"));
        } else if node.is_field() && node.value().is_none() && node.is(Facts::FILLED) && !node.is_list_box() {
            self.own_word("[filled]");
        }
    }

    /// Writes page text that comes from no text node, apart from its neighbours.
    pub(super) fn words(&mut self, text: &str) {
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

/// The style inside an element that stands in text of the style `outer`.
fn styled(node: Node<'_>, outer: Style) -> Style {
    let (tag, role) = (node.tag(), node.explicit_role());
    let is_struck = matches!(tag, "del" | "s" | "strike") || role == Some("deletion");
    let style = if is_struck || node.appears(Appearance::STRUCK) { outer.with(Span::Struck) } else { outer };
    if tag == "sup" || role == Some("superscript") || node.appears(Appearance::SUPERSCRIPT) {
        style.with(Span::Superscript(node.id))
    } else if tag == "sub" || role == Some("subscript") || node.appears(Appearance::SUBSCRIPT) {
        style.with(Span::Subscript(node.id))
    } else {
        style
    }
}

/// The style that a part of a page has from what is around it.
pub(super) fn inherited_style(root: Node<'_>) -> Style {
    let is_struck = |around| styled(around, Style::default()).spans().any(|span| span == Span::Struck);
    let style =
        if root.ancestors().any(is_struck) { Style::default().with(Span::Struck) } else { Style::default() };
    if root.ancestors().any(hidden::is_concealed) { style.as_hidden() } else { style }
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
