//! The oldest browser that pagehand works with.

use pagehand_sanitize::{Error, ErrorKind};

/// `Page.frameStartedNavigating`, the newest thing that we use, came with this version.
const OLDEST_MAJOR: u32 = 134;

/// Refuses a product such as `Chrome/125.0.6422.60`. Edge has Chrome's major versions. Any other name is let pass.
pub(super) fn check(product: &str) -> Result<(), Error> {
    let (name, version) = product.split_once('/').unwrap_or_default();
    let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    match major.filter(|_| ["Chrome", "HeadlessChrome", "Chromium", "Edg"].contains(&name)) {
        Some(major) if major < OLDEST_MAJOR => {
            let message = format!(
                "The browser is version {major}, and pagehand needs Chrome, Chromium or Edge {OLDEST_MAJOR} or later. \
                 Update it, or choose another."
            );
            Err(Error::new(ErrorKind::BrowserUnavailable, message))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_browser_that_is_known_to_be_too_old_is_refused() {
        let products =
            ["HeadlessChrome/133.0.1", "Edg/99.0", "Chrome/134.0.6998.35", "Chrome/1000.0", "Other/1.0", ""];
        assert_eq!(
            products.map(|product| super::check(product).is_ok()),
            [false, false, true, true, true, true]
        );
    }
}
