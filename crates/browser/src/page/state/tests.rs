use pagehand_sanitize::Policy;
use pagehand_sanitize::internal::Consent;
use pagehand_snapshot::internal::Verdict;
use serde_json::json;
use serde_json::value::to_raw_value;

use super::*;

/// A tab whose main frame is `main`, behind a fence that stops `evil.test`.
struct Fixture {
    state: State,
    now: Instant,
    is_private: bool,
}

impl Fixture {
    fn new() -> Self {
        let now = Instant::now();
        let mut state = State::new("main", now);
        state.settle.begin(now);
        Self { state, now, is_private: false }
    }

    fn apply(&mut self, method: &str, params: Value) -> Vec<Effect> {
        let mut secrets = Secrets::none();
        secrets.insert("pin", "tr0ub4dor", ["example.com"]).unwrap();
        let env = Environment {
            now: self.now,
            session: "tab",
            is_main_session: true,
            is_private: self.is_private,
            has_window: true,
            is_pdf_viewer_barred: false,
            reads_remote_frames: false,
            secrets: &secrets,
            allows: &|url| !url.contains("evil.test"),
            passage: &|url, initiators| Consent::default().passage(&Policy::standard(), url, initiators),
        };
        self.state.apply(PageEvent::decode(method, &to_raw_value(&params).unwrap()).expect(method), &env)
    }

    fn request(&mut self, id: &str, kind: &str, url: &str) {
        let request = json!({"url": url, "method": "GET"});
        let params =
            json!({"requestId": id, "loaderId": "l", "frameId": "main", "type": kind, "request": request});
        self.apply("Network.requestWillBeSent", params);
    }

    fn verdict(&mut self) -> Verdict {
        self.state.settle.verdict(self.now)
    }
}

#[test]
fn a_navigation_holds_the_reply_until_its_document_is_parsed() {
    let mut tab = Fixture::new();
    tab.request("1", "Document", "https://example.com/a");
    assert_eq!(tab.verdict(), Verdict::Navigating);
    let response = json!({"status": 404, "url": "https://example.com/a"});
    tab.apply(
        "Network.responseReceived",
        json!({"type": "Document", "frameId": "main", "response": response}),
    );
    let frame = json!({"id": "main", "url": "https://example.com/a", "urlFragment": "#b"});
    let effects = tab.apply("Page.frameNavigated", json!({"frame": frame}));
    assert!(effects.contains(&Effect::Observe(Observation::Navigated("https://example.com/a#b".into()))));
    assert_eq!((tab.state.load.status, tab.state.load.is_parsing), (Some(404), true));
    assert_ne!(tab.state.document_of("main"), 0);
    tab.apply("Page.domContentEventFired", json!({"timestamp": 1.0}));
    assert_eq!(tab.verdict(), Verdict::Probe);
}

#[test]
fn an_aborted_document_that_was_answered_is_awaited_as_a_download() {
    for (status, is_awaited) in [(200, true), (204, false)] {
        let mut tab = Fixture::new();
        tab.request("1", "Document", "https://example.com/a.zip");
        let params =
            json!({"type": "Document", "frameId": "main", "requestId": "1", "response": {"status": status}});
        tab.apply("Network.responseReceived", params);
        tab.apply("Network.loadingFailed", json!({"requestId": "1", "errorText": "net::ERR_ABORTED"}));
        assert_eq!(matches!(tab.verdict(), Verdict::Wait(_)), is_awaited, "{status}");
    }
}

#[test]
fn only_a_question_in_the_current_tab_stays_open() {
    let dialog = |kind: &str| json!({"type": kind, "message": "tr0ub4dor?"});
    let mut tab = Fixture::new();
    let effects = tab.apply("Page.javascriptDialogOpening", dialog("alert"));
    assert_eq!(effects[1], Effect::HandleDialog { accept: true });
    tab.state.in_background = true;
    let effects = tab.apply("Page.javascriptDialogOpening", dialog("confirm"));
    assert_eq!(
        effects,
        [Effect::Observe(Observation::DialogDeclined), Effect::HandleDialog { accept: false }]
    );
    assert!(tab.state.dialog.is_none());
    tab.state.in_background = false;
    tab.apply("Page.javascriptDialogOpening", dialog("confirm"));
    assert_eq!(tab.state.dialog.unwrap().message, "$pin?");
}

#[test]
fn the_fence_aborts_a_page_and_blocks_anything_else() {
    let mut tab = Fixture::new();
    let mut pause = |kind: &str, url: &str| {
        let params =
            json!({"requestId": "1", "frameId": "main", "resourceType": kind, "request": {"url": url}});
        tab.apply("Fetch.requestPaused", params).pop().unwrap()
    };
    assert_eq!(
        pause("Document", "https://example.com/"),
        Effect::SendRequest { id: "1".into(), initiators: Vec::new() }
    );
    assert_eq!(pause("Image", "https://evil.test/a"), Effect::BlockRequest("1".into()));
    assert_eq!(pause("Document", "https://evil.test/b"), Effect::AbortRequest("1".into()));
    assert_eq!(tab.state.load.blocked.as_deref(), Some("https://evil.test/b"));
}

#[test]
fn a_request_that_began_in_private_is_never_logged() {
    let mut tab = Fixture::new();
    tab.is_private = true;
    tab.request("1", "Fetch", "https://example.com/?typed=by-hand");
    tab.is_private = false;
    tab.request("2", "Fetch", "https://example.com/tr0ub4dor");
    for id in ["1", "2"] {
        tab.apply("Network.loadingFailed", json!({"requestId": id, "errorText": "net::ERR_FAILED"}));
    }
    assert_eq!(tab.state.log.lines(), ["net::ERR_FAILED https://example.com/$pin"]);
}

#[test]
fn a_frame_that_leaves_its_process_has_another_document() {
    let mut tab = Fixture::new();
    let attached = |kind: &str| json!({"sessionId": "s", "targetInfo": {"targetId": "f", "type": kind}});
    assert_eq!(tab.apply("Target.attachedToTarget", attached("worker")), [Effect::ReleaseWorker("s".into())]);
    assert_eq!(tab.apply("Target.attachedToTarget", attached("iframe")), [Effect::SetUpFrame("s".into())]);
    let before = tab.state.document_of("f");
    tab.apply("Target.detachedFromTarget", json!({"sessionId": "s"}));
    assert!(tab.state.remote_frames.is_empty() && tab.state.document_of("f") != before);
}

#[test]
fn a_new_tab_is_expected_only_just_after_a_click_asked_for_one() {
    let mut tab = Fixture::new();
    let params = json!({"frameId": "main", "disposition": "newTab", "url": "https://example.com/"});
    tab.apply("Page.frameRequestedNavigation", params);
    assert!(tab.state.expects_new_tab(tab.now) && !tab.state.expects_new_tab(tab.now + NEW_TAB_WINDOW));
    tab.state.popup_opened();
    assert!(!tab.state.expects_new_tab(tab.now));
}

#[test]
fn an_unknown_or_misshapen_event_is_dropped() {
    let params = to_raw_value(&json!({"frameId": 7})).unwrap();
    assert!(PageEvent::decode("Page.somethingNew", &params).is_none());
    assert!(PageEvent::decode("Page.frameAttached", &params).is_none());
}

#[test]
fn a_prompt_opens_for_a_person_and_is_reported_to_the_agent() {
    for is_private in [false, true] {
        let mut tab = Fixture { is_private, ..Fixture::new() };
        let expected = |prompt, answer| {
            let report = (!is_private).then_some(Effect::Observe(Observation::PromptDeclined(prompt)));
            report.into_iter().chain([answer]).collect::<Vec<_>>()
        };
        assert_eq!(
            tab.apply("Runtime.bindingCalled", json!({"payload": "passkey", "executionContextId": 7})),
            expected(Prompt::Passkey, Effect::AnswerPrompt { context: 7, is_allowed: is_private })
        );
        let challenge = json!({"source": "Proxy", "origin": "http://proxy.test"});
        assert_eq!(
            tab.apply("Fetch.authRequired", json!({"requestId": "1", "authChallenge": challenge})),
            expected(
                Prompt::ProxyPassword,
                Effect::AnswerChallenge { request: "1".into(), shows_prompt: is_private }
            )
        );
    }
}

#[test]
fn only_a_redirect_to_another_program_is_aborted() {
    let cases = [
        (302, "MailTo:a@example.com", true),
        (308, " te\tl:1", true),
        (201, "tel:1", false),
        (302, "/next?at=12:30", false),
        (302, "HTTPS://example.com/", false),
    ];
    for (status, location, is_aborted) in cases {
        let headers = json!([{"name": "Location", "value": location}]);
        let paused = json!({"requestId": "1", "responseStatusCode": status, "responseHeaders": headers});
        let answer = if is_aborted { Effect::AbortRequest } else { Effect::ContinueRequest };
        assert_eq!(
            Fixture::new().apply("Fetch.requestPaused", paused).pop(),
            Some(answer("1".into())),
            "{location}"
        );
    }
}
