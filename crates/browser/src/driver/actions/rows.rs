//! A table or a list of cards as rows: one view of it, all that it draws as it is scrolled, or all of its pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_dom_reader::internal::{Collection, Key, Overlap, Scope};
use pagehand_procedures::internal::limits::ROUNDS;
use pagehand_procedures::{self as action, By, Click, Direction, Target};
use pagehand_sanitize::ErrorKind;

use super::paging::{Pager, turn_page};
use super::read::{self, retrying};
use crate::driver::context::Context;
use crate::driver::interaction::Interaction;
use crate::driver::policy::Request;
use crate::driver::{between_calls, resolve};
use crate::fault::{Fault, Result};
use crate::output::{Output, PageInfo, Rows, Table};
use crate::page::Realm;

/// The most rows that `all` or `next` gathers. The rest is declared as unread.
const MAX_ROWS: usize = 100_000;
/// A list with so many rows may be one page of several.
const MIN_PAGE_SIZE: usize = 10;
/// How far around a target its list is looked for.
const MAX_ANCESTORS: usize = 12;
const NEXT_WAIT: Duration = Duration::from_secs(1);
/// The least, the first and the most by which a list is scrolled at once, in views.
const MIN_STEP: f64 = 0.2;
const FIRST_STEP: f64 = 0.8;
const MAX_STEP: f64 = 20.0;

/// Where the rows are looked for.
struct Place {
    realm: Arc<Realm>,
    holder: Option<Key>,
    page: PageInfo,
}

pub(super) async fn rows(cx: &mut Context<'_>, wanted: &action::Rows) -> Result<Output> {
    let is_cut = cx.options.is_for_model && !cx.options.returns_whole;
    let (budget, query) = (if is_cut { cx.budget().chunk() } else { usize::MAX }, wanted.clone().offset(0));
    let whole = match cx.carried.last_rows.take().filter(|(last, _)| wanted.offset > 0 && *last == query) {
        Some((_, whole)) => whole,
        None if wanted.offset > 0 && wanted.next.is_some() => {
            let message =
                "With next, offset reads on in the last rows, and so needs the same other arguments.";
            return Err(Fault::new(ErrorKind::InvalidInput, message));
        }
        None => gather(cx, wanted).await?,
    };
    cx.carried.last_rows = is_cut.then(|| (query, whole.clone()));
    let rows = whole.cut(wanted.offset, budget, cx.secrets());
    if wanted.all || wanted.next.is_some() || wanted.offset > 0 {
        return Ok(rows.into());
    }
    between_calls::beside_reading(cx, rows).await
}

async fn gather(cx: &mut Context<'_>, wanted: &action::Rows) -> Result<Rows> {
    let (place, view) = retrying!(cx, locate(cx, wanted.target.as_ref(), None))?;
    let (page, mark) = (place.page.clone(), place.realm.decimal_mark().await?);
    let choose = |all: &Collection, cx: &Context<'_>| {
        Rows::chosen(
            page.clone(),
            Table { grid: all.grid(), gaps: all.gaps.clone() },
            wanted,
            mark,
            cx.secrets(),
        )
    };
    if wanted.all || wanted.next.is_some() {
        // A wrong header is refused before the page is moved.
        choose(&view, cx)?;
    }
    let mut all = if wanted.all { scroll_through(cx, &place, view).await? } else { view };
    let mut pages = String::new();
    if let Some(next) = &wanted.next {
        pages = format!(" Pages: {}.", page_through(cx, wanted, next, &mut all).await?);
    }
    let mut rows = choose(&all, cx)?;
    rows.remark += &pages;
    if all.is_partly_drawn() && !wanted.all {
        rows.remark += " all:true scrolls to the rest.";
    } else if wanted.next.is_none() && all.records.len() >= MIN_PAGE_SIZE {
        rows.remark += " Any other pages were not read: give next.";
    }
    if all.other_tables > 0 && wanted.target.is_none() {
        rows.remark += &format!(" Other tables on the page, which a target picks: {}.", all.other_tables);
    }
    Ok(rows)
}

/// The main collection of the page, or the nearest in or around the target.
async fn locate(
    cx: &mut Context<'_>,
    target: Option<&Target>,
    like: Option<&Collection>,
) -> Result<(Place, Collection)> {
    let (realm, holder) = match resolve::for_reading(cx, target).await? {
        Some(element) => (Arc::clone(&element.realm), Some(element.key())),
        None => (cx.tab()?.enter_main_frame().await?, None),
    };
    let mut place = Place { realm, holder, page: PageInfo::default() };
    for _ in 0..MAX_ANCESTORS {
        let (page, view) = look(cx, &place, like).await?;
        if let Some(view) = view {
            return Ok((Place { page, ..place }, view));
        }
        let Some(holder) = place.holder else { break };
        let Some(parent) = place.realm.parent_of(holder).await? else { break };
        place.holder = Some(parent);
    }
    Err(Fault::new(ErrorKind::NotFound, "No table or list is shown there. browser_read gives the text."))
}

async fn look(
    cx: &mut Context<'_>,
    place: &Place,
    like: Option<&Collection>,
) -> Result<(PageInfo, Option<Collection>)> {
    let (tab, scope) = (cx.tab()?, place.holder.map_or(Scope::Page, |key| Scope::Subtree { key }));
    let dom = cx.inspector.capture_text(&tab, &place.realm, &scope).await?.dom;
    let root = if place.holder.is_some() { dom.subjects().next().ok_or(Fault::Gone)? } else { dom.root() };
    Ok((cx.inspector.page_info(&tab, &dom), Collection::main(root, like)?))
}

/// Scrolls from the top to the end in steps that overlap, so that equal rows are told apart by their neighbours.
async fn scroll_through(cx: &mut Context<'_>, place: &Place, first: Collection) -> Result<Collection> {
    let inside = match place.holder {
        Some(holder) => Some(holder),
        None => {
            let words = first.records.get(first.records.len() / 2).map_or("", |record| record.longest_text());
            let by = By::Text(words.chars().take(80).collect());
            let found = resolve::search(cx, &*cx.tab()?, &by).await?.found;
            found.iter().map(|element| element.key()).rfind(|&key| place.realm.holds(key))
        }
    };
    let scroller = place.realm.find_scroller(inside, false).await?.key;
    let mut act = Interaction::begin(cx, Request::new("scroll", None)).await?;
    let mut last = first;
    if act.input.scroll(&place.realm, scroller, Direction::Top).await? {
        act.input.scroll_by_views(&place.realm, scroller, 0.0).await?;
        act.settle().await?;
        last = look(&mut act, place, Some(&last)).await?.1.unwrap_or(last);
    }
    let (mut all, mut step, mut has_moved_on) = (last.clone(), FIRST_STEP, false);
    loop {
        if all.records.len() >= MAX_ROWS || Instant::now() + NEXT_WAIT >= act.deadline.wait_until() {
            all.declare("the rest of the list, past the limit of 100,000 rows or 5 minutes");
            return Ok(all);
        }
        let has_moved = act.input.scroll_by_views(&place.realm, scroller, step).await?;
        act.settle().await?;
        let view = look(&mut act, place, Some(&last)).await?.1.unwrap_or_default();
        let overlap = Overlap::of(&last.records, &view.records);
        let count = overlap.map_or(0, |overlap| overlap.count);
        if count < 3.min(last.records.len() / 2) && has_moved && step > MIN_STEP {
            act.input.scroll_by_views(&place.realm, scroller, -step).await?;
            step /= 2.0;
            continue;
        }
        if overlap.is_none() && !last.records.is_empty() {
            all.declare("perhaps some rows, since one view of the list shared none with the next");
        }
        if overlap.is_some_and(|overlap| overlap.is_doubtful) && view.is_partly_drawn() {
            all.declare("perhaps some rows, among many equal ones");
        }
        all.extend(&view, count);
        let has_grown = view.records.len() > count;
        has_moved_on |= has_grown;
        if !has_moved && !has_grown {
            break;
        }
        if 5 * count > 3 * view.records.len() {
            step = (step * 1.4).min(MAX_STEP);
        }
        last = view;
    }
    if has_moved_on {
        all.mark_reached();
    }
    Ok(all)
}

/// Adds the rows of the later pages, and says how many pages there were. What stops it early is declared.
async fn page_through(
    cx: &mut Context<'_>,
    wanted: &action::Rows,
    next: &Target,
    all: &mut Collection,
) -> Result<u32> {
    let (click, mut pager, mut last) = (Click::new(next.clone()), Pager::default(), all.clone());
    for pages in 1..ROUNDS {
        if all.records.len() >= MAX_ROWS || Instant::now() + 5 * NEXT_WAIT >= cx.deadline.wait_until() {
            all.declare("any later pages, past the limit of 100,000 rows or 5 minutes");
            return Ok(pages);
        }
        cx.options.target_wait = NEXT_WAIT;
        let outcome = match super::boxed(|| turn_page(cx, &click, &mut pager)).await {
            Ok(outcome) => outcome,
            Err(fault) if fault.is(ErrorKind::NotFound) || fault.is(ErrorKind::NotOperable) => {
                return Ok(pages);
            }
            Err(fault) if pages == 1 => return Err(fault),
            Err(fault) => {
                let code = fault.into_error(cx.secrets()).kind().code();
                all.declare(&format!("any later pages, since the click on next failed: {code}"));
                return Ok(pages);
            }
        };
        outcome.notices().iter().for_each(|notice| cx.services.notices.push(notice.clone()));
        if outcome.awaits_answer() || outcome.status().is_some_and(|status| status >= 400) {
            all.declare("the later pages, since next led to a dialog or an error");
            return Ok(pages);
        }
        if !pager.has_advanced {
            return Ok(pages);
        }
        // A ref does not outlast its page.
        let target = wanted
            .target
            .as_ref()
            .filter(|target| !(outcome.navigated() && matches!(target.by(), By::Ref(_))));
        let Ok((place, mut view)) = retrying!(cx, locate(cx, target, Some(&last))) else {
            all.declare("any later pages, since next led to a page without the list");
            return Ok(pages);
        };
        if wanted.all {
            view = scroll_through(cx, &place, view).await?;
        }
        // A button that loads more keeps the rows that were there.
        let kept = if view.records.starts_with(&last.records) { last.records.len() } else { 0 };
        if kept == view.records.len() {
            return Ok(pages);
        }
        all.extend(&view, kept);
        last = view;
    }
    all.declare("any later pages, past the limit of 100");
    Ok(ROUNDS)
}
