#!/usr/bin/env python3
"""Throw-away PostgreSQL and MariaDB servers on loopback, which ask for a password.

    database_servers.py FOLDER KIND    prints a kettle.properties for an empty postgresql, mariadb or sqlite database

A server is started on first use and lives in FOLDER, so tests share it. `stop` ends all of a folder's servers.
"""

import fcntl
import glob
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

USER, PASSWORD = "etl", "tulip-42"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def run(command: list[str], user: str | None = None) -> None:
    subprocess.run(command, user=user, cwd="/", check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


class PostgreSql:
    pid_file = "data/postmaster.pid"
    stop_signal = signal.SIGQUIT
    authentication = "scram-sha-256"

    @classmethod
    def start(cls, folder: Path, port: int) -> None:
        binaries = max(glob.glob("/usr/lib/postgresql/*/bin"))
        user = "postgres" if os.geteuid() == 0 else None
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        run([f"{binaries}/initdb", "-D", f"{folder}/data", "-U", USER, f"--pwfile={folder}/password", "-E", "UTF8",
             f"--auth-host={cls.authentication}", "--auth-local=trust", "--locale=C", "--no-sync"], user)
        run([f"{binaries}/pg_ctl", "-D", f"{folder}/data", "-w", "-l", f"{folder}/log", "-o",
             f"-h 127.0.0.1 -p {port} -k {folder} -F", "start"], user)

    @staticmethod
    def execute(folder: Path, port: int, sql: str) -> None:
        run(["psql", "-Xq", "-h", str(folder), "-p", str(port), "-U", USER, "-d", "postgres", "-c", sql])


class TrustingPostgreSql(PostgreSql):
    """Takes any password, as the server did on which the conformance cases were recorded."""

    authentication = "trust"


class MariaDb:
    pid_file = "pid"
    stop_signal = signal.SIGKILL

    @staticmethod
    def start(folder: Path, port: int) -> None:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=16M",
                  "--innodb-flush-log-at-trx-commit=0", *(["--user=root"] if os.geteuid() == 0 else [])]
        run(["mariadb-install-db", *common, "--auth-root-authentication-method=normal", "--skip-test-db"])
        server = subprocess.Popen(
            ["/usr/sbin/mariadbd", *common, "--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket",
             f"--pid-file={folder}/pid", f"--log-error={folder}/log", "--skip-name-resolve",
             "--character-set-server=utf8mb4"],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
        while not (folder / "socket").exists():
            if server.poll() is not None:
                sys.exit((folder / "log").read_text())
            time.sleep(0.05)
        MariaDb.execute(folder, port, f"GRANT ALL ON *.* TO {USER}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'")

    @staticmethod
    def execute(folder: Path, _port: int, sql: str) -> None:
        run(["mariadb", "--no-defaults", f"--socket={folder}/socket", "-uroot", "-e", sql])


SERVERS: dict[str, type[PostgreSql] | type[MariaDb]] = {
    "postgresql": PostgreSql, "trusting-postgresql": TrustingPostgreSql, "mariadb": MariaDb}


def fresh_database(home: Path, kind: str) -> dict[str, str]:
    """The variables that lead to an empty database."""
    folder, name = home / kind, "test_" + uuid.uuid4().hex
    if kind == "sqlite":
        return {"DB_USER": "", "DB_PASSWORD": "", "DB_URL": f"jdbc:sqlite:{home}/{name}.db"}
    home.chmod(0o711)
    with open(home / f"{kind}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "port").exists():
            folder.mkdir(mode=0o700)
            SERVERS[kind].start(folder, port := free_port())
            (folder / "port").write_text(str(port))
        port = int((folder / "port").read_text())
        SERVERS[kind].execute(folder, port, f"CREATE DATABASE {name}")
    return {"DB_HOST": "127.0.0.1", "DB_PORT": str(port), "DB_NAME": name, "DB_USER": USER, "DB_PASSWORD": PASSWORD,
            "DB_URL": f"jdbc:{kind}://127.0.0.1:{port}/{name}"}


def stop(home: Path) -> None:
    for kind, server in SERVERS.items():
        if (pid_file := home / kind / server.pid_file).exists():
            os.kill(int(pid_file.read_text().split()[0]), server.stop_signal)
    shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    for variable, value in fresh_database(Path(sys.argv[1]), sys.argv[2]).items():
        print(f"{variable}={value}")
