//! A person's Chrome, with the extension loaded unpacked.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use pagehand::ErrorKind;
use pagehand_testing::{Bench, Lender, Response, eventually};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use crate::trusted;

fn press(chrome: &Lender, button: &str) {
    chrome.raw().evaluate(&format!("document.getElementById('{button}').click()"));
}

async fn popup_says(chrome: &Lender, words: &str) {
    let status = || chrome.raw().evaluate("document.getElementById('status').textContent").to_string();
    assert!(eventually(|| status().contains(words)).await, "{}", status());
}

#[tokio::test]
async fn the_agent_has_the_logins_and_a_tab_of_its_own_in_a_group() {
    let chrome = Lender::chrome();
    let bench = Bench::whole(chrome.through_extension(trusted().tabs(true))).await;
    let cookie = json!({"cookies": [{"name": "user", "value": "ada", "url": bench.site.origin()}]});
    chrome.raw().call_browser("Storage.setCookies", cookie);
    let own = bench.site.page("<p>The person's own");
    chrome.raw().call_browser("Target.createTarget", json!({"url": own}));

    let account =
        bench.site.route("/account", |request| Response::page(format!("<p>{}", request.headers["cookie"])));
    assert!(bench.ok("open", json!({"url": account})).await.contains("user=ada"));
    let second = bench.site.page("<p>Second");
    bench.ok("tabs", json!({"op": "open", "url": second})).await;
    assert!(!bench.ok("tabs", json!({"op": "list"})).await.contains(&own));
    popup_says(&chrome, "working in 2 tabs").await;
    let grouped = "chrome.tabGroups.query({title: 'pagehand'}).then(([{id}]) => chrome.tabs.query({groupId: id})).then(all => all.length)";
    assert_eq!(chrome.raw().evaluate(grouped), 2);
    assert!(!bench.call("screenshot", json!({})).await.images().is_empty());

    bench.browser.close().await.unwrap();
    popup_says(&chrome, "Ready").await;
    assert!(eventually(|| !chrome.tabs().contains(&second)).await);
    assert!(chrome.tabs().contains(&account) && chrome.tabs().contains(&own));
}

#[tokio::test]
async fn the_person_stops_the_agent_and_takes_a_tab_back() {
    let chrome = Lender::chrome();
    chrome.give_tab();
    let bench = Bench::whole(chrome.through_extension(trusted())).await;
    bench.show("<p>Given").await;
    press(&chrome, "stop");
    assert!(eventually(|| chrome.raw().evaluate("chrome.action.getBadgeText({})") == "").await);
    for _ in 0..3 {
        let reply = bench.refused("read", json!({}), ErrorKind::BrowserUnavailable).await;
        assert!(reply.contains("the person has stopped the agent"), "{reply}");
    }
    press(&chrome, "stop");
    popup_says(&chrome, "Ready").await;
    assert_eq!(bench.read().await, "Given");
    popup_says(&chrome, "working in one tab").await;

    chrome.raw().evaluate("chrome.storage.session.get('tabs').then(({tabs}) => chrome.tabs.ungroup(tabs))");
    popup_says(&chrome, "Ready").await;
    let reply = bench.refused("read", json!({}), ErrorKind::BrowserUnavailable).await;
    assert!(reply.contains("out of the agent's group"), "{reply}");
    assert_eq!(bench.read().await, "", "the tab that was taken back has been read");
}

#[tokio::test]
async fn an_idle_session_lets_go_of_its_tab() {
    let chrome = Lender::chrome();
    let bench = Bench::whole(chrome.through_extension(trusted().idle(Duration::from_secs(2)))).await;
    bench.show("<p>Kept").await;
    popup_says(&chrome, "Ready").await;
    let reply = bench.ok("read", json!({})).await;
    assert!(reply.contains("Kept") && reply.contains("was let go"), "{reply}");
}

#[tokio::test]
async fn pagehand_takes_no_page_and_no_program_without_the_key() {
    let data = tempfile::tempdir().unwrap();
    let installed = pagehand::extension::install(&data).unwrap();
    let address = format!("127.0.0.1:{}", installed.code().split_once('.').unwrap().0);
    let launching = tokio::spawn(trusted().data_dir(data.path()).extension(true).launch());
    let connect = async |origin: &str| {
        let stream = loop {
            match TcpStream::connect(&address).await {
                Ok(stream) => break stream,
                Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        };
        let mut request = format!("ws://{address}/").into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        tokio_tungstenite::client_async(request, stream).await.map(|(socket, _)| socket)
    };
    assert!(connect("http://127.0.0.1").await.unwrap_err().to_string().contains("403"));

    let mut socket = connect(&format!("chrome-extension://{}", pagehand::extension::ID)).await.unwrap();
    socket.send(r#"{"nonce": "n"}"#.into()).await.unwrap();
    let challenge = socket.next().await.unwrap().unwrap().to_string();
    assert!(!challenge.contains(installed.code().split_once('.').unwrap().1));
    // Its own proof, sent back, is not the extension's.
    socket.send(challenge.into()).await.unwrap();
    assert!(!matches!(socket.next().await, Some(Ok(message)) if message.is_text()));
    assert!(!launching.is_finished());
}

#[tokio::test]
async fn the_extension_lends_nothing_to_a_program_without_the_key() {
    let chrome = Lender::chrome();
    let pairing = chrome.raw().evaluate("chrome.storage.local.get('pairing').then(({pairing}) => pairing)");
    let (tabs, listener) =
        (chrome.tabs(), TcpListener::bind(format!("127.0.0.1:{}", pairing["port"])).await.unwrap());
    let mut socket = loop {
        let (mut stream, mut start) = (listener.accept().await.unwrap().0, [0; 4]);
        stream.peek(&mut start).await.unwrap();
        if &start == b"GET " {
            break tokio_tungstenite::accept_async(stream).await.unwrap();
        }
        _ = tokio::io::AsyncReadExt::read(&mut stream, &mut [0; 4096]).await;
        tokio::io::AsyncWriteExt::write_all(&mut stream, b"HTTP/1.1 204 X\r\nConnection: close\r\n\r\n")
            .await
            .ok();
    };
    let hello: Value = serde_json::from_str(&socket.next().await.unwrap().unwrap().to_string()).unwrap();
    assert_eq!(hello.as_object().unwrap().keys().collect::<Vec<_>>(), ["nonce"]);
    socket.send(json!({"nonce": "n", "proof": "AAAA", "opensTab": true}).to_string().into()).await.unwrap();
    assert!(!matches!(socket.next().await, Some(Ok(message)) if message.is_text()));
    assert_eq!(chrome.tabs(), tabs);
}
