//! Answering the password challenges that wait for a person at a hidden browser.

use chromiumoxide_cdp::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse, ContinueWithAuthParams,
};
use chromiumoxide_cdp::cdp::browser_protocol::page::ReloadParams;

use super::state::Challenge;
use super::{Observation, State, Tab};

impl Tab {
    /// Gives a user name and a password to the first challenge that waits, and to others of its realm. With none, it
    /// cancels them.
    pub(crate) fn answer_challenge(&self, credentials: Option<(String, String)>) {
        for challenge in self.state().update(State::take_first_challenges) {
            self.continue_with(challenge, credentials.clone());
        }
        self.setup().observer.observe(Observation::StatusChanged);
    }

    /// The agent cannot answer a challenge, and a person can answer the one that the agent's page was refused by.
    pub(super) fn hand_over_challenges(&self, is_private: bool) {
        if !is_private {
            for challenge in self.state().update(|state| std::mem::take(&mut state.challenges)) {
                self.continue_with(challenge, None);
            }
        } else if self.state().read(State::shows_declined_challenge) {
            self.cdp().send(ReloadParams::default());
        }
    }

    fn continue_with(&self, challenge: Challenge, credentials: Option<(String, String)>) {
        use AuthChallengeResponseResponse::{CancelAuth, ProvideCredentials};
        let response = if credentials.is_some() { ProvideCredentials } else { CancelAuth };
        let (username, password) = credentials.unzip();
        let answer = AuthChallengeResponse { response, username, password };
        self.cdp().sibling(&challenge.session).send(ContinueWithAuthParams::new(challenge.request, answer));
    }
}
