//! Which of the messages over a page's WebSockets and workers are an action's work, and how long to wait for more.
//!
//! Nothing says that a message answers another, or that an answer is complete. So a message that the action sends
//! opens an exchange, which is over once its channel has been silent for long enough.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::{Busy, milliseconds};

/// How long the first answer may take.
const SOCKET_ANSWER: Duration = Duration::from_millis(1200);
const WORKER_ANSWER: Duration = Duration::from_millis(2200);
/// How long the result may take after an answer that has changed nothing in the page.
const AFTER_ACKNOWLEDGEMENT: Duration = Duration::from_millis(2500);
/// How long more may take after an answer that shows. Many pages put up a spinner after half a second.
const AFTER_SOCKET_ANSWER: Duration = Duration::from_millis(600);
const AFTER_WORKER_ANSWER: Duration = Duration::from_millis(250);
/// The wait where the same kind of message got nothing, or nothing more, the last time.
const AFTER_FUTILE_MESSAGE: Duration = Duration::from_millis(100);
/// What arrives later than this after the last message is no answer.
const MAX_SILENCE: Duration = Duration::from_secs(5);
/// Messages that are closer than this are one burst.
const BURST: Duration = Duration::from_millis(20);
const MAX_LOGGED: usize = 600;

/// A message as the page reports it: its age in milliseconds, its channel, its origin, and two hashes.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) struct Report(pub(super) f64, pub(super) u32, pub(super) u8, pub(super) u32, pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Received,
    /// Sent while the page handled an input event.
    Input,
    /// Sent while the page handled a message from the same channel.
    Reply,
    /// Sent at any other time, as by a timer.
    Script,
}

#[derive(Clone, Copy, Debug)]
struct Message {
    at: Instant,
    /// Even for a WebSocket, and odd for a worker.
    channel: u32,
    origin: Origin,
    /// The hash of its start, which messages of one type share.
    kind: u32,
    /// The hash of all of it but its numbers.
    content: u32,
    /// The action during which it came, unless it came between two.
    action: Option<u32>,
}

/// The recent messages of one document.
#[derive(Debug, Default)]
pub(super) struct Messages {
    log: VecDeque<Message>,
    /// When each recent action began and ended, the latest last.
    actions: VecDeque<(u32, Instant, Option<Instant>)>,
}

/// What the latest action has sent over one channel, and what has come back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exchange {
    /// When it is over, unless more comes.
    pub(super) until: Instant,
    pub(super) busy: Busy,
    /// Until when an answer is still owed, if there has been none.
    pub(super) owed_until: Option<Instant>,
}

impl Messages {
    pub(super) fn begin_action(&mut self, now: Instant) {
        self.end_action(now);
        let number = self.actions.back().map_or(0, |&(number, ..)| number.wrapping_add(1));
        self.actions.push_back((number, now, None));
        self.actions.drain(..self.actions.len().saturating_sub(8));
    }

    pub(super) fn end_action(&mut self, now: Instant) {
        if let Some((_, _, end @ None)) = self.actions.back_mut() {
            *end = Some(now);
        }
    }

    /// Makes all messages so far an action's, for a page that fills itself by them as it loads.
    pub(super) fn adopt(&mut self, since: Instant) {
        self.begin_action(since);
        let action = self.actions.back().map(|&(number, ..)| number);
        for message in &mut self.log {
            message.action = action;
        }
    }

    pub(super) fn add(&mut self, reports: &[Report], now: Instant) {
        for &Report(age, channel, origin, kind, content) in reports {
            let at = now.checked_sub(milliseconds(age)).unwrap_or(now);
            let origin = match origin {
                0 => Origin::Received,
                1 => Origin::Input,
                2 => Origin::Reply,
                _ => Origin::Script,
            };
            let during =
                self.actions.iter().rfind(|&&(_, start, end)| start <= at && end.is_none_or(|end| at <= end));
            let action = during.map(|&(number, ..)| number);
            self.log.push_back(Message { at, channel, origin, kind, content, action });
        }
        // What was received goes first, so that a flood of answers leaves the message that they answer.
        let mut excess = self.log.len().saturating_sub(MAX_LOGGED);
        let mut protected = MAX_LOGGED / 6;
        self.log.retain(|message| {
            let is_protected = message.origin == Origin::Input && protected > 0;
            protected -= usize::from(is_protected);
            let is_dropped = excess > 0 && !is_protected;
            excess -= usize::from(is_dropped);
            !is_dropped
        });
    }

    /// The exchanges of the latest action. `changed_at` is when the page last changed.
    pub(super) fn exchanges(&self, changed_at: Option<Instant>) -> Vec<Exchange> {
        let Some(&(action, ..)) = self.actions.back() else { return Vec::new() };
        let mut channels: HashMap<u32, Vec<Message>> = HashMap::new();
        for message in &self.log {
            channels.entry(message.channel).or_default().push(*message);
        }
        let relevant = channels.into_values().map(|log| without_feeds(&without_heartbeats(&log)));
        relevant.filter_map(|log| exchange(&log, action, changed_at)).collect()
    }
}

impl Message {
    /// Whether the page sent it of its own accord.
    fn asks(&self) -> bool {
        matches!(self.origin, Origin::Input | Origin::Script)
    }
}

/// The times between bursts.
fn gaps(times: impl IntoIterator<Item = Instant>) -> Vec<Duration> {
    let times: Vec<_> = times.into_iter().collect();
    times
        .windows(2)
        .map(|pair| pair[1].saturating_duration_since(pair[0]))
        .filter(|&gap| gap > BURST)
        .collect()
}

/// Drops what a script has sent three times, between actions or within one, with no input behind it.
fn without_heartbeats(log: &[Message]) -> Vec<Message> {
    let mut rounds: HashMap<u32, Vec<&Message>> = HashMap::new();
    for message in log.iter().filter(|message| message.origin == Origin::Script) {
        rounds.entry(message.content).or_default().push(message);
    }
    let is_heartbeat = |message: &Message| {
        let alike = rounds.get(&message.content).into_iter().flatten();
        let times = alike.filter(|other| other.action.is_none() || other.action == message.action);
        gaps(times.map(|other| other.at)).iter().filter(|gap| gap.as_millis() >= 80).count() >= 2
    };
    log.iter().filter(|message| message.origin != Origin::Script || !is_heartbeat(message)).copied().collect()
}

/// Drops each message that only goes on with a run of its kind which nothing had asked for.
fn without_feeds(log: &[Message]) -> Vec<Message> {
    #[derive(Clone, Copy)]
    struct Run {
        last: Instant,
        longest_gap: Duration,
        unasked_bursts: u32,
    }
    let mut runs: HashMap<u32, Run> = HashMap::new();
    // A feed whose messages have nothing in common is known by its channel.
    let mut unasked: VecDeque<Message> = VecDeque::new();
    let (mut asking_action, mut is_noisy) = (None, false);
    let is_kept = |message: &&Message| {
        if message.asks() && message.action.is_some() {
            unasked.retain(|earlier| earlier.at + MAX_SILENCE > message.at);
            let kinds: HashSet<_> = unasked.iter().map(|earlier| earlier.kind).collect();
            let bursts = gaps(unasked.iter().map(|earlier| earlier.at)).len();
            (asking_action, is_noisy) = (message.action, bursts >= 3 && kinds.len() * 4 > unasked.len() * 3);
        }
        if message.origin != Origin::Received {
            return true;
        }
        let fresh = Run { last: message.at, longest_gap: Duration::ZERO, unasked_bursts: 0 };
        let run = runs.entry(message.kind).or_insert(fresh);
        let gap = message.at.saturating_duration_since(run.last);
        if run.unasked_bursts >= 2 && gap > run.longest_gap * 3 + Duration::from_millis(250) {
            *run = fresh;
        }
        let is_asked = message.action.is_some() && message.action == asking_action;
        let is_feed = run.unasked_bursts >= 2 && (run.unasked_bursts > 2 || run.longest_gap <= SOCKET_ANSWER);
        if !is_asked && (gap > BURST || run.unasked_bursts == 0) {
            run.longest_gap = if run.unasked_bursts == 0 { Duration::ZERO } else { run.longest_gap.max(gap) };
            run.unasked_bursts += 1;
        }
        if !is_asked {
            unasked.push_back(**message);
        }
        run.last = message.at;
        !(is_feed || (is_asked && is_noisy))
    };
    log.iter().filter(is_kept).copied().collect()
}

/// What came back for the message at `index`, before the page asked again.
fn answers_to(log: &[Message], index: usize) -> Vec<&Message> {
    let later = log[index + 1..].iter().take_while(|message| !message.asks());
    let mut last = log[index].at;
    let in_time =
        later.take_while(|message| message.at <= std::mem::replace(&mut last, message.at) + MAX_SILENCE);
    in_time.filter(|message| message.origin == Origin::Received).collect()
}

fn exchange(log: &[Message], action: u32, changed_at: Option<Instant>) -> Option<Exchange> {
    let index = log.iter().rposition(|message| message.asks() && message.action == Some(action))?;
    let (asked, answers) = (log[index], answers_to(log, index));
    let is_worker = asked.channel % 2 == 1;
    let is_precedent = |message: &Message| {
        message.asks() && message.kind == asked.kind && message.action.is_some_and(|other| other != action)
    };
    let precedents: Vec<_> = (0..index).filter(|&earlier| is_precedent(&log[earlier])).collect();
    let earlier: Vec<_> =
        precedents.iter().map(|&earlier| (log[earlier].at, answers_to(log, earlier))).collect();
    // An answer that came too late for the last reply is waited for this time.
    let missed = earlier.last().filter(|(_, late)| late.iter().any(|answer| answer.action.is_none()));
    let gaps_of =
        |at, answers: &[&Message]| gaps([at].into_iter().chain(answers.iter().map(|answer| answer.at)));
    let missed_gaps = missed.map(|(at, late)| gaps_of(*at, late)).unwrap_or_default();
    let gaps_to_come = missed_gaps.iter().skip(gaps_of(asked.at, &answers).len());
    let learned = gaps_to_come.max().map_or(Duration::ZERO, |gap| gap.mul_f32(1.5));

    let Some((first, last)) = answers.first().zip(answers.last()) else {
        let was_futile = !earlier.is_empty() && earlier.iter().all(|(_, answers)| answers.is_empty());
        let is_one_way = was_futile && earlier[0].0 + MAX_SILENCE < asked.at;
        let wait = match (was_futile, is_worker) {
            (true, _) => AFTER_FUTILE_MESSAGE,
            (false, true) => WORKER_ANSWER,
            (false, false) => SOCKET_ANSWER,
        };
        return (!is_one_way).then(|| Exchange {
            until: asked.at + wait.max(learned),
            busy: if is_worker { Busy::WorkerAnswer } else { Busy::SocketAnswer },
            owed_until: Some(asked.at + MAX_SILENCE),
        });
    };
    let shows = changed_at.is_some_and(|changed_at| changed_at >= first.at);
    let wait = match (is_worker, shows) {
        (true, _) => AFTER_WORKER_ANSWER,
        (false, true) => AFTER_SOCKET_ANSWER,
        (false, false) if earlier.last().is_some_and(|(_, answers)| is_one_burst(answers)) => {
            AFTER_FUTILE_MESSAGE
        }
        (false, false) => AFTER_ACKNOWLEDGEMENT,
    };
    // A stream's next part may take as long as the recent ones.
    let pace = gaps(answers.iter().map(|answer| answer.at));
    let pace = pace.iter().skip(1).rev().take(3).max().map(|gap| gap.mul_f32(1.5).min(SOCKET_ANSWER * 2));
    Some(Exchange {
        until: last.at + wait.max(learned).max(pace.unwrap_or_default()),
        busy: if is_worker { Busy::WorkerMessages } else { Busy::SocketMessages },
        owed_until: None,
    })
}

fn is_one_burst(answers: &[&Message]) -> bool {
    gaps(answers.iter().map(|answer| answer.at)).iter().all(|&gap| gap < AFTER_FUTILE_MESSAGE)
}
