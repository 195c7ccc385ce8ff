"""Damages a state folder after a kill -9: python -m tests.soak.damage TIMES [SEED]

One bit of one file is flipped, or the file is cut short. The history must then be whole or warn,
and the table must have every game, or else raise CHECK SCORE and keep the damaged file.
"""

import logging
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from firmware.stats import Selection
from firmware.storage import Archive, Store
from firmware.table.record import GameRecord
from rules import new_game
from tests.firmware.stored_games import store, whole_game
from tests.soak.power_cuts import cut, fingerprint

TIMES_PER_KILL = 10


def damage(file, random):
    data = bytearray(file.read_bytes())
    # Most of a small file's bytes are padding, so the headers of its pages get their share too.
    at = random.randrange(len(data))
    at = min(at // 4096 * 4096 + random.randrange(120), at) if random.random() < 0.3 else at
    if random.random() < 0.3:
        del data[random.choice([0, at, at // 4096 * 4096]) :]
    else:
        data[at] ^= 1 << random.randrange(8)
    file.write_bytes(data)


def history(folder, but):
    """All but one game as they are stored and as they are listed, and whether it warned."""
    with closing(Archive(folder)) as archive:
        heads = [head for head in archive.heads() if head.key not in but]
        listed = Selection().games(archive, folder)
        games = {h.number: (archive.stored(h.key).steps, listed.get(h.number)) for h in heads}
        return (games, archive.ledger.preferences), archive.is_damaged


def start_table(folder):
    """Resume, idle until every game has been checked, and play on. The game, and the warnings."""
    with closing(Store(folder)) as table:
        resumed = fingerprint(table.game())
        for _ in range(60):
            table.check_next()
        table.save(GameRecord.begin(new_game("AB")))
        assert table.trouble is None, table.trouble
        return resumed, table.warnings


def trial(folder, random, expected, in_play):
    """`in_play` are the states that the game on the table may come back in."""
    file = random.choice(
        sorted(path for path in folder.iterdir() if path.is_file() and path.stat().st_size)
    )
    damage(file, random)
    but = {state.split()[0] for state in in_play}
    seen, warned = history(folder, but)
    assert seen == expected or warned, f"{file.name}: the history changed silently"
    resumed, warnings = start_table(folder)
    after, warned = history(folder, but)
    is_whole = resumed in in_play and after == expected
    assert not warned, f"{file.name}: it was not mended"
    assert is_whole or warnings, f"{file.name}: something was lost silently"
    assert not warnings or list(folder.glob("games.db.damaged-*")), f"{file.name}: it was not kept"
    return file.name, ("whole" if is_whole else "a loss") + ", with CHECK SCORE" * bool(warnings)


def soak(times, seed=0):
    random, outcomes = Random(seed), Counter()
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        years, killed, copy = (Path(scratch, name) for name in ("years", "killed", "copy"))
        store(years, *(whole_game("ABC", seed, "kingdom-come") for seed in range(5)))
        with closing(Store(years)) as table:
            table.save_preference("coach", {"chosen": False, "setting": False})
            before = fingerprint(table.game())
        history(years, but=())
        for attempt in range(times):
            if not attempt % TIMES_PER_KILL:
                _copy(years, killed)
                said = [["shown", before], *cut(killed, seed + attempt, random)]
                last_shown = max(n for n, (kind, _) in enumerate(said) if kind == "shown")
                in_play = {state for _, state in said[last_shown:]}
                expected, _ = history(_copy(killed, copy), {s.split()[0] for s in in_play})
            outcomes[trial(_copy(killed, copy), random, expected, in_play)] += 1
    return outcomes


def _copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    return shutil.copytree(source, target)


if __name__ == "__main__":
    outcomes = soak(*map(int, sys.argv[1:]))
    print(f"{outcomes.total()} flips and cuts; nothing was lost silently")
    for (name, outcome), times in sorted(outcomes.items()):
        print(f"  {name:<22}{times:>5}  {outcome}")
