//! Calls into the page about a person's input. Their next input waits behind each.

use std::sync::Arc;
use std::time::Duration;

use crate::fault::Result;
use crate::page::calls::FrameAnswer;
use crate::page::{Realm, State, Tab};

/// How long the page may take over a key, a search or a choice.
pub(super) const MAX_WAIT: Duration = Duration::from_secs(15);
/// How many cross-origin frames inside one another are entered.
const MAX_DEPTH: usize = 8;

/// Gives up on a page that is being left, which answers nothing.
pub(super) async fn in_time<T>(tab: &Tab, call: impl Future<Output = Result<T>>) -> Option<T> {
    tokio::select! {
        biased;
        () = tab.state().until(State::is_navigating) => None,
        answer = tokio::time::timeout(MAX_WAIT, call) => answer.ok()?.ok(),
    }
}

/// Makes a call in the main frame, and again in each cross-origin frame that it points to. Gives the realm that
/// answered, with its answer. Past [`MAX_DEPTH`], that is the default.
pub(super) async fn ask_focused_frame<T: Default, F: Future<Output = Result<FrameAnswer<T>>>>(
    tab: &Tab,
    mut call: impl FnMut(&Realm) -> F,
) -> Result<(Arc<Realm>, T)> {
    let mut realm = tab.enter_main_frame().await?;
    for _ in 0..MAX_DEPTH {
        match call(&realm).await? {
            FrameAnswer::Here(answer) => return Ok((realm, answer)),
            FrameAnswer::InFrame(frame) => realm = tab.enter_frame(&realm, frame).await?,
        }
    }
    Ok((realm, T::default()))
}
