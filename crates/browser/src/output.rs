//! What calls return. Each value displays as a model would be shown it, inside the boundary; its
//! accessors give page text without one.

mod cells;
pub(crate) mod json;
mod notice;
mod outcome;
pub(crate) mod paging;
mod picks;
mod table;
mod tabs;
mod values;

use std::fmt;

use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Draft, Secrets, Untrusted, clean_url};
use pagehand_snapshot::Image;
use pagehand_snapshot::internal::MODAL_REMARK;
use serde::{Serialize, Serializer};

pub use self::notice::Notice;
pub(crate) use self::notice::{NoticeQueue, draft_of};
pub use self::outcome::Outcome;
pub(crate) use self::outcome::{Effects, NewPage};
pub use self::picks::{Ending, Picks};
pub use self::table::{Rows, Table};
pub use self::tabs::{TabInfo, Tabs};
pub use self::values::{Links, Reading, Report, Run, Screenshot, Snapshot};
use crate::config::Budget;

/// The result of any [`Action`](crate::Action). Each kind of result converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// What an action in the page, or a navigation, did.
    Outcome(Outcome),
    /// The page as Markdown, from `read`.
    Reading(Reading),
    /// The numbered list, from `snapshot` and `forms`.
    Snapshot(Snapshot),
    /// The page's links, from `links`.
    Links(Links),
    /// A picture, from `screenshot`.
    Screenshot(Screenshot),
    /// What a batch or a procedure read and did.
    Run(Run),
    /// The elements that the person picked, from `pick`.
    Picks(Picks),
    /// The open tabs, from listing them.
    Tabs(Tabs),
    /// Lines of text, from the other actions, such as `logs` and `history`.
    Report(Report),
    /// A table or a list of cards, from `rows`.
    Rows(Rows),
}

/// Which page a value is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageInfo {
    pub(crate) url: String,
    pub(crate) title: String,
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

impl Output {
    /// The screenshots of this result, which are none for most actions.
    pub fn images(&self) -> &[Image] {
        match self {
            Self::Screenshot(screenshot) => std::slice::from_ref(&screenshot.image),
            Self::Run(run) => &run.images,
            Self::Picks(picks) => picks.images(),
            _ => &[],
        }
    }

    /// The dialogs, downloads and the like that came with the action. Only outcomes and runs carry notices: after any other call they wait for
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
            Self::Reading(value) => {
                let footer = format!("{} {}", value.remark, value.paging.footer(false));
                (value.markdown.clone(), footer.trim().to_owned())
            }
            Self::Snapshot(value) => {
                let remarks = [value.has_modal.then(|| MODAL_REMARK.to_owned()), value.listing.footer()];
                (value.listing.text(), remarks.into_iter().flatten().collect::<Vec<_>>().join("\n"))
            }
            Self::Links(value) => {
                let targets = value.links.chunk_by(|a, b| a.url() == b.url()).map(Links::line_of_twins);
                (value.with_gaps(targets), value.paging.footer(value.links.is_empty()))
            }
            Self::Rows(value) => (
                value.text.clone(),
                format!("{} {}", value.remark, value.paging.footer(false)).trim().to_owned(),
            ),
            Self::Screenshot(value) => (value.marks.text(), value.remark.clone()),
            Self::Tabs(value) => (value.text(), String::new()),
            Self::Report(value) => (value.lines.join("\n"), value.remark.clone()),
            Self::Outcome(_) | Self::Run(_) | Self::Picks(_) => Default::default(),
        }
    }

    /// The page text of a reading action as a host gets it, with a line for each link.
    pub(crate) fn whole_text(&self) -> String {
        if let Self::Links(value) = self {
            value.with_gaps(value.links.iter().map(Links::line))
        } else {
            self.parts().0
        }
    }

    /// The reply, with `notices` before its last line so that a cut one still ends with its offset.
    pub(crate) fn seal(&self, notices: &[Notice], budget: Budget) -> String {
        let (text, footer) = self.parts();
        let mut draft = Draft::new();
        match self {
            Self::Outcome(value) => _ = draft.append(value.draft()),
            Self::Run(value) => _ = draft.append(value.draft.clone()),
            Self::Picks(value) => _ = draft.append(value.draft(budget.paged())),
            Self::Reading(Reading { page, .. })
            | Self::Snapshot(Snapshot { page, .. })
            | Self::Links(Links { page, .. }) => {
                draft.quote(page.line());
            }
            Self::Rows(_) | Self::Screenshot(_) | Self::Tabs(_) | Self::Report(_) => {}
        }
        // Only a read's `limit` can ask for more than the cap.
        let asked = if matches!(self, Self::Reading(_)) {
            text.chars().count() + budget.0 - budget.paged()
        } else {
            0
        };
        draft
            .quote(Untrusted::assembled(text))
            .append(draft_of(notices))
            .say(footer)
            .seal_within(asked.max(budget.0))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.seal(&[], Budget::default()))
    }
}

/// As [`Output::to_json`].
impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

macro_rules! outputs {
    ($($kind:ident),*) => {$(
        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Output::$kind(self.clone()).fmt(f)
            }
        }

        /// As [`Output::to_json`].
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Output::$kind(self.clone()).serialize(serializer)
            }
        }

        impl From<$kind> for Output {
            fn from(value: $kind) -> Self {
                Self::$kind(value)
            }
        }

        impl Typed for $kind {
            fn of(output: Output) -> Option<Self> {
                if let Output::$kind(value) = output { Some(value) } else { None }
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

outputs!(Outcome, Reading, Snapshot, Links, Screenshot, Run, Picks, Tabs, Report, Rows);
