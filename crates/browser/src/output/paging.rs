//! Cuts a list into pages.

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
}
