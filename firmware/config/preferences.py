"""What the box's menu can switch, and remembers."""

from dataclasses import replace
from typing import Any

from firmware.config.settings import GameSettings
from firmware.storage import Store
from rules import RuleSet, rules_as_values, rules_from_values

_NAMES = ("rules", "coach", "hands_free")


class Preferences:
    """A flag beats the menu, and the menu beats the settings until that setting is changed."""

    def __init__(self, store: Store, settings: GameSettings, flags: dict[str, Any]) -> None:
        self.settings = settings
        self._store = store
        self._flags = flags
        self._chosen: dict[str, Any] = {
            name: rules_from_values(stored["chosen"]) if name == "rules" else stored["chosen"]
            for name, stored in store.preferences().items()
            if name in _NAMES and stored["setting"] == _storable(getattr(settings, name))
        }
        self.current = replace(settings, **self._chosen | flags)

    def choose(self, name: str, value: RuleSet | bool) -> None:
        self._flags.pop(name, None)
        self._chosen[name] = value
        self.current = replace(self.settings, **self._chosen | self._flags)
        setting = getattr(self.settings, name)
        self._store.save_preference(
            name, {"chosen": _storable(value), "setting": _storable(setting)}
        )


def _storable(value: RuleSet | bool) -> object:
    return rules_as_values(value) if isinstance(value, RuleSet) else value
