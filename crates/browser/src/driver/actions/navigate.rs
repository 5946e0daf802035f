//! Opening, going back and forward, reloading, and answering a dialog.

use pagehand_procedures::Dialog;
use pagehand_sanitize::internal::{host_and_port_of, is_masked_url, is_relative_address, resolve_address};
use pagehand_sanitize::{Error, ErrorKind, FieldHints, Untrusted, check_typing};
use pagehand_snapshot::internal::Signal;

use crate::driver::context::Context;
use crate::driver::interaction::{Interaction, sent};
use crate::driver::policy::Request;
use crate::driver::rules::tab_stack::TabStack;
use crate::driver::{detour, outcome};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::Tab;

#[derive(Clone, Copy)]
pub(super) enum Traversal {
    Back,
    Forward,
}

pub(super) async fn open(cx: &mut Context<'_>, address: &str, in_new_tab: bool) -> Result<Outcome> {
    let page_url = cx.tabs.current().map(|tab| tab.url()).unwrap_or_default();
    let url = cx.inspector.masked_urls.restore(resolve_address(address, &page_url)?)?;
    if url.scheme() == "data" && cx.services.config.browser.is_extension() {
        return Err(Fault::new(ErrorKind::Denied, "Chrome lets no extension open a data: address."));
    }
    cx.call.opened_path = is_relative_address(address).then(|| url.to_string());
    if !is_masked_url(address) {
        cx.inspector.masked_urls.remember(url.as_str(), cx.services.secrets());
    }
    let mut act = Interaction::begin_open(cx, &url, in_new_tab).await?;
    let mut navigated = match act.input.navigate(url.as_str()).await {
        Err(Fault::Dialog) => Default::default(),
        other => other?,
    };
    while let Some(followed) = detour::follow(&act, act.input.tab()).await? {
        navigated = followed;
    }
    let load = act.input.tab().state().read(|state| state.load.clone());
    if let Some(blocked) = load.blocked {
        let host = Untrusted::line(&host_and_port_of(&blocked).unwrap_or_default(), 300, act.secrets());
        let message =
            "It leads to a host that is outside the allowed ones, or was refused, and was not loaded:";
        return Err(Error::new(ErrorKind::Denied, message).quoting(host).into());
    }
    if let Some(scheme) = load.external_scheme {
        let message = "It leads to another program's scheme, which is not followed:";
        return Err(Error::new(ErrorKind::Denied, message)
            .quoting(Untrusted::line(&scheme, 100, act.secrets()))
            .into());
    }
    match (navigated.error_text.as_deref(), load.status) {
        (Some(_), _) if navigated.is_download => {
            act.input.tab().state().signal(Signal::DownloadExpected);
            act.baseline.iter_mut().for_each(|baseline| baseline.is_download = true);
        }
        (Some("net::ERR_ABORTED"), Some(status)) => {
            let message =
                format!("The server sent no page (status {status}), so the tab shows what it did before.");
            return Err(Fault::new(ErrorKind::NavigationFailed, message));
        }
        (Some(reason), None | Some(..400)) => {
            // Chromium's error page must not arrive in the middle of the next call.
            act.settle().await?;
            return Err(outcome::navigation_failure(&act, url.as_str(), reason));
        }
        _ => {}
    }
    act.finish().await
}

/// Moves one step through the history. Past its end lies a pop-up's opener, or the pop-up that was left.
pub(super) async fn traverse(cx: &mut Context<'_>, traversal: Traversal) -> Result<Outcome> {
    let (phrase, which, step, change_tab): (_, _, i64, fn(&mut TabStack<_>) -> bool) = match traversal {
        Traversal::Back => ("go back", "earlier", -1, TabStack::go_back),
        Traversal::Forward => ("go forward", "later", 1, TabStack::go_forward),
    };
    let mut act = Interaction::begin_navigation(cx, Request::new(phrase, None)).await?;
    let history = act.input.tab().history().await?;
    let entry =
        usize::try_from(history.current_index + step).ok().and_then(|index| history.entries.get(index));
    let Some(entry) = entry.filter(|entry| entry.url != "about:blank") else {
        if !act.config().tabs && act.tabs.rearrange(change_tab) {
            return outcome::of_current_tab(&mut act).await;
        }
        return Err(Fault::new(ErrorKind::NotFound, format!("There is no {which} page. Call browser_open.")));
    };
    Tab::check_scheme(&entry.url)?;
    sent(act.input.go_to_history_entry(entry.id).await)?;
    act.finish().await
}

pub(super) async fn reload(cx: &mut Context<'_>) -> Result<Outcome> {
    let act = Interaction::begin_navigation(cx, Request::new("reload", None)).await?;
    act.input.tab().check_readable()?;
    sent(act.input.reload().await)?;
    act.finish().await
}

/// Answers a dialog, and goes on with the action that raised it.
pub(super) async fn answer_dialog(cx: &mut Context<'_>, answer: &Dialog) -> Result<Outcome> {
    let tab = cx.tabs.current()?;
    let Some(dialog) = tab.state().read(|state| state.dialog.clone()) else {
        return Err(Fault::new(
            ErrorKind::NotFound,
            "No dialog is open. Alerts are dismissed by themselves.",
        ));
    };
    let sensitivity = FieldHints::new("text").label(&dialog.message).sensitivity();
    let text = match &answer.text {
        Some(text) => check_typing(text, sensitivity, &dialog.url, cx.secrets())?.expose().to_owned(),
        None => dialog.default,
    };
    let phrase = if answer.accept { "accept a dialog" } else { "dismiss a dialog" };
    let detail = match answer.text.as_deref().filter(|_| answer.accept) {
        Some(text) => format!("answering {}", cx.quote(text)),
        None if dialog.kind == "beforeunload" && answer.accept => {
            "leaving the page, and any unsaved changes".to_owned()
        }
        None => String::new(),
    };
    let request = Request::new(phrase, None).with(&dialog.message).detail(detail);
    let act = Interaction::begin_keeping_baseline(cx, request).await?;
    if outcome::dialog_notice(&tab).is_none() {
        return Err(Fault::new(
            ErrorKind::NotFound,
            "The dialog has closed meanwhile. Call browser_snapshot.",
        ));
    }
    sent(act.input.answer_dialog(answer.accept, text).await)?;
    act.finish().await
}
