"""What each press means, and what happens when nobody presses."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from firmware.config.preferences import Preferences
from firmware.panel.presses import Press
from firmware.runtime.clock import Clock
from firmware.storage import Store
from firmware.table import words
from firmware.table.computer import Computer
from firmware.table.fixes import Fixes
from firmware.table.hands_free import HandsFree, Sighting
from firmware.table.judge import Verdict, judge
from firmware.table.menu import Menu
from firmware.table.messages import Action, Answer, Notice, Question, Refusal, ask
from firmware.table.record import GameRecord, Moment, Source
from firmware.table.referee import Referee, Sight
from firmware.table.scorekeeper import Scorekeeper
from firmware.table.seating import Seating
from firmware.table.view import View
from hardware import Button
from rules import Bank, EndTurn, Game, IllegalMove, Phase, Player, RuleSet, Throw

MOMENT_SECONDS = 4.0  # that a notice, a bank or a bust has the screen
RACE_SECONDS = 0.4  # nobody reacts to the screen sooner
COMPUTER_SECONDS = 2.5  # between its moves


class Table:
    """The game at the buttons. It knows no device, only a `Sight` of the tray."""

    def __init__(
        self,
        store: Store,
        preferences: Preferences,
        sight: Sight,
        computer: Computer,
        clock: Clock,
        power_off: Callable[[], None],
    ) -> None:
        self.keeper = Scorekeeper(store)
        self._preferences = preferences
        self._computer = computer
        self._clock = clock
        self._referee = Referee(self.keeper, sight)
        self._fixes = Fixes(self.keeper, self._referee, sight)
        self._seating = Seating(self.keeper, preferences)
        self._menu = Menu(self.keeper, self._fixes, self._seating, preferences, power_off)
        self._hands_free = HandsFree(self.keeper, self._referee)
        self._questions = [] if self.keeper.record else [self._seating.setup()]
        self._acted = self._moved = clock.now()
        self._watched = -math.inf  # when the watch last scored
        self._early: Sighting | None = None
        self._undone_by_hold: GameRecord | None = None
        self._notice: Notice | None = None
        # After an undo, which it would otherwise play over.
        self._computer_waits = bool(self.keeper.record and self.keeper.record.undone)
        self._hint: tuple[Game, str] | None = None

    @property
    def game(self) -> Game | None:
        return self.keeper.record.game if self.keeper.record else None

    @property
    def last_throw(self) -> Moment | None:
        return self.keeper.now.last_real_throw() if self.game else None

    @property
    def question(self) -> Question | None:
        return self._questions[-1] if self._questions else None

    @property
    def hands_free(self) -> bool:
        """Whether the tray should be watched."""
        return self._preferences.current.hands_free and self.game is not None

    @property
    def deadline(self) -> float:
        """When the table next does or shows something by itself."""
        ends = (self._acted + MOMENT_SECONDS, self._moved + MOMENT_SECONDS)
        return min([self._computers_time, *(end for end in ends if end > self._clock.now())])

    def begin(self, players: Sequence[Player], rules: RuleSet) -> None:
        """Start a game that no undo leads back from."""
        self._act(lambda: self.keeper.begin(players, rules, undoable=False))
        self.keeper.tell()

    def press(self, press: Press) -> None:
        if press is Press.ROLL and self._clock.now() < self._watched + RACE_SECONDS:
            return  # it was meant for the throw that the watch has only just scored
        self.keeper.tell()
        self._notice = self._undone_by_hold = None
        if self.question:
            self._press_in_question(self.question, press)
        elif press is Press.HOLD_ROLL:
            self._act(self._menu.open)
        elif press is Press.HOLD_BANK:
            self._act(self.keeper.undo)
            self._undone_by_hold = self.keeper.record if self.keeper.report.event else None
        else:
            self._act(self._roll if press is Press.ROLL else self._bank)

    def tick(self) -> None:
        """Let the computer get ready, and move if it is time."""
        game = self.game
        if game and (self._preferences.current.coach or any(p.computer for p in game.players)):
            self._computer.prepare(game)
        if self._clock.now() >= self._computers_time:
            self._act(self._computers_move)

    def see(self, sighting: Sighting) -> bool:
        """Take in what the watch found in the tray. False if the table has no eyes for it now."""
        if self._hands_free.lets_lie(sighting):
            return True
        game = self.keeper.game
        die_is_back = judge(self.keeper.now, sighting.reading) is Verdict.EXTRA_DIE
        if game.phase is Phase.OVER and not die_is_back:
            return True  # so that an undo does not score dice that were only played with
        # The tray itself can answer these two: the counter is lifted out, or the dice are thrown.
        passing = (Verdict.SAME_FACES, Verdict.COUNTER_IN_TRAY)
        if self.question and (self.question.code not in passing or self.question.selected):
            return False  # once a player is answering, it must not start again under the finger
        # Dice that were thrown early wait until the computer's last move has been seen.
        early = sighting is self._early and self._clock.now() < self._moved + COMPUTER_SECONDS
        if (game.player.computer or early) and not die_is_back:
            self._early = sighting
            return False
        if action := self._hands_free.action(sighting):
            self._questions.clear()
            self._act(action)
            if self.keeper.report.event:
                self._watched = self._clock.now()
        return True

    def announce(self, notice: Notice) -> None:
        self._notice, self._acted = notice, self._clock.now()

    def wake(self) -> None:
        self.keeper.tell("wake")
        self.announce(Notice("Awake", "That press did no more"))

    def resume(self) -> None:
        """Take up the stored game, if the disk was unreadable at the start."""
        if not self.game:
            self._act(self.keeper.resume)

    def take_back_hold(self, button: Button) -> None:
        """This button's hold turns out to have been the button sticking."""
        if button is Button.ROLL:
            self._close_questions()
        elif self._undone_by_hold and self._undone_by_hold is self.keeper.record:
            self._act(self.keeper.redo)

    def recover(self) -> None:
        """After an unexpected error. The game is immutable, so it is still whole."""
        self._close_questions()
        self._computer_waits = True
        self.keeper.tell(refused="error")
        self.announce(Notice("Something went wrong", "The game is safe"))

    def view(self) -> View:
        now = self._clock.now()
        moment = self.keeper.now if self.game else None
        played = moment is not None and isinstance(moment.move, Throw | Bank | EndTurn)
        return View(
            game=self.game,
            question=self.question,
            notice=self._notice if now < self._acted + MOMENT_SECONDS else None,
            fresh=played and now < self._moved + MOMENT_SECONDS,
            new_phase=bool(
                moment and moment.before and moment.before.game.phase != moment.game.phase
            ),
            hint=self._coachs_hint(),
            computer_waits=self._computer_waits,
        )

    def _press_in_question(self, question: Question, press: Press) -> None:
        self._acted = self._clock.now()
        if press is Press.ROLL:
            following = (question.selected + 1) % len(question.answers)
            self._questions[-1] = replace(question, selected=following)
        elif press is Press.BANK:
            self._act(question.answers[question.selected].action)
        elif press is Press.HOLD_BANK:
            self._close_questions(keep=len(self._questions) - 1)
        elif self.game or len(self._questions) > 1:
            self._close_questions()
        else:
            self._act(self._menu.open)

    def _roll(self) -> Question | None:
        game = self.keeper.game
        if game.phase is Phase.OVER or game.player.computer:
            return self._referee.roll_for_lost_die() or self._computers_move()
        try:
            return self._referee.roll()
        except Refusal as refusal:
            if refusal.code != "no_camera":
                raise
        self.keeper.tell(refused="no_camera")
        enter = Answer("enter", "Enter it by hand", self._fixes.enter)
        return ask("no_camera", "No camera", [enter], "Is its cable in?")

    def _computers_move(self) -> Question | None:
        game = self._game_in_play()
        if strength := game.player.computer:
            self.keeper.play(self._computer.step(game, strength))
        return None

    def _bank(self) -> Question | None:
        game = self._game_in_play()
        if game.phase is Phase.ORDER:
            return self._seating.who_starts()
        if game.player.computer:
            raise Refusal("computers_turn", "The computer's turn", "ROLL hurries it")
        return self._referee.bank()

    def _game_in_play(self) -> Game:
        if self.keeper.game.phase is Phase.OVER:
            raise Refusal("game_over", "The game is over", "Hold ROLL: new game")
        return self.keeper.game

    def _act(self, action: Action) -> None:
        before, question = self.game, None
        self.keeper.tell()
        try:
            question = action()
        except Refusal as refusal:
            self._refuse(refusal)
        except IllegalMove as error:
            self._refuse(words.illegal(error))
        if question:
            self._questions.append(question)
        else:
            self._close_questions()
        self._notice, self._acted = self.keeper.report.notice, self._clock.now()
        if self.game is not before:
            self._moved = self._acted
            self._computer_waits = self.keeper.report.event in ("undo", "redo")

    def _refuse(self, refusal: Refusal) -> None:
        self.keeper.tell(refused=refusal.code, notice=refusal.notice)

    def _close_questions(self, keep: int = 0) -> None:
        # With no game, the question of who is playing stays at the bottom.
        del self._questions[keep if self.game else max(keep, 1) :]

    @property
    def _computers_time(self) -> float:
        game = self.game
        if not game or not game.player.computer or game.phase is Phase.OVER:
            return math.inf
        if self.question or self._computer_waits:
            return math.inf
        # A person's last throw stays up long enough to be checked, and fixed.
        return self._acted + (COMPUTER_SECONDS if self._computer_moved else MOMENT_SECONDS)

    @property
    def _computer_moved(self) -> bool:
        step = self.keeper.now.step
        return step is not None and step.source is Source.COMPUTER

    def _coachs_hint(self) -> str:
        game = self.game
        if not (game and self._preferences.current.coach) or game.player.computer:
            return ""
        if not self._hint or self._hint[0] is not game:
            self._hint = game, self._computer.hint(game)
        return self._hint[1]
