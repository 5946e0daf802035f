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
    ///
    /// The target is scrolled into view through every scroller and frame. Points in its boxes and its labels are
    /// tried until one hits it and no other control, and a text target is hit on its words. A control that shows
    /// only while its row is hovered is reached by hovering. A picker that the focused field has left open is
    /// closed first. If the page moves under the pointer, a text target is looked for again, unless a person had to
    /// approve it. There is no scripted click.
    pub async fn click(&self, target: impl Into<Target>) -> Result<Outcome, Error> {
        self.run(action::Click::new(target)).await
    }

    /// Replaces what a field holds, and reads it back. `$name` stands for a secret.
    ///
    /// | `fill` on | Does |
    /// |---|---|
    /// | A text field | Selects all, and presses a key for each character. A long value, or one of several lines, is inserted at once. |
    /// | Boxes of a code, sections of a date | The same, following the focus from one to the next. Each part of `3/5/2027` goes into its own section, and an ISO date is put into their order. |
    /// | A rich editor | Selects all, and inserts the text |
    /// | A code editor | Selects all, and offers the text as a paste, so that it is not indented and gains no brackets |
    /// | One line or block of an editor | Nothing: it is `not_operable`, and names `browser_write` |
    /// | A grid's cell | Opens its editor, and fills that |
    /// | A terminal | Types. Nothing is replaced, and nothing can be read back. |
    /// | A native date or time | Sets the value, and has the browser itself fire one `input` and one `change` |
    /// | A slider, native or ARIA | Ends with a real press and release of a key |
    /// | A checkbox or a switch | Clicks if the state differs |
    ///
    /// The page then settles, and `fill` reads the value back. A reformatted value is reported, as is a secret that
    /// has gained spaces or dashes. A number has to keep its size, read in the page's language. A field that holds
    /// something else is filled once more: after a click, in the other notation for numbers, or a key for each
    /// frame. Any other difference is `not_operable`. A code editor is read back by what it would copy, so all of
    /// it is checked, and no clipboard is touched.
    ///
    /// `submit` presses Enter. Where that would open a list, undo a switch or only add a line, it submits the
    /// field's form.
    ///
    /// A code editor is one with a monospaced font, an `EditContext`, or a hidden `textarea` under its own lines.
    /// It is listed as one `textbox`, with its first drawn lines as the value. A hidden input that says
    /// `aria-multiline="false"`, is labelled as a terminal or behaves as one is a terminal's.
    pub async fn fill(&self, target: impl Into<Target>, value: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Fill::new(target, value)).await
    }

    /// Types at the caret, wherever the focus is, and keeps the rest. To name a field, or to replace some words,
    /// [run](Self::run) a [`Write`](action::Write).
    ///
    /// | Arguments | Does |
    /// |---|---|
    /// | `value` | Types where the focus is. A line break is Enter, a tab is Tab, and the typing follows the focus into a new block. |
    /// | target, `value` | The same. If the target lacks the focus, the caret goes to its end first. A block can be named by its words. |
    /// | `over`, `value` | Types over those words, which must stand exactly once in the field or the editor, drawn or not |
    /// | `over` | Only selects them, for a key such as Backspace or Control+b |
    ///
    /// The reply shows the text around the caret (`cake‸s`) or the selection (`tea «and» cake`), unless a secret
    /// lies there. A code editor takes `value` exactly, with no indenting. Searching one for `over` leaves its
    /// caret at the end if the words are not found.
    ///
    /// The rules on policy, secrets and sensitive fields are those of `fill`. In an editor that draws only part of
    /// its text and answers no copy, `over` scrolls to the first place where the words are drawn.
    pub async fn write(&self, value: impl Into<String>) -> Result<Outcome, Error> {
        self.run(action::Write::new(value)).await
    }

    /// Chooses an option by its label, or else by its value. A list of several keeps its other choices.
    ///
    /// A native list is set as `fill` sets a date. An ARIA list is opened, and typed into or scrolled if the option
    /// is not shown. The option is then clicked, and the choice is checked. Links and plain items in a listbox
    /// count as options, and so do the clickable items of a popup and the suggestions of a `datalist`.
    ///
    /// An option that is already chosen is not clicked. Many lists mark the highlighted option as `aria-selected`,
    /// and where nothing tells that from a choice, the option is clicked, and clicked again if the mark then goes.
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
