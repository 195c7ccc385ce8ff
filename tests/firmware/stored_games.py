"""Games in a state folder, for the commands that look back."""

import json
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from uuid import uuid4

from firmware.cli import main
from firmware.storage import Archive, Store
from firmware.storage.codec import encode_game
from firmware.table.record import GameRecord, Source, Step
from rules import FACES, Bank, Keep, Phase, Start, Throw, new_game
from rules.strategy import legal_plays
from tests.rules.positions import house


def record_of(players, *steps, rules="ten-thousand"):
    """Seat 0 starts. A bare move is a step of its own, and a bare throw was read by the camera."""
    record = GameRecord.begin(new_game(players, house(rules)))
    for step in (Start(0), *steps):
        source = Source.CAMERA if isinstance(step, Throw) else Source.HAND
        record = record.after(step if isinstance(step, Step) else Step((step,), source))
    return record


def whole_game(players, seed, rules="ten-thousand", faces=FACES):
    """Everybody plays for the most points."""
    record, rng = record_of(players, rules=rules), Random(seed)
    while record.game.phase is not Phase.OVER:
        best = max(legal_plays(record.game), key=lambda play: play.expected)
        keep = [Keep(best.counters.dice)] if best.counters else []
        then = Throw(tuple(rng.choices(faces, k=best.throw))) if best.throw else Bank()
        record = record.after(Step((*keep, then), Source.CAMERA))
    return record


def store(folder, *records):
    saving = Store(folder)
    for record in records:
        saving.save(record)
    saving.close()


def store_copies(folder, records, games):
    """Fill a folder quickly, with these games over and over under new keys."""

    def enter_all(stored):
        for record in islice(cycle(records), games):
            stored.enter(encode_game(replace(record, key=uuid4().hex)))

    with closing(Store(folder)) as saving:
        saving.edit(enter_all)


def saved_games(folder):
    """The games that `tenk history` lists, oldest first."""
    with closing(Archive(folder)) as archive:
        yield from filter(None, (archive.replay(h) for h in archive.heads() if h.is_listed))


class Tenk:
    """Runs a command on one state folder, with no settings."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self._settings = folder / "settings.toml"
        self._settings.touch()

    def text(self, *arguments):
        status, out, err = self._run(arguments)
        assert (status, err) == (0, "")
        return out

    def json(self, *arguments):
        return [json.loads(line) for line in self.text(*arguments, "--json").splitlines()]

    def refusal(self, *arguments):
        status, out, err = self._run(arguments)
        assert status
        assert (out, err.count("\n")) == ("", 1)
        return err

    def _run(self, arguments):
        where = ["--state", self.folder, "--settings", self._settings]
        status = main([str(argument) for argument in (*arguments, *where)])
        return status, *self._capsys.readouterr()
