//! Whatever the page, the browser or the host does, a call ends with the truth and the next one works.
//!
//! Processes are watched through `/proc`.
#![cfg(target_os = "linux")]

mod attached;
mod cancelling;
mod endings;
mod grid;
mod pages;
mod processes;
mod profiles;
mod relay;
mod sessions;
mod systems;

use std::ffi::OsStr;
use std::process::{Command, Output};
use std::time::Duration;

use pagehand_testing::Bench;
use serde_json::json;

/// The timeout where a test waits for it to pass. A loaded machine still opens a page within it.
const SHORT: Duration = Duration::from_secs(8);

/// Shows the state of each permission that pagehand denies.
const PERMISSIONS: &str = "<script>Promise.all(['camera','microphone','geolocation','notifications','clipboard-read']\
    .map(name=>navigator.permissions.query({name}))).then(all=>hit(all.map(one=>one.state)))</script>";
const ALL_DENIED: &str = "denied,denied,denied,denied,denied";

async fn still_works(bench: &Bench) -> String {
    let reply = bench.show("<button onclick=hit('alive')>Alive</button>").await;
    bench.ok("click", json!({"text": "Alive"})).await;
    bench.saw(&["alive"]).await;
    reply
}

/// Runs the calling test again in a process of its own, with these variables set.
fn run_again(variables: &[(&str, &OsStr)]) -> Output {
    let test = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &test, "--nocapture"]).envs(variables.iter().copied()).output().unwrap()
}
