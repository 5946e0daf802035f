//! Reports what an action did: the new page after a navigation, and otherwise what changed since the baseline.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use pagehand_dom_reader::Markdown;
use pagehand_dom_reader::internal::{Facts, Scope, Start};
use pagehand_sanitize::{Error, ErrorKind, Untrusted, clean_url};
use pagehand_snapshot::internal::{
    Busy, Description, MODAL_REMARK, OVERVIEW_CHARACTERS, OVERVIEW_ENTRIES, Overview, View,
};
use pagehand_snapshot::{Changes, Listing};

use super::baseline;
use super::context::Context;
use super::frames::unless_lost;
use super::inspector::{ListQuery, STILL_LOADING};
use super::settle;
use super::state::Baseline;
use crate::config::Reach;
use crate::fault::{Fault, Result};
use crate::output::{Effects, NewPage, Notice, Outcome, PageInfo};
use crate::page::calls::Report;
use crate::page::{Realm, Tab};
use crate::task::lock;

/// Beside a jump to an anchor, changes are shown only up to this length.
const MAX_CHANGES_BESIDE_JUMP: usize = 600;

const MAX_RUNNING_DOWNLOADS: usize = 4;

pub(super) async fn when_settled(cx: &mut Context<'_>) -> Result<Outcome> {
    let mut may_settle_again = true;
    loop {
        let busy = settle::wait(cx).await?;
        match report(cx, busy, may_settle_again && busy.is_none()).await {
            // The page went on after all, as it does after a slow redirect.
            Err(fault) if fault.is_page_moving_on() => tokio::time::sleep(Duration::from_millis(5)).await,
            // What has just appeared may be a spinner. A page that never rests gets only this one more wait.
            Err(Fault::StillChanging) => {
                may_settle_again = false;
                cx.tabs.current()?.state().update_quietly(|state| state.settle.probe_again());
            }
            outcome => return outcome,
        }
    }
}

/// Shows the current tab as a new page.
pub(super) async fn of_current_tab(cx: &mut Context<'_>) -> Result<Outcome> {
    let tab = cx.tabs.current()?;
    baseline::take_for_loading_page(cx, &tab);
    when_settled(cx).await
}

/// Reports without waiting. `busy` is what the page is still doing.
pub(super) async fn now(cx: &mut Context<'_>, busy: Option<Busy>) -> Result<Outcome> {
    report(cx, busy, false).await
}

async fn report(cx: &mut Context<'_>, busy: Option<Busy>, must_be_quiet: bool) -> Result<Outcome> {
    let mut effects = Effects { busy: busy.map(|busy| busy.to_string()), ..Effects::default() };
    let baseline = cx.baseline.clone().ok_or(Fault::TabClosed)?;
    cx.tabs.sync();
    if let Ok(tab) = cx.tabs.current() {
        effects.page = PageInfo { url: clean_url(&tab.url(), cx.secrets()), title: String::new() };
        effects.moved = tab.url() != baseline.url;
        match dialog_notice(&tab) {
            Some(dialog) => effects.notices.push(dialog),
            None if baseline.is_same_document(&tab) && baseline.is_remembered => {
                add_changes(cx, &tab, &baseline, must_be_quiet, &mut effects).await?;
            }
            None if baseline.is_same_document(&tab) && baseline.is_download => {}
            None => {
                let parting_words = baseline.tab.state().update_quietly(|state| state.settle.take_notes());
                add_new_page(cx, &tab, &mut effects).await?;
                let known = effects.new_page.as_ref().map_or("", |page| &page.text);
                effects.changes.absorb_parting_words(&parting_words, known, cx.secrets());
            }
        }
        tab.state().update_quietly(|state| {
            effects.notices.extend(state.file_chooser.take().map(|_| Notice::FileChooser));
            let running = state.downloads.values().take(MAX_RUNNING_DOWNLOADS);
            effects.notices.extend(running.cloned().map(Notice::DownloadRunning));
        });
    } else {
        effects.remarks.say("No page is open now. Call browser_open.");
    }
    effects.earlier = std::mem::take(&mut cx.carried.unreported);
    effects.notices.splice(0..0, cx.services.notices.take());
    let mut saved = effects
        .notices
        .iter()
        .filter_map(|notice| if let Notice::DownloadSaved(path) = notice { Some(path) } else { None });
    if let (Some(path), None, true) = (saved.next(), saved.next(), cx.options.is_for_model) {
        effects.remarks.append(super::downloads::start_of(cx, path).await);
    }
    Ok(Outcome(Box::new(effects)))
}

pub(super) fn dialog_notice(tab: &Tab) -> Option<Notice> {
    let dialog = tab.state().read(|state| state.dialog.clone())?;
    Some(Notice::Dialog { kind: dialog.kind, message: dialog.message })
}

async fn add_changes(
    cx: &mut Context<'_>,
    tab: &Tab,
    baseline: &Baseline,
    must_be_quiet: bool,
    effects: &mut Effects,
) -> Result<()> {
    let (secrets, mut has_jumped, mut opened) = (cx.secrets(), false, HashSet::new());
    for (index, frame) in cx.inspector.frames(tab).await?.iter().enumerate() {
        let report =
            frame.realm.report(baseline.includes_viewport, &frame.layout, must_be_quiet && index == 0);
        let (mut delta, gone) = match unless_lost(index, report.await)? {
            Some(Report::Changes { delta, gone }) => (delta, gone),
            Some(Report::StillChanging) => return Err(Fault::StillChanging),
            Some(Report::NoBaseline) | None if index == 0 => return add_new_page(cx, tab, effects).await,
            Some(Report::NoBaseline) | None => {
                effects.remarks.say("A frame has loaded: see browser_snapshot.");
                continue;
            }
        };
        cx.inspector.add_values(&frame.realm, &mut delta.controls).await?;
        for capture in delta.texts.iter_mut().chain([&mut delta.beside]) {
            cx.inspector.add_values_and_addresses(&frame.realm, &mut capture.dom).await?;
        }
        let described = Description::all(&delta.controls, secrets);
        effects.changes.absorb(
            &delta,
            &described,
            baseline.includes_viewport,
            &mut cx.inspector.refs,
            secrets,
        );
        let popups = described.iter().filter(|control| control.is_in_popup());
        opened.extend(popups.map(Description::key));
        effects.changes.absorb_passing_text(&gone.passages, secrets);
        if index == 0 {
            effects.page = cx.inspector.page_info(tab, &delta.controls.dom);
            has_jumped = delta.anchored && fragment(&tab.url()) != fragment(&baseline.url);
        }
    }
    cx.carried.just_opened = opened;
    if has_jumped {
        if effects.changes.lines().char_count() > MAX_CHANGES_BESIDE_JUMP {
            effects.changes = Changes::default();
        }
        add_new_page(cx, tab, effects).await?;
    }
    Ok(())
}

fn fragment(url: &str) -> Option<&str> {
    url.split_once('#').map(|(_, fragment)| fragment)
}

async fn add_new_page(cx: &mut Context<'_>, tab: &Tab, effects: &mut Effects) -> Result<()> {
    cx.forget_left_pages();
    let load = tab.state().read(|state| state.load.clone());
    if load.is_error_page {
        if load.status.is_none_or(|status| status < 400) {
            return Err(navigation_failure(
                cx,
                &tab.url(),
                load.failure.as_deref().unwrap_or("an unknown error"),
            ));
        }
        // An error status with no body gets Chromium's own page, whose text is none of the site's.
        effects.new_page = Some(NewPage { status: load.status, ..NewPage::default() });
        return Ok(());
    }
    tab.check_readable()?;
    let main = tab.enter_main_frame().await?;
    drop(main.restart_appearances());
    let new_page = match overview(cx, tab, &main, effects).await? {
        Some(new_page) => new_page,
        None => lead_and_list(cx, tab, &main, effects).await?,
    };
    effects.new_page = Some(NewPage { status: load.status, ..new_page });
    Ok(())
}

/// `None` where the page's own document does not hold what it shows: a PDF, or frames of other realms.
async fn overview(
    cx: &mut Context<'_>,
    tab: &Tab,
    main: &Realm,
    effects: &mut Effects,
) -> Result<Option<NewPage>> {
    let (layout, ()) = tokio::try_join!(main.layout_revision(), main.refresh_cdp_facts())?;
    let Some(mut capture) = main.overview(OVERVIEW_CHARACTERS, OVERVIEW_ENTRIES, &layout).await? else {
        return Ok(None);
    };
    let has_other_realms = cx.config().reach == Reach::All
        && capture.controls.dom.nodes().any(|node| node.is(Facts::FOREIGN_FRAME));
    if has_other_realms || capture.controls.dom.is_file_viewer() {
        return Ok(None);
    }
    cx.inspector.add_values(main, &mut capture.controls).await?;
    for part in &mut capture.parts {
        cx.inspector.add_values_and_addresses(main, &mut part.dom).await?;
    }
    if tab.is_loading() {
        capture.controls.dom.declare(STILL_LOADING);
    }
    let (secrets, controls) = (cx.secrets(), &capture.controls);
    let found = Description::all(controls, secrets);
    let entries = cx.inspector.issue_refs(tab, &found).await?;
    let first = entries.iter().take(OVERVIEW_ENTRIES).cloned().collect();
    let listing = Listing::new(first, controls.dom.gaps(secrets), 0, controls.total, cx.budget().list());
    let overview =
        Overview::of(&capture, View::new(&found, entries), &mut lock(&cx.call.seen_navigation), secrets);
    effects.page = cx.inspector.page_info(tab, &controls.dom);
    effects.remarks.say(if controls.has_modal { MODAL_REMARK } else { "" });
    Ok(Some(NewPage::new(overview.markdown.clone(), overview.part, listing, Some(overview))))
}

async fn lead_and_list(
    cx: &mut Context<'_>,
    tab: &Tab,
    main: &Arc<Realm>,
    effects: &mut Effects,
) -> Result<NewPage> {
    let lead = cx.inspector.capture_text(tab, main, &Scope::Lead { characters: OVERVIEW_CHARACTERS }).await?;
    let chunk = Markdown::of(lead.dom.root(), cx.secrets()).chunk(0, OVERVIEW_CHARACTERS * 4 / 3)?;
    let part = match lead.start {
        Start::Anchor => Some("from the anchor on"),
        Start::Main => Some("from the main content on"),
        _ => (lead.more || chunk.next_offset().is_some()).then_some("only the first part"),
    };
    let snapshot =
        cx.inspector.list(tab, ListQuery { limit: OVERVIEW_ENTRIES, ..ListQuery::default() }).await?;
    effects.page = snapshot.page;
    effects.remarks.say(if snapshot.has_modal { MODAL_REMARK } else { "" });
    Ok(NewPage::new(chunk.text().trim_end().to_owned(), part, snapshot.listing, None))
}

/// `reason` is Chromium's, such as `net::ERR_NAME_NOT_RESOLVED`.
pub(super) fn navigation_failure(cx: &Context<'_>, url: &str, reason: &str) -> Fault {
    let advice = if reason.contains("ERR_CERT") || reason.contains("ERR_SSL") {
        "Its certificate or its TLS cannot be trusted, unless the host names that certificate. If the site has no https, write http:// in full."
    } else if reason.contains("TOO_MANY_REDIRECTS") {
        "It redirects in a loop."
    } else if (reason.contains("PROXY") || reason.contains("TUNNEL") || reason.contains("SOCKS"))
        && cx.config().proxy.is_some()
    {
        "The host's proxy cannot be reached, or would not connect to it."
    } else if reason.contains("ERR_PROXY") && cx.config().policy.fence().is_some() {
        "Its host is outside the allowed ones."
    } else {
        "Check the address, or try again later."
    };
    let reason: String = reason.chars().filter(|c| c.is_ascii_graphic() || *c == ' ').take(80).collect();
    let error = Error::new(ErrorKind::NavigationFailed, format!("The page did not load: {reason}."));
    error.quoting(Untrusted::assembled(clean_url(url, cx.secrets()))).then(advice).into()
}
