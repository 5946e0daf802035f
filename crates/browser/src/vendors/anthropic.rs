//! The requests and results of Anthropic's `browser_toolset_20260801`.

mod members;

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::clip;
use serde_json::{Map, Value, json};

use self::members::MEMBERS;
use super::advice::Names;
use super::executor::{Call, Executor, StepDone, join};
use super::screen::MAX_URL_CHARS;
use crate::output::{Notice, TabInfo};
use crate::toolset::shape::{tool_result, user};
use crate::toolset::{Reply, Shape, ToolCall, Turn};

const TOOLSET_NAME: &str = "browser";
/// The members whose result may hold nothing but a `browser_state` block.
const TAB_MEMBERS: [&str; 4] = ["new_tab", "list_tabs", "switch_tab", "close_tab"];

/// No member reads on past its first 50,000 characters.
pub(super) const BESIDE: &[&str] = &["browser_read"];

pub(super) const NAMES: Names = &[
    ("browser_open", "navigate"),
    ("browser_snapshot", "read_page"),
    ("browser_click", "left_click"),
    ("browser_fill", "form_input"),
    ("browser_press", "key"),
    ("browser_upload", "file_upload"),
    ("browser_tabs with op list", "list_tabs"),
];

/// The toolset, with each member switched on or off by whether the tool that serves it is offered.
pub(super) fn definition(is_offered: impl Fn(&str) -> bool) -> Value {
    let config = |&(member, tool): &(&str, Option<&str>)| {
        (member.to_owned(), json!({"enabled": tool.is_some_and(&is_offered)}))
    };
    json!({"type": "browser_toolset_20260801", "configs": MEMBERS.iter().map(config).collect::<Map<_, _>>()})
}

pub(super) async fn answer(executor: &Executor, said: &Value) -> Result<Vec<Value>, Error> {
    let calls = Shape::Anthropic.written_calls(said)?;
    let blocks = said.get("content").unwrap_or(said).as_array().into_iter().flatten();
    let toolsets: Vec<_> = blocks
        .filter(|block| block["type"] == "tool_use")
        .map(|block| block["toolset_name"].as_str())
        .collect();
    let (mut results, mut turn) = (Vec::new(), Turn::of(Shape::Anthropic, said));
    for (ToolCall { id, name, arguments }, toolset) in calls.into_iter().zip(toolsets) {
        let call = match toolset {
            None => Call::ordinary(&name, arguments),
            Some(TOOLSET_NAME) => {
                Call { name: &name, steps: members::translate(&name, &arguments), concern: None }
            }
            Some(other) => {
                Call { name: &name, steps: Err(super::input::unknown(other, "a toolset")), concern: None }
            }
        };
        let steps = executor.call(&mut turn, call).await.steps;
        let (reply, state) = match toolset {
            Some(_) => with_state(executor, &name, steps).await,
            None => (join(steps, executor.budget()), None),
        };
        let mut result = tool_result((&id, &reply));
        if let Some(content) = result["content"].as_array_mut() {
            content.extend(state);
        }
        if let Some(toolset) = toolset {
            result["toolset_name"] = toolset.into();
        }
        results.push(result);
    }
    Ok(if results.is_empty() { results } else { vec![user(results)] })
}

/// A member's reply, and the `browser_state` block if the tabs may have changed. A failure may not have one.
async fn with_state(executor: &Executor, member: &str, steps: Vec<StepDone>) -> (Reply, Option<Value>) {
    let is_tab_member = TAB_MEMBERS.contains(&member);
    let may_have_changed = steps.iter().any(|step| step.navigated || step.has_news());
    let notices: Vec<_> = steps.iter().flat_map(|step| step.notices.clone()).collect();
    let reply = join(steps, executor.budget());
    let has_state = is_tab_member || (may_have_changed && executor.toolset.session.config().tabs);
    if reply.error().is_some() || !has_state {
        return (reply, None);
    }
    match executor.tabs().await {
        Ok(tabs) if is_tab_member => {
            // There is no room for notices, so they wait for the next reply. The block says which tab is current.
            let is_told =
                |notice: &Notice| tabs.iter().any(|tab| *notice == Notice::of_current_tab(tab.number()));
            for notice in notices.into_iter().filter(|notice| !is_told(notice)) {
                executor.toolset.session.notify(notice);
            }
            (Reply::new(""), Some(browser_state(&tabs, member == "new_tab")))
        }
        Ok(tabs) => (reply, Some(browser_state(&tabs, false))),
        Err(error) if is_tab_member => (error.into(), None),
        Err(_) => (reply, None),
    }
}

/// `is_new` is whether the call has opened the current tab.
fn browser_state(tabs: &[TabInfo], is_new: bool) -> Value {
    let entry = |tab: &TabInfo| {
        let (id, url) = (tab.number().to_string(), clip(tab.url(), MAX_URL_CHARS));
        json!({"tab_id": id, "title": tab.title(), "url": url, "active": tab.is_current()})
    };
    let mut state = json!({"type": "browser_state", "tabs": tabs.iter().map(entry).collect::<Value>()});
    if let Some(opened) = tabs.iter().find(|tab| is_new && tab.is_current()) {
        state["state_changes"] = json!([{"type": "tab_opened", "tab_id": opened.number().to_string()}]);
    }
    state
}
