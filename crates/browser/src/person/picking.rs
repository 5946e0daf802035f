//! One pick, from the hint to the last reference.

use std::sync::Arc;
use std::time::Duration;

use pagehand_sanitize::internal::clip;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::{Party, Ticket};
use pagehand_snapshot::{BrowserElementReference, Image};

use super::{Ending, Handoff, Picks, reference};
use crate::driver::{MAX_PERSON_WAIT, Person};
use crate::fault::{Fault, Result};
use crate::page::calls::PickStep;
use crate::page::{Realm, Tab};
use crate::task::unblock;

/// The pick ends by itself with this many elements.
const MAX_PICKS: usize = 20;
/// The most characters of a prompt that are shown over the page. The live view shows all.
const MAX_HINT: usize = 300;
/// How long the page may take to remove the pick's overlay.
const MAX_CLEANUP_WAIT: Duration = Duration::from_secs(2);

/// A pick under way. Dropping it ends it.
struct Picking<'a> {
    handoff: &'a Handoff,
    ticket: Ticket,
    tab: Arc<Tab>,
    realm: Option<Arc<Realm>>,
    /// How many of the person's steps have been followed.
    steps: usize,
    /// `None` stands for an element that left the page before it could be described.
    picked: Vec<Option<(BrowserElementReference, Option<Image>)>>,
}

pub(crate) async fn pick(handoff: &Arc<Handoff>, by: Party, prompt: Option<&str>) -> Result<Picks, Error> {
    let tab = handoff.check_reachable(by)?;
    let failed = |fault: Fault| fault.into_error(&handoff.config.context.secrets);
    tab.check_readable().map_err(failed)?;
    let prompt = prompt.map(|prompt| handoff.scrub_reason(prompt)).filter(|prompt| !prompt.is_empty());
    let ticket = handoff.change_by(by, |state| {
        let ticket = state.control.begin_pick(by)?;
        (state.prompt, state.pick) = (prompt.clone(), Some(ticket));
        Some(ticket)
    });
    let refusal = || {
        handoff.check_agent_has_page().err().unwrap_or_else(|| Error::new(ErrorKind::Paused, "Try again."))
    };
    let ticket = ticket.ok_or_else(refusal)?;
    let mut picking = Picking { handoff, ticket, tab, realm: None, steps: 0, picked: Vec::new() };

    let gathering = async {
        picking.begin(&clip(prompt.as_deref().unwrap_or("Pick an element"), MAX_HINT)).await?;
        if by != Party::Person {
            picking.tab.raise_window();
            handoff.inviter.invite(handoff).await?;
        }
        picking.gather().await
    };
    let ending = tokio::select! {
        biased;
        () = handoff.until(|state| !state.control.honours(ticket)) => {
            let is_same_page = handoff.read(|state| state.control.is_same_page(ticket));
            if is_same_page { Ending::Interrupted } else { Ending::PageChanged }
        }
        gathered = tokio::time::timeout(MAX_PERSON_WAIT, gathering) => match gathered {
            Ok(Ok(())) => Ending::Finished,
            Ok(Err(Fault::Navigated | Fault::TabClosed)) => Ending::PageChanged,
            Ok(Err(fault)) => return Err(failed(fault)),
            Err(_) => Ending::TimedOut,
        },
    };
    if let Some(realm) = picking.realm.take() {
        tokio::time::timeout(MAX_CLEANUP_WAIT, realm.end_pick(ticket)).await.ok();
    }
    let lost = picking.picked.iter().filter(|picked| picked.is_none()).count();
    let (references, images): (Vec<_>, Vec<_>) = picking.picked.drain(..).flatten().unzip();
    if handoff.read(|state| state.cancelled_pick == Some(ticket)) {
        delete_screenshots(&references).await;
        return Ok(Picks { references: Vec::new(), images: Vec::new(), lost: 0, ending });
    }
    Ok(Picks { references, images: images.into_iter().flatten().collect(), lost, ending })
}

/// Deletes the files of references that nobody will get.
pub(super) async fn delete_screenshots(references: &[BrowserElementReference]) {
    for file in references.iter().filter_map(|reference| reference.screenshot().map(ToOwned::to_owned)) {
        unblock(move || std::fs::remove_file(file)).await.ok();
    }
}

impl Picking<'_> {
    async fn begin(&mut self, prompt: &str) -> Result<()> {
        self.realm
            .insert(self.tab.enter_main_frame().await?)
            .begin_pick(self.ticket, prompt, MAX_PICKS)
            .await
            .map(drop)
    }

    async fn gather(&mut self) -> Result<()> {
        loop {
            match self.take_next().await {
                Ok(true) => self.steps += 1,
                Ok(false) => return Ok(()),
                Err(Fault::Gone) => {
                    self.picked.push(None);
                    self.steps += 1;
                }
                // The dialog is the person's to answer.
                Err(Fault::Dialog) => {
                    self.tab
                        .state()
                        .until(|state| !matches!(state.interruption(), Some(Fault::Dialog)))
                        .await;
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    /// Waits for the person's next step, and follows it. Says whether there was one.
    async fn take_next(&mut self) -> Result<bool> {
        let realm = self.realm.as_ref().ok_or(Fault::Navigated)?;
        let dropped = match realm.next_pick(self.ticket, self.steps).await? {
            None => return Ok(false),
            Some(PickStep::Undo) => self.picked.pop().flatten(),
            Some(PickStep::Add(key)) => {
                let described = reference::of_picked(&self.tab, realm, key, &self.handoff.config).await?;
                if self.handoff.read(|state| state.control.honours(self.ticket)) {
                    self.picked.push(Some(described));
                    return Ok(true);
                }
                Some(described)
            }
        };
        delete_screenshots(dropped.map(|(reference, _)| reference).as_slice()).await;
        Ok(true)
    }
}

impl Drop for Picking<'_> {
    fn drop(&mut self) {
        if let Some(realm) = &self.realm {
            drop(realm.end_pick(self.ticket));
        }
        self.handoff.change_by(Party::Person, |state| state.control.end_pick(self.ticket));
    }
}
