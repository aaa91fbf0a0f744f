"""What the test servers share."""

import contextlib
import select
import socket
import socketserver
import ssl
import subprocess
import threading
from collections.abc import Callable

HOST = "127.0.0.1"
Variables = dict[str, object]


def record(line: str) -> None:
    with open("server.log", "a", encoding="utf-8") as log:
        print(line, file=log)


def tls_context() -> ssl.SSLContext:
    """Uses a new certificate, which it leaves in server.pem."""
    command = "openssl req -x509 -newkey ed25519 -nodes -keyout server.key -out server.pem -subj /CN=test"
    subprocess.run([*command.split(), "-addext", f"subjectAltName=IP:{HOST}"], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("server.pem", "server.key")
    return context


def start(server: socketserver.ThreadingTCPServer) -> int:
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]


def relay(connect: Callable[[], socket.socket], lifetime: float = float("inf")) -> int:
    """Gives a port that leads to a server. It dies for good once that many bytes have passed."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            nonlocal lifetime
            with connect() as server, contextlib.suppress(ConnectionError):
                while True:
                    source = select.select([self.request, server], [], [])[0][0]
                    data = source.recv(16384)
                    lifetime -= len(data)
                    if not data or lifetime < 0:
                        return
                    (self.request if source is server else server).sendall(data)

    return start(socketserver.ThreadingTCPServer((HOST, 0), Handler))
