//! Asks for a person's approval in the live view, for a host that has no other way to reach them.

use std::sync::atomic::{AtomicU64, Ordering};

use pagehand_sanitize::Error;

use super::Invitation;
use crate::approval::Question;
use crate::person::Seat;
use crate::person::handoff::PendingQuestion;

/// Shows a question in the live view, has `invite` bring a person there, and waits for their answer. Cancelling it
/// withdraws the question. It is no part of the public API.
pub async fn ask_in_live_view(
    seat: &Seat,
    question: &Question,
    invite: impl AsyncFnOnce(Invitation) -> Result<(), Error>,
) -> Result<bool, Error> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let shown = Shown { seat, id: NEXT_ID.fetch_add(1, Ordering::Relaxed) };
    let pending = PendingQuestion { id: shown.id, text: question.to_string(), answer: None };
    seat.handoff.change(|state| state.question = Some(pending));
    invite(Invitation::to(seat).await?).await?;
    let mut answer = None;
    seat.handoff
        .until(|state| {
            let own = state.question.as_ref().filter(|question| question.id == shown.id);
            answer = own.map_or(Some(false), |question| question.answer);
            answer.is_some() || state.is_closed
        })
        .await;
    Ok(answer == Some(true))
}

/// Takes a question out of the view when it is dropped.
struct Shown<'a> {
    seat: &'a Seat,
    id: u64,
}

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        self.seat.handoff.change(|state| drop(state.question.take_if(|question| question.id == self.id)));
    }
}
