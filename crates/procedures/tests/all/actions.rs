use pagehand_procedures::internal::limits;
use pagehand_procedures::{Action, Back, Batch, Click, Drag, Fill, Press, Step, Target, Tool, Wait};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

use crate::{assert_invalid, batch, seeded};

#[test]
fn loose_arguments_are_taken_as_meant() {
    let cases = json!([
        ["browser_click", {"ref": "12", "selector": null, "text": ""}, {"action": "click", "ref": 12}],
        ["click", {"index": "[12]", "count": 2.0}, {"action": "click", "ref": 12, "count": 2}],
        ["click", {"ref": 1, "index": "1", "button": "Left", "locator": {}}, {"action": "click", "ref": 1}],
        ["click", {"x": "1.5", "y": 2, "modifiers": "ctrl"}, {"action": "click", "modifiers": ["Control"], "x": 1.5, "y": 2.0}],
        ["click", {"locator": {"role": "button", "name": 7}}, {"action": "click", "locator": {"role": "button", "name": "7"}}],
        ["type", {"text": "Lot", "value": 17, "submit": "True"}, {"action": "fill", "text": "Lot", "value": "17", "submit": true}],
        ["fill", {"ref": 1, "value": ""}, {"action": "fill", "ref": 1, "value": ""}],
        ["select", {"ref": 1, "option": "[1]"}, {"action": "select", "ref": 1, "option": "[1]"}],
        ["select", {"ref": 1, "option": ""}, {"action": "select", "ref": 1, "option": ""}],
        ["select", {"ref": 1, "option": "", "options": "[\"a\", 2]"}, {"action": "select", "ref": 1, "options": ["a", "2"]}],
        ["drag", {"ref": 1, "to": "{\"index\": 2}", "by": []}, {"action": "drag", "ref": 1, "to": {"ref": 2}}],
        ["dialog", {"accept": true, "text": ""}, {"action": "dialog", "accept": true, "text": ""}],
        ["browse", {"action": "navigate", "url": "a.test", "ref": null, "key": ""}, {"action": "open", "url": "a.test"}],
        ["extract", "{\"offset\": \"0\"}", {"action": "read"}],
        ["back", null, {"action": "back"}],
        ["batch", {"offset": 9}, {"action": "batch", "offset": 9}],
        ["batch", {"steps": "[{\"action\": \"key\", \"key\": \"<\", \"optional\": \"true\"}]"},
            {"action": "batch", "steps": [{"action": "press", "key": "<", "optional": true}]}],
        ["run_procedure", {"name": "a", "params": {"n": 7, "e": "", "x": null}},
            {"action": "run_procedure", "name": "a", "params": {"n": "7", "e": ""}}],
        ["edit_procedure", {"name": "a", "params": [], "steps": []}, {"action": "edit_procedure", "name": "a", "params": []}],
    ]);
    for case in cases.as_array().unwrap() {
        let action = Action::parse(case[0].as_str().unwrap(), case[1].clone())
            .unwrap_or_else(|e| panic!("{case}: {e}"));
        assert_eq!(json!(action), case[2]);
        assert_eq!(case[2]["action"], action.name());
    }
}

#[test]
fn mistakes_say_what_to_do() {
    let cases = json!([
        ["browser_clik", {}, "Did you mean \"click\"?"],
        ["browse", {}, "action is missing"],
        ["click", [1], "must be a JSON object"],
        ["click", {}, "Say what to click"],
        ["click", {"x": 1}, "x and y go together"],
        ["click", {"x": 1e99, "y": 0}, "pixels"],
        ["click", {"ref": 1, "text": "a"}, "only one of"],
        ["click", {"ref": 1, "index": 2}, "only one of"],
        ["click", {"ref": -1}, "ref must be a whole number"],
        ["click", {"ref": 5_000_000_000_u64}, "ref must be a whole number"],
        ["click", {"ref": 1, "count": 4}, "from 1 to 3"],
        ["click", {"selecter": "a"}, "Did you mean \"selector\"?"],
        ["click", {"ref": 1, "button": "rihgt"}, "Did you mean \"right\"?"],
        ["click", {"locator": {"nmae": "a"}}, "Did you mean \"name\"?"],
        ["read", {"role": "main"}, "role only narrows"],
        ["read", {"limit": 0}, "at least 1"],
        ["hover", {}, "Say where to hover"],
        ["upload", {"paths": ["a"]}, "A target is needed"],
        ["fill", {"ref": 1}, "value is missing"],
        ["select", {"ref": 1}, "options must have"],
        ["links", {"regex": "("}, "unclosed group"],
        ["press", {"key": "Entr"}, "Did you mean \"Enter\"?"],
        ["drag", {"ref": 1, "by": [1]}, "list of 2"],
        ["drag", {"ref": 1}, "exactly one of"],
        ["wait", {"text": "a", "ms": 1}, "exactly one of"],
        ["wait", {"ms": 300_001}, "to 300000"],
        ["tabs", {"op": "switch"}, "tab is missing"],
        ["back", {"ref": 1}, "Unknown argument \"ref\""],
        ["batch", {}, "steps is missing"],
        ["batch", {"steps": "[{"}, "not valid JSON"],
        ["batch", {"steps": [{"action": "back"}], "offset": 5}, "would run again"],
        ["batch", {"steps": [{"action": "back"}, {"action": "pick"}]}, "step 2: pick cannot be a step"],
        ["batch", {"steps": [{"action": "repeat", "times": 2, "steps": [{"action": "back", "optinal": true}]}]},
            "step 1.1: Unknown argument \"optinal\". Did you mean \"optional\"?"],
        ["run_procedure", {"name": "a", "offset": 5}, "would run again"],
        ["edit_procedure", {"name": "a"}, "Nothing to change"],
        ["edit_procedure", {"name": "a", "rename": "b", "delete": true}, "delete alone"],
    ]);
    for case in cases.as_array().unwrap() {
        assert_invalid(Action::parse(case[0].as_str().unwrap(), case[1].clone()), case[2].as_str().unwrap());
    }
}

#[test]
fn a_value_is_in_no_error_and_no_debug_output() {
    for arguments in [
        json!({"value": "hunter2"}),
        json!({"ref": 1, "value": ["hunter2"]}),
        json!({"ref": 1, "vaule": "hunter2"}),
        json!({"ref": 1, "text": "hunter2"}),
        json!({"ref": 1, "value": "hunter2".repeat(limits::VALUE_CHARS)}),
        json!("{\"value\": \"hunter2"),
    ] {
        assert!(!Action::parse("fill", arguments).unwrap_err().to_string().contains("hunter2"));
    }
    assert!(!format!("{:?}", Action::from(Fill::new(1, "hunter2"))).contains("hunter2"));
}

#[test]
fn actions_built_in_rust_are_checked_too() {
    let mut press = Press::new("a");
    press.times = 0;
    assert_invalid(Action::from(press).validate(), "times");
    assert_invalid(Action::from(Click::at(f64::NAN, 0.0)).validate(), "pixels");
    assert_invalid(Action::from(Drag::to(1, Target::text(" "))).validate(), "text is empty");
    assert_invalid(Action::from(Wait::ms(u64::MAX)).validate(), "at most");
    assert_invalid(Action::from(Batch::new([Action::from(Batch::default())])).validate(), "cannot be a step");
    let endless = Step::repeat(0, [Back::new()], None);
    assert_invalid(Action::from(Batch::new([endless])).validate(), "step 1: times");
}

#[test]
fn steps_have_limits() {
    let back = json!({"action": "back"});
    let nest = |times: u32, depth| {
        (0..depth).fold(back.clone(), |step, _| json!({"action": "repeat", "times": times, "steps": [step]}))
    };
    batch(json!(vec![&back; limits::STEPS])).unwrap();
    assert_invalid(batch(json!(vec![&back; limits::STEPS + 1])), "more than 200 steps");
    assert_invalid(batch(json!(vec![nest(1, 1); 101])), "more than 200 steps");
    batch(json!([nest(2, limits::NESTING)])).unwrap();
    assert_invalid(batch(json!([nest(2, limits::NESTING + 1)])), "nest 3 deep");
    assert_invalid(batch(json!([nest(101, 1)])), "from 1 to 100");
    assert_invalid(batch(json!([nest(100, 2)])), "10000 actions");
}

#[test]
fn a_drag_has_two_targets() {
    let mut drag = Action::from(Drag::to(12, Target::selector("#old").role("list")));
    let shown: Vec<String> = drag.targets_mut().iter().map(ToString::to_string).collect();
    assert_eq!(shown, ["ref 12", r##"selector "#old" with role "list""##]);
}

fn any_value() -> impl Strategy<Value = Value> {
    let words = [
        "", "1", "[2]", "true", "a", "Enter", "down", "list", "ctrl", "back", "repeat", "<<a>>", "{", "[]",
        "a.test",
    ];
    let keys = ["action", "ref", "text", "name", "times", "steps", "attributes"];
    let leaf = prop_oneof![
        4 => select(words.to_vec()).prop_map(Value::from),
        2 => (0..4_u64).prop_map(Value::from),
        1 => select(vec![json!(null), json!(true), json!(-1), json!(0.5), json!(u64::MAX), json!({"action": "back"})]),
        1 => any::<String>().prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 6, 3, move |inner| {
        let object = prop::collection::vec((select(keys.to_vec()), inner.clone()), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            object.prop_map(Value::from_iter)
        ]
    })
}

fn any_call() -> impl Strategy<Value = (String, Value)> {
    let values = prop::collection::vec((any::<prop::sample::Index>(), any_value()), 0..4);
    (select(Tool::all()), values).prop_map(|(tool, values)| {
        let known = tool.input_schema()["properties"].as_object().into_iter().flat_map(Map::keys);
        let names: Vec<&str> = known.map(String::as_str).chain(["locator"]).collect();
        (
            tool.name().to_owned(),
            values.into_iter().map(|(index, value)| (*index.get(&names), value)).collect(),
        )
    })
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_call_is_refused_or_round_trips((tool, arguments) in any_call()) {
        if let Ok(action) = Action::parse(&tool, arguments) {
            prop_assert_eq!(&serde_json::from_value::<Action>(json!(action))?, &action);
            let step = Step::repeat(2, [Step::from(action).optional()], Some(Target::text("Next")));
            if Action::from(Batch::new([step.clone()])).validate().is_ok() {
                prop_assert_eq!(serde_json::from_value::<Step>(json!(step))?, step);
            }
        }
    }
}
