"""The box's measurements, in millimetres, shared by the printed case and the virtual camera.

The origin is the middle of the tray's floor, and the lens looks straight down on it.
"""

import math
from dataclasses import dataclass

# The tray is measured over its felt, which lines the floor and the walls.
TRAY_LENGTH = 200.0
TRAY_WIDTH = 150.0
WALL_HEIGHT = 40.0
WALL_THICKNESS = 5.0
LARGEST_DIE = 25.0
# Room around the tray, for a camera that is mounted a little askew.
VIEW_MARGIN = 0.1


@dataclass(frozen=True)
class CameraModule:
    """A Raspberry Pi camera, by its field of view in degrees."""

    name: str
    horizontal_view: float
    vertical_view: float

    def view_at(self, distance: float) -> tuple[float, float]:
        """The length and width of what it sees at this distance from the lens."""
        return (
            2 * distance * math.tan(math.radians(self.horizontal_view / 2)),
            2 * distance * math.tan(math.radians(self.vertical_view / 2)),
        )

    def least_height(self) -> float:
        """The lowest lens that sees the top of the largest die anywhere in the tray."""
        length, width = self.view_at(1.0)
        return LARGEST_DIE + (1 + VIEW_MARGIN) * max(TRAY_LENGTH / length, TRAY_WIDTH / width)


MODULE_1 = CameraModule("Camera Module 1", 53.5, 41.4)
MODULE_2 = CameraModule("Camera Module 2", 62.2, 48.8)
MODULE_3 = CameraModule("Camera Module 3", 66.0, 41.0)
MODULES = (MODULE_1, MODULE_2, MODULE_3)

# One mast suits every module.
LENS_HEIGHT = 10.0 * math.ceil(max(module.least_height() for module in MODULES) / 10)
