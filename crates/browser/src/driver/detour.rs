//! A page on a public host leads the tab to a private address only with approval. The tab stops such a navigation,
//! and it is made again here once the person has allowed it.

use std::sync::Arc;

use url::Url;

use super::context::Context;
use super::policy;
use crate::fault::{Fault, Result};
use crate::page::{Detour, Input, Navigated, Observation, Tab};

/// Asks about the navigation that a tab has stopped, if there is one, and makes it again. It fails if that is denied.
pub(super) async fn follow(cx: &Context<'_>, tab: &Arc<Tab>) -> Result<Option<Navigated>> {
    let Some(Detour { url, is_post }) = take(tab) else { return Ok(None) };
    let Ok(parsed) = Url::parse(&url) else { return Ok(None) };
    let permit = policy::approve_detour(cx, &parsed).await.inspect_err(|_| report(tab, url.clone()))?;
    if is_post {
        cx.services.notices.remark(
            "A form for a private address was not sent. The person has now approved that address, so send it again.",
        );
        return Ok(None);
    }
    let input = Input::new(Arc::clone(tab), &permit);
    input.restart_settling();
    match input.navigate(&url).await {
        Err(Fault::Dialog) => Ok(Some(Navigated::default())),
        navigated => navigated.map(Some),
    }
}

/// Reports the navigations that were stopped between two calls, when nobody could be asked.
pub(super) fn report_earlier(cx: &Context<'_>) {
    for tab in cx.tabs.all() {
        if let Some(Detour { url, .. }) = take(tab) {
            report(tab, url);
        }
    }
}

fn take(tab: &Tab) -> Option<Detour> {
    tab.state().update_quietly(|state| state.detour.take())
}

fn report(tab: &Tab, url: String) {
    tab.setup().observer.observe(Observation::Blocked(url));
}
