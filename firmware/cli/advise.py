"""tenk advise"""

import re
from dataclasses import replace
from pathlib import Path

import click

from firmware.cli.options import (
    json_option,
    print_json,
    rules_option,
    settings_option,
    state_option,
)
from firmware.config.settings import load_settings
from firmware.config.text import parse_faces
from firmware.errors import InputError
from firmware.stats.tables import as_columns, spaced
from firmware.storage.win_tables import coach_for
from rules import (
    DICE,
    Counters,
    Ending,
    Game,
    Outcome,
    Phase,
    Player,
    RuleSet,
    SetScore,
    Start,
    counter_choices,
    new_game,
    play,
    score_step,
)
from rules.strategy import Advice, odds_of


@click.command("advise")
@click.argument("dice", nargs=-1)
@click.option(
    "--scores",
    default="0,0",
    metavar="OWN,NEXT,...",
    help="The board: your score, then the others in the order they play. Default: 0,0.",
)
@click.option(
    "--turn",
    type=click.IntRange(0, 999_999),
    default=0,
    metavar="POINTS",
    help="What you had set aside before this throw.",
)
@click.option(
    "--busts",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Your busts in a row so far.",
)
@click.option(
    "--piggyback",
    type=click.IntRange(1, DICE),
    metavar="N",
    help="With no DICE: the last player banked --turn points, and left this many dice.",
)
@rules_option
@state_option
@settings_option
@json_option
def command(
    dice: tuple[str, ...],
    scores: str,
    turn: int,
    busts: int,
    piggyback: int | None,
    rules: RuleSet | None,
    state: Path | None,
    settings_path: Path | None,
    as_json: bool,
) -> None:
    """Rank the choices after a throw of DICE by the chance of winning.

    With no DICE it gives the chance at the start of the turn. If somebody has reached the target,
    this is the final round, and those who play between you and them are still to come.

    \b
    Example: tenk advise 1 5 5 3 --turn 200 --scores 4500,6200
    """
    settings = load_settings(settings_path).with_state(state)
    game = _board(rules or settings.game.rules, _parse_scores(scores), busts)
    if turn % score_step(game.rules):
        raise InputError(f"--turn: points go in steps of {score_step(game.rules)}")
    if dice and piggyback:
        raise InputError("--piggyback is a choice before the first throw, so it takes no dice")
    game = _after_throw(game, " ".join(dice), turn) if dice else _at_start(game, turn, piggyback)

    bust = game.mid_turn and not game.choices
    advice = () if bust else coach_for(game.rules, settings.state_dir).advise(game)
    if as_json:
        print_json(
            {
                "dice": game.dice if game.mid_turn else [],
                "bust": bust,
                "choices": [_as_values(game, choice) for choice in advice],
            }
        )
    else:
        click.echo(f"{spaced(game.dice)}: bust" if bust else _as_text(game, advice))


def _parse_scores(text: str) -> list[int]:
    words = re.split(r"\s*,\s*|\s+", text.strip())
    if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", word) for word in words):
        raise InputError(f"--scores must be whole numbers like 4500,6200, not {text!r}")
    return [int(word) for word in words]


def _board(rules: RuleSet, scores: list[int], busts: int) -> Game:
    """The game as seat 0's turn starts. The scores go through the rules, which refuse bad ones."""
    players = [Player(f"P{seat + 1}", busts=0 if seat else busts) for seat in range(len(scores))]
    game = play(new_game(players, rules), Start(0))
    # In seat order, so the first to pass the target is the one who started the final round.
    game = play(game, *(SetScore(seat, score) for seat, score in enumerate(scores)))
    if scores[0] >= rules.target or game.phase is Phase.OVER:
        raise InputError(f"with {max(scores)} on the board, you have no turn left")
    last = next((seat for seat, score in enumerate(scores) if score >= rules.target), len(scores))
    played = (replace(player, finished=seat >= last) for seat, player in enumerate(game.players))
    return replace(game, players=tuple(played))


def _after_throw(game: Game, dice: str, turn: int) -> Game:
    faces = tuple(sorted(parse_faces(dice)))
    counter_choices(faces, game.rules)  # refuses seven dice, or none
    if len(faces) < DICE and not turn:
        raise InputError(f"a throw of {len(faces)} needs --turn, the points already set aside")
    return replace(game, dice=faces, mid_turn=True, set_aside=turn)


def _at_start(game: Game, turn: int, dice_left: int | None) -> Game:
    if dice_left is None:
        if turn:
            raise InputError("--turn needs the dice that were thrown")
        return game
    if not game.rules.piggyback:
        raise InputError(f"--piggyback: {game.rules.name} has no piggyback")
    if not turn:
        raise InputError("--piggyback needs --turn, the points that the last player banked")
    # Only the number of dice matters, not their faces.
    counters = Counters((1,) * (DICE - dice_left), turn)
    ending = Ending(len(game.players) - 1, Outcome.BANK, turn, counters)
    return replace(game, dice=(1,) * DICE, ending=ending)


def _as_values(game: Game, advice: Advice) -> dict[str, object]:
    return {
        "keep": advice.counters.dice if advice.counters else [],
        "throw": advice.throw,
        "wins": advice.wins,
        "points": advice.points,
        "bust": odds_of(game.rules).bust(advice.throw) if advice.throw else 0,
        "exact": advice.exact,
    }


def _as_text(game: Game, advice: tuple[Advice, ...]) -> str:
    rows = [
        [
            spaced(choice.counters.dice) if choice.counters else "-",
            f"throw {choice.throw}" if choice.throw else "bank",
            f"{choice.wins:.2%}",
            f"{choice.points:,.0f}",
            f"{odds_of(game.rules).bust(choice.throw):.0%}" if choice.throw else "",
        ]
        for choice in advice
    ]
    table = as_columns(["keep", "then", "wins", "points", "bust"], rows, "<<>>>")
    return table if advice[0].exact else f"{table}\nThe chances of winning are estimates."
