"""Where a raised thing really is, given where it appears on the table."""

from dataclasses import dataclass
from typing import Self

from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Table
from anticipatory_learning.vision.settings import VisionSettings

Place = tuple[float, float]
"""(x, y) in cells, with whole numbers at the cells' centres."""
_HIGHEST = 0.5


@dataclass(frozen=True)
class Layer:
    """Seen from one point, a level plane is the table's own plane, scaled and shifted."""

    scale: float = 1.0
    shift: Place = (0.0, 0.0)

    def true_place(self, apparent: Place) -> Place:
        return apparent[0] * self.scale + self.shift[0], apparent[1] * self.scale + self.shift[1]

    def apparent_place(self, true: Place) -> Place:
        return (true[0] - self.shift[0]) / self.scale, (true[1] - self.shift[1]) / self.scale


@dataclass(frozen=True)
class Parallax:
    """The three heights at which things are seen. By default everything lies flat."""

    resting: Layer = Layer()
    carried: Layer = Layer()
    marker: Layer = Layer()

    def extent(self, outline: list[Place]) -> list[Place]:
        """Where things within the outline may appear."""
        if self == Parallax():
            return []
        places = [
            layer.apparent_place(place) for layer in (self.resting, self.carried, self.marker) for place in outline
        ]
        return [(x + reach, y + reach) for x, y in places for reach in (-0.15, 0.15)]

    @classmethod
    def of_rig(cls, settings: VisionSettings, table: Table) -> Self:
        if not settings.camera_position:
            return cls()
        camera = table.place(*settings.camera_position[:2])

        def layer(height: float, forward: float = 0.0, left: float = 0.0) -> Layer:
            share = height / (settings.camera_position[2] - table.table_height)
            if share > _HIGHEST:
                raise InputError(
                    "The hand would be over half way up to the camera: check camera_position and the heights."
                )
            shift = camera[0] * share - left / table.cell_size, camera[1] * share - forward / table.cell_size
            return Layer(1 - share, shift)

        middle = table.block_size / 2
        return cls(
            layer(middle),
            layer(middle + table.hover_height - table.grasp_height),
            layer(table.hover_height + settings.marker_height, *settings.marker_offset),
        )
