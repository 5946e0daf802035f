//! Which of our tabs, if any, opened a new one.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TargetInfo {
    pub(super) target_id: String,
    pub(super) browser_context_id: Option<String>,
    pub(super) opener_id: Option<String>,
    pub(super) url: String,
    pub(super) r#type: String,
}

/// One of our tabs.
pub(super) struct Candidate<'a> {
    pub(super) target: &'a str,
    pub(super) browser_context: Option<&'a str>,
    /// Whether a click in it has just asked for a new tab.
    pub(super) expects_new_tab: bool,
}

impl TargetInfo {
    pub(super) fn was_opened_by(&self, tab: &Candidate<'_>) -> bool {
        // A tab of another browser context has another user's cookies.
        self.browser_context_id.as_deref() == tab.browser_context
            && match &self.opener_id {
                Some(opener) => opener == tab.target,
                // A click with Control, or with the middle button, names no opener. Nor does a session's first
                // tab, which is blank.
                None => tab.expects_new_tab && self.url != "about:blank",
            }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn is_given(new_tab: Value, expects_new_tab: bool) -> bool {
        let ours = Candidate { target: "ours", browser_context: Some("ada"), expects_new_tab };
        serde_json::from_value::<TargetInfo>(new_tab).unwrap().was_opened_by(&ours)
    }

    #[test]
    fn a_tab_goes_to_its_opener_or_to_the_tab_that_expects_one() {
        assert!(is_given(json!({"browserContextId": "ada", "openerId": "ours"}), false));
        assert!(!is_given(json!({"browserContextId": "ada", "openerId": "theirs"}), true));
        assert!(is_given(json!({"browserContextId": "ada"}), true));
        assert!(!is_given(json!({"browserContextId": "ada"}), false));
        assert!(!is_given(json!({"browserContextId": "ada", "url": "about:blank"}), true));
    }

    #[test]
    fn a_tab_of_another_browser_context_is_never_given() {
        assert!(!is_given(json!({"browserContextId": "bob"}), true));
        assert!(!is_given(json!({"browserContextId": "bob", "openerId": "ours"}), true));
    }
}
