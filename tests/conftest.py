import gc
import os
import shutil
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest

# Every core is busy with a process, so further threads would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
pytest.register_assert_rewrite("tests.support", "tests.soak")

MEMORY = Path("/dev/shm")


def pytest_configure():
    """Every move is flushed to the disk, which costs nothing in a folder that is in memory."""
    has_room = (
        sys.platform == "linux" and MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > 1 << 30
    )
    if has_room and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC:
        tempfile.tempdir = str(MEMORY)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since the tests with a browser or a service spend time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True, scope="session")
def _nothing_is_worked_out_twice():
    from tests.support.remembered import remembering

    # The collector would otherwise walk through every test and module again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    with remembering():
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
