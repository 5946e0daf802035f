//! A tab as a person meets it: its window, its dialogs, and a stream of its pictures.

use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::browser::{
    Bounds, GetWindowForTargetParams, SetWindowBoundsParams, WindowState,
};
use chromiumoxide_cdp::cdp::browser_protocol::page::{
    BringToFrontParams, HandleJavaScriptDialogParams, ScreencastFrameAckParams,
    SetInterceptFileChooserDialogParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use pagehand_snapshot::Holder;
use serde::Deserialize;
use tokio::sync::watch;

use super::Tab;
use crate::lock;

const QUALITY: i64 = 80;
/// Of a picture's longer side.
const MAX_PIXELS: i64 = 2560;

/// The screencast, which runs only while there is a viewer.
#[derive(Default)]
pub(super) struct Screen {
    viewers: Mutex<usize>,
    latest: watch::Sender<Option<Arc<ScreencastFrame>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScreencastFrame {
    /// A JPEG, in Base64.
    pub(crate) data: String,
    pub(crate) metadata: Metadata,
    session_id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub(crate) device_width: f64,
    pub(crate) device_height: f64,
}

/// One reader of a tab's pictures. It does not keep the tab open.
pub(crate) struct ScreencastReceiver {
    tab: Weak<Tab>,
    shots: watch::Receiver<Option<Arc<ScreencastFrame>>>,
}

impl Tab {
    pub(crate) fn view(&self) -> ScreencastReceiver {
        let mut viewers = lock(&self.screen.viewers);
        *viewers += 1;
        if *viewers == 1 {
            self.screen.latest.send_replace(None);
            self.start_screencast();
        }
        let mut shots = self.screen.latest.subscribe();
        shots.mark_changed();
        ScreencastReceiver { tab: Weak::clone(&self.own), shots }
    }

    /// Chromium refuses to start between two documents, so each new one is a reason to ask again.
    pub(super) fn keep_screencast(&self) {
        let viewers = lock(&self.screen.viewers);
        if *viewers > 0 && self.screen.latest.borrow().is_none() {
            self.start_screencast();
        }
    }

    pub(super) fn shown(&self, shot: ScreencastFrame) {
        self.cdp.send(ScreencastFrameAckParams::new(shot.session_id));
        self.screen.latest.send_replace(Some(Arc::new(shot)));
    }

    /// Brings its window to the front, even from being minimised.
    pub(crate) fn raise(&self) {
        let cdp = self.cdp.clone();
        tokio::spawn(async move {
            if let Ok(window) = cdp.call(GetWindowForTargetParams::default()).await
                && window.bounds.window_state == Some(WindowState::Minimized)
            {
                let normal = Bounds { window_state: Some(WindowState::Normal), ..Bounds::default() };
                cdp.call(SetWindowBoundsParams::new(window.window_id, normal)).await.ok();
            }
            cdp.send(BringToFrontParams {});
        });
    }

    /// A person chooses files and answers dialogs for themselves. One that they leave open is
    /// dismissed unread, since it may repeat what they typed.
    pub(crate) fn change_hands(&self, holder: Holder) {
        let frames: Vec<_> = self.state.read(|state| state.remote_frames.values().cloned().collect());
        for cdp in frames.iter().chain([&self.cdp]) {
            cdp.send(SetInterceptFileChooserDialogParams::new(holder != Holder::Person));
        }
        let is_theirs = |dialog: &mut super::Dialog| holder == Holder::Agent && dialog.is_private;
        if self.state.change(|state| state.dialog.take_if(is_theirs)).is_some() {
            self.cdp.send(HandleJavaScriptDialogParams::new(false));
        }
    }

    /// Closes a pop-up, which shows its opener again. Any other tab stays.
    pub(crate) fn leave_for_opener(&self) {
        if self.state.read(|state| state.is_popup) {
            drop(self.close());
        }
    }

    fn start_screencast(&self) {
        self.cdp.send(StartScreencastParams {
            format: Some(StartScreencastFormat::Jpeg),
            quality: Some(QUALITY),
            max_width: Some(MAX_PIXELS),
            max_height: Some(MAX_PIXELS),
            ..Default::default()
        });
    }
}

impl ScreencastReceiver {
    pub(crate) fn is_of(&self, tab: &Arc<Tab>) -> bool {
        self.tab.as_ptr() == Arc::as_ptr(tab)
    }

    /// There is none once the tab has gone.
    pub(crate) async fn next(&mut self) -> Option<Arc<ScreencastFrame>> {
        loop {
            self.shots.changed().await.ok()?;
            if let Some(shot) = self.shots.borrow_and_update().clone() {
                return Some(shot);
            }
        }
    }
}

impl Drop for ScreencastReceiver {
    fn drop(&mut self) {
        let Some(tab) = self.tab.upgrade() else { return };
        let mut viewers = lock(&tab.screen.viewers);
        *viewers -= 1;
        if *viewers == 0 {
            tab.cdp.send(StopScreencastParams {});
        }
    }
}
