"""Starting a game, and playing a move."""

from collections.abc import Iterable
from dataclasses import replace

from rules import seats, turns
from rules.edits import edited
from rules.game import Game, Player
from rules.house import named_rules
from rules.moves import Bank, Edit, EndTurn, Keep, Move, Throw
from rules.ruleset import RuleSet
from rules.scoring import sorted_faces


def new_game(players: Iterable[str | Player], rules: RuleSet | None = None) -> Game:
    """A game at the throw for order, with the players seated clockwise."""
    given = (Player(player) if isinstance(player, str) else player for player in players)
    seated = tuple(replace(player, column=seat) for seat, player in enumerate(given))
    seats.check_player_count(len(seated))
    return Game(rules or named_rules(), seated)


def play(game: Game, *moves: Move) -> Game:
    """The game after these moves. An illegal one raises a kind of `IllegalMove`.

    >>> from rules import SetPoints, Start
    >>> game = play(new_game(["Ann", "Bob"]), Start(0), Throw((1, 1, 1, 5, 2, 3)), Bank())
    >>> game.scores, play(game, SetPoints(turn=0, points=950)).scores
    ((1050, 0), (0, 0))
    """
    for move in moves:
        match move:
            case Throw(dice):
                game = turns.throw(game, sorted_faces(dice))
            case Keep(dice):
                game = turns.keep(game, sorted_faces(dice))
            case Bank():
                game = turns.bank(game)
            case EndTurn(bust):
                game = turns.give_up(game, bust)
            case _:
                game = edited(game, move) if isinstance(move, Edit) else seats.change(game, move)
    return game
