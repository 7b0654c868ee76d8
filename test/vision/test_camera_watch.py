from anticipatory_learning.vision.camera_watch import KnockWatch
from anticipatory_learning.vision.hand import Hand


def knocked_after_two_stray_markers(block):
    watch = KnockWatch(0.28, set())
    watch.judge(0.0, Hand((0, 0), hovering=True), (0, 0), [(3.0, 3.0)], False)
    for x in (1, 2):
        watch.judge(x / 2, Hand((x, 0), hovering=True), (x + 1, 0), [block], False)
    return watch.knocked


def test_a_block_that_has_moved_with_the_marker_confirms_a_knock():
    assert knocked_after_two_stray_markers((4.0, 3.0))


def test_a_stray_marker_where_the_hand_hides_the_real_one_is_no_knock():
    watch = KnockWatch(0.28, {(0, 0), (1, 0)})
    for x in (0, 1):
        watch.judge(3.0 * x, Hand((x, 0), hovering=True), (x + 1, 0), [(3.0, 3.0)], False)
    assert not watch.knocked


def test_a_partly_hidden_block_vouches_against_a_marker_that_is_seen_far_off():
    assert not knocked_after_two_stray_markers((3.0, 3.17))
