//! Looks at a page: takes captures across the frames that the host's reach allows, and gives out refs.

mod text;

use std::sync::Arc;

use futures_util::future::try_join;
use pagehand_dom_reader::internal::{ControlQuery, Key, Redactions, Scope};
use pagehand_dom_reader::{Capture, Dom, Gap, Rect};
use pagehand_sanitize::internal::MaskedUrls;
use pagehand_sanitize::{ErrorKind, Secrets};
use pagehand_snapshot::internal::Description;
use pagehand_snapshot::{Entry, Listing, Refs};

pub(super) use self::text::Form;
use self::text::Text;
use super::frames::{Frame, frames_in, unless_frame_lost, unless_lost};
use super::pdf::PdfCache;
use crate::config::{Config, Reach};
use crate::fault::{Fault, Result};
use crate::output::{PageInfo, Snapshot};
use crate::page::{LayoutRevision, Realm, Tab};

pub(super) const STILL_LOADING: &str = "the rest of the page, which is still loading";

pub(super) struct Inspector {
    pub(super) refs: Refs,
    /// The fields whose values must not leave the page.
    pub(super) redactions: Redactions,
    /// The real addresses behind those that replies show masked.
    pub(super) masked_urls: MaskedUrls,
    /// What the last read took its chunk from, kept for the next chunk.
    last_text: Option<Text>,
    pub(super) pdf: PdfCache,
    config: Arc<Config>,
}

/// What one scope found in all frames.
#[derive(Default)]
pub(super) struct QueryResult {
    pub(super) page: PageInfo,
    pub(super) found: Vec<Description>,
    pub(super) total: usize,
    /// Whether a selector found more than the collector describes.
    pub(super) is_cut: bool,
    pub(super) gaps: Vec<Gap>,
    has_modal: bool,
}

/// Which part of the numbered list is wanted.
#[derive(Default)]
pub(super) struct ListQuery<'a> {
    pub(super) within: Option<(Arc<Realm>, Key)>,
    pub(super) find: Option<&'a str>,
    pub(super) forms: bool,
    pub(super) offset: usize,
    pub(super) limit: usize,
}

impl Inspector {
    pub(super) fn new(config: Arc<Config>) -> Self {
        Self {
            refs: Refs::new(),
            redactions: Redactions::default(),
            masked_urls: MaskedUrls::default(),
            last_text: None,
            pdf: PdfCache::default(),
            config,
        }
    }

    /// Forgets all that is not in one of these realms.
    pub(super) fn retain(&mut self, realms: &[Arc<Realm>]) {
        let is_alive = |key: Key| realms.iter().any(|realm| realm.holds(key));
        self.last_text = None;
        self.pdf.retain(realms);
        self.refs.retain(is_alive);
        self.redactions.retain(is_alive);
    }

    /// One capture, with the values of those fields that are not sensitive.
    pub(super) async fn capture(&mut self, realm: &Realm, scope: &Scope) -> Result<Capture> {
        self.capture_at(realm, scope, &LayoutRevision::default()).await
    }

    pub(super) async fn capture_at(
        &mut self,
        realm: &Realm,
        scope: &Scope,
        layout: &LayoutRevision,
    ) -> Result<Capture> {
        let mut capture = realm.capture(scope, layout, false).await?;
        self.add_values(realm, &mut capture).await?;
        Ok(capture)
    }

    /// Completes a capture with its values, and with the limits that its realm has reached.
    pub(super) async fn add_values(&mut self, realm: &Realm, capture: &mut Capture) -> Result<()> {
        self.add_values_and_addresses(realm, &mut capture.dom).await?;
        for limit in realm.limits_reached() {
            capture.dom.declare(limit);
        }
        Ok(())
    }

    /// Fetches the values of the fields that are not sensitive, and notes the addresses that replies will mask.
    pub(super) async fn add_values_and_addresses(&mut self, realm: &Realm, dom: &mut Dom) -> Result<()> {
        let links = dom.nodes().filter_map(|node| node.attribute("href"));
        for address in links.chain([dom.url()]) {
            self.masked_urls.remember(address, &self.config.context.secrets);
        }
        let readable = self.redactions.readable_fields(dom);
        if !readable.is_empty() {
            self.redactions.fill_in(dom, realm.field_values(&readable).await?, &self.config.context.secrets);
        }
        Ok(())
    }

    /// What a scope finds in one realm.
    pub(super) async fn describe(&mut self, realm: &Realm, scope: &Scope) -> Result<Vec<Description>> {
        Ok(Description::all(&self.capture(realm, scope).await?, self.secrets()))
    }

    /// An element as it is now, unless it is gone. With `fresh`, the page is surveyed anew for it.
    pub(super) async fn describe_one(
        &mut self,
        realm: &Realm,
        key: Key,
        fresh: bool,
    ) -> Result<Option<Description>> {
        Ok(self.describe(realm, &Scope::Elements { keys: vec![key], fresh }).await?.pop())
    }

    /// The main frame and, where the host's reach allows it, the cross-origin frames in it.
    pub(super) async fn frames(&self, tab: &Tab) -> Result<Vec<Frame>> {
        frames_in(tab, tab.enter_main_frame().await?, None, self.config.context.reach).await
    }

    /// What a scope finds in each of `frames`, one after the other. `scope` is given the frame's index.
    pub(super) async fn query(
        &mut self,
        tab: &Tab,
        frames: &[Frame],
        scope: impl Fn(usize) -> Scope,
    ) -> Result<QueryResult> {
        let (mut result, mut whole, mut viewport) = (QueryResult::default(), None::<Dom>, Rect::default());
        for (index, Frame { realm, layout, rect }) in frames.iter().enumerate() {
            let capture = self.capture_at(realm, &scope(index), layout).await;
            let Some(capture) = unless_lost(index, capture)? else { continue };
            let mut found = Description::all(&capture, self.secrets());
            result.total += capture.total;
            result.is_cut |= capture.more;
            result.has_modal |= index == 0 && capture.has_modal;
            match (&mut whole, realm.parent()) {
                (Some(whole), Some((_, frame_element))) => {
                    let is_offscreen = rect.y >= viewport.height || rect.y + rect.height <= 0.0;
                    for description in &mut found {
                        description.place_in(*rect, is_offscreen);
                        description.prefix_selector(&format!("frame({index}) "));
                    }
                    whole.graft(frame_element, capture.dom);
                }
                _ => {
                    viewport = capture.scroll.map(|scroll| scroll.shown).unwrap_or_default();
                    whole = Some(capture.dom);
                }
            }
            result.found.append(&mut found);
        }
        if let Some(dom) = whole {
            (result.page, result.gaps) = (self.page_info(tab, &dom), dom.gaps(self.secrets()));
        }
        Ok(result)
    }

    /// What a scope finds in one realm. The collector looks without waiting for the facts that only CDP has,
    /// and looks again if those turn out to have changed.
    async fn query_eagerly(&mut self, tab: &Tab, realm: Arc<Realm>, scope: &Scope) -> Result<QueryResult> {
        let frame = |layout| [Frame { realm: Arc::clone(&realm), rect: Rect::default(), layout }];
        if !realm.has_cdp_facts() {
            realm.refresh_cdp_facts().await?;
            return self.query(tab, &frame(realm.layout_revision().await?), |_| scope.clone()).await;
        }
        let (facts, layout) = (realm.cdp_facts_revision(), realm.layout_revision());
        let look = async {
            let frames = frame(layout.await?);
            // In this order, the browser lists the listeners while we work on the capture.
            let (result, ()) =
                try_join(self.query(tab, &frames, |_| scope.clone()), realm.find_listeners()).await?;
            Ok((result, frames))
        };
        let ((), (result, frames)) = try_join(realm.find_closed_roots(), look).await?;
        if realm.cdp_facts_revision() == facts {
            Ok(result)
        } else {
            self.query(tab, &frames, |_| scope.clone()).await
        }
    }

    /// One page of the numbered list.
    pub(super) async fn list(&mut self, tab: &Tab, query: ListQuery<'_>) -> Result<Snapshot> {
        let ListQuery { within, find, forms, offset, limit } = query;
        let (realm, within) = match within {
            Some((realm, key)) => (realm, Some(key)),
            None => (tab.enter_main_frame().await?, None),
        };
        let frames = match self.config.context.reach {
            Reach::Page => Vec::new(),
            Reach::All => frames_in(tab, Arc::clone(&realm), within, Reach::All).await?,
        };
        // With one frame and no search, the collector skips to the offset itself.
        let skipped = if frames.len() <= 1 && find.is_none() { offset } else { 0 };
        let scope = |index| {
            let mut query = ControlQuery::new(skipped, (offset - skipped).saturating_add(limit));
            (query.within, query.find) = (within.filter(|_| index == 0), find.map(str::to_owned));
            (query.forms, query.anchored) = (forms, frames.len() > 1);
            Scope::Controls(query)
        };
        let QueryResult { page, mut found, mut total, gaps, has_modal, .. } = match frames.as_slice() {
            [] => self.query_eagerly(tab, realm, &scope(0)).await?,
            frames => self.query(tab, frames, scope).await?,
        };
        if let Some(words) = find {
            found.retain(|description| description.mentions(words));
            total = found.len();
        }
        if offset >= total.max(1) {
            let message = format!("offset {offset} is past the end of the list, total={total}.");
            return Err(Fault::new(ErrorKind::InvalidInput, message));
        }
        found.sort_by_key(Description::rank);
        let shown: Vec<_> = found.into_iter().skip(offset - skipped).take(limit).collect();
        let entries = self.issue_refs(tab, &shown).await?;
        let listing = Listing::new(entries, gaps, offset, total, self.config.context.budget.list());
        Ok(Snapshot { page, has_modal, listing })
    }

    /// Gives elements their refs. A re-rendered one gets the ref that it had.
    pub(super) async fn issue_refs(&mut self, tab: &Tab, found: &[Description]) -> Result<Vec<Entry>> {
        let predecessors = self.refs.predecessors(found);
        let mut gone = Vec::new();
        for realm in tab.live_realms() {
            let keys: Vec<_> = predecessors.iter().copied().filter(|&key| realm.holds(key)).collect();
            if !keys.is_empty() {
                gone.extend(unless_frame_lost(realm.detached(&keys).await)?.unwrap_or_default());
            }
        }
        Ok(self.refs.issue(found, &gone))
    }

    pub(super) fn page_info(&self, tab: &Tab, dom: &Dom) -> PageInfo {
        // Chromium's own error page stands at the address that failed.
        let url = if dom.url().starts_with("chrome-error:") { tab.url() } else { dom.url().to_owned() };
        PageInfo::of(&url, dom.title(), self.secrets())
    }

    fn secrets(&self) -> &Secrets {
        &self.config.context.secrets
    }
}
