//! A person in the loop: who has the page, what they picked, and the means to watch and take over.
//!
//! It all starts at [`Session::handoff`](crate::Session::handoff), [`Session::pick`](crate::Session::pick)
//! and [`Session::seat`](crate::Session::seat).

mod chooser;
mod handoff;
mod input;
#[cfg_attr(not(feature = "live-view"), path = "person/no_live_view.rs")]
mod live_view;
mod page_calls;
mod picking;
mod reference;
mod seat;

pub use pagehand_snapshot::{BrowserElementReference, Holder};

pub(crate) use self::handoff::Handoff;
pub use self::input::{Input, Modifiers, Phase};
#[cfg(feature = "live-view")]
pub use self::live_view::Invitation;
pub(crate) use self::live_view::Inviter;
use self::live_view::LiveView;
#[cfg(feature = "live-view")]
pub(crate) use self::live_view::live_view_url;
#[cfg(feature = "live-view")]
#[doc(hidden)]
pub use self::live_view::{ask_in_live_view, record_in_live_view};
pub(crate) use self::picking::pick;
pub use self::seat::{Frame, Frames, PageDialog, Seat, Status};
pub use crate::output::{Ending, Picks};
