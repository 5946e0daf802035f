//! The order of a session's tabs.
//!
//! A pop-up always gets a real tab, so that it keeps its opener and its form data and is requested only once.
//! Unless the host has turned tabs on, that is not shown: the pop-up takes the page's place, and going back
//! from its first page returns to the opener.

pub(crate) struct TabStack<T> {
    /// The current one last.
    open: Vec<Numbered<T>>,
    /// The pop-up that going back has left, for going forward.
    ahead: Option<Numbered<T>>,
    last_number: u32,
}

pub(crate) struct Numbered<T> {
    pub(crate) number: u32,
    pub(crate) tab: T,
    opener: Option<u32>,
}

impl<T> TabStack<T> {
    pub(crate) fn new() -> Self {
        Self { open: Vec::new(), ahead: None, last_number: 0 }
    }

    pub(crate) fn current(&self) -> Option<&Numbered<T>> {
        self.open.last()
    }

    /// From the least recently used to the current one.
    pub(crate) fn open(&self) -> &[Numbered<T>] {
        &self.open
    }

    /// The open tabs, and the pop-up that is kept for going forward.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Numbered<T>> {
        self.open.iter().chain(&self.ahead)
    }

    /// Adds a tab as the current one, and returns its number.
    pub(crate) fn push(&mut self, tab: T, opener: Option<u32>) -> u32 {
        self.last_number += 1;
        self.open.push(Numbered { number: self.last_number, tab, opener });
        self.ahead = None;
        self.last_number
    }

    /// Says whether there is such a tab.
    pub(crate) fn switch_to(&mut self, number: u32) -> bool {
        let Some(position) = self.position(number) else { return false };
        self.open[position..].rotate_left(1);
        true
    }

    /// If it was the current tab, its opener takes its place, or else the tab that was used last.
    pub(crate) fn remove(&mut self, number: u32) -> Option<T> {
        let position = self.position(number)?;
        let removed = self.open.remove(position);
        if let Some(opener) = removed.opener.filter(|_| position == self.open.len()) {
            self.switch_to(opener);
        }
        Some(removed.tab)
    }

    /// Leaves a pop-up for its opener, and says whether there was one.
    pub(crate) fn go_back(&mut self) -> bool {
        let opener = self.current().and_then(|current| current.opener);
        let Some(opener) = opener.filter(|&opener| self.position(opener).is_some()) else { return false };
        self.ahead = self.open.pop();
        self.switch_to(opener)
    }

    /// Returns to the pop-up that going back has left, and says whether there was one.
    pub(crate) fn go_forward(&mut self) -> bool {
        let current = self.current().map(|current| current.number);
        let Some(ahead) = self.ahead.take().filter(|ahead| ahead.opener == current) else { return false };
        self.open.push(ahead);
        true
    }

    pub(crate) fn forget_ahead(&mut self) {
        self.ahead = None;
    }

    fn position(&self, number: u32) -> Option<usize> {
        self.open.iter().position(|entry| entry.number == number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a`, then `b`, then a pop-up `p` of `a`.
    fn stack() -> TabStack<char> {
        let mut stack = TabStack::new();
        let numbers = [stack.push('a', None), stack.push('b', None), stack.push('p', Some(1))];
        assert_eq!(numbers, [1, 2, 3]);
        stack
    }

    fn order(stack: &TabStack<char>) -> String {
        stack.open().iter().map(|entry| entry.tab).collect()
    }

    #[test]
    fn closing_the_current_popup_returns_to_its_opener() {
        let mut stack = stack();
        assert_eq!((stack.remove(3), stack.remove(3)), (Some('p'), None));
        assert_eq!(order(&stack), "ba");
        assert_eq!(stack.push('c', None), 4, "a number is never given twice");
    }

    #[test]
    fn closing_another_tab_keeps_the_current_one() {
        let mut stack = stack();
        assert!(stack.switch_to(2) && !stack.switch_to(9));
        stack.remove(3);
        assert_eq!(order(&stack), "ab");
    }

    #[test]
    fn back_and_forward_move_between_a_popup_and_its_opener() {
        let mut stack = stack();
        assert!(stack.go_back() && !stack.go_back());
        assert_eq!((order(&stack).as_str(), stack.all().count()), ("ba", 3));
        assert!(stack.go_forward() && !stack.go_forward());
        assert_eq!(order(&stack), "bap");
    }

    #[test]
    fn there_is_no_way_forward_from_another_tab_and_none_back_to_a_closed_one() {
        let mut left = stack();
        assert!(left.go_back() && left.switch_to(2) && !left.go_forward());
        let mut orphaned = stack();
        orphaned.remove(1);
        assert!(!orphaned.go_back());
    }
}
