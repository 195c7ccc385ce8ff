"""The game of Ten Thousand as immutable values and pure functions.

Best play needs numpy, so it is a package of its own: `rules.strategy`.
"""

from rules.combinations import FACES, score_step
from rules.errors import (
    BadDice,
    BadRuleSet,
    BadSeats,
    IllegalMove,
    ImpossibleScore,
    MustRoll,
    NotCounters,
    NothingToBank,
    NotOnBoard,
    RulesError,
    TooFewPoints,
    WrongCount,
    WrongPhase,
)
from rules.game import FEWEST_PLAYERS, MOST_PLAYERS, Ending, Game, Outcome, Phase, Player, Strength
from rules.house import named_rules, parse_rules, rule_names, rules_as_values, rules_from_values
from rules.moves import (
    AddPlayer,
    Bank,
    EndTurn,
    Keep,
    Move,
    RemovePlayer,
    SetComputer,
    SetDice,
    SetScore,
    Start,
    Throw,
)
from rules.ruleset import DICE, FEWEST_DICE, OfAKind, Overshoot, RuleSet, Tie
from rules.scoring import Counters, counter_choices, score, without
from rules.turns import new_game, play

__all__ = [
    "DICE",
    "FACES",
    "FEWEST_DICE",
    "FEWEST_PLAYERS",
    "MOST_PLAYERS",
    "AddPlayer",
    "BadDice",
    "BadRuleSet",
    "BadSeats",
    "Bank",
    "Counters",
    "EndTurn",
    "Ending",
    "Game",
    "IllegalMove",
    "ImpossibleScore",
    "Keep",
    "Move",
    "MustRoll",
    "NotCounters",
    "NotOnBoard",
    "NothingToBank",
    "OfAKind",
    "Outcome",
    "Overshoot",
    "Phase",
    "Player",
    "RemovePlayer",
    "RuleSet",
    "RulesError",
    "SetComputer",
    "SetDice",
    "SetScore",
    "Start",
    "Strength",
    "Throw",
    "Tie",
    "TooFewPoints",
    "WrongCount",
    "WrongPhase",
    "counter_choices",
    "named_rules",
    "new_game",
    "parse_rules",
    "play",
    "rule_names",
    "rules_as_values",
    "rules_from_values",
    "score",
    "score_step",
    "without",
]
