use proptest::prelude::*;

use super::activity::Timer;
use super::*;
use crate::testing::seeded;

mod messages;

struct Tab {
    settle: Settle,
    now: Instant,
}

impl Tab {
    fn idle() -> Self {
        let now = Instant::now();
        Self { settle: Settle::new(now), now }
    }

    fn acting() -> Self {
        let mut tab = Self::idle();
        tab.settle.begin(tab.now);
        tab
    }

    fn see(&mut self, signal: Signal<'_>) -> &mut Self {
        self.settle.handle(signal, self.now);
        self
    }

    fn after(&mut self, milliseconds: u64) -> &mut Self {
        self.now += Duration::from_millis(milliseconds);
        self
    }

    /// The verdict once any probe has found `activity`.
    fn with(&mut self, activity: Activity) -> Verdict {
        if self.settle.verdict(self.now) == Verdict::Probe {
            self.settle.observe(&activity, self.now);
        }
        self.settle.verdict(self.now)
    }

    fn calm(&mut self) -> Verdict {
        self.with(Activity::default())
    }
}

fn timer(delay: f64, rounds: u32, habitual: bool) -> Activity {
    Activity { timers: vec![Timer { delay, remaining: delay, rounds, habitual }], ..Activity::default() }
}

fn moving() -> Activity {
    Activity { moved: true, ..Activity::default() }
}

#[test]
fn one_calm_probe_is_enough() {
    assert_eq!(Tab::acting().calm(), Verdict::Quiet);
}

#[test]
fn a_change_after_the_last_probe_calls_for_another() {
    let mut tab = Tab::acting();
    assert_eq!(tab.calm(), Verdict::Quiet);
    tab.settle.probe_again();
    assert_eq!(tab.settle.verdict(tab.now), Verdict::Probe);
}

#[test]
fn a_debounce_and_then_its_request_hold_the_reply() {
    let mut tab = Tab::acting();
    assert!(matches!(tab.with(timer(300.0, 0, false)), Verdict::Wait(_)));
    tab.after(300).see(Signal::RequestStarted { id: "1", what: "GET /search" });
    assert!(matches!(tab.after(2000).calm(), Verdict::Wait(_)));
    assert_eq!(tab.see(Signal::RequestEnded("1")).calm(), Verdict::Quiet);
}

#[test]
fn a_download_holds_the_reply_until_it_begins_whichever_is_told_first() {
    let mut tab = Tab::acting();
    tab.see(Signal::NavigationStarted).see(Signal::NavigationEnded).see(Signal::DownloadExpected);
    assert!(matches!(tab.after(1000).calm(), Verdict::Wait(_)));
    assert_eq!(tab.see(Signal::DownloadBegan).calm(), Verdict::Quiet);
    assert_eq!(tab.see(Signal::DownloadExpected).calm(), Verdict::Quiet);

    let mut tab = Tab::acting();
    assert!(matches!(tab.with(Activity { downloads: true, ..Activity::default() }), Verdict::Wait(_)));
    assert_eq!(tab.after(2000).calm(), Verdict::Quiet);
}

#[test]
fn a_document_on_its_way_holds_an_action_that_joins_it() {
    let mut tab = Tab::idle();
    tab.see(Signal::NavigationStarted).settle.join(Instant::now());
    assert_eq!(tab.calm(), Verdict::Navigating);
    tab.see(Signal::Committed).settle.join(Instant::now());
    assert!(matches!(tab.calm(), Verdict::Wait(_)));
    assert_eq!(tab.see(Signal::Parsed).calm(), Verdict::Quiet);
}

#[test]
fn long_habitual_and_looping_timers_do_not() {
    for activity in [timer(3000.0, 0, false), timer(200.0, 0, true), timer(200.0, 3, false)] {
        assert_eq!(Tab::acting().with(activity), Verdict::Quiet);
    }
}

#[test]
fn polling_that_ran_before_does_not() {
    let mut tab = Tab::idle();
    tab.see(Signal::RequestStarted { id: "1", what: "GET /poll?_=1798185600001" });
    tab.after(500).see(Signal::RequestStarted { id: "2", what: "GET /poll?_=1798185600501" });
    tab.settle.begin(tab.now);
    assert_eq!(
        tab.see(Signal::RequestStarted { id: "3", what: "GET /poll?_=1798185601001" }).calm(),
        Verdict::Quiet
    );
}

#[test]
fn a_response_that_falls_silent_is_a_stream() {
    let mut tab = Tab::acting();
    tab.see(Signal::RequestStarted { id: "1", what: "GET /feed" }).see(Signal::RequestProgressed("1"));
    assert_eq!(tab.after(1000).calm(), Verdict::Quiet);
}

#[test]
fn what_outlasts_the_cap_is_named() {
    let mut tab = Tab::acting();
    tab.see(Signal::RequestStarted { id: "1", what: "GET /slow" });
    assert_eq!(tab.after(5000).calm(), Verdict::Busy(Busy::Requests(1)));
    let mut tab = Tab::acting();
    tab.with(moving());
    assert_eq!(tab.after(1000).with(moving()), Verdict::Busy(Busy::Changing));
    assert_eq!(Tab::acting().see(Signal::Committed).after(10_000).calm(), Verdict::Busy(Busy::Loading));
}

#[test]
fn a_navigation_holds_until_its_document_is_parsed() {
    let mut tab = Tab::acting();
    assert_eq!(tab.see(Signal::NavigationStarted).after(20_000).calm(), Verdict::Navigating);
    assert!(matches!(tab.see(Signal::Committed).calm(), Verdict::Wait(_)));
    tab.see(Signal::Parsed).with(moving());
    assert_eq!(tab.after(200).with(moving()), Verdict::Quiet);
}

#[test]
fn one_late_change_is_no_endless_motion() {
    let mut tab = Tab::acting();
    assert_eq!(tab.after(2000).with(moving()), Verdict::Probe);
    assert_eq!(tab.calm(), Verdict::Quiet);
}

#[test]
fn changes_get_their_time_after_a_long_transition() {
    let mut tab = Tab::acting();
    tab.after(1300).with(Activity { animating: 100.0, ..moving() });
    assert_eq!(tab.after(100).with(moving()), Verdict::Probe);
    assert_eq!(tab.calm(), Verdict::Quiet);
}

#[test]
fn a_probe_taken_while_something_happened_is_taken_again() {
    let mut tab = Tab::acting();
    assert_eq!(tab.settle.verdict(tab.now), Verdict::Probe);
    tab.see(Signal::RequestStarted { id: "1", what: "GET /" }).see(Signal::RequestEnded("1"));
    tab.settle.observe(&Activity::default(), tab.now);
    assert_eq!(tab.settle.verdict(tab.now), Verdict::Probe);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn whatever_the_page_does_the_wait_ends_at_the_cap(events in prop::collection::vec((0..6u8, 0..4u8, 0..400u64), 0..60)) {
        let mut tab = Tab::acting();
        let start = tab.now;
        for (event, id, pause) in events {
            let id = id.to_string();
            let verdict = match event {
                0 => tab.see(Signal::RequestStarted { id: &id, what: &format!("{pause}") }).calm(),
                1 => tab.see(Signal::RequestProgressed(&id)).calm(),
                2 => tab.see(Signal::RequestEnded(&id)).with(moving()),
                3 => tab.with(timer(pause as f64, 0, false)),
                _ => tab.with(moving()),
            };
            match verdict {
                Verdict::Quiet => prop_assert!(tab.settle.requests.is_empty()),
                Verdict::Busy(_) => {}
                _ => prop_assert!(tab.now < start + ACTION.cap),
            }
            tab.after(pause);
        }
    }
}
