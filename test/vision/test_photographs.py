import cv2
import numpy as np
import pytest

from anticipatory_learning import GridVision
from benchmarks import photographs

pytestmark = pytest.mark.usefixtures("shared")


def test_any_one_lesson_serves_for_eight_kinds_of_light():
    assert min(map(sum, photographs.lighting_scores(photographs.lighting()))) >= 23


@pytest.mark.parametrize("rows", [3, 4, 5])
@pytest.mark.parametrize("name", photographs.OTHERS)
def test_blocks_are_found_on_wood(name, rows):
    (grid, things), picture = photographs.OTHERS[name], cv2.imread(str(photographs.FOLDER / name))
    vision = GridVision(rows, *grid[1:])
    vision.teach(picture, {colour: points[:1] for colour, points in things.items()})
    assert photographs.right(vision, picture, things)
    assert not photographs.right(vision, np.ascontiguousarray(picture[:, ::-1]), things)


def test_red_wood_is_table_even_untaught():
    grid, things = photographs.OTHERS["wooden-table.png"]
    assert photographs.right(GridVision(*grid), cv2.imread(str(photographs.FOLDER / "wooden-table.png")), things)
