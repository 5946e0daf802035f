//! One line of the numbered list.

use std::fmt::{self, Write};

use pagehand_dom_reader::internal::{Facts, Scroll};
use pagehand_dom_reader::{Node, Rect};
use pagehand_sanitize::internal::{clip, holds_card_number, quoted, scrub_line, short_url};
use pagehand_sanitize::{Draft, Secrets, Untrusted};
use serde::Serialize;

use crate::context::caption_of;
use crate::guess::{name_from_caption, name_from_icon_title, name_from_identifiers, name_from_prompt};
use crate::matching::Purpose;
use crate::state::EntryState;

/// An entry's name, value and link are cut to these lengths.
const MAX_NAME_CHARS: usize = 100;
const MAX_VALUE_CHARS: usize = 200;
const MAX_LINK_CHARS: usize = 150;
/// The collector sends one more, by which a line can say that there are others.
const MAX_SUGGESTIONS: usize = 5;
const MAX_SUGGESTION_CHARS: usize = 40;
const WINDOW_PARTS: &[&str] = &["scrollbar", "split", "sash", "resiz", "gutter"];

/// Something that can be operated, as the numbered list shows it.
///
/// Its strings come from the page, with secrets masked and invisible characters removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    #[serde(rename = "ref")]
    pub(crate) reference: u32,
    pub(crate) role: &'static str,
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) value: Option<String>,
    pub(crate) states: Vec<EntryState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scroll: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) selector: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) suggestions: Vec<String>,
    pub(crate) offscreen: bool,
    pub(crate) rect: Rect,
    /// Whether the name is a guess from the control's content, which its value replaces.
    #[serde(skip)]
    pub(crate) name_is_prompt: bool,
}

impl Entry {
    /// The ref: the number by which actions name the element.
    pub fn reference(&self) -> u32 {
        self.reference
    }

    /// The element's ARIA role. A plain element is `clickable`, a plain scroller `region`, and one that is no
    /// control at all `text`.
    pub fn role(&self) -> &str {
        self.role
    }

    /// The element's accessible name, up to 100 characters. With the state `guessed`, a guess.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the element holds, up to 200 characters. A sensitive field has the state `filled` instead.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// Whether the element has this state.
    pub fn is(&self, state: EntryState) -> bool {
        self.states.contains(&state)
    }

    /// All of the entry's states.
    pub fn states(&self) -> impl Iterator<Item = EntryState> {
        self.states.iter().copied()
    }

    /// Where a link leads, without the origin if that is the page's.
    pub fn link(&self) -> Option<&str> {
        self.link.as_deref()
    }

    /// Where the element is, if its name alone does not tell it from another.
    pub fn context(&self) -> Option<&str> {
        self.context.as_deref()
    }

    /// A selector that finds this element alone, in a list of form controls.
    pub fn selector(&self) -> Option<&str> {
        self.selector.as_deref()
    }

    /// Whether the element lies outside the viewport.
    pub fn is_offscreen(&self) -> bool {
        self.offscreen
    }

    /// The element's box in the viewport.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The element's line in the list.
    #[doc(hidden)]
    pub fn line(&self) -> Untrusted {
        Untrusted::assembled(self.written())
    }

    pub(crate) fn of(node: Node<'_>, secrets: &Secrets) -> Self {
        let role = role_of(node);
        let (name, source) = name_of(node, role, secrets);
        let value = value_of(node, role);
        let hides_value = node.sensitivity().is_some() || value.as_deref().is_some_and(holds_card_number);
        let mut states = EntryState::declared(node);
        if hides_value && (value.is_some() || node.is(Facts::FILLED)) {
            states.push(EntryState::Filled);
        }
        states.extend(EntryState::apparent(node));
        if source != NameSource::Markup {
            states.push(EntryState::Guessed);
        }
        let link = node
            .attribute("href")
            .filter(|href| matches!(node.tag(), "a" | "area") && !href.starts_with("javascript:"));
        Self {
            reference: 0,
            role,
            name,
            value: value.filter(|_| !hides_value).map(|value| scrub_line(&value, MAX_VALUE_CHARS, secrets)),
            states,
            link: link
                .map(|href| clip(&short_url(href, node.dom().url(), secrets), MAX_LINK_CHARS).into_owned()),
            context: None,
            scroll: node.scroll().map(describe_scroll),
            selector: node.selector().map(|selector| secrets.mask(selector).into_owned()),
            suggestions: if node.sensitivity().is_some() {
                Vec::new()
            } else {
                suggestions_of(node, secrets)
            },
            offscreen: node.is(Facts::OFFSCREEN),
            rect: node.rect().unwrap_or_default(),
            name_is_prompt: source == NameSource::Prompt,
        }
    }

    /// Whether the model would learn nothing from `other` that it did not from this, but for `inert`.
    pub(crate) fn reads_the_same(&self, other: &Self) -> bool {
        let is_not_inert = |state: &EntryState| *state != EntryState::Inert;
        (&self.name, &self.value, &self.scroll, &self.suggestions)
            == (&other.name, &other.value, &other.scroll, &other.suggestions)
            && self.states().filter(is_not_inert).eq(other.states().filter(is_not_inert))
    }

    /// Whether the two have the same line, but for their refs and for which is in view.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.reads_the_same(other)
            && (self.role, &self.link, &self.context, &self.selector)
                == (other.role, &other.link, &other.context, &other.selector)
    }

    /// Whether the element holds a text or a choice.
    pub(crate) fn takes_value(&self) -> bool {
        Purpose::Fill.suits(self.role)
    }

    /// Whether the element is a scroll bar or a splitter that the page draws itself. Neither is needed to use it.
    pub(crate) fn is_window_part(&self) -> bool {
        let name = || self.name.replace(' ', "");
        self.is(EntryState::Guessed)
            && matches!(self.role, "clickable" | "separator" | "scrollbar")
            && WINDOW_PARTS.iter().any(|part| name().contains(part))
    }

    /// The start of the element's line: enough to know it by.
    pub(crate) fn head(&self) -> String {
        format!("{} {}", self.ref_and_role(), quoted(&self.name))
    }

    pub(crate) fn written(&self) -> String {
        self.ref_and_role() + &self.details(true)
    }

    pub(crate) fn ref_and_role(&self) -> String {
        format!("[{}] {}", self.reference, self.role)
    }

    /// All that follows the role.
    pub(crate) fn details(&self, has_name: bool) -> String {
        let mut line = if has_name { format!(" {}", quoted(&self.name)) } else { String::new() };
        let mut add = |words: fmt::Arguments<'_>| line.write_fmt(words).expect("a string takes any text");
        if let Some(value) = &self.value
            && !(self.name_is_prompt && *value == self.name)
        {
            add(format_args!(" value={}", quoted(value)));
        }
        for state in &self.states {
            add(format_args!(" {state}"));
        }
        if !self.suggestions.is_empty() {
            let mut listed: Vec<_> = self.suggestions.iter().map(|value| quoted(value)).collect();
            if let Some(more) = listed.get_mut(MAX_SUGGESTIONS) {
                "…".clone_into(more);
            }
            add(format_args!(" suggests {}", listed.join(", ")));
        }
        if let Some(scroll) = &self.scroll {
            add(format_args!(" scrollable{}{scroll}", if scroll.is_empty() { "" } else { " " }));
        }
        if let Some(link) = &self.link
            && link != "#"
        {
            add(format_args!(" -> {link}"));
        }
        if let Some(context) = &self.context
            && *context != self.name
        {
            add(format_args!(" in {}", quoted(context)));
        }
        if self.offscreen {
            add(format_args!(" offscreen"));
        }
        if let Some(selector) = &self.selector {
            add(format_args!(" selector={}", quoted(selector)));
        }
        line
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Draft::new().quote(self.line()).seal())
    }
}

/// How much of a scroller is shown, as `rows 1-18 of 1000` or `0-300 of 9000 px`.
pub fn describe_scroll(scroll: Scroll) -> String {
    if let Some((first, last, total)) = scroll.rows {
        return format!("rows {first}-{last} of {total}");
    }
    let span = |start: f64, size: f64, whole: f64| {
        format!("{start:.0}-{:.0} of {whole:.0} px", (start + size).min(whole))
    };
    let Rect { x, y, width, height } = scroll.shown;
    match (scroll.height > height + 1.0, scroll.width > width + 1.0) {
        (true, true) => {
            format!("{}, across {}", span(y, height, scroll.height), span(x, width, scroll.width))
        }
        (false, true) => format!("across {}", span(x, width, scroll.width)),
        _ => span(y, height, scroll.height),
    }
}

fn role_of(node: Node<'_>) -> &'static str {
    let role = node.role();
    let is_plain = matches!(
        role,
        "generic" | "none" | "presentation" | "paragraph" | "strong" | "emphasis" | "code" | ""
    );
    match (is_plain, node.is(Facts::CONTROL)) {
        (true, true)
            if matches!(EntryState::apparent(node), Some(EntryState::LooksOn | EntryState::LooksOff)) =>
        {
            "switch"
        }
        (false, _) => role,
        (true, _) if node.scroll().is_some() => "region",
        (true, true) => "clickable",
        (true, false) => "text",
    }
}

#[derive(Clone, Copy, PartialEq)]
enum NameSource {
    Markup,
    /// What a list or an editor shows while it has no value.
    Prompt,
    /// Any other guess.
    Guess,
}

fn name_of(node: Node<'_>, role: &str, secrets: &Secrets) -> (String, NameSource) {
    // Icon fonts draw their pictures with private-use characters.
    let clean = |raw: String| {
        scrub_line(
            &raw.replace(|c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..), ""),
            MAX_NAME_CHARS,
            secrets,
        )
    };
    let mut name = clean(node.name());
    let content_is_data = node.scroll().is_some()
        || node.is_field()
        || matches!(role, "textbox" | "combobox" | "listbox" | "grid" | "tree");
    // The words that a person sees come before a tooltip.
    let is_tooltip = node.attribute("aria-label").is_none()
        && node.attribute("title").is_some_and(|title| clean(title.into()) == name);
    if (name.is_empty() || is_tooltip) && !content_is_data {
        name = Some(clean(node.visible_text(MAX_NAME_CHARS)))
            .filter(|words| name.is_empty() || words.contains(char::is_alphabetic))
            .unwrap_or(name);
    }
    if name.is_empty() && !content_is_data {
        name = clean(
            node.descendants(|_| true)
                .take(12)
                .find_map(|inner| inner.attribute("alt"))
                .unwrap_or("")
                .to_owned(),
        );
    }
    // A list that is labelled by its own choice would not say what it is for.
    let yields_to_label = role == "combobox"
        && node.caption().is_some_and(|caption| caption.tag() == "label")
        && name == clean(node.visible_text(MAX_NAME_CHARS));
    let yields_to_label = yields_to_label || (is_tooltip && name_from_caption(node).is_some());
    if !name.is_empty() && !yields_to_label {
        return (name, NameSource::Markup);
    }
    let guess =
        |raw: Option<String>, source| Some((clean(raw?), source)).filter(|(name, _)| !name.is_empty());
    guess(name_from_caption(node), NameSource::Guess)
        .or_else(|| guess(name_from_prompt(node), NameSource::Prompt))
        .or_else(|| guess(name_from_icon_title(node), NameSource::Guess))
        .or_else(|| guess(name_from_identifiers(node, secrets), NameSource::Guess))
        .or_else(|| guess(caption_of(node, secrets), NameSource::Guess))
        .unwrap_or((name, NameSource::Markup))
}

fn value_of(node: Node<'_>, role: &str) -> Option<String> {
    let declared = node.attribute("aria-valuetext").or_else(|| node.attribute("aria-valuenow"));
    let value = match node.value().or(declared) {
        Some(value) => value.to_owned(),
        None if !node.is_field() && matches!(role, "textbox" | "searchbox" | "combobox") => {
            node.visible_text_without(open_list_in(node), MAX_VALUE_CHARS)
        }
        None => return None,
    };
    // An empty editor holds a character of no width, and a list's empty option a no-break space.
    value.contains(|c| !matches!(c, '\u{a0}' | '\u{200b}' | '\u{feff}')).then_some(value)
}

/// The popup that an open combobox holds, whose options are no part of its value. Only the last listbox is the popup,
/// since one before it may hold the choices.
fn open_list_in(combobox: Node<'_>) -> Option<Node<'_>> {
    combobox.attribute("aria-expanded").filter(|&expanded| expanded == "true")?;
    let list = combobox.descendants(|_| true).filter(|node| node.role() == "listbox").last()?;
    let is_named = |ids: &str| ids.split_whitespace().any(|id| Some(id) == list.attribute("id"));
    combobox.attribute("aria-controls").is_none_or(is_named).then_some(list)
}

fn suggestions_of(node: Node<'_>, secrets: &Secrets) -> Vec<String> {
    let harmless = node.suggestions().iter().filter(|value| !holds_card_number(value));
    harmless.take(MAX_SUGGESTIONS + 1).map(|value| scrub_line(value, MAX_SUGGESTION_CHARS, secrets)).collect()
}
