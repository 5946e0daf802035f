//! Batches and stored procedures. Each step takes the same road as a call of its own.

use std::sync::Arc;

use pagehand_procedures::{Batch, Order, Replay, RunProcedure, Step, StepResult, Transcript};
use pagehand_sanitize::{Draft, Error, ErrorKind, Secrets, Untrusted, clean_url};

use super::actions::Pager;
use super::state::RefLocators;
use super::stored::{self, with_store};
use super::tabs::Tabs;
use super::{ActionFilter, Driver};
use crate::config::Budget;
use crate::event::Event;
use crate::output::{Outcome, Output, Run, draft_of};

const MEND: &str = "To mend the procedure, call edit_procedure.";
/// How many of its last screenshots a run keeps.
const MAX_IMAGES: usize = 8;

pub(super) async fn batch(driver: &mut Driver, batch: Batch, filter: &ActionFilter) -> Result<Output, Error> {
    match batch.offset {
        Some(offset) if batch.steps.is_empty() => {
            page_of(driver.transcript.as_ref(), offset, driver.services.budget())
        }
        _ => replay(driver, filter.replay(batch.steps.clone())?, &batch.steps, None).await,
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
            return page_of(driver.transcript.as_ref(), offset, driver.services.budget());
        }
        driver.transcript = None;
        return stored::list(&services, offset).await;
    };
    let wanted = name.clone();
    let procedure = with_store(&services, move |store| store.get(&wanted)).await?.into_procedure();
    let steps = procedure.bind(&run.params).map_err(|error| stored::masked(error, services.secrets()))?;
    let result = replay(driver, filter.replay(steps.clone())?, &steps, Some(name.clone())).await;
    let failed = result.is_err();
    // The run has happened, and its output must not be lost over its count.
    if let Err(error) = with_store(&services, move |store| store.record_run(&name, failed)).await {
        services.notices.remark(format!("The run was not counted: {}", error.message()));
    }
    result
}

/// What a run gathers beside its transcript.
struct Progress {
    run: Run,
    /// The label and the outcome of the last step that changed the page, unless a step has read the page since.
    last_change: Option<(String, Outcome)>,
    /// One for each repeat under way, the outermost first.
    pagers: Vec<Pager>,
}

impl Progress {
    async fn perform(&mut self, driver: &mut Driver, order: &Order) -> Result<StepResult, Error> {
        if let Some(condition) = order.condition() {
            let holds = driver.test(order, condition).await?;
            return Ok(if holds { StepResult::done() } else { StepResult::unchanged() });
        }
        let mut pager = order.page_turn().and_then(|turn| {
            self.pagers.truncate(turn.depth + usize::from(!turn.is_first));
            self.pagers.resize_with(turn.depth + 1, Pager::default);
            self.pagers.last_mut()
        });
        let output = driver.perform(order.action(), Some(order), pager.as_deref_mut()).await?;
        let is_progress = pager.is_none_or(|pager| pager.has_advanced);
        let run = &mut self.run;
        Ok(match output {
            Output::Outcome(outcome) => {
                let notes = outcome.side_notes();
                run.notices.extend_from_slice(outcome.notices());
                // Nobody looks on, and the later steps would work on the error page.
                let outcome = if outcome.navigated() { outcome.error_for_status()? } else { outcome };
                if outcome.changed_anything() && is_progress {
                    self.last_change = Some((order.label(), outcome));
                    StepResult::done().noting(notes)
                } else {
                    self.last_change.take_if(|_| outcome.navigated());
                    StepResult::unchanged().noting(notes)
                }
            }
            Output::Rows(rows) if order.is_for_each() => {
                let (mut notes, (headers, cells)) = (Draft::new(), rows.with_links());
                let gaps: Vec<_> = rows.gaps().iter().map(ToString::to_string).collect();
                notes.say(rows.remark.clone()).quote(Untrusted::line(
                    &gaps.join(" "),
                    500,
                    driver.services.secrets(),
                ));
                run.tables.push(rows);
                StepResult::rows(headers, cells).noting(notes)
            }
            reading => {
                if let Output::Rows(rows) = &reading {
                    run.tables.push(rows.clone());
                }
                let ((text, footer), notices) = (reading.parts(), driver.services.notices.take());
                let mut notes = draft_of(&notices);
                notes.say(footer);
                run.notices.extend(notices);
                run.images.extend_from_slice(reading.images());
                run.images.drain(..run.images.len().saturating_sub(MAX_IMAGES));
                run.readings.push(reading.whole_text());
                self.last_change = None;
                StepResult::read(Untrusted::assembled(text)).noting(notes)
            }
        })
    }
}

/// Runs `replay`, which was made of the `steps` of a batch, or of the procedure called `name`.
async fn replay(
    driver: &mut Driver,
    replay: Replay,
    steps: &[Step],
    name: Option<String>,
) -> Result<Output, Error> {
    let name = name.map(|name| driver.services.secrets().mask(&name).into_owned());
    driver.services.events.publish(|meta| Event::RunStarted { name: name.clone(), meta });
    let result = run_steps(driver, replay, steps, if name.is_some() { MEND } else { "" }).await;
    let error = result.as_ref().err().map(Error::kind);
    driver.services.events.publish(|meta| Event::RunFinished { name, error, meta });
    result
}

/// A failure ends with `advice`.
async fn run_steps(
    driver: &mut Driver,
    replay: Replay,
    steps: &[Step],
    advice: &str,
) -> Result<Output, Error> {
    let mut replay = replay.masking(driver.services.secrets().clone());
    let mut progress = Progress { run: Run::new(Draft::new()), last_change: None, pagers: Vec::new() };
    driver.call.ref_locators = RefLocators::of(steps, &driver.inspector.refs);
    let variables = Step::names_in(steps);
    while let Some((order, index)) = replay.order().zip(replay.outermost_index()) {
        let result = progress.perform(driver, &order).await;
        let was_performed = result.is_ok() && order.condition().is_none();
        let is_held_up = was_performed && driver.is_leaving_guarded() && !replay.expects_dialog();
        let result = if is_held_up { Err(held_by_guard()) } else { result };
        let is_error = result.is_err();
        replay.report(result);
        if let Some(records) = driver.services.records.as_ref().filter(|_| is_error && replay.has_failed()) {
            let name = if order.condition().is_some() { "if" } else { order.action().name() };
            records.step_failed(name, order.label());
        }
        let has_ended_well = replay.outermost_index() != Some(index) && !replay.has_failed();
        let step = &steps[index];
        // A step that its condition has skipped may run on another day.
        let is_plain = step.action().is_some() && order.condition().is_none();
        let has_succeeded = if is_plain { was_performed } else { has_ended_well };
        if has_succeeded {
            driver.record(step.clone(), &variables);
        }
    }
    let Progress { mut run, last_change, .. } = progress;
    let (budget, transcript) = (driver.services.budget(), driver.transcript.insert(replay.finish()));
    if let Some(failure) = transcript.failure() {
        let failure = failure.clone().then(advice);
        let steps = transcript.page(0, budget.transcript_beside_failure(failure.draft().char_count()))?;
        return Err(failure.with(compact(steps)).with_readings(run.readings));
    }
    run.steps = transcript.steps().to_vec();
    run.whole = transcript.page(0, usize::MAX / 2)?;
    let state = match last_change {
        Some((label, outcome)) => last_state(&label, &outcome, &run.whole),
        None => current_address(&driver.tabs, driver.services.secrets()),
    };
    let steps = transcript.page(0, budget.transcript_beside_state(state.char_count()))?;
    let is_cut = steps.char_count() < run.whole.char_count();
    run.whole.append(state.clone());
    // A reply that was cut has to end with the offset to go on from.
    let (first, second) = if is_cut { (state, steps) } else { (steps, state) };
    run.draft.append(first).append(second);
    run.draft = compact(run.draft);
    Ok(Output::Run(run))
}

/// A pair of markers for each reading would cost more than many readings do. Steps' lines and captions go inside.
fn compact(transcript: Draft) -> Draft {
    transcript.with_labels_quoted(|line| line.starts_with("step ") || line.ends_with(':'))
}

/// The state after the step with this label. In one pair of markers with what the `steps` quote, it needs a
/// caption, or it would pass for more of their last quote.
fn last_state(label: &str, outcome: &Outcome, steps: &Draft) -> Draft {
    let (mut draft, state) = (Draft::new(), outcome.state());
    if steps.has_quote() && state.has_quote() {
        draft.say(format!("After {label}:"));
    }
    draft.append(state);
    draft
}

fn held_by_guard() -> Error {
    let message =
        "The page asks whether to leave it, since changes may be lost, and so it has not been left.";
    Error::new(ErrorKind::DialogOpen, message).then(
        "Answer with browser_dialog. To leave in any case, follow the step by \
         {\"action\":\"dialog\",\"accept\":true,\"optional\":true}.",
    )
}

fn current_address(tabs: &Tabs, secrets: &Secrets) -> Draft {
    let mut draft = Draft::new();
    if let Ok(tab) = tabs.current() {
        draft.say("The browser is at:").quote(Untrusted::assembled(clean_url(&tab.url(), secrets)));
    }
    draft
}

fn page_of(transcript: Option<&Transcript>, offset: usize, budget: Budget) -> Result<Output, Error> {
    let no_run =
        || Error::new(ErrorKind::InvalidInput, "There is no earlier run to page through. Give steps.");
    Ok(Output::Run(Run::new(compact(transcript.ok_or_else(no_run)?.page(offset, budget.paged())?))))
}
