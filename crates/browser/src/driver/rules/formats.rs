//! The values that a field which takes no free text can be given.

/// Why a date, time, range or colour field cannot take a value.
#[derive(Debug, PartialEq)]
pub(crate) enum Misfit {
    OutOfRange,
    /// The field's step allows only this value near it.
    Nearest(String),
    /// It has to be written like this example.
    Format(&'static str),
}

/// The value to set, given the one that the browser's own value sanitization made of `value`.
pub(crate) fn check_value(
    input_type: &str,
    value: &str,
    sanitized: Option<String>,
) -> Result<String, Misfit> {
    let sanitized = sanitized.ok_or(Misfit::OutOfRange)?;
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    Err(Misfit::Format(match input_type {
        "range" if sanitized.parse::<f64>() == value.parse() => return Ok(sanitized),
        "range" if is_number(value) && is_number(&sanitized) => return Err(Misfit::Nearest(sanitized)),
        "range" => "7",
        "color" if sanitized.eq_ignore_ascii_case(value) => return Ok(sanitized),
        "color" => "#336699",
        // The browser empties a date or a time that it cannot parse.
        _ if sanitized.is_empty() == value.is_empty() => return Ok(sanitized),
        "time" => "09:30",
        "month" => "2027-03",
        "week" => "2027-W11",
        "datetime-local" => "2027-03-15T09:30",
        _ => "2027-03-15",
    }))
}

/// Whether a value asks for a checkbox to be checked.
pub(crate) fn parse_checked(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Some(true),
        "false" | "off" | "no" | "unchecked" | "0" => Some(false),
        _ => None,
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
            ("date", "1999-01-01", None, Err(Misfit::OutOfRange)),
        ] {
            let checked = check_value(input_type, value, sanitized.map(str::to_owned));
            assert_eq!(checked, expected.map(str::to_owned), "{input_type} {value}");
        }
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
