//! One free function for each action. Those that send input begin an [`Interaction`](super::interaction::Interaction).

mod condition;
mod files;
mod fill;
mod navigate;
mod paging;
mod person;
mod pointer;
mod press;
mod read;
mod responses;
mod rows;
mod screenshot;
mod scroll;
mod select;
mod tabs;
mod upload;
mod wait;
mod write;

use std::pin::Pin;
use std::time::Duration;

use pagehand_procedures::internal::ActionRef;
use pagehand_procedures::internal::limits::WAIT_MS;
use pagehand_procedures::{Action, Read, Scroll};
use pagehand_sanitize::ErrorKind;

pub(super) use self::condition::test_condition;
use self::navigate::Traversal;
pub(super) use self::paging::{Pager, turn_page};
pub(super) use self::person::relocate;
#[cfg(feature = "vendors")]
pub(super) use self::pointer::entry_at;
use self::read::retrying;
use super::between_calls;
use super::context::Context;
use crate::fault::{Fault, Result};
use crate::output::{Output, Report};

pub(super) async fn dispatch(cx: &mut Context<'_>, action: &Action) -> Result<Output> {
    macro_rules! look {
        ($look:expr) => {{
            let reading = retrying!(cx, $look)?;
            between_calls::beside_reading(cx, reading).await?
        }};
    }
    Ok(match action.view() {
        ActionRef::Read(read @ Read { file: Some(name), .. }) => {
            boxed(|| files::read(cx, name, read)).await?.into()
        }
        ActionRef::Rows(rows) => boxed(|| rows::rows(cx, rows)).await?,
        ActionRef::Responses(wanted) => boxed(|| responses::responses(cx, wanted)).await?,
        ActionRef::Read(read) => look!(read::read(cx, read)),
        ActionRef::Snapshot(snapshot) => look!(read::snapshot(cx, snapshot)),
        ActionRef::Forms(forms) => look!(read::forms(cx, forms)),
        ActionRef::Links(links) => look!(read::links(cx, links)),
        ActionRef::Screenshot(wanted) => look!(screenshot::screenshot(cx, wanted)),
        ActionRef::Logs(_) => {
            read::wait_for_document(cx).await?;
            read::logs(cx)?
        }
        ActionRef::Open(open) => boxed(|| navigate::open(cx, &open.url, false)).await?.into(),
        ActionRef::Back(_) => boxed(|| navigate::traverse(cx, Traversal::Back)).await?.into(),
        ActionRef::Forward(_) => boxed(|| navigate::traverse(cx, Traversal::Forward)).await?.into(),
        ActionRef::Reload(_) => boxed(|| navigate::reload(cx)).await?.into(),
        ActionRef::Dialog(dialog) => boxed(|| navigate::answer_dialog(cx, dialog)).await?.into(),
        ActionRef::Click(click) => boxed(|| pointer::click(cx, click)).await?.into(),
        ActionRef::Hover(hover) => boxed(|| pointer::hover(cx, hover)).await?.into(),
        ActionRef::Drag(drag) => boxed(|| pointer::drag(cx, drag)).await?.into(),
        ActionRef::Fill(fill) => boxed(|| fill::fill(cx, fill)).await?.into(),
        ActionRef::Write(write) => boxed(|| write::write(cx, write)).await?.into(),
        ActionRef::Select(select) => boxed(|| select::select(cx, select)).await?.into(),
        ActionRef::Press(press) => boxed(|| press::press(cx, press)).await?.into(),
        ActionRef::Scroll(scroll @ Scroll { by: Some(by), .. }) => {
            boxed(|| pointer::wheel(cx, scroll, *by)).await?.into()
        }
        ActionRef::Scroll(scroll) => boxed(|| scroll::scroll(cx, scroll)).await?.into(),
        ActionRef::Wait(wait) => boxed(|| wait::wait(cx, wait)).await?.into(),
        ActionRef::Upload(upload) => boxed(|| upload::upload(cx, upload)).await?.into(),
        ActionRef::Tabs(tabs) => tabs::tabs(cx, tabs).await?,
        ActionRef::Handoff(handoff) => person::handoff(cx, handoff).await?,
        ActionRef::Resume(_) => person::resume(cx).await?.into(),
        ActionRef::Pick(pick) => person::pick(cx, pick).await?.into(),
        ActionRef::Close(_) => {
            // If they cannot be saved the session stays as it is, so that the host can still take them.
            cx.deadline.suspended(cx.tabs.save_logins()).await?;
            let is_signed_out = cx.deadline.suspended(cx.tabs.sign_out()).await;
            cx.close_all_tabs();
            cx.services.clipboard.clear();
            let kept =
                if is_signed_out { "" } else { " Sign-ins stay, since the profile is saved or shared." };
            Report::saying(format!("The session is closed. browser_open starts another.{kept}"))
        }
        // `Driver::run` does these itself, and none may be a step.
        ActionRef::Batch(_)
        | ActionRef::History(_)
        | ActionRef::StoreProcedure(_)
        | ActionRef::RunProcedure(_)
        | ActionRef::EditProcedure(_) => {
            return Err(Fault::new(
                ErrorKind::InvalidInput,
                format!("{} is not available here.", action.name()),
            ));
        }
    })
}

/// Makes a future on the heap. Without optimisation, each that a function awaits would take room on its stack.
pub(super) fn boxed<F: Future>(make: impl FnOnce() -> F) -> Pin<Box<F>> {
    Box::pin(make())
}

/// The time for which an action has been asked to wait, on top of its timeout.
pub(super) fn own_wait(action: &Action) -> Duration {
    Duration::from_millis(match action {
        Action::Wait(wait) => wait.ms.or(wait.timeout_ms).unwrap_or(0),
        Action::Click(click) => click.hold_ms * u64::from(click.count),
        Action::Press(press) => press.hold_ms,
        Action::Rows(rows) if rows.all || rows.next.is_some() => WAIT_MS,
        _ => 0,
    })
}
