//! Password challenges (HTTP 401 and 407) that wait for a person who has no window to answer them in.

use super::State;

/// The most challenges that wait in one tab. Further ones are cancelled.
const MAX_CHALLENGES: usize = 64;

#[derive(Debug)]
pub(crate) struct Challenge {
    /// The CDP session in which the request is paused.
    pub(crate) session: String,
    pub(crate) request: String,
    /// How many challenges the tab has held before this one.
    pub(crate) number: u64,
    /// Who asks, in words for the person.
    pub(crate) message: String,
    /// The origin and the realm, for which one password holds.
    protection_space: (String, String),
}

impl State {
    /// Keeps a challenge for the person, and says whether there was room.
    pub(super) fn hold_challenge(
        &mut self,
        session: &str,
        request: &str,
        asker: &super::event::AuthChallenge,
    ) -> bool {
        if self.challenges.len() >= MAX_CHALLENGES {
            return false;
        }
        // The realm is the server's own words, which browsers do not show either: it could pose as another site.
        let who = if asker.source == "Proxy" { "The proxy " } else { "" };
        self.challenges.push(Challenge {
            session: session.to_owned(),
            request: request.to_owned(),
            number: self.challenges_held,
            message: format!("{who}{} asks for a user name and a password.", asker.origin),
            protection_space: (asker.origin.clone(), asker.realm.clone()),
        });
        self.challenges_held += 1;
        true
    }

    /// Takes out the first challenge, and those that the same password answers.
    pub(crate) fn take_first_challenges(&mut self) -> Vec<Challenge> {
        let space = self.challenges.first().map(|first| first.protection_space.clone());
        self.challenges
            .extract_if(.., |challenge| Some(&challenge.protection_space) == space.as_ref())
            .collect()
    }

    /// Whether the page is the answer to a challenge that was declined, and can be asked for again without harm.
    pub(crate) fn shows_declined_challenge(&self) -> bool {
        self.load.was_challenged
            && matches!(self.load.status, Some(401 | 407))
            && !self.resubmission.shows_post()
    }
}
