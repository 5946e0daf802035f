//! Finds what a screenshot must not show. Whatever cannot be checked is blanked whole.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use pagehand_dom_reader::Rect;
use pagehand_sanitize::Secrets;
use tokio::time::{Instant, timeout_at};

use super::context::Context;
use super::frames::unless_frame_lost;
use super::rules::blanks::{Placement, boxes_of_secrets, is_free_of_secrets, may_show};
use crate::fault::Result;
use crate::page::calls::{DrawnContent, DrawnFrame};
use crate::page::{Realm, Tab};

/// The most frames of other origins that are checked for one picture.
const MAX_FRAMES: usize = 32;
/// How long one of them may take to answer, and all of them together.
const MAX_FRAME_TIME: Duration = Duration::from_secs(2);
const MAX_FRAMES_TIME: Duration = Duration::from_secs(6);

/// Boxes of the top page's viewport.
#[derive(Default)]
pub(super) struct Blanks {
    pub(super) areas: Vec<Rect>,
    /// How many of them are whole frames that could not be checked.
    pub(super) unchecked: usize,
}

/// A picture shows cross-origin frames and closed shadow roots whatever the reach, so they are searched too.
pub(super) async fn find(cx: &mut Context<'_>, tab: &Tab, area: Rect) -> Result<Blanks> {
    find_with(cx, tab, area, cx.secrets()).await
}

/// The same for other secrets than the session's.
pub(super) async fn find_with(
    cx: &mut Context<'_>,
    tab: &Tab,
    area: Rect,
    secrets: &Secrets,
) -> Result<Blanks> {
    let (mut blanks, mut waiting) = (Blanks::default(), VecDeque::new());
    let (main, top) = (tab.enter_main_frame().await?, Placement::top(area));
    let found = look(cx, Some(tab), &main, top, secrets).await?;
    waiting.extend(blanks.add(found, top).into_iter().map(|frame| (Arc::clone(&main), top, frame)));

    let (mut entered, until) = (0, Instant::now() + MAX_FRAMES_TIME);
    while let Some((outer, around, frame)) = waiting.pop_front() {
        let Some(shown) = around.place(frame.area) else { continue };
        let has_room = entered < MAX_FRAMES && Instant::now() < until;
        let Some(placement) = frame.unit.and_then(|unit| around.inner(unit, shown)).filter(|_| has_room)
        else {
            blanks.add_unchecked(shown);
            continue;
        };
        entered += 1;
        let looking = async {
            let realm = tab.enter_frame(&outer, frame.key).await?;
            Ok((look(cx, None, &realm, placement, secrets).await?, realm))
        };
        let looked = timeout_at(until.min(Instant::now() + MAX_FRAME_TIME), looking).await;
        match looked.map_or(Ok(None), unless_frame_lost)? {
            Some((found, realm)) => {
                let inner = blanks.add(found, placement);
                waiting.extend(inner.into_iter().map(|frame| (Arc::clone(&realm), placement, frame)));
            }
            None => blanks.add_unchecked(shown),
        }
    }
    Ok(blanks)
}

/// What one realm must not show, in its own viewport, and the frames in it.
struct Found {
    areas: Vec<Rect>,
    frames: Vec<DrawnFrame>,
}

/// `None` if the realm cannot be checked, or is a PDF that holds a secret: nothing says where its viewer draws that.
/// `tab` is given with its main frame.
async fn look(
    cx: &mut Context<'_>,
    tab: Option<&Tab>,
    realm: &Arc<Realm>,
    placement: Placement,
    secrets: &Secrets,
) -> Result<Option<Found>> {
    realm.find_closed_roots().await?;
    let DrawnContent { fields, mut capture, frames, texts, own_texts, is_cut, is_pdf } =
        realm.drawn_content(placement.shown_part(), !secrets.is_empty()).await?;
    if is_pdf && !secrets.is_empty() {
        let Some(tab) = tab else { return Ok(None) };
        let text = cx.inspector.pdf.text_of(tab, realm).await?;
        if !matches!(text, Some(Ok(text)) if is_free_of_secrets(&text, secrets)) {
            return Ok(None);
        }
    }
    if is_cut {
        return Ok(None);
    }
    cx.inspector.add_values(realm, &mut capture).await?;
    let subjects = || capture.dom.subjects();
    let cleared: HashSet<_> =
        subjects().filter(|&field| may_show(field)).filter_map(|field| field.key()).collect();
    let mut areas: Vec<_> =
        fields.iter().filter(|(key, _)| !cleared.contains(key)).map(|&(_, area)| area).collect();

    let values = subjects().filter_map(|field| Some((field.value()?, field.rect())));
    areas.extend(boxes_of_secrets(&values.collect::<Vec<_>>(), secrets));
    let texts: Vec<_> = texts.iter().map(|(text, area)| (text.as_str(), *area)).collect();
    areas.extend(boxes_of_secrets(&texts, secrets));
    let own_texts: Vec<_> = own_texts.iter().map(|(text, area)| (text.as_str(), Some(*area))).collect();
    areas.extend(boxes_of_secrets(&own_texts, secrets));
    Ok(Some(Found { areas, frames }))
}

impl Blanks {
    /// Returns the frames that are still to be checked.
    fn add(&mut self, found: Option<Found>, placement: Placement) -> Vec<DrawnFrame> {
        let Some(Found { areas, frames }) = found else {
            self.add_unchecked(placement.clip);
            return Vec::new();
        };
        self.areas.extend(areas.into_iter().filter_map(|area| placement.place(area)));
        frames
    }

    fn add_unchecked(&mut self, area: Rect) {
        self.areas.push(area);
        self.unchecked += 1;
    }
}
