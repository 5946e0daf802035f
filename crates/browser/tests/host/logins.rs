//! Login state: in, out, and over an idle release.

use std::time::Duration;

use pagehand::{Notice, Session, StorageState};
use pagehand_testing::{Bench, Site, builder, eventually};
use serde_json::json;

use crate::{account, assert_owner_only, json_file, text_at};

#[tokio::test]
async fn a_state_is_loaded_with_no_request_and_what_was_not_loaded_is_named() {
    let (bench, folder) = (Bench::new().await, tempfile::tempdir().unwrap());
    let (page, file) = (account(&bench.site), folder.path().join("new/ada.json"));
    let other_origin = bench.site.cross_site(&bench.site.origin());
    let cookie = |name, expires, same_site| json!({"name": name, "value": "ada", "domain": "127.0.0.1", "expires": expires, "sameSite": same_site});
    let storage = |origin: &str, value: &str| json!({"origin": origin, "localStorage": [{"name": "user", "value": value}]});
    let origins =
        json!([storage(&bench.site.origin(), "ada"), storage(&other_origin, "'\"</script>\u{2028}")]);
    let given = json!({"cookies": [cookie("user", -1, "Lax"), cookie("old", 1, "Lax"), cookie("bad;", -1, "Lax")], "origins": origins});
    let state = StorageState::from_json(given.to_string().as_bytes()).unwrap();
    let session = bench.browser.context().state(state).save_state(&file).session().await.unwrap();

    let opened = session.open(&page).await.unwrap();
    assert_eq!(opened.text(), "user=ada; ada");
    let not_loaded = [
        r#"the cookie "old" of 127.0.0.1, which has expired"#,
        r#"the cookie "bad;" of 127.0.0.1, which the browser refused"#,
    ];
    assert_eq!(opened.notices(), [Notice::StateNotLoaded(not_loaded.map(str::to_owned).into())]);
    assert_eq!(text_at(&bench.session, &page).await, "; undefined");

    session.close().await.unwrap();
    assert_owner_only(&file);
    assert_eq!(
        (&json_file(&file)["origins"], &json_file(&file)["cookies"][0]["name"]),
        (&origins, &json!("user"))
    );
    assert!(
        bench.site.requests().iter().all(|request| request.path != "/"),
        "a server heard of the storage tab"
    );
}

#[tokio::test]
async fn logins_are_saved_when_a_session_is_dropped_and_when_the_browser_closes() {
    let folder = tempfile::tempdir().unwrap();
    let bench = Bench::with(builder().save_state(folder.path().join("all.json"))).await;
    let page = account(&bench.site);
    let (bob, cy) =
        (bench.browser.private_session().await.unwrap(), bench.browser.private_session().await.unwrap());
    let files = ["all.json".to_owned(), format!("all-{}.json", bob.id()), format!("all-{}.json", cy.id())]
        .map(|name| folder.path().join(name));
    for (session, name) in [(&bench.session, "ada"), (&bob, "bob"), (&cy, "cy")] {
        session.open(format!("{page}?as={name}")).await.unwrap();
    }
    drop(bob);
    assert!(eventually(|| files[1].exists()).await);
    bench.browser.close().await.unwrap();
    assert_eq!(
        files.map(|file| json_file(&file)["origins"][0]["localStorage"][0]["value"].take()),
        ["ada", "bob", "cy"]
    );
}

async fn released(session: &Session) -> String {
    let mut said = String::new();
    let is_released = || {
        said.extend(session.take_notices().iter().map(Notice::to_string));
        said.contains("without a call")
    };
    assert!(eventually(is_released).await);
    said
}

#[tokio::test]
async fn logins_outlast_an_idle_release_and_end_with_close() {
    let (site, browser) = (Site::start(), builder().idle(Duration::from_millis(300)).build().unwrap());
    let page = account(&site);
    // One after the other, so that each release ends the browser.
    for (session, is_private) in
        [(browser.session().await.unwrap(), false), (browser.private_session().await.unwrap(), true)]
    {
        let name = if is_private { "bob" } else { "ada" };
        session.open(format!("{page}?as={name}")).await.unwrap();
        assert_eq!(released(&session).await.contains("were kept"), is_private);
        assert_eq!(text_at(&session, &page).await, format!("user={name}; {name}"));
        if is_private {
            session.close().await.unwrap();
            assert_eq!(text_at(&session, &page).await, "; undefined");
        }
    }
}
