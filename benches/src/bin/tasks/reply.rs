//! Finds a control in a reply of any of the tools, by its role and the start of its name.

use regex::{Regex, escape};

use crate::step::Target;

/// The first such control: by its ref, or else by its name. An empty name matches any.
pub fn target(reply: &str, role: &str, name: &str) -> Option<Target> {
    let by_name = || shows_name(reply, role, name).then(|| Target::control(role, name));
    reference(reply, role, name).map(Target::Ref).or_else(by_name)
}

fn reference(reply: &str, role: &str, name: &str) -> Option<String> {
    let name = escape(name);
    let patterns = [
        // pagehand: `[3] button "Save"`
        format!(r#"(?m)^(?:\+ )?\[(\d+)\] {role} "{name}"#),
        // The peers: `- button "Save" [ref=e3]`
        format!(r#"- '?{role} "{name}.*?ref=(\w+)"#),
        // The peers, with the text in place of a name: `- combobox [ref=e3]: Labels`
        format!(r"- {role} \[.*?ref=(\w+).*?: {name}"),
        // Playwright MCP, with the text in a child on the next line.
        format!(r"- {role} \[.*?ref=(\w+).*:\n.*: {name}"),
    ];
    let unnamed = name.is_empty().then(|| format!(r"- {role} \[.*?ref=(\w+)"));
    unnamed.into_iter().chain(patterns).find_map(|pattern| {
        Some(Regex::new(&pattern).expect("the name is escaped").captures(reply)?[1].to_owned())
    })
}

/// Whether the name shows without a ref: as a line of the page's text, or on a disabled control.
fn shows_name(reply: &str, role: &str, name: &str) -> bool {
    !name.is_empty()
        && (reply.lines().any(|line| line == name) || reply.contains(&format!("- {role} {name:?}")))
}
