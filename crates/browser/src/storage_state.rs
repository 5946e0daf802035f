//! Cookies and local storage, in the format of Playwright's `storageState`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pagehand_sanitize::internal::{decode_text, quoted, scrub_line};
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::files::{read_file, replace_private_file};

/// A larger file is refused.
const MAX_FILE_MEBIBYTES: u64 = 64;
/// The most origins that a state holds. Each costs a page load when it is read or written.
pub(crate) const MAX_ORIGINS: usize = 500;
const FORMAT: &str = r#"The format is Playwright's: {"cookies": […], "origins": […]}."#;

/// A session's logins: its cookies and local storage. Playwright reads and writes the same files.
///
/// Whoever has one is signed in, so keep it as you would a password. `Debug` shows no value, and clones are cheap.
///
/// ```
/// use pagehand::StorageState;
///
/// let file = br#"{"cookies": [], "origins": [{"origin": "https://example.com", "indexedDB": [{}]}]}"#;
/// let state = StorageState::from_json(file)?;
/// assert_eq!(state.skipped(), [r#""indexedDB" of https://example.com, which is not supported"#]);
/// # Ok::<(), pagehand::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct StorageState(pub(crate) Arc<Contents>);

#[derive(Clone, Default)]
pub(crate) struct Contents {
    pub(crate) cookies: Vec<Cookie>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) skipped: Vec<String>,
    pub(crate) unloaded: Unloaded,
    /// The file that it was read from, behind any links.
    pub(crate) source: Option<PathBuf>,
}

/// The parts of a file that no browser is given. They are written back as they were.
#[derive(Clone, Default)]
pub(crate) struct Unloaded {
    pub(crate) cookies: Vec<Value>,
    /// Whole entries, and entries without their local storage.
    origins: Vec<Value>,
    other_keys: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cookie {
    pub(crate) name: String,
    pub(crate) value: String,
    #[serde(default)]
    pub(crate) domain: String,
    #[serde(default = "root")]
    pub(crate) path: String,
    /// It may stand in for the domain and the path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    /// Seconds since 1970, or -1 for a cookie that ends with the session.
    #[serde(default = "never")]
    pub(crate) expires: f64,
    #[serde(default)]
    pub(crate) http_only: bool,
    #[serde(default)]
    pub(crate) secure: bool,
    #[serde(default, serialize_with = "lax_if_unset")]
    pub(crate) same_site: Option<String>,
    /// The top-level site of a partitioned cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) partition_key: Option<String>,
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub(crate) has_cross_site_ancestor: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Origin {
    pub(crate) origin: String,
    #[serde(default)]
    pub(crate) local_storage: Vec<Item>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl StorageState {
    /// Reads the JSON, in UTF-8 or UTF-16. What cannot be used is [skipped](Self::skipped), and is written back as it
    /// was when the state is saved.
    ///
    /// # Errors
    ///
    /// `InvalidInput` unless it is an object with a list of `cookies` or of `origins`, and 500 origins at most.
    /// No message quotes a value.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        let invalid = |problem: String| {
            Error::new(ErrorKind::InvalidInput, format!("The login state {problem}. {FORMAT}"))
        };
        let file: Value = serde_json::from_str(&decode_text(bytes)?).map_err(|error| {
            invalid(format!("is not JSON at line {}, column {}", error.line(), error.column().max(1)))
                .caused_by(error)
        })?;
        if file["cookies"].is_null() && file["origins"].is_null() {
            return Err(invalid("has neither cookies nor origins".to_owned()));
        }
        let list = |key: &str| match &file[key] {
            Value::Null => Ok(&[][..]),
            Value::Array(list) => Ok(list.as_slice()),
            _ => Err(invalid(format!("has {key} that are no list"))),
        };
        let mut contents = Contents::default();
        for (index, cookie) in list("cookies")?.iter().enumerate() {
            match Cookie::deserialize(cookie) {
                Ok(cookie) if !cookie.domain.is_empty() || cookie.url.is_some() => {
                    contents.cookies.push(cookie)
                }
                _ => {
                    contents.skipped.push(format!("cookie number {}, which is malformed", index + 1));
                    contents.unloaded.cookies.push(cookie.clone());
                }
            }
        }
        for (index, origin) in list("origins")?.iter().enumerate() {
            contents.add_origin(index, origin);
        }
        if contents.origins.len() > MAX_ORIGINS {
            return Err(invalid(format!("has more than {MAX_ORIGINS} origins")));
        }
        contents.unloaded.other_keys = contents.skip_other_keys(&file, &["cookies", "origins"], "");
        Ok(Self(Arc::new(contents)))
    }

    /// Reads a file of 64 MiB at most. It blocks.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if it cannot be read, or as for [`from_json`](Self::from_json).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut state = Self::from_json(&read_file(path, MAX_FILE_MEBIBYTES)?)
            .map_err(|error| error.context(format!("{}: ", path.display())))?;
        Arc::make_mut(&mut state.0).source = path.canonicalize().ok();
        Ok(state)
    }

    /// Replaces a file at one stroke, for its owner only. A symbolic link is followed. It blocks.
    ///
    /// # Errors
    ///
    /// `Storage` if it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        replace_private_file(path.as_ref(), format!("{:#}\n", json!(self)).as_bytes())
    }

    /// The parts of the file or the session that this does not hold, each with the reason, in words for a person.
    pub fn skipped(&self) -> &[String] {
        &self.0.skipped
    }
}

impl Contents {
    fn add_origin(&mut self, index: usize, entry: &Value) {
        let parsed = Origin::deserialize(entry).ok();
        match parsed.and_then(|origin| Some(Origin { origin: web_origin(&origin.origin)?, ..origin })) {
            Some(origin) => {
                let mut rest = self.skip_other_keys(
                    entry,
                    &["origin", "localStorage"],
                    &format!(" of {}", origin.origin),
                );
                if !rest.is_empty() {
                    rest.extend([
                        ("origin".to_owned(), json!(origin.origin)),
                        ("localStorage".to_owned(), json!([])),
                    ]);
                    self.unloaded.origins.push(rest.into());
                }
                self.origins.extend(Some(origin).filter(|origin| !origin.local_storage.is_empty()));
            }
            None => {
                self.skipped
                    .push(format!("origin number {}, which is malformed or not http or https", index + 1));
                self.unloaded.origins.push(entry.clone());
            }
        }
    }

    /// Returns the keys of `object` that are not `known`, with their values.
    fn skip_other_keys(&mut self, object: &Value, known: &[&str], place: &str) -> Map<String, Value> {
        let is_empty = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        let mut others = object.as_object().cloned().unwrap_or_default();
        others.retain(|key, value| !known.contains(&key.as_str()) && !is_empty(value));
        self.skipped
            .extend(others.keys().map(|key| format!("{}{place}, which is not supported", short(key))));
        others
    }

    /// Playwright's format, with the parts that were not loaded in their places.
    fn to_json(&self) -> Value {
        let is_replaced = |old: &Value| {
            self.cookies
                .iter()
                .any(|new| old["name"] == new.name && old["domain"] == new.domain && old["path"] == new.path)
        };
        let kept = self.unloaded.cookies.iter().filter(|old| !is_replaced(old)).cloned();
        let cookies: Vec<_> = self.cookies.iter().map(|cookie| json!(cookie)).chain(kept).collect();
        let mut origins = self.unloaded.origins.clone();
        for origin in &self.origins {
            match origins.iter_mut().find(|entry| entry["origin"] == origin.origin) {
                Some(entry) => entry["localStorage"] = json!(origin.local_storage),
                None => origins.push(json!(origin)),
            }
        }
        let known = [("cookies".to_owned(), cookies.into()), ("origins".to_owned(), origins.into())];
        known.into_iter().chain(self.unloaded.other_keys.clone()).collect::<Map<_, _>>().into()
    }
}

impl Cookie {
    /// Whether a request to `host` would carry it.
    pub(crate) fn is_for(&self, host: &str) -> bool {
        host == self.domain.trim_start_matches('.')
            || (self.domain.starts_with('.') && host.ends_with(&self.domain))
    }

    /// Names it without its value.
    pub(crate) fn label(&self) -> String {
        let host = self.url.as_deref().and_then(web_origin).unwrap_or_else(|| self.domain.clone());
        format!("the cookie {} of {}", short(&self.name), scrub_line(&host, 100, &Secrets::none()))
    }
}

/// The origin of an http or https address.
pub(crate) fn web_origin(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}

fn short(name: &str) -> String {
    quoted(&scrub_line(name, 60, &Secrets::none()))
}

fn root() -> String {
    "/".to_owned()
}

fn never() -> f64 {
    -1.0
}

/// The format needs a word, and Chromium treats a cookie that has none nearly so.
fn lax_if_unset<S: Serializer>(same_site: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(same_site.as_deref().unwrap_or("Lax"))
}

impl Serialize for StorageState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_json().serialize(serializer)
    }
}

impl fmt::Debug for StorageState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("StorageState");
        fields
            .field("cookies", &self.0.cookies.len())
            .field("origins", &self.0.origins.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_used_is_named_and_the_rest_is_kept() {
        let file = json!({
            "cookies": [{"name": "sid", "value": "plum", "domain": "a.test"}, {"name": "x", "value": "plum"}, 7],
            "origins": [
                {"origin": "https://A.test:443/", "localStorage": [{"name": "k", "value": "plum"}], "indexedDB": []},
                {"origin": "file://"},
            ],
            "sessionStorage": {"k": "plum"},
        });
        let state = StorageState::from_json(format!("\u{feff}{file}").as_bytes()).unwrap();
        let skipped = [
            "cookie number 2, which is malformed",
            "cookie number 3, which is malformed",
            "origin number 2, which is malformed or not http or https",
            "\"sessionStorage\", which is not supported",
        ];
        assert_eq!(state.skipped(), skipped);
        assert_eq!(
            json!(state)["origins"],
            json!([{"origin": "file://"}, {"origin": "https://a.test", "localStorage": [{"name": "k", "value": "plum"}]}])
        );
        assert_eq!(
            [&json!(state)["sessionStorage"], &json!(state)["cookies"][2]],
            [&file["sessionStorage"], &json!(7)]
        );
        assert_eq!(json!(state)["cookies"][0]["sameSite"], "Lax");
        assert!(!format!("{state:?}").contains("plum"));
    }

    #[test]
    fn an_origin_keeps_its_other_parts_whatever_becomes_of_its_local_storage() {
        let entry = json!({"indexedDB": [{"name": "auth"}], "origin": "https://a.test", "localStorage": [{"name": "k", "value": "1"}]});
        let mut state = StorageState::from_json(json!({"origins": [entry]}).to_string().as_bytes()).unwrap();
        assert_eq!(json!(state)["origins"], json!([entry]));
        Arc::make_mut(&mut state.0).origins.clear();
        assert_eq!(json!(state)["origins"][0]["indexedDB"], entry["indexedDB"]);
    }

    #[test]
    fn another_kind_of_file_is_refused_and_not_quoted() {
        for file in ["", "plum", r#"[{"name": "plum"}]"#, r#"{"cookies": "plum"}"#, r#"{"plum": 1}"#] {
            let error = StorageState::from_json(file.as_bytes()).unwrap_err().to_string();
            assert!(error.contains("The login state") && !error.contains("plum"), "{error}");
        }
    }
}
