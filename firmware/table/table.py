"""Carries out commands, one at a time, and says what happened."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from firmware.config.names import roster
from firmware.config.preferences import Choice, Preference, Preferences
from firmware.table import commands as do
from firmware.table.calendar import Calendar
from firmware.table.computer import Computer
from firmware.table.corrections import by_hand, corrected, in_place_of_last_throw
from firmware.table.events import (
    DateSet,
    Event,
    PhonesSet,
    PoweringOff,
    PreferenceSet,
    Redone,
    Refusal,
    Refused,
    Undone,
    Woke,
    refused,
)
from firmware.table.lost_die import LostDieWatch
from firmware.table.record import Source, Step
from firmware.table.scorekeeper import GameStore, Scorekeeper
from firmware.table.snapshot import Press, Progress, Snapshot
from rules import Game, IllegalMove, Phase, Player, RuleSet, Start, Throw

MOMENT_SECONDS = 4.0  # for which a person's last move can be seen, and fixed
COMPUTER_SECONDS = 2.5  # between its moves
_RACE_SECONDS = 0.6  # in which a player sees the screen change, and stops a press


class Table:
    """`latest_rest` gives the number of the tracker's latest report.

    `power_off` says whether it worked, and `set_phones` whether the change was saved.
    """

    def __init__(
        self,
        store: GameStore,
        preferences: Preferences,
        computer: Computer,
        now: Callable[[], float],
        latest_rest: Callable[[], int] = lambda: 0,
        power_off: Callable[[], bool] = lambda: False,
        calibrate: Callable[[str], None] = lambda _answer: None,
        clock_is_set: Callable[[], bool] = lambda: True,
        set_phones: Callable[[do.PhonesAction], bool] = lambda _action: False,
    ) -> None:
        self._keeper = Scorekeeper(store)
        self._preferences, self._computer = preferences, computer
        self._now, self._latest_rest, self._power_off = now, latest_rest, power_off
        self._calibrate, self._calendar = calibrate, Calendar(now, clock_is_set)
        self._set_phones = set_phones
        self._scored_unpressed = -math.inf
        self._prepared: RuleSet | None = None
        self._hinted: Game | None = None
        self._lost_die = LostDieWatch()
        record = self._keeper.record
        self.snapshot = Snapshot(
            record=record,
            preferences=preferences.current,
            own_rules=preferences.settings.rules,
            given_rules=preferences.given_rules,
            roster=self._roster(),
            today=self._calendar.today(),
            moved_at=now(),
            computer_waits=bool(record and record.undone),  # or it would play over an undo
        )

    def carry_out(self, request: do.Request) -> list[Event]:
        """A request that is refused changes nothing."""
        if request.revision != self.snapshot.revision:
            return [Refused("stale")]
        before, events = self.snapshot, list[Event]()
        try:
            events = self._do(request.command)
        except (Refusal, IllegalMove) as error:
            events = [error.event if isinstance(error, Refusal) else refused(error)]
            self._put_off(getattr(request.command, "rest", 0))
        self._publish(before, events)
        return events

    def computers_time(self, pressed_at: float) -> float:
        """When the computer is next to move by itself, given when a button was last pressed."""
        snapshot, record = self.snapshot, self.snapshot.record
        if not record or not record.game.player.computer or record.game.phase is Phase.OVER:
            return math.inf
        if snapshot.question or snapshot.press or snapshot.computer_waits:
            return math.inf
        step = record.now.step
        own = step is not None and step.source is Source.COMPUTER
        return max(snapshot.moved_at, pressed_at) + (COMPUTER_SECONDS if own else MOMENT_SECONDS)

    def think(self) -> None:
        """Let the solver get ready, and give its hint. What fails is not tried again."""
        game, coach = self.snapshot.game, self.snapshot.preferences.coach
        if not game or not (coach or any(player.computer for player in game.players)):
            return
        if self._prepared is not game.rules:
            self._prepared = game.rules
            self._computer.prepare(game)
        if coach and self._hinted is not game and not game.player.computer:
            self._hinted = game
            self._change(hint=self._computer.hint(game))

    def look_at_calendar(self) -> None:
        self._change(today=self._calendar.today())

    def resume(self) -> None:
        """Take up the stored game, if it could not be read before or has been changed since."""
        before = self.snapshot
        self._keeper.resume()
        self._change(roster=self._roster())
        self._publish(before, [])

    def recover(self) -> list[Event]:
        """After an unexpected error. The game is immutable, so it is still whole."""
        before = self.snapshot
        self._change(question=None, press=None)
        self._publish(before, [])
        self._change(computer_waits=True)
        return [Refused("error")]

    def _do(self, command: do.Command) -> list[Event]:
        keeper, progress = self._keeper, self.snapshot.progress
        match command:
            case do.Roll() | do.BankTurn():
                self._press(command)
            case do.Play(moves):
                events = keeper.play(by_hand(keeper.current.now, moves))
                if any(isinstance(move, Throw | Start) for move in moves):
                    self._done_with(self._latest_rest())  # whatever lies there is not to count too
                self._change(press=None)
                return events
            case do.ChangeFace() | do.Retype() | do.ChangeKept() | do.GiveToNext():
                return keeper.play(corrected(keeper.current.now, command))
            case do.Undo():
                return [keeper.undo()]
            case do.Redo():
                return [keeper.redo()]
            case do.NewGame(players, confirmed, rules):
                preferred, time = self._preferences.current.rules, self._calendar.time()
                event = keeper.begin(players, rules or preferred, confirmed, time)
                if rules and rules != preferred:
                    self._preferences.choose("rules", rules)
                self._done_with(self._latest_rest())
                return [event]
            case do.SetPreference(name, value):
                return [self._prefer(name, value)]
            case do.SetDate(today, hour):
                keeper.date(self._calendar.set(today, hour))
                self.look_at_calendar()
                return [DateSet(today)]
            case do.SetPhones(action):
                return [PhonesSet(action, self._set_phones(action))]
            case do.ComputersMove():
                game = self._game_in_play()
                self._change(press=None)
                if strength := game.player.computer:
                    return keeper.play(self._computer.step(game, strength))
            case do.Calibrate(answer):
                self._calibrate(answer)
            case do.Wake():
                return [Woke()]
            case do.PowerOff():
                return [PoweringOff() if self._power_off() else Refused("power_off")]
            case do.Score():
                return self._score(command)
            case do.Dismiss(rest, was_throw, ends_press):
                self._done_with(rest, was_throw)
                self._change(press=None if ends_press else self.snapshot.press)
            case do.PutOff(rest):
                self._put_off(rest)
            case do.Refuse(refusal, rest):
                keeper.mark_unread(refusal.code == "unclear")
                self._put_off(rest)
                return [self._lost_die.noticed(refusal, self.snapshot.game, rest)]
            case do.Vouch(claim, dice, faces):
                claims = progress.claims | {claim} if claim else progress.claims
                dice, faces = dice or progress.dice, faces or progress.faces
                progress = replace(progress, claims=claims, dice=dice, faces=faces)
                self._change(question=None, progress=progress)
            case do.Ask(question):
                self._change(question=question)
            case _:
                assert_never(command)
        return []

    def _press(self, command: do.Roll | do.BankTurn) -> None:
        if isinstance(command, do.BankTurn):
            game = self._game_in_play()
            if game.phase is Phase.ORDER:
                self._change(question=_who_starts(game))
                return
            if game.player.computer:
                raise Refusal("computers_turn")
            just_now = self._now() < self._scored_unpressed + 2 * _RACE_SECONDS
            if just_now and self._keeper.current.now.bank_before_throw():
                raise Refusal("already_banked")  # or it would bank the next player's turn
        elif not self._keeper.record:
            raise Refusal("no_game")
        elif self._now() < self._scored_unpressed + _RACE_SECONDS:
            return  # it was meant for the throw that has only just been scored
        self._change(press=Press(command, self._now()), question=None)

    def _score(self, score: do.Score) -> list[Event]:
        source = Source.CAMERA if score.places else Source.HAND
        step = Step(score.moves, source, score.places, replaces=int(score.unbanks))
        if score.amends:
            step = in_place_of_last_throw(self._keeper.current.now, step)
        events = self._keeper.play(step, score.tray)
        if not (self.snapshot.press or self.snapshot.question):
            self._scored_unpressed = self._now()
        self._done_with(score.rest)
        self._change(press=None if score.ends_press else self.snapshot.press)
        return [self._prefer(score.switch_on, True), *events] if score.switch_on else events

    def _prefer(self, name: Preference, value: Choice) -> Event:
        was = getattr(self._preferences.current, name)
        self._preferences.choose(name, value)
        if isinstance(value, RuleSet):
            self._keeper.take_rules(value)
        self._hinted = None
        self._change(hint=None)
        return PreferenceSet(name, value, was)

    def _done_with(self, rest: int, dropped: bool = False) -> None:
        old = self.snapshot.progress
        progress = Progress(max(old.done, rest), old.told, rest if dropped else old.dropped)
        self._change(question=None, progress=progress)

    def _put_off(self, rest: int) -> None:
        old = self.snapshot.progress
        progress = Progress(old.done, max(old.told, rest), old.dropped)
        self._change(question=None, press=None, progress=progress)

    def _roster(self) -> tuple[Player, ...]:
        return roster(self._preferences.settings.players, self._keeper.people)

    def _game_in_play(self) -> Game:
        game = self._keeper.current.game
        if game.phase is Phase.OVER:
            raise Refusal("game_over")
        return game

    def _publish(self, before: Snapshot, events: list[Event]) -> None:
        self._change(record=self._keeper.record, preferences=self._preferences.current)
        moved = self.snapshot.game is not before.game
        if moved:
            taken_back = any(isinstance(event, Undone | Redone) for event in events)
            # A question was about the game as it was. So was a press, unless it made this move.
            press = None if before.question and self.snapshot.question else self.snapshot.press
            self._change(question=None, press=None if taken_back else press, hint=None)
            self._change(moved_at=self._now(), computer_waits=taken_back, roster=self._roster())
            self._hinted = None
        if moved or self.snapshot.question != before.question:
            self._change(revision=before.revision + 1)

    def _change(self, **changes: object) -> None:
        self.snapshot = replace(self.snapshot, **changes)  # type: ignore[arg-type]


def _who_starts(game: Game) -> do.Question:
    seats = [do.Answer(p.name, do.Play((Start(seat),))) for seat, p in enumerate(game.players)]
    return do.Question("who_starts", (do.Answer("cancel", do.PutOff(0)), *seats))
