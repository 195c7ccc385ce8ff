"""The player's hand at the virtual table: which dice the next throw takes, and fair faces."""

from dataclasses import dataclass
from random import Random

from firmware.panel.words import dice_count, faces
from firmware.virtual.box import VirtualBox
from rules import DICE, FACES, Game, Phase, without
from vision import Picture

_SHAKE_SECONDS = 0.35  # the tray stays empty for this long
_TUMBLE_SECONDS = 0.9


@dataclass(frozen=True)
class Plan:
    label: str
    count: int = 0  # none may be thrown just now
    lift: tuple[int, ...] = ()  # counters to put on the rail first


class Thrower:
    def __init__(self, box: VirtualBox, random: Random) -> None:
        self._box = box
        self._random = random
        self._thrown_in: Game | None = None
        if (game := box.loop.snapshot.game) and game.mid_turn and not game.player.computer:
            box.throw(game.dice)  # a resumed turn needs its dice, to lift counters from

    @property
    def unread(self) -> bool:
        """Whether the table has yet to take the dice that were thrown last."""
        game = self._box.loop.snapshot.game
        return game is not None and self._thrown_in is game and self._box.camera.photo is None

    def plan(self) -> Plan:
        game = self._box.loop.snapshot.game
        lying = tuple(sorted(die.face for die in self._box.tray.dice))
        if game is None or game.phase is Phase.OVER:
            return Plan("No game on")
        if game.player.computer:
            return Plan(f"{game.player.name} is throwing")
        if self.unread and len(lying) in game.dice_to_throw:
            return Plan("Throw them again", len(lying))
        if not game.counters:
            count = len(lying) if len(lying) in game.dice_to_throw else game.dice_to_throw[-1]
            return Plan(f"Throw {dice_count(count)}", count)
        from_this_throw = not without(lying, game.dice) and self._box.camera.photo is None
        if from_this_throw and lying != game.dice:
            if without(game.dice, lying) not in [choice.dice for choice in game.choices]:
                return Plan("Those are not counters")
            return Plan(f"Throw {dice_count(len(lying) or DICE)}", len(lying) or DICE)
        count, kept = game.dice_left(game.counters), game.counters.dice
        label = "Hot dice! Throw all 6" if game.hot_dice else f"Keep {faces(kept)}, throw {count}"
        return Plan(label, count, kept if from_this_throw else ())

    def throw(self) -> None:
        box, plan = self._box, self.plan()
        if not plan.count:
            return
        box.tray.take(plan.lift)
        box.tray.clear()
        self._clear_rail_for_new_turn()
        box.camera.photo = None
        box.clock.sleep(_SHAKE_SECONDS)
        self._thrown_in = box.loop.snapshot.game
        box.throw([self._random.choice(FACES) for _ in range(plan.count)], _TUMBLE_SECONDS)

    def show(self, photo: Picture) -> None:
        """Put a photo of real dice before the camera, in place of a throw."""
        self._clear_rail_for_new_turn()
        self._box.camera.photo = photo

    def _clear_rail_for_new_turn(self) -> None:
        game = self._box.loop.snapshot.game
        if not (game and game.mid_turn):
            self._box.tray.rail = []
