//! Translates the members of Anthropic's browser toolset.

use pagehand_procedures::internal::limits;
use pagehand_procedures::{
    Back, Button, Click, Fill, Forward, Hover, Logs, Open, Press, Read, Reload, Responses, Screenshot,
    Scroll, Snapshot, TabOp, Tabs, Target, Upload, Wait, Write,
};
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;

use crate::vendors::input::{Input, invalid, modifiers, unknown};
use crate::vendors::step::{Point, READ_LIMIT, Step, drag};

/// How far one notch of the wheel scrolls, in CSS pixels.
const NOTCH: f64 = 100.0;
const DEFAULT_NOTCHES: u32 = 3;
const MAX_NOTCHES: u32 = 10;

/// Every member, and the tool that serves it.
pub(super) const MEMBERS: [(&str, Option<&str>); 31] = [
    ("navigate", Some("browser_open")),
    ("list_tabs", Some("browser_tabs")),
    ("new_tab", Some("browser_tabs")),
    ("switch_tab", Some("browser_tabs")),
    ("close_tab", Some("browser_tabs")),
    ("read_page", Some("browser_read")),
    ("get_page_text", Some("browser_read")),
    ("read_console", Some("browser_logs")),
    ("read_network", Some("browser_responses")),
    ("find", Some("browser_snapshot")),
    ("form_input", Some("browser_fill")),
    ("file_upload", Some("browser_upload")),
    ("scroll_to", Some("browser_scroll")),
    ("screenshot", Some("browser_screenshot")),
    ("zoom", Some("browser_screenshot")),
    ("left_click", Some("browser_click")),
    ("right_click", Some("browser_click")),
    ("middle_click", Some("browser_click")),
    ("double_click", Some("browser_click")),
    ("triple_click", Some("browser_click")),
    ("hover", Some("browser_hover")),
    ("left_click_drag", Some("browser_drag")),
    ("left_mouse_down", Some("browser_drag")),
    ("left_mouse_up", Some("browser_drag")),
    ("mouse_move", Some("browser_hover")),
    ("scroll", Some("browser_scroll")),
    ("type", Some("browser_write")),
    ("key", Some("browser_press")),
    ("hold_key", Some("browser_press")),
    ("wait", Some("browser_wait")),
    ("javascript_exec", None),
];

pub(super) fn translate(member: &str, input: &Value) -> Result<Vec<Step>, Error> {
    let input = Input(input);
    let mut steps = match member {
        // Every result of a member for tabs lists them.
        "list_tabs" => return Ok(Vec::new()),
        "new_tab" => return Ok(vec![Step::run(Tabs::new(TabOp::Open))]),
        "switch_tab" => return Ok(vec![Step::run(Tabs::new(TabOp::Switch).tab(tab(input, "tab_id")?))]),
        "close_tab" => return Ok(vec![Step::run(Tabs::new(TabOp::Close).tab(tab(input, "tab_id")?))]),
        "key" => keys(input)?,
        _ => vec![in_page(member, input)?],
    };
    if let Some(number) = input.optional("tab_id", tab)? {
        steps.insert(0, Step::EnterTab(number));
    }
    Ok(steps)
}

fn in_page(member: &str, input: Input<'_>) -> Result<Step, Error> {
    Ok(match member {
        "navigate" => match input.text("url")? {
            "back" => Step::run(Back::new()),
            "forward" => Step::run(Forward::new()),
            "reload" => Step::run(Reload::new()),
            url => Step::run(Open::new(url)),
        },
        "read_page" => read_page(input)?,
        "get_page_text" => Step::run(Read::new().main(true).controls(false).links(false).limit(READ_LIMIT)),
        "read_console" => Step::run(Logs::new()),
        "read_network" => Step::run(Responses::new()),
        "find" => {
            let words =
                |query: &Value| query.as_str().filter(|query| !query.trim().is_empty()).map(str::to_owned);
            Step::Find(input.get("query", "some words", words)?)
        }
        "form_input" => {
            let value = input.get("value", "a string, a number, true or false", |value| match value {
                Value::String(text) => Some(text.clone()),
                Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
                _ => None,
            })?;
            Step::run(Fill::new(element(input)?, value))
        }
        "file_upload" if input.optional("document_ids", Input::texts)?.is_some_and(|ids| !ids.is_empty()) => {
            return Err(invalid(
                "No documents are staged here. Give paths, which start in the upload folder.",
            ));
        }
        "file_upload" => Step::run(Upload::new(element(input)?, input.texts("paths")?)),
        "scroll_to" => Step::run(Scroll::new().target(element(input)?)),
        "screenshot" => Step::run(Screenshot::new()),
        "zoom" => {
            let region = input
                .get("region", "[x0, y0, x1, y1]", |region| serde_json::from_value(region.clone()).ok())?;
            Step::run(Screenshot::new().zoom(region))
        }
        "left_click" => click(input, Button::Left, 1)?,
        "right_click" => click(input, Button::Right, 1)?,
        "middle_click" => click(input, Button::Middle, 1)?,
        "double_click" => click(input, Button::Left, 2)?,
        "triple_click" => click(input, Button::Left, 3)?,
        "hover" if is_ref(input) => Step::run(Hover::new(element(input)?)),
        "hover" | "mouse_move" => Step::MouseMove(point(input)?),
        "left_click_drag" => Step::run(drag(input.object("from")?.point()?, &[], point(input)?)?),
        "left_mouse_down" => Step::MouseDown(point(input)?),
        "left_mouse_up" => Step::MouseUp(point(input)?),
        "scroll" => {
            let notches = input.optional("scroll_amount", |input, name| input.count(name, MAX_NOTCHES))?;
            let distance = NOTCH * f64::from(notches.unwrap_or(DEFAULT_NOTCHES));
            Step::run(Scroll::wheel(
                point(input)?,
                input.direction("scroll_direction")?.map(|step| step * distance),
            ))
        }
        "type" => Step::run(Write::new(input.text("text")?)),
        "hold_key" => Step::run(Press::new(input.text("text")?).hold_ms(input.milliseconds("duration")?)),
        "wait" => Step::run(Wait::ms(input.milliseconds("duration")?)),
        "javascript_exec" => {
            return Err(Error::new(
                ErrorKind::Denied,
                "This browser runs no script for a model. Use read_page.",
            ));
        }
        _ => return Err(unknown(member, "a member")),
    })
}

/// The view is no tree, so `depth` has no meaning. It always has what is outside the viewport.
fn read_page(input: Input<'_>) -> Result<Step, Error> {
    let target = input.optional("ref", reference)?;
    match input.optional("filter", Input::text)? {
        Some("interactive") => {
            let mut snapshot = Snapshot::new();
            snapshot.target = target;
            Ok(Step::run(snapshot))
        }
        None | Some("all") => {
            let mut read = Read::new().limit(READ_LIMIT);
            read.target = target;
            Ok(Step::run(read))
        }
        Some(_) => Err(invalid("filter must be all or interactive.")),
    }
}

fn click(input: Input<'_>, button: Button, count: u8) -> Result<Step, Error> {
    let click = if is_ref(input) {
        Click::new(element(input)?)
    } else {
        point(input).map(|[x, y]| Click::at(x, y))?
    };
    let held = modifiers(input.optional("modifiers", Input::text)?.unwrap_or_default())?;
    Ok(Step::run(click.button(button).count(count).modifiers(held)))
}

/// Spaces part the keys of a sequence, and `repeat` is for the whole of it.
fn keys(input: Input<'_>) -> Result<Vec<Step>, Error> {
    let text = input.text("text")?;
    let times = input.optional("repeat", |input, name| input.count(name, limits::PRESSES))?.unwrap_or(1);
    let sequence: Vec<_> = text.split_whitespace().collect();
    if sequence.len() <= 1 {
        return Ok(vec![Step::run(Press::new(text).times(times))]);
    }
    // One more than the limit is enough for the call to be refused.
    let presses = (0..times).flat_map(|_| &sequence).take(limits::STEPS + 1);
    Ok(presses.map(|&key| Step::run(Press::new(key))).collect())
}

fn is_ref(input: Input<'_>) -> bool {
    input.0["target"]["type"] == "ref"
}

fn element(input: Input<'_>) -> Result<Target, Error> {
    reference(input.object("target")?, "ref")
}

fn point(input: Input<'_>) -> Result<Point, Error> {
    input.object("target")?.point()
}

/// Replies show `[7]`, which no page can forge. A model that has learnt to write `ref_7` is understood too.
fn reference(input: Input<'_>, name: &str) -> Result<Target, Error> {
    input
        .get(name, "the number of an entry, such as \"7\" for [7]", |value| number(value, "ref_"))
        .map(Target::by_ref)
}

fn tab(input: Input<'_>, name: &str) -> Result<u32, Error> {
    input.get(name, "the id of an open tab, such as \"2\"", |value| number(value, "tab_"))
}

fn number(value: &Value, prefix: &str) -> Option<u32> {
    match value.as_str() {
        Some(text) => text.trim_matches(['[', ']', ' ']).trim_start_matches(prefix).parse().ok(),
        None => value.as_u64()?.try_into().ok(),
    }
}

#[cfg(test)]
mod tests {
    use pagehand_procedures::Tool;
    use serde_json::json;

    use super::*;
    use crate::vendors::step::written;

    #[test]
    fn each_member_becomes_its_actions() {
        let (at, by_ref) =
            (json!({"type": "coordinate", "x": 10, "y": 20}), json!({"type": "ref", "ref": "ref_7"}));
        let cases = json!([
            ["navigate", {"url": "back"}, [{"action": "back"}]],
            ["navigate", {"url": "example.com", "tab_id": "2"}, ["EnterTab(2)", {"action": "open", "url": "example.com"}]],
            ["close_tab", {"tab_id": "2"}, [{"action": "tabs", "op": "close", "tab": 2}]],
            ["read_page", {"filter": "interactive", "ref": "[7]"}, [{"action": "snapshot", "ref": 7}]],
            ["read_page", {"depth": 3, "ref": null}, [{"action": "read", "limit": 50_000}]],
            ["form_input", {"target": by_ref, "value": true}, [{"action": "fill", "ref": 7, "value": "true"}]],
            ["form_input", {"target": by_ref, "value": ""}, [{"action": "fill", "ref": 7, "value": ""}]],
            ["triple_click", {"target": at}, [{"action": "click", "count": 3, "x": 10.0, "y": 20.0}]],
            ["right_click", {"target": by_ref, "modifiers": "ctrl+shift"},
                [{"action": "click", "ref": 7, "button": "right", "modifiers": ["Control", "Shift"]}]],
            ["scroll", {"target": at, "scroll_direction": "up"}, [{"action": "scroll", "by": [0.0, -300.0], "x": 10.0, "y": 20.0}]],
            ["key", {"text": "Tab", "repeat": 3}, [{"action": "press", "key": "Tab", "times": 3}]],
            ["key", {"text": "ctrl+a Delete"}, [{"action": "press", "key": "ctrl+a"}, {"action": "press", "key": "Delete"}]],
            ["hold_key", {"text": "shift", "duration": 1.5}, [{"action": "press", "key": "shift", "hold_ms": 1500}]],
            ["zoom", {"region": [0, 0, 40, 30]}, [{"action": "screenshot", "zoom": [0.0, 0.0, 40.0, 30.0]}]],
        ]);
        for case in cases.as_array().unwrap() {
            assert_eq!(written(translate(case[0].as_str().unwrap(), &case[1])), case[2], "{case}");
        }
    }

    #[test]
    fn bad_input_is_refused_with_its_cause() {
        let cases = json!([
            ["left_click", {}, "target is missing"],
            ["left_click", {"target": {"type": "ref", "ref": "save"}}, "ref must be the number"],
            ["left_click", {"target": {"x": 1e300, "y": 0}}, "x and y must be within"],
            ["left_click", {"target": {"x": 1, "y": 1}, "modifiers": "hyper"}, "modifier"],
            ["left_mouse_down", {"target": {"x": -1e300, "y": 0}}, "x and y must be within"],
            ["wait", {"duration": -1}, "from 0 to 30 seconds"],
            ["key", {"text": "a b c", "repeat": 100}, "200 actions or keys at most"],
            ["key", {"text": "a Entr"}, "Enter"],
            ["zoom", {"region": [9, 9, 1, 1]}, "at least a pixel"],
            ["type", "text", "text is missing"],
            ["file_upload", {"document_ids": ["d"]}, "Give paths"],
            ["switch_tab", {"tab_id": "-1"}, "tab_id must be"],
        ]);
        for case in cases.as_array().unwrap() {
            let refusal = written(translate(case[0].as_str().unwrap(), &case[1]));
            assert!(
                refusal.as_str().is_some_and(|text| text.contains(case[2].as_str().unwrap())),
                "{case}: {refusal}"
            );
        }
    }

    #[test]
    fn every_member_is_translated_and_served_by_a_tool_that_exists() {
        for (member, tool) in MEMBERS {
            assert!(
                !written(translate(member, &json!({}))).to_string().contains("is not a member"),
                "{member}"
            );
            assert!(tool.is_none_or(|name| Tool::all().iter().any(|tool| tool.name() == name)), "{member}");
        }
        assert!(written(translate("fly", &json!({}))).to_string().contains("is not a member"));
    }
}
