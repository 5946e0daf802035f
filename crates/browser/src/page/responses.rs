//! The data that a tab's document has fetched. The browser keeps the bodies, within a bound.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide_cdp::cdp::browser_protocol::network;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use url::Url;

use super::Tab;
use crate::cdp::CdpSession;
use crate::config::Reach;
use crate::task::lock;

/// What the browser keeps of all bodies, and of one.
pub(super) const MAX_KEPT_BYTES: i64 = 64 << 20;
pub(super) const MAX_BODY_BYTES: i64 = 16 << 20;
/// The most responses that are kept for one document.
const MAX_RESPONSES: usize = 200;

/// The answer to a script's request.
#[derive(Clone)]
pub(crate) struct Response {
    pub(crate) id: u32,
    pub(crate) url: String,
    pub(crate) status: u16,
    pub(crate) media_type: String,
    document: u64,
    request: String,
    cdp: CdpSession,
}

#[derive(Default)]
pub(super) struct Responses(Mutex<VecDeque<Response>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Received {
    request_id: String,
    r#type: String,
    frame_id: Option<String>,
    response: Head,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    url: String,
    status: u16,
    mime_type: String,
    headers: Map<String, Value>,
}

impl Tab {
    /// Notes a `Network.responseReceived`, if it is data that the agent may see.
    pub(super) fn note_response(&self, cdp: &CdpSession, params: &RawValue) {
        let Ok(Received { request_id, r#type, frame_id, response }) = serde_json::from_str(params.get())
        else {
            return;
        };
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        // Another site's answer is the page's to read only if that site says so.
        let is_readable = origin(&response.url) == origin(&self.url())
            || response.headers.keys().any(|name| name.eq_ignore_ascii_case("access-control-allow-origin"));
        let is_in_reach = self.setup().config.context.reach == Reach::All
            || (is_readable && frame_id.as_deref() == Some(self.target()));
        if matches!(r#type.as_str(), "XHR" | "Fetch") && is_in_reach && !self.setup().observer.is_private() {
            let (Head { url, status, mime_type: media_type, .. }, document) = (response, self.document());
            let mut all = lock(&self.responses.0);
            all.retain(|earlier| earlier.document == document);
            let id = all.back().map_or(1, |last| last.id.saturating_add(1));
            all.push_back(Response {
                id,
                url,
                status,
                media_type,
                document,
                request: request_id,
                cdp: cdp.clone(),
            });
            if all.len() > MAX_RESPONSES {
                all.pop_front();
            }
        }
    }

    /// Follows a `Network.loadingFinished` with an event of our own, `Network.responseBody`, for the HAR.
    pub(super) fn report_body(&self, cdp: &CdpSession, params: &RawValue) {
        let Ok(mut event) = serde_json::from_str::<Value>(params.get()) else { return };
        let (cdp, observer) = (cdp.clone(), Arc::clone(&self.setup().observer));
        tokio::spawn(async move {
            let request = event["requestId"].as_str().unwrap_or_default().to_owned();
            event["text"] = body_of(&cdp, request).await.into();
            if let Ok(event) = serde_json::value::to_raw_value(&event) {
                observer.cdp_event("Network.responseBody", &event, false);
            }
        });
    }

    /// Those of the current document, the oldest first.
    pub(crate) fn responses(&self) -> Vec<Response> {
        let document = self.document();
        lock(&self.responses.0).iter().filter(|response| response.document == document).cloned().collect()
    }
}

impl Response {
    /// `None` if it is no text, has not ended, or was not kept.
    pub(crate) async fn body(&self) -> Option<String> {
        body_of(&self.cdp, self.request.clone()).await
    }
}

async fn body_of(cdp: &CdpSession, request: String) -> Option<String> {
    let answer = cdp.call(network::GetResponseBodyParams::new(request)).await.ok()?;
    if !answer.base64_encoded {
        return Some(answer.body);
    }
    String::from_utf8(BASE64_STANDARD.decode(answer.body).ok()?).ok()
}
