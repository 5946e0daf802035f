//! One tab: setting it up, and the way to its documents.

mod barrier;
mod children;
mod events;
mod input;
mod log;
mod realm;
mod screen;
mod stamp;
mod state;
mod unseen;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::emulation::{
    SetDeviceMetricsOverrideParams, SetFocusEmulationEnabledParams,
};
use chromiumoxide_cdp::cdp::browser_protocol::target::{CloseTargetParams, SetAutoAttachParams};
use chromiumoxide_cdp::cdp::browser_protocol::{inspector, network, page};
use chromiumoxide_cdp::cdp::js_protocol::runtime;
use chromiumoxide_types::Command;
use pagehand_dom_reader::internal::Key;
use pagehand_snapshot::internal::{Settle, Signal};
use serde::de::IgnoredAny;
use tokio::sync::watch;

pub(crate) use self::barrier::Blocklist;
pub(crate) use self::input::Point;
use self::log::Log;
pub(crate) use self::realm::Realm;
use self::screen::Screen;
pub(crate) use self::screen::ScreencastReceiver;
pub(crate) use self::stamp::LayoutRevision;
pub(crate) use self::state::{Dialog, Load, SharedState, State, TabStatus};
use crate::builder::Config;
use crate::cdp::{CdpSession, Listener};
use crate::chromium::auto_attach;
use crate::fault::{Fault, Result};
use crate::launch::VIEWPORT;
use crate::lock;
use crate::notice::SessionShared;

/// The most pop-ups that may wait to be taken up. Further ones are closed.
const MAX_POPUPS: usize = 8;

/// The name of the event by which the collector asks for the page's timers. No page can guess it.
pub(crate) static TIMER_CHANNEL: LazyLock<String> =
    LazyLock::new(|| format!("e{:x}", getrandom::u64().unwrap_or_default()));

/// A tab of ours. Dropping it closes it.
pub(crate) struct Tab {
    cdp: CdpSession,
    target: String,
    config: Arc<Config>,
    mailbox: Arc<SessionShared>,
    state: SharedState,
    realms: Mutex<Vec<Arc<Realm>>>,
    popups: Mutex<Vec<Arc<Tab>>>,
    screen: Screen,
    own: Weak<Self>,
}

impl Tab {
    /// Takes a tab over. One that waits for a debugger goes on once all is in place.
    pub(crate) fn new(
        cdp: CdpSession,
        target: &str,
        config: Arc<Config>,
        mailbox: Arc<SessionShared>,
        sets_viewport: bool,
    ) -> Arc<Self> {
        let state = State {
            status: TabStatus::Open,
            settle: Settle::new(Instant::now()),
            url: "about:blank".to_owned(),
            load: Load::default(),
            dialog: None,
            in_background: false,
            log: Log::default(),
            chooser: None,
            drag: None,
            downloads: HashMap::new(),
            possible_download: None,
            has_popups: false,
            private_requests: VecDeque::new(),
            is_popup: false,
            announced_tab: None,
            documents: HashMap::new(),
            last_document: 0,
            remote_frames: HashMap::new(),
        };
        let tab = Arc::new_cyclic(|own| Self {
            target: target.to_owned(),
            state: SharedState(Arc::new(watch::Sender::new(state))),
            realms: Mutex::default(),
            popups: Mutex::default(),
            screen: Screen::default(),
            own: Weak::clone(own),
            cdp,
            config,
            mailbox,
        });
        tab.cdp.send(inspector::EnableParams {});
        // Without it, a window in the background draws no frames, and takes seconds over each input.
        tab.cdp.send(SetFocusEmulationEnabledParams::new(true));
        if sets_viewport {
            tab.cdp.send(SetDeviceMetricsOverrideParams::new(VIEWPORT.0, VIEWPORT.1, 1.0, false));
        }
        let gate = include_str!("../script/gate.js").replacen("export function", "(function", 1);
        tab.cdp.send(page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: Some(realm::WORLD.to_owned()),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(format!("{gate})()"))
        });
        tab.config.person.barrier.add_tab(&tab);
        tab.prepare(&tab.cdp);
        tab.mailbox.desk.add_tab(&tab);
        tab
    }

    /// Sets up the tab's own session, or that of a frame in another process.
    fn prepare(&self, cdp: &CdpSession) {
        cdp.listen(Weak::clone(&self.own) as Weak<dyn Listener>);
        cdp.send(page::EnableParams::default());
        cdp.send(runtime::EnableParams {});
        let buffers = Some(0);
        cdp.send(network::EnableParams {
            max_total_buffer_size: buffers,
            max_resource_buffer_size: buffers,
            max_post_data_size: Some(2048),
            ..Default::default()
        });
        cdp.send(page::SetInterceptFileChooserDialogParams::new(!self.mailbox.desk.is_private()));
        let timers = include_str!("../script/timers.js").replacen("export function", "(function", 1);
        cdp.send(page::AddScriptToEvaluateOnNewDocumentParams::new(format!(
            "{timers})({:?})",
            *TIMER_CHANNEL
        )));
        if self.config.policy.fence().is_some() {
            cdp.send(network::SetBypassServiceWorkerParams::new(true));
        }
        self.intercept(cdp);
        // Workers are held too, whatever the filter, and only those that are attached can be let go.
        cdp.send(SetAutoAttachParams { filter: None, ..auto_attach("iframe") });
        cdp.send(runtime::RunIfWaitingForDebuggerParams {});
    }

    /// Waits until the tab has taken all that was sent to it.
    pub(crate) async fn ready(&self) -> Result<()> {
        self.state.guard(self.cdp.call_as::<IgnoredAny, _>(runtime::EvaluateParams::new("0"))).await.map(drop)
    }

    pub(crate) fn cdp(&self) -> &CdpSession {
        &self.cdp
    }

    pub(crate) fn target(&self) -> &str {
        &self.target
    }

    pub(crate) fn mailbox(&self) -> &Arc<SessionShared> {
        &self.mailbox
    }

    pub(crate) fn state(&self) -> &SharedState {
        &self.state
    }

    pub(crate) fn url(&self) -> String {
        self.state.read(|state| state.url.clone())
    }

    /// A number that changes whenever the page is replaced.
    pub(crate) fn document(&self) -> u64 {
        self.state.read(|state| state.document_of(&self.target))
    }

    pub(crate) fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response>> {
        self.state.guard(self.cdp.call(command))
    }

    pub(crate) fn close(&self) -> impl Future<Output = ()> + use<> {
        let mut state = self.state.0.subscribe();
        self.cdp.sibling("").send(CloseTargetParams::new(self.target.clone()));
        async move { drop(state.wait_for(|state| state.status != TabStatus::Open).await) }
    }

    pub(crate) fn end(&self, status: TabStatus) {
        let remote_frames = self.state.change(|state| {
            if state.status == TabStatus::Open {
                state.status = status;
            }
            std::mem::take(&mut state.remote_frames)
        });
        remote_frames.values().for_each(|cdp| cdp.detach(&Fault::TabClosed));
        self.mailbox.desk.follow_page();
    }

    pub(crate) fn has_frame(&self, frame: &str) -> bool {
        frame == self.target || self.state.read(|state| state.documents.contains_key(frame))
    }

    /// Whether a click has just asked for a new tab. It answers yes once.
    pub(crate) fn take_announced_tab(&self) -> bool {
        self.state
            .quietly(|state| state.announced_tab.take().is_some_and(|when| when.elapsed().as_secs() < 2))
    }

    pub(crate) fn offer_popup(&self, popup: Arc<Self>) {
        popup.state.change(|state| {
            state.is_popup = true;
            state.settle.begin(Instant::now());
            state.settle.handle(Signal::Announced, Instant::now());
        });
        let mut popups = lock(&self.popups);
        if popups.len() < MAX_POPUPS {
            popups.push(popup);
        }
        self.state.change(|state| (state.has_popups, state.announced_tab) = (true, None));
    }

    pub(crate) fn take_popups(&self) -> Vec<Arc<Self>> {
        let mut popups = lock(&self.popups);
        self.state.quietly(|state| {
            if std::mem::take(&mut state.has_popups) {
                state.settle.handle(Signal::Fulfilled, Instant::now());
            }
        });
        std::mem::take(&mut popups)
    }

    /// A download with this name has begun, or with no name, has ended.
    pub(crate) fn download_changed(&self, id: &str, name: Option<&str>) {
        self.state.change(|state| match name {
            Some(name) => {
                state.downloads.insert(id.to_owned(), name.to_owned());
                state.settle.handle(Signal::RequestStarted { id, what: id }, Instant::now());
            }
            None => {
                state.downloads.remove(id);
                state.settle.handle(Signal::RequestEnded(id), Instant::now());
            }
        });
    }

    /// The realm that holds an element, if its document is still there.
    pub(crate) fn realm_of(&self, key: Key) -> Option<Arc<Realm>> {
        self.live_realms().into_iter().find(|realm| realm.holds(key))
    }

    pub(crate) fn live_realms(&self) -> Vec<Arc<Realm>> {
        let mut realms = lock(&self.realms);
        realms.retain(|realm| realm.is_current());
        realms.clone()
    }

    /// The realm of the page's own document.
    pub(crate) async fn top(&self) -> Result<Arc<Realm>> {
        self.realm(&self.cdp, &self.target, None).await
    }

    /// The realm of a frame of another origin.
    pub(crate) async fn enter(&self, parent: &Arc<Realm>, frame: Key) -> Result<Arc<Realm>> {
        let id = parent.frame_id(frame).await?;
        let cdp = self.state.read(|state| state.remote_frames.get(&id).cloned());
        self.realm(cdp.as_ref().unwrap_or(parent.cdp()), &id, Some((Arc::clone(parent), frame))).await
    }

    async fn realm(
        &self,
        cdp: &CdpSession,
        frame: &str,
        parent: Option<(Arc<Realm>, Key)>,
    ) -> Result<Arc<Realm>> {
        if let Some(realm) = self.live_realms().into_iter().find(|realm| realm.frame() == frame) {
            return Ok(realm);
        }
        let realm = Arc::new(Realm::install(cdp, frame, parent, &self.state, &self.config).await?);
        // A person's call may have installed one meanwhile.
        let mut realms = lock(&self.realms);
        if let Some(first) = realms.iter().find(|own| own.frame() == frame && own.is_current()) {
            return Ok(Arc::clone(first));
        }
        realms.push(Arc::clone(&realm));
        Ok(realm)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        drop(self.close());
        self.end(TabStatus::Closed);
        self.cdp.detach(&Fault::TabClosed);
    }
}
