//! Proof that a page has not been drawn anew, so that what was found out about it still holds.

use chromiumoxide_cdp::cdp::browser_protocol::performance::{EnableParams, GetMetricsParams};
use serde::Serialize;
use serde::de::IgnoredAny;

use super::realm::Realm;
use crate::fault::Result;

/// How often the browser has computed a page's style and layout. Hovering, a style sheet or an animation
/// needs some of that, where it causes no mutation. The collector adds what it can see for itself.
///
/// It must be taken before the capture that it goes with, and in the same step of an action.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct LayoutRevision(Option<String>);

impl Realm {
    /// Its first message is sent at once.
    pub(crate) fn stamp(&self) -> impl Future<Output = Result<LayoutRevision>> {
        self.cdp.send(EnableParams::default());
        let flushed = self.call::<IgnoredAny, _>("flush", 0);
        async {
            // Chromium answers for the counts by interrupting the page, ahead of what was sent before.
            flushed.await?;
            let metrics = self.state.guard(self.cdp.call(GetMetricsParams {})).await?.metrics;
            let count = |name| metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value);
            let counts = count("RecalcStyleCount").zip(count("LayoutCount"));
            Ok(LayoutRevision(counts.map(|(styles, layouts)| format!("{styles} {layouts}"))))
        }
    }

    /// A number that stays the same only while a capture of the page's text would.
    pub(crate) async fn edition(&self) -> Result<Option<u64>> {
        match self.stamp().await?.0 {
            Some(stamp) => self.call("edition", stamp).await,
            None => Ok(None),
        }
    }
}
