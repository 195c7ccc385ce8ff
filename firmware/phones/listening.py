"""The table's Unix socket. Whatever goes wrong here, the game goes on."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path

import msgspec

from firmware.config.settings import settings_file
from firmware.phones import link
from firmware.phones.desk import Desk
from firmware.runtime.loop import Loop

log = logging.getLogger(__name__)

_MOST_CONNECTIONS = 40  # more than the page's server has threads


@contextmanager
def listening(loop: Loop, path: Path | None, settings_path: Path | None) -> Iterator[None]:
    path = path or loop.settings.state_dir / link.SOCKET_NAME
    try:
        if path.is_socket():
            path.unlink()  # a power cut left it; the loop's lock says that nobody has it
        listener = Listener(str(path), "AF_UNIX", backlog=_MOST_CONNECTIONS)
    except OSError as error:
        log.error("playing without phones: %s: %s", path, error.strerror or error)
        yield
        return
    server = _Server(Desk(loop, settings_file(settings_path)))
    threading.Thread(target=server.accept, args=[listener], name="phones", daemon=True).start()
    try:
        yield
    finally:
        server.is_open = False
        with suppress(OSError), closing(listener):
            Client(str(path), "AF_UNIX").close()  # which ends the wait for the next connection


class _Server:
    def __init__(self, desk: Desk) -> None:
        self._desk, self.is_open = desk, True
        self._room = threading.Semaphore(_MOST_CONNECTIONS)
        self._follower: Connection | None = None

    def accept(self, listener: Listener) -> None:
        with suppress(OSError):
            while self._room.acquire() and self.is_open:
                threading.Thread(target=self._serve, args=[listener.accept()], daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        try:
            with closing(connection), suppress(OSError, EOFError, msgspec.DecodeError):
                if not connection.poll(link.BEAT_SECONDS):
                    return
                message = connection.recv_bytes(link.LARGEST_MESSAGE)
                errand = msgspec.msgpack.decode(message, type=link.Errand | link.Follow)
                if isinstance(errand, link.Follow):
                    self._send_updates(connection)
                else:
                    connection.send_bytes(msgspec.msgpack.encode(self._desk.serve(errand)))
        except Exception:
            log.exception("an unexpected error was survived")
        finally:
            self._room.release()

    def _send_updates(self, connection: Connection) -> None:
        self._follower = connection
        try:
            for update in self._desk.updates():
                if not self.is_open:
                    return
                connection.send_bytes(msgspec.msgpack.encode(update))
        finally:
            if self._follower is connection:
                self._desk.note_network(None)
