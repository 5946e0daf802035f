//! A session whose calls block.

use pagehand_procedures::{Action, Step, Target};
use pagehand_sanitize::Error;
use pagehand_snapshot::Entry;

use super::{Events, Host, Toolset, block_on};
use crate::action::{self, Direction, Runnable, Wait};
use crate::person::{BrowserElementReference, Holder, Picks};
use crate::{Notice, Outcome, Report, Request, Run, Tabs};

/// The blocking form of [`pagehand::Session`](crate::Session), with the same errors. Clones share it.
///
/// Where that one's request is awaited, this one's is [run](Request::run).
#[derive(Clone, Debug)]
pub struct Session(pub(super) crate::Session);

macro_rules! see {
    ($name:ident) => {
        concat!(
            "See [`pagehand::Session::",
            stringify!($name),
            "`](crate::Session::",
            stringify!($name),
            ")."
        )
    };
}

macro_rules! calls {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        #[doc = see!($name)]
        pub fn $name(&self, $($argument: $kind),*) -> Result<$output, Error> {
            block_on(self.0.$name($($argument),*))?
        }
    )*};
}

macro_rules! requests {
    ($($name:ident -> $action:ident;)*) => {$(
        #[doc = see!($name)]
        pub fn $name(&self) -> Request<'_, action::$action, Self> {
            Request::new(self)
        }
    )*};
}

impl Session {
    #[doc = see!(run)]
    pub fn run<A: Runnable>(&self, action: A) -> Result<A::Output, Error> {
        let action: Action = action.into();
        block_on(self.0.typed(action))?
    }

    requests! {
        read -> Read;
        snapshot -> Snapshot;
        links -> Links;
        rows -> Rows;
        forms -> Forms;
        screenshot -> Screenshot;
        history -> History;
    }

    calls! {
        open(url: impl Into<String> + Send) -> Outcome;
        logs() -> Report;
        click(target: impl Into<Target> + Send) -> Outcome;
        fill(target: impl Into<Target> + Send, value: impl Into<String> + Send) -> Outcome;
        write(value: impl Into<String> + Send) -> Outcome;
        select(target: impl Into<Target> + Send, option: impl Into<String> + Send) -> Outcome;
        press(key: impl Into<String> + Send) -> Outcome;
        hover(target: impl Into<Target> + Send) -> Outcome;
        drag(target: impl Into<Target> + Send, to: impl Into<Target> + Send) -> Outcome;
        scroll(to: Direction) -> Outcome;
        wait(wait: Wait) -> Outcome;
        back() -> Outcome;
        forward() -> Outcome;
        reload() -> Outcome;
        dialog(accept: bool) -> Outcome;
        upload(target: impl Into<Target> + Send, paths: impl IntoIterator<Item = impl Into<String>> + Send) -> Outcome;
        tabs() -> Tabs;
        open_tab(url: impl Into<String> + Send) -> Outcome;
        switch_tab(number: u32) -> Outcome;
        close_tab(number: u32) -> Outcome;
        batch(steps: impl IntoIterator<Item = impl Into<Step>> + Send) -> Run;
        close() -> ();
        handoff(reason: impl AsRef<str> + Send) -> ();
        resume() -> Outcome;
        pick(prompt: impl AsRef<str> + Send) -> Picks;
        relocate(reference: &BrowserElementReference) -> Entry;
    }

    #[cfg(feature = "live-view")]
    calls! {
        live_view() -> String;
    }

    #[doc = see!(run_procedure)]
    pub fn run_procedure(&self, name: impl Into<String>) -> Request<'_, action::RunProcedure, Self> {
        Request { session: self, action: action::RunProcedure::new(name) }
    }

    #[doc = see!(handed_back)]
    pub fn handed_back(&self) -> Result<(), Error> {
        block_on(self.0.handed_back())
    }

    #[doc = see!(holder)]
    pub fn holder(&self) -> Holder {
        self.0.holder()
    }

    #[doc = see!(toolset)]
    pub fn toolset(&self) -> Toolset {
        Toolset(self.0.toolset())
    }

    #[doc = see!(host)]
    pub fn host(&self) -> Host {
        Host(self.0.host())
    }

    #[doc = see!(events)]
    pub fn events(&self) -> Events {
        Events(self.0.events())
    }

    #[doc = see!(take_notices)]
    pub fn take_notices(&self) -> Vec<Notice> {
        self.0.take_notices()
    }

    #[doc = see!(id)]
    pub fn id(&self) -> u64 {
        self.0.id()
    }
}

impl<A: Runnable> Request<'_, A, Session> {
    /// Runs the request of a [blocking session](Session), and waits for its result.
    pub fn run(self) -> Result<A::Output, Error> {
        self.session.run(self.action)
    }
}
