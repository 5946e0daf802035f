//! What other browsers and systems do, imitated by a launcher script or a relay in front of this machine's Chromium.

use pagehand::doctor::Health;
use pagehand::{Browser, ErrorKind, Policy};
use pagehand_testing::{Bench, Site};
use serde_json::{Value, json};

use crate::processes::{Launches, Owner};
use crate::profiles::{log_in, who_am_i};
use crate::relay::{KEY, Relay};
use crate::{run_again, still_works};

/// Sets `$profile` in a launcher.
const PROFILE: &str = r#"for flag; do case $flag in --user-data-dir=*) profile=${flag#*=};; esac; done"#;

#[tokio::test]
async fn a_profile_that_the_browser_cannot_write_is_not_called_busy_and_fails_the_doctor() {
    let launches = Launches::after(&format!("{PROFILE}; case $profile in */data/profile) exit 21;; esac"));
    let bench = Bench::with(launches.builder()).await;
    let reply = still_works(&bench).await;
    assert!(reply.contains("cannot write the saved profile") && !reply.contains("in use"), "{reply}");
    bench.browser.close().await.unwrap();

    let launch = launches.builder().diagnose().await.pop().unwrap();
    assert!(launch.health() == Health::Failed && launch.finding().contains("data/profile"), "{launch}");
}

#[tokio::test]
async fn a_snap_keeps_its_logins_though_the_data_folder_is_hidden() {
    let Some(home) = std::env::var_os("SNAP_HOME").map(std::path::PathBuf::from) else {
        let home = tempfile::tempdir().unwrap();
        let run = run_again(&[("SNAP_HOME", home.path().as_ref()), ("HOME", home.path().as_ref())]);
        return assert!(run.status.success(), "{run:?}");
    };
    // Ubuntu's `chromium-browser` is a script that starts `/snap/bin/chromium`.
    let confinement = r#"case $profile in "$HOME"/[!.]*) ;; *) exit 21;; esac # /snap/bin/chromium"#;
    let (launches, site) = (Launches::after(&format!("{PROFILE}; {confinement}")), Site::start());
    let builder = launches.builder().data_dir(home.join(".local/share/pagehand"));
    for (is_isolated, url, is_known) in
        [(false, log_in(&site, "ana"), false), (true, who_am_i(&site), false), (false, who_am_i(&site), true)]
    {
        let bench = Bench::with(builder.clone().isolated(is_isolated)).await;
        let reply = bench.ok("open", json!({"url": url})).await;
        assert!(reply.contains("kept=ana") == is_known && !reply.contains("throwaway"), "{reply}");
        bench.browser.close().await.unwrap();
    }
}

#[tokio::test]
async fn session_cookies_outlast_the_last_tab_and_a_restart_where_the_browser_undoes_our_preference() {
    let undo = r#"sed -i 's/"restore_on_startup":1/"restore_on_startup":5/' "$profile/Default/Preferences""#;
    let drop_flag =
        r#"for flag; do shift; [ "$flag" = --restore-last-session ] || set -- "$@" "$flag"; done"#;
    let (launches, site) = (Launches::after(&format!("{PROFILE}; {undo}; {drop_flag}")), Site::start());
    let who = json!({"url": who_am_i(&site)});
    let bench = Bench::with(launches.builder()).await;
    bench.ok("open", json!({"url": log_in(&site, "ana")})).await;
    bench.ok("close", json!({})).await;
    // Chromium clears the cookies a moment after the tab has gone.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    assert!(bench.ok("open", who.clone()).await.contains("session=ana"));
    bench.browser.close().await.unwrap();

    let bench = Bench::with(launches.builder()).await;
    assert!(bench.ok("open", who.clone()).await.contains("session=ana"));
    bench.show("<script>document.cookie = 'session=; max-age=0'</script>").await;
    bench.browser.close().await.unwrap();

    let bench = Bench::with(launches.builder()).await;
    let reply = bench.ok("open", who).await;
    assert!(reply.contains("kept=ana") && !reply.contains("session="), "{reply}");
    bench.browser.close().await.unwrap();
}

#[tokio::test]
async fn a_browser_gets_what_keeps_it_from_relaunching_and_from_warning_of_leaked_passwords() {
    // Chrome as an administrator and Edge would start a copy, and exit.
    let relaunch = r#"case "$*" in *--disable-features=*AutoDeElevate*--edge-skip-compat-layer-relaunch*) ;; *) exit 0;; esac"#;
    let launches = Launches::after(relaunch);
    let bench = Bench::with(launches.builder()).await;
    assert!(!still_works(&bench).await.contains("throwaway"));
    let file = launches.profile().join("Default/Preferences");
    bench.browser.close().await.unwrap();
    // The browser has written the file anew, and drops no preference that it was given.
    let preferences: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    assert_eq!(preferences["profile"]["password_manager_leak_detection"], false);
}

#[tokio::test]
async fn an_everyday_chrome_is_attached_to_without_json_version_and_an_old_one_is_refused() {
    let owner = Owner::start().await;
    let relay = Relay::to(&owner.socket, None);
    let builder = Browser::builder().policy(Policy::trusted()).cdp(format!("http://{}", relay.address));
    let builder = builder.cdp_header("X-Key", KEY).cdp_header("X-Everyday", "yes");
    still_works(&Bench::with(builder.clone()).await).await;
    assert_eq!(relay.count("GET /devtools/browser"), 1);

    *relay.shared.rewrite.lock().unwrap() =
        Box::new(|message| vec![message.replace(r#""product":"Chrome/"#, r#""product":"Chrome/125."#)]);
    let error = builder.launch().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrowserUnavailable);
    assert!(error.message().contains("version 125") && error.message().contains("134 or later"), "{error}");
}

#[tokio::test]
async fn the_editing_keys_of_macos_work() {
    let bench = Bench::new().await;
    bench.show("<textarea aria-label=Note onblur=hit(value)></textarea>").await;
    bench.ok("fill", json!({"text": "Note", "value": "one two\nthree four five"})).await;
    for key in ["Alt+Backspace", "Meta+ArrowUp", "Alt+Shift+ArrowRight", "1", "Meta+ArrowRight", "!", "Tab"] {
        bench.ok("press", json!({"key": key})).await;
    }
    bench.saw(&["1 two!\nthree four "]).await;
}
