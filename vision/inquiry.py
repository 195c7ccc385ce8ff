"""Follows up the finder's candidates in one picture, until each is a die, a doubt or nothing."""

import math
from dataclasses import replace
from functools import partial

from vision.emblems import Emblems, is_unlike_pips, picture_of
from vision.evidence import HINT_OF_OTHER_FACE, SURE_OTHER_FACE, SURELY_A_DIE, Evidence
from vision.faces import STRAIGHT, Angle, FaceReader, Opinion
from vision.finder import Candidate
from vision.layouts import Point
from vision.leans import WORTH_AVERAGING, odd_one_out
from vision.networks import NO_DIE, Square
from vision.reading import Doubt
from vision.region import Region
from vision.shadows import is_glow, is_shadow

_MORE_ANGLES = (
    STRAIGHT,
    Angle(flip_x=True, zoom=1.12),
    Angle(flip_y=True, transpose=True, zoom=0.9),
    Angle(flip_x=True, flip_y=True, transpose=True, zoom=1.04),
)
_OTHER_SIZES = Angle(zoom=1.4), Angle(zoom=2), Angle(zoom=0.75)
_AT_ONCE = 10
# Dice are 10 to 25 mm wide, and a tall one is a little nearer the lens.
_SIZE_RANGE = 2.8
# Below these odds, a thing without pips must be as wide as most sets allow to raise a doubt.
_LIKELY, _USUAL_RANGE = 3, 1.6
_SMALLEST_DIE = 0.025  # Of the picture's long side.
# After this many false leads, weak candidates are passed over and strong ones end the inquiry.
_PATIENCE = 50
_WEAK = 0.35
_INSISTENT = 0.5  # A candidate this strong is not turned down on one opinion.
# In die widths: between the pips of a two that is not diagonal, and to a die that touches it.
_UPRIGHT_TWO, _NEXT = 0.5, 0.95
_APART = 0.8  # In die widths. Nearer than this, a lead may be the side of a known die.
_UNDECIDED = 0.5  # Stands in for the finder's strength where it offered nothing.


class Inquiry:
    def __init__(self, region: Region, faces: FaceReader, emblems: Emblems) -> None:
        self._region, self._emblems = region, emblems
        self._ask = partial(faces.opinions, region.pyramid)
        self._found: list[Evidence] = []
        self._leans: dict[Square, Point] = {}
        self.gave_up = False

    def recall(self, unmoved: list[Evidence]) -> None:
        """Takes dice that an earlier picture has settled. Their leans are compared afresh."""
        self._found += unmoved

    def follow(self, candidates: list[Candidate]) -> None:
        """Takes one search's candidates, strongest first."""
        false_leads = 0
        for first in range(0, len(candidates), _AT_ONCE):
            if false_leads >= _PATIENCE:
                self.gave_up |= candidates[first].strength > _WEAK
                return
            leads = [
                lead
                for lead in candidates[first : first + _AT_ONCE]
                if self._region.holds(lead.square, slack=0.5)
                and not self._is_known(lead.square, lead.strength)
            ]
            opinions = self._ask([(lead.square, STRAIGHT) for lead in leads])
            for lead, opinion in zip(leads, opinions, strict=True):
                evidence = self._study(lead, opinion)
                if evidence and not self._is_known(evidence.square, evidence.strength):
                    self._found.append(evidence)
                    false_leads += not evidence.is_sure_die
                else:
                    self._doubt_if_apart(lead, opinion)

    def check_beside_twos(self) -> None:
        """The finder takes an upright two for a plug, and a die that touches it for its grip."""
        leads = []
        for die in self._found:
            pips = die.opinions[0].pips
            if die.is_die and len(pips) == 2:
                (x, y, size), apart = die.square, math.dist(*pips)
                if apart < _UPRIGHT_TWO * size:
                    across, down = (
                        _NEXT * size * (a - b) / apart for a, b in zip(*pips, strict=True)
                    )
                    leads += [Square(x + down * way, y - across * way, size) for way in (1, -1)]
        self.follow([Candidate(square, _UNDECIDED) for square in leads])

    def examine(self, aims: list[Square], known: list[Square]) -> Evidence:
        """What lies at a place that the finder did not offer, other than the dice that it did."""

        def emptiness(opinion: Opinion) -> float:
            return opinion.kinds[NO_DIE] + any(die.is_about(opinion.square) for die in known)

        opinion = min(self._ask([(aim, STRAIGHT) for aim in aims]), key=emptiness)
        if not opinion.well_aimed and emptiness(opinion) < 1:
            opinion = min(opinion, *self._ask([(opinion.square, STRAIGHT)]), key=emptiness)
        return Evidence(_UNDECIDED, (opinion,), missed=True)

    def findings(self) -> list[Evidence]:
        """The dice, and whatever else is in doubt, each judged beside the rest."""
        found = [each for each in self._found if self._region.holds(each.square)]
        sure = [each for each in found if each.is_sure_die]
        sure = [
            each for each in sure if not any(_is_nested_and_likelier(other, each) for other in sure)
        ]
        emblems = [each.square for each in found if each.emblem]
        found = [each for each in found if not _is_part_of_emblem(each, emblems)]
        if not sure:
            found = [replace(each, alone=True) for each in found]
        squares = [each.square for each in sure]
        doubted: list[Evidence] = []
        for each in sorted(found, key=lambda each: (not each.is_die, -each.odds)):
            repeated = any(other.square.is_about(each.square) for other in sure + doubted)
            if each.doubt and not repeated and self._could_be_die(each, squares):
                doubted.append(each)
        if (cocked := self._cocked(sure)) is not None:
            sure[cocked] = replace(sure[cocked], askew=True)
        return sure + doubted

    def _doubt_if_apart(self, lead: Candidate, opinion: Opinion) -> None:
        """Where a die is wedged between others, the face network's aim slides on to them."""
        evidence = Evidence(lead.strength, (opinion,), missed=True, place=lead.square)
        dice = (each.square for each in self._found if each.is_die)
        if evidence.odds > SURELY_A_DIE and not lead.square.is_within(_APART, dice):
            self._found.append(evidence)

    def _cocked(self, dice: list[Evidence]) -> int | None:
        """One opinion's lean is too rough to go by, so a near thing is measured again."""
        long_side = self._region.long_side
        places = [(die.square.x / long_side, die.square.y / long_side) for die in dice]
        if odd_one_out(places, [die.lean for die in dice], WORTH_AVERAGING) is None:
            return None
        for die in dice:
            if die.square not in self._leans:
                self._leans[die.square] = self._from_all_angles(die.square, die.strength).lean
        return odd_one_out(places, [self._leans[die.square] for die in dice])

    def _could_be_die(self, thing: Evidence, sure: list[Square]) -> bool:
        """The less like a die a thing is, the more like the other dice its size must be."""
        if thing.odds > SURELY_A_DIE:
            return True
        square, sizes = thing.square, [die.size for die in sure]
        spread = _SIZE_RANGE if thing.odds > _LIKELY or thing.has_pips else _USUAL_RANGE
        if sizes and not min(sizes) / spread < square.size < max(sizes) * spread:
            return False
        pyramid = self._region.pyramid
        if thing.odds < _LIKELY and (self._is_barely_seen(square) or is_glow(pyramid, square)):
            return False
        if is_shadow(pyramid, square, sure):
            return False
        limits = self._region.die_sizes
        return not limits or limits[0] / 1.3 < square.size < limits[1] * 1.3

    def _is_barely_seen(self, square: Square) -> bool:
        """Whether it is smaller than any die may be, or lies mostly beyond the picture's edge."""
        pyramid = self._region.pyramid
        inside = 0 < square.x < pyramid.width and 0 < square.y < pyramid.height
        return not inside or square.size < _SMALLEST_DIE * self._region.long_side

    def _is_known(self, square: Square, strength: float) -> bool:
        """Whether a die has been found there, which then takes the stronger of the two offers."""
        for index, known in enumerate(self._found):
            if known.is_die and known.square.is_about(square):
                if strength > known.strength:
                    self._found[index] = replace(known, strength=strength)
                return True
        return False

    def _study(self, lead: Candidate, opinion: Opinion) -> Evidence | None:
        """The first opinion if that settles it, or else several. None if it is a known die."""
        if self._is_known(lead.square, lead.strength):
            return None
        evidence = Evidence(lead.strength, (opinion,))
        if not evidence.is_plain and not opinion.well_aimed:
            if self._is_known(opinion.square, lead.strength):
                return None
            [opinion] = self._ask([(opinion.square, STRAIGHT)])
            evidence = Evidence(lead.strength, (opinion,))
        if not evidence.is_die and (evidence.has_pips or lead.strength > _INSISTENT):
            # A die in a ring passes for something larger, and a round top for something smaller.
            others = self._ask([(opinion.square, angle) for angle in _OTHER_SIZES])
            opinion = min(opinion, *others, key=lambda each: each.kinds[NO_DIE])
            evidence = Evidence(lead.strength, (opinion,))
        if not evidence.is_plain:
            evidence = self._from_all_angles(opinion.square, lead.strength)
        return self._with_emblem(evidence)

    def _with_emblem(self, evidence: Evidence) -> Evidence:
        """A face with no pips may have been taught. If not, its picture is kept to ask about."""
        # Several pips that make a face vouch for it, but an emblem can pass for a single one.
        is_lone_spot = evidence.is_sure_die and evidence.faces[0] == 1
        if not (evidence.doubt is Doubt.UNREADABLE or is_lone_spot):
            return evidence
        if not (picture := picture_of(self._region.pyramid, evidence.square)):
            return evidence
        is_hinted = is_lone_spot or evidence.other_face > HINT_OF_OTHER_FACE
        is_emblem = evidence.other_face > SURE_OTHER_FACE or (is_hinted and is_unlike_pips(picture))
        taught = self._emblems.face_of(picture) if is_emblem or evidence.doubt else None
        return replace(evidence, emblem=picture, taught=taught) if is_emblem or taught else evidence

    def _from_all_angles(self, square: Square, strength: float) -> Evidence:
        return Evidence(strength, tuple(self._ask([(square, angle) for angle in _MORE_ANGLES])))


def _is_part_of_emblem(thing: Evidence, emblems: list[Square]) -> bool:
    """On a large die, the finder may offer each stroke of an emblem as a die of its own."""
    larger = (each for each in emblems if each.size > _USUAL_RANGE * thing.square.size)
    return thing.square.is_within(0.6, larger)


def _is_nested_and_likelier(one: Evidence, other: Evidence) -> bool:
    """No die lies within another's face, though a box with a die in it can pass for a large one."""
    a, b = one.square, other.square
    inner, outer = min(a.size, b.size), max(a.size, b.size)
    within = outer > _SIZE_RANGE * inner and math.hypot(a.x - b.x, a.y - b.y) < outer / 2
    return within and one.odds > other.odds
