"""Timed frames in; which dice were thrown, lifted or moved out. docs/tracking.md has the method.

It serves the firmware, and is not yet among the names that are promised to last.
"""

from vision.tracking.rest import Activity, Arrival, Departure, Rest, Rival, TrackedDie
from vision.tracking.shot import Shot
from vision.tracking.tracker import Tracker

__all__ = ["Activity", "Arrival", "Departure", "Rest", "Rival", "Shot", "TrackedDie", "Tracker"]
