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
use pagehand_dom_reader::internal::clickable;
use serde::Deserialize;

use super::realm::{Handles, Realm, RemoteObject};
use crate::fault::{Fault, Result};
use crate::task::lock;

/// How many listening elements, or children of shadow roots, are looked at.
const MAX_NODES: usize = 20_000;
const NODES_PER_CALL: usize = 1000;

/// The search also looks for its query in every text and attribute. That takes no time in one that is
/// shorter than the query, so a comment makes the query long.
static SHADOW_CHILDREN: LazyLock<String> = LazyLock::new(|| format!(":host > /*{}*/ *", "~".repeat(2000)));

#[derive(Default)]
pub(super) struct CdpFacts {
    listening: BTreeSet<i64>,
    /// How many results of the search for shadow roots were known to lie in no closed root of ours.
    other_results: i64,
    limits: BTreeSet<&'static str>,
    /// Whether listeners have been looked for at all.
    has_listeners: bool,
    /// The page's own handle of its `document`.
    document: Option<RemoteObjectId>,
    /// How often the collector has been told something new.
    revision: u64,
}

impl Realm {
    /// Brings the collector up to date with both listeners and closed roots.
    pub(crate) async fn refresh_cdp_facts(&self) -> Result<()> {
        tokio::try_join!(self.find_listeners(), self.find_closed_roots()).map(drop)
    }

    /// What the last refresh could not cover, in words for an `[unread: …]`.
    pub(crate) fn limits_reached(&self) -> Vec<&'static str> {
        lock(&self.cdp_facts).limits.iter().copied().collect()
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
        let Listeners { listeners } = self.state.unless_interrupted(self.cdp.call_as(ask)).await?;
        let found = clickable(
            listeners
                .iter()
                .filter_map(|listener| Some((listener.backend_node_id?, listener.event.as_str()))),
        );
        let all: BTreeSet<i64> = found.iter().copied().take(MAX_NODES).collect();
        lock(&self.cdp_facts).has_listeners = true;
        self.note_limit("click listeners past the limit of 20000", found.len() > MAX_NODES);
        let new: Vec<i64> = match &lock(&self.cdp_facts).listening {
            known if *known == all => return Ok(()),
            known => all.difference(known).copied().collect(),
        };
        for ids in new.chunks(NODES_PER_CALL) {
            let nodes = ids.iter().map(|&node| ResolveNodeParams {
                backend_node_id: Some(BackendNodeId::new(node)),
                ..Default::default()
            });
            self.pass_nodes(nodes, |handles| self.add_listening_nodes(ids, handles)).await?;
        }
        self.set_listening_nodes(&all.iter().copied().collect::<Vec<_>>()).await?;
        let mut cdp_facts = lock(&self.cdp_facts);
        cdp_facts.listening = all;
        cdp_facts.revision += 1;
        Ok(())
    }

    /// Asked from an isolated world, Chromium can put the page's own wrapper of a node into that world, and
    /// may then crash. So listeners are asked of the page's `document`, which no script can replace.
    async fn page_document(&self) -> Result<RemoteObjectId> {
        #[derive(Deserialize)]
        struct Evaluated {
            result: RemoteObject,
        }

        if let Some(known) = lock(&self.cdp_facts).document.clone() {
            return Ok(known);
        }
        let page: Evaluated =
            self.state.unless_interrupted(self.cdp.call_as(EvaluateParams::new("document"))).await?;
        let page = page.result.object_id.ok_or(Fault::Navigated)?;
        lock(&self.cdp_facts).document = Some(page.clone());
        Ok(page)
    }

    pub(crate) async fn find_closed_roots(&self) -> Result<()> {
        tokio::try_join!(self.search_shadow_children(), self.ask_about_empty_hosts()).map(drop)
    }

    /// Whether the facts have been looked for at all.
    pub(crate) fn has_cdp_facts(&self) -> bool {
        lock(&self.cdp_facts).has_listeners
    }

    /// Rises whenever the collector is told of other listeners or closed roots.
    pub(crate) fn cdp_facts_revision(&self) -> u64 {
        lock(&self.cdp_facts).revision
    }

    /// A root that holds only text has no child element. Its host looks empty, yet takes up room.
    async fn ask_about_empty_hosts(&self) -> Result<()> {
        for key in self.empty_hosts().await? {
            let Ok(handle) = self.handle(key).await else { continue };
            let describe =
                dom::DescribeNodeParams { object_id: Some(handle), depth: Some(0), ..Default::default() };
            let described: serde_json::Value =
                self.state.unless_interrupted(self.cdp.call_as(describe)).await?;
            let root = &described["node"]["shadowRoots"][0];
            if let Some(node) = root["backendNodeId"].as_i64().filter(|_| root["shadowRootType"] == "closed")
            {
                let root = ResolveNodeParams {
                    backend_node_id: Some(BackendNodeId::new(node)),
                    ..Default::default()
                };
                self.pass_nodes(std::iter::once(root), |handles| self.add_closed_roots(handles)).await?;
            }
        }
        Ok(())
    }

    /// The search finds the children of every shadow root, closed ones too. Only when it finds
    /// more than the collector knows of is each of them looked at.
    async fn search_shadow_children(&self) -> Result<()> {
        self.cdp.send(dom::EnableParams::default());
        let found = async {
            let search = self
                .state
                .unless_interrupted(self.cdp.call(dom::PerformSearchParams::new(&*SHADOW_CHILDREN)))
                .await?;
            let surplus = async || {
                Ok::<_, Fault>(search.result_count - self.count_shadow_children(search.result_count).await?)
            };
            if search.result_count == 0 || surplus().await? == lock(&self.cdp_facts).other_results {
                return Ok(());
            }
            self.note_limit(
                "closed shadow roots, if any, past the limit of 20000 elements",
                search.result_count > MAX_NODES as i64,
            );
            // Results can be named only once the document has been, which discards the first search.
            self.cdp.send(dom::GetDocumentParams { depth: Some(0), pierce: None });
            let search = self
                .state
                .unless_interrupted(self.cdp.call(dom::PerformSearchParams::new(&*SHADOW_CHILDREN)))
                .await?;
            if search.result_count == 0 {
                return Ok(());
            }
            let results = dom::GetSearchResultsParams::new(
                search.search_id.clone(),
                0,
                search.result_count.min(MAX_NODES as i64),
            );
            for nodes in
                self.state.unless_interrupted(self.cdp.call(results)).await?.node_ids.chunks(NODES_PER_CALL)
            {
                let nodes =
                    nodes.iter().map(|&node| ResolveNodeParams { node_id: Some(node), ..Default::default() });
                self.pass_nodes(nodes, |handles| self.add_closed_roots(handles)).await?;
            }
            let other_results = surplus().await?;
            lock(&self.cdp_facts).other_results = other_results;
            Ok(())
        };
        let found = found.await;
        // While the DOM domain is on, every change to a node that it has named is sent to us.
        self.cdp.send(dom::DisableParams {});
        found
    }

    /// Resolves nodes in our world, and passes their handles to a `call` of the collector.
    async fn pass_nodes<T, F: Future<Output = Result<T>>>(
        &self,
        nodes: impl Iterator<Item = ResolveNodeParams>,
        call: impl FnOnce(Handles) -> F,
    ) -> Result<()> {
        #[derive(Deserialize)]
        struct Resolved {
            object: RemoteObject,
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
        let resolved = self.state.unless_interrupted(async { Ok(join_all(resolving).await) }).await?;
        let handles = resolved.into_iter().map(|node| node.ok()?.object.object_id).collect();
        lock(&self.cdp_facts).revision += 1;
        let told = call(handles);
        self.cdp.send(ReleaseObjectGroupParams::new(group));
        told.await.map(drop)
    }

    fn note_limit(&self, limit: &'static str, is_reached: bool) {
        let limits = &mut lock(&self.cdp_facts).limits;
        _ = if is_reached { limits.insert(limit) } else { limits.remove(limit) };
    }
}
