//! The frames and workers of a tab that have a CDP session of their own.

use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::target::DetachFromTargetParams;
use chromiumoxide_cdp::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Tab;
use crate::cdp::{CdpSession, decode};
use crate::chromium::Detached;
use crate::fault::Fault;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: Child,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Child {
    target_id: String,
    #[serde(rename = "type")]
    kind: String,
}

impl Tab {
    /// A frame is set up as the tab was. A worker is let go.
    pub(super) fn child_attached(&self, parent: &CdpSession, params: &RawValue) {
        let Some(attached) = decode::<Attached>(params) else { return };
        if attached.target_info.kind == "iframe" {
            return self.frame_went_remote(parent, attached);
        }
        let resumed = parent.sibling(&attached.session_id).call(RunIfWaitingForDebuggerParams {});
        let parent = parent.clone();
        tokio::spawn(async move {
            resumed.await.ok();
            parent.send(DetachFromTargetParams { session_id: Some(attached.session_id.into()) });
        });
    }

    fn frame_went_remote(&self, parent: &CdpSession, Attached { session_id, target_info, .. }: Attached) {
        let cdp = parent.sibling(&session_id);
        self.prepare(&cdp);
        self.state.change(|state| {
            state.new_document(target_info.target_id.clone());
            state.remote_frames.insert(target_info.target_id, cdp);
        });
    }

    pub(super) fn remote_frame_left(&self, parent: &CdpSession, Detached { session_id }: &Detached) {
        parent.sibling(session_id).detach(&Fault::Navigated);
        self.state.change(|state| {
            let left: Vec<_> = state.remote_frames.extract_if(|_, cdp| cdp.id() == session_id).collect();
            for (frame, _) in left {
                state.settle.handle(Signal::RequestEnded(&frame), Instant::now());
                state.new_document(frame);
            }
        });
    }
}
