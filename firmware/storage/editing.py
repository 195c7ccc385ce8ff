"""Changes to the record that are no moves. Each is made inside `Store.edit`."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Any

from firmware.config.text import plain, suggestion
from firmware.errors import InputError
from firmware.storage.codec import Head, StoredGame, joined_players, with_names
from firmware.storage.database import Database


class Merged(StrEnum):
    """What became of a game from a backup."""

    ADDED = "added"
    RENUMBERED = "renumbered"  # added, but its number was taken
    EXTENDED = "extended"  # the backup had further moves
    PRESENT = "present"
    DIFFERS = "differs"  # it went another way here, and stays so


def rename(games: Database, old: str, new: str, only: Collection[int] = ()) -> list[int]:
    """Returns the numbers of the games that changed. `only` limits it to some."""
    changed, together, known = [], [], set[str]()
    for head in _with_the_one_on_the_table(games):
        if only and head.number not in only:
            continue
        game = games.game(head.key)
        names = {*(seat.name for seat in head.players), *joined_players(game)}
        known |= names
        if plain(old) not in map(plain, names):
            continue
        if plain(new) != plain(old) and plain(new) in map(plain, names):
            together.append(f"game {head.number}" if head.number else "the game on the table")
        games.enter(with_names(game, lambda name: new if plain(name) == plain(old) else name))
        changed.append(head.number)
    if not changed:
        raise InputError(f"nobody named {old!r} has played{suggestion(old, sorted(known))}")
    if together:
        more = f" and {len(together) - 1} more" if together[1:] else ""
        raise InputError(
            f"{old} and {new} both played in {together[0]}{more}, so they cannot be one person;"
            " name the other games with --game"
        )
    return changed


def set_forgotten(games: Database, number: int, forgotten: bool) -> None:
    head = games.numbered(number)
    if head and head.forgotten != forgotten:
        game = games.game(head.key)
        games.enter(game.with_head(forgotten=forgotten), unchanged=len(game.steps))


def merge(games: Database, incoming: Iterable[StoredGame], last_number: int) -> Counter[Merged]:
    """Nothing that is here is lost. `last_number` is the highest among the incoming games."""
    outcomes = Counter[Merged]()
    # A game whose number is taken goes after all of them, so that it displaces no other.
    spare = max(games.ledger.last_number, last_number)
    for game in incoming:
        if games.head(game.head.key):
            outcomes[_bring_up_to_date(games, game)] += 1
        elif not game.head.number or games.ledger.is_free(game.head.number):
            games.enter(game)
            outcomes[Merged.ADDED] += 1
        else:
            games.enter(game.with_head(number=(spare := spare + 1)))
            outcomes[Merged.RENUMBERED] += 1
    return outcomes


def adopt(games: Database, on_table: str | None, preferences: dict[str, Any]) -> None:
    """Take a backup's game on the table and its choices from the menu, where there are none."""
    ledger = games.ledger
    adopted = ledger.on_table or on_table, preferences | ledger.preferences
    if adopted != (ledger.on_table, ledger.preferences):
        games.note(on_table=adopted[0], preferences=adopted[1])


def _bring_up_to_date(games: Database, theirs: StoredGame) -> Merged:
    ours = games.game(theirs.head.key)
    if _moves(theirs) == _moves(ours)[: len(theirs.steps)]:
        return Merged.PRESENT
    if _moves(ours) != _moves(theirs)[: len(ours.steps)]:
        return Merged.DIFFERS
    kept, further = ours.head, theirs.steps[len(ours.steps) :]
    game = theirs.with_head(players=kept.players, number=kept.number, forgotten=kept.forgotten)
    games.enter(game.with_steps(ours.steps + further))
    return Merged.EXTENDED


def _moves(game: StoredGame) -> tuple[str, ...]:
    """Its steps, whatever anybody has been renamed to."""
    return with_names(game, lambda _: "").steps if joined_players(game) else game.steps


def _with_the_one_on_the_table(games: Database) -> list[Head]:
    """It has no number before its first step."""
    on_table = games.head(games.ledger.on_table or "")
    return [*games.heads(), *([on_table] if on_table and not on_table.number else [])]
