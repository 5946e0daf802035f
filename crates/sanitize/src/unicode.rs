//! Digits, accents and case in any script, from Unicode's data.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, Script};

/// The value of a decimal digit of any script.
pub fn digit_value(c: char) -> Option<u32> {
    if c.is_ascii() {
        return c.to_digit(10);
    }
    // Unicode encodes each script's digits in a row, from zero. Some rows of ten follow one another directly.
    let is_digit = |code: &u32| char::from_u32(*code).map(category) == Some(GeneralCategory::DecimalNumber);
    let row = (0..=u32::from(c)).rev().take_while(is_digit).count() as u32;
    row.checked_sub(1).map(|place| place % 10)
}

/// The text in its usual width and presentation forms, without accents, vowel points and other nonspacing marks.
pub fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let decomposed = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(text.chars());
    let bare = decomposed.filter(|&c| category(c) != GeneralCategory::NonspacingMark);
    Cow::Owned(ComposingNormalizerBorrowed::new_nfc().normalize_iter(bare).collect())
}

/// A text as a reader compares it: see [`fold_for_reader`].
pub fn as_read(text: &str) -> String {
    let mut read = String::with_capacity(text.len());
    fold_for_reader(text.char_indices(), |c, _| read.push(c));
    read
}

/// Emits characters, each with its place, without what makes no difference to a reader: case, accents, width, the script
/// of digits, the style of quotation marks, and spaces but for single ones between words that need them.
///
/// `normalizeForSearch` in the collector must make no difference that this does not.
pub fn fold_for_reader(text: impl Iterator<Item = (usize, char)>, mut emit: impl FnMut(char, usize)) {
    let (mut last, mut space) = (None, None);
    for (at, c) in text {
        if c.is_whitespace() {
            space = space.or(Some(at));
            continue;
        }
        if let (Some(last), Some(at)) = (last.replace(c), space.take())
            && !(is_unspaced(last) && is_unspaced(c))
        {
            emit(' ', at);
        }
        match (c, digit_value(c)) {
            _ if c.is_ascii() => emit(c.to_ascii_lowercase(), at),
            (_, Some(digit)) => emit(char::from(b'0' + digit as u8), at),
            ('‘' | '’' | '‚' | 'ʼ', _) => emit('\'', at),
            ('“' | '”' | '„', _) => emit('"', at),
            ('ς', _) => emit('σ', at),
            ('ı', _) => emit('i', at),
            ('ß' | 'ẞ', _) => "ss".chars().for_each(|c| emit(c, at)),
            // A raised digit is another number.
            _ if c.is_numeric() => emit(c, at),
            _ => {
                let parts = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(std::iter::once(c));
                let bare = parts.flat_map(char::to_lowercase).filter(|&part| !is_accent(part));
                ComposingNormalizerBorrowed::new_nfc().normalize_iter(bare).for_each(|c| emit(c, at));
            }
        }
    }
}

/// Whether a character is of a script that puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    let scripts = [Script::Han, Script::Hiragana, Script::Katakana, Script::Thai, Script::Lao, Script::Khmer];
    !c.is_ascii() && (c == 'ー' || scripts.contains(&CodePointMapData::<Script>::new().get(c)))
}

/// Whether a character is one that people enter through an input method.
pub fn needs_input_method(c: char) -> bool {
    let scripts = [Script::Han, Script::Hiragana, Script::Katakana, Script::Hangul, Script::Bopomofo];
    !c.is_ascii() && (c == 'ー' || scripts.contains(&CodePointMapData::<Script>::new().get(c)))
}

/// The marks that writers often leave out: the diacritics of European scripts, and Hebrew and Arabic vowel points. Those
/// of Indic scripts and of kana are part of the spelling.
fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}')
        && category(c) == GeneralCategory::NonspacingMark
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_have_their_values_in_every_script() {
        for digits in ["0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "०१२३४५६७८९", "๐๑๒๓๔๕๖๗๘๙", "𝟘𝟙𝟚𝟛𝟜𝟝𝟞𝟟𝟠𝟡"]
        {
            assert!(digits.chars().map(digit_value).eq((0..10).map(Some)), "{digits}");
        }
        assert_eq!(['a', '²', '½', '七'].map(digit_value), [None; 4]);
    }

    #[test]
    fn texts_are_compared_as_a_reader_does() {
        let alike = [
            ("SCHLIESSEN", "Schließen"),
            ("KAYDI AÇ", "Kaydı aç"),
            ("ΚΛΕΙΣΙΜΟ", "Κλείσιμο"),
            ("J'accepte", " J’accepte\u{a0}"),
            ("鈴木健", "鈴木 健"),
            ("ｶﾅ 70", "カナ ٧٠"),
        ];
        assert_eq!(alike.map(|(one, _)| as_read(one)), alike.map(|(_, other)| as_read(other)));
        for (one, other) in
            [("バス", "ハス"), ("कुल", "कल"), ("10²", "102"), ("no table", "notable"), ("한", "하")]
        {
            assert!(!as_read(one).contains(&as_read(other)), "{one}");
        }
    }

    #[test]
    fn accents_and_width_make_no_difference() {
        for (written, plain) in
            [("contraseña", "contrasena"), ("סִיסְמָה", "סיסמה"), ("ＰＩＮ", "PIN"), ("번호", "번호")]
        {
            assert_eq!(without_accents(written), plain);
        }
    }
}
