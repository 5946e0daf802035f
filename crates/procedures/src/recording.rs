//! The steps that succeeded, in a form that can be stored.

use std::collections::VecDeque;

use pagehand_sanitize::{Secrets, clean_url, parse_address};
use pagehand_snapshot::Refs;

use crate::arguments::InHistory;
use crate::{Action, By, Step, Target};

const MAX_STEPS: usize = 1000;
/// A longer step could not be shown in a reply, in characters.
const MAX_STEP_CHARS: usize = 15_000;

/// The last steps of a session.
#[derive(Debug, Default)]
pub struct Recording {
    lines: VecDeque<String>,
    dropped: usize,
}

impl Recording {
    /// Adds a [durable](Self::durable) step that has succeeded.
    pub fn record(&mut self, step: Action) {
        let name = step.name();
        let line = Step::from(step).to_history_json();
        let fits = line.chars().count() <= MAX_STEP_CHARS;
        self.lines.push_back(if fits {
            line
        } else {
            format!("[unread: a {name} step longer than {MAX_STEP_CHARS} characters]")
        });
        if self.lines.len() > MAX_STEPS {
            self.lines.pop_front();
            self.dropped += 1;
        }
    }

    /// A line of JSON for each step, oldest first.
    pub fn lines(&self) -> Vec<String> {
        let dropped = (self.dropped > 0)
            .then(|| format!("[unread: {} older steps, past the limit of {MAX_STEPS}]", self.dropped));
        dropped.into_iter().chain(self.lines.iter().cloned()).collect()
    }

    /// The action as a step that can be replayed in another session: with locators for refs, and placeholders
    /// for secrets. `None` if the history omits such an action, or a ref is unknown.
    pub fn durable(action: &Action, refs: &Refs, secrets: &Secrets) -> Option<Action> {
        let mut step = action.clone();
        if step.arguments_mut().mask_for_history(secrets) == InHistory::Omitted {
            return None;
        }
        for target in step.targets_mut() {
            *target = match target.by() {
                By::Ref(reference) => Target::locator(refs.locator(*reference)?),
                By::Text(text) => match target.wanted_role() {
                    Some(role) => Target::text(secrets.mask(text)).role(role),
                    None => Target::text(secrets.mask(text)),
                },
                By::Selector(_) | By::Locator(_) => continue,
            };
        }
        Some(step)
    }
}

/// Replaces each secret in `text` by its placeholder.
pub(crate) fn mask(text: &mut String, secrets: &Secrets) {
    *text = secrets.mask(text).into_owned();
}

/// An address without its credentials, tokens and secrets. A `data:` URL stays whole, apart from secrets.
pub(crate) fn storable_url(address: &str, secrets: &Secrets) -> String {
    match parse_address(address) {
        Ok(url) if url.scheme() != "data" => clean_url(url.as_str(), secrets),
        _ => secrets.mask(address).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn recorded(steps: impl IntoIterator<Item = serde_json::Value>) -> Vec<String> {
        let mut secrets = Secrets::none();
        secrets.insert("pin", "tr0ub4dor", ["example.com"]).unwrap();
        let mut recording = Recording::default();
        for step in steps {
            let action = Action::parse("browse", step).unwrap();
            if let Some(step) = Recording::durable(&action, &Refs::new(), &secrets) {
                recording.record(step);
            }
        }
        recording.lines()
    }

    #[test]
    fn no_step_holds_a_secret_or_a_credential() {
        let lines = recorded([
            json!({"action": "open", "url": "https://bob:tr0ub4dor@example.com/"}),
            json!({"action": "fill", "text": "tr0ub4dor", "value": "tr0ub4dor"}),
            json!({"action": "select", "selector": "#a", "option": "tr0ub4dor"}),
            json!({"action": "dialog", "accept": true, "text": "tr0ub4dor"}),
            json!({"action": "read", "find": "tr0ub4dor"}),
            json!({"action": "links", "filter": "tr0ub4dor"}),
            json!({"action": "wait", "text": "tr0ub4dor"}),
            json!({"action": "scroll", "until": "tr0ub4dor"}),
        ]);
        assert_eq!((lines.len(), lines.concat().matches("$pin").count()), (8, 8), "{lines:?}");
        assert!(!lines.concat().contains("tr0ub4dor") && !lines[0].contains("bob"), "{lines:?}");
    }

    #[test]
    fn a_look_a_later_chunk_and_an_unknown_ref_are_no_steps() {
        let steps = [
            json!({"action": "snapshot"}),
            json!({"action": "read", "offset": 9}),
            json!({"action": "click", "ref": 1}),
        ];
        assert_eq!(recorded(steps), [""; 0]);
    }

    #[test]
    fn what_passes_a_limit_is_declared() {
        let long = json!({"action": "fill", "text": "Note", "value": "x".repeat(MAX_STEP_CHARS)});
        let lines = recorded(std::iter::repeat_n(json!({"action": "back"}), MAX_STEPS + 1).chain([long]));
        assert_eq!(lines[0], "[unread: 2 older steps, past the limit of 1000]");
        assert_eq!(lines[MAX_STEPS], "[unread: a fill step longer than 15000 characters]");
    }
}
