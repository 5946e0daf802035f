//! The sites that a set of logins has been given or has visited, and the last that is known of their local storage. No
//! command lists either, so they are gathered from the tabs' events. It is pure.

use std::collections::{BTreeMap, HashSet};

use pagehand_sanitize::internal::host_of;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::cdp::decode;
use crate::storage_state::{Cookie, Item, MAX_ORIGINS, Origin, web_origin};

const MAX_HOSTS: usize = 10_000;

#[derive(Default)]
pub(super) struct Visits {
    storage: BTreeMap<String, BTreeMap<String, String>>,
    pub(super) has_more_origins: bool,
    /// Of the pages, of the redirects to them, and of their requests within their own sites.
    hosts: HashSet<String>,
}

/// The fields of all the events that are needed.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    frame: Address,
    request: Address,
    storage_id: StorageId,
    key: String,
    new_value: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Address {
    url: String,
    is_same_site: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StorageId {
    /// The origin and a slash. That of storage which is kept apart for another site goes on.
    storage_key: String,
    is_local_storage: bool,
}

impl Visits {
    pub(super) fn apply(&mut self, method: &str, params: &RawValue) {
        let change = method.strip_prefix("DOMStorage.domStorage");
        if change.is_none() && !matches!(method, "Page.frameNavigated" | "Network.requestWillBeSent") {
            return;
        }
        let Some(Event { frame, request, storage_id, key, new_value }) = decode(params) else { return };
        let origin = storage_id.storage_key.strip_suffix('/').filter(|_| storage_id.is_local_storage);
        match (change, origin.and_then(|origin| self.storage.get_mut(origin))) {
            (Some("ItemAdded" | "ItemUpdated"), Some(items)) => drop(items.insert(key, new_value)),
            (Some("ItemRemoved"), Some(items)) => drop(items.remove(&key)),
            (Some("ItemsCleared"), Some(items)) => items.clear(),
            (None, _) if request.is_same_site => self.add_host(&request.url),
            _ => self.add(&frame.url),
        }
    }

    /// Notes that a document at this address has been shown.
    pub(super) fn add(&mut self, address: &str) {
        let Some(origin) = web_origin(address) else { return };
        self.add_host(address);
        if self.storage.len() < MAX_ORIGINS {
            self.storage.entry(origin).or_default();
        } else {
            self.has_more_origins |= !self.storage.contains_key(&origin);
        }
    }

    pub(super) fn set_storage(&mut self, origin: &str, items: &[Item]) {
        self.storage.insert(
            origin.to_owned(),
            items.iter().map(|item| (item.name.clone(), item.value.clone())).collect(),
        );
    }

    pub(super) fn origins(&self) -> Vec<String> {
        self.storage.keys().cloned().collect()
    }

    /// The origins that have any local storage, with it.
    pub(super) fn storage(&self) -> Vec<Origin> {
        let item = |(name, value): (&String, &String)| Item { name: name.clone(), value: value.clone() };
        let filled = self.storage.iter().filter(|(_, items)| !items.is_empty());
        filled
            .map(|(origin, items)| Origin {
                origin: origin.clone(),
                local_storage: items.iter().map(item).collect(),
            })
            .collect()
    }

    pub(super) fn has_site_of(&self, cookie: &Cookie) -> bool {
        self.hosts.iter().any(|host| cookie.is_for(host))
    }

    fn add_host(&mut self, address: &str) {
        if self.hosts.len() < MAX_HOSTS {
            self.hosts.extend(host_of(address));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::value::to_raw_value;
    use serde_json::{Value, json};

    use super::*;

    fn after(events: &[(&str, Value)]) -> Visits {
        let mut visits = Visits::default();
        for (method, params) in events {
            visits.apply(method, &to_raw_value(params).unwrap());
        }
        visits
    }

    #[test]
    fn a_third_party_of_a_page_has_not_been_visited() {
        let request = |url, is_same_site| {
            ("Network.requestWillBeSent", json!({"request": {"url": url, "isSameSite": is_same_site}}))
        };
        let visits =
            after(&[request("https://api.shop.test/", true), request("https://bank.test/pixel", false)]);
        let has = |domain| {
            visits.has_site_of(
                &serde_json::from_value(json!({"name": "a", "value": "", "domain": domain})).unwrap(),
            )
        };
        assert_eq!(
            [".shop.test", "api.shop.test", "shop.test", "bank.test", ".op.test"].map(has),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn local_storage_follows_its_events() {
        let change = |method, storage_key, key| {
            (
                method,
                json!({"storageId": {"storageKey": storage_key, "isLocalStorage": true}, "key": key, "newValue": "1"}),
            )
        };
        let visits = after(&[
            ("Page.frameNavigated", json!({"frame": {"url": "https://a.test/in"}})),
            change("DOMStorage.domStorageItemAdded", "https://a.test/", "old"),
            change("DOMStorage.domStorageItemAdded", "https://a.test/", "token"),
            change("DOMStorage.domStorageItemRemoved", "https://a.test/", "old"),
            change("DOMStorage.domStorageItemAdded", "https://a.test/^0https://b.test", "framed"),
        ]);
        let wanted = json!([{"origin": "https://a.test", "localStorage": [{"name": "token", "value": "1"}]}]);
        assert_eq!(json!(visits.storage()), wanted);
    }
}
