//! Choosing among the suggestions of a `datalist`. Their popup is no part of the page, so the value is typed.

use pagehand_sanitize::{Draft, ErrorKind, check_typing};

use super::UNCHECKED;
use super::aria::{search_for, search_text};
use crate::driver::interaction::{Checked, Interaction, remark};
use crate::driver::pointer;
use crate::driver::resolve::{self, Element};
use crate::driver::rules::options;
use crate::fault::Result;
use crate::page::calls::{HitOptions, ListOption};

pub(super) async fn select(
    act: &mut Interaction<'_>,
    mut input: Element,
    origin: &str,
    wanted: &[String],
) -> Result<Checked> {
    let [wanted] = wanted else {
        return Err(input.error(ErrorKind::InvalidInput, "This takes exactly one option:").into());
    };
    let secrets = act.secrets();
    let typed = check_typing(wanted, input.description.sensitivity(), origin, secrets)?;
    pointer::hit_point(act, &mut input, HitOptions::TYPE).await?;
    let mut offered = suggestions_of(&input).await?;
    let mut before_search = None;
    // Many pages fill the list in answer to what is typed.
    if !options::has_match(&offered, typed.expose()) {
        before_search = Some(search_text(act, &input).await?);
        search_for(act, &mut input, typed.expose()).await?;
        if !act.is_same_page() {
            return Ok(Ok(Draft::new()));
        }
        resolve::refresh(act, &mut input).await?;
        offered.splice(0..0, suggestions_of(&input).await?);
    }
    let Some(index) = options::find(&offered, typed.expose(), wanted, secrets)? else {
        search_for(act, &mut input, &before_search.unwrap_or_default()).await?;
        return Ok(Err(
            options::not_found(&offered, wanted, secrets).then("browser_fill enters any other text.")
        ));
    };
    let value = &offered[index].value;
    if before_search.is_none() || value != typed.expose() {
        search_for(act, &mut input, value).await?;
    }
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    // A page may empty the field once it has taken the choice.
    let is_held = input.realm.read_back(&[input.key()], value, false).await?.is_some_and(|held| held.same);
    Ok(Ok(if is_held { Draft::new() } else { remark(UNCHECKED) }))
}

async fn suggestions_of(input: &Element) -> Result<Vec<ListOption>> {
    Ok(input.realm.suggestions(input.key()).await?.unwrap_or_default())
}
