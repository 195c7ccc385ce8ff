"""The virtual table's page: its guards, and a game in real Chromium."""

import os
from random import Random

import cv2
import pytest

from firmware.virtual import web
from hardware.virtual import VirtualTray
from tests.support.browser import find_chromium, table_page
from tests.support.rig import has

needs_browser = pytest.mark.skipif(
    not (find_chromium() or os.environ.get("CI")),
    reason="no Chromium on PATH: install it, or set TENK_CHROMIUM",
)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def table(rig):
    return rig().start()


@pytest.fixture
def client(table):
    return web.create_app(table.box, Random(1)).test_client()


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.com"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "example.com"},
    ],
)
def test_other_origins_and_hosts_are_refused(client, table, headers):
    assert client.get("/state", headers=headers).status_code in (400, 403)
    assert client.post("/throw", headers=headers).status_code in (400, 403)
    assert table.tray.dice == []


def test_its_own_page_may_throw(client, table):
    assert client.post("/throw", headers={"Origin": "http://localhost"}).status_code == 200
    assert len(table.tray.dice) == 6


def test_it_listens_on_loopback_only():
    with web.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("size", "status", "cause"), [(9, 400, "picture"), (web.LARGEST_PHOTO + 1, 413, "25 MB")]
)
def test_a_bad_photo_is_named_and_not_shown(client, table, size, status, cause):
    reply = client.post("/photo", data=bytes(size))
    assert reply.status_code == status
    assert cause in reply.json["error"]
    assert table.box.camera.photo is None


def test_a_photo_that_starts_a_turn_clears_the_rail(client, table):
    table("throw 1 1 1 2 3 4; roll; take 1 1 1; bank")
    client.post("/photo", data=cv2.imencode(".png", VirtualTray(1).picture())[1].tobytes())
    assert client.get("/state").json["rail"] == []


def test_the_throw_follows_what_was_lifted(client, table):
    def label():
        return client.get("/state").json["throw"]["label"]

    table("throw 1 5 2 3 4 4; roll")
    assert label() == "Keep 1 5, throw 4"
    client.post("/keep/2")
    assert label() == "Those are not counters"
    client.post("/return/0")
    client.post("/keep/1")
    assert label() == "Throw 5 dice"
    assert client.post("/lift/9").status_code == 404


@needs_browser
def test_a_game_in_chromium(tmp_path):
    (tmp_path / "short.toml").write_text("target = 300\nopening = 0\nbank_hot_dice = true")
    tray = VirtualTray(2)
    tray.throw([1, 1, 1, 2, 3, 4])
    cv2.imwrite(str(tmp_path / "photo.jpg"), tray.picture())
    options = ["--players", f"{MARKUP},Bob", "--rules", str(tmp_path / "short.toml"), "--seed", "3"]
    with table_page(*options, has_touch=True) as seat:
        page, asked_for, complaints = seat.page, [], []
        page.on("request", lambda request: asked_for.append(request.url))
        page.on("pageerror", complaints.append)
        page.reload()
        while seat.state()["phase"] == "order":
            thrown = seat.throw()
            has(seat.press("roll"), dice=thrown)

        while not seat.state()["turn"]:
            thrown = seat.throw()
            has(seat.press("roll"), dice=thrown)
        before = seat.state()
        page.keyboard.press("b")
        seat.until(lambda state: sum(state["scores"]) == before["turn"])
        page.keyboard.down("b")
        has(seat.until(lambda state: state["event"] == "undo"), turn=before["turn"])
        page.keyboard.up("b")
        page.locator("#dice button").first.click()
        page.locator("#rail button").click()
        seat.until(lambda state: not state["rail"])
        page.tap("#bank")
        seat.until(lambda state: not state["turn"])

        page.set_input_files("#photo", tmp_path / "photo.jpg")
        seat.until(lambda state: not state["tray"])
        has(seat.press("roll"), turn=1000)
        state = seat.press("bank")
        while state["phase"] != "over":
            seat.throw()
            if (state := seat.press("roll"))["turn"]:
                state = seat.press("bank")

        page.wait_for_selector("#race:visible")
        assert page.locator("#board span").all_text_contents() == [MARKUP, "Bob"]
        assert page.locator("#board img").count() == 0
        assert all(url.startswith(page.url) for url in asked_for)
        assert not complaints


@needs_browser
def test_hands_free_in_chromium():
    with table_page("--players", "2", "--hands-free", "--seed", "1") as seat:
        thrown = seat.throw()
        has(seat.until(lambda state: state["dice"]), dice=thrown, player=1)
