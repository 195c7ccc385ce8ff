"""The menu under the scoreboard."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from firmware.config.preferences import Preferences
from firmware.table.fixes import Fixes
from firmware.table.messages import Answer, Notice, Question, Refusal, ask
from firmware.table.scorekeeper import Scorekeeper
from firmware.table.seating import Seating
from hardware import DeviceError
from rules import EndTurn, Phase, RuleSet, named_rules, rule_names

log = logging.getLogger(__name__)


class Menu:
    def __init__(
        self,
        keeper: Scorekeeper,
        fixes: Fixes,
        seating: Seating,
        preferences: Preferences,
        power_off: Callable[[], None],
    ) -> None:
        self._keeper = keeper
        self._fixes = fixes
        self._seating = seating
        self._preferences = preferences
        self._power_off = power_off

    def open(self) -> Question:
        """Its first answer is drawn as the scoreboard."""
        return ask("menu", "Menu", self._answers(), cancel="Back")

    def _answers(self) -> Iterator[Answer]:
        keeper, current = self._keeper, self._preferences.current
        if keeper.record:
            yield from self._corrections()
        yield Answer("rules", "House rules", self._house_rules)
        yield self._switch("coach", "Coach", current.coach)
        yield self._switch("hands_free", "Hands-free", current.hands_free)
        off = Answer("yes", "Yes, power off", self._switch_off)
        outlook = "The game will resume" if keeper.saved else "Unsaved moves are lost!"
        confirm = ask("power_off", "Power off?", [off], outlook)
        yield Answer("power_off", "Power off", lambda: confirm)

    def _corrections(self) -> Iterator[Answer]:
        keeper, game = self._keeper, self._keeper.game
        new_game = Answer("new_game", "New game", self._seating.new_game)
        if game.phase is Phase.OVER:
            yield new_game
        if fixes := list(self._fixes.answers()):
            yield Answer("fix", "Fix this throw", lambda: ask("fix", "Fix this throw", fixes))
        if game.phase in (Phase.PLAY, Phase.FINAL):
            yield Answer("end_turn", "End turn, no points", partial(keeper.move, EndTurn()))
        yield Answer("redo", "Redo", keeper.redo)
        yield Answer("players", "Players", self._seating.menu)
        if game.phase is not Phase.OVER:
            yield new_game

    def _switch(self, name: str, label: str, on: bool) -> Answer:
        notice = Notice(f"{label} is {'off' if on else 'on'}")
        choose = partial(self._choose, name, not on, notice)
        return Answer(name, f"{label}: {'on' if on else 'off'}", choose)

    def _house_rules(self) -> Question:
        now = self._preferences.current.rules
        sets = {name: named_rules(name) for name in rule_names()}
        own = self._preferences.settings.rules
        if own not in sets.values():
            sets["own"] = own

        def answer(code: str, label: str, rules: RuleSet) -> Answer:
            notice = Notice("From the next game:", label)
            return Answer(code, label, partial(self._choose, "rules", rules, notice))

        label = "Hot dice must roll" if now.bank_hot_dice else "Hot dice may bank"
        hot_dice = answer("hot_dice", label, replace(now, bank_hot_dice=not now.bank_hot_dice))
        answers = [answer(code, rules.name, rules) for code, rules in sets.items()]
        return ask("rules", "House rules", [hot_dice, *answers], f"Now: {now.name}")

    def _choose(self, name: str, value: RuleSet | bool, notice: Notice) -> None:
        self._preferences.choose(name, value)
        self._keeper.tell(name, notice=notice)

    def _switch_off(self) -> None:
        try:
            self._power_off()
        except DeviceError as error:
            log.error("%s", error)
            raise Refusal("power_off", "Cannot power off", "See tenk doctor") from error
        self._keeper.tell("power_off", notice=Notice("Powering off", "Unplug in 20 seconds"))
