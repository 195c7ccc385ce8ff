"""Follows up the finder's candidates in one picture, until each is a die, a doubt or nothing."""

from dataclasses import replace

from vision.evidence import Evidence
from vision.faces import Angle, FaceReader
from vision.finder import Candidate
from vision.networks import Square
from vision.view import View

_MORE_ANGLES = (
    Angle(),
    Angle(flip_x=True, zoom=1.12),
    Angle(flip_y=True, transpose=True, zoom=0.9),
    Angle(flip_x=True, flip_y=True, transpose=True, zoom=1.04),
)
# Dice are 10 to 25 mm wide, and a tall one is a little nearer the lens.
_SIZE_RANGE = 2.8
# After this many false leads, weak candidates are passed over and strong ones end the inquiry.
_PATIENCE = 50
_WEAK = 0.35


class Inquiry:
    def __init__(self, view: View, faces: FaceReader) -> None:
        self._view, self._faces = view, faces
        self._found: list[Evidence] = []
        self._gave_up = False

    def follow(self, candidates: list[Candidate]) -> None:
        """Takes one search's candidates, strongest first."""
        false_leads = 0
        for candidate in candidates:
            if false_leads == _PATIENCE:
                self._gave_up |= candidate.strength > _WEAK
                return
            if not self._view.holds(candidate.square, slack=0.5):
                continue
            if self._is_known(candidate.square, candidate.strength):
                continue
            evidence = self._study(candidate)
            if evidence and not self._is_known(evidence.square, evidence.strength):
                self._found.append(evidence)
                false_leads += not evidence.is_sure_die

    @property
    def findings(self) -> list[Evidence]:
        """The dice, and whatever else is in doubt."""
        found = [each for each in self._found if self._view.holds(each.square)]
        sure = [each.square for each in found if each.is_sure_die]
        return [
            each
            for each in found
            if each.is_sure_die or (each.doubt and self._could_be_another(each.square, sure))
        ]

    @property
    def is_muddled(self) -> bool:
        """Whether there was too much to follow up, or the dice cannot all be dice."""
        sizes = [each.square.size for each in self.findings if each.is_die]
        return self._gave_up or (bool(sizes) and max(sizes) > 1.2 * _SIZE_RANGE * min(sizes))

    def _could_be_another(self, square: Square, sure: list[Square]) -> bool:
        sizes = [die.size for die in sure]
        if sizes and not min(sizes) / _SIZE_RANGE < square.size < max(sizes) * _SIZE_RANGE:
            return False
        if (limits := self._view.die_sizes) and not limits[0] / 1.3 < square.size < limits[1] * 1.3:
            return False
        return not any(die.is_about(square) for die in sure)

    def _is_known(self, square: Square, strength: float) -> bool:
        """Whether a die has been found there, which then takes the stronger of the two offers."""
        for index, known in enumerate(self._found):
            if known.is_die and known.square.is_about(square):
                if strength > known.strength:
                    self._found[index] = replace(known, strength=strength)
                return True
        return False

    def _study(self, candidate: Candidate) -> Evidence | None:
        """One look if that settles it, or else several. None if it leads to a known die."""
        pyramid = self._view.pyramid
        look = self._faces.look(pyramid, candidate.square)
        evidence = Evidence(candidate.strength, (look,))
        if not evidence.is_plain and not look.well_aimed:
            if self._is_known(look.square, candidate.strength):
                return None
            look = self._faces.look(pyramid, look.square)
            evidence = Evidence(candidate.strength, (look,))
        if evidence.is_plain:
            return evidence
        looks = (self._faces.look(pyramid, look.square, angle) for angle in _MORE_ANGLES)
        return Evidence(candidate.strength, tuple(looks))
