//! Whether a field took a value, when it holds something else than it was given.

use crate::number::Amount;

/// Whether `held` is `typed` in another format: other case, spacing, punctuation or padding, or with
/// a unit or a dialling code added. A value that was cut, clamped or put back is not, and nor is another number.
///
/// `decimal_mark` is that of the page's language, if it names one.
pub fn is_reformatting(typed: &str, held: &str, decimal_mark: Option<char>) -> bool {
    if let (Some(typed), Some(held)) = (Amount::parse(typed), Amount::parse(held)) {
        let meant = typed.on_page(decimal_mark);
        let is_same =
            if decimal_mark.is_some() { held.on_page(decimal_mark) == meant } else { held.may_be(meant) };
        // A field for money may leave out a sign such as 円. A letter that it has dropped is lost.
        return is_same && (!typed.unit.chars().any(char::is_lowercase) || typed.unit == held.unit);
    }
    // A code may be cut into other groups, but prose keeps its words.
    if typed.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count() > 1 {
        return words(typed) == words(held);
    }
    let (bare_typed, bare_held) = (bare(typed), bare(held));
    // An empty mask may keep its dialling code.
    if typed.is_empty() && held.starts_with('+') && bare_held.len() <= 3 {
        return true;
    }
    if bare_typed.is_empty() {
        return bare_held.is_empty() && (typed.trim().is_empty() || typed.trim() == held.trim());
    }
    let has_prefix =
        held.starts_with('+') && bare_held.ends_with(&bare_typed) && bare_held.len() <= bare_typed.len() + 3;
    bare_typed == bare_held || unpadded(typed) == unpadded(held) || has_prefix
}

/// Letters, digits and pictures, which a format keeps.
fn bare(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !c.is_ascii_punctuation() && !"€£¥–—".contains(*c))
        .flat_map(char::to_lowercase)
        .collect()
}

fn words(text: &str) -> Vec<String> {
    let parts = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    parts.map(bare).filter(|word| !word.is_empty()).collect()
}

fn unpadded(text: &str) -> Vec<String> {
    text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
        .map(|part| part.trim_start_matches('0').to_lowercase())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::is_reformatting;

    #[test]
    fn a_format_keeps_the_value() {
        for (typed, held) in [
            ("5551234567", "(555) 123-4567"),
            ("5551234567", "+1 555 123 4567"),
            ("ab12", "AB12"),
            ("1200.5", "$1,200.50"),
            ("12", "12 kg"),
            ("3/5/2027", "03/05/2027"),
            ("", "__/__"),
            ("", "+1 (___) ___-____"),
            ("New York", "new-york"),
        ] {
            assert!(is_reformatting(typed, held, None), "{typed} -> {held}");
        }
    }

    #[test]
    fn the_page_s_language_says_which_number_it_shows() {
        assert!(is_reformatting("1200", "1.200", Some(',')));
        assert!(!is_reformatting("1200", "1.200", Some('.')));
        assert!(!is_reformatting("1.2", "1.200", Some(',')));
        assert!(is_reformatting("12000", "١٢٬٠٠٠", Some('٫')));
    }

    #[test]
    fn a_loss_is_no_format() {
        for (typed, held) in [
            ("abcdef", "abc"),
            ("new", "oldnew"),
            ("150", "100"),
            ("1.5", "15"),
            ("-5", "5"),
            ("0,75", "75"),
            ("-80,25", "80,25"),
            ("12b", "12"),
            ("hi 👋", "hi"),
            ("", "old"),
            ("", "+1 555 123 4567"),
            ("x", ""),
            ("line two (", "line tw(o"),
        ] {
            assert!(!is_reformatting(typed, held, None), "{typed} -> {held}");
        }
    }
}
