//! The arguments of each action, for [`Session::run`](crate::Session::run) and for batches.
//!
//! ```no_run
//! use pagehand::Target;
//! use pagehand::action::{Button, Click};
//!
//! # async fn menu(session: pagehand::Session) -> Result<(), pagehand::Error> {
//! let menu = session.run(Click::new(Target::text("report.pdf")).button(Button::Right)).await?;
//! println!("{} entries appeared", menu.entries().len());
//! # Ok(())
//! # }
//! ```

pub use pagehand_procedures::{
    Back, Batch, Button, Click, Close, Dialog, Direction, Drag, EditProcedure, Fill, Forms, Forward, Handoff,
    History, Hover, Links, Logs, Modifier, Open, Pick, Press, Read, Reload, Responses, Resume, Rows,
    RunProcedure, Screenshot, Scroll, Select, Snapshot, TabOp, Tabs, Upload, Wait, Write,
};

use crate::output::Typed;
use crate::{Action, Procedure, output};

/// An action, with the type of its result. It is sealed.
///
/// The result is an [`Output`](crate::Output) where it depends on the arguments: for an [`Action`] and for
/// [`Tabs`]. A [`RunProcedure`] with no name, which lists the procedures, has to be run as an [`Action`].
pub trait Runnable: Into<Action> + sealed::Sealed {
    /// What [`Session::run`](crate::Session::run) returns for this action, such as an [`Outcome`](crate::Outcome).
    type Output: Typed + Send + 'static;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! runnable {
    ($($output:ty: $($action:ident),*;)*) => {$($(
        impl sealed::Sealed for $action {}

        impl Runnable for $action {
            type Output = $output;
        }
    )*)*};
}

runnable! {
    output::Outcome: Open, Click, Fill, Write, Select, Press, Hover, Drag, Scroll, Wait, Dialog, Upload;
    output::Outcome: Back, Forward, Reload, Resume;
    output::Reading: Read;
    output::Snapshot: Snapshot, Forms;
    output::Links: Links;
    output::Rows: Rows;
    output::Screenshot: Screenshot;
    output::Run: Batch, RunProcedure;
    output::Picks: Pick;
    output::Report: Logs, Responses, Close, History, Handoff, Procedure, EditProcedure;
    output::Output: Action, Tabs;
}
