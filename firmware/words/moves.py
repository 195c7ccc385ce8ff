"""Moves: named for undo and redo, and told as they are made."""

import rules
from firmware.table.record import Step
from firmware.words import Words, faces
from rules import Game


def step(done: Step, game: Game) -> str:
    """In a few words, like "bank of 350". `game` is as it was before."""
    first, last = done.moves[0], done.moves[-1]
    if all(isinstance(move, rules.SetScore | rules.CorrectTurn) for move in done.moves):
        return _named(last, game)
    if done.replaces:
        return "fix of the throw"
    if done.is_written_turn and isinstance(last, rules.SetPoints):
        return f"bank of {last.points}"
    if isinstance(first, rules.AddPlayer):
        return _named(first, game)
    if isinstance(first, rules.Keep) and len(done.moves) > 1:
        return _named(last, rules.play(game, *done.moves[:-1]))
    return _named(first, game) + " and next throw" * (len(done.moves) > 1)


def _named(move: rules.Move, game: Game) -> str:
    def name(seat: int) -> str:
        return game.players[seat].name

    match move:
        case rules.Throw(dice):
            return f"throw {faces(dice)}"
        case rules.Keep(dice):
            return f"keeping {faces(dice)}"
        case rules.Bank():
            return f"bank of {game.turn_points}"
        case rules.EndTurn(bust):
            return "bust" if bust else f"end of {game.player.name}'s turn"
        case rules.Start(seat):
            return f"start by {name(seat)}"
        case rules.AddPlayer():
            return f"adding {move.name}"
        case rules.RemovePlayer(seat):
            return f"removing {name(seat)}"
        case rules.SetScore(seat, score):
            return f"score {score} for {name(seat)}"
        case rules.SetComputer(seat, _):
            return f"who plays for {name(seat)}"
        case rules.SetDice(count):
            return f"playing with {count} dice"
        case rules.Rename():
            return f"the name {move.name}"
        case rules.MovePlayer(seat):
            return f"new seat for {name(seat)}"
        case rules.SitOut(seat):
            return f"{name(seat)} sitting out"
        case rules.Return(seat):
            return f"return of {name(seat)}"
        case rules.SetTarget(target):
            return f"playing to {target}"
        case rules.EndGame():
            return "end of the game"
        case rules.AddTurn(_, seat):
            return f"turn added for {name(seat)}"
        case rules.GiveTurn(_, seat):
            return f"turn given to {name(seat)}"
        case rules.CorrectTurn(seat):
            return f"fix of {name(seat)}'s turn"
        case _:
            whose = rules.score_sheet(game).turns[move.turn].player.name
            return f"{'removal' if isinstance(move, rules.RemoveTurn) else 'fix'} of {whose}'s turn"


def change(move: rules.Move, before: Game, game: Game) -> Words:
    """Of the seats, a score or the sheet."""
    players = game.players
    match move:
        case rules.AddPlayer(_, name):
            text = f"{name} joins."
        case rules.RemovePlayer(seat):
            text = f"{before.players[seat].name} leaves."
        case rules.SitOut(seat):
            text = f"{players[seat].name} sits out."
        case rules.Return(seat):
            text = f"{players[seat].name} is back."
        case rules.Rename(seat, name):
            return Words(page=f"{before.players[seat].name} is now {name}.", said=f"Hello, {name}.")
        case rules.MovePlayer(_, to):
            text = f"{players[to].name} sits after {players[to - 1].name}."
        case rules.SetComputer(seat, strength):
            text = f"{'The computer' if strength else 'A person'} plays for {players[seat].name}."
        case rules.SetScore(seat):
            return _totals([players[seat]])
        case _:
            return _totals(
                [p for p, was in zip(players, before.scores, strict=True) if p.score != was]
            )
    return Words(page=text, said=text)


def _totals(changed: list[rules.Player]) -> Words:
    return Words(
        page=" ".join(f"{p.name} now has {p.score:,}." for p in changed) or "The sheet is changed.",
        said=" ".join(f"{p.name}, total {p.score}." for p in changed) or "Corrected.",
    )
