//! Driving a web view that the host owns, through that one page's DevTools channel.
//!
//! Electron, WebView2 and CEF each give an application such a channel. The host implements [`PageChannel`] over it,
//! and gives that to [`Builder::page`](crate::Builder::page). The questions that only a whole browser could answer never
//! reach the host.
//!
//! ```
//! use std::io;
//! use std::sync::mpsc::Sender;
//!
//! use pagehand::BoxFuture;
//! use pagehand::channel::{CdpCommand, CdpEvents, PageChannel};
//!
//! /// What the thread that owns the view is asked to do.
//! enum Job {
//!     Subscribe(CdpEvents),
//!     Send(CdpCommand),
//!     Unsubscribe,
//! }
//!
//! struct UiThread(Sender<Job>);
//!
//! impl PageChannel for UiThread {
//!     fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>> {
//!         Box::pin(async { self.0.send(Job::Subscribe(events)).map_err(|_| io::Error::other("the window is closed")) })
//!     }
//!
//!     fn send(&self, command: CdpCommand) {
//!         self.0.send(Job::Send(command)).ok();
//!     }
//!
//!     fn detach(&self) {
//!         self.0.send(Job::Unsubscribe).ok();
//!     }
//! }
//! ```

mod adapter;
mod messages;
#[cfg(feature = "remote")]
mod socket;

use std::io;

pub(crate) use self::adapter::Adapter;
pub use self::adapter::CdpEvents;
pub use self::messages::{CdpCommand, EVENTS};
#[cfg(feature = "remote")]
pub(crate) use self::socket::{Dialer, SocketChannel};
use crate::BoxFuture;

/// One page's DevTools channel.
///
/// Pass on answers and events in the order in which the page sent them.
pub trait PageChannel: Send + Sync + 'static {
    /// Attaches the debugger, and passes its events to `events` until [`detach`](Self::detach). It is called again
    /// whenever a session needs the view after that.
    ///
    /// # Errors
    ///
    /// The call that needs the view fails, and the model reads the error.
    fn attach(&self, events: CdpEvents) -> BoxFuture<'_, io::Result<()>>;

    /// Sends a command, after all earlier ones. It must return at once, and [answer](CdpCommand::answer) later.
    fn send(&self, command: CdpCommand);

    /// Detaches the debugger, and leaves the view as it is. Until then each request of the page waits for pagehand.
    fn detach(&self);

    /// Opens another view, for a second session or a new tab. Close that view when its channel is dropped.
    ///
    /// # Errors
    ///
    /// By default, that the host has only one view.
    fn open_view(&self) -> BoxFuture<'_, io::Result<Box<dyn PageChannel>>> {
        Box::pin(async { Err(io::Error::other("the host has only one view, and it is in use")) })
    }
}
