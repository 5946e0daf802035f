"""Ctrl-C, and every way in which an interpreter can end."""

import os
import signal
import subprocess
import sys
import time
import uuid

import pytest
from support import DEADLINE, FORM

START = """
import contextlib, os, signal, sys, threading, pagehand
signal.signal(signal.SIGINT, signal.default_int_handler)
mark, state, page, held = sys.argv[1:]
browser = pagehand.Browser(policy="trusted", isolated=True, timeout=3600, save_state=state, chrome_args=["--" + mark])
session = browser.session()
session.open(page)
print("open", flush=True)
input()
"""

DAEMON = """
def listen():
    with contextlib.suppress(pagehand.Error):
        session.events(3600)
threading.Thread(target=listen, daemon=True).start()
"""


class Interpreter:
    """One that has a page open. `go_on` runs the rest of its program."""

    def __init__(self, rest, site, tmp_path):
        self.mark, self.state = uuid.uuid4().hex, tmp_path / "state.json"
        page = site.page(FORM, {"set-cookie": "user=ada"})
        self.process = subprocess.Popen(
            [sys.executable, "-c", START + rest, self.mark, self.state, page, site.held()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        assert self.process.stdout.readline() == "open\n", self.process.stderr.read()
        assert self.has_browser()

    def go_on(self):
        print(file=self.process.stdin, flush=True)

    def has_browser(self):
        return f"--{self.mark}" in subprocess.check_output(["ps", "-A", "-ww", "-o", "args"], text=True)

    def end(self):
        output, errors = self.process.communicate(timeout=DEADLINE)
        return self.process.returncode, output, errors


def test_ctrl_c_stops_the_call_and_leaves_the_session_usable(site, tmp_path):
    rest = "try:\n  session.open(held)\nexcept KeyboardInterrupt:\n  print(session.open(page).title)"
    interpreter = Interpreter(rest, site, tmp_path)
    interpreter.go_on()
    assert site.is_held.wait(DEADLINE)
    # A terminal signals the whole group.
    os.killpg(interpreter.process.pid, signal.SIGINT)
    assert interpreter.end() == (0, "Order\n", "")


@pytest.mark.parametrize(
    "rest",
    [
        pytest.param("", id="end"),
        pytest.param("sys.exit()", id="exit"),
        pytest.param(DAEMON, id="daemon"),
        pytest.param("del browser, session; assert os.path.exists(state); os._exit(0)", id="last-user"),
        pytest.param("child = os.fork()\nif child:\n  os.waitpid(child, 0)\n  session.click(text='Go')", id="fork"),
    ],
)
def test_a_browser_that_was_not_closed_ends_first_with_its_logins_saved(site, tmp_path, rest):
    interpreter = Interpreter("import warnings; warnings.simplefilter('ignore')\n" + rest, site, tmp_path)
    interpreter.go_on()
    assert interpreter.end() == (0, "", "")
    assert not interpreter.has_browser()
    assert "ada" in interpreter.state.read_text()


def test_a_fork_is_refused_the_parents_browser(site, tmp_path):
    interpreter = Interpreter("os.wait() if os.fork() else session.read()", site, tmp_path)
    interpreter.go_on()
    assert "belongs to the process that forked" in interpreter.end()[2]


@pytest.mark.parametrize("killing", [signal.SIGTERM, signal.SIGKILL])
def test_the_browser_follows_an_interpreter_that_is_killed(site, tmp_path, killing):
    interpreter = Interpreter("", site, tmp_path)
    interpreter.process.send_signal(killing)
    assert interpreter.end()[0] == -killing
    deadline = time.monotonic() + DEADLINE
    while interpreter.has_browser():
        assert time.monotonic() < deadline
        time.sleep(0.05)
