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
    FieldGone,
}

pub(crate) fn judge(expected: &str, read_back: Option<ReadBack>) -> Verdict {
    match read_back {
        None => Verdict::FieldGone,
        Some(ReadBack { same: true, .. }) => Verdict::Kept,
        Some(ReadBack { partly: true, .. }) => Verdict::EndKept,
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
        assert_eq!(judge("5551234", holding("555-1234")), Verdict::Reformatted("555-1234".into()));
        assert_eq!(judge("5551234", holding("555")), Verdict::Lost(Some("555".into())));
        assert_eq!(judge("a", Some(ReadBack::default())), Verdict::Lost(None));
        assert_eq!(judge("a", None), Verdict::FieldGone);
    }
}
