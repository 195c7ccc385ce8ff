"""What the box's menu can switch, and remembers."""

from dataclasses import replace
from typing import Any, Literal, Protocol, get_args

from firmware.config.settings import GameSettings
from rules import RuleSet, rules_as_values, rules_from_values

Preference = Literal["rules", "coach", "hands_free", "counters_stay", "auto_bank"]


class PreferenceStore(Protocol):
    def preferences(self) -> dict[str, Any]: ...

    def save_preference(self, name: str, value: object) -> None: ...


class Preferences:
    """A flag beats the menu, and the menu beats the settings until that setting is changed."""

    def __init__(
        self, store: PreferenceStore, settings: GameSettings, flags: dict[str, Any]
    ) -> None:
        self.settings = settings
        self._store = store
        self._flags = flags
        self._chosen: dict[str, Any] = {}
        for name, stored in store.preferences().items():
            if name not in get_args(Preference):
                continue
            chosen = rules_from_values(stored["chosen"]) if name == "rules" else stored["chosen"]
            if stored["setting"] == _storable(getattr(settings, name)):
                self._chosen[name] = chosen
            else:
                # Or the old choice would return when the setting is changed back.
                self._save(name, getattr(settings, name))
        self.current = replace(settings, **self._chosen | flags)

    def choose(self, name: Preference, value: RuleSet | bool) -> None:
        self._flags.pop(name, None)
        self._chosen[name] = value
        self.current = replace(self.settings, **self._chosen | self._flags)
        self._save(name, value)

    def _save(self, name: str, value: RuleSet | bool) -> None:
        setting = getattr(self.settings, name)
        self._store.save_preference(
            name, {"chosen": _storable(value), "setting": _storable(setting)}
        )


def _storable(value: RuleSet | bool) -> object:
    return rules_as_values(value) if isinstance(value, RuleSet) else value
