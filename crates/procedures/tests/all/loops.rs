//! `each`, `if` and `as`.

use pagehand_procedures::internal::Recording;
use pagehand_procedures::{
    Action, Click, Condition, Fill, Order, Procedure, Read, Replay, Responses, Rows, Step, StepResult,
    StepStatus, Target, Transcript,
};
use pagehand_sanitize::{Error, ErrorKind, REPLY_LIMIT, Secrets, Untrusted};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{batch, seeded};

/// Runs steps on a page whose table has these cells under `No`, and whose text is the first. Gives the other actions.
fn run(
    steps: Vec<Step>,
    cells: &[&str],
    secrets: &Secrets,
    holds: impl Fn(&Order) -> bool,
) -> (Vec<Action>, Transcript) {
    let (mut replay, mut done) = (Replay::new(steps).unwrap().masking(secrets.clone()), Vec::new());
    while let Some(order) = replay.order() {
        replay.report(Ok(match order.action() {
            _ if order.condition().is_some() && holds(&order) => StepResult::done(),
            _ if order.condition().is_some() => StepResult::unchanged(),
            _ if order.is_for_each() => {
                StepResult::rows(vec!["No".into()], cells.iter().map(|&cell| vec![cell.to_owned()]).collect())
            }
            Action::Read(_) => StepResult::read(Untrusted::assembled(cells[0].to_owned())),
            action => {
                done.push(action.clone());
                StepResult::done()
            }
        }));
    }
    (done, replay.finish())
}

fn fill(value: &str) -> Action {
    Fill::new(Target::text("Note"), value).into()
}

fn for_rows(value: &str) -> Vec<Step> {
    vec![Step::each_row("row", Rows::new().filter("No", ">0").columns(["No"]), [fill(value)])]
}

#[test]
fn a_condition_skips_a_round_and_each_step_has_its_status() {
    let close = Step::from(Click::new(Target::text("<<no>>")))
        .only_if(Condition::from(Target::text("<<no>>")).state("checked").gone());
    let holds = |order: &Order| order.condition().unwrap().target.by() == Target::text("b").by();
    let (done, transcript) =
        run(vec![Step::each_value("no", ["a", "b"], [close])], &[], &Secrets::none(), holds);
    assert_eq!(
        done.iter().map(|action| action.target().unwrap().to_string()).collect::<Vec<_>>(),
        [Target::text("b").to_string()]
    );
    let steps: Vec<_> =
        transcript.steps().iter().map(|step| (step.label(), step.action(), step.status())).collect();
    assert_eq!(
        steps,
        [
            ("step 1.1 (round 1)", "if", StepStatus::Skipped),
            ("step 1.1 (round 2)", "click", StepStatus::Done)
        ]
    );
    assert!(transcript.page(0, REPLY_LIMIT).unwrap().seal().contains("\"a\""));
}

#[test]
fn what_was_read_is_typed_and_other_brackets_stay_text() {
    let steps = vec![Step::from(Read::new()).named("code"), fill("<<code>> <<code|url>> <<other>>").into()];
    assert_eq!(run(steps, &["R 1"], &Secrets::none(), |_| true).0, [fill("R 1 R%201 <<other>>")]);
}

#[test]
fn a_page_cannot_spell_a_secret_or_name_a_column_that_it_lacks() {
    let secrets = Secrets::from_json(br#"{"pin": {"value": "hunter2", "hosts": ["a.test"]}}"#).unwrap();
    for (value, cell) in [("<<row.No>>", "$pin"), ("$<<row.No>>", "pin"), ("<<row.Sum>>", "1")] {
        let (done, transcript) = run(for_rows(value), &[cell], &secrets, |_| true);
        assert!(done.is_empty() && transcript.failure().is_some(), "{value}");
    }
}

#[test]
fn a_loop_that_would_pass_the_limit_does_not_begin() {
    let (done, transcript) = run(for_rows("x"), &["1"; 2001], &Secrets::none(), |_| true);
    assert_eq!((done.len(), transcript.failure().map(Error::kind)), (0, Some(ErrorKind::InvalidInput)));
}

#[test]
fn mistakes_are_refused_before_any_step_runs() {
    let back = json!([{"action": "back"}]);
    for step in [
        json!({"action": "each", "as": "r", "steps": back}),
        json!({"action": "each", "as": "r", "values": ["a"], "rows": {}, "steps": back}),
        json!({"action": "each", "as": "a b", "values": ["a"], "steps": back}),
        json!({"action": "back", "as": "r"}),
        json!({"action": "back", "if": {"text": "A", "state": "purple"}}),
        json!({"action": "rows", "where": {"No": " "}}),
        json!({"action": "responses", "path": "/a"}),
        json!({"action": "read", "file": "a.csv", "text": "A"}),
    ] {
        let error = batch(json!([step])).and_then(Replay::new).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput, "{step}");
    }
}

#[test]
fn a_recorded_loop_is_stored_and_runs_again_beside_a_parameter() {
    let mut recording = Recording::default();
    let steps = [
        for_rows("<<row.No>> <<x>>").remove(0),
        Responses::new().id(1).path("/a").into(),
        Rows::new().offset(5).into(),
    ];
    for step in steps {
        recording.record_in_run(step, &["row".to_owned()], |_| None, &Secrets::none());
    }
    let mut steps: Vec<Value> =
        recording.lines(None).iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    steps.push(json!({"action": "fill", "text": "Note", "value": "<<who>>"}));
    let stored = json!({"name": "p", "params": [{"name": "who"}], "steps": steps});
    let Ok(Action::StoreProcedure(procedure)) = Action::parse("store_procedure", stored) else {
        panic!("it is refused")
    };
    let bind = |procedure: &Procedure, who: &str| {
        procedure.bind(
            &[("who".to_owned(), who.to_owned())].into_iter().collect::<std::collections::BTreeMap<_, _>>(),
        )
    };
    assert_eq!(
        run(bind(&procedure, "Ana").unwrap(), &["7"], &Secrets::none(), |_| true).0,
        [fill("7 <<x>>"), fill("Ana")]
    );
    assert!(bind(&procedure, "<<row.No>>").is_err());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn each_cell_is_put_in_once_as_it_is(cells in prop::collection::vec("(<<row.No>>|[<>{}\"a-c.|]){1,6}", 0..8)) {
        let cells: Vec<_> = cells.iter().map(String::as_str).collect();
        let (done, transcript) = run(for_rows("(<<row.No>>)"), &cells, &Secrets::none(), |_| true);
        prop_assert!(transcript.failure().is_none());
        prop_assert_eq!(done, cells.iter().map(|cell| fill(&format!("({cell})"))).collect::<Vec<_>>());
    }
}

#[test]
fn rounds_that_find_nothing_share_a_line_and_its_advice() {
    let mut replay =
        Replay::new([Step::each_value("v", ["a", "b", "c", "d"], [Read::new().find("<<v>>")])]).unwrap();
    while replay.order().is_some() {
        let mut advice = pagehand_sanitize::Draft::new();
        advice.say("Try fewer words.");
        replay.report(Ok(StepResult::read(Untrusted::assembled(String::new())).noting(advice)));
    }
    let text = replay.finish().page(0, REPLY_LIMIT).unwrap().seal();
    assert!(text.matches("Try fewer").count() == 1 && text.contains("read ×3: nothing"), "{text}");
}

#[test]
fn rounds_that_change_nothing_and_find_nothing_share_a_line() {
    let steps: [Step; 2] = [Click::new(Target::text("Tab")).into(), Read::new().find("<<v>>").into()];
    let mut replay = Replay::new([Step::each_value("v", ["a", "b", "c", "d"], steps)]).unwrap();
    while let Some(order) = replay.order() {
        let is_read = matches!(order.action(), Action::Read(_));
        replay.report(Ok(if is_read {
            StepResult::read(Untrusted::default())
        } else {
            StepResult::unchanged()
        }));
    }
    let text = replay.finish().page(0, REPLY_LIMIT).unwrap().seal();
    let shared = "step 1.1 (round 2) to step 1.2 (round 4): click ×3: nothing changed; read ×3: nothing";
    assert!(text.lines().any(|line| line == shared), "{text}");
}
