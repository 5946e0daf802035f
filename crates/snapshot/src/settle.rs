//! Decides when the work that an action started is over.
//!
//! The driver reports page events as [`Signal`]s, all the time, and asks for a [`Verdict`] while an
//! action is under way. Nothing here sleeps or reads a clock.
//!
//! | Holds the reply | Until |
//! |---|---|
//! | A navigation, also one that is under way when the agent resumes or changes tab | Its document is parsed |
//! | A page, or a `main`, that its scripts have not filled | It has content, or `EMPTY_PAGE` passes with no other work |
//! | A download that begins within `MAX_EXPECTATION` | It is cancelled or saved. The next reply tells of a later one. |
//! | Requests for data, scripts, style sheets and frames | They end, or prove to be streams. An event stream counts only if it answers a POST. |
//! | A WebSocket that is connecting | It opens or fails |
//! | A message that the action sent over a WebSocket or to a worker | Its exchange is over: see `messages` |
//! | `aria-busy`, a spinner, or a progress bar that moves or has no value | It goes away |
//! | A word or a class such as "Loading…" | The same, but only while a message or a timer explains it, since it may be a record's status |
//! | Timers shorter than `Limits::max_timer_ms` | They fire |
//! | Transitions and short animations, unless they only change colours | They end |
//! | DOM changes, scrolling and queued tasks | A frame passes with none, or they outlast `Limits::motion` |
//! | A frame that is late, such as a new page's first | It is drawn, or a second passes. On a page that is out of view or missed the last frame, it gets 0.1 s. |
//!
//! Images, beacons and long polls do not hold the reply. Nor does work that began before the action, or that
//! repeats more than `Limits::rounds` times, as a heartbeat does. A page that changes between the last look and the
//! reply is waited for once more. After `Limits::cap` the reply names what is pending, and so does each reading or
//! wait until that work is over. If a page still shows a spinner when a wait's text has come, the wait gives it
//! that long again.

mod activity;
mod background;
mod busy;
mod messages;

use std::collections::HashMap;
use std::time::{Duration, Instant};

pub use self::activity::Activity;
use self::activity::{EmptyPart, Timer, WorkSign};
use self::background::{Background, MAX_TRACKED, signature};
pub use self::busy::Busy;
use self::messages::{Exchange, Messages};

/// What an action, or the page that it loads, may take before the reply goes out regardless.
#[derive(Clone, Copy, Debug)]
struct Limits {
    cap: Duration,
    /// A timer this long or longer is no part of the work, in milliseconds.
    max_timer_ms: f64,
    /// How long changes with nothing else behind them may hold the reply.
    motion: Duration,
    /// After this many rounds, a request or a timer is a loop.
    rounds: u32,
}

const ACTION: Limits =
    Limits { cap: Duration::from_secs(5), max_timer_ms: 1000.0, motion: Duration::from_secs(1), rounds: 3 };
const LOAD: Limits = Limits {
    cap: Duration::from_secs(4),
    max_timer_ms: 301.0,
    motion: Duration::from_millis(200),
    rounds: 2,
};
/// How long a document may take to parse.
const PARSING: Duration = Duration::from_secs(10);
/// A response that has begun and then says nothing for this long is a stream.
const STREAM_SILENCE: Duration = Duration::from_secs(1);
/// How long an expected navigation, pop-up or download may take to begin.
const MAX_EXPECTATION: Duration = Duration::from_secs(2);
/// How long an empty page gets to fill itself, when nothing that it waits for can be seen.
const EMPTY_PAGE: Duration = Duration::from_millis(700);
/// The longest timer that is waited for while the page is empty or speaks of work, in milliseconds.
const MAX_HINTED_TIMER_MS: f64 = 4000.0;
/// How often a page is looked at while it waits for something that sends no signal.
const PROBE_INTERVAL: Duration = Duration::from_millis(50);

/// Something that happened in the page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Signal<'a> {
    /// The page is about to be replaced.
    NavigationStarted,
    /// The navigation came to nothing.
    NavigationEnded,
    /// A new document has replaced the page.
    Committed,
    /// The document has been parsed.
    Parsed,
    /// A navigation or a new window has been asked for, and may or may not come.
    Expected,
    /// What was [expected](Signal::Expected) has come as a new window or a move within the document.
    ExpectationMet,
    /// A download is to be expected, unless it has begun: the browser tells of it in its own time.
    DownloadExpected,
    /// A download has begun.
    DownloadBegan,
    /// The page asked for data, a script, a style sheet, a frame's document or a WebSocket.
    RequestStarted {
        /// What later signals call it.
        id: &'a str,
        /// Its method, address and body.
        what: &'a str,
    },
    /// Part of a response arrived.
    RequestProgressed(&'a str),
    /// A response proved to be an event stream.
    StreamOpened(&'a str),
    /// A request proved to be one that the page does not wait for, such as a beacon, whose answer it cannot read.
    Unawaited(&'a str),
    /// A request finished or failed.
    RequestEnded(&'a str),
}

/// What the driver should do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Take the page's [`Activity`].
    Probe,
    /// Wait for the next signal, or until this time.
    Wait(Instant),
    /// Wait for the next signal: the server has yet to answer a navigation.
    Navigating,
    /// The work is over.
    Quiet,
    /// The work is not over, but the reply should wait no longer.
    Busy(Busy),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Ready,
    Navigating,
    Parsing(Instant),
}

/// The settling state of one tab.
#[derive(Debug)]
pub struct Settle {
    stage: Stage,
    acting: bool,
    loaded: bool,
    since: Instant,
    /// When something other than mere motion last held the reply.
    last_work: Instant,
    /// Whether the last [`Activity`] showed motion.
    was_moving: bool,
    expected_until: Option<Instant>,
    saw_download: bool,
    /// The action's own requests.
    requests: HashMap<String, Request>,
    messages: Messages,
    /// What the last [`Activity`] showed to be under way, besides requests, timers and motion.
    awaited: Option<Busy>,
    /// Whether the document was an empty shell, which is then given as long as an action.
    was_empty: bool,
    /// Whether the last wait was given up, so that its work is still followed.
    is_overdue: bool,
    /// The statuses and alerts that the action's page last reported.
    notes: Vec<String>,
    /// How often each kind of request was made during this action.
    rounds: HashMap<u64, u32>,
    background: Background,
    /// The verdict on the last [`Activity`], unless a signal has come since it was asked for.
    next: Option<Verdict>,
    disturbed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Request {
    /// When its response last made progress.
    progress: Option<Instant>,
    is_post: bool,
}

impl Settle {
    /// A tab in which nothing is happening.
    pub fn new(now: Instant) -> Self {
        let (requests, rounds, background) = Default::default();
        let stage = Stage::Ready;
        Self {
            stage,
            acting: false,
            loaded: false,
            since: now,
            last_work: now,
            was_moving: false,
            expected_until: None,
            saw_download: false,
            requests,
            messages: Messages::default(),
            awaited: None,
            was_empty: false,
            is_overdue: false,
            notes: Vec::new(),
            rounds,
            background,
            next: None,
            disturbed: false,
        }
    }

    /// An action is about to send input. What was already running will not hold it.
    pub fn begin(&mut self, now: Instant) {
        let (background, messages) =
            (std::mem::take(&mut self.background), std::mem::take(&mut self.messages));
        *self = Self { acting: true, background, messages, ..Self::new(now) };
        self.background.begin_action(now);
        self.messages.begin_action(now);
    }

    /// A wait is about to begin. It goes on following the work of an action whose own wait was given up.
    pub fn begin_wait(&mut self, now: Instant) {
        if !self.is_overdue {
            self.begin(now);
        }
    }

    /// An action that sends no input is about to show the page. A document that is on its way will hold it.
    pub fn join(&mut self, now: Instant) {
        let stage = self.stage;
        self.begin(now);
        (self.stage, self.loaded) = (stage, matches!(stage, Stage::Parsing(_)));
    }

    /// The raw words of the statuses and alerts that the page showed during the action, though it has been left since.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Restarts the time limits, because the same action sends more input.
    pub fn restart(&mut self, now: Instant) {
        (self.since, self.last_work, self.next) = (now, now, None);
        self.rounds.clear();
    }

    /// Drops the verdict on the last [`Activity`], since the page has changed after it.
    pub fn probe_again(&mut self) {
        self.next = None;
    }

    /// Ends the action, once its reply has been made.
    pub fn end(&mut self, now: Instant) {
        self.acting = false;
        self.messages.end_action(now);
        if !self.is_overdue {
            self.requests.clear();
        }
    }

    /// Notes whether the wait was given up.
    pub fn set_overdue(&mut self, is_overdue: bool) {
        self.is_overdue = is_overdue;
    }

    /// Whether the last wait was given up, and its work has not been seen to end.
    pub fn is_overdue(&self) -> bool {
        self.is_overdue
    }

    /// What is left of the work of a wait that was given up.
    pub fn leftover(&mut self, activity: &Activity, now: Instant) -> Option<Busy> {
        self.drop_streams(now);
        self.messages.add(&activity.messages, now);
        let exchanges = self.exchanges(activity, now);
        let busy = match self.pending() {
            busy @ (Busy::Loading | Busy::Requests(_)) => Some(busy),
            _ => (self.awaited(activity, &exchanges, now).or(owed_answer(&exchanges, now)))
                .or((activity.moved && !self.loaded).then_some(Busy::Changing))
                .or((self.was_empty && activity.empty == EmptyPart::Page).then_some(Busy::Empty)),
        };
        self.is_overdue = busy.is_some();
        busy
    }

    /// Takes up again a load that was given up, if the page itself shows that it is not ready, and says whether it
    /// did. A request alone is no such sign, since a long poll never ends.
    pub fn resume_load(&mut self, leftover: Busy, now: Instant) -> bool {
        let resumes = self.loaded && matches!(leftover, Busy::Working | Busy::Empty);
        if resumes {
            self.acting = true;
            self.restart(now);
        }
        resumes
    }

    /// Whether a request is one that the action's input has sent, and that holds the reply.
    pub fn is_own_request(&self, id: &str) -> bool {
        self.acting && !self.loaded && self.requests.contains_key(id)
    }

    /// Whether a navigation has been asked for, and has yet to begin.
    pub fn expects_navigation(&self) -> bool {
        self.expected_until.is_some()
    }

    /// Whether any request is open, whoever started it.
    pub fn has_open_requests(&self) -> bool {
        self.background.has_open_requests()
    }

    /// Whether the page has just loaded, so that an [`Activity`] must say what is empty.
    pub fn has_just_loaded(&self) -> bool {
        self.loaded
    }

    /// Takes note of something that happened.
    pub fn handle(&mut self, signal: Signal<'_>, now: Instant) {
        match signal {
            Signal::NavigationStarted => {
                (self.stage, self.expected_until, self.saw_download) = (Stage::Navigating, None, false)
            }
            Signal::NavigationEnded => (self.stage, self.expected_until) = (Stage::Ready, None),
            Signal::Committed => {
                let (stage, acting, notes) = (Stage::Parsing(now), self.acting, self.take_notes());
                *self = Self { stage, acting, notes, loaded: true, ..Self::new(now) }
            }
            Signal::Parsed if matches!(self.stage, Stage::Parsing(_)) => {
                (self.stage, self.since) = (Stage::Ready, now)
            }
            Signal::Parsed => return,
            Signal::DownloadExpected if self.saw_download => return,
            Signal::Expected | Signal::DownloadExpected => self.expected_until = Some(now + MAX_EXPECTATION),
            Signal::ExpectationMet => self.expected_until = None,
            Signal::DownloadBegan => (self.expected_until, self.saw_download) = (None, true),
            Signal::RequestStarted { id, what } => {
                self.background.opened(id, what, self.acting && !self.loaded, now);
                if !self.is_work(what, now) || self.requests.len() >= MAX_TRACKED {
                    return;
                }
                self.requests
                    .insert(id.to_owned(), Request { progress: None, is_post: what.starts_with("POST") });
            }
            Signal::RequestProgressed(id) => {
                if let Some(request) = self.requests.get_mut(id) {
                    request.progress = Some(now);
                }
                return;
            }
            // A stream that answers a POST is a reply in parts. Any other is a subscription.
            Signal::StreamOpened(id) => {
                let is_reply = self.requests.get(id).is_some_and(|request| request.is_post);
                let signal = if is_reply { Signal::RequestProgressed(id) } else { Signal::Unawaited(id) };
                return self.handle(signal, now);
            }
            Signal::RequestEnded(id) => {
                self.background.closed(id);
                return self.handle(Signal::Unawaited(id), now);
            }
            Signal::Unawaited(id) if self.requests.remove(id).is_some() => {}
            Signal::Unawaited(_) => return,
        }
        (self.next, self.disturbed, self.last_work) = (None, true, now);
    }

    /// Records the [`Activity`] that [`Verdict::Probe`] asked for.
    pub fn observe(&mut self, activity: &Activity, now: Instant) {
        if activity.downloads {
            self.handle(Signal::DownloadExpected, now);
        }
        self.messages.add(&activity.messages, now);
        if !activity.notes.is_empty() {
            self.notes.clone_from(&activity.notes);
        }
        if self.loaded
            && !self.was_empty
            && (activity.empty != EmptyPart::None || activity.sign == WorkSign::Shown)
        {
            self.was_empty = true;
            self.messages.adopt(self.since);
        }
        let exchanges = self.exchanges(activity, now);
        self.awaited = self.awaited(activity, &exchanges, now);
        let limits = self.limits();
        let is_awaited = |timer: &&Timer| {
            timer.delay < limits.max_timer_ms && !timer.habitual && timer.rounds < limits.rounds
        };
        let soonest = activity.timers.iter().filter(is_awaited).map(|timer| timer.remaining).reduce(f64::min);
        let wait = soonest.or((activity.animating > 0.0).then_some(activity.animating));
        // Looking again soon notices a timer that was cancelled.
        let until = wait.map(|ms| now + milliseconds(ms.min(100.0)));
        let until = until.or(self.awaited.map(|_| now + PROBE_INTERVAL));
        let is_blank = self.loaded && activity.empty == EmptyPart::Page;
        if until.is_some() {
            self.last_work = now;
        }
        // One change may be the result itself, however late it is seen.
        let keeps_moving = std::mem::replace(&mut self.was_moving, activity.moved) && activity.moved;
        self.next = match until {
            _ if self.disturbed => None,
            None if is_blank && now < self.last_work + EMPTY_PAGE => {
                Some(Verdict::Wait(now + PROBE_INTERVAL))
            }
            None if is_blank => Some(Verdict::Busy(Busy::Empty)),
            None if !activity.moved => Some(
                owed_answer(&exchanges, now).or(self.polling(activity)).map_or(Verdict::Quiet, Verdict::Busy),
            ),
            None if keeps_moving && now >= self.last_work + limits.motion => Some(self.verdict_on_motion()),
            until => until.map(Verdict::Wait),
        };
    }

    /// What to do now.
    pub fn verdict(&mut self, now: Instant) -> Verdict {
        match self.stage {
            Stage::Navigating => return Verdict::Navigating,
            Stage::Parsing(start) if now < start + PARSING => return Verdict::Wait(start + PARSING),
            Stage::Parsing(_) => return Verdict::Busy(Busy::Loading),
            Stage::Ready => {}
        }
        if let Some(until) = self.expected_until.filter(|&until| now < until) {
            return Verdict::Wait(until);
        }
        self.drop_streams(now);
        let cap = self.since + self.limits().cap;
        if !self.requests.is_empty() {
            let silence = self
                .requests
                .values()
                .filter_map(|request| request.progress)
                .min()
                .map_or(cap, |last| last + STREAM_SILENCE);
            return if now < cap {
                Verdict::Wait(silence.min(cap))
            } else {
                Verdict::Busy(Busy::Requests(self.requests.len()))
            };
        }
        match self.next {
            Some(verdict @ (Verdict::Quiet | Verdict::Busy(_))) => verdict,
            _ if now >= cap => Verdict::Busy(self.pending()),
            Some(Verdict::Wait(until)) if now < until => Verdict::Wait(until),
            _ => {
                self.disturbed = false;
                Verdict::Probe
            }
        }
    }

    /// What the page is doing, for a driver that can wait no longer.
    pub fn pending(&self) -> Busy {
        match self.stage {
            Stage::Ready if self.requests.is_empty() => self.awaited.unwrap_or(Busy::Changing),
            Stage::Ready => Busy::Requests(self.requests.len()),
            Stage::Navigating | Stage::Parsing(_) => Busy::Loading,
        }
    }

    fn limits(&self) -> Limits {
        if self.loaded && !self.was_empty { LOAD } else { ACTION }
    }

    fn drop_streams(&mut self, now: Instant) {
        self.requests.retain(|_, request| request.progress.is_none_or(|last| now < last + STREAM_SILENCE));
    }

    fn exchanges(&self, activity: &Activity, now: Instant) -> Vec<Exchange> {
        self.messages.exchanges(activity.unchanged.and_then(|age| now.checked_sub(milliseconds(age))))
    }

    /// What holds the reply, besides requests, short timers and motion.
    fn awaited(&self, activity: &Activity, exchanges: &[Exchange], now: Instant) -> Option<Busy> {
        // A hint counts only while something is under way that could end it.
        let has_timer =
            activity.timers.iter().any(|timer| !timer.habitual && timer.delay < MAX_HINTED_TIMER_MS);
        let may_end = has_timer || !exchanges.is_empty();
        if activity.sign == WorkSign::Shown || (activity.sign == WorkSign::Hinted && may_end) {
            Some(Busy::Working)
        } else if self.loaded && activity.empty != EmptyPart::None && may_end {
            Some(Busy::Empty)
        } else {
            exchanges.iter().find(|exchange| now < exchange.until).map(|exchange| exchange.busy)
        }
    }

    /// A page that moves from the moment it loads has a ticker, which is no unfinished work.
    fn verdict_on_motion(&self) -> Verdict {
        if self.loaded { Verdict::Quiet } else { Verdict::Busy(Busy::Changing) }
    }

    /// Polling that the input has started may end with a result, or never. It is not waited for, and is told.
    fn polling(&self, activity: &Activity) -> Option<Busy> {
        let rounds = self.rounds.values().copied().max().unwrap_or(0);
        let goes_on = rounds > ACTION.rounds
            || (rounds > 1 && activity.timers.iter().any(|timer| !timer.habitual && timer.rounds > 0));
        (goes_on && !self.loaded).then_some(Busy::Polling)
    }

    /// Whether a request is the action's own, and not one more round of polling.
    fn is_work(&mut self, what: &str, now: Instant) -> bool {
        if self.background.is_poll(what, self.acting, now) {
            return false;
        }
        if self.rounds.len() >= MAX_TRACKED {
            self.rounds.clear();
        }
        let rounds = self.rounds.entry(signature(what)).or_default();
        *rounds += 1;
        *rounds <= ACTION.rounds
    }
}

fn owed_answer(exchanges: &[Exchange], now: Instant) -> Option<Busy> {
    let owed = exchanges.iter().find(|exchange| exchange.owed_until.is_some_and(|until| now < until));
    owed.map(|exchange| exchange.busy)
}

/// A span of time that a page has reported, and that may be any number.
fn milliseconds(span: f64) -> Duration {
    Duration::try_from_secs_f64(span.clamp(0.0, 1e9) / 1000.0).unwrap_or_default()
}

#[cfg(test)]
mod tests;
