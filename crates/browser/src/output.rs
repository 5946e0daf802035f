//! What calls return. Each value displays as a model would be shown it, inside the boundary; its
//! accessors give page text without one.

pub(crate) mod json;
mod outcome;
mod tabs;
mod values;

use std::fmt;

use pagehand_dom_reader::Gap;
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Draft, REPLY_LIMIT, Secrets, Untrusted, clean_url};
use pagehand_snapshot::Image;

pub use self::outcome::Outcome;
pub(crate) use self::outcome::{Effects, NewPage};
pub use self::tabs::{TabInfo, Tabs};
pub use self::values::{Links, Reading, Report, Run, Screenshot, Snapshot};
use crate::notice::{Notice, draft_of};
use crate::person::Picks;

/// What the paged part of a reply may take, which leaves room for the address and for notices.
pub(crate) const PAGED_BUDGET: usize = REPLY_LIMIT - 4000;

/// The default length of a chunk, in characters.
pub(crate) const DEFAULT_CHUNK: usize = 12_000;

/// The result of any [`Action`](crate::Action). Each kind of result converts into it.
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
    /// Of `pick`.
    Picks(Picks),
    /// Of listing the tabs.
    Tabs(Tabs),
    /// Of the rest, such as `logs` and `history`.
    Report(Report),
}

/// Which page a value is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageInfo {
    pub(crate) url: String,
    pub(crate) title: String,
}

/// How far a paged value goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paging {
    pub(crate) total: usize,
    pub(crate) next_offset: Option<usize>,
}

impl PageInfo {
    pub(crate) fn of(url: &str, title: &str, secrets: &Secrets) -> Self {
        Self { url: clean_url(url, secrets), title: scrub_line(title, 200, secrets) }
    }

    fn line(&self) -> Untrusted {
        let url = pagehand_sanitize::internal::clip(&self.url, 500);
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
            Self::Picks(picks) => picks.images(),
            _ => &[],
        }
    }

    /// What happened beside it. Only outcomes and runs carry notices: after any other call they wait for
    /// the next of those, or for [`Session::take_notices`](crate::Session::take_notices).
    pub fn notices(&self) -> &[Notice] {
        match self {
            Self::Outcome(outcome) => outcome.notices(),
            Self::Run(run) => run.notices(),
            _ => &[],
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
            Self::Tabs(own) => (own.text(), String::new()),
            Self::Report(own) => (own.lines.join("\n"), own.remark.clone()),
            Self::Outcome(_) | Self::Run(_) | Self::Picks(_) => Default::default(),
        }
    }

    /// The reply, with `notices` before its last line so that a cut one still ends with its offset.
    pub(crate) fn seal(&self, notices: &[Notice]) -> String {
        let (text, footer) = self.parts();
        let mut draft = Draft::new();
        match self {
            Self::Outcome(own) => _ = draft.append(own.draft()),
            Self::Run(own) => _ = draft.append(own.draft.clone()),
            Self::Picks(own) => _ = draft.append(own.draft(PAGED_BUDGET)),
            Self::Reading(Reading { page, .. })
            | Self::Snapshot(Snapshot { page, .. })
            | Self::Links(Links { page, .. }) => {
                draft.quote(page.line());
            }
            Self::Screenshot(_) | Self::Tabs(_) | Self::Report(_) => {}
        }
        // Only a read's `limit` can ask for more than the cap.
        let asked = if matches!(self, Self::Reading(_)) {
            text.chars().count() + REPLY_LIMIT - PAGED_BUDGET
        } else {
            0
        };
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

        impl From<$kind> for Output {
            fn from(own: $kind) -> Self {
                Self::$kind(own)
            }
        }

        impl Typed for $kind {
            fn of(output: Output) -> Option<Self> {
                if let Output::$kind(own) = output { Some(own) } else { None }
            }
        }
    )*};
}

/// [`Output`], or one of its variants. It cannot be named outside the crate.
pub trait Typed: Sized {
    #[doc(hidden)]
    fn of(output: Output) -> Option<Self>;
}

impl Typed for Output {
    fn of(output: Output) -> Option<Self> {
        Some(output)
    }
}

outputs!(Outcome, Reading, Snapshot, Links, Screenshot, Run, Picks, Tabs, Report);
