//! Which characters of a text are typed as key presses, and which are inserted at once.

use pagehand_sanitize::internal::needs_input_method;

/// The longest run of characters that is typed key by key.
const MAX_KEYED: usize = 64;
/// Of a longer line, this many first characters are keys, since they may be a shortcut such as `## `. So is the
/// last, which wakes what listens for keys.
const KEYED_START: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke<'a> {
    /// A key press. A line break is Enter, and a tab is Tab.
    Key(char),
    /// Text that is inserted as by an input method.
    Insert(&'a str),
}

impl Stroke<'_> {
    /// How many characters it types.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Key(_) => 1,
            Self::Insert(text) => text.chars().count(),
        }
    }

    pub(crate) fn may_move_focus(&self) -> bool {
        matches!(self, Self::Key('\n' | '\t'))
    }

    /// Whether an editor may answer it by making or changing a block.
    pub(crate) fn may_restructure(&self) -> bool {
        matches!(self, Self::Key('\n' | ' '))
    }
}

/// Whether a text that is inserted comes as a composition: it is one line, with Chinese, Japanese or Korean in it.
pub(crate) fn is_composed(text: &str) -> bool {
    text.contains(needs_input_method) && !text.contains(char::is_control)
}

/// For a value that replaces a field's content. No Enter is pressed, since that may submit.
pub(crate) fn strokes_of_value(value: &str) -> Vec<Stroke<'_>> {
    if value.chars().count() <= MAX_KEYED && !value.contains(char::is_control) {
        return strokes_of_text(value);
    }
    match value.char_indices().next_back() {
        Some((at @ 1.., last @ ' '..='~')) => vec![Stroke::Insert(&value[..at]), Stroke::Key(last)],
        _ => vec![Stroke::Insert(value)],
    }
}

/// For text that is written as a person would. A line break is Enter, and a tab is Tab.
pub(crate) fn strokes_of_text(text: &str) -> Vec<Stroke<'_>> {
    let mut strokes = Vec::new();
    // However many lines there are, a long text stays fast.
    let keyed = if text.chars().count() > 16 * MAX_KEYED { 2 * KEYED_START } else { MAX_KEYED };
    for (number, line) in text.split('\n').enumerate() {
        strokes.extend((number > 0).then_some(Stroke::Key('\n')));
        let (length, mut inserted_from) = (line.chars().count(), None);
        for (index, (at, character)) in line.char_indices().enumerate() {
            let is_inner = length > keyed && index >= KEYED_START && index + 1 < length;
            if character != '\t' && (is_inner || character.is_control() || needs_input_method(character)) {
                inserted_from.get_or_insert(at);
                continue;
            }
            strokes.extend(inserted_from.take().map(|from| Stroke::Insert(&line[from..at])));
            strokes.push(Stroke::Key(character));
        }
        strokes.extend(inserted_from.map(|from| Stroke::Insert(&line[from..])));
    }
    strokes
}

/// The keys at the start of `strokes`, up to `max` of them, and no further than an Enter or a Tab.
pub(crate) fn leading_keys(strokes: &[Stroke<'_>], max: usize) -> Vec<char> {
    let mut keys = Vec::new();
    for stroke in strokes.iter().take(max) {
        let Stroke::Key(character) = *stroke else { break };
        keys.push(character);
        if stroke.may_move_focus() {
            break;
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn joined(strokes: &[Stroke<'_>]) -> String {
        let text = |stroke: &Stroke<'_>| match *stroke {
            Stroke::Key(character) => character.to_string(),
            Stroke::Insert(text) => text.to_owned(),
        };
        strokes.iter().map(text).collect()
    }

    #[test]
    fn a_short_value_is_all_keys_and_a_long_one_is_two_strokes() {
        assert_eq!(strokes_of_value("é 1"), ['é', ' ', '1'].map(Stroke::Key));
        assert_eq!(strokes_of_value("上野 1"), [Stroke::Insert("上野"), Stroke::Key(' '), Stroke::Key('1')]);
        assert_eq!(strokes_of_value(&"a".repeat(5000)).len(), 2);
        assert_eq!(strokes_of_text(&"a".repeat(5000)).len(), KEYED_START + 2);
        assert_eq!(leading_keys(&strokes_of_text("ab\ncd"), 9), ['a', 'b', '\n']);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn strokes_join_to_the_text_and_only_writing_moves_the_focus(text in "[a é👋\t\n]{0,9}[ab é]{0,90}\n?.{0,5}") {
            let (written, filled) = (strokes_of_text(&text), strokes_of_value(&text));
            prop_assert_eq!((joined(&written), joined(&filled)), (text.clone(), text.clone()));
            prop_assert_eq!(written.iter().filter(|&&stroke| stroke == Stroke::Key('\t')).count(), text.matches('\t').count());
            prop_assert!(!filled.contains(&Stroke::Key('\t')) && !filled.contains(&Stroke::Key('\n')));
            prop_assert_eq!(written.iter().filter(|&&stroke| stroke == Stroke::Key('\n')).count(), text.matches('\n').count());
        }
    }
}
