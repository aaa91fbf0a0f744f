"""An empty MongoDB, reached through PORT. READ_DIES and WRITE_DIES are ports that die after 50 kB."""

import contextlib
import pathlib
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator

import loopback


def install() -> str:
    script = pathlib.Path(__file__).parents[3] / "tools/install-mongodb"
    return subprocess.run([script], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@contextlib.contextmanager
def serve() -> Iterator[loopback.Variables]:
    with tempfile.TemporaryDirectory() as folder:
        # On a socket file, the server needs no free port.
        address = f"{folder}/socket"

        def connect() -> socket.socket:
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(address)
            return connection

        log = pathlib.Path("mongod.log")
        log.write_text("")
        command = [install(), "--dbpath", folder, "--bind_ip", address, "--unixSocketPrefix", folder]
        with subprocess.Popen([*command, "--logappend", "--logpath", log]) as server:
            try:
                while b"Waiting for connections" not in log.read_bytes():
                    if server.poll() is not None:
                        raise RuntimeError(log.read_text())
                    time.sleep(0.05)
                dying = {name: loopback.relay(connect, 50_000) for name in ("READ_DIES", "WRITE_DIES")}
                yield {"PORT": loopback.relay(connect), **dying}
            finally:
                server.kill()
