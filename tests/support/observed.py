"""The table on observations alone, with a few words for what the players do."""

from random import Random

from firmware.config.settings import GameSettings
from firmware.table import commands as do
from firmware.table.events import Refused
from firmware.table.marks import unsure_turns
from rules import named_rules
from training.tracker.table import ObservedTable
from training.tracker.tray import PLAIN

SIMPLE = named_rules("simple")


def faces(digits):
    return tuple(map(int, digits))


class Observed(ObservedTable):
    """Sees without error, but for the `margins` by which the network prefers a mistake."""

    def __init__(self, rules=SIMPLE, names=("Ann", "Bob"), **settings):
        self.margins = {}
        settings = GameSettings(rules=rules, **settings)
        super().__init__(
            names, settings, Random(1), lambda name: self.margins.get(name.removesuffix(PLAIN), -30)
        )

    def throw(self, digits, keeping=None):
        """Picks up every die, or all but those kept in the tray, and throws these."""
        kept = self.tray.showing(faces(keeping or ""))
        self.tray.take([die for die in self.tray.dice if die not in kept])
        self.wait(2, calm=False)
        return self.add(digits)

    def add(self, digits, came="thrown"):
        self.tray.add(faces(digits), came)
        self.look()
        self.wait(0.5)
        return self

    def take(self, digits, pause=1):
        self.tray.take(self.tray.showing(faces(digits)))
        self.wait(pause, calm=False)
        return self

    def die(self, face):
        return self.tray.showing([face])[0]

    def roll(self):
        self.press(do.Roll())
        return self

    def bank(self, after=3):
        self.wait(after, calm=False)
        self.press(do.BankTurn())
        return self

    def pause(self):
        """Long enough for the table to ask."""
        self.wait(4)
        return self

    def answer(self, code):
        self.send(
            next(each.command for each in self.snapshot.question.answers if each.code == code)
        )
        return self

    def shows(self, **expected):
        """Asserts these, and unless they say otherwise that nothing is marked, asked or refused."""
        snapshot, game, question = self.snapshot, self.snapshot.game, self.snapshot.question
        refusals = [event.code for event in self.events if isinstance(event, Refused)]
        state = {
            "scores": list(game.scores),
            "player": game.seat,
            "turn": game.turn_points,
            "dice": "".join(map(str, game.dice)),
            "kept": "".join(map(str, game.kept.dice if game.kept else ())),
            "in_play": game.rules.dice,
            "winners": snapshot.winners,
            "unsure": snapshot.unsure,
            "unsure_turns": unsure_turns(snapshot.record),
            "asks": question and question.code,
            "answers": question and [each.code for each in question.answers[1:]],
            "refused": refusals[-1] if refusals else None,
            "events": [event.code for event in self.events],
        }
        expected = {"unsure": False, "asks": None, "refused": None} | expected
        self.events.clear()
        assert {key: state[key] for key in expected} == expected
        return self
