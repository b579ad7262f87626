"""A web server on this machine, whose answers a test sets."""

import json
import sys
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    wire: object  # the connection, for answers that misbehave
    closing: threading.Event  # set when the server is closed; wait on it instead of sleeping

    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    body: object = b""  # bytes, text (sent as HTML), or a dict (sent as JSON)
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Server:
    """`routes` maps a path to an `Answer`, a body, or a function of the `Request` that gives one of those.

    "*" is any other path but robots.txt. `requests` holds what was asked. A `name` under .test needs the
    fixture `test_names`.
    """

    def __init__(self, routes=None, host="127.0.0.1", tls=None, name=None):
        self.routes, self.requests, self._closing = dict(routes or {}), [], threading.Event()
        self._http = _Listener((host, 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.host = f"{name or host}:{self._http.server_port}"  # as the local_hosts setting takes it
        self.url = f"http{'s' if tls else ''}://{self.host}"
        threading.Thread(target=self._http.serve_forever, args=(0.1,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def redirect(to, status=302):
    return Answer(status=status, headers={"Location": to})


def in_turn(*answers):
    """A route that gives these answers one after another, and then the last one for ever."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def hanging(request):
    request.closing.wait()


def repeating(start, piece, pause):
    def route(request):
        request.wire.write(start)
        while not request.closing.wait(pause):
            request.wire.write(piece)

    return route


_OPEN_ENDED = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n"
dripping = repeating(_OPEN_ENDED, b"x", 0.05)
dripping_headers = repeating(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x", 0.05)
endless = repeating(_OPEN_ENDED, b"<p>more</p>" * 20_000, 0)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):
        """Without the usual look-up of the host's name."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, parts = self.server.owner, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query))
        request = Request(self.command, parts.path, query, self.headers, body, self.wfile, server._closing)
        server.requests.append(request)
        route = server.routes.get(parts.path, None if parts.path == "/robots.txt" else server.routes.get("*"))
        answer = route(request) if callable(route) else Answer(status=404) if route is None else route
        if answer is None:
            self.close_connection = True
        else:
            self._send(answer if isinstance(answer, Answer) else Answer(answer))

    do_POST = do_HEAD = do_GET

    def _send(self, answer):
        self.server.owner._closing.wait(answer.delay)
        body, kind = answer.body, "text/html"
        if isinstance(body, dict):
            body, kind = json.dumps(body), "application/json"
        if isinstance(body, str):
            body, kind = body.encode(), f"{kind}; charset=utf-8"
        self.send_response(answer.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
