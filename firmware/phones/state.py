"""The snapshot as the JSON that every phone is sent. docs/phones.md explains the keys."""

from collections.abc import Mapping, Sequence
from typing import get_args

import rules
from firmware.config.preferences import Preference
from firmware.panel import calibrating, questions, words
from firmware.phones.commands import rule_sets
from firmware.phones.sheet import FindPicture, Json
from firmware.table.events import Event, Refused, as_values
from firmware.table.passing import after_bank, needs_bank
from firmware.table.record import GameRecord, Moment
from firmware.table.snapshot import Prompt, Snapshot
from firmware.voice.words import news as phrases
from rules import Game, Phase

Clips = Mapping[tuple[str, int], str]  # their names, by a game's key and a mark's start


def state(snapshot: Snapshot, find_picture: FindPicture, clips: Clips) -> Json:
    record, preferences, sets = snapshot.record, snapshot.preferences, rule_sets(snapshot)
    return {
        "game": _game(record, snapshot, find_picture) if record else None,
        "question": _question(snapshot, clips),
        "waiting": snapshot.press is not None and not snapshot.question,
        "faults": [
            {"code": fault.code} | vars(words.fault_notice(fault)) for fault in snapshot.faults
        ],
        "calibrated": snapshot.calibrated,
        "calibrating": _prompt(snapshot.calibrating) if snapshot.calibrating else None,
        "today": snapshot.today,
        "preferences": {n: getattr(preferences, n) for n in get_args(Preference) if n != "rules"},
        "roster": [{"name": each.name, "computer": each.computer} for each in snapshot.roster],
        "rule_sets": [each.name for each in sets],
        "next_rules": {
            "name": preferences.rules.name,
            "target": preferences.rules.target,
            "listed": preferences.rules in sets,
        },
    }


def news(before: Snapshot, now: Snapshot, events: Sequence[Event]) -> Json:
    """What one change brought."""
    notices = filter(None, (words.notice(event, now.game) for event in events))
    return {
        "events": [as_values(event) for event in events if not isinstance(event, Refused)],
        "refused": next((event.code for event in events if isinstance(event, Refused)), None),
        "said": " ".join(dict.fromkeys(each.text for each in phrases(before, now, events))) or None,
        "notice": next(notices, None),
    }


def all_rules(snapshot: Snapshot) -> Json:
    def entry(each: rules.RuleSet) -> Json:
        return {"values": rules.rules_as_values(each), "saved": each in snapshot.saved_rules}

    return {"next": entry(snapshot.preferences.rules), "sets": [*map(entry, rule_sets(snapshot))]}


def _game(record: GameRecord, snapshot: Snapshot, find_picture: FindPicture) -> Json:
    game, ending, preferences = record.game, record.game.ending, snapshot.preferences
    banks_itself = preferences.auto_bank or preferences.hands_free
    return {
        "key": record.key,
        "phase": game.phase,
        "round": game.round,
        "rules": {
            "name": game.rules.name,
            "target": game.rules.target,
            "rounds": game.rules.rounds,
            "dice": game.rules.dice,
            "step": rules.score_step(game.rules),
        },
        "lost_die": game.lost_die,
        "players": [
            {
                "name": player.name,
                "computer": player.computer,
                "score": player.score,
                "on_board": player.on_board,
                "sits_out": player.sits_out,
                "order_throws": player.order_throws,
            }
            for player in game.players
        ],
        "player": None if game.phase is Phase.OVER else game.seat,
        "ranking": game.ranking,
        "winners": snapshot.winners,
        "unsure": snapshot.unsure,
        "mid_turn": game.mid_turn,
        "dice": game.dice,
        "counters": game.counters.dice if game.counters else (),
        "choices": game.choices,
        "turn": game.turn_points,
        "hot_dice": game.hot_dice,
        "to_throw": game.dice_to_throw,
        "can_bank": after_bank(game) is not None,
        "needs_bank": banks_itself and needs_bank(game),
        "needs": _needs(game),
        "piggyback": game.piggyback,
        "ending": ending,
        "hint": words.hint(snapshot.hint, game) if snapshot.hint else None,
        "fix": _fix(record.now, find_picture),
        "can_undo": bool(record.position or record.previous),
        "can_redo": bool(record.undone or record.following),
    }


def _needs(game: Game) -> Json | None:
    """The player's next goal, and the points that this turn still lacks for it."""
    if game.phase not in (Phase.PLAY, Phase.FINAL):
        return None
    player, turn, total = game.player, game.turn_points, game.player.score + game.turn_points
    best = max(score for seat, score in enumerate(game.scores) if seat != game.seat)
    least = game.least_to_bank - turn
    if game.phase is Phase.FINAL:
        lead = best - total + rules.score_step(game.rules)
        return {"code": "lead", "points": max(0, lead, least)}
    if least > 0:
        opening = not player.on_board and game.rules.opening > turn
        return {"code": "board" if opening else "bank", "points": least}
    if game.rules.target:
        return {"code": "target", "points": max(0, game.rules.target - total)}
    return None


def _fix(now: Moment, find_picture: FindPicture) -> Json | None:
    """The throw that can still be put right."""
    throw = now.before_computer().open_throw()
    if not (throw and throw.before):
        return None
    before, dice = throw.before_throw().game, throw.game.dice
    endings = ["bank"] * bool(after_bank(before)) + ["bust"] if before.mid_turn else ["pass"]
    is_whole = len(dice) == before.rules.dice and before.phase is not Phase.ORDER
    return {
        "name": throw.before.game.player.name,
        "dice": dice,
        "counts": before.dice_to_throw,
        "picture": find_picture(throw.places),
        "kept": throw.game.kept.dice if throw.game.kept else (),
        "could_keep": [each for each in before.choices if before.dice_left(each) == len(dice)],
        "endings": endings if is_whole else [],
    }


def _question(snapshot: Snapshot, clips: Clips) -> Json | None:
    question, record = snapshot.question, snapshot.record
    if not (question and record):
        return None
    worded = questions.worded(question)
    return {
        "code": question.code,
        "title": worded.title,
        "text": " ".join(f"{line}." for line in question.consequences) or worded.text,
        "dice": question.dice,
        "answers": [
            {"code": o.code, "label": o.label, "dice": o.dice, "note": o.note}
            for o in worded.options
        ],
        "clip": question.mark and clips.get((record.key, question.mark.start)),
    }


def _prompt(prompt: Prompt) -> Json:
    worded = calibrating.worded(prompt)
    return {
        "code": prompt.code,
        "step": prompt.step,
        "title": worded.title.partition(" ")[2],
        "text": worded.text,
        "dice": prompt.dice,
        "sharpness": prompt.sharpness,
        "picture": prompt.picture is not None,
        "likeliest": prompt.likeliest,
        "answers": [{"code": option.code, "label": option.label} for option in worded.options],
    }
