//! Native lists and pickers. The browser draws them in a window of its own, which no frame shows, and which takes
//! the keys for as long as it is open.

use std::sync::Arc;

use pagehand_dom_reader::internal::Key;

use super::page_calls::{ask_focused_frame, in_time};
use super::{Input, Modifiers};
use crate::fault::Result;
use crate::page::calls::{FrameAnswer, NativeChooser};
use crate::page::{Point, Realm, Tab};

/// A date picker takes the first Escape to undo what was chosen in it.
const MAX_ESCAPES: usize = 3;

/// A field whose chooser was open.
#[cfg_attr(not(feature = "live-view"), expect(dead_code, reason = "only a live view offers a choice"))]
pub(super) struct OpenChooser {
    pub(super) realm: Arc<Realm>,
    pub(super) field: Key,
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
            if !matches!(open.realm.open_chooser(None).await?, FrameAnswer::Here(Some(_))) {
                break;
            }
        }
        Ok(())
    };
    in_time(tab, closing).await;
    Some(open)
}

async fn find(tab: &Tab, mut clicked: Option<Point>) -> Result<Option<OpenChooser>> {
    let (realm, open) = ask_focused_frame(tab, |realm| realm.open_chooser(clicked.take())).await?;
    Ok(open.map(|NativeChooser { key, content }| OpenChooser { realm, field: key, content }))
}

#[cfg(feature = "live-view")]
impl OpenChooser {
    /// Gives the field the person's choice. Returns false if the page has refused it.
    pub(super) async fn choose(&self, value: &str) -> bool {
        // A choice may open a dialog or leave the page, and then no answer comes.
        let choosing = self.realm.choose(self.field, value);
        !matches!(tokio::time::timeout(super::page_calls::MAX_WAIT, choosing).await, Ok(Ok(false)))
    }
}
