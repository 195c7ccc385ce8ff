"""What release e98d8d7 promised still holds. Things may be added, but not taken away or changed."""

import json

import pytest

from tests.released import surface

# The reader's confidence orders these questions' answers, so their order was never fixed.
BY_LIKELIHOOD = ("which_die", "which_face")
# The steps that CHANGELOG.md asks of these scripts.
UPGRADES = {"three players": ["--no-hands-free", "--no-auto-bank"]}


def released(name):
    return json.loads((surface.HERE / f"{name}.json").read_text("utf-8"))


def upgraded(states):
    """Without the two changes to a state line that CHANGELOG.md gives."""
    for before, state in zip([{}, *states], states, strict=False):
        if state.get("refused") == "not_thrown":
            yield state | {"refused": None, "event": "repeat"}
        elif (state.get("question") or {}).get("code") == "handed_on":
            yield {"question": state["question"]}
        elif (before.get("question") or {}).get("code") == "handed_on":
            yield state | {"event": "confirmed"}
        else:
            yield state


def broken(then, now, where=""):
    """A line for each way in which `now` does not keep `then`."""
    key = where.rpartition("/")[2]
    if key == "question" and then and now and then["code"] in BY_LIKELIHOOD:
        then, now = ({**each, "answers": sorted(each["answers"])} for each in (then, now))
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from broken(value, now[name], f"{where}/{name}")
            else:
                yield f"{where}/{name} is gone"
    elif key in GROWING and isinstance(then, list) and isinstance(now, list):
        if not GROWING[key](then, now):
            yield f"{where} was {then}, and is {now}"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from broken(*pair, f"{where}/{index}")
    elif now != (pytest.approx(then, abs=1e-4) if isinstance(then, float) else then):
        yield f"{where} was {then!r}, and is {now!r}"


def same_parameter(old, new):
    """It may have gained a default."""
    return old in (new, new.partition("=")[0])


def all_optional(parameters):
    return all("=" in each or each.startswith("*") for each in parameters)


def keeps_positional(then, now):
    added = now[len(then) :]
    return len(now) >= len(then) and all(map(same_parameter, then, now)) and all_optional(added)


def keeps_keywords(then, now):
    kept = [new for new in now if any(same_parameter(old, new) for old in then)]
    return len(kept) == len(then) and all_optional(set(now) - set(kept))


# The lists that may grow, by their key.
GROWING = {
    "answers": lambda then, now: now[: len(then)] == then,
    "positional": keeps_positional,
    "keywords": keeps_keywords,
}


@pytest.mark.parametrize("package", surface.PACKAGES)
def test_public_names_and_signatures(package):
    assert list(broken(released(f"names-{package}"), surface.public_names(package))) == []


def test_commands_and_flags():
    assert list(broken(released("commands"), surface.commands())) == []


def test_the_virtual_tables_routes_and_state():
    assert list(broken(released("routes"), surface.routes("--no-hands-free"))) == []


@pytest.mark.parametrize("name", released("runs"))
def test_scripts_and_stored_files(name):
    then = [*upgraded(released("runs")[name])]
    if name == "statistics":  # guests no longer have any
        then = [row for row in then if row.get("player") != "P1"]
    assert list(broken(then, surface.run(name, *UPGRADES.get(name, [])))) == []


@pytest.mark.parametrize(
    ("then", "now", "kept"),
    [
        ({"turn": 50}, {"turn": 50, "events": []}, True),
        ({"turn": 50}, {"turn": 100}, False),
        ({"event": None}, {}, False),
        ([{"turn": 50}], [], False),
        ({"dice": [1]}, {"dice": [1, 5]}, False),
        ({"answers": ["cancel"]}, {"answers": ["cancel", "yes"]}, True),
        ({"answers": ["cancel"]}, {"answers": ["yes", "cancel"]}, False),
        ({"positional": ["game"]}, {"positional": ["game=None", "seat=0"]}, True),
        ({"positional": ["game"]}, {"positional": ["game", "seat"]}, False),
        ({"positional": ["game", "seat=0"]}, {"positional": ["game"]}, False),
        ({"positional": ["seat=0"]}, {"positional": ["seat=1"]}, False),
        ({"keywords": ["seat"]}, {"keywords": ["dice=6", "seat"]}, True),
        ({"keywords": ["seat"]}, {"keywords": ["dice", "seat"]}, False),
        ({"keywords": ["seat=0"]}, {"keywords": ["place=0"]}, False),
    ],
)
def test_only_additions_keep_a_promise(then, now, kept):
    assert (not list(broken(then, now))) == kept
