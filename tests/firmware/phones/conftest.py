from contextlib import ExitStack, closing
from unittest.mock import MagicMock

import pytest

from firmware.phones.routes import TableRoutes
from firmware.web.link import LARGEST_BACKUP
from firmware.web.server import Listener, serving
from firmware.web.service import create_app
from firmware.web.table import RemoteTable
from tests.support.phones import SHOW_CODE, LiveBox, Phone, until


class Served:
    """A box with phones on, behind the real socket and server, and a `phone` that is paired."""

    def __init__(self, stack, folder, **options):
        self.box = stack.enter_context(closing(LiveBox(folder, **options)))
        self.table = stack.enter_context(closing(RemoteTable(self.box.socket, lambda: None)))
        listener = Listener.at("127.0.0.1", 0)
        self.address = f"127.0.0.1:{listener.getsockname()[1]}"
        self.app = create_app(self.table)
        stack.enter_context(serving(self.app, listener, LARGEST_BACKUP))
        self.box("bank; choose Ann")
        self.phone = Phone(self.address)
        assert self.phone.pair(self.show_code()) == 200

    def routes(self):
        """Those of the page's process and those that it passes on, as the manual writes them."""
        own = [
            f"{method} {rule.rule.replace('<int:number>', 'N')}"
            for rule in self.app.url_map.iter_rules()
            for method in rule.methods - {"OPTIONS"}
        ]
        return [*own, *TableRoutes(MagicMock(), None).routes]

    def show_code(self):
        self.box(f"{SHOW_CODE}; bank")
        code = self.box.rig.snapshot.phones.code
        until(lambda: self.table.access.code == code)
        return code

    def state(self):
        """Once it has caught up with the box."""
        ending = f"-{self.box.rig.snapshot.revision}"
        until(lambda: f'{ending}"'.encode() in self.table.feed.latest)
        return self.phone.get("state")

    def ask(self, do, **fields):
        return self.phone.request("POST", "/phone/do", {"do": do} | fields)

    def play(self, do, **fields):
        """An order about the game as it stands."""
        return self.ask(do, revision=self.state()["revision"], **fields)

    def does(self, do, **fields):
        status, body = self.play(do, **fields)
        assert status == 200, body
        until(lambda: not self.box.rig.box.loop.is_deciding)
        return self.box.game


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda name="state", **options: Served(stack, tmp_path / name, **options)


@pytest.fixture
def served(serve):
    return serve()
