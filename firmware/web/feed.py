"""Pushes the latest state to every page that follows it, as server-sent events."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flask import Response, abort, request

from firmware.web.link import BEAT_SECONDS
from firmware.web.server import MOST_STREAMS, MOST_STREAMS_EACH


@dataclass(eq=False)
class _Stream:
    address: str | None


class Feed:
    """`publish` never waits for a page. One that falls behind gets the latest state only."""

    def __init__(self) -> None:
        self.latest: bytes | None = None
        self._changed = threading.Condition()
        self._streams: list[_Stream] = []

    @property
    def followers(self) -> int:
        return len(self._streams)

    def publish(self, state: bytes) -> None:
        """`state` is JSON on one line."""
        with self._changed:
            if state != self.latest:
                self.latest = state
                self._changed.notify_all()

    def response(self, allowed: Callable[[], bool] = lambda: True) -> Response:
        """A stream for the request in hand. It ends once `allowed` is no longer so."""
        stream = _Stream(request.remote_addr)
        with self._changed:
            own = [each for each in self._streams if each.address == stream.address]
            if len(own) >= MOST_STREAMS_EACH:
                self._end(own[0])
            if len(self._streams) >= MOST_STREAMS:
                abort(503, f"{MOST_STREAMS} screens follow this table already, which is the most.")
            self._streams.append(stream)
        response = Response(self._events(stream, allowed), mimetype="text/event-stream")
        response.call_on_close(lambda: self._end(stream))
        return response

    def _events(self, stream: _Stream, allowed: Callable[[], bool]) -> Iterator[bytes]:
        sent = None
        while stream in self._streams:
            state = self.latest
            if not allowed():
                return
            if state is None or state is sent:
                yield b"event: beat\ndata: {}\n\n"
            else:
                yield b"data: " + (sent := state) + b"\n\n"
            with self._changed:
                if self.latest is sent and stream in self._streams:
                    self._changed.wait(BEAT_SECONDS)

    def _end(self, stream: _Stream) -> None:
        with self._changed:
            if stream in self._streams:
                self._streams.remove(stream)
                self._changed.notify_all()
