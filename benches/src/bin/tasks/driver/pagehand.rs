//! Steps as pagehand's calls: one batch, unless there is only one step.

use serde_json::{Value, json};

use super::{Call, WAIT_SECONDS};
use crate::step::{Step, Target};

pub fn calls(steps: &[Step]) -> Vec<Call> {
    let calls: Vec<_> = steps.iter().flat_map(step_calls).collect();
    if calls.len() < 2 {
        return calls;
    }
    let as_step = |(action, mut arguments): Call| {
        arguments["action"] = json!(action);
        arguments
    };
    vec![("batch", json!({"steps": calls.into_iter().map(as_step).collect::<Vec<_>>()}))]
}

fn step_calls(step: &Step) -> Vec<Call> {
    let call = match step {
        Step::Open(url) => ("open", json!({"url": url})),
        Step::Click(target) => ("click", on(target, json!({}))),
        Step::RightClick(target) => ("click", on(target, json!({"button": "right"}))),
        Step::Check(target) => ("fill", on(target, json!({"value": "true"}))),
        Step::Choose(target, option) => ("select", on(target, json!({"option": option}))),
        Step::Fill(target, text) | Step::Paste(target, text) => ("fill", on(target, json!({"value": text}))),
        Step::Submit(target, text) => ("fill", on(target, json!({"value": text, "submit": true}))),
        Step::Append(target, text) => {
            let end = ("press", on(target, json!({"key": "Control+End"})));
            return vec![end, ("write", json!({"value": text}))];
        }
        Step::Press(key) => ("press", json!({"key": key})),
        Step::WaitFor(text) => ("wait", json!({"text": text, "timeout_ms": WAIT_SECONDS * 1000})),
        Step::List(words) => return words.iter().map(|word| ("snapshot", json!({"find": word}))).collect(),
        Step::Read(words) | Step::ReadAll(words) => ("read", json!({"find": words})),
    };
    vec![call]
}

fn on(target: &Target, mut arguments: Value) -> Value {
    match target {
        Target::Ref(reference) => arguments["ref"] = json!(reference),
        Target::Text(text) | Target::Label(text) => arguments["text"] = json!(text),
        Target::Control(role, name) => (arguments["role"], arguments["text"]) = (json!(role), json!(name)),
    }
    arguments
}
