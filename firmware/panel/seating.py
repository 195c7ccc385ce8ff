"""Dialogs about who plays: a new game, and the menu's "players"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import rules
from firmware.config.names import fill_seats, spare_name
from firmware.panel.dialogs import Dialog, Option, dialog
from firmware.table.commands import Command, NewGame, Play
from rules import FEWEST_PLAYERS, MOST_PLAYERS, Game, Phase, Player, Strength

_COMPUTER = Player("Computer", Strength.GOOD)


def setup(known: Sequence[Player]) -> Dialog:
    """The box's first question. There is no game yet, so there is nothing to cancel."""
    named = max(0, len(known) - FEWEST_PLAYERS)
    options = tuple(_tables(known))
    return Dialog("players", "TEN THOUSAND", options, "Who is playing?", selected=named)


def new_game(game: Game, known: Sequence[Player]) -> Dialog:
    same = Option("same", "Same players", NewGame(game.players))
    who = partial(dialog, "players", "Who is playing?", [same, *_tables(known)])
    text = "" if game.phase is Phase.OVER else "This one is not over"
    return dialog("new_game", "New game?", [Option("yes", "Yes, new game", who)], text)


def players(game: Game, known: Sequence[Player]) -> Dialog:
    def who(title: str, then: Callable[[int], Command | Callable[[], Dialog]]) -> partial[Dialog]:
        seats = [Option(p.name, p.name, then(seat)) for seat, p in enumerate(game.players)]
        return partial(dialog, "who", title, seats)

    name, over = spare_name(game.players, known), game.phase is Phase.OVER
    options = [Option("score", "Set a score", who("Whose?", lambda s: partial(_score, game, s)))]
    if len(game.players) < MOST_PLAYERS and not over:
        add = who("Sitting after whom?", lambda seat: Play((rules.AddPlayer(seat + 1, name),)))
        options.append(Option("add", "Add a player", add))
    if len(game.players) > FEWEST_PLAYERS and not over:
        remove = who("Who leaves?", lambda seat: Play((rules.RemovePlayer(seat),)))
        options.append(Option("remove", "Remove a player", remove))
    computer = who("Which seat?", lambda seat: partial(_strength, game, seat))
    return dialog("seats", "Players", [*options, Option("computer", "Computer plays", computer)])


def _tables(known: Sequence[Player]) -> Iterator[Option]:
    for seats in range(FEWEST_PLAYERS, MOST_PLAYERS + 1):
        seated = fill_seats(known, seats)
        names = f": {', '.join(p.name for p in seated)}" if known else " players"
        yield Option(str(seats), f"{seats}{names}", NewGame(seated))
    solo = Player(spare_name([_COMPUTER], known) if known else "P1"), _COMPUTER
    yield Option("solo", "1 and the computer", NewGame(solo))


def _strength(game: Game, seat: int) -> Dialog:
    def option(code: str, label: str, strength: Strength | None) -> Option:
        return Option(code, label, Play((rules.SetComputer(seat, strength),)))

    options = [option(strength, f"Computer: {strength}", strength) for strength in Strength]
    title = f"Seat of {game.players[seat].name}"
    return dialog("strength", title, [*options, option("person", "A person", None)])


def _score(game: Game, seat: int, change: int = 0, selected: int = 0) -> Dialog:
    """The score goes up and down in steps. The same step stays selected, to be repeated."""
    score = game.scores[seat] + change
    sizes = sorted({1000, 100, rules.score_step(game.rules)}, reverse=True)
    steps = [
        Option(f"{by:+}", f"{by:+}", partial(_score, game, seat, change + by, index))
        for index, by in enumerate(sizes + [-size for size in sizes], 1)
    ]
    done = Option("done", f"Make it {score}", Play((rules.SetScore(seat, score),)))
    asked = dialog("score", game.players[seat].name, [*steps, done], f"New score: {score}")
    return replace(asked, selected=selected)
