//! Digits and accents in any script, from Unicode's data.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;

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
    fn accents_and_width_make_no_difference() {
        for (written, plain) in
            [("contraseña", "contrasena"), ("סִיסְמָה", "סיסמה"), ("ＰＩＮ", "PIN"), ("번호", "번호")]
        {
            assert_eq!(without_accents(written), plain);
        }
    }
}
