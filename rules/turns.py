"""A turn: its throws and counters, and its bank or bust."""

from dataclasses import replace

from rules import order, seats
from rules.combinations import Faces
from rules.errors import (
    MustRoll,
    NotCounters,
    NothingToBank,
    WrongCount,
    WrongPhase,
)
from rules.game import Ending, Game, Outcome, Phase
from rules.lines import Line, Note, PlayedThrow, Turn, turn_in_play
from rules.moves import Throw
from rules.scoring import Counters, counter_choices


def throw(game: Game, dice: Faces) -> Game:
    if game.phase is Phase.OVER:
        raise WrongPhase("the game is over")
    if len(dice) not in game.dice_to_throw:
        raise WrongCount(len(dice), game.dice_to_throw)
    if game.phase is Phase.ORDER:
        return seats.noted(game, Note(Throw(dice), game.player.column))

    (start, turn), kept, set_aside = turn_in_play(game), None, 0
    if game.counters:
        kept = next(c for c in (game.counters, *game.choices) if game.dice_left(c) == len(dice))
        set_aside = game.set_aside + kept.points
    elif game.piggyback and game.piggyback[0] == len(dice):
        set_aside, turn = game.piggyback[1], turn._replace(took_over=True)
    turn = turn._replace(throws=(*turn.keeping(kept), PlayedThrow(dice, None, game.thrown)))
    game = replace(
        game,
        dice=dice,
        kept=kept,
        mid_turn=True,
        set_aside=set_aside,
        chosen=None,
        ending=None,
        line=Line(start, turn),
        thrown=game.thrown + 1,
    )
    if game.wins_outright:
        return _end(game, Outcome.BANK, counter_choices(dice, game.rules)[0])
    return game if game.choices else _end(game, Outcome.BUST, None)


def keep(game: Game, dice: Faces) -> Game:
    for choice in game.choices:
        if choice.dice == dice:
            return replace(game, chosen=choice)
    raise NotCounters(f"{' '.join(map(str, dice))} are not counters of this throw")


def bank(game: Game) -> Game:
    if not game.counters:
        raise NothingToBank("nothing has been thrown in this turn")
    if game.must_roll(game.counters):
        raise MustRoll("hot dice have to be thrown again")
    game.check_enough_to_bank(game.turn_points)
    return _end(game, Outcome.BANK, game.counters)


def give_up(game: Game, bust: bool) -> Game:
    if game.phase not in (Phase.PLAY, Phase.FINAL):
        raise WrongPhase("no turn is being played")
    return _end(game, Outcome.BUST if bust else Outcome.PASS, game.counters)


def _end(game: Game, ended: Outcome, counters: Counters | None) -> Game:
    start, turn = turn_in_play(game)
    return scored(game, start, turn._replace(throws=turn.keeping(counters), ended=ended), counters)


def scored(game: Game, start: Game, turn: Turn, counters: Counters | None) -> Game:
    """The game after this turn ends, with these counters taken from its last throw.

    Every turn is scored here, both as it is played and after each edit of the sheet.
    """
    ending, seat, player = _ending(game, turn, counters), game.seat, game.player
    if not turn.throws and (turn.is_edited or turn.ended is Outcome.BUST):
        game = replace(game, dice=(), kept=None)  # or another turn's dice would be shown as its own
    if ending.outcome is Outcome.BANK:
        outright = bool(turn.written is None and turn.throws and game.wins_outright)
        score = player.score + ending.points
        game = order.with_score(game, seat, score, on_board=True, busts=0, won_outright=outright)
    elif ending.outcome is Outcome.BUST:
        busts = player.busts + 1
        is_due = game.rules.punishes_busts and busts >= game.rules.busts_in_a_row
        game = order.with_player(game, seat, busts=0 if is_due else busts)
        penalty = game.rules.penalty_from(player.score) if is_due else 0
        if turn.written is not None and turn.written <= 0:
            penalty = min(penalty, -turn.written)
        if penalty:
            game = order.with_score(game, seat, player.score - penalty)
            ending = replace(ending, penalty=penalty)
    if game.phase is Phase.FINAL:
        game = order.with_last_turn_played(game, seat)
    line = Line(start, turn, ending, game.player.score)
    return order.settle(order.with_next_seat(order.without_turn(game, ending=ending, line=line)))


def _ending(game: Game, turn: Turn, counters: Counters | None) -> Ending:
    seat, most = game.seat, game.most_to_bank
    points = game.set_aside + (counters.points if counters else 0)
    if turn.written is not None and turn.written > 0:
        points = turn.written
    elif turn.throws and turn.written is None and game.wins_outright:
        return Ending(seat, Outcome.BANK, points if most is None else min(points, most), counters)
    elif turn.throws and not counters:
        overshot = bool(counter_choices(game.dice, game.rules))
        return Ending(seat, Outcome.BUST, points, overshot=overshot)
    elif turn.ended is Outcome.BUST:
        return Ending(seat, Outcome.BUST, points)
    elif turn.written is not None:
        return Ending(seat, Outcome.PASS, 0)
    elif turn.ended is Outcome.PASS or (counters and game.must_roll(counters)):
        return Ending(seat, Outcome.PASS, points)
    if most is not None and points > most:
        return Ending(seat, Outcome.BUST, points, overshot=True)
    if points < game.least_to_bank:
        return Ending(seat, Outcome.PASS, points)
    return Ending(seat, Outcome.BANK, points, counters)
