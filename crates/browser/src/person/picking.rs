//! One pick, from the hint to the last reference.

use std::sync::Arc;
use std::time::Duration;

use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::internal::may_load;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::{Party, Ticket};
use serde::de::IgnoredAny;
use serde_json::json;

use super::portrait::portray;
use super::{Ending, Handoff, MAX_WAIT, Picks};
use crate::builder::Config;
use crate::fault::{Fault, Result};
use crate::notice::SessionShared;
use crate::tab::{Realm, Tab};

/// The pick ends by itself with this many elements.
const MAX_PICKS: usize = 20;
/// How long the page may take to remove the shield.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// A pick under way. Dropping it ends it.
struct Picking<'a> {
    desk: &'a Handoff,
    config: &'a Config,
    ticket: Ticket,
    tab: Arc<Tab>,
    realm: Option<Arc<Realm>>,
    picks: Picks,
}

pub(crate) async fn pick(
    mailbox: &Arc<SessionShared>,
    config: &Arc<Config>,
    by: Party,
    prompt: Option<&str>,
) -> Result<Picks, Error> {
    let desk = &mailbox.desk;
    let tab = desk.check_reachable(by, config)?;
    let failed = |fault: Fault| fault.into_error(&config.secrets);
    tab.state().read(|state| state.interruption()).map_or(Ok(()), Err).map_err(failed)?;
    if !may_load(&tab.url()) && !["about:blank", "blob:"].iter().any(|start| tab.url().starts_with(start)) {
        return Err(Error::new(ErrorKind::Denied, "The tab shows something that is not a web page."));
    }
    let prompt = prompt.map(|prompt| mailbox.scrub(prompt)).filter(|prompt| !prompt.is_empty());
    let ticket =
        desk.change(|board| board.control.begin_pick(by).inspect(|_| board.prompt.clone_from(&prompt)));
    let refusal = || desk.check().err().unwrap_or_else(|| Error::new(ErrorKind::Paused, "Try again."));
    let ticket = ticket.ok_or_else(refusal)?;
    let picks = Picks { references: Vec::new(), images: Vec::new(), lost: 0, ending: Ending::Finished };
    let mut picking = Picking { desk, config, ticket, tab, realm: None, picks };

    let gathering = async {
        picking.begin(prompt.as_deref().unwrap_or("Pick an element")).await?;
        if by != Party::Person {
            picking.tab.raise();
            super::invite(mailbox, config).await?;
        }
        picking.gather().await
    };
    let ending = tokio::select! {
        biased;
        () = desk.until(|board| !board.control.honours(ticket)) => {
            let is_same_page = desk.read(|board| board.control.is_same_page(ticket));
            if is_same_page { Ending::Interrupted } else { Ending::PageChanged }
        }
        gathered = tokio::time::timeout(MAX_WAIT, gathering) => match gathered {
            Ok(Ok(())) => Ending::Finished,
            Ok(Err(Fault::Navigated | Fault::TabClosed)) => Ending::PageChanged,
            Ok(Err(fault)) => return Err(failed(fault)),
            Err(_) => Ending::TimedOut,
        },
    };
    if let Some(realm) = picking.realm.take() {
        tokio::time::timeout(LAST_WAIT, realm.call::<IgnoredAny, _>("endPick", ticket)).await.ok();
    }
    Ok(Picks { ending, ..picking.picks.clone() })
}

impl Picking<'_> {
    async fn begin(&mut self, prompt: &str) -> Result<()> {
        let request = json!({"ticket": self.ticket, "prompt": prompt, "most": MAX_PICKS});
        self.realm.insert(self.tab.top().await?).call::<IgnoredAny, _>("beginPick", request).await.map(drop)
    }

    async fn gather(&mut self) -> Result<()> {
        loop {
            match self.take_next().await {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(Fault::Gone) => self.picks.lost += 1,
                // It is the person's to answer.
                Err(Fault::Dialog) => {
                    let is_answered =
                        |state: &crate::tab::State| !matches!(state.interruption(), Some(Fault::Dialog));
                    self.tab.state().subscribe().wait_for(is_answered).await.ok();
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    /// Waits for the next element and describes it. Says whether there was one.
    async fn take_next(&mut self) -> Result<bool> {
        let realm = self.realm.as_ref().ok_or(Fault::Navigated)?;
        let asked = json!({"ticket": self.ticket, "known": self.picks.references.len() + self.picks.lost});
        let Some(key) = realm.call::<Option<Key>, _>("nextPick", asked).await? else { return Ok(false) };
        let (reference, image) = portray(&self.tab, realm, key, self.config).await?;
        if self.desk.read(|board| board.control.honours(self.ticket)) {
            self.picks.references.push(reference);
            self.picks.images.extend(image);
        } else if let Some(file) = reference.screenshot() {
            std::fs::remove_file(file).ok();
        }
        Ok(true)
    }
}

impl Drop for Picking<'_> {
    fn drop(&mut self) {
        drop(self.realm.as_ref().map(|realm| realm.call::<IgnoredAny, _>("endPick", self.ticket)));
        self.desk.change(|board| board.control.end_pick(self.ticket));
    }
}
