//! The device that pages see.

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::{clip, quoted};
use serde_json::{Value, json};

use super::invalid;

/// The bounds of a side of the viewport, in CSS pixels.
const SIDES: std::ops::RangeInclusive<u32> = 50..=8192;
const SCALES: std::ops::RangeInclusive<f64> = 0.25..=8.0;
/// The longest user agent that is accepted.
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

    /// The parameters of `setUserAgentOverride`, if any setting needs it. `own` is the browser's user agent.
    pub(crate) fn user_agent_override(&self, own: &str) -> Option<Value> {
        if self.user_agent.is_none() && self.locale.is_none() && !self.is_mobile {
            return None;
        }
        let languages = self.locale.as_ref().map(|locale| match locale.split_once('-') {
            Some((language, _)) => format!("{locale},{language}"),
            None => locale.clone(),
        });
        let user_agent = self.user_agent.as_deref().unwrap_or(own);
        let hints = client_hints(user_agent, own, self.is_mobile);
        Some(json!({"userAgent": user_agent, "acceptLanguage": languages, "userAgentMetadata": hints}))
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

/// The client hints that go with a user agent. Without them, an override removes the browser's. What the user agent
/// does not tell is as the browser's `own` does.
fn client_hints(user_agent: &str, own: &str, is_mobile: bool) -> Value {
    const PLATFORMS: [(&str, &str); 7] = [
        ("Android", "Android"),
        ("iPhone", "iOS"),
        ("iPad", "iOS"),
        ("CrOS", "Chrome OS"),
        ("Windows", "Windows"),
        ("Macintosh", "macOS"),
        ("Linux", "Linux"),
    ];
    let platform_of =
        |text: &str| PLATFORMS.iter().find(|(word, _)| text.contains(word)).map(|(_, name)| *name);
    let is_mobile = is_mobile || user_agent.contains("Mobile");
    let mut hints = json!({
        "platform": platform_of(user_agent).or_else(|| platform_of(own)).unwrap_or_default(), "platformVersion": "",
        "architecture": "", "model": "", "mobile": is_mobile,
    });
    let version = user_agent.split_once("Chrome/").and_then(|(_, rest)| rest.split(' ').next());
    if let Some(version) = version.filter(|_| user_agent != own) {
        hints["brands"] = json!([{"brand": "Chromium", "version": version.split('.').next()}]);
        hints["fullVersionList"] = json!([{"brand": "Chromium", "version": version}]);
        hints["fullVersion"] = json!(version);
    }
    hints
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
