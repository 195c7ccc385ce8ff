"""Every number that weighs one account of the dice against another.

`python -m training.tracker odds` fits them, and rewrites the values here.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Odds:
    """Each is how likely something is, beside the usual thing in its place."""

    # What a player does after a throw.
    bank: float = 0.69  # hands the dice on, where the turn may be banked
    bank_unseen: float = 0.0075  # does so with no BANK, where that looks just like playing on
    give_up: float = 0.047  # hands them on, where the turn may not be banked
    unseen_bust: float = 0.19  # had bust before handing on, where the table may have missed it
    fewer_points: float = 0.01  # keeps counters worth a quarter of the best; the rest is in between
    not_best: float = 0.0019  # keeps worse counters than the best of the same number
    not_those_apart: float = 0.0019  # keeps others than those that were seen to be set apart
    not_so_many: float = 0.055  # keeps another number than those
    left_lying: float = 0.002  # leaves a die lying that is neither kept nor thrown

    # Dice that land, and are not simply the next throw.
    toyed: float = 0.0036  # one is toyed with, while dice that score nothing still lie there
    idle: float = 4.9e-05  # one is thrown for nothing
    idler: float = 0.37  # and for each further die
    dropped_back: float = 9.9e-05  # they are counters that were dropped in, and kept their faces
    tumbled_back: float = 0.007  # they are all the counters, dropped in beside the untouched throw
    early: float = 0.1  # and that was long before the computer had finished
    short: float = 0.00088  # a throw lacks a die
    shorter: float = 0.18  # and for each further one
    too_many: float = 0.00022  # it has a die too many
    lost: float = 0.00028  # the die that it lacks is lost for good
    found: float = 0.005  # a lost die is back
    late: float = 0.095  # dice join a throw that has landed
    later: float = 0.23  # and for each further die, and after ROLL, and after some seconds
    picked_early: float = 0.02  # although a hand has moved some of its dice
    hasty: float = 0.01  # a throw follows the last within a second
    cocked_again: float = 3e-05  # a die that was read with no doubt is thrown again, as cocked
    plays_on_doubt: float = 0.083  # play goes on from dice that the reader doubts
    wrong_guess: float = 0.28  # and its guess at them is wrong
    missed: float = 0.62  # a throw counted that was left unscored, or came while nothing watched

    # Dice that are not thrown.
    laid: float = 0.15  # one that had left is laid down again, with its face
    laid_new: float = 0.027  # or with a face that no die had when it left
    tipped: float = 0.31  # a hand leaves one showing another face than it counts for
    toppled_late: float = 0.59  # a face counts that came by itself, long after the throw
    toppled_touched: float = 0.0046  # or after the players had begun to handle the dice
    stood: float = 0.002  # the old face counts, where a die toppled just after the throw
    misread: float = 0.9  # of two sure readings of a die that lay still, the first was wrong

    # Presses.
    vain_roll: float = 0.026  # ROLL, with no new throw
    vain_bank: float = 0.0099  # BANK, where the rules refuse it
    bank_unread: float = 0.02  # BANK for the turn without a doubted throw
    late_bank: float = 1000  # BANK for the last turn, just as the next player's dice land
    wrong_button: float = 0.05  # BANK for ROLL, by players who press ROLL


ODDS = Odds()
