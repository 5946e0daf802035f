"""A script for each MiniWoB++ task. It gets the goal and the page as text, yields tool calls, and gets their replies."""

import json
import re


def refs(text, role=r"\w+", name=None):
    entries = re.findall(rf'\[(\d+)\] (?:{role}) ("(?:[^"\\]|\\.)*")', text)
    return [int(ref) for ref, own in entries if name is None or json.loads(own) == name]


def call(tool, **arguments):
    return {"name": f"browser_{tool}", "arguments": arguments}


def click(text, name, role=r"\w+"):
    return call("click", ref=refs(text, role, name)[0])


def quoted(goal):
    return re.search(r'"(.*)"', goal)[1]


def click_named(goal, page):
    yield click(page, quoted(goal), r"(?!textbox)\w+")


def click_choices(goal, page):
    names = re.match(r"Select (.*) and click Submit", goal)[1]
    for name in [] if names == "nothing" else names.split(", "):
        yield click(page, name)
    yield click(page, "Submit")


def choose_list(goal, page):
    yield call("select", ref=refs(page, "combobox")[0], option=re.match(r"Select (.*) from the list", goal)[1])
    yield click(page, "Submit")


def click_dialog(goal, page):
    yield click(page, "Close" if quoted(goal) == "x" else quoted(goal), "button")


def click_menu(goal, page):
    *parents, last = goal.removeprefix("Select ").split(">")
    for name in parents:
        page = yield call("hover", ref=refs(page, name=name)[0])
    yield click(page, last)


def find_link_in_tabs(goal, page):
    for tab in refs(page, "tab"):
        if not refs(page, name=quoted(goal)):
            page = yield call("click", ref=tab)
    yield click(page, quoted(goal))


def drag_box(goal, page):
    yield call("drag", ref=refs(page, name="s")[0], to={"ref": refs(page, name="L")[0]})
    yield click(page, "Submit")


def submit(page, role, value):
    yield call("fill", ref=refs(page, role)[0], value=value)
    yield click(page, "Submit")


def enter_date(goal, page):
    month, day, year = re.search(r"(\d\d)/(\d\d)/(\d{4})", goal).groups()
    yield from submit(page, "date", f"{year}-{month}-{day}")


def enter_text(goal, page):
    yield from submit(page, "textbox", quoted(goal))


def read_table(goal, page):
    key = re.match(r"Enter the value of (.*) into", goal)[1]
    yield from submit(page, "textbox", re.search(rf"\| {re.escape(key)} \| (.*) \|", page)[1])


SOLVERS = {
    "choose-list": choose_list,
    "click-button": click_named,
    "click-checkboxes": click_choices,
    "click-dialog-2": click_dialog,
    "click-link": click_named,
    "click-menu": click_menu,
    "click-option": click_choices,
    "click-tab-2": find_link_in_tabs,
    "drag-box": drag_box,
    "enter-date": enter_date,
    "enter-text": enter_text,
    "read-table": read_table,
}
