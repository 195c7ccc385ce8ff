import os
from contextlib import nullcontext
from functools import lru_cache
from unittest.mock import patch

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
pytest.register_assert_rewrite("tests.support", "tests.soak")


@pytest.fixture(autouse=True, scope="session")
def _small_dice_are_drawn_once():
    """Most tests begin with the same throws, and drawing them is much of their time."""
    from hardware.camera import GLANCE_WIDTH
    from hardware.virtual.sprites import die_sprites

    remembered = lru_cache(maxsize=20_000)(die_sprites)

    def sprites(die, lens):
        return (remembered if lens.width == GLANCE_WIDTH else die_sprites)(die, lens)

    with patch("hardware.virtual.tray.die_sprites", sprites):
        yield


@pytest.fixture(autouse=True)
def _no_installed_table(monkeypatch, tmp_path):
    """Tests run on a real table's Pi must not touch its settings or games."""
    monkeypatch.setattr("firmware.config.settings.SYSTEM_SETTINGS", tmp_path / "no-settings.toml")
    monkeypatch.setattr("firmware.config.settings.SYSTEM_STATE", tmp_path / "no-state")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home-state"))
    monkeypatch.delenv("TENK_SETTINGS", raising=False)
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)


@pytest.fixture(autouse=True)
def _no_survived_error(request):
    """An error that the loop survives fails the test, unless the test takes `survived`."""
    from tests.support.errors import failing_on_survived_errors

    with nullcontext() if "survived" in request.fixturenames else failing_on_survived_errors():
        yield


@pytest.fixture
def survived():
    """The errors that the loop has survived so far."""
    from tests.support.errors import survived_errors

    with survived_errors() as errors:
        yield errors


@pytest.fixture
def rig(tmp_path):
    """Makes a `Rig` on this test's state folder, and closes it afterwards."""
    from tests.support.rig import Rig

    made = []

    def make(*arguments, **options):
        while made:
            made.pop().box.close()
        made.append(Rig(tmp_path / "state", *arguments, **options))
        return made[-1]

    yield make
    for each in made:
        each.box.close()


@pytest.fixture
def tenk(capfd):
    """Runs the command in this process: (status, lines of output, lines of errors)."""
    from firmware.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return status, out.splitlines(), err.splitlines()

    return run
