//! Selectors that could be used to spell out a secret.

/// Whether a CSS selector matches part of an attribute in which a page may repeat what was typed.
///
/// Asked over and over, `input[value^="a"]` would give a masked value away.
pub fn probes_attributes(selector: &str) -> bool {
    const HARMLESS: [&str; 7] = ["class", "id", "name", "type", "role", "data-testid", "for"];
    selector.split('[').skip(1).any(|rest| {
        let Some((name, _)) = rest.split_once('=') else { return false };
        // A comment could hide the operator, or end the brackets early.
        if name.contains("/*") || name.contains('\\') {
            return true;
        }
        let partial = name.strip_suffix(['^', '$', '*', '~', '|']).filter(|name| !name.contains(']'));
        partial.is_some_and(|name| !HARMLESS.contains(&name.trim().to_ascii_lowercase().as_str()))
    })
}

#[cfg(test)]
mod tests {
    use super::probes_attributes;

    #[test]
    fn only_partial_matches_of_telling_attributes_probe() {
        for selector in
            ["input[value^=a]", "form:has([ VALUE *='a'])", r"[\76 alue$=a]", "[value/*]*/^=a]", "a[href*=p]"]
        {
            assert!(probes_attributes(selector), "{selector}");
        }
        for selector in ["input[value=yes]", "[class*=row] > [disabled]", "#a", "[hidden] ~ [name^=q]"] {
            assert!(!probes_attributes(selector), "{selector}");
        }
    }
}
