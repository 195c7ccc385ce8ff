"""`tenk run` as a process on virtual devices, with the caller as its systemd."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager

from tests.support.errors import SURVIVED

VIRTUAL = """
[buttons]
pins = "virtual"
[display]
bus = "virtual"
[camera]
kind = "virtual"
[paths]
state = "state"
"""


@contextmanager
def as_a_service(settings, *options):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line,
    ):
        line.bind(f"{folder}/notify")
        line.settimeout(60)

        def until(wanted):
            while wanted not in (message := line.recv(4096).decode()):
                pass
            return message

        command = [sys.executable, "-m", "firmware", "run", "--settings", settings, *options]
        environment = os.environ | {"NOTIFY_SOCKET": f"{folder}/notify"}
        with subprocess.Popen(
            command, env=environment, stderr=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process, until
            finally:
                process.kill()
            assert process.stderr.closed or SURVIVED not in process.stderr.read()
