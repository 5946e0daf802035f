//! [HAR 1.2](http://www.softwareishard.com/blog/har-12-spec/). The file is whole JSON at every moment.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::is_token;
use serde_json::{Value, json};

use super::appended_file::AppendedFile;
use super::claim::{Occupant, first_free, occupant};
use super::network::{Body, Exchange, Headers, Response};
use super::redact::{MASK, Redactor};
use crate::event::timestamp;
use crate::files::{behind_links, cannot_write, numbered};

const START: &str = r#"{"log":{"version":"1.2","creator":{"name":"pagehand""#;
/// Entries past this size are counted, and left out.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// A shorter value of a cookie, such as `en`, would match all over a request.
const MIN_ECHOED_COOKIE: usize = 12;

pub(super) struct HarFile {
    path: PathBuf,
    file: AppendedFile,
    limit: u64,
    written: u64,
    left_out: u64,
}

impl HarFile {
    /// An earlier run's file moves to `NAME-earlier-N.har`. Beside one that is still running, this is `NAME-N.har`.
    pub(super) fn create(path: &Path) -> Result<Self, Error> {
        let create = || {
            let mut path = behind_links(path);
            match occupant(&path, &[START])? {
                Occupant::None => {}
                Occupant::EarlierRecord => std::fs::rename(
                    &path,
                    first_free(1, |number| numbered(&path, format_args!("earlier-{number}")))?,
                )?,
                Occupant::RunningRecord => path = first_free(2, |number| numbered(&path, number))?,
            }
            let head = format!(r#"{START},"version":"{}"}},"entries":["#, env!("CARGO_PKG_VERSION"));
            let file = AppendedFile::create(&path, &head, &ending(0))?;
            Ok(Self { path, file, limit: MAX_FILE_BYTES, written: 0, left_out: 0 })
        };
        create().map_err(|error| cannot_write(path, error))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn release(&self) {
        self.file.release();
    }

    /// Leaves nothing beside the file, in case the process ends before this is dropped.
    pub(super) fn tidy(&mut self) {
        self.file.tidy();
    }

    pub(super) fn append(
        &mut self,
        exchanges: &[Exchange],
        redactor: &Redactor,
        with_cookies: bool,
    ) -> Result<(), Error> {
        let (mut text, mut written) = (String::new(), self.written);
        for exchange in exchanges {
            let entry = (self.left_out == 0)
                .then(|| Entry::new(exchange, redactor, with_cookies).to_json().to_string());
            match entry.filter(|entry| self.file.len() + (text.len() + entry.len()) as u64 <= self.limit) {
                Some(entry) => {
                    text.extend([if written == 0 { "\n" } else { ",\n" }, &entry]);
                    written += 1;
                }
                None => self.left_out += 1,
            }
        }
        if !exchanges.is_empty() {
            self.file
                .append(&text, &ending(self.left_out))
                .map_err(|error| cannot_write(&self.path, error))?;
            self.written = written;
        }
        Ok(())
    }
}

/// What follows the last entry.
fn ending(left_out: u64) -> String {
    let comment = match left_out {
        0 => String::new(),
        count => {
            format!(r#","comment":"The last {count} requests are left out, past the limit of 256 MiB.""#)
        }
    };
    format!("\n]{comment}}}}}\n")
}

/// One exchange, with what hides its private parts.
struct Entry<'a> {
    exchange: &'a Exchange,
    redactor: Redactor,
    with_cookies: bool,
}

impl<'a> Entry<'a> {
    fn new(exchange: &'a Exchange, redactor: &Redactor, with_cookies: bool) -> Self {
        let mut redactor = redactor.clone();
        if !with_cookies {
            // A page often copies a cookie into a header or a form. One that holds a language or a search is no secret.
            let set = exchange.response.iter().flat_map(|response| set_cookies(&response.headers));
            let cookies = sent_cookies(&exchange.request.headers).chain(set);
            let tokens = cookies
                .filter(|(name, value)| value.len() >= MIN_ECHOED_COOKIE && is_token_cookie(name, value));
            redactor.masks = redactor.masks.also_masking(MASK, tokens.map(|(_, value)| value));
        }
        Self { exchange, redactor, with_cookies }
    }

    fn to_json(&self) -> Value {
        let Exchange { wall_time, started, answered, ended, resource_type, response, failure, .. } =
            self.exchange;
        let span = |from: f64, to: Option<f64>| to.map_or(0.0, |to| ((to - from) * 1000.0).round().max(0.0));
        let (wait, receive) =
            (span(*started, answered.or(*ended)), answered.map_or(0.0, |answered| span(answered, *ended)));
        let began = UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(*wall_time).unwrap_or_default());
        let none = Response::default();
        let response = response.as_ref().unwrap_or(&none);
        let mut entry = json!({
            "startedDateTime": timestamp(began.unwrap_or(UNIX_EPOCH)), "time": wait + receive,
            "request": self.request(response), "response": self.response(response),
            "cache": {}, "timings": {"send": 0, "wait": wait, "receive": receive},
            "_resourceType": resource_type.to_ascii_lowercase(),
        });
        match &self.exchange.content {
            Some(Body::Bytes(bytes)) => {
                let text = self.redactor.body(&response.mime_type, &String::from_utf8_lossy(bytes));
                entry["response"]["content"]["text"] = text.into();
            }
            Some(Body::Missing) => {
                entry["response"]["content"]["comment"] =
                    "It is no text, is over 1 MiB, or was gone with its page.".into();
            }
            None => {}
        }
        if let Some(failure) = failure.as_deref().or(ended.is_none().then_some("it had not ended")) {
            entry["response"]["_failureText"] = failure.into();
        }
        entry
    }

    fn request(&self, response: &Response) -> Value {
        let Exchange { request, body, .. } = self.exchange;
        let url = self.redactor.url(&request.url);
        let mut json = json!({
            "method": request.method, "url": url, "httpVersion": http_version(response),
            "cookies": self.cookies(sent_cookies(&request.headers)), "headers": self.headers(&request.headers),
            "queryString": parameters(url.split_once('?').map_or("", |(_, query)| query)),
            "headersSize": -1, "bodySize": 0,
        });
        let Some(body) = body else { return json };
        let kind = values(&request.headers, "content-type").next().unwrap_or_default();
        let (size, text) = match body {
            Body::Bytes(bytes) if kind.starts_with("multipart/") || str::from_utf8(bytes).is_ok() => {
                (json!(bytes.len()), Some(self.redactor.body(kind, &String::from_utf8_lossy(bytes))))
            }
            Body::Bytes(bytes) => (json!(bytes.len()), None),
            Body::Missing => (json!(-1), None),
        };
        let params = parameters(text.as_deref().filter(|_| kind.contains("urlencoded")).unwrap_or_default());
        json["bodySize"] = size;
        json["postData"] = json!({"mimeType": self.redactor.text(kind), "text": text.as_deref().unwrap_or_default(), "params": params});
        if text.is_none() {
            json["postData"]["comment"] =
                "The body is left out: it is a file, no text, or over 1 MiB.".into();
        }
        json
    }

    fn response(&self, response: &Response) -> Value {
        let location = values(&response.headers, "location").next();
        let redirect =
            location.and_then(|to| url::Url::parse(&self.exchange.request.url).ok()?.join(to).ok());
        json!({
            "status": response.status, "statusText": self.redactor.text(&response.status_text),
            "httpVersion": http_version(response),
            "cookies": self.cookies(set_cookies(&response.headers)), "headers": self.headers(&response.headers),
            "content": {"size": self.exchange.content_bytes, "mimeType": self.redactor.text(&response.mime_type)},
            "redirectURL": redirect.map(|to| self.redactor.url(to.as_str())).unwrap_or_default(),
            "headersSize": -1, "bodySize": -1,
        })
    }

    fn cookies<'h>(&self, cookies: impl Iterator<Item = (&'h str, &'h str)>) -> Value {
        cookies
            .map(|(name, value)| json!({"name": self.redactor.text(name), "value": self.cookie_value(value)}))
            .collect()
    }

    fn cookie_value(&self, value: &str) -> String {
        if self.with_cookies { self.redactor.text(value) } else { MASK.to_owned() }
    }

    fn headers(&self, headers: &Headers) -> Value {
        let lines =
            headers.iter().flat_map(|(name, values)| values.split('\n').map(move |value| (name, value)));
        lines.map(|(name, value)| json!({"name": name, "value": self.header_value(name, value)})).collect()
    }

    fn header_value(&self, name: &str, value: &str) -> String {
        let pair = |text: &str| {
            let (name, value) = split_cookie(text);
            format!("{}={}", self.redactor.text(name), self.cookie_value(value))
        };
        match name.to_ascii_lowercase().as_str() {
            "cookie" => value.split(';').map(pair).collect::<Vec<_>>().join("; "),
            "set-cookie" => {
                let (cookie, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
                pair(cookie) + &self.redactor.text(attributes)
            }
            "authorization" | "proxy-authorization" => match value.split_once(' ') {
                Some((scheme, _)) => format!("{} {MASK}", self.redactor.text(scheme)),
                None => MASK.to_owned(),
            },
            "referer" | "location" | "content-location" | ":path" => self.redactor.url(value),
            // Their names end in words such as `credentials`, and their values are no secret.
            lower if lower.starts_with("access-control-") => self.redactor.text(value),
            _ => self.redactor.named(name, value).unwrap_or_else(|| value.to_owned()),
        }
    }
}

fn values<'a>(headers: &'a Headers, name: &'a str) -> impl Iterator<Item = &'a str> {
    headers
        .iter()
        .filter(move |(known, _)| known.eq_ignore_ascii_case(name))
        .flat_map(|(_, values)| values.split('\n'))
}

fn sent_cookies(headers: &Headers) -> impl Iterator<Item = (&str, &str)> {
    values(headers, "cookie").flat_map(|line| line.split(';')).map(split_cookie)
}

fn set_cookies(headers: &Headers) -> impl Iterator<Item = (&str, &str)> {
    values(headers, "set-cookie").filter_map(|line| line.split(';').next()).map(split_cookie)
}

/// Session ids are often shorter than what an address's token is known by, and hexadecimal.
fn is_token_cookie(name: &str, value: &str) -> bool {
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit()) && value.contains(char::is_alphabetic);
    is_hex || is_token(name, value)
}

/// A cookie with no `=` is a value with no name.
fn split_cookie(text: &str) -> (&str, &str) {
    text.trim().split_once('=').unwrap_or(("", text.trim()))
}

fn parameters(form: &str) -> Value {
    url::form_urlencoded::parse(form.as_bytes())
        .map(|(name, value)| json!({"name": name, "value": value}))
        .collect()
}

fn http_version(response: &Response) -> String {
    match response.protocol.as_str() {
        "h2" => "HTTP/2.0".to_owned(),
        "h3" => "HTTP/3.0".to_owned(),
        "" => "HTTP/1.1".to_owned(),
        other => other.to_ascii_uppercase(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchange(padding: usize) -> Exchange {
        let mut exchange = Exchange::default();
        exchange.request.url = "http://a.test/".to_owned();
        let headers = [
            ("Cookie", "a=1; sid=0123456789abcdef"),
            ("X-Echo", "0123456789abcdef"),
            ("Authorization", "Basic YTpi"),
        ];
        exchange.request.headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        exchange.request.method = "X".repeat(padding);
        exchange
    }

    #[test]
    fn a_cookies_value_is_there_only_when_asked_for_and_a_login_never() {
        let values = |with_cookies| {
            let entry = Entry::new(&exchange(0), &Redactor::default(), with_cookies).to_json();
            entry["request"]["headers"]
                .as_array()
                .unwrap()
                .iter()
                .map(|header| header["value"].clone())
                .collect::<Value>()
        };
        assert_eq!(values(false), json!(["Basic ***", "a=***; sid=***", "***"]));
        assert_eq!(values(true), json!(["Basic ***", "a=1; sid=0123456789abcdef", "0123456789abcdef"]));
    }

    #[test]
    fn an_ordinary_value_that_equals_a_cookie_stays() {
        let mut exchange = exchange(0);
        exchange.request.url = "http://a.test/?zone=Europe/Berlin&order=A-2024-000123".to_owned();
        exchange.request.headers.insert("Cookie".into(), "tz=Europe/Berlin; last_order=A-2024-000123".into());
        let entry = Entry::new(&exchange, &Redactor::default(), false).to_json();
        assert_eq!(entry["request"]["url"], exchange.request.url);
        assert_eq!(entry["request"]["cookies"][0]["value"], MASK);
    }

    #[test]
    fn a_new_file_replaces_neither_an_earlier_one_nor_a_running_one_nor_a_users() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let mut first = HarFile::create(&path("a.har")).unwrap();
        for _ in 0..3 {
            first.append(&[exchange(0)], &Redactor::default(), false).unwrap();
        }
        assert_eq!(HarFile::create(&path("a.har")).unwrap().path(), path("a-2.har"));
        let written = std::fs::read(path("a.har")).unwrap();
        drop(first);
        assert_eq!(HarFile::create(&path("a.har")).unwrap().path(), path("a.har"));
        assert_eq!(std::fs::read(path("a-earlier-1.har")).unwrap(), written);

        std::fs::write(path("own.har"), "{}").unwrap();
        assert!(
            HarFile::create(&path("own.har")).err().unwrap().message().contains("no record of pagehand's")
        );
        assert_eq!(std::fs::read(path("own.har")).unwrap(), b"{}");
    }

    #[test]
    fn the_file_is_whole_after_each_write_and_says_what_passed_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.har");
        let read = || serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap()["log"].take();
        let mut har = HarFile::create(&path).unwrap();
        assert_eq!(read()["entries"], json!([]));
        har.limit = 5000;
        for exchanges in [vec![exchange(0)], vec![exchange(0), exchange(5000), exchange(0)]] {
            har.append(&exchanges, &Redactor::default(), false).unwrap();
        }
        assert_eq!(read()["entries"].as_array().unwrap().len(), 2);
        assert!(read()["comment"].as_str().unwrap().starts_with("The last 2 requests are left out"));
    }
}
