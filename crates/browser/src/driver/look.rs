//! Taking captures, across the realms that the host's reach allows.

use std::sync::Arc;

use futures_util::future::try_join;
use pagehand_dom_reader::internal::{Facts, Key, Scope, Window};
use pagehand_dom_reader::{Capture, Dom, Gap, Rect};
use pagehand_snapshot::Entry;
use pagehand_snapshot::internal::Description;
use serde::Serialize;

use super::Driver;
use crate::builder::Reach;
use crate::fault::{Fault, Result};
use crate::output::PageInfo;
use crate::tab::{LayoutRevision, Realm, Tab};

/// The most frames of other origins that one call enters.
const MAX_REALMS: usize = 32;

/// A realm, and where it lies in the top page's viewport.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) realm: Arc<Realm>,
    pub(super) frame: Rect,
    pub(super) stamp: LayoutRevision,
}

#[derive(Serialize)]
struct Stamped<'a> {
    #[serde(flatten)]
    scope: &'a Scope,
    stamp: &'a LayoutRevision,
}

/// What one scope found in all realms.
#[derive(Default)]
pub(super) struct QueryResult {
    pub(super) page: PageInfo,
    pub(super) found: Vec<Description>,
    pub(super) total: usize,
    /// Whether a selector found more than the collector describes.
    pub(super) is_cut: bool,
    pub(super) gaps: Vec<Gap>,
}

/// Brings the collector up to date with what only the browser can see.
pub(super) async fn refresh(realm: &Realm) -> Result<()> {
    tokio::try_join!(realm.find_listeners(), realm.find_closed_roots()).map(drop)
}

async fn refresh_and_stamp(realm: &Realm) -> Result<LayoutRevision> {
    Ok(tokio::try_join!(realm.stamp(), refresh(realm))?.0)
}

/// A frame may go, or fail, at any time. It then stays declared as unread.
pub(super) fn unless_lost<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Fault::Navigated | Fault::Gone | Fault::TabClosed | Fault::Refused(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Driver {
    /// One capture, with the values of those fields that are not sensitive.
    pub(super) async fn capture(&mut self, realm: &Realm, scope: &Scope) -> Result<Capture> {
        self.capture_at(realm, scope, &LayoutRevision::default()).await
    }

    /// The same, with no new survey if the stamp shows that the last one still holds.
    async fn capture_at(&mut self, realm: &Realm, scope: &Scope, stamp: &LayoutRevision) -> Result<Capture> {
        let mut capture = realm.call("capture", Stamped { scope, stamp }).await?;
        self.clear_values(realm, &mut capture).await?;
        Ok(capture)
    }

    pub(super) async fn clear_values(&mut self, realm: &Realm, capture: &mut Capture) -> Result<()> {
        let dom = &mut capture.dom;
        let cleared = self.fields.clear(dom);
        if !cleared.is_empty() {
            self.fields.admit(dom, realm.call("values", cleared).await?, &self.config.secrets);
        }
        realm.limits().into_iter().for_each(|limit| dom.declare(limit));
        Ok(())
    }

    /// The page's own realm and, where the host's reach allows it, those of its frames. Each is refreshed.
    pub(super) async fn realms(&mut self, tab: &Tab) -> Result<Vec<Placed>> {
        self.realms_within(tab.top().await?, tab, None, self.config.reach).await
    }

    pub(super) async fn realms_within(
        &mut self,
        first: Arc<Realm>,
        tab: &Tab,
        within: Option<Key>,
        reach: Reach,
    ) -> Result<Vec<Placed>> {
        let stamp = refresh_and_stamp(&first).await?;
        let mut realms = vec![Placed { realm: first, frame: Rect::default(), stamp }];
        let mut next = 0;
        while let Some(Placed { realm, frame: outer, stamp }) =
            realms.get(next).filter(|_| reach == Reach::All).cloned()
        {
            let mut window = Window::new(0, 0);
            window.within = within.filter(|_| next == 0);
            next += 1;
            let asked = Stamped { scope: &Scope::Controls(window), stamp: &stamp };
            let Some(capture) = unless_lost(realm.call::<Capture, _>("capture", asked).await)? else {
                continue;
            };
            for (key, rect) in
                foreign_frames(&capture.dom).into_iter().take(MAX_REALMS.saturating_sub(realms.len()))
            {
                let entered = async {
                    let inner = tab.enter(&realm, key).await?;
                    refresh_and_stamp(&inner).await.map(|stamp| (inner, stamp))
                };
                let frame = Rect { x: outer.x + rect.x, y: outer.y + rect.y, ..rect };
                realms.extend(unless_lost(entered.await)?.map(|(realm, stamp)| Placed {
                    realm,
                    frame,
                    stamp,
                }));
            }
        }
        Ok(realms)
    }

    /// What a scope finds in each of `realms`, one after the other.
    pub(super) async fn sight(
        &mut self,
        realms: &[Placed],
        scope: impl Fn(usize) -> Scope,
    ) -> Result<QueryResult> {
        let mut sighting = QueryResult::default();
        let mut doms = Vec::new();
        let mut viewport = Rect::default();
        for (index, Placed { realm, frame, stamp }) in realms.iter().enumerate() {
            let capture = self.capture_at(realm, &scope(index), stamp).await;
            let Some(capture) = (if index == 0 { Some(capture?) } else { unless_lost(capture)? }) else {
                continue;
            };
            let mut found = Description::all(&capture, self.secrets());
            if index == 0 {
                viewport = capture.scroll.map(|scroll| scroll.shown).unwrap_or_default();
            } else {
                let is_offscreen = frame.y >= viewport.height || frame.y + frame.height <= 0.0;
                for own in &mut found {
                    own.place_in(*frame, is_offscreen);
                    own.prefix_selector(&format!("frame({index}) "));
                }
            }
            sighting.found.append(&mut found);
            sighting.total += capture.total;
            sighting.is_cut |= capture.more;
            doms.push((realm.parent().map(|(_, frame)| frame), capture.dom));
        }
        if let Some(dom) = join(doms) {
            (sighting.page, sighting.gaps) = (self.page(&dom), dom.gaps(self.secrets()));
        }
        Ok(sighting)
    }

    /// What a scope finds in one realm. The collector looks without waiting to hear of listeners and closed
    /// roots, and looks again if there are others than before.
    pub(super) async fn sight_at_once(&mut self, realm: Arc<Realm>, scope: &Scope) -> Result<QueryResult> {
        if !realm.is_informed() {
            refresh(&realm).await?;
            let placed = Placed { stamp: realm.stamp().await?, realm, frame: Rect::default() };
            return self.sight(&[placed], |_| scope.clone()).await;
        }
        let (revision, stamp) = (realm.revision(), realm.stamp());
        let look = async {
            let placed = [Placed { realm: Arc::clone(&realm), frame: Rect::default(), stamp: stamp.await? }];
            // In this order, the browser lists the listeners while we work on the capture.
            let (sighting, ()) =
                try_join(self.sight(&placed, |_| scope.clone()), realm.find_listeners()).await?;
            Ok((sighting, placed))
        };
        let ((), (mut sighting, placed)) = try_join(realm.find_closed_roots(), look).await?;
        if realm.revision() != revision {
            sighting = self.sight(&placed, |_| scope.clone()).await?;
        }
        Ok(sighting)
    }

    /// The text of a scope, with that of the frames in it where the host's reach allows it.
    pub(super) async fn capture_text(
        &mut self,
        tab: &Tab,
        realm: Arc<Realm>,
        scope: &Scope,
    ) -> Result<Capture> {
        realm.find_closed_roots().await?;
        let mut capture = self.capture(&realm, scope).await?;
        let mut frames = Vec::new();
        if self.config.reach == Reach::All {
            frames.extend(foreign_frames(&capture.dom).into_iter().map(|(key, _)| (Arc::clone(&realm), key)));
        }
        let scope = if matches!(scope, Scope::Lead { .. }) { scope } else { &Scope::Page };
        let mut next = 0;
        while let Some((outer, key)) = frames.get(next).filter(|_| next < MAX_REALMS).cloned() {
            next += 1;
            let entered = async {
                let inner = tab.enter(&outer, key).await?;
                inner.find_closed_roots().await?;
                Ok((self.capture(&inner, scope).await?, inner))
            };
            if let Some((inside, inner)) = unless_lost(entered.await)? {
                frames.extend(
                    foreign_frames(&inside.dom).into_iter().map(|(key, _)| (Arc::clone(&inner), key)),
                );
                capture.more |= inside.more;
                capture.dom.graft(key, inside.dom);
            }
        }
        if tab.state().read(|state| state.load.is_unfinished()) {
            capture.dom.declare("the rest of the page, which is still loading");
        }
        Ok(capture)
    }

    /// Gives elements their refs. A re-rendered one gets the ref that it had.
    pub(super) async fn issue(&mut self, tab: &Tab, found: &[Description]) -> Result<Vec<Entry>> {
        let suspects = self.refs.predecessors(found);
        let mut gone: Vec<Key> = Vec::new();
        for realm in tab.live_realms() {
            let own: Vec<_> = suspects.iter().filter(|&&key| realm.holds(key)).collect();
            if !own.is_empty() {
                gone.extend(
                    unless_lost(realm.call::<Vec<Key>, _>("missing", own).await)?.unwrap_or_default(),
                );
            }
        }
        Ok(self.refs.issue(found, &gone))
    }

    /// Elements as they are now. Those that are gone are left out.
    pub(super) async fn describe(
        &mut self,
        realm: &Realm,
        keys: Vec<Key>,
        fresh: bool,
    ) -> Result<Vec<Description>> {
        let capture = self.capture(realm, &Scope::Elements { keys, fresh }).await?;
        Ok(Description::all(&capture, self.secrets()))
    }

    pub(super) fn page(&self, dom: &Dom) -> PageInfo {
        // Chromium's own error page stands at the address that failed.
        let failed = dom
            .url()
            .starts_with("chrome-error:")
            .then(|| Some(self.windows.as_ref()?.current()?.url()))
            .flatten();
        PageInfo::of(failed.as_deref().unwrap_or(dom.url()), dom.title(), self.secrets())
    }
}

fn foreign_frames(dom: &Dom) -> Vec<(Key, Rect)> {
    let frames = dom.nodes().filter(|node| node.is(Facts::FOREIGN_FRAME) && node.is_shown());
    frames.filter_map(|frame| frame.key().zip(frame.rect())).collect()
}

/// Puts each capture after the first into its frame.
fn join(doms: Vec<(Option<Key>, Dom)>) -> Option<Dom> {
    let mut doms = doms.into_iter();
    let (_, mut whole) = doms.next()?;
    doms.filter_map(|(frame, dom)| Some((frame?, dom))).for_each(|(frame, dom)| whole.graft(frame, dom));
    Some(whole)
}
