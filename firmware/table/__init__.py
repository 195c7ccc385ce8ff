"""The game at the buttons: presses and readings in; moves, questions and a view out."""

from firmware.table.computer import Computer
from firmware.table.hands_free import Sighting
from firmware.table.messages import Notice, Question
from firmware.table.table import Table
from firmware.table.view import View

__all__ = ["Computer", "Notice", "Question", "Sighting", "Table", "View"]
