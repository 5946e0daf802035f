//! A person in the loop: who has the page, what they picked, and the means to watch and take over.
//!
//! It all starts at [`Session::handoff`](crate::Session::handoff), [`Session::pick`](crate::Session::pick)
//! and [`Session::seat`](crate::Session::seat).

mod desk;
mod input;
#[cfg(feature = "live-view")]
mod live_view;
mod picking;
mod picks;
mod portrait;
mod seat;

pub use pagehand_snapshot::{BrowserElementReference, Holder};

pub(crate) use self::desk::{Handoff, MAX_WAIT};
pub use self::input::{Input, Modifiers, Phase};
#[cfg(feature = "live-view")]
pub use self::live_view::Invitation;
#[cfg(feature = "live-view")]
pub(crate) use self::live_view::{Address, invite};
pub(crate) use self::picking::pick;
pub use self::picks::{Ending, Picks};
pub use self::seat::{Frame, Frames, PageDialog, Seat, Status};
use crate::builder::{Config, Source};
use crate::tab::Blocklist;

/// The host's choices about the person.
#[derive(Clone, Default)]
pub(crate) struct Options {
    #[cfg(feature = "live-view")]
    invite: Option<std::sync::Arc<dyn Fn(Invitation) + Send + Sync>>,
    /// Keeps the browser's own tabs from its live views.
    pub(crate) barrier: Blocklist,
}

impl Config {
    /// Whether we know that the browser has no window.
    fn is_hidden(&self) -> bool {
        matches!(self.source, Source::Launch) && !self.headed
    }

    /// Whether a person who is asked for can get to the page with no [`Seat`].
    fn can_show_page(&self) -> bool {
        #[cfg(feature = "live-view")]
        if self.person.invite.is_some() {
            return true;
        }
        !self.is_hidden()
    }
}

/// There is no live view to invite anybody to.
#[cfg(not(feature = "live-view"))]
pub(crate) async fn invite(
    _: &std::sync::Arc<crate::notice::SessionShared>,
    _: &std::sync::Arc<Config>,
) -> Result<(), pagehand_sanitize::Error> {
    Ok(())
}
