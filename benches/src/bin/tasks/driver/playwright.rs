//! Steps as Playwright MCP's calls. It has no batch, but fills several fields in one call.
//!
//! After an action it writes the page's snapshot to a file. Reading that would take a call, as `find` does,
//! and bring the whole page. So `find` is used, and no file is read or counted.

use serde_json::{Value, json};

use super::{Call, WAIT_SECONDS};
use crate::step::{Step, Target};

pub fn calls(steps: &[Step]) -> Vec<Call> {
    let mut calls: Vec<Call> = Vec::new();
    for (name, arguments) in steps.iter().flat_map(step_calls) {
        if name == "fill_form"
            && let Some(("fill_form", form)) = calls.last_mut()
            && let Some(fields) = form["fields"].as_array_mut()
        {
            fields.push(arguments["fields"][0].clone());
        } else {
            calls.push((name, arguments));
        }
    }
    calls
}

fn step_calls(step: &Step) -> Vec<Call> {
    let click = |target| ("click", json!({"target": locator(target)}));
    let press = |key: &str| ("press_key", json!({"key": key}));
    match step {
        Step::Open(url) => vec![("navigate", json!({"url": url}))],
        Step::Click(target) | Step::Check(target) => vec![click(target)],
        Step::RightClick(target) => vec![("click", json!({"target": locator(target), "button": "right"}))],
        Step::Choose(target, option) => vec![click(target), click(&Target::Text(option.clone()))],
        // Nothing writes to the clipboard, so a paste is no different from a fill.
        Step::Fill(target, text) | Step::Paste(target, text) => {
            let field = json!({"name": "field", "type": "textbox", "target": locator(target), "value": text});
            vec![("fill_form", json!({"fields": [field]}))]
        }
        Step::Submit(target, text) => {
            vec![("type", json!({"target": locator(target), "text": text, "submit": true}))]
        }
        Step::Append(target, text) => {
            vec![
                press("Control+End"),
                ("type", json!({"target": locator(target), "text": text, "slowly": true})),
            ]
        }
        Step::Press(key) => vec![press(key)],
        Step::WaitFor(text) => vec![("wait_for", json!({"text": text, "time": WAIT_SECONDS}))],
        Step::List(words) => {
            let alternatives: Vec<_> = words.iter().map(|word| regex::escape(word)).collect();
            vec![("find", json!({"regex": format!("/{}/i", alternatives.join("|"))}))]
        }
        Step::Read(words) | Step::ReadAll(words) => vec![("find", json!({"text": words}))],
    }
}

fn locator(target: &Target) -> Value {
    json!(match target {
        Target::Ref(reference) => reference.clone(),
        Target::Text(text) => format!("text={text:?} >> visible=true >> nth=0"),
        Target::Label(label) => format!("getByLabel({label:?})"),
        Target::Control(role, name) => format!("role={role}[name=/^{}/] >> nth=0", regex::escape(name)),
    })
}
