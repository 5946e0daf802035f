//! The host's half: contexts, logins, the network, the host's handle, events and records.

mod bridge;
mod contexts;
mod handle;
mod keeping;
mod logins;
mod network;
mod playwright;
mod records;

use std::path::Path;

use pagehand::{Hosts, Policy, Secrets, Session};
use pagehand_testing::{Request, Response, Site};
use serde_json::Value;

/// One secret for the tests' site, under the name `127.0.0.1` alone.
fn secret(name: &str, value: &str) -> Secrets {
    let mut secrets = Secrets::none();
    secrets.insert(name, value, ["127.0.0.1"]).unwrap();
    secrets
}

fn fenced(hosts: &str) -> Policy {
    Policy::trusted().only(Hosts::parse([hosts]).unwrap())
}

fn header<'a>(request: &'a Request, name: &str) -> &'a str {
    request.headers.get(name).map_or("", String::as_str)
}

fn basic(login: &str) -> String {
    use base64::prelude::{BASE64_STANDARD, Engine};

    format!("Basic {}", BASE64_STANDARD.encode(login))
}

/// A page that shows who is signed in, by a cookie and by local storage. With `?as=NAME` it signs in.
fn account(site: &Site) -> String {
    site.route("/account", |request| match request.query.get("as") {
        Some(name) => {
            Response::page(format!("<script>localStorage.user='{name}';location='/account'</script>"))
                .header("Set-Cookie", &format!("user={name}; HttpOnly"))
        }
        None => Response::page(format!(
            "<p>{}; <script>document.write(localStorage.user)</script>",
            header(request, "cookie")
        )),
    })
}

async fn text_at(session: &Session, url: &str) -> String {
    session.open(url).await.unwrap().text().to_owned()
}

fn json_file(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn assert_owner_only(path: &Path) {
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077,
        0,
        "{}",
        path.display()
    );
    assert!(path.exists());
}
