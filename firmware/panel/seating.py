"""Dialogs about who plays: a new game, and the menu's "players"."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import rules
from firmware.config.names import fill_seats, spare_name
from firmware.panel import calibrating, people
from firmware.panel.dialogs import Dialog, Option, Then, dialog, withholding
from firmware.table.commands import NewGame, Play
from firmware.table.snapshot import Snapshot
from rules import FEWEST_PLAYERS, MOST_PLAYERS, Game, Phase, Player, Strength


def setup(snapshot: Snapshot) -> Dialog:
    """The box's first question. There is no game yet, so there is nothing to cancel."""
    known = snapshot.preferences.players
    named = max(0, len(known) - FEWEST_PLAYERS)
    options = (*_tables(snapshot), *([] if snapshot.calibrated else [calibrating.START]))
    return Dialog("players", "TEN THOUSAND", options, "Who is playing?", selected=named)


def same_players(game: Game, label: str = "Same players") -> Option:
    return Option("same", label, NewGame(game.players))


def new_game(game: Game, snapshot: Snapshot) -> Dialog:
    same = same_players(game)
    who = partial(dialog, "players", "Who is playing?", [same, *_tables(snapshot)])
    text = "" if game.phase is Phase.OVER else "This one is not over"
    return dialog("new_game", "New game?", [Option("yes", "Yes, new game", who)], text)


def players(game: Game, snapshot: Snapshot) -> Dialog:
    def who(title: str, then: Callable[[int], Then]) -> partial[Dialog]:
        seats = [Option(p.name, p.name, then(seat)) for seat, p in enumerate(game.players)]
        return partial(dialog, "who", title, seats)

    name, over = spare_name(game.players), game.phase is Phase.OVER
    options = [Option("score", "Set a score", who("Whose?", lambda s: partial(_score, game, s)))]
    if len(game.players) < MOST_PLAYERS and not over:
        add = who("Sitting after whom?", lambda seat: Play((rules.AddPlayer(seat + 1, name),)))
        options.append(Option("add", "Add a guest", add))
    if len(game.players) > FEWEST_PLAYERS and not over:
        remove = who("Who leaves?", lambda seat: Play((rules.RemovePlayer(seat),)))
        options.append(Option("remove", "Remove a player", remove))
    computer = who("Which seat?", lambda seat: partial(_strength, game, seat))
    rename = who("Rename whom?", lambda seat: partial(people.rename, game, snapshot.roster, seat))
    options += [Option("computer", "Computer plays", computer), Option("rename", "Rename", rename)]
    if len(game.players) < MOST_PLAYERS and not over:
        join = who("Sitting after whom?", lambda s: partial(people.join, game, snapshot.roster, s))
        options.append(Option("join", "Add by name", join))
    if len(game.players) > FEWEST_PLAYERS and not over:
        move = who("Who moves?", lambda seat: partial(people.move, game, seat))
        options.append(Option("move", "Change seats", move))
    return dialog("seats", "Players", options)


def _tables(snapshot: Snapshot) -> Iterator[Option]:
    known = snapshot.preferences.players
    for seats in range(FEWEST_PLAYERS, MOST_PLAYERS + 1):
        seated = fill_seats(known, seats)
        names = f": {', '.join(p.name for p in seated)}" if known else " players"
        yield Option(str(seats), f"{seats}{names}", NewGame(seated))
    persons = [player for player in known if not player.computer]
    solo = Player(spare_name([people.COMPUTER], persons) if persons else "P1"), people.COMPUTER
    yield Option("solo", "1 and the computer", NewGame(solo))
    yield Option("pick", "Pick by name", partial(people.pick, snapshot.roster))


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
    try:
        rules.play(game, rules.SetScore(seat, score))
    except rules.IllegalMove:
        asked = withholding(replace(asked, text=f"{score} is not possible"), "done")
    return replace(asked, selected=selected)
