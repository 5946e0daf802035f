//! `pagehand skill`: the guide for an agent in a shell.

use pagehand::{Error, Tool};
use serde_json::{Value, json};

use crate::options::Options;
use crate::terminal::Terminal;

const TARGET: [&str; 7] = ["ref", "selector", "text", "role", "in", "column", "nth"];

/// The tools are listed from their definitions, so the guide cannot fall behind them.
pub(crate) fn print(options: &Options) -> Result<(), Error> {
    let tools: String = Tool::all().iter().map(entry).collect();
    let guide = format!("{}{tools}", include_str!("skill.md"));
    Terminal::new(options).print_either(&guide, json!({"skill": guide}))
}

/// Such as ``- `fill TARGET value submit?`: Replace …``.
fn entry(tool: &Tool) -> String {
    let schema = tool.input_schema();
    let has_target = TARGET.iter().all(|name| schema["properties"].get(name).is_some());
    let mut words = vec![tool.name().trim_start_matches("browser_").to_owned()];
    words.extend(has_target.then(|| "TARGET".to_owned()));
    for (name, argument) in schema["properties"].as_object().into_iter().flatten() {
        if has_target && TARGET.contains(&name.as_str()) {
            continue;
        }
        let is_required =
            schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let choices: Vec<_> =
            argument["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let choices = if choices.is_empty() { String::new() } else { format!("={}", choices.join("|")) };
        words.push(format!("{name}{}{choices}", if is_required { "" } else { "?" }));
    }
    format!("- `{}`: {}\n", words.join(" "), tool.description_without_prefixes())
}
