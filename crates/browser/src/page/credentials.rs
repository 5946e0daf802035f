//! Gives a tab's requests the host's headers, and answers challenges with the host's logins.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::{Observation, Prompt, Tab};
use crate::cdp::{CdpSession, RawCommand, decode};
use crate::task::lock;

const MAX_REMEMBERED: usize = 1000;

/// The requests whose challenge was given a login. One that asks again has had it refused.
#[derive(Default)]
pub(super) struct Answered(Mutex<VecDeque<(String, bool)>>);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Paused {
    request_id: String,
    request: Request,
    auth_challenge: Challenge,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    url: String,
    headers: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Challenge {
    source: String,
    origin: String,
}

impl Tab {
    /// The command that lets a `Fetch.requestPaused` go on with the host's headers, if any is for its host and
    /// for its `initiators`. They hold for this hop alone: a redirect is paused anew.
    pub(super) fn continuation_with_headers(
        &self,
        paused: &RawValue,
        initiators: &[String],
    ) -> Option<RawCommand> {
        let context = &self.setup().config.context;
        if context.credentials.headers.is_empty() {
            return None;
        }
        let Paused { request_id, request, .. } = decode(paused)?;
        let added = context.credentials.headers_for(&request.url, initiators, &context.secrets);
        if added.is_empty() {
            return None;
        }
        let is_replaced = |name: &str| added.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name));
        let kept = request.headers.iter().filter(|(name, _)| !is_replaced(name));
        let all = kept.chain(added.iter().map(|(name, value)| (name, value)));
        let headers: Vec<_> = all.map(|(name, value)| json!({"name": name, "value": value})).collect();
        Some(RawCommand::new("Fetch.continueRequest", json!({"requestId": request_id, "headers": headers})))
    }

    /// Answers a `Fetch.authRequired` if the host has a login for it, and says whether it did.
    pub(super) fn answer_with_login(&self, cdp: &CdpSession, challenged: &RawValue) -> bool {
        let Some(Paused { request_id, auth_challenge: challenge, .. }) = decode(challenged) else {
            return false;
        };
        let (context, is_proxy) = (&self.setup().config.context, challenge.source == "Proxy");
        let login = if is_proxy {
            context.proxy().ok().flatten().and_then(|proxy| proxy.login(&context.secrets))
        } else {
            context.credentials.login_for(&challenge.origin, &context.secrets)
        };
        let Some((username, password)) = login else { return false };
        let response = if self.answered().is_first((request_id.clone(), is_proxy)) {
            json!({"response": "ProvideCredentials", "username": username, "password": password})
        } else {
            let prompt = if is_proxy { Prompt::ProxyPassword } else { Prompt::ServerPassword };
            self.setup().observer.observe(Observation::LoginRefused(prompt));
            json!({"response": "CancelAuth"})
        };
        let answer = json!({"requestId": request_id, "authChallengeResponse": response});
        cdp.send(RawCommand::new("Fetch.continueWithAuth", answer));
        true
    }
}

impl Answered {
    fn is_first(&self, challenge: (String, bool)) -> bool {
        let mut answered = lock(&self.0);
        if answered.contains(&challenge) {
            return false;
        }
        if answered.len() == MAX_REMEMBERED {
            answered.pop_front();
        }
        answered.push_back(challenge);
        true
    }
}
