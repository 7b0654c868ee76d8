"""What vision sees, drawn for people."""

import cv2
import numpy as np

from anticipatory_learning.percept import Percept
from anticipatory_learning.vision.frames import Frame, Picture
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.palette import COVER

_WIDEST = 960
_LINE, _MARK, _REMEMBERED, _INK = (255, 255, 255), (0, 255, 255), (160, 160, 160), (0, 0, 0)


def drawn(frame: Frame, vision: GridVision, percept: Percept | None) -> Picture:
    """The grid, an outline round each thing's pixels, and each marked cell with its colour's name."""
    zoom = min(_WIDEST / frame.size[0], 2.0)
    picture = np.asarray(cv2.resize(frame.bgr(), [max(round(side * zoom), 1) for side in frame.size]))
    if not (sight := vision.sight):
        return picture

    def line(places: list[tuple[float, float]], colour: tuple[int, ...], thickness: int = 1) -> tuple[int, int]:
        pixels = np.rint((sight.canvas.pixels_of(places) + 0.5) * zoom - 0.5).clip(-1e5, 1e5).astype(np.int32)
        cv2.polylines(picture, [pixels], True, colour, thickness, cv2.LINE_AA)
        return int(pixels[:, 0].min()) + 4, int(pixels[:, 1].mean())

    rows, columns = vision.shape
    for x in np.arange(columns + 1) - 0.5:
        line([(x, -0.5), (x, rows - 0.5)], _LINE)
    for y in np.arange(rows + 1) - 0.5:
        line([(-0.5, y), (columns - 0.5, y)], _LINE)
    for outline in cv2.findContours(cv2.inRange(sight.labels, 1, COVER - 1), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        line([sight.canvas.place_of(x, y) for x, y in outline[:, 0].tolist()], _INK)
    for index, colour in enumerate(percept.cells if percept else b""):
        if colour and percept:
            y, x = divmod(index, columns)
            square = [(x + across, y + down) for across, down in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]
            corner = line(square, _MARK if percept.seen[index] else _REMEMBERED, 2)
            for ink, thickness in ((_INK, 3), (_MARK, 1)):
                cv2.putText(
                    picture,
                    percept.colours[colour],
                    corner,
                    cv2.FONT_HERSHEY_SIMPLEX,
                    0.45,
                    ink,
                    thickness,
                    cv2.LINE_AA,
                )
    return picture
