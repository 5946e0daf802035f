//! Listing, opening, switching and closing tabs.

use pagehand_procedures::{self as action, TabOp};
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{ErrorKind, clean_url};

use crate::driver::context::Context;
use crate::driver::interaction::Interaction;
use crate::driver::outcome;
use crate::driver::policy::{self, Request};
use crate::fault::{Fault, Result};
use crate::output::{Outcome, Output, TabInfo, Tabs};

pub(super) async fn tabs(cx: &mut Context<'_>, tabs: &action::Tabs) -> Result<Output> {
    if !cx.config().tabs {
        return Err(policy::denied("The host has not turned tabs on. Pop-ups open in the same tab."));
    }
    if tabs.op == TabOp::Open {
        return match &tabs.url {
            Some(url) => super::navigate::open(cx, url, true).await.map(Output::from),
            None => {
                cx.deadline.suspended(cx.tabs.add_with_retry()).await?;
                show_current(cx).await
            }
        };
    }
    cx.tabs.current()?;
    if tabs.op == TabOp::List {
        return Ok(list(cx).await.into());
    }
    let exists = |number: &u32| cx.tabs.open().iter().any(|open| open.number == *number);
    let no_such_tab =
        || Fault::new(ErrorKind::NotFound, "There is no such tab. Call browser_tabs with op list.");
    let number = tabs.tab.or(cx.tabs.current_number()).filter(exists).ok_or_else(no_such_tab)?;
    if tabs.op == TabOp::Switch {
        cx.tabs.rearrange(|stack| stack.switch_to(number));
    } else {
        Interaction::begin_keeping_baseline(cx, Request::new("close a tab", None)).await?.tabs.close(number);
    }
    show_current(cx).await
}

async fn show_current(cx: &mut Context<'_>) -> Result<Output> {
    cx.tabs.sync();
    let Ok(tab) = cx.tabs.current() else {
        return Ok(Outcome::saying("The last tab is closed. Call browser_open.").into());
    };
    tab.bring_to_front();
    cx.tabs.remark_on_current();
    outcome::of_current_tab(cx).await.map(Output::from)
}

async fn list(cx: &Context<'_>) -> Tabs {
    let mut listed = Vec::new();
    for open in cx.tabs.open() {
        let (url, history) = (open.tab.url(), open.tab.history().await.ok());
        let entry = history.as_ref().and_then(|history| history.entries.get(history.current_index as usize));
        let title = entry.map_or("", |entry| &entry.title);
        // Chromium calls a tab that has no title by its raw address, which may hold a token.
        let is_address = url.contains(title) || title.contains(['?', '#']) && !title.contains(' ');
        listed.push(TabInfo {
            number: open.number,
            title: if is_address { String::new() } else { scrub_line(title, 100, cx.secrets()) },
            url: clean_url(&url, cx.secrets()),
            is_current: cx.tabs.current_number() == Some(open.number),
        });
    }
    Tabs::new(listed)
}
