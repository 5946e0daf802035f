//! Batches and stored procedures. Each step takes the same road as a call of its own.

use std::sync::Arc;

use pagehand_procedures::{
    Batch, EditProcedure, Procedure, Replay, RunProcedure, StepResult, Store, Transcript,
};
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Draft, Error, ErrorKind, Secrets, Untrusted, clean_url};
use serde_json::Value;

use super::{ActionFilter, Driver, Services};
use crate::output::budget::{self, PAGED_BUDGET};
use crate::output::{Outcome, Output, Report, Run, draft_of};

/// How many of its last screenshots a run keeps.
const MAX_IMAGES: usize = 8;

pub(super) async fn batch(driver: &mut Driver, batch: Batch, filter: &ActionFilter) -> Result<Output, Error> {
    match batch.offset {
        Some(offset) if batch.steps.is_empty() => page_of(driver.transcript.as_ref(), offset),
        _ => replay(driver, filter.replay(batch.steps)?).await,
    }
}

pub(super) async fn run_procedure(
    driver: &mut Driver,
    run: RunProcedure,
    filter: &ActionFilter,
) -> Result<Output, Error> {
    let services = Arc::clone(&driver.services);
    let Some(name) = run.name else {
        let offset = run.offset.unwrap_or(0);
        if offset > 0 && driver.transcript.is_some() {
            return page_of(driver.transcript.as_ref(), offset);
        }
        driver.transcript = None;
        let stored = with_store(&services, |store| store.list()).await?;
        let lines = stored.iter().map(|stored| stored.summary().to_string()).collect();
        return Ok(Report::paged(lines, offset, "No procedure is stored. Store one with store_procedure."));
    };
    let wanted = name.clone();
    let steps =
        with_store(&services, move |store| store.get(&wanted)).await?.procedure().bind(&run.params)?;
    let result = replay(driver, filter.replay(steps)?).await;
    let failed = result.is_err();
    // The run has happened, and its output must not be lost over its count.
    if let Err(error) = with_store(&services, move |store| store.record_run(&name, failed)).await {
        services.notices.remark(format!("The run was not counted: {}", error.message()));
    }
    result
}

pub(super) async fn store_procedure(services: &Services, procedure: Procedure) -> Result<Output, Error> {
    refuse_secrets(procedure.steps(), services.secrets())?;
    let reply = format!("Stored {}. Run it with run_procedure.", quoted(procedure.name()));
    with_store(services, move |store| store.insert(&procedure)).await.map(|()| Report::saying(reply))
}

pub(super) async fn edit_procedure(services: &Services, edit: EditProcedure) -> Result<Output, Error> {
    refuse_secrets(edit.steps.as_deref().unwrap_or_default(), services.secrets())?;
    let name = quoted(&edit.name);
    Ok(Report::saying(match with_store(services, move |store| store.edit(&edit)).await? {
        Some(stored) => format!("Stored {}.", quoted(stored.procedure().name())),
        None => format!("Deleted {name}."),
    }))
}

/// A stored step is shown, exported and shared, so it may name a secret but not hold one.
fn refuse_secrets(steps: &[Value], secrets: &Secrets) -> Result<(), Error> {
    let mut values: Vec<_> = steps.iter().collect();
    while let Some(value) = values.pop() {
        match value {
            Value::Array(items) => values.extend(items),
            Value::Object(fields) => values.extend(fields.values()),
            Value::String(text)
                if secrets.expose().any(|secret| secret.len() > 5 && text.contains(secret)) =>
            {
                return Err(Error::new(
                    ErrorKind::Denied,
                    "A step holds the value of a secret. Write its $name instead.",
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A host's store may block, or panic.
async fn with_store<T: Send + 'static>(
    services: &Services,
    work: impl FnOnce(&dyn Store) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let store = Arc::clone(&services.store);
    let done = tokio::task::spawn_blocking(move || work(&*store)).await;
    done.map_err(|error| Error::new(ErrorKind::Storage, format!("The store failed: {error}.")))?
}

async fn replay(driver: &mut Driver, mut replay: Replay) -> Result<Output, Error> {
    let mut run = Run::new(Draft::new());
    // The last outcome that changed the page, unless a step has read the page since.
    let mut last_change: Option<Outcome> = None;
    while let Some(step) = replay.order() {
        let result = driver.perform(step.action(), Some(&step)).await.map(|output| match output {
            Output::Outcome(outcome) => {
                let notes = outcome.side_notes();
                run.notices.extend_from_slice(outcome.notices());
                if !outcome.changed_anything() {
                    return StepResult::unchanged().noting(notes);
                }
                last_change = Some(outcome);
                StepResult::done().noting(notes)
            }
            reading => {
                let ((text, footer), notices) = (reading.parts(), driver.services.notices.take());
                let mut notes = draft_of(&notices);
                notes.say(footer);
                run.notices.extend(notices);
                run.images.extend_from_slice(reading.images());
                run.images.drain(..run.images.len().saturating_sub(MAX_IMAGES));
                run.readings.push(text.clone());
                last_change = None;
                StepResult::read(Untrusted::assembled(text)).noting(notes)
            }
        });
        replay.report(result);
    }
    let state = last_change.map_or_else(|| current_address(driver), |outcome| outcome.state());
    let transcript = driver.transcript.insert(replay.finish());
    if let Some(failure) = transcript.failure() {
        let steps = transcript.page(0, budget::transcript_beside_failure(failure.draft().char_count()))?;
        return Err(failure.clone().with(steps));
    }
    let steps = transcript.page(0, budget::transcript_beside_state(state.char_count()))?;
    run.whole = transcript.page(0, usize::MAX / 2)?;
    let is_cut = steps.char_count() < run.whole.char_count();
    run.whole.append(state.clone());
    // A reply that was cut has to end with the offset to go on from.
    let (first, second) = if is_cut { (state, steps) } else { (steps, state) };
    run.draft.append(first).append(second);
    Ok(Output::Run(run))
}

fn current_address(driver: &Driver) -> Draft {
    let mut draft = Draft::new();
    if let Ok(tab) = driver.tabs.current() {
        draft
            .say("The browser is at:")
            .quote(Untrusted::assembled(clean_url(&tab.url(), driver.services.secrets())));
    }
    draft
}

fn page_of(transcript: Option<&Transcript>, offset: usize) -> Result<Output, Error> {
    let no_run =
        || Error::new(ErrorKind::InvalidInput, "There is no earlier run to page through. Give steps.");
    Ok(Output::Run(Run::new(transcript.ok_or_else(no_run)?.page(offset, PAGED_BUDGET)?)))
}
