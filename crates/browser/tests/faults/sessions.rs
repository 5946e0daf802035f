//! Many sessions in one browser.

use futures_util::future::join_all;
use pagehand::Target;
use pagehand_testing::{Bench, builder};

use crate::profiles::{log_in, who_am_i};
use crate::{ALL_DENIED, PERMISSIONS, SHORT};

#[tokio::test]
async fn sixteen_sessions_keep_to_their_own_pages_while_one_hangs() {
    // So long that the others can only finish while the hanging call is still under way.
    let bench = Bench::with(builder().timeout(SHORT * 100)).await;
    let form = bench.site.page(
        "<input aria-label=Name id=n><button onclick='o.textContent=location.search+\" \"+n.value'>Go</button>\
         <button onclick='hit(1);for(;;);'>Spin</button><p id=o>",
    );
    bench.session.open(&form).await.unwrap();
    let work = async |number: usize| {
        let session = match number % 2 {
            0 => bench.browser.session().await?,
            _ => bench.browser.private_session().await?,
        };
        session.open(format!("{form}?{number}")).await?;
        for round in 0..2 {
            session.fill(Target::text("Name"), format!("user {number} round {round}")).await?;
            session.click(Target::text("Go")).await?;
            let shown = session.read().selector("#o").await?;
            assert_eq!(shown.markdown(), format!("?{number} user {number} round {round}"));
        }
        Ok::<_, pagehand::Error>(session)
    };
    let others = async {
        bench.saw(&["1"]).await;
        join_all((1..16).map(work)).await
    };
    tokio::select! {
        ended = bench.session.click(Target::text("Spin")) => panic!("the page does not hang: {ended:?}"),
        sessions = others => sessions.into_iter().for_each(|session| drop(session.unwrap())),
    }
}

#[tokio::test]
async fn a_private_session_shares_no_cookies_and_keeps_none() {
    let Bench { session, browser, site, .. } = Bench::new().await;
    let (twin, private) = (browser.session().await.unwrap(), browser.private_session().await.unwrap());
    let cookies =
        async |session: &pagehand::Session| session.open(who_am_i(&site)).await.unwrap().to_string();
    session.open(log_in(&site, "ana")).await.unwrap();
    assert!(cookies(&private).await.contains("cookies: None"));
    private.open(log_in(&site, "bob")).await.unwrap();
    assert!(cookies(&private).await.contains("session=bob"));
    assert!(cookies(&twin).await.contains("session=ana"));
    assert!(cookies(&browser.private_session().await.unwrap()).await.contains("cookies: None"));
    private.close().await.unwrap();
    assert!(cookies(&private).await.contains("cookies: None"));
}

#[tokio::test]
async fn permissions_are_denied_in_shared_and_private_sessions() {
    let bench = Bench::new().await;
    for session in [bench.session.clone(), bench.browser.private_session().await.unwrap()] {
        session.open(bench.site.page(PERMISSIONS)).await.unwrap();
        bench.saw(&[ALL_DENIED]).await;
    }
}
