//! The device that pages see.

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::{clip, quoted};

use super::invalid;

const SIDES: std::ops::RangeInclusive<u32> = 50..=8192;
const SCALES: std::ops::RangeInclusive<f64> = 0.25..=8.0;
const MAX_USER_AGENT: usize = 2000;

/// What `prefers-color-scheme` matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorScheme {
    /// Dark text on a light ground.
    Light,
    /// Light text on a dark ground.
    Dark,
}

/// What is not set is left as the browser has it.
#[derive(Clone, Default)]
pub(crate) struct Device {
    pub(crate) viewport: Option<(u32, u32)>,
    pub(crate) scale: Option<f64>,
    pub(crate) is_mobile: bool,
    pub(crate) touch: Option<bool>,
    pub(crate) locale: Option<String>,
    pub(crate) timezone: Option<String>,
    pub(crate) user_agent: Option<String>,
    pub(crate) color_scheme: Option<ColorScheme>,
}

impl Device {
    pub(crate) fn has_touch(&self) -> bool {
        self.touch.unwrap_or(self.is_mobile)
    }

    /// The names of time zones are checked by the browser, which has the list.
    pub(super) fn check(&self) -> Result<(), Error> {
        if self.viewport.is_some_and(|(width, height)| !SIDES.contains(&width) || !SIDES.contains(&height)) {
            return Err(invalid("Each side of the viewport must be from 50 to 8192 pixels."));
        }
        if self.scale.is_some_and(|scale| !SCALES.contains(&scale)) {
            return Err(invalid("The scale must be from 0.25 to 8."));
        }
        if let Some(locale) = self.locale.as_ref().filter(|locale| !is_language_tag(locale)) {
            return Err(invalid(format!(
                "{} is no locale. Write a tag such as de-DE.",
                quoted(&clip(locale, 60))
            )));
        }
        if self.timezone.as_ref().is_some_and(|name| name.is_empty()) {
            return Err(invalid("The time zone is empty. Write a name such as Europe/Berlin."));
        }
        let is_header_value = |text: &String| {
            (1..=MAX_USER_AGENT).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        };
        if !self.user_agent.as_ref().is_none_or(is_header_value) {
            return Err(invalid(format!(
                "The user agent must be one line of 1 to {MAX_USER_AGENT} ASCII characters."
            )));
        }
        Ok(())
    }
}

fn is_language_tag(tag: &str) -> bool {
    let (language, mut rest) = (tag.split('-').next().unwrap_or_default(), tag.split('-').skip(1));
    tag.len() <= 60
        && (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && rest.all(|part| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_is_a_language_tag() {
        assert!(["de", "de-DE", "zh-Hant-TW", "es-419"].into_iter().all(is_language_tag));
        assert!(
            !["", "German", "de-", "de-DE.UTF-8", "de,en", "de\r\nX: y"].into_iter().any(is_language_tag)
        );
    }
}
