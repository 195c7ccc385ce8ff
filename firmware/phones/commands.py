"""A phone's order as the table's command. The table, and so the rules, still have the last word."""

from collections.abc import Sequence
from typing import assert_never

import rules
from firmware.config.names import clean_name, is_taken
from firmware.config.text import plain
from firmware.errors import InputError
from firmware.phones import orders
from firmware.table import commands as do
from firmware.table.corrections import joining
from firmware.table.events import Refusal
from firmware.table.questions import ABOUT_ONE_THROW, oldest, with_faces
from firmware.table.record import GameRecord
from firmware.table.snapshot import Snapshot
from rules import Player, RuleSet, named_rules, rule_names

_YEARS = range(2020, 2100)
_ENDINGS: dict[str, rules.Move] = {
    "bank": rules.Bank(),
    "bust": rules.EndTurn(bust=True),
    "pass": rules.EndTurn(),
}


def command_for(order: orders.Order, snapshot: Snapshot) -> do.Command:
    """Raises `InputError` or `Refusal`. Rule files are not the table's business."""
    match order:
        case orders.SaveRules() | orders.DeleteRules():
            raise ValueError(order)
        case orders.Roll():
            return do.Roll()
        case orders.Bank():
            return do.BankTurn()
        case orders.Undo():
            return do.Undo()
        case orders.Redo():
            return do.Redo()
        case orders.EndTurn():
            return _play(rules.EndTurn())
        case orders.Review():
            return do.Ask(oldest(_record(snapshot), snapshot.preferences.auto_bank))
        case orders.Answer():
            return _answer(order, snapshot)
        case orders.Throw() | orders.Counters():
            if _record(snapshot).game.player.computer:
                raise Refusal("computers_turn")
            move = rules.Throw if isinstance(order, orders.Throw) else rules.Keep
            return _play(move(tuple(sorted(order.dice))))
        case orders.Retype():
            return do.Retype(tuple(sorted(order.dice)))
        case orders.Kept():
            return do.ChangeKept(tuple(sorted(order.dice)))
        case orders.NextPlayer():
            return do.GiveToNext(_ENDINGS[order.ending])
        case orders.DiceInPlay():
            return _play(rules.SetDice(order.count))
        case orders.Turn():
            return _amend(rules.SetPoints(order.number, order.points), order, snapshot)
        case orders.TurnFace():
            face = rules.SetFace(order.number, order.throw, order.wrong, order.right)
            return _amend(face, order, snapshot)
        case orders.TurnCounters():
            return _amend(rules.SetCounters(order.number, order.throw, order.dice), order, snapshot)
        case orders.GiveTurn():
            return _amend(rules.GiveTurn(order.number, order.seat), order, snapshot)
        case orders.AddTurn():
            return _amend(rules.AddTurn(order.number, order.seat, order.points), order, snapshot)
        case orders.RemoveTurn():
            return _amend(rules.RemoveTurn(order.number), order, snapshot)
        case orders.Target():
            return do.Amend(rules.SetTarget(order.points), order.confirmed)
        case orders.EndGame():
            return do.Amend(rules.EndGame(), order.confirmed)
        case orders.TakeUp():
            return do.TakeUp(order.game)
        case orders.SitOut():
            return _play(rules.SitOut(order.seat))
        case orders.Return():
            return _play(rules.Return(order.seat))
        case orders.Score():
            return _play(rules.SetScore(order.seat, order.score))
        case orders.Start():
            return _play(rules.Start(order.seat))
        case orders.Rename():
            players = _record(snapshot).game.players
            others = [player for seat, player in enumerate(players) if seat != order.seat]
            return _play(rules.Rename(order.seat, _free_name(order.name, others)))
        case orders.Move():
            return _play(rules.MovePlayer(order.seat, order.to, keeps_round=True))
        case orders.Join():
            game = _record(snapshot).game
            player = Player(_free_name(order.player.name, game.players), order.player.computer)
            return _play(*joining(game, len(game.players), player))
        case orders.Leave():
            return _play(rules.RemovePlayer(order.seat))
        case orders.Computer():
            return _play(rules.SetComputer(order.seat, order.strength))
        case orders.NewGame():
            seated: list[Player] = []
            for person in order.players:
                seated.append(Player(_free_name(person.name, seated), person.computer))
            chosen = None if order.rules is None else _rule_set(order.rules, snapshot)
            return do.NewGame(tuple(seated), rules=chosen)
        case orders.UseRules():
            return do.SetPreference("rules", _rule_set(order.name, snapshot))
        case orders.Switch():
            return do.SetPreference(order.name, order.on)
        case orders.Sound():
            return do.SetPreference("sound", order.sound)
        case orders.Date():
            if order.now.year not in _YEARS:
                raise InputError(f"the phone's clock says {order.now.year}, which cannot be right")
            return do.SetDate(order.now.date(), order.now.time().replace(microsecond=0))
        case orders.Calibrate():
            prompt = snapshot.calibrating
            answers, code = (prompt.answers, prompt.code) if prompt else (("start",), None)
            if order.answer not in answers or order.prompt != code:
                raise Refusal("stale")
            return do.Calibrate(order.answer)
        case orders.ShowCode():
            return do.SetPhones("show")
        case _:
            assert_never(order)


def rule_sets(snapshot: Snapshot) -> list[RuleSet]:
    """Those that can be chosen by name."""
    listed = (*map(named_rules, rule_names()), *snapshot.saved_rules)
    by_name = {plain(each.name): each for each in listed}
    for other in filter(None, (snapshot.own_rules, snapshot.given_rules)):
        by_name.setdefault(plain(other.name), other)
    return list(by_name.values())


def _play(*moves: rules.Move) -> do.Play:
    return do.Play(moves)


def _record(snapshot: Snapshot) -> GameRecord:
    if not snapshot.record:
        raise Refusal("no_game")
    return snapshot.record


def _rule_set(name: str, snapshot: Snapshot) -> RuleSet:
    for each in rule_sets(snapshot):
        if plain(each.name) == plain(name):
            return each
    raise InputError(f"no rule set is named {name[:40]}")


def _free_name(typed: str, others: Sequence[Player]) -> str:
    if is_taken(name := clean_name(typed), others):
        raise InputError(f"{name} is playing already")
    return name


def _answer(order: orders.Answer, snapshot: Snapshot) -> do.Command:
    question = snapshot.question
    if not question or not snapshot.game:
        raise Refusal("stale")
    if not 0 <= order.answer < len(question.answers):
        raise InputError(f"the answers are numbered from 0 to {len(question.answers) - 1}")
    answer = question.answers[order.answer]
    if order.dice and question.code in ABOUT_ONE_THROW and answer.code == "yes":
        return with_faces(question, tuple(sorted(order.dice)))
    return answer.command


def _amend(edit: rules.Edit, order: orders.Weighty, snapshot: Snapshot) -> do.Amend:
    """An edit that the sheet has no place for is a mistake in the order, not a refusal."""
    try:
        rules.play(_record(snapshot).game, edit)
    except rules.BadEdit as error:
        raise InputError(str(error)) from None
    return do.Amend(edit, order.confirmed)
