//! A step's `if`.

use pagehand_procedures::Condition;
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::EntryState;
use pagehand_snapshot::internal::Purpose;

use super::read;
use crate::driver::context::Context;
use crate::driver::resolve;
use crate::fault::Result;

/// Whether the condition holds now. Several matches show that the target is there, but have no one state.
pub(in crate::driver) async fn test_condition(cx: &mut Context<'_>, condition: &Condition) -> Result<bool> {
    read::wait_for_document(cx).await?;
    let is_met = match resolve::target(cx, &condition.target, Purpose::Any).await {
        Ok(element) => {
            let entry = element.description.entry();
            element.description.is_shown()
                && match condition.state.as_deref() {
                    None => true,
                    Some("enabled") => !entry.is(EntryState::Disabled),
                    Some(state) => entry.states().any(|held| held.as_str() == state),
                }
        }
        Err(fault) if fault.is(ErrorKind::NotFound) => false,
        Err(fault) if fault.is(ErrorKind::Ambiguous) && condition.state.is_none() => true,
        Err(fault) => return Err(fault),
    };
    Ok(is_met != condition.gone)
}
