"""Questions about who plays: a new game, who starts, and the menu's "players"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import rules
from firmware.config.names import fill_seats, spare_name
from firmware.config.preferences import Preferences
from firmware.table.messages import Answer, Question, ask
from firmware.table.scorekeeper import Scorekeeper
from rules import FEWEST_PLAYERS, MOST_PLAYERS, Phase, Player, Strength

_COMPUTER = Player("Computer", Strength.GOOD)


class Seating:
    def __init__(self, keeper: Scorekeeper, preferences: Preferences) -> None:
        self._keeper = keeper
        self._preferences = preferences

    def setup(self) -> Question:
        """The box's first question. There is no game yet, so there is nothing to cancel."""
        named = max(0, len(self._preferences.current.players) - FEWEST_PLAYERS)
        answers = tuple(self._tables())
        return Question("players", "TEN THOUSAND", answers, "Who is playing?", selected=named)

    def new_game(self) -> Question:
        same = Answer("same", "Same players", partial(self._begin, self._keeper.game.players))
        who = ask("players", "Who is playing?", [same, *self._tables()])
        text = "" if self._keeper.game.phase is Phase.OVER else "This one is not over"
        return ask("new_game", "New game?", [Answer("yes", "Yes, new game", lambda: who)], text)

    def who_starts(self) -> Question:
        return self._who("who_starts", "Who starts?", lambda s: self._keeper.move(rules.Start(s)))

    def menu(self) -> Question:
        game, move = self._keeper.game, self._keeper.move
        answers = [Answer("score", "Set a score", lambda: self._who("who", "Whose?", self._score))]
        if len(game.players) < MOST_PLAYERS and game.phase is not Phase.OVER:
            add = partial(self._who, "who", "Sitting after whom?", self._add_after)
            answers.append(Answer("add", "Add a player", add))
        if len(game.players) > FEWEST_PLAYERS and game.phase is not Phase.OVER:
            remove = partial(self._who, "who", "Who leaves?", lambda s: move(rules.RemovePlayer(s)))
            answers.append(Answer("remove", "Remove a player", remove))
        computer = partial(self._who, "who", "Which seat?", self._strength)
        return ask("seats", "Players", [*answers, Answer("computer", "Computer plays", computer)])

    def _tables(self) -> Iterator[Answer]:
        known = self._preferences.current.players
        for seats in range(FEWEST_PLAYERS, MOST_PLAYERS + 1):
            players = fill_seats(known, seats)
            names = f": {', '.join(p.name for p in players)}" if known else " players"
            yield Answer(str(seats), f"{seats}{names}", partial(self._begin, players))
        solo = [Player(spare_name([_COMPUTER], known) if known else "P1"), _COMPUTER]
        yield Answer("solo", "1 and the computer", partial(self._begin, solo))

    def _begin(self, players: Sequence[Player]) -> None:
        self._keeper.begin(players, self._preferences.current.rules)

    def _who(self, code: str, title: str, then: Callable[[int], Question | None]) -> Question:
        players = enumerate(self._keeper.game.players)
        return ask(code, title, [Answer(p.name, p.name, partial(then, s)) for s, p in players])

    def _add_after(self, seat: int) -> None:
        name = spare_name(self._keeper.game.players, self._preferences.current.players)
        self._keeper.move(rules.AddPlayer(seat + 1, name))

    def _strength(self, seat: int) -> Question:
        def answer(code: str, label: str, strength: Strength | None) -> Answer:
            return Answer(
                code, label, partial(self._keeper.move, rules.SetComputer(seat, strength))
            )

        answers = [answer(strength, f"Computer: {strength}", strength) for strength in Strength]
        name = self._keeper.game.players[seat].name
        return ask("strength", f"Seat of {name}", [*answers, answer("person", "A person", None)])

    def _score(self, seat: int, change: int = 0, selected: int = 0) -> Question:
        """The score goes up and down in steps. The same step stays selected, to be repeated."""
        game = self._keeper.game
        score = game.scores[seat] + change
        sizes = sorted({1000, 100, rules.score_step(game.rules)}, reverse=True)
        steps = [
            Answer(f"{by:+}", f"{by:+}", partial(self._score, seat, change + by, index))
            for index, by in enumerate(sizes + [-size for size in sizes], 1)
        ]
        done = partial(self._keeper.move, rules.SetScore(seat, score))
        answers = [*steps, Answer("done", f"Make it {score}", done)]
        question = ask("score", game.players[seat].name, answers, f"New score: {score}")
        return replace(question, selected=selected)
