//! Whether a reload would post a form again. Chromium asks a person first, but not under CDP.
//!
//! pagehand cannot ask where a service worker answers the page's own reload, and does not ask while a person has
//! the page.

/// Follows the main frame's documents.
#[derive(Debug, Default)]
pub(crate) struct Resubmission {
    /// Whether the document that is shown is the answer to a POST.
    shows_post: bool,
    /// Whether the last request for a document, after any redirect, was a POST.
    requests_post: bool,
    /// Whether the navigation under way is a reload that nobody has agreed to.
    is_unconfirmed_reload: bool,
    is_confirmed: bool,
}

impl Resubmission {
    pub(crate) fn shows_post(&self) -> bool {
        self.shows_post
    }

    /// Lets the next navigation through.
    pub(crate) fn confirm(&mut self) {
        self.is_confirmed = true;
    }

    pub(super) fn navigation_started(&mut self, is_reload: bool) {
        self.is_unconfirmed_reload = !std::mem::take(&mut self.is_confirmed) && is_reload;
    }

    pub(super) fn requested(&mut self, method: &str) {
        self.requests_post = method == "POST";
    }

    pub(super) fn committed(&mut self) {
        self.shows_post = std::mem::take(&mut self.requests_post);
    }

    /// Whether a paused request for a document has to wait for an answer. A navigation asks only once.
    pub(super) fn must_ask(&mut self, method: &str) -> bool {
        std::mem::take(&mut self.is_unconfirmed_reload) && method == "POST"
    }
}
