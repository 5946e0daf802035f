//! Proof that a page has not been laid out anew, so that what was found out about it still holds.
//!
//! A survey or a text is reused only on proof. Values, `:hover`, scrolling and style sheets all change a page with
//! no mutation. So the browser's counts of style and layout work (`Performance.getMetrics`) must be the same too,
//! and so must the listeners and scroll offsets for a list, and the address and fields' values for a text. Chromium
//! answers for the counts by interrupting the page, ahead of earlier commands, so they are asked for only once the
//! page has said that it has computed all that was due.

use chromiumoxide_cdp::cdp::browser_protocol::performance::GetMetricsParams;
use serde::Serialize;

use super::Realm;
use crate::fault::Result;

/// How often the browser has computed a page's style and layout. Hovering, a style sheet or an animation
/// changes those counts though it causes no mutation. The default value matches no other.
///
/// It must be taken before the capture that it goes with, and in the same step of an action.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct LayoutRevision(Option<String>);

impl Realm {
    /// The first of its two messages is sent at once.
    pub(crate) fn layout_revision(&self) -> impl Future<Output = Result<LayoutRevision>> {
        let flushed = self.flush_layout();
        async {
            // Chromium answers for the counts by interrupting the page, ahead of what was sent before.
            flushed.await?;
            let metrics = self.state.unless_interrupted(self.cdp.call(GetMetricsParams {})).await?.metrics;
            let count = |name| metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value);
            let counts = count("RecalcStyleCount").zip(count("LayoutCount"));
            Ok(LayoutRevision(counts.map(|(styles, layouts)| format!("{styles} {layouts}"))))
        }
    }

    /// A number that stays the same only while a capture of the page's text would.
    pub(crate) async fn text_revision(&self) -> Result<Option<u64>> {
        match self.layout_revision().await? {
            LayoutRevision(None) => Ok(None),
            layout => self.text_revision_at(&layout).await,
        }
    }
}
