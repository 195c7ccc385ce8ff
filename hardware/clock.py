"""Whether the system's date can be believed."""

from pathlib import Path

# systemd-timesyncd makes this at its first answer from a time server. See its manual page.
_SYNCHRONISED = Path("/run/systemd/timesync/synchronized")


def clock_is_set() -> bool:
    """Without a network, a Pi's clock goes on from wherever it last stopped."""
    return _SYNCHRONISED.exists()
