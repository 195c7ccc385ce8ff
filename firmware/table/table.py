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
from firmware.table.corrections import by_hand, corrected
from firmware.table.events import (
    DateSet,
    Event,
    Milestone,
    PhonesSet,
    PoweringOff,
    PreferenceSet,
    Redone,
    Refusal,
    Refused,
    Repeated,
    Undone,
    Woke,
    refused,
)
from firmware.table.notes import consequences, standings, won
from firmware.table.questions import who_starts
from firmware.table.record import GameRecord, Source, Step
from firmware.table.scorekeeper import GameStore, Scorekeeper
from firmware.table.snapshot import Press, Snapshot
from rules import EndGame, Game, IllegalMove, Phase, Player, RuleSet, play

MOMENT_SECONDS = 4.0  # for which a person's last move can be seen, and fixed
COMPUTER_SECONDS = 2.5  # between its moves


class Table:
    """`power_off` says whether it worked, and `set_phones` whether the change was saved."""

    def __init__(
        self,
        store: GameStore,
        preferences: Preferences,
        computer: Computer,
        now: Callable[[], float],
        power_off: Callable[[], bool] = lambda: False,
        calibrate: Callable[[str], None] = lambda _answer: None,
        clock_is_set: Callable[[], bool] = lambda: True,
        set_phones: Callable[[do.PhonesAction], bool] = lambda _action: False,
    ) -> None:
        self._keeper = Scorekeeper(store)
        self._preferences, self._computer = preferences, computer
        self._now, self._power_off = now, power_off
        self._calibrate, self._calendar = calibrate, Calendar(now, clock_is_set)
        self._set_phones = set_phones
        self._prepared: RuleSet | None = None
        self._hinted: Game | None = None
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
            # The table's own move would be tried again and again, if the press went on waiting.
            is_own = isinstance(request.command, do.Score | do.ComputersMove)
            self.snapshot = replace(before, press=None) if is_own else before
        self._publish(before, events)
        return _with_win(events, before, self.snapshot)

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
        self._preferences.reload()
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
        keeper = self._keeper
        match command:
            case do.Roll() | do.BankTurn():
                self._press(command)
            case do.Play(moves):
                events = keeper.play(by_hand(keeper.current.now, moves))
                self._change(press=None)
                return events
            case do.ChangeFace() | do.Retype() | do.ChangeKept() | do.GiveToNext():
                return keeper.play(corrected(keeper.current.now, command))
            case do.Amend():
                return self._amend(command)
            case do.Undo(confirmed=False) if keeper.undo_reopens_old_win:
                self._confirm("undo_win", do.Undo(confirmed=True), (won(keeper.current.game),))
            case do.Undo():
                return [keeper.undo()]
            case do.Redo():
                return [keeper.redo()]
            case do.NewGame(players, confirmed, rules):
                preferred, time = self._preferences.current.rules, self._calendar.time()
                event = keeper.begin(players, rules or preferred, confirmed, time)
                if rules and rules != preferred:
                    self._preferences.choose("rules", rules)
                return [event]
            case do.ListUnfinished(below):
                self._change(question=_which_game(*keeper.unfinished(below)), press=None)
            case do.TakeUp(number):
                self._change(press=None)
                return [keeper.take_up(number)]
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
                self._change(press=None if command.ends_press else self.snapshot.press)
                return keeper.score(command)
            case do.Settle(mark, steps, others, switch_on):
                events = keeper.settle(mark, steps, others)
                self._change(question=None, press=None)
                return [self._prefer(switch_on, True), *events] if switch_on else events
            case do.Refuse(refusal):
                if refusal.code == "unclear":
                    keeper.count_doubt()
                self._change(press=None)
                return [refusal]
            case do.Repeat():
                self._change(press=None, moved_at=self._now())
                return [Repeated()]
            case do.Ask(question):
                self._change(question=question, press=None)
            case _:
                assert_never(command)
        return []

    def _press(self, command: do.Roll | do.BankTurn) -> None:
        if isinstance(command, do.BankTurn):
            game = self._game_in_play()
            if game.phase is Phase.ORDER:
                self._change(question=who_starts(game))
                return
            if game.player.computer:
                raise Refusal("computers_turn")
        elif not self._keeper.record:
            raise Refusal("no_game")
        self._change(press=Press(command, self._now()), question=None)

    def _amend(self, command: do.Amend) -> list[Event]:
        game, move = self._keeper.current.game, command.move
        if not command.confirmed and (said := consequences(game, play(game, move), move)):
            code = "end_game" if isinstance(move, EndGame) else "edit"
            self._confirm(code, replace(command, confirmed=True), said)
            return []
        events = self._keeper.play(Step((move,)))
        if command.rules:
            self._preferences.choose("rules", command.rules)
        self._change(press=None)
        return events

    def _confirm(self, code: str, yes: do.Command, said: tuple[str, ...]) -> None:
        answers = do.CANCEL, do.Answer("yes", yes)
        self._change(question=do.Question(code, answers, consequences=said), press=None)

    def _prefer(self, name: Preference, value: Choice) -> Event:
        was = getattr(self._preferences.current, name)
        self._preferences.choose(name, value)
        if isinstance(value, RuleSet):
            self._keeper.take_rules(value)
        self._hinted = None
        self._change(hint=None)
        return PreferenceSet(name, value, was)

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


def _which_game(games: dict[int, GameRecord], more: int | None) -> do.Question:
    if not (games or more):
        raise Refusal("nothing_to_take_up")
    answers = [
        do.Answer(str(number), do.TakeUp(number), player=standings(record.game))
        for number, record in games.items()
    ]
    older = [do.Answer("older", do.ListUnfinished(more))] if more else []
    return do.Question("take_up", (do.CANCEL, *answers, *older))


def _with_win(events: list[Event], before: Snapshot, now: Snapshot) -> list[Event]:
    """A win is called only once no `?` could change it."""
    called = [each for each in events if isinstance(each, Milestone) and each.code == "win"]
    if not now.winners:
        return [each for each in events if each not in called]
    waited = before.game and before.game.winners and not before.winners
    return [*events, Milestone("win", now.winners[0])] if waited and not called else events
