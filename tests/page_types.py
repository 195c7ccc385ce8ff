"""Prints the protocol as TypeScript, so that `make lint` checks the page against the Python."""

import json

from msgspec import inspect

from firmware.state.live import State
from firmware.state.rule_sets import AllRules
from firmware.state.sheet import Sheet
from firmware.table.commands import public_commands

PLAIN = {
    inspect.AnyType: "unknown",
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.DateType: "string",
    inspect.DateTimeType: "string",
}


class Declarations:
    """What is sent to the page has every field. What it sends may leave out those with defaults."""

    def __init__(self):
        self.named = {}

    def of(self, kind, is_sent=False):
        match kind:
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case inspect.EnumType():
                self.named[kind.cls.__name__] = " | ".join(json.dumps(e.value) for e in kind.cls)
                return kind.cls.__name__
            case inspect.UnionType():
                return " | ".join(self.of(each, is_sent) for each in kind.types)
            case inspect.ListType() | inspect.VarTupleType():
                return f"({self.of(kind.item_type, is_sent)})[]"
            case inspect.TupleType():
                return f"[{', '.join(map(self.of, kind.item_types))}]"
            case inspect.NamedTupleType():
                return f"[{', '.join(self.of(field.type) for field in kind.fields)}]"
            case inspect.DictType():
                return f"Record<string, {self.of(kind.value_type)}>"
            case inspect.StructType() | inspect.DataclassType():
                return self._object(kind, is_sent)
        return PLAIN[type(kind)]

    def _object(self, kind, is_sent):
        fields = [f"do: {json.dumps(kind.tag)}"] if getattr(kind, "tag", None) else []
        for field in kind.fields:
            optional = "?" * (is_sent and not field.required)
            fields.append(f"{field.name}{optional}: {self.of(field.type, is_sent)}")
        body = f"{{ {'; '.join(fields)} }}"
        if is_sent:
            return body
        assert self.named.setdefault(kind.cls.__name__, body) == body, kind.cls
        return kind.cls.__name__


def main():
    types = Declarations()
    for kind in (State, Sheet, AllRules):
        types.of(inspect.type_info(kind))
    commands = [types.of(inspect.type_info(kind), is_sent=True) for kind in public_commands()]
    for name, body in {**types.named, "Command": "\n  | ".join(commands)}.items():
        print(f"type {name} = {body};")


if __name__ == "__main__":
    main()
