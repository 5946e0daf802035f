//! Waiting until the work that an action started is over.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_snapshot::internal::{Busy, Pulse, Verdict};

use super::Driver;
use super::effects::channel;
use super::look::unless_lost;
use crate::fault::{Fault, Result};
use crate::tab::Tab;

impl Driver {
    /// Waits until the work that the input started is over, following pop-ups as they open and close.
    pub(super) async fn settle(&mut self) -> Result<Option<Busy>> {
        loop {
            let Ok(tab) = self.any_tab() else { return Ok(None) };
            match self.settle_tab(&tab).await {
                Err(Fault::TabClosed) => tokio::time::sleep(Duration::from_millis(5)).await,
                Err(Fault::Dialog) => return Ok(None),
                Err(fault) => return Err(fault),
                Ok(_) if tab.state().read(|state| state.has_popups) => {}
                // A pop-up that was blocked, or only began a download, has nothing to show.
                Ok(_) if self.is_empty_popup(&tab) => self.close_current(),
                Ok(busy) => return Ok(busy),
            }
        }
    }

    fn is_empty_popup(&self, tab: &Arc<Tab>) -> bool {
        let is_popup = self.begun.as_ref().is_some_and(|begun| !Arc::ptr_eq(&begun.tab, tab));
        is_popup
            && tab.state().read(|state| {
                state.url == "about:blank" && (state.load.failure.is_some() || state.load.blocked.is_some())
            })
    }

    async fn settle_tab(&self, tab: &Tab) -> Result<Option<Busy>> {
        loop {
            let mut changes = tab.state().subscribe();
            tab.state().read(|state| state.interruption()).map_or(Ok(()), Err)?;
            if tab.state().read(|state| state.has_popups) {
                return Ok(None);
            }
            let (now, last_call) = (Instant::now(), self.deadline.last_call());
            let until = match tab.state().quietly(|state| state.settle.verdict(now)) {
                Verdict::Quiet => return Ok(None),
                Verdict::Busy(busy) => return Ok(Some(busy)),
                Verdict::Navigating => now + self.config.timeout,
                _ if now >= last_call => return Ok(Some(tab.state().read(|state| state.settle.doing()))),
                Verdict::Wait(until) => until.min(last_call),
                Verdict::Probe => match pulse(tab).await {
                    Ok(pulse) => {
                        tab.state().quietly(|state| state.settle.feel(&pulse, Instant::now()));
                        continue;
                    }
                    // The events that say so are on their way.
                    Err(Fault::Navigated) => now + Duration::from_millis(20),
                    Err(fault) => return Err(fault),
                },
            };
            tokio::time::timeout_at(until.into(), changes.changed()).await.ok();
        }
    }
}

async fn pulse(tab: &Tab) -> Result<Pulse> {
    let top = tab.top().await?;
    let frames: Vec<_> = tab
        .live_realms()
        .iter()
        .filter(|realm| realm.parent().is_some())
        .map(|realm| realm.call("pulse", channel()))
        .collect();
    let mut pulse: Pulse = top.call("pulse", channel()).await?;
    for frame in frames {
        pulse.merge(unless_lost(frame.await)?.unwrap_or_default());
    }
    Ok(pulse)
}
