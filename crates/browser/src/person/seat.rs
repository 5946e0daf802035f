//! The person's side of a session, for a host with a window of its own.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use pagehand_sanitize::{Error, ErrorKind, clean_url};
use pagehand_snapshot::Holder;
use pagehand_snapshot::internal::Party;
use serde::Serialize;

use super::handoff::{PendingQuestion, Progress};
use super::{Handoff, Input, Picks};
use crate::page::{ScreencastReceiver, State};

/// Where a person sits: it shows the page, takes their input, and lets them take over, pick and hand
/// back. No method waits for the agent's calls.
///
/// It does not keep its [`Session`](crate::Session) alive. Never give one to the model.
///
/// No frame shows a dialog: draw [`Status::dialog`], and answer with [`Input::Dialog`] or [`Input::Credentials`].
/// [`status_after`](Self::status_after) waits for the next change.
///
/// ```no_run
/// use pagehand::person::Input;
///
/// # async fn window(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let seat = session.seat();
/// if let Some(frame) = seat.frames().next().await {
///     println!("Draw these {} bytes.", frame.jpeg().len());
/// }
/// seat.take_over().await?;
/// seat.send(Input::Text { text: "what the person typed".into() }).await?;
/// seat.hand_back();
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Seat {
    pub(super) handoff: Arc<Handoff>,
}

/// What to show beside the page. Its strings come from the page or the model: show them as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Status {
    holder: Holder,
    reason: Option<String>,
    url: Option<String>,
    has_crashed: bool,
    actions: Vec<String>,
    outcomes: Vec<Progress>,
    dialog: Option<PageDialog>,
    question: Option<PendingQuestion>,
}

/// A dialog that a page has opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PageDialog {
    kind: String,
    message: String,
    default_text: String,
    /// Tells a challenge that is made again, after a wrong password, from the one before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
}

/// The pictures of the current tab as it changes. The browser takes none once this is dropped.
pub struct Frames {
    handoff: Arc<Handoff>,
    viewer: Option<ScreencastReceiver>,
}

/// One picture of the viewport. Nothing in it is blanked, so it is for the person alone.
#[derive(Clone)]
pub struct Frame {
    jpeg: Vec<u8>,
    width: f64,
    height: f64,
}

impl Seat {
    pub(crate) fn new(handoff: &Arc<Handoff>) -> Self {
        handoff.change(|state| state.is_seated = true);
        Self { handoff: Arc::clone(handoff) }
    }

    /// Who has the page, where it is, and what the agent did last.
    pub fn status(&self) -> Status {
        let tab = self.handoff.tab();
        let url = tab.as_ref().map(|tab| clean_url(&tab.url(), &self.handoff.config.context.secrets));
        let dialog = tab.and_then(|tab| tab.state().read(PageDialog::of));
        self.handoff.read(|state| Status {
            holder: state.control.holder(),
            reason: match state.control.holder() {
                Holder::Picker => state.prompt.clone(),
                _ => state.reason.clone(),
            },
            url,
            has_crashed: state.has_crashed,
            actions: state.actions.iter().map(|(caption, _)| caption.clone()).collect(),
            outcomes: state.actions.iter().map(|&(_, progress)| progress).collect(),
            dialog,
            question: state.question.clone().filter(|question| question.answer.is_none()),
        })
    }

    /// Waits for a status other than `known`. There is none once the session has been dropped. Cancel safe.
    pub async fn status_after(&self, known: &Status) -> Option<Status> {
        let mut changes = self.handoff.subscribe();
        while !self.handoff.read(|state| state.is_closed) {
            match self.status() {
                status if status == *known => changes.changed().await.ok()?,
                status => return Some(status),
            }
        }
        None
    }

    /// The page as it changes. It follows pop-ups and switches of tab.
    pub fn frames(&self) -> Frames {
        Frames { handoff: Arc::clone(&self.handoff), viewer: None }
    }

    /// Takes the page from the agent, whose call under way ends with `paused`. It also ends a pick.
    /// The model cannot take the page back. Cancel safe.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if no page is open.
    pub async fn take_over(&self) -> Result<(), Error> {
        self.handoff.hand_over(Party::Person, None).await
    }

    /// Gives the page to the agent, and ends a pick.
    pub fn hand_back(&self) {
        if self.handoff.is_private() {
            self.handoff
                .notices
                .remark("The person had the page, and has handed it back. It may have changed.");
        }
        self.handoff.hand_back(Party::Person).ok();
    }

    /// Lets the person pick elements, and then returns the page to whoever had it. Cancelling it
    /// ends the pick.
    ///
    /// # Errors
    ///
    /// `Paused` if a pick is under way, and `InvalidInput` if no page is open.
    pub async fn pick(&self) -> Result<Picks, Error> {
        super::pick(&self.handoff, Party::Person, None).await
    }

    /// Passes the person's input on to the page. Cancel safe.
    ///
    /// # Errors
    ///
    /// `Denied` while the agent has the page, and `InvalidInput` if no page is open.
    pub async fn send(&self, input: Input) -> Result<(), Error> {
        if self.handoff.holder() == Holder::Agent {
            return Err(Error::new(ErrorKind::Denied, "The agent has the page. Take over first."));
        }
        input.deliver(&*self.handoff.check_reachable(Party::Person)?).await;
        Ok(())
    }
}

impl Status {
    /// Who has the page.
    pub fn holder(&self) -> Holder {
        self.holder
    }

    /// Why the person was asked to take over, or what they were asked to pick.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The page's address, without credentials or tokens, if a page is open.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// Whether no page is open because the last one crashed, or its browser has gone.
    pub fn has_crashed(&self) -> bool {
        self.has_crashed
    }

    /// The agent's last 12 actions, the oldest first.
    pub fn actions(&self) -> &[String] {
        &self.actions
    }

    /// Why the action at this place among the [`actions`](Self::actions) failed, if it did.
    pub fn error_of(&self, action: usize) -> Option<ErrorKind> {
        if let Some(&Progress::Failed(kind)) = self.outcomes.get(action) { Some(kind) } else { None }
    }

    /// The dialog that blocks the page. No frame shows it.
    pub fn dialog(&self) -> Option<&PageDialog> {
        self.dialog.as_ref()
    }
}

impl PageDialog {
    fn of(page: &State) -> Option<Self> {
        if let Some(dialog) = page.dialog.clone() {
            return Some(Self {
                kind: dialog.kind,
                message: dialog.message,
                default_text: dialog.default,
                id: None,
            });
        }
        page.challenges.first().map(|challenge| Self {
            kind: "sign_in".to_owned(),
            message: challenge.message.clone(),
            default_text: String::new(),
            id: Some(format!("{} {}", challenge.request, challenge.number)),
        })
    }

    /// `alert`, `confirm`, `prompt` or `beforeunload`. Or `sign_in`, where a server or a proxy asks for
    /// [credentials](Input::Credentials).
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// What it says.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What a prompt offers as its answer.
    pub fn default_text(&self) -> &str {
        &self.default_text
    }
}

impl Frames {
    /// The newest picture that has not been given yet; a slow reader skips some. There is none once
    /// the session has been dropped. Cancel safe.
    pub async fn next(&mut self) -> Option<Frame> {
        let handoff = &self.handoff;
        let mut changes = handoff.subscribe();
        while !handoff.read(|state| state.is_closed) {
            let tab = handoff.tab();
            self.viewer.take_if(|viewer| !tab.as_ref().is_some_and(|tab| viewer.is_of(tab.screencast())));
            self.viewer = self.viewer.take().or_else(|| tab.map(|tab| tab.screencast().subscribe()));
            let shot = async { self.viewer.as_mut()?.next().await };
            tokio::select! {
                Some(shot) = shot => {
                    let Ok(jpeg) = BASE64_STANDARD.decode(&shot.data) else { continue };
                    return Some(Frame { jpeg, width: shot.metadata.device_width, height: shot.metadata.device_height });
                }
                _ = changes.changed() => {}
            }
        }
        None
    }
}

impl Frame {
    /// The picture, as a JPEG. It may have more or fewer pixels than the viewport.
    pub fn jpeg(&self) -> &[u8] {
        &self.jpeg
    }

    /// The viewport's width, in CSS pixels.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The viewport's height, in CSS pixels.
    pub fn height(&self) -> f64 {
        self.height
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seat").field("holder", &self.handoff.holder()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frames").finish_non_exhaustive()
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame({}×{}, {} bytes)", self.width, self.height, self.jpeg.len())
    }
}
