//! Where pages may lead, given what the person has approved and refused.

use std::sync::{Arc, Mutex};

use pagehand::{Builder, ErrorKind, Policy, Question, Secrets, Target};
use pagehand_testing::{Bench, Response, builder};
use serde_json::json;

/// A browser in which the test's site also has a public name.
fn with_public_name() -> Builder {
    builder().chrome_arg("--host-resolver-rules=MAP shop.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
}

fn public(url: &str) -> String {
    url.replace("127.0.0.1", "shop.example")
}

/// The approver gives `answers` in turn.
async fn answering(answers: &[bool]) -> (Bench, Arc<Mutex<Vec<String>>>) {
    let (questions, answers) = (Arc::new(Mutex::new(Vec::new())), answers.to_vec());
    let asked = Arc::clone(&questions);
    let approver = move |question: Question| {
        let mut asked = asked.lock().unwrap();
        asked.push(question.to_string());
        std::future::ready(answers[asked.len() - 1])
    };
    (Bench::with(with_public_name().policy(Policy::standard()).approver(approver)).await, questions)
}

fn was_asked_for(bench: &Bench, url: &str) -> bool {
    bench.site.requests().iter().any(|request| url.ends_with(&request.path))
}

#[tokio::test]
async fn a_public_page_leads_to_a_private_address_only_with_approval() {
    let (bench, questions) = answering(&[true, false, true]).await;
    let (first, second) = (bench.site.page("<p>Router"), bench.site.page("<p>Printer"));
    let redirect = public(&bench.site.respond(Response::redirect(&bench.site.cross_site(&second))));
    let page = bench.site.page(format!("<a href={first}>Direct</a> <a href={redirect}>Redirected</a>"));
    bench.session.open(public(&page)).await.unwrap();

    assert!(bench.ok("click", json!({"text": "Direct"})).await.contains("Blocked"));
    assert!(!was_asked_for(&bench, &first));
    assert!(bench.ok("click", json!({"text": "Redirected"})).await.contains("Printer"));
    assert!(questions.lock().unwrap()[1..].iter().all(|question| question.contains("private address")));
}

#[tokio::test]
async fn no_page_reaches_a_refused_host_until_it_is_approved() {
    let (bench, _) = answering(&[false, true, true]).await;
    let refused = public(&bench.site.page("<p>Shop"));
    bench.refused("open", json!({"url": refused}), ErrorKind::Denied).await;
    let fetch =
        format!("fetch('{refused}?by=script',{{mode:'no-cors'}}).then(()=>hit('sent'),()=>hit('stopped'))");
    bench.show(format!("<button onclick=\"{fetch}\">Fetch</button><a href={refused}>Link</a>")).await;
    bench.session.click(Target::text("Fetch")).await.unwrap();
    bench.saw(&["stopped"]).await;
    bench.call("click", json!({"text": "Link"})).await;
    assert!(!was_asked_for(&bench, &refused));
    assert!(bench.ok("open", json!({"url": refused})).await.contains("Shop"));
}

#[tokio::test]
async fn an_approval_gives_the_words_that_are_seen_and_the_record() {
    let questions = Arc::new(Mutex::new(Vec::new()));
    let asked = Arc::clone(&questions);
    let approver = move |question: Question| {
        asked.lock().unwrap().push(question.to_string());
        std::future::ready(true)
    };
    let bench = Bench::with(builder().policy(Policy::strict()).approver(approver)).await;
    let row = |name| format!("<tr><td>{name}<td><button id={name} aria-label=Cancel>Delete account</button>");
    bench.show(format!("<table>{}{}</table>", row("Ada"), row("Grace"))).await;
    bench.ok("click", json!({"selector": "#Grace"})).await;
    let question = questions.lock().unwrap().pop().unwrap();
    assert!(question.contains(r#""Delete account", which the page names "Cancel", in "Grace"#), "{question}");
}

#[tokio::test]
async fn a_secret_goes_over_plain_http_only_where_its_pattern_says_so() {
    let mut secrets = Secrets::none();
    secrets.insert("password", "tr0ub4dor", ["shop.example"]).unwrap();
    secrets.insert("old_password", "plum-tree", ["http://shop.example"]).unwrap();
    let bench = Bench::with(with_public_name().secrets(secrets)).await;
    bench.session.open(public(&bench.site.page("<input type=password oninput=hit(value)>"))).await.unwrap();
    let refusal =
        bench.refused("fill", json!({"selector": "input", "value": "$password"}), ErrorKind::Denied).await;
    assert!(refusal.contains("https") && bench.site.take_hits().is_empty(), "{refusal}");
    bench.ok("fill", json!({"selector": "input", "value": "$old_password"})).await;
    assert_eq!(bench.site.take_hits().last().unwrap(), "plum-tree");
}

#[tokio::test]
async fn a_header_is_added_only_for_its_own_hosts_and_its_secret_is_not_typed() {
    let mut secrets = Secrets::none();
    secrets.insert("key", "k-73194", ["127.0.0.1"]).unwrap();
    let bench = Bench::with(builder().secrets(secrets).header("X-Key", "$key")).await;
    let api = bench.site.page("<input type=password>");
    let form = bench.site.page(format!("<form method=post action={api}><button>Send</button></form>"));
    for page in [bench.site.cross_site(&form), form] {
        bench.session.open(page).await.unwrap();
        bench.session.click(Target::text("Send")).await.unwrap();
    }
    let posts = bench
        .site
        .requests()
        .into_iter()
        .filter(|request| request.method == "POST" && api.ends_with(&request.path));
    assert_eq!(posts.map(|post| post.headers.contains_key("x-key")).collect::<Vec<_>>(), [false, true]);
    bench.refused("fill", json!({"selector": "input", "value": "$key"}), ErrorKind::Denied).await;
}

#[tokio::test]
async fn a_session_pastes_only_what_it_has_copied() {
    let bench = Bench::new().await;
    let page = bench.site.page("<input id=a value=mine><input id=b>");
    let other = bench.other_session().await;
    for (session, copies, pasted) in [(&bench.session, true, "mine"), (&other, false, "")] {
        session.open(&page).await.unwrap();
        if copies {
            session.click(Target::selector("#a")).await.unwrap();
            session.press("Control+a").await.unwrap();
            session.press("Control+c").await.unwrap();
        }
        session.click(Target::selector("#b")).await.unwrap();
        for key in ["Control+v", "Shift+Insert"] {
            let _ = session.press(key).await;
        }
        assert_eq!(session.host().evaluate::<String>("b.value").await.unwrap(), pasted.repeat(2));
    }
}

#[test]
fn a_fence_refuses_an_argument_that_would_take_its_place() {
    let fenced = builder().policy(Policy::trusted().only("127.0.0.1".parse().unwrap()));
    let error = fenced.chrome_arg("--proxy-server=127.0.0.1:9").build().unwrap_err();
    assert!(error.kind() == ErrorKind::InvalidInput && error.message().contains("--proxy-server"), "{error}");
}
