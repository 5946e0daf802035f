//! What a tab's events have said about it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use pagehand_snapshot::internal::Settle;
use serde_json::Value;
use tokio::sync::watch;

use super::log::Log;
use crate::cdp::CdpSession;
use crate::fault::{Fault, Result};

/// A tab's state, and the means to wait for a change in it.
#[derive(Clone)]
pub(crate) struct SharedState(pub(super) Arc<watch::Sender<State>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TabStatus {
    Open,
    Closed,
    Crashed,
    Disconnected,
}

#[derive(Clone, Debug)]
pub(crate) struct Dialog {
    pub(crate) kind: String,
    pub(crate) message: String,
    /// What a prompt offers as its answer.
    pub(crate) default: String,
    /// The address of the frame that asks.
    pub(crate) url: String,
    /// Whether it opened while a person had the page.
    pub(super) is_private: bool,
}

/// How the last navigation of the main frame went.
#[derive(Clone, Debug, Default)]
pub(crate) struct Load {
    /// The request that has yet to commit or fail.
    pub(super) request: Option<String>,
    pub(super) parsing: bool,
    pub(crate) status: Option<u16>,
    /// Chromium's name for the reason, such as `net::ERR_NAME_NOT_RESOLVED`.
    pub(crate) failure: Option<String>,
    pub(crate) is_error_page: bool,
    /// The address that the fence kept the main frame from.
    pub(crate) blocked: Option<String>,
}

pub(crate) struct State {
    pub(crate) status: TabStatus,
    pub(crate) settle: Settle,
    pub(crate) url: String,
    pub(crate) load: Load,
    pub(crate) dialog: Option<Dialog>,
    /// Whether the agent is on another tab, and so cannot answer a dialog.
    pub(crate) in_background: bool,
    pub(crate) log: Log,
    /// The file input that last asked for files, with the session that it is in.
    pub(crate) chooser: Option<(CdpSession, i64, bool)>,
    pub(crate) drag: Option<Value>,
    /// The names of running downloads, by their ids.
    pub(crate) downloads: HashMap<String, String>,
    /// The last request whose answer will be a download, if it replaces no document.
    pub(super) possible_download: Option<String>,
    pub(crate) has_popups: bool,
    /// Running requests that began while a person had the page. They may end after the hand-back.
    pub(super) private_requests: VecDeque<String>,
    pub(super) is_popup: bool,
    pub(super) announced_tab: Option<Instant>,
    /// For each frame, a number that changes with its document.
    pub(super) documents: HashMap<String, u64>,
    pub(super) last_document: u64,
    /// The sessions of the frames that run in other processes.
    pub(super) remote_frames: HashMap<String, CdpSession>,
}

impl Load {
    /// Whether the document is still arriving.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.parsing
    }
}

impl State {
    pub(super) fn document_of(&self, frame: &str) -> u64 {
        self.documents.get(frame).copied().unwrap_or(0)
    }

    /// Why the page cannot be spoken to now.
    pub(crate) fn interruption(&self) -> Option<Fault> {
        match self.status {
            TabStatus::Open => self.dialog.as_ref().map(|_| Fault::Dialog),
            TabStatus::Closed => Some(Fault::TabClosed),
            TabStatus::Crashed => Some(Fault::Crashed),
            TabStatus::Disconnected => Some(Fault::Disconnected),
        }
    }
}

impl SharedState {
    pub(crate) fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.borrow())
    }

    /// Changes the state, and wakes whoever waits on it.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = self.quietly(change);
        self.0.send_modify(|_| {});
        result
    }

    pub(crate) fn quietly<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.0.send_if_modified(|state| {
            result = Some(change(state));
            false
        });
        result.expect("the change has just been made")
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<State> {
        self.0.subscribe()
    }

    /// Waits for an answer, unless a dialog or a crash means that none will come.
    pub(crate) async fn guard<T>(&self, answer: impl Future<Output = Result<T>>) -> Result<T> {
        let mut state = self.subscribe();
        let interrupted = async {
            state
                .wait_for(|state| state.interruption().is_some())
                .await
                .ok()
                .and_then(|state| state.interruption())
        };
        tokio::select! {
            biased;
            answer = answer => answer,
            fault = interrupted => Err(fault.unwrap_or(Fault::TabClosed)),
        }
    }
}
