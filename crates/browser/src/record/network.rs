//! Puts CDP's network events together into exchanges of a request and a response. It is pure.

use std::collections::{BTreeMap, HashMap, VecDeque};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cdp::decode;

/// The most requests that wait to be written. Past it, the oldest counts as ended.
const MAX_RUNNING: usize = 2000;
/// The largest body of a request or a response that is kept.
pub(super) const MAX_BODY_BYTES: usize = 1 << 20;
/// Chromium follows 20 redirects.
const MAX_HOPS: usize = 32;

/// Values of one name are joined by line breaks.
pub(super) type Headers = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct NetworkLog {
    running: HashMap<String, Chain>,
    finished: Vec<Chain>,
    last_serial: u64,
    /// Whether a request that has ended well is complete only with its `responseBody`.
    pub(super) awaits_bodies: bool,
}

/// A request with its redirects, which all have one id.
#[derive(Default)]
struct Chain {
    serial: u64,
    hops: Vec<Exchange>,
    /// What the network stack really sent and got. It comes in order, but not in step with the other events.
    sent: VecDeque<Headers>,
    received: VecDeque<(u16, Headers)>,
    /// From `Fetch`, which has more of a body than `Network` does.
    body: Option<Body>,
    has_ended: bool,
    awaits_body: bool,
    /// Whether any of it began while a person had the page.
    is_private: bool,
}

#[derive(Debug, Default)]
pub(super) struct Exchange {
    /// Seconds since 1970.
    pub(super) wall_time: f64,
    /// Seconds on the browser's own clock.
    pub(super) started: f64,
    pub(super) answered: Option<f64>,
    pub(super) ended: Option<f64>,
    pub(super) resource_type: String,
    pub(super) request: Request,
    pub(super) body: Option<Body>,
    pub(super) response: Option<Response>,
    pub(super) content_bytes: u64,
    /// The response's body, if it was asked for.
    pub(super) content: Option<Body>,
    pub(super) failure: Option<String>,
    /// Whether it went to the network, and not to a cache or a service worker.
    has_extra_info: bool,
    is_from_cache: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Body {
    Bytes(Vec<u8>),
    /// It is too large, or the browser did not hand it over.
    Missing,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Request {
    pub(super) url: String,
    pub(super) method: String,
    pub(super) headers: Headers,
    has_post_data: bool,
    post_data_entries: Vec<BodyPart>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct BodyPart {
    /// A file's part has none.
    bytes: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Response {
    pub(super) status: u16,
    pub(super) status_text: String,
    pub(super) headers: Headers,
    pub(super) mime_type: String,
    pub(super) protocol: String,
}

/// The fields of all the events that are needed.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NetworkEvent {
    request_id: String,
    network_id: Option<String>,
    timestamp: f64,
    wall_time: f64,
    r#type: String,
    request: Request,
    response: Response,
    redirect_response: Option<Response>,
    #[serde(alias = "redirectHasExtraInfo")]
    has_extra_info: bool,
    headers: Headers,
    status_code: u16,
    data_length: u64,
    error_text: Option<String>,
    text: Option<String>,
}

impl NetworkLog {
    pub(super) fn apply(&mut self, method: &str, params: &RawValue, is_private: bool) {
        let Some(name) =
            method.strip_prefix("Network.").or((method == "Fetch.requestPaused").then_some("paused"))
        else {
            return;
        };
        let Some(mut event) = decode::<NetworkEvent>(params) else { return };
        let id = event.network_id.take().unwrap_or_else(|| std::mem::take(&mut event.request_id));
        let may_be_first = match name {
            "requestWillBeSent" => event.request.url.starts_with("http"),
            "paused" => event.request.has_post_data,
            _ => name == "requestWillBeSentExtraInfo",
        };
        if may_be_first && !self.running.contains_key(&id) {
            self.make_room();
            self.last_serial += 1;
            self.running.insert(id.clone(), Chain { serial: self.last_serial, ..Chain::default() });
        }
        let Some(chain) = self.running.get_mut(&id) else { return };
        chain.is_private |= is_private && may_be_first;
        chain.awaits_body |= self.awaits_bodies && name == "loadingFinished";
        chain.apply(name, event);
        if chain.is_complete() {
            self.finished.extend(self.running.remove(&id));
        }
    }

    /// How many requests are ready to be taken.
    pub(super) fn finished(&self) -> usize {
        self.finished.len()
    }

    /// The exchanges that have ended, or `all` that have begun, in the order in which they began.
    pub(super) fn take(&mut self, all: bool) -> Vec<Exchange> {
        let mut chains = std::mem::take(&mut self.finished);
        chains.extend(self.running.extract_if(|_, _| all).map(|(_, chain)| chain));
        chains.sort_by_key(|chain| chain.serial);
        chains.into_iter().filter(|chain| !chain.is_private).flat_map(Chain::into_exchanges).collect()
    }

    fn make_room(&mut self) {
        if self.running.len() >= MAX_RUNNING {
            let oldest = self.running.iter().min_by_key(|(_, chain)| chain.serial).map(|(id, _)| id.clone());
            self.finished.extend(oldest.and_then(|id| self.running.remove(&id)));
        }
    }
}

impl Chain {
    fn apply(&mut self, name: &str, mut event: NetworkEvent) {
        match (name, self.hops.last_mut()) {
            ("requestWillBeSent", last) => {
                match (last, event.redirect_response) {
                    (Some(last), Some(redirect)) => {
                        (last.response, last.has_extra_info) = (Some(redirect), event.has_extra_info);
                        (last.answered, last.ended) = (Some(event.timestamp), Some(event.timestamp));
                    }
                    // A request that starts over is announced again.
                    _ => drop(self.hops.pop_if(|last| last.response.is_none())),
                }
                let (body, request) = (event.request.take_body(), event.request);
                let (wall_time, started, resource_type) = (event.wall_time, event.timestamp, event.r#type);
                if self.hops.len() < MAX_HOPS {
                    self.hops.push(Exchange {
                        wall_time,
                        started,
                        resource_type,
                        request,
                        body,
                        ..Exchange::default()
                    });
                }
            }
            ("paused", _) => {
                self.body =
                    event.request.take_body().filter(|body| *body != Body::Missing).or(self.body.take())
            }
            ("requestWillBeSentExtraInfo", _) if self.sent.len() < MAX_HOPS => {
                self.sent.push_back(event.headers)
            }
            ("responseReceivedExtraInfo", _) if self.received.len() < MAX_HOPS => {
                self.received.push_back((event.status_code, event.headers));
            }
            ("requestServedFromCache", Some(last)) => last.is_from_cache = true,
            ("responseReceived", Some(last)) => {
                (last.response, last.answered) = (Some(event.response), Some(event.timestamp));
                last.has_extra_info = event.has_extra_info;
            }
            ("responseBody", last) => {
                if let Some(last) = last {
                    let text = event.text.filter(|text| text.len() <= MAX_BODY_BYTES);
                    last.content = Some(text.map_or(Body::Missing, |text| Body::Bytes(text.into_bytes())));
                }
                self.awaits_body = false;
            }
            ("dataReceived", Some(last)) => {
                last.content_bytes = last.content_bytes.saturating_add(event.data_length)
            }
            ("loadingFinished" | "loadingFailed", last) => {
                if let Some(last) = last {
                    (last.ended, last.failure) = (Some(event.timestamp), event.error_text);
                }
                self.has_ended = true;
            }
            _ => {}
        }
    }

    fn is_complete(&self) -> bool {
        let due = self.hops.iter().filter(|hop| hop.went_out()).count();
        self.has_ended && !self.awaits_body && self.sent.len() >= due && self.received.len() >= due
    }

    fn into_exchanges(mut self) -> Vec<Exchange> {
        for hop in &mut self.hops {
            if hop.body.is_some() && self.body.is_some() {
                hop.body.clone_from(&self.body);
            }
            if !hop.went_out() && hop.response.is_some() {
                continue;
            }
            if let Some(sent) = self.sent.pop_front() {
                hop.request.headers = sent;
            }
            if let Some((status, headers)) = self.received.pop_front() {
                // The page is told 200 where the server said 304, and hears nothing of a response that CORS forbids.
                let response = hop.response.get_or_insert_default();
                if response.status != status {
                    (response.status, response.status_text) = (status, String::new());
                }
                response.headers = headers;
            }
        }
        self.hops
    }
}

impl Exchange {
    fn went_out(&self) -> bool {
        self.has_extra_info && !self.is_from_cache
    }
}

impl Request {
    fn take_body(&mut self) -> Option<Body> {
        let parts = std::mem::take(&mut self.post_data_entries);
        let mut body = Vec::new();
        for bytes in parts.iter().filter_map(|part| part.bytes.as_ref()) {
            if body.len() + bytes.len() / 4 * 3 > MAX_BODY_BYTES + 2
                || BASE64_STANDARD.decode_vec(bytes, &mut body).is_err()
            {
                return Some(Body::Missing);
            }
        }
        self.has_post_data.then_some(if body.is_empty() { Body::Missing } else { Body::Bytes(body) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::to_raw_value;
    use serde_json::{Value, json};

    use super::*;

    fn apply(log: &mut NetworkLog, name: &str, mut params: Value, is_private: bool) {
        params["requestId"] = json!("1");
        log.apply(&format!("Network.{name}"), &to_raw_value(&params).unwrap(), is_private);
    }

    fn redirected_post(log: &mut NetworkLog, is_private: bool) {
        let post = json!({"url": "http://a.test/in", "method": "POST", "hasPostData": true, "postDataEntries": [{"bytes": "YT0x"}]});
        apply(log, "requestWillBeSentExtraInfo", json!({"headers": {"hop": "1"}}), is_private);
        apply(log, "requestWillBeSent", json!({"request": post}), is_private);
        let next = json!({"url": "http://a.test/home", "method": "GET"});
        apply(
            log,
            "requestWillBeSent",
            json!({"request": next, "redirectResponse": {"status": 302}, "redirectHasExtraInfo": true}),
            false,
        );
        apply(
            log,
            "responseReceivedExtraInfo",
            json!({"statusCode": 302, "headers": {"Set-Cookie": "a=1"}}),
            false,
        );
        apply(log, "responseReceived", json!({"response": {"status": 200}, "hasExtraInfo": true}), false);
        apply(log, "loadingFinished", json!({}), false);
        apply(log, "requestWillBeSentExtraInfo", json!({"headers": {"hop": "2"}}), false);
    }

    #[test]
    fn each_hop_gets_the_headers_that_were_sent_for_it_however_late_they_come() {
        let mut log = NetworkLog::default();
        redirected_post(&mut log, false);
        assert!(log.take(false).is_empty());
        apply(&mut log, "responseReceivedExtraInfo", json!({"statusCode": 200, "headers": {}}), false);
        let hops = log.take(false);
        let facts = |hop: &Exchange| {
            (
                hop.request.headers["hop"].clone(),
                hop.body.clone(),
                hop.response.as_ref().unwrap().headers.len(),
            )
        };
        let wanted = [("1".to_owned(), Some(Body::Bytes(b"a=1".to_vec())), 1), ("2".to_owned(), None, 0)];
        assert_eq!(hops.iter().map(facts).collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn what_a_person_began_stays_out_though_it_goes_on_after_them() {
        let mut log = NetworkLog::default();
        redirected_post(&mut log, true);
        assert!(log.take(true).is_empty());
    }
}
