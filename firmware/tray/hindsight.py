"""Dice that put the last move in doubt. The players are asked before it is changed."""

from dataclasses import replace

from firmware.table.commands import Answer, Ask, Claim, Command, Faces, PutOff, Vouch
from firmware.tray import counters, questions
from firmware.tray.case import Case
from firmware.tray.evidence import LastThrow
from rules import Bank
from vision import Doubt
from vision.tracking import Arrival, Rival


def thrown_before_the_bank(case: Case) -> Ask | None:
    """BANK does not wait for a hand, and the player's own throw may have lain under it."""
    now, landing, banked_at = case.last.now, case.landing, case.snapshot.moved_at
    if not (isinstance(now.move, Bank) and now.before) or case.snapshot.progress.claims:
        return None
    hidden = all(d.earliest < banked_at < landing.first.time for d in landing.arrivals)
    if not hidden or landing.came(Arrival.UNSEEN) or landing.rest.partial or case.doubt:
        return None
    before = Case(case.snapshot, LastThrow(now.before, case.evidence), landing)
    if not before.is_legal or before.is_handed_on or before.game.player.computer:
        return None
    own = replace(before.score, unbanks=True)
    if case.is_legal and not case.game.player.computer:
        theirs = Vouch(Claim.THROWN, landing.numbers)
        return questions.whose_throw(before.game, case.game, own, theirs, landing.faces)
    answers = Answer("yes", own), Answer("no", questions.no(case))
    return questions.ask("missed_throw", PutOff(case.end), *answers, dice=landing.faces)


def last_throw_was_counters(case: Case) -> Ask | None:
    """Counters that tip over as they are pushed aside can pass for a throw, until the real one."""
    last, landing = case.last, case.landing
    throw, rest = last.now.open_throw(), last.rest
    # The dice are not seen to be gathered for such a throw.
    amid_handling = rest and ((rest.handled and rest.departures) or not rest.watched)
    if not (throw and amid_handling) or case.is_explained or case.doubt or not case.is_lying:
        return None
    instead = Case(case.snapshot, LastThrow(throw.before_throw(), case.evidence), landing)
    if not (instead.game.mid_turn and instead.is_legal) or landing.faces == throw.game.dice:
        return None
    choices: dict[Faces, Command] = {
        landing.faces: replace(instead.score, amends=True),
        throw.game.dice: questions.no(case),
    }
    return questions.which_faces(case, choices)


def cocked_die_thrown_again(case: Case) -> Ask | None:
    """A die that leans only just enough may be scored, and yet be thrown again."""
    last, landing, throw = case.last, case.landing, case.last.now.open_throw()
    lying = last.places.keys() & {each.number for each in landing.others}
    lifted = last.places.keys() - lying
    if not throw or case.count != 1 or len(lifted) != 1 or case.snapshot.progress.claims:
        return None
    readings = (each for rest in case.evidence.rests for each in rest.dice if each.number in lifted)
    doubted = any(each.die.doubt is Doubt.COCKED for each in readings)
    no_next_throw = len(counters.no_counters(last, landing)) > 1 and not case.is_put_down
    if case.doubt or not (doubted or no_next_throw):
        return None
    whole = landing.taken_as(Rival(landing.numbers | lying, 0))
    instead = Case(case.snapshot, LastThrow(throw.before_throw(), case.evidence), whole)
    if not instead.is_legal or whole.faces == landing.faces:
        return None
    choices: dict[Faces, Command] = {whole.faces: replace(instead.score, amends=True)}
    if case.is_legal:
        choices[landing.faces] = Vouch(Claim.THROWN, landing.numbers)
    return questions.which_faces(case, choices, Answer("no", questions.no(case)))
