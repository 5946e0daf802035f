//! Puts each call of a session into its records, however it ends.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use pagehand_procedures::Action;
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

use super::{Session, Shared};
use crate::driver::Driver;
use crate::event::Actor;
use crate::output::{Output, draft_of};
use crate::record::{Call, Records};

const MAX_NAME_CHARS: usize = 100;

/// A call under way. If it is dropped, it is recorded as cancelled.
pub(super) struct Recording {
    records: Arc<Records>,
    call: Option<Call>,
    started: Instant,
    /// Whether the call has had its turn, so that the actions in the records are its own.
    pub(super) has_driver: bool,
}

impl Recording {
    /// `None` in a session that keeps no records.
    pub(super) async fn begin(
        shared: &Shared,
        number: u64,
        by: Actor,
        action: &Action,
    ) -> Result<Option<Self>, Error> {
        let Some(records) = &shared.observer.records else { return Ok(None) };
        let mut arguments = json!(action);
        if let Some(arguments) = arguments.as_object_mut() {
            arguments.shift_remove("action");
        }
        records.open().await?;
        Ok(Some(Self::new(records, number, by, action.name().to_owned(), arguments)))
    }

    fn new(records: &Arc<Records>, number: u64, by: Actor, name: String, arguments: Value) -> Self {
        let call = Call {
            number,
            by,
            name,
            arguments,
            time: SystemTime::now(),
            took: Duration::ZERO,
            reply: "The call was cancelled before its end.".to_owned(),
            error: Some(ErrorKind::Cancelled),
            url: None,
            shot: None,
            actions: Vec::new(),
        };
        Self { records: Arc::clone(records), call: Some(call), started: Instant::now(), has_driver: false }
    }

    /// Writes the call, with a picture of the page if it has the `driver`.
    pub(super) async fn end(
        mut self,
        shared: &Shared,
        result: &Result<Output, Error>,
        driver: Option<&mut Driver>,
    ) {
        let Some(call) = self.call.as_mut() else { return };
        (call.took, call.error) = (self.started.elapsed(), result.as_ref().err().map(Error::kind));
        if self.records.has_trace() {
            // A tool's reply carries the notices that are waiting, unless a person has the page.
            let has_notices = call.by == Actor::Model && call.error != Some(ErrorKind::Paused);
            let notices = if has_notices { shared.handoff.notices.peek() } else { Vec::new() };
            let budget = shared.handoff.config.context.budget;
            call.reply = match result {
                Ok(output) => output.seal(&notices, budget),
                Err(error) => error.clone().with(draft_of(&notices)).draft().seal_within(budget.0),
            };
            if let Some(driver) = driver {
                (call.url, call.shot) = Box::pin(driver.trace_page()).await;
            }
        }
        if let Some(call) = self.take_call() {
            self.records.write(call).await;
        }
    }

    fn take_call(&mut self) -> Option<Call> {
        let mut call = self.call.take()?;
        if call.took.is_zero() {
            call.took = self.started.elapsed();
        }
        if self.has_driver {
            call.actions = self.records.take_acted();
        }
        Some(call)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if let Some(call) = self.take_call() {
            self.records.write_soon(Some(call), false);
        }
    }
}

impl Session {
    /// A copy of a tool call's arguments, if a trace would want them should the call be refused.
    pub(crate) fn arguments_to_trace(&self, arguments: &Value) -> Value {
        match arguments {
            _ if self.config().trace.is_none() => Value::Null,
            // Text that is no JSON cannot be searched for what was to be typed.
            Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| "(not JSON)".into()),
            other => other.clone(),
        }
    }

    /// Records a tool call that never became an action.
    pub(crate) async fn record_refusal(&self, tool: &str, arguments: Value, error: &Error) {
        let number = self.0.next_call();
        if let Some(records) = &self.0.observer.records {
            let name =
                scrub_line(tool.trim_start_matches("browser_"), MAX_NAME_CHARS, &self.config().secrets);
            Recording::new(records, number, Actor::Model, name, arguments)
                .end(&self.0, &Err(error.clone()), None)
                .await;
        }
    }
}
