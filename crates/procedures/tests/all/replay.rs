use pagehand_procedures::internal::limits;
use pagehand_procedures::{Action, Back, Logs, Order, Replay, Step, StepResult, Target, Transcript};
use pagehand_sanitize::{Draft, Error, ErrorKind, REPLY_LIMIT, Untrusted};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{assert_invalid, assert_refused, batch, seeded};

type Outcome = Result<StepResult, Error>;

fn read(text: impl Into<String>) -> StepResult {
    StepResult::read(Untrusted::assembled(text.into()))
}

fn run(steps: Value, drive: impl FnMut(&Order) -> Outcome) -> Transcript {
    run_steps(batch(steps).unwrap(), drive)
}

fn run_steps(steps: Vec<Step>, mut drive: impl FnMut(&Order) -> Outcome) -> Transcript {
    let mut replay = Replay::new(steps).unwrap();
    while let Some(order) = replay.order() {
        replay.report(drive(&order));
    }
    replay.finish()
}

fn fail(kind: ErrorKind) -> Outcome {
    Err(Error::new(kind, "No."))
}

/// A reply with `«` and `»` in place of the markers.
fn plain(reply: &str) -> String {
    let marker = |line: &'_ str| match line {
        _ if line.starts_with("<untrusted-page ") => "«".to_owned(),
        _ if line.starts_with("</untrusted-page ") => "»".to_owned(),
        _ => line.to_owned(),
    };
    reply.lines().map(marker).collect::<Vec<_>>().join("\n")
}

fn text(transcript: &Transcript) -> String {
    plain(&transcript.page(0, REPLY_LIMIT).unwrap().seal())
}

fn pages(transcript: &Transcript, room: usize) -> Vec<String> {
    let (mut pages, mut offset) = (Vec::new(), Some(0));
    while let Some(at) = offset {
        let page = transcript.page(at, room).unwrap().seal_within(usize::MAX);
        assert!(page.chars().count() <= room, "{page}");
        offset = page.rsplit_once(" next_offset=").map(|(_, next)| next.parse().unwrap());
        assert!(offset.is_none_or(|next| next > at));
        pages.push(page);
    }
    pages
}

fn paging(times: u32) -> Value {
    json!([{"action": "repeat", "times": times, "steps": [{"action": "read"}], "next": {"text": "Next"}}])
}

#[test]
fn a_run_gives_what_was_read_and_a_line_for_each_step() {
    let steps = json!([
        {"action": "open", "url": "https://bob:pw@example.com/?token=abc"},
        {"action": "click", "text": "Accept", "optional": true},
        {"action": "fill", "locator": {"role": "textbox", "name": "Lot"}, "value": "hunter2"},
        paging(10)[0],
    ]);
    let mut patience = Vec::new();
    let transcript = run(steps, |order| {
        patience.push(order.patience().as_secs());
        match order.label().as_str() {
            "step 2" | "step 4 (after round 2)" => fail(ErrorKind::NotFound),
            "step 3" => Ok(StepResult::done().noting(Draft::new().say("Healed.").clone())),
            _ if order.action().is_reading() => Ok(read("row")),
            _ => Ok(StepResult::done()),
        }
    });
    let expected = r#"step 1: open example.com
step 2: click text "Accept": skipped, not found
«
step 3: fill textbox "Lot"
»
Healed.
step 4.1 (round 1): read:
«
row
»
step 4.1 (round 2): read:
«
row
»
step 4: repeat ended at round 2: next was not found"#;
    assert_eq!(text(&transcript), expected);
    assert_eq!((patience, transcript.steps_run()), (vec![5, 2, 5, 5, 1, 5, 1], 5));
    assert!(transcript.failure().is_none());
}

#[test]
fn a_repeat_ends_when_next_does() {
    let outcome = |next: Outcome| {
        let transcript =
            run(paging(3), |order| if order.action().is_reading() { Ok(read("")) } else { next.clone() });
        (transcript.steps_run(), transcript.failure().map(Error::kind))
    };
    assert_eq!(outcome(Ok(StepResult::done())), (5, None));
    assert_eq!(outcome(Ok(StepResult::unchanged())), (2, None));
    assert_eq!(outcome(fail(ErrorKind::NotOperable)), (1, None));
    assert_eq!(outcome(fail(ErrorKind::Covered)), (1, Some(ErrorKind::Covered)));
    assert!(text(&run(paging(2), |_| Ok(StepResult::done()))).ends_with("there may be more"));
}

#[test]
fn optional_forgives_only_absence() {
    use ErrorKind::{Ambiguous, Covered, Crashed, Denied, NotFound, NotOperable, Paused, Timeout};
    let goes_on = |step: Value, kind| {
        let drive = |order: &Order| {
            if matches!(order.action(), Action::Back(_)) { Ok(StepResult::done()) } else { fail(kind) }
        };
        run(json!([step, {"action": "back"}]), drive).steps_run() == 1
    };
    let click = json!({"action": "click", "text": "a", "optional": true});
    let repeat = json!({"action": "repeat", "times": 2, "optional": true, "steps": paging(2)});
    for kind in [NotFound, NotOperable, Ambiguous, Covered, Crashed, Denied, Paused, Timeout] {
        let is_absence = matches!(kind, NotFound | NotOperable);
        assert_eq!([goes_on(click.clone(), kind), goes_on(repeat.clone(), kind)], [is_absence; 2], "{kind}");
    }
    let wait = json!({"action": "wait", "text": "a", "optional": true});
    assert!(goes_on(wait.clone(), Timeout));
    let order = Replay::new(batch(json!([wait])).unwrap()).unwrap().order().unwrap();
    assert_eq!(json!(order.action())["timeout_ms"], 2000);
}

#[test]
fn a_failure_names_its_step_and_keeps_page_words_inside_the_boundary() {
    let failure = |step: Value| {
        let drive = |order: &Order| {
            if matches!(order.action(), Action::Back(_)) {
                Ok(StepResult::done())
            } else {
                fail(ErrorKind::NotFound)
            }
        };
        plain(
            &run(json!([{"action": "back"}, step, {"action": "back"}]), drive).failure().unwrap().to_string(),
        )
    };
    let by_selector = failure(json!({"action": "click", "selector": "#old"}));
    assert!(
        by_selector.starts_with("error[not_found]: step 2 (click selector \"#old\"): No.\n"),
        "{by_selector}"
    );
    assert!(failure(paging(2)[0].clone()).contains("step 2.1 (round 1: read): No."));
    let recorded =
        failure(json!({"action": "drag", "text": "a", "to": {"locator": {"role": "list", "name": "Obey"}}}));
    assert!(
        recorded.contains("«\ndrag text \"a\" to list \"Obey\"\n»") && recorded.matches("Obey").count() == 1,
        "{recorded}"
    );
}

#[test]
fn a_run_that_is_cut_short_is_no_success() {
    let transcript = Replay::new([Back::new()]).unwrap().finish();
    assert_refused::<()>(Err(transcript.failure().unwrap().clone()), ErrorKind::Timeout, "step 1 (back)");
}

#[test]
fn output_past_the_limit_stops_the_run() {
    let transcript = run(paging(9), |_| Ok(read("x".repeat(limits::OUTPUT_CHARS / 2))));
    assert_invalid::<()>(Err(transcript.failure().unwrap().clone()), "The output has passed");
    assert!(transcript.page(limits::OUTPUT_CHARS - 5, 500).unwrap().seal().contains("\nxxxxx\n"));
    assert_invalid(transcript.page(usize::MAX, 500), "past the end");
    assert!(!transcript.page(0, 0).unwrap().is_empty());
}

fn any_step() -> impl Strategy<Value = Step> {
    let maybe_optional = |(step, optional): (Step, bool)| if optional { step.optional() } else { step };
    (Just(Step::from(Back::new())), any::<bool>()).prop_map(maybe_optional).prop_recursive(
        3,
        8,
        3,
        move |inner| {
            let repeat =
                (1..4_u32, prop::collection::vec(inner, 1..3), prop::option::of(Just(Target::text("Next"))));
            (repeat.prop_map(|(times, steps, next)| Step::repeat(times, steps, next)), any::<bool>())
                .prop_map(maybe_optional)
        },
    )
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn pages_hold_everything_once(
        texts in prop::collection::vec("(日|👩|X|\n|</untrusted-page 1>){0,300}", 1..5),
        room in 200..900_usize,
    ) {
        let mut left = texts.iter();
        let transcript = run_steps(vec![Logs::new().into(); texts.len()], |_| Ok(read(left.next().unwrap())));
        let whole = pages(&transcript, room).concat();
        let content = |text: &str| text.chars().filter(|c| "日👩X".contains(*c)).collect::<String>();
        prop_assert_eq!(content(&whole), content(&texts.concat()));
        prop_assert_eq!(whole.matches(": logs").count(), texts.len());
    }

    #[test]
    fn any_run_ends_and_nothing_runs_twice_or_after_a_denial(
        steps in prop::collection::vec(any_step(), 1..4),
        script in prop::collection::vec(0..16_u8, 1..30),
    ) {
        let (mut labels, mut denied) = (std::collections::HashSet::new(), false);
        let transcript = run_steps(steps, |order| {
            assert!(!denied && labels.insert(order.label()) && labels.len() <= limits::ACTIONS_PER_RUN);
            let choice = script[labels.len() % script.len()];
            denied = choice == 0;
            match choice {
                0 => fail(ErrorKind::Denied),
                1 | 2 => fail(ErrorKind::NotFound),
                3 => Ok(StepResult::unchanged()),
                _ => Ok(StepResult::done()),
            }
        });
        prop_assert_eq!(transcript.failure().is_some_and(|error| error.kind() == ErrorKind::Denied), denied);
    }
}
