//! Roles, by [HTML-AAM](https://www.w3.org/TR/html-aam-1.0/#html-element-role-mappings) and
//! [WAI-ARIA](https://www.w3.org/TR/wai-aria-1.2/#role_definitions).

use crate::dom::{Facts, Kind, Node};

impl<'a> Node<'a> {
    /// The node's ARIA role: the first valid token of `role`, or else what HTML implies.
    ///
    /// An element with no role is `generic`, a presentational one is `none`, and a node that is no
    /// element has the empty role. Some controls for which ARIA has no role get one all the same:
    /// `summary` is a `button`; an editing host and a password field are each a `textbox`; and
    /// inputs may be `date`, `time`, `datetime`, `month`, `week`, `color` or `file`.
    pub fn role(self) -> &'static str {
        if self.kind() != Kind::Element {
            return "";
        }
        match self.explicit_role() {
            Some("none") if self.has_presentation_conflict() => self.implicit_role(),
            Some("region" | "form") if !self.has_author_name() => self.implicit_role(),
            Some(role) => role,
            None => self.implicit_role(),
        }
    }

    pub(crate) fn explicit_role(self) -> Option<&'static str> {
        self.attribute("role")?.split_ascii_whitespace().find_map(known_role)
    }

    /// An input's [type](https://html.spec.whatwg.org/#attr-input-type). Empty for other nodes.
    pub(crate) fn input_type(self) -> &'static str {
        if self.tag() != "input" {
            return "";
        }
        let written = self.attribute("type").unwrap_or_default();
        INPUT_TYPES.iter().find(|known| known.eq_ignore_ascii_case(written)).unwrap_or(&"text")
    }

    /// Whether the node is a `<select>` that shows its options all the time.
    pub(crate) fn is_list_box(self) -> bool {
        self.tag() == "select"
            && self.integer("size").map_or(self.attribute("multiple").is_some(), |size| {
                size > 1 || (size < 1 && self.attribute("multiple").is_some())
            })
    }

    /// From 1 to 6, if the node is a heading.
    pub(crate) fn heading_level(self) -> Option<u8> {
        let native = match self.tag().as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        };
        if self.explicit_role().map_or(native.is_none(), |_| self.role() != "heading") {
            return None;
        }
        let non_blank = self.integer("aria-level").filter(|&level| level > 0).map(|level| level.min(6) as u8);
        Some(non_blank.or(native).unwrap_or(2))
    }

    pub(crate) fn href(self) -> Option<&'a str> {
        matches!(self.tag(), "a" | "area").then(|| self.attribute("href"))?
    }

    /// An attribute, unless it is blank.
    pub(crate) fn non_blank(self, name: &str) -> Option<&'a str> {
        self.attribute(name).filter(|value| !value.trim().is_empty())
    }

    pub(crate) fn is_true(self, name: &str) -> bool {
        self.attribute(name).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
    }

    /// An attribute as an [integer](https://html.spec.whatwg.org/#rules-for-parsing-integers).
    pub(crate) fn integer(self, name: &str) -> Option<i32> {
        let text = self.attribute(name)?.trim_ascii_start();
        let sign = usize::from(text.starts_with(['-', '+']));
        let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
        text[..sign + digits].parse().ok()
    }

    fn implicit_role(self) -> &'static str {
        match self.tag() {
            "input" => self.input_role(),
            "select" if self.is_list_box() => "listbox",
            "select" => "combobox",
            "textarea" => "textbox",
            "button" | "summary" => "button",
            _ if self.is(Facts::EDITABLE) => "textbox",
            "a" | "area" if self.href().is_some() => "link",
            "img" if self.is_decoration() => "none",
            "header" if !self.is_in_section() => "banner",
            "footer" if !self.is_in_section() => "contentinfo",
            "section" if self.has_author_name() => "region",
            "form" if self.has_author_name() => "form",
            "li" if self.rendered_parent().is_some_and(Node::is_presentational) => "none",
            "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" => self.table_part_role(),
            tag => role_of_tag(tag),
        }
    }

    fn input_role(self) -> &'static str {
        match self.input_type() {
            "button" | "image" | "reset" | "submit" => "button",
            "datetime-local" => "datetime",
            "hidden" => "generic",
            "range" => "slider",
            "password" => "textbox",
            input_type @ ("checkbox" | "color" | "date" | "file" | "month" | "radio" | "time" | "week") => {
                input_type
            }
            _ if self.non_blank("list").is_some() => "combobox",
            "number" => "spinbutton",
            "search" => "searchbox",
            _ => "textbox",
        }
    }

    fn table_part_role(self) -> &'static str {
        let table = self.ancestors().take(3).find(|node| node.tag() == "table");
        match (self.tag(), table.map(Node::role)) {
            (_, Some("none")) => "none",
            ("tr", _) => "row",
            ("td", Some("grid" | "treegrid")) => "gridcell",
            ("td", _) => "cell",
            ("th", _) if self.is_row_header() => "rowheader",
            ("th", _) => "columnheader",
            _ => "rowgroup",
        }
    }

    fn is_row_header(self) -> bool {
        match self.attribute("scope").map(str::to_ascii_lowercase).as_deref() {
            Some("row" | "rowgroup") => true,
            Some("col" | "colgroup") => false,
            _ => self.rendered_parent().is_some_and(|row| {
                let ends = row.rendered_children().take(6).chain(row.rendered_children().rev().take(4));
                row.rendered_parent().is_none_or(|group| group.tag() != "thead")
                    && ends.into_iter().any(|cell| cell.tag() == "td" && !cell.data().children.is_empty())
            }),
        }
    }

    fn is_in_section(self) -> bool {
        self.ancestors().take_while(|node| node.kind() != Kind::Document).any(|node| {
            matches!(node.tag(), "article" | "aside" | "main" | "nav" | "section")
                || matches!(
                    node.explicit_role(),
                    Some("article" | "complementary" | "main" | "navigation" | "region")
                )
        })
    }

    fn is_decoration(self) -> bool {
        self.attribute("alt") == Some("") && !self.has_author_name() && !self.has_presentation_conflict()
    }

    pub(crate) fn is_presentational(self) -> bool {
        self.explicit_role() == Some("none") && !self.has_presentation_conflict()
    }

    /// <https://www.w3.org/TR/wai-aria-1.2/#conflict_resolution_presentation_none>
    fn has_presentation_conflict(self) -> bool {
        let is_focusable = matches!(self.tag(), "button" | "input" | "select" | "summary" | "textarea")
            || self.href().is_some()
            || self.is(Facts::EDITABLE)
            || self.integer("tabindex").is_some();
        (is_focusable && !self.is(Facts::DISABLED))
            || GLOBAL_PROPERTIES.iter().any(|name| self.non_blank(name).is_some())
    }

    fn has_author_name(self) -> bool {
        self.non_blank("aria-label").or(self.non_blank("title")).is_some()
            || self.labelled_by().next().is_some()
    }
}

fn role_of_tag(tag: &str) -> &'static str {
    match tag {
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => "group",
        "article" => "article",
        "aside" => "complementary",
        "blockquote" => "blockquote",
        "caption" | "figcaption" => "caption",
        "code" => "code",
        "datalist" => "listbox",
        "dd" => "definition",
        "del" | "s" => "deletion",
        "dfn" | "dt" => "term",
        "dialog" => "dialog",
        "em" => "emphasis",
        "figure" => "figure",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "hr" => "separator",
        "img" | "svg" => "img",
        "ins" => "insertion",
        "li" => "listitem",
        "main" => "main",
        "mark" => "mark",
        "math" => "math",
        "menu" | "ol" | "ul" => "list",
        "meter" => "meter",
        "nav" => "navigation",
        "option" => "option",
        "output" => "status",
        "p" => "paragraph",
        "progress" => "progressbar",
        "search" => "search",
        "strong" => "strong",
        "sub" => "subscript",
        "sup" => "superscript",
        "table" => "table",
        _ => "generic",
    }
}

fn known_role(token: &str) -> Option<&'static str> {
    let lower = || token.bytes().map(|byte| byte.to_ascii_lowercase());
    let index = ROLES.binary_search_by(|role| role.bytes().cmp(lower())).ok()?;
    Some(match ROLES[index] {
        "directory" => "list",
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => "link",
        "image" => "img",
        "presentation" => "none",
        role => role,
    })
}

/// Every role that an author may use, in order.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell",
    "checkbox", "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition",
    "deletion", "dialog", "directory", "doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref",
    "document", "emphasis", "feed", "figure", "form", "generic", "graphics-document", "graphics-object",
    "graphics-symbol", "grid", "gridcell", "group", "heading", "image", "img", "insertion", "link", "list",
    "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar", "menuitem",
    "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph",
    "presentation", "progressbar", "radio", "radiogroup", "region", "row", "rowgroup", "rowheader",
    "scrollbar", "search", "searchbox", "separator", "slider", "spinbutton", "status", "strong", "subscript",
    "suggestion", "superscript", "switch", "tab", "table", "tablist", "tabpanel", "term", "textbox", "time",
    "timer", "toolbar", "tooltip", "tree", "treegrid", "treeitem",
];

#[rustfmt::skip]
const INPUT_TYPES: &[&str] = &[
    "text", "button", "checkbox", "color", "date", "datetime-local", "email", "file", "hidden", "image",
    "month", "number", "password", "radio", "range", "reset", "search", "submit", "tel", "time", "url", "week",
];

#[rustfmt::skip]
const GLOBAL_PROPERTIES: &[&str] = &[
    "aria-atomic", "aria-busy", "aria-controls", "aria-current", "aria-describedby", "aria-description",
    "aria-details", "aria-flowto", "aria-keyshortcuts", "aria-label", "aria-labelledby", "aria-live",
    "aria-owns", "aria-relevant", "aria-roledescription",
];

#[cfg(test)]
mod tests {
    #[test]
    fn roles_are_in_order() {
        assert!(super::ROLES.is_sorted());
    }

    #[test]
    fn no_role_is_unknown_to_the_rewriting_of_forged_entries() {
        let explicit = super::ROLES.iter().filter_map(|role| super::known_role(role));
        for role in explicit.chain(["color", "date", "datetime", "file", "month", "week"]) {
            assert!(pagehand_sanitize::internal::ENTRY_ROLES.contains(&role), "{role}");
        }
    }
}
