"""Checks that the games can be saved, and will still be there after a reboot."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from firmware.config.settings import SYSTEM_STATE, Settings
from firmware.doctor.findings import Finding, failed, ok, warning
from firmware.doctor.host import INSTALL, Host
from firmware.doctor.system import SERVICE, group_of, how_to_join
from firmware.errors import InputError
from firmware.storage import Archive, NewerFormat
from firmware.storage.files import GAMES, SAFETY_COPY

_LITTLE_ROOM_MB = 50


def check_storage(settings: Settings, host: Host) -> Iterator[Finding]:
    folder = settings.state_dir.absolute()
    if {"overlayroot=tmpfs", "boot=overlay"} & set(host.text("proc/cmdline").split()):
        yield failed(
            "the overlay file system is on, so every game is lost at power off",
            "Turn it off in sudo raspi-config, under Performance Options.",
        )
    # The state folder may not exist yet, so test the nearest one that does.
    there = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    try:
        with tempfile.TemporaryFile(dir=there, buffering=0) as probe:
            probe.write(bytes(4096))
            os.fsync(probe.fileno())
    except PermissionError:
        remedy = INSTALL if there == SYSTEM_STATE else "Keep the games in a folder of your own."
        shared = group_of(there) == SERVICE
        yield failed(f"you may not write in {there}", how_to_join(SERVICE) if shared else remedy)
        return
    except OSError as error:
        yield failed(
            f"cannot write in {there}: {error.strerror}",
            "Make room if the card is full. One that has turned read-only needs replacing.",
        )
    else:
        free_mb = shutil.disk_usage(there).free // 1_000_000
        text = f"{folder} has {free_mb:,} MB free"
        remedy = "Make room. On the box, run: sudo apt clean"
        yield warning(text, remedy) if free_mb < _LITTLE_ROOM_MB else ok(text)
    if folder.is_dir() and group_of(folder) == SERVICE:
        for path in _closed_to_its_owner(folder):
            yield failed(
                f"the service may not use {path}",
                f"Run: sudo chown -R --reference={folder} {folder}",
            )
    if (folder / GAMES).exists() or (folder / SAFETY_COPY).exists():
        yield _check_games(folder)


def _closed_to_its_owner(folder: Path) -> Iterator[Path]:
    """Yields the files that another user has left in the folder, and its owner cannot use."""
    home = folder.stat()
    for path in sorted(folder.iterdir()):
        file = path.lstat()
        # Only the database and folders need write access: other files are replaced whole.
        changed = path.name.startswith(GAMES) or stat.S_ISDIR(file.st_mode)
        needed = stat.S_IROTH | stat.S_IWOTH * changed
        allowed = file.st_mode >> 3 if file.st_gid == home.st_gid else file.st_mode
        if file.st_uid != home.st_uid and allowed & needed != needed:
            yield path


def _check_games(folder: Path) -> Finding:
    salvage = "Start the table again. It sets the file aside and recovers what it can."
    try:
        with closing(Archive(folder, quiet=True)) as archive:
            games = sum(1 for _ in archive.all_stored())
    except NewerFormat as error:
        return failed(error, "Update to the latest version.")
    except InputError as error:
        return failed(error, salvage)
    if archive.is_damaged:
        problem = f"{folder / GAMES} is damaged or out of date, and cannot be read by itself"
        return failed(f"saved games: {games:,}, but {problem}", salvage)
    return ok(f"saved games: {games:,}")
