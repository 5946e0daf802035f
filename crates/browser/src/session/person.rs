//! The host's calls that involve a person.

use pagehand_procedures::Resume;
use pagehand_sanitize::Error;
use pagehand_snapshot::internal::Party;
use pagehand_snapshot::{BrowserElementReference, Entry, Holder};

use super::{InUse, Session};
use crate::driver::Person;
use crate::output::Outcome;
use crate::person::{self, Picks, Seat};

impl Session {
    /// Who has the page. Unless it is the agent, calls about the page fail with `paused`.
    pub fn holder(&self) -> Holder {
        self.0.handoff.holder()
    }

    /// Gives the page to the person, and ends the call under way with `paused`. Its window comes to
    /// the front, and the person is invited to the live view if the host has set one up.
    ///
    /// Unlike a `browser_handoff`, the model cannot end it. If the invitation fails, or this is cancelled
    /// meanwhile, the agent keeps the page.
    pub async fn handoff(&self, reason: impl AsRef<str>) -> Result<(), Error> {
        self.0.handoff.hand_over(Party::Host, Some(reason.as_ref())).await
    }

    /// Waits, with no limit, until the agent has the page. Cancel safe.
    pub async fn handed_back(&self) {
        self.0.handoff.hands_back().await;
    }

    /// Takes the page back, whoever gave or took it, and says where it is now.
    pub async fn resume(&self) -> Result<Outcome, Error> {
        self.0.handoff.hand_back(Party::Host)?;
        self.run(Resume::new()).await
    }

    /// Asks the person to point at elements, and waits for 10 minutes at most. Cancelling it ends the pick.
    pub async fn pick(&self, prompt: impl AsRef<str>) -> Result<Picks, Error> {
        person::pick(&self.0.handoff, Party::Host, Some(prompt.as_ref())).await
    }

    /// Looks at the page again for an element that was picked, and gives its entry with a ref to act on.
    ///
    /// # Errors
    ///
    /// `StaleRef` unless this is the same page and the element has the same role, name, text, link
    /// and context, in the same record. `Ambiguous` if it has moved and cannot be told from others.
    pub async fn relocate(&self, reference: &BrowserElementReference) -> Result<Entry, Error> {
        let mut driver = self.turn().await?;
        let _in_use = InUse(&self.0);
        Box::pin(driver.relocate(reference)).await
    }

    /// The page's pictures and the person's input, for a host that shows them in a window of its own.
    pub fn seat(&self) -> Seat {
        Seat::new(&self.0.handoff)
    }

    #[cfg(feature = "live-view")]
    /// The address of this session's live view, which is started at the first call and ends with the
    /// session. Whoever has it can operate the browser, so never show it to the model. Cancel safe.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if no port on loopback can be had.
    pub async fn live_view(&self) -> Result<String, Error> {
        person::live_view_url(&self.seat()).await
    }
}
