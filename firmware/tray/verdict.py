"""What one landing is, whoever asks: a throw to score, nothing, a refusal or a question."""

from dataclasses import replace

from firmware.table.commands import Answer, Ask, Claim, Dismiss, PutOff, Refuse, Score, Vouch
from firmware.table.events import Refused
from firmware.table.passing import after_bank
from firmware.tray import counters, handling, hindsight, odds, questions
from firmware.tray.case import Case
from firmware.tray.evidence import lies_at
from firmware.tray.late_dice import late_dice
from rules import Bank, Phase, Throw, counter_choices
from vision import Doubt
from vision.tracking import Arrival, Rival

Verdict = Score | Dismiss | Refuse | Ask


def verdict(case: Case) -> Verdict:
    landing, progress = case.landing, case.snapshot.progress
    if case.claimed(Claim.ALL_THROWN):
        case = case.about(landing.with_all_dice())
    elif progress.faces:
        return _legal(case)  # a player has said what they show
    elif case.follows_last_throw and not _may_be_next_throw(case):
        found = late_dice(case)
        if not isinstance(found, Dismiss):
            return found
        return hindsight.last_throw_was_counters(case) or _ask_if_thrown_too(case) or found
    elif asked := hindsight.thrown_before_the_bank(case) or hindsight.cocked_die_thrown_again(case):
        return asked
    if case.game.phase is Phase.OVER:
        return Dismiss(case.end)
    stories = odds.legal_stories(case)
    if case.doubt or (landing.rest.partial and not any(s.is_in_view for s in stories)):
        return _unread(case)
    if not stories:
        return _illegal(case)
    story, *others = stories
    if progress.dice or case.claimed(Claim.THROWN):
        return _legal(story)
    if story.is_put_down or handling.is_nothing(case, story):
        return Dismiss(case.end)
    doubtful = story.is_doubtful or handling.may_be_nothing(case, story)
    far_fetched = odds.is_far_fetched(case, story)
    if doubtful and story.was_left_lying:
        return Dismiss(case.end)
    if others and all(each.landing.faces == story.landing.faces for each in others):
        return questions.which_kept(case, ((s.kept, s.score) for s in stories if s.kept))
    if others:
        return questions.which_thrown(case, odds.stories_to_offer(case))
    if doubtful or far_fetched:
        return questions.same_faces(story)
    if asked := _ask_whose_short_throw(story):
        return asked
    other = story.kept and counters.others_as_likely(story.last, story.landing, story.kept)
    if story.kept and other and counter_choices(story.landing.faces, story.game.rules):
        scores = ((kept, story.score_keeping(kept)) for kept in (other, story.kept))
        return questions.which_kept(case, scores)
    return _legal(story)


def _ask_whose_short_throw(case: Case) -> Ask | None:
    following = after_bank(case.game) if case.may_be_handed_on_short else None
    if not following or following.player.computer or case.snapshot.progress.claims:
        return None
    short = Refuse(Refused("wrong_count", case.count, (case.game.rules.dice,)), case.end)
    own, faces = Vouch(Claim.OWN), case.landing.faces
    return questions.whose_throw(case.game, following, own, short, faces, told=case.end)


def _may_be_next_throw(case: Case) -> bool:
    """Although every die of the last throw seems to lie there still."""
    return case.claimed(Claim.THROWN) or _is_most_of_a_throw(case) or _all_seem_pushed(case)


def _ask_if_thrown_too(case: Case) -> Ask | None:
    """In a rival story, some of the last throw's dice did not stay but were thrown again."""
    if case.was_left_lying or case.doubt:
        return None
    tumbled, in_view = case.landing.came(Arrival.THROWN), not case.landing.rest.partial
    for story in odds.legal_stories(case):
        likely = tumbled and story.landing.cost <= odds.MAY_BE_TRUE
        # People have no reason to push about just the dice that they are to throw.
        those_due = in_view and not story.has_every_die and story.landing.faces == story.dice_due
        if (likely or those_due) and not story.follows_last_throw:
            return questions.same_faces(story)
    return None


def _all_seem_pushed(case: Case) -> bool:
    """People push the counters aside or the other dice, so some of these may have been thrown."""
    game, last = case.game, case.last
    if case.count or case.landing.rest.partial or game.hot_dice or not game.mid_turn:
        return False
    some_thrown = (story.count < len(last.places) for story in odds.legal_stories(case))
    return last.places.keys() <= last.pushed and any(some_thrown)


def _is_most_of_a_throw(case: Case) -> bool:
    """Whether it is the next throw of all the dice, of which one or two seem not to have moved."""
    whole = case.about(case.landing.with_all_dice())
    thrown = (case.landing.came(Arrival.THROWN) or not case.is_explained) and not case.is_put_down
    return thrown and whole.has_every_die and 2 * case.count > whole.count


def _legal(case: Case) -> Verdict:
    preferences, landing = case.snapshot.preferences, case.landing
    score = case.score
    lying = case.evidence.latest.numbers
    stayed = [each for each in landing.others if each.number in lying]
    if case.game.mid_turn and stayed and not case.has_every_die and not preferences.counters_stay:
        stay = Answer("counters", replace(score, switch_on="counters_stay"))
        unmoved = any(lies_at(d, p) for d in stayed for p in case.last.scored.values())
        whole = case.about(landing.with_all_dice())
        if whole.is_handed_on and not (unmoved or case.last.pushed):
            asked = questions.handed_on(case, whole.score, stay)
            cancel = Answer("cancel", PutOff(case.end))  # to lift the counters out
            return Ask(replace(asked.question, answers=(cancel, *asked.question.answers[1:])))
        return questions.counter_in_tray(case, stay)
    throw = score.moves[-1]
    assert isinstance(throw, Throw)
    every = case.game.rules.dice
    if not case.game.mid_turn or len(throw.dice) != every or every in case.game.dice_to_throw:
        return score
    seen_whole = case.last.was_turn_seen_whole(case.snapshot.progress.dropped)
    if preferences.auto_bank and seen_whole and after_bank(case.game):
        return questions.after_ending(case, score, Bank())
    return questions.handed_on(case, score)


def _unread(case: Case) -> Verdict:
    landing, partial = case.landing, case.landing.rest.partial
    if not (case.count or partial) or _is_no_throw(case):
        return Dismiss(case.end)
    if case.is_given_up and not case.has_legal_count and (partial or _is_dropped(case)):
        return Dismiss(case.end, was_throw=not partial)
    if case.has_legal_count and (case.next_throw or (case.is_given_up and partial)):
        return questions.missed_throw(case, landing.faces)
    return Refuse(Refused("unclear", cause=case.doubt or Doubt.HAND), case.end)


def _is_no_throw(case: Case) -> bool:
    """For dice that were never seen clearly, going by what was done next."""
    if not case.was_left_lying:
        handled = case.is_amid_handling and not handling.was_gathered(case)
        return case.is_given_up and (case.is_put_down or handled)
    faces = case.landing.faces
    all_score = faces and any(c.dice == faces for c in counter_choices(faces, case.game.rules))
    return not all_score or case.is_explained or handling.may_be_nothing(case, case)


def _is_dropped(case: Case) -> bool:
    """Whether the players have been told of it, or have seen for themselves and thrown again."""
    thrown_again = any(rest.new for rest in case.later)
    quiet = not case.snapshot.preferences.hands_free
    return case.snapshot.progress.told >= case.end or (thrown_again and quiet)


def _illegal(case: Case) -> Verdict:
    snapshot, everything = case.snapshot, len(case.landing.rest.dice)
    # A die may have landed just where it lay before, with the same face.
    unmoved = counters.no_counters(case.last, case.landing) if case.left_behind else []
    numbers = case.landing.numbers.union(each.number for each in unmoved)
    legal_with_them = unmoved and case.about(case.landing.taken_as(Rival(numbers, 0))).is_legal
    odd = case.left_behind and not (case.has_legal_count or legal_with_them)
    only_moved = odd and not all(each.new for each in case.landing.stories)
    given_up = case.is_given_up
    but_for_one = legal_with_them and len(unmoved) == 1 and not (given_up or case.is_explained)
    put_down = case.is_put_down and not but_for_one
    if not case.count or ((only_moved or put_down) and not case.claimed(Claim.THROWN)):
        return Dismiss(case.end)
    if given_up and case.has_legal_count and snapshot.progress.told < case.end:
        return questions.missed_throw(case, case.landing.faces)
    if given_up and _is_dropped(case):
        return Dismiss(case.end, was_throw=True)
    if legal_with_them and snapshot.preferences.counters_stay and not given_up:
        return questions.left_in_tray(case, unmoved)
    if case.left_behind and case.game.mid_turn and case.has_legal_count:
        return questions.counter_in_tray(case, Answer("counters", case.score))
    counts = (*case.game.dice_to_throw, case.game.rules.dice)
    if case.left_behind and not given_up and everything in counts:
        return questions.counter_in_tray(case)
    return Refuse(Refused("wrong_count", case.count, case.game.dice_to_throw), case.end)
