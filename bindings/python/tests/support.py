"""What the tests share: a web server, a form, and a deadline."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# It only ends a test that hangs.
DEADLINE = 120

FORM = """<title>Order</title><label>Name <input id=customer></label>
<button onclick="window.reward = customer.value == 'Acme' ? 1 : -1; this.after('Sent')">Go</button>"""


def run(coroutine):
    """In a thread, since Playwright keeps a loop running in the main one once BrowserGym has been used."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(coroutine, DEADLINE)).result()


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes = {}
        self.requested = []
        self.is_held = threading.Event()
        self.release = threading.Event()

    def route(self, respond):
        """The address of a function from a request to its status, headers and body."""
        path = f"/{len(self.routes)}"
        self.routes[path] = respond
        return f"http://127.0.0.1:{self.server_port}{path}"

    def page(self, html, headers=()):
        return self.route(lambda _: (200, {"content-type": "text/html; charset=utf-8", **dict(headers)}, html))

    def held(self):
        """A page that is not answered until the test ends. `is_held` tells that it was asked for."""

        def respond(_):
            self.is_held.set()
            self.release.wait()
            return 204, {}, ""

        return self.route(respond)

    def handle_error(self, request, client_address):
        """A browser that has gone breaks its connections. Whatever else fails shows in the test."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        respond = self.server.routes.get(self.path.partition("?")[0])
        if respond:
            self.server.requested.append(self.path)
        status, headers, body = respond(self) if respond else (404, {}, "")
        self.send_response(status)
        for name, value in {**headers, "content-length": len(body.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
