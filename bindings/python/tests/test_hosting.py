"""The host's side: tools, approval, contexts, its own handle, events and records."""

import json
import threading
import urllib.request

import pytest
from support import FORM

import pagehand

READ = {"name": "browser_read", "arguments": "{}"}
SAID = {
    "mcp": {"name": "browser_read", "arguments": {}},
    "anthropic": [{"type": "tool_use", "id": "1", "name": "browser_read", "input": {}}],
    "openai": {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": READ}]},
    "openai_responses": [{"type": "function_call", "call_id": "1", **READ}],
    "gemini": {"role": "model", "parts": [{"functionCall": {"name": "browser_read", "args": {}}}]},
}


@pytest.mark.parametrize("shape", SAID)
def test_tools_in_each_shape(session, site, shape):
    session.open(site.page("<p>Plums are in stock"))
    assert any('"browser_read"' in json.dumps(tool) for tool in session.tools(shape))
    assert "Plums are in stock" in json.dumps(session.answer(shape, SAID[shape]))


def test_a_tool_that_is_left_out_is_a_failed_reply(browser, site):
    with browser.session(only_tools=["open", "click"], without_tools=["click"]) as session:
        assert [tool["name"] for tool in session.tools("mcp")] == ["browser_open"]
        assert session.call("browser_open", {"url": site.page(FORM)}).error is None
        reply = session.call("browser_click", {"text": "Go"})
        assert reply.error == "denied" and str(reply).startswith("error[denied]")
    with browser.context(browse=True) as session:
        assert "browse" in [tool["name"] for tool in session.tools("mcp")]


def test_the_approver_decides_in_the_callers_thread(browser, site):
    asked = []

    def approve(question):
        asked.append((question.action or question.kind, question.session, threading.current_thread()))
        return question.name != "Go"

    with browser.context(policy="strict", approver=approve) as session:
        session.open(site.page(FORM))
        with pytest.raises(pagehand.Error, match="did not allow") as raised:
            session.batch([{"action": "fill", "text": "Name", "value": "Acme"}, {"action": "click", "text": "Go"}])
        assert raised.value.code == "denied"
        assert session.host.evaluate("[customer.value, 'reward' in window]") == ["Acme", False]
    assert asked == [(kind, session.number, threading.current_thread()) for kind in ["open", "fill", "click"]]


def test_a_call_that_is_cancelled_during_its_approval_says_so(browser, site):
    with browser.context(policy="standard", approver=lambda _: session.cancel() == 1) as session:
        with pytest.raises(pagehand.Error) as raised:
            session.open(site.page(FORM))
        assert (raised.value.code, site.requested) == ("cancelled", [])


def test_without_an_approver_no_person_is_said_to_have_refused(browser, site):
    with browser.context(policy="standard") as session, pytest.raises(pagehand.Error, match="nobody to ask"):
        session.open(site.page(FORM))
    assert site.requested == []


@pytest.mark.parametrize(("approver", "raised"), [(lambda _: "no", pagehand.Error), (lambda _: 1 / 0, ArithmeticError)])
def test_an_approver_that_fails_allows_nothing(browser, site, approver, raised):
    with browser.context(policy="standard", allow=["localhost"], approver=approver) as session:
        with pytest.raises(raised):
            session.open(site.page(FORM))
        assert site.requested == []
        assert session.open(site.page(FORM).replace("127.0.0.1", "localhost")).title == "Order"


def test_a_context_has_its_own_settings_and_logins(browser, site, tmp_path):
    page, saved = site.page("Hello", {"set-cookie": "user=ada; max-age=600"}), tmp_path / "state.json"
    with browser.context(viewport="390x844@2", locale="de-DE", save_state=saved) as session:
        session.open(page)
        assert session.host.evaluate("[innerWidth, devicePixelRatio, navigator.language]") == [390, 2, "de-DE"]
        logins = session.host.state()
        assert "ada" not in repr(logins)
    for state, cookie in [(saved, "user=ada"), (logins.state, "user=ada"), (None, "")]:
        with browser.context(state=state) as session:
            session.open(site.page("Again"))
            assert session.host.evaluate("document.cookie") == cookie


def test_the_hosts_handle(session, site):
    field = "<input id=code autocomplete=one-time-code>"
    host, url = session.host, site.page("<table><tr><th>Fruit<tr><td><a href=/p id=p>Plum</a></table>" + field)
    host.add_init_script("window.early = 1")
    host.add_secret("code", "48151623", ["127.0.0.1"])
    session.open(url)
    assert "48151623" not in str(session.fill("$code", selector="#code"))
    assert host.evaluate("n => [n + early, code.value]", 2) == [3, "48151623"]
    assert host.url() == url
    assert host.table("table").rows == [{"Fruit": "Plum"}]
    assert [(match.text, match.attributes) for match in host.matches("a", ["id"])] == [("Plum", {"id": "p"})]
    assert host.cdp("Runtime.evaluate", {"expression": "1 + 1"})["result"]["value"] == 2
    assert host.screenshot().startswith(b"\x89PNG") and host.pdf().startswith(b"%PDF")


def test_events_tell_who_did_what(session, site):
    url = site.page(FORM)
    session.call("browser_open", {"url": url})
    events = session.events()
    assert {(event.session, event.by) for event in events} == {(session.number, "model")}
    by_kind = {event.kind: event for event in events}
    assert by_kind["navigation"].url == by_kind["decision"].question.url == url
    assert "open" in repr(by_kind["action"]) and url in str(by_kind["decision"].question)
    assert by_kind["finished"].error is None
    assert session.events() == []


def test_a_person_gets_the_page_through_the_live_view(session, site):
    session.open(site.page(FORM))
    with urllib.request.urlopen(session.live_view()) as view:
        assert view.status == 200
    session.handoff("Sign in")
    with pytest.raises(pagehand.Error) as raised:
        session.click(text="Go")
    assert raised.value.code == "paused"
    assert session.resume().title == "Order"


def test_records_are_written_when_the_browser_closes(site, tmp_path):
    url = site.page(FORM)
    with pagehand.Browser(policy="trusted", isolated=True, trace=tmp_path, har=tmp_path / "run.har") as browser:
        session = browser.session()
        session.open(url)
    assert json.loads((tmp_path / "steps.jsonl").read_text())["name"] == "open"
    assert json.loads((tmp_path / "run.har").read_text())["log"]["entries"][0]["request"]["url"] == url
    with pytest.raises(pagehand.Error, match="closed") as raised:
        session.read()
    assert raised.value.code == "browser_unavailable"
    session.close()
    browser.close()


def test_a_wrong_setting_is_named(browser, tmp_path):
    with pytest.raises(pagehand.Error, match="headless"):
        pagehand.Browser(headless=True)
    with pytest.raises(pagehand.Error, match="absent"):
        pagehand.Browser(chrome=tmp_path / "absent", isolated=True)
    with pytest.raises(pagehand.Error, match=r"browser\.context"):
        browser.session(locale="de-DE")
