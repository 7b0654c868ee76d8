from anticipatory_learning.table import Table
from anticipatory_learning.vision.blobs import Blob
from anticipatory_learning.vision.tracking import Tracker

BLOCK, ARM = Blob(3, (4.0, 0.0), 0.5), {(2, 0), (2, 1)}


def after(*pictures):
    tracker = Tracker(Table())
    for blobs in pictures:
        tracker.update(blobs, ARM, ARM)
    return set(tracker.resting)


def test_a_tinted_speck_of_the_arm_is_no_block():
    with_speck = [BLOCK, Blob(3, (2.1, 0.0), 0.03)]
    assert after([BLOCK], with_speck, with_speck) == {(4, 0)}


def test_a_thing_under_the_arm_is_remembered_once_two_pictures_have_shown_it():
    with_green = [BLOCK, Blob(2, (2.1, 0.0), 0.03)]
    assert after(with_green, [BLOCK]) == {(4, 0)}
    assert after(with_green, with_green, [BLOCK]) == {(4, 0), (2, 0)}
