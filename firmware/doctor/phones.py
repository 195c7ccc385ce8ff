"""Checks of the page for phones, and of the box's own Wi-Fi. The table plays without either."""

from collections.abc import Iterator

from firmware.config.settings import Settings
from firmware.doctor.findings import Finding, ok, skipped, warning
from firmware.doctor.host import INSTALL, Host
from firmware.doctor.system import unit_finding
from firmware.runtime.phone_keys import PhoneKeys
from firmware.table.network import OWN_NAME, PROFILE

_UNIT = "tenk-phones"
_COUNTRY = "Set your country, such as: sudo raspi-config nonint do_wifi_country GB"


def check_page(settings: Settings, host: Host) -> Iterator[Finding]:
    unit = unit_finding(_UNIT, host)
    if unit.remedy:
        yield warning(unit.text, unit.remedy)
    elif not PhoneKeys(settings.state_dir, lambda: 0.0).phones.on:
        yield ok(f"{unit.text}; phones are off, so no port is open")
    elif "00000000:0050 00000000:0000 0A" in host.text("proc/net/tcp"):  # port 80 is listening
        yield ok(f"{unit.text}; phones are on, at port 80")
    else:
        log = f"Its log says why: journalctl -u {_UNIT} -e"
        yield warning("phones are on, but nothing listens at port 80", log)


def check_wifi(_settings: Settings, host: Host) -> Iterator[Finding]:
    devices = host.output("nmcli", "--terse", "--fields=TYPE,CONNECTION", "device")
    if devices is None:
        remedy = "Phones need it. Run: sudo systemctl enable --now NetworkManager"
        yield warning("NetworkManager is not running", remedy)
        return
    if not (radios := [line[5:] for line in devices.splitlines() if line.startswith("wifi:")]):
        yield skipped("there is no radio, so phones need a wired network")
        return
    if troubles := list(_troubles(host)):
        yield from troubles
    elif PROFILE in radios:
        yield ok(f"the box's own Wi-Fi, {OWN_NAME}, is up")
    else:
        yield ok(f"the box's own Wi-Fi, {OWN_NAME}, is ready for when no known network is there")


def _troubles(host: Host) -> Iterator[Finding]:
    if "disabled" in (host.output("nmcli", "--terse", "--fields=WIFI-HW,WIFI", "radio") or ""):
        yield warning("the radio is switched off", _COUNTRY)
    abilities = host.output("nmcli", "--terse", "--fields=WIFI-PROPERTIES.AP", "device", "show")
    if ":yes" not in (abilities or ""):
        yield warning("the radio cannot be a network of its own", "Use a known network for phones.")
    if host.output("nmcli", "connection", "show", "id", PROFILE) is None:
        yield warning(f"NetworkManager has no profile {PROFILE}", INSTALL)
    if not (host.root / "usr/sbin/dnsmasq").exists():
        yield warning("dnsmasq, which gives phones their addresses, is missing", INSTALL)
    # Only root can ask polkit what the service may do, so search the log for a refusal.
    search = (f"--unit={_UNIT}", "--boot", "--grep=Wi-Fi", "--lines=1", "--output=cat")
    if "no Wi-Fi" in (last := host.output("journalctl", "--quiet", *search) or ""):
        yield warning(last.removeprefix("tenk: "), INSTALL)
