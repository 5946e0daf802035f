//! Translates the predefined functions of Gemini's `computerUse`, in both of its vocabularies.
//!
//! The SDK's types do not list them. Names, arguments and defaults are those of Google's
//! [reference agent](https://github.com/google-gemini/computer-use-preview).

use pagehand_procedures::{Back, Button, Click, Direction, Forward, Open, Press, Scroll, Wait, Write};
use pagehand_sanitize::Error;
use serde_json::Value;

use crate::vendors::input::{Input, chord, invalid, unknown};
use crate::vendors::screen::Screen;
use crate::vendors::step::{Point, Step, drag};

/// How far a scroll goes unless it says, in thousandths of the screen.
const DEFAULT_MAGNITUDE: f64 = 800.0;

/// `screen` is needed by the functions that take a point.
pub(super) fn translate(name: &str, arguments: &Value, screen: Option<Screen>) -> Result<Vec<Step>, Error> {
    let input = Input(arguments);
    let screen =
        || screen.ok_or_else(|| invalid("There is no screenshot that the point could be in. Call navigate."));
    let at = || point(input, ["x", "y"], screen()?);
    let click = |button, count| at().map(|[x, y]| Step::run(Click::at(x, y).button(button).count(count)));
    let write = || {
        let submit = input.optional("press_enter", Input::flag)?.unwrap_or(false);
        input.text("text").map(|text| Step::run(Write::new(text).submit(submit)))
    };
    let step = match name {
        // A screenshot answers every call.
        "open_web_browser" | "take_screenshot" => return Ok(Vec::new()),
        "navigate" => Step::run(Open::new(input.text("url")?)),
        "go_back" => Step::run(Back::new()),
        "go_forward" => Step::run(Forward::new()),
        "click" | "click_at" => click(Button::Left, 1)?,
        "double_click" => click(Button::Left, 2)?,
        "triple_click" => click(Button::Left, 3)?,
        "middle_click" => click(Button::Middle, 1)?,
        "right_click" => click(Button::Right, 1)?,
        "move" | "hover_at" => Step::MouseMove(at()?),
        "mouse_down" => Step::MouseDown(at()?),
        "mouse_up" => Step::MouseUp(at()?),
        "drag_and_drop" => {
            Step::run(drag(at()?, &[], point(input, ["destination_x", "destination_y"], screen()?)?)?)
        }
        "type" => write()?,
        "type_text_at" => {
            let mut steps = vec![click(Button::Left, 1)?];
            if input.optional("clear_before_typing", Input::flag)?.unwrap_or(true) {
                // Text replaces what is selected, so a field is not emptied for text that is then refused.
                steps.push(Step::run(Press::new("ControlOrMeta+a")));
                steps.extend(input.text("text")?.is_empty().then(|| Step::run(Press::new("Delete"))));
            }
            steps.push(write()?);
            return Ok(steps);
        }
        "press_key" => Step::run(Press::new(input.text("key")?)),
        "hotkey" => Step::run(Press::new(chord(&input.texts("keys")?))),
        "key_combination" => Step::run(Press::new(input.text("keys")?)),
        "scroll" | "scroll_at" => {
            let magnitude = input.optional("magnitude", Input::number)?.unwrap_or(DEFAULT_MAGNITUDE);
            let by = input.direction("direction")?.map(|step| step * magnitude);
            Step::run(Scroll::wheel(at()?, screen()?.scale_thousandths(by)))
        }
        "scroll_document" => {
            let read = |to: &Value| serde_json::from_value::<Direction>(to.clone()).ok();
            Step::run(Scroll::new().to(input.get("direction", "up, down, left or right", read)?))
        }
        "wait" => Step::run(Wait::ms(input.optional("seconds", Input::milliseconds)?.unwrap_or(1000))),
        "wait_5_seconds" => Step::run(Wait::ms(5000)),
        "search" => {
            return Err(invalid(
                "This browser has no search engine of its own. Call navigate with the address of one.",
            ));
        }
        "key_down" | "key_up" => {
            return Err(invalid("No key stays down between calls in this browser. Use hotkey or press_key."));
        }
        _ => return Err(unknown(name, "a function")),
    };
    Ok(vec![step])
}

fn point(input: Input<'_>, [x, y]: [&str; 2], screen: Screen) -> Result<Point, Error> {
    let thousandths = |name| {
        let read = |value: &Value| value.as_f64().filter(|number| (0.0..=1000.0).contains(number));
        // 1000 is the far edge, which is no longer in the viewport.
        input.get(name, "from 0 to 1000", read).map(|number| number.min(999.0))
    };
    Ok(screen.scale_thousandths([thousandths(x)?, thousandths(y)?]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::vendors::step::written;

    const SCREEN: Screen = Screen { shows: [1200.0, 800.0], pixels: [600.0, 400.0] };

    #[test]
    fn both_vocabularies_become_actions_in_css_pixels() {
        let click = json!({"action": "click", "x": 600.0, "y": 200.0});
        let cases = json!([
            ["click", {"x": 500, "y": 250, "intent": "Open it"}, [click]],
            ["click_at", {"x": 1000, "y": 0}, [{"action": "click", "x": 1198.0, "y": 0.0}]],
            ["type_text_at", {"x": 500, "y": 250, "text": "Hi", "press_enter": true},
                [click, {"action": "press", "key": "ControlOrMeta+a"}, {"action": "write", "value": "Hi", "submit": true}]],
            ["type_text_at", {"x": 500, "y": 250, "text": "Hi", "clear_before_typing": false},
                [click, {"action": "write", "value": "Hi"}]],
            ["scroll", {"x": 500, "y": 250, "direction": "down"}, [{"action": "scroll", "by": [0.0, 640.0], "x": 600.0, "y": 200.0}]],
            ["scroll_document", {"direction": "left"}, [{"action": "scroll", "to": "left"}]],
            ["hotkey", {"keys": ["control", "C"]}, [{"action": "press", "key": "control+c"}]],
            ["drag_and_drop", {"x": 0, "y": 0, "destination_x": 10, "destination_y": 10},
                [{"action": "drag", "x": 0.0, "y": 0.0, "to": {"x": 12.0, "y": 8.0}}]],
            ["wait", null, [{"action": "wait", "ms": 1000}]],
            ["take_screenshot", {}, []],
        ]);
        for case in cases.as_array().unwrap() {
            assert_eq!(
                written(translate(case[0].as_str().unwrap(), &case[1], Some(SCREEN))),
                case[2],
                "{case}"
            );
        }
    }

    #[test]
    fn what_cannot_be_done_is_refused_with_its_cause() {
        let refusal =
            |name, arguments: Value, screen| translate(name, &arguments, screen).unwrap_err().to_string();
        assert!(
            refusal("click", json!({"x": 1001, "y": 0}), Some(SCREEN)).contains("x must be from 0 to 1000")
        );
        assert!(refusal("click", json!({"x": 1, "y": 1}), None).contains("no screenshot"));
        assert!(refusal("key_down", json!({"key": "shift"}), None).contains("Use hotkey"));
        assert!(refusal("wait", json!({"seconds": 1e9}), None).contains("30 seconds"));
        assert!(refusal("long_press", json!({}), None).contains("is not a function"));
    }
}
