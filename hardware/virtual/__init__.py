"""Twins of the devices, each swapped in at the lowest level there is."""

from hardware.virtual.camera import VirtualCamera
from hardware.virtual.dice import MOST_DICE, Make, VirtualDie
from hardware.virtual.fingers import VirtualFingers
from hardware.virtual.panel import VirtualPanel
from hardware.virtual.scenery import Hand
from hardware.virtual.tray import VirtualTray

__all__ = [
    "MOST_DICE",
    "Hand",
    "Make",
    "VirtualCamera",
    "VirtualDie",
    "VirtualFingers",
    "VirtualPanel",
    "VirtualTray",
]
