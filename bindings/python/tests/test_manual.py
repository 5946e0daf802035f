"""The manual's samples run as they are written."""

import ast
import re
from pathlib import Path

from support import FORM, run

DOCS = Path(__file__).parents[3] / "docs"


def samples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_page_on_python(browser, session, site, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first, calls, tools, approval, awaited = samples("python.md")
    url = site.page(FORM + "<table id=prices><tr><th>Tea<tr><td>Assam</table><button>Edit</button><a href=/>Edit</a>")
    names = {"url": url}
    exec(first, names)
    assert names["reward"] == 1

    session.open(url)
    exec(calls, names | {"session": session})
    assert capsys.readouterr().out.endswith("ambiguous\n")

    turns = iter([[{"type": "tool_use", "id": "1", "name": "browser_open", "input": {"url": url}}], []])
    names |= {"browser": browser, "conversation": [], "complete": lambda *_: {"content": next(turns)}}
    exec(tools, names)
    assert "Assam" in str(names["conversation"])

    names["input"] = lambda _: "y"
    exec(approval, names)
    assert names["prices"] == [{"Tea": "Assam"}] and (tmp_path / "run/index.html").exists()

    run(eval(compile(awaited, "python.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names))
    assert "Assam" in capsys.readouterr().out


def test_the_sample_for_browsergym(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(samples("harnesses.md")[0], names)
    assert (names["reward"], names["terminated"]) == (1, True)
