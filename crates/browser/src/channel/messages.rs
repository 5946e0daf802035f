//! The commands that a page channel carries, and the names of its events.

use std::fmt;

use crate::cdp::NO_SUCH_SESSION;

/// The events that pagehand needs, for a host that subscribes to each by its name. Later releases may add to them.
pub const EVENTS: &[&str] = &[
    "Fetch.authRequired",
    "Fetch.requestPaused",
    "Input.dragIntercepted",
    "Inspector.targetCrashed",
    "Network.dataReceived",
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestServedFromCache",
    "Network.requestWillBeSent",
    "Network.requestWillBeSentExtraInfo",
    "Network.responseReceived",
    "Network.responseReceivedExtraInfo",
    "Network.webSocketClosed",
    "Network.webSocketCreated",
    "Network.webSocketHandshakeResponseReceived",
    "Page.domContentEventFired",
    "Page.downloadWillBegin",
    "Page.fileChooserOpened",
    "Page.frameAttached",
    "Page.frameDetached",
    "Page.frameNavigated",
    "Page.frameRequestedNavigation",
    "Page.frameStartedNavigating",
    "Page.frameStoppedLoading",
    "Page.javascriptDialogClosed",
    "Page.javascriptDialogOpening",
    "Page.navigatedWithinDocument",
    "Page.screencastFrame",
    "Page.windowOpen",
    "Runtime.bindingCalled",
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Target.attachedToTarget",
    "Target.detachedFromTarget",
];

type Reply = Box<dyn FnOnce(Result<&str, &str>) + Send + Sync>;

/// A command for the page. It has no id: a host that needs one chooses its own, and keeps the command under it.
///
/// If it is dropped unanswered, the view counts as gone for the call that sent it.
pub struct CdpCommand {
    method: String,
    params: String,
    session_id: Option<String>,
    reply: Option<Reply>,
}

impl CdpCommand {
    pub(super) fn new(
        method: &str,
        params: &str,
        session_id: Option<&str>,
        reply: impl FnOnce(Result<&str, &str>) + Send + Sync + 'static,
    ) -> Self {
        Self {
            method: method.to_owned(),
            params: params.to_owned(),
            session_id: session_id.map(str::to_owned),
            reply: Some(Box::new(reply)),
        }
    }

    /// Its name, such as `Page.navigate`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// A JSON object. It may hold a secret that is being typed, so keep it out of logs.
    pub fn params(&self) -> &str {
        &self.params
    }

    /// The CDP session of the frame or the worker that it is for. `None` for the page itself.
    pub fn session_id(&self) -> Option<&str> {
        self.session_id.as_deref()
    }

    /// Gives the command its result, a JSON object, or the message of its error.
    pub fn answer(mut self, answer: Result<&str, &str>) {
        if let Some(reply) = self.reply.take() {
            reply(answer);
        }
    }
}

impl Drop for CdpCommand {
    fn drop(&mut self) {
        if let Some(reply) = self.reply.take() {
            reply(Err(NO_SUCH_SESSION));
        }
    }
}

impl fmt::Debug for CdpCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CdpCommand").field("method", &self.method).finish_non_exhaustive()
    }
}
