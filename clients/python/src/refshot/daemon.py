"""A daemon of one's own, on a free port of loopback."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import weakref

from .errors import Unreachable

GREETING = "listening on "
# A shared daemon's settings, which may well be in the same environment.
NOT_INHERITED = ("REFSHOT_READ_TOKEN", "REFSHOT_WRITE_TOKEN", "REFSHOT_BACKUP", "REFSHOT_WEBHOOK")


def _stop(process: subprocess.Popen[str], folder: str, owner: int) -> None:
    """A forked child leaves its parent's daemon alone."""
    if os.getpid() == owner:
        process.kill()
        process.communicate()
        shutil.rmtree(folder, ignore_errors=True)


class PrivateDaemon:
    """It stops with `stop`, when it is collected, or when Python exits."""

    def __init__(self) -> None:
        program = shutil.which("refshotd")
        if not program:
            raise Unreachable("refshotd is not on the PATH; give a running daemon's address, "
                              "or set REFSHOT_SERVER to it")
        folder = tempfile.mkdtemp(prefix="refshot-")
        process = subprocess.Popen(
            [program, "--host", "127.0.0.1", "--port", "0", "--log", "off", "--data", folder],
            env={name: value for name, value in os.environ.items() if name not in NOT_INHERITED},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8")
        self.stop = weakref.finalize(self, _stop, process, folder, os.getpid())
        line = process.stdout.readline() if process.stdout else ""
        if not line.startswith(GREETING):
            self.stop()
            raise Unreachable(f"{program} did not start; it says why on standard error")
        self.url = line[len(GREETING):].strip()
