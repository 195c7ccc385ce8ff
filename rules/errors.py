"""Every way to break the rules has its own error. The game is immutable, so none changes it."""


class RulesError(ValueError):
    """The base of this package's errors. Its text is one line, fit to show a player."""


class BadRuleSet(RulesError):
    """A rule set is unknown, misspelt or contradicts itself."""


class IllegalMove(RulesError):
    """The rules do not allow this move now."""


class BadDice(IllegalMove):
    """Not one to six faces of 1 to 6, or a number of dice that the game cannot be played with."""


class WrongCount(IllegalMove):
    """No legal counters leave this many dice to throw."""

    def __init__(self, thrown: int, expected: tuple[int, ...]) -> None:
        super().__init__(f"{thrown} dice thrown, expected {' or '.join(map(str, expected))}")
        self.thrown = thrown
        self.expected = expected


class NotCounters(IllegalMove):
    """These dice are not scoring combinations from the latest throw."""


class NothingToBank(IllegalMove):
    """Nothing has been thrown in this turn."""


class MustRoll(IllegalMove):
    """Hot dice have to be thrown again."""


class TooFewPoints(IllegalMove):
    """The turn is `missing` points short of what may be banked."""

    def __init__(self, missing: int) -> None:
        super().__init__(f"{missing} more points are needed to bank")
        self.missing = missing


class NotOnBoard(TooFewPoints):
    """The turn is short of the points that get a player on the board."""


class WrongPhase(IllegalMove):
    """The move belongs to another part of the game."""


class BadSeats(IllegalMove):
    """No such seat, or too few or too many players."""


class BadEdit(IllegalMove):
    """The sheet has no such turn or throw, or the edit would leave it as it is."""


class ImpossibleScore(IllegalMove):
    """No game under these rules could reach this score."""
