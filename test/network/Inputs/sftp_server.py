"""OpenSSH's SFTP on PORT, for USER with the key `id`, starting in `remote`. DYING_PORT dies after 200 kB."""

import contextlib
import getpass
import os
import pathlib
import socket
import subprocess
from collections.abc import Iterator

import loopback


def connect() -> socket.socket:
    loopback.record("connection")
    ours, theirs = socket.socketpair()
    with theirs:
        subprocess.Popen(["/usr/sbin/sshd", "-i", "-f", "sshd_config", "-E", "sshd.log"], stdin=theirs, stdout=theirs)
    return ours


@contextlib.contextmanager
def serve() -> Iterator[loopback.Variables]:
    here = pathlib.Path.cwd()
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    for name, phrase in (("host", ""), ("id", "open sesame")):
        if not (here / name).exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", phrase, "-f", name], check=True)
    (here / "sshd_config").write_text(
        f"HostKey {here}/host\nAuthorizedKeysFile {here}/id.pub\nStrictModes no\nAuthenticationMethods publickey\n"
        f"Subsystem sftp internal-sftp\nForceCommand internal-sftp -d {here}/remote\nDisableForwarding yes\n"
    )
    ports = {"PORT": loopback.relay(connect), "DYING_PORT": loopback.relay(connect, 200_000)}
    key = (here / "host.pub").read_text()
    (here / "known_hosts").write_text("".join(f"[{loopback.HOST}]:{port} {key}" for port in ports.values()))
    yield {**ports, "USER": getpass.getuser(), "KTRC_KNOWN_HOSTS": "known_hosts"}
