//! The actions that involve a person, and finding again what one has picked.

use pagehand_dom_reader::Capture;
use pagehand_dom_reader::internal::Key;
use pagehand_procedures::{Action, By, Target};
use pagehand_sanitize::internal::{clip, quoted};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::Party;
use pagehand_snapshot::{BrowserElementReference, Entry, Holder};
use serde::Deserialize;
use serde_json::json;

use super::Driver;
use super::look::refresh;
use crate::fault::{Fault, Result};
use crate::output::{Outcome, Output, Report};
use crate::person::{MAX_WAIT, pick};

/// Whether it is the action's own business that the agent does not have the page.
pub(super) fn involves_person(action: &Action) -> bool {
    matches!(action, Action::Handoff(_) | Action::Resume(_) | Action::Pick(_))
}

impl Driver {
    /// An action as a person is told of it, to whom a ref would say nothing.
    pub(super) fn caption(&self, action: &Action, subject: Option<String>) -> String {
        let entry = match action.target().map(Target::by) {
            Some(By::Ref(reference)) => self.refs.get(*reference),
            _ => None,
        };
        let subject =
            entry.map(|(_, entry)| format!("{} {}", entry.role(), quoted(entry.name()))).or(subject);
        format!("{} {}", action.name(), clip(&subject.unwrap_or_default(), 300)).trim_end().to_owned()
    }

    pub(super) async fn handoff(&mut self, reason: Option<&str>) -> Result<Output> {
        self.any_tab()?;
        self.mailbox.hand_over(&self.config, Party::Model, reason).await?;
        Ok(Report::saying(
            "The person has the page. Tell them what to do there, and call browser_resume when they are done.",
        ))
    }

    /// A call of its own has taken the page back by now. A step waits for the person to hand it back.
    pub(super) async fn resume(&mut self) -> Result<Outcome> {
        let desk = &self.mailbox.desk;
        if self.patience.is_some() && desk.holder() != Holder::Agent {
            self.deadline.suspended(tokio::time::timeout(MAX_WAIT, desk.returned())).await.ok();
        }
        desk.check()?;
        if self.any_tab().is_err() {
            return Ok(Outcome::saying("No page is open now. Call browser_open."));
        }
        self.present().await
    }

    pub(super) async fn pick(&mut self, prompt: Option<&str>) -> Result<Output> {
        self.tab()?;
        let picking = pick(&self.mailbox, &self.config, Party::Model, prompt);
        Ok(Output::Picks(self.deadline.suspended(picking).await?))
    }

    pub(crate) async fn relocate(&mut self, reference: &BrowserElementReference) -> Result<Entry, Error> {
        let (mailbox, deadline) = (self.mailbox.clone(), self.deadline.start(self.config.timeout));
        let found = tokio::select! {
            biased;
            paused = mailbox.desk.taken() => Err(paused.into()),
            found = self.find_again(reference) => found,
            () = deadline.passed() => Err(Fault::new(ErrorKind::Timeout, "The page did not answer in time.")),
        };
        match found {
            Ok(entry) => Ok(entry),
            Err(fault) => Err(self.recover(fault).await),
        }
    }

    async fn find_again(&mut self, reference: &BrowserElementReference) -> Result<Entry> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Lookalikes {
            captures: Vec<Capture>,
            is_complete: bool,
        }

        let refusal =
            |kind, words: &str| Fault::new(kind, format!("{words} Ask for a new pick, or take a snapshot."));
        let tab = self.tab()?;
        if !reference.is_from(&tab.url(), self.secrets()) {
            return Err(refusal(ErrorKind::StaleRef, "The element was picked on another page."));
        }
        let realm = tab.top().await?;
        refresh(&realm).await?;
        let word = reference
            .text()
            .split(' ')
            .take_while(|&word| word != "[unread:")
            .take(8)
            .max_by_key(|word| word.len());
        let asked = json!({"path": reference.path(), "word": word.unwrap_or_default()});
        let Lookalikes { captures, is_complete } = realm.call("lookalikes", asked).await?;
        let subjects = captures.iter().flat_map(|capture| capture.dom.subjects());
        let same: Vec<_> = subjects.filter(|&node| reference.describes(node, self.secrets())).collect();
        let placed: Vec<_> = same.iter().filter(|node| node.selector() == Some(reference.path())).collect();
        let key: Option<Key> = match (placed.as_slice(), same.as_slice()) {
            ([one], _) => one.key(),
            (_, [one]) if is_complete => one.key(),
            (_, []) => {
                return Err(refusal(
                    ErrorKind::StaleRef,
                    "The element is gone, or no longer means what it did.",
                ));
            }
            _ => {
                return Err(refusal(
                    ErrorKind::Ambiguous,
                    "The element has moved, and others may be just like it.",
                ));
            }
        };
        let described =
            self.describe(&realm, key.into_iter().collect(), true).await?.pop().ok_or(Fault::Gone)?;
        Ok(self.take(&tab, &described).await?.entry)
    }
}
