"""Playing a move: throws, counters, banks and busts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from rules import seats
from rules.combinations import Faces
from rules.errors import (
    BadDice,
    MustRoll,
    NotCounters,
    NothingToBank,
    NotOnBoard,
    TooFewPoints,
    WrongCount,
    WrongPhase,
)
from rules.game import Ending, Game, Outcome, Phase, Player
from rules.house import named_rules
from rules.moves import (
    AddPlayer,
    Bank,
    CorrectTurn,
    EndTurn,
    Keep,
    Move,
    MovePlayer,
    RemovePlayer,
    Rename,
    SetComputer,
    SetDice,
    SetScore,
    Start,
    Throw,
)
from rules.ruleset import DICE, FEWEST_DICE, RuleSet
from rules.scoring import counter_choices, sorted_faces


def new_game(players: Iterable[str | Player], rules: RuleSet | None = None) -> Game:
    """A game at the throw for order, with the players seated clockwise."""
    seated = tuple(Player(player) if isinstance(player, str) else player for player in players)
    seats.check_player_count(len(seated))
    return Game(rules or named_rules(), seated)


def play(game: Game, *moves: Move) -> Game:
    """The game after these moves. An illegal one raises a kind of `IllegalMove`.

    >>> play(new_game(["Ann", "Bob"]), Start(0), Throw((1, 1, 1, 5, 2, 3)), Bank()).scores
    (1050, 0)
    """
    for move in moves:
        game = _play(game, move)
    return game


def _play(game: Game, move: Move) -> Game:
    match move:
        case Throw(dice):
            return _throw(game, sorted_faces(dice))
        case Keep(dice):
            return _keep(game, sorted_faces(dice))
        case Bank():
            return _bank(game)
        case EndTurn(bust):
            return _give_up(game, bust)
        case Start(seat):
            return _start(game, seat)
        case AddPlayer(seat, name):
            return seats.add_player(game, seat, name)
        case RemovePlayer(seat):
            return seats.remove_player(game, seat)
        case SetScore(seat, score):
            return seats.set_score(game, seat, score)
        case SetComputer(seat, strength):
            return seats.with_player(game, seat, computer=strength)
        case SetDice(count):
            return _set_dice(game, count)
        case Rename(seat, name):
            return seats.rename(game, seat, name)
        case MovePlayer(seat, to):
            return seats.move_player(game, seat, to)
        case CorrectTurn(seat, _, change):
            seats.check_seat(game, seat)
            return seats.set_score(game, seat, game.scores[seat] + change)
        case _:
            assert_never(move)


def _start(game: Game, seat: int) -> Game:
    if game.phase is not Phase.ORDER:
        raise WrongPhase("the game has started")
    seats.check_seat(game, seat)
    return seats.started_by(game, seat)


def _set_dice(game: Game, count: int) -> Game:
    if game.phase is Phase.OVER:
        raise WrongPhase("the game is over")
    if count != (DICE if game.lost_die else FEWEST_DICE) or count == game.rules.dice:
        raise BadDice(f"a game with {game.rules.dice} dice cannot go on with {count}")
    return replace(game, rules=replace(game.rules, dice=count), lost_die=not game.lost_die)


def _throw(game: Game, dice: Faces) -> Game:
    if game.phase is Phase.OVER:
        raise WrongPhase("the game is over")
    if len(dice) not in game.dice_to_throw:
        raise WrongCount(len(dice), game.dice_to_throw)
    if game.phase is Phase.ORDER:
        game = seats.with_player(game, game.seat, order_throws=game.player.order_throws + dice)
        return seats.settle(replace(game, dice=dice))

    kept, set_aside = None, 0
    if game.counters:
        kept = next(c for c in (game.counters, *game.choices) if game.dice_left(c) == len(dice))
        set_aside = game.set_aside + kept.points
    elif game.piggyback and game.piggyback[0] == len(dice):
        set_aside = game.piggyback[1]
    game = replace(
        game, dice=dice, kept=kept, mid_turn=True, set_aside=set_aside, chosen=None, ending=None
    )
    if game.rules.six_ones_win and dice == (1,) * DICE:
        return _win_outright(game)
    if game.choices:
        return game
    return _bust(game, set_aside, overshot=bool(counter_choices(dice, game.rules)))


def _win_outright(game: Game) -> Game:
    counters = counter_choices(game.dice, game.rules)[0]
    points = game.set_aside + counters.points
    if game.most_to_bank is not None:
        points = min(points, game.most_to_bank)
    game = seats.with_player(game, game.seat, won_outright=True)
    return _put_on_board(game, Ending(game.seat, Outcome.BANK, points, counters))


def _keep(game: Game, dice: Faces) -> Game:
    for choice in game.choices:
        if choice.dice == dice:
            return replace(game, chosen=choice)
    raise NotCounters(f"{' '.join(map(str, dice))} are not counters of this throw")


def _bank(game: Game) -> Game:
    if not game.counters:
        raise NothingToBank("nothing has been thrown in this turn")
    if game.must_roll(game.counters):
        raise MustRoll("hot dice have to be thrown again")
    points, player = game.turn_points, game.player
    if points < game.least_to_bank:
        opening = not player.on_board and points < game.rules.opening
        raise (NotOnBoard if opening else TooFewPoints)(game.least_to_bank - points)
    return _put_on_board(game, Ending(game.seat, Outcome.BANK, points, game.counters))


def _put_on_board(game: Game, ending: Ending) -> Game:
    game = seats.with_score(game, game.seat, game.player.score + ending.points)
    return _pass_dice(seats.with_player(game, game.seat, on_board=True, busts=0), ending)


def _give_up(game: Game, bust: bool) -> Game:
    if game.phase not in (Phase.PLAY, Phase.FINAL):
        raise WrongPhase("no turn is being played")
    if bust:
        return _bust(game, game.turn_points)
    return _pass_dice(game, Ending(game.seat, Outcome.PASS, game.turn_points))


def _bust(game: Game, lost: int, overshot: bool = False) -> Game:
    busts = game.player.busts + 1
    is_due = game.rules.punishes_busts and busts >= game.rules.busts_in_a_row
    penalty = game.rules.penalty_from(game.player.score) if is_due else 0
    if penalty:
        game = seats.with_score(game, game.seat, game.player.score - penalty)
    game = seats.with_player(game, game.seat, busts=0 if is_due else busts)
    return _pass_dice(game, Ending(game.seat, Outcome.BUST, lost, None, penalty, overshot))


def _pass_dice(game: Game, ending: Ending) -> Game:
    if game.phase is Phase.FINAL:
        game = seats.with_last_turn_played(game, game.seat)
    return seats.settle(seats.with_next_seat(replace(seats.without_turn(game), ending=ending)))
