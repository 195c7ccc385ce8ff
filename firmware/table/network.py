"""How phones reach the box."""

from dataclasses import dataclass
from typing import Literal

OWN_NAME = "tenk"  # of the box's own Wi-Fi; short, so that its QR code fits the OLED
PROFILE = "tenk-phones"  # NetworkManager's, for that Wi-Fi


@dataclass(frozen=True)
class Network:
    """`failed` is for an own Wi-Fi that does not start, and `loopback` for the virtual table."""

    kind: Literal["known", "own", "searching", "failed", "loopback"]
    address: str = ""  # with its port, unless that is 80
