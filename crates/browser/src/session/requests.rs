//! Calls with several options, which are set before they are awaited.

use std::future::IntoFuture;

use pagehand_procedures::{self as action, Target};
use pagehand_sanitize::Error;

use super::Session;
use crate::BoxFuture;
use crate::output::{Reading, Snapshot};

/// A read that has yet to be awaited.
#[derive(Debug)]
#[must_use = "a request does nothing until it is awaited"]
pub struct ReadRequest<'a> {
    session: &'a Session,
    action: action::Read,
}

/// A list that has yet to be awaited.
#[derive(Debug)]
#[must_use = "a request does nothing until it is awaited"]
pub struct SnapshotRequest<'a> {
    session: &'a Session,
    action: action::Snapshot,
}

macro_rules! request {
    ($request:ident gives $output:ident) => {
        impl<'a> $request<'a> {
            pub(super) fn new(session: &'a Session) -> Self {
                Self { session, action: Default::default() }
            }

            /// Only this element and its inside.
            pub fn target(mut self, target: impl Into<Target>) -> Self {
                self.action.target = Some(target.into());
                self
            }

            /// Only the one element that this selector finds, and its inside.
            pub fn selector(self, selector: impl Into<String>) -> Self {
                self.target(Target::selector(selector))
            }

            /// Only what holds these words, in any case.
            pub fn find(mut self, words: impl Into<String>) -> Self {
                self.action.find = Some(words.into());
                self
            }

            /// Goes on from an earlier answer's `next_offset`.
            pub fn offset(mut self, offset: usize) -> Self {
                self.action.offset = offset;
                self
            }
        }

        impl<'a> IntoFuture for $request<'a> {
            type Output = Result<$output, Error>;
            type IntoFuture = BoxFuture<'a, Self::Output>;

            fn into_future(self) -> Self::IntoFuture {
                Box::pin(self.session.typed(self.action))
            }
        }
    };
}

request!(ReadRequest gives Reading);
request!(SnapshotRequest gives Snapshot);

impl ReadRequest<'_> {
    /// Caps one chunk, in characters. A longer page is cut between blocks and reports where to go on.
    ///
    /// Default: 12,000.
    pub fn limit(mut self, characters: usize) -> Self {
        self.action.limit = Some(characters);
        self
    }
}
