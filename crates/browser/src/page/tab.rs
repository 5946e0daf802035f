//! A tab: setting it up, its pop-ups, and the way to its documents.

use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide_cdp::cdp::browser_protocol::browser::{
    Bounds, GetWindowForTargetParams, SetWindowBoundsParams, WindowState,
};
use chromiumoxide_cdp::cdp::browser_protocol::emulation::SetFocusEmulationEnabledParams;
use chromiumoxide_cdp::cdp::browser_protocol::target::{CloseTargetParams, DetachFromTargetParams};
use chromiumoxide_cdp::cdp::browser_protocol::{fetch, input, inspector, network, page};
use chromiumoxide_cdp::cdp::js_protocol::runtime;
use chromiumoxide_types::Command;
use pagehand_dom_reader::internal::Key;
use pagehand_sanitize::ErrorKind;
use pagehand_sanitize::internal::may_load;
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::calls::scripts;
use super::credentials::Answered;
use super::owner::HeldDialog;
use super::pdf::PdfCopy;
use super::responses::{self, Responses};
use super::screencast::Screencast;
use super::shared_state::SharedState;
use super::state::Reload;
use super::{Blocklist, Observation, Observer, Realm, State, TabStatus, auto_attach, emulation};
use crate::cdp::{CdpSession, Listener, RawCommand};
use crate::config::{Config, Device};
use crate::fault::{Fault, Result};
use crate::task::lock;

/// The most pop-ups that may wait to be taken from a tab. Further ones are closed.
const MAX_POPUPS: usize = 8;

/// What a tab is set up with. Its pop-ups inherit it.
#[derive(Clone)]
pub(crate) struct TabSetup {
    pub(crate) config: Arc<Config>,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) blocklist: Blocklist,
    /// The id of the browser context that the tab is in.
    pub(crate) browser_context: Option<String>,
    /// Whether another program drives the tab too, as it does an adopted one and that one's pop-ups.
    pub(crate) has_owner: bool,
    /// The browser's own user agent.
    pub(crate) user_agent: Arc<str>,
}

/// A tab of ours. Dropping it closes it, unless it was adopted.
pub(crate) struct Tab {
    cdp: CdpSession,
    target: String,
    setup: TabSetup,
    state: SharedState,
    realms: Mutex<Vec<Arc<Realm>>>,
    popups: Mutex<Vec<Arc<Tab>>>,
    screencast: Screencast,
    pdf_copy: PdfCopy,
    pub(super) responses: Responses,
    answered: Answered,
    held_dialog: HeldDialog,
    is_adopted: bool,
    /// Whether a Control-click has opened it. Such a tab lies behind the others, and loads without waiting for us.
    opened_behind: bool,
    this: Weak<Self>,
}

impl Tab {
    /// Takes a target over. One that waits for a debugger goes on once all is in place.
    ///
    /// `adopted_at` is the address of a tab that was open already, and that stays open when we have done.
    pub(crate) fn new(
        cdp: CdpSession,
        target: &str,
        setup: TabSetup,
        adopted_at: Option<String>,
    ) -> Arc<Self> {
        Self::set_up(cdp, target, setup, adopted_at, false)
    }

    /// The same for a tab that a click with Control, or with the middle button, has opened.
    pub(crate) fn opened_behind(cdp: CdpSession, target: &str, setup: TabSetup) -> Arc<Self> {
        let tab = Self::set_up(cdp, target, setup, None, true);
        tab.catch_up_with_commit();
        tab
    }

    fn set_up(
        cdp: CdpSession,
        target: &str,
        setup: TabSetup,
        adopted_at: Option<String>,
        opened_behind: bool,
    ) -> Arc<Self> {
        let (mut state, is_adopted) = (State::new(target, Instant::now()), adopted_at.is_some());
        if let Some(url) = adopted_at {
            state.url = url;
        }
        let tab = Arc::new_cyclic(|this| Self {
            target: target.to_owned(),
            state: SharedState::new(state),
            realms: Mutex::default(),
            popups: Mutex::default(),
            screencast: Screencast::new(cdp.clone(), setup.config.browser.is_page()),
            pdf_copy: PdfCopy::default(),
            responses: Responses::default(),
            answered: Answered::default(),
            held_dialog: HeldDialog::default(),
            is_adopted,
            opened_behind,
            this: Weak::clone(this),
            cdp,
            setup,
        });
        tab.cdp.send(inspector::EnableParams {});
        // Without focus emulation, a window in the background draws no frames, and takes seconds over each input.
        tab.cdp.send(SetFocusEmulationEnabledParams::new(true));
        tab.set_viewport();
        tab.add_script(&tab.cdp, Some(scripts::WORLD), scripts::early_listeners());

        tab.set_up_session(&tab.cdp);
        tab.setup.observer.tab_opened(&tab);
        tab
    }

    fn set_viewport(&self) {
        let browser = &self.setup.config.browser;
        let has_own_size = self.setup.has_owner || browser.headed || !browser.is_exclusive();
        emulation::set_viewport(&self.cdp, &self.setup.config.context.device, has_own_size);
    }

    /// Sets up the tab's own CDP session, or that of an out-of-process frame.
    pub(super) fn set_up_session(&self, cdp: &CdpSession) {
        cdp.listen(Weak::clone(&self.this) as Weak<dyn Listener>);
        cdp.send(page::EnableParams::default());
        cdp.send(runtime::EnableParams {});
        let keeps_bodies = self.setup.config.context.responses || self.setup.config.context.har_bodies;
        cdp.send(network::EnableParams {
            max_total_buffer_size: Some(if keeps_bodies { responses::MAX_KEPT_BYTES } else { 0 }),
            max_resource_buffer_size: Some(if keeps_bodies { responses::MAX_BODY_BYTES } else { 0 }),
            max_post_data_size: Some(2048),
            ..Default::default()
        });
        cdp.send(self.file_chooser_interception());
        let context = &self.setup.config.context;
        emulation::set_environment(cdp, &self.setup);
        let Device { viewport, scale, .. } = context.device;
        if cdp.id() != self.cdp.id() && (viewport.is_some() || scale.is_some()) {
            self.add_script(cdp, None, scripts::frame_screen(viewport, scale));
        }
        self.add_script(cdp, None, scripts::timers_and_messages());
        self.add_script(cdp, None, scripts::prompts());
        self.add_script(cdp, None, scripts::element_internals());
        self.add_script(cdp, Some(scripts::WORLD), scripts::external_schemes());
        self.add_script(cdp, Some(scripts::WORLD), scripts::clipboard_and_edits());
        add_binding(cdp, &scripts::PROMPT_CHANNEL);
        if context.save_state.is_some() {
            cdp.send(RawCommand::new("DOMStorage.enable", serde_json::json!({})));
        }
        if context.is_recorded() {
            self.add_script(cdp, Some(scripts::WORLD), scripts::entered_values(&context.sensitive_fields));
            add_binding(cdp, scripts::VALUES_BINDING);
        }
        if self.setup.config.browser.is_page() {
            self.add_script(cdp, None, scripts::popups_in_place());
            if let Some(fence) = context.policy.fence() {
                cdp.send(page::SetPrerenderingAllowedParams::new(false));
                self.add_script(cdp, None, scripts::page_fence(&fence.policy_sources()));
            }
        }
        if context.removes_webrtc {
            self.add_script(cdp, None, scripts::WITHOUT_WEBRTC.to_owned());
        }
        for script in self.setup.observer.init_scripts() {
            cdp.send(page::AddScriptToEvaluateOnNewDocumentParams::new(script));
        }
        // A service worker's own requests are not paused, so they would get neither the fence nor the headers.
        if context.policy.fence().is_some() || !context.credentials.headers.is_empty() {
            cdp.send(network::SetBypassServiceWorkerParams::new(true));
        }
        cdp.send(interception());
        // Workers are paused too, whatever the filter, and only those that are attached can be resumed.
        cdp.send(auto_attach(&[]));
        cdp.send(runtime::RunIfWaitingForDebuggerParams {});
    }

    /// Has each new document run one of our scripts, and the present one too if it may have loaded already.
    fn add_script(&self, cdp: &CdpSession, world: Option<&str>, source: String) {
        cdp.send(page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: world.map(str::to_owned),
            run_immediately: (self.is_adopted || self.opened_behind).then_some(true),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(source)
        });
    }

    /// Only a person at the browser's own window can answer the browser's own file chooser.
    fn file_chooser_interception(&self) -> page::SetInterceptFileChooserDialogParams {
        let is_left_open = self.setup.observer.is_private() && !self.setup.config.browser.is_hidden();
        page::SetInterceptFileChooserDialogParams::new(!is_left_open)
    }

    /// Follows a change of [`Observer::is_private`]. A dialog that was left open in private is dismissed
    /// unread once the page is `automated` again, since it may repeat what was typed.
    pub(crate) fn privacy_changed(&self, is_automated: bool) {
        // A cancelled drag leaves this on, and a person's drags would go nowhere.
        self.cdp.send(input::SetInterceptDragsParams::new(false));
        self.answer_resubmission(false);
        self.hand_over_challenges(self.setup.observer.is_private());
        for cdp in self.sessions() {
            cdp.send(self.file_chooser_interception());
        }
        if self
            .state
            .update(|state| state.dialog.take_if(|dialog| is_automated && dialog.is_private))
            .is_some()
        {
            self.cdp.send(page::HandleJavaScriptDialogParams::new(false));
        }
    }

    /// Answers the question whether to post a form again. Returns false if that is not the open dialog.
    pub(super) fn answer_resubmission(&self, accept: bool) -> bool {
        let Some(reload) = self.state.update(|state| state.answer_resubmission(accept, Instant::now()))
        else {
            return false;
        };
        match (reload, accept) {
            (Reload::Unsent, true) => self.cdp.send(page::ReloadParams::default()),
            (Reload::Unsent, false) => {}
            (Reload::Paused(id), true) => self.cdp.send(fetch::ContinueRequestParams::new(id)),
            (Reload::Paused(id), false) => {
                self.cdp.send(fetch::FailRequestParams::new(id, network::ErrorReason::Aborted))
            }
        }
        true
    }

    pub(crate) fn cdp(&self) -> &CdpSession {
        &self.cdp
    }

    /// The CDP sessions of the tab and of its out-of-process frames.
    pub(super) fn sessions(&self) -> Vec<CdpSession> {
        let frames = |state: &State| state.remote_frames.values().map(|id| self.cdp.sibling(id)).collect();
        let mut sessions: Vec<_> = self.state.read(frames);
        sessions.push(self.cdp.clone());
        sessions
    }

    /// The id of its target, which is also that of its main frame.
    pub(crate) fn target(&self) -> &str {
        &self.target
    }

    pub(crate) fn setup(&self) -> &TabSetup {
        &self.setup
    }

    pub(crate) fn state(&self) -> &SharedState {
        &self.state
    }

    pub(crate) fn screencast(&self) -> &Screencast {
        &self.screencast
    }

    pub(crate) fn pdf_copy(&self) -> &PdfCopy {
        &self.pdf_copy
    }

    pub(super) fn answered(&self) -> &Answered {
        &self.answered
    }

    pub(super) fn held_dialog(&self) -> &HeldDialog {
        &self.held_dialog
    }

    pub(super) fn downgrade(&self) -> Weak<Self> {
        Weak::clone(&self.this)
    }

    pub(crate) fn url(&self) -> String {
        self.state.read(|state| state.url.clone())
    }

    pub(crate) fn status(&self) -> TabStatus {
        self.state.read(|state| state.status)
    }

    /// Whether the main frame's document is still arriving.
    pub(crate) fn is_loading(&self) -> bool {
        self.state.read(|state| state.load.is_parsing)
    }

    /// A number that changes whenever the page is replaced.
    pub(crate) fn document(&self) -> u64 {
        self.state.read(|state| state.document_of(&self.target))
    }

    /// Fails unless the tab can take a call, and shows a web page.
    pub(crate) fn check_readable(&self) -> Result<()> {
        self.state.check()?;
        Self::check_scheme(&self.url())
    }

    /// A page may have come by another way than `open`. What a page made itself has `about:` or `blob:`.
    pub(crate) fn check_scheme(url: &str) -> Result<()> {
        if may_load(url) || url.starts_with("about:blank") || url.starts_with("blob:") {
            return Ok(());
        }
        let message =
            "The tab shows something that is not a web page, and it is not read. Call browser_open.";
        Err(Fault::new(ErrorKind::Denied, message))
    }

    /// Sends a command now. The wait for its answer ends if a dialog opens or the tab ends.
    pub(super) fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response>> {
        self.state.unless_interrupted(self.cdp.call(command))
    }

    /// Waits until the tab has taken all that was sent to it.
    pub(crate) async fn ready(&self) -> Result<()> {
        let evaluated = self.cdp.call_as::<IgnoredAny, _>(runtime::EvaluateParams::new("0"));
        self.state.unless_interrupted(evaluated).await.map(drop)
    }

    pub(crate) fn is_adopted(&self) -> bool {
        self.is_adopted
    }

    /// An adopted tab cannot be closed, so a script that may be holding it up is ended.
    pub(crate) fn stop_script_if_adopted(&self) {
        if self.is_adopted {
            self.cdp.send(runtime::TerminateExecutionParams {});
        }
    }

    pub(crate) fn stop_loading(&self) {
        self.cdp.send(page::StopLoadingParams {});
    }

    /// The browser answers this itself, even for a page that is stuck.
    pub(crate) async fn history(&self) -> Result<page::GetNavigationHistoryReturns> {
        self.cdp.call(page::GetNavigationHistoryParams {}).await
    }

    /// A PNG of the viewport or of `clip`, with nothing blanked.
    pub(crate) async fn screenshot(
        &self,
        clip: Option<page::Viewport>,
        beyond_viewport: bool,
    ) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Captured {
            data: String,
        }

        let capture = self.cdp.call_as(page::CaptureScreenshotParams {
            clip,
            capture_beyond_viewport: Some(beyond_viewport),
            optimize_for_speed: Some(true),
            ..Default::default()
        });
        let Captured { data } = self.state.unless_interrupted(capture).await?;
        BASE64_STANDARD.decode(data).map_err(|error| Fault::Refused(error.to_string()))
    }

    pub(crate) fn bring_to_front(&self) {
        self.cdp.send(page::BringToFrontParams {});
        // Coming to the front for the first time gives it the window's size, and its pictures would be cut off.
        if self.opened_behind {
            self.set_viewport();
        }
    }

    /// Brings its window to the front, even from being minimised.
    pub(crate) fn raise_window(&self) {
        if self.opened_behind {
            self.bring_to_front();
        }
        let cdp = self.cdp.clone();
        tokio::spawn(async move {
            if let Ok(window) = cdp.call(GetWindowForTargetParams::default()).await
                && window.bounds.window_state == Some(WindowState::Minimized)
            {
                let normal = Bounds { window_state: Some(WindowState::Normal), ..Bounds::default() };
                cdp.call(SetWindowBoundsParams::new(window.window_id, normal)).await.ok();
            }
            cdp.send(page::BringToFrontParams {});
        });
    }

    /// Asks the browser now to close the tab, or to let go of an adopted one. The future resolves once it has.
    pub(crate) fn close(&self) -> impl Future<Output = ()> + use<> {
        let state = self.state.clone();
        let browser = self.cdp.sibling("");
        if self.is_adopted {
            for cdp in self.sessions() {
                cdp.send(runtime::EvaluateParams::new(scripts::release()));
            }
            browser.send(DetachFromTargetParams { session_id: Some(self.cdp.id().to_owned().into()) });
        } else {
            browser.send(CloseTargetParams::new(self.target.clone()));
        }
        async move { state.until(|state| state.status != TabStatus::Open).await }
    }

    /// Notes that the tab is gone. The first reason stands.
    pub(crate) fn end(&self, status: TabStatus) {
        let remote_frames = self.state.update(|state| {
            if state.status == TabStatus::Open {
                state.status = status;
            }
            std::mem::take(&mut state.remote_frames)
        });
        for session in remote_frames.values() {
            self.cdp.sibling(session).detach(&Fault::TabClosed);
        }
        self.setup.observer.observe(Observation::StatusChanged);
    }

    /// Keeps a pop-up that this tab has opened, until it is [taken](Self::take_popups).
    pub(crate) fn add_popup(&self, popup: Arc<Self>) {
        let (is_blocked, origins) = self.state.update_quietly(|state| {
            (std::mem::take(&mut state.is_new_tab_blocked), state.initiators.origins_for_popup())
        });
        popup.state.update(|state| {
            state.initiators.set_opener(origins);
            state.is_popup = true;
            state.settle.begin(Instant::now());
            state.settle.handle(Signal::Expected, Instant::now());
        });
        let mut popups = lock(&self.popups);
        if !is_blocked && popups.len() < MAX_POPUPS {
            popups.push(popup);
        }
        self.state.update(State::popup_opened);
    }

    pub(crate) fn take_popups(&self) -> Vec<Arc<Self>> {
        let mut popups = lock(&self.popups);
        self.state.update_quietly(|state| {
            if std::mem::take(&mut state.has_popups) {
                state.settle.handle(Signal::ExpectationMet, Instant::now());
            }
        });
        std::mem::take(&mut popups)
    }

    /// The realm that holds an element, if its document is still there.
    pub(crate) fn realm_of(&self, key: Key) -> Option<Arc<Realm>> {
        self.live_realms().into_iter().find(|realm| realm.holds(key))
    }

    /// The realms whose documents are still there.
    pub(crate) fn live_realms(&self) -> Vec<Arc<Realm>> {
        lock(&self.realms).iter().filter(|realm| realm.is_current()).cloned().collect()
    }

    /// The realm of the main frame. Our scripts are installed in it if they are not yet.
    pub(crate) async fn enter_main_frame(&self) -> Result<Arc<Realm>> {
        self.enter(&self.cdp, &self.target, None).await
    }

    /// The same for the cross-origin frame whose element is `frame`.
    pub(crate) async fn enter_frame(&self, parent: &Arc<Realm>, frame: Key) -> Result<Arc<Realm>> {
        let id = parent.frame_id(frame).await?;
        let remote = self.state.read(|state| Some(self.cdp.sibling(state.remote_frames.get(&id)?)));
        self.enter(remote.as_ref().unwrap_or(&parent.cdp), &id, Some((Arc::clone(parent), frame))).await
    }

    async fn enter(
        &self,
        cdp: &CdpSession,
        frame: &str,
        parent: Option<(Arc<Realm>, Key)>,
    ) -> Result<Arc<Realm>> {
        if let Some(realm) = self.live_realms().into_iter().find(|realm| realm.frame() == frame) {
            return Ok(realm);
        }
        let realm = Arc::new(Realm::install(cdp, frame, parent, &self.state, &self.setup.config).await?);
        let mut realms = lock(&self.realms);
        realms.retain(|realm| realm.is_current());
        // Another task may have installed one meanwhile.
        if let Some(first) = realms.iter().find(|realm| realm.frame() == frame) {
            return Ok(Arc::clone(first));
        }
        realms.push(Arc::clone(&realm));
        Ok(realm)
    }
}

/// Gives our world a function by this name, whose calls arrive as events.
fn add_binding(cdp: &CdpSession, name: &str) {
    cdp.send(runtime::AddBindingParams {
        execution_context_name: Some(scripts::WORLD.to_owned()),
        ..runtime::AddBindingParams::new(name)
    });
}

/// Pauses every request, since Chromium reports a password challenge only for one that was paused. Documents are
/// paused again at their response, which may redirect to another program's scheme.
fn interception() -> fetch::EnableParams {
    let responses = fetch::RequestPattern {
        resource_type: Some(network::ResourceType::Document),
        request_stage: Some(fetch::RequestStage::Response),
        ..Default::default()
    };
    let patterns = Some(vec![fetch::RequestPattern::default(), responses]);
    fetch::EnableParams { patterns, handle_auth_requests: Some(true) }
}

impl Drop for Tab {
    fn drop(&mut self) {
        drop(self.close());
        self.end(TabStatus::Closed);
        self.cdp.detach(&Fault::TabClosed);
    }
}
