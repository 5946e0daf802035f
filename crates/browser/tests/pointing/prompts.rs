//! The browser's own prompts stay shut, the reply says what was asked for, and the page takes input.

use pagehand_testing::{Bench, Response};
use serde_json::json;

use crate::{WITNESS, click, is_told, takes_input};

#[tokio::test]
async fn a_passkey_or_the_screen_is_declined_as_a_person_would() {
    let bench = Bench::new().await;
    let get = "navigator.credentials.get({publicKey:{challenge:new Uint8Array(16)}})";
    let create = "navigator.credentials.create({publicKey:{challenge:new Uint8Array(16),rp:{name:'x'},\
                  user:{id:new Uint8Array(1),name:'a',displayName:'a'},pubKeyCredParams:[]}})";
    for (request, words) in
        [(get, "passkey"), (create, "passkey"), ("navigator.mediaDevices.getDisplayMedia()", "screen")]
    {
        let page = bench
            .site
            .page(format!("<button onclick=\"{request}.catch(e=>hit(e.name))\">Go</button>{WITNESS}"));
        bench.ok("open", json!({"url": bench.site.cross_site(&page)})).await;
        is_told(&bench, click(&bench, "Go").await, words).await;
        bench.saw(&["NotAllowedError"]).await;
        takes_input(&bench).await;
    }
}

#[tokio::test]
async fn a_challenge_is_cancelled_and_the_page_gets_its_answer() {
    let bench = Bench::new().await;
    let guarded = bench.site.respond(
        Response::page(format!("<p>Members only</p>{WITNESS}"))
            .status(401)
            .header("WWW-Authenticate", "Basic realm=a"),
    );
    let scripts = [
        format!("fetch('{guarded}').then(r=>hit(r.status))"),
        format!("i=new Image;i.onerror=()=>hit(401);i.src='{guarded}'"),
    ];
    for script in scripts {
        bench.show(format!("<button onclick=\"{script}\">Go</button>{WITNESS}")).await;
        is_told(&bench, click(&bench, "Go").await, "user name and password").await;
        bench.saw(&["401"]).await;
        takes_input(&bench).await;
    }
    let reply = bench.ok("open", json!({"url": guarded})).await;
    assert!(
        ["401", "Members only", "user name and password"].iter().all(|words| reply.contains(words)),
        "{reply}"
    );
    takes_input(&bench).await;
}
