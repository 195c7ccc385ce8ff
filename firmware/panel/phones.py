"""The menu's "phones", and the codes that let one in."""

from functools import partial

from firmware.panel.dialogs import Card, Dialog, Option, dialog
from firmware.table.commands import SetPhones, ShowCode
from firmware.table.network import OWN_NAME, Phones

PAIRING = "pairing"
ADD = Option("show", "Add a phone", ShowCode())
NAMES = Option("phones", "Names by phone", ShowCode())

_NO_WAY_IN = {
    None: ("No page for phones", "See tenk doctor"),
    "searching": ("One moment", "Looking for a network"),
    "failed": ("The Wi-Fi is not up", "See tenk doctor"),
    "loopback": ("On this computer", "Use the page itself"),
}


def option(phones: Phones) -> Option:
    return Option("phones", f"Phones: {'on' if phones.on else 'off'}", partial(_phones, phones))


def pairing(phones: Phones) -> Dialog:
    network = phones.network
    if not network or not network.address:
        title, text = _NO_WAY_IN[network.kind if network else None]
        return dialog(PAIRING, title, [], text, cancel="Close")
    link, code = f"http://{network.address}/#{phones.code}", f"{phones.code[:3]} {phones.code[3:]}"
    cards = {"page": Card(link, "Scan, or open", network.address, "with the code", code)}
    if network.kind == "own":
        joining = f"WIFI:T:WPA;S:{OWN_NAME};P:{phones.wifi_password};;"
        wifi = Card(joining, "1. Join Wi-Fi", OWN_NAME, "password", phones.wifi_password)
        cards = {
            "wifi": wifi,
            "page": Card(link, "2. Then open", network.address, "with the code", code),
        }
    options = tuple(Option(name, card.title) for name, card in cards.items())
    return Dialog(PAIRING, "Phones", options, cards=tuple(cards.values()))


def _phones(phones: Phones) -> Dialog:
    if not phones.on:
        on = Option("show", "Switch phones on", ShowCode())
        return dialog("phones", "Phones are off", [on], "The scores, over Wi-Fi")
    yes = Option("yes", "Yes, forget them", SetPhones("forget"))
    forget = partial(dialog, "forget", "Forget all phones?", [yes], "Each must scan again")
    off = Option("off", "Switch phones off", SetPhones("off"))
    return dialog("phones", "Phones", [ADD, Option("forget", "Forget all phones", forget), off])
