"""Dice that came into the tray together, and all that the rules allow them to be."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from firmware.table.commands import Faces
from firmware.table.corrections import faces_of
from firmware.table.events import Refused
from firmware.table.record import Place
from firmware.tray.odds import Odds
from firmware.tray.sheet import Sheet
from rules import (
    DICE,
    FEWEST_DICE,
    Bank,
    EndTurn,
    Game,
    Keep,
    Move,
    Phase,
    SetDice,
    Throw,
    chance_of,
    without,
)
from vision import Doubt

_WORTH_BANKING = 400  # points. With fewer, players hand the dice on less often.


class Landed(NamedTuple):
    place: Place
    doubt: Doubt | None = None  # the reader's, just now
    was_cocked: bool = False  # in any reading


@dataclass(frozen=True, slots=True)
class Landing:
    dice: tuple[Landed, ...]
    time: float  # when the last of the dice landed
    beside: tuple[Place, ...] = ()  # the other dice that lay in view
    apart: frozenset[Faces] = frozenset()  # parts of the last throw that were seen set apart
    missed: float = 0.0  # the probability that a throw before it is not on the sheet
    follows_bank: bool = False  # BANK was pressed before it, but banked nothing
    # The most that it can be likely to have unseen dice. Signs that come later are of a new throw.
    more: float = 1.0
    is_touched: bool = False  # a hand has since moved some of them
    is_pressed: bool = False  # ROLL has been pressed for it
    is_early: bool = False  # it came long before the computer had finished
    is_withheld: bool = False  # it was undone, or lay there before the game, and waits for ROLL

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(each.place for each in self.dice)

    @property
    def doubt(self) -> Doubt | None:
        return next((each.doubt for each in self.dice if each.doubt), None)


@dataclass(frozen=True, eq=False)
class Version:
    """One thing that a landing may be. With no moves it is no throw, or cannot be scored."""

    weight: float
    before: Sheet
    moves: tuple[Move, ...] = ()
    places: tuple[Place, ...] = ()
    risk: float = 0.0
    refusal: Refused | None = None  # why it cannot be scored
    fuller: float = 0.0  # the weight of the legal throws that have more dice than this

    @cached_property
    def sheet(self) -> Sheet:
        if not self.moves:
            return self.before
        return self.before.after(*self.moves, places=self.places, risk=self.risk)


class _Continuation(NamedTuple):
    """A way for the game to go on to a throw."""

    weight: float
    moves: tuple[Move, ...]
    due: int  # dice
    is_played: bool = True  # false if the computer or nobody is next, so the dice only end the turn


def versions(sheet: Sheet, landing: Landing, odds: Odds, auto_bank: bool) -> Iterator[Version]:
    game, count, doubt = sheet.game, len(landing.dice), landing.doubt
    if landing.is_withheld or game.player.computer or game.phase is Phase.OVER:
        is_usual = landing.is_withheld or count == game.rules.dice or not landing.beside
        yield Version(1.0 if is_usual else odds.idle, sheet)
        return
    lying = faces_of(place for place in landing.beside if place.spot in sheet.spots)
    beside = 0 if game.phase is Phase.ORDER else len(landing.beside)
    throw, unscored, fuller = Throw(faces_of(landing.places)), 0.0, 0.0

    def scored(weight: float, way: _Continuation, *more: Move) -> Version:
        plays_on = not any(isinstance(move, Bank | EndTurn) for move in way.moves)
        risk = max(odds.wrong_guess * bool(doubt), landing.missed * plays_on)
        weight = weight * (odds.plays_on_doubt if doubt else 1.0)
        if not way.is_played:
            return Version(weight, sheet, way.moves)
        return Version(weight, sheet, (*way.moves, *more, throw), landing.places, risk)

    for way in _continuations(sheet, landing, lying, odds, auto_bank):
        weight = way.weight * odds.left_lying ** max(0, way.due + beside - game.rules.dice)
        if way.due == count:
            yield scored(weight, way)
            unscored += weight * bool(doubt)
        elif way.due > count:
            fuller += weight
            unscored += weight * odds.short * odds.shorter ** (way.due - count - 1)
        else:
            unscored += weight * odds.too_many
        if way.is_played and way.due == game.rules.dice and count == _other_number_of_dice(game):
            yield scored(weight * (odds.found if game.lost_die else odds.lost), way, SetDice(count))
    wrong_count = Refused("wrong_count", count, game.dice_to_throw)
    refusal = Refused("unclear", cause=doubt) if doubt else wrong_count
    yield Version(unscored, sheet, refusal=refusal, fuller=fuller)

    ungathered = without(lying, game.choices[0].dice if game.choices else ())
    toyed = count == 1 and ungathered and len(lying) < len(sheet.throw)
    idle = odds.toyed if toyed else odds.idle * odds.idler ** (count - 1)
    if landing.is_early:
        idle = odds.early
    counters_in_tray = without(faces_of(landing.beside), lying)
    on_rail = without(sheet.counters, counters_in_tray)
    if not without(throw.dice, on_rail):
        idle = idle + odds.dropped_back / chance_of(throw.dice)
    if count == len(on_rail) and len(lying) == len(sheet.throw):
        idle = idle + odds.tumbled_back
    # Dice that lie alone and cannot be scored are always reported, even if they were no throw.
    said = refusal if not landing.beside and count not in game.dice_to_throw else None
    yield Version(idle * (odds.vain_roll if landing.is_pressed else 1.0), sheet, refusal=said)


def _continuations(
    sheet: Sheet, landing: Landing, lying: Faces, odds: Odds, auto_bank: bool
) -> Iterator[_Continuation]:
    """`lying` are the dice of the last throw that have not been picked up."""
    game = sheet.game
    if not game.mid_turn:
        yield from (_Continuation(1.0, (), due) for due in game.dice_to_throw)
        return
    yield from _playing_on(game, landing, lying, odds)
    may_have_bust = landing.missed > odds.missed / 2 or not auto_bank
    endings: dict[Move, float] = {EndTurn(bust=True): odds.unseen_bust} if may_have_bust else {}
    if sheet.ended(Bank()):
        endings[Bank()] = odds.bank * min(1, game.turn_points / _WORTH_BANKING)
    else:
        endings[EndTurn()] = odds.give_up
    for ending, weight in endings.items():
        after = sheet.ended(ending)
        assert after
        is_played = bool(after.dice_to_throw) and not after.player.computer
        for due in after.dice_to_throw or (game.rules.dice,):
            # Where the next player's throw looks just like playing on, the screen asks for BANK.
            is_unseen = due in game.dice_to_throw and not landing.follows_bank
            unseen = odds.bank_unseen if is_unseen else 1.0
            yield _Continuation(weight * unseen, (ending,), due, is_played)


def _playing_on(game: Game, landing: Landing, lying: Faces, odds: Odds) -> Iterator[_Continuation]:
    counts, best = game.dice_to_throw, game.counters
    choices = {each: game.dice_left(each) for each in (best, *game.choices) if each}
    apart = [each for each in choices if each.dice in landing.apart]
    for counters, due in choices.items():
        alike = [each for each in choices if choices[each] == due]
        if shown := [each for each in alike if each in apart]:
            weight = 1.0 if counters == shown[0] else odds.not_those_apart
        else:
            weight = 1.0 if counters == alike[0] else odds.not_best
            forgone = math.log(max(1, best.points / alike[0].points), 4) if best else 0
            weight = (
                weight * (odds.not_so_many if apart else 1) * odds.fewer_points ** min(forgone, 1)
            )
        weight = weight * odds.left_lying ** len(without(lying, counters.dice))
        if due in counts:
            yield _Continuation(weight, (Keep(counters.dice),) * (counters != alike[0]), due)


def _other_number_of_dice(game: Game) -> int:
    """The number of dice that play would go on with if one were lost or found; or else 0."""
    return DICE if game.lost_die else FEWEST_DICE * (game.rules.dice == DICE)
