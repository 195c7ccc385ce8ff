"""People who play whole games as they like. They keep the true game in their heads.

They answer questions truly, and never look at the score.
"""

from collections import Counter
from collections.abc import Callable
from random import Random

import rules
from firmware.config.settings import GameSettings
from firmware.table import commands as do
from firmware.table.marks import outcome, settled
from firmware.table.passing import after_bank, needs_bank
from firmware.table.record import GameRecord
from firmware.tray.odds import ODDS, Odds
from rules import FACES, Counters, EndTurn, Game, Keep, Phase, SetDice, Start, Throw, play
from training.tracker.table import ObservedTable
from training.tracker.tray import TrueDie, measured_margins
from vision import Doubt

RULE_SETS = [*map(rules.named_rules, rules.rule_names()), rules.parse_rules("piggyback = true")]
HABITS = "rail", "handful", "aside", "stay"
# The chance of each at each opportunity. These happen to everybody,
MISHAPS = {
    "hidden die": 0.08,
    "knocked counter": 0.08,
    "tipped as it is knocked": 0.2,
    "tipped as it is pushed": 0.03,
    "fewer counters": 0.25,
    "worse counters": 0.03,
    "suspect": 0.03,
    "toppled die": 0.005,
    "passing doubt": 0.02,
}
# and these only to players who make slips.
SLIPS = {
    "late die": 0.02,
    "cocked die": 0.02,
    "short throw": 0.005,
    "lost die": 0.001,
    "toyed with": 0.02,
    "put back": 0.02,
    "dropped back": 0.05,
    "forgotten press": 0.05,
    "double press": 0.03,
    "late bank": 0.03,
    "gives up": 0.03,
    "restart": 0.005,
}
_ASTRAY = 8  # throws for which the table's game may differ, before that is taken as final


class Players:
    """`on_throw` is called once the table has had its look at each throw."""

    def __init__(self, seed: int, tally: Counter[str], odds: Odds = ODDS) -> None:
        self._random = random = Random(seed)
        self._tally, self.makes_slips = tally, seed % 2 == 1
        names, rule_set = "ABCD"[: random.randint(2, 4)], RULE_SETS[seed // 2 % len(RULE_SETS)]
        self._presses = random.choice(["none", "none", "bank", "both"])
        hands_free = self._presses != "both" or random.random() < 0.6
        settings = GameSettings(rules=rule_set, hands_free=hands_free)
        self.table = ObservedTable(names, settings, random, measured_margins(random), odds)
        self.game = play(rules.new_game(names, rule_set), Start(0))
        self.on_throw: Callable[[], None] = lambda: None
        self.log: list[str] = []
        self._tray, self._habits = self.table.tray, [random.choice(HABITS) for _ in names]
        self._thrown: list[TrueDie] = []
        self._owes_bank = False

    def play(self) -> str:
        """Returns how the game ended: right, marked or wrong."""
        astray = 0
        while self.game.phase is not Phase.OVER and astray < _ASTRAY:
            self._throw(self._next_count())
            astray = 0 if self._agrees() else astray + 1
            self._linger()
            self._choose()
        self.table.wait(4)
        self._answer()
        shown = self.table.snapshot.game
        if self.game.winners and shown and shown.mid_turn:
            self.table.press(do.BankTurn())  # again, since they look for the winner
        snapshot = self.table.snapshot
        right = snapshot.game and (snapshot.game.scores, snapshot.game.seat) == (
            self.game.scores,
            self.game.seat,
        )
        return "right" if right else "marked" if snapshot.unsure else "wrong"

    def _happens(self, what: str) -> bool:
        chance = MISHAPS.get(what) or SLIPS[what] * self.makes_slips
        if happens := self._random.random() < chance:
            self.log.append(what)
            self._tally[what] += 1
        return happens

    def _agrees(self) -> bool:
        game = self.table.snapshot.game
        return game is not None and outcome(game) == outcome(self.game)

    def _faces(self, count: int) -> list[int]:
        return self._random.choices(FACES, k=count)

    def _next_count(self) -> int:
        game = self.game
        if game.counters:
            return game.dice_left(game.counters)
        return self._random.choice(game.dice_to_throw)

    def _throw(self, count: int) -> None:
        table, tray, random = self.table, self._tray, self._random
        if (
            count == self.game.rules.dice == rules.DICE
            and not self.game.mid_turn
            and self._happens("lost die")
        ):
            self.game, count = play(self.game, SetDice(count - 1)), count - 1
        if (
            count > 1
            and count - 1 not in self.game.dice_to_throw
            and not self.game.mid_turn
            and self._happens("short throw")
        ):
            short = tray.add(self._faces(count - 1))
            table.look()
            table.wait(random.uniform(1.5, 3))
            tray.take(short)
            table.wait(2, calm=False)
        for counter in tray.dice:
            if self._happens("knocked counter"):
                tipped = self._happens("tipped as it is knocked")
                tray.move(counter, "rolled", random.choice(FACES) if tipped else None)
        self._thrown = tray.add(
            self._faces(count - (late := count > 1 and self._happens("late die")))
        )
        self._land()
        if late:
            table.wait(random.uniform(0.6, 2))
            self._thrown += tray.add(self._faces(1))
            table.look()
        self.game = play(self.game, Throw(tuple(each.face for each in self._thrown)))
        self.log.append(f"throw {self.game.dice}")
        self._tally["throws"] += 1
        if self._owes_bank:
            table.wait(random.uniform(0, 0.8))
            table.press(do.BankTurn())
        table.wait(random.uniform(0.5, 1))
        self._owes_bank = False
        if self._presses == "both" and not self._happens("forgotten press"):
            for _ in range(1 + self._happens("double press")):
                table.press(do.Roll())
                self._answer()
        self.on_throw()

    def _land(self) -> None:
        table, tray, random = self.table, self._tray, self._random
        die, suspects = (
            random.choice(self._thrown),
            tray.add([1] * self._happens("suspect"), "unreal"),
        )
        for suspect in suspects:
            tray.doubt(suspect, Doubt.UNREADABLE)
        face, die.is_hidden = die.face, self._happens("hidden die")
        cocked = not die.is_hidden and self._happens("cocked die")
        passing = not (die.is_hidden or cocked) and self._happens("passing doubt")
        if cocked or passing:
            tray.doubt(die, Doubt.COCKED if cocked else Doubt.MOVING, random.choice([face, *FACES]))
        table.look()
        for suspect in suspects:
            suspect.seen = None
        tray.take(suspects)
        if cocked:
            table.wait(random.uniform(1, 3))
            tray.take([die])
            table.wait(1, calm=False)
            self._thrown = [each for each in self._thrown if each is not die] + tray.add(
                self._faces(1)
            )
        elif die.is_hidden or passing:
            table.wait(random.uniform(0.2, 1), calm=False)
            tray.doubt(die, None, face)
            die.is_hidden = False
        elif self._happens("toppled die"):
            table.wait(random.uniform(0.3, 2))
            tray.move(die, "rolled", random.choice(FACES))
        else:
            return
        table.look()

    def _linger(self) -> None:
        table, tray, random = self.table, self._tray, self._random
        if self._agrees() and not table.snapshot.unsure and self._happens("restart"):
            table.restart()
        table.wait(random.choice([0.5, 1, 2, 4]))
        self._answer()
        scoring = self.game.choices[0].dice if self.game.choices else ()
        others = [each for each in self._thrown if each.face not in scoring]
        # One die could be a throw, and then nobody would toy with it.
        if len(others) > 1 and 1 not in self.game.dice_to_throw and self._happens("toyed with"):
            tray.take(others[:1])
            table.wait(1, calm=False)
            self._thrown.remove(others[0])
            self._thrown += tray.add(self._faces(1))
            table.look()
            table.wait(1)

    def _answer(self) -> None:
        while (question := self.table.snapshot.question) and (record := self.table.snapshot.record):
            true = (
                each.command
                for each in question.answers
                if outcome(self.game) in map(outcome, _games_after(each.command, record))
            )
            self.log.append(f"asked {question.code}")
            self.table.send(next(true, do.Ask(None)))

    def _choose(self) -> None:
        """Ends the turn, or sets counters aside; and picks up the dice of the next throw."""
        game, table, tray, random = self.game, self.table, self._tray, self._random
        banked = after_bank(game)
        enough = random.choice([300, 350, 500, 1000]) * (3 if game.hot_dice else 1)
        if banked and (game.turn_points >= enough or banked.phase is Phase.OVER):
            self.game, needed = banked, needs_bank(game) or banked.phase is Phase.OVER
            self.log.append("bank")
            if needed or self._presses != "none":
                self._owes_bank = banked.phase is not Phase.OVER and self._happens("late bank")
                if not self._owes_bank:
                    table.wait(1.5)
                    self._answer()
                    table.press(do.BankTurn())
                    self._answer()
        elif game.mid_turn and not (banked or game.hot_dice) and self._happens("gives up"):
            self.game = play(game, EndTurn())
        elif game.mid_turn and not game.hot_dice:
            self._keep(self._counters(), self._habits[game.seat])
            return
        on_rail = self.game.rules.dice - len(tray.dice)
        if not self.game.mid_turn and on_rail > 0 and self._happens("dropped back"):
            table.wait(1.5, calm=False)
            tray.add(self._faces(on_rail))
            table.look()
            table.wait(1, calm=False)
        tray.take(tray.dice)
        table.wait(random.uniform(1.5, 3), calm=False)

    def _counters(self) -> Counters:
        best, *others = self.game.choices
        # People give up a single 1 or 5 to throw more dice, and seldom a whole combination.
        others = [
            each
            for each in others
            if best.points - each.points <= 200 or self._random.random() < 0.05
        ]
        bests = {len(each.dice): each for each in reversed(self.game.choices)}
        fewer = [each for each in others if bests[len(each.dice)] == each]
        worse = [each for each in others if each not in fewer]
        if worse and self._habits[self.game.seat] != "handful" and self._happens("worse counters"):
            return self._random.choice(worse)
        return self._random.choice(fewer) if fewer and self._happens("fewer counters") else best

    def _keep(self, counters: Counters, habit: str) -> None:
        table, tray, random = self.table, self._tray, self._random
        self.game = play(self.game, Keep(counters.dice))
        self.log.append(f"keep {counters.dice} {habit}")
        kept = tray.showing(counters.dice, self._thrown[::-1])[: len(counters.dice)]
        if habit == "rail" and self._happens("put back"):
            tray.take(kept[:1])
            table.wait(1.5, calm=False)
            self._thrown.remove(kept[0])
            kept[:1] = tray.add([kept[0].face], "laid")
            table.look()
            table.wait(1, calm=False)
        for die in kept if habit == "aside" else ():
            table.wait(0.7, calm=False)
            tray.move(
                die,
                "pushed",
                random.choice(FACES) if self._happens("tipped as it is pushed") else None,
            )
            table.look()
        if habit in ("rail", "handful"):
            table.wait(0.5, calm=False)
            tray.take(kept)
            table.wait(random.uniform(1, 2) if habit == "rail" else 0.2, calm=False)
        tray.take([each for each in self._thrown if each not in kept])
        table.wait(random.uniform(1.5, 3), calm=False)


def _games_after(answer: do.Command, record: GameRecord) -> list[Game]:
    if isinstance(answer, do.Settle):
        return [settled(record, answer.mark, each).game for each in (answer.steps, *answer.others)]
    return [play(record.game, *answer.moves)] if isinstance(answer, do.Play) else []
