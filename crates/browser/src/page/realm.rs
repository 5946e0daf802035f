//! Our scripts in one document and the frames of its origin, in a world that the page cannot see.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use chromiumoxide_cdp::cdp::browser_protocol::dom::DescribeNodeParams;
use chromiumoxide_cdp::cdp::browser_protocol::page::CreateIsolatedWorldParams;
use chromiumoxide_cdp::cdp::browser_protocol::performance;
use chromiumoxide_cdp::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, ExecutionContextId, RemoteObjectId,
};
use pagehand_dom_reader::internal::{Key, open_envelope};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::calls::scripts;
use super::cdp_facts::CdpFacts;
use super::shared_state::SharedState;
use crate::cdp::CdpSession;
use crate::config::{Config, Reach};
use crate::fault::{Fault, Result};

/// Each realm has this many bits of keys to itself, so a key tells which realm holds its element.
const KEY_BITS: u32 = 26;

/// Handles of nodes in the page. A node that has gone, or has another origin, has none.
pub(super) type Handles = Vec<Option<RemoteObjectId>>;

pub(crate) struct Realm {
    pub(super) cdp: CdpSession,
    pub(super) state: SharedState,
    pub(super) context: ExecutionContextId,
    pub(super) cdp_facts: Mutex<CdpFacts>,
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
    result: RemoteObject,
    exception_details: Option<Thrown>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RemoteObject {
    value: Option<String>,
    description: String,
    pub(super) object_id: Option<RemoteObjectId>,
}

#[derive(Deserialize)]
struct Thrown {
    #[serde(default)]
    exception: RemoteObject,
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
            world_name: Some(scripts::WORLD.to_owned()),
            ..CreateIsolatedWorldParams::new(frame.to_owned())
        };
        // For the counts that a `LayoutRevision` is made of.
        cdp.send(performance::EnableParams::default());
        let context = state.unless_interrupted(cdp.call(world)).await?.execution_context_id;
        let options = json!({
            "firstKey": serial << KEY_BITS,
            "entersClosedRoots": config.context.reach == Reach::All,
            "sensitiveFields": config.context.sensitive_fields,
            "ordinaryFields": config.context.ordinary_fields,
            "internalsChannel": *scripts::INTERNALS_CHANNEL,
            "timerChannel": *scripts::TIMER_CHANNEL,
        });
        let create = cdp.call_as(CallFunctionOnParams {
            execution_context_id: Some(context),
            arguments: Some(vec![CallArgument { value: Some(options), ..Default::default() }]),
            ..CallFunctionOnParams::new(scripts::REALM)
        });
        let collector = Called::into_result(state.unless_interrupted(create).await?)?
            .object_id
            .ok_or(Fault::Navigated)?;
        let (cdp, state, frame) = (cdp.clone(), state.clone(), frame.to_owned());
        Ok(Self {
            cdp,
            state,
            context,
            cdp_facts: Mutex::default(),
            collector,
            serial,
            frame,
            document,
            parent,
        })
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

    /// Calls one of the scripts' `calls`. It is sent at once, and never sent again. Use the typed methods.
    pub(super) fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        input: serde_json::Value,
        nodes: Handles,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let answer = self.send(name, input, nodes);
        async { Ok(open_envelope(&answer.await?.value.unwrap_or_default())?) }
    }

    /// A handle by which CDP can name an element.
    pub(super) async fn handle(&self, key: Key) -> Result<RemoteObjectId> {
        self.send("handle", json!([key]), Vec::new()).await?.object_id.ok_or(Fault::Gone)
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
        self.state
            .unless_interrupted(self.cdp.call_as::<Described, _>(describe))
            .await?
            .node
            .frame_id
            .ok_or(Fault::Gone)
    }

    fn send(
        &self,
        name: &str,
        input: serde_json::Value,
        nodes: Handles,
    ) -> impl Future<Output = Result<RemoteObject>> + use<> {
        // The input travels as text, since an extension's debugger drops each `null` of an argument.
        let values = [json!(name), input.to_string().into()]
            .map(|value| CallArgument { value: Some(value), ..Default::default() });
        let handles = nodes.into_iter().map(|object_id| CallArgument { object_id, ..Default::default() });
        let call = self.cdp.call_as(CallFunctionOnParams {
            object_id: Some(self.collector.clone()),
            arguments: Some(values.into_iter().chain(handles).collect()),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(
                "function (name, input, ...nodes) { return this(name, ...JSON.parse(input), ...nodes); }",
            )
        });
        let (state, frame, document) = (self.state.clone(), self.frame.clone(), self.document);
        async move {
            let mut changes = state.subscribe();
            // A promise that a navigation cuts off is not always answered.
            tokio::select! {
                biased;
                called = state.unless_interrupted(call) => Called::into_result(called?),
                _ = async { changes.wait_for(|state| state.document_of(&frame) != document).await.is_ok() } => Err(Fault::Navigated),
            }
        }
    }
}

impl Called {
    fn into_result(self) -> Result<RemoteObject> {
        self.exception_details
            .map_or(Ok(self.result), |thrown| Err(Fault::Refused(thrown.exception.description)))
    }
}
