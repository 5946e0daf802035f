"""The package offers all that the bridge does. The bridge names its choices whenever it refuses a request."""

import inspect
import json
import re
import typing
from pathlib import Path

import pytest

import pagehand
from pagehand import _actions, _requests

ROOT = Path(__file__).parents[3]
ACTIONS = json.loads((ROOT / "crates/procedures/src/schema/derived.json").read_text())["actions"]


def public(owner, test=callable):
    return {name: value for name, value in inspect.getmembers(owner, test) if not name.startswith("_")}


def descriptions(module):
    return public(module, lambda value: inspect.isfunction(value) and value.__module__ == module.__name__)


def message_of(describe):
    """What it sends when every keyword is given. Each value is its keyword, so that a mix-up shows."""
    keywords = set(inspect.signature(describe).parameters)
    if "target" in keywords and describe.__module__ == _actions.__name__:
        keywords = keywords - {"target"} | set(typing.get_type_hints(pagehand.Target))
    return describe(**{keyword: keyword for keyword in keywords}).message


def choices(session, request, lead):
    with pytest.raises(pagehand.Error) as raised:
        session._connection.send(request)
    return set(re.findall(r"\w+", str(raised.value).split(lead)[1])) - {"or"}


def test_every_action_with_every_argument():
    offered = {}
    for name, describe in descriptions(_actions).items():
        if name != "run":
            step = message_of(describe)["step"]
            offered.setdefault(step.pop("action"), set()).update(step)
            assert all(key in (value, "op") for key, value in step.items()), name
    assert offered == {action: set(schema["properties"]) for action, schema in ACTIONS.items()}


def test_every_op_and_host_method_with_every_key(session):
    messages = [message_of(describe) for describe in [_actions.run, *descriptions(_requests).values()]]
    by_classes = {"launch", "session", "decide", "close"}
    assert {message["op"] for message in messages} | by_classes == choices(session, {"op": "?"}, "must be ")
    request = {"op": "host", "session": session.number, "method": "?"}
    assert {message["method"] for message in messages if "method" in message} == choices(session, request, "must be ")

    valid = {"shape": "mcp", "step": {"action": "read"}, "wait": 0, "timeout": 1, "full_page": True}
    valid |= {"hosts": [], "attributes": []}
    for message in messages:
        request = {key: valid.get(key, value) for key, value in message.items()} | {"session": session.number}
        assert choices(session, {**request, "?": 1}, "Use: ") - {"id", "request"} == set(request)


def test_every_option(browser, session):
    launch = choices(session, {"op": "launch", "options": {"?": 1}}, "Use: ")
    context = choices(session, {"op": "session", "browser": browser._number, "options": {"?": 1}}, "Use: ")
    tools = typing.get_type_hints(pagehand.ToolOptions)
    # Whether to ask follows from whether there is an approver.
    assert {"ask", *typing.get_type_hints(pagehand.BrowserOptions)} == launch
    assert {"ask", *typing.get_type_hints(pagehand.ContextOptions)} == context | set(tools)
    keys = choices(session, {"op": "session", "browser": browser._number, "?": 1}, "Use: ")
    assert {name.removesuffix("_tools") for name in tools} == keys - {"op", "id", "browser", "private", "options"}


def test_every_description_is_a_method_of_both_twins():
    described = {*descriptions(_actions), *descriptions(_requests), "close"}
    assert {*public(pagehand.Session), *public(pagehand.Host)} == described
    for name in ["Browser", "Session", "Host"]:
        blocking, awaited = public(getattr(pagehand, name)), public(getattr(pagehand, f"Async{name}"))
        assert blocking.keys() == awaited.keys()
        for method, twin in awaited.items():
            assert inspect.iscoroutinefunction(twin) and twin.__doc__ == blocking[method].__doc__
            assert list(inspect.signature(twin).parameters) == list(inspect.signature(blocking[method]).parameters)


def test_every_released_key_of_a_result_is_an_attribute_of_its_type():
    roots = {"notice": "Notice", "event": "Event", "question": "Question", "ok of call": "Reply"}
    roots |= {"ok of host table": "Table", "ok of host matches[]": "Match", "ok of host state": "Logins"}
    types = {"string": (str, bytes, Path), "number": (int, float), "boolean": (bool,), "list": (list,)}
    checked = 0
    for line in (ROOT / "frozen/bridge.txt").read_text().splitlines():
        subject, fact = line.split(": ")
        root, *keys = subject.split(".")
        name = root.split()[1].title() if root.startswith("result ") else roots.get(root, roots.get(root.split()[0]))
        keys = [key.split()[0] for key in keys] + ([fact[4:]] if fact.startswith("has ") else [])
        # The first is `str()` of a result. The others are what a question is decided by, and its `str()`.
        if not name or not keys or keys == ["reply"] or ("question" in subject and keys[-1] in ["id", "message"]):
            continue
        kind = getattr(pagehand, name)
        for key in keys:
            if typing.get_origin(kind) is dict:
                break
            kind = typing.get_type_hints(kind)[key.removesuffix("[]")]
            if key.endswith("[]") or type(None) in typing.get_args(kind):
                kind = typing.get_args(kind)[0]
        else:
            assert fact not in types or (typing.get_origin(kind) or kind) in types[fact], line
            checked += 1
    assert checked > 400


def test_the_package_is_typed_and_has_the_crates_version():
    assert (Path(pagehand.__file__).parent / "py.typed").exists()
    assert f'\nversion = "{pagehand.__version__}"' in (ROOT / "Cargo.toml").read_text()
