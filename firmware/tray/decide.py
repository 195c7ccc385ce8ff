"""The one function that says what the dice mean, for ROLL, BANK and no press alike.

Every throw that was seen is scored, dismissed by a player or being asked about, and nothing is
banked or scored past one that is none of these. docs/tracking.md has the reasons.
"""

import math
from dataclasses import replace

from firmware.table import commands as do
from firmware.table.commands import Answer, Ask, Claim, Command, Dismiss, PutOff, Refuse, Score
from firmware.table.events import Refused
from firmware.table.passing import after_bank, needs_bank
from firmware.table.record import Source
from firmware.table.snapshot import Press, Snapshot
from firmware.table.table import COMPUTER_SECONDS
from firmware.tray import handling, questions
from firmware.tray.case import Case
from firmware.tray.evidence import Evidence, LastThrow, lies_at
from firmware.tray.landings import Landing, first_landing
from firmware.tray.verdict import Verdict, verdict
from rules import Bank, Game, Phase
from vision import Doubt
from vision.tracking import Activity, Arrival, Rest, Rival

PATIENCE_SECONDS = 2.0  # of a press, for dice to settle and for a doubt to go
_LONGEST_WAIT = 6.0  # for pictures that were taken within that time
_LATE_DIE_SECONDS = 0.6  # to wait, when more dice than have landed would be legal too
_THROW_SECONDS = 0.5  # that a press waits for a hand that moves
_CREPT = 0.15  # of a die's width
_QUIET_SECONDS = 1.2  # before the table speaks up unasked, since a hand may be on its way


def decide(snapshot: Snapshot, evidence: Evidence) -> Command | None:
    """The next thing to do, or None to wait. Ask again once it has been done."""
    press, done = snapshot.press, snapshot.progress.done
    if not snapshot.record:
        return Dismiss(evidence.latest.number) if done < evidence.latest.number else None
    if press and (snapshot.question or _is_waiting(press, evidence)):
        return None
    last = LastThrow(snapshot.record.now, evidence)

    def is_short(landing: Landing) -> bool:
        case = Case(snapshot, last, landing)
        if case.game.phase is Phase.ORDER or not case.count or case.is_put_down:
            return False
        awaited = case.may_be_handed_on_short or bool(press and not case.is_complete)
        return not case.is_legal or awaited

    landing = first_landing(evidence.after(done), is_short)
    case = landing and Case(snapshot, last, landing)
    if not press:
        return _unpressed(case) if case else _name_doubt(snapshot, evidence)
    if isinstance(press.command, do.BankTurn):
        return _bank(case, press) if case else _bank_now(snapshot, last, press)
    if evidence.failed_at is not None and not case:
        return _hurry(snapshot) or Refuse(Refused("no_camera"))
    if case and not press.command.recount:
        return _roll(case, press)
    return _roll_for_what_lies_there(snapshot, last, press)


def _is_waiting(press: Press, evidence: Evidence) -> bool:
    waited = evidence.now - press.time
    if evidence.failed_at is not None:
        # The camera gets one more try for ROLL, but a bank does not need it.
        again = isinstance(press.command, do.Roll) and evidence.failed_at < press.time
        return again and waited < PATIENCE_SECONDS
    hand_moves = evidence.activity is Activity.HAND and not evidence.still_seconds
    if hand_moves and waited < _THROW_SECONDS:
        return True  # dice may be leaving it
    if isinstance(press.command, do.BankTurn) and not evidence.fresh and waited < PATIENCE_SECONDS:
        return True  # they may have landed since the last frame
    return not evidence.settled and waited < (
        _LONGEST_WAIT if evidence.reading else PATIENCE_SECONDS
    )


def _unpressed(case: Case) -> Command | None:
    snapshot, evidence, found = case.snapshot, case.evidence, verdict(case)
    if isinstance(found, Dismiss):
        return found
    if _is_computers_turn(case, found):
        return None if case.is_lying else Dismiss(case.end)
    if not snapshot.preferences.hands_free:
        # A late die that lay there at the press belongs to the throw that the press scored.
        at_press = case.landing.time < snapshot.moved_at and snapshot.progress.told < case.end
        undoing = snapshot.record and snapshot.record.undone  # a question would stop the next undo
        return found if at_press and not undoing and _is_about_last_throw(found) else None
    told = snapshot.progress.told
    if told >= case.landing.first.number and not snapshot.progress.claims:
        if case.next_throw and told < case.next_throw.number:
            return questions.missed_throw(case, case.landing.faces) if case.is_legal else found
        if not isinstance(found, Score) and not any(rest.new for rest in evidence.after(told)):
            return None
    waited = evidence.now - case.landing.time
    over = not case.is_lying or bool(snapshot.progress.claims or snapshot.progress.faces)
    if isinstance(found, Refuse):
        hand = found.refusal.cause == Doubt.HAND
        quiet = evidence.settled and evidence.still_seconds >= _QUIET_SECONDS * (1 + hand)
        return found if (quiet and (case.count or not hand)) or (over and not hand) else None
    if isinstance(found, Ask) and found.question.code in ("same_faces", "which_thrown"):
        # The next throw may yet show that these were only counters on their way aside.
        thrown = case.landing.came(Arrival.THROWN) and not case.landing.first.partial
        thrown = thrown and handling.was_gathered(case)
        patience = _LATE_DIE_SECONDS if thrown and case.count > 2 else 2 * _QUIET_SECONDS
        return found if over or evidence.still_seconds >= patience else None
    if not (over or case.is_complete or (evidence.settled and waited >= _LATE_DIE_SECONDS)):
        return None if waited < PATIENCE_SECONDS or evidence.reading else found
    if not over and waited < PATIENCE_SECONDS and _may_yet_topple(case):
        return None
    return _after_computer(case, found)


def _may_yet_topple(case: Case) -> bool:
    """Whether a die has crept since it landed, or a newer picture may show that."""
    evidence, landing = case.evidence, case.landing
    if evidence.settled or evidence.activity is Activity.HAND or landing.rest.partial:
        return False
    crept = any(
        math.dist((then.die.x, then.die.y), (now.die.x, now.die.y)) > _CREPT * now.die.size
        for then in landing.arrivals
        for now in evidence.latest.dice
        if then.number == now.number
    )
    return crept or (evidence.reading and not case.later and landing.rest is landing.first)


def _after_computer(case: Case, found: Verdict) -> Verdict | None:
    """Dice that were thrown early wait until its last move has been seen."""
    step, moved_at = case.last.now.step, case.snapshot.moved_at
    if not (step and step.source is Source.COMPUTER and case.landing.time < moved_at):
        return found
    if case.evidence.now < moved_at + COMPUTER_SECONDS:
        return None
    idle = case.landing.time < moved_at - 2 * COMPUTER_SECONDS and not case.claimed(Claim.COUNTS)
    if not (idle and case.is_legal):
        return found
    put_off = case.snapshot.progress.told >= case.end
    return None if put_off else questions.missed_throw(case, case.landing.faces)


def _name_doubt(snapshot: Snapshot, evidence: Evidence) -> Command | None:
    """A tray that has long been unreadable may hold a throw, unless every die has been read."""
    rests, game = evidence.after(snapshot.progress.done), snapshot.game
    doubt = rests[-1].doubt if rests and rests[-1].may_hide_a_die else None
    if not (doubt and snapshot.preferences.hands_free):
        return None
    sure = max((rest.number for rest in evidence.rests if not rest.doubt), default=0)
    if snapshot.progress.told > sure or not game or not game.dice_to_throw:
        return None
    read = sum(not (each.hidden or each.die.doubt) for each in rests[-1].dice)
    if read >= game.rules.dice and doubt is not Doubt.DARK:  # in the dark they are only remembered
        return None
    if evidence.now < evidence.after(sure)[0].time + 3 or evidence.activity is Activity.HAND:
        return None
    return Refuse(Refused("unclear", cause=doubt), rests[-1].number)


def _roll(case: Case, press: Press) -> Command | None:
    found = verdict(case)
    if isinstance(found, Dismiss):
        return found
    if _is_computers_turn(case, found):
        return do.ComputersMove()
    if isinstance(found, Refuse):
        return _refuse_or_guess(case, found, press)
    return _in_order(case, found)


def _in_order(case: Case, found: Score | Ask) -> Command:
    """A press vouches for the latest throw. One before it may never have been meant to count."""
    vouched = case.claimed(Claim.COUNTS) or case.snapshot.preferences.hands_free
    if case.next_throw and case.is_legal and not (vouched or _is_about_last_throw(found)):
        return questions.missed_throw(case, case.landing.faces)
    return _going_on(found) if case.next_throw else found


def _going_on(found: Score | Ask) -> Score | Ask:
    """The same, but the press is not used up by it."""
    if isinstance(found, Score):
        return replace(found, ends_press=False)
    answers = [
        replace(each, command=_going_on(each.command)) if isinstance(each.command, Score) else each
        for each in found.question.answers
    ]
    return Ask(replace(found.question, answers=tuple(answers)))


def _refuse_or_guess(case: Case, found: Refuse, press: Press) -> Command | None:
    patient = case.evidence.now < press.time + PATIENCE_SECONDS
    if found.refusal.code != "unclear":
        # The hand may hide the dice that are missing.
        return None if patient and case.evidence.activity is Activity.HAND else found
    told = case.snapshot.progress.told >= case.landing.first.number
    if told and found.refusal.cause not in (Doubt.HAND, Doubt.DARK):
        return questions.ask("best_guess", PutOff(case.end), dice=case.landing.faces)
    return None if patient else found


def _roll_for_what_lies_there(snapshot: Snapshot, last: LastThrow, press: Press) -> Command | None:
    """No throw is waiting. The press may be for dice that were undone, dismissed or never seen."""
    evidence, game, progress = last.evidence, last.now.game, snapshot.progress
    rest, patient = evidence.latest, evidence.now < press.time + PATIENCE_SECONDS
    recount = isinstance(press.command, do.Roll) and press.command.recount
    unscored = rest.numbers.difference(last.scored)
    everything = Landing(rest, rest, rest.numbers)
    if not game.dice_to_throw or game.player.computer:
        case = Case(snapshot, last, replace(everything, numbers=unscored))
        found = verdict(case) if unscored and case.follows_last_throw else None
        if isinstance(found, Ask) and game.player.computer and game.dice_to_throw:
            return _with_cancel(found, do.ComputersMove())  # or each ROLL would ask it again
        return found if isinstance(found, Ask | Score) else do.ComputersMove()
    if rest.time < press.time or rest.partial or rest.doubt:
        if patient:
            return None
        if rest.time < press.time or rest.partial or not (unscored and progress.told):
            hand = rest.partial or evidence.activity is Activity.HAND
            cause = Doubt.HAND if hand else rest.doubt or Doubt.MOVING
            return Refuse(Refused("unclear", cause=cause), rest.number)
    if not rest.dice:
        return Refuse(Refused("no_dice", expected=game.dice_to_throw))
    moved = any(
        not lies_at(d, last.scored[d.number]) for d in rest.dice if d.number not in unscored
    )
    if not (unscored or moved or recount or progress.claims):
        return Refuse(Refused("not_thrown", seen=len(rest.dice)))

    case = Case(snapshot, last, everything)
    if recount or Claim.THROWN in progress.claims:
        numbers = progress.dice or rest.numbers
        sure = replace(progress, claims=progress.claims | {Claim.THROWN}, dice=numbers)
        case = Case(replace(snapshot, progress=sure), last, replace(everything, numbers=numbers))
    elif unscored:
        case = case.about(_unscored_dice(snapshot, rest, unscored))
    found = verdict(case) if unscored or recount or progress.claims else Dismiss(case.end)
    if isinstance(found, Refuse):
        return _refuse_or_guess(case, found, press) if not rest.doubt else _guess(case)
    if not isinstance(found, Dismiss):
        undone = snapshot.record.undone[:1] if snapshot.record else ()
        was_theirs = any(Bank() in step.moves for step in undone)
        return (was_theirs and _ask_whose(case, found)) or found
    if unscored and len(rest.dice) not in (*game.dice_to_throw, game.rules.dice):
        return Refuse(Refused("wrong_count", len(rest.dice), game.dice_to_throw))
    return questions.same_faces(case.about(everything))


def _unscored_dice(snapshot: Snapshot, rest: Rest, unscored: frozenset[int]) -> Landing:
    """A throw that was undone may have had other dice, if a player said which were thrown."""
    undone = snapshot.record.undone[:1] if snapshot.record else ()
    were = frozenset(p.number for step in undone for p in step.places if p.number is not None)
    again = bool(were & unscored) and were <= rest.numbers
    arrival = Arrival.THROWN if again else Arrival.UNSEEN
    dice = tuple(replace(d, arrival=arrival) for d in rest.dice if d.number in unscored)
    rivals = (Rival(were, 0.0),) if again and were != unscored else ()
    return Landing(rest, rest, unscored, rivals, dice)


def _guess(case: Case) -> Ask:
    return questions.ask("best_guess", PutOff(case.end), dice=case.landing.faces)


def _bank(case: Case, press: Press) -> Command | None:
    found, game = verdict(case), case.game
    if isinstance(found, Dismiss):
        return found
    if isinstance(found, Refuse):
        # That the turn cannot be banked without this throw is not what the player needs to know.
        in_the_way = case.count and case.doubt and not (after_bank(game) or game.player.computer)
        return found if in_the_way else _bank_unread(game, case.evidence)
    in_tray = isinstance(found, Ask) and found.question.code == "counter_in_tray"
    if in_tray and not case.is_legal and case.snapshot.progress.told >= case.end:
        return _bank_unread(game, case.evidence)  # they may be counters that were dropped back in
    seen_thrown = not (case.is_doubtful or case.landing.came(Arrival.UNSEEN))
    if case.is_handed_on and seen_thrown and not case.next_throw:
        # The next player was quicker than the press. The throw waits, and is theirs.
        return Score((Bank(),), case.snapshot.progress.done)
    if isinstance(found, Ask) and found.question.code == "same_faces":
        found = _with_cancel(found, Dismiss(case.end))  # and the press goes on
    if asked := _ask_whose(case, found):
        return asked
    ordered = _in_order(case, found)
    # Hands-free, a throw that lay there before the press was only waiting to be read.
    seen = case.snapshot.preferences.hands_free and case.landing.time <= press.time
    if isinstance(ordered, Score) and (ordered.amends or (seen and not case.claimed(Claim.OWN))):
        return _going_on(ordered)
    return ordered


def _ask_whose(case: Case, found: Score | Ask) -> Ask | None:
    """Where the next player's throw looks just like playing on."""
    following = after_bank(case.game) if needs_bank(case.game) else None
    if not (following and _could_throw(following, case.count)) or case.claimed(Claim.OWN):
        return None
    if not isinstance(found, Score) or found.amends:
        return None
    own, theirs = do.Vouch(Claim.OWN), questions.after_ending(case, found, Bank())
    return questions.whose_throw(case.game, following, own, theirs, case.landing.faces)


def _with_cancel(asked: Ask, command: Command) -> Ask:
    cancel, *others = asked.question.answers
    return Ask(replace(asked.question, answers=(replace(cancel, command=command), *others)))


def _bank_now(snapshot: Snapshot, last: LastThrow, press: Press) -> Command:
    evidence, game = last.evidence, last.now.game
    if asked := _ask_whose_last_throw(snapshot, last):
        return asked
    doubt = last.has_new_doubt and evidence.activity is not Activity.HAND
    unaccounted = evidence.failed_at is None and (doubt or not evidence.settled)
    if unaccounted or (snapshot.record and snapshot.record.unread):
        return _bank_unread(game, evidence)
    return do.Play((Bank(),))


def _ask_whose_last_throw(snapshot: Snapshot, last: LastThrow) -> Ask | None:
    """Hands-free, the next player's throw has been scored as playing on before a late BANK."""
    throw, game, preferences = last.now.open_throw(), last.now.game, snapshot.preferences
    if not (throw and throw.before and throw.places and preferences.hands_free):
        return None
    # Those who press BANK for every turn would be asked after each throw that follows hot dice.
    before = throw.before_throw().game
    if not needs_bank(before) or (game.mid_turn and not preferences.auto_bank):
        return None
    following, dice = after_bank(before), throw.game.dice
    if not following or not _could_throw(following, len(dice)):
        return None
    own = do.Play((Bank(),)) if game.mid_turn else PutOff(0)
    return questions.whose_throw(before, following, own, do.GiveToNext(Bank()), dice)


def _could_throw(game: Game, count: int) -> bool:
    return count in game.dice_to_throw and not game.player.computer


def _bank_unread(game: Game, evidence: Evidence) -> Command:
    if not after_bank(game):
        return do.Play((Bank(),))  # for the table to refuse
    yes = Answer("yes", Score((Bank(),), evidence.latest.number))
    return questions.ask("bank_unread", PutOff(0), yes)


def _hurry(snapshot: Snapshot) -> Command | None:
    game = snapshot.game
    return do.ComputersMove() if game and (game.player.computer or not game.dice_to_throw) else None


def _is_computers_turn(case: Case, found: Verdict) -> bool:
    """Real dice then wait, unless they belong to the last throw."""
    nobody = case.game.player.computer or case.game.phase is Phase.OVER
    return bool(nobody) and not _is_about_last_throw(found)


def _is_about_last_throw(found: Verdict) -> bool:
    commands = [a.command for a in found.question.answers] if isinstance(found, Ask) else [found]
    return any(isinstance(each, Score) and (each.amends or each.unbanks) for each in commands)
