//! The one road that every action takes, whether it comes from Rust, a tool call, a batch or a
//! procedure: policy, target, fingerprint, input, settling, capture.

mod choose;
mod deadline;
mod effects;
mod fill;
mod keys;
mod look;
mod navigate;
mod permit;
mod person;
mod pointer;
mod read;
mod resolve;
mod screenshot;
mod scroll;
mod settling;
mod steps;
mod upload;
mod wait;
mod windows;

use std::sync::Arc;
use std::time::{Duration, Instant};

use chromiumoxide_cdp::cdp::browser_protocol::page::StopLoadingParams;
use pagehand_dom_reader::internal::{Clearance, Key};
use pagehand_procedures::internal::Recording;
use pagehand_procedures::{Action, Order, TabOp, Transcript};
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, ErrorKind, Secrets, clean_url};
use pagehand_snapshot::Refs;
use tracing::Instrument;

use self::deadline::Deadline;
use self::effects::Baseline;
use self::windows::Windows;
use crate::browser::Browser;
use crate::builder::Config;
use crate::event::Event;
use crate::fault::{Fault, Result};
use crate::notice::SessionShared;
use crate::output::{Output, Report};
use crate::tab::Tab;
use crate::toolset::ActionFilter;
use crate::trace;

/// How long a page may take to prove that it still answers, after a timeout.
const SIGN_OF_LIFE: Duration = Duration::from_millis(700);

/// The state of one session. Only one call has it at a time.
pub(crate) struct Driver {
    browser: Browser,
    config: Arc<Config>,
    mailbox: Arc<SessionShared>,
    is_private: bool,
    windows: Option<Windows>,
    refs: Refs,
    fields: Clearance,
    history: Recording,
    /// The output of the last batch or procedure, for paging through.
    transcript: Option<Transcript>,
    last_text: Option<read::Text>,
    /// The action that is under way, or that a dialog has interrupted.
    begun: Option<Baseline>,
    deadline: Deadline,
    /// How long a step waits for its target. None outside a batch or a procedure.
    patience: Option<Duration>,
}

impl Driver {
    pub(crate) fn new(browser: Browser, mailbox: Arc<SessionShared>, is_private: bool) -> Self {
        Self {
            config: Arc::clone(browser.config()),
            browser,
            mailbox,
            is_private,
            windows: None,
            refs: Refs::new(),
            fields: Clearance::default(),
            history: Recording::default(),
            transcript: None,
            last_text: None,
            begun: None,
            deadline: Deadline::new(),
            patience: None,
        }
    }

    pub(crate) async fn run(&mut self, action: Action, offer: &ActionFilter) -> Result<Output, Error> {
        action.validate()?;
        match action {
            Action::Batch(batch) => self.batch(batch, offer).await,
            Action::RunProcedure(run) => self.run_procedure(run, offer).await,
            Action::StoreProcedure(procedure) => self.store_procedure(procedure).await,
            Action::EditProcedure(edit) => self.edit_procedure(edit).await,
            Action::History(history) => {
                Ok(Report::paged(self.history.lines(), history.offset, "No step has succeeded yet."))
            }
            action => self.perform(&action, None).await,
        }
    }

    /// Closes the pages of a session that nobody has used for a while.
    pub(crate) async fn release(&mut self) {
        if self.windows.is_some() {
            self.discard_pages();
            let seconds = self.config.idle.as_secs();
            self.mailbox.remark(format!(
                "The earlier page was closed after {seconds} s without a call, and its refs are gone."
            ));
        }
        self.transcript = None;
        self.browser.release_if_unused().await;
    }

    async fn perform(&mut self, action: &Action, order: Option<&Order>) -> Result<Output, Error> {
        let (name, started) = (action.name(), Instant::now());
        let target = subject(action, self.secrets());
        self.mailbox.events.publish(|| Event::Action {
            name,
            target: target.clone(),
            step: order.map(Order::label),
        });
        self.mailbox.desk.note(self.caption(action, target));
        self.patience = order.map(Order::patience);
        let step = Recording::durable(action, &self.refs, self.secrets());
        let span = trace::action(action, order);
        let result = match self.perform_in_time(action).instrument(span.clone()).await {
            Ok(output) => Ok(output),
            Err(fault) => Err(self.recover(fault).instrument(span.clone()).await),
        };
        trace::finish(&span, &result);
        self.rest();
        self.mailbox.desk.follow_page();
        if let (Ok(_), Some(step)) = (&result, step) {
            self.history.record(step);
        }
        let error = result.as_ref().err().map(Error::kind);
        self.mailbox.events.publish(|| Event::Finished { name, error, took: started.elapsed() });
        result
    }

    async fn perform_in_time(&mut self, action: &Action) -> Result<Output> {
        // A call that was cancelled has left its action begun.
        self.rest();
        self.deadline.clear();
        let (mailbox, may_pause) = (Arc::clone(&self.mailbox), !person::involves_person(action));
        tokio::select! {
            biased;
            paused = mailbox.desk.taken(), if may_pause => return Err(paused.into()),
            permitted = self.permit(action) => permitted?,
        }
        if matches!(action, Action::Open(_)) || matches!(action, Action::Tabs(tabs) if tabs.op == TabOp::Open)
        {
            self.ensure_page().await?;
        }
        let waits = match action {
            Action::Wait(wait) => Duration::from_millis(wait.ms.or(wait.timeout_ms).unwrap_or(0)),
            _ => Duration::ZERO,
        };
        let deadline = self.deadline.start(self.config.timeout + waits);
        let limit = self.config.timeout.as_secs_f64();
        tokio::select! {
            biased;
            paused = mailbox.desk.taken(), if may_pause => Err(paused.into()),
            output = Box::pin(self.dispatch(action)) => output,
            () = deadline.passed() => Err(Fault::new(ErrorKind::Timeout, format!("{} did not finish within {limit} s.", action.name()))),
        }
    }

    async fn dispatch(&mut self, action: &Action) -> Result<Output> {
        if action.is_reading() {
            return self.look_until_still(action).await;
        }
        Ok(Output::Outcome(match action {
            Action::Open(open) => self.open(&open.url).await?,
            Action::Back(_) => self.go(-1).await?,
            Action::Forward(_) => self.go(1).await?,
            Action::Reload(_) => self.reload().await?,
            Action::Dialog(dialog) => self.answer(dialog).await?,
            Action::Click(click) => self.click(click).await?,
            Action::Hover(hover) => self.hover(&hover.target).await?,
            Action::Drag(drag) => self.drag(drag).await?,
            Action::Fill(fill) => self.fill(fill).await?,
            Action::Select(select) => self.select(select).await?,
            Action::Press(press) => self.press(press).await?,
            Action::Scroll(scroll) => self.scroll(scroll).await?,
            Action::Wait(wait) => self.wait(wait).await?,
            Action::Upload(upload) => self.upload(upload).await?,
            Action::Tabs(tabs) => return self.tabs(tabs).await,
            Action::Handoff(handoff) => return self.handoff(handoff.reason.as_deref()).await,
            Action::Resume(_) => self.resume().await?,
            Action::Pick(pick) => return self.pick(pick.prompt.as_deref()).await,
            Action::Close(_) => {
                self.discard_pages();
                (self.history, self.transcript) = Default::default();
                return Ok(Report::saying("The session is closed. browser_open starts another."));
            }
            other => {
                return Err(Fault::new(
                    ErrorKind::InvalidInput,
                    format!("{} is not available here.", other.name()),
                ));
            }
        }))
    }

    /// Leaves the session fit for the next call, and says what that cost.
    async fn recover(&mut self, fault: Fault) -> Error {
        let tab = self.windows.as_ref().and_then(Windows::current);
        let dialog = tab.as_ref().and_then(|tab| effects::dialog_notice(tab));
        let error = fault.clone().into_error(self.secrets());
        match (fault, tab) {
            (Fault::Disconnected, _) => self.discard_pages(),
            (Fault::Crashed, _) => self.close_current(),
            (Fault::Dialog, _) => {
                return dialog.into_iter().fold(error, |error, dialog| error.with(dialog.draft()));
            }
            (_, Some(tab)) if self.deadline.has_passed() && error.kind() == ErrorKind::Timeout => {
                tab.cdp().send(StopLoadingParams {});
                if matches!(
                    tokio::time::timeout(SIGN_OF_LIFE, tab.ready()).await,
                    Ok(Ok(()) | Err(Fault::Dialog))
                ) {
                    return error.then(
                        "Loading was stopped. The action may have had its effect: look before you try again.",
                    );
                }
                self.close_current();
                return error.then(
                    "The page no longer answered, so it was closed and its refs are gone. Call browser_open.",
                );
            }
            _ => {}
        }
        error
    }

    fn discard_pages(&mut self) {
        (self.begun, self.windows) = (None, None);
        self.forget_left_pages();
    }

    fn forget_left_pages(&mut self) {
        let realms: Vec<_> =
            self.windows.iter().flat_map(Windows::all).flat_map(|tab| tab.live_realms()).collect();
        let is_alive = |key: Key| realms.iter().any(|realm| realm.holds(key));
        self.last_text = None;
        self.refs.retain(is_alive);
        self.fields.retain(is_alive);
    }

    /// The current tab, if it can be spoken to.
    fn tab(&mut self) -> Result<Arc<Tab>> {
        let tab = self.any_tab()?;
        tab.state().read(|state| state.interruption()).map_or(Ok(()), Err)?;
        permit::check_scheme(&tab.url())?;
        Ok(tab)
    }

    fn secrets(&self) -> &Secrets {
        &self.config.secrets
    }
}

/// What an action is aimed at, for the host's events.
fn subject(action: &Action, secrets: &Secrets) -> Option<String> {
    match action {
        Action::Open(open) => Some(clean_url(&open.url, secrets)),
        other => other.target().map(|target| scrub_line(&target.to_string(), 300, secrets)),
    }
}
