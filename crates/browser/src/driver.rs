//! Runs a session's actions. A call from Rust, a tool call and a step of a batch all take the same road:
//!
//! ```text
//! validate → resolve the target → policy → baseline → verify the target → input → settle → report
//! ```
//!
//! [`Driver`] owns the parts: [`Tabs`], the [`Inspector`] and the baseline of the action under way. It lends
//! them to one of the free functions in [`actions`] as a [`Context`].

mod actions;
mod baseline;
mod between_calls;
mod blanks;
mod clipboard;
mod context;
mod conversation;
pub(crate) mod data;
mod deadline;
mod detour;
mod downloads;
mod editing;
mod element;
mod filter;
mod frames;
mod hosting;
mod inspector;
mod interaction;
#[cfg(feature = "live-view")]
mod locators;
mod misses;
mod narrow;
mod outcome;
mod pdf;
mod pointer;
mod policy;
mod recorder;
mod refs;
mod resolve;
mod rules;
mod runs;
#[cfg(feature = "vendors")]
mod safety_check;
mod secret_source;
mod services;
mod settle;
mod state;
mod stored;
mod tabs;
mod traced;
mod typing;

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_procedures::internal::{ActionRef, Recording};
use pagehand_procedures::{Action, By, Condition, Order, Step, Target, Transcript};
use pagehand_sanitize::internal::{clean_address, clip, quoted, scrub_line};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::{BrowserElementReference, Entry};
use tracing::Instrument;

use self::actions::Pager;
pub(crate) use self::clipboard::Clipboard;
use self::context::{CallOptions, Context};
pub(crate) use self::conversation::Conversation;
use self::deadline::Deadline;
pub(crate) use self::filter::ActionFilter;
use self::inspector::Inspector;
#[cfg(feature = "live-view")]
pub(crate) use self::locators::Locators;
pub(crate) use self::services::{MAX_PERSON_WAIT, Person, SecretSource, Services};
use self::state::{Baseline, CallState, CarriedOver, RefLocators};
#[cfg(feature = "live-view")]
pub(crate) use self::stored::call_store;
use self::tabs::Tabs;
use crate::event::{Actor, Event};
use crate::fault::{Fault, Result};
use crate::output::{Output, Report};
use crate::task::lock;
use crate::trace;

/// How long a page may take to prove that it still answers, after a timeout.
const LIVENESS_LIMIT: Duration = Duration::from_millis(700);
/// The longest description of a target in an event, in characters.
const MAX_SUBJECT: usize = 300;

/// The state of one session. Only one call has it at a time.
pub(crate) struct Driver {
    services: Arc<Services>,
    tabs: Tabs,
    inspector: Inspector,
    /// Of the action that is under way, or that a dialog has interrupted.
    baseline: Option<Baseline>,
    call: CallState,
    carried: CarriedOver,
    history: Recording,
    /// The output of the last batch or procedure, for paging through.
    transcript: Option<Transcript>,
}

impl Driver {
    pub(crate) fn new(services: Services, is_private: bool) -> Self {
        let services = Arc::new(services);
        Self {
            tabs: Tabs::new(Arc::clone(&services), is_private),
            inspector: Inspector::new(Arc::clone(&services.config)),
            baseline: None,
            call: CallState::default(),
            carried: CarriedOver::default(),
            history: Recording::default(),
            transcript: None,
            services,
        }
    }

    /// `conversation` is that of the model or the host whose call it is.
    pub(crate) async fn run(
        &mut self,
        action: Action,
        filter: &ActionFilter,
        conversation: &Conversation,
    ) -> Result<Output, Error> {
        action.validate()?;
        self.call =
            CallState { seen_navigation: Arc::clone(&conversation.navigation), ..CallState::default() };
        let result = match action {
            Action::Batch(batch) => runs::batch(self, batch, filter).await,
            Action::RunProcedure(run) => runs::run_procedure(self, run, filter).await,
            Action::StoreProcedure(procedure) => stored::store_procedure(&self.services, procedure).await,
            Action::EditProcedure(edit) => stored::edit_procedure(&self.services, edit).await,
            Action::History(history) => Ok(Report::paged(
                self.history.lines(history.last),
                history.offset,
                self.services.budget(),
                "No step has succeeded yet.",
            )),
            action => {
                // A leave-page guard is there only while something is unsaved, which on another day it may not be.
                let accepts = matches!(&action, Action::Dialog(answer) if answer.accept);
                let step = Step::from(action.clone());
                let step = if accepts && self.is_leaving_guarded() { step.optional() } else { step };
                self.call.ref_locators = RefLocators::of(std::slice::from_ref(&step), &self.inspector.refs);
                self.perform(&action, None, None).await.inspect(|_| self.record(step, &[]))
            }
        };
        result.map_err(|error| error.after_input(self.call.has_acted))
    }

    /// Finds a picked element again.
    pub(crate) async fn relocate(&mut self, reference: &BrowserElementReference) -> Result<Entry, Error> {
        let (services, limit) = (Arc::clone(&self.services), self.services.config.context.timeout);
        let mut cx = self.context("relocate", CallOptions::DIRECT, limit);
        let found = in_time(&services, cx.deadline.clone(), actions::relocate(&mut cx, reference)).await;
        match found {
            Ok(entry) => Ok(entry),
            Err(fault) => Err(recover(&mut cx, fault).await),
        }
    }

    /// Whether the condition of a step holds.
    async fn test(&mut self, order: &Order, condition: &Condition) -> Result<bool, Error> {
        let (services, limit) = (Arc::clone(&self.services), self.services.config.context.timeout);
        let mut cx = self.context("if", CallOptions::of_step(order), limit);
        let holds =
            in_time(&services, cx.deadline.clone(), Box::pin(actions::test_condition(&mut cx, condition)))
                .await;
        match holds {
            Ok(holds) => Ok(holds),
            Err(fault) => Err(recover(&mut cx, fault).await),
        }
    }

    /// Whether a release would break off a download, or lose input that has not been sent.
    pub(crate) async fn has_unfinished_work(&self) -> bool {
        self.tabs.has_unfinished_work().await
    }

    /// Closes the pages of a session that nobody has used for a while.
    pub(crate) async fn release(&mut self, unused_for: Duration) {
        if self.tabs.has_browser() {
            let kept = self.tabs.keep_logins().await;
            let is_left_open = self.tabs.current().is_ok_and(|tab| tab.is_adopted());
            self.context("release", CallOptions::DIRECT, Duration::ZERO).close_all_tabs();
            let seconds = unused_for.as_secs();
            self.services.notices.remark(format!(
                "The earlier page was {} after {seconds} s without a call, and its refs are gone.{}",
                if is_left_open { "let go" } else { "closed" },
                if kept { " Its cookies and local storage were kept." } else { "" }
            ));
        }
        self.transcript = None;
        self.services.supervisor.release_if_unused().await;
    }

    /// Runs one action in the browser, alone or as a `step`, and tells the host of it. With a `pager`, the action
    /// is a repeat's click on `next`.
    async fn perform(
        &mut self,
        action: &Action,
        step: Option<&Order>,
        pager: Option<&mut Pager>,
    ) -> Result<Output, Error> {
        let (services, name, started) = (Arc::clone(&self.services), action.name(), Instant::now());
        let target = self.subject(action);
        services.events.publish(|meta| Event::Action {
            name,
            target: target.clone(),
            step: step.map(Order::label),
            meta,
        });
        if let Some(records) = &services.records {
            records.action_began(name, step.map(Order::label));
        }
        services.person.show_action(self.caption(action, target));

        let is_for_model = services.events.is_call_by(Actor::Model);
        let direct = if is_for_model { CallOptions::DIRECT } else { CallOptions::TYPED };
        let options = CallOptions { is_for_model, ..step.map_or(direct, CallOptions::of_step) };
        let mut cx = self.context(name, options, services.config.context.timeout + actions::own_wait(action));
        let span = trace::action(action, step);
        let result = match perform_in_time(&mut cx, action, pager).instrument(span.clone()).await {
            Ok(output) => Ok(output),
            Err(fault) => Err(recover(&mut cx, fault).instrument(span.clone()).await),
        };
        trace::finish(&span, &result);
        baseline::end(&mut cx);
        services.person.follow_page();

        if result.is_ok() && matches!(action, Action::Close(_)) {
            (self.history, self.transcript, self.carried.last_rows) = Default::default();
            lock(&services.downloads).clear();
            (self.inspector.masked_urls, *lock(&self.call.seen_navigation)) = Default::default();
        }
        let error = result.as_ref().err().map(Error::kind);
        services.person.show_result(error);
        services.events.publish(|meta| Event::Finished { name, error, took: started.elapsed(), meta });
        result
    }

    /// Adds a step that has succeeded to the history.
    fn record(&mut self, mut step: Step, variables: &[String]) {
        // On another day, another site may be open.
        if let Some(url) = self.call.opened_path.take() {
            Recording::set_address(&mut step, url);
        }
        let locators = &self.call.ref_locators;
        self.history.record_in_run(
            step,
            variables,
            |reference| locators.get(reference),
            self.services.secrets(),
        );
    }

    /// Whether the page is asking whether it may be left.
    fn is_leaving_guarded(&self) -> bool {
        let dialog = self.tabs.current().ok().and_then(|tab| tab.state().read(|state| state.dialog.clone()));
        dialog.is_some_and(|dialog| dialog.kind == "beforeunload")
    }

    fn context(&mut self, action_name: &'static str, options: CallOptions, limit: Duration) -> Context<'_> {
        Context {
            services: &self.services,
            tabs: &mut self.tabs,
            inspector: &mut self.inspector,
            baseline: &mut self.baseline,
            call: &mut self.call,
            carried: &mut self.carried,
            deadline: Deadline::after(limit),
            action_name,
            options,
        }
    }

    /// What an action is aimed at, for the host's events.
    fn subject(&self, action: &Action) -> Option<String> {
        let secrets = self.services.secrets();
        if let ActionRef::Open(open) = action.view() {
            return Some(clean_address(&open.url, secrets));
        }
        action.target().map(|target| scrub_line(&target.to_string(), MAX_SUBJECT, secrets))
    }

    /// An action as a person is told of it. A ref would say nothing to them, so its element is named.
    fn caption(&self, action: &Action, mut subject: Option<String>) -> String {
        if let Some(By::Ref(reference)) = action.target().map(Target::by)
            && let Some((_, entry)) = self.inspector.refs.get(*reference)
        {
            subject = Some(format!("{} {}", entry.role(), quoted(entry.name())));
        }
        format!("{} {}", action.name(), clip(&subject.unwrap_or_default(), MAX_SUBJECT)).trim_end().to_owned()
    }
}

/// Awaits a look at the page, unless its time is up or a person takes the page.
async fn in_time<T>(
    services: &Services,
    deadline: Deadline,
    look: impl Future<Output = Result<T>>,
) -> Result<T> {
    tokio::select! {
        biased;
        paused = services.person.takes_page() => Err(paused.into()),
        found = look => found,
        () = deadline.passed() => Err(Fault::new(ErrorKind::Timeout, "The page did not answer in time.")),
    }
}

/// Runs an action until it ends, its time is up, or a person takes the page.
async fn perform_in_time(cx: &mut Context<'_>, action: &Action, pager: Option<&mut Pager>) -> Result<Output> {
    // A call that was cancelled has left its baseline.
    baseline::end(cx);
    let (services, deadline) = (cx.services, cx.deadline.clone());
    let work = async {
        policy::check_browser_is_offered(cx)?;
        secret_source::supply(cx, action).await?;
        services.person.tidy().await;
        cx.tabs.sync();
        detour::report_earlier(cx);
        let needs_tab = !matches!(action, Action::Close(_));
        if needs_tab {
            deadline.suspended(cx.tabs.adopt_if_due()).await?;
        }
        let output = match (action, pager) {
            (Action::Click(click), Some(pager)) => {
                Box::pin(actions::turn_page(cx, click, pager)).await.map(Output::from)
            }
            _ => Box::pin(actions::dispatch(cx, action)).await,
        };
        if needs_tab && output.is_err() {
            deadline.suspended(cx.tabs.check_view()).await?;
        }
        output
    };
    // A handoff, a resume and a pick run while the person has the page.
    let needs_page = !matches!(action, Action::Handoff(_) | Action::Resume(_) | Action::Pick(_));
    tokio::select! {
        biased;
        paused = services.person.takes_page(), if needs_page => Err(paused.into()),
        output = work => output,
        () = deadline.passed() => {
            let limit = services.config.context.timeout.as_secs_f64();
            Err(Fault::new(ErrorKind::Timeout, format!("{} did not finish within {limit} s.", action.name())))
        }
    }
}

/// Leaves the session fit for the next call after a fault, and says what that cost.
async fn recover(cx: &mut Context<'_>, fault: Fault) -> Error {
    let tab = cx.tabs.current().ok();
    let error = fault.clone().into_error(cx.secrets());
    match (fault, tab) {
        (Fault::Disconnected, _) => cx.close_all_tabs(),
        (Fault::Crashed, _) => cx.close_current_tab(),
        (Fault::Dialog, Some(tab)) => {
            if let Some(dialog) = outcome::dialog_notice(&tab) {
                return error.with(dialog.draft());
            }
        }
        (_, Some(tab)) if cx.deadline.has_passed() && error.kind() == ErrorKind::Timeout => {
            tab.stop_loading();
            tab.stop_script_if_adopted();
            if let Ok(Ok(()) | Err(Fault::Dialog)) = tokio::time::timeout(LIVENESS_LIMIT, tab.ready()).await {
                return error.then(
                    "Loading was stopped. The action may have had its effect: look before you try again.",
                );
            }
            cx.close_current_tab();
            return error.then(
                "The page no longer answered, so it was closed and its refs are gone. Call browser_open.",
            );
        }
        _ => {}
    }
    error
}
