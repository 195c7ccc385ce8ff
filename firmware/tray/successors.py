"""The accounts that an observation may lead to, with the likelihood of each."""

from collections.abc import Iterator
from dataclasses import replace

from firmware.table.corrections import faces_of
from firmware.table.record import Place
from firmware.tray.account import Account, Weighed, landed, place_of
from firmware.tray.landing import Landed, Landing
from firmware.tray.odds import Odds
from firmware.tray.sheet import Sheet
from vision import Die, Doubt
from vision.tracking import Departure, Explanation, Observation, Origin, Way

_HASTY_SECONDS = 1.0  # from one throw's rest to the next
_TOPPLING_SECONDS = 3.0  # for which a die may still be coming to rest


def successors(
    account: Account, seen: Observation, explanation: Explanation, more: float, least: float
) -> Iterator[Weighed]:
    """Yields the accounts that this one leads to under an explanation, with their likelihoods.

    `more` is the probability that the landing had dice which were yet to be seen. Of the ways
    in which its faces may have changed, those less likely than `least` are dropped.
    """
    was_touched = bool(account.landing and account.landing.is_touched)
    weight, account, thrown = _followed(account, seen, explanation)
    if landing := account.landing:
        more = min(more, landing.more)
        if not thrown and seen.time > landing.time + _HASTY_SECONDS:
            account = replace(account, landing=replace(landing, more=more))
    new_faces = _with_new_faces(account, seen, explanation, was_touched, least)
    if not thrown:
        yield from ((weight * w, each) for w, each in new_faces)
        return
    for w, each in _as_next_landing(account, thrown, seen):
        yield weight * w * (1 - min(more, 0.99)), each
    for w, mended in new_faces if account.landing else ():
        for v, each in _as_same_landing(mended, thrown, seen, more):
            yield weight * w * v, each


def _followed(
    account: Account, seen: Observation, explanation: Explanation
) -> tuple[float, Account, tuple[Landed, ...]]:
    """Moves the account's dice as the explanation says.

    Returns the likelihood of that, the new account, and the dice that were thrown.
    """
    origins = dict(zip(seen.dice, explanation.origins, strict=True))
    known = {n: o for n, o in origins.items() if o.way is Way.KNOWN and o.number in account.dice}
    dice = {number: account.dice[origin.number] for number, origin in known.items()}
    pushed = account.pushed.union(dice[n] for n, origin in known.items() if origin.pushed > 0.5)
    weight, left, found = 1.0, dict(account.left), set(dice.values())
    turned = set(account.turned)
    for number, origin in known.items():
        die, place = seen.dice[number], dice[number]
        if die.face == place.face:
            turned.discard(place)
        elif not die.doubt and place not in turned:
            weight = weight * (1 - origin.pushed * (1 - account.odds.tipped))
            turned.add(place)
    for number, place in account.dice.items():
        if place not in found and place not in left:
            left[place] = seen.departures.get(number, Departure(seen.time, seen.time))
        if place not in found and number in seen.hidden:
            dice[number] = place
    thrown = []
    for number, origin in origins.items():
        # This account has already found elsewhere the die that is said to have rolled here.
        surplus = origin.way is Way.KNOWN and number not in known and origin.rolled > 0.5
        if origin.way is Way.THROWN or surplus:
            thrown.append(landed(seen.dice[number]))
            dice[number] = thrown[-1].place
        elif origin.way is not Way.UNREAL and number not in known:
            # One that is laid down with the face of one that left is taken for that die.
            away = (place for place in left if place not in found)
            same = next((place for place in away if place.face == seen.dice[number].face), None)
            is_counter = seen.dice[number].face in account.sheet.counters
            weight = weight * (account.odds.laid if same or is_counter else account.odds.laid_new)
            dice = {n: place for n, place in dice.items() if place != same}
            dice[number] = same or place_of(seen.dice[number])
            found.add(dice[number])
    left = {place: departure for place, departure in left.items() if place not in found}

    landing, in_tray = account.landing, set(dice.values())
    if landing:
        shown = (account.dice[origin.number] for origin in known.values())
        landing = _with_beside(landing, [p for p in shown if p in account.covered], account.sheet)
    if landing and any(place in pushed or place not in in_tray for place in landing.places):
        landing = None if landing.is_withheld else replace(landing, is_touched=True)
    # Between two turns, dice that have only been picked up are no sign of a throw.
    changed = len(known) < max(len(origins), len(account.dice) * account.sheet.game.mid_turn)
    missed = account.odds.missed if changed and not seen.watched else account.missed
    moved = replace(
        account, dice=dice, left=left, pushed=pushed, turned=frozenset(turned & in_tray)
    )
    return weight, replace(moved, landing=landing, missed=missed), tuple(thrown)


def _with_beside(landing: Landing, uncovered: list[Place], sheet: Sheet) -> Landing:
    """Dice that were hidden as the landing came, and show now, were not picked up for it."""
    if not (new := [place for place in uncovered if place not in landing.beside]):
        return landing
    beside = (*landing.beside, *new)
    lying = faces_of(place for place in beside if place.spot in sheet.spots)
    return replace(landing, beside=beside, apart=landing.apart | {lying})


def _with_new_faces(
    account: Account, seen: Observation, explained: Explanation, was_touched: bool, least: float
) -> list[Weighed]:
    """A die of the landing that is read otherwise may have toppled, or been tipped or misread."""
    found: list[Weighed] = [(1.0, account)]
    if not (landing := account.landing):
        return found
    for (number, die), origin in zip(seen.dice.items(), explained.origins, strict=True):
        was = next((d for d in landing.dice if d.place == account.dice.get(number)), None)
        if was and (was.doubt or (die.face != was.place.face and not die.doubt)):
            counts = 1.0
            if die.face != was.place.face:
                # Whether a hand moved this die is weighed by its own probability.
                others = {*landing.places} - {was.place}
                handled = others & account.pushed or others - {*account.dice.values()}
                before = replace(landing, is_touched=was_touched or bool(handled))
                counts = _new_face_counts(was, origin, before, seen.time, account.odds)
            floor = min(least, max(w for w, _ in found) / 2)  # so that the likeliest way is kept
            found = [
                *(
                    (w * counts, _with_die(a, was, die, number))
                    for w, a in found
                    if w * counts >= floor
                ),
                *((w * (1 - counts), a) for w, a in found if w * (1 - counts) >= floor),
            ]
    return found


def _new_face_counts(
    was: Landed, origin: Origin, landing: Landing, now: float, odds: Odds
) -> float:
    toppled = 1 - odds.stood if now < landing.time + _TOPPLING_SECONDS else odds.toppled_late
    toppled = odds.toppled_touched if landing.is_touched else toppled
    stayed = max(0.0, 1 - origin.rolled - origin.pushed)
    if was.doubt:  # a player may lay a leaning die flat, too
        return stayed + origin.rolled + origin.pushed * odds.misread
    counts = stayed * odds.misread * toppled + origin.rolled * toppled + origin.pushed * odds.idle
    return counts / (stayed + origin.rolled + origin.pushed * odds.tipped)


def _with_die(account: Account, was: Landed, die: Die, number: int) -> Account:
    assert account.landing
    now = landed(die)._replace(was_cocked=was.was_cocked or die.doubt is Doubt.COCKED)
    dice = tuple(now if each == was else each for each in account.landing.dice)
    landing = replace(account.landing, dice=dice)
    return replace(account, landing=landing, dice={**account.dice, number: now.place})


def _beside(account: Account, dice: tuple[Landed, ...], seen: Observation) -> tuple[Place, ...]:
    own = {each.place for each in dice}
    return tuple(p for n, p in account.dice.items() if n in seen.dice and p not in own)


def _as_next_landing(
    account: Account, thrown: tuple[Landed, ...], seen: Observation
) -> Iterator[Weighed]:
    """Takes the new dice as a new landing, after each likely version of the last one."""
    last, odds, beside = account.landing, account.odds, _beside(account, thrown, seen)
    is_hasty = last and not last.is_pressed and seen.time < last.time + _HASTY_SECONDS
    hasty = odds.hasty if is_hasty else 1.0
    covered = frozenset(place for n, place in account.dice.items() if n not in seen.dice)
    afresh = replace(
        account, left={}, pushed=frozenset(), covered=covered, missed=0.0, owes_bank=False
    )
    for version in account.likely_versions:
        weight, sheet, refusal = version.weight, version.sheet, version.refusal
        missed = account.missed
        if last and (refusal or sheet is account.sheet):
            is_wrong_count = refusal and refusal.code == "wrong_count"
            played_on = is_wrong_count and not _is_thrown_again(sheet, len(last.dice), len(thrown))
            missed = max(missed, last.missed, odds.missed if played_on else 0.0)
            weight = weight * odds.left_lying ** (bool(refusal) * len({*last.places} & {*beside}))
        apart = account.apart(sheet, beside)
        landing = Landing(thrown, seen.time, beside, apart, missed, account.owes_bank)
        yield weight * hasty, replace(afresh, sheet=sheet, landing=landing)


def _is_thrown_again(sheet: Sheet, short: int, count: int) -> bool:
    """Whether `count` dice repeat a throw of only `short`, and are not the next player's."""
    due = sheet.game.dice_to_throw
    return count > short and (count in due or short > max(due, default=0))


def _as_same_landing(
    account: Account, thrown: tuple[Landed, ...], seen: Observation, more: float
) -> Iterator[Weighed]:
    """Takes the new dice as part of the last landing: late, hidden until now, or thrown again."""
    landing, odds = account.landing, account.odds
    if not landing or landing.is_withheld:
        return

    def with_dice(dice: tuple[Landed, ...]) -> Account:
        beside = tuple(dict.fromkeys((*landing.beside, *_beside(account, dice, seen))))
        beside = tuple(
            place for place in beside if place not in account.left or place in account.dice.values()
        )
        joined = replace(landing, dice=dice, time=seen.time, beside=beside, more=1.0)
        return replace(account, landing=joined)

    gone = [each for each in landing.dice if each.place not in account.dice.values()]
    # Once the players have handled a throw, only a die that was hidden a moment ago still joins it.
    is_fresh = seen.time < landing.time + _TOPPLING_SECONDS
    late = odds.late * odds.later ** (len(thrown) - 1 + landing.is_pressed + (not is_fresh))
    joins = more + late
    if landing.is_touched:
        joins = (more * is_fresh + late * odds.picked_early) * (odds.late if gone else 1.0)
    yield joins, with_dice(landing.dice + thrown)
    # A die that was pictured in flight has not stayed there, and seems new where it has landed.
    in_view = {account.dice.get(number) for number in seen.dice}
    stayed = tuple(d for d in landing.dice if d.doubt is not Doubt.MOVING or d.place in in_view)
    if is_fresh and stayed != landing.dice:
        yield odds.picked_early ** len({*gone} & {*stayed}), with_dice(stayed + thrown)
    away = [each for each in landing.dice if each.place in account.left]
    away = gone if len(gone) == len(thrown) else away
    if len(away) == len(thrown) < len(landing.dice):
        weight = 1.0
        for each in away:
            weight = weight * (1.0 if each.doubt or each.was_cocked else odds.cocked_again)
        yield weight, with_dice(tuple(d for d in landing.dice if d not in away) + thrown)
