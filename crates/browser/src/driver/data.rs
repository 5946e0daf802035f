//! Elements as data for the host. It needs no driver, since it gives out no ref and changes no baseline.

use pagehand_dom_reader::Dom;
use pagehand_dom_reader::internal::{Key, Redactions};
use pagehand_sanitize::{ErrorKind, Secrets};

use super::frames::{frames_in, unless_lost};
use super::resolve::frames_of_selector;
use crate::fault::{Fault, Result};
use crate::page::Tab;
use crate::page::calls::CapturedMatches;

/// A selector with more matches is refused.
const MAX_MATCHES: usize = 10_000;

/// What a selector found in one realm.
pub(crate) struct Found {
    /// The matches are among its subjects. Its fields have their values, except the sensitive ones.
    pub(crate) dom: Dom,
    /// Each match, with the value of each attribute that was asked for.
    pub(crate) matches: Vec<(Key, Vec<Option<String>>)>,
}

/// All that a selector matches, in each frame that the host's reach allows.
pub(crate) async fn find(tab: &Tab, selector: &str, attributes: &[String]) -> Result<Vec<Found>> {
    tab.state().until(|state| !state.load.is_parsing || state.interruption().is_some()).await;
    tab.check_readable()?;
    let frames =
        frames_in(tab, tab.enter_main_frame().await?, None, tab.setup().config.context.reach).await?;
    let (frames, selector) = frames_of_selector(&frames, selector);
    let (mut all, mut count) = (Vec::new(), 0);
    for (index, frame) in frames.iter().enumerate() {
        let captured = frame.realm.capture_matches(selector, attributes, MAX_MATCHES).await;
        let Some(CapturedMatches { matches, total, capture }) = unless_lost(index, captured)? else {
            continue;
        };
        count += total;
        if count > MAX_MATCHES {
            let message =
                format!("The selector has {count} matches, and {MAX_MATCHES} is the limit. Narrow it.");
            return Err(Fault::new(ErrorKind::InvalidInput, message));
        }
        let (mut dom, mut redactions) = (capture.dom, Redactions::default());
        let readable = redactions.readable_fields(&mut dom);
        if !readable.is_empty() {
            redactions.fill_in(&mut dom, frame.realm.field_values(&readable).await?, &Secrets::none());
        }
        all.push(Found { dom, matches });
    }
    Ok(all)
}
