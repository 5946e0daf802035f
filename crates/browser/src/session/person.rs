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
    /// Who has the page. Unless it is the agent, calls about the page fail with `paused`, and the idle clock stands
    /// still. The history and the procedure store stay available. [`Event::Control`](crate::Event::Control) reports
    /// each change.
    pub fn holder(&self) -> Holder {
        self.0.handoff.holder()
    }

    /// Gives the page to the person, and ends the call under way with `paused`. Its window comes to
    /// the front, and the person is invited to the live view if the host has set one up.
    ///
    /// Unlike a `browser_handoff`, the model cannot end it. If the invitation fails, or this is cancelled
    /// meanwhile, the agent keeps the page. If the browser is hidden and the host has set up neither a live view nor a
    /// [`Seat`], a `browser_handoff` or a `browser_pick` fails with `denied`.
    ///
    /// While the person has the page:
    ///
    /// - They follow its pop-ups, and the addresses in events have no query or fragment.
    /// - Dialogs are theirs to answer. One that they leave open is dismissed unread, and a native list is closed.
    /// - So is HTTP sign-in. A page whose challenge was declined for the agent is loaded again, unless it was posted.
    /// - A password field stays sensitive after a "show password" button, in the page and in frames of its origin.
    ///
    /// In a run, a `resume` step waits for 10 minutes at most. Any other step after a `handoff` fails with `paused`.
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
    ///
    /// It also ends with the 20th element, and the page returns to whoever had it. A pick cannot be a step. What the
    /// person picks unasked in the live view reaches the model with its next reply, and they can withdraw it until then.
    ///
    /// The page cannot read the prompt, and its handlers hear no click, key or mouse move. The exception is a page that
    /// adds capturing listeners to `window` after `document.open()`. The wheel scrolls, but not in cross-origin frames.
    /// In a headed browser, a switch to a tab that is not the session's does not cancel the pick.
    pub async fn pick(&self, prompt: impl AsRef<str>) -> Result<Picks, Error> {
        person::pick(&self.0.handoff, Party::Host, Some(prompt.as_ref())).await
    }

    /// Looks at the page again for an element that was picked, and gives its entry with a ref to act on.
    ///
    /// # Errors
    ///
    /// `StaleRef` unless this is the same page and the element has the same role, name, text, link
    /// and context, in the same record. `Ambiguous` if it has moved and cannot be told from others.
    /// Any change to its row counts, even that of a running clock. A stored reference works in any session.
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
    /// Each request needs the address's 128-bit token and the exact `Host`, and the socket the view's own `Origin`. The
    /// view relays frames, a status and a fixed set of inputs, never CDP. The browser takes pictures only while a view
    /// is open and visible, and a view that loses its connection tries again.
    ///
    /// # Errors
    ///
    /// `BrowserUnavailable` if no port on loopback can be had.
    pub async fn live_view(&self) -> Result<String, Error> {
        person::live_view_url(&self.seat()).await
    }
}
