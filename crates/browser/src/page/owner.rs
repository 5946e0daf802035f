//! The dialogs of an adopted tab. Its owner may answer them too, and the second of two answers fails, so the
//! owner goes first.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Observation, Tab};
use crate::cdp::{CdpSession, decode};
use crate::task::lock;

const OPENING: &str = "Page.javascriptDialogOpening";
/// How long a dialog is left to the owner.
const OWNERS_TURN: Duration = Duration::from_secs(2);

/// The event of the dialog that is being left to the owner.
#[derive(Default)]
pub(super) struct HeldDialog(Mutex<Option<Arc<Box<RawValue>>>>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct DialogEvent {
    message: String,
    result: bool,
}

impl Tab {
    /// Keeps the opening of a dialog from the tab's state until the owner's turn is over. Says whether it did.
    pub(super) fn hold_dialog(&self, cdp: &CdpSession, method: &str, params: &RawValue) -> bool {
        match method {
            OPENING => {
                let (opening, tab, cdp) = (Arc::new(params.to_owned()), self.downgrade(), cdp.clone());
                *lock(&self.held_dialog().0) = Some(Arc::clone(&opening));
                tokio::spawn(async move {
                    tokio::time::sleep(OWNERS_TURN).await;
                    let Some(tab) = tab.upgrade() else { return };
                    // The lock keeps the dialog's closing from being applied before its opening.
                    let mut held = lock(&tab.held_dialog().0);
                    if held.take_if(|held| Arc::ptr_eq(held, &opening)).is_some() {
                        tab.apply_event(&cdp, OPENING, &opening);
                    }
                });
                true
            }
            "Page.javascriptDialogClosed" => {
                let opening =
                    lock(&self.held_dialog().0).take().filter(|_| !self.setup().observer.is_private());
                if let Some(DialogEvent { message, .. }) = opening.and_then(|opening| decode(&opening)) {
                    let accepted = decode(params).is_some_and(|closed: DialogEvent| closed.result);
                    self.setup().observer.observe(Observation::DialogAnsweredByOwner { message, accepted });
                }
                false
            }
            _ => false,
        }
    }
}
