//! How the characters of a reply are shared out.

use std::ops::RangeInclusive;

use pagehand_sanitize::REPLY_LIMIT;

/// The limits that a host may choose. Below them an action's changes would seldom be whole.
pub(super) const LIMITS: RangeInclusive<usize> = 4000..=REPLY_LIMIT;

/// The most characters in a reply, and its parts' shares of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget(pub(crate) usize);

impl Default for Budget {
    fn default() -> Self {
        Self(REPLY_LIMIT)
    }
}

impl Budget {
    /// What the paged part of a reply may take, which leaves room for the address and for notices.
    pub(crate) fn paged(self) -> usize {
        self.0 * 4 / 5
    }

    /// What a page of the numbered list may take.
    pub(crate) fn list(self) -> usize {
        self.0 - 1500
    }

    /// The default length of a chunk.
    pub(crate) fn chunk(self) -> usize {
        self.0 * 3 / 5
    }

    /// What is left for a run's transcript beside the last state of the page.
    pub(crate) fn transcript_beside_state(self, state: usize) -> usize {
        (self.0 - 1000).saturating_sub(state).max(self.least_transcript())
    }

    /// What is left for a run's transcript beside its error.
    pub(crate) fn transcript_beside_failure(self, failure: usize) -> usize {
        self.paged().saturating_sub(failure).max(self.least_transcript())
    }

    /// What a run's transcript gets, however long the rest of the reply is.
    fn least_transcript(self) -> usize {
        self.0 / 10
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_fits_beside_the_rest_and_is_never_squeezed_out() {
        for budget in [Budget::default(), Budget(*LIMITS.start())] {
            for share in [Budget::transcript_beside_state, Budget::transcript_beside_failure] {
                let rests = [0, budget.0 / 4, budget.0 * 7 / 10];
                assert!(rests.iter().all(|&rest| share(budget, rest) + rest < budget.0));
                assert_eq!(share(budget, usize::MAX), budget.0 / 10);
            }
        }
    }
}
