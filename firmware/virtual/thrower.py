"""The player's hands at the virtual tray. They throw, keep, and lay the dice as the game has them.

The table learns every throw from the picture alone. It is told when a hand has moved dice, and
which counters the player has clicked.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from firmware.state.tabletop import Offer, Scene, ShownDie
from firmware.table.commands import Faces, Keep, Request
from firmware.table.events import Event, Kept, Redone, Refused, Undone
from firmware.table.record import Moment, Step
from firmware.table.snapshot import Prompt, Snapshot
from firmware.tray.camera_loop import FRAME_SECONDS
from firmware.virtual.box import VirtualBox
from firmware.virtual.layout import Layout, last_throw, layout_at
from firmware.virtual.plans import Plan, legal_counters, other_throw, throw_of, usual_throw
from firmware.virtual.table_dice import SLIDE_SECONDS, TableDice
from firmware.virtual.unread_file import UnreadFile
from hardware.virtual import VirtualDie
from rules import DICE, FACES, Game, IllegalMove, Throw
from vision import Picture

_SHAKE_SECONDS = 0.35  # at least, with the dice in the hand
_PAUSE_SECONDS = 0.6
_PHOTO_SECONDS = 4.0  # for which a photo stays in view once it is scored
_STILL_WIDTH, _MOVING_WIDTH = 1280, 640
_REFUSALS_OF_A_THROW = ("unclear", "no_dice", "not_thrown", "wrong_count")


@dataclass
class _Throwing:
    """A throw on its way. Each step waits until the camera has seen the one before."""

    plan: Plan
    aside: bool = False
    faces: Faces = ()  # if they are known
    photo: Picture | None = None  # to be shown in place of dice
    in_hand: bool = False


@dataclass
class _Unread:
    """A throw that the table has yet to score."""

    landed: bool = False  # the camera has seen it land
    disputed: bool = False


class Thrower:
    """A `Stage`. What it cannot do just now, it leaves undone."""

    def __init__(self, box: VirtualBox, random: Random) -> None:
        self._box, self._loop, self._random = box, box.loop, random
        self.dice = TableDice(box.tray)
        self._snapshot = box.loop.snapshot
        self._throwing: _Throwing | None = None
        self._unread: _Unread | None = None
        self._changed_at = self._reminded_at = -math.inf
        self._photo_until = math.inf
        self._has_clicked = False  # a die was clicked, and the table has not been told
        self._told: Faces | None = None  # the counters that it is being told of
        self._lay()
        self._file = UnreadFile(box.state_dir)
        game, faces = self._snapshot.game, self._file.faces(self._snapshot.record)
        if game and (plan := throw_of(game, len(faces), self.dice.kept_faces)):
            self._throwing = _Throwing(plan, faces=faces)
        box.loop.listen(self._follow)

    @property
    def is_busy(self) -> bool:
        return self._throwing is not None

    def poll(self) -> None:
        now, camera = self._box.clock.now(), self._loop.camera
        if now >= self._photo_until:
            self._lay()
        if self._box.tray.moving:
            self._changed_at = now
        elif self._is_seen:
            self._advance_throw()
        elif not camera.is_busy and now > max(self._changed_at, self._reminded_at) + _SHAKE_SECONDS:
            self._reminded_at = now
            camera.read_again()  # the change was too small for the tracker to want a picture
        self._tell_counters()
        unscored = self.dice.thrown_faces if self._unread else ()
        self._file.keep(self._snapshot.record, self._throwing.faces if self._throwing else unscored)

    def throw(self, aside: bool = False) -> None:
        """A throw that waits is never thrown over. Once it is disputed, it can be taken back."""
        if not self._offer.enabled:
            return
        if self._unread:
            self._lay()
        else:
            self._begin(_Throwing(self._plan, aside))

    def throw_other(self) -> None:
        if plan := self._other_plan:
            self._begin(_Throwing(plan))

    def keep(self, die: VirtualDie, aside: bool = False) -> None:
        if self._is_movable(die) and die in self._box.tray.dice:
            self.dice.keep(die, aside)
            self._note_keeping()
            self._note_click()

    def put_back(self, dice: Iterable[VirtualDie]) -> None:
        if makes := self.dice.kept.intersection(d.make for d in dice if self._is_movable(d)):
            self.dice.put_back(makes)
            self._note_laid()
            self._note_click()

    def show(self, photo: Picture) -> bool:
        """Put a photo of real dice before the camera, as the next throw, if one may be made."""
        game, unread = self._snapshot.game, self._unread
        waiting = unread and not unread.disputed and self._box.camera.photo is None
        if waiting or self._snapshot.calibrating or not self._plan.count:
            return False
        if unread:
            self._lay()
        self._begin(_Throwing(Plan("", afresh=not (game and game.mid_turn)), photo=photo))
        return True

    def picture(self) -> Picture:
        tray, photo = self._box.tray, self._box.camera.photo
        width = _MOVING_WIDTH if tray.moving else _STILL_WIDTH
        return tray.picture(width) if photo is None else photo

    def scene(self) -> Scene:
        tray, photo, unread = self._box.tray, self._box.camera.photo, self._unread
        other = self._other_plan
        return Scene(
            "virtual" if photo is None else "photo",
            str(hash((*tray.dice, id(photo)))),
            tray=tuple(self._shown(die) for die in tray.dice if photo is None),
            rail=tuple(map(self._shown, tray.rail)),
            moving=self._is_moving,
            unread=unread is not None,
            disputed=unread is not None and unread.disputed,
            throw=self._offer,
            other_throw=Offer(other.label, other.count, enabled=True) if other else None,
        )

    @property
    def _now(self) -> Moment | None:
        return self._snapshot.record.now if self._snapshot.record else None

    @property
    def _is_seen(self) -> bool:
        camera = self._loop.camera
        return not camera.is_ignoring_moves and self._loop.referee.seen.time > self._changed_at

    @property
    def _has_paused(self) -> bool:
        """Whether the camera can tell the counters that were lifted from the dice that go next."""
        return self._box.clock.now() >= self._changed_at + _PAUSE_SECONDS

    @property
    def _is_moving(self) -> bool:
        is_put_away = bool(self._snapshot.calibrating)
        landing = self._unread is not None and not (self._unread.landed or is_put_away)
        return self.is_busy or landing or self._box.tray.moving

    @property
    def _is_persons_turn(self) -> bool:
        game = self._snapshot.game
        return bool(game and game.dice_to_throw and not game.player.computer)

    @property
    def _plan(self) -> Plan:
        return usual_throw(self._snapshot.game, self.dice.kept_faces, self._snapshot.hint)

    @property
    def _other_plan(self) -> Plan | None:
        free = not (self._unread or self._throwing or self._loop.panel.dialog)
        return other_throw(self._snapshot.game) if free else None

    @property
    def _offer(self) -> Offer:
        if self._loop.panel.dialog:
            return Offer("Answer first")
        if self._throwing or (self._unread and not self._unread.landed):
            return Offer("Throwing")
        if self._unread and self._unread.disputed:
            return Offer("Take this throw back", enabled=True)
        if self._unread:
            return Offer(
                "Reading" if self._snapshot.preferences.hands_free else "Press ROLL to score it"
            )
        plan = self._plan
        return Offer(plan.label, plan.count, enabled=plan.count > 0)

    def _is_movable(self, die: VirtualDie) -> bool:
        game, unread = self._snapshot.game, self._unread
        if self._throwing or self._snapshot.calibrating or (unread and not unread.landed):
            return False
        if die.make not in self.dice.throw:
            return die in self._box.tray.dice  # a counter may be lifted out at any time
        if unread:
            return not unread.disputed
        return game is not None and game.mid_turn and not game.player.computer

    def _shown(self, die: VirtualDie) -> ShownDie:
        game = self._snapshot.game
        choices = game.choices if game and not self._unread else ()
        scores = die.make in self.dice.throw and any(die.face in each.dice for each in choices)
        return replace(self.dice.shown(die), scores=scores, movable=self._is_movable(die))

    def _note_click(self) -> None:
        self._has_clicked = True
        self._tell_counters()

    def _tell_counters(self) -> None:
        """Tells the table which counters were clicked. With none clicked, the best ones count."""
        game, kept = self._snapshot.game, self.dice.kept_faces
        if not (self._has_clicked and game) or self._unread:
            return
        self._has_clicked = False
        wanted = legal_counters(game, kept) if kept else next(iter(game.choices), None)
        if wanted and wanted != game.counters and self._is_persons_turn:
            self._told = wanted.dice
            self._loop.send(Request(Keep(wanted.dice), self._snapshot.revision))

    def _begin(self, throwing: _Throwing) -> None:
        if self._box.camera.photo is not None:
            self._lay()
        self._loop.oled.wake()
        self._throwing = throwing

    def _advance_throw(self) -> None:
        """The next step of a throw, now that the camera has seen the last."""
        throwing = self._throwing
        if self._unread:
            self._unread.landed = True
            if not (self._loop.referee.has_waiting_throw or self._loop.camera.is_busy):
                self._dispute(self._unread)  # it was taken for no throw
        if throwing and not throwing.in_hand and self._has_paused:
            self.dice.keep_faces(throwing.plan.keep, throwing.aside)
            self.dice.pick_up(everything=throwing.plan.afresh)
            throwing.in_hand = True
            self._note_keeping()
        elif (
            throwing
            and throwing.in_hand
            and self._box.clock.now() >= self._changed_at + _SHAKE_SECONDS
        ):
            self._box.camera.photo = throwing.photo
            self.dice.toss(throwing.faces or self._fair_faces(throwing.plan.count))
            self._throwing, self._unread = None, _Unread()
            self._note_change()

    def _follow(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if self._told and any(isinstance(e, Kept) and e.dice == self._told for e in events):
            self._told = None  # the dice lie as the player has put them
        elif snapshot.calibrating or before.calibrating:
            self._follow_calibration(before.calibrating)
        elif snapshot.game is not before.game:
            self._follow_game(before, any(isinstance(e, Undone | Redone) for e in events))
        elif self._unread and any(
            isinstance(each, Refused) and each.code in _REFUSALS_OF_A_THROW for each in events
        ):
            self._dispute(self._unread)

    def _follow_game(self, before: Snapshot, taken_back: bool) -> None:
        """The dice are left alone if they agree with the game, or if a throw still waits."""
        now, earlier = self._now, before.record.now if before.record else None
        record, throw, photo = self._snapshot.record, last_throw(now), self._box.camera.photo
        same_game = before.record and record and before.record.key == record.key
        same_throw = same_game and throw is last_throw(earlier)
        mended = same_game and not taken_back and throw and throw.step and throw.step.replaces
        if self._unread and (same_throw or mended) and (layout := self._layout_with_unread()):
            if mended and not same_throw and photo is None:
                self.dice.lay_counters(layout.counters)
            return
        if self._unread and mended and not same_throw and self._is_persons_turn:
            return  # the table will refuse it, unless the correction is itself corrected
        in_hand = self._throwing is not None and self._throwing.in_hand
        scored = self._unread and same_game and not (same_throw or taken_back)
        if scored and photo is not None:
            self._unread, self._photo_until = None, self._box.clock.now() + _PHOTO_SECONDS
            return
        dropped = self._unread and not (scored and throw and throw.places)
        if in_hand or dropped or photo is not None or not self.dice.agrees_with(layout_at(now)):
            self._lay()
        self._unread = self._throwing = None
        self._follow_counters(before.game, bool(same_throw))

    def _layout_with_unread(self) -> Layout | None:
        """The layout once the waiting throw is scored, or None if the game has no use for it."""
        now, faces = self._now, self.dice.thrown_faces
        if not (now and self._is_persons_turn):
            return None
        with suppress(IllegalMove):
            return layout_at(now.after(Step((Throw(faces),)))) if faces else Layout()
        return Layout() if now.game.mid_turn and len(faces) == now.game.rules.dice else None

    def _follow_counters(self, before: Game | None, same_throw: bool = False) -> None:
        """Sets aside the counters that the game names: a player's choice, or what a bank took."""
        game = self._snapshot.game
        named = game and (game.ending.counters if game.ending else game.chosen)
        was = before and (before.ending.counters if before.ending else before.chosen)
        faces = named.dice if named and self.dice.has_thrown(named.dice) else ()
        if (named or same_throw) and named != was and faces != self.dice.kept_faces:
            self.dice.put_back(self.dice.kept)
            self.dice.keep_faces(faces, aside=False)
            self._note_laid()

    def _dispute(self, unread: _Unread) -> None:
        if not unread.disputed:
            self.put_back(self.dice.every)  # ROLL may yet score what lies there
            unread.disputed = True

    def _follow_calibration(self, before: Prompt | None) -> None:
        """Lays the dice as each step of calibration asks, and afterwards puts the game's back."""
        prompt, tray = self._snapshot.calibrating, self._box.tray
        if not prompt:
            tray.clear()
            self._box.camera.photo = None
            if self._unread and self.dice.throw:
                self.dice.bring_back()
                self._note_laid()
            else:
                self._lay()
        elif not before:
            self._throwing, self._photo_until, self._box.camera.photo = None, math.inf, None
            self.dice.put_away()
        elif prompt.code != before.code and prompt.code in ("empty", "saved", "clear"):
            tray.clear()
        elif prompt.code != before.code and prompt.code in ("six_dice", "no_dice", "throw"):
            tray.throw(self._fair_faces(DICE))

    def _fair_faces(self, count: int) -> Faces:
        return tuple(self._random.choice(FACES) for _ in range(count))

    def _lay(self) -> None:
        """Lays the dice as the game has them, and drops any throw that waited to be scored."""
        self._throwing = self._unread = self._box.camera.photo = None
        self._has_clicked = False
        self._photo_until = math.inf
        self.dice.lay(layout_at(self._now))
        self._loop.referee.forget(self._snapshot)
        self._note_laid()
        self._follow_counters(None)

    def _note_laid(self) -> None:
        camera, sliding = self._loop.camera, self._box.tray.moving
        until = self._box.clock.now() + (SLIDE_SECONDS if sliding else 0) + FRAME_SECONDS
        camera.ignore_virtual_moves(until)
        self._note_change()

    def _note_keeping(self) -> None:
        """Notes a change. A die that slides aside could pass for thrown, so the camera is told."""
        (self._note_laid if self._box.tray.moving else self._note_change)()

    def _note_change(self) -> None:
        self._changed_at = self._box.clock.now()
        self._loop.oled.wake()
        self._loop.camera.look_now()
