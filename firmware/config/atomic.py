"""Replaces files whole or not at all, even if the power goes."""

import os
from collections.abc import Mapping
from pathlib import Path

from firmware.errors import InputError


def save_file(path: Path, content: bytes | memoryview) -> None:
    """For a command's output. A failure names the file, and leaves no part of it behind."""
    if not path.parent.is_dir():  # mistyped, or a stick that is not mounted
        raise InputError(f"{path}: there is no folder {path.parent}")
    try:
        if path.exists() and not path.is_file():  # such as a pipe, which cannot be replaced
            path.write_bytes(content)
        else:
            replace_files({path.resolve(): content})
    except OSError as error:
        raise InputError(f"{path}: not saved: {error.strerror}") from None


def replace_files(contents: Mapping[Path, bytes | memoryview]) -> None:
    """All of the new files are on the disk before the first replaces an old one."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}") for path in contents}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
    for folder in {path.parent for path in contents}:
        sync(folder)


def sync(path: Path) -> None:
    """Wait until a file, or the names in a folder, are on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
