"""Serves the pages of MiniWoB++, which BrowserGym does not bring."""

import functools
import importlib.metadata
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve_miniwob() -> Iterator[str]:
    """Serves the pages of the `miniwob` package on loopback, and gives the `base_url` for BrowserGym's tasks."""
    pages = str(importlib.metadata.distribution("miniwob").locate_file("miniwob/html"))
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_QuietHandler, directory=pages)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/miniwob/"
        finally:
            server.shutdown()
