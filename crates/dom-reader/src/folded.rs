//! A bounded line of text that folds its white space as it grows.

pub(crate) struct CollapsedText {
    text: String,
    /// How many more characters it takes.
    room: usize,
    wants_space: bool,
}

impl CollapsedText {
    pub(crate) fn new(max_chars: usize) -> Self {
        Self { text: String::new(), room: max_chars, wants_space: false }
    }

    pub(crate) fn push(&mut self, text: &str) {
        for c in text.chars() {
            if self.is_full() {
                return;
            }
            if c.is_whitespace() {
                self.space();
                continue;
            }
            if std::mem::take(&mut self.wants_space) {
                self.text.push(' ');
                self.room -= 1;
            }
            self.text.push(c);
            self.room = self.room.saturating_sub(1);
        }
    }

    /// Ends the word.
    pub(crate) fn space(&mut self) {
        self.wants_space = !self.text.is_empty();
    }

    /// The length in bytes. White space alone does not change it.
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.room == 0
    }

    pub(crate) fn into_string(self) -> String {
        self.text
    }
}
