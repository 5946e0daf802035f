//! A stream of a tab's pictures. It runs only while it has a receiver.

use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::page::{
    ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use serde::Deserialize;
use tokio::sync::watch;

use crate::cdp::CdpSession;
use crate::task::lock;

const JPEG_QUALITY: i64 = 80;
/// The longest side of a picture, in pixels.
const MAX_SIDE: i64 = 2560;

pub(crate) struct Screencast(Arc<Shared>);

struct Shared {
    cdp: CdpSession,
    receivers: Mutex<usize>,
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
    screencast: Weak<Shared>,
    frames: watch::Receiver<Option<Arc<ScreencastFrame>>>,
}

impl Screencast {
    pub(super) fn new(cdp: CdpSession) -> Self {
        Self(Arc::new(Shared { cdp, receivers: Mutex::default(), latest: watch::Sender::default() }))
    }

    pub(crate) fn subscribe(&self) -> ScreencastReceiver {
        let mut receivers = lock(&self.0.receivers);
        *receivers += 1;
        if *receivers == 1 {
            self.0.latest.send_replace(None);
            self.start();
        }
        let mut frames = self.0.latest.subscribe();
        frames.mark_changed();
        ScreencastReceiver { screencast: Arc::downgrade(&self.0), frames }
    }

    /// Chromium refuses to start a screencast between two documents, so each new one is a reason to ask again.
    pub(super) fn retry(&self) {
        let receivers = lock(&self.0.receivers);
        if *receivers > 0 && self.0.latest.borrow().is_none() {
            self.start();
        }
    }

    pub(super) fn frame_arrived(&self, frame: ScreencastFrame) {
        self.0.cdp.send(ScreencastFrameAckParams::new(frame.session_id));
        self.0.latest.send_replace(Some(Arc::new(frame)));
    }

    fn start(&self) {
        self.0.cdp.send(StartScreencastParams {
            format: Some(StartScreencastFormat::Jpeg),
            quality: Some(JPEG_QUALITY),
            max_width: Some(MAX_SIDE),
            max_height: Some(MAX_SIDE),
            ..Default::default()
        });
    }
}

impl ScreencastReceiver {
    pub(crate) fn is_of(&self, screencast: &Screencast) -> bool {
        self.screencast.as_ptr() == Arc::as_ptr(&screencast.0)
    }

    /// The next picture, or `None` once the tab has gone.
    pub(crate) async fn next(&mut self) -> Option<Arc<ScreencastFrame>> {
        loop {
            self.frames.changed().await.ok()?;
            if let Some(frame) = self.frames.borrow_and_update().clone() {
                return Some(frame);
            }
        }
    }
}

impl Drop for ScreencastReceiver {
    fn drop(&mut self) {
        let Some(screencast) = self.screencast.upgrade() else { return };
        let mut receivers = lock(&screencast.receivers);
        *receivers -= 1;
        if *receivers == 0 {
            screencast.cdp.send(StopScreencastParams {});
        }
    }
}
