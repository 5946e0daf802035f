//! A context's cookies, between CDP's form and that of a login state.

use std::time::{SystemTime, UNIX_EPOCH};

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{BrowserContext, in_time};
use crate::cdp::RawCommand;
use crate::fault::{Fault, Result};
use crate::storage_state::Cookie;

pub(super) async fn all(context: &BrowserContext) -> Result<Vec<Cookie>> {
    let get = RawCommand::new("Storage.getCookies", json!({"browserContextId": context.id()}));
    let mut answer = in_time(context.browser.call(get)).await?;
    Ok(answer["cookies"].as_array_mut().into_iter().flatten().filter_map(from_cdp).collect())
}

/// Sets them one by one, since a bad one would fail a whole list. Returns those that have expired, and those
/// that the browser has refused.
pub(super) async fn set<'a>(context: &BrowserContext, cookies: &'a [Cookie]) -> Result<[Vec<&'a Cookie>; 2]> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let (expired, fresh): (Vec<_>, Vec<_>) =
        cookies.iter().partition(|cookie| (0.0..=now).contains(&cookie.expires));
    let calls = fresh.iter().map(|cookie| {
        let params = json!({"cookies": [to_cdp(cookie)], "browserContextId": context.id()});
        context.browser.call(RawCommand::new("Storage.setCookies", params))
    });
    for answer in in_time(async { Ok(join_all(calls).await) }).await? {
        if let Err(fault @ Fault::Disconnected) = answer {
            return Err(fault);
        }
    }
    // Chromium drops some without a word, such as one with `SameSite=None` that is not secure.
    let kept = all(context).await?;
    let refused = fresh.into_iter().filter(|cookie| !kept.iter().any(|kept| is_same(cookie, kept)));
    Ok([expired, refused.collect()])
}

fn is_same(given: &Cookie, kept: &Cookie) -> bool {
    let is_same_host =
        given.domain.trim_start_matches('.').eq_ignore_ascii_case(kept.domain.trim_start_matches('.'));
    given.name == kept.name && given.value == kept.value && (is_same_host || given.url.is_some())
}

fn to_cdp(cookie: &Cookie) -> Value {
    let mut param = json!({"name": cookie.name, "value": cookie.value, "httpOnly": cookie.http_only, "secure": cookie.secure});
    match &cookie.url {
        Some(url) => param["url"] = json!(url),
        None => (param["domain"], param["path"]) = (json!(cookie.domain), json!(cookie.path)),
    }
    if cookie.expires >= 0.0 {
        param["expires"] = json!(cookie.expires);
    }
    if let Some(same_site) = &cookie.same_site {
        param["sameSite"] = json!(same_site);
    }
    if let Some(site) = &cookie.partition_key {
        let has_ancestor = cookie.has_cross_site_ancestor.unwrap_or(true);
        param["partitionKey"] = json!({"topLevelSite": site, "hasCrossSiteAncestor": has_ancestor});
    }
    param
}

fn from_cdp(cookie: &mut Value) -> Option<Cookie> {
    let fields = cookie.as_object_mut()?;
    if let Some(Value::Object(key)) = fields.get("partitionKey").cloned() {
        fields.insert("partitionKey".to_owned(), key.get("topLevelSite")?.clone());
        fields.insert("_crHasCrossSiteAncestor".to_owned(), key.get("hasCrossSiteAncestor")?.clone());
    }
    Cookie::deserialize(&*cookie).ok()
}
