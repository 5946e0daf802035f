//! Payment card numbers in text.

use std::ops::RangeInclusive;

use crate::text::is_invisible;
use crate::unicode::digit_value;

/// The first four digits that each network issues, and the lengths of its numbers.
const ISSUERS: &[(RangeInclusive<u32>, &[usize])] = &[
    (2200..=2204, &[16]),             // Mir
    (2221..=2720, &[16]),             // Mastercard
    (3000..=3059, &[14, 16]),         // Diners Club
    (3400..=3499, &[15]),             // American Express
    (3528..=3589, &[16, 19]),         // JCB
    (3600..=3699, &[14, 16]),         // Diners Club
    (3700..=3799, &[15]),             // American Express
    (3800..=3999, &[14, 16]),         // Diners Club
    (4000..=4999, &[16, 19]),         // Visa; 13 digits would take in a tenth of German and Japanese barcodes
    (5018..=5099, &[16, 19]),         // Maestro, Dankort, Elo, Verve
    (5100..=5599, &[16]),             // Mastercard
    (6000..=6999, &[16, 17, 18, 19]), // Discover, UnionPay, RuPay, Maestro
];

const MAX_DIGITS: usize = 19;

/// Whether `text` holds a card number: a real issuer's prefix and length, and a valid Luhn check digit.
///
/// The digits may be of any script, and in groups, with spaces or dashes between them. Those of a decimal fraction are none.
pub fn holds_card_number(text: &str) -> bool {
    let is_separator = |c: char| {
        c.is_whitespace()
            || is_invisible(c)
            || matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '－' | 'ー')
    };
    text.split(|c| digit_value(c).is_none() && !is_separator(c)).filter(|run| run.len() >= 14).any(|run| {
        let mut groups: Vec<_> = run.split(is_separator).filter(|group| !group.is_empty()).collect();
        let before = &text[..run.as_ptr().addr() - text.as_ptr().addr()];
        // A fraction is written in one piece, so `1.4242 4242 …` is an item of a list.
        if ends_in_decimal_mark(before)
            && groups.first().is_some_and(|first| first.chars().count() >= 14 && run.starts_with(first))
        {
            groups.remove(0);
        }
        // Further in, a number must look like one: a long list of figures would pass Luhn somewhere.
        (0..groups.len()).any(|first| starts_with_card(&groups[first..], if first == 0 { 1 } else { 3 }))
    })
}

/// A comma also parts the columns of a CSV file, so it counts only after a lone zero.
fn ends_in_decimal_mark(text: &str) -> bool {
    let is_digit = |c: char| digit_value(c).is_some();
    text.strip_suffix(['.', '٫']).is_some_and(|whole| whole.is_empty() || whole.ends_with(is_digit))
        || text.strip_suffix("0,").is_some_and(|rest| !rest.ends_with(|c| is_digit(c) || c == ','))
}

fn starts_with_card(groups: &[&str], shortest_group: usize) -> bool {
    let mut digits = Vec::new();
    for group in groups.iter().take_while(|group| group.chars().count() >= shortest_group) {
        digits.extend(group.chars().filter_map(digit_value).take(MAX_DIGITS + 1));
        if digits.len() > MAX_DIGITS {
            break;
        }
        if is_issued(&digits) && passes_luhn(&digits) {
            return true;
        }
    }
    false
}

fn is_issued(digits: &[u32]) -> bool {
    let prefix = digits.iter().take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    ISSUERS.iter().any(|(prefixes, lengths)| prefixes.contains(&prefix) && lengths.contains(&digits.len()))
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weigh =
        |(place, &digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    digits.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
}
