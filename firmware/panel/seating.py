"""Dialogs about who plays: a new game, and the menu's "players"."""

from collections.abc import Iterator
from functools import partial

import rules
from firmware.config.names import fill_seats, spare_name
from firmware.panel import calibrating, people, phones
from firmware.panel.dialogs import Dialog, Option, dialog, stepper, which_player
from firmware.table import commands as do
from firmware.table.snapshot import Snapshot
from rules import FEWEST_PLAYERS, MOST_PLAYERS, Game, Phase, Player, Strength


def setup(snapshot: Snapshot) -> Dialog:
    """The box's first question. There is no game yet, so there is nothing to cancel."""
    named = len(snapshot.preferences.players)
    calibrate = [] if snapshot.calibrated else [calibrating.START]
    options = (phones.NAMES, *_tables(snapshot), *calibrate)
    selected = max(named, FEWEST_PLAYERS) - FEWEST_PLAYERS + 1 if named else 0
    return Dialog("players", "TEN THOUSAND", options, "Who is playing?", selected=selected)


def same_players(game: Game, label: str = "Same players") -> Option:
    return Option("same", label, do.NewGame(game.players))


def who_plays(game: Game, snapshot: Snapshot) -> Dialog:
    return dialog(
        "players", "Who is playing?", [same_players(game), *_tables(snapshot), phones.NAMES]
    )


def new_game(game: Game, snapshot: Snapshot) -> Dialog:
    who = partial(who_plays, game, snapshot)
    text = "" if game.phase is Phase.OVER else "This one is not over"
    return dialog("new_game", "New game?", [Option("yes", "Yes, new game", who)], text)


def players(game: Game, snapshot: Snapshot) -> Dialog:
    who, roster = partial(which_player, game), snapshot.roster
    guest, over = Player(spare_name(game.players, gone=game.gone)), game.phase is Phase.OVER
    out = [seat for seat, player in enumerate(game.players) if player.sits_out]
    playing = [seat for seat in range(len(game.players)) if seat not in out]
    has_room = len(game.players) < MOST_PLAYERS and not over
    can_spare = len(game.players) > FEWEST_PLAYERS and not over
    rename = who("Rename whom?", lambda seat: partial(people.rename, game, roster, seat))
    join = who("Sitting after whom?", lambda seat: partial(people.join, game, roster, seat))
    add = who("Sitting after whom?", lambda seat: do.Join(guest, seat + 1))
    move = who("Who moves?", lambda seat: partial(people.move, game, seat))
    score = who("Whose?", lambda seat: partial(_score, game, seat))
    computer = who("Which seat?", lambda seat: partial(_strength, game, seat))
    entries = [
        (out and not over, "return", "Back in the game", who("Who is back?", do.Return, out)),
        (has_room, "join", "Add by name", join),
        (has_room, "add", "Add a guest", add),
        (
            len(playing) > FEWEST_PLAYERS and not over,
            "sit_out",
            "Sit out",
            who("Who sits out?", do.SitOut, playing),
        ),
        (can_spare, "remove", "Remove a player", who("Who leaves?", do.Leave)),
        (True, "rename", "Rename", rename),
        (True, "score", "Set a score", score),
        (can_spare, "move", "Change seats", move),
        (True, "computer", "Computer plays", computer),
    ]
    return dialog("seats", "Players", [Option(*entry[1:]) for entry in entries if entry[0]])


def _tables(snapshot: Snapshot) -> Iterator[Option]:
    known = snapshot.preferences.players
    for seats in range(FEWEST_PLAYERS, MOST_PLAYERS + 1):
        seated = fill_seats(known, seats)
        names = f": {', '.join(p.name for p in seated)}" if known else " players"
        yield Option(str(seats), f"{seats}{names}", do.NewGame(seated))
    persons = [player for player in known if not player.computer]
    solo = Player(spare_name([people.COMPUTER], persons) if persons else "P1"), people.COMPUTER
    yield Option("solo", "1 and the computer", do.NewGame(solo))
    yield Option("pick", "Pick by name", partial(people.pick, snapshot.roster))


def _strength(game: Game, seat: int) -> Dialog:
    def option(code: str, label: str, strength: Strength | None) -> Option:
        return Option(code, label, do.SetComputer(seat, strength))

    options = [option(strength, f"Computer: {strength}", strength) for strength in Strength]
    title = f"Seat of {game.players[seat].name}"
    return dialog("strength", title, [*options, option("person", "A person", None)])


def _score(game: Game, seat: int) -> Dialog:
    def at(score: int, steps: list[Option]) -> Dialog:
        name, done = game.players[seat].name, do.SetScore(seat, score)
        try:
            rules.play(game, *done.moves(game))
        except rules.IllegalMove:
            return dialog("score", name, steps, f"{score} is not possible")
        options = [*steps, Option("done", f"Make it {score}", done)]
        return dialog("score", name, options, f"New score: {score}")

    return stepper(game, at, game.scores[seat])
