//! The CDP events that bear on a tab's state. Only the fields that we need are decoded, and each may be
//! missing, so that another version of Chromium does no harm.

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Debug, Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub(crate) enum PageEvent {
    #[serde(rename = "Target.attachedToTarget")]
    AttachedToTarget { session_id: String, target_info: TargetInfo },
    #[serde(rename = "Target.detachedFromTarget")]
    DetachedFromTarget { session_id: String },
    #[serde(rename = "Inspector.targetCrashed")]
    TargetCrashed {},
    #[serde(rename = "Page.domContentEventFired")]
    DomContentEventFired {},
    #[serde(rename = "Page.windowOpen")]
    WindowOpen {},
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpening(DialogOpening),
    #[serde(rename = "Page.javascriptDialogClosed")]
    DialogClosed {},
    #[serde(rename = "Page.frameRequestedNavigation")]
    FrameRequestedNavigation(Navigation),
    #[serde(rename = "Page.frameStartedNavigating")]
    FrameStartedNavigating(Navigation),
    #[serde(rename = "Page.frameNavigated")]
    FrameNavigated(FrameNavigated),
    #[serde(rename = "Page.navigatedWithinDocument")]
    NavigatedWithinDocument(Navigation),
    #[serde(rename = "Page.frameAttached")]
    FrameAttached {
        frame_id: String,
        #[serde(default)]
        parent_frame_id: String,
    },
    #[serde(rename = "Page.frameStoppedLoading")]
    FrameStoppedLoading { frame_id: String },
    #[serde(rename = "Page.frameDetached")]
    FrameDetached(FrameDetached),
    #[serde(rename = "Page.fileChooserOpened")]
    FileChooserOpened(FileChooserOpened),
    #[serde(rename = "Input.dragIntercepted")]
    DragIntercepted { data: Value },
    #[serde(rename = "Network.requestWillBeSent")]
    RequestWillBeSent(RequestEvent),
    #[serde(rename = "Network.requestWillBeSentExtraInfo")]
    RequestHeadersSent { request_id: String, headers: RequestHeaders },
    #[serde(rename = "Network.responseReceived")]
    ResponseReceived(ResponseReceived),
    #[serde(rename = "Network.dataReceived")]
    DataReceived { request_id: String },
    #[serde(rename = "Network.loadingFinished", alias = "Network.loadingFailed")]
    LoadingEnded(LoadingEnded),
    #[serde(rename = "Network.webSocketCreated")]
    WebSocketCreated { request_id: String, url: String },
    #[serde(rename = "Network.webSocketHandshakeResponseReceived", alias = "Network.webSocketClosed")]
    WebSocketHandshakeEnded { request_id: String },
    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused(RequestEvent),
    #[serde(rename = "Fetch.authRequired")]
    AuthRequired(AuthRequired),
    #[serde(rename = "Runtime.bindingCalled")]
    BindingCalled { payload: String, execution_context_id: i64 },
    #[serde(rename = "Runtime.consoleAPICalled")]
    ConsoleApiCalled(ConsoleApiCalled),
    #[serde(rename = "Runtime.exceptionThrown")]
    ExceptionThrown { exception_details: ExceptionDetails },
}

impl PageEvent {
    /// `None` for an event that we do not need, or that no longer fits its type.
    pub(crate) fn decode(method: &str, params: &RawValue) -> Option<Self> {
        let tagged = MapDeserializer::<_, serde_json::Error>::new(std::iter::once((method, params)));
        Self::deserialize(MapAccessDeserializer::new(tagged)).ok()
    }
}

macro_rules! params {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(crate) struct $name {
            $($(#[$attribute])* pub(super) $field: $kind),*
        }
    )*};
}

params! {
    TargetInfo { target_id: String, r#type: String }
    DialogOpening { r#type: String, message: String, default_prompt: String, url: String }
    Navigation { frame_id: String, url: String, disposition: String, navigation_type: String }
    FrameNavigated { r#type: String, frame: Frame }
    Frame { id: String, url: String, url_fragment: String, unreachable_url: Option<String> }
    FrameDetached { frame_id: String, reason: String }
    FileChooserOpened { mode: String, backend_node_id: Option<i64> }
    RequestEvent {
        #[serde(alias = "resourceType")]
        r#type: String,
        frame_id: String, request_id: String, loader_id: String, network_id: String, request: Request,
        response_status_code: Option<u16>, response_error_reason: Option<String>, response_headers: Vec<Header>
    }
    Header { name: String, value: String }
    AuthRequired { request_id: String, auth_challenge: AuthChallenge }
    AuthChallenge { source: String, origin: String, realm: String }
    Request { url: String, method: String, post_data: String, headers: RequestHeaders }
    RequestHeaders {
        #[serde(rename = "Referer")] referer: Option<String>,
        #[serde(alias = "Sec-Fetch-Mode", alias = "sec-fetch-mode")] mode: String,
        #[serde(alias = "Sec-Fetch-Dest", alias = "sec-fetch-dest")] destination: String,
        #[serde(alias = "Sec-Fetch-Site", alias = "sec-fetch-site")] site: String
    }
    ResponseReceived { r#type: String, frame_id: String, request_id: String, response: Response }
    Response { url: String, status: u16, mime_type: String }
    LoadingEnded { request_id: String, error_text: String, canceled: bool }
    ConsoleApiCalled { r#type: String, args: Vec<RemoteObject> }
    ExceptionDetails { text: String, exception: RemoteObject }
    RemoteObject { value: Value, description: Option<String> }
}

impl RequestHeaders {
    /// Whether a script sent the request to another origin in such a way that it cannot read the answer.
    pub(super) fn is_beacon(&self) -> bool {
        self.mode == "no-cors" && self.destination == "empty" && self.site != "same-origin"
    }
}

impl RemoteObject {
    pub(super) fn into_text(self) -> String {
        match self.value {
            Value::String(text) => text,
            other => self.description.unwrap_or_else(|| other.to_string()),
        }
    }
}
