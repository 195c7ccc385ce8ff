"""A landing beside the game: the facts that a verdict rests on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from firmware.table.commands import Claim, Faces
from firmware.table.record import Place
from firmware.table.snapshot import Snapshot
from firmware.tray import counters
from firmware.tray.evidence import Evidence, LastThrow, faces_shown, places_of
from firmware.tray.landings import Landing
from rules import DICE, Counters, Game, Phase, without
from vision.tracking import Arrival, Rest, Rival

# As natural logarithms of odds, like the costs of the tracker's stories.
_MAY_BE_TRUE = 3.0
_PICKED_UP = 2.5


@dataclass(frozen=True)
class Case:
    snapshot: Snapshot
    last: LastThrow
    landing: Landing

    @property
    def game(self) -> Game:
        return self.last.now.game

    @property
    def evidence(self) -> Evidence:
        return self.last.evidence

    @property
    def count(self) -> int:
        return len(self.landing.numbers)

    @property
    def end(self) -> int:
        """The number of the last rest that belongs to it."""
        return self.landing.rest.number

    @property
    def tray(self) -> tuple[Place, ...]:
        return places_of(self.landing.rest.dice)

    def claimed(self, claim: Claim) -> bool:
        return claim in self.snapshot.progress.claims

    def about(self, landing: Landing) -> "Case":
        return replace(self, landing=landing)

    @cached_property
    def later(self) -> tuple[Rest, ...]:
        return self.evidence.after(self.end)

    @property
    def is_lying(self) -> bool:
        """Whether all its dice are still in the tray."""
        return self.landing.numbers <= self.evidence.latest.numbers

    @cached_property
    def next_throw(self) -> Rest | None:
        """The first rest with dice that were thrown after one of its own was picked up."""
        for rest in self.later:
            picked_up = self.game.phase is Phase.ORDER or self.landing.numbers - rest.numbers
            if picked_up and rest.new and not Landing.at(rest).came(Arrival.LAID):
                return rest
        return None

    @property
    def is_handed_on(self) -> bool:
        """Whether these are six dice in a turn that has fewer to throw."""
        return self.game.mid_turn and self.count == DICE and DICE not in self.game.dice_to_throw

    @cached_property
    def left_behind(self) -> bool:
        return counters.left_behind(self.last, self.landing)

    @cached_property
    def is_legal(self) -> bool:
        """Whether the game has a use for this many dice, with the others lying where they do."""
        if self.is_handed_on:
            return True
        if self.count not in self.game.dice_to_throw or self.left_behind:
            return False
        return not self.game.mid_turn or bool(counters.possible_counters(self.last, self.landing))

    @cached_property
    def kept(self) -> Counters | None:
        return counters.kept(self.last, self.landing) if self.game.mid_turn else None

    @cached_property
    def is_complete(self) -> bool:
        """Whether no die can be missing, under a hand or on its way."""
        if not self.is_legal:
            return False
        return self.count >= counters.most_dice(self.last, self.landing) or bool(
            self.game.mid_turn and counters.seen_kept(self.last, self.landing)
        )

    @property
    def is_in_view(self) -> bool:
        """Whether enough of it has been seen. A few dice beside a busy hand may be anything."""
        if not self.landing.rest.partial:
            return True
        calm = self.evidence.still_seconds > 1 and not self.is_amid_handling
        plain = self.count >= 3 and not self.is_explained
        return self.is_complete and (calm or plain)

    @cached_property
    def is_explained(self) -> bool:
        """Whether its faces are those of dice in play, which could simply have been put down."""
        landing, last = self.landing, self.last
        if not last.explains(landing.faces, faces_shown(landing.others)):
            return False
        if self.count > 1 or not self.is_legal or not landing.came(Arrival.FROM_HAND):
            return True
        # One die in three shows some counter's face. If it looks like the die to throw, it is.
        alike = {
            last.places[n].face for d in landing.arrivals for n in d.resembles & last.places.keys()
        }
        due = without(self.game.dice, self.kept.dice if self.kept else ())
        return landing.faces == due or alike.isdisjoint(due)

    @cached_property
    def is_put_down(self) -> bool:
        """Whether a hand put these dice back, or pushed them while they could not be followed."""
        landing = self.landing
        thrown = landing.came(Arrival.THROWN) and not self.is_amid_handling
        if thrown and not landing.rest.partial and self.count in self.game.dice_to_throw:
            return False
        if self.left_behind and self.count <= 2 and (landing.rest.partial or not thrown):
            return True
        if not self.is_explained:
            return False
        could_be_thrown = thrown or (self.is_legal and not landing.came(Arrival.LAID))
        return self.left_behind or self.is_amid_handling or not could_be_thrown

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be no throw at all."""
        landing = self.landing
        if self.claimed(Claim.THROWN):
            return False
        if landing.came(Arrival.THROWN) and not self.is_amid_handling:
            return False
        return self.is_explained or (landing.came(Arrival.LAID) and not self.snapshot.press)

    @cached_property
    def is_amid_handling(self) -> bool:
        """Whether the hand that brought it went on to move dice, with no pause to look at them."""
        rests = (self.landing.first, *self.evidence.after(self.landing.first.number))
        for before, rest in pairwise(rests):
            if not before.partial:
                break
            pushed = any(d.arrival is Arrival.PUSHED and d.earliest > self.landing.time for d in rest.dice)
            if pushed or before.numbers - rest.numbers:
                return True
        return False

    @cached_property
    def follows_last_throw(self) -> bool:
        """Whether all the last throw's dice still lie there, so that these are no new throw."""
        lying = {each.number for each in self.landing.others}
        if self.game.phase is Phase.ORDER or self.count == DICE:
            return False
        return bool(self.last.places) and self.last.places.keys() <= lying

    @cached_property
    def legal_stories(self) -> list["Case"]:
        """The likeliest first, then those that may well be true too and score differently."""
        said, stories = self.snapshot.progress.dice, self.landing.stories
        stories = (*stories, *self._with_counters_among_them())
        if said:
            stories = (*(each for each in stories if each.new == said), Rival(said, 0))
        # Where counters stay, a scoring die is seldom picked up, which the tracker cannot know.
        stay = _PICKED_UP * (self.snapshot.preferences.counters_stay and self.game.mid_turn)
        scores: dict[tuple[Faces, Counters | None], Case] = {}
        best = math.inf
        for story in sorted(stories, key=lambda each: each.cost + stay * len(each.new)):
            case, cost = self.about(self.landing.taken_as(story)), story.cost + stay * len(story.new)
            if story.new and cost <= best + _MAY_BE_TRUE and case.is_legal:
                best = min(best, cost)
                scores.setdefault((case.landing.faces, case.kept), case)
        return list(scores.values())

    def may_be_nothing(self, story: "Case") -> bool:
        """Whether dice that were only moved explain what was seen nearly as well as this story."""
        costs = {each.new: each.cost for each in reversed(self.landing.stories)}
        return costs.get(frozenset(), math.inf) < costs.get(story.landing.numbers, 0) + _MAY_BE_TRUE

    def _with_counters_among_them(self) -> list[Rival]:
        """Where nothing watched, counters may have been pushed aside among the new dice."""
        landing, last = self.landing, self.last
        stay = self.snapshot.preferences.counters_stay and self.game.mid_turn
        if not (stay and landing.came(Arrival.UNSEEN)):
            return []
        earlier = without(last.faces_in_play, self.game.dice)
        stories = []
        for choice in self.game.choices:
            aside = without((*earlier, *choice.dice), faces_shown(landing.others))
            for dice in combinations(
                landing.dice, max(0, self.count - self.game.dice_left(choice))
            ):
                if dice and not without(faces_shown(dice), aside):
                    numbers = landing.numbers - {each.number for each in dice}
                    stories.append(Rival(numbers, _PICKED_UP * len(dice)))
        return stories
