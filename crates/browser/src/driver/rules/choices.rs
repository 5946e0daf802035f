//! What a list that a page draws itself shows as chosen. It is asked before a click, so that none undoes a choice, and
//! after it, to learn whether the page took it.

use pagehand_sanitize::internal::as_read;
use pagehand_snapshot::internal::find_words;

use crate::page::calls::{ListOption, Mark, Piece};

/// The most elements that the words of one choice are spread over.
const MAX_PIECES_OF_A_CHOICE: usize = 4;

/// A list as it stands.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) pieces: &'a [Piece],
    /// The options that it has been seen to offer.
    pub(crate) offered: &'a [ListOption],
}

/// Whether a list holds an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Yes,
    No,
    /// It has the one `aria-selected` of a combobox of several, and is not displayed. That is often a highlight.
    MarkOnly,
    Unknown,
}

impl<'a> Shown<'a> {
    /// Before a click. What a field holds may be our own search, and words that only stand near it may be anything.
    pub(crate) fn holds(&self, option: &ListOption, is_listbox: bool) -> Holds {
        let is_marked = matches!(option.mark, Mark::Ticked | Mark::Selected);
        let is_sure = |piece: &&Piece| {
            !piece.is_typed
                && (piece.is_inside || piece.remover.is_some() || option.is_one_of_several || is_marked)
        };
        let is_alone =
            || self.offered.iter().all(|other| other.mark != Mark::Selected || other.label == option.label);
        match option.mark {
            _ if option.is_command => Holds::No,
            Mark::Ticked => Holds::Yes,
            _ if self.spelling(option).iter().any(is_sure) => Holds::Yes,
            Mark::Selected if option.is_one_of_several && (is_listbox || !is_alone()) => Holds::Yes,
            Mark::Selected if option.is_one_of_several => Holds::MarkOnly,
            Mark::Selected | Mark::Denied | Mark::None => Holds::No,
        }
    }

    /// After a click on `option`, which now has `mark`. `before` is what the list displayed until then.
    pub(crate) fn took(&self, option: &ListOption, mark: Mark, before: &[Piece]) -> Holds {
        let shows_another = || !option.is_one_of_several && self.other_choices(&[option]).next().is_some();
        match mark {
            Mark::Ticked => Holds::Yes,
            _ if !self.spelling(option).is_empty() || self.paraphrases(option, before) => Holds::Yes,
            _ if shows_another() => Holds::No,
            Mark::Selected => Holds::Yes,
            Mark::Denied => Holds::No,
            Mark::None => Holds::Unknown,
        }
    }

    /// The pieces that say exactly an option's label or its first line: alone, together, or between commas.
    pub(crate) fn spelling(&self, option: &ListOption) -> Vec<&'a Piece> {
        let names = [tight(&option.label), tight(&option.first_line)];
        let is_name = |text: &str| !text.is_empty() && names.iter().any(|name| name == text);
        let texts: Vec<_> = self.pieces.iter().map(|piece| tight(&piece.text)).collect();
        let spells = |&at: &usize| {
            let runs = (1..=MAX_PIECES_OF_A_CHOICE).filter_map(|length| texts.get(at..at + length));
            runs.map(<[_]>::concat).any(|run| is_name(run.trim_end_matches(',')))
                || (texts[at].split([',', '、']).any(is_name) && !self.offers(&texts[at]))
        };
        (0..texts.len()).filter(spells).map(|at| &self.pieces[at]).collect()
    }

    /// The offered options that the list displays, apart from `wanted`.
    pub(crate) fn other_choices(&self, wanted: &[&ListOption]) -> impl Iterator<Item = &'a ListOption> {
        let own: Vec<_> =
            wanted.iter().flat_map(|option| self.spelling(option)).map(|piece| piece.key).collect();
        let rest: Vec<_> = self
            .pieces
            .iter()
            .filter(|piece| !own.contains(&piece.key) || piece.text.contains([',', '、']))
            .collect();
        let text = tight(&rest.iter().map(|piece| piece.text.as_str()).collect::<String>());
        let (shown, labels): (Self, Vec<_>) =
            (*self, wanted.iter().map(|option| option.label.clone()).collect());
        self.offered.iter().filter(move |option| {
            !labels.contains(&option.label)
                && text.contains(&tight(&option.first_line))
                && shown.spelling(option).iter().any(|piece| !piece.is_typed || labels.len() == 1)
        })
    }

    /// A token that is drawn like those of `wanted`, and is none of them.
    pub(crate) fn other_token(&self, wanted: &[&ListOption]) -> Option<&'a Piece> {
        let own: Vec<_> = wanted.iter().flat_map(|option| self.spelling(option)).collect();
        let labels: Vec<_> = wanted.iter().map(|option| tight(&option.label)).collect();
        self.pieces.iter().find(|piece| {
            own.iter()
                .any(|token| token.shape == piece.shape && token.remover.is_some() == piece.remover.is_some())
                && own.iter().all(|token| token.key != piece.key)
                && !labels.iter().any(|label| {
                    label.ends_with(&tight(&piece.text))
                        && !self.offers(&tight(&piece.text))
                        && piece.remover.is_none()
                })
                && piece.text.contains(char::is_alphabetic)
        })
    }

    fn offers(&self, tight_text: &str) -> bool {
        self.offered.iter().any(|option| tight(&option.label) == tight_text)
    }

    /// Whether new words have the option's, as in `Sort: Price`, or are the start of them, and fit no other option better.
    fn paraphrases(&self, option: &ListOption, before: &[Piece]) -> bool {
        let label = as_read(&option.label);
        let others =
            || self.offered.iter().map(|other| as_read(&other.label)).filter(|other| *other != label);
        let is_new = |piece: &&Piece| before.iter().all(|old| old.text != piece.text);
        self.pieces.iter().filter(is_new).map(|piece| as_read(&piece.text)).any(|text| {
            let is_longer_name = |other: String| other.contains(&label) && text.contains(&other);
            let begins = |label: &str| text.chars().count() > 1 && find_words(label, &text) == Some(0);
            (find_words(&text, &label).is_some() && !others().any(is_longer_name))
                || (begins(&label) && !others().any(|other| other == text))
        })
    }
}

/// A text as it is compared. Markup decides where there are spaces, and a token may end in its cross.
fn tight(text: &str) -> String {
    as_read(text).replace([' ', '×', '✕'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(texts: &[&str]) -> Vec<Piece> {
        let piece = |(key, text): (usize, &&str)| Piece {
            key: serde_json::from_value(key.into()).unwrap(),
            text: (*text).to_owned(),
            shape: String::new(),
            is_typed: false,
            is_inside: true,
            remover: None,
        };
        texts.iter().enumerate().map(piece).collect()
    }

    fn options(labels: &[&str]) -> Vec<ListOption> {
        let option = |label: &&str| ListOption {
            label: (*label).into(),
            first_line: (*label).into(),
            ..ListOption::default()
        };
        labels.iter().map(option).collect()
    }

    /// What is made of the display `after` a click on the first of `labels`.
    fn took(labels: &[&str], before: &[&str], after: &[&str]) -> Holds {
        let offered = options(labels);
        Shown { pieces: &pieces(after), offered: &offered }.took(&offered[0], Mark::None, &pieces(before))
    }

    #[test]
    fn a_choice_is_not_found_inside_another_name() {
        for names in [
            ["Virginia", "West Virginia"],
            ["京都", "東京都"],
            ["Grape", "Grapefruit"],
            ["Korea", "Korea, North"],
        ] {
            assert_eq!(took(&names, &["Choose"], &[names[1]]), Holds::No, "{names:?}");
            assert_eq!(took(&names, &[names[1]], &[names[0]]), Holds::Yes, "{names:?}");
        }
    }

    #[test]
    fn a_choice_may_be_spread_listed_framed_or_shortened() {
        for after in [&["Ann", " Lee"][..], &["Bo, Ann Lee"], &["Owner: Ann Lee"], &["Ann"], &["Ann Lee ×"]]
        {
            assert_eq!(took(&["Ann Lee", "Bo"], &[], after), Holds::Yes, "{after:?}");
        }
        assert_eq!(took(&["Ann Lee", "Bo"], &["Ask Ann Lee"], &["Ask Ann Lee"]), Holds::Unknown);
    }

    #[test]
    fn what_is_displayed_is_chosen_wherever_the_highlight_is() {
        let (mut offered, pieces) = (options(&["Egg", "Ham", "Leek"]), pieces(&["Ham", ",", "Leek"]));
        offered[0].mark = Mark::Selected;
        let shown = Shown { pieces: &pieces, offered: &offered };
        let held: Vec<_> = offered.iter().map(|option| shown.holds(option, false)).collect();
        assert_eq!(held, [Holds::No, Holds::Yes, Holds::Yes]);
        let others: Vec<_> = shown.other_choices(&[&offered[2]]).map(|option| &option.label).collect();
        assert_eq!(others, ["Ham"]);
        assert_eq!(shown.other_token(&[&offered[2]]).map(|piece| &*piece.text), Some("Ham"));
    }
}
