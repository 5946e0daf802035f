//! What a saved profile keeps, and what it does not.

use std::time::Duration;

use pagehand_testing::{Bench, Response, Site};
use rustix::process::Signal;
use serde_json::json;

use crate::processes::{Launches, NO_PIPE};
use crate::{run_again, still_works};

pub fn log_in(site: &Site, name: &str) -> String {
    let page = Response::page("<p>in</p>").header("Set-Cookie", &format!("kept={name}; Max-Age=9999"));
    site.respond(page.header("Set-Cookie", &format!("session={name}")))
}

pub fn who_am_i(site: &Site) -> String {
    site.route("/who", |request| {
        Response::page(format!("<p>cookies: {:?}</p>", request.headers.get("cookie")))
    })
}

#[tokio::test]
async fn logins_survive_a_restart_and_old_tabs_do_not() {
    let (launches, site) = (Launches::new(), Site::start());
    for (name, closes) in [("ana", true), ("bob", false)] {
        let (bench, login) = (Bench::with(launches.builder()).await, log_in(&site, name));
        bench.ok("open", json!({"url": login})).await;
        bench.ok("open", json!({"url": site.page("<script>hit('loaded')</script>")})).await;
        if closes {
            bench.browser.close().await.unwrap();
        }
        drop(bench);
        launches.all_end().await;

        let bench = Bench::with(launches.builder()).await;
        let reply = bench.ok("open", json!({"url": who_am_i(&site)})).await;
        assert!(
            reply.contains(&format!("kept={name}")) && reply.contains(&format!("session={name}")),
            "{reply}"
        );
        still_works(&bench).await;
        bench.browser.close().await.unwrap();
        assert_eq!(site.take_hits(), ["loaded"]);
    }
}

/// Stands in for a browser that is slow to write its profile: for one second more, another is refused.
fn slow_to_leave() -> Launches {
    // Chrome's own launcher replaces its input in this way.
    let launches = Launches::after("exec </dev/null");
    launches.edit(r#"$s/^exec \(.*\)/exec 9>"$0.runs"; flock -n 9 || exit 21; \1 9>\&-; sleep 1/"#);
    launches
}

#[tokio::test]
async fn a_launch_waits_for_a_browser_that_is_leaving_the_profile() {
    let (launches, site) = (slow_to_leave(), Site::start());
    let mut bench = Bench::with(launches.builder()).await;
    for (name, closes) in [("ana", false), ("bob", true)] {
        bench.ok("open", json!({"url": log_in(&site, name)})).await;
        let leaving = std::mem::replace(&mut bench, Bench::with(launches.builder()).await);
        let launches = &launches;
        let leave = async move {
            if closes {
                // It is slow, too, to answer the last questions before it closes.
                launches.signal("", Signal::STOP);
                let wake = async {
                    tokio::time::sleep(Duration::from_millis(600)).await;
                    launches.signal("", Signal::CONT);
                };
                tokio::join!(leaving.browser.close(), wake).0.unwrap();
            }
            drop(leaving);
        };
        let ((), reply) = tokio::join!(leave, bench.ok("open", json!({"url": who_am_i(&site)})));
        assert!(reply.contains(&format!("session={name}")) && !reply.contains("throwaway"), "{reply}");
    }
    bench.browser.close().await.unwrap();
    assert_eq!(launches.browsers().len(), 3);
}

#[tokio::test]
async fn a_browser_that_takes_no_pipe_still_gets_the_saved_profile() {
    let (launches, site) = (Launches::after(NO_PIPE), Site::start());
    let first = Bench::with(launches.builder()).await;
    first.ok("open", json!({"url": log_in(&site, "ana")})).await;
    first.browser.close().await.unwrap();

    let second = Bench::with(launches.builder()).await;
    let reply = second.ok("open", json!({"url": who_am_i(&site)})).await;
    assert!(reply.contains("session=ana"), "{reply}");
    second.browser.close().await.unwrap();
}

#[tokio::test]
async fn a_launch_waits_for_the_browser_of_a_host_that_has_died() {
    if let (Some(launcher), Ok(login)) = (std::env::var_os("LAUNCHER"), std::env::var("LOGIN")) {
        let data = std::path::Path::new(&launcher).with_file_name("data");
        let bench =
            Bench::with(pagehand_testing::builder().isolated(false).chrome(launcher).data_dir(data)).await;
        bench.ok("open", json!({"url": login})).await;
        std::process::exit(7);
    }
    let (launches, site) = (slow_to_leave(), Site::start());
    let host =
        run_again(&[("LAUNCHER", launches.launcher.as_ref()), ("LOGIN", log_in(&site, "ana").as_ref())]);
    assert_eq!(host.status.code(), Some(7), "{host:?}");

    let bench = Bench::with(launches.builder()).await;
    let reply = bench.ok("open", json!({"url": who_am_i(&site)})).await;
    assert!(reply.contains("session=ana"), "{reply}");
    assert_eq!(launches.browsers().len(), 2, "a browser was started on a profile in use");
    bench.browser.close().await.unwrap();
}

#[tokio::test]
async fn tabs_that_were_open_at_a_kill_are_not_opened_again() {
    let launches = Launches::new();
    let bench = Bench::with(launches.builder()).await;
    bench.show("<script>hit('loaded')</script>").await;
    // Chromium writes its list of tabs every few seconds.
    bench.ok("wait", json!({"ms": 4000})).await;
    bench.saw(&["loaded"]).await;
    launches.signal("", rustix::process::Signal::KILL);
    launches.all_end().await;
    still_works(&bench).await;
    bench.ok("wait", json!({"ms": 1000})).await;
    bench.saw(&[]).await;
    bench.browser.close().await.unwrap();
}

#[tokio::test]
async fn a_killed_browser_leaves_no_socket_beside_its_saved_profile() {
    let launches = Launches::new();
    let browser = launches.builder().launch().await.unwrap();
    let socket = std::fs::read_link(launches.profile().join("SingletonSocket")).unwrap();
    launches.signal("", rustix::process::Signal::KILL);
    launches.all_end().await;
    assert!(socket.exists());
    browser.close().await.unwrap();
    assert!(!socket.parent().unwrap().exists());
}

#[tokio::test]
async fn a_profile_in_use_is_left_alone() {
    let launches = Launches::new();
    let (first, second) = (Bench::with(launches.builder()).await, Bench::with(launches.builder()).await);
    first.ok("open", json!({"url": log_in(&first.site, "ana")})).await;
    let who = json!({"url": who_am_i(&first.site)});
    let reply = second.ok("open", who.clone()).await;
    assert!(reply.contains("throwaway") && reply.contains("cookies: None"), "{reply}");
    second.browser.close().await.unwrap();
    assert!(first.ok("open", who).await.contains("session=ana"));
    first.browser.close().await.unwrap();
}

#[tokio::test]
async fn a_login_outlasts_the_last_tab_and_that_tab_does_not_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench::with(pagehand_testing::builder().isolated(false).data_dir(folder.path())).await;
    bench.ok("open", json!({"url": log_in(&bench.site, "ana")})).await;
    bench.show("<script>hit('loaded')</script>").await;
    bench.saw(&["loaded"]).await;
    bench.ok("close", json!({})).await;
    // Chromium would clear the cookies a moment after the tab has gone.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    assert!(bench.ok("open", json!({"url": who_am_i(&bench.site)})).await.contains("session=ana"));
    bench.ok("wait", json!({"ms": 1000})).await;
    bench.saw(&[]).await;
    bench.browser.close().await.unwrap();
}

#[tokio::test]
async fn a_profile_of_a_later_version_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let launch = || pagehand_testing::builder().isolated(false).data_dir(folder.path()).launch();
    let (version, tabs) =
        (folder.path().join("profile/pagehand.version"), folder.path().join("profile/Default/Sessions"));
    launch().await.unwrap().close().await.unwrap();
    assert_eq!(std::fs::read_to_string(&version).unwrap(), "1");

    std::fs::write(&version, "2").unwrap();
    std::fs::create_dir_all(&tabs).unwrap();
    assert_eq!(launch().await.unwrap_err().kind(), pagehand::ErrorKind::Storage);
    assert!(tabs.exists() && std::fs::read_to_string(&version).unwrap() == "2");
}
