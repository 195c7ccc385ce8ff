"""Says what the table is to do about the dice: score, wait, refuse or ask."""

import math
from dataclasses import replace

from firmware.table import commands as do
from firmware.table import questions
from firmware.table.events import Refused
from firmware.table.marks import is_undecided
from firmware.table.passing import after_bank
from firmware.table.record import Source
from firmware.table.snapshot import Press, Snapshot
from firmware.table.table import COMPUTER_SECONDS
from firmware.tray import presses
from firmware.tray.asking import QUIET_SECONDS, Asker
from firmware.tray.beam import Beam
from firmware.tray.books import Books
from firmware.tray.odds import ODDS, Odds
from firmware.tray.state import TrayState
from firmware.tray.verdict import DOUBT
from rules import FACES, Phase, Throw
from vision import Die, Doubt
from vision.emblems import sketch
from vision.tracking import Activity, Observation

PATIENCE_SECONDS = 2.0  # for dice to settle, and for a hand to show what it hides
_READING_SECONDS = 6.0  # the longest that a press waits for a picture to be read
_TELLING_SECONDS = 1.0  # of quiet, before the table says what it cannot score
_RACE_SECONDS = 0.6  # a press this soon after a score was meant for that throw
_ROLLED_STEPS = 2  # for this many steps after a ROLL, the players are taken to use it


class Referee:
    """Tell it of each observation, and of the game after each command. Then ask it to `decide`."""

    def __init__(self, snapshot: Snapshot, odds: Odds = ODDS) -> None:
        self.seen, self._odds = Observation(-math.inf), odds
        self.books: Books | None = None
        self.asker = Asker(snapshot.record)
        self._told: object = None  # the refusal that was last said, and of which landing
        self._weighed: Press | None = None  # the last press that the accounts have taken in
        self._refusal: Refused | None = None  # why that press banked nothing, if it was BANK
        self._is_second_roll = False  # whether that press repeated a ROLL for the same dice
        self._rolled_at = -math.inf  # the game's position after the last ROLL
        self._asked_about: Die | None = None  # the last whose emblem was not known
        self.forget(snapshot)

    @property
    def has_waiting_throw(self) -> bool:
        """Whether dice have landed that were meant as a throw, and are not on the score sheet."""
        return bool(self.books and (self.books.verdict().refusal or self.books.has_news))

    @property
    def has_refused(self) -> bool:
        """Whether the players have been told that the dice in the tray cannot be scored."""
        return self._told is not None

    def wants_picture(self, press: Press) -> bool:
        """Whether a press needs a new picture: ROLL with no new throw, or BANK on hot dice."""
        if not (books := self.books) or isinstance(press.command, do.BankTurn):
            return bool(books and books.record.game.hot_dice)
        landing, refusal = books.landing, books.verdict().refusal
        return not landing or landing.is_pressed or landing.is_withheld or bool(refusal)

    def observe(self, seen: Observation, hidden: float = 0.0) -> None:
        """`hidden` is the tray state's, from just before the picture."""
        self.seen = seen
        if self.books:
            self.books.observe(seen, hidden)

    def follow(self, snapshot: Snapshot, command: do.Command | None) -> None:
        if self.books and snapshot.record:
            self.books.follow(snapshot, snapshot.record, command)
            for die in self._taught_or_forgotten(command):
                self.books.set_face(die)
        else:
            self.forget(snapshot)

    def forget(self, snapshot: Snapshot) -> None:
        """Begin afresh from the game as it is, and from the dice as they were last seen."""
        record = snapshot.record
        self.books = Books(snapshot, record, self.seen, self._odds) if record else None

    def decide(self, snapshot: Snapshot, tray: TrayState) -> do.Command | None:
        """The next thing to do, or None to wait. Ask again once it has been done."""
        books, press = self.books, snapshot.press
        if not books or (press and self._must_wait(press, tray)):
            return None
        if press and isinstance(press.command, do.Roll):
            return self._roll(books, press, tray, snapshot.moved_at)
        if press:
            return self._bank(books, press, tray, snapshot.preferences.hands_free)
        if snapshot.preferences.hands_free:
            if _holds_back(books, tray, snapshot.moved_at):
                return None
            may_ask = tray.is_quiet(QUIET_SECONDS) and not snapshot.question
            if may_ask and (die := self._new_emblem()):
                return self._ask_about(die)
            told = self._tell(books, tray, snapshot.moved_at)
            if command := told or books.score(_hidden(books, tray)):
                return command
        return self.asker.ask(snapshot, books.record, tray)

    def _taught_or_forgotten(self, command: do.Command | None) -> list[Die]:
        """The dice with an emblem, as this command has left them."""
        if isinstance(command, do.Teach) and (die := self._asked_about):
            others = tuple(face for face in FACES if face != command.face)
            return [replace(die, face=command.face, other_faces=others, confidence=1, doubt=None)]
        emblems = (die for die in self.seen.dice.values() if die.emblem)
        forgets = isinstance(command, do.ForgetEmblem)
        return [replace(die, doubt=Doubt.UNREADABLE) for die in emblems] if forgets else []

    def _must_wait(self, press: Press, tray: TrayState) -> bool:
        waited = tray.now - press.time
        if tray.failed_at is not None:
            # The camera gets one more try for ROLL, but a bank does not need it.
            again = isinstance(press.command, do.Roll) and tray.failed_at < press.time
            return again and waited < PATIENCE_SECONDS
        if tray.is_reading:
            return waited < _READING_SECONDS
        hides = self._blocked(tray) or (self.books and _hidden(self.books, tray) > DOUBT)
        return waited < PATIENCE_SECONDS and bool(hides or not (tray.is_settled and tray.is_fresh))

    def _blocked(self, tray: TrayState) -> Refused | None:
        """What keeps the camera from seeing dice that may be there."""
        doubt = self.seen.doubt
        if doubt is not Doubt.DARK:
            hides = Doubt.HAND if tray.activity is Activity.HAND else doubt or Doubt.UNREADABLE
            more = max(self.seen.more, _hidden(self.books, tray) if self.books else 0)
            doubt = hides if more > 0.5 else None
        return Refused("unclear", cause=doubt) if doubt and tray.failed_at is None else None

    def _tell(self, books: Books, tray: TrayState, moved_at: float) -> do.Command | None:
        """Says once why dice cannot be scored."""
        refusal, game = books.verdict().refusal, books.record.game
        if (refusal or tray.is_quiet(QUIET_SECONDS)) and game.dice_to_throw:
            laid = _only_laid(books) if tray.news_at > moved_at else None
            refusal = self._blocked(tray) or refusal or laid
        if not refusal:
            self._told = self._told if self._blocked(tray) else None
            return None
        told, command = self._told, self._refuse(books, refusal)
        return command if told != self._told else None

    def _refuse(self, books: Books, refusal: Refused) -> do.Command:
        self._told = refusal.code, books.landing and books.landing.time
        if refusal.code == "wrong_count" and books.record.game.phase is Phase.ORDER:
            return do.Ask(questions.who_starts(books.record.game))
        if refusal.cause == Doubt.UNREADABLE and (die := self._untaught()):
            return self._ask_about(die)
        return do.Refuse(refusal)

    def _untaught(self) -> Die | None:
        return next((die for die in self.seen.dice.values() if die.emblem and die.doubt), None)

    def _new_emblem(self) -> Die | None:
        """An untaught one, thrown or not, that has not been asked about where it now lies."""
        die, last = self._untaught(), self._asked_about
        is_same = die and last and math.dist((die.x, die.y), (last.x, last.y)) < die.size / 2
        return None if is_same else die

    def _ask_about(self, die: Die) -> do.Command:
        self._asked_about = die
        return do.Ask(questions.emblem(die.emblem, sketch(die.emblem)))

    def _roll(
        self, books: Books, press: Press, tray: TrayState, moved_at: float
    ) -> do.Command | None:
        record, game, is_new = books.record, books.record.game, self._weighed is not press
        if is_new:
            self._weighed, self._is_second_roll = (
                press,
                not books.landing or books.landing.is_pressed,
            )
            if press.command == do.Roll(recount=True):
                books.take_all_as_thrown()
        books.beam = presses.after_roll(books.beam, is_new)
        refusal, hidden = self._blocked(tray) or books.verdict().refusal, _hidden(books, tray)
        self._rolled_at = record.position + books.has_news
        if books.has_news:
            return books.score(hidden, ends_press=not books.verdict().refusal)
        has_just_shown = press.time < moved_at + _RACE_SECONDS
        if has_just_shown and not (refusal or self._is_second_roll):
            return books.score(hidden, ends_press=True)  # the press was for that throw
        if is_undecided(record):
            return do.Ask(questions.oldest(record, auto_bank=True))
        if game.player.computer or not game.dice_to_throw:
            return do.ComputersMove()
        if tray.failed_at is not None:
            return do.Refuse(Refused("no_camera"))
        if refusal and refusal.cause and tray.now < press.time + PATIENCE_SECONDS:
            return None  # the next picture may be clearer
        return books.score(hidden) or self._say_why_not(books, refusal, tray)

    def _say_why_not(self, books: Books, refusal: Refused | None, tray: TrayState) -> do.Command:
        """The command that answers a ROLL which has brought no new throw."""
        record, marks, dice = books.record, books.verdict().marks, len(self.seen.dice)
        if refusal and refusal.cause and self._is_second_roll and marks:
            return do.Ask(questions.about(record, marks[-1]))
        if refusal:
            return self._refuse(books, refusal)
        if isinstance(record.now.move, Throw) and (dice or not self._is_second_roll):
            return do.Repeat()
        if tray.activity is Activity.HAND and not dice:
            return do.Refuse(Refused("unclear", cause=Doubt.HAND))
        no_dice = Refused("no_dice", expected=record.game.dice_to_throw)
        return do.Refuse(Refused("not_thrown", seen=dice) if dice else no_dice)

    def _bank(self, books: Books, press: Press, tray: TrayState, hands_free: bool) -> do.Command:
        record = books.record
        if self._weighed is not press:
            as_roll = self._odds.wrong_button * (record.position <= self._rolled_at + _ROLLED_STEPS)
            if books.has_news and not hands_free:  # nobody has seen what the throw is worth
                as_roll = 1 / DOUBT**2
            unseen = self.seen.still_more(tray.hidden)
            banks = [*presses.after_bank(books.beam, press.time, as_roll, unseen)]
            best = max(banks, key=lambda each: each.weight)
            blocked = self._blocked(tray)
            if best.is_unread or blocked or not (tray.is_settled or tray.failed_at is not None):
                if score := books.score():
                    return score
                if after_bank(record.game):
                    books.beam = presses.after_unanswered_bank(books.beam)
                    return do.Ask(questions.bank_unread(record.game))
                if refusal := blocked or books.verdict().refusal:
                    return self._refuse(books, refusal)
            self._weighed, self._refusal = press, best.refusal
            books.beam = Beam((each.weight, each.account) for each in banks if not each.is_unread)
        # No refusal is needed if the press has brought a bust, or the bank that it was meant for.
        score = books.score(ends_press=books.has_news or not self._refusal)
        return score or do.Refuse(self._refusal or Refused("nothing_to_bank"))


def _hidden(books: Books, tray: TrayState) -> float:
    """The probability that the latest landing has dice which have not been seen."""
    account, more = books.verdict().best.account, books.seen.still_more(tray.hidden)
    if not account.landing or account.landing.is_touched:
        return 0.0
    fuller = more * sum(version.fuller for version in account.versions)
    return fuller / (fuller + (1 - more) * account.whole + 1e-12)


def _only_laid(books: Books) -> Refused | None:
    """The refusal for dice that lie in the tray, if none of them seems to have been thrown."""
    account = books.verdict().best.account
    dice, sheet = [account.dice[n] for n in books.seen.dice if n in account.dice], account.sheet
    is_known = any(each.spot in sheet.spots or each.face in sheet.counters for each in dice)
    return None if account.landing or is_known or not dice else Refused("not_thrown", len(dice))


def _holds_back(books: Books, tray: TrayState, moved_at: float) -> bool:
    """Whether to wait: more dice may be about to show, or the computer has only just moved."""
    landing, step = books.landing, books.record.now.step
    if not landing:
        return False
    if step and step.source is Source.COMPUTER and landing.time < moved_at:
        return tray.now < moved_at + COMPUTER_SECONDS
    waited, has_hand = tray.now - landing.time, tray.activity is Activity.HAND
    if books.verdict().refusal and not landing.is_touched:  # it may yet be mended
        is_quiet = tray.is_quiet(QUIET_SECONDS if has_hand else _TELLING_SECONDS)
        return not is_quiet and waited < PATIENCE_SECONDS * (1 + (has_hand or tray.is_reading))
    return waited < PATIENCE_SECONDS and _hidden(books, tray) > DOUBT
