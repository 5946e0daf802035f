use std::time::{Duration, Instant};

use pagehand_snapshot::internal::{Activity, Settle, Signal, Verdict};
use serde_json::json;

fn acting(now: Instant) -> Settle {
    let mut settle = Settle::new(now);
    settle.begin(now);
    settle
}

#[test]
fn a_driver_that_gives_up_can_say_what_the_page_is_doing() {
    let now = Instant::now();
    let mut settle = acting(now);
    assert_eq!(settle.pending().to_string(), "it is still changing");
    for (signal, words) in [
        (Signal::RequestStarted { id: "1", what: "GET /a" }, "1 request is still running"),
        (Signal::RequestStarted { id: "2", what: "GET /b" }, "2 requests are still running"),
        (Signal::NavigationStarted, "it is still loading"),
        (Signal::NavigationEnded, "2 requests are still running"),
    ] {
        settle.handle(signal, now);
        assert_eq!(settle.pending().to_string(), words);
    }
    settle.end(now);
    assert_eq!(settle.verdict(now), Verdict::Probe);
}

#[test]
fn further_input_gets_its_own_time() {
    let start = Instant::now();
    let (mut settle, later) = (acting(start), start + Duration::from_secs(60));
    assert!(matches!(settle.verdict(later), Verdict::Busy(_)));
    settle.restart(later);
    assert_eq!(settle.verdict(later), Verdict::Probe);
}

#[test]
fn a_transition_in_any_frame_holds_the_reply() {
    let now = Instant::now();
    let (mut settle, mut activity) = (acting(now), Activity::default());
    activity.merge(
        serde_json::from_value(json!({"moved": false, "downloads": false, "animating": 50, "timers": []}))
            .unwrap(),
    );
    settle.observe(&activity, now);
    assert_eq!(settle.verdict(now), Verdict::Wait(now + Duration::from_millis(50)));
}
