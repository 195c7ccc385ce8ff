"""Waitress, on a listener that refuses connections past the limits.

Waitress reads each request whole before a thread sees it, and sends each reply after the thread is
done, so a slow client holds up nobody.
"""

import errno
import logging
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.server import create_server

from firmware.errors import InputError

MOST_STREAMS = 24
MOST_STREAMS_EACH = 4  # from one address; a newer one ends the oldest
MOST_CONNECTIONS = 160
MOST_CONNECTIONS_EACH = 8 * MOST_STREAMS_EACH  # from one address; each page's browser opens six
IDLE_SECONDS = 20

_THREADS = MOST_STREAMS + 6  # each stream holds one
_TOO_MANY = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nRetry-After: 5\r\n"
    b'Connection: close\r\nContent-Length: 42\r\n\r\n{"error":"Too many connections are open."}'
)


class Listener(socket.socket):
    """It knows the connections that it has accepted."""

    def __init__(self, family: int = socket.AF_INET, fileno: int | None = None) -> None:
        super().__init__(family, socket.SOCK_STREAM, fileno=fileno)
        self._is_ending, self._has_ended = False, threading.Event()
        self._peers: dict[socket.socket, Any] = {}

    @classmethod
    def at(cls, host: str, port: int) -> "Listener":
        try:
            return cls(fileno=socket.create_server((host, port)).detach())
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def peers(self) -> dict[socket.socket, Any]:
        """The address of each connection that is still open."""
        return {each: peer for each, peer in self._peers.copy().items() if each.fileno() >= 0}

    def accept(self) -> tuple[socket.socket, Any]:
        if self._is_ending:
            self.close()
            self._has_ended.set()
            raise SystemExit  # which ends the server's `run`, as Ctrl-C would
        connection, peer = super().accept()
        self._peers = self.peers
        if self.family == socket.AF_INET:
            self._admit(connection, peer[0])
        self._peers[connection] = peer
        return connection, peer

    def reached_at(self, host: str, port: str) -> str | None:
        """Which of this machine's addresses that client has connected to."""
        for connection, peer in self.peers.items():
            if self.family == socket.AF_INET and peer == (host, int(port)):
                with suppress(OSError):
                    return str(connection.getsockname()[0])
        return None

    def hang_up(self) -> None:
        """Ends each connection, and then the server."""
        deadline = time.monotonic() + 1
        while (peers := self.peers) and time.monotonic() < deadline:
            for connection in peers:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            time.sleep(0.01)
        self._is_ending = True
        with suppress(OSError), socket.socket(self.family) as knock:
            knock.connect(self.getsockname())
        self._has_ended.wait(IDLE_SECONDS)

    def _admit(self, connection: socket.socket, host: str) -> None:
        held = Counter(peer[0] for peer in self._peers.values())
        if held.total() >= MOST_CONNECTIONS or held[host] >= MOST_CONNECTIONS_EACH:
            with closing(connection), suppress(OSError):
                connection.setblocking(False)
                connection.send(_TOO_MANY)
            raise BlockingIOError(errno.EAGAIN, "refused")
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux, and so the box
            # Or a phone that has gone out of range would hold its stream for a quarter of an hour.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_SECONDS * 1000)


@contextmanager
def serving(
    app: WSGIApplication,
    listener: Listener,
    largest_body: int,
    threads: int = _THREADS,
    **more: Any,
) -> Iterator[None]:
    """On threads of its own, until the block ends. `more` are further settings for waitress."""

    def with_own_address(request: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        request["SERVER_ADDR"] = listener.reached_at(request["REMOTE_ADDR"], request["REMOTE_PORT"])
        return app(request, start)

    logging.getLogger("waitress").setLevel(logging.ERROR)
    settings: dict[str, Any] = {
        "connection_limit": 2 * MOST_CONNECTIONS,  # at which it would leave clients waiting
        "channel_timeout": IDLE_SECONDS,
        "cleanup_interval": IDLE_SECONDS // 4,
        "channel_request_lookahead": 1,  # so that it notices a client that has gone
        "max_request_header_size": 16 << 10,
        # A little past the app's own limit, the app gets to explain.
        "max_request_body_size": largest_body + (1 << 20),
        "inbuf_overflow": 64 << 10,
        "outbuf_high_watermark": 256 << 10,
        "ident": "tenk",
    }
    server = create_server(with_own_address, sockets=[listener], threads=threads, **settings | more)

    def run() -> None:
        with closing(server):
            server.run()

    threading.Thread(target=run, name="web", daemon=True).start()
    try:
        yield
    finally:
        listener.hang_up()
