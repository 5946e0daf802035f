//! Tells the collector what no script can see: who listens for clicks, and where roots are closed.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use chromiumoxide_cdp::cdp::browser_protocol::dom::{self, BackendNodeId, ResolveNodeParams};
use chromiumoxide_cdp::cdp::browser_protocol::dom_debugger::GetEventListenersParams;
use chromiumoxide_cdp::cdp::js_protocol::runtime::{
    EvaluateParams, ReleaseObjectGroupParams, RemoteObjectId,
};
use futures_util::future::join_all;
use pagehand_dom_reader::internal::{Key, clickable};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::realm::{Realm, Remote};
use crate::fault::{Fault, Result};
use crate::lock;

/// How many listening elements, or top elements of shadow roots, are looked at.
const MAX_NODES: usize = 20_000;
const NODES_PER_CALL: usize = 1000;

/// The search also looks for its query in every text and attribute. That takes no time in one that is
/// shorter than the query, so a comment makes the query long.
static SHADOW_TOPS: LazyLock<String> = LazyLock::new(|| format!(":host > /*{}*/ *", "~".repeat(2000)));

#[derive(Default)]
pub(super) struct CdpFacts {
    listening: BTreeSet<i64>,
    /// How many results of the search for shadow roots were known to lie in no closed root of ours.
    other_results: i64,
    limits: BTreeSet<&'static str>,
    /// Whether listeners have been looked for at all.
    is_informed: bool,
    /// The page's own handle of its `document`.
    document: Option<RemoteObjectId>,
    /// How often the collector has been told something new.
    revision: u64,
}

impl Realm {
    /// What the last look could not cover.
    pub(crate) fn limits(&self) -> Vec<&'static str> {
        lock(&self.unseen).limits.iter().copied().collect()
    }

    pub(crate) async fn find_listeners(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Listeners {
            listeners: Vec<Listening>,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listening {
            #[serde(rename = "type")]
            event: String,
            backend_node_id: Option<i64>,
        }

        let ask = GetEventListenersParams {
            object_id: self.page_document().await?,
            depth: Some(-1),
            pierce: Some(true),
        };
        let Listeners { listeners } = self.state.guard(self.cdp.call_as(ask)).await?;
        let found =
            clickable(listeners.iter().filter_map(|own| Some((own.backend_node_id?, own.event.as_str()))));
        let all: BTreeSet<i64> = found.iter().copied().take(MAX_NODES).collect();
        lock(&self.unseen).is_informed = true;
        self.note_limit("click listeners past the limit of 20000", found.len() > MAX_NODES);
        let new: Vec<i64> = match &lock(&self.unseen).listening {
            known if *known == all => return Ok(()),
            known => all.difference(known).copied().collect(),
        };
        for introduced in new.chunks(NODES_PER_CALL) {
            let nodes = introduced.iter().map(|&node| ResolveNodeParams {
                backend_node_id: Some(BackendNodeId::new(node)),
                ..Default::default()
            });
            self.introduce("listening", json!({"all": null, "introduced": introduced}), nodes).await?;
        }
        self.call::<IgnoredAny, _>("listening", json!({"all": all, "introduced": []})).await?;
        let mut unseen = lock(&self.unseen);
        unseen.listening = all;
        unseen.revision += 1;
        Ok(())
    }

    /// Asked from an isolated world, Chromium can put the page's own wrapper of a node into that world, and
    /// may then crash. So listeners are asked of the page's `document`, which no script can replace.
    async fn page_document(&self) -> Result<RemoteObjectId> {
        #[derive(Deserialize)]
        struct Evaluated {
            result: Remote,
        }

        if let Some(known) = lock(&self.unseen).document.clone() {
            return Ok(known);
        }
        let page: Evaluated = self.state.guard(self.cdp.call_as(EvaluateParams::new("document"))).await?;
        let page = page.result.object_id.ok_or(Fault::Navigated)?;
        lock(&self.unseen).document = Some(page.clone());
        Ok(page)
    }

    pub(crate) async fn find_closed_roots(&self) -> Result<()> {
        tokio::try_join!(self.search_shadow_tops(), self.ask_about_empty_hosts()).map(drop)
    }

    pub(crate) fn is_informed(&self) -> bool {
        lock(&self.unseen).is_informed
    }

    /// Rises whenever the collector is told of other listeners or closed roots.
    pub(crate) fn revision(&self) -> u64 {
        lock(&self.unseen).revision
    }

    /// A root that holds only text has no top element. Its host looks empty, yet takes up room.
    async fn ask_about_empty_hosts(&self) -> Result<()> {
        for key in self.call::<Vec<Key>, _>("emptyHosts", 0).await? {
            let Ok(handle) = self.handle(key).await else { continue };
            let describe =
                dom::DescribeNodeParams { object_id: Some(handle), depth: Some(0), ..Default::default() };
            let described: serde_json::Value = self.state.guard(self.cdp.call_as(describe)).await?;
            let root = &described["node"]["shadowRoots"][0];
            if let Some(node) = root["backendNodeId"].as_i64().filter(|_| root["shadowRootType"] == "closed")
            {
                let root = ResolveNodeParams {
                    backend_node_id: Some(BackendNodeId::new(node)),
                    ..Default::default()
                };
                self.introduce("closedRoots", json!(0), std::iter::once(root)).await?;
            }
        }
        Ok(())
    }

    /// The search finds the top elements of every shadow root, closed ones too. Only when it finds
    /// more than the collector knows of is each of them looked at.
    async fn search_shadow_tops(&self) -> Result<()> {
        self.cdp.send(dom::EnableParams::default());
        let found = async {
            let search =
                self.state.guard(self.cdp.call(dom::PerformSearchParams::new(&*SHADOW_TOPS))).await?;
            let surplus = async || {
                Ok::<_, Fault>(
                    search.result_count - self.call::<i64, _>("shadowTops", search.result_count).await?,
                )
            };
            if search.result_count == 0 || surplus().await? == lock(&self.unseen).other_results {
                return Ok(());
            }
            self.note_limit(
                "closed shadow roots, if any, past the limit of 20000 elements",
                search.result_count > MAX_NODES as i64,
            );
            // Results can be named only once the document has been, which discards the first search.
            self.cdp.send(dom::GetDocumentParams { depth: Some(0), pierce: None });
            let search =
                self.state.guard(self.cdp.call(dom::PerformSearchParams::new(&*SHADOW_TOPS))).await?;
            if search.result_count == 0 {
                return Ok(());
            }
            let results = dom::GetSearchResultsParams::new(
                search.search_id.clone(),
                0,
                search.result_count.min(MAX_NODES as i64),
            );
            for nodes in self.state.guard(self.cdp.call(results)).await?.node_ids.chunks(NODES_PER_CALL) {
                let nodes =
                    nodes.iter().map(|&node| ResolveNodeParams { node_id: Some(node), ..Default::default() });
                self.introduce("closedRoots", json!(0), nodes).await?;
            }
            let other_results = surplus().await?;
            lock(&self.unseen).other_results = other_results;
            Ok(())
        };
        let found = found.await;
        // While it is on, every change to a node that it has named is sent to us.
        self.cdp.send(dom::DisableParams {});
        found
    }

    /// Hands nodes to the collector. One that has gone, or has another origin, arrives as nothing.
    async fn introduce(
        &self,
        call: &str,
        input: serde_json::Value,
        nodes: impl Iterator<Item = ResolveNodeParams>,
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Resolved {
            object: Remote,
        }

        static GROUPS: AtomicU64 = AtomicU64::new(0);
        let group = format!("pagehand-{}", GROUPS.fetch_add(1, Ordering::Relaxed));
        let in_our_world = |node| ResolveNodeParams {
            execution_context_id: Some(self.context),
            object_group: Some(group.clone()),
            ..node
        };
        let resolving: Vec<_> =
            nodes.map(|node| self.cdp.call_as::<Resolved, _>(in_our_world(node))).collect();
        let resolved = self.state.guard(async { Ok(join_all(resolving).await) }).await?;
        let handles: Vec<Option<RemoteObjectId>> =
            resolved.into_iter().map(|node| node.ok()?.object.object_id).collect();
        lock(&self.unseen).revision += 1;
        let told = self.call_with::<IgnoredAny, _>(call, input, handles);
        self.cdp.send(ReleaseObjectGroupParams::new(group));
        told.await.map(drop)
    }

    fn note_limit(&self, limit: &'static str, is_reached: bool) {
        let limits = &mut lock(&self.unseen).limits;
        _ = if is_reached { limits.insert(limit) } else { limits.remove(limit) };
    }
}
