//! Whether a field took the value that was typed into it.

use std::mem::{Discriminant, discriminant};

use pagehand_snapshot::internal::{Amount, is_reformatting};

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
    /// It holds what it did before.
    Unchanged,
    /// It holds a secret with other spaces or dashes.
    Regrouped,
    FieldGone,
    /// What it shows proves nothing, as with a terminal.
    Unreadable,
}

/// Another way to enter a value that did not stick.
#[derive(Debug, PartialEq)]
pub(crate) enum Remedy {
    /// The field may take text only after a click.
    Click,
    /// It may know only the other decimal mark, or only ASCII digits. This is the number written so.
    Notation(String),
    /// A mask that puts its caret right only after a moment scrambles keys that come faster than a person's.
    SlowKeys,
}

/// Those that have been tried. Each is tried once.
#[derive(Default)]
pub(crate) struct Remedies(Vec<Discriminant<Remedy>>);

impl Remedies {
    pub(crate) fn next(
        &mut self,
        verdict: &Verdict,
        expected: &str,
        decimal_mark: Option<char>,
    ) -> Option<Remedy> {
        let fitting = match verdict {
            Verdict::Unchanged => vec![Some(Remedy::Click), other_notation(expected, decimal_mark)],
            Verdict::Lost(Some(content)) => {
                let is_scrambled = !expected.starts_with(content);
                vec![other_notation(expected, decimal_mark), is_scrambled.then_some(Remedy::SlowKeys)]
            }
            _ => Vec::new(),
        };
        let remedy = fitting.into_iter().flatten().find(|remedy| !self.0.contains(&discriminant(remedy)))?;
        self.0.push(discriminant(&remedy));
        Some(remedy)
    }
}

fn other_notation(value: &str, decimal_mark: Option<char>) -> Option<Remedy> {
    let amount = Amount::parse(value).filter(|amount| !amount.has_unit())?;
    let number = amount.as_given(decimal_mark).ok()?.as_str();
    let has_point = value.contains('.') && number.contains('.') && value.rfind('.') > value.rfind(',');
    let other = if has_point { number.replace('.', ",") } else { number.to_owned() };
    // Digits alone are a code as often as a number, and keep their zeros.
    (other != value && !value.bytes().all(|byte| byte.is_ascii_digit())).then_some(Remedy::Notation(other))
}

/// A proxy input shows an excerpt at best, so a difference there is no proof of a loss.
pub(crate) fn judge(
    expected: &str,
    read_back: Option<ReadBack>,
    is_proxy: bool,
    decimal_mark: Option<char>,
) -> Verdict {
    match read_back {
        None => Verdict::FieldGone,
        Some(ReadBack { same: true, .. }) => Verdict::Kept,
        Some(ReadBack { partly: true, .. }) => Verdict::EndKept,
        Some(_) if is_proxy => Verdict::Unreadable,
        Some(ReadBack { content: None, regrouped: true, .. }) => Verdict::Regrouped,
        Some(ReadBack { content: Some(content), .. })
            if is_reformatting(expected, &content, decimal_mark) =>
        {
            Verdict::Reformatted(content)
        }
        Some(ReadBack { unchanged: true, .. }) => Verdict::Unchanged,
        Some(ReadBack { content, .. }) => Verdict::Lost(content),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_format_is_no_loss_but_a_cut_is() {
        let judge = |expected, held, is_proxy| judge(expected, held, is_proxy, None);
        let holding = |content: &str| Some(ReadBack { content: Some(content.into()), ..ReadBack::default() });
        assert_eq!(judge("5551234", holding("555-1234"), false), Verdict::Reformatted("555-1234".into()));
        assert_eq!(judge("5551234", holding("555"), false), Verdict::Lost(Some("555".into())));
        assert_eq!(judge("a", Some(ReadBack::default()), false), Verdict::Lost(None));
        assert_eq!(judge("a", None, false), Verdict::FieldGone);
        assert_eq!(judge("ls", holding(""), true), Verdict::Unreadable);
        let regrouped = ReadBack { regrouped: true, ..ReadBack::default() };
        assert_eq!(judge("4000", Some(regrouped), false), Verdict::Regrouped);
    }

    #[test]
    fn each_remedy_that_fits_is_tried_once() {
        let all = |verdict: Verdict, expected: &str| -> Vec<_> {
            let mut remedies = Remedies::default();
            std::iter::from_fn(|| remedies.next(&verdict, expected, Some(','))).collect()
        };
        let lost = |content: &str| Verdict::Lost(Some(content.into()));
        assert_eq!(all(lost("4321"), "1234"), [Remedy::SlowKeys]);
        assert_eq!(all(lost("12"), "1234"), []);
        assert_eq!(all(lost("75"), "0,75"), [Remedy::Notation("0.75".into()), Remedy::SlowKeys]);
        assert_eq!(all(lost("1"), "1.5"), [Remedy::Notation("1,5".into())]);
        assert_eq!(all(Verdict::Unchanged, "Plan"), [Remedy::Click]);
        assert_eq!(all(Verdict::Kept, "1.5"), []);
    }
}
