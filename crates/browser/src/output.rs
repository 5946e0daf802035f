//! What calls return. Each value displays as a model would be shown it, inside the boundary; its
//! accessors give page text without one.

use std::fmt;

use pagehand_dom_reader::{Gap, Link, Markdown, Node};
use pagehand_procedures::Read;
use pagehand_sanitize::{Draft, Error, REPLY_LIMIT, Secrets, Untrusted, clean_url, scrub_line};
use pagehand_snapshot::{Changes, Entry, Image, Listing};
use serde_json::{Value, json};

use crate::notice::{Notice, draft_of};

/// What the paged part of a reply may take, which leaves room for the address and for notices.
pub(crate) const ROOM: usize = REPLY_LIMIT - 4000;

/// The default length of a chunk, in characters.
pub(crate) const CHUNK: usize = 12_000;

/// The result of any [`Action`](crate::Action).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// Of an action in the page, or a navigation.
    Outcome(Outcome),
    /// Of `read`.
    Reading(Reading),
    /// Of `snapshot` and `forms`.
    Snapshot(Snapshot),
    /// Of `links`.
    Links(Links),
    /// Of `screenshot`.
    Screenshot(Screenshot),
    /// Of a batch or a procedure.
    Run(Run),
    /// Of the rest, such as `logs` and `history`.
    Report(Report),
}

/// Which page a value is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    pub(crate) url: String,
    pub(crate) title: String,
}

/// How far a paged value goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paging {
    pub(crate) total: usize,
    pub(crate) next_offset: Option<usize>,
}

/// What an action did: the new page after a navigation, and otherwise what changed.
#[derive(Clone, Debug, Default)]
pub struct Outcome(pub(crate) Box<Effects>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub(crate) heading: Heading,
    /// Whether the address is another than before the action.
    pub(crate) moved: bool,
    pub(crate) arrival: Option<Arrival>,
    pub(crate) changes: Changes,
    pub(crate) notices: Vec<Notice>,
    pub(crate) busy: Option<String>,
    /// What else there is to say about the action itself.
    pub(crate) remarks: Draft,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Arrival {
    pub(crate) status: Option<u16>,
    pub(crate) text: String,
    /// Which part of the page's text that is, unless it is all of it.
    pub(crate) part: Option<&'static str>,
    pub(crate) listing: Listing,
}

/// A chunk of a page as Markdown.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) heading: Heading,
    pub(crate) markdown: String,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) paging: Paging,
    pub(crate) remark: &'static str,
}

/// One page of the numbered list.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) heading: Heading,
    pub(crate) listing: Listing,
}

/// Some of a page's links.
#[derive(Clone, Debug)]
pub struct Links {
    pub(crate) heading: Heading,
    pub(crate) links: Vec<Link>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) paging: Paging,
}

/// A picture of the page.
#[derive(Clone, Debug)]
pub struct Screenshot {
    pub(crate) image: Image,
    pub(crate) marks: Listing,
    pub(crate) remark: String,
}

/// What a batch or a procedure read and did.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub(crate) draft: Draft,
    /// The same with nothing left for a later page.
    pub(crate) whole: Draft,
    pub(crate) readings: Vec<String>,
    pub(crate) images: Vec<Image>,
}

/// Lines, such as those of the log or the history.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(crate) lines: Vec<String>,
    pub(crate) remark: String,
}

impl Outcome {
    /// The page's address, without credentials or tokens.
    pub fn url(&self) -> &str {
        &self.0.heading.url
    }

    /// The page's title.
    pub fn title(&self) -> &str {
        &self.0.heading.title
    }

    /// Whether this is another page, or another part of the same one.
    pub fn navigated(&self) -> bool {
        self.0.arrival.is_some()
    }

    /// The HTTP status of the new page.
    pub fn status(&self) -> Option<u16> {
        self.0.arrival.as_ref()?.status
    }

    /// The first part of the new page, or else the text that appeared.
    pub fn text(&self) -> &str {
        self.0.arrival.as_ref().map_or(self.0.changes.text(), |arrival| &arrival.text)
    }

    /// The same, for quoting in a reply or an error.
    pub fn quoted_text(&self) -> Untrusted {
        Untrusted::assembled(self.text().to_owned())
    }

    /// The first entries of the new page, or else those that appeared or changed.
    pub fn entries(&self) -> &[Entry] {
        self.0.arrival.as_ref().map_or(self.0.changes.added(), |arrival| arrival.listing.entries())
    }

    /// What changed within the page. Empty after a navigation.
    pub fn changes(&self) -> &Changes {
        &self.0.changes
    }

    /// Dialogs, downloads, blocked hosts and the like, since the last outcome.
    pub fn notices(&self) -> &[Notice] {
        &self.0.notices
    }

    /// Whether the work that the action started was over when it answered.
    pub fn is_settled(&self) -> bool {
        self.0.busy.is_none()
    }

    pub(crate) fn awaits_answer(&self) -> bool {
        self.0.notices.iter().any(|notice| matches!(notice, Notice::Dialog { .. }))
    }

    pub(crate) fn changed_anything(&self) -> bool {
        self.0.moved
            || self.navigated()
            || !self.0.changes.is_empty()
            || self.0.changes.scrolled()
            || self.awaits_answer()
    }

    /// The page, or what changed in it.
    pub(crate) fn state(&self) -> Draft {
        let Effects { heading, moved, arrival, changes, .. } = &*self.0;
        let mut draft = Draft::new();
        if *moved || arrival.is_some() {
            draft.quote(heading.line());
        }
        draft.quote(changes.lines());
        match arrival {
            Some(Arrival { text, part, listing, .. }) => {
                draft.quote(Untrusted::assembled(text.clone())).quote(listing.lines());
                draft.say(
                    part.map(|part| format!("The text is {part}; browser_read has all of it."))
                        .unwrap_or_default(),
                );
                draft.say(listing.footer().filter(|_| listing.total() > 0).unwrap_or_default());
            }
            None if changes.is_empty() && (self.changed_anything() || !self.0.notices.is_empty()) => {}
            None => _ = draft.say(changes.remarks()),
        }
        draft
    }

    /// What must be mentioned even where the state is not shown.
    pub(crate) fn asides(&self) -> Draft {
        let mut draft = self.0.remarks.clone();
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

    pub(crate) fn draft(&self) -> Draft {
        let mut draft = self.state();
        draft.append(self.asides());
        if draft.is_empty() {
            draft.say("The page scrolled, and nothing else changed.");
        }
        draft
    }
}

impl Reading {
    pub(crate) fn of(
        root: Node<'_>,
        heading: Heading,
        read: &Read,
        secrets: &Secrets,
    ) -> Result<Self, Error> {
        let whole = Markdown::of(root, secrets);
        let (markdown, remark) = match read.find.as_deref().map(|needle| whole.find(needle)) {
            Some(found) if found.hits() == 0 => {
                (found, "Nothing matches. Try fewer words, or read without find.")
            }
            Some(found) => (found, ""),
            None if whole.as_str().is_empty() && !root.is_shown() => (whole, "That element is hidden."),
            None if whole.as_str().is_empty() => (whole, "There is no text."),
            None => (whole, ""),
        };
        let chunk = markdown.chunk(read.offset, read.limit.unwrap_or(CHUNK))?;
        let paging = Paging { total: chunk.total(), next_offset: chunk.next_offset() };
        Ok(Self {
            heading,
            markdown: chunk.text().to_owned(),
            gaps: markdown.gaps().to_vec(),
            paging,
            remark,
        })
    }

    /// The chunk.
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

    pub(crate) fn line(link: &Link) -> String {
        format!("[{}] {}", link.url(), link.text())
    }
}

impl Screenshot {
    /// The picture.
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
}

impl Report {
    /// The lines.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    pub(crate) fn saying(remark: impl Into<String>) -> Output {
        Output::Report(Self { lines: Vec::new(), remark: remark.into() })
    }

    /// As many of `lines` from `offset` on as fit in a reply.
    pub(crate) fn paged(lines: Vec<String>, offset: usize, if_empty: &str) -> Output {
        let (lines, paging) = Paging::cut(lines, offset, ROOM, |line| line.chars().count());
        let remark = if paging.total == 0 { if_empty.to_owned() } else { paging.footer(lines.is_empty()) };
        Output::Report(Self { lines, remark })
    }
}

impl Heading {
    pub(crate) fn of(url: &str, title: &str, secrets: &Secrets) -> Self {
        Self { url: clean_url(url, secrets), title: scrub_line(title, 200, secrets) }
    }

    fn line(&self) -> Untrusted {
        let url = pagehand_sanitize::clip(&self.url, 500);
        let parts: Vec<_> = [self.title.as_str(), &url].into_iter().filter(|part| !part.is_empty()).collect();
        Untrusted::assembled(parts.join(" | "))
    }
}

impl Paging {
    /// The items from `offset` on that fit in `room` characters, a line each. At least one is taken.
    pub(crate) fn cut<T>(
        items: Vec<T>,
        offset: usize,
        room: usize,
        size: impl Fn(&T) -> usize,
    ) -> (Vec<T>, Self) {
        let (total, mut used) = (items.len(), 0usize);
        let fits = |item: &T| {
            let is_first = used == 0;
            used += size(item) + 1;
            is_first || used <= room
        };
        let page: Vec<T> = items.into_iter().skip(offset).take_while(fits).collect();
        let next_offset = Some(offset.saturating_add(page.len())).filter(|&next| next < total);
        (page, Self { total, next_offset })
    }

    fn footer(self, always: bool) -> String {
        match self.next_offset {
            Some(next) => format!("total={} next_offset={next}", self.total),
            None if always => format!("total={}", self.total),
            None => String::new(),
        }
    }
}

impl Output {
    /// The images that go with it.
    pub fn images(&self) -> &[Image] {
        match self {
            Self::Screenshot(screenshot) => std::slice::from_ref(&screenshot.image),
            Self::Run(run) => &run.images,
            _ => &[],
        }
    }

    /// The same as data, for scripts. Page text stands in it with no boundary, and images are left out.
    pub fn to_json(&self) -> Value {
        let reasons = |gaps: &[Gap]| gaps.iter().map(|gap| gap.reason().to_owned()).collect::<Vec<_>>();
        let paged = |Heading { url, title }: &Heading,
                     (name, items): (&str, Value),
                     gaps: &[Gap],
                     total: usize,
                     next_offset: Option<usize>| {
            json!({"url": url, "title": title, name: items, "unread": reasons(gaps), "total": total, "next_offset": next_offset})
        };
        match self {
            Self::Outcome(own) => json!({
                "url": own.url(), "title": own.title(), "navigated": own.navigated(), "status": own.status(), "text": own.text(),
                "entries": own.entries(), "removed": own.changes().removed(), "settled": own.is_settled(),
            }),
            Self::Reading(own) => paged(
                &own.heading,
                ("markdown", json!(own.markdown)),
                &own.gaps,
                own.total(),
                own.next_offset(),
            ),
            Self::Snapshot(own) => paged(
                &own.heading,
                ("entries", json!(own.entries())),
                own.gaps(),
                own.total(),
                own.next_offset(),
            ),
            Self::Links(own) => {
                let links =
                    own.links.iter().map(|link| json!({"url": link.url(), "text": link.text()})).collect();
                paged(&own.heading, ("links", links), &own.gaps, own.total(), own.next_offset())
            }
            Self::Screenshot(Screenshot { image, marks, .. }) => {
                json!({"media_type": image.media_type(), "width": image.width(), "height": image.height(), "marks": marks.entries()})
            }
            Self::Run(own) => json!({"readings": own.readings}),
            Self::Report(own) => json!({"lines": own.lines, "remark": own.remark}),
        }
    }

    /// The page text of a reading action, and the line of our own that follows it.
    pub(crate) fn parts(&self) -> (String, String) {
        match self {
            Self::Reading(own) if own.remark.is_empty() => (own.markdown.clone(), own.paging.footer(false)),
            Self::Reading(own) => (own.markdown.clone(), own.remark.to_owned()),
            Self::Snapshot(own) => (own.listing.text(), own.listing.footer().unwrap_or_default()),
            Self::Links(own) => {
                let lines =
                    own.links.iter().map(Links::line).chain(own.gaps.iter().take(12).map(Gap::to_string));
                (lines.collect::<Vec<_>>().join("\n"), own.paging.footer(own.links.is_empty()))
            }
            Self::Screenshot(own) => (own.marks.text(), own.remark.clone()),
            Self::Report(own) => (own.lines.join("\n"), own.remark.clone()),
            Self::Outcome(_) | Self::Run(_) => Default::default(),
        }
    }

    /// The reply, with `notices` before its last line so that a cut one still ends with its offset.
    pub(crate) fn seal(&self, notices: &[Notice]) -> String {
        let (text, footer) = self.parts();
        let mut draft = Draft::new();
        match self {
            Self::Outcome(own) => _ = draft.append(own.draft()),
            Self::Run(own) => _ = draft.append(own.draft.clone()),
            Self::Reading(Reading { heading, .. })
            | Self::Snapshot(Snapshot { heading, .. })
            | Self::Links(Links { heading, .. }) => {
                draft.quote(heading.line());
            }
            Self::Screenshot(_) | Self::Report(_) => {}
        }
        // Only a read's `limit` can ask for more than the cap.
        let asked =
            if matches!(self, Self::Reading(_)) { text.chars().count() + REPLY_LIMIT - ROOM } else { 0 };
        draft
            .quote(Untrusted::assembled(text))
            .append(draft_of(notices))
            .say(footer)
            .seal_within(asked.max(REPLY_LIMIT))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.seal(&[]))
    }
}

macro_rules! outputs {
    ($($kind:ident),*) => {$(
        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Output::$kind(self.clone()).fmt(f)
            }
        }

        impl Typed for $kind {
            fn of(output: Output) -> Option<Self> {
                if let Output::$kind(own) = output { Some(own) } else { None }
            }
        }
    )*};
}

/// One variant of [`Output`].
pub(crate) trait Typed: Sized {
    fn of(output: Output) -> Option<Self>;
}

outputs!(Outcome, Reading, Snapshot, Links, Screenshot, Run, Report);

macro_rules! pages {
    ($($kind:ident),*) => {$(
        impl $kind {
            /// The page's address, without credentials or tokens.
            pub fn url(&self) -> &str {
                &self.heading.url
            }

            /// The page's title.
            pub fn title(&self) -> &str {
                &self.heading.title
            }
        }
    )*};
}

pages!(Reading, Snapshot, Links);
