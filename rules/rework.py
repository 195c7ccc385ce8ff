"""Working a game out from its sheet. Each turn counts for what the rules give it in its place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from rules import order, seats, turns
from rules.game import Game, Outcome, Phase, Player
from rules.lines import Line, Note, PlayedThrow, Turn
from rules.scoring import Counters, counter_choices


def reworked(game: Game, entries: Sequence[Turn | Note]) -> Game:
    """Plays the entries again, starting from `game`, the state before the first of them."""
    round_, played = 1, set[int]()  # the latest turn's round, and who has played in it
    for entry in entries:
        if game.mid_turn:  # the game's end broke this turn off, but an edit removed that end
            game = order.without_turn(game)
        if isinstance(entry, Note):
            game = seats.noted(game, entry)
            if game.winners:
                played |= {player.column for player in game.players}
            continue
        columns = [player.column for player in game.players]
        if entry.column not in columns:
            game = _while_away(game, entry)
            continue
        seat = columns.index(entry.column)
        is_due = seat == game.seat and game.phase is not Phase.OVER
        start = game if is_due else order.out_of_turn(game, seat, round_, played)
        if start and entry.ended:
            played = {entry.column} | (played if start.round == round_ else set())
            round_ = start.round
        game = _with_turn(start, entry) if start else _with_late_turn(game, entry)
    return game


def _with_turn(start: Game, turn: Turn) -> Game:
    game = replace(start, mid_turn=bool(turn.throws), line=Line(start, turn._replace(ended=None)))
    game = replace(game, ending=None)
    for note in turn.notes:
        game = seats.noted(game, note)
    if turn.throws and not (game.mid_turn and game.player.column == turn.column):
        return _written(order.without_turn(game), start, turn)
    offer = start.piggyback
    carried = offer[1] if offer and turn.took_over else 0
    game, counters = _at_last_throw(replace(game, set_aside=carried), turn.throws)
    if turn.ended:
        return turns.scored(game, start, turn, counters)
    set_aside = carried + sum(throw.kept.points for throw in turn.throws[:-1] if throw.kept)
    if game.set_aside < set_aside or not game.choices:  # it has passed an exact target
        return turns.scored(game, start, turn._replace(ended=Outcome.BUST), None)
    return replace(
        game, chosen=counters, line=Line(start, turn._replace(throws=turn.keeping(None)))
    )


def _at_last_throw(game: Game, throws: Sequence[PlayedThrow]) -> tuple[Game, Counters | None]:
    """The game at the turn's last throw, and the counters that are taken from it.

    After an edit an earlier throw may end the turn, and then it stops there.
    """
    counters, set_aside, most = None, game.set_aside, game.most_to_bank
    for dice, kept, _ in throws:
        set_aside += counters.points if counters else 0
        game, counters = replace(game, dice=dice, kept=counters, set_aside=set_aside), kept
        if game.wins_outright:
            return game, counter_choices(dice, game.rules)[0]
        if not kept or (most is not None and set_aside + kept.points > most):
            return game, None
    return game, counters


def _with_late_turn(game: Game, turn: Turn) -> Game:
    own = (seat for seat, player in enumerate(game.players) if player.column == turn.column)
    start = replace(game, seat=next(own, game.seat))
    return _written(reduce(seats.noted, turn.notes, game), start, turn)


def _written(game: Game, start: Game, turn: Turn) -> Game:
    """Adds the turn to the sheet, though it counts for nothing."""
    scores = (p.score for p in game.players + game.gone if p.column == turn.column)
    return replace(game, line=Line(start, turn, None, next(scores, 0)))


def _while_away(game: Game, turn: Turn) -> Game:
    """Scores a turn by somebody who had no seat yet, without changing whose turn is next."""
    if game.winners or not turn.ended:
        return _with_late_turn(game, turn)
    others = tuple(each for each in game.gone if each.column != turn.column)
    player = next((p for p in game.gone if p.column == turn.column), Player("", column=turn.column))
    seat = len(game.players)
    start = replace(game, players=(*game.players, player), gone=others, seat=seat, waiting=None)
    after = _with_turn(start, turn._replace(notes=()))
    assert after.line
    game = replace(game, gone=(*others, after.players[seat]), ending=None)
    game = reduce(seats.noted, turn.notes, game)
    return replace(game, line=after.line._replace(entry=turn))
