//! Calls with several options, which are set before they are awaited.

use std::future::IntoFuture;

use pagehand_procedures::Target;
use pagehand_sanitize::Error;

use super::Session;
use crate::BoxFuture;
use crate::action::{Forms, History, Links, Read, Rows, RunProcedure, Runnable, Screenshot, Snapshot};

/// A call that has yet to be awaited. Its options depend on the action `A`.
///
/// ```no_run
/// # async fn all(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let mut next = Some(0);
/// while let Some(offset) = next {
///     let found = session.links().regex(r"\.pdf$").offset(offset).await?;
///     found.links().iter().for_each(|link| println!("{}", link.url()));
///     next = found.next_offset();
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "a request does nothing until it is awaited or run"]
pub struct Request<'a, A, S = Session> {
    pub(crate) session: &'a S,
    pub(crate) action: A,
}

impl<'a, A: Default, S> Request<'a, A, S> {
    pub(crate) fn new(session: &'a S) -> Self {
        Self { session, action: A::default() }
    }
}

/// It may be cancelled, as any call of a [`Session`] may.
impl<'a, A: Runnable> IntoFuture for Request<'a, A> {
    type Output = Result<A::Output, Error>;
    type IntoFuture = BoxFuture<'a, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(self.session.typed(self.action.into()))
    }
}

/// Passes each option on to the action's setter of that name.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty),*);)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($argument: $kind),*) -> Self {
            Self { action: self.action.$name($($argument),*), ..self }
        }
    )*};
}

macro_rules! shared_option {
    (target) => {
        options! {
            /// Only this element and its inside.
            target(target: impl Into<Target>);
        }

        /// Only the one element that this selector finds, and its inside.
        pub fn selector(self, selector: impl Into<String>) -> Self {
            self.target(Target::selector(selector))
        }
    };
    (find) => {
        options! {
            /// Only what holds these words, in any case.
            find(words: impl Into<String>);
        }
    };
    (offset) => {
        options! {
            /// Goes on from an earlier answer's `next_offset`.
            offset(offset: usize);
        }
    };
}

impl<S> Request<'_, Read, S> {
    shared_option!(target);
    shared_option!(find);
    shared_option!(offset);

    options! {
        /// Caps one chunk, in characters. A longer page is cut between blocks and reports where to go on.
        ///
        /// Default: 12,000.
        limit(characters: usize);
        /// Whether links have their addresses.
        ///
        /// Default: true.
        links(links: bool);
        /// Leaves out the site's navigation, header, footer and side bars. A target overrules it.
        ///
        /// Default: false.
        main(main: bool);
        /// Whether the text is the view that a model gets, in which fields and buttons have their refs.
        controls(controls: bool);
        /// Reads this download of the session, by its name, and not the page.
        file(name: impl Into<String>);
    }
}

impl<S> Request<'_, Snapshot, S> {
    shared_option!(target);
    shared_option!(find);
    shared_option!(offset);
}

impl<S> Request<'_, Links, S> {
    shared_option!(offset);

    options! {
        /// Only links whose URL or text holds this, in any case. An empty one passes all.
        filter(substring: impl Into<String>);
        /// Only links whose URL or text matches this regular expression.
        regex(pattern: impl Into<String>);
    }
}

impl<S> Request<'_, Rows, S> {
    shared_option!(target);

    options! {
        /// Only the columns with these headers. `link` is the address of a row's first link.
        columns(headers: impl IntoIterator<Item = impl Into<String>>);
        /// Only rows with these words under a header, or with a value that meets a comparison such as `>30`.
        filter(header: impl Into<String>, condition: impl Into<String>);
        /// Scrolls through a list that draws only some of its rows.
        all(all: bool);
        /// Clicks this to go to the next page, until there is none.
        next(next: impl Into<Target>);
    }
}

impl<S> Request<'_, Forms, S> {
    shared_option!(offset);
}

impl<S> Request<'_, History, S> {
    shared_option!(offset);

    options! {
        /// Lists only this many of the newest steps.
        last(last: usize);
    }
}

impl<S> Request<'_, Screenshot, S> {
    shared_option!(target);

    options! {
        /// Shows the whole page.
        ///
        /// Default: the viewport.
        full_page(full_page: bool);
        /// Draws the refs on the picture.
        ///
        /// Default: off.
        marks(marks: bool);
    }
}

impl<S> Request<'_, RunProcedure, S> {
    options! {
        /// Gives a parameter its value.
        param(name: impl Into<String>, value: impl Into<String>);
    }

    /// Gives several parameters their values.
    pub fn params(self, params: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        params.into_iter().fold(self, |request, (name, value)| request.param(name, value))
    }
}
