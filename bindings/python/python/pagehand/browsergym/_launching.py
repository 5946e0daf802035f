"""Makes BrowserGym launch the system's Chromium with a DevTools port, and finds its tab there."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import browsergym.core

from .._error import error
from .._settings import FilePath

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")


def find_chrome(given: FilePath | None) -> str:
    named = given or os.environ.get("PAGEHAND_CHROME")
    for program in [os.fspath(named)] if named else _PROGRAMS:
        if found := shutil.which(program):
            return found
    missing = f"{named} is not a program" if named else "No browser is on the PATH"
    raise error("browser_unavailable", f"{missing}. Install Chromium, or name one in PAGEHAND_CHROME.")


@contextmanager
def launching(chrome: str) -> Iterator[None]:
    """Stands in for BrowserGym's Playwright meanwhile.

    Its own settings cannot do this: `pw_chromium_kwargs` may not add arguments, and does not reach the second browser
    that shows the chat.
    """
    playwright = browsergym.core._get_global_playwright()

    def launch(*, args: Sequence[str] = (), **options: Any) -> Any:
        options["executable_path"] = chrome
        return playwright.chromium.launch(args=[*args, "--remote-debugging-port=0"], **options)

    stand_in = SimpleNamespace(selectors=playwright.selectors, chromium=SimpleNamespace(launch=launch))
    browsergym.core._set_global_playwright(stand_in)
    try:
        yield
    finally:
        browsergym.core._set_global_playwright(playwright)


def address_of(page: Any) -> tuple[str, str]:
    """The DevTools endpoint of a Playwright page's browser, and the page's target id."""
    session = page.context.new_cdp_session(page)
    target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    arguments = session.send("Browser.getBrowserCommandLine")["arguments"]
    session.detach()
    # The browser chose the port, and wrote it into its profile.
    profile = next(argument.partition("=")[2] for argument in arguments if argument.startswith("--user-data-dir="))
    port, path = Path(profile, "DevToolsActivePort").read_text().split()
    return f"ws://127.0.0.1:{port}{path}", target
