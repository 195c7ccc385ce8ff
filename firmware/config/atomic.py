"""Replaces files whole or not at all, even if the power goes."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from firmware.errors import InputError


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """Gives a draft to write for each path. All are on the disk before any takes its place."""
    drafts = [path.with_name(f".{path.name}.{os.getpid()}") for path in paths]
    try:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        yield drafts
        for draft in drafts:
            sync(draft)
        for draft, path in zip(drafts, paths, strict=True):
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts):
            draft.unlink()
    for folder in {path.parent for path in paths}:
        sync(folder)


def replace_files(contents: Mapping[Path, bytes | memoryview]) -> None:
    with replacing(*contents) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            draft.write_bytes(content)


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


def sync(path: Path) -> None:
    """Wait until a file, or the names in a folder, are on the disk."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
