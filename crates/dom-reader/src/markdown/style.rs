//! The styles that inline text can have, and their marks.

use crate::dom::NodeId;
use crate::math::is_atom;

/// Styles that are nested deeper than this get no marks.
const MAX_SPANS: usize = 6;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    /// Code lies inside all spans, since marks within it would read as a part of it.
    pub(super) code: bool,
    /// Its mark lies outside all spans, and no depth of them leaves it out.
    pub(super) hidden: bool,
    spans: [Option<Span>; MAX_SPANS],
}

/// A style that stands between two marks. A script names its element, so that two in a row stay two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    Hidden,
    Struck,
    Bold,
    Italic,
    Superscript(NodeId),
    Subscript(NodeId),
}

impl Style {
    pub(super) fn as_code(self) -> Self {
        Self { code: true, ..self }
    }

    pub(super) fn as_hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    pub(super) fn with(mut self, span: Span) -> Self {
        if let Some(place) = self.spans.iter_mut().find(|place| place.is_none_or(|taken| taken == span)) {
            *place = Some(span);
        }
        self
    }

    /// The spans, outermost first.
    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        self.hidden.then_some(Span::Hidden).into_iter().chain(self.spans.iter().map_while(|&span| span))
    }
}

impl Span {
    /// The marks around `content`, which stands between the texts `before` and `after`. With `is_split`, other
    /// marks stand inside it.
    pub(super) fn marks(
        self,
        [before, content, after]: [&str; 3],
        is_split: bool,
    ) -> (&'static str, &'static str) {
        let (bare, bracketed) = match self {
            Self::Hidden => return ("[hidden: ", "]"),
            Self::Struck => return ("~~", "~~"),
            Self::Bold => return ("**", "**"),
            Self::Italic => return ("*", "*"),
            Self::Superscript(_) => ("^", "^("),
            Self::Subscript(_) => ("_", "_("),
        };
        let is_ordinal =
            before.ends_with(|c: char| c.is_ascii_digit()) && matches!(content, "st" | "nd" | "rd" | "th");
        let is_citation = content.starts_with('[') && content.ends_with(']');
        let is_sign = !content.contains(|c: char| c.is_alphanumeric() || matches!(c, '+' | '-' | '−' | '∞'));
        if is_ordinal || is_citation || is_sign {
            return ("", "");
        }
        let unsigned = content.strip_prefix(['-', '−']).unwrap_or(content);
        let runs_on = after.starts_with(char::is_alphanumeric);
        if is_atom(unsigned) && !runs_on && !is_split { (bare, "") } else { (bracketed, ")") }
    }
}
