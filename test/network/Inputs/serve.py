"""Usage: serve.py KIND COMMAND...

Runs the command while the server of the module KIND_server listens on loopback, and exits with its status.
The server's ports go into kettle.properties, and what it receives goes into server.log.
"""

import importlib
import pathlib
import subprocess
import sys


def main() -> int:
    pathlib.Path("server.log").write_text("")
    with importlib.import_module(f"{sys.argv[1]}_server").serve() as variables:
        lines = [f"{name}={value}\n" for name, value in variables.items()]
        pathlib.Path("kettle.properties").write_text("".join(lines))
        return subprocess.run(sys.argv[2:], timeout=300, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
