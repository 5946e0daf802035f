//! A tab's [`State`], shared between the task that reads CDP and the calls that wait on the tab.

use std::time::Instant;

use pagehand_snapshot::internal::Signal;
use tokio::sync::watch;

use super::{State, TabStatus};
use crate::fault::{Fault, Result};

#[derive(Clone)]
pub(crate) struct SharedState(watch::Sender<State>);

impl State {
    /// Why the page cannot take a call now.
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
    pub(super) fn new(state: State) -> Self {
        Self(watch::Sender::new(state))
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.borrow())
    }

    /// Changes the state, and wakes whoever waits on it.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = self.update_quietly(change);
        self.wake();
        result
    }

    /// Changes the state, and wakes nobody.
    pub(crate) fn update_quietly<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.0.send_if_modified(|state| {
            result = Some(change(state));
            false
        });
        result.expect("the change has just been made")
    }

    pub(super) fn wake(&self) {
        self.0.send_modify(|_| {});
    }

    /// Tells settling of something that no event of the tab's own reports.
    pub(crate) fn signal(&self, signal: Signal<'_>) {
        self.update(|state| state.settle.handle(signal, Instant::now()));
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<State> {
        self.0.subscribe()
    }

    /// Resolves once `holds` is true of the state.
    pub(crate) async fn until(&self, holds: impl FnMut(&State) -> bool) {
        self.subscribe().wait_for(holds).await.ok();
    }

    /// Fails if a dialog is open, or the tab has ended.
    pub(crate) fn check(&self) -> Result<()> {
        self.read(State::interruption).map_or(Ok(()), Err)
    }

    /// Waits for an answer, unless a dialog or the end of the tab means that none will come.
    pub(crate) async fn unless_interrupted<T>(&self, answer: impl Future<Output = Result<T>>) -> Result<T> {
        let mut state = self.subscribe();
        let interrupted =
            async { state.wait_for(|state| state.interruption().is_some()).await.ok()?.interruption() };
        tokio::select! {
            biased;
            answer = answer => answer,
            fault = interrupted => Err(fault.unwrap_or(Fault::TabClosed)),
        }
    }
}
