"""Phones in the OLED's menu, and the codes on its screen."""

import shutil
from pathlib import Path

import pytest

from firmware.runtime.phone_keys import CODE_SECONDS, FILE_NAME
from firmware.table.network import Network
from tests.support.phones import FORGET, SHOW_CODE, SWITCH_OFF, scanned
from tests.support.rig import has


@pytest.fixture
def table(rig):
    return rig(pictures="quick").start()


def on_network(table, kind, address):
    table.box.loop.phone_keys.network = Network(kind, address)
    table("wait 0.1")


@pytest.mark.parametrize("address", ["10.0.0.2", "192.168.178.254", "192.168.178.254:65535"])
def test_a_decoder_reads_the_link_from_the_oled(table, address):
    on_network(table, "known", address)
    table(SHOW_CODE)
    assert scanned(table.box.panel.screen()) == f"http://{address}/#{table.snapshot.phones.code}"


def test_on_its_own_network_it_shows_the_wifi_and_then_the_link(table):
    table(SHOW_CODE)
    assert table.dialog.title == "No page for phones"
    on_network(table, "own", "10.42.0.1")
    phones = table.snapshot.phones
    assert scanned(table.box.panel.screen()) == f"WIFI:T:WPA;S:tenk;P:{phones.wifi_password};;"
    table("roll")
    assert scanned(table.box.panel.screen()) == f"http://10.42.0.1/#{phones.code}"
    has(table("bank"), asks=None)


def test_they_are_off_until_switched_on_and_that_outlasts_the_power(table):
    assert not table.snapshot.phones.on
    assert not (table.folder / FILE_NAME).exists()
    table(SHOW_CODE)
    before = table.snapshot.phones
    table("restart")
    after = table.snapshot.phones
    assert (after.on, after.key, after.wifi_password) == (True, before.key, before.wifi_password)
    assert after.code == ""
    table(f"{SWITCH_OFF}; restart")
    assert (table.snapshot.phones.on, table.snapshot.phones.key) == (False, before.key)


def test_forgetting_changes_both_secrets(table):
    table(f"{SHOW_CODE}; bank")
    before = table.snapshot.phones
    table(f"{FORGET}; restart")
    assert table.snapshot.phones.key != before.key
    assert table.snapshot.phones.wifi_password != before.wifi_password


def test_a_forgetting_that_was_not_saved_says_so(table):
    table(f"{SHOW_CODE}; bank")
    (table.folder / FILE_NAME).unlink()
    (table.folder / FILE_NAME).mkdir()
    table(FORGET)
    assert table.notice.detail == "Until the power goes"


def test_a_code_leaves_the_screen_when_it_stops_working(table):
    table(SHOW_CODE)
    table.box.clock.sleep(CODE_SECONDS - 6)
    has(table("wait 1"), asks="pairing")
    has(table("wait 10"), asks=None)
    assert table.snapshot.phones.code == ""


def test_the_code_does_not_hold_up_hands_free_play(rig):
    table = rig(pictures="quick").start()
    on_network(table, "own", "10.42.0.1")
    has(table(f"{SHOW_CODE}; roll; throw 1 1 1 2 3 4; wait 2"), turn=1000, asks=None)


def test_a_stored_file_of_format_1_opens_and_a_damaged_one_means_off(table):
    shutil.copy(Path(__file__).parent.parent / "formats/phones-1", table.folder / FILE_NAME)
    table("restart")
    assert (table.snapshot.phones.on, table.snapshot.phones.wifi_password) == (True, "acdefhjkmn")
    (table.folder / FILE_NAME).write_text((table.folder / FILE_NAME).read_text()[:-9])
    has(table("restart; throw 1 1 1 2 3 4; roll"), turn=1000)
    assert not table.snapshot.phones.on
