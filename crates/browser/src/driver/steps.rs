//! Batches and stored procedures. Each step takes the same road as a call of its own.

use std::sync::Arc;

use pagehand_procedures::{Batch, EditProcedure, Procedure, Replay, RunProcedure, Step, StepResult, Store};
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Draft, Error, ErrorKind, REPLY_LIMIT};

use super::Driver;
use crate::notice::draft_of;
use crate::output::{Outcome, Output, PAGED_BUDGET, Report, Run};
use crate::toolset::ActionFilter;

const MAX_IMAGES: usize = 8;

impl Driver {
    pub(super) async fn batch(&mut self, batch: Batch, offer: &ActionFilter) -> Result<Output, Error> {
        match batch.offset {
            Some(offset) if batch.steps.is_empty() => self.page_transcript(offset),
            _ => self.replay(offer.replay(batch.steps)?).await,
        }
    }

    pub(super) async fn run_procedure(
        &mut self,
        run: RunProcedure,
        offer: &ActionFilter,
    ) -> Result<Output, Error> {
        let Some(name) = run.name else {
            return match run.offset {
                Some(offset) if offset > 0 && self.transcript.is_some() => self.page_transcript(offset),
                offset => self.list_procedures(offset.unwrap_or(0)).await,
            };
        };
        let own = name.clone();
        let steps: Vec<Step> =
            self.with_store(move |store| store.get(&own)).await?.procedure().bind(&run.params)?;
        let result = self.replay(offer.replay(steps)?).await;
        let failed = result.is_err();
        // The run has happened, and its output must not be lost over its count.
        if let Err(error) = self.with_store(move |store| store.record_run(&name, failed)).await {
            self.mailbox.remark(format!("The run was not counted: {}", error.message()));
        }
        result
    }

    pub(super) async fn store_procedure(&mut self, procedure: Procedure) -> Result<Output, Error> {
        self.refuse_secrets(procedure.steps())?;
        let reply = format!("Stored {}. Run it with run_procedure.", quoted(procedure.name()));
        self.with_store(move |store| store.insert(&procedure)).await.map(|()| Report::saying(reply))
    }

    pub(super) async fn edit_procedure(&mut self, edit: EditProcedure) -> Result<Output, Error> {
        self.refuse_secrets(edit.steps.as_deref().unwrap_or_default())?;
        let name = quoted(&edit.name);
        Ok(Report::saying(match self.with_store(move |store| store.edit(&edit)).await? {
            Some(stored) => format!("Stored {}.", quoted(stored.procedure().name())),
            None => format!("Deleted {name}."),
        }))
    }

    /// A stored step is shown, exported and shared, so it may name a secret but not hold one.
    fn refuse_secrets(&self, steps: &[serde_json::Value]) -> Result<(), Error> {
        let mut values: Vec<_> = steps.iter().collect();
        while let Some(value) = values.pop() {
            values.extend(
                value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(value.as_object().into_iter().flat_map(|fields| fields.values())),
            );
            if value.as_str().is_some_and(|text| {
                self.secrets().expose().any(|secret| secret.len() > 5 && text.contains(secret))
            }) {
                return Err(Error::new(
                    ErrorKind::Denied,
                    "A step holds the value of a secret. Write its $name instead.",
                ));
            }
        }
        Ok(())
    }

    async fn list_procedures(&mut self, offset: usize) -> Result<Output, Error> {
        self.transcript = None;
        let lines = self
            .with_store(|store| store.list())
            .await?
            .iter()
            .map(|stored| stored.summary().to_string())
            .collect();
        Ok(Report::paged(lines, offset, "No procedure is stored. Store one with store_procedure."))
    }

    async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Store) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let store = Arc::clone(&self.config.store);
        let done = tokio::task::spawn_blocking(move || work(&*store)).await;
        done.map_err(|error| Error::new(ErrorKind::Storage, format!("The store failed: {error}.")))?
    }

    async fn replay(&mut self, mut replay: Replay) -> Result<Output, Error> {
        let mut run = Run::new(Draft::new());
        // The last outcome that changed the page, unless a step has read the page since.
        let mut last: Option<Outcome> = None;
        while let Some(order) = replay.order() {
            let result = self.perform(order.action(), Some(&order)).await.map(|output| match output {
                Output::Outcome(outcome) => {
                    let result =
                        if outcome.changed_anything() { StepResult::done() } else { StepResult::unchanged() };
                    let side_notes = outcome.side_notes();
                    run.notices.extend_from_slice(outcome.notices());
                    last = Some(outcome).filter(Outcome::changed_anything).or(last.take());
                    result.noting(side_notes)
                }
                other => {
                    let (text, footer) = other.parts();
                    let notices = self.mailbox.take();
                    let mut notes = draft_of(&notices);
                    run.notices.extend(notices);
                    notes.say(footer);
                    run.images.extend_from_slice(other.images());
                    run.images.drain(..run.images.len().saturating_sub(MAX_IMAGES));
                    run.readings.push(text.clone());
                    last = None;
                    StepResult::read(pagehand_sanitize::Untrusted::assembled(text)).noting(notes)
                }
            });
            replay.report(result);
        }
        let transcript = self.transcript.insert(replay.finish());
        if let Some(failure) = transcript.failure() {
            let room = PAGED_BUDGET.saturating_sub(failure.draft().char_count()).max(REPLY_LIMIT / 10);
            return Err(failure.clone().with(transcript.page(0, room)?));
        }
        let state = match last {
            Some(outcome) => outcome.state(),
            None => self.whereabouts(),
        };
        let transcript = self.transcript.as_ref().ok_or_else(no_run)?;
        let steps = transcript
            .page(0, (PAGED_BUDGET + 3000).saturating_sub(state.char_count()).max(REPLY_LIMIT / 10))?;
        // A reply that was cut ends with where to go on.
        run.whole = transcript.page(0, usize::MAX / 2)?;
        let is_cut = steps.char_count() < run.whole.char_count();
        run.whole.append(state.clone());
        let (first, second) = if is_cut { (state, steps) } else { (steps, state) };
        run.draft.append(first).append(second);
        Ok(Output::Run(run))
    }

    fn whereabouts(&mut self) -> Draft {
        let mut draft = Draft::new();
        if let Ok(tab) = self.any_tab() {
            let url = pagehand_sanitize::clean_url(&tab.url(), self.secrets());
            draft.say("The browser is at:").quote(pagehand_sanitize::Untrusted::assembled(url));
        }
        draft
    }

    fn page_transcript(&self, offset: usize) -> Result<Output, Error> {
        let draft = self.transcript.as_ref().ok_or_else(no_run)?.page(offset, PAGED_BUDGET)?;
        Ok(Output::Run(Run::new(draft)))
    }
}

fn no_run() -> Error {
    Error::new(ErrorKind::InvalidInput, "There is no earlier run to page through. Give steps.")
}
