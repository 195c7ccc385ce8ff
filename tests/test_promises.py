"""What the user docs of the releases showed still holds. Things may be added to it."""

import json

import pytest

from tests.released import surface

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
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from broken(value, now[name], f"{where}/{name}")
            else:
                yield f"{where}/{name} is gone"
    elif where.endswith("/answers") and isinstance(then, list):  # `choose` goes by their codes
        yield from (f"{where} has lost {code}" for code in then if code not in now)
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from broken(*pair, f"{where}/{index}")
    elif now != (pytest.approx(then, abs=1e-4) if isinstance(then, float) else then):
        yield f"{where} was {then!r}, and is {now!r}"


def test_commands_and_flags():
    assert list(broken(released("commands"), surface.commands())) == [
        f"/{command}/{flag} is gone"  # CHANGELOG.md has the step
        for command in ("play", "run")
        for flag in ("--counters-stay", "--no-counters-stay")
    ]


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
        ({"answers": ["cancel", "no"]}, {"answers": ["yes", "cancel"]}, False),
    ],
)
def test_only_additions_keep_a_promise(then, now, kept):
    assert (not list(broken(then, now))) == kept
