//! Our scripts in one document and the frames of its origin, in a world that the page cannot see.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use chromiumoxide_cdp::cdp::browser_protocol::dom::DescribeNodeParams;
use chromiumoxide_cdp::cdp::browser_protocol::page::CreateIsolatedWorldParams;
use chromiumoxide_cdp::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, ExecutionContextId, RemoteObjectId,
};
use pagehand_dom_reader::internal::{Key, collector_script, open_envelope};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::SharedState;
use super::unseen::CdpFacts;
use crate::builder::{Config, Reach, Source};
use crate::cdp::CdpSession;
use crate::fault::{Fault, Result};

/// Each realm has this many bits of keys to itself, so a key tells which realm holds its element.
const KEY_BITS: u32 = 26;

pub(super) const WORLD: &str = "pagehand";

static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    collector_script(&[
        include_str!("../../script/pulse.js"),
        include_str!("../../script/aim.js"),
        include_str!("../../script/guard.js"),
        include_str!("../../script/fields.js"),
        include_str!("../../script/scroll.js"),
        include_str!("../../script/gate.js"),
        include_str!("../../script/attend.js"),
        include_str!("../../script/portrait.js"),
        include_str!("../../script/picker.js"),
    ])
});

pub(crate) struct Realm {
    pub(super) cdp: CdpSession,
    pub(super) state: SharedState,
    pub(super) context: ExecutionContextId,
    pub(super) unseen: Mutex<CdpFacts>,
    collector: RemoteObjectId,
    serial: u64,
    frame: String,
    document: u64,
    /// The realm around it, and the frame element there.
    parent: Option<(Arc<Realm>, Key)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Called {
    result: Remote,
    exception_details: Option<Thrown>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Remote {
    value: Option<String>,
    description: String,
    pub(super) object_id: Option<RemoteObjectId>,
}

#[derive(Deserialize)]
struct Thrown {
    #[serde(default)]
    exception: Remote,
}

impl Realm {
    pub(super) async fn install(
        cdp: &CdpSession,
        frame: &str,
        parent: Option<(Arc<Self>, Key)>,
        state: &SharedState,
        config: &Config,
    ) -> Result<Self> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        // A key has to fit in the 53 bits of a JavaScript number.
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed) % (1 << (53 - KEY_BITS));
        let document = state.read(|state| state.document_of(frame));
        let world = CreateIsolatedWorldParams {
            world_name: Some(WORLD.to_owned()),
            ..CreateIsolatedWorldParams::new(frame.to_owned())
        };
        let context = state.guard(cdp.call(world)).await?.execution_context_id;
        let options = json!({
        "firstKey": serial << KEY_BITS,
        "entersClosedRoots": config.reach == Reach::All,
        "seesAllSheets": matches!(config.source, Source::Launch),
        });
        let create = cdp.call_as(CallFunctionOnParams {
            execution_context_id: Some(context),
            arguments: Some(vec![CallArgument { value: Some(options), ..Default::default() }]),
            ..CallFunctionOnParams::new(SCRIPT.as_str())
        });
        let collector = Called::into_result(state.guard(create).await?)?.object_id.ok_or(Fault::Navigated)?;
        let (cdp, state, frame) = (cdp.clone(), state.clone(), frame.to_owned());
        Ok(Self { cdp, state, context, unseen: Mutex::default(), collector, serial, frame, document, parent })
    }

    pub(crate) fn cdp(&self) -> &CdpSession {
        &self.cdp
    }

    pub(super) fn frame(&self) -> &str {
        &self.frame
    }

    pub(crate) fn parent(&self) -> Option<(&Arc<Self>, Key)> {
        self.parent.as_ref().map(|(realm, frame)| (realm, *frame))
    }

    pub(crate) fn holds(&self, key: Key) -> bool {
        key.0 >> KEY_BITS == self.serial
    }

    /// Whether its document, and each around it, is still the one that it was installed in.
    pub(crate) fn is_current(&self) -> bool {
        let mut realms =
            std::iter::successors(Some(self), |realm| realm.parent().map(|(parent, _)| &**parent));
        self.state.read(|state| realms.all(|realm| state.document_of(&realm.frame) == realm.document))
    }

    /// Calls one of the scripts' `calls`. It is sent at once, and never sent again.
    pub(crate) fn call<T: DeserializeOwned, I: Serialize>(
        &self,
        name: &str,
        input: I,
    ) -> impl Future<Output = Result<T>> + use<T, I> {
        self.call_with(name, input, Vec::new())
    }

    pub(super) fn call_with<T: DeserializeOwned, I: Serialize>(
        &self,
        name: &str,
        input: I,
        nodes: Vec<Option<RemoteObjectId>>,
    ) -> impl Future<Output = Result<T>> + use<T, I> {
        let answer = self.send(name, json!(input), nodes);
        async { Ok(open_envelope(&answer.await?.value.unwrap_or_default())?) }
    }

    /// A handle by which CDP can name an element.
    pub(crate) async fn handle(&self, key: Key) -> Result<RemoteObjectId> {
        self.send("handle", json!(key), Vec::new()).await?.object_id.ok_or(Fault::Gone)
    }

    pub(super) async fn frame_id(&self, frame: Key) -> Result<String> {
        #[derive(Deserialize)]
        struct Described {
            node: Node,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Node {
            frame_id: Option<String>,
        }

        let describe = DescribeNodeParams {
            object_id: Some(self.handle(frame).await?),
            depth: Some(0),
            ..Default::default()
        };
        self.state.guard(self.cdp.call_as::<Described, _>(describe)).await?.node.frame_id.ok_or(Fault::Gone)
    }

    fn send(
        &self,
        name: &str,
        input: serde_json::Value,
        nodes: Vec<Option<RemoteObjectId>>,
    ) -> impl Future<Output = Result<Remote>> + use<> {
        let values =
            [json!(name), input].map(|value| CallArgument { value: Some(value), ..Default::default() });
        let handles = nodes.into_iter().map(|object_id| CallArgument { object_id, ..Default::default() });
        let call = self.cdp.call_as(CallFunctionOnParams {
            object_id: Some(self.collector.clone()),
            arguments: Some(values.into_iter().chain(handles).collect()),
            await_promise: Some(true),
            ..CallFunctionOnParams::new("function (...input) { return this(...input); }")
        });
        let (state, frame, document) = (self.state.clone(), self.frame.clone(), self.document);
        async move {
            let mut changes = state.subscribe();
            // A promise that a navigation cuts off is not always answered.
            tokio::select! {
                biased;
                called = state.guard(call) => Called::into_result(called?),
                _ = async { changes.wait_for(|state| state.document_of(&frame) != document).await.is_ok() } => Err(Fault::Navigated),
            }
        }
    }
}

impl Called {
    fn into_result(self) -> Result<Remote> {
        self.exception_details
            .map_or(Ok(self.result), |thrown| Err(Fault::Refused(thrown.exception.description)))
    }
}
