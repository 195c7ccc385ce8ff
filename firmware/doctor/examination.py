"""Runs the checks in order, so that a cause is reported before what follows from it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from firmware.config.settings import Settings, load_settings, settings_file
from firmware.doctor import phones, system
from firmware.doctor.findings import Finding, Operator, failed, ok, skipped
from firmware.doctor.host import REBUILD, Host
from firmware.doctor.speaker import check_speaker
from firmware.doctor.storage import check_storage
from firmware.errors import InputError
from firmware.runtime.locks import borrow_devices

_BEFORE = {
    "libraries": system.check_libraries,
    "permissions": system.check_permissions,
    "bus": system.check_bus,
}
_DEVICES = ("display", "buttons", "camera", "focus", "calibration", "reading")
_NEED_A_PICTURE = {"focus", "calibration", "reading"}
_AFTER = {
    "storage": check_storage,
    "power": system.check_power,
    "service": system.check_service,
    "phones": phones.check_page,
    "wifi": phones.check_wifi,
}
PARTS = ("settings", *_BEFORE, *_DEVICES, "speaker", *_AFTER)
_OF_THE_PI = {"bus", "service", "phones", "wifi"}
_OF_THE_BOX = _OF_THE_PI | {"display", "buttons", "camera", "focus", "calibration", "speaker"}

_Findings = Iterator[tuple[str, Finding]]
_SystemCheck = Callable[[Settings, Host], Iterator[Finding]]


class Examination:
    """With no operator, nothing waits for a press or an answer."""

    def __init__(
        self,
        settings_path: Path | None,
        state: Path | None,
        operator: Operator | None,
        host: Host | None = None,
    ) -> None:
        self.host = host or Host()
        self.settings_path = settings_file(settings_path)
        self._operator = operator
        try:
            settings = load_settings(settings_path)
        except InputError as error:
            settings = Settings()
            self._of_settings = failed(error, "Mend the file. The checks below use the defaults.")
        else:
            self._of_settings = ok(
                str(self.settings_path or "there is no file: the defaults apply")
            )
        self.settings = settings.with_state(state)

    def findings(self, parts: Collection[str] = PARTS) -> _Findings:
        """Each finding with the name of its part, as soon as the check has run."""
        if "settings" in parts or self._of_settings.remedy:
            yield "settings", self._of_settings
        yield from self._of_system(_BEFORE, parts)
        wanted = {*parts, "camera"} if _NEED_A_PICTURE & set(parts) else parts
        if devices := [part for part in _DEVICES if part in wanted]:
            yield from self._of_devices(devices)
        speaker = {"speaker": partial(check_speaker, operator=self._operator)}
        yield from self._of_system({**speaker, **_AFTER}, parts)

    def _of_system(self, checks: Mapping[str, _SystemCheck], parts: Collection[str]) -> _Findings:
        for part in filter(parts.__contains__, checks):
            yield from self._run(part, partial(checks[part], self.settings, self.host))

    def _of_devices(self, parts: list[str]) -> _Findings:
        with ExitStack() as stack:
            try:
                # Imported here, so that the other checks still run when a library is broken.
                from firmware.doctor.devices import DeviceChecks
                from firmware.runtime.devices import wired_devices

                stack.enter_context(borrow_devices(self.settings.state_dir))
            except InputError as error:
                problem = failed(error, "Run tenk doctor again when the devices are free.")
            except Exception as error:
                problem = failed(f"the drivers do not load: {error}", REBUILD)
            else:
                checks = DeviceChecks(self.settings, wired_devices(self.settings), self._operator)
                stack.enter_context(closing(checks))
                for part in parts:
                    yield from self._run(part, getattr(checks, part))
                return
        yield parts[0], problem
        yield from ((part, skipped("for the same reason")) for part in parts[1:])

    def _run(self, part: str, check: Callable[[], Iterator[Finding]]) -> _Findings:
        # On a laptop, only a settings file says that there are devices to check.
        if not self.host.is_pi and part in (_OF_THE_PI if self.settings_path else _OF_THE_BOX):
            yield part, skipped("this check is for the box, and this is no Raspberry Pi")
            return
        try:
            for finding in check():
                yield part, finding
        except PermissionError as error:
            yield part, failed(f"you may not use {error.filename}", "See permissions and storage.")
        except Exception as error:  # a bug in one check must not stop the others
            remedy = "Report it, with: tenk doctor --bundle"
            yield part, failed(f"the check broke: {error!r}", remedy)
