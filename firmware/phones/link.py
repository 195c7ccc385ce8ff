"""What `tenk phones` and `tenk run` say to each other over their Unix socket.

A connection carries one errand and its reply; or `Follow`, and then updates until it closes.
"""

from msgspec import Struct

from firmware.phones.orders import Order
from firmware.table.network import Network

SOCKET_NAME = "phones.sock"
LARGEST_BACKUP = 12 << 20
LARGEST_MESSAGE = LARGEST_BACKUP + 1024
BEAT_SECONDS = 2.0  # between updates, at the most


class Follow(Struct, tag=True):
    pass


class Do(Struct, tag=True):
    order: Order


class GetSheet(Struct, tag=True):
    pass


class GetRules(Struct, tag=True):
    pass


class GetPicture(Struct, tag=True):
    name: str


class GetClip(Struct, tag=True):
    name: str
    as_gif: bool


class GetView(Struct, tag=True):
    """What the camera sees."""


class Restore(Struct, tag=True):
    backup: bytes
    replace: bool


class Reached(Struct, tag=True):
    """Where the page is being served."""

    network: Network


Errand = Do | GetSheet | GetRules | GetPicture | GetClip | GetView | Restore | Reached


class Reply(Struct):
    """Either a body, JSON or a file; or a refusal's code, with its words."""

    body: bytes = b"{}"
    refused: str = ""
    text: str = ""


class Access(Struct, frozen=True):
    on: bool = False
    key: str = ""
    wifi_password: str = ""
    code: str = ""


class Files(Struct, frozen=True):
    """Where the table keeps what the page reads for itself."""

    state: str
    calibration: str
    settings: str | None


class Update(Struct, frozen=True):
    access: Access
    files: Files
    state: bytes | None  # JSON; none while phones are off
