//! Choosing among the suggestions of a `datalist`. Their popup is no part of the page, so the value is typed.

use pagehand_sanitize::internal::Destination;
use pagehand_sanitize::{Draft, ErrorKind};

use super::UNCHECKED;
use super::search::{Search, replace_text};
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark};
use crate::driver::pointer;
use crate::driver::refs;
use crate::driver::rules::options;
use crate::fault::Result;
use crate::page::calls::{HitOptions, ListOption};

pub(super) async fn select(
    act: &mut Interaction<'_>,
    mut input: Element,
    destination: Destination<'_>,
    wanted: &[String],
) -> Result<Checked> {
    let [wanted] = wanted else {
        return Err(input.error(ErrorKind::InvalidInput, "This takes exactly one option:").into());
    };
    let secrets = act.secrets();
    let typed = destination.check_typing(wanted, secrets)?;
    pointer::hit_point(act, &mut input, HitOptions::TYPE).await?;
    let mut offered = suggestions_of(&input).await?;
    let search = Search::prepare(act, &input, typed.clone()).await?;
    // Many pages fill the list in answer to what is typed.
    let is_searched = !options::has_match(&offered, typed.expose());
    if is_searched {
        search.begin(act, &mut input).await?;
        if !act.is_same_page() {
            return Ok(Ok(Draft::new()));
        }
        refs::refresh(act, &mut input).await?;
        offered.splice(0..0, suggestions_of(&input).await?);
    }
    let miss = || options::not_found(&offered, wanted, secrets).then("browser_fill enters any other text.");
    let value = match options::find(
        &offered,
        options::completed(&offered, typed.expose()).unwrap_or(typed.expose()),
        wanted,
        secrets,
    )
    .and_then(|found| found.ok_or_else(miss))
    {
        Ok(index) => &offered[index].value,
        Err(error) => {
            if is_searched {
                search.take_back(act, &mut input).await?;
            }
            return Ok(Err(error));
        }
    };
    if !is_searched || value != typed.expose() {
        replace_text(act, &mut input, value).await?;
    }
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    search.keep(act, &input).await?;
    // A page may empty the field once it has taken the choice.
    let is_held = input.realm.read_back(&[input.key()], value, false).await?.is_some_and(|held| held.same);
    Ok(Ok(if is_held { Draft::new() } else { remark(UNCHECKED) }))
}

async fn suggestions_of(input: &Element) -> Result<Vec<ListOption>> {
    Ok(input.realm.suggestions(input.key()).await?.unwrap_or_default())
}
