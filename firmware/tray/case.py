"""A landing beside the game: the facts that a verdict rests on."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from firmware.table.commands import Claim, Faces, Score
from firmware.table.corrections import showing
from firmware.table.record import Place
from firmware.table.snapshot import Snapshot
from firmware.tray import counters
from firmware.tray.evidence import Evidence, LastThrow, faces_shown, lies_at, places_of
from firmware.tray.landings import Landing
from rules import Counters, Game, Keep, Phase, Throw, without
from vision import Doubt
from vision.tracking import Arrival, Rest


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

    @cached_property
    def doubt(self) -> Doubt | None:
        """The reader's, unless it is only about counters that lie there."""
        rest = self.landing.rest
        maybe_new = frozenset[int]().union(*(story.new for story in self.landing.stories))
        if any(each.die.doubt for each in rest.dice if each.number in maybe_new):
            return rest.doubt
        # Once every die has been seen, a thing that was there before or is unlike one is none.
        earlier = self.evidence.after(self.landing.first.number - 2)[0]
        others = len(self.landing.others)
        old = others and earlier is not self.landing.first and earlier.doubt is rest.doubt
        unlike = rest.suspects and rest.doubt is Doubt.UNREADABLE
        known = others + self.count == self.game.rules.dice and (old or unlike)
        return rest.doubt if rest.may_hide_a_die and not known else None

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

    @property
    def is_given_up(self) -> bool:
        """Whether play has gone on without it."""
        return not self.is_lying or any(rest.new for rest in self.later)

    @property
    def has_legal_count(self) -> bool:
        return self.count in self.game.dice_to_throw or self.is_handed_on

    @cached_property
    def next_throw(self) -> Rest | None:
        """The first rest with dice that were thrown after one of its own was picked up."""
        for rest in self.later:
            picked_up = self.game.phase is Phase.ORDER or self.landing.numbers - rest.numbers
            if picked_up and rest.new and not Landing.at(rest).came(Arrival.LAID):
                return rest
        return None

    @cached_property
    def last_throw(self) -> Rest | None:
        """The same for the latest of all the throws that followed it."""
        following = self.next_throw
        return following and (self.about(Landing.at(following)).last_throw or following)

    @property
    def was_left_lying(self) -> bool:
        """Whether it all lay there as more dice came. Some of a real throw is picked up first."""
        return any(rest.new and self.landing.numbers <= rest.numbers for rest in self.later)

    @property
    def has_every_die(self) -> bool:
        return self.count == self.game.rules.dice

    @property
    def is_handed_on(self) -> bool:
        """Whether these are all the dice, in a turn that has fewer to throw."""
        game = self.game
        return game.mid_turn and self.has_every_die and self.count not in game.dice_to_throw

    @property
    def may_be_handed_on_short(self) -> bool:
        """Whether these are all the dice but one, though more counters than one were set aside."""
        short = self.game.mid_turn and self.count == self.game.rules.dice - 1
        return short and counters.more_were_set_aside(self.last, self.landing)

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

    @property
    def dice_due(self) -> Faces:
        """What the dice that were picked up for this throw showed before it."""
        return without(self.game.dice, self.kept.dice if self.kept else ())

    @property
    def score(self) -> Score:
        """As the next throw of the game, with the faces that a player gave, if any."""
        return self.score_keeping(self.kept)

    def score_keeping(self, kept: Counters | None) -> Score:
        faces = self.snapshot.progress.faces or self.landing.faces
        kept = kept if len(faces) == self.count and not self.is_handed_on else None
        keep = [Keep(kept.dice)] if kept and not counters.is_default(self.game, kept) else []
        places = showing(places_of(self.landing.dice), faces)
        return Score((*keep, Throw(faces)), self.end, places, self.tray)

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
        if not (self.is_legal and self.game.mid_turn and landing.came(Arrival.FROM_HAND)):
            return True
        due = self.dice_due
        if self.count > 1:
            # People put back the counters, or the other dice, or all: not some of each.
            put_back = without(last.faces_in_play, due)
            return (
                self.has_every_die or landing.faces == due or not without(landing.faces, put_back)
            )
        # One die in three shows some counter's face. If it looks like the die to throw, it is.
        alike = {
            last.places[n].face for d in landing.arrivals for n in d.resembles & last.places.keys()
        }
        return landing.faces == due or alike.isdisjoint(due)

    @cached_property
    def is_put_down(self) -> bool:
        """Whether a hand put these dice back, or pushed them while they could not be followed."""
        landing = self.landing
        thrown = landing.came(Arrival.THROWN) and not self.is_amid_handling
        if thrown and not landing.rest.partial:
            # Counters may be dropped back in. Any other die is put back just as it lay.
            places = self.last.places
            unmoved = (lies_at(d, places[d.number]) for d in landing.others if d.number in places)
            counters = not without(landing.faces, self.last.faces_of_counters)
            as_it_lay = all(any(lies_at(d, p) for p in places.values()) for d in landing.dice)
            settled = all(unmoved) or not self.has_legal_count
            return self.left_behind and self.is_explained and (counters or as_it_lay) and settled
        if self.left_behind and self.count <= 2 and (landing.rest.partial or not thrown):
            return True
        if not self.is_explained:
            return False
        could_be_thrown = thrown or (self.is_legal and not landing.came(Arrival.LAID))
        return self.left_behind or not could_be_thrown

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
            pushed = any(
                d.arrival is Arrival.PUSHED and d.earliest > self.landing.time for d in rest.dice
            )
            if pushed or any(not d.hidden and d.number not in rest.numbers for d in before.dice):
                return True
        return False

    @cached_property
    def follows_last_throw(self) -> bool:
        """Whether all the last throw's dice still lie there, so that these are no new throw."""
        lying = {each.number for each in self.landing.others}
        if self.game.phase is Phase.ORDER or self.has_every_die:
            return False
        return bool(self.last.places) and self.last.places.keys() <= lying
