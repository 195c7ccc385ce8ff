"""The rule sets that come with the table, as a host would name them."""

from rules import RuleSet

_NAMED = {
    "ten-thousand": ("Ten Thousand", "The usual game"),
    "farkle": ("Farkle", "As in the boxed game"),
    "kingdom-come": ("Kingdom Come", "Each further die of a kind doubles it"),
    "simple": ("Simple", "Only 1s, 5s and triples score"),
    "zilch": ("Zilch", "Three busts in a row cost 500"),
    "five-thousand": ("Five Thousand", "A shorter game, with five dice"),
}


def title(name: str) -> str:
    return _NAMED.get(name, (name, ""))[0]


def about(rules: RuleSet) -> str:
    return _NAMED.get(rules.name, ("", "Your house rules"))[1]
