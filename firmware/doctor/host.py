"""The computer that is being examined: its system files, and its commands."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BOOT_CONFIG = "boot/firmware/config.txt"
INSTALL = "Install the package again: sudo apt reinstall ./tenk.deb"
# For the program itself and its libraries, which a clone keeps in an environment of its own.
REBUILD = (
    INSTALL
    if Path(sys.prefix).is_relative_to("/opt/tenk")
    else "Delete .venv-tenk in the clone (with make, .venv). The next start installs it afresh."
)

_ANSWER_SECONDS = 20


@dataclass(frozen=True)
class Host:
    root: Path = Path("/")

    @property
    def is_pi(self) -> bool:
        return (self.root / BOOT_CONFIG).exists()

    def read(self, path: str) -> bytes:
        """A system file's bytes. They are empty if it is missing, as it may be when not on a Pi."""
        try:
            return (self.root / path).read_bytes()
        except OSError:
            return b""

    def text(self, path: str) -> str:
        return self.read(path).decode(errors="replace")

    def output(self, *command: str) -> str | None:
        """What the command prints, or None if it is missing or fails."""
        try:
            done = subprocess.run(command, capture_output=True, timeout=_ANSWER_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            return None
        return done.stdout.decode(errors="replace")

    def boot_options(self) -> list[str]:
        """The lines of config.txt, without comments."""
        lines = (line.partition("#")[0].strip() for line in self.text(BOOT_CONFIG).splitlines())
        return [line for line in lines if line]
