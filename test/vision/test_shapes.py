import json

import cv2
import numpy as np
import pytest

from anticipatory_learning.vision.programs import SIDE, Figure, invented
from anticipatory_learning.vision.shapes import ShapeVision

TRIANGLE = np.array([(-30, 24), (30, 24), (0, -30)])
SQUARE = np.array([(-20, -20), (20, -20), (20, 20), (-20, 20)])  # of the same area


def scene(*parts):
    image = np.full((500, 500, 3), 200, dtype=np.uint8)
    for outline, cell in parts:
        cv2.fillConvexPoly(image, outline + np.multiply(cell, 100) + 50, (40, 160, 40))
    return image


def test_picture_distance_is_the_mean_way_to_the_nearest_pixel_both_ways():
    first, second = np.zeros((2, SIDE, SIDE), dtype=np.uint8)
    first[10, 10] = second[10, 10] = second[12, 12] = 255
    assert Figure(first).distance(Figure(second)) == pytest.approx(0 + (0 + 4) / 2)


@pytest.mark.parametrize("outline", [TRIANGLE, SQUARE])
def test_a_program_evolves_to_draw_a_shape(outline):
    target = Figure.of_patch(cv2.fillConvexPoly(np.zeros((40, 40), np.uint8), outline // 3 + 20, 255))
    assert Figure.of_program(invented(target, np.random.default_rng(0))).distance(target) < 0.25


@pytest.mark.parametrize(("hand", "block"), [(TRIANGLE, SQUARE), (SQUARE, TRIANGLE)])
def test_the_hand_is_told_from_a_block_of_its_own_colour_and_size_and_is_remembered(hand, block):
    vision, random = ShapeVision(), np.random.default_rng(0)
    assert vision.perceive(scene()).unformed
    for step in range(60):
        image = scene((hand, (random.integers(5), random.integers(3))), (block, (step // 20, 4)))
        vision.perceive(image)
        vision.perceive(image)
    later = ShapeVision()
    later.restore(json.loads(json.dumps(vision.stored())))
    for eyes in (vision, later):
        cells = eyes.see(scene((hand, (3, 4)), (block, (1, 0))))
        assert (eyes.colours[cells[4, 3]], eyes.colours[cells[0, 1]], np.count_nonzero(cells)) == ("hand", "shape1", 2)
