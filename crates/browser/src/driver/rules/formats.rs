//! The values that a field which takes no free text can be given.

/// Why a date, time, range or colour field cannot take a value.
#[derive(Debug, PartialEq)]
pub(crate) enum Misfit {
    OutOfRange,
    /// The field's step allows only this value near it.
    Nearest(String),
    /// It has to be written like this example.
    Format(&'static str),
    /// It is written correctly, but is not in the calendar or on the clock, as 30 February is not.
    NoSuchTime,
}

/// The value to set, given the one that the browser's own value sanitization made of `value`.
pub(crate) fn check_value(
    input_type: &str,
    value: &str,
    sanitized: Option<String>,
) -> Result<String, Misfit> {
    let sanitized = sanitized.ok_or(Misfit::OutOfRange)?;
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let example = match input_type {
        "range" if sanitized.parse::<f64>() == value.parse() => return Ok(sanitized),
        "range" if is_number(value) && is_number(&sanitized) => return Err(Misfit::Nearest(sanitized)),
        "range" => return Err(Misfit::Format("7")),
        "color" if sanitized.eq_ignore_ascii_case(value) => return Ok(sanitized),
        "color" => return Err(Misfit::Format("#336699")),
        // The browser empties a date or a time that it cannot parse.
        _ if sanitized.is_empty() == value.is_empty() => return Ok(sanitized),
        "time" => "09:30",
        "month" => "2027-03",
        "week" => "2027-W11",
        "datetime-local" => "2027-03-15T09:30",
        _ => "2027-03-15",
    };
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    Err(if shape(value) == shape(example) { Misfit::NoSuchTime } else { Misfit::Format(example) })
}

/// Whether a value asks for a checkbox to be checked.
pub(crate) fn parse_checked(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Some(true),
        "false" | "off" | "no" | "unchecked" | "0" => Some(false),
        _ => None,
    }
}

/// The parts of a date or a time, in the order of the sections, whose `aria-valuemax` are given.
///
/// A date in ISO order is put into the sections' order. A value with no separators stays whole, and the field
/// passes the focus on as it fills.
pub(crate) fn split_into_sections<'a>(value: &'a str, maxima: &[Option<f64>]) -> Vec<&'a str> {
    let mut parts: Vec<_> =
        value.split(|c: char| !c.is_alphanumeric() || c == 'T').filter(|part| !part.is_empty()).collect();
    let position = |range: std::ops::RangeInclusive<f64>| {
        maxima.iter().take(3).position(|max| max.is_some_and(|max| range.contains(&max)))
    };
    if let ([year, month, day, ..], Some(y), Some(m), Some(d)) =
        (&parts.clone()[..], position(1000.0..=f64::MAX), position(12.0..=13.0), position(28.0..=31.0))
        && year.len() == 4
    {
        (parts[y], parts[m], parts[d]) = (year, month, day);
    }
    if parts.len() > maxima.len() || value.trim().replace(',', ".").parse::<f64>().is_ok() {
        vec![value.trim()]
    } else {
        parts
    }
}

/// Text for a field of one line, where a line break would submit the form.
pub(crate) fn single_line(text: &str) -> String {
    text.trim_end_matches('\n').replace(['\n', '\r'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_the_browser_would_change_is_refused_with_the_reason() {
        for (input_type, value, sanitized, expected) in [
            ("range", "7.0", Some("7"), Ok("7")),
            ("range", "7", Some("5"), Err(Misfit::Nearest("5".into()))),
            ("range", "many", Some("50"), Err(Misfit::Format("7"))),
            ("color", "#AABBCC", Some("#aabbcc"), Ok("#aabbcc")),
            ("color", "red", Some("#000000"), Err(Misfit::Format("#336699"))),
            ("date", "", Some(""), Ok("")),
            ("date", "15/03/2027", Some(""), Err(Misfit::Format("2027-03-15"))),
            ("time", "9am", Some(""), Err(Misfit::Format("09:30"))),
            ("date", "2027-02-30", Some(""), Err(Misfit::NoSuchTime)),
            ("time", "25:00", Some(""), Err(Misfit::NoSuchTime)),
            ("date", "1999-01-01", None, Err(Misfit::OutOfRange)),
        ] {
            let checked = check_value(input_type, value, sanitized.map(str::to_owned));
            assert_eq!(checked, expected.map(str::to_owned), "{input_type} {value}");
        }
    }

    #[test]
    fn a_date_goes_into_its_sections_in_their_order() {
        let american = [Some(12.0), Some(31.0), Some(9999.0)];
        assert_eq!(split_into_sections("1/1/2027", &american), ["1", "1", "2027"]);
        assert_eq!(split_into_sections("2027-03-15", &american), ["03", "15", "2027"]);
        assert_eq!(split_into_sections("03152027", &american), ["03152027"]);
        assert_eq!(split_into_sections("2027-03-15", &[None; 3]), ["2027", "03", "15"]);
        assert_eq!(split_into_sections("9:30 PM", &[Some(12.0), Some(59.0), None]), ["9", "30", "PM"]);
        assert_eq!(split_into_sections("-1.5", &american), ["-1.5"]);
    }

    #[test]
    fn a_checkbox_takes_the_usual_words() {
        assert_eq!([" Yes", "0", "maybe"].map(parse_checked), [Some(true), Some(false), None]);
    }

    #[test]
    fn a_single_line_has_no_line_break() {
        assert_eq!(single_line("a\nb\rc\n\n"), "a b c");
    }
}
