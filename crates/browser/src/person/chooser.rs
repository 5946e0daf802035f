//! Native lists and pickers. The browser draws them in a window of its own, which no frame shows, and which takes
//! the keys for as long as it is open.

use std::sync::Arc;
use std::time::Duration;

use pagehand_dom_reader::internal::Key;

use super::{Input, Modifiers};
use crate::fault::Result;
use crate::page::calls::ChooserSearch;
use crate::page::{Point, Realm, State, Tab};

/// How long the page may take over a key, a search or a choice.
const MAX_WAIT: Duration = Duration::from_secs(15);
/// How many cross-origin frames inside one another are searched.
pub(super) const MAX_DEPTH: usize = 8;
/// A date picker takes the first Escape to undo what was chosen in it.
const MAX_ESCAPES: usize = 3;

/// A field whose chooser was open.
#[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "only a live view offers a choice"))]
pub(super) struct OpenChooser {
    realm: Arc<Realm>,
    field: Key,
    pub(super) content: serde_json::Value,
}

/// Closes the chooser that is open in a tab, if there is one, and returns what it offered. `clicked` is the point of
/// the click that may have opened it.
pub(super) async fn close_native(tab: &Tab, clicked: Option<Point>) -> Option<OpenChooser> {
    let open = in_time(tab, find(tab, clicked)).await??;
    let closing = async {
        for _ in 0..MAX_ESCAPES {
            let (key, code, modifiers) = ("Escape".to_owned(), "Escape".to_owned(), Modifiers::default());
            // With no release, since that would reach the page.
            Input::Key { down: true, key, code, key_code: 27, modifiers }.deliver(tab).await;
            open.realm.next_paint().await?;
            if !matches!(open.realm.open_chooser(None).await?, Some(ChooserSearch::Open { .. })) {
                break;
            }
        }
        Ok(())
    };
    in_time(tab, closing).await;
    Some(open)
}

async fn find(tab: &Tab, mut clicked: Option<Point>) -> Result<Option<OpenChooser>> {
    let mut realm = tab.enter_main_frame().await?;
    for _ in 0..MAX_DEPTH {
        match realm.open_chooser(clicked.take()).await? {
            Some(ChooserSearch::Open { key, content }) => {
                return Ok(Some(OpenChooser { realm, field: key, content }));
            }
            Some(ChooserSearch::InFrame(frame)) => realm = tab.enter_frame(&realm, frame).await?,
            None => break,
        }
    }
    Ok(None)
}

/// The person's next input waits behind this, so it gives up on a page that is being left, which answers nothing.
pub(super) async fn in_time<T>(tab: &Tab, call: impl Future<Output = Result<T>>) -> Option<T> {
    tokio::select! {
        biased;
        () = tab.state().until(State::is_navigating) => None,
        answer = tokio::time::timeout(MAX_WAIT, call) => answer.ok()?.ok(),
    }
}

#[cfg(feature = "live-view")]
impl OpenChooser {
    /// Gives the field the person's choice. Returns false if the page has refused it.
    pub(super) async fn choose(&self, value: &str) -> bool {
        // A choice may open a dialog or leave the page, and then no answer comes.
        !matches!(tokio::time::timeout(MAX_WAIT, self.realm.choose(self.field, value)).await, Ok(Ok(false)))
    }
}
