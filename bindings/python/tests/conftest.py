"""A site on loopback, and a browser that resolves no other name."""

import os
import shlex
import shutil
import threading

import pytest
from support import Site

import pagehand

CONFINEMENT = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--disable-gpu",
]


@pytest.fixture(scope="session", autouse=True)
def confined_chrome(tmp_path_factory):
    """Set in the environment, so that it holds for the interpreters that tests start, and for BrowserGym."""
    names = [os.environ.get("PAGEHAND_CHROME", ""), "chromium", "chromium-browser", "google-chrome", "microsoft-edge"]
    chrome = next(filter(None, map(shutil.which, names)), None)
    assert chrome, "No browser was found. Install Chromium, or set PAGEHAND_CHROME."
    folder = tmp_path_factory.mktemp("browser")
    wrapper = folder / "chrome"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([chrome, *CONFINEMENT])} "$@"\n')
    wrapper.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_CHROME", str(wrapper))
        patch.setenv("PAGEHAND_DATA_DIR", str(folder / "data"))
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        yield


@pytest.fixture
def site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield site
        site.release.set()
        site.shutdown()


@pytest.fixture(scope="module")
def browser():
    with pagehand.Browser(policy="trusted", isolated=True, tabs=True) as browser:
        yield browser


@pytest.fixture
def session(browser):
    with browser.session(private=True) as session:
        yield session
