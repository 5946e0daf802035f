//! Opening, going back and forward, reloading, and answering a dialog.

use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::page::{
    GetNavigationHistoryParams, HandleJavaScriptDialogParams, NavigateParams, NavigateToHistoryEntryParams,
    ReloadParams,
};
use pagehand_procedures::Dialog;
use pagehand_sanitize::internal::host_of;
use pagehand_sanitize::{Error, ErrorKind, Untrusted, check_typing, parse_address};
use pagehand_snapshot::internal::Signal;
use serde::Deserialize;

use super::Driver;
use super::effects::{dialog_notice, sent};
use super::windows::Windows;
use crate::fault::{Fault, Result};
use crate::output::Outcome;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Navigated {
    error_text: Option<String>,
    is_download: bool,
}

impl Driver {
    pub(super) async fn open(&mut self, address: &str) -> Result<Outcome> {
        let url = parse_address(address)?;
        let tab = self.tab_to_navigate().await?;
        self.windows.iter_mut().for_each(Windows::forget_ahead);
        self.begin_unseen(&tab, Vec::new());
        tab.signal(Signal::Announced);
        let navigated = match tab.state().guard(tab.cdp().call_as(NavigateParams::new(url.as_str()))).await {
            Err(Fault::Dialog) => Navigated::default(),
            other => other?,
        };
        let (blocked, status) = tab.state().read(|state| (state.load.blocked.clone(), state.load.status));
        if let Some(blocked) = blocked {
            let host = Untrusted::line(&host_of(&blocked).unwrap_or_default(), 300, self.secrets());
            return Err(Error::new(
                ErrorKind::Denied,
                "It leads to a host outside the allowed ones, and was not loaded:",
            )
            .quoting(host)
            .into());
        }
        match navigated.error_text.as_deref() {
            Some(_) if navigated.is_download => tab.signal(Signal::DownloadAnnounced),
            Some("net::ERR_ABORTED") if status.is_some() => {
                let message = format!(
                    "The server sent no page (status {}), so the tab shows what it did before.",
                    status.unwrap_or_default()
                );
                return Err(Fault::new(ErrorKind::NavigationFailed, message));
            }
            Some(reason) if status.is_none_or(|status| status < 400) => {
                // Its error page must not arrive in the middle of the next call.
                self.settle().await?;
                return Err(self.navigation_failure(url.as_str(), reason));
            }
            _ => {}
        }
        self.conclude().await
    }

    /// Moves one step through the history.
    pub(super) async fn go(&mut self, step: i64) -> Result<Outcome> {
        let (name, which) = if step < 0 { ("go back", "earlier") } else { ("go forward", "later") };
        let tab = self.any_tab()?;
        self.permit_act(name, None, "").await?;
        tab.state().read(|state| state.interruption()).map_or(Ok(()), Err)?;
        let history = tab.call(GetNavigationHistoryParams {}).await?;
        let entry =
            usize::try_from(history.current_index + step).ok().and_then(|index| history.entries.get(index));
        let Some(entry) = entry.filter(|entry| entry.url != "about:blank") else {
            let windows = self.windows.as_mut().filter(|_| !self.config.tabs);
            if windows
                .is_some_and(|windows| if step < 0 { windows.step_back() } else { windows.step_forward() })
            {
                return self.present().await;
            }
            return Err(Fault::new(
                ErrorKind::NotFound,
                format!("There is no {which} page. Call browser_open."),
            ));
        };
        super::permit::check_scheme(&entry.url)?;
        self.begin_unseen(&tab, Vec::new());
        tab.signal(Signal::Announced);
        sent(tab.call(NavigateToHistoryEntryParams::new(entry.id)).await.map(drop))?;
        self.conclude().await
    }

    pub(super) async fn reload(&mut self) -> Result<Outcome> {
        self.permit_act("reload", None, "").await?;
        let tab = self.tab()?;
        self.begin_unseen(&tab, Vec::new());
        tab.signal(Signal::Announced);
        sent(tab.call(ReloadParams::default()).await.map(drop))?;
        self.conclude().await
    }

    /// Answers a dialog, and goes on with the action that raised it.
    pub(super) async fn answer(&mut self, dialog: &Dialog) -> Result<Outcome> {
        let tab = self.any_tab()?;
        let Some(open) = tab.state().read(|state| state.dialog.clone()) else {
            return Err(Fault::new(
                ErrorKind::NotFound,
                "No dialog is open. Alerts are dismissed by themselves.",
            ));
        };
        let hints = pagehand_sanitize::FieldHints::new("text").label(&open.message);
        let typed = dialog
            .text
            .as_deref()
            .map(|text| check_typing(text, hints.sensitivity(), &open.url, self.secrets()))
            .transpose()?;
        self.permit_act(
            if dialog.accept { "accept a dialog" } else { "dismiss a dialog" },
            None,
            &open.message,
        )
        .await?;
        if dialog_notice(&tab).is_none() {
            return Err(Fault::new(
                ErrorKind::NotFound,
                "The dialog has closed meanwhile. Call browser_snapshot.",
            ));
        }
        if self.begun.is_none() {
            self.begin_unseen(&tab, Vec::new());
        }
        tab.state().change(|state| {
            state.dialog = None;
            state.settle.renew(Instant::now());
            if open.kind == "beforeunload" {
                state.settle.handle(
                    if dialog.accept { Signal::Announced } else { Signal::NavigationEnded },
                    Instant::now(),
                );
            }
        });
        let prompt_text = Some(typed.map_or(open.default, |typed| typed.expose().to_owned()));
        sent(tab.call(HandleJavaScriptDialogParams { accept: dialog.accept, prompt_text }).await.map(drop))?;
        self.conclude().await
    }
}
