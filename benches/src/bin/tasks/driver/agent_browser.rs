//! Steps as agent-browser's calls, one by one or in a batch.

use serde_json::{Value, json};

use super::{Call, WAIT_SECONDS};
use crate::step::{Step, Target};

/// A command as a call of its own, and as the words that a batch takes.
struct Command(Call, Vec<String>);

impl Command {
    fn new(tool: &'static str, arguments: Value, words: &[&str]) -> Self {
        Self((tool, arguments), words.iter().map(|&word| word.to_owned()).collect())
    }
}

pub fn calls(steps: &[Step]) -> Vec<Call> {
    steps.iter().flat_map(commands).map(|Command(call, _)| call).collect()
}

pub fn batched_calls(steps: &[Step]) -> Vec<Call> {
    let batch: Vec<_> = steps.iter().flat_map(commands).map(|Command(_, words)| words).collect();
    if batch.len() < 2 { calls(steps) } else { vec![("batch", json!({"commands": batch, "bail": true}))] }
}

/// The snapshots, texts and errors in the JSON that answers a batch.
pub fn decode_batch(reply: &str) -> Option<String> {
    let results = serde_json::Deserializer::from_str(reply).into_iter::<Vec<Value>>().next()?.ok()?;
    let texts = results
        .iter()
        .flat_map(|step| [&step["result"]["snapshot"], &step["result"]["content"], &step["error"]]);
    Some(texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
}

fn commands(step: &Step) -> Vec<Command> {
    let click = |target| act("click", target, None);
    match step {
        Step::Open(url) => vec![Command::new("open", json!({"url": url}), &["open", url])],
        Step::Click(target) | Step::Check(target) => vec![click(target)],
        Step::RightClick(target) => vec![
            act("hover", target, None),
            Command::new("mouse_down", json!({"button": "right"}), &["mouse", "down", "right"]),
            Command::new("mouse_up", json!({"button": "right"}), &["mouse", "up", "right"]),
        ],
        Step::Choose(target, option) => {
            vec![click(target), wait_for(option), click(&Target::Text(option.clone()))]
        }
        Step::Fill(target, text) => vec![act("fill", target, Some(text))],
        Step::Submit(target, text) => vec![act("fill", target, Some(text)), press("Enter")],
        Step::Paste(target, text) => vec![
            Command::new("clipboard_write", json!({"text": text}), &["clipboard", "write", text]),
            act("focus", target, None),
            press("Control+v"),
        ],
        Step::Append(_, text) => vec![
            press("Control+End"),
            Command::new("keyboard_insert_text", json!({"text": text}), &["keyboard", "inserttext", text]),
        ],
        Step::Press(key) => vec![press(key)],
        Step::WaitFor(text) => vec![wait_for(text)],
        Step::List(_) => vec![Command::new("snapshot", json!({}), &["snapshot", "-i"])],
        // A filter gives only the first match on a page without headings, and a read does not wait for a
        // page that is loading.
        Step::ReadAll(_) => vec![
            Command::new("wait_for_load", json!({"state": "load"}), &["wait", "--load", "load"]),
            Command::new("read", json!({}), &["read"]),
        ],
        Step::Read(words) => {
            vec![Command::new("read", json!({"filter": words}), &["read", "--filter", words])]
        }
    }
}

fn press(key: &str) -> Command {
    Command::new("press", json!({"key": key}), &["press", key])
}

fn wait_for(text: &str) -> Command {
    let timeout = WAIT_SECONDS * 1000;
    let words = ["wait", "--text", text, "--timeout", &timeout.to_string()];
    Command::new("wait_for_text", json!({"text": text, "waitTimeoutMs": timeout}), &words)
}

/// An action on a ref, or the same through `find`.
fn act(action: &'static str, target: &Target, text: Option<&str>) -> Command {
    let find = |locator: &str, value: &str| {
        let arguments = json!({"locator": locator, "value": value, "action": action});
        Command::new("find", arguments, &["find", locator, value, action])
    };
    let Command((tool, mut arguments), mut words) = match target {
        Target::Ref(reference) => {
            let selector = format!("@{reference}");
            Command::new(action, json!({"selector": selector}), &[action, &selector])
        }
        Target::Text(text) => find("text", text),
        Target::Label(label) => find("label", label),
        Target::Control(role, name) => {
            let arguments = json!({"locator": "role", "value": role, "action": action, "name": name});
            Command::new("find", arguments, &["find", "role", role, action, "--name", name])
        }
    };
    if let Some(text) = text {
        arguments["text"] = json!(text);
        words.push(text.to_owned());
    }
    Command((tool, arguments), words)
}
