"""The virtual table's page: its guards, and play in real Chromium."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.error import HTTPError

import cv2
import numpy as np
import pytest

from firmware.virtual import web
from hardware.virtual import VirtualTray
from tests.soak import page_monkey
from tests.support.browser import Hand, Server, chromium, needs_browser
from tests.support.player import Player
from tests.support.rig import has

MARKUP = "<img src=x onerror=alert(1)>"
FOCUS = "() => document.activeElement.ariaLabel ?? document.activeElement.id"


@pytest.fixture
def ann(rig):
    return Player(rig(pictures="quick").start().box)


@pytest.fixture
def ask(ann):
    """Makes a request, while the table plays on."""
    client = web.create_app(ann.session).test_client()

    def ask(path, method="POST", **options):
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(client.open, path, method=method, **options)
            while not reply.done():
                ann.wait(0.01)
        ann.wait(2)
        return reply.result()

    return ask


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
def test_other_origins_and_hosts_are_refused(ask, ann, headers):
    assert ask("/state", "GET", headers=headers).status_code in (400, 403)
    assert ask("/throw", headers=headers).status_code in (400, 403)
    assert ann.faces("tray") == []


def test_its_own_page_may_throw(ask, ann):
    assert ask("/throw", headers={"Origin": "http://localhost"}).status_code == 200
    assert len(ann.faces("tray")) == 6


def test_it_listens_on_loopback_only():
    with web.listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("photo", "status", "cause"),
    [
        (bytes(9), 400, "not a picture"),
        (cv2.imencode(".png", np.zeros((10, 70_000), np.uint8))[1].tobytes(), 400, "70000 x 10"),
        (None, 413, "25 MB"),
    ],
    ids=["junk", "a strip", "too large"],
)
def test_a_bad_photo_is_named_and_not_shown(ask, ann, photo, status, cause):
    reply = ask("/photo", data=photo or bytes(web.LARGEST_PHOTO + 1))
    assert reply.status_code == status
    assert cause in reply.json["error"]
    has(ann.state, source="virtual")


def test_a_photo_that_starts_a_turn_clears_the_rail(ask, ann):
    ann.play("111234")
    assert ann.press("bank")["rail"]
    ask("/photo", data=cv2.imencode(".png", VirtualTray(1).picture(320))[1].tobytes())
    has(ann.state, source="photo", rail=[])


def test_dice_are_moved_by_face_by_place_and_by_name(ask, ann):
    ann.play("152344")
    ask("/keep/2")
    ask("/keep/6")
    assert ann.faces("rail") == [2]
    ask("/return/0")
    name = next(die["id"] for die in ann.state["tray"] if die["face"] == 1)
    for _ in range(2):
        ask(f"/die/{name}/lift")
    assert ann.faces("rail") == [1]
    assert ask("/lift/9").status_code == 404


def test_the_tray_follows_a_phone(ask, ann):
    def order(**what):
        # The phones' state follows in real time, and this table's clock runs far ahead of that.
        for _ in range(200):
            revision = ask("/phone/state", "GET").json["revision"]
            reply = ask("/phone/do", json=what | {"revision": revision})
            if reply.json.get("refused") != "stale":
                break
            time.sleep(0.02)
        assert reply.status_code == 200, reply.json

    ann.throw("111234")
    order(do="roll")
    has(ann.state, turn=1000)
    order(do="retype", dice=[1, 1, 1, 2, 3, 5])
    assert ann.faces("tray") == [1, 1, 1, 2, 3, 5]
    has(ann.play("16"), turn=1150)
    order(do="new_game", players=[{"name": "Cy"}, {"name": "Di"}])
    has(ann.state, tray=[], rail=[], names=["Cy", "Di"])


def test_an_answer_to_a_question_that_has_gone_does_nothing(ask, ann):
    menu = ann.menu()["dialog"]["id"]
    ann.choose("players")
    ask(f"/answer/{menu}/1")
    has(ann.state, asks="seats")


@pytest.mark.parametrize(
    ("camera", "cause"),
    [("99", "no webcam"), ("missing.mp4", "no such file"), (__file__, "not a video")],
)
def test_a_camera_that_cannot_be_used_gets_one_line(tenk, camera, cause):
    status, _, [complaint] = tenk("play", "--camera", camera, "--no-browser")
    assert status == 1
    assert cause in complaint


def test_a_photo_that_is_not_due_is_refused(ask, ann):
    ann.menu("hands_free")
    ann.throw("111234")
    reply = ask("/photo", data=cv2.imencode(".png", VirtualTray(1).picture(320))[1].tobytes())
    assert (reply.status_code, "none is due" in reply.json["error"]) == (409, True)


def check_fits_a_phone(page, *selectors):
    for width, height in (664, 390), (390, 664):
        page.set_viewport_size({"width": width, "height": height})
        for selector in selectors:
            box = page.locator(selector).bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= width, selector
            assert 0 <= box["y"] < box["y"] + box["height"] <= height, selector


@needs_browser
def test_a_game_at_the_tray_in_chromium(tmp_path):
    (tmp_path / "short.toml").write_text("target = 1000\nopening = 0\nfinal_round = false")
    tray = VirtualTray(2)
    tray.throw([1, 1, 1, 2, 3, 4])
    cv2.imwrite(str(tmp_path / "photo.jpg"), tray.picture())
    options = ["--players", f"{MARKUP},Bob", "--rules", tmp_path / "short.toml", "--seed", "7"]
    with closing(Server(*options)) as server, chromium() as browser:
        page = (hand := Hand(browser, 390, 664)).page
        page.goto(server.url)
        hand.tap("Bob")
        hand.finds("#advice", "Bob is next")
        page.keyboard.press("?")
        hand.finds(".dialog", "1,000")
        page.keyboard.press("Escape")
        with pytest.raises(HTTPError, match="413"):
            server.open("photo", bytes(30 << 20))

        # One key throws and scores. The focus stays on a die, and Space does what a control says.
        page.keyboard.press("Space")
        first = server.until(lambda state: state["turn"])
        check_fits_a_phone(page, ".pit", "#throw", ".bank", "#advice")
        page.keyboard.press("Tab")
        page.focus(".rolled.scores")
        face = page.evaluate(FOCUS).removeprefix("Keep the")
        page.keyboard.press("Enter")
        hand.sees(".pit .figure", "100")
        assert page.evaluate(FOCUS) == f"Put back the{face}"
        page.keyboard.press("Space")
        hand.sees(".pit .figure", f"{first['turn']:,}")

        hand.drag("BANK", -90)  # which slides off the box's button
        hand.tap_quickly("Keep 1 1, throw", 2)
        thrown = server.until(lambda state: state["dice"] != first["dice"] and not state["moving"])
        lying = sorted(die["face"] for die in thrown["tray"])
        has(thrown, scores=[0, 0], kept=[1, 1], dice=lying)
        page.keyboard.down("b")
        has(server.until(lambda state: state["event"] == "undo"), turn=first["turn"])
        page.keyboard.up("b")
        hand.tap("Bank 200")
        server.until(lambda state: state["scores"] == [0, 200])

        page.set_input_files("#photo", tmp_path / "photo.jpg")
        server.until(lambda state: state["source"] == "photo" and state["turn"] == 1000)
        hand.tap("Bank 1,000")
        hand.sees(".won h1", f"{MARKUP} wins!")
        hand.sees(".scores .name", [MARKUP, "Bob"])
        assert page.locator(".scores img, .won img, #advice img").count() == 0
        assert all(url.startswith(server.url) for url in hand.asked_for)
        assert not hand.complaints


@needs_browser
def test_a_button_that_vanishes_under_the_finger_is_still_let_go(tmp_path):
    with closing(Server("--players", "2", "--state", tmp_path)) as server, chromium() as browser:
        page = Hand(browser, 800, 600, has_touch=False).page
        page.goto(server.url)
        page.hover("#bank")
        page.mouse.down()
        page.evaluate("location.hash = 'box'")
        page.wait_for_selector("main.view-box > *")
        with page.expect_request("**/button/bank/up", timeout=10_000):
            page.mouse.up()


@needs_browser
def test_a_monkey_in_chromium():
    counts = page_monkey.run(40, seed=2)
    assert counts["states checked"] > 20
