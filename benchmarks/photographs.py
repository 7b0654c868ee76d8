"""The real photographs beside the checkout, and how a grid is judged against them. The tests use this too."""

import json
import math
from pathlib import Path

import cv2
import numpy as np

from anticipatory_learning import GridVision

FOLDER = Path(__file__).parents[2] / "shared" / "photos"
TOLERANCE = 45  # pixels from an object's centre to the cell that it marks
# Rows, columns and corners, and each block's centre. All of these are model-labelled.
OTHERS = {
    "wooden-table.png": (
        (4, 5, [(150, 130), (620, 170), (620, 450), (100, 290)]),
        {"green": [(170, 242)], "yellow": [(465, 196)]},
    ),
    "pusher.jpeg": (
        (5, 8, [(125, 27), (517, 27), (634, 316), (16, 316)]),
        {"yellow": [(48, 293), (110, 299)], "green": [(215, 299), (300, 293)], "red": [(317, 55)]},
    ),
}


def lighting():
    """Each picture, and its objects' centres by colour."""
    labels = json.loads((FOLDER / "lighting" / "labels.json").read_text())
    return [
        (cv2.imread(str(FOLDER / "lighting" / name)), {colour: [point] for colour, point in things.items()})
        for name, things in sorted(labels.items())
    ]


def right(vision, picture, things):
    """Whether each object marks one cell near it, and nothing else is marked."""
    cells = vision.see(picture)
    marked = [(vision.colours[cells[y, x]], x, y) for y, x in np.argwhere(cells).tolist()]
    for colour, point in ((colour, point) for colour, points in things.items() for point in points):
        gaps = {mark: _gap(vision, point, *mark[1:]) for mark in marked if mark[0] == colour}
        if min(gaps.values(), default=math.inf) > TOLERANCE:
            return False
        marked.remove(min(gaps, key=gaps.get))
    return not marked


def _gap(vision, point, x, y):
    outline = vision.sight.canvas.pixels_of(
        [(x + a, y + b) for a, b in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]
    )
    return -cv2.pointPolygonTest(outline.astype(np.float32), tuple(map(float, point)), True)


def lighting_scores(pictures, grid=(5, 16, None), taught=None):
    """How many pictures come out right, for each of the last six as the lesson."""
    for lesson, points in (taught or pictures)[-6:]:
        vision = GridVision(*grid)
        vision.teach(lesson, points)
        yield [right(vision, picture, things) for picture, things in pictures]
