//! How the characters of a reply are shared out.

use pagehand_sanitize::REPLY_LIMIT;

/// What the paged part of a reply may take, which leaves room for the address and for notices.
pub(crate) const PAGED_BUDGET: usize = REPLY_LIMIT - 4000;
/// What a page of the numbered list may take.
pub(crate) const LIST_BUDGET: usize = PAGED_BUDGET + 2500;
/// The default length of a chunk.
pub(crate) const DEFAULT_CHUNK: usize = 12_000;
/// Beside a jump to an anchor, changes are shown only up to this length.
pub(crate) const MAX_CHANGES_BESIDE_JUMP: usize = 600;
/// What a run's transcript gets, however long the rest of the reply is.
const MIN_TRANSCRIPT: usize = REPLY_LIMIT / 10;

/// What is left for a run's transcript beside the last state of the page.
pub(crate) fn transcript_beside_state(state: usize) -> usize {
    (PAGED_BUDGET + 3000).saturating_sub(state).max(MIN_TRANSCRIPT)
}

/// What is left for a run's transcript beside its error.
pub(crate) fn transcript_beside_failure(failure: usize) -> usize {
    PAGED_BUDGET.saturating_sub(failure).max(MIN_TRANSCRIPT)
}

/// How far a paged value goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paging {
    pub(crate) total: usize,
    pub(crate) next_offset: Option<usize>,
}

impl Paging {
    /// The items from `offset` on that fit in `budget` characters, a line each. At least one is taken.
    pub(crate) fn cut<T>(
        items: Vec<T>,
        offset: usize,
        budget: usize,
        size: impl Fn(&T) -> usize,
    ) -> (Vec<T>, Self) {
        let (total, mut used) = (items.len(), 0usize);
        let fits = |item: &T| {
            let is_first = used == 0;
            used += size(item) + 1;
            is_first || used <= budget
        };
        let page: Vec<T> = items.into_iter().skip(offset).take_while(fits).collect();
        let next_offset = Some(offset.saturating_add(page.len())).filter(|&next| next < total);
        (page, Self { total, next_offset })
    }

    pub(super) fn footer(self, always: bool) -> String {
        match self.next_offset {
            Some(next) => format!("total={} next_offset={next}", self.total),
            None if always => format!("total={}", self.total),
            None => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_join_to_the_whole_and_an_item_that_is_too_long_stands_alone() {
        let (mut pages, mut next) = (Vec::new(), Some(0));
        while let Some(offset) = next {
            let (page, paging) = Paging::cut(vec![4, 4, 50, 1, 1], offset, 10, |&size| size);
            pages.push(page);
            next = paging.next_offset;
        }
        assert_eq!(pages, [vec![4, 4], vec![50], vec![1, 1]]);
    }

    #[test]
    fn a_transcript_fits_beside_the_rest_and_is_never_squeezed_out() {
        for budget in [transcript_beside_state, transcript_beside_failure] {
            assert!([0, 5000, 14_000].iter().all(|&rest| budget(rest) + rest < REPLY_LIMIT));
            assert_eq!(budget(usize::MAX), MIN_TRANSCRIPT);
        }
    }
}
