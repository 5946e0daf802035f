//! A method for each action.

use pagehand_procedures::{Action, Step, Target};
use pagehand_sanitize::Error;

use super::{Request, Session};
use crate::action::{self, Direction, TabOp};
use crate::output::{Outcome, Report, Run, Tabs};

impl Session {
    /// Loads an http, https or data URL. `example.com` means https.
    ///
    /// A status of 400 or more is no error: see [`Outcome::error_for_status`].
    pub async fn open(&self, url: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Open::new(url)).await
    }

    /// The rendered page as Markdown. Narrow the request, then await its [`Reading`](crate::Reading).
    pub fn read(&self) -> Request<'_, action::Read> {
        Request::new(self)
    }

    /// The numbered list of what can be operated. Narrow the request, then await its
    /// [`Snapshot`](crate::Snapshot).
    pub fn snapshot(&self) -> Request<'_, action::Snapshot> {
        Request::new(self)
    }

    /// The page's links. Narrow the request, then await its [`Links`](crate::Links).
    pub fn links(&self) -> Request<'_, action::Links> {
        Request::new(self)
    }

    /// The page's main table or list of cards. Narrow the request, then await its [`Rows`](crate::Rows).
    pub fn rows(&self) -> Request<'_, action::Rows> {
        Request::new(self)
    }

    /// The controls of forms, each with a selector that finds it alone. Await it for a
    /// [`Snapshot`](crate::Snapshot).
    pub fn forms(&self) -> Request<'_, action::Forms> {
        Request::new(self)
    }

    /// A picture, with sensitive fields blanked. Narrow the request, then await its
    /// [`Screenshot`](crate::Screenshot).
    pub fn screenshot(&self) -> Request<'_, action::Screenshot> {
        Request::new(self)
    }

    /// Recent console errors and failed requests.
    pub async fn logs(&self) -> Result<Report, Error> {
        self.run(action::Logs::new()).await
    }

    /// Clicks once with the left button. For any other click, [run](Self::run) a [`Click`](action::Click).
    pub async fn click(&self, target: impl Into<Target>) -> Result<Outcome, Error> {
        self.run(action::Click::new(target)).await
    }

    /// Replaces what a field holds, and reads it back. `$name` stands for a secret.
    pub async fn fill(&self, target: impl Into<Target>, value: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Fill::new(target, value)).await
    }

    /// Types at the caret, wherever the focus is, and keeps the rest. To name a field, or to replace some words,
    /// [run](Self::run) a [`Write`](action::Write).
    pub async fn write(&self, value: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Write::new(value)).await
    }

    /// Chooses an option by its label, or else by its value. A list of several keeps its other choices.
    pub async fn select(
        &self,
        target: impl Into<Target>,
        option: impl Into<String>,
    ) -> Result<Outcome, Error> {
        self.run(action::Select::add(target, option)).await
    }

    /// Presses a key or a chord, such as `Enter` or `Control+a`.
    pub async fn press(&self, key: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Press::new(key)).await
    }

    /// Moves the mouse onto an element.
    pub async fn hover(&self, target: impl Into<Target>) -> Result<Outcome, Error> {
        self.run(action::Hover::new(target)).await
    }

    /// Drags one element onto another.
    pub async fn drag(&self, target: impl Into<Target>, to: impl Into<Target>) -> Result<Outcome, Error> {
        self.run(action::Drag::to(target, to)).await
    }

    /// Scrolls the page, or its largest scroller if the page itself has no room.
    pub async fn scroll(&self, to: Direction) -> Result<Outcome, Error> {
        self.run(action::Scroll::new().to(to)).await
    }

    /// Waits for a selector, a text, a change or a time.
    pub async fn wait(&self, wait: action::Wait) -> Result<Outcome, Error> {
        self.run(wait).await
    }

    /// Goes to the page before.
    pub async fn back(&self) -> Result<Outcome, Error> {
        self.run(action::Back::new()).await
    }

    /// Goes to the page after.
    pub async fn forward(&self) -> Result<Outcome, Error> {
        self.run(action::Forward::new()).await
    }

    /// Loads the page again.
    pub async fn reload(&self) -> Result<Outcome, Error> {
        self.run(action::Reload::new()).await
    }

    /// Answers the open confirm, prompt or leave-page dialog.
    pub async fn dialog(&self, accept: bool) -> Result<Outcome, Error> {
        self.run(action::Dialog::new(accept)).await
    }

    /// Gives files from inside the upload root to a file input, or to a button that asks for them.
    pub async fn upload(
        &self,
        target: impl Into<Target>,
        paths: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Outcome, Error> {
        self.run(action::Upload::new(target, paths)).await
    }

    /// The open tabs. Like the other calls about tabs, it is `Denied` unless they are
    /// [turned on](crate::Builder::tabs).
    pub async fn tabs(&self) -> Result<Tabs, Error> {
        self.typed(tabs(TabOp::List, None, None)).await
    }

    /// Loads a URL in a new tab, which becomes the current one.
    pub async fn open_tab(&self, url: impl Into<String>) -> Result<Outcome, Error> {
        self.typed(tabs(TabOp::Open, None, Some(url.into()))).await
    }

    /// Makes the tab with this [number](crate::TabInfo::number) the current one.
    pub async fn switch_tab(&self, number: u32) -> Result<Outcome, Error> {
        self.typed(tabs(TabOp::Switch, Some(number), None)).await
    }

    /// Closes the tab with this [number](crate::TabInfo::number), and shows the current one if any is left.
    pub async fn close_tab(&self, number: u32) -> Result<Outcome, Error> {
        self.typed(tabs(TabOp::Close, Some(number), None)).await
    }

    /// Runs steps, each waiting for its target.
    pub async fn batch(&self, steps: impl IntoIterator<Item = impl Into<Step>>) -> Result<Run, Error> {
        self.run(action::Batch::new(steps)).await
    }

    /// Runs a procedure from the browser's [store](crate::Browser::store). Give its parameters, then await
    /// its [`Run`].
    pub fn run_procedure(&self, name: impl Into<String>) -> Request<'_, action::RunProcedure> {
        Request { session: self, action: action::RunProcedure::new(name) }
    }

    /// The steps that succeeded, a JSON object a line, with locators in place of refs. Await it for a
    /// [`Report`].
    pub fn history(&self) -> Request<'_, action::History> {
        Request::new(self)
    }

    /// Closes its pages and forgets its history. The next [`open`](Self::open) starts anew.
    ///
    /// It first writes the [login state](crate::Builder::save_state) and the rest of the records, and fails with
    /// `Storage` if any of them could not be written.
    pub async fn close(&self) -> Result<(), Error> {
        self.run(action::Close::new()).await.map(drop)
    }
}

fn tabs(op: TabOp, tab: Option<u32>, url: Option<String>) -> Action {
    let mut tabs = action::Tabs::new(op);
    (tabs.tab, tabs.url) = (tab, url);
    tabs.into()
}
