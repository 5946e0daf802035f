//! Translates the actions of a `computer_call`.

use pagehand_procedures::{Back, Button, Click, Forward, Hover, Press, Scroll, Wait, Write};
use pagehand_sanitize::Error;
use serde_json::Value;

use crate::vendors::input::{Input, chord, invalid, modifiers, unknown};
use crate::vendors::screen::Screen;
use crate::vendors::step::{Point, Step, drag};

/// How long `wait` waits. It has no argument.
const WAIT_MS: u64 = 2000;

/// Points are pixels of the last `screen`, or CSS pixels if the model has been given none.
pub(super) fn translate(call: &Value, screen: Option<Screen>) -> Result<Vec<Step>, Error> {
    let actions = match (call["actions"].as_array(), &call["action"]) {
        (Some(actions), one) if !actions.is_empty() || one.is_null() => actions.as_slice(),
        (_, Value::Null) => return Err(invalid("actions is missing. Give a list of actions.")),
        (_, one) => std::slice::from_ref(one),
    };
    let scale = |point| screen.map_or(point, |screen| screen.scale_pixels(point));
    let numbered = actions.iter().enumerate().map(|(index, action)| {
        step(Input(action), &scale)
            .map_err(|error| error.context(format!("Nothing was done. Action {}: ", index + 1)))
    });
    numbered.filter_map(Result::transpose).collect()
}

/// A screenshot is no step, since one answers every call.
fn step(action: Input<'_>, scale: &impl Fn(Point) -> Point) -> Result<Option<Step>, Error> {
    let kind = action.text("type")?;
    let keys = chord(&action.optional("keys", Input::texts)?.unwrap_or_default());
    let point = || action.point().map(scale);
    let click = |button, count| {
        let [x, y] = point()?;
        Ok::<_, Error>(Step::run(Click::at(x, y).button(button).count(count).modifiers(modifiers(&keys)?)))
    };
    Ok(Some(match kind {
        "screenshot" => return Ok(None),
        "click" => match action.optional("button", Input::text)?.unwrap_or("left") {
            "left" => click(Button::Left, 1)?,
            "right" => click(Button::Right, 1)?,
            "wheel" => click(Button::Middle, 1)?,
            "back" => Step::run(Back::new()),
            "forward" => Step::run(Forward::new()),
            other => return Err(unknown(other, "a button")),
        },
        "double_click" => click(Button::Left, 2)?,
        "drag" | "move" | "scroll" if !keys.is_empty() => {
            return Err(invalid(format!(
                "This browser holds keys only during a click. Call {kind} without keys."
            )));
        }
        "drag" => {
            let points = action.get("path", "a list of points", Value::as_array)?.iter();
            match points
                .map(|point| Input(point).point().map(scale))
                .collect::<Result<Vec<_>, _>>()?
                .as_slice()
            {
                [from, via @ .., to] => Step::run(drag(*from, via, *to)?),
                _ => return Err(invalid("path must have two points at least.")),
            }
        }
        "move" => point().map(|[x, y]| Step::run(Hover::at(x, y)))?,
        "scroll" => Step::run(Scroll::wheel(
            point()?,
            scale([action.number("scroll_x")?, action.number("scroll_y")?]),
        )),
        "keypress" => Step::run(Press::new(keys)),
        "type" => Step::run(Write::new(action.text("text")?)),
        "wait" => Step::run(Wait::ms(WAIT_MS)),
        other => return Err(unknown(other, "an action")),
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::vendors::step::written;

    #[test]
    fn actions_keep_their_order_and_points_are_scaled_from_a_shrunk_picture() {
        let call = json!({"actions": [
            {"type": "screenshot"},
            {"type": "click", "button": "wheel", "x": 5, "y": 6, "keys": ["SHIFT"]},
            {"type": "click", "button": "back", "x": 0, "y": 0},
            {"type": "keypress", "keys": ["CTRL", "A"]},
            {"type": "scroll", "x": 1, "y": 2, "scroll_x": 0, "scroll_y": -50, "keys": null},
            {"type": "drag", "path": [{"x": 1, "y": 1}, {"x": 2, "y": 1}, {"x": 2, "y": 3}]},
        ]});
        let screen = Screen { shows: [2000.0, 1000.0], pixels: [1000.0, 500.0] };
        let expected = json!([
            {"action": "click", "button": "middle", "modifiers": ["Shift"], "x": 10.0, "y": 12.0},
            {"action": "back"},
            {"action": "press", "key": "CTRL+a"},
            {"action": "scroll", "by": [0.0, -100.0], "x": 2.0, "y": 4.0},
            {"action": "drag", "x": 2.0, "y": 2.0, "to": {"x": 4.0, "y": 6.0}, "via": [[4.0, 2.0]]},
        ]);
        assert_eq!(written(translate(&call, Some(screen))), expected);
        let single = json!({"action": {"type": "type", "text": "Hi"}});
        assert_eq!(written(translate(&single, None)), json!([{"action": "write", "value": "Hi"}]));
    }

    #[test]
    fn one_bad_action_refuses_the_whole_call() {
        let cases = json!([
            [{"type": "fly"}, "Action 2: \"fly\" is not an action"],
            [7, "type is missing"],
            [{"type": "click", "x": "3", "y": 3}, "x must be a number"],
            [{"type": "drag", "path": [{"x": 1, "y": 1}]}, "two points at least"],
            [{"type": "move", "x": 1, "y": 1, "keys": ["ALT"]}, "without keys"],
            [{"type": "keypress", "keys": []}, "key is missing"],
        ]);
        for case in cases.as_array().unwrap() {
            let refusal = written(translate(&json!({"actions": [{"type": "wait"}, case[0]]}), None));
            assert!(
                refusal.as_str().is_some_and(|text| text.contains(case[1].as_str().unwrap())),
                "{case}: {refusal}"
            );
        }
        assert!(translate(&json!({}), None).is_err());
    }
}
