"""Turns a TOML document into dataclasses, whose annotations say what each key may hold.

msgspec checks the types and limits. This adds the spellings that people use, and the wording.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta

from firmware.config.text import plain, suggestion
from firmware.errors import InputError

T = TypeVar("T")
# For types that are built from a value, such as a rule set from its name. They raise `InputError`.
Builders = Mapping[object, Callable[[object], object]]

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def whole_number(least: int, most: int) -> Meta:
    return Meta(ge=least, le=most, description=f"a whole number from {least} to {most}")


def number(least: int, most: int) -> Meta:
    return Meta(ge=least, le=most, description=f"a number from {least} to {most}")


def from_toml(document: Mapping[str, object], schema: type[T], builders: Builders) -> T:
    """`schema` has a dataclass for each section. An `InputError` names the key and the cause."""
    sections = {
        key.name: [inner.name for inner in fields(key.type)]
        for key in fields(schema)  # type: ignore[arg-type]
        if is_dataclass(key.type)
    }

    def section(values: Mapping[str, object], kind: Any, prefix: str) -> Any:
        given = _by_plain_key(values, [key.name for key in fields(kind)], prefix, sections)
        read = {}
        for key in fields(kind):
            name = prefix + key.name
            if name in sections:
                if not isinstance(inner := given.get(name, {}), dict):
                    raise InputError(f"{name} must be a section: [{name}]")
                read[name] = section(inner, key.type, f"{name}.")
            elif key.name in given:
                try:
                    read[key.name] = _value(given[key.name], key.type, builders)
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
            elif key.default is MISSING:
                raise InputError(f"{name} is missing")
        return kind(**read)

    result: T = section(document, schema, "")
    return result


def _by_plain_key(
    values: Mapping[str, object], known: list[str], prefix: str, sections: dict[str, list[str]]
) -> dict[str, object]:
    given: dict[str, object] = {}
    for typed, value in values.items():
        key = plain(typed)
        if key in given:
            raise InputError(f"{prefix}{key} is given twice")
        if key not in known:
            homes = [name for name, keys in sections.items() if key in keys]
            hint = f"; it belongs under [{homes[0]}]" if homes else suggestion(key, known)
            raise InputError(f"unknown key {prefix + typed!r}{hint}")
        given[key] = value
    return given


def _value(value: object, kind: Any, builders: Builders) -> object:
    if kind in builders:
        return builders[kind](value)
    if get_origin(kind) in (Union, UnionType):  # with None, which TOML cannot write
        return _value(value, get_args(kind)[0], builders)
    if get_origin(kind) is list:  # row by row, so that an error quotes only the bad one
        rows = value if isinstance(value, list) else [value]
        return [_value(row, get_args(kind)[0], builders) for row in rows]

    tidy: Callable[[object], object]
    if kind is bool:
        wanted, tidy = "true or false", lambda word: _SWITCHES.get(plain(str(word)))
    elif get_origin(kind) is Literal:
        wanted, tidy = " or ".join(get_args(kind)), lambda word: plain(str(word))
    else:
        base, limits = get_args(kind)
        wanted, tidy = limits.description, _integer if base is int else _floats
    try:
        return msgspec.convert(tidy(value), kind)
    except (ValueError, msgspec.ValidationError):
        raise InputError(f"must be {wanted}, not {value!r}") from None


def _integer(value: object) -> int:
    """Also from text, such as "0x3d"."""
    return int(str(value).strip(), 0)


def _floats(value: object) -> float | list[float]:
    return [float(str(each)) for each in value] if isinstance(value, list) else float(str(value))
