//! What the actions that only look return.

use pagehand_dom_reader::{Gap, Link, Markdown};
use pagehand_procedures::{Read, StepReport};
use pagehand_sanitize::{Draft, Error};
use pagehand_snapshot::{Entry, Image, Listing};

use super::Notice;
use super::paging::Paging;
use super::{Output, PageInfo, Rows};
use crate::config::Budget;

/// A chunk of a page as Markdown.
///
/// ```no_run
/// # async fn whole(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let mut reading = session.read().await?;
/// let mut text = reading.markdown().to_owned();
/// while let Some(offset) = reading.next_offset() {
///     reading = session.read().offset(offset).await?;
///     text += reading.markdown();
/// }
/// reading.gaps().iter().for_each(|gap| eprintln!("not read: {}", gap.reason()));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) page: PageInfo,
    pub(crate) markdown: String,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) paging: Paging,
    pub(crate) remark: String,
}

/// One page of the numbered list.
///
/// ```no_run
/// # async fn untick(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// for entry in session.snapshot().find("newsletter").await?.entries() {
///     if entry.is(pagehand::EntryState::Checked) {
///         session.click(entry.reference()).await?;
///     }
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) page: PageInfo,
    pub(crate) listing: Listing,
    pub(crate) has_modal: bool,
}

/// Some of a page's links.
#[derive(Clone, Debug)]
pub struct Links {
    pub(crate) page: PageInfo,
    pub(crate) links: Vec<Link>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) paging: Paging,
}

/// A picture of the page.
#[derive(Clone, Debug)]
pub struct Screenshot {
    pub(crate) image: Image,
    pub(crate) marks: Listing,
    /// The size of what it shows, in CSS pixels.
    #[cfg(feature = "vendors")]
    pub(crate) size: [f64; 2],
    /// The page's address, cleaned.
    #[cfg(feature = "vendors")]
    pub(crate) url: String,
    pub(crate) remark: String,
}

/// What a batch or a procedure read and did.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) draft: Draft,
    /// The same with nothing left for a later page.
    pub(crate) whole: Draft,
    pub(crate) readings: Vec<String>,
    pub(crate) images: Vec<Image>,
    pub(crate) notices: Vec<Notice>,
    pub(crate) steps: Vec<StepReport>,
    pub(crate) tables: Vec<Rows>,
}

/// Lines, such as those of the log or the history.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) lines: Vec<String>,
    paging: Paging,
    pub(crate) remark: String,
}

impl Reading {
    /// The part of a text that `read` asks for.
    pub(crate) fn cut(whole: &Markdown, is_shown: bool, page: PageInfo, read: &Read) -> Result<Self, Error> {
        let found = read.find.as_deref().map(|needle| whole.find(needle));
        let (markdown, remark) = match &found {
            Some(found) if found.hits() == 0 && found.gaps().iter().any(Gap::is_undrawn) => (
                found,
                "Nothing matches in what is drawn, but there is more to scroll to. Use browser_scroll with until.",
            ),
            Some(found) if found.hits() == 0 => {
                (found, "Nothing matches. Try fewer words, or read without find.")
            }
            Some(found) => (found, ""),
            None if whole.as_str().is_empty() && !is_shown => (whole, "That element is hidden."),
            None if whole.as_str().is_empty() => (whole, "There is no text."),
            None => (whole, ""),
        };
        let left_out = if read.main { "The site around the main content is left out." } else { "" };
        let remark = format!("{remark} {left_out}").trim().to_owned();
        let chunk = markdown.chunk(read.offset, read.limit.unwrap_or(Budget::default().chunk()))?;
        let paging = Paging { total: chunk.total(), next_offset: chunk.next_offset() };
        Ok(Self { page, markdown: chunk.text().to_owned(), gaps: markdown.gaps().to_vec(), paging, remark })
    }

    /// Scales the total of a chunk that was cut from only a `share` of its page.
    pub(crate) fn of_share(mut self, share: Option<f64>) -> Self {
        if let Some(share) = share {
            let total = (self.paging.total as f64 / share.clamp(0.001, 1.0)) as usize;
            self.paging.total = total.next_multiple_of(1000);
            "The total is a rough estimate.".clone_into(&mut self.remark);
        }
        self
    }

    /// This chunk of the text, as Markdown.
    pub fn markdown(&self) -> &str {
        &self.markdown
    }

    /// What could not be read, in this chunk or any other.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// The length of all the chunks together, in characters.
    pub fn total(&self) -> usize {
        self.paging.total
    }

    /// Where the next chunk starts, if there is one.
    pub fn next_offset(&self) -> Option<usize> {
        self.paging.next_offset
    }
}

impl Snapshot {
    /// The entries on this page of the list.
    pub fn entries(&self) -> &[Entry] {
        self.listing.entries()
    }

    /// What could not be looked into.
    pub fn gaps(&self) -> &[Gap] {
        self.listing.gaps()
    }

    /// How many entries there are on all pages.
    pub fn total(&self) -> usize {
        self.listing.total()
    }

    /// Where the next page of the list starts, if there is one.
    pub fn next_offset(&self) -> Option<usize> {
        self.listing.next_offset()
    }
}

impl Links {
    /// The links, in rendered order.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// What could not be looked into.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// How many links pass the filters.
    pub fn total(&self) -> usize {
        self.paging.total
    }

    /// Where the next links start, if there are more.
    pub fn next_offset(&self) -> Option<usize> {
        self.paging.next_offset
    }

    /// Neighbouring links to one address share a line.
    pub(crate) fn line_of_twins(links: &[Link]) -> String {
        let mut texts: Vec<_> = links.iter().map(Link::text).filter(|text| !text.is_empty()).collect();
        texts.dedup();
        format!("[{}] {}", links.first().map_or("", Link::url), texts.join(" | "))
    }

    pub(crate) fn with_gaps(&self, lines: impl Iterator<Item = String>) -> String {
        lines.chain(self.gaps.iter().take(12).map(Gap::to_string)).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn line(link: &Link) -> String {
        format!("[{}] {}", link.url(), link.text())
    }
}

impl Screenshot {
    /// The screenshot as a PNG or a JPEG.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The entries whose refs are drawn on it.
    pub fn marks(&self) -> &[Entry] {
        self.marks.entries()
    }
}

impl Run {
    /// What `Display` shows, but whole, however long it is.
    pub fn whole(&self) -> String {
        self.whole.seal_within(usize::MAX)
    }

    /// The whole of what each reading step gave, in order.
    pub fn readings(&self) -> &[String] {
        &self.readings
    }

    /// The last screenshots that its steps took, 8 at most.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// The healed targets, dialogs, downloads and the like of all its steps, in order.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// What became of each step, in each round.
    pub fn steps(&self) -> &[StepReport] {
        &self.steps
    }

    /// What each `rows` step gave, and the rows that each `each` went through, in order.
    pub fn tables(&self) -> &[Rows] {
        &self.tables
    }

    pub(crate) fn new(draft: Draft) -> Self {
        let (readings, images, notices, steps, tables) = Default::default();
        Self { whole: draft.clone(), draft, readings, images, notices, steps, tables }
    }
}

impl Report {
    /// The lines on this page of the report.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// How many lines there are on all pages.
    pub fn total(&self) -> usize {
        self.paging.total
    }

    /// Where the next lines start, if there are more.
    pub fn next_offset(&self) -> Option<usize> {
        self.paging.next_offset
    }

    pub(crate) fn saying(remark: impl Into<String>) -> Output {
        Output::Report(Self { lines: Vec::new(), paging: Paging::default(), remark: remark.into() })
    }

    /// As many of `lines` from `offset` on as fit in a reply.
    pub(crate) fn paged(lines: Vec<String>, offset: usize, budget: Budget, if_empty: &str) -> Output {
        let (lines, paging) = Paging::cut(lines, offset, budget.paged(), |line| line.chars().count());
        let remark = if paging.total == 0 { if_empty.to_owned() } else { paging.footer(lines.is_empty()) };
        Output::Report(Self { lines, paging, remark })
    }
}

macro_rules! pages {
    ($($kind:ident),*) => {$(
        impl $kind {
            /// The page's address, without credentials or tokens.
            pub fn url(&self) -> &str {
                &self.page.url
            }

            /// The page's title.
            pub fn title(&self) -> &str {
                &self.page.title
            }
        }
    )*};
}

pages!(Reading, Snapshot, Links, Rows);
