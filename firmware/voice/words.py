"""What a scorekeeper would say. Numbers are in digits, with no separator."""

from collections.abc import Iterator, Sequence
from types import UnionType
from typing import NamedTuple

import rules
from firmware.table import events
from firmware.table.events import Event
from firmware.table.record import Moment
from firmware.table.snapshot import Snapshot
from firmware.voice import asking
from firmware.voice.chimes import Chime
from rules import Game, Phase, RuleSet

_SWITCHES = {
    "coach": "Coach",
    "hands_free": "Hands free",
    "auto_bank": "Auto bank",
    "large_type": "Large type",
    "sound": "Sound:",
    "volume": "Volume",
}
_PHONES = {
    "show": "The code is on the screen.",
    "forget": "Phones forgotten.",
    "off": "Phones off.",
}
_PLAYS = events.Thrown | events.Bust | events.Banked | events.TurnEnded


class Phrase(NamedTuple):
    text: str
    chime: Chime = Chime.CHANGE


def news(before: Snapshot, now: Snapshot, happened: Sequence[Event]) -> Iterator[Phrase]:
    """What there is to say about one change of the snapshot."""
    known = {fault.code for fault in before.faults}
    for fault in now.faults:
        if fault.code not in known and (text := asking.FAULTS[fault.code]):
            yield Phrase(text, Chime.REFUSAL)
    moment = now.record.now if now.record else None
    if moment and moment.step and moment.step.replaces and _has(happened, _PLAYS):
        yield Phrase("Corrected.")
    for event in happened:
        yield from _of_any(event, now.game)
        if moment:
            yield from _of_play(event, moment, happened)
    if moment and before.game is not moment.game:
        yield from _who_is_next(before.game, moment.game, happened)
    if now.question and now.question != before.question:
        yield Phrase(asking.question(now.question), Chime.QUESTION)
    prompt, earlier = now.calibrating, before.calibrating
    if prompt and prompt.code != (earlier and earlier.code) and (text := asking.prompt(prompt)):
        yield Phrase(text, Chime.QUESTION)


def _of_any(event: Event, game: Game | None) -> Iterator[Phrase]:
    """The events that need no game."""
    match event:
        case events.Refused():
            yield Phrase(asking.refusal(event), Chime.REFUSAL)
        case events.PreferenceSet(value=RuleSet() as chosen):
            when = "Rules" if not game or game.rules == chosen else "From the next game"
            yield Phrase(
                f"{when}: {chosen.name}" + f", to {chosen.target}" * bool(chosen.target) + "."
            )
        case events.PreferenceSet(name, value):
            setting = ("on" if value else "off") if isinstance(value, bool) else value
            yield Phrase(f"{_SWITCHES[name]} {setting}.")
        case events.DateSet(today):
            yield Phrase(f"Today is {today:%-d %B %Y}.")
        case events.PhonesSet(action):
            yield Phrase(_PHONES[action])
        case events.Revised(code):
            yield Phrase("Corrected." if code == "revised" else "Confirmed.")
        case events.TargetSet(target):
            yield Phrase(f"Playing to {target}.")
        case events.TakenUp():
            yield Phrase("The game goes on.")
        case events.GameEnded():
            yield Phrase("The game is over.")
        case events.Woke():
            yield Phrase("Awake.")
        case events.PoweringOff():
            yield Phrase("Powering off.")


def _of_play(event: Event, now: Moment, happened: Sequence[Event]) -> Iterator[Phrase]:
    game = now.game

    def name(seat: int) -> str:
        return game.players[seat].name

    def whose(seat: int) -> str:
        """A throw that comes with the end of the turn before it has not been announced."""
        first = next(each for each in happened if isinstance(each, _PLAYS))
        return "" if first is event else f"{name(seat)}: "

    match event:
        case events.Thrown(_, dice, turn=0):
            yield Phrase(f"{dice[0]}.", Chime.THROW)
        case events.Thrown(seat) if game.mid_turn:  # or six 1s have won, and the bank tells it
            yield Phrase(f"{whose(seat)}{game.turn_points}.", Chime.THROW)
        case events.Bust(seat, _, _, penalty):
            yield Phrase(f"{whose(seat)}Bust.", Chime.BUST)
            if penalty:
                yield Phrase(f"{name(seat)} is fined {penalty}, total {game.scores[seat]}.")
        case events.Banked(seat, points, score):
            total = f", total {score}" * (score != points)
            yield Phrase(f"{name(seat)} banks {points}{total}.", Chime.BANK)
        case events.Repeated() if game.phase is Phase.ORDER:
            yield Phrase(f"{game.dice[0]}.", Chime.THROW)
        case events.Repeated() if not game.mid_turn:
            yield Phrase(
                f"Bust. {game.player.name} is next."
                if game.ending
                else f"{game.player.name} starts.",
                Chime.THROW,
            )
        case events.Kept() | events.Repeated():
            yield Phrase(f"{game.turn_points}.", Chime.THROW)
        case events.TurnEnded(seat):
            yield Phrase(f"No points for {name(seat)}.")
        case events.Milestone("hot_dice") if game.hot_dice:
            yield Phrase("Hot dice!", Chime.HOT_DICE)
        case events.Milestone("on_board") if game.rules.opening:
            yield Phrase("On the board.")
        case events.Milestone("final_round"):
            yield Phrase("Final round!", Chime.FINAL_ROUND)
        case events.Milestone("win"):
            yield _winners(game)
        case events.GameBegun():
            yield Phrase("New game.")
        case events.DiceChanged(count):
            yield Phrase(f"Playing with {count} dice.")
        case events.PlayersChanged() if now.move and now.before:
            yield from _of_seats(now.move, now.before.game, game)
        case events.Undone() | events.Redone():
            yield Phrase("Undone." if isinstance(event, events.Undone) else "Redone.")
            if game.mid_turn:
                yield Phrase(f"{game.player.name} has {game.turn_points}.")
            elif game.winners:
                yield _winners(game)


def _of_seats(move: rules.Move, before: Game, game: Game) -> Iterator[Phrase]:
    match move:
        case rules.AddPlayer(_, name):
            yield Phrase(f"{name} joins.")
        case rules.RemovePlayer(seat):
            yield Phrase(f"{before.players[seat].name} leaves.")
        case rules.SitOut(seat):
            yield Phrase(f"{game.players[seat].name} sits out.")
        case rules.Return(seat):
            yield Phrase(f"{game.players[seat].name} is back.")
        case rules.SetScore(seat):
            yield Phrase(f"{game.players[seat].name}, total {game.scores[seat]}.")
        case rules.Rename(_, name):
            yield Phrase(f"Hello, {name}.")
        case rules.MovePlayer(_, to):
            yield Phrase(f"{game.players[to].name} sits after {game.players[to - 1].name}.")
        case rules.SetComputer(seat, strength):
            player = "The computer" if strength else "A person"
            yield Phrase(f"{player} plays for {game.players[seat].name}.")
        case _:
            changed = [
                p for p, was in zip(game.players, before.scores, strict=True) if p.score != was
            ]
            yield Phrase(" ".join(f"{p.name}, total {p.score}." for p in changed) or "Corrected.")


def _who_is_next(before: Game | None, game: Game, happened: Sequence[Event]) -> Iterator[Phrase]:
    if game.mid_turn or game.winners:
        return
    name, moved_on = game.player.name, _PLAYS | events.Undone | events.Redone | events.GameBegun
    if _has(happened, events.TakenUp):
        before = None
    if before and (before.phase, game.phase) == (Phase.ORDER, Phase.PLAY):
        yield Phrase(f"{name} starts.")
    elif _has(happened, moved_on | events.TakenUp) or (before and before.player.name != name):
        yield Phrase(f"{name}, throw 1 die." if game.phase is Phase.ORDER else f"{name} is next.")


def _winners(game: Game) -> Phrase:
    names = " and ".join(game.players[seat].name for seat in game.winners)
    wins = "win" if game.winners[1:] else "wins"
    return Phrase(f"{names} {wins} with {game.scores[game.winners[0]]}!", Chime.WIN)


def _has(happened: Sequence[Event], kinds: UnionType | type) -> bool:
    return any(isinstance(event, kinds) for event in happened)
