//! The actions that only look: read, snapshot, forms, links and logs.

use std::time::Duration;

use pagehand_dom_reader::internal::{LinkFilter, PAGE_SIZE, Scope};
use pagehand_procedures as action;

use crate::driver::context::Context;
use crate::driver::inspector::{Form, ListQuery};
use crate::driver::resolve;
use crate::fault::Result;
use crate::output::paging::Paging;
use crate::output::{Links, Output, Reading, Report, Snapshot};

/// The most entries on a page of the list where like entries share lines.
const FOLDED_PAGE_SIZE: usize = 4 * PAGE_SIZE;
/// How long a look waits for a document that began to arrive by itself.
const MAX_LOADING_WAIT: Duration = Duration::from_secs(1);

/// Awaits `$look`, and does so again if the page is replaced meanwhile, since looking changes nothing.
///
/// It is a macro because the future of an async closure cannot be proved `Send`.
macro_rules! retrying {
    ($cx:ident, $look:expr) => {{
        let mut retries = 3;
        loop {
            read::wait_for_document($cx).await?;
            match $look.await {
                Err(Fault::Navigated | Fault::Gone) if retries > 0 => retries -= 1,
                result => break result,
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }};
}
pub(super) use retrying;

pub(super) async fn wait_for_document(cx: &mut Context<'_>) -> Result<()> {
    cx.tabs.sync();
    let tab = cx.tab()?;
    let parsed = tab.state().until(|state| !state.load.is_parsing || state.interruption().is_some());
    tokio::time::timeout(MAX_LOADING_WAIT, parsed).await.ok();
    cx.tabs.sync();
    Ok(())
}

pub(super) async fn read(cx: &mut Context<'_>, read: &action::Read) -> Result<Reading> {
    let element = resolve::for_reading(cx, read.target.as_ref()).await?;
    let tab = cx.tab()?;
    let form = Form {
        has_links: read.links.unwrap_or(true),
        has_controls: read.controls.unwrap_or(cx.options.is_for_model),
    };
    let mut read = read.clone();
    read.limit = read.limit.or(Some(cx.default_chunk()));
    let is_first_chunk = element.is_none() && !read.main && read.find.is_none() && read.offset == 0;
    if is_first_chunk
        && cx.options.is_for_model
        && !cx.options.returns_whole
        && read.limit <= Some(cx.budget().chunk())
        && let Some(head) = cx.inspector.read_head(&tab, cx.budget().chunk(), form).await?
    {
        return Ok(Reading::cut(&head.markdown, true, head.page, &read)?.of_share(head.share));
    }
    let (realm, scope) = match element {
        Some(element) => (element.realm, Scope::Subtree { key: element.description.key() }),
        None => (tab.enter_main_frame().await?, if read.main { Scope::Main } else { Scope::Page }),
    };
    read.main = scope == Scope::Main;
    let whole = cx.inspector.read_text(&tab, realm, scope, form).await?;
    Ok(Reading::cut(&whole.markdown, whole.is_shown, whole.page.clone(), &read)?)
}

pub(super) async fn snapshot(cx: &mut Context<'_>, snapshot: &action::Snapshot) -> Result<Snapshot> {
    let within = resolve::for_reading(cx, snapshot.target.as_ref()).await?;
    let query = |limit| ListQuery {
        within: within.as_ref().map(|element| (element.realm.clone(), element.description.key())),
        find: snapshot.find.as_deref(),
        forms: false,
        offset: snapshot.offset,
        limit,
    };
    let page = cx.inspector.list(&*cx.tab()?, query(PAGE_SIZE)).await?;
    if page.listing.has_room() {
        cx.inspector.list(&*cx.tab()?, query(FOLDED_PAGE_SIZE)).await
    } else {
        Ok(page)
    }
}

pub(super) async fn forms(cx: &mut Context<'_>, forms: &action::Forms) -> Result<Snapshot> {
    let query = ListQuery { forms: true, offset: forms.offset, limit: PAGE_SIZE, ..ListQuery::default() };
    cx.inspector.list(&*cx.tab()?, query).await
}

pub(super) async fn links(cx: &mut Context<'_>, wanted: &action::Links) -> Result<Links> {
    let filter = LinkFilter::new(wanted.filter.as_deref(), wanted.regex.as_deref())?;
    let tab = cx.tab()?;
    let dom = cx.inspector.capture_text(&tab, &tab.enter_main_frame().await?, &Scope::Page).await?.dom;
    let mut all = pagehand_dom_reader::links(dom.root(), cx.secrets());
    all.retain(|link| filter.matches(link));
    let budget = if cx.options.returns_whole { usize::MAX } else { cx.budget().chunk() };
    let (links, paging) = Paging::cut(all, wanted.offset, budget, |link| Links::line(link).chars().count());
    Ok(Links { page: cx.inspector.page_info(&tab, &dom), links, gaps: dom.gaps(cx.secrets()), paging })
}

pub(super) fn logs(cx: &Context<'_>) -> Result<Output> {
    let lines = cx.tab()?.state().read(|state| state.log.lines());
    Ok(Report::paged(lines, 0, cx.budget(), "No console errors or failed requests."))
}
