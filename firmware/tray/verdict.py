"""What one landing is, whoever asks: a throw to score, nothing, a refusal or a question."""

from dataclasses import replace

from firmware.table.commands import Answer, Ask, Claim, Dismiss, PutOff, Refuse, Score
from firmware.table.corrections import faces_of, showing
from firmware.table.events import Refused
from firmware.table.passing import after_bank
from firmware.tray import counters, questions
from firmware.tray.case import Case
from firmware.tray.evidence import lies_at, places_of
from rules import DICE, Bank, Keep, Phase, Throw, play
from vision import Doubt
from vision.tracking import Arrival

Verdict = Score | Dismiss | Refuse | Ask

_MOST_STORIES = 4  # that a player is asked to choose from
_LOST_DIE_SECONDS = 4.0  # within which a die that lands by itself is surely part of the throw


def verdict(case: Case) -> Verdict:
    landing, progress = case.landing, case.snapshot.progress
    if case.claimed(Claim.ALL_THROWN):
        case = case.about(landing.with_all_dice())
    elif progress.faces:
        return _legal(case)  # a player has said what they show
    elif case.follows_last_throw and not case.claimed(Claim.THROWN):
        return _late_dice(case)
    if case.game.phase is Phase.OVER:
        return Dismiss(case.end)
    stories = case.legal_stories
    if landing.rest.doubt or (landing.rest.partial and not any(s.is_in_view for s in stories)):
        return _unread(case)
    if not stories:
        return _illegal(case)
    story, *others = stories
    if progress.dice or case.claimed(Claim.THROWN):
        return _legal(story)
    if story.is_put_down:
        return Dismiss(case.end)
    # A rival may excuse a die that was not picked up, but must not make up for a lost one.
    made_up = not case.left_behind and 0 < case.count < story.count
    asked = questions.which_thrown(case, stories[:_MOST_STORIES]) if others or made_up else None
    if story.is_doubtful or case.may_be_nothing(story):
        # A real throw would have been picked up, at least in part, before the next.
        if any(rest.new and story.landing.numbers <= rest.numbers for rest in case.later):
            return Dismiss(case.end)
        return asked or questions.same_faces(story)
    return asked or _legal(story)


def _legal(case: Case) -> Verdict:
    preferences, landing = case.snapshot.preferences, case.landing
    score = _score(case)
    lying = case.evidence.latest.numbers
    stayed = [each for each in landing.others if each.number in lying]
    if case.game.mid_turn and stayed and case.count < DICE and not preferences.counters_stay:
        stay = Answer("counters", replace(score, switch_on="counters_stay"))
        unmoved = any(lies_at(d, p) for d in stayed for p in case.last.scored.values())
        whole = case.about(landing.with_all_dice())
        if whole.is_handed_on and not unmoved:
            asked = questions.handed_on(case, _score(whole), stay)
            cancel = Answer("cancel", PutOff(case.end))  # to lift the counters out
            return Ask(replace(asked.question, answers=(cancel, *asked.question.answers[1:])))
        return questions.counter_in_tray(case, stay)
    throw = score.moves[-1]
    assert isinstance(throw, Throw)
    if not (case.game.mid_turn and len(throw.dice) == DICE and DICE not in case.game.dice_to_throw):
        return score
    seen_whole = case.last.was_turn_seen_whole(case.snapshot.progress.dropped)
    if preferences.auto_bank and seen_whole and after_bank(case.game):
        return questions.after_ending(case, score, Bank())
    return questions.handed_on(case, score)


def _score(case: Case) -> Score:
    faces = case.snapshot.progress.faces or case.landing.faces
    kept = case.kept if len(faces) == case.count and not case.is_handed_on else None
    keep = [Keep(kept.dice)] if kept and not counters.is_default(case.game, kept) else []
    places = showing(places_of(case.landing.dice), faces)
    return Score((*keep, Throw(faces)), case.end, places, case.tray)


def _unread(case: Case) -> Verdict:
    landing = case.landing
    given_up = not case.is_lying or any(rest.new for rest in case.later)
    if not (case.count or landing.rest.partial) or (given_up and (case.is_put_down or not case.is_legal)):
        return Dismiss(case.end, was_throw=bool(case.count) and not landing.rest.partial)
    if case.next_throw or (given_up and landing.rest.partial):
        return questions.missed_throw(case, landing.faces)
    return Refuse(Refused("unclear", cause=landing.rest.doubt or Doubt.HAND), case.end)


def _illegal(case: Case) -> Verdict:
    if not case.count or (case.is_put_down and not case.claimed(Claim.THROWN)):
        return Dismiss(case.end)
    snapshot, everything = case.snapshot, len(case.landing.rest.dice)
    given_up = not case.is_lying or any(rest.new for rest in case.later)
    if given_up and (snapshot.progress.told >= case.end or not snapshot.preferences.hands_free):
        return Dismiss(case.end, was_throw=True)
    if case.left_behind and case.game.mid_turn and case.count in case.game.dice_to_throw:
        return questions.counter_in_tray(case, Answer("counters", _score(case)))
    if case.left_behind and not given_up and everything in (*case.game.dice_to_throw, DICE):
        return questions.counter_in_tray(case)
    return Refuse(Refused("wrong_count", case.count, case.game.dice_to_throw), case.end)


def _late_dice(case: Case) -> Verdict:
    """They complete the last throw, or they are counters that were put back."""
    landing, last, throw = case.landing, case.last, case.last.now.open_throw()
    if landing.rest.partial and not case.later:
        return Refuse(Refused("unclear", cause=Doubt.HAND), case.end)
    before = throw and throw.before
    if not before or len(last.places) + case.count not in before.game.dice_to_throw:
        return Dismiss(case.end)
    if not case.count or not case.is_lying:
        return Dismiss(case.end)
    if landing.rest.doubt:
        return Refuse(Refused("unclear", cause=landing.rest.doubt), case.end)
    # A die that was knocked over counts as it now lies; the rest keep a corrected face.
    dice = [
        each for each in landing.rest.dice if each.number in landing.numbers | last.places.keys()
    ]
    places = tuple(
        replace(old, x=new.x, y=new.y, number=new.number)
        if (old := last.places.get(each.number)) and new.face in (old.face, old.misread_as)
        else new
        for each, new in zip(dice, places_of(dice), strict=True)
    )
    faces = faces_of(places)
    add = Score((Throw(faces),), case.end, places, case.tray, amends=True)
    thrown = landing.came(Arrival.THROWN)
    if thrown and not case.is_explained and _was_short(case, len(faces)):
        return add
    assert throw
    amended = play(before.game, Throw(faces))
    harmless = (amended.players, amended.mid_turn) == (throw.game.players, False)
    if not case.snapshot.press and (harmless or (case.is_explained and not thrown)):
        return Dismiss(case.end)
    return questions.ask("extra_die", questions.no(case), Answer("yes", add), dice=faces)


def _was_short(case: Case, due: int) -> bool:
    """Whether the last throw's dice were still coming, or this many were seen to be picked up."""
    rest, throw = case.last.rest, case.last.moment
    if not (rest and throw and throw.before):
        return False
    since = [each for each in case.evidence.after(rest.number) if each.number <= case.end]
    if case.landing.time < rest.time + _LOST_DIE_SECONDS and not any(r.handled for r in since):
        return True
    earlier = replace(case.last, now=throw.before).places.keys()
    views = (r.numbers & earlier for r in case.evidence.rests if r.number < rest.number)
    return min((len(view) for view in views if view), default=0) == due < len(earlier)
