//! Secrets, masked URLs and parameters in stored procedures.

use pagehand_procedures::internal::{check_storable, mask_json};
use pagehand_procedures::{Param, Procedure, Replay, StepResult};
use pagehand_sanitize::{ErrorKind, Secrets};
use serde_json::{Value, json};

use crate::{assert_invalid, batch};

fn secret(value: &str) -> Secrets {
    let mut secrets = Secrets::none();
    secrets.insert("pin", value, ["example.com"]).unwrap();
    secrets
}

fn refusal(parts: &Value, value: &str) -> Option<ErrorKind> {
    let error = check_storable(parts, &secret(value)).err()?;
    assert!(!error.to_string().contains(value), "{error}");
    Some(error.kind())
}

#[test]
fn no_part_holds_a_secret_however_short() {
    for value in ["73", "tr0ub4dor"] {
        for parts in [
            json!({"name": value}),
            json!({"description": format!("Signs in with {value}.")}),
            json!({"params": [{"name": "a", "default": value}]}),
            json!({"params": [{"name": "a", "description": value}]}),
            json!({"steps": [{"action": "repeat", "steps": [{"action": "fill", "value": value}]}]}),
            json!({"steps": [{"action": "click", "locator": {"attributes": {value: "a"}}}]}),
        ] {
            assert_eq!(refusal(&parts, value), Some(ErrorKind::Denied), "{parts}");
            assert!(!mask_json(&parts, &secret(value)).to_string().contains(value));
        }
    }
    assert_eq!(refusal(&json!({"steps": [{"value": "a{{{{b"}]}), "a{{b"), Some(ErrorKind::Denied));
    let harmless =
        json!({"steps": [{"action": "click", "text": "Room 1730 {{{{", "count": 2}, {"value": "$pin"}]});
    assert_eq!(["73", "click", "2", "pin"].map(|value| refusal(&harmless, value)), [None; 4]);
}

#[test]
fn a_masked_url_is_neither_stored_nor_run() {
    let steps = |url| json!([{"action": "repeat", "times": 1, "steps": [{"action": "open", "url": url}]}]);
    for url in ["https://a.test/?token=***", "https://a.test/users/$pin"] {
        assert_invalid(check_storable(&json!({"steps": steps(url)}), &secret("tr0ub4dor")), "step 1.1");
    }
    let default = json!({"params": [{"name": "a", "default": "https://a.test/?token=***"}]});
    assert_invalid(check_storable(&default, &Secrets::none()), "default");
    let stored_earlier =
        Procedure::builder("old").template(steps("a.test/?token=***")[0].clone()).build().unwrap();
    assert_invalid(stored_earlier.bind([("", ""); 0]), "step 1.1: Part of its URL is masked");
}

#[test]
fn a_bound_target_knows_its_parameters() {
    let written = |name| {
        json!({"action": "repeat", "times": 2, "next": {"text": name}, "steps": [
            {"action": "drag", "text": "Card", "to": {"locator": {"name": name, "attributes": {"href": "/ana"}}}},
        ]})
    };
    let procedure = Procedure::builder("move").param(Param::required("who")).template(written("<<who>>"));
    let bound = procedure.build().unwrap().bind([("who", "Ben")]).unwrap();
    assert_eq!(json!(bound), json!([written("Ben")]));

    let mut replay = Replay::new(bound.clone()).unwrap();
    let mut marked = Vec::new();
    while let Some(order) = replay.order() {
        marked.push((
            order.action().target().unwrap().has_parameter(),
            order.page_turn().map(|turn| turn.is_first),
        ));
        replay.report(Ok(StepResult::done()));
    }
    assert_eq!(marked, [(false, None), (true, Some(true)), (false, None)]);
    let mut history = pagehand_procedures::internal::Recording::default();
    history.record(bound[0].clone(), |_| None, &Secrets::none());
    assert!(!history.lines(None)[0].contains("/ana"), "Ana's address was recorded with Ben's name");
}

#[test]
fn a_transcript_masks_the_secrets_in_its_steps() {
    let steps = batch(json!([{"action": "click", "text": "Hello tr0ub4dor"}])).unwrap();
    let transcript = Replay::new(steps).unwrap().masking(secret("tr0ub4dor")).finish();
    let shown = transcript.page(0, 999).unwrap().seal() + &transcript.failure().unwrap().to_string();
    assert_eq!(
        (shown.matches("Hello $pin").count(), shown.contains("edit_procedure")),
        (2, false),
        "{shown}"
    );
}

#[test]
fn a_dialog_is_expected_only_where_a_step_answers_it() {
    let (back, dialog) = (json!({"action": "back"}), json!({"action": "dialog", "accept": true}));
    let repeat = json!({"action": "repeat", "times": 1, "steps": [back]});
    let expects = |steps| Replay::new(batch(steps).unwrap()).unwrap().expects_dialog();
    let runs = [json!([back, dialog]), json!([repeat, dialog]), json!([back, back, dialog]), json!([back])];
    assert_eq!(runs.map(expects), [true, true, false, false]);
}
