"""Dialogs about who plays: a new game, and the menu's "players"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import rules
from firmware.config.names import fill_seats, spare_name
from firmware.panel import calibrating, people
from firmware.panel.dialogs import Dialog, Option, dialog, stepper, which_player, withholding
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


def who_plays(game: Game, snapshot: Snapshot) -> Dialog:
    return dialog("players", "Who is playing?", [same_players(game), *_tables(snapshot)])


def new_game(game: Game, snapshot: Snapshot) -> Dialog:
    who = partial(who_plays, game, snapshot)
    text = "" if game.phase is Phase.OVER else "This one is not over"
    return dialog("new_game", "New game?", [Option("yes", "Yes, new game", who)], text)


def players(game: Game, snapshot: Snapshot) -> Dialog:
    who = partial(which_player, game)
    name, over = spare_name(game.players, gone=game.gone), game.phase is Phase.OVER
    out = [seat for seat, player in enumerate(game.players) if player.sits_out]
    playing = [seat for seat in range(len(game.players)) if seat not in out]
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
    if len(playing) > FEWEST_PLAYERS and not over:
        sit_out = who("Who sits out?", lambda seat: Play((rules.SitOut(seat),)), playing)
        options.append(Option("sit_out", "Sit out", sit_out))
    if out and not over:
        back = who("Who is back?", lambda seat: Play((rules.Return(seat),)), out)
        options.append(Option("return", "Back in the game", back))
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


def _score(game: Game, seat: int) -> Dialog:
    def at(score: int, steps: list[Option]) -> Dialog:
        done = Option("done", f"Make it {score}", Play((rules.SetScore(seat, score),)))
        asked = dialog("score", game.players[seat].name, [*steps, done], f"New score: {score}")
        try:
            rules.play(game, rules.SetScore(seat, score))
        except rules.IllegalMove:
            return withholding(replace(asked, text=f"{score} is not possible"), "done")
        return asked

    return stepper(game, at, game.scores[seat])
