use pagehand::blocking::Browser;
use pagehand::{ErrorKind, Event, Policy, Question, Shape, Target};
use pagehand_testing::{Site, builder};
use serde_json::json;

fn search() {
    let site = Site::start();
    let approve = |question| !matches!(question, Question::Open { url, .. } if url.ends_with("/no"));
    let browser = Browser::launch(builder().policy(Policy::standard()).blocking_approver(approve)).unwrap();
    let session = browser.session().unwrap();
    let events = session.events();
    assert_eq!(session.open(site.origin() + "/no").unwrap_err().kind(), ErrorKind::Denied);
    session.open(site.page("<input aria-label=Party oninput='o.textContent=value'><p id=o>")).unwrap();
    session.fill(Target::text("Party"), "Acme").unwrap();
    assert_eq!(session.read().selector("#o").run().unwrap().markdown(), "Acme");
    let results = session.toolset().answer(Shape::Mcp, &json!({"name": "browser_snapshot"})).unwrap();
    assert!(results[0]["content"][0]["text"].as_str().unwrap().contains(r#"value="Acme""#));

    drop(session);
    assert_eq!(events.filter(|event| matches!(event, Event::Decision { asked: true, .. })).count(), 2);
    browser.close().unwrap();
    assert_eq!(browser.session().unwrap_err().kind(), ErrorKind::BrowserUnavailable);
}

#[test]
fn it_needs_no_runtime() {
    search();
}

#[tokio::test]
async fn it_works_inside_a_runtime_of_one_thread() {
    search();
}

#[test]
fn it_can_be_dropped_unclosed_on_any_thread() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    for inside in [false, true] {
        let session = Browser::build(builder()).unwrap().session().unwrap();
        let work = move || session.open("data:text/html,<title>Here</title>").unwrap().title().to_owned();
        let title =
            if inside { runtime.block_on(runtime.spawn(async move { work() })).unwrap() } else { work() };
        assert_eq!(title, "Here");
    }
}
