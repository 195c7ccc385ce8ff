"""Who is playing, whose turn it is, and when the game ends."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

from rules.combinations import score_step
from rules.errors import BadSeats, ImpossibleScore, WrongPhase
from rules.game import FEWEST_PLAYERS, MOST_PLAYERS, Game, Phase, Player

MOST_SCORE = 999_999


def check_seat(game: Game, seat: int) -> None:
    if not 0 <= seat < len(game.players):
        raise BadSeats(f"there is no seat {seat}")


def check_player_count(players: int) -> None:
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        raise BadSeats(f"a game has {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {players}")


def with_player(game: Game, seat: int, **changes: Any) -> Game:
    check_seat(game, seat)
    changed = replace(game.players[seat], **changes)
    return replace(game, players=(*game.players[:seat], changed, *game.players[seat + 1 :]))


def with_score(game: Game, seat: int, score: int) -> Game:
    return with_player(game, seat, score=score, reached=1 + max(p.reached for p in game.players))


def with_last_turn_played(game: Game, seat: int) -> Game:
    return with_player(game, seat, finished=1 + max(p.finished for p in game.players))


def without_turn(game: Game) -> Game:
    return replace(game, mid_turn=False, set_aside=0, chosen=None)


def settle(game: Game) -> Game:
    """Work out the phase and who throws next, after a turn or a correction."""
    if game.phase is Phase.ORDER:
        return _settle_order(game)
    rules = game.rules
    if 0 < rules.rounds < game.round or any(player.won_outright for player in game.players):
        return _over(game)
    game = _settle_equal_turns(game) if rules.equal_turns else _settle_final_round(game)
    if game.phase is Phase.PLAY and game.round == rules.rounds:
        return replace(game, phase=Phase.FINAL)
    return game


def with_next_seat(game: Game) -> Game:
    following = (game.seat + 1) % len(game.players)
    return replace(game, seat=following, round=game.round + (following == game.starter))


def started_by(game: Game, seat: int) -> Game:
    return settle(replace(game, phase=Phase.PLAY, seat=seat, starter=seat, round=1))


def _over(game: Game) -> Game:
    return replace(without_turn(game), phase=Phase.OVER)


def _settle_equal_turns(game: Game) -> Game:
    game = replace(game, players=tuple(replace(player, finished=0) for player in game.players))
    if not game.rules.reaches_target(max(game.scores)):
        return replace(game, phase=Phase.PLAY)
    between_rounds = game.seat == game.starter and not game.mid_turn
    return _over(game) if between_rounds else replace(game, phase=Phase.FINAL)


def _settle_final_round(game: Game) -> Game:
    reaches, leader = game.rules.reaches_target, game.ranking[0]
    # The final round starts with the first to pass the target, whom a correction can change.
    opened = min((p.finished for p in game.players if p.finished and reaches(p.score)), default=0)
    players = (p if 0 < opened <= p.finished else replace(p, finished=0) for p in game.players)
    game = replace(game, players=tuple(players))
    if not reaches(game.scores[leader]):
        return replace(game, phase=Phase.PLAY)
    # A corrected score can reach the target while its player is throwing; that turn goes on.
    if not opened and not (game.mid_turn and game.seat == leader):
        game = with_last_turn_played(game, leader)
    if not game.rules.final_round or all(player.finished for player in game.players):
        return _over(game)
    while game.player.finished:
        game = with_next_seat(game)
    return _over(game) if 0 < game.rules.rounds < game.round else replace(game, phase=Phase.FINAL)


def _settle_order(game: Game) -> Game:
    throws = [player.order_throws for player in game.players]
    tied = list(range(len(throws)))
    for attempt in count():
        if waiting := [seat for seat in tied if len(throws[seat]) <= attempt]:
            return replace(game, seat=waiting[0])
        highest = max(throws[seat][attempt] for seat in tied)
        tied = [seat for seat in tied if throws[seat][attempt] == highest]
        if len(tied) == 1:
            break
    return started_by(game, tied[0])


def add_player(game: Game, seat: int, name: str) -> Game:
    if seat != len(game.players):
        check_seat(game, seat)
    players = (*game.players[:seat], Player(name), *game.players[seat:])
    return _reseated(game, players, lambda old: old + (seat <= old))


def remove_player(game: Game, seat: int) -> Game:
    check_seat(game, seat)
    if seat == game.seat:
        game = with_next_seat(without_turn(game))
    if game.ending and seat == game.ending.seat:
        game = replace(game, ending=None)
    players = game.players[:seat] + game.players[seat + 1 :]
    return _reseated(game, players, lambda old: (old - (seat < old)) % len(players))


def rename(game: Game, seat: int, name: str) -> Game:
    check_seat(game, seat)
    others = [player.name.casefold() for at, player in enumerate(game.players) if at != seat]
    if not name.strip() or name.casefold() in others:
        raise BadSeats(f"{name} is playing already" if name.strip() else "a name is needed")
    return with_player(game, seat, name=name)


def move_player(game: Game, seat: int, to: int) -> Game:
    check_seat(game, seat)
    check_seat(game, to)
    order = [old for old in range(len(game.players)) if old != seat]
    order.insert(to, seat)
    return _reseated(game, tuple(game.players[old] for old in order), order.index)


def _reseated(game: Game, players: tuple[Player, ...], moved: Callable[[int], int]) -> Game:
    if game.phase is Phase.OVER:
        raise WrongPhase("the game is over")
    check_player_count(len(players))
    ending = game.ending and replace(game.ending, seat=moved(game.ending.seat))
    seat, starter = moved(game.seat), moved(game.starter)
    return settle(replace(game, players=players, seat=seat, starter=starter, ending=ending))


def set_score(game: Game, seat: int, score: int) -> Game:
    check_seat(game, seat)
    rules = game.rules
    least = max(rules.opening, rules.least_bank)
    if abs(score) > MOST_SCORE:
        raise ImpossibleScore(f"scores end at {MOST_SCORE}")
    if score % score_step(rules):
        raise ImpossibleScore(f"scores go in steps of {score_step(rules)}")
    if rules.exact_target and score > rules.target:
        raise ImpossibleScore(f"scores end at {rules.target}")
    if rules.lowest_score is not None and score < min(rules.lowest_score, 0):
        raise ImpossibleScore(f"no score is under {min(rules.lowest_score, 0)}")
    if rules.bust_takes_all and score < 0:
        raise ImpossibleScore("no score is under 0")
    if score and score < least and not rules.punishes_busts:
        raise ImpossibleScore(f"a score is 0, or at least {least or score_step(rules)}")
    if score == game.scores[seat]:
        return game  # or it would count as reached anew, and lose a tie
    # Only a penalty can leave somebody on the board with nothing.
    on_board = score > 0 or (rules.punishes_busts and game.players[seat].on_board)
    corrected = with_player(with_score(game, seat, score), seat, on_board=on_board)
    if game.mid_turn and corrected.counters not in corrected.choices:
        raise ImpossibleScore("with this turn it would pass the target")
    return settle(corrected)
