//! Sockets, workers, signs of work and empty shells.

use super::super::messages::Report;
use super::*;

const SOCKET: u32 = 2;
const WORKER: u32 = 3;
const RECEIVED: u8 = 0;
const INPUT: u8 = 1;
const REPLY: u8 = 2;
const SCRIPT: u8 = 3;

/// When a message comes, in milliseconds, with its channel, origin and kind.
type Timed = (u64, u32, u8, u32);

/// A page's messages and signs, counted from `start`.
#[derive(Default)]
struct Script {
    messages: Vec<Timed>,
    /// When the page changes.
    changes: Vec<u64>,
    sign: Option<(std::ops::Range<u64>, WorkSign)>,
}

impl Tab {
    /// Acts, and gives the time of the reply and what it says is pending. Messages before `from` came earlier.
    fn play(&mut self, script: &Script, from: u64) -> (u64, Option<Busy>) {
        self.after(from);
        self.settle.begin(self.now);
        let mut reported = 0;
        for time in (from..).step_by(50) {
            let due = script.messages.iter().filter(|message| (reported..=time).contains(&message.0));
            let activity = Activity {
                messages: due
                    .map(|&(at, channel, origin, kind)| {
                        Report((time - at) as f64, channel, origin, kind, kind)
                    })
                    .collect(),
                unchanged: script.changes.iter().rfind(|&&at| at <= time).map(|at| (time - at) as f64),
                sign: script
                    .sign
                    .iter()
                    .find(|(span, _)| span.contains(&time))
                    .map(|sign| sign.1)
                    .unwrap_or_default(),
                ..Activity::default()
            };
            reported = time + 1;
            let busy = match self.with(activity) {
                Verdict::Quiet => None,
                Verdict::Busy(busy) => Some(busy),
                _ => {
                    self.after(50);
                    continue;
                }
            };
            self.settle.set_overdue(busy.is_some());
            self.settle.end(self.now);
            return (time - from, busy);
        }
        unreachable!("the range has no end")
    }
}

fn sending(messages: &[Timed], changes: &[u64]) -> Script {
    Script { messages: messages.to_vec(), changes: changes.to_vec(), sign: None }
}

fn play(script: &Script) -> (u64, Option<Busy>) {
    Tab::idle().play(script, 0)
}

fn every(period: u64, until: u64, origin: u8, kind: u32) -> impl Iterator<Item = Timed> {
    (1..=until / period).map(move |round| (round * period, SOCKET, origin, kind))
}

fn in_order(messages: impl IntoIterator<Item = Timed>, changes: &[u64]) -> Script {
    let mut messages: Vec<_> = messages.into_iter().collect();
    messages.sort_by_key(|message| message.0);
    sending(&messages, changes)
}

#[test]
fn an_answer_is_waited_for_and_then_a_moment_for_more() {
    assert_eq!(play(&sending(&[(0, SOCKET, INPUT, 1), (1000, SOCKET, RECEIVED, 2)], &[1000])), (1600, None));
    assert_eq!(play(&sending(&[(0, WORKER, INPUT, 1), (2000, WORKER, RECEIVED, 2)], &[2000])), (2250, None));
}

#[test]
fn an_acknowledgement_that_changes_nothing_is_not_the_result() {
    let messages = [(0, SOCKET, INPUT, 1), (50, SOCKET, RECEIVED, 2), (2050, SOCKET, RECEIVED, 3)];
    assert_eq!(play(&sending(&messages, &[0, 2050])), (2650, None));
}

#[test]
fn a_sign_of_work_bridges_the_silence() {
    let messages = [(0, SOCKET, INPUT, 1), (50, SOCKET, RECEIVED, 2), (3000, SOCKET, RECEIVED, 3)];
    for sign in [WorkSign::Hinted, WorkSign::Shown] {
        assert_eq!(
            play(&Script { sign: Some((500..3000, sign)), ..sending(&messages, &[50, 3000]) }),
            (3600, None)
        );
    }
}

#[test]
fn a_hint_alone_holds_nothing_and_a_spinner_that_stays_is_named() {
    let showing = |sign| Script { sign: Some((0..60_000, sign)), ..Script::default() };
    assert_eq!(play(&showing(WorkSign::Hinted)), (0, None));
    assert_eq!(play(&showing(WorkSign::Shown)), (5000, Some(Busy::Working)));
}

#[test]
fn a_stream_is_followed_at_its_own_pace_until_the_cap() {
    let stream = |until| {
        let parts = every(500, until, RECEIVED, 2).chain(every(500, until, REPLY, 3));
        in_order(parts.chain([(0, SOCKET, INPUT, 1)]), &[500])
    };
    assert_eq!(play(&stream(3000)), (4000, None));
    assert_eq!(play(&stream(9000)), (5000, Some(Busy::SocketMessages)));
}

#[test]
fn a_message_that_is_never_answered_costs_less_each_time() {
    let (mut tab, script) = (Tab::idle(), sending(&[(0, SOCKET, INPUT, 1)], &[]));
    assert_eq!(tab.play(&script, 0), (1200, Some(Busy::SocketAnswer)));
    assert_eq!(tab.after(100).play(&script, 0), (100, Some(Busy::SocketAnswer)));
    assert_eq!(tab.after(5000).play(&script, 0), (0, None));
    let other_kind = sending(&[(0, SOCKET, INPUT, 7)], &[]);
    assert_eq!(tab.after(100).play(&other_kind, 0), (1200, Some(Busy::SocketAnswer)));
}

#[test]
fn an_answer_that_came_too_late_is_waited_for_the_next_time() {
    let (mut tab, script) =
        (Tab::idle(), sending(&[(0, SOCKET, INPUT, 1), (2000, SOCKET, RECEIVED, 2)], &[2000]));
    assert_eq!(tab.play(&script, 0), (1200, Some(Busy::SocketAnswer)));
    assert_eq!(tab.settle.leftover(&Activity::default(), tab.now), Some(Busy::SocketAnswer));
    let answered = Activity {
        messages: vec![Report(2000.0, SOCKET, RECEIVED, 2, 2)],
        unchanged: Some(2000.0),
        ..Activity::default()
    };
    tab.after(2800);
    assert_eq!(tab.settle.leftover(&answered, tab.now), None);
    assert!(!tab.settle.is_overdue());
    assert_eq!(tab.after(100).play(&script, 0), (2600, None));
}

#[test]
fn heartbeats_and_feeds_that_ran_before_hold_nothing() {
    let background = || {
        every(300, 9000, SCRIPT, 5).chain(every(300, 9000, RECEIVED, 6)).chain(every(200, 9000, RECEIVED, 7))
    };
    assert_eq!(Tab::idle().play(&in_order(background(), &[]), 1200), (0, None));
    let asked = background().chain([(1200, SOCKET, INPUT, 1), (2000, SOCKET, RECEIVED, 2)]);
    assert_eq!(Tab::idle().play(&in_order(asked, &[2000]), 1200), (1400, None));
}

#[test]
fn a_feed_whose_messages_are_all_unlike_does_not_hold_until_the_cap() {
    let feed = every(200, 9000, RECEIVED, 0).map(|(at, channel, origin, _)| (at, channel, origin, at as u32));
    let script = in_order(feed.chain([(1250, SOCKET, INPUT, 1)]), &[]);
    assert_eq!(Tab::idle().play(&script, 1250), (1200, Some(Busy::SocketAnswer)));
}

#[test]
fn a_flood_of_answers_leaves_the_message_that_they_answer() {
    assert_eq!(
        play(&in_order(every(2, 3000, RECEIVED, 2).chain([(0, SOCKET, INPUT, 1)]), &[3000])),
        (3600, None)
    );
}

#[test]
fn an_empty_shell_is_waited_for_and_then_named() {
    let loaded = || {
        let mut tab = Tab::acting();
        tab.see(Signal::Committed).see(Signal::Parsed);
        tab
    };
    let shell = |empty, activity| Activity { empty, ..activity };
    let mut tab = loaded();
    assert!(matches!(tab.with(shell(EmptyPart::Page, Activity::default())), Verdict::Wait(_)));
    assert_eq!(tab.after(700).with(shell(EmptyPart::Page, Activity::default())), Verdict::Busy(Busy::Empty));
    assert_eq!(loaded().with(shell(EmptyPart::Main, Activity::default())), Verdict::Quiet);
    assert!(matches!(loaded().with(shell(EmptyPart::Main, timer(2000.0, 0, false))), Verdict::Wait(_)));
    assert_eq!(loaded().with(timer(2000.0, 0, false)), Verdict::Quiet);
}

#[test]
fn what_a_shell_sent_while_it_was_parsed_is_its_work() {
    let mut tab = Tab::acting();
    tab.see(Signal::Committed).after(500).see(Signal::Parsed);
    let blank = |messages| Activity { empty: EmptyPart::Page, messages, ..Activity::default() };
    tab.with(blank(vec![Report(400.0, SOCKET, SCRIPT, 1, 1)]));
    assert!(matches!(tab.after(1500).with(blank(Vec::new())), Verdict::Wait(_)));
}

#[test]
fn only_a_stream_that_answers_a_post_is_a_reply() {
    for (what, holds) in [("GET /feed", false), ("POST /chat", true)] {
        let mut tab = Tab::acting();
        tab.see(Signal::RequestStarted { id: "1", what }).see(Signal::StreamOpened("1"));
        assert_eq!(tab.calm() != Verdict::Quiet, holds, "{what}");
    }
}

#[test]
fn a_wait_goes_on_following_a_request_that_was_given_up() {
    let mut tab = Tab::acting();
    tab.see(Signal::RequestStarted { id: "1", what: "GET /slow" }).settle.set_overdue(true);
    tab.settle.end(tab.now);
    tab.settle.begin_wait(tab.now);
    assert_eq!(tab.settle.leftover(&Activity::default(), tab.now), Some(Busy::Requests(1)));
    assert_eq!(
        tab.see(Signal::RequestEnded("1")).settle.leftover(&Activity::default(), Instant::now()),
        None
    );
}

#[test]
fn only_a_load_that_shows_itself_unready_is_taken_up_again() {
    let mut tab = Tab::acting();
    assert!(!tab.settle.resume_load(Busy::Working, tab.now));
    tab.see(Signal::Committed).see(Signal::Parsed).after(9000);
    tab.settle.end(tab.now);
    assert!(!tab.settle.resume_load(Busy::Requests(1), tab.now));
    assert!(tab.settle.resume_load(Busy::Working, tab.now));
    assert!(matches!(
        tab.see(Signal::RequestStarted { id: "1", what: "GET /chart.js" }).calm(),
        Verdict::Wait(_)
    ));
    assert_eq!(tab.see(Signal::RequestEnded("1")).calm(), Verdict::Quiet);
}

#[test]
fn each_reason_has_words_of_its_own() {
    use Busy::*;
    let all = [
        Loading,
        Requests(1),
        Changing,
        SocketAnswer,
        WorkerAnswer,
        SocketMessages,
        WorkerMessages,
        Working,
        Empty,
    ];
    assert_eq!(all.iter().map(Busy::to_string).collect::<std::collections::HashSet<_>>().len(), all.len());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn whatever_is_sent_the_wait_ends_at_the_cap(messages in prop::collection::vec((0..8000u64, 0..4u32, 0..5u8, 0..3u32), 0..60)) {
        prop_assert!(Tab::idle().play(&in_order(messages, &[1500]), 1000).0 <= 5000);
    }
}
