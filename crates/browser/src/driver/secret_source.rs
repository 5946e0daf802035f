//! Asks the host for the deferred secrets that an action is about to type.

use std::collections::BTreeSet;

use pagehand_procedures::Action;
use pagehand_procedures::internal::ActionRef;

use super::context::Context;
use super::services::MAX_PERSON_WAIT;
use crate::fault::Result;

/// The host's answer is used for this action alone, so a vault that has been locked since gives nothing.
pub(super) async fn supply(cx: &Context<'_>, action: &Action) -> Result<()> {
    let Some(source) = &cx.services.secret_source else { return Ok(()) };
    let texts: Vec<&String> = match action.view() {
        ActionRef::Fill(fill) => vec![&fill.value],
        ActionRef::Write(write) => write.value.iter().collect(),
        ActionRef::Select(select) => select.options.iter().collect(),
        ActionRef::Dialog(dialog) => dialog.text.iter().collect(),
        _ => Vec::new(),
    };
    let names: BTreeSet<_> = texts.into_iter().flat_map(|text| cx.secrets().deferred_in(text)).collect();
    for name in names {
        let answer = cx.deadline.suspended(tokio::time::timeout(MAX_PERSON_WAIT, source(name.clone()))).await;
        let value = answer.ok().flatten();
        cx.config().secrets.amend(|secrets| secrets.supplied(&name, value.as_deref()))?;
    }
    Ok(())
}
