//! Whether a field took the value that was typed into it.

use pagehand_snapshot::internal::is_reformatting;

use crate::page::calls::ReadBack;

#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    Kept,
    /// It is an editor that draws only the end of its text, and that end is right.
    EndKept,
    /// It holds the value in this other format.
    Reformatted(String),
    /// It holds something else, which is given unless it must not be shown.
    Lost(Option<String>),
    /// It holds a secret with other spaces or dashes.
    Regrouped,
    FieldGone,
    /// What it shows proves nothing, as with a terminal.
    Unreadable,
}

impl Verdict {
    /// Whether the field holds other text than `expected`, and has not merely refused it or its end.
    pub(crate) fn is_scrambled(&self, expected: &str) -> bool {
        matches!(self, Self::Lost(Some(content)) if !expected.starts_with(content))
    }
}

/// A proxy input shows an excerpt at best, so a difference there is no proof of a loss.
pub(crate) fn judge(expected: &str, read_back: Option<ReadBack>, is_proxy: bool) -> Verdict {
    match read_back {
        None => Verdict::FieldGone,
        Some(ReadBack { same: true, .. }) => Verdict::Kept,
        Some(ReadBack { partly: true, .. }) => Verdict::EndKept,
        Some(_) if is_proxy => Verdict::Unreadable,
        Some(ReadBack { content: None, regrouped: true, .. }) => Verdict::Regrouped,
        Some(ReadBack { content: Some(content), .. }) if is_reformatting(expected, &content) => {
            Verdict::Reformatted(content)
        }
        Some(ReadBack { content, .. }) => Verdict::Lost(content),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_format_is_no_loss_but_a_cut_is() {
        let holding = |content: &str| Some(ReadBack { content: Some(content.into()), ..ReadBack::default() });
        assert_eq!(judge("5551234", holding("555-1234"), false), Verdict::Reformatted("555-1234".into()));
        assert_eq!(judge("5551234", holding("555"), false), Verdict::Lost(Some("555".into())));
        assert_eq!(judge("a", Some(ReadBack::default()), false), Verdict::Lost(None));
        assert_eq!(judge("a", None, false), Verdict::FieldGone);
        let is_scrambled = |content| judge("1234", holding(content), false).is_scrambled("1234");
        assert_eq!(["4321", "12", ""].map(is_scrambled), [true, false, false]);
        assert_eq!(judge("ls", holding(""), true), Verdict::Unreadable);
        let regrouped = ReadBack { regrouped: true, ..ReadBack::default() };
        assert_eq!(judge("4000", Some(regrouped), false), Verdict::Regrouped);
    }
}
