//! A person in the loop: who has the page, what they picked, and the means to watch and take over.
//!
//! It all starts at [`Session::handoff`](crate::Session::handoff), [`Session::pick`](crate::Session::pick)
//! and [`Session::seat`](crate::Session::seat).

mod chooser;
mod handoff;
mod input;
#[cfg(feature = "live-view")]
mod live_view;
mod picking;
mod reference;
mod seat;

pub use pagehand_snapshot::{BrowserElementReference, Holder};

pub(crate) use self::handoff::Handoff;
pub use self::input::{Input, Modifiers, Phase};
#[cfg(feature = "live-view")]
pub use self::live_view::Invitation;
#[cfg(feature = "live-view")]
#[doc(hidden)]
pub use self::live_view::ask_in_live_view;
#[cfg(feature = "live-view")]
pub(crate) use self::live_view::{Inviter, live_view_url};
pub(crate) use self::picking::pick;
pub use self::seat::{Frame, Frames, PageDialog, Seat, Status};
pub use crate::output::{Ending, Picks};

/// Without the live view there is nothing to invite a person to.
#[cfg(not(feature = "live-view"))]
#[derive(Clone, Default)]
pub(crate) struct Inviter {}

#[cfg(not(feature = "live-view"))]
impl Inviter {
    fn is_set(&self) -> bool {
        false
    }

    async fn invite(&self, _: &std::sync::Arc<Handoff>) -> Result<(), pagehand_sanitize::Error> {
        Ok(())
    }
}
