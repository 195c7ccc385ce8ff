"""The table as the page sees it, whether it is in this process or behind its socket."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from multiprocessing.connection import Client, Connection
from pathlib import Path

import msgspec
from msgspec.structs import replace

from firmware.phones import link
from firmware.phones.link import Access, Errand, Files, Reply, Update
from firmware.web.feed import Feed

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_SILENCE_SECONDS = 30.0  # a Zero 2 W's table stalls for seconds as it opens its camera
_REPLY_SECONDS = 20.0
_RESTORE_SECONDS = 600.0
_AWAY = b'{"away":true}'
_NOT_RUNNING = Reply(refused="away", text="The table is not running.")
_NO_REPLY = Reply(refused="away", text="The table did not answer. Look before you try again.")


class Table:
    """`serve` does an errand there. `files` is None until the first update."""

    def __init__(self, serve: Callable[[Errand], Reply]) -> None:
        self.serve, self.feed = serve, Feed()
        self.access = Access()
        self.files: Files | None = None

    def take(self, update: Update) -> None:
        self.access, self.files = update.access, update.files
        self.feed.publish(update.state or _AWAY)


class RemoteTable(Table):
    """`on_change` is called when the table comes or goes, and when its `access` changes."""

    def __init__(self, path: Path, on_change: Callable[[], None]) -> None:
        super().__init__(self._serve)
        self._path, self._on_change = path, on_change
        self.is_there, self._is_open = False, True
        threading.Thread(target=self._keep_following, name="table", daemon=True).start()

    def close(self) -> None:
        self._is_open = False

    def _serve(self, errand: Errand) -> Reply:
        if not self.is_there:  # and so it may have forgotten the phones meanwhile
            return _NOT_RUNNING
        patience = _RESTORE_SECONDS if isinstance(errand, link.Restore) else _REPLY_SECONDS
        try:
            with closing(self._send(errand)) as connection:
                return msgspec.msgpack.decode(_receive(connection, patience), type=Reply)
        except (OSError, EOFError):
            return _NO_REPLY

    def _send(self, message: Errand | link.Follow) -> Connection:
        connection = Client(str(self._path), "AF_UNIX")
        connection.send_bytes(msgspec.msgpack.encode(message))
        return connection

    def _keep_following(self) -> None:
        told = ""
        while self._is_open:
            try:
                self._follow()
            except (OSError, EOFError, msgspec.DecodeError) as error:
                cause = getattr(error, "strerror", None) or str(error) or "it has gone"
                if cause != told or self.is_there:
                    log.info("waiting for the table at %s: %s", self._path, told := cause)
            if self.is_there:
                self.is_there, self.access = False, replace(self.access, code="")
                self.feed.publish(_AWAY)
                self._on_change()
            time.sleep(_RETRY_SECONDS)

    def _follow(self) -> None:
        with closing(self._send(link.Follow())) as connection:
            while self._is_open:
                before = self.is_there, self.access
                message = _receive(connection, _SILENCE_SECONDS)
                self.take(msgspec.msgpack.decode(message, type=Update))
                self.is_there = True
                if before != (True, self.access):
                    self._on_change()


def _receive(connection: Connection, patience: float) -> bytes:
    if not connection.poll(patience):
        raise TimeoutError("it does not answer")
    return connection.recv_bytes(link.LARGEST_MESSAGE)
