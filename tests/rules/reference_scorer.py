"""A second scorer, which shares no code or data with rules/: it goes by how many of each face."""

from itertools import product

SINGLES = {1: 100, 5: 50}
# By the number alike: fixed points, or a float for so many times the triple.
DOUBLING = {4: 2.0, 5: 4.0, 6: 8.0}
CARDS = {
    "ten-thousand": {"alike": {6: 10.0}, "run": 1500, "pairs": 1500},
    "farkle": {
        "ones": 300,
        "alike": {4: 1000, 5: 2000, 6: 3000},
        "run": 1500,
        "pairs": 1500,
        "triples": 2500,
    },
    "zilch": {"alike": DOUBLING, "run": 1500, "pairs": 1500, "nothing": 500},
    "kingdom-come": {"alike": DOUBLING, "run": 1500, "short runs": {6: 500, 1: 750}},
    "simple": {"alike": {}},
    "five-thousand": {"alike": {}, "short runs": {6: 1500, 1: 1500}},
}


def choices(throw, card):
    """The points of every legal choice of counters, by its sorted dice."""
    found = {}
    for counts in product(*(range(throw.count(face) + 1) for face in range(1, 7))):
        if points := _all_scoring(dict(enumerate(counts, 1)), card):
            found[tuple(face for face, n in enumerate(counts, 1) for _ in range(n))] = points
    if not found and len(throw) == 6 and "nothing" in card:
        return {tuple(sorted(throw)): card["nothing"]}
    return found


def _all_scoring(counts, card):
    """The points if every one of these dice counts, else 0."""
    shape = sorted(n for n in counts.values() if n)
    by_face = [_one_face(face, n, card) for face, n in counts.items() if n]
    readings = [sum(by_face) if all(by_face) else 0]
    if shape == [1] * 6:
        readings.append(card.get("run", 0))
    if shape == [2, 2, 2]:
        readings.append(card.get("pairs", 0))
    if shape == [2, 4]:
        readings.append(card.get("four and pair", card.get("pairs", 0)))
    if "full house" in card:
        readings += _full_houses(counts, card)
    if shape == [3, 3]:
        readings.append(card.get("triples", 0))
    for missing, points in card.get("short runs", {}).items():
        spare = {face: n - (face != missing) for face, n in counts.items()}
        singles = [_one_face(face, n, card) for face, n in spare.items() if n > 0]
        if min(spare.values()) >= 0 and all(singles):
            readings.append(points + sum(singles))
    return max(readings)


def _full_houses(counts, card):
    """Five dice are the house, and a sixth has to score by itself."""
    for spare in (None, 1, 5):
        rest = {face: n - (face == spare) for face, n in counts.items()}
        if sorted(n for n in rest.values() if n) == [2, 3]:
            three = max(rest, key=rest.get)
            triple = _triple(three, card) if card.get("house adds triple") else 0
            yield card["full house"] + triple + card.get("singles", SINGLES).get(spare, 0)


def _triple(face, card):
    return card.get("ones", 1000) if face == 1 else 100 * face


def _one_face(face, n, card):
    single, triple = card.get("singles", SINGLES).get(face, 0), _triple(face, card)
    groups = {1: single, 3: triple}
    for size, worth in card["alike"].items():
        groups[size] = int(worth * triple) if isinstance(worth, float) else worth
    readings = [n * single, 2 * triple if n == 6 else 0]
    readings += [
        points + (n - size) * single
        for size, points in groups.items()
        if size == n or (size < n and single)
    ]
    return max(readings)
