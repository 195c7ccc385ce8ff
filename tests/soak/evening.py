"""One evening of the players' soak: their habits, their slips and their true answers."""

from dataclasses import replace

import rules
from firmware.table.events import Refused
from firmware.table.passing import after_bank, needs_bank
from firmware.tray.questions import code_of
from rules import FACES, Keep, Phase, Throw
from tests.soak.hands import Hands


class StrayedError(Exception):
    """The table's game is not the players'."""


class Evening:
    def __init__(self, rig, random, tally):
        self.rig, self.tray, self.random, self.tally = rig, rig.tray, random, tally
        self.hands = Hands(rig, random)
        self.chance, self.wait = self.hands.chance, self.hands.wait
        self.truth = rig.game
        self.every_die = rig.game.rules.dice
        self.hands_free = rig.snapshot.preferences.hands_free
        self.habits = random.choice([["rail"], ["aside"], ["lie"], ["rail", "aside", "lie"]])
        self.presses_bank = self.chance(0.3)
        self.throws = []  # the faces of those that the table may not have scored yet
        self.thrown = []  # the makes of the last throw's dice
        self.slips, self.asked, self.refused = set(), [], []
        self.thrower = None  # of the last throw
        self.forgot = False  # ROLL, for the last throw
        self.unwatched = False  # some of this turn
        self.lifted_early = None  # the counters, before ROLL
        self.listen()

    def listen(self):
        def hear(_snapshot, events):
            self.refused += [event.code for event in events if isinstance(event, Refused)]

        self.rig.box.loop.listen(hear)

    def slip(self, name, probability):
        if happens := self.chance(probability):
            self.slips.add(name)
            self.tally[f"row: {name}"] += 1
        return happens

    def habit(self, name, probability):
        happens = self.chance(probability)
        self.tally[f"row: {name}"] += happens
        return happens

    def play(self, throws):
        for _ in range(throws):
            if self.truth.phase is Phase.OVER:
                return
            switched_on = self.rig.snapshot.preferences
            self.slips, self.asked, self.refused = set(), [], []
            self.tally["throws"] += 1
            self.one_throw()
            if not self.slips and switched_on.counters_stay and switched_on.auto_bank:
                # Under piggyback rules, most banks have to ask whose the last throw was.
                kind = "piggyback: " * self.truth.rules.piggyback
                self.tally[f"{kind}throws with no slip"] += 1
                self.tally[f"{kind}of those, questioned"] += bool(self.asked or self.refused)
                self.tally.update(f"{kind}asked: {code}" for code in self.asked + self.refused)

    def one_throw(self):
        late_bank = self.end_turn_or_not()
        if self.truth.phase is Phase.OVER:
            return
        dice = self.take_up_dice()
        faces = sorted(self.random.choices(FACES, k=dice))
        if self.habit("the same faces again", 0.03) and len(self.hands.picked_up) == dice:
            faces = sorted(die.face for die in self.hands.picked_up)
        self.thrower = self.truth.player.name
        self.truth = rules.play(self.truth, Throw(tuple(faces)))
        self.throws.append(tuple(faces))
        menu = self.hands_free and self.habit("the scoreboard or the menu is up", 0.03)
        deep = menu and self.chance(0.5)
        if menu:
            self.settle()
            self.rig("hold roll" + "; roll" * deep)
        self.throw(faces)
        if deep:
            self.rig("hold roll")
        if late_bank:
            self.press("bank")
        if not self.hands_free:
            if self.truth.mid_turn and not late_bank and self.slip("ROLL is forgotten", 0.04):
                self.wait(0.4, 1)
                self.forgot = True
                return
            self.roll()
        self.settle()
        self.check()
        self.interlude()

    def end_turn_or_not(self):
        """Whether BANK is still to be pressed, after the next player's throw."""
        game = self.truth
        after = after_bank(game)
        if not after or game.turn_points < self.random.choice([300, 500, 1000]):
            return False
        if self.habit("counters are put back", 0.08) and self.tray.rail and not self.forgot:
            self.hands.lay_down(self.counters_on_rail())
            self.wait(0.3, 1.5)
        self.truth = after
        must = needs_bank(game) or after.phase is Phase.OVER or self.forgot or self.unwatched
        late = not self.hands_free and not self.forgot and after.phase is not Phase.OVER
        if late and self.slip("BANK comes after the next throw", 0.05):
            return True
        if must or self.presses_bank or not self.habit("dice are handed on", 0.9):
            self.wait(1 if self.rig.record.now.bank_before_throw() else 0)  # to look at the dice
            for _ in range(3):
                if self.rig.game.scores != after.scores:
                    self.press("bank")
            self.slips |= {"ROLL was forgotten"} if self.forgot else set()
            self.forgot = self.unwatched = False
            self.check()
        return False

    def counters_on_rail(self):
        lifted = self.every_die - len(self.tray.dice)
        return self.tray.rail[-lifted:] if lifted > 0 else []

    def take_up_dice(self):
        """Returns how many are to be thrown."""
        game, tray, hands = self.truth, self.tray, self.hands
        self.slips |= {"ROLL was forgotten"} if self.forgot else set()
        dice, own = self.every_die, [die for die in tray.dice if die.make in self.thrown]
        if game.piggyback and game.piggyback[0] < self.every_die and self.habit("piggyback", 0.5):
            dice = game.piggyback[0]
        if game.counters:
            other = self.habit("other counters than the best", 0.25)
            kept = self.random.choice(game.choices) if other else game.counters
            kept = self.lifted_early or kept
            self.truth, dice = rules.play(game, Keep(kept.dice)), game.dice_left(kept)
        if game.counters and dice < self.every_die and not self.lifted_early:
            counters = self.pick(own, kept.dice)
            habit = self.random.choice(self.habits)
            self.tally[f"row: counters go to the {habit}"] += 1
            if habit == "rail":
                hands.lift(counters)
                if other or self.chance(0.7):
                    hands.withdraw()
                    self.wait(0.45, 0.8)
            elif habit == "aside":
                for die in counters:
                    hands.push_aside(die)
            own = [die for die in own if die not in counters]
        self.lifted_early = None
        hands.picked_up = own if game.mid_turn and dice < self.every_die else tray.dice
        hands.lift(hands.picked_up)
        if self.chance(0.75):
            hands.withdraw()
            self.wait(0.3, 0.8)
        else:
            for side in (20, 45) * 3:  # shaken over the tray
                hands.move((side, 130), 2)
        return dice

    def pick(self, dice, faces):
        left, picked = list(dice), []
        for face in faces:
            picked.append(next(die for die in left if die.face == face))
            left.remove(picked[-1])
        return picked

    def throw(self, faces):
        hands, faces = self.hands, self.random.sample(faces, len(faces))
        short = len(faces) > 1 and self.slip("a die is short, or late", 0.03)
        landing = hands.throw(faces[short:])
        cocked = not short and self.slip("a die is cocked", 0.015)
        in_step = self.rig.game.mid_turn and self.rig.game.seat == self.truth.seat
        in_step = in_step and self.truth.mid_turn and not self.throws[:-1]
        if cocked:
            self.cock(landing[0])
        elif in_step and not short and self.slip("BANK while dice tumble", 0.02):
            self.press("bank", answer=False)
        hands.let_land()
        if short:
            self.wait(0, 3.5)
            self.tray.toss(faces[:1], seconds=0.5)
            landing.append(self.tray.dice[-1])
            hands.let_land()
        self.thrown = [die.make for die in (self.tray.dice[-len(faces) :] if cocked else landing)]
        self.wait(0.4, 1.2)

    def cock(self, die):
        """It leans, showing some face, and is thrown again when the table has said so."""
        tray, cocked = self.tray, replace(die, face=self.random.choice(FACES), tumble=(0.5, 0))
        at = tray.dice.index(die)
        tray._flights[at] = replace(tray._flights[at], die=cocked)
        self.hands.let_land()
        self.wait(0.5, 3)
        self.hands.lift([cocked])
        self.hands.withdraw()
        self.wait(0.4)
        self.hands.throw([die.face], gently=True)

    def roll(self):
        game = self.truth
        if (
            game.counters
            and not game.hot_dice
            and self.slip("a counter is lifted before ROLL", 0.04)
        ):
            own = [die for die in self.tray.dice if die.make in self.thrown]
            self.hands.lift(self.pick(own, game.counters.dice))
            self.hands.withdraw()
            self.wait(0.45, 0.8)
            self.lifted_early = game.counters
        if not self.agrees():
            self.press("roll")
        self.forgot = False

    def interlude(self):
        rig = self.rig
        if self.lifted_early or self.truth.phase is Phase.OVER:
            return
        if self.habit("dice slide about", 0.04):
            self.tray.nudge(seconds=0.4)
            self.wait(1, 1.5)
        if self.slip("a restart", 0.015):
            rig.box.restart()
            self.listen()
            self.wait(3.5)
            self.unwatched = True
        elif self.slip("undo", 0.015):
            rig("hold bank")
            self.throws.append(self.truth.dice)
            self.wait(0.5, 2)
            rig.menu("redo") if self.chance(0.5) else self.press("roll")
        elif self.slip("a break", 0.004):
            rig("wait 601")
            self.unwatched = not self.hands_free
            if not self.hands_free:
                rig("roll; wait 1")
        self.settle()
        self.check()

    def press(self, button, answer=True):
        if self.rig.dialog:
            self.answer()
        self.rig(button)
        if answer:
            self.answer()

    def settle(self):
        """The table gets the time to read, and to ask what it wants to."""
        for _ in range(20):
            self.answer()
            if self.agrees():
                return
            self.wait(0.2)
        if self.refused and not self.agrees():
            self.press("roll")  # as the refusal says

    def answer(self):
        for _ in range(8):
            if not (dialog := self.rig.dialog) or dialog.code == "menu":
                return
            self.asked.append(dialog.code)
            answer = self.true_answer(dialog)
            if answer in ("cancel", "no") and not self.agrees():
                self.refused.append("no true answer")  # the players know that it is behind
            self.rig(f"choose {answer}")

    def true_answer(self, dialog):
        offered, game = [option.code for option in dialog.options], self.rig.game
        in_tray = len(self.tray.dice)
        real = (
            tuple(dialog.dice) in self.throws or tuple(dialog.dice) == self.truth.dice != game.dice
        )
        match dialog.code:
            case "same_faces" | "extra_die" | "best_guess":
                return "yes" if real and not self.agrees() else "cancel"
            case "missed_throw":
                return "yes" if real else "no"
            case "which_thrown":
                codes = (*map(code_of, self.throws), "no", code_of(self.truth.dice), "cancel")
                return next(code for code in codes if code in offered)
            case "bank_unread" if not self.throws:
                return "yes"
            case "which_kept" if self.truth.kept:
                code = code_of(self.truth.kept.dice)
                return code if code in offered else "cancel"
            case "counter_in_tray":
                lying = {die.face for die in self.tray.dice if die.make in self.thrown}
                thrown = self.throws and not self.agrees() and lying.issuperset(dialog.dice)
                stay = "counters" in offered and not (thrown and len(self.thrown) == in_tray)
                return "counters" if stay else "yes" if thrown else "cancel"
            case "handed_on" if len(self.truth.dice) < self.every_die and "counters" in offered:
                return "counters"
            case "handed_on":
                return "always" if "always" in offered else "banked"
            case "whose_throw":
                return self.thrower
        return "cancel"

    def agrees(self):
        def facts(game):
            return game.scores, game.seat, game.phase, game.dice, game.set_aside, game.mid_turn

        return facts(self.rig.game) == facts(self.truth)

    def check(self):
        if not self.agrees():
            raise StrayedError
        self.throws.clear()
