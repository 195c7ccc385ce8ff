"""Random edits to random games, against a second scorekeeper: python -m tests.soak.edits GAMES

After each edit the board, the winner, the sheet, the chart and the statistics are compared.
"""

import re
import sys
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from random import Random

import rules
from firmware.state.sheet import sheet
from firmware.stats import race_chart
from firmware.stats.summary import summarise
from firmware.storage.codec import decode_game, encode_game
from firmware.table.record import GameRecord, Step
from rules import Bank, EndTurn, IllegalMove, Keep, Phase, Throw
from tests.rules.paper import Paper, Refused, Turn
from tests.rules.positions import house
from tests.rules.random_games import ENDINGS, HOUSES, any_edit, any_evening_move

RULE_SETS = (*HOUSES, *ENDINGS)
_ENDINGS = {"bank": Bank(), "pass": EndTurn(), "bust": EndTurn(bust=True)}
_NOTES = {
    rules.SitOut: "out",
    rules.Return: "back",
    rules.SetTarget: "target",
    rules.EndGame: "end",
}


class Evening:
    """One game, kept both by the table's record and on paper."""

    def __init__(self, seed, seen):
        self.random, self.seen = Random(seed), seen
        rule_set, seats = house(RULE_SETS[seed % len(RULE_SETS)]), self.random.randint(2, 5)
        first = GameRecord.begin(rules.new_game("ABCDE"[:seats], rule_set))
        self.record = first.after(Step((rules.Start(0),)))
        self.paper = Paper(seats, rules.rules_as_values(rule_set))

    def play(self, edits=8):
        for _ in range(edits):
            for _ in range(self.random.choice([0, 3, 10, 40])):
                self.move()
            self.compare()
            self.edit()
        stored = decode_game(encode_game(self.record))
        assert shown(stored) == shown(self.record)

    def move(self):
        game, random = self.record.game, self.random
        if game.phase is Phase.OVER:
            return
        if not game.mid_turn and random.random() < 0.1:
            move = any_evening_move(game, random)
            if type(move) in _NOTES and self._does(move):
                self.paper.lines.append((_NOTES[type(move)], *vars(move).values()))
            return
        turn = self.paper.added_up().in_play or Turn(game.seat)
        counters = game.counters and random.choice([game.counters, *game.choices[:2]])
        keep = [Keep(counters.dice)] if counters else []
        count = game.dice_left(counters) if counters else random.choice(game.dice_to_throw)
        dice = tuple(sorted(random.choices(random.choice([rules.FACES, (1, 1, 1, 2, 5)]), k=count)))
        moves = _ENDINGS | {"": Throw(dice)}
        [end] = random.choices(list(moves), [50, 2, 2, 50])
        if not self._does(*keep, moves[end]):
            return
        if turn.throws:
            turn.throws[-1][1] = counters.dice
        else:
            self.paper.lines.append(turn)
            turn.took_over = not end and bool(game.piggyback) and game.piggyback[0] == count
        turn.end = end
        if not end:
            turn.throws.append([dice, None])
            if (ending := self.record.game.ending) and ending.counters:
                turn.end, turn.throws[-1][1] = "bank", dice
            elif ending:
                turn.end = "bust"

    def edit(self):
        before, paper = self.record, deepcopy(self.paper)
        edit, was = any_edit(before.game, self.random), shown(before)
        if not self._does(edit):
            if isinstance(edit, rules.SetFace | rules.SetCounters):
                with suppress(Refused):
                    self._on_paper(edit)
                    raise AssertionError(f"{edit} was refused")
            return
        self._on_paper(edit)
        self.compare()
        self.compare_with_straight_play()
        game = self.record.game
        self.seen[type(edit).__name__] += 1
        self.seen["edits that changed the winner"] += game.winners != before.game.winners
        self.seen["edits that left a turn not counting"] += not all(
            turn.counts for turn in rules.score_sheet(game).turns
        )
        undone = replace(self.record, position=before.position)
        assert shown(undone) == was
        if self.random.random() < 0.3:
            self.record, self.paper = undone, paper

    def _does(self, *moves):
        with suppress(IllegalMove):
            self.record = self.record.after(Step(moves))
            return True
        return False

    def _on_paper(self, edit):
        paper = self.paper
        match edit:
            case rules.SetFace(number, throw, wrong, right):
                paper.change_face(number, throw, wrong, right)
            case rules.SetCounters(number, throw, dice):
                paper.change_counters(number, throw, dice)
            case rules.SetPoints(number, points):
                paper.turns[number].written = points
            case rules.GiveTurn(number, seat):
                [*paper.turns, paper.lines[-1]][number].seat = seat
            case rules.AddTurn(number, seat, points):
                paper.add(number, seat, points)
            case rules.RemoveTurn(number):
                paper.remove(number)
        total = paper.added_up()
        if turn := total.in_play:  # whose throw may now have nothing that fits an exact target
            row, worth = total._row(turn), paper.choices
            so_far = row.carried + sum(worth(dice)[kept] for dice, kept in turn.throws[:-1])
            if so_far + min(worth(turn.throws[-1][0]).values()) > row.room:
                turn.end = "bust"

    def compare(self):
        record, total = self.record, self.paper.added_up()
        game, page, summary = record.game, sheet(record), summarise(record)
        assert (list(game.scores), list(game.ranking)) == (total.scores, total.ranking)
        assert list(game.winners) == total.winners == list(page.winners) == summary.winners
        assert {s for s, player in enumerate(game.players) if player.on_board} == total.on_board
        assert total.over or (game.seat, game.mid_turn) == (total.up, bool(total.in_play))
        on_page = [(t.column, t.round, t.gain, t.score) for t in page.turns]
        assert on_page == [(row.seat, row.round, row.gain, row.score) for row in total.rows]

        rows = [row for row in total.rows if row.outcome != "late"]
        last, lines = rows[-1].round if rows else 0, []
        for seat in range(self.paper.seats):
            own = [row for row in rows if row.seat == seat]
            rounds = range(own[0].round - 1 if own else last, last + 1)
            lines.append([(n, sum(row.gain for row in own if row.round <= n)) for n in rounds])
            tally = next((t for t in summary.tallies if t.person.name == "ABCDE"[seat]), None)
            figures = tally and (
                tally.turns,
                tally.points,
                tally.busts,
                tally.best_turn,
                tally.wins,
            )
            gains, busts = [row.gain for row in own], sum(row.outcome == "bust" for row in own)
            expected = len(own), sum(gains), busts, max([0, *gains]), seat in total.winners
            assert (figures or (0,) * 5) == expected
        assert page.race == lines
        assert _drawn(record, total, lines)
        thrown = (line.throws for line in self.paper.lines if isinstance(line, Turn))
        assert summary.faces == Counter(f for throws in thrown for dice, _ in throws for f in dice)

    def compare_with_straight_play(self):
        """Where the edited turns are legal play, even luck and choice are the same."""
        lines, record = self.paper.lines, replace(self.record, position=1)
        if not all(isinstance(line, Turn) and line.written is None for line in lines):
            return
        for turn in lines:
            if not (record := _played_straight(record, turn)):
                return
        edited, played = summarise(self.record), summarise(record)
        assert (edited.tallies, edited.feats) == (played.tallies, played.feats)
        self.seen["edited games that were also played straight"] += 1


def _played_straight(record, turn):
    """None if the rules would not have let it be played so."""
    moves = [move for dice, kept in turn.throws for move in (Throw(dice), kept and Keep(kept))]
    moves = [*filter(None, [*moves, all(moves) and _ENDINGS.get(turn.end)])]
    offer = record.game.piggyback
    if turn.took_over != bool(offer and turn.throws and offer[0] == len(turn.throws[0][0])):
        return None
    with suppress(IllegalMove):
        for at, move in enumerate(moves):
            if (record.game.seat, record.game.mid_turn) != (turn.seat, at > 0):
                return None
            record = record.after(Step((move,)))
        return record if record.game.mid_turn != bool(turn.end) else None
    return None


def _drawn(record, total, lines):
    """Whether the saved chart has these lines, to scale."""
    found = re.findall(r'<polyline points="([^"]*)" stroke-width', race_chart(record))
    drawn = [[tuple(map(float, xy.split(","))) for xy in line.split()] for line in found[::-1]]
    scores = [score for line in lines for _, score in line]
    low, high = min(0, *scores), max(total.target or 1000, *scores)
    rounds = max(1, lines[0][-1][0])
    return all(
        abs(x - (76 + 554 * n / rounds)) < 0.1
        and abs(y - (444 - 352 * (score - low) / (high - low))) < 0.1
        for seat, line in zip(total.ranking, drawn, strict=True)
        for (n, score), (x, y) in zip(lines[seat], line, strict=True)
    )


def shown(record):
    return record.game, sheet(record), race_chart(record), summarise(record)


def main(games):
    seen = Counter()
    for seed in range(games):
        try:
            Evening(seed, seen).play()
        except Exception as error:
            error.add_note(f"in the game of seed {seed}")
            raise
    print(f"{games:,} games under {len(RULE_SETS)} rule sets, and all agreed:")
    print(*(f"  {count:,} {what}" for what, count in seen.most_common()), sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
