//! A repeat's click on `next`, which counts only if it leads to a page that the repeat has not been on.

use std::time::{Duration, Instant};

use pagehand_dom_reader::internal::Scope;
use pagehand_procedures::{By, Click};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::internal::{Purpose, is_called};

use super::pointer::click_element;
use super::read::{self, retrying};
use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::resolve;
use crate::driver::rules::paging::PageDigest;
use crate::fault::{Fault, Result};
use crate::output::Outcome;

/// What one repeat knows of its pages.
#[derive(Default)]
pub(in crate::driver) struct Pager {
    visited: Vec<PageDigest>,
    /// Whether the text of `next` has been the whole name of what it found.
    was_exact: bool,
    /// Whether the last click led to a new page.
    pub(in crate::driver) has_advanced: bool,
}

pub(in crate::driver) async fn turn_page(
    cx: &mut Context<'_>,
    click: &Click,
    pager: &mut Pager,
) -> Result<Outcome> {
    let target = click.target.as_ref().ok_or(Fault::Gone)?;
    cx.options.takes_first_twin = true;
    let next = resolve::target(cx, target, Purpose::Click).await?;
    if let By::Text(text) = target.by() {
        let is_exact = is_called(&next.description, text);
        // On the last page, the best match for "Next" may be an article called "Next steps".
        if pager.was_exact && !is_exact && !is_same_but_for_marks(next.entry.name(), text) {
            return Err(next
                .error(ErrorKind::NotFound, "Only this is like the next of the earlier pages:")
                .into());
        }
        pager.was_exact |= is_exact;
    }
    if is_placeholder_link(&next) {
        return Err(next.error(ErrorKind::NotOperable, "This link has no address:").into());
    }
    pager.visited.push(retrying!(cx, digest(cx))?);
    let is_link = next.entry.link().is_some_and(|link| !link.starts_with('#'));
    let outcome = click_element(cx, next, click).await?;
    pager.has_advanced = outcome.awaits_answer();
    if outcome.awaits_answer() || !outcome.changed_anything() {
        return Ok(outcome);
    }
    // A page that has only changed its address or its pager so far may still be drawing the rows.
    let until = (Instant::now() + cx.options.target_wait).min(cx.deadline.wait_until());
    loop {
        let (looked, now) = (Instant::now(), retrying!(cx, digest(cx))?);
        let followed_link = is_link && outcome.navigated();
        pager.has_advanced = !pager.visited.iter().any(|earlier| now.repeats(earlier, followed_link));
        if pager.has_advanced || looked >= until {
            pager.visited.push(now);
            return Ok(outcome);
        }
        resolve::pause_after_look(cx, looked, until).await;
    }
}

/// An `a` with no `href`, and no sign that a script listens to it.
fn is_placeholder_link(next: &Element) -> bool {
    next.description.tag() == "a" && next.entry.link().is_none() && !next.description.is_control()
}

fn is_same_but_for_marks(name: &str, text: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "").to_lowercase();
    letters(name) == letters(text)
}

async fn digest(cx: &mut Context<'_>) -> Result<PageDigest> {
    let tab = cx.tab()?;
    let page = cx.inspector.capture_text(&tab, &tab.enter_main_frame().await?, &Scope::Page).await?;
    Ok(PageDigest::of(&page.dom))
}
