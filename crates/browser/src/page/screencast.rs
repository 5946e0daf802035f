//! A stream of a tab's pictures. It runs while it has a receiver.
//!
//! A tab that is lent may lie behind another. It then draws one frame a second, takes as long over each input, and gives
//! no screenshot, unless it is being captured. So there a tiny screencast runs whenever no other does.
//!
//! Chromium drops a frame while three others are unacknowledged, and never sends it later. If that was the page's
//! last one, the picture would stay on an old state. A screencast always begins with a fresh frame, so it is
//! restarted whenever it falls quiet.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::page::{
    ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::task::AbortHandle;

use crate::cdp::CdpSession;
use crate::task::lock;

const JPEG_QUALITY: i64 = 80;
/// The longest side of a picture, in pixels.
const MAX_SIDE: i64 = 2560;
const TINY_SIDE: i64 = 16;
/// How long after a new picture the screencast is restarted. The pause doubles while nothing changes.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const MAX_PAUSE: Duration = Duration::from_secs(2);
/// The longest pause while restarts bring no frame at all. A busy browser needs time to make one.
const MAX_UNANSWERED_PAUSE: Duration = Duration::from_secs(30);

pub(crate) struct Screencast(Arc<Shared>);

struct Shared {
    cdp: CdpSession,
    keeps_tab_drawing: bool,
    stream: Mutex<Stream>,
    latest: watch::Sender<Option<Arc<ScreencastFrame>>>,
}

#[derive(Default)]
struct Stream {
    receivers: usize,
    /// Whether a frame has come since the last start.
    has_answered: bool,
    refresher: Option<AbortHandle>,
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
    pub(super) fn new(cdp: CdpSession, keeps_tab_drawing: bool) -> Self {
        let shared =
            Shared { cdp, keeps_tab_drawing, stream: Mutex::default(), latest: watch::Sender::default() };
        shared.start_tiny();
        Self(Arc::new(shared))
    }

    pub(crate) fn subscribe(&self) -> ScreencastReceiver {
        let mut stream = lock(&self.0.stream);
        stream.receivers += 1;
        if stream.receivers == 1 {
            self.0.latest.send_replace(None);
            self.0.restart(&mut stream);
            let refreshing = refresh_when_quiet(Arc::downgrade(&self.0), self.0.latest.subscribe());
            stream.refresher = Some(tokio::spawn(refreshing).abort_handle());
        }
        let mut frames = self.0.latest.subscribe();
        frames.mark_changed();
        ScreencastReceiver { screencast: Arc::downgrade(&self.0), frames }
    }

    /// Chromium refuses to start a screencast between two documents, so each new one is a reason to ask again.
    pub(super) fn retry(&self) {
        let mut stream = lock(&self.0.stream);
        if stream.receivers == 0 {
            self.0.start_tiny();
        } else if !stream.has_answered {
            self.0.restart(&mut stream);
        }
    }

    pub(super) fn frame_arrived(&self, frame: ScreencastFrame) {
        if lock(&self.0.stream).receivers == 0 || frame.is_tiny() {
            return;
        }
        self.0.cdp.send(ScreencastFrameAckParams::new(frame.session_id));
        lock(&self.0.stream).has_answered = true;
        self.0.latest.send_if_modified(|latest| {
            let is_new = latest.as_ref().is_none_or(|latest| latest.data != frame.data);
            if is_new {
                *latest = Some(Arc::new(frame));
            }
            is_new
        });
    }
}

impl ScreencastFrame {
    /// Whether it is a last one of the tiny screencast, which is the only one in PNG.
    fn is_tiny(&self) -> bool {
        self.data.starts_with("iVBOR")
    }
}

impl Shared {
    /// Its frames are not acknowledged, so Chromium soon sends no more of them.
    fn start_tiny(&self) {
        if self.keeps_tab_drawing {
            self.cdp.send(StartScreencastParams {
                format: Some(StartScreencastFormat::Png),
                max_width: Some(TINY_SIDE),
                max_height: Some(TINY_SIDE),
                ..Default::default()
            });
        }
    }

    fn restart(&self, stream: &mut Stream) {
        if stream.receivers == 0 {
            return;
        }
        stream.has_answered = false;
        self.cdp.send(StopScreencastParams {});
        self.cdp.send(StartScreencastParams {
            format: Some(StartScreencastFormat::Jpeg),
            quality: Some(JPEG_QUALITY),
            max_width: Some(MAX_SIDE),
            max_height: Some(MAX_SIDE),
            ..Default::default()
        });
    }
}

async fn refresh_when_quiet(shared: Weak<Shared>, mut frames: watch::Receiver<Option<Arc<ScreencastFrame>>>) {
    let mut pause = MAX_PAUSE;
    loop {
        match (tokio::time::timeout(pause, frames.changed()).await, shared.upgrade()) {
            (Ok(Ok(())), _) => pause = FIRST_PAUSE,
            (Err(_), Some(shared)) => {
                let mut stream = lock(&shared.stream);
                pause = (pause * 2).min(if stream.has_answered { MAX_PAUSE } else { MAX_UNANSWERED_PAUSE });
                shared.restart(&mut stream);
            }
            (Ok(Err(_)), _) | (Err(_), None) => return,
        }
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
        let mut stream = lock(&screencast.stream);
        stream.receivers -= 1;
        if stream.receivers == 0
            && let Some(refresher) = stream.refresher.take()
        {
            refresher.abort();
            screencast.cdp.send(StopScreencastParams {});
            screencast.start_tiny();
        }
    }
}
