//! No process and no throwaway profile outlives its host.

use std::time::Duration;

use pagehand::ErrorKind;
use pagehand::doctor::Health;
use pagehand_testing::{Bench, eventually};
use serde_json::json;

use crate::processes::{Launches, NO_PIPE};
use crate::{run_again, still_works};

#[tokio::test]
async fn closing_or_dropping_leaves_nothing_over_a_pipe_or_a_port() {
    for (commands, closes) in [(":", true), (":", false), (NO_PIPE, true), (NO_PIPE, false)] {
        let launches = Launches::after(commands);
        let bench = Bench::with(launches.builder().isolated(true)).await;
        still_works(&bench).await;
        let has_port =
            launches.living().iter().any(|(_, command)| command.contains("--remote-debugging-port"));
        assert_eq!(has_port, commands == NO_PIPE);
        let profile = launches.profile();
        assert!(profile.exists());
        if closes {
            bench.browser.close().await.unwrap();
            bench.refused("open", json!({"url": bench.site.page("")}), ErrorKind::BrowserUnavailable).await;
        } else {
            // Dropping must not block an async thread, so the profile goes a moment later.
            drop(bench);
            assert!(eventually(|| !profile.exists()).await);
        }
        assert!(!profile.exists());
        launches.all_end().await;
    }
}

#[tokio::test]
async fn dropping_ends_a_browser_with_a_saved_profile() {
    for commands in [":", NO_PIPE] {
        let launches = Launches::after(commands);
        still_works(&Bench::with(launches.builder()).await).await;
        launches.all_end().await;
    }
}

#[tokio::test]
async fn a_host_that_panics_leaves_nothing() {
    if let Some(launcher) = std::env::var_os("LAUNCHER") {
        let bench = Bench::with(pagehand_testing::builder().chrome(launcher)).await;
        still_works(&bench).await;
        panic!("the host has a bug");
    }
    let (launches, temporary) = (Launches::new(), tempfile::tempdir().unwrap());
    let host = run_again(&[("LAUNCHER", launches.launcher.as_ref()), ("TMPDIR", temporary.path().as_ref())]);
    assert!(String::from_utf8_lossy(&host.stderr).contains("the host has a bug"), "{host:?}");
    launches.all_end().await;
    let left: Vec<_> = temporary.path().read_dir().unwrap().collect();
    assert!(left.is_empty(), "{left:?}");
}

#[tokio::test]
async fn idleness_releases_the_browser_between_calls_and_the_next_says_so() {
    let launches = Launches::new();
    let bench = Bench::with(launches.builder().isolated(true).idle(Duration::from_millis(300))).await;
    let steps = json!([
        {"action": "open", "url": bench.site.page("<button onclick=hit(1)>Stay</button>")},
        {"action": "wait", "ms": 1500},
        {"action": "click", "text": "Stay"},
    ]);
    bench.ok("batch", json!({"steps": steps})).await;
    let profile = launches.profile();
    bench.saw(&["1"]).await;
    launches.all_end().await;
    assert!(eventually(|| !profile.exists()).await);
    let reply = bench.show("<p>again</p>").await;
    assert!(reply.contains("without a call") && reply.contains("again"), "{reply}");
}

#[tokio::test]
async fn idleness_waits_while_a_person_has_the_page() {
    let launches = Launches::new();
    let builder = launches.builder().isolated(true).idle(Duration::from_secs(2));
    let bench = Bench::with(builder.live_view(drop)).await;
    bench.show("<p>theirs</p>").await;
    bench.ok("handoff", json!({})).await;
    tokio::time::sleep(Duration::from_secs(5)).await;
    assert!(bench.ok("resume", json!({})).await.contains("theirs"));
    launches.all_end().await;
}

#[tokio::test]
async fn a_failed_launch_quotes_the_browser_and_the_doctor_says_what_to_do() {
    let launches = Launches::after("echo 'error while loading shared libraries: libnss3.so' >&2; exit 127");
    let error = launches.builder().launch().await.unwrap_err();
    assert!(
        error.kind() == ErrorKind::BrowserUnavailable && error.message().contains("libnss3.so"),
        "{error}"
    );
    let launch = launches.builder().diagnose().await.pop().unwrap();
    assert_eq!((launch.name(), launch.health()), ("launch", Health::Failed));
    assert!(launch.remedy().unwrap().contains("Install the library"));
}
