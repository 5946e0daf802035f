//! What an action in the page, or a navigation, did.

use pagehand_dom_reader::Gap;
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};
use pagehand_snapshot::internal::Overview;
use pagehand_snapshot::{Changes, Entry, Listing};

use super::PageInfo;
use super::notice::SINCE_LAST_CALL;
use super::{Notice, draft_of};

/// What an action did: the new page after a navigation, and otherwise what changed.
///
/// After a navigation or a jump to an anchor, it displays the start of the main content, with each control's entry
/// in its place:
///
/// - An open dialog, an alert and a status come first. The content's other fields and buttons follow its text, and
///   then come some of the controls around it.
/// - It is a part of the view, and ends after a whole record. A link within a sentence, a record or a table has its
///   address and no entry.
/// - Navigation that an earlier reply has told of is only counted. So are rows of five or more icons, on a page of
///   over 30 controls. `browser_snapshot` has them all.
/// - A status or an alert that the last page showed just before it moved on is quoted.
/// - A PDF, and a page whose cross-origin frames are entered, give their first text and then their first 30
///   entries.
/// - `Outcome::text` gives the same part of the page as plain Markdown, and `Outcome::entries` the first 30
///   entries.
///
/// ```no_run
/// use pagehand::{Notice, Target};
///
/// # async fn delete(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let mut outcome = session.click(Target::text("Delete")).await?;
/// if let [Notice::Dialog { message, .. }] = outcome.notices() {
///     outcome = session.dialog(message.contains("INV-204")).await?;
/// }
/// outcome.changes().removed().iter().for_each(|entry| println!("gone: {}", entry.name()));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Outcome(pub(crate) Box<Effects>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub(crate) page: PageInfo,
    /// Whether the address is another than before the action.
    pub(crate) moved: bool,
    pub(crate) new_page: Option<NewPage>,
    pub(crate) changes: Changes,
    /// What changed between the last call and this one.
    pub(crate) earlier: Changes,
    pub(crate) notices: Vec<Notice>,
    pub(crate) busy: Option<String>,
    /// What else there is to say about the action itself.
    pub(crate) remarks: Draft,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NewPage {
    pub(crate) status: Option<u16>,
    pub(crate) text: String,
    /// Which part of the page's text that is, unless it is all of it.
    pub(crate) part: Option<&'static str>,
    pub(crate) listing: Listing,
    /// Those of `listing` that `text` does not declare.
    pub(crate) gaps: Vec<Gap>,
    /// What a model is shown in place of `text` and `listing`, unless the page is a PDF or has frames that are entered.
    pub(crate) overview: Option<Overview>,
}

impl NewPage {
    pub(crate) fn new(
        text: String,
        part: Option<&'static str>,
        listing: Listing,
        overview: Option<Overview>,
    ) -> Self {
        let gaps = listing.clone().without_gaps_in(&text).gaps().to_vec();
        Self { status: None, text, part, listing, gaps, overview }
    }
}

impl Outcome {
    /// The page's address, without credentials or tokens.
    pub fn url(&self) -> &str {
        &self.0.page.url
    }

    /// The page's title.
    pub fn title(&self) -> &str {
        &self.0.page.title
    }

    /// Whether this is another page, or another part of the same one.
    pub fn navigated(&self) -> bool {
        self.0.new_page.is_some()
    }

    /// The HTTP status of the new page.
    pub fn status(&self) -> Option<u16> {
        self.0.new_page.as_ref()?.status
    }

    /// Passes the outcome on, unless the server answered with a failure.
    ///
    /// # Errors
    ///
    /// `NavigationFailed`, quoting the start of the page, if the status is 400 or more.
    pub fn error_for_status(self) -> Result<Self, Error> {
        let Some(status @ 400..) = self.status() else { return Ok(self) };
        let error =
            Error::new(ErrorKind::NavigationFailed, format!("The server answered with status {status}."));
        Err(error.with_status(status).quoting(Untrusted::assembled(self.text().to_owned())))
    }

    /// The first part of the new page as Markdown, or else the text that appeared.
    pub fn text(&self) -> &str {
        self.0.new_page.as_ref().map_or(self.0.changes.text(), |new_page| &new_page.text)
    }

    /// The first entries of the new page, or else those that appeared or changed.
    pub fn entries(&self) -> &[Entry] {
        self.0.new_page.as_ref().map_or(self.0.changes.added(), |new_page| new_page.listing.entries())
    }

    /// What could not be looked into on the new page, apart from what the [text](Self::text) declares.
    pub fn gaps(&self) -> &[Gap] {
        self.0.new_page.as_ref().map_or(&[], |new_page| &new_page.gaps)
    }

    /// What changed within the page. Empty after a navigation.
    pub fn changes(&self) -> &Changes {
        &self.0.changes
    }

    /// What the page changed by itself between the last call and this one, briefly: a status or an alert first.
    pub fn earlier_changes(&self) -> &Changes {
        &self.0.earlier
    }

    /// Dialogs, downloads, blocked hosts and the like, since the last outcome.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }

    /// Whether the work that the action started was over when it answered.
    pub fn is_settled(&self) -> bool {
        self.0.busy.is_none()
    }

    /// Of an action after which there is no page to show.
    pub(crate) fn saying(remark: &str) -> Self {
        let mut effects = Effects::default();
        effects.remarks.say(remark);
        Self(Box::new(effects))
    }

    pub(crate) fn with_remarks(mut self, remarks: Draft) -> Self {
        self.0.remarks.append(remarks);
        self
    }

    pub(crate) fn awaits_answer(&self) -> bool {
        self.0.notices.iter().any(|notice| matches!(notice, Notice::Dialog { .. }))
    }

    /// Whether the action showed any effect: another page or address, other text or controls, a scroll, or a dialog.
    pub fn changed_anything(&self) -> bool {
        self.0.moved
            || self.navigated()
            || !self.0.changes.is_empty()
            || self.0.changes.scrolled()
            || self.awaits_answer()
    }

    /// The page, or what changed in it.
    pub(crate) fn state(&self) -> Draft {
        let Effects { page, moved, new_page, changes, .. } = &*self.0;
        let mut draft = Draft::new();
        if *moved || new_page.is_some() {
            draft.quote(page.line());
        }
        draft.quote(changes.lines());
        match new_page {
            Some(NewPage { overview: Some(Overview { text, remark, .. }), listing, .. }) => {
                let gaps = listing.clone().without_gaps_in(text).gap_lines();
                draft.quote(Untrusted::assembled(text.clone())).quote(gaps).say(remark);
            }
            Some(NewPage { text, part, listing, .. }) => {
                let lines = listing.clone().without_gaps_in(text).lines();
                draft.quote(Untrusted::assembled(text.clone())).quote(lines);
                draft.say(part_remark(*part));
                draft.say(listing.footer().filter(|_| listing.total() > 0).unwrap_or_default());
            }
            None if changes.is_empty() && (self.changed_anything() || !self.0.notices.is_empty()) => {}
            // No page is open, as the remarks say.
            None if page.url.is_empty() => {}
            None => _ = draft.say(changes.remarks()),
        }
        draft
    }

    /// What must be mentioned even where the state is not shown.
    pub(crate) fn side_notes(&self) -> Draft {
        let mut draft = self.0.remarks.clone();
        let earlier = &self.0.earlier;
        if earlier.has_news() {
            draft.say(SINCE_LAST_CALL).quote(earlier.lines()).say(earlier.remarks());
        }
        let status = self.status().filter(|&status| status >= 400);
        draft.say(
            status.map(|status| format!("The server answered with status {status}.")).unwrap_or_default(),
        );
        let busy = self
            .0
            .busy
            .as_ref()
            .map(|why| format!("The page has not settled: {why}. Call browser_wait if more is to come."));
        draft.append(draft_of(&self.0.notices)).say(busy.unwrap_or_default());
        draft
    }

    /// What its reply says that no accessor gives.
    pub(super) fn remark(&self) -> String {
        let mut draft = self.0.remarks.clone();
        match &self.0.new_page {
            Some(new_page) => draft.say(part_remark(new_page.part)),
            None if self.url().is_empty() || (self.0.changes.is_empty() && self.changed_anything()) => {
                &mut draft
            }
            None => draft.say(self.0.changes.remarks()),
        }
        .seal()
    }

    pub(crate) fn draft(&self) -> Draft {
        let mut draft = self.state();
        draft.append(self.side_notes());
        if draft.is_empty() {
            draft.say("The page scrolled, and nothing else changed.");
        }
        draft
    }
}

fn part_remark(part: Option<&str>) -> String {
    part.map(|part| format!("The text is {part}; browser_read has all of it.")).unwrap_or_default()
}
