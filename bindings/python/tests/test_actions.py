"""Every action, against a page that says what happened."""

import json
import pickle

import pytest
from support import FORM

import pagehand


def test_a_form_is_filled_in_and_sent(session, site):
    opened = session.open(site.page(FORM))
    assert (opened.title, opened.status, opened.navigated) == ("Order", 200, True)
    assert [(entry.role, entry.name) for entry in opened.entries] == [("textbox", "Name"), ("button", "Go")]
    session.fill(text="Name", value="Acme")
    sent = session.click(text="Go")
    assert session.host.evaluate("window.reward") == 1
    assert "Sent" in sent.new_text
    assert "<untrusted-page" in str(sent) and "Sent" in str(sent)


def test_each_way_to_look(session, site):
    session.open(site.page(FORM + "<p>Größe 😀 <a href=/next>Next</a><script>console.error('Broken')</script>"))
    assert "Größe 😀 [http://" in session.read().markdown
    assert "/next" not in session.read(selector="p", links=False).markdown
    (button,) = session.snapshot(find="Go").entries
    assert button.rect.width > 0 and button.value is None and button.suggestions == []
    assert [link.text for link in session.links(regex="next$").links] == ["Next"]
    assert session.forms().entries[0].selector == "#customer"
    assert "Broken" in session.logs().lines[0]
    picture = session.screenshot(marks=True)
    assert picture.images[0].data.startswith((b"\x89PNG", b"\xff\xd8")) and button in picture.marks
    assert len(repr(picture)) < 2000


def test_each_kind_of_input(session, site):
    session.open(
        site.page("""<textarea id=note aria-label=Note>One two</textarea>
        <select id=size aria-label=Size><option>S<option>M</select>
        <button onmouseenter="seen.push('hover')" ondblclick="seen.push('twice ' + event.shiftKey)">Pad</button>
        <div draggable=true>Card</div><div ondragover="return false" ondrop="seen.push('drop')">Bin</div>
        <div style=height:5000px></div><script>seen = []</script>""")
    )
    session.write("three", over="two", text="Note")
    session.press("Backspace", times=2)
    session.select("M", text="Size")
    session.hover(text="Pad")
    session.click(text="Pad", role="button", count=2, modifiers=["Shift"])
    session.drag(text="Card", to={"text": "Bin"})
    assert session.scroll("bottom").scrolled
    assert session.host.evaluate("[note.value, size.value, seen]") == ["One thr", "M", ["hover", "twice true", "drop"]]


def test_history_of_pages_and_tabs(session, site):
    session.open(site.page("<title>One</title>1"))
    session.open(site.page("<title>Two</title>2"))
    assert [session.back().title, session.forward().title, session.reload().title] == ["One", "Two", "Two"]
    assert session.open_tab(site.page("<title>Three</title>3")).title == "Three"
    first, second = session.tabs().tabs
    assert (first.current, second.current) == (False, True)
    assert session.switch_tab(first.tab).title == "Two"
    session.close_tab(second.tab)
    assert [tab.title for tab in session.tabs().tabs] == ["Two"]
    session.discard()
    assert session.history().total == 0


def test_a_dialog_is_a_notice_and_can_be_answered(session, site):
    session.open(site.page("<button onclick=\"window.said = prompt('Who?')\">Ask</button>"))
    (notice,) = session.click(text="Ask").notices
    assert (notice.kind, notice.dialog, notice.message, notice.path) == ("dialog", "prompt", "Who?", None)
    session.dialog(accept=True, text="Acme")
    assert session.host.evaluate("said") == "Acme"


def test_files_go_in_and_out_as_paths(browser, site, tmp_path):
    (tmp_path / "ö.txt").write_text("x")
    report = site.page("a,b", {"content-disposition": "attachment; filename=report.csv"})
    with browser.context(upload_root=tmp_path, download_dir=tmp_path / "in") as session:
        session.open(site.page(f"<input id=f type=file aria-label=File><a href={report}>Report</a>"))
        session.upload([tmp_path / "ö.txt"], text="File")
        assert session.host.evaluate("f.files[0].name") == "ö.txt"
        session.click(text="Report")
        assert session.host.download().read_text() == "a,b"


def test_a_recorded_procedure_runs_with_another_value(browser, site, tmp_path):
    with browser.context(store=tmp_path / "procedures.sqlite") as session:
        session.open(site.page(FORM))
        session.fill("Other", text="Name")
        session.click(text="Go")
        steps = [json.loads(line.replace("Other", "<<name>>")) for line in session.history().lines]
        session.store_procedure("order", [*steps, {"action": "read"}], params=[{"name": "name"}])
        session.edit_procedure("order", rename="place order")
    with browser.context(store=tmp_path / "procedures.sqlite") as session:
        assert "place order" in session.list_procedures().lines[0]
        assert "Sent" in session.run_procedure("place order", {"name": "Acme"}).readings[0]
        assert session.host.evaluate("reward") == 1
        assert isinstance(session.run(steps[0]), pagehand.Outcome)


def test_a_failure_has_its_code_and_what_was_read(session, site):
    session.open(site.page(FORM))
    with pytest.raises(pagehand.Error) as raised:
        session.batch([{"action": "read"}, {"action": "click", "selector": "input, button"}])
    copy = pickle.loads(pickle.dumps(raised.value))
    assert copy.code == "ambiguous" and "Name" in copy.readings[0] and str(copy).startswith("error[ambiguous]")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda session: session.click(label="Go"), "label"),
        (lambda session: session.click(text="Go", ref=1), "one of"),
        (lambda session: session.click(x=float("nan"), y=1), "JSON"),
        (lambda session: session.fill(b"Acme", text="Name"), "bytes"),
        (lambda session: session.fill("\ud83d", text="Name"), "whole characters"),
        (lambda session: session.tools("soap"), "anthropic"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(session, call, cause):
    with pytest.raises(pagehand.Error, match=cause) as raised:
        call(session)
    assert raised.value.code == "invalid_input"
