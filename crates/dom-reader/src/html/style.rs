//! The styles that are known without a browser: its
//! [defaults](https://html.spec.whatwg.org/multipage/rendering.html) and the `style` attribute.

use super::tree::Element;
use crate::appearance::Appearance;
use crate::dom::{Display, Facts};

const WHITE_SPACE: Facts = Facts::KEEPS_SPACES.union(Facts::KEEPS_BREAKS);
const CASE: Facts = Facts::UPPERCASE.union(Facts::LOWERCASE);

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub(super) display: Display,
    /// The facts of the element itself.
    pub(super) element_facts: Facts,
    /// The facts of the text in it, which its children inherit.
    pub(super) text: Facts,
    /// How the element itself is drawn.
    pub(super) appearance: Appearance,
    /// Whether the text in it is bold, italic or in an icon font. Its children inherit that.
    pub(super) font: Appearance,
    /// It is a flex or grid container, whose children are blocks.
    pub(super) blockifies: bool,
}

impl Style {
    pub(super) fn of(element: &Element, parent: Style) -> Self {
        let mut style = Self { display: default_display(element), text: parent.text, ..Self::default() };
        style.font = parent.font | default_font(element);
        if matches!(element.tag.as_str(), "listing" | "plaintext" | "pre" | "xmp") {
            style.text |= WHITE_SPACE;
        }
        if element.has_keyword("hidden", "until-found") {
            style.element_facts |= Facts::SKIPS_CONTENT;
        }
        let inline = element.attribute("style").unwrap_or_default().to_ascii_lowercase();
        let declarations = declarations(&inline);
        let presentation = ["display", "opacity", "visibility"].into_iter().filter(|_| element.is_svg);
        let presentation = presentation.filter_map(|name| Some((name, element.attribute(name)?)));
        for (property, value) in presentation.chain(declarations.iter().copied()) {
            style.apply(property, value, parent);
        }
        let last = |name: &str| {
            declarations.iter().rfind(|(property, _)| *property == name).map(|&(_, value)| value)
        };
        let is_out_of_flow = matches!(last("position"), Some("absolute" | "fixed"))
            || matches!(last("float"), Some("left" | "right"));
        if never_shows(element) {
            style.display = Display::None;
        } else if style.display == Display::Contents {
            style.blockifies = parent.blockifies;
        } else if (parent.blockifies || is_out_of_flow)
            && matches!(style.display, Display::Inline | Display::InlineBlock)
        {
            style.display = Display::Block;
        }
        let is_flat =
            ["height", "max-height", "max-width", "width"].into_iter().filter_map(last).any(is_zero);
        if is_flat
            && style.display != Display::Inline
            && last("overflow").is_some_and(|value| value != "visible")
        {
            style.element_facts |= Facts::ZERO_SIZE;
        }
        style.element_facts |= style.text & Facts::INVISIBLE;
        style
    }

    /// How `text` is drawn, if it stands directly in the element.
    pub(super) fn appearance_of_text(self, text: &str, is_in_editor: bool) -> Appearance {
        let is_word = text.trim().bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'));
        let mut appearance = self.font;
        if !is_word || !(2..=40).contains(&text.trim().len()) {
            appearance -= Appearance::LIGATURE;
        }
        if !is_in_editor {
            appearance -= Appearance::BOLD | Appearance::ITALIC;
        }
        appearance
    }

    fn apply(&mut self, property: &str, value: &str, parent: Style) {
        let mut inherit = |mask: Facts, facts: Facts| {
            let facts = if matches!(value, "inherit" | "unset") { parent.text & mask } else { facts };
            self.text = self.text.difference(mask).union(facts);
        };
        let only_if = |holds: bool, facts: Facts| if holds { facts } else { Facts::empty() };
        match (property, value) {
            ("display", _) => {
                self.display = display(value).unwrap_or(self.display);
                self.blockifies = value.ends_with("flex") || value.ends_with("grid");
            }
            ("visibility", "collapse" | "hidden") => inherit(Facts::INVISIBLE, Facts::INVISIBLE),
            ("visibility", _) => inherit(Facts::INVISIBLE, Facts::empty()),
            ("opacity", _) => self.element_facts.set(Facts::TRANSPARENT, is_zero(value)),
            ("color", _) => inherit(Facts::TRANSPARENT, only_if(is_clear(value), Facts::TRANSPARENT)),
            ("font-size", _) if is_zero(value) => inherit(Facts::ZERO_SIZE, Facts::ZERO_SIZE),
            ("font-size", _) if is_relative(value) => {}
            ("font-size", _) => inherit(Facts::ZERO_SIZE, Facts::empty()),
            ("white-space", "break-spaces" | "pre" | "pre-wrap") => inherit(WHITE_SPACE, WHITE_SPACE),
            ("white-space", _) => inherit(WHITE_SPACE, only_if(value == "pre-line", Facts::KEEPS_BREAKS)),
            ("text-transform", "uppercase") => inherit(CASE, Facts::UPPERCASE),
            ("text-transform", _) => inherit(CASE, only_if(value == "lowercase", Facts::LOWERCASE)),
            ("text-decoration" | "text-decoration-line", _) => {
                self.appearance.set(Appearance::STRUCK, value.contains("line-through"));
            }
            ("vertical-align", _) => {
                self.appearance.set(Appearance::SUPERSCRIPT, value == "super");
                self.appearance.set(Appearance::SUBSCRIPT, value == "sub");
            }
            ("font-weight", _) => {
                let is_bold =
                    value.starts_with("bold") || value.parse().is_ok_and(|weight: u16| weight >= 600);
                self.font.set(Appearance::BOLD, is_bold);
            }
            ("font-family", _) => {
                self.font.set(Appearance::LIGATURE, value.contains("icons") || value.contains("symbols"))
            }
            ("font-style", _) => self.font.set(Appearance::ITALIC, value != "normal"),
            ("content-visibility", _) => self.element_facts.set(Facts::SKIPS_CONTENT, value == "hidden"),
            _ => {}
        }
    }
}

fn default_font(element: &Element) -> Appearance {
    match element.tag.as_str() {
        "b" | "strong" => Appearance::BOLD,
        "em" | "i" => Appearance::ITALIC,
        _ => Appearance::empty(),
    }
}

/// The properties and values of a `style` attribute, with the important ones last.
fn declarations(style: &str) -> Vec<(&str, &str)> {
    let mut all: Vec<_> = style
        .split(';')
        .filter_map(|declaration| {
            let (property, value) = declaration.split_once(':')?;
            let property = property.rsplit("*/").next()?;
            let (value, priority) = value.split_once('!').unwrap_or((value, ""));
            Some((!priority.is_empty(), (property.trim(), value.split("/*").next()?.trim())))
        })
        .collect();
    all.sort_by_key(|&(is_important, _)| is_important);
    all.into_iter().map(|(_, declaration)| declaration).collect()
}

fn is_zero(length: &str) -> bool {
    let number = length.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    number.parse::<f32>().is_ok_and(|number| number == 0.0)
}

/// Whether a font size is a multiple of the parent's.
fn is_relative(size: &str) -> bool {
    matches!(size, "larger" | "smaller")
        || size.ends_with('%')
        || (size.ends_with("em") && !size.ends_with("rem"))
}

fn is_clear(color: &str) -> bool {
    let parts = color.trim_end_matches(')').split([',', '/']).map(str::trim);
    let has_alpha = color.contains('/') || parts.clone().count() == 4;
    color == "transparent" || (has_alpha && parts.into_iter().next_back().is_some_and(is_zero))
}

fn display(value: &str) -> Option<Display> {
    Some(match value {
        "none" => Display::None,
        "contents" => Display::Contents,
        "inline" | "ruby" | "ruby-text" => Display::Inline,
        "block" | "flex" | "flow-root" | "grid" | "table-caption" | "-webkit-box" => Display::Block,
        "list-item" => Display::ListItem,
        "table" => Display::Table,
        "table-footer-group" | "table-header-group" | "table-row-group" => Display::TableRowGroup,
        "table-row" => Display::TableRow,
        "table-cell" => Display::TableCell,
        _ if value.starts_with("inline") => Display::InlineBlock,
        _ => return None,
    })
}

/// Whether it stays hidden whatever its `style` attribute says.
fn never_shows(element: &Element) -> bool {
    match element.tag.as_str() {
        "input" => element.has_keyword("type", "hidden"),
        "noscript" | "script" | "style" | "template" => true,
        "a" | "foreignobject" | "g" | "svg" | "switch" | "text" | "textpath" | "tspan" | "use" => false,
        "circle" | "ellipse" | "line" | "path" | "polygon" | "polyline" | "rect" => false,
        _ => element.is_svg,
    }
}

#[rustfmt::skip]
fn default_display(element: &Element) -> Display {
    let is_hidden = element.has("hidden") && !element.has_keyword("hidden", "until-found") && !element.is_svg;
    match element.tag.as_str() {
        _ if is_hidden => Display::None,
        "dialog" if element.has("open") => Display::Block,
        "math" if element.has_keyword("display", "block") => Display::Block,
        _ if element.has("popover") => Display::None,
        "annotation" | "annotation-xml" | "base" | "basefont" | "col" | "colgroup" | "datalist" | "dialog"
            | "head" | "link" | "meta" | "noembed" | "noframes" | "param" | "rp" | "title" => Display::None,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details"
            | "dir" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "foreignobject"
            | "form" | "frame" | "frameset" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup"
            | "hr" | "html" | "legend" | "listing" | "main" | "menu" | "nav" | "ol" | "optgroup" | "option"
            | "p" | "plaintext" | "pre" | "search" | "section" | "summary" | "ul" | "xmp" => Display::Block,
        "button" | "input" | "marquee" | "meter" | "progress" | "select" | "textarea" => Display::InlineBlock,
        "slot" => Display::Contents,
        "li" => Display::ListItem,
        "table" => Display::Table,
        "tbody" | "tfoot" | "thead" => Display::TableRowGroup,
        "tr" => Display::TableRow,
        "td" | "th" => Display::TableCell,
        _ => Display::Inline,
    }
}
