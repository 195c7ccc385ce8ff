"""Waitress, with a quick refusal for connections past the limits.

It reads each request whole before a thread sees it, and sends each reply after the thread is done,
so a slow client holds up nobody.
"""

import logging
import socket
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import WSGITask

from firmware.web.feed import MOST_STREAMS, MOST_STREAMS_EACH

MOST_CONNECTIONS = 160
MOST_CONNECTIONS_EACH = 8 * MOST_STREAMS_EACH  # from one address; each page's browser opens six
IDLE_SECONDS = 20

_SPARE_THREADS = 6  # beside those that the streams hold
_TOO_MANY = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nRetry-After: 5\r\n"
    b'Connection: close\r\nContent-Length: 42\r\n\r\n{"error":"Too many connections are open."}'
)


@contextmanager
def serving(app: Flask, listener: socket.socket) -> Iterator[None]:
    """On threads of its own, until the block ends. That closes the listener and each connection."""
    logging.getLogger("waitress").setLevel(logging.ERROR)
    adjustments = Adjustments(
        threads=MOST_STREAMS + _SPARE_THREADS,
        connection_limit=2 * MOST_CONNECTIONS,  # at which it would leave clients waiting
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 4,
        max_request_header_size=16 << 10,
        # A little past the app's own limit, the app gets to explain.
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"] + (1 << 20),
        inbuf_overflow=64 << 10,
        outbuf_high_watermark=256 << 10,
        ident="tenk",
    )
    about = (listener.family, listener.type, listener.proto, listener.getsockname())
    channels: dict[int, Any] = {}
    server = _Server(
        app, channels, _sock=listener, adj=adjustments, sockinfo=about, bind_socket=False
    )
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.set_thread_count(0)
        with suppress(OSError):  # another thread's pull may have got it done already
            server.trigger.pull_trigger(lambda: server.end(channels))
        thread.join(IDLE_SECONDS)


class _Task(WSGITask):
    def get_environment(self) -> Any:
        environment: Any = super().get_environment()
        environment["SERVER_ADDR"] = self.channel.own_address  # type: ignore[attr-defined]
        return environment


class _Channel(HTTPChannel):
    task_class = _Task

    def __init__(self, server: Any, sock: socket.socket, *others: Any, **more: Any) -> None:
        self.own_address = sock.getsockname()[0]
        super().__init__(server, sock, *others, **more)


class _Server(TcpWSGIServer):
    channel_class = _Channel
    active_channels: Any
    trigger: Any

    def accept(self) -> Any:
        if not (accepted := super().accept()):
            return None
        connection, (address, *_) = accepted
        held = Counter(channel.addr[0] for channel in self.active_channels.values())
        if held.total() >= MOST_CONNECTIONS or held[address] >= MOST_CONNECTIONS_EACH:
            with closing(connection), suppress(OSError):
                connection.send(_TOO_MANY, socket.MSG_DONTWAIT)
            return None
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux, and so the box
            # Or a phone that has gone out of range would hold its stream for a quarter of an hour.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_SECONDS * 1000)
        return accepted

    def end(self, channels: dict[int, Any]) -> None:
        for channel in list(self.active_channels.values()):
            channel.handle_close()  # which frees a thread that waits to write to it
        wasyncore.close_all(channels)
