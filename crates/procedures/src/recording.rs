//! The steps that succeeded, in a form that can be stored.

use std::collections::VecDeque;

use pagehand_sanitize::internal::is_relative_address;
use pagehand_sanitize::{Secrets, clean_url, parse_address};
use pagehand_snapshot::Locator;

use crate::arguments::{Arguments, InHistory};
use crate::step::{Body, Source};
use crate::{Action, By, Step, Target};

/// How many of its last steps a history keeps.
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
    /// Adds a step that has succeeded, in a form that can be replayed in another session: with the locators
    /// that `locator_of` gives for its refs, and placeholders for secrets. A repeat stays one step.
    ///
    /// Nothing is added if the history omits such an action, or a ref is unknown.
    pub fn record(&mut self, step: Step, locator_of: impl Fn(u32) -> Option<Locator>, secrets: &Secrets) {
        self.record_in_run(step, &[], locator_of, secrets);
    }

    /// The same for a step of a run whose steps give the names `variables`.
    pub fn record_in_run(
        &mut self,
        mut step: Step,
        variables: &[String],
        locator_of: impl Fn(u32) -> Option<Locator>,
        secrets: &Secrets,
    ) {
        if make_durable(&mut step, &locator_of, secrets) != Some(InHistory::Kept) {
            return;
        }
        let name = step.action().map_or("repeat", |action| action.name());
        let line = step.to_template(variables).to_string();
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

    /// A line of JSON for each step, or for the `last` so many, oldest first.
    pub fn lines(&self, last: Option<usize>) -> Vec<String> {
        let last = last.unwrap_or(usize::MAX);
        let dropped = (self.dropped > 0 && last > self.lines.len())
            .then(|| format!("[unread: {} older steps, past the limit of {MAX_STEPS}]", self.dropped));
        let kept = self.lines.iter().skip(self.lines.len().saturating_sub(last));
        dropped.into_iter().chain(kept.cloned()).collect()
    }

    /// Gives an `open` the whole address that its path led to. Any other step stays as it is.
    pub fn set_address(step: &mut Step, url: String) {
        if let Body::Act(Action::Open(open)) = &mut step.body {
            open.url = url;
        }
    }

    /// The refs that a step names, those inside a repeat too.
    pub fn references(step: &Step) -> Vec<u32> {
        let (action, inner) = (step.own_action(), step.inner());
        let targets = action.iter().flat_map(|action| action.arguments().targets());
        let own =
            targets.chain(step.condition.iter().map(|condition| &condition.target)).filter_map(|target| {
                match target.by() {
                    By::Ref(reference) => Some(*reference),
                    By::Selector(_) | By::Text(_) | By::Locator(_) | By::Cell | By::Viewport => None,
                }
            });
        own.chain(inner.iter().flat_map(Self::references)).collect()
    }
}

/// `None` if a ref is unknown. Inside a repeat, even what the history omits stays as it was written.
fn make_durable(
    step: &mut Step,
    locator_of: &dyn Fn(u32) -> Option<Locator>,
    secrets: &Secrets,
) -> Option<InHistory> {
    if let Body::Repeat { steps, .. } | Body::Each { steps, .. } = &mut step.body {
        for inner in steps {
            _ = make_durable(inner, locator_of, secrets)?;
        }
    }
    let (in_history, mut targets) = match &mut step.body {
        Body::Act(action) => (action.arguments_mut().mask_for_history(secrets), action.targets_mut()),
        Body::Repeat { next, .. } => (InHistory::Kept, next.iter_mut().collect()),
        Body::Each { source: Source::Rows(rows), .. } => {
            _ = rows.mask_for_history(secrets);
            (InHistory::Kept, rows.targets_mut())
        }
        Body::Each { source: Source::Values(values), .. } => {
            values.iter_mut().for_each(|value| mask(value, secrets));
            (InHistory::Kept, Vec::new())
        }
    };
    targets.extend(step.condition.as_mut().map(|condition| &mut condition.target));
    for target in targets {
        if let By::Ref(reference) = target.by() {
            *target = Target::locator(locator_of(*reference)?);
        }
        target.mask(secrets);
    }
    Some(in_history)
}

/// Replaces each secret in `text` by its placeholder.
pub(crate) fn mask(text: &mut String, secrets: &Secrets) {
    *text = secrets.mask(text).into_owned();
}

/// An address without its credentials, tokens and secrets. A `data:` URL stays whole, apart from secrets.
pub(crate) fn storable_url(address: &str, secrets: &Secrets) -> String {
    match parse_address(address) {
        Ok(url) if url.scheme() != "data" => clean_url(url.as_str(), secrets),
        Err(_) if is_relative_address(address) => clean_url(address, secrets),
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
            let locator_of = |reference| (reference == 7).then(|| Locator::named("More"));
            recording.record(serde_json::from_value(step).unwrap(), locator_of, &secrets);
        }
        recording.lines(None)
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
            json!({"action": "links", "regex": "tr0ub4dor"}),
            json!({"action": "upload", "selector": "#a", "paths": ["tr0ub4dor.txt"]}),
            json!({"action": "click", "selector": "[title=tr0ub4dor]"}),
            json!({"action": "click", "locator": {"attributes": {"href": "/tr0ub4dor"}}}),
            json!({"action": "repeat", "times": 2, "steps": [{"action": "snapshot", "find": "tr0ub4dor"}]}),
        ]);
        assert_eq!((lines.len(), lines.concat().matches("$pin").count()), (13, 13), "{lines:?}");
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
    fn a_repeat_stays_as_it_was_written_but_for_its_refs() {
        let steps = json!([{"action": "screenshot"}, {"action": "click", "text": "OK", "optional": true}]);
        let repeat = |next| json!({"action": "repeat", "times": 9, "steps": steps, "next": next});
        assert_eq!(
            recorded([repeat(json!({"ref": 7}))]),
            [repeat(json!({"locator": {"name": "More"}})).to_string()]
        );
        assert_eq!(Recording::references(&serde_json::from_value(repeat(json!({"ref": 7}))).unwrap()), [7]);
    }

    #[test]
    fn last_gives_the_newest_steps() {
        let recording = Recording { lines: ["a", "b", "c"].map(String::from).into(), dropped: 1 };
        assert_eq!(recording.lines(Some(2)), ["b", "c"]);
        assert_eq!(recording.lines(Some(9)).len(), 4);
    }

    #[test]
    fn what_passes_a_limit_is_declared() {
        let long = json!({"action": "fill", "text": "Note", "value": "x".repeat(MAX_STEP_CHARS)});
        let lines = recorded(std::iter::repeat_n(json!({"action": "back"}), MAX_STEPS + 1).chain([long]));
        assert_eq!(lines[0], "[unread: 2 older steps, past the limit of 1000]");
        assert_eq!(lines[MAX_STEPS], "[unread: a fill step longer than 15000 characters]");
    }
}
