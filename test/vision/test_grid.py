import cv2
import numpy as np
import pytest

from anticipatory_learning import GridVision
from anticipatory_learning.errors import InputError

RED, GREEN, BLUE, YELLOW, ARM = (30, 30, 210), (40, 170, 40), (200, 70, 30), (30, 210, 220), (35, 35, 35)


def picture(*patches):
    """Each patch is a colour, a cell and a half width in pixels. Cells are 100 pixels wide."""
    image = np.full((500, 500, 3), 200, dtype=np.uint8)
    for colour, (x, y), half in patches:
        cv2.rectangle(
            image, (100 * x + 50 - half, 100 * y + 50 - half), (100 * x + 50 + half, 100 * y + 50 + half), colour, -1
        )
    return cv2.add(image, np.random.default_rng(0).integers(0, 12, image.shape, dtype=np.uint8))


def things(vision, image):
    cells = vision.see(image)
    return {(x, y): vision.colours[cells[y, x]] for y, x in np.argwhere(cells).tolist()}


def test_untaught_it_knows_four_colours_over_the_whole_picture():
    image = picture((RED, (0, 0), 12), (GREEN, (4, 1), 20), (BLUE, (2, 3), 30), (YELLOW, (4, 4), 49))
    assert things(GridVision(), image) == {(0, 0): "red", (4, 1): "green", (2, 3): "blue", (4, 4): "yellow"}


def test_a_thing_that_fills_several_cells_is_in_each():
    assert things(GridVision(), picture((BLUE, (1, 1), 50), (BLUE, (2, 1), 50))) == {(1, 1): "blue", (2, 1): "blue"}


def test_taught_colours_are_found_through_perspective():
    corners = np.float32([(180, 90), (470, 110), (580, 420), (70, 400)])
    warp = cv2.getPerspectiveTransform(np.float32([(0, 0), (500, 0), (500, 500), (0, 500)]), corners)
    image = cv2.warpPerspective(picture(((160, 40, 150), (3, 1), 20), (RED, (0, 4), 20)), warp, (640, 480))
    vision = GridVision(5, 5, corners.tolist())
    vision.teach(image, {"purple": cv2.perspectiveTransform(np.float32([[(350, 150)]]), warp)[0].tolist()})
    assert vision.colours == ["table", "purple"]
    assert things(vision, image) == {(3, 1): "purple"}


def test_a_covered_cell_keeps_what_was_last_seen_and_says_so():
    vision = GridVision()
    vision.see(picture((BLUE, (2, 2), 25)))
    percept = vision.perceive(picture((ARM, (2, 2), 60)))
    assert (percept.colours[percept.cells[12]], percept.seen[12], percept.seen[0]) == ("blue", 0, 1)
    assert things(vision, picture()) == {}


def test_a_shadow_covers_nothing():
    vision = GridVision()
    vision.see(picture((BLUE, (2, 2), 25)))
    assert things(vision, picture(((110, 110, 110), (2, 2), 60))) == {}


@pytest.mark.parametrize("table", [(188, 206, 210), (160, 200, 210)])
def test_a_shadow_on_half_of_the_table_gives_it_no_colour(table):
    for edge in range(230, 290, 4):
        image = np.full((500, 500, 3), table, dtype=np.uint8)
        image[np.add(*np.indices((500, 500))) < 2 * edge] = np.multiply(table, 0.62)
        image[125:175, 125:175], image[10:90, 10:90] = (230, 70, 30), (230, 70, 30)
        assert things(GridVision(), image) == {(0, 0): "blue", (1, 1): "blue"}


def test_the_marker_leaves_no_ghost_under_the_arm():
    vision = GridVision(marker="red")
    vision.see(picture((RED, (2, 2), 15)))
    assert things(vision, picture((ARM, (2, 2), 60), (RED, (2, 4), 15))) == {(2, 4): "red"}


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: GridVision().see(np.zeros((10, 10))),
        lambda: GridVision().see(None),
        lambda: GridVision(corners=[(0, 0), (9, 9), (9, 0), (0, 9)]),
        lambda: GridVision(corners=[(900, 900), (999, 900), (999, 999), (900, 999)]).see(picture()),
        lambda: GridVision().teach(picture(), {"grey": [(5, 5)]}),
        lambda: GridVision().teach(picture(), {"red": [(5000, 5)]}),
        lambda: GridVision(rows=0),
    ],
)
def test_misuse_is_refused(misuse):
    with pytest.raises(InputError):
        misuse()


def test_a_thing_on_a_border_does_not_flicker_but_does_cross():
    vision, cells = GridVision(), []
    for x in (195, 204, 197, 206, 198, 225, 196, 180):
        image = picture()
        cv2.circle(image, (x, 250), 14, BLUE, -1)
        cells += things(vision, image)
    assert cells == [(1, 2)] * 5 + [(2, 2)] * 2 + [(1, 2)]


@pytest.mark.parametrize("light", [(0.3, 0.3, 0.3), (0.6, 0.9, 1.2), (1.2, 1.0, 0.75)])
def test_a_lesson_holds_under_another_lamp_with_bands_a_shadow_and_glare(light):
    scene, vision = picture(((150, 50, 110), (1, 1), 14), (BLUE, (3, 1), 14), (ARM, (3, 3), 14)), GridVision()
    vision.teach(scene, {"purple": [(150, 150)], "blue": [(350, 150)], "black": [(350, 350)], "table": [(20, 20)]})
    lit = scene * np.array(light) * (1 + 0.12 * np.sin(np.arange(500) / 20))[:, None, None]
    lit[100:420, 120:260] *= 0.55
    lit += 70 * light[1] * np.exp(-((np.mgrid[:500, :500] - 440) ** 2).sum(axis=0) / 3000)[..., None]
    assert things(vision, lit.clip(0, 255).astype(np.uint8)) == {(1, 1): "purple", (3, 1): "blue", (3, 3): "black"}


def test_corners_follow_the_resolution_but_not_another_shape():
    vision = GridVision(5, 5, [(0, 0), (500, 0), (500, 500), (0, 500)], picture_size=(500, 500))
    assert things(vision, cv2.resize(picture((RED, (4, 3), 20)), (200, 200))) == {(4, 3): "red"}
    with pytest.raises(InputError, match="calibrated at 500 x 500"):
        vision.see(picture()[:300])
