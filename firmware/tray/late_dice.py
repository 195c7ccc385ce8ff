"""Dice that come while the last throw still lies there. They complete it, or were put back."""

from dataclasses import replace

from firmware.table.commands import Answer, Ask, Claim, Dismiss, Refuse, Score, Vouch
from firmware.table.corrections import faces_of
from firmware.table.events import Refused
from firmware.table.record import Moment
from firmware.tray import counters, odds, questions
from firmware.tray.case import Case
from firmware.tray.evidence import LastThrow, is_at, places_of
from firmware.tray.landings import Landing
from rules import Throw, play
from vision import Doubt
from vision.tracking import Arrival

_LOST_DIE_SECONDS = 4.0  # within which a die that lands by itself is surely part of the throw
_MOST_LOST_DICE = 2


def late_dice(case: Case) -> Score | Dismiss | Refuse | Ask:
    landing, throw = case.landing, case.last.now.open_throw()
    if landing.rest.partial and not case.later:
        return Refuse(Refused("unclear", cause=Doubt.HAND), case.end)
    if not throw:
        return Dismiss(case.end)
    found = _toppled(case, throw) or _completing(case, throw)
    return (isinstance(found, Dismiss) and _thrown_under_the_hand(case, throw)) or found


def _completing(case: Case, throw: Moment) -> Score | Dismiss | Refuse | Ask:
    landing = case.landing
    thrown, came_by_itself = landing.came(Arrival.THROWN), _came_by_itself(case)
    if not (case.count and (case.is_lying or (thrown and came_by_itself))):
        return Dismiss(case.end)
    whole = _with_last_throw(case, throw)
    if whole.count not in whole.game.dice_to_throw and not whole.is_handed_on:
        return Dismiss(case.end)
    if whole.is_handed_on:
        # The last throw may have been the next player's, a die short.
        played_on = counters.seen_kept(whole.last, _as_scored(whole, case)) or case.is_explained
        if not (thrown and case.count <= _MOST_LOST_DICE and (came_by_itself or not played_on)):
            return Dismiss(case.end)
    if landing.rest.doubt:
        return Refuse(Refused("unclear", cause=landing.rest.doubt), case.end)
    add = _amended(case, whole)
    if whole.is_handed_on:
        return questions.handed_on(whole, add)
    if thrown and not case.is_explained and (came_by_itself or _were_picked_up(case, whole)):
        return add
    amended = play(whole.game, *add.moves)
    harmless = (amended.players, amended.mid_turn) == (throw.game.players, False)
    if not case.snapshot.press and (harmless or (case.is_explained and not thrown)):
        return Dismiss(case.end)
    yes = Answer("yes", add)
    return questions.ask("extra_die", questions.no(case), yes, dice=faces_of(add.places))


def _thrown_under_the_hand(case: Case, throw: Moment) -> Ask | None:
    """The last throw was scored beside a hand. What that hid may not be a counter after all."""
    scored, landing = case.last.rest, case.landing
    if case.doubt or not (scored and scored.partial):
        return None
    if any(each.earliest > scored.time for each in landing.arrivals):
        return None
    rival = next((each for each in landing.stories if each.new), None)
    since = (rest for rest in case.evidence.after(scored.number) if rest.number < case.end)
    if not rival or rival.cost > odds.MAY_BE_TRUE or not all(rest.partial for rest in since):
        return None
    whole = _with_last_throw(case.about(landing.taken_as(rival)), throw)
    if whole.count == len(case.last.places) or not whole.is_legal:
        return None
    add = _amended(case, whole)
    if case.claimed(Claim.COUNTS):
        return questions.handed_on(whole, add)
    yes = Answer("yes", Vouch(Claim.COUNTS) if whole.is_handed_on else add)
    return questions.ask("extra_die", questions.no(case), yes, dice=faces_of(add.places))


def _toppled(case: Case, throw: Moment) -> Score | Refuse | Ask | None:
    """A die can rest on an edge for long enough to be scored, and then fall."""
    landing, places = case.landing, case.last.places
    fallen = [
        each for each in landing.others if each.number in landing.first.toppled & places.keys()
    ]
    if case.count or not (fallen and _came_by_itself(case)):
        return None
    if doubt := next(filter(None, (each.die.doubt for each in fallen)), None):
        return None if case.is_given_up else Refuse(Refused("unclear", cause=doubt), case.end)
    amended = _amended(case, _with_last_throw(case, throw))
    faces = faces_of(amended.places)
    if faces == throw.game.dice:
        return None
    # A die that has not moved was misread, either then or now.
    if any(is_at(each, places[each.number]) for each in fallen):
        return questions.which_faces(case, {faces: amended, throw.game.dice: questions.no(case)})
    return amended


def _with_last_throw(case: Case, throw: Moment) -> Case:
    """As if they had all landed together."""
    landing, last = case.landing, case.last
    whole = Landing(last.rest or landing.first, landing.rest, landing.numbers.union(last.places))
    together = Case(case.snapshot, LastThrow(throw.before_throw(), case.evidence), whole)
    # To make a legal throw of too few, one that seemed thrown may have been taken for a counter.
    as_it_seemed = together.about(replace(whole, numbers=whole.numbers | whole.first.new))
    return as_it_seemed if as_it_seemed.is_handed_on and not together.is_legal else together


def _as_scored(whole: Case, case: Case) -> Landing:
    return replace(whole.landing, rest=whole.landing.first, numbers=frozenset(case.last.places))


def _amended(case: Case, whole: Case) -> Score:
    """A die that was knocked over counts as it now lies; the rest keep a corrected face."""
    dice = whole.landing.dice
    places = tuple(
        replace(old, x=new.x, y=new.y, number=new.number)
        if (old := case.last.places.get(each.number)) and new.face in (old.face, old.misread_as)
        else new
        for each, new in zip(dice, places_of(dice), strict=True)
    )
    *keep, _ = whole.score.moves
    return Score((*keep, Throw(faces_of(places))), case.end, places, case.tray, amends=True)


def _came_by_itself(case: Case) -> bool:
    """Soon after the others, with no hand in between."""
    rest = case.last.rest
    if not rest or case.landing.time >= rest.time + _LOST_DIE_SECONDS:
        return False
    return not any(r.handled for r in case.evidence.after(rest.number) if r.number <= case.end)


def _were_picked_up(case: Case, whole: Case) -> bool:
    """Whether just as many dice were seen to be left of the throw before."""
    rest, earlier = case.last.rest, whole.last.places.keys()
    views = (r.numbers & earlier for r in case.evidence.rests if rest and r.number < rest.number)
    return min((len(view) for view in views if view), default=0) == whole.count < len(earlier)
