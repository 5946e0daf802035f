use std::path::Path;
use std::time::{Duration, SystemTime};

use pagehand_snapshot::BrowserElementReference;

use crate::outline::capture;
use crate::{secrets, shown};

const ALERT: &str = "main\n  h2 | \"Billing\"\n  div? | role=alert | aria-label=Status | \"Payment failed\" | {\"selector\": \"main > div\"}";

fn pick(whole: &str, in_view: &str) -> BrowserElementReference {
    let [whole, in_view] = [whole, in_view].map(capture);
    let [whole, in_view] = [&whole, &in_view].map(|element| element.dom.subjects().next().unwrap());
    BrowserElementReference::new(whole, in_view, SystemTime::UNIX_EPOCH + Duration::from_secs(90), &secrets())
}

#[test]
fn a_reference_says_what_was_picked_and_where() {
    let alert = pick(ALERT, ALERT);
    assert_eq!((alert.title(), alert.url()), ("Invoices", "https://example.com/list"));
    assert_eq!(alert.captured_at(), "1970-01-01T00:01:30Z");
    assert_eq!((alert.role(), alert.name(), alert.text()), ("alert", "Status", "Payment failed"));
    assert_eq!((alert.context(), alert.path()), ("main > Billing", "main > div"));
    assert_eq!((alert.rect().y, alert.boundary()), (20.0, None));
    let json = alert.to_string().lines().nth(1).map(serde_json::from_str::<BrowserElementReference>);
    assert_eq!(json.unwrap().unwrap(), alert);
}

#[test]
fn it_claims_only_what_the_person_could_see() {
    let cut = pick(ALERT, &ALERT.replace(" failed", ""));
    assert_eq!(cut.text(), "Payment [unread: text that was out of view]");
    let canvas = pick("canvas? | \"Fallback\"", "canvas? | \"Fallback\"");
    assert_eq!((canvas.boundary(), canvas.text()), (Some("canvas"), ""));
}

#[test]
fn it_knows_its_element_and_its_page_again() {
    let alert = pick(ALERT, ALERT);
    let describes = |page: &str| alert.describes(capture(page).dom.subjects().next().unwrap(), &secrets());
    assert!(describes(ALERT) && !describes(&ALERT.replace("Billing", "Shipping")));
    assert!(alert.is_from("https://example.com/list?page=9#top", &secrets()));
    assert!(!alert.is_from("https://example.com/other", &secrets()));
}

#[test]
fn it_has_a_screenshot_or_the_reason_for_none() {
    let with = pick(ALERT, ALERT).with_screenshot(Ok("a.png".into()));
    assert_eq!((with.screenshot(), with.screenshot_omitted()), (Some(Path::new("a.png")), None));
    let without = with.with_screenshot(Err("it shows a password"));
    assert_eq!((without.screenshot(), without.screenshot_omitted()), (None, Some("it shows a password")));
}

#[test]
fn references_that_do_not_fit_are_counted() {
    let lines = shown(BrowserElementReference::lines(&vec![pick(ALERT, ALERT); 4], 500));
    assert_eq!(lines.lines().count(), 2);
    assert!(lines.ends_with("[unread: 3 more references, past the limit of a reply]"));
}
