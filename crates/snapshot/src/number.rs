//! Amounts as people write them: in any digits, with either decimal mark, in groups, and with a sign or a unit.

use pagehand_sanitize::internal::{digit_value, strip_invisible};

/// The most letters in a unit or a currency, such as `CHF`.
const MAX_UNIT_LETTERS: usize = 4;
const MAX_AMOUNT_BYTES: usize = 200;
const MINUS: [char; 4] = ['-', '−', '－', '–'];

/// A number with what stands around it. `1.200` can be read in two ways, and `1.5` or `1.200,50` in one.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    /// The letters of its unit, in lower case.
    pub(crate) unit: String,
}

/// A number in ASCII, with a decimal point and no needless zero, so that equal numbers are equal strings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal(String);

impl Amount {
    /// `None` unless all of `text` is one amount.
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = strip_invisible(Some(text).filter(|text| text.len() <= MAX_AMOUNT_BYTES)?)
            .chars()
            .map(plain)
            .collect();
        let text = text.trim();
        let first = text.find(|c: char| c.is_ascii_digit())?;
        // A mark that follows no letter belongs to the number, as in `.5`.
        let bare =
            text[..first].strip_suffix(['.', ',']).filter(|before| !before.ends_with(char::is_alphabetic));
        let (before, rest) = text.split_at(bare.map_or(first, str::len));
        let (digits, after) = rest.split_at(rest.rfind(|c: char| c.is_ascii_digit())? + 1);
        let unit: String = before.chars().chain(after.chars()).filter(|c| c.is_alphabetic()).collect();
        // A plus sign begins a telephone number too, and a dash after letters is a hyphen.
        let is_code = (before.contains('+') && digits.contains(' '))
            || before.strip_suffix(MINUS).is_some_and(|word| word.ends_with(char::is_alphabetic));
        if unit.chars().count() > MAX_UNIT_LETTERS || is_code {
            return None;
        }
        let is_negative =
            before.contains(MINUS) || after.trim() == "-" || (before.contains('(') && after.contains(')'));
        let [with_point, with_comma] = ['.', ','].map(|mark| Decimal::read(digits, mark, is_negative));
        (with_point.is_some() || with_comma.is_some()).then(|| Self {
            with_point,
            with_comma,
            unit: unit.to_lowercase(),
        })
    }

    /// What a page means by it, whose language has this decimal mark. With none known, the point is taken.
    pub fn on_page(&self, decimal_mark: Option<char>) -> &Decimal {
        let (own, other) = if decimal_mark == Some(',') {
            (&self.with_comma, &self.with_point)
        } else {
            (&self.with_point, &self.with_comma)
        };
        own.as_ref().or(other.as_ref()).expect("an amount has a reading")
    }

    /// What a caller means by it, who may write a decimal point, or as the page does.
    ///
    /// # Errors
    ///
    /// The two numbers, if that makes a difference.
    pub fn as_given(&self, decimal_mark: Option<char>) -> Result<&Decimal, [&Decimal; 2]> {
        let (with_point, on_page) = (self.on_page(None), self.on_page(decimal_mark));
        if with_point == on_page { Ok(on_page) } else { Err([with_point, on_page]) }
    }

    /// Whether it has letters beside it.
    pub fn has_unit(&self) -> bool {
        !self.unit.is_empty()
    }

    /// Whether it has the same letters beside it as another.
    pub fn has_unit_of(&self, other: &Self) -> bool {
        self.unit == other.unit
    }

    pub(crate) fn may_be(&self, number: &Decimal) -> bool {
        [&self.with_point, &self.with_comma].into_iter().flatten().any(|reading| reading == number)
    }
}

impl Decimal {
    fn read(digits: &str, mark: char, is_negative: bool) -> Option<Self> {
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<_> = whole.split(['.', ',', ' ', '\'']).collect();
        // Groups have three digits, but for India's, which have two before the last.
        let is_grouped = match groups.as_slice() {
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && last.len() == 3
                    && (2..=3).any(|length| middle.iter().all(|group| group.len() == length))
            }
            _ => true,
        };
        let whole = groups.concat();
        if !is_grouped || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let sign = if is_negative && !(whole.is_empty() && fraction.is_empty()) { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        Some(Self(format!("{sign}{whole:0>1}{point}{fraction}")))
    }

    /// With a decimal point.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The nearest float, for comparing sizes.
    pub fn to_f64(&self) -> f64 {
        self.0.parse().unwrap_or_default()
    }
}

/// A digit or a mark as English writes it.
fn plain(c: char) -> char {
    match c {
        '٫' | '．' => '.',
        '٬' | '，' => ',',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => digit_value(c).and_then(|digit| char::from_digit(digit, 10)).unwrap_or(c),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Amount;
    use crate::testing::seeded;

    fn given(text: &str, mark: char) -> Option<String> {
        Some(Amount::parse(text)?.as_given(Some(mark)).map_or("two".into(), |number| number.as_str().into()))
    }

    #[test]
    fn an_amount_is_read_in_any_notation() {
        for (text, mark, meant) in [
            ("3,5", '.', "3.5"),
            ("0,750", '.', "0.75"),
            ("-80,25", ',', "-80.25"),
            ("1.250,75 €", ',', "1250.75"),
            ("1,200", '.', "1200"),
            ("1.200", '.', "1.2"),
            ("1.200", ',', "two"),
            ("1,200", ',', "two"),
            ("12,34,567 ₹", '.', "1234567"),
            ("١٢٬٠٠٠٫٥", '٫', "12000.5"),
            ("CHF 1’200.00", '.', "1200"),
            ("($7.10)", '.', "-7.1"),
            ("−1\u{202f}200", ',', "-1200"),
            (".5", '.', "0.5"),
            ("Rs.5", '.', "5"),
            ("-0", '.', "0"),
        ] {
            assert_eq!(given(text, mark).as_deref(), Some(meant), "{text}");
        }
    }

    #[test]
    fn dates_codes_and_prose_are_no_amounts() {
        for text in
            ["", "1.2.2027", "09:17", "555-1234", "+1 555 123 456", "1234 5678", "T-12", "12 monkeys", "1e5"]
        {
            assert_eq!(Amount::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_script_and_the_marks_change_no_number(whole in 1000u32..1_000_000, cents in 0u32..100, zero in "[0٠०０]") {
            let english = format!("{},{:03}.{cents:02}", whole / 1000, whole % 1000);
            let zero = u32::from(zero.chars().next().unwrap());
            let other: String = english.chars().map(|c| match c {
                ',' => '.',
                '.' => ',',
                _ => char::from_u32(zero + c.to_digit(10).unwrap()).unwrap(),
            }).collect();
            prop_assert_eq!(given(&other, ','), given(&english, '.'));
            prop_assert_eq!(given(&english, '.').unwrap().parse(), format!("{whole}.{cents:02}").parse::<f64>());
        }
    }
}
