"""HTTP on PORT and HTTPS on TLS_PORT. The path chooses the reply."""

import contextlib
import http.server
import itertools
from collections.abc import Iterator

import loopback

connections = itertools.count(1)


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self) -> None:
        super().setup()
        self.number = next(connections)

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        shown = [f"{k}={v}" for k, v in self.headers.items() if k.startswith(("X-", "Content-Type", "Auth"))]
        loopback.record(f"#{self.number} {self.command} {self.path} {shown} {body!r}")
        name = self.path.split("?")[0].split(";")[0]
        self.close_connection = name in ("/hangs-up", "/silent", "/dies")
        if name == "/silent":
            self.rfile.read()
        if name in ("/hangs-up", "/silent"):
            return
        is_refused = name == "/private" and self.headers["Authorization"] != "Basic YW5uOnNlc2FtZQ=="
        self.send_response_only(401 if is_refused else 500 if name == "/broken" else 200)
        if is_refused:
            self.send_header("WWW-Authenticate", 'Basic realm="test"')
        self.send_header("Content-Type", "text/plain; charset=windows-1252")
        self.send_header("Content-Length", "1000" if name == "/dies" else "4")
        self.send_header("X-Twice", "a")
        self.send_header("X-Twice", "b")
        self.end_headers()
        self.wfile.write("café".encode("cp1252"))

    do_GET = do_POST = do_PUT = do_DELETE = answer


@contextlib.contextmanager
def serve() -> Iterator[loopback.Variables]:
    plain, secure = (http.server.ThreadingHTTPServer((loopback.HOST, 0), Handler) for _ in range(2))
    secure.socket = loopback.tls_context().wrap_socket(secure.socket, server_side=True)
    yield {"PORT": loopback.start(plain), "TLS_PORT": loopback.start(secure)}
